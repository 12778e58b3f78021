//! What a rule set's tables and proof say together, of a position with no history or counters.

use std::io::ErrorKind;

use crate::proof::{Bounds, Checker, Flaw, Promise};
use crate::rules::{Game, Position, Turn};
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
        let state = position.state();
        if let Some(value) = Value::at_end(position.rules(), state) {
            return Ok(Bounds::exactly(value));
        } else if self.tablebase.covers(state) {
            return Ok(Bounds::exactly(self.tablebase.value(state)?));
        }
        let least = self.best_promise(|proof, promise| proof.moving(position, promise))?;
        if least == Value::Win {
            return Ok(Bounds::exactly(least));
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

    /// The distance after a turn that is worth `value`, this turn included.
    pub fn turn_distance(
        &self,
        position: &Position,
        turn: Turn,
        value: Value,
    ) -> Result<Option<u32>, Flaw> {
        let rest = match value {
            Value::Draw => None,
            _ if turn.is_irreversible() => Some(0),
            Value::Win => self.loss_distance(&position.after(turn))?,
            Value::Loss => self.win_distance(&position.after(turn))?,
        };
        Ok(rest.map(|turns| turns + 1))
    }

    /// For each number of men from one up to `men`, the most turns that a known win with so many
    /// takes to remove one, whoever is to move.
    pub(super) fn longest_stages(&self, men: u32) -> Result<Vec<u32>, Flaw> {
        let longest = |men| {
            let is_covered = men <= self.tablebase.max_men();
            let in_tables = if is_covered { self.tablebase.longest_distance(men)? } else { 0 };
            // A hunt's tables lack the set-ups with men that its start does not have.
            let proof =
                self.proof.as_ref().filter(|_| !is_covered || self.tablebase.rules().is_hunt());
            let in_proof = proof.map_or(Ok(Some(0)), |proof| proof.certificate.highest_rank())?;
            Ok(in_tables.max(in_proof.map_or(u32::MAX, |rank| rank.saturating_add(1))))
        };
        // All are asked for before any error counts, so that remote files are fetched together.
        let stages: Vec<Result<u32, Flaw>> = (1..=men).map(longest).collect();
        stages.into_iter().collect()
    }

    /// The most men, up to the game's own, with which every known win that has a fresh count is
    /// played out within the quiet limit.
    pub fn men_within_limit(&self, game: &Game) -> Result<u32, Flaw> {
        let men = game.position().state().men_in_all();
        let Some(limit) = game.quiet_turn_limit() else { return Ok(men) };
        Ok(self.longest_stages(men)?.iter().take_while(|&&turns| turns <= limit).count() as u32)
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
