use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;
use std::{process, thread};

use alquerque_engine::dataset::default_table_folder;
use alquerque_engine::{self as core, Limits, Report, Signals};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::Game;
use crate::rule_set::Variant;
use crate::score::{Line, Score, SearchResult, as_number};
use crate::turn::Turn;
use crate::{in_range, read_file, value_error, warn};

/// How often a waiting search looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(20);

/// Chooses turns, and remembers what it learns for the next search. `hash` is in MiB, `level` is
/// from 1 to 10, and `weights` is a file from `train fit`. `tables` is a folder of endgame tables,
/// by default the one that the commands use, or False for none.
#[pyclass(module = "alquerque", frozen)]
pub struct Engine {
    /// Lock it only when detached from the interpreter: a search may hold it for long.
    engine: Arc<Mutex<core::Engine>>,
    /// The last process in which the lock was known to work.
    process: AtomicU32,
    /// The rule set of `weights`.
    weights_for: Option<core::RuleSet>,
}

#[derive(FromPyObject)]
enum Tables {
    Default(bool),
    Folder(PathBuf),
}

fn lock(engine: &Mutex<core::Engine>) -> MutexGuard<'_, core::Engine> {
    engine.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, threads = 1, hash = 16, level = 10, tables = None, weights = None))]
    fn new(
        threads: i128,
        hash: i128,
        level: i128,
        tables: Option<Tables>,
        weights: Option<PathBuf>,
    ) -> PyResult<Engine> {
        let mut engine = core::Engine::new();
        engine.set_threads(in_range("threads", threads)?).map_err(value_error)?;
        engine.set_hash(in_range("hash", hash)?).map_err(value_error)?;
        engine.set_level(in_range("level", level)?).map_err(value_error)?;
        let folder = match tables.unwrap_or(Tables::Default(true)) {
            Tables::Default(is_wanted) => default_table_folder().filter(|_| is_wanted),
            Tables::Folder(folder) if folder.is_dir() => Some(folder),
            Tables::Folder(other) => {
                return Err(value_error(format_args!("{} is not a folder", other.display())));
            }
        };
        engine.set_table_path(folder.as_deref());
        let weights_for =
            weights.map(|path| read_file(&path, |bytes| engine.set_eval_bytes(bytes)));
        let weights_for = weights_for.transpose()?;
        Ok(Engine {
            engine: Arc::new(Mutex::new(engine)),
            process: process::id().into(),
            weights_for,
        })
    }

    /// Searches until the first limit is reached; `time` is in seconds. It finds the best `multipv`
    /// lines, and chooses among `turns` if they are given.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, multipv = 1, turns = None))]
    fn search(
        &self,
        game: &Bound<'_, Game>,
        depth: Option<i128>,
        nodes: Option<i128>,
        time: Option<f64>,
        multipv: i128,
        turns: Option<Vec<Bound<'_, PyAny>>>,
    ) -> PyResult<SearchResult> {
        // A copy, so that other threads may go on with the game.
        let (py, game) = (game.py(), game.borrow().0.whole());
        let position = *game.position();
        self.check_weights(position.rule_set())?;
        if let Some(outcome) = game.outcome() {
            return Err(value_error(format_args!("the game is over ({outcome})")));
        }
        let mut limits = limits(depth, nodes, time)?;
        if turns.as_ref().is_some_and(Vec::is_empty) {
            return Err(value_error("turns is empty"));
        }
        for turn in turns.into_iter().flatten() {
            limits.turns.push(Turn::legal_in(&position, &turn)?.turn);
        }
        let (turn, reports) = self.run(py, game, limits, in_range("multipv", multipv)?)?;
        let nodes = reports.iter().map(|report| report.nodes).max().unwrap_or(0);
        let line = |report: &Report| {
            Line::new(Score(report.score), Turn::line(position, &report.line), report.depth)
        };
        SearchResult::new(Turn { turn, position }, reports.iter().map(line).collect(), nodes)
    }

    /// The evaluation's estimate for the side to move, without a search.
    fn evaluate(&self, py: Python<'_>, game: Game) -> PyResult<Score> {
        self.check_weights(game.position().rule_set())?;
        self.consult(py, |engine| Score(engine.evaluate(game.position())))
    }

    /// The exact value for the side to move, 1, 0 or -1, if it is known. It holds under the game's
    /// limits and history.
    fn value(&self, py: Python<'_>, game: Game) -> PyResult<Option<i8>> {
        Ok(self.exact_score(py, game)?.and_then(|score| score.0.value()).map(as_number))
    }

    /// All that the tables or a proof know of the game, such as that a limit cuts its win short.
    fn exact_score(&self, py: Python<'_>, game: Game) -> PyResult<Option<Score>> {
        Ok(self.consult(py, |engine| engine.exact_score(game.0.recent()))?.map(Score))
    }

    /// Every legal turn with its exact value for the side that plays it, or None.
    fn turn_values<'py>(&self, py: Python<'py>, game: Game) -> PyResult<Bound<'py, PyDict>> {
        let (values, position) = (PyDict::new(py), *game.position());
        for (turn, value) in self.consult(py, |engine| engine.turn_values(game.0.recent()))? {
            values.set_item(Turn { turn, position }, value.map(as_number))?;
        }
        Ok(values)
    }

    /// The number of men up to which it has usable tables for a rule set.
    fn table_men(&self, py: Python<'_>, variant: Variant) -> PyResult<u32> {
        self.consult(py, |engine| engine.table_men(variant.0))
    }

    /// Forgets what earlier searches learned.
    fn forget(&self, py: Python<'_>) -> PyResult<()> {
        self.consult(py, core::Engine::forget)
    }
}

