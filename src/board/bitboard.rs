//! Points as one board numbers them, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// A point as one board numbers it: its bit in a [`Bitboard`]. Sites order as
/// their points do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site(u8);

impl Site {
    /// Stands for "no site" in hot code. It equals no site, though it indexes like the last.
    pub const NOWHERE: Site = Site(127);

    #[inline(always)]
    pub const fn from_index(index: u32) -> Site {
        Site(index as u8)
    }

    /// The mask lets table look-ups go without a bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// On a square board, the site passed over by a jump between `self` and `landing`.
    #[inline(always)]
    pub const fn midway_to(self, landing: Site) -> Site {
        Site(self.0.wrapping_add(landing.0) / 2)
    }
}

/// A set of a board's points, one bit for each [`Site`]. It iterates in text order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Bitboard = Bitboard(0);

    #[inline(always)]
    pub const fn of(point: Site) -> Bitboard {
        Bitboard(1 << point.index())
    }

    /// A rank of a square board.
    #[inline(always)]
    pub const fn rank(rank: u8) -> Bitboard {
        Bitboard(0x0101_0101_0101_0101 << rank)
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub const fn contains(self, point: Site) -> bool {
        self.0 >> point.index() & 1 != 0
    }

    /// The first point of a set that is not empty, and the others.
    #[inline(always)]
    pub const fn split_first(self) -> (Site, Bitboard) {
        (Site::from_index(self.0.trailing_zeros()), Bitboard(self.0 & self.0.wrapping_sub(1)))
    }

    /// Every point moved by `offset` bits.
    #[inline(always)]
    pub const fn shifted(self, offset: i32) -> Bitboard {
        Bitboard(self.0.rotate_left(offset as u32))
    }

    /// The points of the 5x5 board in 25 bits, bit `5 * file + rank`.
    #[inline(always)]
    pub fn packed(self) -> u32 {
        (0..5).map(|file| (self.0 >> (8 * file) & 31) << (5 * file)).sum::<u64>() as u32
    }

    /// Undoes [`Bitboard::packed`], and ignores higher bits.
    #[inline(always)]
    pub fn unpacked(bits: u32) -> Bitboard {
        Bitboard((0..5).map(|file| u64::from(bits >> (5 * file) & 31) << (8 * file)).sum())
    }

    /// The set itself when `condition` holds, else the empty set, without a branch.
    #[inline(always)]
    pub const fn only_if(self, condition: bool) -> Bitboard {
        Bitboard(self.0 & (condition as u64).wrapping_neg())
    }
}

macro_rules! bit_operator {
    ($trait:ident $method:ident $assign_trait:ident $assign_method:ident) => {
        impl $trait for Bitboard {
            type Output = Bitboard;
            #[inline(always)]
            fn $method(self, other: Bitboard) -> Bitboard {
                Bitboard(self.0.$method(other.0))
            }
        }
        impl $assign_trait for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Bitboard) {
                self.0.$assign_method(other.0);
            }
        }
    };
}
bit_operator!(BitAnd bitand BitAndAssign bitand_assign);
bit_operator!(BitOr bitor BitOrAssign bitor_assign);
bit_operator!(BitXor bitxor BitXorAssign bitxor_assign);

impl Not for Bitboard {
    type Output = Bitboard;
    #[inline(always)]
    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

/// The points of a [`Bitboard`] in text order.
pub(crate) struct Sites(u64);

impl Iterator for Sites {
    type Item = Site;
    #[inline(always)]
    fn next(&mut self) -> Option<Site> {
        if self.0 == 0 {
            return None;
        }
        let (point, rest) = Bitboard(self.0).split_first();
        self.0 = rest.0;
        Some(point)
    }
}

impl IntoIterator for Bitboard {
    type Item = Site;
    type IntoIter = Sites;
    #[inline(always)]
    fn into_iter(self) -> Sites {
        Sites(self.0)
    }
}

impl FromIterator<Site> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Site>>(points: I) -> Bitboard {
        points.into_iter().fold(Bitboard::EMPTY, |set, point| set | Bitboard::of(point))
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
