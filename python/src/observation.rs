//! A game as an agent sees it: a row for each point, and a column for each plane.

use std::hint::black_box;
use std::ops::Range;

use alquerque_engine::{Game, Mark, PartialTurn, Position, Side};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::arrays::{Points, view};

/// The columns of an observation. To change them is to make a new version of the environment.
pub const PLANES: [&str; 15] = [
    "own",
    "enemy",
    "marked",
    "moving",
    "barred man",
    "barred target",
    "is white",
    "own in hand",
    "enemy in hand",
    "quiet turns left",
    "turns left",
    "repetitions",
    "has huffed",
    "has jumped",
    "barred from",
];

/// In the order of [`PLANES`].
enum Plane {
    Own,
    Enemy,
    Marked,
    Moving,
    BarredMan,
    BarredTarget,
    IsWhite,
    OwnInHand,
    EnemyInHand,
    QuietTurnsLeft,
    TurnsLeft,
    Repetitions,
    HasHuffed,
    HasJumped,
    BarredFrom,
}

/// What an observation says of one point.
pub type Row = [i16; PLANES.len()];

fn row<const N: usize>(elsewhere: i16, counts: [(Plane, u32); N]) -> Row {
    let mut row = [elsewhere; PLANES.len()];
    for (plane, count) in counts {
        row[plane as usize] = count.try_into().unwrap_or(i16::MAX);
    }
    row
}

/// The most that each plane can hold under the rules of an unfinished game, and at least 1.
pub fn highest(game: &Game) -> Row {
    let (position, rule_set) = (game.position(), game.position().rule_set());
    let all_turns = |left| left + 2 * (position.move_number() - 1) + position.side_to_move() as u32;
    let hand = if rule_set.has_hands() { u8::MAX.into() } else { 1 };
    let counts = [
        (Plane::OwnInHand, hand),
        (Plane::EnemyInHand, hand),
        (Plane::QuietTurnsLeft, game.quiet_turn_limit().unwrap_or(1)),
        (Plane::TurnsLeft, position.turns_until_move_limit().map_or(1, all_turns)),
        (Plane::Repetitions, 2),
        (Plane::BarredFrom, rule_set.points().count() as u32),
    ];
    row(1, counts)
}

/// All that an observation shows.
pub struct Sight<'a> {
    /// As the turn began.
    pub position: &'a Position,
    pub partial: &'a PartialTurn,
    pub quiet_limit: Option<u32>,
    pub times_stood: u32,
}

/// Fills in a row of zeros for each point, as the side to move sees the game.
pub fn observe(sight: Sight<'_>, points: &Points, rows: &mut [Row]) {
    const IN_EVERY_ROW: Range<usize> = Plane::IsWhite as usize..Plane::BarredFrom as usize;
    let Sight { position, partial, quiet_limit, times_stood } = sight;
    let (own, enemy) = (position.side_to_move(), position.side_to_move().opponent());
    let counts = [
        (Plane::IsWhite, (own == Side::White).into()),
        (Plane::OwnInHand, position.men_in_hand(own)),
        (Plane::EnemyInHand, position.men_in_hand(enemy)),
        (Plane::QuietTurnsLeft, quiet_limit.unwrap_or(0).saturating_sub(position.quiet_turns())),
        (Plane::TurnsLeft, position.turns_until_move_limit().unwrap_or(0)),
        (Plane::Repetitions, times_stood - 1),
        (Plane::HasHuffed, partial.has_huffed().into()),
        (Plane::HasJumped, partial.has_jumped().into()),
    ];
    // Knowing the numbers, the compiler would store them one by one instead of as a vector.
    let shared = black_box(row(0, counts));
    rows.iter_mut().for_each(|row| row[IN_EVERY_ROW].copy_from_slice(&shared[IN_EVERY_ROW]));
    let mut set = |point, plane: Plane, value| rows[points.index(point)][plane as usize] = value;
    partial.men(own).for_each(|man| set(man, Plane::Own, 1));
    partial.men(enemy).for_each(|man| set(man, Plane::Enemy, 1));
    if let Some(man) = partial.moving_man() {
        set(man, Plane::Moving, 1);
    }
    partial.marks().for_each(|mark| match mark {
        Mark::Huff(man) => set(man, Plane::Marked, 1),
        Mark::Bar(man, target) => {
            set(man, Plane::BarredMan, 1);
            set(man, Plane::BarredFrom, points.index(target) as i16 + 1);
            set(target, Plane::BarredTarget, 1);
        }
        _ => {}
    });
}

/// An array with a last axis of planes after `shape`, whose zeros `write` changes where they lie.
pub fn observations<'py>(
    py: Python<'py>,
    shape: &[usize],
    write: impl FnOnce(&mut [Row]),
) -> PyResult<Bound<'py, PyAny>> {
    let size = shape.iter().product::<usize>() * size_of::<Row>();
    let bytes = PyByteArray::new_with(py, size, |bytes| {
        // Only an empty one may be unaligned.
        if size > 0 {
            write(bytemuck::cast_slice_mut(bytes));
        }
        Ok(())
    })?;
    view(bytes, "int16", &[shape, &[PLANES.len()]].concat())
}
