//! The built-in puzzles, as the page asks for them.

use serde_json::{Map, Value, json};

use crate::puzzle::{Alternative, Difficulty, Puzzle, Step, built_in, built_in_lines};
use crate::rules::{Position, RuleSet, Turn};

/// The FENs in order, by rule set and then by difficulty.
pub fn lists() -> Value {
    let list = |rule_set, difficulty: Difficulty| {
        let fens = built_in(rule_set, difficulty).map(|(fen, _)| fen);
        (difficulty.word().to_owned(), fens.collect())
    };
    let lists = |rule_set: RuleSet| {
        let lists = Difficulty::ALL.map(|difficulty| list(rule_set, difficulty));
        (rule_set.to_string(), Value::Object(Map::from_iter(lists)))
    };
    let stocked = RuleSet::built_in().filter(|&rule_set| built_in_lines(rule_set).next().is_some());
    Value::Object(stocked.map(lists).collect())
}

/// The puzzle that begins at a position; null if none does.
pub fn puzzle(position: Position) -> anyhow::Result<Value> {
    let (rule_set, wanted) = (position.rule_set(), position.to_string());
    let mut numbered =
        Difficulty::ALL.into_iter().flat_map(|difficulty| built_in(rule_set, difficulty).zip(1..));
    let Some(((_, line), number)) = numbered.find(|((fen, _), _)| *fen == wanted) else {
        return Ok(Value::Null);
    };
    let puzzle = Puzzle::read(rule_set, line)?;
    Ok(json!({
        "task": puzzle.task(),
        "value": puzzle.value.to_string(),
        "difficulty": puzzle.difficulty.word(),
        "number": number,
        "steps": puzzle.steps.iter().map(step).collect::<Value>(),
    }))
}

fn step(Step { turn, reply, others }: &Step) -> Value {
    let other = |Alternative { turn, value, refutation }: &Alternative| {
        let refutation: Value = refutation.iter().map(Turn::to_string).collect();
        (turn.to_string(), json!({ "value": value.to_string(), "refutation": refutation }))
    };
    let others: Map<_, _> = others.iter().map(other).collect();
    json!({ "turn": turn.to_string(), "reply": reply.map(|turn| turn.to_string()), "others": others })
}
