//! Answers the page's questions about rules and notation.
//!
//! The protocol's `query` commands give the same answers about the rules, but an outside engine
//! need not have them, and a click must not wait for an engine that is thinking.

use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::Profile;
use super::puzzles;
use super::records::{self, MAX_PGN_BYTES, MAX_TURNS, Tree};
use super::wire::{self, GameText, PointText, RuleSetText, SetupText, names};
use crate::notation::Fen;
use crate::rules::{Game, IllegalTurn, Position, Route, RuleSet};

/// A set-up can have millions of routes, and a click must not wait for them.
const MAX_COMPLETIONS: usize = 2000;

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
    Puzzles,
    Puzzle { variant: RuleSetText, fen: String },
}

/// What the page needs before it can show a game. A `chosen` rule set is the one that it opens with.
pub fn about(engine: &Profile, first_level: u8, chosen: Option<RuleSet>) -> Value {
    json!({
        "ruleSets": RuleSet::built_in().map(wire::rule_set).collect::<Vec<_>>(),
        "chosen": chosen.map(wire::rule_set),
        "engine": engine,
        "firstLevel": first_level,
        "maxPgnBytes": MAX_PGN_BYTES,
        "maxTurns": MAX_TURNS,
    })
}

pub fn answer(question: Question, about: &Value) -> anyhow::Result<Value> {
    Ok(match question {
        Question::About => about.clone(),
        Question::RuleSet { variant } => wire::rule_set(variant.0),
        Question::ReadRuleSet { file } => wire::rule_set(RuleSet::from_toml(&file)?),
        Question::ReadFen { variant, fen } => {
            wire::position(&Game::new(Position::from_fen(variant.0, &fen)?))
        }
        Question::WriteFen { variant, setup } => {
            Fen(variant.0.rules().board, &setup.into()).to_string().into()
        }
        Question::Next { variant, fen, route } => {
            next(&Position::from_fen(variant.0, &fen)?, &route.into())?
        }
        Question::Play { game, turn } => wire::step(&mut game.replay()?, &turn)?,
        Question::Replay { record } => record.replay()?,
        Question::ListPgn { text, variant } => records::list_pgn(&text, variant.0)?,
        Question::ReadPgn { text } => records::read_pgn(&text)?,
        Question::WritePgn { record } => record.shared()?.into(),
        Question::WriteSaved { record } => record.saved()?,
        Question::Puzzles => puzzles::lists(),
        Question::Puzzle { variant, fen } => puzzles::puzzle(Position::from_fen(variant.0, &fen)?)?,
    })
}

#[derive(Deserialize)]
pub struct RouteText {
    huff: Option<PointText>,
    path: Vec<PointText>,
}

impl From<RouteText> for Route {
    fn from(RouteText { huff, path }: RouteText) -> Route {
        Route { huff: huff.map(|man| man.0), path: path.into_iter().map(|point| point.0).collect() }
    }
}

/// The ways in which a half-entered turn can go on.
fn next(position: &Position, route: &Route) -> Result<Value, IllegalTurn> {
    let next = position.continuations(route)?;
    let mut captures = Vec::new();
    for &point in &next.points {
        let is_capture = match route.path.last() {
            Some(&from) => position.jumped(from, point).is_some(),
            None => {
                let landings = position.continuations(&route.longer(point))?.points;
                landings.into_iter().any(|to| position.jumped(point, to).is_some())
            }
        };
        captures.extend(is_capture.then_some(point));
    }
    Ok(json!({
        "complete": next.complete,
        "isPlacing": position.state().is_placing(position.rules()),
        "taken": names(&position.jumped_along(route)),
        "huffs": names(&next.huffs),
        "points": names(&next.points),
        "captures": names(&captures),
        "completions": completions(position, route)?,
    }))
}

/// Every whole route that begins with `prefix`; `None` if there are too many.
fn completions(position: &Position, prefix: &Route) -> Result<Option<Vec<Value>>, IllegalTurn> {
    let (mut whole, mut waiting) = (Vec::new(), vec![prefix.clone()]);
    while let Some(route) = waiting.pop() {
        let next = position.continuations(&route)?;
        waiting.extend(next.huffs.iter().map(|&man| Route { huff: Some(man), path: Vec::new() }));
        waiting.extend(next.points.iter().map(|&point| route.longer(point)));
        whole.extend(next.complete.then_some(route));
        if whole.len() > MAX_COMPLETIONS {
            return Ok(None);
        }
    }
    let shown = |route: &Route| {
        Ok(wire::turn_by(position.turn_along(route)?, &route.path, &position.jumped_along(route)))
    };
    whole.iter().map(shown).collect::<Result<_, _>>().map(Some)
}
