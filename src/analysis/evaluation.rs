use std::fmt;

use crate::rules::{Outcome, Side};
use crate::search::Score;
use crate::tablebase::Value;

/// An estimate at least this large is a win read from the endgame tables.
const TABLE_WIN: u32 = 19_000;

/// A position's worth, whoever is to move. `{}` writes it for White: `+0.35`, `#-3`, `1-0`, `1/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evaluation {
    /// White's lead, in hundredths of a man.
    Estimate(i32),
    /// A side wins within this many turns, counting both sides'.
    WinIn(Side, u32),
    /// A side has won, or the tables say that it will.
    Win(Side),
    /// The game is drawn, or the tables say that it will be.
    Draw,
}

impl Evaluation {
    /// What a search reported with `mover` to move.
    pub fn of_score(score: Score, mover: Side) -> Evaluation {
        match score {
            Score::WinIn(turns) => Evaluation::WinIn(mover, turns),
            Score::LossIn(turns) => Evaluation::WinIn(mover.opponent(), turns),
            Score::Centipoints(lead) if lead.unsigned_abs() >= TABLE_WIN => {
                Evaluation::Win(if lead > 0 { mover } else { mover.opponent() })
            }
            Score::Centipoints(lead) => Evaluation::Estimate(lead * mover.forward()),
        }
    }

    /// What the tables say of a turn by `mover`.
    pub fn of_value(value: Value, mover: Side) -> Evaluation {
        match value {
            Value::Win => Evaluation::Win(mover),
            Value::Draw => Evaluation::Draw,
            Value::Loss => Evaluation::Win(mover.opponent()),
        }
    }

    pub fn of_outcome(outcome: Outcome) -> Evaluation {
        outcome.winner.map_or(Evaluation::Draw, Evaluation::Win)
    }

    /// The same, seen from the position before.
    pub fn a_turn_earlier(self) -> Evaluation {
        match self {
            Evaluation::WinIn(winner, turns) => Evaluation::WinIn(winner, turns.saturating_add(1)),
            other => other,
        }
    }

    /// From -1 (lost) to 1 (won). A lead of one man is worth 0.5 and each further man less, as
    /// the result comes to depend on it less.
    pub fn advantage(self, side: Side) -> f64 {
        let for_white = match self {
            Evaluation::Estimate(lead) => (f64::from(lead) / 100.0 * 0.5_f64.atanh()).tanh(),
            Evaluation::WinIn(winner, _) | Evaluation::Win(winner) => winner.forward().into(),
            Evaluation::Draw => 0.0,
        };
        for_white * f64::from(side.forward())
    }

    /// An exact value as a word, for `side`.
    pub fn value_for(self, side: Side) -> &'static str {
        match self {
            Evaluation::WinIn(winner, _) | Evaluation::Win(winner) if winner == side => "win",
            Evaluation::WinIn(..) | Evaluation::Win(_) => "loss",
            Evaluation::Draw => "draw",
            Evaluation::Estimate(_) => "unknown",
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Evaluation::Estimate(lead) => write!(f, "{:+.2}", f64::from(lead) / 100.0),
            Evaluation::WinIn(Side::White, turns) => write!(f, "#{}", turns.div_ceil(2)),
            Evaluation::WinIn(Side::Black, turns) => write!(f, "#-{}", turns.div_ceil(2)),
            Evaluation::Win(Side::White) => f.write_str("1-0"),
            Evaluation::Win(Side::Black) => f.write_str("0-1"),
            Evaluation::Draw => f.write_str("1/2"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_written_for_white() {
        for (score, mover, text) in [
            (Score::Centipoints(35), Side::White, "+0.35"),
            (Score::Centipoints(35), Side::Black, "-0.35"),
            (Score::Centipoints(-19_500), Side::Black, "1-0"),
            (Score::Centipoints(i32::MIN), Side::White, "0-1"),
            (Score::WinIn(5), Side::Black, "#-3"),
            (Score::LossIn(4), Side::Black, "#2"),
        ] {
            assert_eq!(Evaluation::of_score(score, mover).to_string(), text);
        }
    }
}
