//! Gives each root turn its verdict.

use rustc_hash::FxHashMap;

use super::conversion::{Conversion, Finding, men, stood_twice};
use super::verdict::{LONG_DISTANCE, Prospect};
use super::{ConversionTable, Oracle, Verdict, is_pending_read};
use crate::proof::{Bounds, Flaw};
use crate::rules::{Game, Position, Turn};
use crate::search::{Budget, Request, RootTurns};
use crate::tablebase::Value;

/// The work that a search without a clock spends on a win that needs it: some tenths of a second.
const UNTIMED_WORK: u64 = 8_000_000;

/// Only a set-up has more. Asking a proof about it would list them all again, whatever the time.
const MAX_TURNS_IN_PROOF: usize = 1000;

/// What exact knowledge adds to a search.
#[derive(Default)]
pub(crate) struct Ranking {
    /// Empty when neither the tables nor a proof have the root.
    pub verdicts: FxHashMap<Turn, Verdict>,
    /// Whether the search is to probe the tables. Where they have decided the root, that would only
    /// make all that is left to choose from look alike.
    pub probes: bool,
    /// With more men than this a win in the tables may be cursed, so a probe proves only a draw.
    pub men_within_limit: u32,
}

struct Ranker<'a> {
    oracle: &'a Oracle<'a>,
    game: &'a Game,
    budget: &'a Budget<'a>,
    table: &'a mut ConversionTable,
    max_work: u64,
    verdicts: FxHashMap<Turn, Verdict>,
}

pub(crate) fn rank_turns(
    oracle: &Oracle<'_>,
    Request { game, limits, budget, root: RootTurns { turns, .. }, line_count, .. }: &Request<'_>,
    table: &mut ConversionTable,
) -> Result<Ranking, Flaw> {
    let (root, mut verdicts) = (game.position(), FxHashMap::default());
    let is_covered = oracle.tablebase.covers(root.state());
    if is_covered || (turns.len() <= MAX_TURNS_IN_PROOF && oracle.bounds(root)? != Bounds::UNKNOWN)
    {
        let max_work = match limits.nodes {
            _ if limits.nodes == Some(0) || limits.depth == Some(0) => 0,
            Some(nodes) => nodes.max(UNTIMED_WORK),
            None if limits.depth.is_some() => UNTIMED_WORK,
            None => u64::MAX,
        };
        let ranker = Ranker { oracle, game, budget, table, max_work, verdicts };
        verdicts = ranker.rank(turns, *line_count)?;
    }
    let is_open = verdicts.values().max().is_none_or(|best| best.is_a_floor());
    let probes = (is_open || !is_covered) && !oracle.tablebase.is_remote();
    let men_within_limit = match game.position().turns_until_move_limit() {
        None if probes => oracle.men_within(game.quiet_turn_limit(), men(root))?,
        _ => 0,
    };
    Ok(Ranking { verdicts, probes, men_within_limit })
}

