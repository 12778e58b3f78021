use std::hash::{Hash, Hasher};

use alquerque_engine::{self as core, Position};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::game::Game;
use crate::{names, value_error};

/// One player's whole turn: an optional huff, then a step or a capture; or a placement.
#[pyclass(module = "alquerque", frozen, eq, hash, from_py_object)]
#[derive(Clone)]
pub struct Turn {
    pub turn: core::Turn,
    /// Where it is known to be legal.
    pub position: Position,
}

impl Turn {
    /// The argument `turn`, a `Turn` or its text, if that is legal in `position`.
    pub fn legal_in(position: &Position, turn: &Bound<'_, PyAny>) -> PyResult<Turn> {
        let turn = match turn.cast::<Turn>().map(Bound::get) {
            Ok(known) if known.position == *position => Ok(known.turn),
            Ok(other) => position.parse_turn(&other.turn.to_string()),
            Err(_) => position.parse_turn(&turn.cast::<PyString>()?.to_string_lossy()),
        };
        Ok(Turn { turn: turn.map_err(value_error)?, position: *position })
    }

    /// Turns that are legal one after another.
    pub fn line(start: Position, turns: &[core::Turn]) -> Vec<Turn> {
        let play = |position: &mut Position, &turn| {
            Some(Turn { turn, position: std::mem::replace(position, position.after(turn)) })
        };
        turns.iter().scan(start, play).collect()
    }
}

impl PartialEq for Turn {
    fn eq(&self, other: &Turn) -> bool {
        self.turn == other.turn
    }
}

impl Hash for Turn {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.turn.hash(hasher);
    }
}

#[pymethods]
impl Turn {
    /// Reads a turn that is legal in the game's present position, in either spelling.
    #[new]
    fn new(game: &Game, text: &Bound<'_, PyAny>) -> PyResult<Turn> {
        Turn::legal_in(game.position(), text)
    }

    /// The man removed by a huff.
    #[getter]
    fn huff(&self) -> Option<String> {
        self.turn.huff().map(|man| man.to_string())
    }

    /// The point on which a man from the hand is put, if that is the turn.
    #[getter]
    fn placed(&self) -> Option<String> {
        self.turn.placed().map(|point| point.to_string())
    }

    /// The moving man's origin and every point that it lands on, or the one where a man is placed.
    #[getter]
    fn path(&self) -> Vec<String> {
        names(self.turn.path())
    }

    /// The men jumped, in the order jumped.
    #[getter]
    fn captured(&self) -> Vec<String> {
        names(self.turn.jumped())
    }

    /// The protocol's spelling, such as c2c3.
    fn ugi(&self) -> String {
        format!("{:#}", self.turn)
    }

    fn __str__(&self) -> String {
        self.turn.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Turn {}>", self.turn)
    }

    fn __getnewargs__(&self) -> (Game, String) {
        (Game::of(self.position, []), self.ugi())
    }
}
