//! What each turn of a position comes to in its game, and so the position.

use super::conversion::Conversion;
use super::{ConversionTable, Fit, Oracle, Patience, Score};
use crate::proof::{Bounds, Flaw};
use crate::rules::{Game, Side, Turn};
use crate::tablebase::Value;

/// The work that a question without a clock may spend on a win that needs it: a few seconds.
const WORK_OF_A_QUESTION: u64 = 60_000_000;
/// The same for each of a million positions that are being labelled.
const WORK_OF_A_LABEL: u64 = 20_000;

#[derive(Clone, Copy)]
pub(crate) struct Prospect {
    pub turn: Turn,
    /// To the side that plays it, were there no limits and no history after it.
    pub bounds: Bounds,
    /// What those make of it, if it is a win or a loss.
    pub fit: Fit,
}

impl Prospect {
    pub fn score(&self) -> Option<Score> {
        let for_winner = match self.fit {
            Fit::Fits(distance) => Score::TableWin(distance),
            Fit::EndsIn(turns) => Score::WinIn(turns),
            Fit::Fails => Score::CursedWin,
            Fit::LeavesProof | Fit::Open => Score::WinOrDraw,
        };
        match self.bounds.exact() {
            Some(Value::Win) => Some(for_winner),
            Some(Value::Loss) => Some(-for_winner),
            _ => Score::within(self.bounds),
        }
    }
}

/// Questions about the position that stands in a game.
pub(crate) struct Inquiry<'a> {
    pub oracle: &'a Oracle<'a>,
    pub game: &'a Game,
    pub table: &'a mut ConversionTable,
    pub patience: Patience<'a>,
}

impl<'a> Inquiry<'a> {
    /// With patience enough for all but hard cases, and the same answer every time.
    pub fn new(oracle: &'a Oracle<'a>, game: &'a Game, table: &'a mut ConversionTable) -> Self {
        let patience =
            Patience { work: WORK_OF_A_QUESTION, is_late: &|| false, is_overdue: &|| false };
        Inquiry { oracle, game, table, patience }
    }

    /// With the little patience that a label for training can have.
    pub fn briefly(self) -> Self {
        Inquiry { patience: Patience { work: WORK_OF_A_LABEL, ..self.patience }, ..self }
    }

    /// What is known of the position, to the side to move.
    pub fn score(&mut self) -> Result<Option<Score>, Flaw> {
        let root = self.game.position();
        if let Some(outcome) = self.game.outcome() {
            return Ok(Some(Score::of_outcome(outcome, root.side_to_move())));
        }
        let bounds = self.oracle.bounds(root)?;
        let Some(value @ (Value::Win | Value::Loss)) = bounds.exact() else {
            return Ok(Score::within(bounds));
        };
        if self.every_win_fits()? {
            return Ok(Score::within(bounds));
        }
        let mut prospects = self.prospects(&root.turns())?;
        self.settle(&mut prospects, value, 1)?;
        let of_turns =
            prospects.iter().map(|turn| turn.score().map_or(Bounds::UNKNOWN, Score::bounds));
        // A limit can turn a result into nothing but a draw.
        let floor = Bounds::exactly(value.min(Value::Draw));
        let in_game = of_turns.fold(floor, |best, turn| Bounds {
            least: best.least.max(turn.least),
            most: best.most.max(turn.most),
        });
        Ok(match (in_game.exact(), value) {
            (Some(Value::Draw), Value::Win) => Some(Score::CursedWin),
            (Some(Value::Draw), _) => Some(Score::BlessedLoss),
            _ => Score::within(in_game),
        })
    }

    /// Every legal turn, with what is known of it to the side that plays it.
    pub fn turn_scores(&mut self) -> Result<Vec<(Turn, Option<Score>)>, Flaw> {
        if self.game.outcome().is_some() {
            return Ok(Vec::new());
        }
        let mut prospects = self.prospects(&self.game.position().turns())?;
        if self.every_win_fits()? {
            prospects.iter_mut().for_each(|prospect| prospect.fit = Fit::Fits(None));
        } else {
            self.settle(&mut prospects, Value::Win, usize::MAX)?;
            self.settle(&mut prospects, Value::Loss, usize::MAX)?;
        }
        Ok(prospects.iter().map(|prospect| (prospect.turn, prospect.score())).collect())
    }

    /// What the oracle says of some legal turns. No win or loss among them is examined yet.
    pub fn prospects(&self, turns: &[Turn]) -> Result<Vec<Prospect>, Flaw> {
        let root = self.game.position();
        // No turn is better than the position, which may be all that a proof says of it.
        let is_covered = self.oracle.tablebase.covers(root.state());
        let most = if is_covered { Value::Win } else { self.oracle.bounds(root)?.most };
        let prospect = |&turn: &Turn| {
            let bounds = if self.game.outcome_after(turn).is_some_and(|end| end.winner.is_none()) {
                Bounds::exactly(Value::Draw)
            } else if (self.patience.is_overdue)() {
                Bounds { most, ..Bounds::UNKNOWN }
            } else {
                let after = -self.oracle.bounds(&root.after(turn))?;
                Bounds { most: after.most.min(most), ..after }
            };
            Ok(Prospect { turn, bounds, fit: Fit::Open })
        };
        // All are asked for before any error counts, so that remote bytes are fetched together.
        turns.iter().map(prospect).collect::<Vec<_>>().into_iter().collect()
    }

