//! Scores: plain integers inside the search, [`Score`] outside it.

use std::cmp::Ordering;
use std::fmt;

use crate::eval::MAX_EVALUATION;
use crate::rules::{Outcome, Side};
use crate::tablebase::Value;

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

/// A position's worth to the side to move. Better scores compare greater, and `{}` writes one for
/// a person, an estimate in men.
///
/// ```
/// use alquerque_engine::Score::{Centipoints, LossIn, WinIn};
///
/// let mut scores = [WinIn(3), Centipoints(19_990), LossIn(4), WinIn(5), Centipoints(35)];
/// scores.sort();
/// let words = scores.map(|score| score.to_string());
/// assert_eq!(words, ["loss in 4", "+0.35", "table win", "win in 5", "win in 3"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, in which a man ahead is about 100. A size from 19,000 to 21,000 is no estimate
    /// but a win or loss by the endgame tables or a proof: see [`Score::table_value`].
    Centipoints(i32),
    /// The side to move wins within this many turns, counting both sides'.
    WinIn(u32),
    /// The side to move loses within this many turns, counting both sides'.
    LossIn(u32),
}

impl Score {
    /// The win or loss that the tables or a proof give, where the end is not in sight yet.
    ///
    /// ```
    /// use alquerque_engine::{Score, Value};
    ///
    /// assert_eq!(Score::Centipoints(-20_000).table_value(), Some(Value::Loss));
    /// assert_eq!(Score::Centipoints(250).table_value(), None);
    /// ```
    pub fn table_value(self) -> Option<Value> {
        match self {
            Score::Centipoints(19_000..=21_000) => Some(Value::Win),
            Score::Centipoints(-21_000..=-19_000) => Some(Value::Loss),
            _ => None,
        }
    }

    pub(crate) fn of_outcome(outcome: Outcome, side_to_move: Side) -> Score {
        match outcome.winner {
            None => Score::Centipoints(0),
            Some(winner) if winner == side_to_move => Score::WinIn(0),
            Some(_) => Score::LossIn(0),
        }
    }

    pub(crate) fn from_search(score: i32) -> Score {
        match distance_to_end(score) {
            Some(plies) if score > 0 => Score::WinIn(plies),
            Some(plies) => Score::LossIn(plies),
            None if is_decisive(score) => Score::Centipoints(score),
            None => Score::Centipoints(score / POINTS_PER_CENTIPOINT),
        }
    }

    /// A score that a search gave, on one scale with the estimates.
    pub(crate) fn ordinal(self) -> i32 {
        match self {
            Score::Centipoints(score) => score,
            Score::WinIn(plies) => -loss_at(plies as usize),
            Score::LossIn(plies) => loss_at(plies as usize),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        let key = |score: &Score| match *score {
            Score::LossIn(turns) => (-1, i64::from(turns)),
            Score::Centipoints(estimate) => (0, estimate.into()),
            Score::WinIn(turns) => (1, -i64::from(turns)),
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Score) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (*self, self.table_value()) {
            (_, Some(value)) => format!("table {value}"),
            (Score::Centipoints(estimate), None) => format!("{:+.2}", f64::from(estimate) / 100.0),
            (Score::WinIn(turns), None) => format!("win in {turns}"),
            (Score::LossIn(turns), None) => format!("loss in {turns}"),
        })
    }
}
