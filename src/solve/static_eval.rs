//! The static evaluation of a quiet position for the side to move, in hundredths of a man.
//!
//! The prover's guesses need terms that grow evenly with a lead, which the network's do not.

use crate::board::{Bitboard, Board};
use crate::eval::MAN;
use crate::rules::{Rules, State, Stepping};

/// What each unit of a lead is worth. A term that weighs nothing is not computed.
struct Terms {
    /// Divided by the men on the board, for each man: the side ahead trades down.
    trade: i32,
    /// An empty point that one side reaches in a step and the other does not.
    near_space: i32,
    /// The same, two steps away.
    far_space: i32,
    /// A point one step away where a man could not be jumped.
    safe_step: i32,
    /// A man on a point with diagonals, which has up to twice the lines.
    strong_point: i32,
    /// A man off the edge, where it can be jumped along more lines.
    inland: i32,
    /// A man beside another of its side.
    support: i32,
    /// A rank that a man has left to cross. Who runs out of steps first loses.
    rank_in_hand: i32,
    /// A man on the far rank, which cannot step at all.
    stranded: i32,
}

impl Terms {
    const FREE: Terms = Terms {
        trade: 650,
        near_space: 1,
        far_space: 9,
        safe_step: 0,
        strong_point: 1,
        inland: -9,
        support: -3,
        rank_in_hand: 0,
        stranded: 0,
    };
    const FORWARD: Terms = Terms {
        trade: 160,
        near_space: 4,
        far_space: 0,
        safe_step: 5,
        strong_point: 13,
        inland: -3,
        support: 4,
        rank_in_hand: 44,
        stranded: -53,
    };
}

#[inline(always)]
pub(super) fn static_eval(rules: Rules, state: &State) -> i32 {
    let weights = if rules.stepping == Stepping::Forward { Terms::FORWARD } else { Terms::FREE };
    let lead = surplus(state.us, state.them);
    let material = MAN * lead + weights.trade * lead / (state.us | state.them).len().max(1) as i32;
    let position = space(rules, state, &weights)
        + placement(rules, state, &weights)
        + tempo(rules, state, &weights);
    material + position
}

#[inline(always)]
fn surplus(ours: Bitboard, theirs: Bitboard) -> i32 {
    ours.len() as i32 - theirs.len() as i32
}

#[inline(always)]
fn space(rules: Rules, state: &State, weights: &Terms) -> i32 {
    let empty = state.empty(rules);
    let ([our_near, their_near], [our_far, their_far]) =
        rules.board.territories(state.us, state.them, empty);
    let (our_steps, their_steps) =
        (rules.board.neighbours(state.us) & empty, rules.board.neighbours(state.them) & empty);
    let our_safe = our_steps & !rules.board.exposed_points(state.them, empty);
    let their_safe = their_steps & !rules.board.exposed_points(state.us, empty);
    weights.near_space * surplus(our_near, their_near)
        + weights.far_space * surplus(our_far, their_far)
        + weights.safe_step * surplus(our_safe, their_safe)
}

#[inline(always)]
fn placement(rules: Rules, &State { us, them, .. }: &State, weights: &Terms) -> i32 {
    let (strong, inland) = match rules.board {
        Board::Square(grid) => (Bitboard::WITH_DIAGONALS, grid.inland()),
        Board::Other(_) => (Bitboard::EMPTY, Bitboard::EMPTY),
    };
    weights.strong_point * surplus(us & strong, them & strong)
        + weights.inland * surplus(us & inland, them & inland)
        + weights.support
            * surplus(us & rules.board.neighbours(us), them & rules.board.neighbours(them))
}

#[inline(always)]
fn tempo(rules: Rules, state: &State, weights: &Terms) -> i32 {
    let (us, them, side) = (state.us, state.them, state.side);
    let ranks =
        rules.ranks_to_cross(us, side) as i32 - rules.ranks_to_cross(them, side.opponent()) as i32;
    let stranded = surplus(us & rules.far_rank(side), them & rules.far_rank(side.opponent()));
    weights.rank_in_hand * ranks + weights.stranded * stranded
}
