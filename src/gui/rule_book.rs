//! A rule set as the page shows it: its board, and its rules in words.

use serde_json::{Value, json};

use super::wire::{self, PointText, RuleSetText, names};
use crate::board::Point;
use crate::rules::{Game, Position, RuleSet};

pub fn describe(rule_set: RuleSet) -> Value {
    let place = |at: Point| json!({ "name": PointText(at), "file": at.file(), "rank": at.rank() });
    let paragraphs = rule_set
        .paragraphs()
        .into_iter()
        .map(|(title, text)| json!({ "title": title, "text": text }));
    let points = rule_set.points().count();
    json!({
        "variant": RuleSetText(rule_set),
        "name": rule_set.name(),
        "summary": format!("{} on {points} points. {}", rule_set.armies(), rule_set.summary()),
        "rules": paragraphs.collect::<Vec<_>>(),
        "capturing": rule_set.capture_word(),
        "points": rule_set.points().map(place).collect::<Vec<_>>(),
        "lines": rule_set.lines().map(names).collect::<Vec<_>>(),
        "start": wire::position(&Game::new(Position::start(rule_set))),
    })
}
