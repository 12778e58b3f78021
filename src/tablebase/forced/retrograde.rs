//! Solves the quiet positions of one layer.
//!
//! The first pass values each step that leads to a capture, once and for all. Later passes look
//! only at steps between quiet positions: at first from every open position, and once few are
//! settled in a pass, only from their predecessors. The pass that settles a position is its distance.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::cells::{self, AWAKE, Cell, Cells, LOST, OPEN, SAFE, WON, value};
use super::neighbours::{BATCH, Neighbours};
use super::numbering::{Located, Numbering};
use super::packed::Packed;
use crate::board::Bitboard;
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::format::{Content, Longest, SHORTEST_STORED_DISTANCE, Solved, Symbols};
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::Mask;

/// Waking the predecessors of one position costs about as much as judging this many.
const WAKING_COST: usize = 2;

pub(in crate::tablebase) struct Solution {
    numbering: Numbering,
    cells: Cells,
    longest: Longest,
}

/// What one pass settled in one share of its work.
#[derive(Default)]
struct Findings {
    wins: Vec<Located>,
    losses: Vec<Located>,
}

/// One thread's room to work in.
type Tools = (Neighbours, Vec<(u32, u32)>);

fn tools() -> Tools {
    (Neighbours::new(), Vec::new())
}

/// Fills in a layer that has the values of its captures. `on_progress` gets a rising fraction.
pub(in crate::tablebase) fn solve(
    layer: &Layer,
    on_progress: &(dyn Fn(f64) + Sync),
) -> io::Result<Solution> {
    let numbering = Numbering::new(layer.index.men)?;
    let (cells, mut open) = cells::begin(layer, &numbering)?;
    tracing::debug!(men = layer.index.men, slots = numbering.slot_count, open, "begun");
    let mut solution = Solution { numbering, cells, longest: Longest::default() };
    let first_win = solution.cells.iter().position(|cell| cell.load(Relaxed) == WON);
    solution.note_longest(SHORTEST_STORED_DISTANCE, first_win.map(|slot| slot as u32));
    let mut findings = solution.judge_all();
    for distance in SHORTEST_STORED_DISTANCE + 1.. {
        // Measured: the passes shorten at about this rate.
        on_progress(1.0 - 0.8_f64.powi(distance as i32));
        let settled: usize = findings.par_iter().map(|some| solution.record(some, distance)).sum();
        tracing::trace!(men = layer.index.men, distance, settled, open, "pass");
        if settled == 0 {
            break;
        }
        // The least slot does not depend on how the threads shared the work.
        let wins = findings.iter().flat_map(|some| &some.wins);
        solution.note_longest(distance, wins.map(|win| win.slot).min());
        open -= settled;
        findings = if settled * WAKING_COST > open {
            drop(findings);
            solution.judge_all()
        } else {
            solution.judge_predecessors(findings)
        };
    }
    cells::finish(layer, &solution.numbering, &solution.cells);
    Ok(solution)
}

impl Solution {
    #[inline(always)]
    fn cell(&self, slot: usize) -> Cell {
        self.cells[slot].load(Relaxed)
    }

    fn note_longest(&mut self, distance: u32, slot: Option<u32>) {
        if let Some(Packed { us, them }) = slot.map(|slot| self.numbering.board(slot)) {
            let [us, them] = [us, them].map(Bitboard::unpacked);
            self.longest = Longest { distance: distance as u16, us, them };
        }
    }

    fn judge_all(&self) -> Vec<Findings> {
        let judge_share = |tools: &mut Tools, layouts: std::ops::Range<usize>| {
            let (mut findings, mut movers, mut open) = (Findings::default(), vec![], vec![]);
            for layout in layouts.map(|number| self.numbering.layout(number)) {
                layout.list_movers(&mut movers);
                open.resize(open.len().max(movers.len()), Located::default());
                let mut count = 0;
                for (slot, &us) in (layout.first_slot..).zip(&movers) {
                    open[count] = Located { board: layout.board(us), slot };
                    count += usize::from(self.cell(slot as usize) > WON);
                }
                self.judge(&open[..count], tools, &mut findings);
            }
            findings.wins.shrink_to_fit();
            findings.losses.shrink_to_fit();
            findings
        };
        self.numbering.shares().into_par_iter().map_init(tools, judge_share).collect()
    }

