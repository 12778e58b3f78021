//! Points, sets of points, the lines that join them, and the board's symmetry.

mod bitboard;
mod lines;
mod point;
mod symmetry;

pub(crate) use bitboard::Bitboard;
pub(crate) use lines::{
    Direction, Grid, exposed_points, jump_landings, launch_points, neighbours, safe_steps,
    territories,
};
pub use point::Point;
pub(crate) use symmetry::Symmetry;
