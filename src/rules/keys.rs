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
