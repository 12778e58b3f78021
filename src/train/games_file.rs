//! A file of self-play games: its settings, its games and their labels. It is also all the state
//! that resuming needs.

use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::batch::{ResumableLog, Shard};
use crate::board::{Bitboard, Site};
use crate::rules::{Move, Position, RuleSet, Side, Turn};
use crate::storage::{Format, Header};
use crate::tablebase::Value;

/// Those of the fields of fixed size.
const FIELD_BYTES: usize = 32;

/// All that decides which games a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SelfPlaySettings {
    pub variant: RuleSet,
    pub seed: u64,
    /// For each turn.
    pub nodes: u32,
    /// After which a game is cut off.
    pub turns: u16,
    /// The percentage of quiet positions in which a random step is played.
    pub slips: u8,
    /// The fingerprint of those that played.
    pub weights: u32,
    /// The men up to which positions have their exact value.
    pub table_men: u8,
    pub shard: Shard,
}

impl SelfPlaySettings {
    /// Keeps a game within the 16 bits of its length.
    pub const MAX_TURNS: u16 = 2000;

    /// The first thing in which two differ.
    fn difference(&self, other: &SelfPlaySettings) -> Option<&'static str> {
        let comparisons = [
            ("rules of --variant", self.variant == other.variant),
            ("--seed", self.seed == other.seed),
            ("--nodes", self.nodes == other.nodes),
            ("--turns", self.turns == other.turns),
            ("--slips", self.slips == other.slips),
            ("weights", self.weights == other.weights),
            ("tables", self.table_men == other.table_men),
            ("--shard", self.shard == other.shard),
        ];
        comparisons.into_iter().find(|&(_, is_same)| !is_same).map(|(name, _)| name)
    }

    /// Whether one game could be in the files of both.
    pub fn overlaps(&self, other: &SelfPlaySettings) -> bool {
        let are_apart = self.shard.count == other.shard.count && self.shard != other.shard;
        !are_apart
            && *self == SelfPlaySettings { shard: self.shard, table_men: self.table_men, ..*other }
    }

    /// From version 2 the rule set's file follows, so that the games open without it.
    fn encode(&self) -> Vec<u8> {
        let header = Header::of(self.variant);
        let rules = if header.version > 1 { self.variant.to_toml() } else { String::new() };
        let fields = [
            &header.rule_set[..],
            &self.seed.to_le_bytes(),
            &self.nodes.to_le_bytes(),
            &self.turns.to_le_bytes(),
            &[self.slips],
            &self.weights.to_le_bytes(),
            &[self.table_men],
            &(self.shard.number as u16).to_le_bytes(),
            &(self.shard.count as u16).to_le_bytes(),
            rules.as_bytes(),
        ];
        fields.concat()
    }

    fn decode(version: u16, bytes: &[u8]) -> Option<SelfPlaySettings> {
        let (mut fields, rules) = bytes.split_at_checked(FIELD_BYTES)?;
        let input = &mut fields;
        let header = Header { version, rule_set: take(input)? };
        let variant = match version {
            1 => header.built_in().filter(|_| rules.is_empty()),
            _ => RuleSet::from_toml(str::from_utf8(rules).ok()?).ok(),
        };
        let settings = SelfPlaySettings {
            variant: variant.filter(|&variant| header.is_for(variant))?,
            seed: u64::from_le_bytes(take(input)?),
            nodes: u32::from_le_bytes(take(input)?),
            turns: u16::from_le_bytes(take(input)?),
            slips: u8::from_le_bytes(take(input)?),
            weights: u32::from_le_bytes(take(input)?),
            table_men: u8::from_le_bytes(take(input)?),
            shard: Shard {
                number: u16::from_le_bytes(take(input)?).into(),
                count: u16::from_le_bytes(take(input)?).into(),
            },
        };
        input.is_empty().then_some(settings)
    }
}

const VALUES: [Option<Value>; 4] = [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)];
const WINNERS: [Option<Side>; 3] = [None, Some(Side::White), Some(Side::Black)];
/// The flags of a turn, above the two bits of its exact value.
const SCORED: u8 = 4;
const HUFFS: u8 = 8;
const CAPTURES: u8 = 16;
const BREAKS: u8 = 32;

/// A position, what is known of it for the side to move, and the turn that was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub position: Position,
    /// The search's. A lone turn is played without one.
    pub score: Option<i16>,
    pub exact: Option<Value>,
    pub turn: Turn,
    /// Whether what follows says nothing of the position: the turn is random, or the game cut off.
    pub is_break: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TrainingGame {
    /// Among the games of all shards, from 0.
    pub(super) number: u32,
    pub winner: Option<Side>,
    /// Never empty.
    pub moments: Vec<Moment>,
}

