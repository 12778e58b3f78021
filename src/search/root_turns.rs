//! The turns that a search chooses from.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Limits;
use super::verdicts::Verdicts;
use crate::rules::{Game, Turn};

pub(crate) struct RootTurns {
    /// Those that remove most men first.
    pub turns: Vec<Turn>,
    pub verdicts: Verdicts,
}

impl RootTurns {
    pub fn new(game: &Game, limits: &Limits) -> RootTurns {
        let mut turns = if game.outcome().is_none() { game.position().turns() } else { Vec::new() };
        let wanted: FxHashSet<&Turn> = limits.turns.iter().collect();
        if turns.iter().any(|turn| wanted.contains(turn)) {
            turns.retain(|turn| wanted.contains(turn));
        }
        turns.sort_by_cached_key(|turn| Reverse(turn.men_removed()));
        RootTurns { turns, verdicts: Verdicts::default() }
    }
}
