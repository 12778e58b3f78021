//! The turns that a search chooses from.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::exact::Ranking;
use super::{Budget, Limits};
use crate::rules::{Game, Turn};

pub(crate) struct RootTurns {
    /// Those that remove most men first.
    pub turns: Vec<Turn>,
    pub ranking: Ranking,
}

impl RootTurns {
    /// Of many thousands of captures, it lists those that the limits leave time for.
    pub fn new(game: &Game, limits: &Limits, budget: &Budget<'_>) -> RootTurns {
        let position = game.position();
        // Listing a capture costs about as much as a node.
        let is_short_of_nodes =
            limits.nodes.is_some_and(|nodes| nodes < 1000) || limits.depth == Some(0);
        // The other half of the time is for sorting and searching them.
        let is_stopped = || is_short_of_nodes || budget.is_spent() || budget.is_half_gone();
        let mut seen = FxHashSet::default();
        let legal = limits.turns.iter().filter_map(|turn| position.turn_along(&turn.route()).ok());
        let mut turns: Vec<Turn> = legal.filter(|&turn| seen.insert(turn)).collect();
        if game.outcome().is_some() {
            turns.clear();
        } else if turns.is_empty() {
            turns = position.turns_until(&is_stopped);
        }
        turns.sort_by_cached_key(|turn| Reverse(turn.men_removed()));
        RootTurns { turns, ranking: Ranking::default() }
    }
}