    /// Whether the longest known wins fit the game, so that none needs a look of its own.
    pub fn every_win_fits(&self) -> Result<bool, Flaw> {
        let (game, root) = (self.game, self.game.position());
        let men = root.state().men_in_all();
        if game.stood_twice().next().is_some() || self.oracle.men_within_limit(game)? < men {
            return Ok(false);
        }
        let stages = self.oracle.longest_stages(men)?;
        let first_stage = stages[men as usize - 1].saturating_add(root.quiet_turns());
        let all_stages = stages.into_iter().fold(0, u32::saturating_add);
        Ok(game.quiet_turn_limit().is_none_or(|limit| first_stage <= limit)
            && root.turns_until_move_limit().is_none_or(|turns| all_stages < turns))
    }

    /// Finds the fit of the turns that the oracle says are worth `value`, a win or a loss, until
    /// `wanted` of them have come out as their player would like.
    pub fn examine(
        &mut self,
        prospects: &mut [Prospect],
        value: Value,
        wanted: usize,
    ) -> Result<(), Flaw> {
        let chosen = prospects.iter_mut().filter(|turn| turn.bounds.exact() == Some(value));
        self.find_fits(chosen.collect(), value, wanted, false)
    }

    /// The same, but where the proof's own way fails it tries all others.
    fn settle(
        &mut self,
        prospects: &mut [Prospect],
        value: Value,
        wanted: usize,
    ) -> Result<(), Flaw> {
        self.examine(prospects, value, wanted)?;
        let is_off_proof =
            |turn: &Prospect| turn.fit == Fit::LeavesProof && turn.bounds.exact() == Some(value);
        let strayed = prospects.iter_mut().filter(|turn| is_off_proof(turn));
        self.find_fits(strayed.collect(), value, wanted, true)?;

        // The position is won, and none of the turns that are known to win does: so do the others?
        let mut wins = prospects.iter().filter(|turn| turn.bounds.least == Value::Win);
        if value == Value::Win
            && self.oracle.bounds(self.game.position())?.least == Value::Win
            && wins.all(|turn| turn.fit == Fit::Fails)
        {
            let is_unknown =
                |turn: &&mut Prospect| turn.bounds.least < value && turn.bounds.most == value;
            let mut others: Vec<_> = prospects.iter_mut().filter(is_unknown).collect();
            self.find_fits(others.iter_mut().map(|turn| &mut **turn).collect(), value, 1, true)?;
            for turn in others {
                match turn.fit {
                    Fit::Fits(_) | Fit::EndsIn(_) => turn.bounds.least = Value::Win,
                    Fit::Fails => turn.bounds.most = Value::Draw,
                    Fit::LeavesProof | Fit::Open => {}
                }
            }
        }
        Ok(())
    }

    fn find_fits(
        &mut self,
        mut prospects: Vec<&mut Prospect>,
        value: Value,
        wanted: usize,
        beyond_proof: bool,
    ) -> Result<(), Flaw> {
        if prospects.is_empty() || (self.patience.is_overdue)() {
            return Ok(());
        }
        let root = self.game.position();
        if root.turns_until_move_limit().is_some() {
            // The search takes them in order, and the likeliest to be welcome should come first.
            let sign = if value == Value::Win { 1 } else { -1 };
            prospects.sort_by_cached_key(|prospect| {
                let distance = self.oracle.turn_distance(root, prospect.turn, value);
                sign * distance.ok().flatten().map_or(0, i64::from)
            });
        }
        let is_welcome =
            |fit: &&Fit| if value == Value::Win { fit.holds() } else { **fit == Fit::Fails };
        let enough = |fits: &[Fit]| fits.iter().filter(is_welcome).count() >= wanted;
        let positions: Vec<_> =
            prospects.iter().map(|prospect| root.after(prospect.turn)).collect();
        let winner = self.winner_of(value);
        let search = Conversion::new(self.oracle, self.game, winner, self.table, self.patience)?;
        let search = if beyond_proof { search.beyond_proof() } else { search };
        let fits = search.examine(&positions, enough)?;
        prospects.into_iter().zip(fits).for_each(|(prospect, fit)| prospect.fit = fit);
        Ok(())
    }

    fn winner_of(&self, value: Value) -> Side {
        let mover = self.game.position().side_to_move();
        if value == Value::Win { mover } else { mover.opponent() }
    }
}
