//! What a job needs of an engine, whether that is another process or runs in this one.

use serde::Serialize;

use crate::knowledge::Score;
use crate::protocol::Go;
use crate::rules::{Game, RuleSet, Turn};

const MAX_LINE_TURNS: usize = 16;

/// An error continues a sentence that begins "the engine". A job must pass it on at once, and ask
/// the same again if it is run again with the same answers.
pub trait Driver {
    fn search(
        &mut self,
        game: &Game,
        settings: Settings,
        go: &Go,
        on_line: &mut dyn FnMut(BestLine),
    ) -> anyhow::Result<Turn>;

    /// The turns that the engine's tables or proof know of.
    fn exact_values(
        &mut self,
        game: &Game,
        settings: Settings,
    ) -> anyhow::Result<Vec<(Turn, Score)>>;
}

/// What an engine offers.
#[derive(Serialize)]
pub struct Profile {
    pub name: String,
    pub variants: Vec<&'static str>,
    /// Whether it plays a user's own rule set.
    pub files: bool,
    pub levels: bool,
    /// Whether endgame tables can be built for it.
    pub builds: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub variant: RuleSet,
    /// From 1 to 10.
    pub level: u8,
    pub lines: u8,
    /// Whether searches use the tables and proofs.
    pub plays_by_tables: bool,
}

/// One line of a search, all of it legal.
#[derive(Clone)]
pub struct BestLine {
    /// From 1.
    pub rank: usize,
    pub depth: u32,
    pub score: Score,
    pub turns: Vec<Turn>,
}

impl BestLine {
    pub fn new(
        rank: usize,
        depth: u32,
        score: Score,
        turns: impl Iterator<Item = Turn>,
    ) -> BestLine {
        BestLine { rank, depth, score, turns: turns.take(MAX_LINE_TURNS).collect() }
    }
}