impl Ranker<'_> {
    fn rank(mut self, turns: &[Turn], line_count: usize) -> Result<FxHashMap<Turn, Verdict>, Flaw> {
        let (mut game, root) = (self.game.clone(), self.game.position());
        let is_covered = self.oracle.tablebase.covers(root.state());
        let proved = if is_covered { Bounds::UNKNOWN } else { self.oracle.bounds(root)? };
        let (mut wins, mut draws, mut losses) = (Vec::new(), Vec::new(), Vec::new());
        for &turn in turns {
            game.push(turn);
            let is_drawn = game.outcome().is_some_and(|outcome| outcome.winner.is_none());
            let bounds = -self.oracle.bounds(game.position())?;
            game.undo();
            match (bounds.least, bounds.most.min(proved.most)) {
                _ if is_drawn => self.set(turn, Prospect::Draw, 0),
                (Value::Win, _) => wins.push(turn),
                (_, Value::Loss) => losses.push(turn),
                (Value::Draw, Value::Draw) if is_covered => draws.push(turn),
                (Value::Draw, _) if proved.most == Value::Draw => self.set(turn, Prospect::Draw, 0),
                (Value::Draw, _) => self.set(turn, Prospect::NoLoss, 0),
                (Value::Loss, _) => self.set(turn, Prospect::Unproved, 0),
            }
        }
        self.rank_wins(&wins, line_count)?;
        self.rank_draws(&draws)?;
        self.rank_losses(&losses, line_count)?;
        // Where history has spoilt a proved win, a draw is not all that there is to play for.
        if proved.least == Value::Win && self.best() <= Some(Prospect::NoLoss) {
            let spoilt =
                self.verdicts.values_mut().filter(|verdict| verdict.prospect > Prospect::Unproved);
            spoilt.for_each(|verdict| *verdict = Verdict::plain(Prospect::Unproved));
        }
        Ok(self.verdicts)
    }

    fn set(&mut self, turn: Turn, prospect: Prospect, preference: i32) {
        self.verdicts.insert(turn, Verdict { prospect, preference });
    }

    fn best(&self) -> Option<Prospect> {
        self.verdicts.values().max().map(|verdict| verdict.prospect)
    }

    /// The quickest way to the next removal is best, so that every turn makes progress.
    fn rank_wins(&mut self, turns: &[Turn], line_count: usize) -> Result<(), Flaw> {
        let is_confirmed = |finding: &&Finding| matches!(finding, Finding::Confirmed(_));
        let enough =
            |findings: &[Finding]| findings.iter().filter(is_confirmed).count() >= line_count;
        for (&turn, finding) in turns.iter().zip(self.examine(turns, Value::Win, enough)?) {
            let (prospect, distance) = match finding {
                Finding::Confirmed(distance) => (Prospect::Win, distance.min(LONG_DISTANCE) as i32),
                Finding::Open => {
                    let distance = self.distance(turn, Value::Win)?;
                    let goes_round = distance == LONG_DISTANCE as i32 && self.repeats(turn);
                    (Prospect::UnconfirmedWin, distance + i32::from(goes_round))
                }
                Finding::Refuted if self.is_covered() => {
                    (Prospect::CursedWin, self.distance(turn, Value::Win)?)
                }
                Finding::Refuted => (Prospect::Unproved, 0),
            };
            self.set(turn, prospect, -distance);
        }
        Ok(())
    }

    /// The draw that gives the opponent most ways to go wrong is best.
    fn rank_draws(&mut self, turns: &[Turn]) -> Result<(), Flaw> {
        let is_a_choice = turns.len() > 1 && self.best() <= Some(Prospect::Draw);
        for &turn in turns {
            // The draw is safe already, so this may be cut short or fail.
            let has_time = is_a_choice && !self.budget.is_spent() && !self.budget.has_used(1.0);
            let next = self.game.position().after(turn);
            let count = || self.oracle.tablebase.count_losing_turns(next.state());
            let (losing, all) = match has_time.then(count).transpose().map_err(Flaw::from) {
                Err(flaw) if is_pending_read(&flaw) => (0, 1),
                counted => counted?.unwrap_or((0, 1)),
            };
            self.set(turn, Prospect::Draw, (1000 * losing / all.max(1)) as i32);
        }
        Ok(())
    }

    /// The search picks the toughest loss, unless the opponent may not get there in time.
    fn rank_losses(&mut self, turns: &[Turn], line_count: usize) -> Result<(), Flaw> {
        let wanted = line_count.saturating_sub(self.verdicts.len());
        if turns.is_empty() || wanted == 0 || !self.may_escape()? {
            turns.iter().for_each(|&turn| self.set(turn, Prospect::Loss, 0));
            return Ok(());
        }
        let enough = |findings: &[Finding]| {
            findings.iter().filter(|&&finding| finding == Finding::Refuted).count() >= wanted
        };
        for (&turn, finding) in turns.iter().zip(self.examine(turns, Value::Loss, enough)?) {
            let (prospect, preference) = match finding {
                Finding::Confirmed(_) => (Prospect::Loss, 0),
                Finding::Open => (Prospect::UnconfirmedLoss, self.distance(turn, Value::Loss)?),
                Finding::Refuted if self.is_covered() => (Prospect::BlessedLoss, 0),
                Finding::Refuted => (Prospect::Unproved, 0),
            };
            self.set(turn, prospect, preference);
        }
        Ok(())
    }

    /// Whether a count or a repetition could save a lost root. Finding out is dear.
    fn may_escape(&self) -> Result<bool, Flaw> {
        let (game, men) = (self.game, men(self.game.position()));
        if game.position().turns_until_move_limit().is_some() || !stood_twice(game).is_empty() {
            return Ok(true);
        }
        let Some(limit) = game.quiet_turn_limit() else { return Ok(false) };
        Ok(self.oracle.men_within(Some(limit), men)? < men
            || self.oracle.tablebase.longest_distance(men)?
                >= limit - game.position().quiet_turns())
    }

    /// `value` is what all of `turns` are worth to the side that plays them.
    fn examine(
        &mut self,
        turns: &[Turn],
        value: Value,
        enough: impl Fn(&[Finding]) -> bool,
    ) -> Result<Vec<Finding>, Flaw> {
        if turns.is_empty() {
            return Ok(Vec::new());
        }
        let (root, mover) = (self.game.position(), self.game.position().side_to_move());
        let winner = if value == Value::Win { mover } else { mover.opponent() };
        let positions: Vec<Position> = turns.iter().map(|&turn| root.after(turn)).collect();
        Conversion::new(self.oracle, self.game, winner, self.table, self.budget, self.max_work)?
            .examine(&positions, enough)
    }

    /// The oracle's own distance for a turn that wins or loses.
    fn distance(&self, turn: Turn, value: Value) -> Result<i32, Flaw> {
        let next = self.game.position().after(turn);
        let rest = match value {
            _ if turn.removes_men() => Some(0),
            Value::Win => self.oracle.loss_distance(&next)?,
            Value::Draw | Value::Loss => self.oracle.win_distance(&next)?,
        };
        Ok(rest.map_or(LONG_DISTANCE, |turns| LONG_DISTANCE.min(turns + 1)) as i32)
    }

    /// A winner that does not know the way should at least not go round, which bars positions.
    fn repeats(&self, turn: Turn) -> bool {
        let next = self.game.position().after(turn);
        self.game.repeatable().iter().any(|earlier| earlier.state() == next.state())
    }

    fn is_covered(&self) -> bool {
        self.oracle.tablebase.covers(self.game.position().state())
    }
}
