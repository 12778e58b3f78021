//! Counts how often an engine's turn gives away the value of a position.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Limit, Player};
use crate::exercises::Suite;
use crate::protocol::Go;

/// How an engine did on a suite, at one limit.
#[derive(Default)]
pub(crate) struct Marks {
    pub errors: usize,
    /// Of all its searches.
    pub time: Duration,
}

impl Player {
    /// Each position is a new game. `limit` is for one turn, and so no clock.
    pub fn examine(&self, suite: &Suite, limit: Limit) -> Result<Marks> {
        let (mut go, mut patience) = (Go::default(), Duration::from_secs(10));
        match limit {
            Limit::Nodes(nodes) => go.nodes = Some(nodes),
            Limit::Depth(depth) => go.depth = Some(depth),
            Limit::MoveTime(time) | Limit::Clock { base: time, .. } => {
                (go.move_time, patience) = (Some(time), patience + time);
            }
        }
        let (mut client, mut marks) = (self.launch(suite.rule_set)?, Marks::default());
        for (game, right_turns) in &suite.positions {
            let position = game.position();
            let failure = |what| anyhow!("in {position}, the engine {:?} {what}", self.name);
            let reply = client.new_game().and_then(|()| {
                client.go(game, &go);
                client.best_move(patience + limit.default_margin(), |_| {})
            });
            let reply = reply.map_err(|error| failure(error.to_string()))?;
            let turn = position.parse_turn(&reply.text);
            let turn = turn.map_err(|error| failure(format!("gave no legal turn: {error}")))?;
            marks.errors += usize::from(!right_turns.contains(&turn));
            marks.time += reply.elapsed;
        }
        Ok(marks)
    }
}
