//! Numbers the positions with a given number of men.
//!
//! A position is a *layout*, the set of occupied points, and a *colouring*, one bit for each of
//! them that is set where the man is the mover's. Symmetry is applied to layouts.

use std::sync::Arc;

use super::mask::MASK_MEN;
use super::seating::{Seating, Seats};
use super::subsets::binomial;
use crate::board::{Bitboard, Board};

pub(super) const MAX_MEN: u32 = 24;
/// Chunks are numbered in 32 bits, which is over two million million positions of ten men or more.
const MAX_CHUNKS: u64 = 1 << 31;

/// The most men that tables on a board can have. A full board needs none, since no man can move.
pub(super) fn max_men(board: Board) -> u32 {
    let points = board.sites().len();
    // Symmetry is left out, so that the limit is known without any index.
    let fits = |&men: &u32| binomial(points, men) << men.saturating_sub(MASK_MEN) < MAX_CHUNKS;
    (1..=MAX_MEN.min(points - 1)).take_while(fits).count() as u32
}

/// The kept layouts of one number of men, in rising order.
#[derive(Clone)]
pub(super) struct Index {
    pub men: u32,
    pub seating: Arc<Seating>,
    /// For each least rim the number of its first layout; last, the count of all.
    first_layouts: Arc<[u32]>,
}

/// A canonical layout, and the symmetry that turns the board into it.
#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub number: usize,
    pub seats: Seats,
    pub symmetry: usize,
}

impl Index {
    /// From one man up to `men`, which is at most [`max_men`].
    pub fn up_to(board: Board, men: u32) -> Vec<Index> {
        let seating = std::cell::LazyCell::new(|| Arc::new(Seating::new(board)));
        (1..=men).map(|men| Index::new(Arc::clone(&seating), men)).collect()
    }

    fn new(seating: Arc<Seating>, men: u32) -> Index {
        let (mut first_layouts, mut count) = (vec![0], 0);
        for &(rim, _) in &seating.least_rims {
            let inner_men = men.checked_sub(rim.count_ones());
            count += inner_men.map_or(0, |men| binomial(seating.inner.items, men) as u32);
            first_layouts.push(count);
        }
        Index { men, seating, first_layouts: first_layouts.into() }
    }

    pub fn layout_count(&self) -> usize {
        self.first_layouts[self.first_layouts.len() - 1] as usize
    }

    /// The seats of a layout, and the number of placements that each of its positions stands for.
    #[inline(always)]
    pub fn seats(&self, number: usize) -> (Seats, u8) {
        let rim_number = self.first_layouts.partition_point(|&first| first as usize <= number) - 1;
        let ((rim, images), inner) = (self.seating.least_rims[rim_number], &self.seating.inner);
        let rank = number as u32 - self.first_layouts[rim_number];
        (Seats::from(rim) << inner.items | inner.set(self.men - rim.count_ones(), rank), images)
    }

    /// The number of a layout that is kept.
    #[inline(always)]
    pub fn number(&self, layout: Seats) -> usize {
        self.number_with_rim(layout, layout)
    }

    /// The same, given any `image` of it. That spares a look-up if its rim was just looked up.
    #[inline(always)]
    fn number_with_rim(&self, layout: Seats, image: Seats) -> usize {
        let (rim_number, inner) = (self.seating.least_rim(image).0, &self.seating.inner);
        let rank = inner.rank(layout & ((1 << inner.items) - 1));
        (self.first_layouts[usize::from(rim_number)] + rank) as usize
    }

    /// The canonical form of some points, given their `image` under each symmetry.
    #[inline(always)]
    pub fn canonical(&self, image: impl Fn(usize) -> Seats) -> Successor {
        let unturned = image(0);
        let symmetry = self.seating.first_symmetry(unturned);
        let seats = image(symmetry);
        Successor { number: self.number_with_rim(seats, unturned), seats, symmetry }
    }

    /// The layout's number and the colouring of a position with this index's number of men.
    pub fn locate(&self, us: Bitboard, them: Bitboard) -> (usize, u32) {
        let images = self.seating.images_of(us | them);
        let Successor { number, seats, symmetry } = self.canonical(|symmetry| images[symmetry]);
        let bit = |man| colour_bit(seats, self.seating.seat(symmetry, man));
        (number, us.into_iter().map(bit).sum())
    }
}

/// The place of the man on `seat` among those of a layout.
#[inline(always)]
pub(super) fn place_of(layout: Seats, seat: Seats) -> u8 {
    (layout & seat.wrapping_sub(1)).count_ones() as u8
}

/// The bit of a colouring that belongs to `seat`.
#[inline(always)]
pub(super) fn colour_bit(layout: Seats, seat: Seats) -> u32 {
    1 << place_of(layout, seat)
}
