//! One position of a strategy, and the turn to play in it.

use super::Key;
use crate::board::{Bitboard, Site};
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

/// A run of an entry's bits: the lowest, and how many.
type Field = (u32, u32);
const RANK: Field = (0, 11);
const WINS: Field = (11, 1);
const CAPTURED: Field = (12, 25);
const TO: Field = (37, 5);
const FROM: Field = (42, 5);
const HUFF: Field = (47, 5);
const KEY: Field = (52, Key::BITS);

const NO_POINT: u32 = 31;

/// Entries order as their keys do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(pub(super) u128);

impl Entry {
    pub const MAX_RANK: u32 = (1 << RANK.1) - 1;

    pub fn new(key: Key, turn: Move, promise: Promise, rank: u32) -> Entry {
        let number = |point| Bitboard::of(point).packed().trailing_zeros().min(NO_POINT);
        let fields = [
            (RANK, rank.min(Entry::MAX_RANK)),
            (WINS, promise as u32),
            (CAPTURED, turn.captured.packed()),
            (TO, number(turn.to)),
            (FROM, number(turn.from)),
            (HUFF, turn.huff().map_or(NO_POINT, number)),
        ];
        let placed = fields.into_iter().map(|((lowest, _), value)| u128::from(value) << lowest);
        Entry(key.0 << KEY.0 | placed.sum::<u128>())
    }

    fn field(self, (lowest, bits): Field) -> u32 {
        (self.0 >> lowest) as u32 & ((1 << bits) - 1)
    }

    pub fn key(self) -> Key {
        Key(self.0 >> KEY.0)
    }

    /// As the file has it, and so perhaps not legal.
    pub fn turn(self) -> Move {
        let point = |field| Bitboard::unpacked(1 << self.field(field)).into_iter().next();
        let [from, to] = [FROM, TO].map(|end| point(end).unwrap_or(Site::NOWHERE));
        Move::capture(from, to, Bitboard::unpacked(self.field(CAPTURED))).after_huffing(point(HUFF))
    }

    pub fn promise(self) -> Promise {
        if self.field(WINS) == 0 { Promise::NoLoss } else { Promise::Win }
    }

    /// For a win: the most turns until a man leaves the board or the game ends.
    pub fn rank(self) -> u32 {
        self.field(RANK)
    }
}
