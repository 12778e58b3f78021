//! Ranks the root turns by the endgame tables or a proof. The search then chooses only among equals.
//!
//! A winner takes the shortest way to the next removal of a man. That distance falls with every
//! turn, so it neither repeats a position nor wastes the count of quiet turns.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::score::{DRAW, TABLE_WIN, distance_to_end};
use crate::proof::{Checker, Flaw, Promise};
use crate::rules::{Game, Turn};
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// What a turn comes to in this game, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Loss,
    /// Lost but for the count of quiet turns.
    SavedLoss,
    /// Outside the proof that the root is in.
    Unproved,
    Draw,
    /// Proved not to lose. It may do better.
    Safe,
    /// Outside the proof, but the search has found a win.
    FoundWin,
    /// Won but for the count of quiet turns, so the opponent must still defend well.
    SpoiledWin,
    Win,
}

/// Better turns compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Verdict {
    prospect: Prospect,
    /// For a win, less its distance; for a saved loss, its distance; for a draw, the thousandths
    /// of the opponent's replies that lose.
    preference: i32,
}

impl Verdict {
    pub const FOUND_WIN: Verdict = Verdict { prospect: Prospect::FoundWin, preference: 0 };

    /// Whether a turn that is rated lower may yet be better.
    pub fn is_a_floor(self) -> bool {
        self.prospect == Prospect::Safe
    }

    pub fn is_exact(self) -> bool {
        !matches!(self.prospect, Prospect::Unproved | Prospect::Safe)
    }

    /// The score to report, given the search's own.
    pub fn score(self, searched: i32) -> i32 {
        // The search may see a block on the last quiet turn, which distances count one turn late.
        let sees_the_end = distance_to_end(searched).is_some();
        match self.prospect {
            Prospect::Win | Prospect::SpoiledWin if sees_the_end && searched > 0 => searched,
            Prospect::Loss | Prospect::SavedLoss if sees_the_end && searched < 0 => searched,
            Prospect::Unproved | Prospect::FoundWin => searched,
            Prospect::Safe => searched.max(DRAW),
            Prospect::Win => TABLE_WIN + self.preference,
            Prospect::Loss => -TABLE_WIN,
            Prospect::SavedLoss | Prospect::Draw | Prospect::SpoiledWin => DRAW,
        }
    }
}

/// Empty when neither the tables nor a proof have the root.
pub(crate) type Verdicts = FxHashMap<Turn, Verdict>;

pub(crate) fn judge_turns(
    tables: &Tablebase,
    game: &Game,
    turns: &[Turn],
    budget: &Budget<'_>,
) -> Result<Verdicts, TablebaseError> {
    let (position, mut verdicts) = (*game.position(), Verdicts::default());
    if !tables.covers(position.state()) {
        return Ok(verdicts);
    }
    let mut game = game.clone();
    for &turn in turns {
        verdicts.insert(turn, judge_turn(tables, &mut game, turn)?);
    }
    let draws: Vec<_> =
        turns.iter().filter(|turn| verdicts[turn].prospect == Prospect::Draw).collect();
    if draws.len() > 1 && verdicts.values().all(|verdict| verdict.prospect <= Prospect::Draw) {
        // The draw is safe already, so this may be cut short.
        for &turn in draws.into_iter().take_while(|_| !budget.is_spent() && !budget.has_used(1.0)) {
            game.push(turn);
            if game.outcome().is_none() {
                let (losing, all) = tables.count_losing_turns(game.position().state())?;
                let preference = (1000 * losing / all) as i32;
                verdicts.insert(turn, Verdict { prospect: Prospect::Draw, preference });
            }
            game.undo();
        }
    }
    Ok(verdicts)
}

fn judge_turn(tables: &Tablebase, game: &mut Game, turn: Turn) -> Result<Verdict, TablebaseError> {
    let position = *game.position();
    let state = position.state();
    let draws_at_once = draws_at_once(game, turn);
    let value =
        tables.turn_value(state, turn.mv)?.filter(|_| !draws_at_once).unwrap_or(Value::Draw);
    let turns_in_hand = turns_in_hand(game);
    let men = (state.us | state.them).len();
    let distance = match value {
        Value::Draw => None,
        // A loss's distance is dear to work out, and matters only near the limit.
        Value::Loss if tables.longest_distance(men)? < turns_in_hand => None,
        Value::Win | Value::Loss => tables.turn_distance(state, turn.mv, value)?,
    };
    let is_too_slow = distance.is_some_and(|distance| distance > turns_in_hand);
    let distance = distance.unwrap_or(0) as i32;
    let (prospect, preference) = match (value, is_too_slow) {
        (Value::Win, false) => (Prospect::Win, -distance),
        (Value::Win, true) => (Prospect::SpoiledWin, -distance),
        (Value::Draw, _) => (Prospect::Draw, 0),
        (Value::Loss, true) => (Prospect::SavedLoss, distance),
        (Value::Loss, false) => (Prospect::Loss, 0),
    };
    Ok(Verdict { prospect, preference })
}

fn draws_at_once(game: &mut Game, turn: Turn) -> bool {
    game.push(turn);
    let draws = game.outcome().is_some_and(|outcome| outcome.winner.is_none());
    game.undo();
    draws
}

/// The turns in which a man must leave the board.
fn turns_in_hand(game: &Game) -> u32 {
    game.quiet_turn_limit().map_or(u32::MAX, |limit| limit - game.position().quiet_turns())
}

/// The proof's own turn keeps its promise, and so does any after which all replies are answered.
pub(crate) fn judge_by_proof(
    checker: &Checker<'_>,
    game: &Game,
    turns: &[Turn],
    budget: &Budget<'_>,
) -> Result<Verdicts, Flaw> {
    let position = game.position();
    let Some(entry) = checker.certificate.find(position.state())? else {
        return Ok(Verdicts::default());
    };
    let prospect = match entry.promise() {
        Promise::NoLoss => Prospect::Safe,
        Promise::Win if entry.rank() > turns_in_hand(game) => Prospect::SpoiledWin,
        Promise::Win => Prospect::Win,
    };
    let keeps = |turn| match checker.check_turn(position, entry, turn) {
        Err(Flaw::MissingReply(..) | Flaw::WrongLeaf(..) | Flaw::NoProgress(_)) => Ok(false),
        checked => checked.map(|()| true),
    };
    let mut game = game.clone();
    let judge = |&turn: &Turn| {
        let has_time = || !budget.is_spent() && !budget.has_used(0.5);
        let is_kept = turn.mv == entry.turn() || has_time() && keeps(turn)?;
        let is_spoiled = entry.promise() == Promise::Win && draws_at_once(&mut game, turn);
        let prospect = if is_kept && !is_spoiled { prospect } else { Prospect::Unproved };
        Ok((turn, Verdict { prospect, preference: -(entry.rank() as i32) }))
    };
    turns.iter().map(judge).collect()
}
