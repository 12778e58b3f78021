//! The one type for what is known of a position.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

use crate::proof::Bounds;
use crate::rules::{Outcome, Side};
use crate::tablebase::Value;

/// As one number, a table win is this less its distance, and no distance counts for more than that.
const TABLE_WIN_NUMBER: i32 = 20_000;
const LONGEST_DISTANCE: u32 = 1000;
/// Beyond any estimate, and short of any win.
const UNSETTLED_NUMBER: i32 = 10_000;

/// What is known of a position in its game, for the side to move. A win or a loss holds under the
/// rule set's limits, the position's counters and the game's history.
///
/// Better scores compare greater, and `{}` writes one for a person, an estimate in men.
///
/// ```
/// use alquerque_engine::Score::{Centipoints, CursedWin, LossIn, TableWin, WinIn};
///
/// let mut scores = [WinIn(3), TableWin(Some(10)), LossIn(4), CursedWin, Centipoints(35)];
/// scores.sort();
/// let words = scores.map(|score| score.to_string());
/// assert_eq!(words, ["loss in 4", "cursed win", "+0.35", "table win", "win in 3"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Score {
    /// The side to move wins within this many turns, counting both sides'.
    WinIn(u32),
    /// It wins by the tables or a proof, and perhaps it is known in how many turns a man leaves.
    TableWin(Option<u32>),
    /// It does not lose. Whether it can win is not settled.
    WinOrDraw,
    /// An estimate, in which a man ahead is about 100.
    Centipoints(i32),
    /// A draw that would be a win but for a limit or a repetition.
    CursedWin,
    /// A draw, with or without the limits.
    Draw,
    /// A draw that would be a loss but for a limit or a repetition.
    BlessedLoss,
    /// The side to move cannot win. Whether it loses is not settled.
    DrawOrLoss,
    /// The opponent has a [`Score::TableWin`].
    TableLoss(Option<u32>),
    /// The side to move loses within this many turns, counting both sides'.
    LossIn(u32),
}

impl Score {
    /// The result of best play, if it is known.
    ///
    /// ```
    /// use alquerque_engine::{Score, Value};
    ///
    /// assert_eq!(Score::CursedWin.value(), Some(Value::Draw));
    /// assert_eq!(Score::WinOrDraw.value(), None);
    /// ```
    pub fn value(self) -> Option<Value> {
        self.bounds().exact()
    }

    /// The win or loss that the tables or a proof give, where the end is not in sight yet.
    ///
    /// ```
    /// use alquerque_engine::{Score, Value};
    ///
    /// assert_eq!(Score::TableLoss(None).table_value(), Some(Value::Loss));
    /// assert_eq!(Score::Centipoints(250).table_value(), None);
    /// ```
    pub fn table_value(self) -> Option<Value> {
        self.value().filter(|_| matches!(self, Score::TableWin(_) | Score::TableLoss(_)))
    }

