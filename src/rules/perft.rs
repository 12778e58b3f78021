//! Counts sequences of turns, to check and time the generator.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::{Capturing, Position, RuleSet, Specialized, SpillVec, State};

/// Deeper counts are refused: none would finish, and each level takes stack.
pub(crate) const MAX_PERFT_DEPTH: u32 = 64;

impl Position {
    /// The number of sequences of `depth` turns from here, ignoring draws. Counts on the calling
    /// thread, without hashing.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// assert_eq!(Position::start(Variant::Huffing).perft(4), 736);
    /// ```
    pub fn perft(&self, depth: u32) -> u64 {
        self.perft_until(depth, &AtomicBool::new(false))
    }

    /// The same, but cut short, and so too low, once `stop` is set.
    pub(crate) fn perft_until(&self, depth: u32, stop: &AtomicBool) -> u64 {
        self.variant.specialize(Perft { state: self.state, depth, stop })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Perft<'a> {
    pub state: State,
    pub depth: u32,
    pub stop: &'a AtomicBool,
}

impl Specialized for Perft<'_> {
    type Output = u64;

    fn run<R: RuleSet, S: Simd>(self, simd: S) -> u64 {
        let counter = Counter::<R, S> { simd, stop: self.stop, rule_set: PhantomData };
        match self.depth {
            0 => 1,
            _ if self.state.them.is_empty() => 0,
            1 => counter.count_turns(&self.state),
            depth => counter.count_sequences(&self.state, depth),
        }
    }
}

struct Counter<'a, R, S> {
    simd: S,
    stop: &'a AtomicBool,
    rule_set: PhantomData<R>,
}

impl<R: RuleSet, S: Simd> Counter<'_, R, S> {
    #[inline(always)]
    fn count_turns(&self, state: &State) -> u64 {
        let mut count = state.count_moves(R::RULES);
        if R::RULES.capturing == Capturing::Huffing && state.us.any() {
            for man in state.marked {
                let rest = state.after_huff(Some(man));
                count += if rest.them.is_empty() { 1 } else { rest.count_moves(R::RULES) };
            }
        }
        count
    }

    /// For a depth of 2 or more.
    #[inline(always)]
    fn count_sequences(&self, state: &State, depth: u32) -> u64 {
        if depth == 2 {
            self.sum_over_children(
                state,
                #[inline(always)]
                |child| self.count_turns(child),
            )
        } else if self.stop.load(Ordering::Relaxed) {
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
                let (rules, mut sum, mut huffs) = (R::RULES, 0, state.huff_choices());
                let mut huff = if rules.capturing == Capturing::Huffing {
                    huffs.next().flatten()
                } else {
                    None
                };
                loop {
                    let state = state.after_huff(huff);
                    let launch_points = state.launch_points(rules);
                    let jumpers = state.us & launch_points;
                    if jumpers.any() {
                        let mut captures = SpillVec::new();
                        state.for_each_capture(rules, launch_points, &mut |turn| {
                            captures.push(turn)
                        });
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
