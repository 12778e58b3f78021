//! Where the search spends less than its full depth.

use fearless_simd::Simd;

use super::key::Key;
use super::negamax::Window;
use super::score::{INFINITY, is_decisive};
use super::worker::{Node, Worker};
use crate::board::{Bitboard, launch_points};
use crate::rules::{Capturing, RuleSet, Rules, State, Stepping, Turn};

/// Up to this depth, a position that is not under attack and leads by the margin is not searched.
const FUTILITY_DEPTH: i32 = 3;
const FUTILITY_MARGIN_PER_TURN: i32 = 50;
/// Up to this depth, a position that trails by the margin tries only steps that offer a man.
const HOPELESS_DEPTH: i32 = 2;
const HOPELESS_MARGIN_PER_TURN: i32 = 40;
/// Up to this depth, so does any quiet position after a few steps: these and the depth squared.
const LATE_DEPTH: i32 = 4;
const EARLY_STEPS: i32 = 3;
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
        standing: i32,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let state = &node.state;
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

/// Whether it pays to search steps that offer a man at the cost of the others. Every combination
/// begins with one; but a huff may answer it, and men that only go forward have few steps to spare.
#[inline(always)]
pub(super) fn favours_offers(rules: Rules) -> bool {
    rules.capturing == Capturing::Compulsory && rules.stepping == Stepping::Free
}

/// A score for a step that offers no man, if it is not worth a search after `tried` others have
/// failed to beat `alpha`.
#[inline(always)]
pub(super) fn dismissal(standing: i32, alpha: i32, depth: i32, tried: u32) -> Option<i32> {
    let at_best = standing + HOPELESS_MARGIN_PER_TURN * depth;
    if depth <= HOPELESS_DEPTH && at_best <= alpha {
        return Some(at_best);
    }
    (depth <= LATE_DEPTH && tried as i32 >= EARLY_STEPS + depth * depth).then_some(-INFINITY)
}

/// How much shallower a late step is searched at first.
#[inline(always)]
pub(super) fn reduction<R: RuleSet, const PV: bool>(
    turn: Turn,
    jumpers: Bitboard,
    after: &State,
    depth: i32,
    tried: u32,
) -> i32 {
    if turn.captured.any() || tried == 0 || depth < 2 {
        return 0;
    }
    let lateness = (depth.ilog2() * (tried + 1).ilog2()) as i32;
    // A step that passes up a capture loses a man to the huff.
    let invites_huff = i32::from(jumpers.any());
    let offers = i32::from(favours_offers(R::RULES) && after.jumpers(R::RULES).any());
    ((lateness + 1 - i32::from(PV)) / 3 + 2 * invites_huff - offers).clamp(0, depth - 1)
}
