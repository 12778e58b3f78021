//! Many episodes that are stepped in one call: the native part of `BatchEnv`.

use alquerque_engine::{self as core, Position, Side, Value};
use pyo3::exceptions::{PyIndexError, PyMemoryError};
use pyo3::prelude::*;

use crate::arrays::{Columns, Points, column, table};
use crate::engine::Engine;
use crate::episode::Episode;
use crate::game::Game;
use crate::observation::{Row, highest, observations};
use crate::rule_set::RuleSet;
use crate::score::as_float;
use crate::{in_range, value_error};

/// Games that are valued between two looks for Ctrl-C.
const GAMES_VALUED_AT_ONCE: usize = 32;

#[pyclass(module = "alquerque._native")]
pub struct Batch {
    points: Points,
    /// New games take these one after another, and round again.
    starts: Vec<Position>,
    next_start: usize,
    max_turns: u64,
    autoreset: bool,
    episodes: Vec<Episode>,
}

/// What pickle keeps: the next start, and each game's first position and actions.
type Pickled = (usize, Vec<(String, Vec<u8>)>);

#[pymethods]
impl Batch {
    #[new]
    fn new(
        rule_set: &RuleSet,
        fens: Vec<String>,
        count: i128,
        max_turns: i128,
        autoreset: bool,
    ) -> PyResult<Batch> {
        let starts = fens.iter().map(|fen| unfinished(rule_set.0, fen));
        let mut batch = Batch {
            points: Points::of(rule_set.0),
            starts: starts.collect::<PyResult<_>>()?,
            next_start: 0,
            max_turns: at_least_one("max_turns", max_turns)?,
            autoreset,
            episodes: Vec::new(),
        };
        if batch.starts.is_empty() {
            return Err(value_error("there is no position to begin from"));
        }
        let count = at_least_one("count", count)?;
        let no_room = |_| PyMemoryError::new_err(format!("there is no room for {count} games"));
        batch.episodes.try_reserve_exact(count).map_err(no_room)?;
        for _ in 0..count {
            let start = batch.take_start();
            batch.episodes.push(Episode::new(start, batch.max_turns));
        }
        Ok(batch)
    }

    /// Begins every game again, as at first.
    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Columns<'py>> {
        self.next_start = 0;
        (0..self.episodes.len()).for_each(|index| self.restart(index));
        self.columns(py, Transition::of(self.episodes.len()))
    }

    /// `actions` are the bytes of an `int64` for each game.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Columns<'py>> {
        let (actions, count) = (actions.as_chunks().0, self.episodes.len());
        if actions.len() != count {
            return Err(value_error(format_args!("{count} games got {} actions", actions.len())));
        }
        let actions = actions.iter().map(|&bytes| i64::from_ne_bytes(bytes));
        let transition = py.detach(|| self.check(actions.clone()).map(|()| self.take(actions)));
        self.columns(py, transition?)
    }

    fn values<'py>(&mut self, py: Python<'py>, engine: &Engine) -> PyResult<Bound<'py, PyAny>> {
        let values = self.ask(py, engine, |game, points, engine| [game.value(points, engine)])?;
        column(py, "float32", &values)
    }

    fn action_values<'py>(
        &mut self,
        py: Python<'py>,
        engine: &Engine,
    ) -> PyResult<Bound<'py, PyAny>> {
        let values = self.ask(py, engine, Episode::action_values)?;
        table(py, "float32", self.points.all.len() + 1, &values)
    }

    fn game(&self, index: isize) -> PyResult<Game> {
        let count = self.episodes.len();
        let place = count.checked_add_signed(index).filter(|_| index < 0).unwrap_or(index as usize);
        let absent = || PyIndexError::new_err(format!("there is no game {index} among {count}"));
        let Episode { start, past, .. } = self.episodes.get(place).ok_or_else(absent)?;
        let mut replay = Episode::new(*start, self.max_turns);
        let turns = past.actions().filter_map(|next| replay.step(&self.points, next.into()).turn);
        Ok(Game::of(*start, turns))
    }

    /// The most that each plane can hold.
    fn highest(&self) -> Vec<i16> {
        highest(&core::Game::new(self.starts[0])).into()
    }

    fn __getnewargs__(&self) -> (RuleSet, Vec<String>, usize, u64, bool) {
        let fens = self.starts.iter().map(Position::to_string).collect();
        let rule_set = RuleSet(self.starts[0].rule_set());
        (rule_set, fens, self.episodes.len(), self.max_turns, self.autoreset)
    }

    fn __getstate__(&self) -> Pickled {
        let kept =
            |episode: &Episode| (episode.start.to_string(), episode.past.actions().collect());
        (self.next_start, self.episodes.iter().map(kept).collect())
    }

    fn __setstate__(&mut self, state: Pickled) -> PyResult<()> {
        self.next_start = state.0 % self.starts.len();
        for (episode, (fen, actions)) in self.episodes.iter_mut().zip(state.1) {
            episode.restart(unfinished(episode.start.rule_set(), &fen)?, self.max_turns);
            for action in actions {
                if !episode.allows(&self.points, action.into()) {
                    return Err(value_error(episode.refusal(&self.points, action.into())));
                }
                episode.step(&self.points, action.into());
            }
        }
        Ok(())
    }
}

