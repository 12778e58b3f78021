//! What a search finds.

use alquerque_engine::{self as core, Value};
use pyo3::prelude::*;

use crate::turn::Turn;
use crate::value_error;

pub fn as_number(value: Value) -> i8 {
    match value {
        Value::Loss => -1,
        Value::Draw => 0,
        Value::Win => 1,
    }
}

/// NaN if it is not known.
pub fn as_float(value: Option<Value>) -> f32 {
    value.map_or(f32::NAN, |value| as_number(value).into())
}

/// A position's worth to the side to move. Better scores compare greater.
#[pyclass(module = "alquerque", frozen, eq, ord, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub core::Score);

#[pymethods]
impl Score {
    #[new]
    #[pyo3(signature = (centipoints = 0, win_in = None, loss_in = None, word = None))]
    fn new(
        centipoints: i32,
        win_in: Option<u32>,
        loss_in: Option<u32>,
        word: Option<&str>,
    ) -> PyResult<Score> {
        Ok(Score(match (centipoints, win_in, loss_in, word) {
            (_, None, None, None) => core::Score::from_cp(centipoints),
            (0, Some(turns), None, None) => core::Score::WinIn(turns),
            (0, None, Some(turns), None) => core::Score::LossIn(turns),
            (0, None, None, Some(word)) => core::Score::from_word(word)
                .ok_or_else(|| value_error(format_args!("{word:?} names no value")))?,
            _ => return Err(value_error("give only one of centipoints, win_in, loss_in and word")),
        }))
    }

    /// The estimate, in which a man is about 100; None for a known win or loss.
    #[getter]
    fn centipoints(&self) -> Option<i32> {
        self.0.to_cp().filter(|_| self.0.table_value().is_none())
    }

    /// What is known in a word, such as "win", "cursed-win" or, for an estimate, "unknown".
    #[getter]
    fn word(&self) -> &'static str {
        self.0.word()
    }

    /// The turns of both sides within which the game is won, if the search has counted them.
    #[getter]
    fn win_in(&self) -> Option<u32> {
        if let core::Score::WinIn(turns) = self.0 { Some(turns) } else { None }
    }

    /// The same for a game that is lost.
    #[getter]
    fn loss_in(&self) -> Option<u32> {
        if let core::Score::LossIn(turns) = self.0 { Some(turns) } else { None }
    }

    /// 1 for a known win, 0 for a known draw and -1 for a known loss; else None.
    #[getter]
    fn value(&self) -> Option<i8> {
        self.0.value().map(as_number)
    }

    /// The centipoints, or infinity for a known win or loss.
    pub fn __float__(&self) -> f32 {
        let infinite = f32::from(self.value().unwrap_or(0)) * f32::INFINITY;
        self.centipoints().map_or(infinite, |points| points as f32)
    }

    fn __getnewargs__(&self) -> (i32, Option<u32>, Option<u32>, Option<&'static str>) {
        let draw = (self.0.value() == Some(Value::Draw)).then(|| self.word());
        (self.0.to_cp().unwrap_or(0), self.win_in(), self.loss_in(), draw)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Score {}>", self.0)
    }
}

/// The turns that a search expects, with their score and the depth that found them.
#[pyclass(module = "alquerque", frozen, get_all, from_py_object)]
#[derive(Clone)]
pub struct Line {
    score: Score,
    turns: Vec<Turn>,
    depth: u32,
}

#[pymethods]
impl Line {
    #[new]
    pub fn new(score: Score, turns: Vec<Turn>, depth: u32) -> Line {
        Line { score, turns, depth }
    }

    fn __getnewargs__(&self) -> (Score, Vec<Turn>, u32) {
        (self.score, self.turns.clone(), self.depth)
    }

    fn __repr__(&self) -> String {
        let turns: String = self.turns.iter().map(|turn| format!(" {}", turn.turn)).collect();
        format!("<Line {}:{turns}>", self.score.0)
    }
}

/// The turn to play, and the lines behind it, best first. `score` and `depth` are the best line's.
#[pyclass(module = "alquerque", frozen, get_all)]
pub struct SearchResult {
    turn: Turn,
    score: Score,
    depth: u32,
    nodes: u64,
    lines: Vec<Line>,
}

#[pymethods]
impl SearchResult {
    #[new]
    pub fn new(turn: Turn, lines: Vec<Line>, nodes: u64) -> PyResult<SearchResult> {
        let &Line { score, depth, .. } =
            lines.first().ok_or_else(|| value_error("there is no line"))?;
        Ok(SearchResult { turn, score, depth, nodes, lines })
    }

    fn __getnewargs__(&self) -> (Turn, Vec<Line>, u64) {
        (self.turn.clone(), self.lines.clone(), self.nodes)
    }

    fn __repr__(&self) -> String {
        format!("<SearchResult {}, {} at depth {}>", self.turn.turn, self.score.0, self.depth)
    }
}
