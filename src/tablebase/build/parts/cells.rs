//! A byte for each position of the part being solved, and its way from and to the layer.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anyhow::{Context, Result};
use prefetch_index::prefetch_index;

use super::part::Part;
use crate::rules::{Capturing, Rules};
use crate::simd::vectorized;
use crate::system::SharedArray;
use crate::tablebase::build::layer::{Layer, Pair, bits_of, raise};
use crate::tablebase::build::solution::{Code, DRAW, WIN};
use crate::tablebase::format::{LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE};
use crate::tablebase::mask::{MASK_BITS, Mask};

/// What is known of a position. Below [`DRAWN_BY_CAPTURE`], a loss and its distance.
pub(super) type Cell = u8;
/// Where the capture is compulsory, so that no step can do better.
const DRAWN_BY_CAPTURE: Cell = LONGEST_STORED_DISTANCE as Cell + 1;
const WON_BY_CAPTURE: Cell = 238;
pub(super) const WON: Cell = 239;
/// Not settled. The low bits hold the flags that follow.
const OPEN: Cell = 0xF0;
/// A capture draws, so the position cannot be lost.
pub(super) const SAFE: Cell = 1;
/// A successor has been found won, so the position may be lost.
pub(super) const MAY_LOSE: Cell = 2;

/// A successor has been found lost, so the position may be won at this distance. Two distances are
/// in hand at a time.
pub(super) fn may_win(distance: u32) -> Cell {
    4 << (distance % 2)
}

pub(super) fn lost(distance: u32) -> Cell {
    distance.min(LONGEST_STORED_DISTANCE) as Cell
}

#[inline(always)]
pub(super) fn is_won(cell: Cell) -> bool {
    cell | 1 == WON
}

#[inline(always)]
pub(super) fn is_lost_sooner(cell: Cell, distance: u32) -> bool {
    u32::from(cell) < distance.min(DRAWN_BY_CAPTURE.into())
}

/// A probe tries the captures anyway, so where one is among the best turns the code is 0.
pub(super) fn code(cell: Cell) -> Code {
    match cell {
        ..DRAWN_BY_CAPTURE => cell.saturating_sub(SHORTEST_STORED_DISTANCE as Cell),
        WON => WIN,
        OPEN.. if cell & SAFE == 0 => DRAW,
        _ => 0,
    }
}

/// The distance at which every open position is tried for a win, if there is one. So many are lost
/// just before it that going back from them would cost more.
pub(super) fn distance_tried_by_all(rules: Rules) -> Option<u32> {
    match rules.capturing {
        Capturing::Compulsory => Some(2),
        Capturing::Huffed => Some(3),
        Capturing::Optional => None,
    }
}

/// Cells whose flags are summed up together.
pub(super) const LINE: usize = 64;

pub(super) struct Cells {
    cells: SharedArray<AtomicU8>,
    /// For each line, the flags that a cell in it may have, so that a sweep can pass most by.
    lines: SharedArray<AtomicU8>,
}

impl Cells {
    pub fn bytes(positions: u64) -> u64 {
        positions.div_ceil(LINE as u64) * (LINE as u64 + 1)
    }

    /// Settles what captures settle, given their values in `layer`.
    pub fn begin(rules: Rules, layer: &Layer, part: &Part) -> Result<Cells> {
        let index = &layer.index;
        let line_count = part.first_slot(index.layout_count()).div_ceil(LINE);
        let allocate = |length| SharedArray::new(length).context("out of memory");
        let cells = Cells { cells: allocate(line_count * LINE)?, lines: allocate(line_count)? };
        let win_flag = distance_tried_by_all(rules).map_or(0, may_win);
        cells.lines.iter().for_each(|line| line.store(MAY_LOSE | win_flag, Relaxed));
        // By whether a capture is compulsory, then by the value of the best.
        let first_cells = [
            [OPEN | MAY_LOSE | win_flag, OPEN | SAFE | win_flag, WON_BY_CAPTURE, 0],
            [lost(1), DRAWN_BY_CAPTURE, WON_BY_CAPTURE, 0],
        ];
        let begin_layout = |compelled: &mut Vec<Mask>, number, pairs: &[Pair]| {
            vectorized(
                #[inline(always)]
                || {
                    let layout = index.layout(number);
                    compelled.clear();
                    for first in index.first_colourings() {
                        let is_due = rules.capturing == Capturing::Compulsory;
                        compelled.push(if is_due {
                            layout.with_capture(first)
                        } else {
                            Mask::EMPTY
                        });
                    }
                    let slots = &cells.cells[part.first_slot(number)..][..part.colourings.len()];
                    for (slot, &colouring) in slots.iter().zip(&part.colourings) {
                        let (at, [won, not_lost]) = (colouring as usize, bits_of(pairs, colouring));
                        let is_compelled = compelled[at / MASK_BITS].contains(at);
                        slot.store(
                            first_cells[usize::from(is_compelled)][(won + not_lost) as usize],
                            Relaxed,
                        );
                    }
                    // A side that has all the men has won, even on a piece of the board that they fill.
                    if part.balances & 1 != 0 && layout.mobile_men().is_empty() {
                        slots[slots.len() - 1].store(WON, Relaxed);
                    }
                    Ok(())
                },
            )
        };
        layer.for_each_layout(begin_layout)?;
        Ok(cells)
    }

    /// Gives `layer` the values of the steps.
    pub fn finish(&self, layer: &mut Layer, part: &Part) -> Result<()> {
        layer.update_layouts(
            #[inline(always)]
            |(), number, pairs| {
                for (cell, &colouring) in
                    self.cells[part.first_slot(number)..].iter().zip(&part.colourings)
                {
                    let cell = cell.load(Relaxed);
                    raise(pairs, colouring, cell == WON, cell >= WON);
                }
            },
        )
    }

    #[inline(always)]
    pub fn all(&self) -> &[AtomicU8] {
        &self.cells
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Replaces `slots` with those in `lines` that have `flag`. No thread may be raising that flag.
    #[inline(always)]
    pub fn list_flagged(&self, flag: Cell, lines: std::ops::Range<usize>, slots: &mut Vec<usize>) {
        let (cells, mut flagged) = (self.all(), Vec::new());
        for (line, flags) in lines.clone().zip(&self.lines[lines]) {
            if flags.load(Relaxed) & flag != 0 {
                prefetch_index(cells, line * LINE);
                flags.fetch_and(!flag, Relaxed);
                flagged.push(line * LINE);
            }
        }
        slots.clear();
        for first in flagged {
            let mut found = 0;
            for (bit, cell) in cells[first..][..LINE].iter().enumerate() {
                found |= u64::from(!cell.load(Relaxed) & (OPEN | flag) == 0) << bit;
            }
            slots.extend(crate::tablebase::mask::bits(found).map(|bit| first + bit));
        }
    }

    /// Raises `flag` on a cell that is open and has neither it nor any of `unless`.
    #[inline(always)]
    pub fn flag(&self, slot: usize, flag: Cell, unless: Cell) {
        // Its own thread may settle the cell meanwhile.
        let raised = |cell| (cell & (OPEN | flag | unless) == OPEN).then_some(cell | flag);
        if self.cells[slot].fetch_update(Relaxed, Relaxed, raised).is_ok() {
            let line = &self.lines[slot / LINE];
            if line.load(Relaxed) & flag == 0 {
                line.fetch_or(flag, Relaxed);
            }
        }
    }
}
