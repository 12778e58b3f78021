//! The commands that start a search.

use std::fmt::Write;
use std::time::Duration;

use super::Dialect;
use crate::rules::{Game, Position, Turn};

/// Both clocks, White's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clocks {
    pub remaining: [Duration; 2],
    pub increment: [Duration; 2],
}

/// The limits of a search. With none, it runs until it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub clocks: Option<Clocks>,
    pub movetime: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// The turns to choose among; empty for all.
    pub searchmoves: Vec<Turn>,
}

impl Go {
    pub(super) fn command(&self, dialect: Dialect) -> String {
        // Many engines read a time of zero as no limit.
        let positive = |time: Duration| time.as_millis().max(1);
        let mut limits = Vec::new();
        if let Some(Clocks { remaining, increment }) = self.clocks {
            let names = match dialect {
                Dialect::Ugi => ["p1time", "p2time", "p1inc", "p2inc"],
                Dialect::Uci => ["wtime", "btime", "winc", "binc"],
            };
            let values =
                remaining.map(positive).into_iter().chain(increment.map(|i| i.as_millis()));
            limits.extend(names.into_iter().zip(values));
        }
        limits.extend(self.movetime.map(|time| ("movetime", positive(time))));
        limits.extend(self.nodes.map(|nodes| ("nodes", nodes.into())));
        limits.extend(self.depth.map(|depth| ("depth", depth.into())));

        let mut line = String::from(if limits.is_empty() { "go infinite" } else { "go" });
        for (name, value) in limits {
            _ = write!(line, " {name} {value}");
        }
        append_turns(&mut line, "searchmoves", &self.searchmoves);
        line
    }
}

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
            let line = if start == Position::start(start.variant()) {
                "position startpos".to_owned()
            } else {
                format!("position fen {start}")
            };
            *self = PositionCommand { start: Some(start), turns: Vec::new(), line };
        }
        let added = &game.turns()[self.turns.len()..];
        append_turns(&mut self.line, if self.turns.is_empty() { "moves" } else { "" }, added);
        self.turns.extend(added);
        &self.line
    }
}

fn append_turns(line: &mut String, heading: &str, turns: &[Turn]) {
    if !turns.is_empty() && !heading.is_empty() {
        line.extend([" ", heading]);
    }
    for turn in turns {
        _ = write!(line, " {turn:#}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn clocks_are_named_by_the_dialect_and_never_zero() {
        let remaining = [Duration::ZERO, Duration::from_secs(2)];
        let clocks = Some(Clocks { remaining, increment: [Duration::ZERO; 2] });
        let go = Go { clocks, ..Go::default() };
        assert_eq!(go.command(Dialect::Ugi), "go p1time 1 p2time 2000 p1inc 0 p2inc 0");
        assert_eq!(go.command(Dialect::Uci), "go wtime 1 btime 2000 winc 0 binc 0");
        assert_eq!(Go::default().command(Dialect::Uci), "go infinite");
    }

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
