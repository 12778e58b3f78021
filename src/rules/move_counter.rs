//! Counts the steps and captures of many positions on a square board at once, for the last turn of a
//! perft. The count has no branch, so the compiler gives each position a lane of a vector.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::state::Bar;
use super::{Allowance, Chaining, Rules, RulesType, Side, State, Stepping};
use crate::board::{Bitboard, Direction, Site};
use crate::simd::wide_vectors;

const CAPACITY: usize = 256;

/// Positions that wait to be counted. The same side moves in all.
pub(super) struct MoveCounter {
    /// The men of each side, and two words for the mover's bars.
    columns: [[u64; CAPACITY]; 4],
    len: usize,
    side: Side,
}

impl MoveCounter {
    pub fn new(side: Side) -> MoveCounter {
        MoveCounter { columns: [[0; CAPACITY]; 4], len: 0, side }
    }

    /// Returns whether it is now full.
    #[inline(always)]
    pub fn add(&mut self, rules: Rules, state: &State) -> bool {
        debug_assert!(state.side == self.side && self.len < CAPACITY);
        let ([us, them, first, second], place) = (&mut self.columns, self.len % CAPACITY);
        (us[place], them[place]) = (state.us.0, state.them.0);
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                (first[place], second[place]) = (state.barred_left.0, state.barred_right.0);
            }
            Stepping::NoReturn => {
                let Bar { man, target } = state.our_bar;
                (first[place], second[place]) = (man.index() as u64, target.index() as u64);
            }
        }
        self.len += 1;
        self.len == CAPACITY
    }

    #[inline(always)]
    fn state(&self, rules: Rules, place: usize) -> State {
        let word = |column: usize| self.columns[column][place % CAPACITY];
        // The mask lets the compiler shift, where few vectors can rotate.
        let men = |column| Bitboard(word(column)) & rules.board.sites();
        let site = |column| Site::from_index(word(column) as u32);
        State {
            barred_left: men(2),
            barred_right: men(3),
            our_bar: Bar { man: site(2), target: site(3) },
            ..State::unmarked(men(0), men(1), self.side)
        }
    }

    /// The moves of all its positions together. It is then empty.
    #[inline(never)]
    pub fn take_count<S: Simd>(
        &mut self,
        simd: S,
        rules: impl RulesType,
        allowance: &Allowance<'_>,
    ) -> u64 {
        let mut left_out = [0; CAPACITY];
        let mut sum = match wide_vectors() {
            Some(simd) => self.count_most(simd, rules, &mut left_out),
            None => self.count_most(simd, rules, &mut left_out),
        };
        simd.vectorize(
            #[inline(always)]
            || {
                for (word, &flags) in left_out.as_chunks().0.iter().enumerate() {
                    for bit in Bitboard(u8x64::simd_from(simd, flags).simd_ne(0).to_bitmask()) {
                        let state = self.state(rules.get(), 64 * word + bit.index());
                        sum += state.count_moves(rules.get(), allowance);
                    }
                }
            },
        );
        self.len = 0;
        sum
    }

    #[inline(always)]
    fn count_most(&self, simd: impl Simd, rules: impl RulesType, left_out: &mut [u8]) -> u64 {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sum = 0;
                for (place, left_out) in left_out[..self.len].iter_mut().enumerate() {
                    let (count, is_sure) =
                        short_moves(rules.get(), &self.state(rules.get(), place));
                    *left_out = u8::from(!is_sure);
                    sum += if is_sure { count } else { 0 };
                }
                sum
            },
        )
    }
}

/// The sites that are in at least one of some sets, in two, and in three.
#[derive(Default)]
struct Tally([Bitboard; 3]);

impl Tally {
    #[inline(always)]
    fn add(&mut self, sites: Bitboard) {
        let [once, twice, thrice] = self.0;
        self.0 = [once | sites, twice | once & sites, thrice | twice & sites];
    }
}

/// Counts the steps, and the captures of one or two jumps. The count is sure unless a chain may be
/// longer, or chains meet or fork three ways.
#[inline(always)]
fn short_moves(rules: Rules, state: &State) -> (u64, bool) {
    let (empty, mut jumps, mut steps) = (state.empty(rules), 0, 0);
    let (mut launches, mut landings) = (Tally::default(), Tally::default());
    let len = |sites: Bitboard| u64::from(sites.len());
    Direction::each(
        #[inline(always)]
        |direction| {
            let sites = direction.launch_points(state.them, empty);
            launches.add(sites);
            landings.add(direction.landings(state.us & sites));
            jumps += len(state.us & sites);
            steps += len(state.steppers(rules, direction));
        },
    );
    let (Tally([goes_on, forks, forks_widely]), Tally([landed, shared, _])) = (launches, landings);
    let mut ends = Bitboard::EMPTY;
    Direction::each(
        #[inline(always)]
        |direction| ends |= direction.landings(landed & direction.launch_points(state.them, empty)),
    );
    // From an end, one launch leads back. A jump onto the point that the man left is no launch, but
    // then a first jump lands on that end too.
    let doubts = ends & (forks | landed) | landed & forks_widely;
    let (longer, doubts) = match rules.chaining {
        Chaining::None => (0, Bitboard::EMPTY),
        Chaining::MayStop => {
            (len(landed & goes_on) + len(landed & forks), doubts | shared & goes_on)
        }
        Chaining::ToTheEnd => (len(landed & forks), doubts | shared & forks),
    };
    let may_step = !rules.must_capture() | (jumps == 0);
    (jumps + longer + if may_step { steps } else { 0 }, doubts.is_empty())
}
