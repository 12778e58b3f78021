//! Numbers the positions of some balances of men: by layout, then balance, then colouring.

use std::ops::Range;
use std::sync::LazyLock;

use super::cells::Cells;
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, MASK_MEN, bits};
use crate::tablebase::subsets::binomial;

/// A bit for each number of the mover's men. A part has both `k` and all but `k`, or neither.
pub(super) type Balances = u32;

/// Balances are put together only up to this size, which bounds the work between two checkpoints.
const AMPLE_POSITIONS: u64 = 1 << 32;

/// By number of bits, the colourings within a chunk that have so many, in rising order.
static LOW_COLOURINGS: LazyLock<[Vec<u16>; MASK_MEN as usize + 1]> = LazyLock::new(|| {
    let with =
        |count| (0..MASK_BITS as u16).filter(|low| low.count_ones() as usize == count).collect();
    std::array::from_fn(with)
});

/// The colourings of a layout that have one of these balances.
pub(super) fn width(men: u32, balances: Balances) -> u64 {
    bits(balances.into()).map(|movers| binomial(men, movers as u32)).sum()
}

/// The smallest parts that a layer falls into, the most uneven first.
fn smallest_parts(men: u32) -> impl Iterator<Item = Balances> {
    (0..=men / 2).map(move |movers| 1 << movers | 1 << (men - movers))
}

fn positions(index: &Index, balances: Balances) -> u64 {
    width(index.men, balances) * index.layout_count() as u64
}

/// The memory without which a layer cannot be solved.
pub(crate) fn least_bytes(index: &Index) -> u64 {
    smallest_parts(index.men).map(|part| Cells::bytes(positions(index, part))).max().unwrap_or(0)
}

/// The memory beyond which more is of no use.
pub(crate) fn ample_bytes(index: &Index) -> u64 {
    Cells::bytes(index.position_count().min(AMPLE_POSITIONS)).max(least_bytes(index))
}

/// The colourings within a chunk that have `movers` men of the mover's in all.
pub(super) fn low_colourings(men: u32, movers: u32, first_colouring: u32) -> &'static [u16] {
    let Some(count) = movers.checked_sub(first_colouring.count_ones()) else { return &[] };
    let length = binomial(men.min(MASK_MEN), count) as usize;
    LOW_COLOURINGS.get(count as usize).map_or(&[], |list| &list[..length])
}

pub(super) struct Part {
    pub men: u32,
    pub balances: Balances,
    /// Those of one layout, in order.
    pub colourings: Vec<u32>,
    /// By the number of the mover's men and by chunk: the place of the first such colouring.
    first_places: Vec<u32>,
    /// For each colouring within a chunk, how many before it have as many bits.
    low_ranks: [u8; MASK_BITS],
}

impl Part {
    /// As many of the balances not `done` as fit in `room`, and at least one.
    pub fn next(index: &Index, done: Balances, room: u64) -> Option<Part> {
        let mut left = smallest_parts(index.men).filter(|part| part & !done != 0);
        let (first, room) = (left.next()?, room.min(Cells::bytes(AMPLE_POSITIONS)));
        let widen = |part, more| {
            if Cells::bytes(positions(index, part | more)) <= room { part | more } else { part }
        };
        Some(Part::new(index, left.fold(first, widen)))
    }

    fn new(index: &Index, balances: Balances) -> Part {
        let (men, mut colourings, mut first_places) = (index.men, Vec::new(), Vec::new());
        for movers in 0..=men {
            for first in index.first_colourings() {
                first_places.push(colourings.len() as u32);
                if balances >> movers & 1 != 0 {
                    let lows = low_colourings(men, movers, first);
                    colourings.extend(lows.iter().map(|&low| first | u32::from(low)));
                }
            }
        }
        let mut low_ranks = [0; MASK_BITS];
        for (rank, &low) in LOW_COLOURINGS.iter().flat_map(|list| list.iter().enumerate()) {
            low_ranks[usize::from(low)] = rank as u8;
        }
        Part { men, balances, colourings, first_places, low_ranks }
    }

    #[inline(always)]
    pub fn first_slot(&self, layout_number: usize) -> usize {
        layout_number * self.colourings.len()
    }

    /// What [`Part::place`] needs to know of a colouring with so many men of the mover's.
    #[inline(always)]
    pub fn row(&self, movers: u32) -> u32 {
        movers << self.men.saturating_sub(MASK_MEN)
    }

    /// Where a colouring is among those of its layout.
    #[inline(always)]
    pub fn place(&self, row: u32, colouring: u32) -> usize {
        let first = self.first_places[(row | colouring >> MASK_MEN) as usize];
        first as usize + usize::from(self.low_ranks[colouring as usize % MASK_BITS])
    }

    /// The slots of a chunk's [`low_colourings`].
    #[inline(always)]
    pub fn chunk_slots(
        &self,
        movers: u32,
        (layout_number, first_colouring): (usize, u32),
    ) -> Range<usize> {
        let first = self.first_slot(layout_number) + self.place(self.row(movers), first_colouring);
        first..first + low_colourings(self.men, movers, first_colouring).len()
    }
}
