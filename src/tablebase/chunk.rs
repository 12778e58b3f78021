//! A layout, and a *chunk* of up to 1,024 of its colourings: the unit in which tables are stored.
//!
//! Every colouring of a layout has the same lines open, so a step or jump is found once, and the
//! colourings that allow it are a few operations on masks.

use super::index::{Index, MAX_MEN};
use super::mask::{MASK_MEN, Mask};
use super::seating::Seats;
use crate::board::{Bitboard, Board, Site};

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

#[derive(Clone)]
pub(super) struct Layout {
    pub board: Board,
    pub occupied: Bitboard,
    /// Where each man stands, in the order of a colouring's bits.
    pub men: [Site; MAX_MEN as usize],
    /// For each occupied site, its man's place in `men`.
    places: [u8; 64],
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub layout: Layout,
    /// The colouring that the chunk begins at, which fixes the colours of men past the tenth.
    pub first_colouring: u32,
    /// The colourings in which the mover has a capture.
    pub with_capture: Mask,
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

    /// The number of a chunk's layout, and its first colouring.
    #[inline(always)]
    pub fn chunk_start(&self, number: usize) -> (usize, u32) {
        (number % self.layout_count(), ((number / self.layout_count()) as u32) << MASK_MEN)
    }

    /// The colourings that a chunk has: all, given ten men or more.
    #[inline(always)]
    pub fn colourings(&self) -> Mask {
        if self.men >= MASK_MEN { Mask::FULL } else { Mask::first(1 << self.men) }
    }

    #[inline(always)]
    pub fn layout(&self, number: usize) -> Layout {
        self.layout_on(self.seats(number).0)
    }

    #[inline(always)]
    pub fn layout_on(&self, seats: Seats) -> Layout {
        let mut layout = Layout {
            board: self.seating.board,
            occupied: Bitboard::EMPTY,
            men: [Site::NOWHERE; MAX_MEN as usize],
            places: [0; 64],
        };
        for (place, site) in self.seating.sites(seats).enumerate() {
            layout.men[place] = site;
            layout.places[site.index()] = place as u8;
            layout.occupied |= Bitboard::of(site);
        }
        layout
    }

    #[inline(always)]
    pub fn chunk(&self, number: usize) -> Chunk {
        let (layout_number, first_colouring) = self.chunk_start(number);
        let layout = self.layout(layout_number);
        Chunk { with_capture: layout.with_capture(first_colouring), layout, first_colouring }
    }
}

impl Layout {
    #[inline(always)]
    pub fn men(&self) -> &[Site] {
        &self.men[..self.occupied.len() as usize]
    }

    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        self.board.sites() ^ self.occupied
    }

    #[inline(always)]
    pub fn place(&self, man: Site) -> usize {
        usize::from(self.places[man.index()])
    }

    /// The colourings of a chunk in which the man on an occupied site is the mover's.
    #[inline(always)]
    pub fn ours(&self, man: Site, first_colouring: u32) -> Mask {
        let place = self.place(man);
        let fixed = MASK_MEN as usize + (first_colouring >> place & 1) as usize;
        COLUMNS[if place < MASK_MEN as usize { place } else { fixed }]
    }

    /// The men that could jump in some colouring.
    #[inline(always)]
    pub fn possible_jumpers(&self) -> Bitboard {
        self.occupied & self.board.launch_points(self.occupied, self.empty())
    }

    /// The men that one could jump, were they of the other side.
    #[inline(always)]
    pub fn prey(&self, man: Site) -> impl Iterator<Item = Site> {
        let landings = self.board.jump_landings(man, self.occupied, self.empty());
        landings.into_iter().map(move |landing| self.board.between(man, landing))
    }

    /// The colourings of a chunk in which a man is the mover's, and some of its `prey` is not.
    #[inline(always)]
    pub fn with_jump(
        &self,
        man: Site,
        prey: impl IntoIterator<Item = Site>,
        first_colouring: u32,
    ) -> Mask {
        let mut all_friends = Mask::FULL;
        for prey in prey {
            all_friends &= self.ours(prey, first_colouring);
        }
        self.ours(man, first_colouring) & !all_friends
    }

    /// The colourings of a chunk in which the mover has a capture.
    #[inline(always)]
    pub fn with_capture(&self, first_colouring: u32) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.possible_jumpers() {
            mask |= self.with_jump(man, self.prey(man), first_colouring);
        }
        mask
    }
}