    /// The word that lists of values use. An estimate is `unknown`.
    ///
    /// ```
    /// use alquerque_engine::Score;
    ///
    /// assert_eq!(Score::BlessedLoss.word(), "blessed-loss");
    /// assert_eq!(Score::from_word("win"), Some(Score::TableWin(None)));
    /// ```
    pub fn word(self) -> &'static str {
        match self {
            Score::WinIn(_) | Score::TableWin(_) => "win",
            Score::WinOrDraw => "win-or-draw",
            Score::Centipoints(_) => "unknown",
            Score::CursedWin => "cursed-win",
            Score::Draw => "draw",
            Score::BlessedLoss => "blessed-loss",
            Score::DrawOrLoss => "draw-or-loss",
            Score::TableLoss(_) | Score::LossIn(_) => "loss",
        }
    }

    /// What a [word](Score::word) says; `None` if it says nothing.
    pub fn from_word(word: &str) -> Option<Score> {
        let not_lost = [Score::TableWin(None), Score::WinOrDraw, Score::CursedWin, Score::Draw];
        not_lost.into_iter().flat_map(|score| [score, -score]).find(|score| score.word() == word)
    }

    /// The number that follows `score cp` on the protocol; `None` where that says `mate`.
    ///
    /// ```
    /// use alquerque_engine::Score;
    ///
    /// assert_eq!(Score::TableWin(Some(7)).to_cp(), Some(19_993));
    /// assert_eq!(Score::from_cp(19_993), Score::TableWin(Some(7)));
    /// ```
    pub fn to_cp(self) -> Option<i32> {
        match self {
            Score::WinIn(_) | Score::LossIn(_) => None,
            Score::TableWin(distance) => {
                Some(TABLE_WIN_NUMBER - distance.unwrap_or(0).min(LONGEST_DISTANCE) as i32)
            }
            Score::WinOrDraw => Some(UNSETTLED_NUMBER),
            Score::Centipoints(estimate) => Some(estimate),
            Score::CursedWin | Score::Draw | Score::BlessedLoss => Some(0),
            Score::DrawOrLoss | Score::TableLoss(_) => (-self).to_cp().map(Neg::neg),
        }
    }

    /// What such a number says. It does not tell a draw from a level estimate.
    pub fn from_cp(number: i32) -> Score {
        let distance = TABLE_WIN_NUMBER.unsigned_abs().saturating_sub(number.unsigned_abs());
        let for_leader = match number.saturating_abs() {
            _ if distance <= LONGEST_DISTANCE => {
                Score::TableWin((distance > 0).then_some(distance))
            }
            UNSETTLED_NUMBER => Score::WinOrDraw,
            lead => Score::Centipoints(lead),
        };
        if number < 0 { -for_leader } else { for_leader }
    }

    /// The value, or where the tables' win or loss is not settled, that.
    pub(crate) fn likeliest_value(self) -> Option<Value> {
        match self {
            Score::WinOrDraw => Some(Value::Win),
            Score::DrawOrLoss => Some(Value::Loss),
            _ => self.value(),
        }
    }

    /// The results that it leaves possible.
    pub(crate) fn bounds(self) -> Bounds {
        match self {
            Score::WinIn(_) | Score::TableWin(_) => Bounds::exactly(Value::Win),
            Score::WinOrDraw => Bounds { least: Value::Draw, most: Value::Win },
            Score::Centipoints(_) => Bounds::UNKNOWN,
            Score::CursedWin | Score::Draw | Score::BlessedLoss => Bounds::exactly(Value::Draw),
            Score::DrawOrLoss | Score::TableLoss(_) | Score::LossIn(_) => -(-self).bounds(),
        }
    }

    /// What bounds that hold in the game say.
    pub(super) fn within(Bounds { least, most }: Bounds) -> Option<Score> {
        Some(match (least, most) {
            (Value::Win, _) => Score::TableWin(None),
            (_, Value::Loss) => Score::TableLoss(None),
            (Value::Draw, Value::Win) => Score::WinOrDraw,
            (Value::Draw, Value::Draw) => Score::Draw,
            (Value::Loss, Value::Draw) => Score::DrawOrLoss,
            (Value::Loss, Value::Win) => return None,
        })
    }

    pub(crate) fn of_outcome(outcome: Outcome, side_to_move: Side) -> Score {
        match outcome.winner {
            None => Score::Draw,
            Some(winner) if winner == side_to_move => Score::WinIn(0),
            Some(_) => Score::LossIn(0),
        }
    }

    /// The same, for the side whose turn led here.
    pub(crate) fn a_turn_earlier(self) -> Score {
        match -self {
            Score::WinIn(turns) => Score::WinIn(turns.saturating_add(1)),
            Score::LossIn(turns) => Score::LossIn(turns.saturating_add(1)),
            Score::TableWin(_) => Score::TableWin(None),
            Score::TableLoss(_) => Score::TableLoss(None),
            other => other,
        }
    }
}

/// The [word](Score::word) for a score that may be missing.
pub(crate) fn word_for(score: Option<Score>) -> &'static str {
    score.unwrap_or(Score::Centipoints(0)).word()
}

impl Neg for Score {
    type Output = Score;

    /// The same as the opponent sees it.
    fn neg(self) -> Score {
        match self {
            Score::WinIn(turns) => Score::LossIn(turns),
            Score::TableWin(distance) => Score::TableLoss(distance),
            Score::WinOrDraw => Score::DrawOrLoss,
            Score::Centipoints(estimate) => Score::Centipoints(estimate.saturating_neg()),
            Score::CursedWin => Score::BlessedLoss,
            Score::Draw => Score::Draw,
            Score::BlessedLoss => Score::CursedWin,
            Score::DrawOrLoss => Score::WinOrDraw,
            Score::TableLoss(distance) => Score::TableWin(distance),
            Score::LossIn(turns) => Score::WinIn(turns),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Score) -> Ordering {
        let turns = |distance: Option<u32>| distance.map_or(-1, i64::from);
        // The draws stand beside a level estimate.
        let key = |score: &Score| match *score {
            Score::WinIn(turns) => (3, -i64::from(turns)),
            Score::TableWin(distance) => (2, -turns(distance)),
            Score::WinOrDraw => (1, 0),
            Score::Centipoints(estimate) => (0, 4 * i64::from(estimate)),
            Score::CursedWin => (0, 2),
            Score::Draw => (0, 1),
            Score::BlessedLoss => (0, -1),
            Score::DrawOrLoss => (-1, 0),
            Score::TableLoss(distance) => (-2, turns(distance)),
            Score::LossIn(turns) => (-3, i64::from(turns)),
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
        f.pad(&match *self {
            Score::Centipoints(estimate) => format!("{:+.2}", f64::from(estimate) / 100.0),
            Score::WinIn(turns) | Score::LossIn(turns) => format!("{} in {turns}", self.word()),
            Score::TableWin(_) | Score::TableLoss(_) => format!("table {}", self.word()),
            _ => self.word().replace('-', " "),
        })
    }
}
