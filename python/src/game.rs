use std::collections::BTreeMap;

use alquerque_engine::pgn::GameResult;
use alquerque_engine::{self as core, Mark, PartialTurn, Point, Position, Route, Side};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::arrays::Points;
use crate::history::History;
use crate::observation::{Sight, observations, observe};
use crate::rule_set::{RuleSet, Variant};
use crate::turn::Turn;
use crate::{by_side, names, side_name, value_error};

/// A first position and the turns played from it.
#[pyclass(module = "alquerque", eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub struct Game(pub History);

impl Game {
    /// The turns must be legal one after another.
    pub fn of(start: Position, turns: impl IntoIterator<Item = core::Turn>) -> Game {
        let mut history = History::new(start, true);
        turns.into_iter().for_each(|turn| history.push(turn));
        Game(history)
    }

    pub fn position(&self) -> &Position {
        self.0.recent().position()
    }
}

impl From<core::Game> for Game {
    fn from(game: core::Game) -> Game {
        Game::of(*game.start(), game.turns().iter().copied())
    }
}

/// What pickle keeps: the class, the arguments of `Game`, and the turns for `__setstate__`.
type Pickled<'py> = (Bound<'py, PyType>, (RuleSet, String, bool), Vec<String>);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (variant = Variant::default(), fen = None, draw_rules = true))]
    fn new(variant: Variant, fen: Option<&str>, draw_rules: bool) -> PyResult<Game> {
        let start = match fen {
            Some(fen) => Position::from_fen(variant.0, fen).map_err(value_error)?,
            None => Position::start(variant.0),
        };
        Ok(Game(History::new(start, draw_rules)))
    }

    /// Every legal turn; none once the game is over.
    pub fn turns(&self) -> Vec<Turn> {
        let position = *self.position();
        let turns = if self.0.recent().outcome().is_none() { position.turns() } else { Vec::new() };
        turns.into_iter().map(|turn| Turn { turn, position }).collect()
    }

    /// Plays a turn, given as a Turn or as text, and returns it.
    fn play(&mut self, turn: &Bound<'_, PyAny>) -> PyResult<Turn> {
        if let Some(outcome) = self.0.recent().outcome() {
            return Err(value_error(format_args!("the game is over ({outcome})")));
        }
        let turn = Turn::legal_in(self.position(), turn)?;
        self.0.push(turn.turn);
        Ok(turn)
    }

    /// Takes back the last turn, and returns it.
    fn undo(&mut self) -> PyResult<Turn> {
        let turn = self.0.undo().ok_or_else(|| value_error("there is no turn to take back"))?;
        Ok(Turn { turn, position: *self.position() })
    }

    /// How the game has ended; None while it goes on.
    fn outcome(&self) -> Option<Outcome> {
        self.0.recent().outcome().map(|outcome| Outcome {
            winner: outcome.winner.map(|side| side_name(side).to_owned()),
            ending: outcome.ending.to_string(),
            result: outcome.winner.map_or(GameResult::Draw, GameResult::Win).to_string(),
            reason: outcome.to_string(),
        })
    }

    /// The present position.
    fn fen(&self) -> String {
        self.position().to_string()
    }

    /// The position in which the game began.
    fn start_fen(&self) -> String {
        self.0.start().to_string()
    }

    /// The turns played so far.
    fn history(&self) -> Vec<Turn> {
        Turn::line(*self.0.start(), &self.0.turns())
    }

    #[getter]
    fn rule_set(&self) -> RuleSet {
        RuleSet(self.position().rule_set())
    }

    #[getter]
    fn side_to_move(&self) -> &'static str {
        side_name(self.position().side_to_move())
    }

    /// The side of the man on each occupied point.
    fn men(&self) -> BTreeMap<String, &'static str> {
        let men = self.position().setup().men.into_iter();
        men.map(|(point, side)| (point.to_string(), side_name(side))).collect()
    }

    /// The men that "white" and "black" have yet to place.
    fn in_hand(&self) -> BTreeMap<&'static str, u32> {
        by_side(|side| self.position().men_in_hand(side))
    }

    /// The men that the side to move may huff.
    fn marked(&self) -> Vec<String> {
        let huffed = |mark| if let Mark::Huff(man) = mark { Some(man) } else { None };
        names(self.position().marks().into_iter().filter_map(huffed))
    }

    /// The barred steps of both sides, each as the man and the point that it may not step to.
    fn bars(&self) -> Vec<(String, String)> {
        let barred = |mark| match mark {
            Mark::Bar(man, target) => Some((man.to_string(), target.to_string())),
            _ => None,
        };
        self.position().marks().into_iter().filter_map(barred).collect()
    }

    /// Bytes that two positions of a rule set share just if they count as the same in a
    /// repetition: the men, hands, marks, bars and side to move, without the counters.
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let (position, board) = (self.position(), PartialTurn::new(*self.position()));
        let points = Points::of(position.rule_set());
        let mut key = vec![position.side_to_move() as u8];
        for side in [Side::White, Side::Black] {
            key.extend(points.mask(board.men(side)).to_le_bytes());
            key.push(position.men_in_hand(side) as u8);
        }
        for mark in position.marks() {
            match mark {
                Mark::Huff(man) => key.extend([points.index(man) as u8; 2]),
                Mark::Bar(man, target) => {
                    key.extend([man, target].map(|at| points.index(at) as u8))
                }
                _ => {}
            }
        }
        PyBytes::new(py, &key)
    }

    /// The present position as an environment shows it to the side to move.
    fn array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (game, position) = (self.0.recent(), self.position());
        let (partial, points) = (&PartialTurn::new(*position), Points::of(position.rule_set()));
        let (quiet_limit, times_stood) = (game.quiet_turn_limit(), game.times_stood());
        let sight = Sight { position, partial, quiet_limit, times_stood };
        observations(py, &[points.all.len()], |rows| observe(sight, &points, rows))
    }

    /// How a half-entered turn can go on, by any route: the men that may be huffed first, the
    /// points that may come next, and whether the turn may end here.
    #[pyo3(signature = (path = Vec::new(), huff = None))]
    fn continuations(
        &self,
        path: Vec<String>,
        huff: Option<&str>,
    ) -> PyResult<(Vec<String>, Vec<String>, bool)> {
        let point = |name: &str| {
            name.parse::<Point>().map_err(|error| value_error(format_args!("{name:?}: {error}")))
        };
        let mut route = Route::default();
        route.huff = huff.map(point).transpose()?;
        route.path = path.iter().map(|name| point(name)).collect::<PyResult<_>>()?;
        if self.0.recent().outcome().is_some() {
            return Ok(Default::default());
        }
        let next = self.position().continuations(&route).map_err(value_error)?;
        Ok((names(next.huffs), names(next.points), next.complete))
    }

    /// The present position as a diagram.
    fn svg(&self) -> String {
        self.position().to_svg()
    }

    /// It shares the past with this game, so a long game is copied as quickly as a short one.
    fn copy(&self) -> Game {
        self.clone()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __copy__(&self) -> Game {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Game {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        let turns = self.0.turns().iter().map(|turn| format!("{turn:#}")).collect();
        (py.get_type::<Game>(), (self.rule_set(), self.start_fen(), self.0.draw_rules()), turns)
    }

    /// Unlike `play` it goes on past a draw, as a game from PGN may have.
    fn __setstate__(&mut self, turns: Vec<String>) -> PyResult<()> {
        for turn in turns {
            self.0.push(self.position().parse_turn(&turn).map_err(value_error)?);
        }
        Ok(())
    }

    /// The men, with Black's side at the top, and below them those in hand.
    fn __str__(&self) -> String {
        let position = self.position();
        let mut ranks = BTreeMap::<u8, String>::new();
        for point in position.rule_set().points() {
            let rank = ranks.entry(point.rank()).or_default();
            rank.push_str(&" ".repeat(2 * usize::from(point.file()) - rank.len()));
            rank.push(
                position
                    .man_at(point)
                    .map_or('.', |side| if side == Side::White { 'w' } else { 'b' }),
            );
        }
        let hands =
            [Side::White, Side::Black].into_iter().filter(|&side| position.men_in_hand(side) > 0);
        let hands = hands.map(|side| {
            format!(
                "{}: {} in hand",
                position.rule_set().side_name(side),
                position.men_in_hand(side)
            )
        });
        ranks.into_values().rev().chain(hands).collect::<Vec<_>>().join("\n")
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', fen='{}')", self.position().rule_set(), self.fen())
    }
}

/// How a game ended. str() says it in a sentence.
#[pyclass(module = "alquerque", frozen, eq, hash, get_all)]
#[derive(PartialEq, Eq, Hash)]
pub struct Outcome {
    /// "white", "black", or None for a draw.
    winner: Option<String>,
    /// The rule that ended the game, such as "no men" or "repetition".
    ending: String,
    /// As PGN has it: "1-0", "0-1" or "1/2-1/2".
    result: String,
    reason: String,
}

#[pymethods]
impl Outcome {
    #[new]
    fn new(winner: Option<String>, ending: String, result: String, reason: String) -> Outcome {
        Outcome { winner, ending, result, reason }
    }

    fn __getnewargs__(&self) -> (Option<&str>, &str, &str, &str) {
        (self.winner.as_deref(), &self.ending, &self.result, &self.reason)
    }

    fn __str__(&self) -> &str {
        &self.reason
    }

    fn __repr__(&self) -> String {
        format!("<Outcome {}, {}>", self.result, self.ending)
    }
}
