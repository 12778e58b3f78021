//! The checker. It trusts the rules and the tables, and nothing that a certificate says.
//!
//! Each entry is checked alone: its turn is legal, and after every reply the game is over, the
//! tables have the position, or another entry promises as much. So play by the entries never leaves
//! them for a loss. A win's rank also falls until a man leaves the board or is placed, so it
//! cannot go round.

use super::certificate::{Certificate, ProofError};
use super::entry::Promise;
use crate::rules::{Position, RuleSet, State, Turn};
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// Why a certificate proves nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("it is about other rules, named {0}")]
    OtherRules(RuleSet),
    #[error("it needs tables to {0} men")]
    MissingTables(u32),
    #[error("{0} has more turns than can be listed")]
    TooManyTurns(Position),
    #[error("an entry holds no position of its rule set")]
    InvalidPosition,
    #[error("the turn that it gives is not legal in {0}")]
    IllegalTurn(Position),
    #[error("it has no turn that keeps a {1} in {0}")]
    MissingReply(Position, Value),
    #[error("it relies on {0}, which is a {1} for the side to move")]
    WrongLeaf(Position, Value),
    #[error("its win makes no progress in {0}, and so may repeat for ever")]
    NoProgress(Position),
    #[error("an entry has a higher rank than the header allows")]
    HighestRank,
    #[error(transparent)]
    Certificate(#[from] ProofError),
    #[error(transparent)]
    Table(#[from] TablebaseError),
}

/// A number of turns until a man leaves the board or the game ends. It counts only in a win.
pub(super) type Rank = u32;

pub(crate) struct Checker<'a> {
    pub certificate: &'a Certificate,
    pub(super) tables: &'a Tablebase,
}

impl<'a> Checker<'a> {
    pub fn new(certificate: &'a Certificate, tables: &'a Tablebase) -> Result<Checker<'a>, Flaw> {
        let contents = &certificate.contents;
        if tables.rule_set != contents.rule_set {
            return Err(Flaw::OtherRules(contents.rule_set));
        } else if tables.max_men() < contents.table_men {
            return Err(Flaw::MissingTables(contents.table_men));
        }
        Ok(Checker { certificate, tables })
    }

    /// Checks that the side to move can keep `promise`.
    pub fn moving(&self, position: &Position, promise: Promise) -> Result<Rank, Flaw> {
        if let Some(value) = self.leaf_value(position.state())? {
            return if value >= promise.value() {
                Ok(0)
            } else {
                Err(Flaw::WrongLeaf(*position, value))
            };
        }
        match self.certificate.find(position.state())? {
            Some(entry) if entry.promise >= promise => Ok(entry.rank),
            _ => Err(Flaw::MissingReply(*position, promise.value())),
        }
    }

    /// Checks that the other side can keep `promise`, whatever is played.
    pub fn waiting(&self, position: &Position, promise: Promise) -> Result<Rank, Flaw> {
        if let Some(value) = self.leaf_value(position.state())? {
            return if -value >= promise.value() {
                Ok(0)
            } else {
                Err(Flaw::WrongLeaf(*position, value))
            };
        }
        let mut replies = Vec::new();
        if !position.state().for_each_turn_until(position.rules(), &|| false, |mv| replies.push(mv))
        {
            return Err(Flaw::TooManyTurns(*position));
        }
        replies.into_iter().map(|mv| position.turn(mv)).try_fold(0, |highest, reply| {
            Ok(rank(reply, self.moving(&position.after(reply), promise)?).max(highest))
        })
    }

    /// The value to the side to move, if the game is over or the tables have it.
    fn leaf_value(&self, state: &State) -> Result<Option<Value>, TablebaseError> {
        match Value::at_end(self.tables.rules(), state) {
            None if self.is_in_tables(state) => self.tables.value(state).map(Some),
            value => Ok(value),
        }
    }

    pub(super) fn is_in_tables(&self, state: &State) -> bool {
        state.men_in_all() <= self.certificate.contents.table_men && self.tables.covers(state)
    }
}

/// The rank before `turn`, given the rank after it.
pub(super) fn rank(turn: Turn, rest: Rank) -> Rank {
    if turn.is_irreversible() { 1 } else { rest + 1 }
}
