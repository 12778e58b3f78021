//! A byte for each quiet position of the layer being solved, and its way from and to that layer.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::numbering::Numbering;
use super::packed::Packed;
use crate::simd::vectorized;
use crate::system::SharedArray;
use crate::tablebase::build::layer::{self, Layer, Pair};
use crate::tablebase::build::moves::Mover;
use crate::tablebase::build::solution::{Code, DRAW, WIN};

/// What is known of a slot. From [`LOST`] to just below [`WON`], a loss and its distance.
pub(super) type Cell = u8;
/// The position has a capture, so the slot is not used.
const UNUSED: Cell = 0;
/// Lost at the shortest distance that files store, or sooner.
pub(super) const LOST: Cell = 1;
pub(super) const WON: Cell = 249;
/// Settled by the pass in hand, which must go on taking the position for open.
pub(super) const FOUND_WON: Cell = 250;
pub(super) const FOUND_LOST: Cell = 251;
/// Not settled, but one of its steps draws.
pub(super) const SAFE: Cell = 252;
pub(super) const OPEN: Cell = 254;
/// Added to [`SAFE`] or [`OPEN`] while the position waits to be judged.
pub(super) const AWAKE: Cell = 1;

pub(super) type Cells = SharedArray<AtomicU8>;

#[inline(always)]
pub(super) fn code(cell: Cell) -> Code {
    match cell {
        ..WON => cell - LOST,
        WON => WIN,
        _ => DRAW,
    }
}

/// One thread's room to work in.
#[derive(Default)]
struct Lists<'a> {
    mover: Mover<'a>,
    best: Vec<Pair>,
    movers: Vec<u32>,
    colourings: Vec<u32>,
}

/// Judges each quiet position by its steps to those with a capture or without a turn, whose values
/// `layer` has. Returns the cells, and the number not settled.
pub(super) fn begin(layer: &mut Layer, numbering: &Numbering) -> Result<(Cells, usize)> {
    count_quiet_as_won(layer)?;
    let (layer, cells) = (&*layer, Cells::new(numbering.slot_count).context("out of memory")?);
    let layouts = (0..layer.index.layout_count()).into_par_iter();
    let open =
        layouts.map_init(Lists::default, |Lists { mover, best, movers, colourings }, number| {
            best.clear();
            best.resize(layer.index.layout_words(), Pair::default());
            mover.make_steps(&layer.index.layout(number), layer, best)?;
            let layout = numbering.layout(number);
            layout.list_movers(movers);
            numbering.list_colourings(&layout, colourings);
            let mut open = 0;
            vectorized(
                #[inline(always)]
                || {
                    let slots = cells[layout.first_slot as usize..].iter();
                    for ((slot, &us), &colouring) in slots.zip(&*movers).zip(&*colourings) {
                        let ([won, not_lost], board) =
                            (layer::bits_of(best, colouring), layout.board(us));
                        let mut cell = [OPEN, SAFE, WON][(won + not_lost) as usize];
                        cell *= u8::from(!board.can_jump());
                        if cell == OPEN && !has_quiet_step(board) {
                            cell = LOST;
                        }
                        slot.store(cell, Relaxed);
                        open += usize::from(cell > WON);
                    }
                },
            );
            anyhow::Ok(open)
        });
    let open = open.sum::<Result<usize>>()?;
    Ok((cells, open))
}

/// So that a step to a quiet position has no say, unless the opponent cannot move there.
fn count_quiet_as_won(layer: &mut Layer) -> Result<()> {
    let index = layer.index.clone();
    layer.update_layouts(
        #[inline(always)]
        |_, number, pairs| {
            let layout = index.layout(number);
            for first in index.first_colourings() {
                let unknown =
                    index.colourings() & layout.with_step(first) & !layout.with_capture(first);
                for (pair, unknown) in pairs[first as usize / 64..].iter_mut().zip(unknown.0) {
                    *pair = [pair[0] | unknown, pair[1] | unknown];
                }
            }
        },
    )
}

#[inline(always)]
fn has_quiet_step(board: Packed) -> bool {
    let mut steps = board.steps();
    while steps != 0 && board.stepped(steps).turned().can_jump() {
        steps &= steps - 1;
    }
    steps != 0
}

/// Gives `layer` the values of its quiet positions.
pub(super) fn finish(layer: &mut Layer, numbering: &Numbering, cells: &Cells) -> Result<()> {
    layer.update_layouts(
        #[inline(always)]
        |colourings, number, pairs| {
            let layout = numbering.layout(number);
            numbering.list_colourings(&layout, colourings);
            for (cell, &colouring) in cells[layout.first_slot as usize..].iter().zip(&*colourings) {
                let (cell, pair) = (cell.load(Relaxed), &mut pairs[colouring as usize / 64]);
                let bit =
                    |condition: bool| u64::from(condition & (cell != UNUSED)) << (colouring % 64);
                pair[layer::WON] &= !bit(cell != WON);
                pair[layer::NOT_LOST] &= !bit(cell < WON);
            }
        },
    )
}
