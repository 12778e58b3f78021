//! Up to 64 positions of one layout, and what lies a step away from them.
//!
//! Each step of the layout is worked out once, and then costs a few instructions a position.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use arrayvec::ArrayVec;
use prefetch_index::prefetch_index;

use super::AfterHuff;
use super::cells::{Cell, LINE};
use super::part::Part;
use crate::board::Site;
use crate::tablebase::build::layer::{Layer, bits_of};
use crate::tablebase::chunk::Layout;
use crate::tablebase::index::{Index, MAX_MEN, colour_bit};
use crate::tablebase::mask::bits;
use crate::tablebase::seating::{Images, Seats};

pub(super) const BATCH: usize = 64;
const MEN: usize = MAX_MEN as usize;

/// A bit for each position of a batch.
pub(super) type Positions = u64;

/// What a step does to a colouring: one man's bit moves past some others, and the sides change places.
#[derive(Clone, Copy)]
struct Shuffle {
    symmetry: usize,
    unmoved: u32,
    passed: u32,
    rotation: u32,
    flipped: u32,
}

impl Shuffle {
    #[inline(always)]
    fn apply(&self, images: &Images<u32>) -> u32 {
        let colouring = images[self.symmetry % 8];
        (colouring & self.unmoved | (colouring & self.passed).rotate_left(self.rotation))
            ^ self.flipped
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    man: Site,
    to: Site,
    /// The positions that can make it.
    pub positions: Positions,
    shuffle: Shuffle,
    /// That of the layout which it leads to.
    first_slot: usize,
}

pub(super) struct Batch<'a> {
    index: &'a Index,
    part: &'a Part,
    layout_number: usize,
    layout: Layout,
    seats: Images<Seats>,
    /// For each man, its bit in a colouring of each image of the layout.
    man_bits: [Images<u32>; 32],
    /// For each position: its colouring in each image, and the row of those a step away.
    colourings: [Images<u32>; BATCH],
    rows: [u32; BATCH],
    pub all: Positions,
    /// For each man, the positions in which it is the mover's.
    ours: [Positions; MEN],
    /// The men that a step would mark, and in which positions.
    jumpers: ArrayVec<(Site, Positions), MEN>,
}

