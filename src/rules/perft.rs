//! Counts sequences of turns, to check and time the generator.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::generate::MAX_CHAINS;
use super::{Allowance, Position, RulesType, Specialized, SpillVec, State};

/// Deeper counts are refused: none would finish, and each level takes stack.
pub(crate) const MAX_PERFT_DEPTH: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the count reaches a position with more than {MAX_CHAINS} ways to capture")]
pub(crate) struct TooManyCaptures;

impl Position {
    /// The number of sequences of `depth` turns from here, ignoring draws. Counts on the calling
    /// thread, without hashing. It is `u64::MAX` if a position on the way has more captures than
    /// [`Position::turns`] lists.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// assert_eq!(Position::start(Variant::Huffing).perft(4), 736);
    /// ```
    pub fn perft(&self, depth: u32) -> u64 {
        self.perft_until(depth, &AtomicBool::new(false)).unwrap_or(u64::MAX)
    }

    /// The same, but cut short, and so too low, once `stop` is set.
    pub(crate) fn perft_until(
        &self,
        depth: u32,
        stop: &AtomicBool,
    ) -> Result<u64, TooManyCaptures> {
        self.rule_set.specialize(Perft { state: self.state, depth, stop })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Perft<'a> {
    pub state: State,
    pub depth: u32,
    pub stop: &'a AtomicBool,
}

impl Specialized for Perft<'_> {
    type Output = Result<u64, TooManyCaptures>;

    fn run<R: RulesType, S: Simd>(self, rules: R, simd: S) -> Self::Output {
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let allowance = Allowance::new(rules.get(), &is_stopped);
        let counter = PerftCounter { rules, simd, stop: self.stop, allowance };
        let count = match self.depth {
            0 => 1,
            _ if self.state.is_decided(rules.get()) => 0,
            1 => counter.count_turns(&self.state),
            depth => counter.count_sequences(&self.state, depth),
        };
        if counter.allowance.is_spent() && !is_stopped() { Err(TooManyCaptures) } else { Ok(count) }
    }
}

struct PerftCounter<'a, R, S> {
    rules: R,
    simd: S,
    stop: &'a AtomicBool,
    allowance: Allowance<'a>,
}

impl<R: RulesType, S: Simd> PerftCounter<'_, R, S> {
    #[inline(always)]
    fn count_turns(&self, state: &State) -> u64 {
        let rules = self.rules.get();
        self.allowance.renew(rules);
        // Elsewhere a beaten side has no men, and so no turns, without being asked.
        if rules.is_hunt() && state.is_beaten(rules) {
            return 0;
        }
        let mut count = state.count_moves(rules, &self.allowance);
        if rules.has_huffs() && !state.is_beaten(rules) {
            for man in state.marked {
                let rest = state.after_huff(rules, Some(man));
                count += if rest.is_opponent_beaten(rules) {
                    1
                } else {
                    rest.count_moves(rules, &self.allowance)
                };
            }
        }
        count
    }

    /// For a depth of 2 or more.
    #[inline(always)]
    fn count_sequences(&self, state: &State, depth: u32) -> u64 {
        if self.rules.get().is_hunt() && state.is_beaten(self.rules.get()) {
            0
        } else if depth == 2 {
            self.sum_over_children(
                state,
                #[inline(always)]
                |child| self.count_turns(child),
            )
        } else if self.stop.load(Ordering::Relaxed) || self.allowance.is_spent() {
            0
        } else {
            self.sum_over_children(
                state,
                #[inline(always)]
                move |child| self.count_sequences(child, depth - 1),
            )
        }
    }

    #[inline(always)]
    fn sum_over_children(&self, state: &State, count: impl Fn(&State) -> u64) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (rules, mut sum, mut huffs) = (self.rules.get(), 0, state.huff_choices());
                let mut huff = if rules.has_huffs() { huffs.next().flatten() } else { None };
                loop {
                    let state = state.after_huff(rules, huff);
                    let launch_points = state.launch_points(rules);
                    let jumpers = state.us & launch_points;
                    if jumpers.any() {
                        let mut captures = SpillVec::new();
                        self.allowance.renew(rules);
                        state.for_each_capture_within(
                            rules,
                            launch_points,
                            &self.allowance,
                            &mut |capture| captures.push(capture),
                        );
                        for &capture in captures.iter() {
                            sum += count(&state.after_capture(rules, capture));
                        }
                    }
                    if state.may_step(rules, launch_points) {
                        state.for_each_step(
                            rules,
                            #[inline(always)]
                            |from, to| {
                                sum += count(&state.after_step(rules, from, to, jumpers));
                            },
                        );
                    }
                    if huff.is_none() {
                        return sum;
                    }
                    huff = huffs.next().flatten();
                }
            },
        )
    }
}
