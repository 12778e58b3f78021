//! What the tables say about the turns of a position.

use std::ops::Neg;

use super::{Tablebase, TablebaseError, Value};
use crate::rules::{Move, State};

impl Tablebase {
    /// The value of a turn to the side that plays it, if the tables cover where it leads.
    pub fn turn_value(&self, state: &State, turn: Move) -> Result<Option<Value>, TablebaseError> {
        let next = state.after(self.rules(), turn);
        self.covers(&next).then(|| self.value(&next).map(Value::neg)).transpose()
    }

    /// For a turn that wins or loses: the turns until a man leaves the board, this one included,
    /// when the winner hurries and the loser delays. `None` without the file of distances.
    pub fn turn_distance(
        &self,
        state: &State,
        turn: Move,
        value: Value,
    ) -> Result<Option<u32>, TablebaseError> {
        if turn.is_irreversible() {
            return Ok(Some(1));
        }
        let next = state.after(self.rules(), turn);
        Ok(self.distance(&next, -value)?.map(|turns| turns + 1))
    }

    /// The same for a state, given its value.
    pub fn distance(&self, state: &State, value: Value) -> Result<Option<u32>, TablebaseError> {
        match value {
            Value::Win => self.win_distance(state),
            Value::Draw => Ok(None),
            Value::Loss => self.loss_distance(state),
        }
    }

    /// Only losses have their distance stored: a win's is that of its quickest winning turn.
    fn win_distance(&self, state: &State) -> Result<Option<u32>, TablebaseError> {
        let mut turns = self.moves(state);
        turns.sort_by_key(|turn| !turn.is_irreversible());
        let mut quickest = None;
        for turn in turns {
            if quickest != Some(1) && self.turn_value(state, turn)? == Some(Value::Win) {
                let Some(distance) = self.turn_distance(state, turn, Value::Win)? else {
                    return Ok(None);
                };
                quickest = Some(quickest.unwrap_or(distance).min(distance));
            }
        }
        Ok(quickest)
    }

    /// Of the turns of a covered state: how many lose, and how many there are.
    pub fn count_losing_turns(&self, state: &State) -> Result<(u32, u32), TablebaseError> {
        let (turns, mut losing) = (self.moves(state), 0);
        for &turn in &turns {
            losing += u32::from(self.turn_value(state, turn)? == Some(Value::Loss));
        }
        Ok((losing, turns.len() as u32))
    }

    pub(super) fn moves(&self, state: &State) -> Vec<Move> {
        let mut turns = Vec::new();
        state.for_each_turn(self.rules(), |turn| turns.push(turn));
        turns
    }
}
