//! One position of a strategy, and the turn to play in it.

use crate::rules::Move;
use crate::tablebase::Value;

/// What a strategy achieves. A win is the stronger promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    NoLoss,
    Win,
}

impl Promise {
    /// The promise of at least this value. A loss needs none.
    pub fn of(least: Value) -> Option<Promise> {
        match least {
            Value::Loss => None,
            Value::Draw => Some(Promise::NoLoss),
            Value::Win => Some(Promise::Win),
        }
    }

    pub fn value(self) -> Value {
        match self {
            Promise::NoLoss => Value::Draw,
            Promise::Win => Value::Win,
        }
    }
}

/// A whole position, less its counters. The sets of points are as a [`Packing`](super::Packing) has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(super) is_black_to_move: bool,
    /// The black men, the men with a mark or bar, and the men that have none or are barred to the right.
    pub(super) sets: [u64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(super) key: Key,
    pub(super) turn: Move,
    pub(super) promise: Promise,
    pub(super) rank: u32,
}

impl Entry {
    /// As the file has it, and so perhaps not legal.
    pub fn turn(self) -> Move {
        self.turn
    }

    pub fn promise(self) -> Promise {
        self.promise
    }

    /// For a win: the most turns until a man leaves the board or the game ends.
    pub fn rank(self) -> u32 {
        self.rank
    }
}