impl<'a> Batch<'a> {
    pub fn new(index: &'a Index, part: &'a Part) -> Batch<'a> {
        Batch {
            index,
            part,
            layout_number: usize::MAX,
            layout: index.layout(0),
            seats: [0; 8],
            man_bits: [[0; 8]; 32],
            colourings: [[0; 8]; BATCH],
            rows: [0; BATCH],
            all: 0,
            ours: [0; MEN],
            jumpers: ArrayVec::new(),
        }
    }

    /// Takes the first of `slots`, which rise, and those after it that fit. Returns them.
    #[inline(always)]
    pub fn load<'s>(&mut self, slots: &'s [usize]) -> &'s [usize] {
        let (part, men) = (self.part, self.index.men);
        self.turn_to(slots[0] / part.colourings.len());
        let (first, mut ours, mut count) = (part.first_slot(self.layout_number), [0; MEN], 0);
        for slot in slots.iter().take(BATCH) {
            let Some(&colouring) = part.colourings.get(slot - first) else { break };
            let mut images = [0; 8];
            for place in bits(colouring.into()) {
                for (image, bit) in images.iter_mut().zip(self.man_bits[place % 32]) {
                    *image |= bit;
                }
            }
            for (place, positions) in ours.iter_mut().enumerate() {
                *positions |= (u64::from(colouring) >> place & 1) << count;
            }
            (self.colourings[count], self.rows[count]) =
                (images, part.row(men - colouring.count_ones()));
            count += 1;
        }
        (self.ours, self.all) = (ours, Positions::MAX >> (BATCH - count));
        self.jumpers.clear();
        &slots[..count]
    }

    #[inline(always)]
    fn turn_to(&mut self, layout_number: usize) {
        if self.layout_number == layout_number {
            return;
        }
        let seating = &*self.index.seating;
        (self.layout_number, self.layout) = (layout_number, self.index.layout(layout_number));
        self.seats = seating.images_of(self.layout.occupied);
        for (man_bits, &man) in self.man_bits.iter_mut().zip(self.layout.men()) {
            for symmetry in 0..seating.symmetry_count {
                man_bits[symmetry % 8] =
                    colour_bit(self.seats[symmetry % 8], seating.seat(symmetry, man));
            }
        }
    }

    /// A position's chunk number and colouring, which order positions as files do.
    #[inline(always)]
    pub fn address(&self, position: usize) -> (usize, u32) {
        let colouring = self.colourings[position][0];
        (self.index.chunk_number(self.layout_number, colouring), colouring)
    }

    #[inline(always)]
    fn ours(&self, man: Site) -> Positions {
        self.ours[self.layout.place(man)]
    }

    /// Readies [`Batch::without_good_huff`], and returns the positions that have a capture.
    #[inline(always)]
    pub fn find_jumpers(&mut self) -> Positions {
        let mut with_capture = 0;
        for man in self.layout.possible_jumpers() {
            let with_prey =
                self.layout.prey(man).fold(0, |positions, prey| positions | !self.ours(prey));
            let positions = self.ours(man) & with_prey;
            if positions != 0 {
                self.jumpers.push((man, positions));
            }
            with_capture |= positions;
        }
        with_capture
    }

    /// The seats of one image of the layout once a man has stepped.
    #[inline(always)]
    fn stepped(&self, symmetry: usize, man: Site, to: Site) -> Seats {
        let seating = &*self.index.seating;
        self.seats[symmetry % 8] ^ seating.seat(symmetry, man) ^ seating.seat(symmetry, to)
    }

    #[inline(always)]
    fn shuffle(&self, symmetry: usize, man: Site, to: Site, is_ours: bool) -> Shuffle {
        let from = self.man_bits[self.layout.place(man)][symmetry % 8];
        let to = colour_bit(self.stepped(symmetry, man, to), self.index.seating.seat(symmetry, to));
        let (passed, rotation) = if to > from { (2 * (to - from), 31) } else { (from - to, 1) };
        let flipped = ((1 << self.index.men) - 1) ^ (to * u32::from(is_ours));
        Shuffle { symmetry, unmoved: !(passed | from), passed, rotation, flipped }
    }

    #[inline(always)]
    fn step(
        &self,
        symmetry: usize,
        man: Site,
        to: Site,
        positions: Positions,
        is_ours: bool,
    ) -> Step {
        let first_slot = self.part.first_slot(self.index.number(self.stepped(symmetry, man, to)));
        Step { man, to, positions, shuffle: self.shuffle(symmetry, man, to, is_ours), first_slot }
    }

    #[inline(always)]
    fn slot_after(&self, step: &Step, position: usize) -> usize {
        let colouring = step.shuffle.apply(&self.colourings[position % BATCH]);
        step.first_slot + self.part.place(self.rows[position % BATCH], colouring)
    }

    /// Replaces `steps` with those of `wanted`, and asks for their cells so that the misses overlap.
    #[inline(always)]
    pub fn list_steps(&self, wanted: Positions, cells: &[AtomicU8], steps: &mut Vec<Step>) {
        steps.clear();
        for man in self.layout.mobile_men() {
            let positions = wanted & self.ours(man);
            for to in self.layout.step_targets(man).only_if(positions != 0) {
                let symmetry = self.index.seating.first_symmetry(self.stepped(0, man, to));
                let step = self.step(symmetry, man, to, positions, true);
                self.prefetch(&step, cells);
                steps.push(step);
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, step: &Step, cells: &[AtomicU8]) {
        let width = self.part.colourings.len();
        if width <= step.positions.count_ones() as usize * LINE {
            (0..width + LINE)
                .step_by(LINE)
                .for_each(|place| prefetch_index(cells, step.first_slot + place));
        } else {
            prefetch_index(cells, self.slot_after(step, step.positions.trailing_zeros() as usize));
        }
    }

    /// Those of `wanted` from which the step leads to a cell that passes `test`.
    #[inline(always)]
    pub fn leading_to(
        &self,
        step: &Step,
        wanted: Positions,
        cells: &[AtomicU8],
        test: impl Fn(Cell) -> bool,
    ) -> Positions {
        let mut found = 0;
        for position in bits(wanted & step.positions) {
            found |=
                u64::from(test(cells[self.slot_after(step, position)].load(Relaxed))) << position;
        }
        found
    }

    /// Those of `wanted` in which no huff after the step leaves the opponent a position with that
    /// `bit` of its pair set.
    #[inline(always)]
    pub fn without_good_huff(
        &self,
        step: &Step,
        mut wanted: Positions,
        after: AfterHuff<'_>,
        bit: usize,
    ) -> Positions {
        let (seating, Step { man, to, .. }) = (&*self.index.seating, *step);
        for &(jumper, positions) in &self.jumpers {
            if wanted == 0 {
                break;
            } else if wanted & positions == 0 {
                continue;
            }
            let marked = if jumper == man { to } else { jumper };
            let symmetry =
                seating.first_symmetry(self.stepped(0, man, to) ^ seating.seat(0, marked));
            let (seats, seat) = (self.stepped(symmetry, man, to), seating.seat(symmetry, marked));
            let pairs =
                &after.pairs[after.index.number(seats ^ seat) * Layer::layout_pairs(after.index)..];
            let (shuffle, below) =
                (self.shuffle(symmetry, man, to, true), colour_bit(seats, seat) - 1);
            for position in bits(wanted & positions) {
                let colouring = shuffle.apply(&self.colourings[position]);
                wanted ^=
                    bits_of(pairs, colouring & below | colouring >> 1 & !below)[bit] << position;
            }
        }
        wanted
    }

    /// Adds the slots of all the positions from which a step leads to one of `settled`.
    #[inline(always)]
    pub fn list_predecessors(
        &self,
        settled: Positions,
        cells: &[AtomicU8],
        slots: &mut Vec<usize>,
    ) {
        for man in self.layout.mobile_men() {
            let positions = settled & !self.ours(man);
            for from in self.layout.step_targets(man).only_if(positions != 0) {
                // A position with a symmetric rim is kept more than once.
                for symmetry in self.index.seating.symmetries(self.stepped(0, man, from)) {
                    let step = self.step(symmetry, man, from, positions, false);
                    for position in bits(positions) {
                        let slot = self.slot_after(&step, position);
                        prefetch_index(cells, slot);
                        slots.push(slot);
                    }
                }
            }
        }
    }
}
