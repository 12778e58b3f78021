//! Labelled positions as arrays, for `data.py`.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use alquerque_engine::dataset::{Sample, Sampler, SelfPlayReader, default_table_folder};
use alquerque_engine::{self as core, Mark, Point, Position, Side, Turn};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Columns, Points, column, table};
use crate::rule_set::RuleSet;
use crate::score::{Score, as_float, as_number};
use crate::{in_range, value_error};

/// Positions drawn between two looks for Ctrl-C.
const BATCH: u32 = 2048;

/// The columns that samples and games have in common.
struct Positions {
    points: Points,
    boards: Vec<i8>,
    white_to_move: Vec<bool>,
    in_hand: Vec<u8>,
    turn_from: Vec<i8>,
    turn_to: Vec<i8>,
    turn_captured: Vec<u64>,
}

impl Positions {
    fn new(rule_set: core::RuleSet) -> Positions {
        let (boards, white_to_move, in_hand, turn_from, turn_to, turn_captured) =
            Default::default();
        let points = Points::of(rule_set);
        Positions { points, boards, white_to_move, in_hand, turn_from, turn_to, turn_captured }
    }

    fn add_position(&mut self, position: &Position) {
        let man = |&point: &Point| position.man_at(point).map_or(0, |side| sign(side, Side::White));
        self.boards.extend(self.points.all.iter().map(man));
        self.white_to_move.push(position.side_to_move() == Side::White);
        self.in_hand
            .extend([Side::White, Side::Black].map(|side| position.men_in_hand(side) as u8));
    }

    fn add_turn(&mut self, turn: Turn) {
        let path = turn.path();
        self.turn_from.push(self.index(path.first().copied()));
        self.turn_to.push(self.index(path.last().copied()));
        self.turn_captured.push(self.points.mask(turn.captured()));
    }

    fn index(&self, point: Option<Point>) -> i8 {
        point.map_or(-1, |point| self.points.index(point) as i8)
    }

    fn into_columns(self, py: Python<'_>) -> PyResult<Columns<'_>> {
        Ok(Columns::from([
            ("boards", table(py, "int8", self.points.all.len(), &self.boards)?),
            ("white_to_move", column(py, "bool", &self.white_to_move)?),
            ("in_hand", table(py, "uint8", 2, &self.in_hand)?),
            ("turn_from", column(py, "int8", &self.turn_from)?),
            ("turn_to", column(py, "int8", &self.turn_to)?),
            ("turn_captured", column(py, "uint64", &self.turn_captured)?),
        ]))
    }
}

fn sign(side: Side, favoured: Side) -> i8 {
    if side == favoured { 1 } else { -1 }
}

#[pyfunction]
pub fn sample_positions<'py>(
    py: Python<'py>,
    rule_set: &RuleSet,
    count: i128,
    seed: i128,
    men: Option<[i128; 2]>,
    quiet: bool,
    tables: Option<PathBuf>,
) -> PyResult<Columns<'py>> {
    let (count, seed): (u32, u64) = (in_range("count", count)?, in_range("seed", seed)?);
    let men =
        men.map(|[least, most]| PyResult::Ok(in_range("men", least)?..=in_range("men", most)?));
    let folder = tables.or_else(default_table_folder);
    let folder = folder.ok_or_else(|| value_error("there is no cache folder: give tables"))?;
    let sampler = Sampler::open(&folder, rule_set.0, men.transpose()?).map_err(value_error)?;
    let sampler = if quiet { sampler.quiet() } else { sampler };
    // The global pool would hang in a process that was forked after using it.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(value_error)?;

    let mut positions = Positions::new(rule_set.0);
    let (mut values, mut turn_values, mut turn_offsets) = (Vec::new(), Vec::new(), vec![0_i64]);
    let mut settled = Vec::new();
    for first in (0..count).step_by(BATCH as usize) {
        py.detach(|| {
            let batch = (first..count.min(first.saturating_add(BATCH))).into_par_iter();
            let samples: Vec<_> =
                pool.install(|| batch.map(|index| sampler.sample(seed, index)).collect());
            for sample in samples {
                let Sample { position, value, turns, is_settled, .. } =
                    sample.map_err(value_error)?;
                positions.add_position(&position);
                values.push(as_number(value));
                settled.push(is_settled);
                for (turn, value) in turns {
                    positions.add_turn(turn);
                    turn_values.push(as_number(value));
                }
                turn_offsets.push(turn_values.len() as i64);
            }
            PyResult::Ok(())
        })?;
        py.check_signals()?;
    }
    let mut columns = positions.into_columns(py)?;
    columns.extend([
        ("values", column(py, "int8", &values)?),
        ("settled", column(py, "bool", &settled)?),
        ("turn_values", column(py, "int8", &turn_values)?),
        ("turn_offsets", column(py, "int64", &turn_offsets)?),
    ]);
    Ok(columns)
}

/// The rule set, the columns, each game's first position, and whether the file is cut short.
#[pyfunction]
pub fn read_self_play(
    py: Python<'_>,
    path: PathBuf,
) -> PyResult<(RuleSet, Columns<'_>, Vec<String>, bool)> {
    let failure =
        |cause: &dyn std::error::Error| value_error(format_args!("{}: {cause}", path.display()));
    let file = File::open(&path).map_err(|error| failure(&error))?;
    let mut reader = SelfPlayReader::new(BufReader::new(file)).map_err(|error| failure(&error))?;
    let mut positions = Positions::new(reader.rule_set());
    let (mut huffs, mut marked, mut scores, mut values) = (vec![], vec![], vec![], vec![]);
    let (mut results, mut interrupted, mut offsets, mut starts) =
        (vec![], vec![], vec![0_i64], vec![]);
    for game in &mut reader {
        let game = game.map_err(|error| failure(&error))?;
        starts.push(game.turns[0].position.to_string());
        for played in &game.turns {
            let position = &played.position;
            positions.add_position(position);
            positions.add_turn(played.turn);
            huffs.push(positions.index(played.turn.huff()));
            let huffed = |mark| if let Mark::Huff(man) = mark { Some(man) } else { None };
            marked.push(positions.points.mask(position.marks().into_iter().filter_map(huffed)));
            scores.push(played.score.map_or(f32::NAN, |score| Score(score).__float__()));
            values.push(as_float(played.value));
            results.push(game.winner.map_or(0, |winner| sign(winner, position.side_to_move())));
            interrupted.push(played.is_interrupted);
        }
        offsets.push(results.len() as i64);
        py.check_signals()?;
    }
    let mut columns = positions.into_columns(py)?;
    columns.extend([
        ("turn_huff", column(py, "int8", &huffs)?),
        ("marked", column(py, "uint64", &marked)?),
        ("scores", column(py, "float32", &scores)?),
        ("values", column(py, "float32", &values)?),
        ("results", column(py, "int8", &results)?),
        ("interrupted", column(py, "bool", &interrupted)?),
        ("game_offsets", column(py, "int64", &offsets)?),
    ]);
    Ok((RuleSet(reader.rule_set()), columns, starts, reader.is_cut_short()))
}
