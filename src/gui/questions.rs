//! Answers the page's questions about rules and notation.
//!
//! The protocol's `query` commands give the same answers about the rules, but an outside engine
//! need not have them, and a click must not wait for an engine that is thinking.

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::driver::Profile;
use super::message::MAX_MESSAGE_BYTES;
use super::wire::{self, GameText, Verdict};
use crate::board::Point;
use crate::notation::parse_route;
use crate::notation::pgn::{GameResult, NodeId, Reader, Record};
use crate::rules::RuleSet;

/// Leaves room for JSON's escapes.
const MAX_PGN_BYTES: usize = MAX_MESSAGE_BYTES / 8;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    About,
    Replay { game: GameText },
    Next { variant: String, fen: String, prefix: String },
    ReadPgn { text: String, variant: String },
    WritePgn { game: GameText, white: String, black: String, result: Option<Verdict> },
}

/// What the page needs before it can show a game.
pub fn about(engine: &Profile, first_level: u8) -> Value {
    let start = |variant: RuleSet| (variant.to_string(), variant.start().to_string().into());
    let starts: Map<String, Value> = RuleSet::built_in().map(start).collect();
    json!({
        "starts": starts,
        "engine": engine,
        "firstLevel": first_level,
        "maxPgnBytes": MAX_PGN_BYTES,
    })
}

pub fn answer(question: Question, about: &Value) -> anyhow::Result<Value> {
    match question {
        Question::About => Ok(about.clone()),
        Question::Replay { game } => Ok(wire::line(&game.replay()?)),
        Question::Next { variant, fen, prefix } => {
            let position = variant.parse::<RuleSet>()?.parse_fen(&fen)?;
            let next = position.continuations(&parse_route(&prefix)?)?;
            let (huffs, points) = (names(next.huffs), names(next.points));
            Ok(json!({ "complete": next.complete, "huffs": huffs, "points": points }))
        }
        Question::ReadPgn { text, variant } => read_pgn(&text, variant.parse()?),
        Question::WritePgn { game, white, black, result } => {
            let mut record = Record::new(&game.replay()?);
            record.set_tag("White", white);
            record.set_tag("Black", black);
            if let Some(verdict) = result {
                record.result = verdict.result();
                let last = record.main_line().last().unwrap_or(NodeId::ROOT);
                record.note_mut(last).comment = verdict.reason;
            }
            Ok(record.to_string().into())
        }
    }
}

fn names(points: Vec<Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

fn read_pgn(text: &str, likeliest: RuleSet) -> anyhow::Result<Value> {
    ensure!(text.len() <= MAX_PGN_BYTES, "a PGN may have {MAX_PGN_BYTES} bytes at most");
    let mut records = Reader::new(text.as_bytes(), likeliest);
    let record = records.next().context("the PGN holds no game")??;
    let game = record.game();
    wire::check_length(game.turns().len())?;
    let player = |side| record.tag(side).filter(|name| !matches!(*name, "" | "?")).unwrap_or(side);
    let verdict = match record.result {
        _ if game.outcome().is_some() => None,
        GameResult::Win(side) => Some((Some(side), format!("{side} wins: so the record says"))),
        GameResult::Draw => Some((None, "Draw: so the record says".to_owned())),
        GameResult::Unknown => None,
    };
    Ok(json!({
        "line": wire::line(&game),
        "white": player("White"),
        "black": player("Black"),
        "result": verdict.map(|(winner, reason)| Verdict::new(winner, reason)),
        "more": records.next().is_some(),
    }))
}
