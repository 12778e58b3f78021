//! Settles a part, in the order of distance: the turns until a man leaves the board.
//!
//! Each distance takes two sweeps. The first finds its losses among the predecessors of the last
//! wins, and the second its wins among the predecessors of the losses one turn shorter. Neither
//! writes what the other threads' verdicts in that sweep depend on, so their order does not matter.
//!
//! Marks need no storage: a marked position is worth the best of the unmarked ones that a huff, or
//! none, leaves.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::AfterHuff;
use super::batch::{Batch, Positions, Step};
use super::cells::{self, Cell, Cells, MAY_LOSE, SAFE, may_win};
use super::part::Part;
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::tablebase::build::OnProgress;
use crate::tablebase::build::layer::{NOT_LOST, WON};
use crate::tablebase::index::Index;
use crate::tablebase::mask::bits;

/// Lines of cells that a thread takes at a time.
const SHARE: usize = 1 << 10;
/// Predecessors wait in a list until it is this long, while their memory is fetched.
const WAITING_PREDECESSORS: usize = 256;

/// A win's distance, then its chunk's number and colouring. The greatest is the first of the longest.
pub(super) type LongestWin = Option<(u32, Reverse<(usize, u32)>)>;

pub(super) struct Retrograde<'a> {
    pub rules: Rules,
    pub index: &'a Index,
    pub part: &'a Part,
    pub cells: &'a Cells,
    pub after_huff: Option<AfterHuff<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seeking {
    Losses,
    Wins,
}

/// One thread's share of a sweep.
struct Sweep<'a> {
    of: &'a Retrograde<'a>,
    distance: u32,
    batch: Batch<'a>,
    steps: Vec<Step>,
    predecessors: Vec<usize>,
    longest: LongestWin,
    settled: u64,
}

impl Retrograde<'_> {
    pub fn run(&self, on_progress: OnProgress<'_>) -> LongestWin {
        let mut longest = None;
        for distance in 2.. {
            // Measured: the sweeps shorten at about this rate.
            on_progress(1.0 - 0.9_f64.powi(distance as i32 - 2));
            let (losses, _) = self.sweep(Seeking::Losses, distance);
            let (wins, first_win) = self.sweep(Seeking::Wins, distance);
            tracing::trace!(men = self.index.men, distance, wins, losses, "swept");
            longest = longest.max(first_win);
            if wins + losses == 0 {
                break;
            }
        }
        longest
    }

    /// Returns the number of positions settled.
    fn sweep(&self, seeking: Seeking, distance: u32) -> (u64, LongestWin) {
        let lines = self.cells.line_count();
        let start = || (Sweep::new(self, distance), Vec::new());
        let shares = (0..lines).into_par_iter().step_by(SHARE).fold(
            start,
            |(mut sweep, mut slots), first| {
                vectorized(
                    #[inline(always)]
                    || sweep.run(seeking, first..lines.min(first + SHARE), &mut slots),
                );
                (sweep, slots)
            },
        );
        let found = shares.map(|(sweep, _)| (sweep.settled, sweep.longest));
        found.reduce(|| (0, None), |one, other| (one.0 + other.0, one.1.max(other.1)))
    }
}

