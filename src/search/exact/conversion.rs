//! Finds out whether a win can be forced in the game as it stands.
//!
//! Tables and proofs know nothing of the positions that have stood twice or of the counts that end
//! a game, and tables may lack their distances. So this is a small search of its own, over winning
//! turns only and by iterative deepening, for the fewest turns that the winner needs. A position
//! that has stood twice is barred. No other repetition matters: each turn chosen brings the goal
//! nearer, so none leads back. With distances and an ordinary history it never leaves the root.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::span::Span;
use super::table::{ConversionTable, Premises, Stored};
use super::{Oracle, is_pending_read};
use crate::proof::Flaw;
use crate::rules::{Game, Position, Side, State};
use crate::search::Budget;
use crate::search::key::Key;
use crate::tablebase::Value;

const MAX_PLY: u32 = 400;

// Work is counted in look-ups of the conversion table.
const WORK_OF_A_PROBE: u64 = 16;
const WORK_OF_A_DISTANCE: u64 = 256;
const WORK_BETWEEN_POLLS: u64 = 512;

/// `check` tells of a proof whose wins may outlast this many quiet turns, and no other limit.
const QUIET_LIMIT_OF_PROOFS: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// A man leaves the board, and the game is still won with its fresh count.
    Removal,
    /// The game ends, which takes far more searching: for a move limit that is near.
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    LookUp,
    Search,
}

/// What became of the win after one root turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finding {
    /// It reaches its goal in so many turns, the root's included.
    Confirmed(u32),
    Refuted,
    Open,
}

enum Halt {
    OutOfBudget,
    Flaw(Flaw),
}

impl From<Flaw> for Halt {
    fn from(flaw: Flaw) -> Halt {
        Halt::Flaw(flaw)
    }
}

pub(super) struct Conversion<'a> {
    oracle: &'a Oracle<'a>,
    game: &'a Game,
    budget: &'a Budget<'a>,
    premises: Premises,
    table: &'a mut ConversionTable,
    goal: Goal,
    /// See [`Oracle::men_within`].
    men_within_limit: u32,
    /// The least distance of a barred position. A win that is no longer than this passes none.
    nearest_barred: u32,
    ply: u32,
    work: u64,
    next_poll: u64,
    max_work: u64,
}

