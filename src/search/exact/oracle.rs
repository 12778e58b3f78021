//! What a rule set's tables and proof say together, of a position with no history or counters.

use std::io::ErrorKind;

use crate::proof::{Bounds, Checker, Flaw, Promise};
use crate::rules::Position;
use crate::tablebase::{Tablebase, Value};

pub(crate) struct Oracle<'a> {
    /// It may be empty.
    pub tablebase: &'a Tablebase,
    pub proof: Option<Checker<'a>>,
}

/// Whether nothing is wrong but that a remote file's bytes are still on their way.
pub(crate) fn is_pending_read(flaw: &Flaw) -> bool {
    match flaw {
        Flaw::Table(error) => error.io_kind() == Some(ErrorKind::WouldBlock),
        Flaw::Certificate(error) => error.io_kind() == Some(ErrorKind::WouldBlock),
        _ => false,
    }
}

impl Oracle<'_> {
    /// What is known of the value to the side to move.
    pub fn bounds(&self, position: &Position) -> Result<Bounds, Flaw> {
        let exactly = |value| Ok(Bounds { least: value, most: value });
        let state = position.state();
        if let Some(outcome) = state.outcome(position.rules()) {
            let value = |winner| if winner == state.side { Value::Win } else { Value::Loss };
            return exactly(outcome.winner.map_or(Value::Draw, value));
        } else if self.tablebase.covers(state) {
            return exactly(self.tablebase.value(state)?);
        }
        let least = self.best_promise(|proof, promise| proof.moving(position, promise))?;
        if least == Value::Win {
            return exactly(least);
        }
        let most = -self.best_promise(|proof, promise| proof.waiting(position, promise))?;
        Ok(Bounds { least, most })
    }

    /// For a position that the side to move loses: the turns until a man leaves the board, if the
    /// tables have that, or at most, if the proof has.
    pub(super) fn loss_distance(&self, position: &Position) -> Result<Option<u32>, Flaw> {
        if self.tablebase.covers(position.state()) {
            return Ok(self.tablebase.loss_distance(position.state())?);
        }
        self.rank(|proof| proof.waiting(position, Promise::Win))
    }

    /// The same for a position that the side to move wins.
    pub(super) fn win_distance(&self, position: &Position) -> Result<Option<u32>, Flaw> {
        if self.tablebase.covers(position.state()) {
            return Ok(self.tablebase.distance(position.state(), Value::Win)?);
        }
        self.rank(|proof| proof.moving(position, Promise::Win))
    }

    /// The most men, up to `men`, with which no win in the tables outlasts `quiet_limit` at any
    /// stage, given a fresh count.
    pub(super) fn men_within(&self, quiet_limit: Option<u32>, men: u32) -> Result<u32, Flaw> {
        let most = men.min(self.tablebase.max_men());
        let Some(limit) = quiet_limit else { return Ok(most) };
        for men in 1..=most {
            // The longest distance is a winner's, and the loser may be first to move.
            if self.tablebase.longest_distance(men)? >= limit {
                return Ok(men - 1);
            }
        }
        Ok(most)
    }

    /// The best value that the proof secures for one side.
    fn best_promise(
        &self,
        keeps: impl Fn(&Checker<'_>, Promise) -> Result<u32, Flaw>,
    ) -> Result<Value, Flaw> {
        let mut best = Value::Loss;
        for promise in [Promise::NoLoss, Promise::Win] {
            if self.rank(|proof| keeps(proof, promise))?.is_none() {
                break;
            }
            best = promise.value();
        }
        Ok(best)
    }

    /// `None` if the proof does not keep the promise that it is asked about.
    fn rank(
        &self,
        keeps: impl FnOnce(&Checker<'_>) -> Result<u32, Flaw>,
    ) -> Result<Option<u32>, Flaw> {
        match self.proof.as_ref().map(keeps) {
            Some(Err(Flaw::MissingReply(..) | Flaw::WrongLeaf(..) | Flaw::TooManyTurns(_))) => {
                Ok(None)
            }
            answer => answer.transpose(),
        }
    }
}
