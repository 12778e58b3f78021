//! Labelled positions to learn from: drawn from the endgame tables, or read from self-play.

use std::io::BufRead;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::batch::SeededRng;
use crate::board::Bitboard;
use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score};
use crate::rules::{Game, Position, RuleSet, Side, Start, State, Turn};
use crate::storage::Folder;
use crate::system::available_memory;
use crate::tablebase::{self, Material, Tablebase, Value};
use crate::train::{GamesReader, Moment};

/// Why tables or games cannot be used. `{}` names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct DatasetError(anyhow::Error);

/// The folder in which the commands keep tables and proofs, unless they are given another.
///
/// ```
/// let mut engine = alquerque_engine::Engine::new();
/// engine.set_table_path(alquerque_engine::dataset::default_table_folder().as_deref());
/// ```
pub fn default_table_folder() -> Option<PathBuf> {
    crate::storage::default_folder()
}

/// Samples fall all over the tables, so as much of them as fits in this is kept unpacked.
const MAX_CACHE_BYTES: u64 = 4 << 30;
/// On a crowded board, every position may be finished or have a capture.
const MAX_TRIES: u32 = 1_000_000;

/// Draws unfinished positions from the endgame tables. Each number of men is as likely, and so is
/// each position with that many. In a hunt, each way to share them between the sides, the board and
/// the hands is as likely, with either side to move. It can be shared between threads.
///
/// ```
/// use alquerque_engine::Variant;
/// use alquerque_engine::dataset::Sampler;
///
/// let sampler = Sampler::open("tests/data/tables-v1".as_ref(), Variant::Forced.into(), None)?;
/// let sample = sampler.sample(7, 0)?;
/// assert_eq!(sample.turns.iter().map(|&(_, value)| value).max(), Some(sample.value));
/// assert!(sampler.quiet().sample(7, 1)?.turns.iter().all(|(turn, _)| turn.jumped().is_empty()));
/// # Ok::<(), alquerque_engine::dataset::DatasetError>(())
/// ```
pub struct Sampler {
    tablebase: Tablebase,
    rule_set: RuleSet,
    men: RangeInclusive<u32>,
    /// Of a hunt.
    materials: Vec<Material>,
    is_quiet: bool,
}

/// A position with exact values, from a [`Sampler`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// It has no marks, and the counters of a new game.
    pub position: Position,
    /// For the side to move.
    pub value: Value,
    /// Every legal turn, with its value for that side.
    pub turns: Vec<(Turn, Value)>,
    /// If not, a limit of the rule set may yet turn a win or a loss among these into a draw.
    pub is_settled: bool,
}

impl Sampler {
    /// `men` counts both sides, on the board and in hand. By default it is from the fewest of an unfinished game to all that
    /// the folder has.
    pub fn open(
        folder: &Path,
        rule_set: RuleSet,
        men: Option<RangeInclusive<u32>>,
    ) -> Result<Sampler, DatasetError> {
        let open = || {
            tablebase::supports(rule_set)?;
            let (mut tablebase, errors) = Tablebase::open(&Folder::new(folder), rule_set);
            errors.into_iter().filter(|error| !error.is_missing_distances()).try_for_each(Err)?;
            let fewest = tablebase::table_men(rule_set).into_inner().0.max(2);
            let men = men.unwrap_or(fewest..=tablebase.max_men().max(fewest));
            let (&least, &most) = (men.start(), men.end());
            ensure!((fewest..=most).contains(&least), "the men cannot be from {least} to {most}");
            ensure!(
                most <= tablebase.max_men(),
                "{} has no {rule_set} tables of {most} men: make them with `alquerque-engine tables build`",
                folder.display()
            );
            tablebase.restrict(most, MAX_CACHE_BYTES.min(available_memory() / 2));
            let materials = tablebase.materials().collect();
            Ok(Sampler { tablebase, rule_set, men, materials, is_quiet: false })
        };
        open().map_err(DatasetError)
    }

    /// Leaves out the positions in which the side to move can capture, which are most.
    #[must_use]
    pub fn quiet(self) -> Sampler {
        Sampler { is_quiet: true, ..self }
    }

    /// One of the sequence that `seed` stands for. Each is drawn on its own, so a position may recur.
    pub fn sample(&self, seed: u64, index: u32) -> Result<Sample, DatasetError> {
        let mut rng = SeededRng::new(SeededRng::new(seed).next_u64() ^ u64::from(index));
        self.draw(&mut rng).and_then(|position| self.label(position)).map_err(DatasetError)
    }

