//! Settles the steps of a layer where capturing is compulsory, on the 5x5 board.
//!
//! Only *quiet* positions, those without a capture, then depend on each other, and they are one in
//! twenty. Numbered on their own, they take a byte each, which is far less than `sweeps` needs.
//!
//! The first pass values each step that leads to a capture, once and for all. Later passes look only
//! at steps between quiet positions: at first from every open position, and once few are settled in
//! a pass, only from their predecessors. The pass that settles a position is its distance.

mod slots;

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

use anyhow::{Context, Result};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::layer::{self, Layer, Pair};
use super::moves::MoveMaker;
use super::pack::{Code, CodedChunk, DRAW, OnProgress, SolvedLayer, WIN, loss_code};
use crate::board::{Bitboard, Board, Grid};
use crate::rules::{Rules, Side, State};
use crate::simd::vectorized;
use crate::system::SharedArray;
use crate::tablebase::format::LongestWin;
use crate::tablebase::format::{BLOCK_CHUNKS, SHORTEST_STORED_DISTANCE};
use crate::tablebase::index::Index;
pub(super) use slots::estimate_slots;
use slots::{LAYOUT_BYTES, Located, Numbering, PackedBoard, tails};

pub(super) fn suits(rules: Rules) -> bool {
    rules.must_capture() && rules.board == Board::Square(Grid::SMALL)
}

/// Queueing the predecessors of one position costs about as much as testing this many.
const QUEUEING_COST: usize = 2;
/// What a position takes in a list of findings, with the predecessors that it queues.
const FINDING_BYTES: u64 = 48;

/// The memory that solving cannot do without, and that beyond which more is of no use.
pub(super) fn working_bytes(index: &Index, slots: u64) -> (u64, u64) {
    let fixed = slots + LAYOUT_BYTES * index.layout_count() as u64;
    (fixed + slots / 4, fixed + 4 * slots)
}

pub(super) struct QuietSolver {
    rules: Rules,
    numbering: Numbering,
    states: SlotStates,
    longest: LongestWin,
    /// The positions that the current pass has settled. Those past `max_listed` are not listed, but
    /// marked in their states.
    found: AtomicUsize,
    max_listed: usize,
}

/// What one pass settled in one share of its work.
#[derive(Default)]
struct PassFindings {
    wins: Vec<Located>,
    losses: Vec<Located>,
}

type PassBuffers = (Neighbours, Vec<(u32, u32)>);

fn buffers() -> PassBuffers {
    (Neighbours::new(), Vec::new())
}

/// Solves a layer that has the values of its captures, in `room` bytes. If it `is_kept`, it gets the rest.
pub(super) fn solve(
    rules: Rules,
    layer: &mut Layer,
    is_kept: bool,
    room: u64,
    on_progress: OnProgress<'_>,
) -> Result<QuietSolver> {
    let numbering = Numbering::new(&layer.index).context("out of memory")?;
    let ((states, mut open), men) = (first_pass(layer, &numbering)?, layer.index.men);
    tracing::debug!(men, slots = numbering.slot_count, open, "begun");
    let fixed = numbering.slot_count as u64 + LAYOUT_BYTES * layer.index.layout_count() as u64;
    let max_listed = (room.saturating_sub(fixed) / FINDING_BYTES) as usize;
    let (longest, found) = (LongestWin::NONE, AtomicUsize::new(0));
    let mut solver = QuietSolver { rules, numbering, states, longest, found, max_listed };
    let first_win = solver.states.iter().position(|state| state.load(Relaxed) == WON);
    solver.note_longest(SHORTEST_STORED_DISTANCE, first_win.map(|slot| slot as u32));
    let mut findings = solver.test_all();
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
        findings = if settled > max_listed || settled * QUEUEING_COST > open {
            drop(findings);
            solver.test_all()
        } else {
            solver.test_predecessors(findings)
        };
    }
    if is_kept {
        write_values(layer, &solver.numbering, &solver.states)?;
    }
    Ok(solver)
}

