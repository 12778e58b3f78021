use arrayvec::ArrayVec;

use super::Route;
use crate::board::{Bitboard, Grid, Point, jump_landings};

/// One player's whole turn: an optional huff, then a step or a capture.
///
/// Routes that take the same men between the same two points are one turn. `{}` writes the
/// spelling for people and `{:#}` the protocol's.
///
/// ```
/// use alquerque_engine::{Position, Variant};
///
/// let turn = Position::start(Variant::Huffing).parse_turn("C2C3")?;
/// assert_eq!(format!("{turn} {turn:#}"), "c2-c3 c2c3");
/// # Ok::<(), alquerque_engine::TurnError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Turn {
    pub(crate) captured: Bitboard,
    pub(crate) from: Point,
    pub(crate) to: Point,
    huff: Point,
}

impl Turn {
    /// No step and no capture: what follows the huff of the last man.
    pub(crate) const STAY: Turn = Turn::step(Point::NOWHERE, Point::NOWHERE);

    #[inline(always)]
    pub(crate) const fn step(from: Point, to: Point) -> Turn {
        Turn::capture(from, to, Bitboard::EMPTY)
    }

    #[inline(always)]
    pub(crate) const fn capture(from: Point, to: Point, captured: Bitboard) -> Turn {
        Turn { captured, from, to, huff: Point::NOWHERE }
    }

    #[inline(always)]
    pub(crate) fn after_huffing(self, huff: Option<Point>) -> Turn {
        Turn { huff: huff.unwrap_or(Point::NOWHERE), ..self }
    }

    /// The man removed by a huff, if there is one.
    #[inline(always)]
    pub fn huff(&self) -> Option<Point> {
        (self.huff != Point::NOWHERE).then_some(self.huff)
    }

    /// The men jumped, in text order.
    pub fn captured(&self) -> impl Iterator<Item = Point> + use<> {
        self.captured.into_iter()
    }

    /// The moving man's origin and every point it lands on, by the route that comes first in text
    /// order. Empty when the turn only huffs the last man.
    pub fn path(&self) -> Vec<Point> {
        if self.from == Point::NOWHERE {
            return Vec::new();
        }
        if self.captured.is_empty() {
            return vec![self.from, self.to];
        }
        let mut path = Path::from_iter([self.from]);
        complete_path(&mut path, self.from, self.to, self.captured);
        path.to_vec()
    }

    /// Whether a man leaves the board.
    pub(crate) fn removes_men(&self) -> bool {
        self.men_removed() > 0
    }

    pub(crate) fn men_removed(&self) -> u32 {
        self.captured.len() + u32::from(self.huff().is_some())
    }

    pub(crate) fn route(&self) -> Route {
        Route { huff: self.huff(), path: self.path() }
    }
}

/// A capture takes at most 24 men.
type Path = ArrayVec<Point, 25>;

/// Needs no position: the ends and the men taken fix which lines are used. Only a man in the
/// middle of a square can be jumped along two lines, and trading one diagonal for the other
/// leaves the outermost corner with an odd number of lines.
fn complete_path(path: &mut Path, at: Point, end: Point, prey: Bitboard) -> bool {
    if prey.is_empty() {
        return at == end;
    }
    for landing in jump_landings(at, prey, Grid::LARGE.points) {
        path.push(landing);
        if complete_path(path, landing, end, prey ^ Bitboard::of(at.midway_to(landing))) {
            return true;
        }
        path.pop();
    }
    false
}
