//! The native part of the Python package. Its stubs are in `_native.pyi`.

mod arrays;
mod batch;
mod dataset;
mod engine;
mod episode;
mod game;
mod history;
mod observation;
mod past;
mod pgn;
mod rule_set;
mod score;
mod turn;

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use alquerque_engine::Side;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::dataset::{read_self_play, sample_positions};
    #[pymodule_export]
    use super::engine::Engine;
    #[pymodule_export]
    use super::game::{Game, Outcome};
    #[pymodule_export]
    use super::pgn::{Node, Reader, Record};
    #[pymodule_export]
    use super::rule_set::{RuleSet, variants};
    #[pymodule_export]
    use super::run_command_line;
    #[pymodule_export]
    use super::score::{Line, Score, SearchResult};
    #[pymodule_export]
    use super::turn::Turn;

    #[pymodule_export]
    const PLANES: &[&str] = &super::observation::PLANES;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Runs `alquerque-engine` with `arguments`. `program` and `prefix` start another process of it.
#[pyfunction]
fn run_command_line(
    py: Python<'_>,
    arguments: Vec<OsString>,
    program: PathBuf,
    prefix: Vec<String>,
) -> u8 {
    py.detach(|| alquerque_engine::run_command_line(arguments, program, prefix))
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn warn(py: Python<'_>, message: impl Display) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message.to_string())?, 1)
}

/// A whole number that Python gives, with a `ValueError` where PyO3's own would be an overflow.
fn in_range<T: TryFrom<i128>>(name: &str, number: i128) -> PyResult<T> {
    T::try_from(number).map_err(|_| value_error(format_args!("{name} cannot be {number}")))
}

fn by_side<T>(of: impl Fn(Side) -> T) -> BTreeMap<&'static str, T> {
    [Side::White, Side::Black].map(|side| (side_name(side), of(side))).into()
}

fn side_name(side: Side) -> &'static str {
    if side == Side::White { "white" } else { "black" }
}

fn names(points: impl IntoIterator<Item = alquerque_engine::Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

/// Gives `parse` a small file. An error names it.
fn read_file<T, E: Display>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> PyResult<T> {
    // More than the library takes of any such file, so that it is the one to refuse.
    const MAX_BYTES: u64 = 16 << 20;
    let failure = |cause: &dyn Display| value_error(format_args!("{}: {cause}", path.display()));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| failure(&error))?;
    parse(&bytes).map_err(|error| failure(&error))
}
