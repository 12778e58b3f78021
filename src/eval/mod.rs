//! Static evaluation of a quiet position, in hundredths of a man for the side to move.

use crate::board::{Bitboard, neighbours};
use crate::rules::{Rules, Side, State, Stepping};

pub(crate) const MAN: i32 = 100;
/// No evaluation is larger than this.
pub(crate) const MAX_EVALUATION: i32 = 9000;

/// Divided by the men on the board, then paid for each man of a lead: the side ahead trades down.
const TRADE: i32 = 600;
/// For each empty point that one side reaches in a step and the other does not.
const NEAR_SPACE: i32 = 5;
/// The same, two steps away.
const FAR_SPACE: i32 = 3;
/// For each man on a point with diagonals, which has up to twice the lines.
const STRONG_POINT: i32 = 3;
/// For each man with a neighbour of its own side, which covers it along that line.
const SUPPORT: i32 = 2;
/// [`Stepping::Forward`]: for each rank a man has left to go. Who runs out of steps first loses.
const RANK_IN_HAND: i32 = 20;

#[inline(always)]
pub(crate) fn evaluate(rules: Rules, state: &State) -> i32 {
    let (ours, theirs) = (state.us.len() as i32, state.them.len() as i32);
    let lead = ours - theirs;
    let material = MAN * lead + TRADE * lead / (ours + theirs).max(1);
    let prospects = match rules.stepping {
        Stepping::Forward => RANK_IN_HAND * ranks_in_hand(rules, state),
        Stepping::Free | Stepping::NoReturn => 0,
    };
    (material + prospects + placement(rules, state)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
}

#[inline(always)]
fn surplus(ours: Bitboard, theirs: Bitboard) -> i32 {
    ours.len() as i32 - theirs.len() as i32
}

#[inline(always)]
fn placement(rules: Rules, state: &State) -> i32 {
    let empty = state.empty(rules);
    let (our_reach, their_reach) = (neighbours(state.us), neighbours(state.them));
    let (our_near, their_near) =
        (empty & our_reach & !their_reach, empty & their_reach & !our_reach);
    let unclaimed = empty & !(our_reach | their_reach);
    let (our_far, their_far) =
        (unclaimed & neighbours(our_near), unclaimed & neighbours(their_near));
    let strong = Bitboard::WITH_DIAGONALS;
    NEAR_SPACE * surplus(our_near, their_near)
        + FAR_SPACE * surplus(our_far, their_far)
        + STRONG_POINT * surplus(state.us & strong, state.them & strong)
        + SUPPORT * surplus(state.us & our_reach, state.them & their_reach)
}

/// The ranks that the mover's men have yet to cross, less the opponent's.
#[inline(always)]
fn ranks_in_hand(rules: Rules, state: &State) -> i32 {
    let men = state.us | state.them;
    let mut rank_sum = 0;
    for rank in 1..rules.grid.size {
        rank_sum += i32::from(rank) * (men & Bitboard::rank(rank)).len() as i32;
    }
    let white_lead =
        i32::from(rules.grid.size - 1) * state.men(Side::White).len() as i32 - rank_sum;
    white_lead * state.side.forward()
}
