//! What sets one rule set apart from another: the keys of its file, as the hot code reads them.

use super::Side;
use crate::board::{Bitboard, Board};

/// The duty to capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capturing {
    Optional,
    /// A man that passes up a jump is marked, and may be huffed.
    Huffed,
    Compulsory,
}

/// What may follow a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chaining {
    None,
    MayStop,
    ToTheEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stepping {
    Free,
    /// Never backward, not on the far rank, and no man undoes its own sideways step.
    Forward,
    /// A player may not undo the step of their previous turn.
    NoReturn,
}

/// Functions that take it are inlined: given a constant they compile to code for those rules alone,
/// and given a variable they serve any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub board: Board,
    pub capturing: Capturing,
    pub chaining: Chaining,
    pub stepping: Stepping,
    /// Whether the third occurrence of a position draws.
    pub repetition: bool,
    /// So many turns in a row in which no man leaves the board draw.
    pub quiet_limit: Option<u32>,
    /// The game is drawn once the move number exceeds this.
    pub move_limit: Option<u32>,
}

impl Rules {
    /// Whether a man that passes up a jump may be huffed.
    #[inline(always)]
    pub fn has_huffs(self) -> bool {
        self.capturing == Capturing::Huffed
    }

    /// Whether a side that can jump may not step.
    #[inline(always)]
    pub fn must_capture(self) -> bool {
        self.capturing == Capturing::Compulsory
    }

    /// Whether a jump may be passed up at no cost.
    #[inline(always)]
    pub fn is_capture_optional(self) -> bool {
        self.capturing == Capturing::Optional
    }

    /// Whether one jump may follow another in a turn.
    #[inline(always)]
    pub fn has_chains(self) -> bool {
        self.chaining != Chaining::None
    }

    /// Whether a man that has jumped must jump on while it can.
    #[inline(always)]
    pub fn must_finish_chains(self) -> bool {
        self.chaining == Chaining::ToTheEnd
    }

    /// Whether a man that stops where it could jump again may be huffed.
    #[inline(always)]
    pub fn huffs_short_chains(self) -> bool {
        self.has_huffs() && self.chaining == Chaining::MayStop
    }

    /// Whether men never step backward.
    #[inline(always)]
    pub fn goes_forward(self) -> bool {
        self.stepping == Stepping::Forward
    }

    /// Whether a step can bar a later one, so that the men and marks are not the whole state.
    #[inline(always)]
    pub fn has_bars(self) -> bool {
        self.stepping != Stepping::Free
    }

    /// Whether a player may not undo the step of their previous turn.
    #[inline(always)]
    pub fn bars_last_step(self) -> bool {
        self.stepping == Stepping::NoReturn
    }

    /// Whether a position is worth the same with its colours swapped, each man staying where it is.
    #[inline(always)]
    pub fn colours_play_alike(self) -> bool {
        !self.goes_forward()
    }

    /// Whether a position can come again. Men that only go forward run out of steps, unless a line
    /// of the board doubles back.
    #[inline(always)]
    pub fn can_repeat(self) -> bool {
        !self.goes_forward() || matches!(self.board, Board::Other(_))
    }

    /// Whether the third occurrence of a position draws.
    #[inline(always)]
    pub fn draws_by_repetition(self) -> bool {
        self.repetition
    }

    /// So many turns in a row that can be undone draw.
    #[inline(always)]
    pub fn quiet_limit(self) -> Option<u32> {
        self.quiet_limit
    }

    /// The game is drawn once the move number exceeds this.
    #[inline(always)]
    pub fn move_limit(self) -> Option<u32> {
        self.move_limit
    }

    /// Whether every position has the same turns under both, whatever their draws by repetition
    /// and count.
    #[inline(always)]
    pub fn plays_like(self, other: Rules) -> bool {
        let Rules { repetition, quiet_limit, move_limit, .. } = self;
        self == Rules { repetition, quiet_limit, move_limit, ..other }
    }

    /// The same, but that a side that can jump must.
    #[inline(always)]
    pub fn with_compulsory_capture(self) -> Rules {
        Rules { capturing: Capturing::Compulsory, ..self }
    }

    /// Whether a side that has only `men` has lost.
    #[inline(always)]
    pub(super) fn are_too_few(self, men: Bitboard, _: Side) -> bool {
        men.is_empty()
    }

    /// The rank on which a side's men cannot step, where they only go forward.
    #[inline(always)]
    pub fn far_rank(self, side: Side) -> Bitboard {
        self.board.at_height(self.board.height() * (1 - side as u32))
    }

    /// The ranks between each of a side's `men` and its far rank, summed. Where men only go
    /// forward, who runs out of them first tends to lose.
    #[inline(always)]
    pub fn ranks_to_cross(self, men: Bitboard, side: Side) -> u32 {
        let heights = self.board.height_sum(men);
        match side {
            Side::White => self.board.height() * men.len() - heights,
            Side::Black => heights,
        }
    }
}