impl QuietSolver {
    #[inline(always)]
    fn state(&self, slot: usize) -> SlotState {
        self.states[slot].load(Relaxed)
    }

    fn note_longest(&mut self, distance: u32, slot: Option<u32>) {
        if let Some(PackedBoard { us, them }) = slot.map(|slot| self.numbering.board(slot)) {
            let [us, them] = [us, them].map(Bitboard::unpacked);
            self.longest = LongestWin::new(distance, State::unmarked(us, them, Side::White));
        }
    }

    fn test_all(&self) -> Vec<PassFindings> {
        let test_share = |buffers: &mut PassBuffers, layouts: Range<usize>| {
            let (mut findings, mut movers, mut open) = (PassFindings::default(), vec![], vec![]);
            for layout in layouts.map(|number| self.numbering.layout(number)) {
                layout.list_movers(&mut movers);
                open.resize(open.len().max(movers.len()), Located::default());
                let mut count = 0;
                for (slot, &us) in (layout.first_slot..).zip(&movers) {
                    open[count] = Located { board: layout.board(us), slot };
                    count += usize::from(self.state(slot as usize) > WON);
                }
                self.test_steps(&open[..count], buffers, &mut findings);
            }
            self.count(findings)
        };
        self.numbering.shares().into_par_iter().map_init(buffers, test_share).collect()
    }

    /// A loss may make any open predecessor a win, and a win one that is not safe a loss.
    fn test_predecessors(&self, findings: Vec<PassFindings>) -> Vec<PassFindings> {
        let queue = |neighbours: &mut Neighbours, PassFindings { wins, losses }| {
            let mut queued = Vec::new();
            self.queue_predecessors(&losses, SAFE, neighbours, &mut queued);
            self.queue_predecessors(&wins, OPEN, neighbours, &mut queued);
            queued
        };
        // All are queued before any is tested and unmarked, so that none is tested twice.
        let queued: Vec<_> = findings.into_par_iter().map_init(Neighbours::new, queue).collect();
        let test_steps = |buffers: &mut PassBuffers, queued: Vec<Located>| {
            let mut findings = PassFindings::default();
            self.test_steps(&queued, buffers, &mut findings);
            for slot in queued.iter().map(|position| position.slot as usize) {
                self.states[slot].store(self.state(slot) & !QUEUED, Relaxed);
            }
            self.count(findings)
        };
        queued
            .into_par_iter()
            .filter(|queued| !queued.is_empty())
            .map_init(buffers, test_steps)
            .collect()
    }

