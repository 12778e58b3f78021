//! Scores: plain integers inside the search, [`Score`] outside it.

use crate::eval::MAX_EVALUATION;

/// The deepest the search looks, in turns from the root.
pub(super) const MAX_PLY: usize = 200;

pub(super) const DRAW: i32 = 0;
/// Less the turns from the root to the end of the game.
pub(super) const WIN: i32 = 30_000;
pub(super) const INFINITY: i32 = WIN + 1;
/// A win by the endgame tables, less the turns to reach them or to remove the next man.
pub(super) const TABLE_WIN: i32 = 20_000;
/// Wins read from the transposition table can lie beyond [`MAX_PLY`], hence the room.
const SLOWEST_WIN: i32 = WIN - 1000;
/// The network expects a lead to grow, and so rates a man ahead at about 200 points.
const POINTS_PER_CENTIPOINT: i32 = 2;

#[inline(always)]
pub(super) const fn loss_at(ply: usize) -> i32 {
    ply as i32 - WIN
}

/// Whether the score is a known result, and so no estimate to add margins to.
#[inline(always)]
pub(super) const fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

/// The turns to the end of the game, if the score counts them.
#[inline(always)]
pub(super) fn distance_to_end(score: i32) -> Option<u32> {
    (score.abs() >= SLOWEST_WIN).then_some((WIN - score.abs()) as u32)
}

/// The transposition table counts a win from the position itself, since that may be met again at
/// another ply.
#[inline(always)]
pub(super) const fn score_to_tt(score: i32, ply: usize) -> i32 {
    if is_decisive(score) { score + score.signum() * ply as i32 } else { score }
}

#[inline(always)]
pub(super) const fn score_from_tt(score: i32, ply: usize) -> i32 {
    if is_decisive(score) { score - score.signum() * ply as i32 } else { score }
}

/// A position's worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, in which a man ahead is about 100. A size from 19,000 to 21,000 is no estimate
    /// but a win or loss by the endgame tables.
    Centipoints(i32),
    /// The side to move wins within this many turns, counting both sides'.
    WinIn(u32),
    /// The side to move loses within this many turns, counting both sides'.
    LossIn(u32),
}

impl Score {
    pub(super) fn from_search(score: i32) -> Score {
        match distance_to_end(score) {
            Some(plies) if score > 0 => Score::WinIn(plies),
            Some(plies) => Score::LossIn(plies),
            None if is_decisive(score) => Score::Centipoints(score),
            None => Score::Centipoints(score / POINTS_PER_CENTIPOINT),
        }
    }

    /// One number that orders all scores, worst first.
    pub(crate) fn merit(self) -> i32 {
        match self {
            Score::Centipoints(score) => score,
            Score::WinIn(plies) => -loss_at(plies as usize),
            Score::LossIn(plies) => loss_at(plies as usize),
        }
    }
}
