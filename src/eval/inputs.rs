//! What the network is told of a position. Weights depend on all of it, so a change here is a
//! new version of their format.

use crate::board::{Bitboard, Board};
use crate::rules::{Rules, Side, State, Stepping};

pub(super) const PLANES: usize = 4;
pub(super) const COUNTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    /// Our men, theirs, and the safe steps of each; or see [`forward_planes`].
    pub planes: [Bitboard; PLANES],
    /// Each below 64: the lead, the men on the board, and the room that each side has.
    pub counts: [u8; COUNTS],
}

impl Inputs {
    #[inline(always)]
    pub fn of(rules: Rules, state: &State) -> Inputs {
        let (board, State { us, them, side, .. }) = (rules.board, *state);
        let (planes, room) = if rules.stepping == Stepping::Forward {
            let room =
                [rules.ranks_to_cross(us, side), rules.ranks_to_cross(them, side.opponent())];
            (forward_planes(board, state), room)
        } else {
            let empty = state.empty(rules);
            let (ours, theirs) =
                (board.safe_steps(us, them, empty), board.safe_steps(them, us, empty));
            let (near, far) = board.territories(us, them, empty);
            ([us, them, ours, theirs], [(near[0] | far[0]).len(), (near[1] | far[1]).len()])
        };
        let lead = (us.len() as i32 - them.len() as i32).clamp(-8, 8) + 8;
        let count = |number: u32| number.min(63) as u8;
        Inputs {
            planes,
            counts: [lead as u8, count((us | them).len()), count(room[0]), count(room[1])],
        }
    }
}

/// Where men only go forward, the planes must tell which way that is.
#[inline(always)]
fn forward_planes(board: Board, state: &State) -> [Bitboard; PLANES] {
    let mut planes = [state.us, state.them, state.barred_left, state.barred_right];
    match (board, state.side) {
        (Board::Square(_), Side::White) => {}
        (Board::Square(grid), Side::Black) => {
            for plane in &mut planes {
                *plane = grid.upside_down(*plane);
            }
        }
        // Such a board may not turn upside down, so each colour has planes of its own.
        (Board::Other(_), Side::White) => planes[2..].fill(Bitboard::EMPTY),
        (Board::Other(_), Side::Black) => {
            planes = [Bitboard::EMPTY, Bitboard::EMPTY, state.us, state.them];
        }
    }
    planes
}
