//! Answers the page's questions about rules and notation.
//!
//! The protocol's `query` commands give the same answers about the rules, but an outside engine
//! need not have them, and a click must not wait for an engine that is thinking.

use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::Profile;
use super::records::{self, MAX_PGN_BYTES, MAX_TURNS, Tree};
use super::routes::{self, RouteText};
use super::rule_book::describe;
use super::wire::{self, GameText, RuleSetText, SetupText};
use crate::notation::Fen;
use crate::rules::{Game, Position, RuleSet};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    About,
    RuleSet { variant: RuleSetText },
    ReadRuleSet { file: String },
    ReadFen { variant: RuleSetText, fen: String },
    WriteFen { variant: RuleSetText, setup: SetupText },
    Next { variant: RuleSetText, fen: String, route: RouteText },
    Play { game: GameText, turn: String },
    Replay { record: Tree },
    ListPgn { text: String, variant: RuleSetText },
    ReadPgn { text: String },
    WritePgn { record: Tree },
    WriteSaved { record: Tree },
}

/// What the page needs before it can show a game. A `chosen` rule set is the one that it opens with.
pub fn about(engine: &Profile, first_level: u8, chosen: Option<RuleSet>) -> Value {
    json!({
        "ruleSets": RuleSet::built_in().map(describe).collect::<Vec<_>>(),
        "chosen": chosen.map(describe),
        "engine": engine,
        "firstLevel": first_level,
        "maxPgnBytes": MAX_PGN_BYTES,
        "maxTurns": MAX_TURNS,
    })
}

pub fn answer(question: Question, about: &Value) -> anyhow::Result<Value> {
    Ok(match question {
        Question::About => about.clone(),
        Question::RuleSet { variant } => describe(variant.0),
        Question::ReadRuleSet { file } => describe(RuleSet::from_toml(&file)?),
        Question::ReadFen { variant, fen } => {
            wire::position(&Game::new(Position::from_fen(variant.0, &fen)?))
        }
        Question::WriteFen { variant, setup } => {
            Fen(variant.0.rules().board, &setup.into()).to_string().into()
        }
        Question::Next { variant, fen, route } => {
            routes::next(&Position::from_fen(variant.0, &fen)?, &route.into())?
        }
        Question::Play { game, turn } => wire::step(&mut game.replay()?, &turn)?,
        Question::Replay { record } => record.replay()?,
        Question::ListPgn { text, variant } => records::list_pgn(&text, variant.0)?,
        Question::ReadPgn { text } => records::read_pgn(&text)?,
        Question::WritePgn { record } => record.shared()?.into(),
        Question::WriteSaved { record } => record.saved()?,
    })
}
