//! Answers about the game that stands, so that a client needs no rules of its own.

use crate::engine::Tablebases;
use crate::knowledge::{Score, word_for};
use crate::notation::{TurnError, parse_route};
use crate::protocol::command::Query;
use crate::rules::{Continuations, Game, Side};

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
        Query::Values => return Ok(turn_words(game, tablebases, plain_word)),
        Query::Scores => return Ok(turn_words(game, tablebases, |score| word_for(score).into())),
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

fn turn_words(
    game: &Game,
    tablebases: &Tablebases,
    word: fn(Option<Score>) -> String,
) -> Vec<String> {
    let scores = tablebases.turn_scores(game).into_iter();
    let mut pairs: Vec<_> =
        scores.map(|(turn, score)| [format!("{turn:#}"), word(score)]).collect();
    pairs.sort_unstable();
    pairs.concat()
}

fn plain_word(score: Option<Score>) -> String {
    score.and_then(Score::value).map_or_else(|| word_for(None).into(), |value| value.to_string())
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