    /// Adds to `queued` the predecessors whose state is at least `least`, once each.
    fn queue_predecessors(
        &self,
        settled: &[Located],
        least: SlotState,
        neighbours: &mut Neighbours,
        queued: &mut Vec<Located>,
    ) {
        let (states, mut found) = (&*self.states, Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for bunch in settled.chunks(BUNCH) {
                    for &board in neighbours.find::<true>(bunch).0 {
                        self.numbering.slots(board, |slot| {
                            prefetch_index(states, slot as usize);
                            found.push(Located { board, slot });
                        });
                    }
                    queued.extend(found.drain(..).filter(|position| {
                        let state = &states[position.slot as usize];
                        state.load(Relaxed) >= least
                            && state.fetch_or(QUEUED, Relaxed) & QUEUED == 0
                    }));
                }
            },
        );
    }

    /// Tests open positions by their steps to quiet ones.
    fn test_steps(
        &self,
        open: &[Located],
        (neighbours, slots): &mut PassBuffers,
        found: &mut PassFindings,
    ) {
        const WINS: u8 = 1;
        const HOLDS: u8 = 2;
        let states = &*self.states;
        vectorized(
            #[inline(always)]
            || {
                for bunch in open.chunks(BUNCH) {
                    let (boards, owners) = neighbours.find::<false>(bunch);
                    self.numbering.locate(boards, slots, |slot| prefetch_index(states, slot));
                    let mut steps = [0; BUNCH];
                    for (&owner, &(slot, _)) in owners.iter().zip(&*slots) {
                        let state = states[slot as usize].load(Relaxed);
                        steps[usize::from(owner) % BUNCH] |=
                            (WINS * u8::from(state < WON)) | (HOLDS * u8::from(state > WON));
                    }
                    for (&position, steps) in bunch.iter().zip(steps) {
                        if steps & WINS != 0 {
                            found.wins.push(position);
                        } else if steps == 0 && self.state(position.slot as usize) >= OPEN {
                            found.losses.push(position);
                        }
                    }
                }
            },
        );
    }

    /// Counts findings, and lists them while there is room.
    fn count(&self, mut findings: PassFindings) -> PassFindings {
        let count = findings.wins.len() + findings.losses.len();
        if self.found.fetch_add(count, Relaxed) + count > self.max_listed {
            self.mark(&std::mem::take(&mut findings), FOUND_WON, FOUND_LOST);
        }
        findings.wins.shrink_to_fit();
        findings.losses.shrink_to_fit();
        findings
    }

    fn mark(&self, PassFindings { wins, losses }: &PassFindings, won: SlotState, lost: SlotState) {
        for (positions, state) in [(wins, won), (losses, lost)] {
            positions
                .iter()
                .for_each(|position| self.states[position.slot as usize].store(state, Relaxed));
        }
    }

    /// Writes findings down, once the pass that must not see them is over. Returns the least slot
    /// that is won, which does not depend on how the threads shared the work.
    fn record(&self, findings: &[PassFindings], has_unlisted: bool, distance: u32) -> Option<u32> {
        const SHARE: usize = 1 << 16;
        let lost = LOST + loss_code(distance);
        let listed = findings.par_iter().filter_map(|findings| {
            self.mark(findings, WON, lost);
            findings.wins.iter().map(|win| win.slot).min()
        });
        let states = if has_unlisted { &self.states[..] } else { &[] };
        let unlisted = states.par_chunks(SHARE).enumerate().filter_map(|(share, states)| {
            let mut first_win = None;
            for (slot, state) in (share * SHARE..).zip(states) {
                match state.load(Relaxed) {
                    FOUND_LOST => state.store(lost, Relaxed),
                    FOUND_WON => {
                        state.store(WON, Relaxed);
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

impl SolvedLayer for QuietSolver {
    fn longest(&self) -> LongestWin {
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
                            |colouring| codes[colouring] = code(self.state(slot(colouring))),
                        );
                    }
                }
            },
        );
        Ok(chunks)
    }
}

/// What is known of a slot. From [`LOST`] to just below [`WON`], a loss and its distance.
pub(super) type SlotState = u8;
/// The position has a capture, so the slot is not used.
const UNUSED: SlotState = 0;
/// Lost at the shortest distance that files store, or sooner.
const LOST: SlotState = 1;
pub(super) const WON: SlotState = 249;
/// Settled by the current pass, which must go on taking the position for open.
const FOUND_WON: SlotState = 250;
const FOUND_LOST: SlotState = 251;
/// Not settled, but one of its steps draws.
const SAFE: SlotState = 252;
const OPEN: SlotState = 254;
/// Added to [`SAFE`] or [`OPEN`] while the position waits to be tested.
const QUEUED: SlotState = 1;

type SlotStates = SharedArray<AtomicU8>;

#[inline(always)]
fn code(state: SlotState) -> Code {
    match state {
        ..WON => state - LOST,
        WON => WIN,
        _ => DRAW,
    }
}

#[derive(Default)]
struct FirstPassBuffers<'a> {
    mover: MoveMaker<'a>,
    best: Vec<Pair>,
    movers: Vec<u32>,
    colourings: Vec<u32>,
}

