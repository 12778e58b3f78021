//! The record of the game that XBoard shows, which may be stepped through and played on from anywhere.

use super::{ENGINE_NAME, XboardHost};
use crate::notation::pgn::{GameResult, NodeId, Record};
use crate::rules::{Game, Side};

#[derive(Default)]
pub(in crate::protocol) struct Journal {
    /// What was last saved.
    record: Option<Record>,
    /// Whether a turn has been played since.
    is_behind: bool,
    /// Whether the engine has played White, and Black.
    has_played: [bool; 2],
    opponent: Option<String>,
    /// Whether the opponent is another process of this engine, which keeps the same game.
    has_twin: bool,
    is_on_file: bool,
    has_failed: bool,
}

impl Journal {
    pub fn note_turn(&mut self) {
        self.is_behind = true;
    }

    pub fn note_side(&mut self, side: Side) {
        self.has_played[side as usize] = true;
    }

    pub fn note_opponent(&mut self, name: String, is_engine: bool) {
        self.has_twin = is_engine && name == ENGINE_NAME;
        self.opponent = Some(name);
    }

    /// Saves the turns that are new, and a `verdict` that is not on the board, with its reason.
    /// Only a game's first failure is an error, since each would interrupt the player.
    pub fn keep(
        &mut self,
        game: &Game,
        verdict: Option<(GameResult, &str)>,
        host: &mut dyn XboardHost,
    ) -> Result<(), String> {
        let is_due = std::mem::take(&mut self.is_behind) || verdict.is_some();
        let is_left_to_twin =
            self.has_twin && !self.has_played[Side::White as usize] && self.record.is_none();
        if !is_due || is_left_to_twin || game.turns().is_empty() {
            return Ok(());
        }
        let earlier =
            self.record.take().filter(|record| record.position(NodeId::ROOT) == game.start());
        let mut record = match earlier {
            Some(record) if record.result == GameResult::Unknown => record,
            Some(record) if record.game().turns().starts_with(game.turns()) => {
                self.record = Some(record);
                return Ok(());
            }
            // A finished game stays as it ended.
            _ => {
                self.is_on_file = false;
                Record::new(game)
            }
        };
        let end = make_main_line(&mut record, game);
        let outcome = game.outcome().map(|end| (GameResult::of(end.winner), end.to_string()));
        if let Some((result, reason)) =
            outcome.or(verdict.map(|(result, why)| (result, why.into())))
        {
            // What followed was taken back.
            record.children(end).to_vec().into_iter().for_each(|node| record.remove(node));
            record.result = result;
            record.set_tag("Reason", reason);
        }
        self.name_players(&mut record);
        let kept = host.keep(&record, !self.is_on_file);
        (self.record, self.is_on_file) = (Some(record), true);
        kept.or_else(|cause| match std::mem::replace(&mut self.has_failed, true) {
            true => Ok(()),
            false => Err(cause),
        })
    }

    fn name_players(&self, record: &mut Record) {
        for (tag, has_played) in ["White", "Black"].into_iter().zip(self.has_played) {
            if let Some(name) = has_played.then_some(ENGINE_NAME).or(self.opponent.as_deref()) {
                record.set_tag(tag, name);
            }
        }
    }
}

/// Turns that were taken back stay as variations. Returns the game's last node.
fn make_main_line(record: &mut Record, game: &Game) -> NodeId {
    game.turns().iter().fold(NodeId::ROOT, |parent, &turn| {
        let mut children = record.children(parent).iter().copied();
        let known = children.find(|&child| record.turn(child) == Some(turn));
        let node = known.unwrap_or_else(|| record.push(parent, turn));
        record.promote(node);
        node
    })
}
