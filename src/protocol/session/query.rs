//! Answers about the game that stands, so that a client needs no rules of its own.

use crate::board::{Circle, Point};
use crate::engine::Tablebases;
use crate::knowledge::{Score, word_for};
use crate::notation::{TurnError, parse_route};
use crate::protocol::command::Query;
use crate::rules::{Continuations, Game, Position, RuleSet, Side};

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
        Query::Board => return Ok(board(position.rule_set())),
        Query::Turn { text } => return turn(position, text),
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

fn board(rule_set: RuleSet) -> Vec<String> {
    let quoted = |side| rule_set.side_name(side).replace('\\', r"\\").replace('"', r#"\""#);
    let sides = format!(r#"white "{}" black "{}""#, quoted(Side::White), quoted(Side::Black));
    let point = |point| rule_set.drawn_at(point).map(|[x, y]| format!("point {point} {x} {y}"));
    let line = |points: &[Point]| match rule_set.circle(points) {
        Some(Circle { centre: [x, y], radius, .. }) => {
            let [x, y, radius] = [x, y, radius].map(rounded);
            format!("circle {x} {y} {radius}{}", names(points))
        }
        None => format!("line{}", names(points)),
    };
    [sides]
        .into_iter()
        .chain(rule_set.points().filter_map(point))
        .chain(rule_set.lines().map(line))
        .collect()
}

/// Without the noise of arithmetic, and never -0.
fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}

fn names(points: &[Point]) -> String {
    points.iter().map(|point| format!(" {point}")).collect()
}

/// A capture goes by the route that the client wrote, if it wrote a whole one.
fn turn(position: &Position, text: &str) -> Result<Vec<String>, TurnError> {
    let (turn, written) = (position.parse_turn(text)?, parse_route(text)?);
    let route = if position.turn_along(&written).is_ok() { written } else { turn.route() };
    let taken: Vec<_> = route.huff.into_iter().chain(position.jumped_along(&route)).collect();
    Ok(vec![format!("takes{} route{}", names(&taken), names(&route.path))])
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
