//! What is to be proved.

use crate::proof::{Packing, Promise};
use crate::rules::{Move, Position, Rules, State};
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// That one side, the *prover*, can keep a promise from a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub state: State,
    pub promise: Promise,
    pub prover_moves: bool,
    /// Against an opponent who never passes up a capture or a huff, and under `forward` resigns when
    /// well behind. That is far less to prove, and must hold if the goal does.
    pub is_relaxed: bool,
}

/// A goal as one number: the position's digest, then a bit for each other field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GoalKey(pub u128);

impl GoalKey {
    pub const BITS: u32 = Packing::DIGEST_BITS + 3;

    #[inline(always)]
    pub fn hash(self) -> u64 {
        // The two halves of a wide product, since keys differ in only a few bits.
        let product = u128::from(self.0 as u64 ^ 0x2545_F491_4F6C_DD1D)
            * (self.0 >> 64 << 20 ^ 0x9E37_79B9_7F4A_7C15);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }
}

impl Goal {
    pub fn new(position: &Position, promise: Promise, prover_moves: bool) -> Goal {
        Goal { state: *position.state(), promise, prover_moves, is_relaxed: false }
    }

    #[inline(always)]
    pub fn key(&self, rules: Rules) -> GoalKey {
        let kind = u128::from(self.is_relaxed) << 2
            | (self.promise as u128) << 1
            | u128::from(self.prover_moves);
        GoalKey(kind << Packing::DIGEST_BITS | Packing::of(rules.board).digest(&self.state))
    }

    #[inline(always)]
    pub fn after(&self, rules: Rules, turn: Move) -> Goal {
        Goal { state: self.state.after(rules, turn), prover_moves: !self.prover_moves, ..*self }
    }

    /// Whether the goal holds, if the game is over or the tables have the position.
    #[inline(always)]
    pub fn outcome(&self, tables: &Tablebase) -> Result<Option<bool>, TablebaseError> {
        let (state, rules) = (&self.state, tables.rule_set.rules());
        // The mover's values that divide keeping the promise from failing.
        let (worse, better) = match (self.promise, self.prover_moves) {
            (Promise::Win, true) | (Promise::NoLoss, false) => (Value::Draw, Value::Win),
            (Promise::Win, false) | (Promise::NoLoss, true) => (Value::Loss, Value::Draw),
        };
        let value = if tables.covers(state) {
            tables.value_between(state, worse, better)?
        } else if let Some(value) = Value::at_end(rules, state) {
            value
        } else {
            return Ok(None);
        };
        Ok(Some((value >= better) == self.prover_moves))
    }
}
