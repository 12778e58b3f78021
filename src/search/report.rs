use std::time::Duration;

use super::Score;
use crate::eval::Wdl;
use crate::rules::Turn;

/// One line of play that a search has found, and the effort so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The iteration that found the line.
    pub depth: u32,
    /// The longest sequence of turns looked at.
    pub selective_depth: u32,
    /// The line's place among the best, from 1.
    pub rank: usize,
    /// The line's worth to the side to move.
    pub score: Score,
    /// The same, as the search counts it.
    pub(crate) points: i32,
    /// The chances of each result for the side to move.
    pub wdl: Wdl,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// Thousandths of the transposition table that this search has filled.
    pub hash_full: u32,
    /// Positions answered by endgame tables.
    pub table_hits: u64,
    /// The expected turns: at least two, unless the game ends sooner.
    pub line: Vec<Turn>,
}

impl Report {
    /// The search's speed.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// What a search chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The turn to play; `None` if the game is over.
    pub turn: Option<Turn>,
    /// The reply expected.
    pub ponder: Option<Turn>,
}

impl Decision {
    pub(crate) fn from_line(line: &[Turn]) -> Decision {
        Decision { turn: line.first().copied(), ponder: line.get(1).copied() }
    }
}
