//! Asks the tables which turns of a position keep its value.

use anyhow::Result;

use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score};
use crate::rules::{Game, Position, Turn};
use crate::tablebase::{Tablebase, Value};

/// The value of a position and of each of its turns, under the rule set's limits.
pub(crate) struct Verdict {
    pub score: Score,
    pub turns: Vec<(Turn, Option<Score>)>,
}

impl Verdict {
    /// The turns that keep the value.
    pub fn right_turns(&self) -> Vec<Turn> {
        let value = self.score.likeliest_value();
        let keeps = |score: Option<Score>| score.and_then(Score::likeliest_value) == value;
        self.turns.iter().filter(|&&(_, score)| keeps(score)).map(|&(turn, _)| turn).collect()
    }
}

pub(crate) struct Judge<'a> {
    oracle: Oracle<'a>,
    table: ConversionTable,
    /// What it makes of a score, if that is good enough for a verdict.
    value_of: fn(Score) -> Option<Value>,
}

impl<'a> Judge<'a> {
    /// It gives a verdict only where every value is settled.
    pub fn new(tablebase: &'a Tablebase) -> Judge<'a> {
        let oracle = Oracle { tablebase, proof: None };
        Judge { oracle, table: ConversionTable::default(), value_of: Score::value }
    }

    /// It takes the tables' word for a win that no limit is quickly seen to cut short.
    pub fn trusting(tablebase: &'a Tablebase) -> Judge<'a> {
        Judge { value_of: Score::likeliest_value, ..Judge::new(tablebase) }
    }

    /// `None` if a limit is so near that something would take long to settle.
    pub fn verdict(&mut self, game: &Game) -> Result<Option<Verdict>> {
        let mut inquiry = Inquiry::new(&self.oracle, game, &mut self.table).briefly();
        let (score, turns) = (inquiry.score()?, inquiry.turn_scores()?);
        let is_settled = |score: &Option<Score>| score.and_then(self.value_of).is_some();
        let is_whole = is_settled(&score) && turns.iter().all(|(_, score)| is_settled(score));
        Ok(score.filter(|_| is_whole).map(|score| Verdict { score, turns }))
    }

    /// The best of the turns whose values are settled, though those of others may not be.
    pub fn sure_turns(&mut self, game: &Game) -> Result<Vec<Turn>> {
        let turns = Inquiry::new(&self.oracle, game, &mut self.table).briefly().turn_scores()?;
        let values = turns.into_iter().filter_map(|(turn, score)| Some((turn, score?.value()?)));
        let values: Vec<_> = values.collect();
        let best = values.iter().map(|&(_, value)| value).max();
        let keeping = values.into_iter().filter(|&(_, value)| Some(value) == best);
        Ok(keeping.map(|(turn, _)| turn).collect())
    }

    /// A verdict, but only for a plain win or draw that at most `most` turns keep.
    pub fn narrow_verdict(&mut self, position: Position, most: usize) -> Result<Option<Verdict>> {
        // Most positions fail at a few look-ups, which ignore the limits.
        let (tables, state) = (self.oracle.tablebase, position.state());
        let (value, mut right) = (tables.value(state)?, 0);
        if value == Value::Loss {
            return Ok(None);
        }
        for turn in position.turns() {
            right += usize::from(tables.turn_value(state, turn.mv)? == Some(value));
            if right > most {
                return Ok(None);
            }
        }
        Ok(self.verdict(&Game::new(position))?.filter(|verdict| {
            verdict.score.likeliest_value() == Some(value) && verdict.right_turns().len() <= most
        }))
    }
}
