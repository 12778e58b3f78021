//! Plays out huffs and captures at the horizon, so that only quiet positions are evaluated.

use fearless_simd::Simd;

use super::ordering::order_captures;
use super::score::{DRAW, INFINITY, is_decisive, loss_at};
use super::tt::TtMove;
use super::window::Window;
use super::worker::Worker;
use crate::board::Bitboard;
use crate::eval::{MAN, material};
use crate::rules::{Capturing, RulesType, SpillVec, State};

/// What stepping instead of capturing is taken to cost: the huffed man, and more for the turn.
const PASSED_CAPTURE: i32 = 2 * MAN;

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    /// Most positions are quiet already, and are answered here without a call.
    #[inline(always)]
    pub fn quiesce(&mut self, state: &State, ply: usize, window: Window) -> i32 {
        self.count_node();
        if self.is_past_move_limit(ply) {
            return DRAW;
        }
        if self.rules().capturing == Capturing::Huffed && state.marked.any() && state.us.any() {
            return self.quiesce_huffs(state, ply, window);
        }
        self.quiesce_unmarked(state, ply, window)
    }

    #[inline(always)]
    fn quiesce_unmarked(&mut self, state: &State, ply: usize, window: Window) -> i32 {
        let launch_points = state.launch_points(self.rules());
        if (state.us & launch_points).any() {
            self.quiesce_captures(state, launch_points, ply, window)
        } else if state.can_step(self.rules()) {
            self.evaluate(state)
        } else {
            loss_at(ply)
        }
    }

    #[inline(always)]
    fn quiesce_huffs(&mut self, state: &State, ply: usize, mut window: Window) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                if state.them.len() == 1 {
                    return if self.is_past_move_limit(ply + 1) { DRAW } else { -loss_at(ply + 1) };
                }
                let mut best = -INFINITY;
                for huff in state.huff_choices() {
                    // A loss may be claimed only when declining has been tried too.
                    if best >= window.beta || (huff.is_none() && !is_decisive(best)) {
                        break;
                    }
                    best = best.max(self.quiesce_unmarked(
                        &state.after_huff(self.rules(), huff),
                        ply,
                        window,
                    ));
                    window.alpha = window.alpha.max(best);
                }
                best
            },
        )
    }

    /// What a position with a capture in it is worth if a step is made instead, where one may be.
    #[inline(always)]
    fn stand_pat(&self, state: &State) -> Option<i32> {
        let rules = self.rules();
        match rules.capturing {
            Capturing::Optional if state.can_step(rules) => Some(self.evaluate(state)),
            Capturing::Huffed if state.can_step(rules) => {
                // The network about doubles a deficit, and passing up must not look better.
                let material = material(rules, state);
                Some(material + material.min(0) - PASSED_CAPTURE)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn quiesce_captures(
        &mut self,
        state: &State,
        launch_points: Bitboard,
        ply: usize,
        mut window: Window,
    ) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let mut best = self.stand_pat(state).unwrap_or(loss_at(ply));
                if self.rules().capturing != Capturing::Compulsory && best >= window.beta {
                    return best;
                }
                let mut captures = SpillVec::new();
                self.list_captures(state, launch_points, &mut captures);
                order_captures(&mut captures, TtMove::NONE);
                for &capture in captures.iter() {
                    if best >= window.beta || self.aborted {
                        break;
                    }
                    window.alpha = window.alpha.max(best);
                    let child = state.after_capture(self.rules(), capture);
                    best = best.max(-self.quiesce(&child, ply + 1, window.flipped()));
                }
                best
            },
        )
    }
}