impl<'a> Sweep<'a> {
    fn new(of: &'a Retrograde<'a>, distance: u32) -> Sweep<'a> {
        let batch = Batch::new(of.index, of.part);
        Sweep {
            of,
            distance,
            batch,
            steps: vec![],
            predecessors: vec![],
            longest: None,
            settled: 0,
        }
    }

    #[inline(always)]
    fn run(&mut self, seeking: Seeking, lines: std::ops::Range<usize>, slots: &mut Vec<usize>) {
        let (cells, distance) = (self.of.cells, self.distance);
        let tried_by_all = cells::distance_tried_by_all(self.of.rules);
        let (own_flag, verdict, their_flag, unless) = match seeking {
            Seeking::Losses => (MAY_LOSE, cells::lost(distance), may_win(distance + 1), 0),
            Seeking::Wins => (may_win(distance), cells::WON, MAY_LOSE, SAFE),
        };
        let are_all_flagged = seeking == Seeking::Losses && tried_by_all == Some(distance + 1);
        cells.list_flagged(own_flag, lines, slots);
        let mut rest = &slots[..];
        while !rest.is_empty() {
            let slots = self.batch.load(rest);
            rest = &rest[slots.len()..];
            let with_marks =
                if self.of.after_huff.is_some() { self.batch.find_jumpers() } else { 0 };
            let (found, blocked) = match seeking {
                Seeking::Losses => self.find_losses(),
                // A step to a loss wins, unless it leaves a man to be huffed.
                Seeking::Wins if tried_by_all != Some(distance) => (self.find_wins(with_marks), 0),
                Seeking::Wins => (self.find_wins(self.batch.all), 0),
            };
            for position in bits(self.batch.all & !found) {
                cells.all()[slots[position]].fetch_and(!own_flag, Relaxed);
            }
            bits(found).for_each(|position| cells.all()[slots[position]].store(verdict, Relaxed));
            self.settled += u64::from(found.count_ones());
            if blocked != 0 {
                self.settle_blocked(blocked, slots);
            }
            if found != 0 && !are_all_flagged {
                self.batch.list_predecessors(found & !blocked, cells.all(), &mut self.predecessors);
            }
            if self.predecessors.len() >= WAITING_PREDECESSORS || rest.is_empty() {
                self.flag_predecessors(their_flag, unless);
            }
        }
    }

    #[inline(always)]
    fn flag_predecessors(&mut self, flag: Cell, unless: Cell) {
        for slot in self.predecessors.drain(..) {
            self.of.cells.flag(slot, flag, unless);
        }
    }

    /// The positions whose steps all lose, and those of them that have none.
    #[inline(always)]
    fn find_losses(&mut self) -> (Positions, Positions) {
        let (batch, cells) = (&self.batch, self.of.cells.all());
        let (mut lost, mut blocked) = (batch.all, batch.all);
        batch.list_steps(lost, cells, &mut self.steps);
        for step in &self.steps {
            let mut holding = batch.leading_to(step, lost, cells, |cell| !cells::is_won(cell));
            if let Some(after) = self.of.after_huff {
                holding = batch.without_good_huff(step, holding, after, WON);
            }
            lost &= !holding;
            blocked &= !step.positions;
        }
        (lost, blocked)
    }

    /// The positions with a step that wins. Only those `in_doubt` may lack one.
    #[inline(always)]
    fn find_wins(&mut self, mut in_doubt: Positions) -> Positions {
        let (batch, cells, distance) = (&self.batch, self.of.cells.all(), self.distance);
        if in_doubt != 0 {
            batch.list_steps(in_doubt, cells, &mut self.steps);
            for step in &self.steps {
                let is_lost = |cell| cells::is_lost_sooner(cell, distance);
                let mut winning = batch.leading_to(step, in_doubt, cells, is_lost);
                if let Some(after) = self.of.after_huff {
                    winning = batch.without_good_huff(step, winning, after, NOT_LOST);
                }
                in_doubt &= !winning;
            }
        }
        let won = batch.all & !in_doubt;
        for position in bits(won) {
            self.longest = self.longest.max(Some((distance, Reverse(batch.address(position)))));
        }
        won
    }

    /// The first sweep finds the losses without a step too, which are a turn shorter than its own.
    #[cold]
    fn settle_blocked(&self, blocked: Positions, slots: &[usize]) {
        let (cells, mut predecessors) = (self.of.cells, Vec::new());
        bits(blocked)
            .for_each(|position| cells.all()[slots[position]].store(cells::lost(1), Relaxed));
        self.batch.list_predecessors(blocked, cells.all(), &mut predecessors);
        predecessors.into_iter().for_each(|slot| cells.flag(slot, may_win(2), 0));
    }
}