    /// A loss may make any open predecessor a win, and a win one that is not safe a loss.
    fn judge_predecessors(&self, findings: Vec<Findings>) -> Vec<Findings> {
        let wake = |neighbours: &mut Neighbours, Findings { wins, losses }| {
            let mut awake = Vec::new();
            self.wake_predecessors(&losses, SAFE, neighbours, &mut awake);
            self.wake_predecessors(&wins, OPEN, neighbours, &mut awake);
            awake
        };
        // All are woken before any is judged and put back to sleep, so that none is judged twice.
        let awake: Vec<_> = findings.into_par_iter().map_init(Neighbours::new, wake).collect();
        let judge = |tools: &mut Tools, awake: Vec<Located>| {
            let mut findings = Findings::default();
            self.judge(&awake, tools, &mut findings);
            for slot in awake.iter().map(|position| position.slot as usize) {
                self.cells[slot].store(self.cell(slot) & !AWAKE, Relaxed);
            }
            findings
        };
        awake.into_par_iter().filter(|awake| !awake.is_empty()).map_init(tools, judge).collect()
    }

    /// Adds to `awake` the sleeping predecessors whose cell is at least `least`.
    fn wake_predecessors(
        &self,
        settled: &[Located],
        least: Cell,
        neighbours: &mut Neighbours,
        awake: &mut Vec<Located>,
    ) {
        let (cells, mut found) = (&*self.cells, Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for batch in settled.chunks(BATCH) {
                    for &board in neighbours.find::<true>(batch).0 {
                        self.numbering.slots(board, |slot| {
                            prefetch_index(cells, slot as usize);
                            found.push(Located { board, slot });
                        });
                    }
                    awake.extend(found.drain(..).filter(|position| {
                        let cell = &cells[position.slot as usize];
                        cell.load(Relaxed) >= least && cell.fetch_or(AWAKE, Relaxed) & AWAKE == 0
                    }));
                }
            },
        );
    }

    /// Judges open positions by their steps to quiet ones.
    fn judge(&self, open: &[Located], (neighbours, slots): &mut Tools, found: &mut Findings) {
        const WINS: u8 = 1;
        const HOLDS: u8 = 2;
        let cells = &*self.cells;
        vectorized(
            #[inline(always)]
            || {
                for batch in open.chunks(BATCH) {
                    let (boards, owners) = neighbours.find::<false>(batch);
                    self.numbering.locate(boards, slots, |slot| prefetch_index(cells, slot));
                    let mut steps = [0; BATCH];
                    for (&owner, &(slot, _)) in owners.iter().zip(&*slots) {
                        let cell = cells[slot as usize].load(Relaxed);
                        steps[usize::from(owner) % BATCH] |=
                            (WINS * u8::from(cell < WON)) | (HOLDS * u8::from(cell > WON));
                    }
                    for (&position, steps) in batch.iter().zip(steps) {
                        if steps & WINS != 0 {
                            found.wins.push(position);
                        } else if steps == 0 && self.cell(position.slot as usize) >= OPEN {
                            found.losses.push(position);
                        }
                    }
                }
            },
        );
    }

    /// Writes findings down, once the pass that must not see them is over. Counts them.
    fn record(&self, Findings { wins, losses }: &Findings, distance: u32) -> usize {
        let lost = u32::from(LOST) + distance - SHORTEST_STORED_DISTANCE;
        assert!(lost < WON.into(), "no distance in the game comes near this");
        for (positions, cell) in [(wins, WON), (losses, lost as Cell)] {
            for position in positions {
                self.cells[position.slot as usize].store(cell, Relaxed);
            }
        }
        wins.len() + losses.len()
    }
}

impl Solved for Solution {
    fn longest(&self) -> Longest {
        self.longest
    }

    #[inline(always)]
    fn symbols(&self, content: Content, chunk: &Chunk, held: Mask, symbols: &mut Symbols) -> Mask {
        let (slot, mut losses) = (self.numbering.chunk_slots(chunk), Mask::EMPTY);
        held.for_each(
            #[inline(always)]
            |colouring| {
                let cell = self.cell(slot(colouring));
                match content {
                    Content::Values => symbols[colouring] = value(cell) as u8,
                    Content::Distances => {
                        symbols[colouring] = cell - LOST;
                        losses.insert_if(colouring, cell < WON);
                    }
                }
            },
        );
        if content == Content::Values { held } else { losses }
    }
}
