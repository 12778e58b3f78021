//! Boards: their points and lines, sets of points, and symmetry.

mod bitboard;
mod circle;
mod geometry;
mod graph;
mod grid;
mod lines;
mod pair;
mod point;

pub(crate) use bitboard::{Bitboard, Site};
pub use circle::Circle;
pub(crate) use geometry::Board;
pub(crate) use graph::Graph;
pub(crate) use grid::{Direction, Grid};
pub(crate) use lines::{LineError, Lines, LinesBuilder, MAX_JOINS};
pub(crate) use point::Symmetry;
pub use point::{ParsePointError, Point};