impl Engine {
    /// A fork copies a held lock, but not the thread that would release it.
    fn shared(&self) -> PyResult<&Arc<Mutex<core::Engine>>> {
        let is_forked = self.process.load(Ordering::Relaxed) != process::id();
        if is_forked && matches!(self.engine.try_lock(), Err(TryLockError::WouldBlock)) {
            let cause = "the engine was in use when this process was forked: make a new one";
            return Err(PyRuntimeError::new_err(cause));
        }
        self.process.store(process::id(), Ordering::Relaxed);
        Ok(&self.engine)
    }

    /// Warns of each file of the tables that the engine has had to do without.
    pub fn consult<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut core::Engine) -> T + Send,
    ) -> PyResult<T> {
        let engine = self.shared()?;
        let (answer, warnings) = py.detach(|| {
            let mut engine = lock(engine);
            (question(&mut engine), engine.take_table_warnings())
        });
        warnings.into_iter().try_for_each(|warning| warn(py, warning))?;
        Ok(answer)
    }

    fn check_weights(&self, rule_set: core::RuleSet) -> PyResult<()> {
        match self.weights_for.filter(|&other| !other.plays_like(rule_set)) {
            Some(other) => {
                Err(value_error(format_args!("the weights are for other rules ({other})")))
            }
            None => Ok(()),
        }
    }

    /// The turn, and the last report on each line. The search has a thread of its own, since only
    /// the calling one can see Ctrl-C.
    fn run(
        &self,
        py: Python<'_>,
        game: core::Game,
        limits: Limits,
        lines: usize,
    ) -> PyResult<(core::Turn, Vec<Report>)> {
        let (engine, signals) = (Arc::clone(self.shared()?), Signals::new());
        let ((sender, mut answer), stopper) = (mpsc::channel(), signals.clone());
        thread::Builder::new().spawn(move || {
            let (mut engine, mut reports) = (lock(&engine), Vec::<Report>::new());
            let decision = engine.set_multi_pv(lines).map(|()| {
                engine.search(&game, &limits, &signals, |report| {
                    // The last iteration's lines stay until this one's displace them.
                    reports.retain(|old| old.line.first() != report.line.first());
                    reports.insert(reports.len().min(report.rank - 1), report.clone());
                    reports.truncate(lines);
                })
            });
            _ = sender.send(
                decision.map(|decision| (decision.turn, reports, engine.take_table_warnings())),
            );
        })?;
        loop {
            let answer = &mut answer;
            match py.detach(move || answer.recv_timeout(TICK)) {
                Ok(Ok((Some(turn), reports, warnings))) => {
                    warnings.into_iter().try_for_each(|warning| warn(py, warning))?;
                    return Ok((turn, reports));
                }
                Ok(Err(refusal)) => return Err(value_error(refusal)),
                Err(RecvTimeoutError::Timeout) => {
                    py.check_signals().inspect_err(|_| stopper.stop())?
                }
                _ => return Err(PyRuntimeError::new_err("the search ended without a turn")),
            }
        }
    }
}

fn limits(depth: Option<i128>, nodes: Option<i128>, time: Option<f64>) -> PyResult<Limits> {
    let seconds = |time: f64| {
        let duration = Duration::try_from_secs_f64(time);
        duration.map_err(|_| value_error(format_args!("time cannot be {time}")))
    };
    let mut limits = Limits::default();
    limits.depth = depth.map(|depth| in_range("depth", depth)).transpose()?;
    limits.nodes = nodes.map(|nodes| in_range("nodes", nodes)).transpose()?;
    limits.move_time = time.map(seconds).transpose()?;
    if limits == Limits::default() {
        return Err(value_error("give the search a limit: depth, nodes or time"));
    }
    Ok(limits)
}
