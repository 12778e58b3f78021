use std::io::Cursor;

use alquerque_engine::Side;
use alquerque_engine::pgn::{self, GameResult, Glyph, NodeId};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::game::Game;
use crate::rule_set::Variant;
use crate::turn::Turn;
use crate::{in_range, value_error, warn};

const RESULTS: [GameResult; 4] = [
    GameResult::Win(Side::White),
    GameResult::Win(Side::Black),
    GameResult::Draw,
    GameResult::Unknown,
];
/// The tags that are written from the rest of a record.
const DERIVED_TAGS: [&str; 5] = ["Result", "Variant", "VariantRules", "SetUp", "FEN"];

/// The games of a PGN text, one at a time. `name` begins its errors and warnings.
#[pyclass(module = "alquerque.pgn")]
pub struct Reader {
    reader: pgn::Reader<Cursor<Vec<u8>>>,
    name: String,
}

#[pymethods]
impl Reader {
    #[new]
    fn new(text: &Bound<'_, PyAny>, variant: Variant, name: String) -> PyResult<Reader> {
        let bytes = match text.cast::<PyString>() {
            Ok(text) => text.to_str()?.into(),
            Err(_) => text.extract::<&[u8]>()?.into(),
        };
        Ok(Reader { reader: pgn::Reader::new(Cursor::new(bytes), variant.0), name })
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        let Some(record) = self.reader.next() else { return Ok(None) };
        let record = record.map_err(|error| value_error(format_args!("{}{error}", self.name)))?;
        for warning in self.reader.warnings() {
            warn(py, format_args!("{}{warning}", self.name))?;
        }
        Record::of(py, record).map(Some)
    }
}

/// One game with its tags, comments, marks and variations. str() writes it as PGN.
#[pyclass(module = "alquerque.pgn")]
pub struct Record {
    /// Its tags are as they were read, among them any that came twice.
    record: pgn::Record,
    /// The tags, to read and change. Result, Variant and FEN follow from the rest of the record.
    #[pyo3(get)]
    tags: Py<PyDict>,
}

impl Record {
    fn of(py: Python<'_>, record: pgn::Record) -> PyResult<Record> {
        let tags = PyDict::new(py);
        for (name, value) in &record.tags {
            if !tags.contains(name)? {
                tags.set_item(name, value)?;
            }
        }
        Ok(Record { record, tags: tags.unbind() })
    }

    /// A tag that came twice is written twice again, unless it has been changed.
    fn tags_to_write(&self, py: Python<'_>) -> PyResult<Vec<(String, String)>> {
        let mut tags = Vec::new();
        for (name, value) in self.tags.bind(py) {
            let (name, value): (String, _) = (name.extract()?, value.str()?.to_string());
            let old: Vec<_> = self.record.tags.iter().filter(|(old, _)| *old == name).collect();
            if old.first().is_some_and(|(_, old)| *old == value) {
                tags.extend(old.into_iter().cloned());
            } else if DERIVED_TAGS.iter().any(|derived| derived.eq_ignore_ascii_case(&name)) {
                return Err(value_error(format_args!(
                    "the {name} tag follows from the game and from record.result"
                )));
            } else if name.is_empty() || name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
                return Err(value_error(format_args!(
                    "a tag's name is letters, digits and _, not {name:?}"
                )));
            } else {
                tags.push((name, value));
            }
        }
        Ok(tags)
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game, **tags))]
    fn new(py: Python<'_>, game: &Game, tags: Option<&Bound<'_, PyDict>>) -> PyResult<Record> {
        let record = Record::of(py, pgn::Record::new(&game.0.whole()))?;
        tags.map_or(Ok(()), |tags| record.tags.bind(py).update(tags.as_mapping()))?;
        Ok(record)
    }

    /// "1-0", "0-1", "1/2-1/2" or "*".
    #[getter]
    fn result(&self) -> String {
        self.record.result.to_string()
    }

    #[setter]
    fn set_result(&mut self, text: &str) -> PyResult<()> {
        let result = RESULTS.into_iter().find(|result| result.to_string() == text);
        self.record.result = result.ok_or_else(|| {
            value_error(format_args!("a result is 1-0, 0-1, 1/2-1/2 or *, not {text:?}"))
        })?;
        Ok(())
    }

    /// The position in which the game begins.
    #[getter]
    fn root(this: Py<Self>) -> Node {
        Node { record: this, id: NodeId::ROOT }
    }

    /// The node of each turn of the main line.
    fn main_line(this: &Bound<'_, Self>) -> Vec<Node> {
        let node = |id| Node { record: this.clone().unbind(), id };
        this.borrow().record.main_line().skip(1).map(node).collect()
    }

    /// The main line, played to its end.
    fn game(&self) -> Game {
        self.record.game().into()
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let mut record = self.record.clone();
        record.tags = self.tags_to_write(py)?;
        Ok(record.to_string())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.import("alquerque.pgn")?.getattr("parse")?, (self.__str__(py)?,)))
    }
}

