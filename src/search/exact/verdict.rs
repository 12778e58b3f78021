//! What a root turn comes to in the game being played.

use crate::search::score::{DRAW, TABLE_WIN, distance_to_end, is_decisive};

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    Loss,
    /// Lost, though a count or a repetition may yet save it.
    UnconfirmedLoss,
    /// Lost but for a count or a repetition.
    BlessedLoss,
    /// Outside the proof that the root is in.
    Unproved,
    Draw,
    /// Proved not to lose. It may do better.
    NoLoss,
    /// Won but for a count or a repetition, so the opponent must still defend well.
    CursedWin,
    /// Won, but no way has been found yet that beats every count and repetition.
    UnconfirmedWin,
    /// The search has seen a win.
    FoundWin,
    Win,
}

/// Better turns compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Verdict {
    pub(super) prospect: Prospect,
    /// For a win, less its distance; for a loss in doubt, its distance; for a draw, the thousandths
    /// of the opponent's replies that lose.
    pub(super) preference: i32,
}

/// Stands for a distance that is unknown or longer.
pub(super) const LONG_DISTANCE: u32 = 500;

impl Verdict {
    pub const FOUND_WIN: Verdict = Verdict::plain(Prospect::FoundWin);

    pub(super) const fn plain(prospect: Prospect) -> Verdict {
        Verdict { prospect, preference: 0 }
    }

    /// Whether a turn that is rated lower may yet be better.
    pub fn is_a_floor(self) -> bool {
        matches!(self.prospect, Prospect::NoLoss | Prospect::UnconfirmedWin)
    }

    pub fn is_exact(self) -> bool {
        !matches!(self.prospect, Prospect::Unproved | Prospect::NoLoss)
    }

    /// The score to report, given the search's own.
    pub fn score(self, searched: i32) -> i32 {
        use Prospect::*;

        let sees_the_end = distance_to_end(searched).is_some();
        match self.prospect {
            Unproved | FoundWin => searched,
            NoLoss => searched.max(DRAW),
            Win if sees_the_end && searched > 0 => searched,
            UnconfirmedWin if is_decisive(searched) && searched > 0 => searched,
            Win | UnconfirmedWin => TABLE_WIN + self.preference,
            Loss | UnconfirmedLoss if sees_the_end && searched < 0 => searched,
            Loss | UnconfirmedLoss => -TABLE_WIN,
            BlessedLoss | Draw | CursedWin => DRAW,
        }
    }
}
