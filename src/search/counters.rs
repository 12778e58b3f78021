//! The draws by count, and what they mean for the transposition table.

use fearless_simd::Simd;

use super::key::Key;
use super::score::{distance_to_end, score_from_tt};
use super::tt::{Bound, Entry};
use super::window::Window;
use super::worker::{Node, Worker};
use crate::rules::RulesType;

/// How far past its depth a search is taken to see, through captures and the transposition table.
const SIGHT_PAST_DEPTH: usize = 12;

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    #[inline(always)]
    pub fn is_past_move_limit(&self, ply: usize) -> bool {
        self.rules().move_limit.is_some() && ply >= self.last_ply
    }

    /// The turns before the count of quiet turns would draw the game, and before the move limit would.
    #[inline(always)]
    fn turns_left(&self, node: &Node) -> [Option<usize>; 2] {
        let rules = self.rules();
        [
            rules.quiet_limit.map(|_| self.quiet_limit.saturating_sub(node.quiet_turns) as usize),
            rules.move_limit.map(|_| self.last_ply - node.ply),
        ]
    }

    /// The key under which a node's score is stored. One that a draw by count may have shaped holds
    /// only with as many turns left, a biased one only from a like root, and a selective search's does
    /// not hold for an exhaustive one.
    #[inline(always)]
    pub fn tt_key(&self, node: &Node, mut key: Key, depth: i32) -> Key {
        let is_in_sight = |&turns: &usize| turns < depth as usize + SIGHT_PAST_DEPTH;
        let [until_stalled, until_last] = self.turns_left(node);
        if let Some(turns) = until_stalled.filter(is_in_sight) {
            key = key.mixed_with(turns as u64);
        }
        if let Some(turns) = until_last.filter(is_in_sight) {
            key = key.mixed_with(turns as u64 | u64::from(until_stalled.is_some()) << 32);
        }
        if let Some(bias) = &self.bias {
            key = bias.mark(key, node.state.side);
        }
        if self.is_exhaustive { key.mixed_with(1 << 33) } else { key }
    }

    /// The entry's score, if it decides a null-window search.
    #[inline(always)]
    pub fn tt_cutoff(
        &self,
        entry: Option<Entry>,
        node: &Node,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let entry = entry?;
        let score = score_from_tt(entry.score(), node.ply);
        let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
        // The entry may come from a path with more turns in hand than this one has.
        let [until_stalled, until_last] =
            self.turns_left(node).map(|turns| turns.unwrap_or(usize::MAX));
        let in_time = distance_to_end(entry.score())
            .is_none_or(|turns| (turns as usize) < until_stalled.min(until_last));
        (entry.depth() >= depth && entry.is_bound(bound) && in_time).then_some(score)
    }
}
