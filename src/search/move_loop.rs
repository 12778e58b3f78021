//! Tries the steps and captures of one node.

use fearless_simd::Simd;

use super::key::Key;
use super::ordering::MovePicker;
use super::score::{is_decisive, loss_at};
use super::traffic::Traffic;
use super::tt::TtMove;
use super::window::Window;
use super::worker::{Node, Worker};
use crate::board::Bitboard;
use crate::rules::{Capturing, Move, RulesType};

/// What is known of a node before its moves are tried.
pub(super) struct Frame<'a> {
    pub key: Key,
    pub launch_points: Bitboard,
    /// Best first.
    pub captures: &'a [Move],
    pub tt_move: TtMove,
    /// Present where it may be used to prune.
    pub static_eval: Option<i32>,
}

pub(super) enum Findings {
    /// There is a best move if the score beats `alpha`.
    Searched { score: i32, best_move: Option<Move> },
    /// Another thread has finished the node, with this score.
    StoredMeanwhile(i32),
}

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        Frame { key, launch_points, captures, tt_move, static_eval }: Frame<'_>,
        mut window: Window,
        depth: i32,
    ) -> Findings {
        let (rules, state) = (self.rules(), &node.state);
        let jumpers = state.us & launch_points;
        let (countermove, may_step) =
            (self.history.countermove(state, node.last), state.may_step(rules, launch_points));
        let mut picker = MovePicker::new(captures, may_step, tt_move, countermove);
        // Extension: a lone capture is no choice, so it costs no depth; nor does taking a favoured offer.
        let is_forced = rules.capturing == Capturing::Compulsory
            && (captures.len() == 1 || self.tuning.favours_offers && jumpers.any());
        let child_depth = depth - i32::from(!is_forced);
        let traffic = self.shared.traffic.as_ref().filter(|_| depth >= Traffic::MIN_DEPTH);

        let (mut best_score, mut best_move, mut move_count) = (loss_at(node.ply), None, 0);
        while let Some(mv) = picker.next(rules, state, self.history, self.tt, child_depth) {
            if !PV
                && move_count > 0
                && traffic.is_some()
                && let Some(score) = self.tt_cutoff(self.tt.probe(key), node, window, depth)
            {
                return Findings::StoredMeanwhile(score);
            }
            let child = node.child(rules, mv, jumpers);

            // Futility and late-move pruning. A loss is claimed only when every move has been tried.
            if let Some(static_eval) = static_eval.filter(|_| !is_decisive(best_score))
                && let Some(score) = self.futility_score(static_eval, window, depth, move_count)
                && child.state.jumpers(rules).is_empty()
            {
                best_score = best_score.max(score);
                continue;
            }

            // A move that another thread is searching is put off.
            let claim = traffic.map(|traffic| (traffic, Key::of(rules, &child.state)));
            if let Some((traffic, key)) = claim {
                if move_count > 0 && traffic.is_busy(key) && picker.defer(mv) {
                    continue;
                }
                traffic.enter(key);
            }
            let reduction =
                self.late_move_reduction::<PV>(mv, jumpers, &child.state, depth, move_count);
            let score =
                self.score_child::<PV>(&child, window, child_depth, reduction, move_count == 0);
            if let Some((traffic, key)) = claim {
                traffic.leave(key);
            }
            if self.aborted {
                break;
            }

            move_count += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_move = Some(mv);
                if score >= window.beta {
                    if mv.captured.is_empty() {
                        self.history.reward(state, node.last, mv, &picker, depth);
                    }
                    break;
                }
                window.alpha = score;
                self.extend_line(node.ply, mv);
            }
        }
        Findings::Searched { score: best_score, best_move }
    }

    /// A reduced search with a null window, then an unreduced one, then one with the full window:
    /// each only while the move keeps beating `alpha`.
    #[inline(always)]
    fn score_child<const PV: bool>(
        &mut self,
        child: &Node,
        window: Window,
        depth: i32,
        mut reduction: i32,
        is_first: bool,
    ) -> i32 {
        if !(PV && is_first) {
            let score = loop {
                let score =
                    -self.search::<false>(child, window.narrowed().flipped(), depth - reduction);
                if score <= window.alpha || self.aborted {
                    return score;
                }
                if std::mem::take(&mut reduction) == 0 {
                    break score;
                }
            };
            if !PV {
                return score;
            }
        }
        -self.search::<PV>(child, window.flipped(), depth)
    }
}
