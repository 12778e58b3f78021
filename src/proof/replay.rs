//! Runs the checker over a whole certificate.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::check::{Rank, rank};
use super::entry::{PositionKey, Promise, ProofEntry};
use super::{Checker, Claim, Flaw};
use crate::rules::{Position, Setup, Side, State, Turn};
use crate::tablebase::Value;

impl Checker<'_> {
    /// Checks everything. Gives, for each claim of a win or loss, a count of quiet turns that the
    /// winner need not pass before a man leaves the board or the game ends.
    pub fn check(&self, on_progress: impl Fn(f64) + Sync) -> Result<Vec<Option<u32>>, Flaw> {
        let (count, begun) = (self.certificate.block_count(), AtomicUsize::new(0));
        let check_block = |number| {
            on_progress(begun.fetch_add(1, Relaxed) as f64 / count as f64);
            let (block, packing) = (self.certificate.block(number)?, self.certificate.packing);
            block
                .chunks(packing.entry_bytes())
                .map(|entry| packing.read(entry))
                .try_fold(0, |highest, entry| {
                    self.check_entry(entry).map(|()| entry.rank.max(highest))
                })
        };
        let blocks = (0..count).into_par_iter();
        let highest_rank = blocks.map(check_block).try_reduce(|| 0, |a, b| Ok(a.max(b)))?;
        if self.certificate.highest_rank.get_or_init(|| highest_rank) < &highest_rank {
            return Err(Flaw::HighestRank);
        }
        let claims = self.certificate.contents.claims.iter();
        claims.map(|claim| self.check_claim(claim, highest_rank)).collect()
    }

    fn check_entry(&self, entry: ProofEntry) -> Result<(), Flaw> {
        let position = self.position(entry.key).ok_or(Flaw::InvalidPosition)?;
        let turn = position.turn(entry.turn);
        if !position.turns().contains(&turn) {
            return Err(Flaw::IllegalTurn(position));
        }
        self.check_turn(&position, entry, turn)
    }

    /// Checks that a legal turn keeps the promise of its position's entry, and a win within its rank.
    fn check_turn(&self, position: &Position, entry: ProofEntry, turn: Turn) -> Result<(), Flaw> {
        let rest = self.waiting(&position.after(turn), entry.promise)?;
        if entry.promise == Promise::Win && rank(turn, rest) > entry.rank {
            return Err(Flaw::NoProgress(*position));
        }
        Ok(())
    }

    /// The position with this key, if the rule set has one.
    pub(super) fn position(&self, key: PositionKey) -> Option<Position> {
        let (packing, rule_set) = (self.certificate.packing, self.tables.rule_set);
        let (rules, board) = (rule_set.rules(), rule_set.rules().board);
        let [black, high, low] = key.sets.map(|set| packing.unpack(set) & board.sites());
        let high = high.only_if(!rules.has_hands());
        let [white_hand, black_hand, ..] =
            (key.sets[1] * u64::from(rules.has_hands())).to_le_bytes();
        let white = (low | high) & !black;
        let mut state = match key.is_black_to_move {
            false => {
                State::unmarked(white, black, Side::White).with_hands([white_hand, black_hand])
            }
            true => State::unmarked(black, white, Side::Black).with_hands([black_hand, white_hand]),
        };
        if rules.has_bars() {
            (state.barred_left, state.barred_right) = (high & !low, high & low);
        } else {
            state.marked = high;
        }
        let position = Setup::of(board, &state).validate(rule_set).ok()?;
        (packing.key(position.state()) == key).then_some(position)
    }

    fn check_claim(&self, claim: &Claim, highest_rank: Rank) -> Result<Option<u32>, Flaw> {
        let Claim { position, bounds } = claim;
        let ours = Promise::of(bounds.least).map(|promise| self.moving(position, promise));
        let theirs = Promise::of(-bounds.most).map(|promise| self.waiting(position, promise));
        let rank = ours.transpose()?.max(theirs.transpose()?).unwrap_or(0);
        // A later stretch lies among the entries or in the tables, and may begin with the loser's turn.
        let men = self.certificate.contents.table_men;
        let longest = |most: Rank, men| self.tables.longest_distance(men).map(|it| it.max(most));
        let later = (1..=men).try_fold(highest_rank.max(1) + 1, longest)?;
        let first = match bounds.exact() {
            None | Some(Value::Draw) => return Ok(None),
            Some(_) if !self.is_in_tables(position.state()) => rank,
            Some(value) => self.tables.distance(position.state(), value)?.unwrap_or(later),
        };
        Ok(Some(position.quiet_turns().saturating_add(first).max(later)))
    }
}
