//! Two sets of points in one vector, so that what is asked of both sides is worked out once.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;
use fearless_simd::u64x2;

use super::Bitboard;

/// What the shifts of a square board work on: a [`Bitboard`], or a [`Pair`] of them.
pub(crate) trait Sets:
    Copy
    + BitAnd<Output = Self>
    + BitAnd<Bitboard, Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    /// Every point moved by `offset` bits. Those that leave the word may come round or be lost.
    fn shifted(self, offset: i32) -> Self;
}

impl Sets for Bitboard {
    #[inline(always)]
    fn shifted(self, offset: i32) -> Bitboard {
        Bitboard::shifted(self, offset)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pair<S: Simd>(u64x2<S>);

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(simd: S, [first, second]: [Bitboard; 2]) -> Self {
        Pair(u64x2::simd_from(simd, [first.0, second.0]))
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        Pair(self.0.reverse())
    }

    #[inline(always)]
    pub fn sets(self) -> [Bitboard; 2] {
        [Bitboard(self.0[0]), Bitboard(self.0[1])]
    }
}

impl<S: Simd> Sets for Pair<S> {
    #[inline(always)]
    fn shifted(self, offset: i32) -> Self {
        let distance = offset.unsigned_abs();
        Pair(if offset > 0 { self.0 << distance } else { self.0 >> distance })
    }
}

impl<S: Simd> BitAnd for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Pair(self.0 & other.0)
    }
}

impl<S: Simd> BitAnd<Bitboard> for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Bitboard) -> Self {
        Pair(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Pair(self.0 | other.0)
    }
}

impl<S: Simd> Not for Pair<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Pair(!self.0)
    }
}
