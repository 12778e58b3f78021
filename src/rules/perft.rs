//! Counts sequences of turns, to check and time the generator.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::generate::MAX_CHAINS;
use super::move_counter::MoveCounter;
use super::{Allowance, Position, RulesType, Side, Specialized, SpillVec, State};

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
        let last_mover = Side::BOTH[(self.state.side as usize + self.depth as usize + 1) % 2];
        let batch = MoveCounter::new(last_mover);
        let mut counter =
            PerftCounter { rules, simd, stop: self.stop, allowance: &allowance, batch, count: 0 };
        match self.depth {
            0 => return Ok(1),
            _ if self.state.is_decided(rules.get()) => {}
            1 => counter.count_turns(&self.state),
            depth => counter.count_sequences(&self.state, depth),
        }
        counter.count_batch();
        if allowance.is_spent() && !is_stopped() { Err(TooManyCaptures) } else { Ok(counter.count) }
    }
}

struct PerftCounter<'a, R, S> {
    rules: R,
    simd: S,
    stop: &'a AtomicBool,
    allowance: &'a Allowance<'a>,
    batch: MoveCounter,
    count: u64,
}

impl<R: RulesType, S: Simd> PerftCounter<'_, R, S> {
    #[inline(always)]
    fn count_turns(&mut self, state: &State) {
        let rules = self.rules.get();
        self.allowance.renew(rules);
        // Elsewhere a beaten side has no men, and so no turns, without being asked.
        if rules.is_hunt() && state.is_beaten(rules) {
            return;
        }
        self.count_moves(state);
        if rules.has_huffs() && !state.is_beaten(rules) {
            for man in state.marked {
                let rest = state.after_huff(rules, Some(man));
                if rest.is_opponent_beaten(rules) {
                    self.count += 1
                } else {
                    self.count_moves(&rest)
                }
            }
        }
    }

    #[inline(always)]
    fn count_moves(&mut self, state: &State) {
        let rules = self.rules.get();
        if !self.uses_batch() {
            self.count += state.count_moves(rules, self.allowance);
        } else if self.batch.add(rules, state) {
            self.count_batch();
        }
    }

    /// Only constant rules turn into vector code.
    #[inline(always)]
    fn uses_batch(&self) -> bool {
        R::KNOWS_BOARD && !self.rules.get().is_hunt()
    }

    #[inline(always)]
    fn count_batch(&mut self) {
        if self.uses_batch() {
            self.count += self.batch.take_count(self.simd, self.rules, self.allowance);
        }
    }

    /// For a depth of 2 or more.
    #[inline(always)]
    fn count_sequences(&mut self, state: &State, depth: u32) {
        if self.rules.get().is_hunt() && state.is_beaten(self.rules.get()) {
            return;
        }
        if depth == 2 {
            self.for_each_child(
                state,
                #[inline(always)]
                |counter, child| counter.count_turns(child),
            );
        } else if !(self.stop.load(Ordering::Relaxed) || self.allowance.is_spent()) {
            self.for_each_child(
                state,
                #[inline(always)]
                move |counter, child| counter.count_sequences(child, depth - 1),
            );
        }
    }

    #[inline(always)]
    fn for_each_child(&mut self, state: &State, visit: impl Fn(&mut Self, &State)) {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (rules, mut huffs) = (self.rules.get(), state.huff_choices());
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
                            self.allowance,
                            &mut |capture| captures.push(capture),
                        );
                        for &capture in captures.iter() {
                            visit(self, &state.after_capture(rules, capture));
                        }
                    }
                    if state.may_step(rules, launch_points) {
                        state.for_each_step(
                            rules,
                            #[inline(always)]
                            |from, to| visit(self, &state.after_step(rules, from, to, jumpers)),
                        );
                    }
                    if huff.is_none() {
                        return;
                    }
                    huff = huffs.next().flatten();
                }
            },
        );
    }
}