/// What a step did to each game.
struct Transition {
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
    /// The last observations of the games that it replaced.
    final_rows: Vec<Row>,
}

impl Transition {
    fn of(count: usize) -> Transition {
        let (terminated, truncated) = (vec![false; count], vec![false; count]);
        Transition { rewards: vec![0.0; count], terminated, truncated, final_rows: Vec::new() }
    }
}

impl Batch {
    fn take_start(&mut self) -> Position {
        let start = self.starts[self.next_start];
        self.next_start = (self.next_start + 1) % self.starts.len();
        start
    }

    fn restart(&mut self, index: usize) {
        let start = self.take_start();
        self.episodes[index].restart(start, self.max_turns);
    }

    /// A game that is over ignores its action.
    fn check(&self, actions: impl Iterator<Item = i64>) -> PyResult<()> {
        for (index, (episode, action)) in self.episodes.iter().zip(actions).enumerate() {
            let is_legal =
                action.try_into().is_ok_and(|action| episode.allows(&self.points, action));
            if !is_legal && !episode.is_over() {
                let refusal = episode.refusal(&self.points, action);
                return Err(value_error(match self.episodes.len() {
                    1 => refusal,
                    _ => format!("in game {index}, {refusal}; no game was stepped"),
                }));
            }
        }
        Ok(())
    }

    fn take(&mut self, actions: impl Iterator<Item = i64>) -> Transition {
        let mut transition = Transition::of(self.episodes.len());
        for (index, action) in actions.enumerate() {
            let episode = &mut self.episodes[index];
            if !episode.is_over() {
                transition.rewards[index] = episode.step(&self.points, action as usize).reward;
            }
            transition.terminated[index] = episode.is_terminated;
            transition.truncated[index] = episode.is_truncated();
            if episode.is_over() && self.autoreset {
                let (first, rows) = (transition.final_rows.len(), &mut transition.final_rows);
                rows.resize(first + self.points.all.len(), Row::default());
                episode.observe(&self.points, &mut rows[first..]);
                self.restart(index);
            }
        }
        transition
    }

    /// The fields of a `Step`.
    fn columns<'py>(&self, py: Python<'py>, transition: Transition) -> PyResult<Columns<'py>> {
        let Transition { rewards, terminated, truncated, final_rows } = transition;
        let (count, width) = (self.episodes.len(), self.points.all.len());
        let (mut masks, mut white_to_move) = (vec![0; count * (width + 1)], vec![false; count]);
        let mut observe = |rows: &mut [Row]| {
            for (index, episode) in self.episodes.iter().enumerate() {
                episode.observe(&self.points, &mut rows[index * width..][..width]);
                episode.mark_legal_actions(&self.points, &mut masks[index * (width + 1)..]);
                white_to_move[index] = episode.position.side_to_move() == Side::White;
            }
        };
        let present = observations(py, &[count, width], |rows| py.detach(|| observe(rows)))?;
        let copy = |rows: &mut [Row]| rows.copy_from_slice(&final_rows);
        Ok(Columns::from([
            ("observations", present),
            ("action_masks", table(py, "int8", width + 1, &masks)?),
            ("white_to_move", column(py, "bool", &white_to_move)?),
            ("rewards", column(py, "float32", &rewards)?),
            ("terminated", column(py, "bool", &terminated)?),
            ("truncated", column(py, "bool", &truncated)?),
            ("final_observations", observations(py, &[final_rows.len() / width, width], copy)?),
        ]))
    }

    /// The answers for every game, one after another.
    fn ask<Answers: IntoIterator<Item = Option<Value>>>(
        &mut self,
        py: Python<'_>,
        engine: &Engine,
        question: impl Fn(&mut Episode, &Points, &core::Engine) -> Answers + Sync,
    ) -> PyResult<Vec<f32>> {
        let mut values = Vec::new();
        for episodes in self.episodes.chunks_mut(GAMES_VALUED_AT_ONCE) {
            engine.consult(py, |engine| {
                let answers =
                    episodes.iter_mut().flat_map(|episode| question(episode, &self.points, engine));
                values.extend(answers.map(as_float));
            })?;
            py.check_signals()?;
        }
        Ok(values)
    }
}

fn unfinished(rule_set: core::RuleSet, fen: &str) -> PyResult<Position> {
    let position = Position::from_fen(rule_set, fen).map_err(value_error)?;
    match core::Game::new(position).outcome() {
        Some(outcome) => {
            Err(value_error(format_args!("the game is over ({outcome}) at {position}")))
        }
        None => Ok(position),
    }
}

fn at_least_one<T: TryFrom<i128>>(name: &str, number: i128) -> PyResult<T> {
    if number < 1 {
        return Err(value_error(format_args!("{name} cannot be {number}")));
    }
    in_range(name, number)
}
