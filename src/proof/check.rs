//! The checker. It trusts the rules and the tables, and nothing that a certificate says.
//!
//! Each entry is checked alone: its turn is legal, and after every reply the game is over, the
//! tables have the position, or another entry promises as much. So play by the entries never leaves
//! them for a loss. A win's rank also falls until a man leaves the board, so it cannot go round.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Certificate, Claim, Entry, Promise, ProofError};
use crate::rules::{Position, State, Turn, Variant};
use crate::tables::{TableError, Tables, Value};

/// Why a certificate proves nothing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("it is about {0}")]
    OtherRules(Variant),
    #[error("it needs tables to {0} men")]
    MissingTables(u32),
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
    #[error(transparent)]
    Certificate(#[from] ProofError),
    #[error(transparent)]
    Table(#[from] TableError),
}

/// A number of turns until a man leaves the board or the game ends. It counts only in a win.
type Rank = u32;

pub(crate) struct Checker<'a> {
    pub certificate: &'a Certificate,
    tables: &'a Tables,
}

impl<'a> Checker<'a> {
    pub fn new(certificate: &'a Certificate, tables: &'a Tables) -> Result<Checker<'a>, Flaw> {
        let contents = &certificate.contents;
        if tables.variant != contents.variant {
            return Err(Flaw::OtherRules(contents.variant));
        } else if tables.max_men() < contents.table_men {
            return Err(Flaw::MissingTables(contents.table_men));
        }
        Ok(Checker { certificate, tables })
    }

    /// Checks everything. Gives, for each claim of a win or loss, a count of quiet turns that the
    /// winner need not pass before a man leaves the board or the game ends.
    pub fn check(&self, on_progress: impl Fn(f64) + Sync) -> Result<Vec<Option<u32>>, Flaw> {
        let (count, begun) = (self.certificate.block_count(), AtomicUsize::new(0));
        let check_block = |number| {
            on_progress(begun.fetch_add(1, Relaxed) as f64 / count as f64);
            self.certificate.block(number)?.try_fold(0, |highest, entry| {
                self.check_entry(entry).map(|()| entry.rank().max(highest))
            })
        };
        let blocks = (0..count).into_par_iter();
        let highest_rank = blocks.map(check_block).try_reduce(|| 0, |a, b| Ok(a.max(b)))?;
        let claims = self.certificate.contents.claims.iter();
        claims.map(|claim| self.check_claim(claim, highest_rank)).collect()
    }

    fn check_entry(&self, entry: Entry) -> Result<(), Flaw> {
        let position = entry.key().position(self.tables.variant).ok_or(Flaw::InvalidPosition)?;
        if !position.turns().contains(&entry.turn()) {
            return Err(Flaw::IllegalTurn(position));
        }
        self.check_turn(&position, entry, entry.turn())
    }

    /// Checks that a legal turn keeps the promise of its position's entry, and a win within its rank.
    pub fn check_turn(&self, position: &Position, entry: Entry, turn: Turn) -> Result<(), Flaw> {
        let rest = self.waiting(&position.after(turn), entry.promise())?;
        if entry.promise() == Promise::Win && rank(turn, rest) > entry.rank() {
            return Err(Flaw::NoProgress(*position));
        }
        Ok(())
    }

    fn check_claim(&self, claim: &Claim, highest_rank: Rank) -> Result<Option<u32>, Flaw> {
        let Claim { position, bounds } = claim;
        let ours = Promise::of(bounds.least).map(|promise| self.moving(position, promise));
        let theirs = Promise::of(-bounds.most).map(|promise| self.waiting(position, promise));
        let rank = ours.transpose()?.max(theirs.transpose()?).unwrap_or(0);
        // A later stretch lies among the entries or in the tables, and may begin with the loser's turn.
        let men = self.certificate.contents.table_men;
        let later = highest_rank.max(self.tables.longest_distance_up_to(men)) + 1;
        let first = match bounds.exact() {
            None | Some(Value::Draw) => return Ok(None),
            Some(_) if !self.is_in_tables(position.state()) => rank,
            Some(value) => self.tables.distance(position.state(), value)?.unwrap_or(later),
        };
        Ok(Some(position.quiet_turns().saturating_add(first).max(later)))
    }

    /// Checks that the side to move can keep `promise`.
    fn moving(&self, position: &Position, promise: Promise) -> Result<Rank, Flaw> {
        if let Some(value) = self.leaf_value(position.state())? {
            return if value >= promise.value() {
                Ok(0)
            } else {
                Err(Flaw::WrongLeaf(*position, value))
            };
        }
        match self.certificate.find(position.state())? {
            Some(entry) if entry.promise() >= promise => Ok(entry.rank()),
            _ => Err(Flaw::MissingReply(*position, promise.value())),
        }
    }

    /// Checks that the other side can keep `promise`, whatever is played.
    fn waiting(&self, position: &Position, promise: Promise) -> Result<Rank, Flaw> {
        if let Some(value) = self.leaf_value(position.state())? {
            return if -value >= promise.value() {
                Ok(0)
            } else {
                Err(Flaw::WrongLeaf(*position, value))
            };
        }
        position.turns().into_iter().try_fold(0, |highest, reply| {
            Ok(rank(reply, self.moving(&position.after(reply), promise)?).max(highest))
        })
    }

    /// The value to the side to move, if the game is over or the tables have it.
    fn leaf_value(&self, state: &State) -> Result<Option<Value>, TableError> {
        let rules = self.tables.variant.rules();
        Ok(if state.them.is_empty() {
            Some(Value::Win)
        } else if !state.has_turn(rules) {
            let both_are_blocked = state.us.any() && state.empty(rules).is_empty();
            Some(if both_are_blocked { Value::Draw } else { Value::Loss })
        } else if self.is_in_tables(state) {
            Some(self.tables.value(state)?)
        } else {
            None
        })
    }

    fn is_in_tables(&self, state: &State) -> bool {
        (state.us | state.them).len() <= self.certificate.contents.table_men
    }
}

/// The rank before `turn`, given the rank after it.
fn rank(turn: Turn, rest: Rank) -> Rank {
    if turn.removes_men() { 1 } else { rest + 1 }
}
