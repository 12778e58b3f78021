//! What the network is told of a position, and the sum that it adds to. Weights depend on all of it,
//! so a change here is a new version of their format.

use fearless_simd::{Fallback, Simd};

use super::Shape;
use crate::board::{Bitboard, Board};
use crate::rules::{Rules, Side, State};

/// A narrow network takes the first four of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    /// Our men, theirs, and the safe steps of each; or see [`forward_planes`] and
    /// [`Inputs::of_hunt`].
    pub planes: [Bitboard; Shape::Wide.planes()],
    /// Each below 64: the lead, the men on the board, the room that each side has, and [`tactics`].
    pub counts: [u8; Shape::Wide.counts()],
}

impl Inputs {
    /// The planes that can have any points.
    #[inline(always)]
    pub fn planes_in_use(rules: Rules, shape: Shape) -> usize {
        if rules.goes_forward() || rules.has_unlike_sides() {
            shape.planes()
        } else {
            Shape::Narrow.planes()
        }
    }

    pub fn of(rules: Rules, state: &State) -> Inputs {
        Inputs::with_vectors(Fallback::new(), rules, state)
    }

    #[inline(always)]
    pub(super) fn with_vectors(simd: impl Simd, rules: Rules, state: &State) -> Inputs {
        if rules.is_hunt() {
            return Inputs::of_hunt(rules, state);
        }
        let (board, State { us, them, side, .. }) = (rules.board, *state);
        let (planes, room, [threats, freedom]) = if rules.goes_forward() {
            let room =
                [rules.ranks_to_cross(us, side), rules.ranks_to_cross(them, side.opponent())];
            let room = [room[0].min(63), room[1].min(63)];
            let state = going_up(board, state);
            let safe = [state.safe_steps(rules), state.passed().safe_steps(rules)];
            (forward_planes(board, &state, safe), room, tactics(rules, &state, safe))
        } else {
            let (empty, none) = (state.empty(rules), Bitboard::EMPTY);
            let safe = board.safe_steps_of_both(simd, [us, them], empty);
            let (near, far) = board.territories(simd, [us, them], empty);
            let room = [(near[0] | far[0]).len(), (near[1] | far[1]).len()];
            ([us, them, safe[0], safe[1], none, none], room, tactics(rules, state, safe))
        };
        let lead = state.lead(rules).clamp(-8, 8) + 8;
        let men = (us | them).len().min(63) as u8;
        let [ours, theirs] = [room[0] as u8, room[1] as u8];
        Inputs { planes, counts: [lead as u8, men, ours, theirs, threats, freedom] }
    }

    /// 1 if the inputs, and so the network's output, are for the side to move; -1 if for the other.
    /// Unlike sides are always seen as White sees them: what is good for a herd is so on either turn.
    #[inline(always)]
    pub fn viewpoint(rules: Rules, state: &State) -> i32 {
        if rules.has_unlike_sides() { state.side.forward() } else { 1 }
    }

    /// The last two planes have the men again if the other side is to move, and the first two counts
    /// say that too. The second count has the men in hand, in place of those on the board.
    #[inline(always)]
    fn of_hunt(rules: Rules, mover: &State) -> Inputs {
        let is_waiting = Inputs::viewpoint(rules, mover) < 0;
        let mut ours = if is_waiting { mover.passed() } else { *mover };
        if rules.has_unlike_sides() {
            // It is so already. Said outright, it lets the compiler drop what a side cannot do.
            ours.side = Side::White;
        }
        let (theirs, board, empty) = (ours.passed(), rules.board, ours.empty(rules));
        let safe = [safe_moves(rules, &ours), safe_moves(rules, &theirs)];
        let room = [room(rules, &ours), room(rules, &theirs)];
        let attacked = |by: &State| {
            let hunters = by.us.only_if(rules.may_capture(by.side));
            (by.them & board.exposed_points(hunters, empty)).len().min(7)
        };
        let [our_hand, their_hand] = ours.hands(rules).map(u32::from);
        // Where the sides are alike, it says instead whether the mover has placed all its men.
        let turn = u32::from(if rules.has_unlike_sides() { is_waiting } else { our_hand == 0 });
        let counts = [
            2 * (ours.lead(rules).clamp(-15, 15) + 15) as u32 + turn,
            2 * (our_hand + their_hand).min(31) + turn,
            room[0].min(63),
            room[1].min(63),
            8 * attacked(&ours) + attacked(&theirs),
            8 * safe[0].len().min(7) + safe[1].len().min(7),
        ];
        let [us, them] = [ours.us, ours.them];
        let planes = [us, them, safe[0], safe[1], us.only_if(is_waiting), them.only_if(is_waiting)];
        Inputs { planes, counts: counts.map(|count| count as u8) }
    }
}

/// In a hunt, the points on which the side to move can put a man that is not then jumped.
#[inline(always)]
fn safe_moves(rules: Rules, state: &State) -> Bitboard {
    let (board, empty) = (rules.board, state.empty(rules));
    let hunters = state.them.only_if(rules.may_capture(state.side.opponent()));
    if state.is_placing(rules) {
        empty & !board.exposed_points(hunters, empty)
    } else {
        board.safe_steps(state.us, hunters, empty)
    }
}

/// In a hunt, the empty points that the side to move reaches in two steps; or if it can only block,
/// those that the other side does not.
#[inline(always)]
fn room(rules: Rules, state: &State) -> u32 {
    let (board, empty, captures) = (rules.board, state.empty(rules), rules.may_capture(state.side));
    let near = board.neighbours(if captures { state.us } else { state.them }) & empty;
    let reach = near | board.neighbours(near) & empty;
    (if captures { reach } else { empty ^ reach }).len()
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
/// A herd may give up men and win, so in a hunt the network must be able to outweigh all progress.
/// That is kept small, with one point for each of room, and counts so many times if there is no network.
const MAN_IN_A_HUNT: i32 = 40;
const UNTRAINED_HUNT_SCALE: i32 = 4;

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
    if rules.is_hunt() {
        let room = Inputs::viewpoint(rules, state) * (i32::from(ours) - i32::from(theirs));
        return MAN_IN_A_HUNT * state.lead(rules).clamp(-50, 50) + room;
    }
    // Where men only go forward, a game comes to its end by itself.
    let room = if rules.goes_forward() { 0 } else { ROOM };
    material(rules, state) + room * (i32::from(ours) - i32::from(theirs))
}

/// The whole evaluation, where nothing has been learned.
#[inline(always)]
pub(super) fn untrained(simd: impl Simd, rules: Rules, state: &State) -> i32 {
    let scale = if rules.is_hunt() { UNTRAINED_HUNT_SCALE } else { 1 };
    scale * progress(rules, state, &Inputs::with_vectors(simd, rules, state))
}