    fn draw(&self, rng: &mut SeededRng) -> Result<Position> {
        let rules = self.rule_set.rules();
        let men = *self.men.start() as usize + rng.below(self.men.clone().count());
        let mut sites: Vec<_> = rules.board.sites().into_iter().collect();
        let materials = Vec::from_iter(self.materials.iter().filter(|it| it.men() as usize == men));
        for _ in 0..MAX_TRIES {
            let material = (!materials.is_empty()).then(|| *materials[rng.below(materials.len())]);
            let on_board = material.map(|material| material.on_board.map(|men| men as usize));
            let mut sides = [Bitboard::EMPTY; 2];
            for placed in 0..on_board.map_or(men, |[white, black]| white + black) {
                let chosen = placed + rng.below(sites.len() - placed);
                sites.swap(placed, chosen);
                let side = on_board
                    .map_or_else(|| rng.below(2), |[white, _]| usize::from(placed >= white));
                sides[side] |= Bitboard::of(sites[placed]);
            }
            let state = match material {
                Some(material) => material.state(sides),
                None => State::unmarked(sides[0], sides[1], Side::BOTH[rng.below(2)]),
            };
            let position = self.rule_set.position(Start { state, quiet_turns: 0, move_number: 1 });
            if state.outcome(rules).is_none() && (!self.is_quiet || position.is_quiet()) {
                return Ok(position);
            }
        }
        bail!(
            "hardly any position of {men} men is unfinished{}",
            if self.is_quiet { " and quiet" } else { "" }
        )
    }

    fn label(&self, position: Position) -> Result<Sample> {
        let oracle = Oracle { tablebase: &self.tablebase, proof: None };
        let (game, mut table) = (Game::new(position), ConversionTable::default());
        let (mut turns, mut is_settled) = (Vec::new(), true);
        for (turn, score) in Inquiry::new(&oracle, &game, &mut table).briefly().turn_scores()? {
            is_settled &= score.and_then(Score::value).is_some();
            let value = score.and_then(Score::likeliest_value);
            turns.push((
                turn,
                value.with_context(|| format!("no table has {position} after {turn}"))?,
            ));
        }
        let value = turns.iter().map(|&(_, value)| value).fold(Value::Loss, Value::max);
        Ok(Sample { position, value, turns, is_settled })
    }
}

/// The games of a file that `train play` wrote, one at a time. It ends after an error.
///
/// ```
/// use alquerque_engine::Variant;
/// use alquerque_engine::dataset::SelfPlayReader;
///
/// let bytes = std::fs::read("tests/data/training/format-1.games")?;
/// let mut reader = SelfPlayReader::new(&bytes[..])?;
/// assert_eq!(reader.rule_set(), Variant::Huffing);
/// let games = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
/// assert!(games.len() == 20 && !reader.is_cut_short());
/// let first = &games[0].turns[0];
/// assert!(first.position.turns().contains(&first.turn));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SelfPlayReader<R> {
    reader: GamesReader<R>,
    has_failed: bool,
}

/// A game from a [`SelfPlayReader`]. It stops once its result is known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfPlayGame {
    /// `None` for a draw, or a game that was cut off.
    pub winner: Option<Side>,
    /// At least one.
    pub turns: Vec<SelfPlayTurn>,
}

/// A position of a [`SelfPlayGame`], what is known of it for the side to move, and the turn played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelfPlayTurn {
    /// Before the turn.
    pub position: Position,
    /// The turn that was played.
    pub turn: Turn,
    /// The search's. A lone turn is played without one.
    pub score: Option<Score>,
    /// From the tables, if self-play had them.
    pub value: Option<Value>,
    /// Whether what follows says nothing of the position: the turn was random, or the game cut off.
    pub is_interrupted: bool,
}

impl<R: BufRead> SelfPlayReader<R> {
    /// Reads the file's header.
    pub fn new(input: R) -> Result<SelfPlayReader<R>, DatasetError> {
        Ok(SelfPlayReader {
            reader: GamesReader::new(input).map_err(DatasetError)?,
            has_failed: false,
        })
    }

    /// That of every game.
    pub fn rule_set(&self) -> RuleSet {
        self.reader.settings.variant
    }

    /// Whether the games have ended in one that was only partly written.
    pub fn is_cut_short(&self) -> bool {
        self.reader.is_cut_short
    }
}

impl<R: BufRead> Iterator for SelfPlayReader<R> {
    type Item = Result<SelfPlayGame, DatasetError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = (!self.has_failed).then(|| self.reader.next_game().transpose())??;
        self.has_failed = record.is_err();
        let turn = |Moment { position, turn, score, exact, is_break }| {
            let score = score.map(|points| Score::from_search(points.into()));
            SelfPlayTurn { position, turn, score, value: exact, is_interrupted: is_break }
        };
        Some(record.map_err(DatasetError).map(|record| SelfPlayGame {
            winner: record.winner,
            turns: record.moments.into_iter().map(turn).collect(),
        }))
    }
}
