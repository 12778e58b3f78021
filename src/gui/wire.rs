//! Games and results as the page and the server pass them to each other.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::notation::pgn::GameResult;
use crate::rules::{Game, Position, RuleSet, Side, Turn};

const MAX_TURNS: usize = 5000;

#[derive(Deserialize)]
pub struct GameText {
    variant: String,
    start: String,
    turns: Vec<String>,
}

impl GameText {
    pub fn replay(&self) -> anyhow::Result<Game> {
        check_length(self.turns.len())?;
        let mut game = Game::new(self.variant.parse::<RuleSet>()?.parse_fen(&self.start)?);
        for text in &self.turns {
            let unspaced: String = text.split_whitespace().collect();
            game.push(game.position().parse_turn(&unspaced)?);
        }
        Ok(game)
    }
}

pub fn check_length(turns: usize) -> anyhow::Result<()> {
    ensure!(turns <= MAX_TURNS, "the board takes games of up to {MAX_TURNS} turns");
    Ok(())
}

/// A game with every position in it: `query fen` after each turn, then `result` and `reason`.
pub fn line(game: &Game) -> Value {
    let positions = game.earlier().iter().chain([game.position()]);
    json!({
        "variant": game.start().rule_set().name(),
        "start": game.start().to_string(),
        "turns": spelled(game.turns()),
        "fens": positions.map(Position::to_string).collect::<Vec<_>>(),
        "result": game.outcome().map(|end| Verdict::new(end.winner, end.to_string())),
    })
}

pub fn spelled(turns: &[Turn]) -> Vec<String> {
    turns.iter().map(Turn::to_string).collect()
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Winner {
    White,
    Black,
}

/// How a game ended, on the board or off it.
#[derive(Deserialize, Serialize)]
pub struct Verdict {
    winner: Option<Winner>,
    pub reason: String,
}

impl Verdict {
    pub fn new(winner: Option<Side>, reason: String) -> Verdict {
        Verdict { winner: winner.map(|side| [Winner::White, Winner::Black][side as usize]), reason }
    }

    pub fn result(&self) -> GameResult {
        GameResult::of(self.winner.map(|winner| [Side::White, Side::Black][winner as usize]))
    }
}
