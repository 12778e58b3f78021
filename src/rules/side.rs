use std::fmt;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first, from the low ranks.
    White,
    /// Moves second, from the high ranks.
    Black,
}

impl Side {
    /// The other player.
    #[inline(always)]
    #[must_use]
    pub const fn opponent(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }

    /// The change of rank of a forward step.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
