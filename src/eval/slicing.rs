//! Cuts a set of points into slices, so that a sum over its points takes one look-up for each.

use crate::board::{Bitboard, Board, Site};

/// Into files, on a square board.
#[derive(Clone, Copy)]
pub(super) struct Slicing {
    pub slices: usize,
    /// In bits: from one slice to the next, and the length of each.
    stride: usize,
    length: usize,
}

impl Slicing {
    #[inline(always)]
    pub fn of(board: Board) -> Slicing {
        let (slices, stride, length) = match board {
            Board::Square(grid) => (grid.size.into(), 8, grid.size.into()),
            Board::Other(_) => (board.sites().len().div_ceil(7) as usize, 7, 7),
        };
        Slicing { slices, stride, length }
    }

    /// One more than a slice has sets, or the empty sets of all slices would compete for the same
    /// lines of the cache.
    #[inline(always)]
    fn entries_for_slice(self) -> usize {
        (1 << self.length) + 1
    }

    /// The length of a table.
    #[inline(always)]
    pub fn entries(self) -> usize {
        self.slices * self.entries_for_slice()
    }

    /// The place in a table of one slice of `sites`.
    #[inline(always)]
    pub fn entry(self, sites: Bitboard, slice: usize) -> usize {
        let set = (sites.0 >> (self.stride * slice)) as usize % (1 << self.length);
        slice * self.entries_for_slice() + set
    }

    /// For every set of each slice, `zero` with its sites added one by one.
    pub fn table<T: Copy>(self, board: Board, zero: T, add: impl Fn(T, Site) -> T) -> Vec<T> {
        let mut table = vec![zero; self.entries()];
        for (slice, sums) in table.chunks_mut(self.entries_for_slice()).enumerate() {
            for set in 1..1 << self.length {
                let sites = Bitboard((set as u64) << (self.stride * slice));
                if (sites & !board.sites()).is_empty() {
                    sums[set] = add(sums[set & (set - 1)], sites.split_first().0);
                }
            }
        }
        table
    }
}