/// A place in a record's tree of turns.
#[pyclass(module = "alquerque.pgn", frozen)]
pub struct Node {
    record: Py<Record>,
    id: NodeId,
}

impl Node {
    fn at(&self, py: Python<'_>, id: NodeId) -> Node {
        Node { record: self.record.clone_ref(py), id }
    }
}

#[pymethods]
impl Node {
    /// The turn that leads here; None at the root.
    #[getter]
    fn turn(&self, py: Python<'_>) -> Option<Turn> {
        let record = &self.record.borrow(py).record;
        let position = *record.position(record.parent(self.id)?);
        Some(Turn { turn: record.turn(self.id)?, position })
    }

    #[getter]
    fn parent(&self, py: Python<'_>) -> Option<Node> {
        self.record.borrow(py).record.parent(self.id).map(|id| self.at(py, id))
    }

    /// What follows: first the turn that continues the line, then the others.
    #[getter]
    fn variations(&self, py: Python<'_>) -> Vec<Node> {
        self.record.borrow(py).record.children(self.id).iter().map(|&id| self.at(py, id)).collect()
    }

    #[getter]
    fn comment(&self, py: Python<'_>) -> String {
        self.record.borrow(py).record.note(self.id).comment.clone()
    }

    #[setter]
    fn set_comment(&self, py: Python<'_>, comment: String) {
        self.record.borrow_mut(py).record.note_mut(self.id).comment = comment;
    }

    /// The turn's marks by their numbers: 1 is !, 2 is ?, and so on. Assign to change them.
    #[getter]
    fn nags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let record = &self.record.borrow(py).record;
        PyTuple::new(py, record.note(self.id).glyphs.iter().map(|glyph| glyph.0))
    }

    #[setter]
    fn set_nags(&self, py: Python<'_>, nags: Vec<i128>) -> PyResult<()> {
        let glyphs = nags.into_iter().map(|number| in_range("a NAG", number).map(Glyph));
        self.record.borrow_mut(py).record.note_mut(self.id).glyphs =
            glyphs.collect::<PyResult<_>>()?;
        Ok(())
    }

    /// Adds a turn after the others that follow this node, and returns its node.
    fn add_variation(&self, py: Python<'_>, turn: &Bound<'_, PyAny>) -> PyResult<Node> {
        let record = &mut self.record.borrow_mut(py).record;
        let turn = Turn::legal_in(record.position(self.id), turn)?.turn;
        Ok(self.at(py, record.add(self.id, turn).map_err(value_error)?))
    }

    /// The game that leads here.
    fn game(&self, py: Python<'_>) -> Game {
        self.record.borrow(py).record.game_at(self.id).into()
    }

    fn __eq__(&self, other: &Node) -> bool {
        self.record.is(&other.record) && self.id == other.id
    }
}
