//! What the network is told of a position, and the sum that it adds to. Weights depend on all of it,
//! so a change here is a new version of their format.

use super::Shape;
use crate::board::{Bitboard, Board};
use crate::rules::{Rules, Side, State};

/// A narrow network takes the first four of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    /// Our men, theirs, and the safe steps of each; or see [`forward_planes`].
    pub planes: [Bitboard; Shape::Wide.planes()],
    /// Each below 64: the lead, the men on the board, the room that each side has, and [`tactics`].
    pub counts: [u8; Shape::Wide.counts()],
}

impl Inputs {
    /// The planes that can have any points.
    #[inline(always)]
    pub fn planes_in_use(rules: Rules, shape: Shape) -> usize {
        if rules.goes_forward() { shape.planes() } else { Shape::Narrow.planes() }
    }

    #[inline(always)]
    pub fn of(rules: Rules, state: &State) -> Inputs {
        let (board, State { us, them, side, .. }) = (rules.board, *state);
        let (planes, room, [threats, freedom]) = if rules.goes_forward() {
            let room =
                [rules.ranks_to_cross(us, side), rules.ranks_to_cross(them, side.opponent())];
            let state = going_up(board, state);
            let safe = [state.safe_steps(rules), state.passed().safe_steps(rules)];
            (forward_planes(board, &state, safe), room, tactics(rules, &state, safe))
        } else {
            let (empty, none) = (state.empty(rules), Bitboard::EMPTY);
            let safe = [board.safe_steps(us, them, empty), board.safe_steps(them, us, empty)];
            let (near, far) = board.territories(us, them, empty);
            let room = [(near[0] | far[0]).len(), (near[1] | far[1]).len()];
            ([us, them, safe[0], safe[1], none, none], room, tactics(rules, state, safe))
        };
        let lead = state.lead(rules).clamp(-8, 8) + 8;
        let count = |number: u32| number.min(63) as u8;
        let [men, ours, theirs] = [count(state.men_in_all()), count(room[0]), count(room[1])];
        Inputs { planes, counts: [lead as u8, men, ours, theirs, threats, freedom] }
    }
}

/// On a square board, Black's position is turned into White's.
#[inline(always)]
fn going_up(board: Board, state: &State) -> State {
    let Board::Square(grid) = board else { return *state };
    let mut planes = [state.us, state.them, state.barred_left, state.barred_right];
    if state.side == Side::Black {
        for plane in &mut planes {
            *plane = grid.upside_down(*plane);
        }
    }
    let [us, them, barred_left, barred_right] = planes;
    State { barred_left, barred_right, ..State::unmarked(us, them, Side::White) }
}

/// Where men only go forward, the planes must tell which way that is.
#[inline(always)]
fn forward_planes(board: Board, state: &State, safe: [Bitboard; 2]) -> [Bitboard; 6] {
    let (State { us, them, .. }, none) = (*state, Bitboard::EMPTY);
    match (board, state.side) {
        (Board::Square(_), _) => {
            [us, them, state.barred_left, state.barred_right, safe[0], safe[1]]
        }
        // Such a board may not turn upside down, so each colour has planes of its own.
        (Board::Other(_), Side::White) => [us, them, none, none, safe[0], safe[1]],
        (Board::Other(_), Side::Black) => [none, none, us, them, safe[0], safe[1]],
    }
}

/// Two numbers. The first has, up to three each: our men under attack, their attackers, and our
/// safe steps that attack a man. The second has each side's safe steps, up to seven.
#[inline(always)]
fn tactics(rules: Rules, state: &State, [ours, theirs]: [Bitboard; 2]) -> [u8; 2] {
    let attacked = state.us & rules.board.exposed_points(state.them, state.empty(rules));
    let (attackers, attacks) = (state.passed().jumpers(rules), ours & state.launch_points(rules));
    [
        (16 * attacked.len().min(3) + 4 * attackers.len().min(3) + attacks.len().min(3)) as u8,
        (8 * ours.len().min(7) + theirs.len().min(7)) as u8,
    ]
}

pub(crate) const MAN: i32 = 100;
/// For each man of a lead, times the points of the board over the men on it: trading down.
const TRADE: i32 = 26;
/// For each point of territory.
const ROOM: i32 = 3;

#[inline(always)]
pub(crate) fn material(rules: Rules, state: &State) -> i32 {
    let (lead, trade) = (state.lead(rules), TRADE * rules.board.sites().len() as i32);
    MAN * lead + trade * lead / (state.us.len() + state.them.len()).max(1) as i32
}

/// The part of the evaluation that is not learned; the network predicts its change. A result would
/// rate all won positions alike, but this grows all the way from a win to the end of the game.
#[inline(always)]
pub(crate) fn progress(rules: Rules, state: &State, inputs: &Inputs) -> i32 {
    let [_, _, ours, theirs, ..] = inputs.counts;
    // Where men only go forward, a game comes to its end by itself.
    let room = if rules.goes_forward() { 0 } else { ROOM };
    material(rules, state) + room * (i32::from(ours) - i32::from(theirs))
}
