//! Boards: their points and lines, sets of points, and symmetry.

mod bitboard;
mod geometry;
mod graph;
mod grid;
mod lines;
mod point;
mod site;
mod symmetry;

pub(crate) use bitboard::Bitboard;
pub(crate) use geometry::Board;
pub(crate) use graph::Graph;
pub(crate) use grid::{Direction, Grid};
pub(crate) use lines::{LineError, Lines, MAX_JOINS};
pub use point::{ParsePointError, Point};
pub(crate) use site::Site;
pub(crate) use symmetry::Symmetry;
