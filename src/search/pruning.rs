//! Where the search spends less than its full depth.

use fearless_simd::Simd;

use super::key::Key;
use super::negamax::Window;
use super::score::is_decisive;
use super::worker::{Node, Worker};
use crate::board::{Bitboard, launch_points};
use crate::rules::{RuleSet, Turn};

/// Up to this depth, a position that is not under attack and leads by the margin is not searched.
const FUTILITY_DEPTH: i32 = 3;
const FUTILITY_MARGIN_PER_TURN: i32 = 50;
/// From this depth, a shallow search that clears the margin stands in for the full one (ProbCut).
const SHALLOW_CUT_DEPTH: i32 = 3;
const SHALLOW_CUT_MARGIN_PER_TURN: i32 = 12;

impl<R: RuleSet, S: Simd> Worker<'_, R, S> {
    /// A score at or above `beta` for a quiet position so good that a full search would be wasted.
    #[inline(always)]
    pub fn prune(
        &mut self,
        node: &Node,
        key: Key,
        our_launch_points: Bitboard,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let state = &node.state;
        if is_decisive(window.beta) || (state.us & our_launch_points).any() {
            return None;
        }
        let standing = self.evaluate(state);
        let assured = standing - FUTILITY_MARGIN_PER_TURN * depth;
        if depth <= FUTILITY_DEPTH && assured >= window.beta && state.can_step(R::RULES) {
            let attackers = state.them & launch_points(state.us, state.empty(R::RULES));
            if attackers.is_empty() {
                return Some(assured);
            }
        }
        if depth < SHALLOW_CUT_DEPTH || standing < window.beta {
            return None;
        }
        let margin = SHALLOW_CUT_MARGIN_PER_TURN * depth;
        let raised = Window { alpha: window.alpha + margin, beta: window.beta + margin };
        let score = self.search_moves::<false>(node, key, raised, depth * 2 / 5);
        (score >= raised.beta).then(|| if is_decisive(score) { score } else { score - margin })
    }
}

/// How much shallower a late step is searched at first.
#[inline(always)]
pub(super) fn reduction<const PV: bool>(
    turn: Turn,
    jumpers: Bitboard,
    depth: i32,
    tried: u32,
) -> i32 {
    if turn.captured.any() || tried == 0 || depth < 2 {
        return 0;
    }
    let lateness = (depth.ilog2() * (tried + 1).ilog2()) as i32;
    // A step that passes up a capture loses a man to the huff.
    let invites_huff = i32::from(jumpers.any());
    ((lateness + 1 - i32::from(PV)) / 3 + 2 * invites_huff).min(depth - 1)
}
