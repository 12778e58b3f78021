//! Where the search spends less than its full depth. [`Tuning`](super::Tuning) has the margins.

use fearless_simd::Simd;

use super::key::Key;
use super::score::{INFINITY, is_decisive};
use super::window::Window;
use super::worker::{Node, Worker};
use crate::board::Bitboard;
use crate::rules::{Move, RulesType, State};

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    /// A score at or above `beta`, near the horizon, for a quiet position that is far ahead and
    /// neither under attack nor blocked.
    #[inline(always)]
    pub fn reverse_futility(
        &self,
        node: &Node,
        static_eval: i32,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let (rules, state) = (self.rules(), &node.state);
        let score = static_eval - self.tuning.reverse_futility_margin * depth;
        let is_futile = depth <= self.tuning.reverse_futility_depth
            && score >= window.beta
            && state.can_step(rules)
            && (state.them & rules.board.launch_points(state.us, state.empty(rules))).is_empty();
        is_futile.then_some(score)
    }

    /// A score outside the window, if a shallow search confirms by a margin the side of it that the
    /// static eval is on. Above `beta` it does the job of a null move, which zugzwang rules out.
    #[inline(always)]
    pub fn probcut(
        &mut self,
        node: &Node,
        key: Key,
        static_eval: i32,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let (tuning, is_high) = (&self.tuning, static_eval >= window.beta);
        let (margin, shallow) = if is_high {
            (tuning.probcut_margin * depth, depth * 2 / 5)
        } else {
            (-tuning.low_probcut_margin * depth, depth / 2)
        };
        let is_far_below =
            depth >= tuning.low_probcut_depth && static_eval <= window.alpha + margin;
        if depth < tuning.probcut_depth || !(is_high || is_far_below) {
            return None;
        }
        let shifted = Window { alpha: window.alpha + margin, beta: window.beta + margin };
        let score = self.search_unmarked::<false>(node, key, shifted, shallow);
        let is_confirmed = (score >= shifted.beta) == is_high;
        is_confirmed.then(|| if is_decisive(score) { score } else { score - margin })
    }

    /// A score for a step that offers no man, if it is not worth a search after `move_count` others
    /// have failed to beat `alpha`: by futility pruning, or by late-move pruning.
    #[inline(always)]
    pub fn futility_score(
        &self,
        static_eval: i32,
        window: Window,
        depth: i32,
        move_count: u32,
    ) -> Option<i32> {
        let tuning = &self.tuning;
        let at_best = static_eval + tuning.futility_margin * depth;
        if depth <= tuning.futility_depth && at_best <= window.alpha {
            return Some(at_best);
        }
        let is_late = move_count as i32 >= tuning.late_move_count + depth * depth;
        (depth <= tuning.late_move_depth && is_late).then_some(-INFINITY)
    }

    /// How much shallower a late step is searched at first.
    #[inline(always)]
    pub fn late_move_reduction<const PV: bool>(
        &self,
        mv: Move,
        jumpers: Bitboard,
        after: &State,
        depth: i32,
        move_count: u32,
    ) -> i32 {
        if mv.captured.any() || move_count == 0 || depth < 2 || self.is_exhaustive {
            return 0;
        }
        let lateness = (depth.ilog2() * (move_count + 1).ilog2()) as i32;
        let passes_up_capture = i32::from(jumpers.any());
        let offers = i32::from(self.tuning.favours_offers && after.jumpers(self.rules()).any());
        let for_lateness = (lateness + 1 - i32::from(PV)) * self.tuning.reduction_scale / 96;
        (for_lateness + 2 * passes_up_capture - offers).clamp(0, depth - 1)
    }
}
