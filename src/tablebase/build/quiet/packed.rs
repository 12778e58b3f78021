//! A 5x5 position in two 32-bit words, so that a vector instruction handles eight.
//!
//! A line allows a step in one direction at most, so all the steps fit one word, a bit for each line.

/// A set of points, as `Bitboard::packed` gives it.
pub(super) type Points = u32;

const ALL: Points = (1 << 25) - 1;

/// For each axis: the distance between neighbours, and the points where a line along it begins.
const AXES: [(u32, Points); 4] = [
    (1, 0b01111_01111_01111_01111_01111),
    (5, 0b00000_11111_11111_11111_11111),
    (6, 0b00000_01010_00101_01010_00101),
    (4, 0b00000_01010_10100_01010_10100),
];

/// By bit of [`Packed::steps`], the two ends.
static STEP_ENDS: [Points; 64] = {
    let (mut ends, mut line) = ([0; 64], 0);
    while line < 4 * 25 {
        let ((span, starts), from) = (AXES[line / 25], 1 << (line % 25));
        if starts & from != 0 {
            ends[steps(from, from << span).trailing_zeros() as usize] = from | from << span;
        }
        line += 1;
    }
    ends
};

#[inline(always)]
const fn steps_along((span, starts): (u32, Points), men: Points, empty: Points) -> u64 {
    (starts & (men & empty >> span | empty & men >> span)) as u64
}

#[inline(always)]
const fn steps(men: Points, empty: Points) -> u64 {
    let diagonal = steps_along(AXES[2], men, empty) | steps_along(AXES[3], men, empty) >> 1;
    steps_along(AXES[0], men, empty) | steps_along(AXES[1], men, empty) << 24 | diagonal << 44
}

/// Those of `prey` that one of `men` could jump, landing on `empty`.
#[inline(always)]
pub(super) fn jumpable(men: Points, prey: Points, empty: Points) -> Points {
    let mut exposed = 0;
    for (span, starts) in AXES {
        let between = men << span & empty >> span | men >> span & empty << span;
        exposed |= starts & starts << span & between;
    }
    prey & exposed
}

/// The men of the side to move, and the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Packed {
    pub us: Points,
    pub them: Points,
}

impl Packed {
    #[inline(always)]
    pub fn empty(self) -> Points {
        ALL ^ self.us ^ self.them
    }

    /// The same men with the other side to move.
    #[inline(always)]
    pub fn turned(self) -> Packed {
        Packed { us: self.them, them: self.us }
    }

    #[inline(always)]
    pub fn steps(self) -> u64 {
        steps(self.us, self.empty())
    }

    #[inline(always)]
    pub fn can_jump(self) -> bool {
        jumpable(self.us, self.them, self.empty()) != 0
    }

    /// After the first of `steps`, with the same side to move.
    #[inline(always)]
    pub fn stepped(self, steps: u64) -> Packed {
        Packed { us: self.us ^ STEP_ENDS[steps.trailing_zeros() as usize % 64], ..self }
    }
}

/// `lines`, then each time without the first of them, for as long as any is left.
#[inline(always)]
pub(super) fn tails(lines: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(lines), |lines| Some(lines & lines.wrapping_sub(1)))
        .take_while(|&lines| lines != 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::board::Bitboard;
    use crate::rules::{RuleSet, Side, State, Variant};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn steps_and_jumps_are_those_of_the_rules(first in 0..=ALL, second in 0..=ALL) {
            let board = Packed { us: first & !second, them: second & !first };
            let state = State::unmarked(Bitboard::unpacked(board.us), Bitboard::unpacked(board.them), Side::White);
            let (rules, mut expected) = (RuleSet::from(Variant::Forced).rules(), Vec::new());
            state.for_each_step(rules, |from, to| {
                expected.push((state.us ^ Bitboard::of(from) ^ Bitboard::of(to)).packed());
            });
            let mut found: Vec<_> = tails(board.steps()).map(|steps| board.stepped(steps).us).collect();
            expected.sort_unstable();
            found.sort_unstable();
            prop_assert_eq!((found, board.can_jump()), (expected, state.jumpers(rules).any()));
        }
    }
}
