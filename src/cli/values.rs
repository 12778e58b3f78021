//! Exact values as `solve` and `tables probe` print them.

use crate::knowledge::{Score, word_for};
use crate::rules::{Position, Turn};

/// The position, its value and the turns that keep it, with tabs between.
pub fn value_line(
    position: &Position,
    score: Option<Score>,
    turns: &[(Turn, Option<Score>)],
) -> String {
    let keeps = |turn: &Option<Score>| {
        score.zip(*turn).is_some_and(|(score, turn)| turn.bounds() == score.bounds())
    };
    let keeping = turns.iter().filter(|(_, turn)| keeps(turn)).map(|(turn, _)| turn.to_string());
    format!("{position}\t{}\t{}", word_for(score), sorted(keeping))
}

/// With spaces between.
pub fn sorted(words: impl IntoIterator<Item = String>) -> String {
    let mut words = Vec::from_iter(words);
    words.sort_unstable();
    words.join(" ")
}
