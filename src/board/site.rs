/// A point as one board numbers it: its bit in a [`Bitboard`](super::Bitboard). Sites order as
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