impl TrainingGame {
    /// 1, 0 or -1.
    pub(super) fn result_for(&self, side: Side) -> i32 {
        self.winner.map_or(0, |winner| if winner == side { 1 } else { -1 })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let fen = self.moments[0].position.to_string();
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend([self.winner.map_or(0, |side| 1 + side as u8), fen.len() as u8]);
        bytes.extend(fen.bytes());
        for &Moment { score, exact, turn, is_break, .. } in &self.moments {
            let flags = exact.map_or(0, |value| 1 + value as u8)
                + SCORED * u8::from(score.is_some())
                + BREAKS * u8::from(is_break)
                + HUFFS * u8::from(turn.huff().is_some())
                + CAPTURES * u8::from(turn.mv.captured.any());
            bytes.extend([flags, turn.mv.from.index() as u8, turn.mv.to.index() as u8]);
            bytes.extend(score.into_iter().flat_map(i16::to_le_bytes));
            bytes.extend(turn.mv.huff().map(|man| man.index() as u8));
            if turn.mv.captured.any() {
                bytes.extend(turn.mv.captured.0.to_le_bytes());
            }
        }
        bytes
    }

    /// `None` unless the bytes are a legal game.
    pub(super) fn decode(variant: RuleSet, mut bytes: &[u8]) -> Option<TrainingGame> {
        let input = &mut bytes;
        let number = u32::from_le_bytes(take(input)?);
        let [winner, fen_length] = take(input)?.map(usize::from);
        let fen = str::from_utf8(input.split_off(..fen_length)?).ok()?;
        let (mut position, mut moments) = (Position::from_fen(variant, fen).ok()?, Vec::new());
        while moments.is_empty() || !input.is_empty() {
            let moment = decode_moment(position, input)?;
            position = position.after(moment.turn);
            moments.push(moment);
        }
        Some(TrainingGame { number, winner: *WINNERS.get(winner)?, moments })
    }
}

fn decode_moment(position: Position, input: &mut &[u8]) -> Option<Moment> {
    let point = |index: u8| Site::from_index(index.into());
    let [flags, from, to] = take(input)?;
    let score = if flags & SCORED != 0 { Some(i16::from_le_bytes(take(input)?)) } else { None };
    let huff = if flags & HUFFS != 0 { Some(point(u8::from_le_bytes(take(input)?))) } else { None };
    let captured = if flags & CAPTURES != 0 { u64::from_le_bytes(take(input)?) } else { 0 };
    let stays = from == to && huff.is_some() && captured == 0;
    let mv =
        if stays { Move::STAY } else { Move::capture(point(from), point(to), Bitboard(captured)) };
    let mv = mv.after_huffing(huff);
    let mut is_legal = false;
    position.state().for_each_turn(position.rules(), |legal| is_legal |= legal == mv);
    let turn = position.turn(mv);
    let (exact, is_break) = (VALUES[usize::from(flags % 4)], flags & BREAKS != 0);
    is_legal.then_some(Moment { position, score, exact, turn, is_break })
}

fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    input.split_off(..N)?.try_into().ok()
}

const FORMAT: Format =
    Format { magic: b"ALQGAMES", noun: "a file of self-play games", latest_version: 2 };
const SIGNATURE_BYTES: u64 = 10;

fn header(settings: &SelfPlaySettings) -> Vec<u8> {
    [FORMAT.signature(Header::of(settings.variant).version), framed(&settings.encode())].concat()
}

/// The caller adds the file's name to an error.
pub(crate) struct GamesReader<R> {
    pub settings: SelfPlaySettings,
    input: R,
    pub games: u64,
    /// The bytes up to the end of the last whole game.
    length: u64,
    /// Whether the games have ended in one that was only partly written.
    pub is_cut_short: bool,
}

impl<R: BufRead> GamesReader<R> {
    pub fn new(mut input: R) -> Result<GamesReader<R>> {
        let mut signature = Vec::new();
        input.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut signature)?;
        let version = FORMAT.read_version(&mut &signature[..])?;
        let bytes = read_frame(&mut input)?.context("its header is cut short")?;
        let settings =
            SelfPlaySettings::decode(version, &bytes).context("its header is damaged")?;
        let length = SIGNATURE_BYTES + FRAME_BYTES + bytes.len() as u64;
        Ok(GamesReader { settings, input, games: 0, length, is_cut_short: false })
    }

    /// `None` after the last whole game.
    pub fn next_game(&mut self) -> Result<Option<TrainingGame>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let number = self.games + 1;
        let place = || format!("game {number}, from byte {}", self.length);
        let Some(bytes) = read_frame(&mut self.input).with_context(place)? else {
            self.is_cut_short = true;
            return Ok(None);
        };
        let record = TrainingGame::decode(self.settings.variant, &bytes)
            .context("it is no legal game")
            .with_context(place)?;
        (self.games, self.length) = (number, self.length + FRAME_BYTES + bytes.len() as u64);
        Ok(Some(record))
    }
}

