use crate::board::{Bitboard, Site};

/// A turn as hot code holds it: sites, which mean something only on their own board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub captured: Bitboard,
    pub from: Site,
    pub to: Site,
    huff: Site,
}

impl Move {
    /// No step and no capture: what follows the huff of the last man.
    pub const STAY: Move = Move::step(Site::NOWHERE, Site::NOWHERE);

    #[inline(always)]
    pub const fn step(from: Site, to: Site) -> Move {
        Move::capture(from, to, Bitboard::EMPTY)
    }

    #[inline(always)]
    pub const fn capture(from: Site, to: Site, captured: Bitboard) -> Move {
        Move { captured, from, to, huff: Site::NOWHERE }
    }

    #[inline(always)]
    pub fn after_huffing(self, huff: Option<Site>) -> Move {
        Move { huff: huff.unwrap_or(Site::NOWHERE), ..self }
    }

    #[inline(always)]
    pub fn huff(&self) -> Option<Site> {
        (self.huff != Site::NOWHERE).then_some(self.huff)
    }

    /// Whether no position from before this turn can come again, so that the count of quiet turns
    /// begins anew.
    #[inline(always)]
    pub fn is_irreversible(&self) -> bool {
        self.removes_men()
    }

    /// Whether a man leaves the board.
    pub fn removes_men(&self) -> bool {
        self.men_removed() > 0
    }

    pub fn men_removed(&self) -> u32 {
        self.captured.len() + u32::from(self.huff().is_some())
    }
}
