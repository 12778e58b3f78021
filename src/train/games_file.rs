//! A file of self-play games, which is also all the state that resuming needs.

use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::frame::{FRAME_BYTES, framed, read_frame};
use super::record::Record;
use super::settings::Settings;
use crate::batch::ResumableLog;
use crate::storage::{Format, Header};

const FORMAT: Format =
    Format { magic: b"ALQGAMES", noun: "a file of self-play games", latest_version: 2 };
const SIGNATURE_BYTES: u64 = 10;

fn header(settings: &Settings) -> Vec<u8> {
    [FORMAT.signature(Header::of(settings.variant).version), framed(&settings.encode())].concat()
}

/// The caller adds the file's name to an error.
pub(crate) struct Reader<R> {
    pub settings: Settings,
    input: R,
    pub games: u64,
    /// The bytes up to the end of the last whole game.
    length: u64,
    /// Whether the games have ended in one that was only partly written.
    pub is_cut_short: bool,
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut input: R) -> Result<Reader<R>> {
        let mut signature = Vec::new();
        input.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut signature)?;
        let version = FORMAT.read_version(&mut &signature[..])?;
        let bytes = read_frame(&mut input)?.context("its header is cut short")?;
        let settings = Settings::decode(version, &bytes).context("its header is damaged")?;
        let length = SIGNATURE_BYTES + FRAME_BYTES + bytes.len() as u64;
        Ok(Reader { settings, input, games: 0, length, is_cut_short: false })
    }

    /// `None` after the last whole game.
    pub fn next_game(&mut self) -> Result<Option<Record>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let number = self.games + 1;
        let place = || format!("game {number}, from byte {}", self.length);
        let Some(bytes) = read_frame(&mut self.input).with_context(place)? else {
            self.is_cut_short = true;
            return Ok(None);
        };
        let record = Record::decode(self.settings.variant, &bytes)
            .context("it is no legal game")
            .with_context(place)?;
        (self.games, self.length) = (number, self.length + FRAME_BYTES + bytes.len() as u64);
        Ok(Some(record))
    }
}

pub(crate) struct Writer {
    pub games: u64,
    log: ResumableLog,
}

impl Writer {
    /// Opens the file for this process alone. On `resume`, it keeps the whole games that it has.
    pub fn open(path: &Path, settings: &Settings, resume: bool) -> Result<Writer> {
        let name = path.display();
        // Opening a pipe would wait for a reader.
        ensure!(path.is_file() || !path.exists(), "cannot open {name}: it is not a file");
        let mut writer = Writer { games: 0, log: ResumableLog::open(path, resume, "process")? };
        if !writer.log.is_empty() {
            writer.recover(settings).with_context(|| format!("cannot resume {name}"))?;
        }
        if writer.log.is_empty() {
            writer.log.append(&header(settings))?;
        }
        Ok(writer)
    }

    /// Cuts off a last game, or a header, that was only partly written.
    fn recover(&mut self, settings: &Settings) -> Result<()> {
        if is_cut_inside(&header(settings), self.log.contents()?)? {
            return Ok(self.log.truncate(0)?);
        }
        let mut reader = Reader::new(self.log.contents()?)?;
        if let Some(setting) = reader.settings.difference(settings) {
            bail!("the {setting} must be the same as before");
        }
        while reader.next_game()?.is_some() {}
        let Reader { games, length, .. } = reader;
        self.games = games;
        Ok(self.log.truncate(length)?)
    }

    pub fn append(&mut self, records: &[Record]) -> Result<()> {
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
