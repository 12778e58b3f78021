//! Answers about the game that stands, so that a client needs no rules of its own.

use crate::engine::Tablebases;
use crate::notation::{TurnError, parse_route};
use crate::protocol::command::Query;
use crate::rules::{Continuations, Game, Side};
use crate::tablebase::Value;

/// The words that follow `response`.
pub(super) fn answer(
    game: &Game,
    tablebases: &Tablebases,
    query: &Query,
) -> Result<Vec<String>, TurnError> {
    let (position, outcome) = (game.position(), game.outcome());
    let word = match query {
        Query::WhiteToMove => (position.side_to_move() == Side::White).to_string(),
        Query::GameOver => outcome.is_some().to_string(),
        Query::Result => String::from(match outcome.map(|outcome| outcome.winner) {
            Some(Some(Side::White)) => "p1win",
            Some(Some(Side::Black)) => "p2win",
            Some(None) => "draw",
            None => "none",
        }),
        Query::Fen => position.to_string(),
        Query::Reason => outcome.map_or_else(|| "none".to_owned(), |outcome| outcome.to_string()),
        Query::Moves => return Ok(legal_turns(game)),
        Query::Values | Query::Scores => return Ok(turn_values(game, tablebases)),
        Query::Next { prefix } => return next_points(game, prefix),
    };
    Ok(vec![word])
}

fn legal_turns(game: &Game) -> Vec<String> {
    let turns = if game.outcome().is_none() { game.position().turns() } else { Vec::new() };
    let mut spellings: Vec<_> = turns.iter().map(|turn| format!("{turn:#}")).collect();
    spellings.sort_unstable();
    spellings
}

fn turn_values(game: &Game, tablebases: &Tablebases) -> Vec<String> {
    let values = tablebases.turn_values(game).into_iter();
    let mut pairs: Vec<_> = values.map(|(turn, value)| (format!("{turn:#}"), value)).collect();
    pairs.sort_unstable();
    let words = |(turn, value): (String, Option<Value>)| {
        [turn, value.map_or_else(|| "unknown".to_owned(), |value| value.to_string())]
    };
    pairs.into_iter().flat_map(words).collect()
}

fn next_points(game: &Game, prefix: &str) -> Result<Vec<String>, TurnError> {
    let route = parse_route(prefix)?;
    let next = match game.outcome() {
        Some(_) => Ok(Continuations::default()),
        None => game.position().continuations(&route),
    };
    let next = next.map_err(|refusal| TurnError::Illegal(prefix.to_owned(), refusal))?;
    let mut words = vec![String::from(if next.complete { "complete" } else { "incomplete" })];
    words.extend(next.huffs.into_iter().map(|man| format!("x{man}")));
    words.extend(next.points.into_iter().map(|point| point.to_string()));
    Ok(words)
}
