//! Principal variation search below the root.
//!
//! A huff is searched as a choice of its own before the step or capture: a marked position is
//! worth the best of the unmarked ones it can become, and only those enter the transposition table.

use fearless_simd::Simd;

use super::key::Key;
use super::move_loop::{Findings, Frame};
use super::ordering::order_captures;
use super::score::{DRAW, INFINITY, MAX_PLY, is_decisive, loss_at, score_to_tt};
use super::tt::{Bound, Entry, TtMove, UNLIMITED_DEPTH};
use super::window::Window;
use super::worker::{Node, Worker};
use crate::rules::{Capturing, Move, RulesType, SpillVec, Stepping};

/// Declining a huff is seldom right, so it is first tried this much shallower.
const DECLINED_HUFF_REDUCTION: i32 = 3;
const PREFETCHED_CAPTURES: usize = 4;

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    /// The score of `node` for its side to move. `PV` nodes have an open window and keep a line.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, node: &Node, window: Window, depth: i32) -> i32 {
        debug_assert!(window.suits(PV) && node.state.them.any());
        let rules = self.rules();
        if PV {
            self.lines[node.ply].clear();
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        let key = Key::of(rules, &node.state);
        if rules.quiet_limit.is_some() && node.quiet_turns >= self.quiet_limit
            || rules.repetition && self.path.repeats(key)
        {
            self.count_node();
            // A block comes before these draws, and the move limit before a block.
            let is_drawn = self.is_past_move_limit(node.ply) || node.state.has_turn(rules);
            return if is_drawn { DRAW } else { loss_at(node.ply) };
        }
        if depth <= 0 || node.ply >= MAX_PLY.min(self.last_ply) || node.state.us.is_empty() {
            return self.quiesce(&node.state, node.ply, window);
        }
        self.count_node();
        if rules.repetition {
            self.path.push(key);
        }
        let score = if rules.capturing == Capturing::Huffed && node.state.marked.any() {
            self.search_huffs::<PV>(node, window, depth)
        } else {
            self.tt.prefetch(key);
            self.search_unmarked::<PV>(node, key, window, depth)
        };
        if rules.repetition {
            self.path.pop();
        }
        debug_assert!(self.aborted || score.abs() < INFINITY);
        score
    }

    #[inline(never)]
    fn search_huffs<const PV: bool>(&mut self, node: &Node, mut window: Window, depth: i32) -> i32 {
        let rules = self.rules();
        if node.state.them.len() == 1 {
            self.lines[node.ply] =
                vec![Move::STAY.after_huffing(node.state.them.into_iter().next())];
            return if self.is_past_move_limit(node.ply + 1) {
                DRAW
            } else {
                -loss_at(node.ply + 1)
            };
        }
        for huff in node.state.huff_choices() {
            self.tt.prefetch(Key::of(rules, &node.state.after_huff(rules, huff)));
        }
        let (mut best, mut best_line) = (-INFINITY, Vec::new());
        for huff in node.state.huff_choices() {
            let quiet_turns = if huff.is_some() { 0 } else { node.quiet_turns };
            let choice = Node { state: node.state.after_huff(rules, huff), quiet_turns, ..*node };
            let key = Key::of(rules, &choice.state);
            let mut score = INFINITY;
            if huff.is_none() && !is_decisive(best) && !self.is_exhaustive {
                let shallow = (depth - DECLINED_HUFF_REDUCTION).max(1);
                score = self.search_unmarked::<false>(&choice, key, window.narrowed(), shallow);
            }
            if score > window.alpha {
                score = self.search_unmarked::<PV>(&choice, key, window, depth);
            }
            best = best.max(score);
            if self.aborted || score >= window.beta {
                break;
            }
            if PV && score > window.alpha {
                window.alpha = score;
                best_line.clone_from(&self.lines[node.ply]);
                best_line.iter_mut().take(1).for_each(|mv| *mv = mv.after_huffing(huff));
            }
        }
        if PV {
            self.lines[node.ply] = best_line;
        }
        best
    }

    /// Searches a position whose huff, if it had one, is made or declined.
    #[inline(always)]
    pub fn search_unmarked<const PV: bool>(
        &mut self,
        node: &Node,
        key: Key,
        window: Window,
        depth: i32,
    ) -> i32 {
        // This is the call that recurses: all else is inlined into it.
        self.simd.vectorize(
            #[inline(always)]
            move || self.search_steps::<PV>(node, key, window, depth),
        )
    }

    #[inline(always)]
    fn search_steps<const PV: bool>(
        &mut self,
        node: &Node,
        position_key: Key,
        window: Window,
        depth: i32,
    ) -> i32 {
        debug_assert!(window.suits(PV) && depth > 0 && node.state.marked.is_empty());
        let rules = self.rules();
        if PV {
            self.lines[node.ply].clear();
        }

        // 1. Mate distance pruning: nothing beats winning with this turn, or is worse than having none.
        if window.alpha >= -loss_at(node.ply + 1) || window.beta <= loss_at(node.ply) {
            return if window.alpha > 0 { window.alpha } else { window.beta };
        }

        // 2. While the TT entry is on its way from memory: the captures, whose entries are sent for
        // too, or else the static eval, where it may prune.
        let launch_points = node.state.launch_points(rules);
        let (mut captures, mut static_eval) = (SpillVec::new(), None);
        if (node.state.us & launch_points).any() {
            self.list_captures(&node.state, launch_points, &mut captures);
            for &capture in captures.iter().take(PREFETCHED_CAPTURES) {
                self.tt.prefetch(Key::of(rules, &node.state.after_capture(rules, capture)));
            }
        } else if !PV && !is_decisive(window.beta) {
            static_eval = Some(self.evaluate(&node.state));
        }

        // 3. TT cutoff.
        let key = self.tt_key(node, position_key, depth);
        let entry = self.tt.probe(key);
        if !PV && let Some(score) = self.tt_cutoff(entry, node, window, depth) {
            return score;
        }

        // 4. Tablebase probe.
        if rules.stepping == Stepping::Free
            && let Some(score) = self.probe_tablebase(node, depth)
        {
            self.tt.store(
                key,
                UNLIMITED_DEPTH,
                Bound::Exact,
                score_to_tt(score, node.ply),
                TtMove::NONE,
            );
            return score;
        }

        if let Some(static_eval) = static_eval {
            // 5. Reverse futility pruning.
            if let Some(score) = self.reverse_futility(node, static_eval, window, depth) {
                return score;
            }
            // 6. ProbCut.
            if let Some(score) = self.probcut(node, position_key, static_eval, window, depth) {
                return score;
            }
        }

        // 7. Internal iterative reduction: a quiet node with no move to try first is seldom critical.
        let tt_move = entry.map_or(TtMove::NONE, Entry::tt_move);
        let is_unknown = tt_move == TtMove::NONE && captures.is_empty() && !self.is_exhaustive;
        let depth = depth - i32::from(is_unknown && depth >= self.tuning.unknown_node_depth);

        // 8. The move loop.
        order_captures(&mut captures, tt_move);
        let frame = Frame { key, launch_points, captures: &captures, tt_move, static_eval };
        let (score, best_move) = match self.search_moves::<PV>(node, frame, window, depth) {
            Findings::Searched { score, best_move } => (score, best_move),
            Findings::StoredMeanwhile(score) => return score,
        };

        // 9. TT store.
        if !self.aborted {
            let bound = match best_move {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            debug_assert!(PV || bound != Bound::Exact);
            let tt_move = best_move.map_or(tt_move, TtMove::of);
            self.tt.store(key, depth, bound, score_to_tt(score, node.ply), tt_move);
        }
        score
    }
}
