//! Settles the steps of a layer where capturing is compulsory, on the 5x5 board.
//!
//! Only *quiet* positions, those without a capture, then depend on each other, and they are one in
//! twenty. Numbered on their own, a whole layer's fit in memory at a byte each.

mod cells;
mod chains;
mod neighbours;
mod numbering;
mod packed;
mod retrograde;

use crate::board::{Board, Grid};
use crate::rules::Rules;
pub(super) use numbering::estimate_slots;
pub(super) use retrograde::{solve, working_bytes};

pub(super) fn suits(rules: Rules) -> bool {
    rules.must_capture() && rules.board == Board::Square(Grid::SMALL)
}