impl<'a> Conversion<'a> {
    pub fn new(
        oracle: &'a Oracle<'a>,
        game: &'a Game,
        winner: Side,
        table: &'a mut ConversionTable,
        budget: &'a Budget<'a>,
        max_work: u64,
    ) -> Result<Conversion<'a>, Flaw> {
        let (root, barred) = (game.position(), stood_twice(game));
        let mut nearest_barred = u32::MAX;
        for position in &barred {
            let distance = match (oracle.bounds(position)?.exact(), position.side_to_move()) {
                (Some(Value::Win), side) if side == winner => oracle.win_distance(position)?,
                (Some(Value::Loss), side) if side != winner => oracle.loss_distance(position)?,
                _ => continue,
            };
            nearest_barred = nearest_barred.min(distance.unwrap_or(0));
        }
        let (rule_set, quiet_limit) = (root.rule_set(), game.quiet_turn_limit());
        let barred = barred.iter().map(|position| *position.state()).collect();
        let premises = Premises { rule_set, winner, quiet_limit, barred };
        table.assume(premises.clone());
        Ok(Conversion {
            oracle,
            game,
            budget,
            premises,
            table,
            goal: Goal::Removal,
            men_within_limit: oracle.men_within(quiet_limit, men(root))?,
            nearest_barred,
            ply: 0,
            work: 0,
            next_poll: 0,
            max_work,
        })
    }

    /// Examines the positions after some root turns, all of them won by the oracle, until the
    /// findings are `enough` or the budget is gone. The quickest wins are confirmed first.
    pub fn examine(
        mut self,
        positions: &[Position],
        enough: impl Fn(&[Finding]) -> bool,
    ) -> Result<Vec<Finding>, Flaw> {
        let mut findings = vec![Finding::Open; positions.len()];
        let (mut goals, last_turn) = (Vec::new(), self.game.position().turns_until_move_limit());
        let in_hand = self.quiet_turns_in_hand(self.game.position());
        match last_turn.map(|turns| turns - 1) {
            None => goals.push((Goal::Removal, in_hand)),
            Some(left) => {
                let spare = left.saturating_sub(self.longest_after_removal()?);
                goals.extend([(Goal::Removal, in_hand.min(spare)), (Goal::End, left)]);
            }
        }
        for (goal, allowed) in goals {
            self.goal = goal;
            match self.deepen(positions, allowed, &mut findings, &enough) {
                Err(Halt::Flaw(flaw)) if !is_pending_read(&flaw) => return Err(flaw),
                _ if enough(&findings) => break,
                _ => {}
            }
        }
        Ok(findings)
    }

    fn deepen(
        &mut self,
        positions: &[Position],
        allowed: u32,
        findings: &mut [Finding],
        enough: &impl Fn(&[Finding]) -> bool,
    ) -> Result<(), Halt> {
        let is_last_goal =
            self.goal == Goal::End || self.game.position().turns_until_move_limit().is_none();
        let searches = (1..=allowed.min(MAX_PLY)).map(|depth| (depth, Effort::Search));
        for (depth, effort) in [(allowed, Effort::LookUp)].into_iter().chain(searches) {
            for (index, position) in positions.iter().enumerate() {
                if effort == Effort::Search && enough(findings) {
                    return Ok(());
                } else if findings[index] == Finding::Open {
                    let span = self.turn_to(position, depth, effort)?;
                    if span.fits(depth) {
                        findings[index] = Finding::Confirmed(span.most);
                    } else if span.exceeds(allowed) && is_last_goal {
                        findings[index] = Finding::Refuted;
                    }
                }
            }
        }
        Ok(())
    }

    /// The span of the turn that leads to `next`, that turn included.
    fn turn_to(&mut self, next: &Position, allowed: u32, effort: Effort) -> Result<Span, Halt> {
        if self.goal == Goal::End || next.quiet_turns() > 0 {
            return Ok(self.span(next, allowed.saturating_sub(1), effort)?.a_turn_earlier());
        }
        let fresh = self.quiet_turns_in_hand(next);
        Ok(match self.span(next, fresh, effort)? {
            rest if rest.fits(fresh) => Span::exactly(1),
            rest if rest.exceeds(fresh) => Span::NEVER,
            _ => Span::at_least(1),
        })
    }

    /// After a search the span either fits in `allowed` or exceeds it.
    fn span(&mut self, position: &Position, allowed: u32, effort: Effort) -> Result<Span, Halt> {
        let (key, known) = self.look_up(position, allowed)?;
        if effort == Effort::LookUp || known.fits(allowed) || known.exceeds(allowed) {
            return Ok(known);
        }
        self.check_budget()?;
        self.ply += 1;
        let found = self.search(position, allowed);
        self.ply -= 1;
        // A line that came back to this position may have learned something of it meanwhile.
        let span = found?.intersection(self.look_up(position, allowed)?.1);
        self.table.set(key, span);
        Ok(span)
    }

    fn search(&mut self, position: &Position, allowed: u32) -> Result<Span, Halt> {
        let mut options = Vec::new();
        for turn in position.turns() {
            let next = position.after(turn);
            options.push((self.turn_to(&next, allowed, Effort::LookUp)?, next));
        }
        if position.side_to_move() == self.premises.winner {
            options.sort_by_key(|(span, _)| (span.most.min(allowed + 1), span.least));
            let mut least = u32::MAX;
            for (_, next) in options {
                match self.turn_to(&next, allowed, Effort::Search)? {
                    span if span.fits(allowed) => return Ok(Span { least: 0, ..span }),
                    span => least = least.min(span.least),
                }
            }
            Ok(Span::at_least(least))
        } else {
            options.sort_by_key(|(span, _)| Reverse(span.least));
            let mut most = 0;
            for (_, next) in options {
                match self.turn_to(&next, allowed, Effort::Search)? {
                    span if span.fits(allowed) => most = most.max(span.most),
                    span => return Ok(Span::at_least(span.least)),
                }
            }
            Ok(Span { least: 0, most })
        }
    }

    /// What is known of a position, and the key under which to record more.
    fn look_up(&mut self, position: &Position, allowed: u32) -> Result<(Key, Span), Flaw> {
        self.work += 1;
        let is_goal = self.goal == Goal::Removal
            && position.quiet_turns() == 0
            && self.wins_fit_quiet_limit(men(position));
        let kind =
            u64::from(is_goal) | (self.goal as u64) << 1 | (position.side_to_move() as u64) << 2;
        let key = Key::of(position.rules(), position.state()).mixed_with(kind);
        if self.premises.barred.contains(position.state()) {
            return Ok((key, Span::NEVER));
        }
        let span = match self.table.get(key) {
            Some(Stored::Current(span)) => span,
            stored => {
                let least = if let Some(Stored::AtLeast(least)) = stored { least } else { 0 };
                let span = self.ask_oracle(position, is_goal)?.intersection(Span::at_least(least));
                self.table.set(key, span);
                span
            }
        };
        // On the way to a removal the count of quiet turns is what sets `allowed`. On the way to
        // the end it is a limit of its own, and where it can bind it is part of the position.
        let in_hand = self.quiet_turns_in_hand(position);
        if self.goal == Goal::Removal || allowed <= in_hand || span.fits(in_hand) {
            return Ok((key, span));
        }
        let key = key.mixed_with(in_hand.into());
        let span = match self.table.get(key) {
            _ if in_hand == 0 => Span::NEVER,
            Some(Stored::Current(span)) => span,
            Some(Stored::AtLeast(least)) => Span::at_least(least),
            None => Span::at_least(span.least),
        };
        Ok((key, span))
    }

    /// `is_goal`: that the position is won is all there is to know.
    fn ask_oracle(&mut self, position: &Position, is_goal: bool) -> Result<Span, Flaw> {
        let (state, winner) = (position.state(), self.premises.winner);
        let reached = |is_won| Ok(if is_won { Span::exactly(0) } else { Span::NEVER });
        if let Some(outcome) = state.outcome(position.rules()) {
            return reached(outcome.winner == Some(winner));
        }
        let (least, most) = if !self.oracle.tablebase.covers(state) {
            self.work += WORK_OF_A_DISTANCE;
            let distance =
                if state.side == winner { Oracle::win_distance } else { Oracle::loss_distance };
            match distance(self.oracle, position)? {
                Some(rank) if !is_goal => (1, Some(rank)),
                rank => return reached(rank.is_some()),
            }
        } else if state.side == winner {
            // The loser has just moved from a lost position, so this one is won.
            return Ok(if is_goal { Span::exactly(0) } else { Span::at_least(1) });
        } else {
            self.work += WORK_OF_A_PROBE;
            let is_won = self.oracle.tablebase.value(state)? == Value::Loss;
            if is_goal || !is_won {
                return reached(is_won);
            }
            let distance = self.oracle.loss_distance(position)?;
            self.work += distance.filter(|&turns| turns > 1).map_or(0, |_| WORK_OF_A_DISTANCE);
            // Tables count the turn that a blocked side cannot make.
            (distance.map_or(1, |turns| (turns - 1).max(1)), distance)
        };
        let holds_here = |&turns: &u32| {
            self.goal == Goal::Removal
                && self.wins_fit_quiet_limit(men(position) - 1)
                && (turns <= self.nearest_barred || men(position) < men(self.game.position()))
        };
        Ok(Span { least, most: most.filter(holds_here).unwrap_or(u32::MAX) })
    }

    /// Whether every win with at most so many men and a fresh count is played out within the limit.
    fn wins_fit_quiet_limit(&self, men: u32) -> bool {
        let in_proofs =
            self.premises.quiet_limit.is_none_or(|limit| limit >= QUIET_LIMIT_OF_PROOFS);
        men <= self.men_within_limit || (men > self.oracle.tablebase.max_men() && in_proofs)
    }

    /// The most turns that a win takes from the root's next removal to its end.
    fn longest_after_removal(&self) -> Result<u32, Flaw> {
        let fewer_men = men(self.game.position()) - 1;
        if fewer_men > self.men_within_limit {
            return Ok(u32::MAX);
        }
        let longest = |men| Ok(self.oracle.tablebase.longest_distance(men)? + 1);
        (2..=fewer_men).map(longest).sum()
    }

    /// The turns in which a man must leave the board or the game end.
    fn quiet_turns_in_hand(&self, position: &Position) -> u32 {
        let left = |limit: u32| limit.saturating_sub(position.quiet_turns()).min(Span::NO_LIMIT);
        self.premises.quiet_limit.map_or(Span::NO_LIMIT, left)
    }

    /// Half of the turn's time is left to the search, which must choose if this finds nothing.
    fn check_budget(&mut self) -> Result<(), Halt> {
        if self.work >= self.next_poll {
            let is_late = self.budget.is_spent() || self.budget.is_half_gone();
            if is_late || self.table.is_full() || self.work >= self.max_work {
                return Err(Halt::OutOfBudget);
            }
            self.next_poll = self.work + WORK_BETWEEN_POLLS;
        }
        if self.ply < MAX_PLY { Ok(()) } else { Err(Halt::OutOfBudget) }
    }
}

pub(super) fn men(position: &Position) -> u32 {
    (position.state().us | position.state().them).len()
}

/// The positions that would draw the game if they stood again, in the order that they came to.
pub(super) fn stood_twice(game: &Game) -> Vec<Position> {
    let mut counts = FxHashMap::<State, u32>::default();
    let is_second = |position: &&Position| {
        *counts.entry(*position.state()).and_modify(|count| *count += 1).or_insert(1) == 2
    };
    let earlier = if game.draws_by_repetition() { game.repeatable() } else { &[] };
    earlier.iter().chain([game.position()]).filter(is_second).copied().collect()
}