pub(crate) struct GamesWriter {
    pub games: u64,
    log: ResumableLog,
}

impl GamesWriter {
    /// Opens the file for this process alone. On `resume`, it keeps the whole games that it has.
    pub fn open(path: &Path, settings: &SelfPlaySettings, resume: bool) -> Result<GamesWriter> {
        let name = path.display();
        // Opening a pipe would wait for a reader.
        ensure!(path.is_file() || !path.exists(), "cannot open {name}: it is not a file");
        let mut writer =
            GamesWriter { games: 0, log: ResumableLog::open(path, resume, "process")? };
        if !writer.log.is_empty() {
            writer.recover(settings).with_context(|| format!("cannot resume {name}"))?;
        }
        if writer.log.is_empty() {
            writer.log.append(&header(settings))?;
        }
        Ok(writer)
    }

    /// Cuts off a last game, or a header, that was only partly written.
    fn recover(&mut self, settings: &SelfPlaySettings) -> Result<()> {
        if is_cut_inside(&header(settings), self.log.contents()?)? {
            return Ok(self.log.truncate(0)?);
        }
        let mut reader = GamesReader::new(self.log.contents()?)?;
        if let Some(setting) = reader.settings.difference(settings) {
            bail!("the {setting} must be the same as before");
        }
        while reader.next_game()?.is_some() {}
        let GamesReader { games, length, .. } = reader;
        self.games = games;
        Ok(self.log.truncate(length)?)
    }

    pub fn append(&mut self, records: &[TrainingGame]) -> Result<()> {
        let frames = records.iter().flat_map(|record| framed(&record.encode()));
        self.log.append(&frames.collect::<Vec<_>>())?;
        self.games += records.len() as u64;
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        self.log.sync()
    }
}

/// Whether `input` is a part of `header`, and then at most the zeros that a power cut can leave.
fn is_cut_inside(header: &[u8], input: impl BufRead) -> io::Result<bool> {
    let mut matched = 0;
    for (index, byte) in input.bytes().enumerate() {
        match byte? {
            _ if matched == header.len() => break,
            byte if index == matched && byte == header[index] => matched += 1,
            0 => {}
            _ => return Ok(false),
        }
    }
    Ok(matched < header.len())
}

/// The length, its complement and the checksum.
const FRAME_BYTES: u64 = 8;

/// The file is only appended to, in frames, so that a torn end can be told from damage.
fn framed(contents: &[u8]) -> Vec<u8> {
    let length = u16::try_from(contents.len()).expect("self-play ends a game long before");
    let lengths = [length, !length].map(u16::to_le_bytes);
    [lengths.as_flattened(), contents, &crc32fast::hash(contents).to_le_bytes()].concat()
}

/// `None` at the end, or at a last frame that was only partly written.
fn read_frame(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let last_byte = match read_whole(input) {
        Ok(Ok(contents)) => return Ok(Some(contents)),
        Ok(Err(last_byte)) => last_byte,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    // After a power cut, what never reached the device can read as zeros.
    for byte in std::iter::once(Ok(last_byte)).chain(io::Read::bytes(input)) {
        if byte? != 0 {
            bail!("it is damaged");
        }
    }
    Ok(None)
}

/// The contents, or the last byte of the check that failed.
fn read_whole(input: &mut impl BufRead) -> io::Result<Result<Vec<u8>, u8>> {
    let (mut lengths, mut checksum) = ([[0; 2]; 2], [0; 4]);
    input.read_exact(lengths.as_flattened_mut())?;
    let [length, complement] = lengths.map(u16::from_le_bytes);
    if length != !complement {
        return Ok(Err(lengths[1][1]));
    }
    let mut contents = vec![0; length.into()];
    input.read_exact(&mut contents)?;
    input.read_exact(&mut checksum)?;
    let is_sound = crc32fast::hash(&contents).to_le_bytes() == checksum;
    Ok(if is_sound { Ok(contents) } else { Err(checksum[3]) })
}
