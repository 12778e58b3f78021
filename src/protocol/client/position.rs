use std::fmt::Write;

use crate::rules::{Game, Position, Turn};

/// The `position` command, kept from turn to turn so that each turn is spelled only once.
#[derive(Default)]
pub(super) struct PositionCommand {
    start: Option<Position>,
    turns: Vec<Turn>,
    line: String,
}

impl PositionCommand {
    pub fn of(&mut self, game: &Game) -> &str {
        let start = *game.start();
        if self.start != Some(start) || !game.turns().starts_with(&self.turns) {
            let line = if start == start.rule_set().start() {
                "position startpos".to_owned()
            } else {
                format!("position fen {start}")
            };
            *self = PositionCommand { start: Some(start), turns: Vec::new(), line };
        }
        for &turn in &game.turns()[self.turns.len()..] {
            let heading = if self.turns.is_empty() { " moves" } else { "" };
            _ = write!(self.line, "{heading} {turn:#}");
            self.turns.push(turn);
        }
        &self.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn the_position_follows_a_game_forward_and_back() {
        let mut command = PositionCommand::default();
        let mut game = Game::new(Position::start(Variant::Forced));
        for (turn, moves) in [("c2c3", "c2c3"), ("c4c2", "c2c3 c4c2")] {
            game.push(game.position().parse_turn(turn).unwrap());
            assert_eq!(command.of(&game), format!("position startpos moves {moves}"));
        }
        let set_up = Game::new(*game.position());
        game.undo();
        assert_eq!(command.of(&game), "position startpos moves c2c3");
        assert_eq!(command.of(&set_up), format!("position fen {}", set_up.start()));
    }
}
