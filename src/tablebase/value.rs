//! Win, draw and loss.

use std::fmt;
use std::ops::Neg;

use crate::rules::{Rules, State};

/// The result of best play, with endless play a draw. Better values compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Value {
    Loss,
    Draw,
    Win,
}

impl Value {
    /// The result for the side to move, if the men alone say that the game is over.
    #[inline(always)]
    pub(crate) fn at_end(rules: Rules, state: &State) -> Option<Value> {
        Some(match state.outcome(rules)?.winner {
            None => Value::Draw,
            Some(winner) if winner == state.side => Value::Win,
            Some(_) => Value::Loss,
        })
    }
}

impl Neg for Value {
    type Output = Value;

    /// The same result as the opponent sees it.
    fn neg(self) -> Value {
        match self {
            Value::Loss => Value::Win,
            Value::Draw => Value::Draw,
            Value::Win => Value::Loss,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Value::Loss => "loss",
            Value::Draw => "draw",
            Value::Win => "win",
        })
    }
}
