use std::collections::BTreeMap;
use std::path::PathBuf;

use alquerque_engine as core;
use pyo3::prelude::*;

use crate::{by_side, names, read_file, value_error};

/// A board, a start and rules: built in, or read from a .toml file.
#[pyclass(module = "alquerque", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleSet(pub core::RuleSet);

/// The argument `variant`: a `RuleSet`, a built-in name, or a path.
#[derive(Default)]
pub struct Variant(pub core::RuleSet);

impl FromPyObject<'_, '_> for Variant {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Variant> {
        if let Ok(rule_set) = object.cast::<RuleSet>() {
            return Ok(Variant(rule_set.get().0));
        }
        let path: PathBuf = object.extract()?;
        match path.to_string_lossy().parse() {
            Ok(built_in) => Ok(Variant(built_in)),
            Err(_) if path.extension().is_some() || path.exists() => {
                read_file(&path, |bytes| core::RuleSet::read(bytes)).map(Variant)
            }
            Err(unknown) => Err(value_error(format_args!("{unknown}, or a .toml file"))),
        }
    }
}

/// The names of the built-in rule sets.
#[pyfunction]
pub fn variants() -> Vec<&'static str> {
    core::Variant::ALL.iter().map(|variant| variant.name()).collect()
}

#[pymethods]
impl RuleSet {
    #[new]
    fn new(variant: Variant) -> RuleSet {
        RuleSet(variant.0)
    }

    /// Reads the text of a rule set's file.
    #[staticmethod]
    fn from_toml(text: &str) -> PyResult<RuleSet> {
        core::RuleSet::from_toml(text).map(RuleSet).map_err(value_error)
    }

    /// The whole file, with every key.
    fn toml(&self) -> String {
        self.0.to_toml()
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The points in text order, which is also their order in every array.
    #[getter]
    fn points(&self) -> Vec<String> {
        names(self.0.points())
    }

    /// What the men of "white" and "black" are called, such as "goats".
    #[getter]
    fn side_names(&self) -> BTreeMap<&'static str, &'static str> {
        by_side(|side| self.0.side_name(side))
    }

    /// Whether a position may have men in hand.
    #[getter]
    fn has_hands(&self) -> bool {
        self.0.has_hands()
    }

    /// Where each point is drawn: x, and y upward.
    #[getter]
    fn layout(&self) -> BTreeMap<String, (f64, f64)> {
        let place = |point: core::Point| Some((point.to_string(), self.0.drawn_at(point)?.into()));
        self.0.points().filter_map(place).collect()
    }

    /// Each line as the points along it. A closed one ends with its first.
    #[getter]
    fn lines(&self) -> Vec<Vec<String>> {
        self.0.lines().map(|line| names(line.iter().copied())).collect()
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("<RuleSet {}>", self.0)
    }

    /// The rules travel whole, since the other side may lack the file.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let class = py.get_type::<RuleSet>();
        // A file may give a built-in rule set other names for its sides, or another layout.
        let is_unchanged = |&variant: &_| core::RuleSet::from(variant).to_toml() == self.toml();
        Ok(match self.0.variant().filter(is_unchanged) {
            Some(variant) => (class.into_any(), (variant.name().to_owned(),)),
            None => (class.getattr("from_toml")?, (self.toml(),)),
        })
    }
}
