//! Solves the quiet positions of one layer.
//!
//! The first pass values each step that leads to a capture, once and for all. Later passes look
//! only at steps between quiet positions: at first from every open position, and once few are
//! settled in a pass, only from their predecessors. The pass that settles a position is its distance.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::cells::{self, AWAKE, Cell, Cells, FOUND_LOST, FOUND_WON, LOST, OPEN, SAFE, WON};
use super::neighbours::{BATCH, Neighbours};
use super::numbering::{LAYOUT_BYTES, Located, Numbering};
use super::packed::Packed;
use crate::board::Bitboard;
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::tablebase::build::OnProgress;
use crate::tablebase::build::layer::Layer;
use crate::tablebase::build::solution::{CodedChunk, Solution, loss_code};
use crate::tablebase::format::{BLOCK_CHUNKS, Longest, SHORTEST_STORED_DISTANCE};
use crate::tablebase::index::Index;

/// Waking the predecessors of one position costs about as much as judging this many.
const WAKING_COST: usize = 2;
/// What a position takes in a list of findings, with the predecessors that it wakes.
const FINDING_BYTES: u64 = 48;

/// The memory that solving cannot do without, and that beyond which more is of no use.
pub(crate) fn working_bytes(index: &Index, slots: u64) -> (u64, u64) {
    let fixed = slots + LAYOUT_BYTES * index.layout_count() as u64;
    (fixed + slots / 4, fixed + 4 * slots)
}

pub(crate) struct Solver {
    rules: Rules,
    numbering: Numbering,
    cells: Cells,
    longest: Longest,
    /// The positions that the pass in hand has settled. Those past `max_listed` are not listed, but
    /// marked in their cells.
    found: AtomicUsize,
    max_listed: usize,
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

/// Solves a layer that has the values of its captures, in `room` bytes. If it `is_kept`, it gets the rest.
pub(crate) fn solve(
    rules: Rules,
    layer: &mut Layer,
    is_kept: bool,
    room: u64,
    on_progress: OnProgress<'_>,
) -> Result<Solver> {
    let numbering = Numbering::new(&layer.index).context("out of memory")?;
    let ((cells, mut open), men) = (cells::begin(layer, &numbering)?, layer.index.men);
    tracing::debug!(men, slots = numbering.slot_count, open, "begun");
    let fixed = numbering.slot_count as u64 + LAYOUT_BYTES * layer.index.layout_count() as u64;
    let max_listed = (room.saturating_sub(fixed) / FINDING_BYTES) as usize;
    let (longest, found) = Default::default();
    let mut solver = Solver { rules, numbering, cells, longest, found, max_listed };
    let first_win = solver.cells.iter().position(|cell| cell.load(Relaxed) == WON);
    solver.note_longest(SHORTEST_STORED_DISTANCE, first_win.map(|slot| slot as u32));
    let mut findings = solver.judge_all();
    for distance in SHORTEST_STORED_DISTANCE + 1.. {
        // Measured: the passes shorten at about this rate.
        on_progress(1.0 - 0.8_f64.powi(distance as i32));
        let settled = solver.found.swap(0, Relaxed);
        tracing::trace!(men, distance, settled, open, "pass");
        if settled == 0 {
            break;
        }
        let first_win = solver.record(&findings, settled > max_listed, distance);
        solver.note_longest(distance, first_win);
        open -= settled;
        findings = if settled > max_listed || settled * WAKING_COST > open {
            drop(findings);
            solver.judge_all()
        } else {
            solver.judge_predecessors(findings)
        };
    }
    if is_kept {
        cells::finish(layer, &solver.numbering, &solver.cells)?;
    }
    Ok(solver)
}

impl Solver {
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
        let judge_share = |tools: &mut Tools, layouts: Range<usize>| {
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
            self.count(findings)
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
            self.count(findings)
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

    /// Counts findings, and lists them while there is room.
    fn count(&self, mut findings: Findings) -> Findings {
        let count = findings.wins.len() + findings.losses.len();
        if self.found.fetch_add(count, Relaxed) + count > self.max_listed {
            self.mark(&std::mem::take(&mut findings), FOUND_WON, FOUND_LOST);
        }
        findings.wins.shrink_to_fit();
        findings.losses.shrink_to_fit();
        findings
    }

    fn mark(&self, Findings { wins, losses }: &Findings, won: Cell, lost: Cell) {
        for (positions, cell) in [(wins, won), (losses, lost)] {
            positions
                .iter()
                .for_each(|position| self.cells[position.slot as usize].store(cell, Relaxed));
        }
    }

    /// Writes findings down, once the pass that must not see them is over. Returns the least slot
    /// that is won, which does not depend on how the threads shared the work.
    fn record(&self, findings: &[Findings], has_unlisted: bool, distance: u32) -> Option<u32> {
        const SHARE: usize = 1 << 16;
        let lost = LOST + loss_code(distance);
        let listed = findings.par_iter().filter_map(|findings| {
            self.mark(findings, WON, lost);
            findings.wins.iter().map(|win| win.slot).min()
        });
        let cells = if has_unlisted { &self.cells[..] } else { &[] };
        let unlisted = cells.par_chunks(SHARE).enumerate().filter_map(|(share, cells)| {
            let mut first_win = None;
            for (slot, cell) in (share * SHARE..).zip(cells) {
                match cell.load(Relaxed) {
                    FOUND_LOST => cell.store(lost, Relaxed),
                    FOUND_WON => {
                        cell.store(WON, Relaxed);
                        first_win.get_or_insert(slot as u32);
                    }
                    _ => {}
                }
            }
            first_win
        });
        listed.chain(unlisted).min()
    }
}

impl Solution for Solver {
    fn longest(&self) -> Longest {
        self.longest
    }

    fn read(&self, blocks: Range<usize>) -> Result<Vec<CodedChunk>> {
        let index = &self.numbering.index;
        let mut chunks = CodedChunk::blank(self.rules, index, blocks.clone());
        vectorized(
            #[inline(always)]
            || {
                for (number, coded) in (blocks.start * BLOCK_CHUNKS..).zip(&mut chunks) {
                    let CodedChunk { chunk, held, codes } = coded;
                    if held.any() {
                        let slot = self.numbering.chunk_slots(number, chunk);
                        held.for_each(
                            #[inline(always)]
                            |colouring| codes[colouring] = cells::code(self.cell(slot(colouring))),
                        );
                    }
                }
            },
        );
        Ok(chunks)
    }
}
