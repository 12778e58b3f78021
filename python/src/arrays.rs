//! NumPy arrays, and the place of each point in them.

use std::collections::BTreeMap;

use alquerque_engine::{Point, RuleSet};
use bytemuck::NoUninit;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyType};

/// Arrays by their names.
pub type Columns<'py> = BTreeMap<&'static str, Bound<'py, PyAny>>;

/// A NumPy array of that type and shape, made of `bytes` without a copy.
pub fn view<'py>(
    bytes: Bound<'py, PyByteArray>,
    dtype: &str,
    shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    NDARRAY.import(bytes.py(), "numpy", "ndarray")?.call1((shape, dtype, bytes))
}

/// An array with `width` items in each row.
pub fn table<'py, T: NoUninit>(
    py: Python<'py>,
    dtype: &str,
    width: usize,
    items: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    view(PyByteArray::new(py, bytemuck::cast_slice(items)), dtype, &[items.len() / width, width])
}

pub fn column<'py, T: NoUninit>(
    py: Python<'py>,
    dtype: &str,
    items: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    view(PyByteArray::new(py, bytemuck::cast_slice(items)), dtype, &[items.len()])
}

/// The points of a board, in their order in every array.
pub struct Points {
    pub all: Vec<Point>,
    /// By file and rank.
    indices: [[u8; 16]; 32],
}

impl Points {
    pub fn of(rule_set: RuleSet) -> Points {
        let mut points = Points { all: rule_set.points().collect(), indices: [[0; _]; _] };
        for (index, point) in (0..).zip(&points.all) {
            points.indices[usize::from(point.file())][usize::from(point.rank())] = index;
        }
        points
    }

    pub fn index(&self, point: Point) -> usize {
        self.indices[usize::from(point.file())][usize::from(point.rank())].into()
    }

    /// A bit for each point.
    pub fn mask(&self, points: impl Iterator<Item = Point>) -> u64 {
        points.map(|point| 1 << self.index(point)).sum()
    }
}
