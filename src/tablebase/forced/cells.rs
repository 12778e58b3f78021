//! A byte for each quiet position of the layer being solved, and its way from and to that layer.

use std::io;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::cube::Best;
use super::moves::{best_steps, for_each_chunk};
use super::numbering::Numbering;
use super::packed::Packed;
use crate::simd::vectorized;
use crate::system::SharedArray;
use crate::tablebase::layer::Layer;
use crate::tablebase::value::{Value, Values};

/// What is known of a slot. From [`LOST`] to just below [`WON`], a loss and its distance.
pub(super) type Cell = u8;
/// The position has a capture, so the slot is not used.
const UNUSED: Cell = 0;
/// Lost at the shortest distance that files store, or sooner.
pub(super) const LOST: Cell = 1;
pub(super) const WON: Cell = 251;
/// Not settled, but one of its steps draws.
pub(super) const SAFE: Cell = 252;
pub(super) const OPEN: Cell = 254;
/// Added to [`SAFE`] or [`OPEN`] while the position waits to be judged.
pub(super) const AWAKE: Cell = 1;

pub(super) type Cells = SharedArray<AtomicU8>;

#[inline(always)]
pub(super) fn value(cell: Cell) -> Value {
    match cell {
        ..WON => Value::Loss,
        WON => Value::Win,
        _ => Value::Draw,
    }
}

/// Judges each quiet position by its steps to those with a capture or without a turn, whose values
/// `layer` has. Returns the cells, and the number not settled.
pub(super) fn begin(layer: &Layer, numbering: &Numbering) -> io::Result<(Cells, usize)> {
    let layouts = || (0..layer.index.layout_count()).into_par_iter();
    // Counted as the opponent's win, a quiet successor has no say.
    layouts().for_each(|layout_number| {
        for_each_chunk(
            &layer.index,
            layout_number,
            #[inline(always)]
            |chunk, quiet| {
                let (Values { wins, losses }, unknown) =
                    (layer.get(chunk), quiet & chunk.with_step());
                layer.set(chunk, &Values { wins: wins | unknown, losses: losses & !unknown });
            },
        );
    });
    let cells = Cells::new(numbering.slot_count)?;
    let begin_layout = |(best, movers, colourings): &mut (Vec<Best>, _, _), layout_number| {
        best_steps(layer, layout_number, best);
        let layout = numbering.layout(layout_number);
        layout.list_movers(movers);
        layout.list_colourings(colourings);
        let mut open = 0;
        vectorized(
            #[inline(always)]
            || {
                let slots = cells[layout.first_slot as usize..].iter();
                for ((slot, &us), &colouring) in slots.zip(&*movers).zip(&*colourings) {
                    let [wins, unbeaten] =
                        best[colouring as usize / 64].map(|word| word >> (colouring % 64) & 1);
                    let board = layout.board(us);
                    let mut cell = [OPEN, SAFE, WON][(wins + unbeaten) as usize];
                    cell *= u8::from(!board.can_jump());
                    if cell == OPEN && !has_quiet_step(board) {
                        cell = LOST;
                    }
                    slot.store(cell, Relaxed);
                    open += usize::from(cell > WON);
                }
            },
        );
        open
    };
    let open = layouts().map_init(Default::default, begin_layout).sum();
    Ok((cells, open))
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
pub(super) fn finish(layer: &Layer, numbering: &Numbering, cells: &Cells) {
    let finish_layout = |colourings: &mut Vec<u32>, layout_number| {
        let (layout, pairs) = (numbering.layout(layout_number), layer.pairs(layout_number));
        layout.list_colourings(colourings);
        for (cell, &colouring) in cells[layout.first_slot as usize..].iter().zip(&*colourings) {
            let (cell, [wins, losses]) = (cell.load(Relaxed), &pairs[colouring as usize / 64]);
            let bit = |condition: bool| u64::from(condition & (cell != UNUSED)) << (colouring % 64);
            // No other thread has this layout.
            wins.store(wins.load(Relaxed) & !bit(cell != WON), Relaxed);
            losses.store(losses.load(Relaxed) | bit(cell < WON), Relaxed);
        }
    };
    (0..layer.index.layout_count()).into_par_iter().for_each_init(Vec::new, finish_layout);
}
