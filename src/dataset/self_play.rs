use std::io::BufRead;

use super::DatasetError;
use crate::rules::{Position, RuleSet, Side, Turn};
use crate::search::Score;
use crate::tablebase::Value;
use crate::train::{Moment, Reader};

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
    reader: Reader<R>,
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
        Ok(SelfPlayReader { reader: Reader::new(input).map_err(DatasetError)?, has_failed: false })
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
