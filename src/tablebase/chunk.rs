//! A layout with up to 1,024 of its colourings: the unit in which tables are built and stored.
//!
//! Every colouring of a layout has the same lines open, so a step or jump is found once, and the
//! colourings that allow it are a few operations on masks.

use super::index::{Index, MAX_MEN, Seats};
use super::mask::{MASK_MEN, Mask};
use crate::board::{Bitboard, Grid, Site, jump_landings, launch_points, neighbours};

/// Where each man stands, in the order of a colouring's bits.
pub(super) type Men = [Site; MAX_MEN as usize];

/// For each of the men that vary, the colourings in which it is the mover's; then none, and all.
static COLUMNS: [Mask; MASK_MEN as usize + 2] = {
    let mut columns = [Mask::FULL; MASK_MEN as usize + 2];
    let mut man = 0;
    while man <= MASK_MEN as usize {
        columns[man] = Mask::column(man);
        man += 1;
    }
    columns
};

pub(super) struct Chunk {
    pub layout_number: usize,
    pub seats: Seats,
    /// The colouring that the chunk begins at, which fixes the colours of men past the tenth.
    pub first_colouring: u32,
    /// The placements that each position stands for.
    pub weight: u8,
    pub men: Men,
    pub man_count: usize,
    pub occupied: Bitboard,
    /// For each occupied point, its man's place in `men`.
    places: [u8; 64],
}

impl Index {
    pub fn chunk_count(&self) -> usize {
        self.layout_count() << self.men.saturating_sub(MASK_MEN)
    }

    /// Chunks that differ only in layout are numbered in a row: they are the most alike.
    #[inline(always)]
    pub fn chunk_number(&self, layout_number: usize, colouring: u32) -> usize {
        (colouring >> MASK_MEN) as usize * self.layout_count() + layout_number
    }

    /// The colourings that a chunk has: all, given ten men or more.
    #[inline(always)]
    pub fn colourings(&self) -> Mask {
        if self.men >= MASK_MEN { Mask::FULL } else { Mask::first(1 << self.men) }
    }

    #[inline(always)]
    pub fn chunk(&self, number: usize) -> Chunk {
        let layout_number = number % self.layout_count();
        let (seats, weight) = self.layout(layout_number);
        let mut chunk = Chunk {
            layout_number,
            seats,
            first_colouring: ((number / self.layout_count()) as u32) << MASK_MEN,
            weight,
            men: [Site::NOWHERE; MAX_MEN as usize],
            man_count: self.men as usize,
            occupied: Bitboard::EMPTY,
            places: [0; 64],
        };
        for (place, point) in self.seating.points(seats).enumerate() {
            chunk.men[place] = point;
            chunk.places[point.index()] = place as u8;
            chunk.occupied |= Bitboard::of(point);
        }
        chunk
    }
}

impl Chunk {
    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        Grid::SMALL.points ^ self.occupied
    }

    #[inline(always)]
    pub fn place(&self, man: Site) -> usize {
        usize::from(self.places[man.index()])
    }

    /// The colourings in which the man on an occupied point is the mover's.
    #[inline(always)]
    pub fn ours(&self, man: Site) -> Mask {
        let place = self.place(man);
        let fixed = MASK_MEN as usize + (self.first_colouring >> place & 1) as usize;
        COLUMNS[if place < MASK_MEN as usize { place } else { fixed }]
    }

    /// The men with an empty neighbour.
    #[inline(always)]
    pub fn mobile_men(&self) -> Bitboard {
        self.occupied & neighbours(self.empty())
    }

    #[inline(always)]
    pub fn step_targets(&self, man: Site) -> Bitboard {
        neighbours(Bitboard::of(man)) & self.empty()
    }

    /// The colourings in which the mover has a step.
    #[inline(always)]
    pub fn with_step(&self) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.mobile_men() {
            mask |= self.ours(man);
        }
        mask
    }

    /// The colourings in which a jump from `at` to one of `landings` passes over an enemy.
    #[inline(always)]
    pub fn with_prey(&self, at: Site, landings: Bitboard) -> Mask {
        let mut mask = Mask::EMPTY;
        for landing in landings {
            mask |= !self.ours(at.midway_to(landing));
        }
        mask
    }

    /// The men that could jump in some colouring of the layout.
    #[inline(always)]
    pub fn possible_jumpers(&self) -> Bitboard {
        self.occupied & launch_points(self.occupied, self.empty())
    }

    /// The colourings in which this man is the mover's and can jump.
    #[inline(always)]
    pub fn with_jumper(&self, man: Site) -> Mask {
        self.ours(man) & self.with_prey(man, jump_landings(man, self.occupied, self.empty()))
    }

    /// The colourings in which the mover has a capture.
    #[inline(always)]
    pub fn with_capture(&self) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.possible_jumpers() {
            mask |= self.with_jumper(man);
        }
        mask
    }

    /// The mover's men in a colouring, counted from the chunk's first.
    #[inline(always)]
    pub fn movers(&self, colouring: usize) -> Bitboard {
        let colouring = self.first_colouring | colouring as u32;
        let mut movers = Bitboard::EMPTY;
        for (place, &man) in self.men[..self.man_count].iter().enumerate() {
            movers |= Bitboard::of(man).only_if(colouring >> place & 1 != 0);
        }
        movers
    }
}
