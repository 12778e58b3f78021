//! What the network is told of a position. Weights depend on all of it, so a change here is a
//! new version of their format.

use crate::board::{Bitboard, safe_steps, territories};
use crate::rules::{Rules, Side, State, Stepping};

pub(super) const PLANES: usize = 4;
pub(super) const COUNTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    /// Our men, theirs, and the safe steps of each. Where men only go forward: the men barred from
    /// stepping left and right instead, and all as if White were to move.
    pub planes: [Bitboard; PLANES],
    /// Each below 64: the lead, the men on the board, and the room that each side has.
    pub counts: [u8; COUNTS],
}

impl Inputs {
    #[inline(always)]
    pub fn of(rules: Rules, state: &State) -> Inputs {
        let State { us, them, .. } = *state;
        let (planes, room) = if rules.stepping == Stepping::Forward {
            let mut planes = [us, them, state.barred_left, state.barred_right];
            if state.side == Side::Black {
                for plane in &mut planes {
                    *plane = rules.grid.upside_down(*plane);
                }
            }
            let ours = u32::from(rules.grid.size - 1) * us.len() - rank_sum(planes[0]);
            (planes, [ours, rank_sum(planes[1])])
        } else {
            let empty = state.empty(rules);
            let (ours, theirs) = (safe_steps(us, them, empty), safe_steps(them, us, empty));
            let (near, far) = territories(us, them, empty);
            ([us, them, ours, theirs], [(near[0] | far[0]).len(), (near[1] | far[1]).len()])
        };
        let lead = (us.len() as i32 - them.len() as i32).clamp(-8, 8) + 8;
        let counts = [lead as u32, (us | them).len(), room[0].min(63), room[1].min(63)];
        Inputs {
            planes,
            counts: [counts[0] as u8, counts[1] as u8, counts[2] as u8, counts[3] as u8],
        }
    }
}

/// The ranks that men going down the board have left to cross. Who runs out first loses.
#[inline(always)]
fn rank_sum(men: Bitboard) -> u32 {
    // Each bit of a rank's number is counted over all men at once.
    let with_bit = |ranks: u64| (men & Bitboard(Bitboard::rank(0).0 * ranks)).len();
    with_bit(0xAA) + 2 * with_bit(0xCC) + 4 * with_bit(0xF0)
}