/// Tests each quiet position by its steps to those with a capture or without a turn, whose values
/// `layer` has. Returns the states, and the number not settled.
fn first_pass(layer: &mut Layer, numbering: &Numbering) -> Result<(SlotStates, usize)> {
    count_quiet_as_won(layer)?;
    let (layer, states) =
        (&*layer, SlotStates::new(numbering.slot_count).context("out of memory")?);
    let layouts = (0..layer.index.layout_count()).into_par_iter();
    let open = layouts.map_init(
        FirstPassBuffers::default,
        |FirstPassBuffers { mover, best, movers, colourings }, number| {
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
                    let slots = states[layout.first_slot as usize..].iter();
                    for ((slot, &us), &colouring) in slots.zip(&*movers).zip(&*colourings) {
                        let ([won, not_lost], board) =
                            (layer::bits_of(best, colouring), layout.board(us));
                        let mut state = [OPEN, SAFE, WON][(won + not_lost) as usize];
                        state *= u8::from(!board.can_jump());
                        if state == OPEN && !has_quiet_step(board) {
                            state = LOST;
                        }
                        slot.store(state, Relaxed);
                        open += usize::from(state > WON);
                    }
                },
            );
            anyhow::Ok(open)
        },
    );
    let open = open.sum::<Result<usize>>()?;
    Ok((states, open))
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
fn has_quiet_step(board: PackedBoard) -> bool {
    let mut steps = board.steps();
    while steps != 0 && board.stepped(steps).turned().can_jump() {
        steps &= steps - 1;
    }
    steps != 0
}

/// Gives `layer` the values of its quiet positions.
fn write_values(layer: &mut Layer, numbering: &Numbering, states: &SlotStates) -> Result<()> {
    layer.update_layouts(
        #[inline(always)]
        |colourings, number, pairs| {
            let layout = numbering.layout(number);
            numbering.list_colourings(&layout, colourings);
            for (state, &colouring) in states[layout.first_slot as usize..].iter().zip(&*colourings)
            {
                let (state, pair) = (state.load(Relaxed), &mut pairs[colouring as usize / 64]);
                let bit =
                    |condition: bool| u64::from(condition & (state != UNUSED)) << (colouring % 64);
                pair[layer::WON] &= !bit(state != WON);
                pair[layer::NOT_LOST] &= !bit(state < WON);
            }
        },
    )
}

/// The positions to give at a time.
const BUNCH: usize = 64;
/// The board has 56 lines, and each allows at most one step.
const ROOM: usize = BUNCH * 64;

/// Finds the quiet positions one step away from a few others, one stage after another. Such loops
/// have few branches to mispredict, their arithmetic is vectorised, and their cache misses overlap.
struct Neighbours {
    boards: Box<[PackedBoard; ROOM]>,
    /// For each board, the place in the bunch of the position that it is a step from.
    owners: Box<[u8; ROOM]>,
    is_quiet: Box<[bool; ROOM]>,
}

impl Neighbours {
    pub fn new() -> Neighbours {
        Neighbours {
            boards: Box::new([PackedBoard::default(); ROOM]),
            owners: Box::new([0; ROOM]),
            is_quiet: Box::new([false; ROOM]),
        }
    }

    /// The quiet successors and their owners, or, going `BACK`, the quiet predecessors.
    #[inline(always)]
    pub fn find<const BACK: bool>(&mut self, bunch: &[Located]) -> (&[PackedBoard], &[u8]) {
        let (boards, owners, mut count) = (&mut *self.boards, &mut *self.owners, 0);
        for (owner, Located { board, .. }) in bunch.iter().enumerate() {
            let board = if BACK { board.turned() } else { *board };
            for steps in tails(board.steps()) {
                let stepped = board.stepped(steps);
                boards[count % ROOM] = if BACK { stepped } else { stepped.turned() };
                owners[count % ROOM] = owner as u8;
                count += 1;
            }
        }
        for (is_quiet, board) in self.is_quiet.iter_mut().zip(&boards[..count]) {
            *is_quiet = !board.can_jump();
        }
        let mut kept = 0;
        for (place, &is_quiet) in self.is_quiet[..count].iter().enumerate() {
            (boards[kept % ROOM], owners[kept % ROOM]) = (boards[place], owners[place]);
            kept += usize::from(is_quiet);
        }
        (&boards[..kept], &owners[..kept])
    }
}
