//! Settles the steps of a layer under any rules, on any board, in the order of distance: the turns
//! until a man leaves the board.
//!
//! Each distance takes two *sweeps* over the layouts. One finds its losses, whose steps all lead to
//! earlier wins, and the other its wins, which have a step to a loss one turn shorter. Neither
//! writes what its results depend on, so the order of the threads does not matter.

mod distances;
mod frontier;
mod tester;

use std::cmp::Reverse;

use anyhow::Result;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::gather::{has_any, set_of};
use super::layer::{Batches, Layer, NOT_LOST, Pair, Plane, Seeking, WON};
use super::moves::{LayoutStep, MoveMaker, Origin, retain_steps};
use super::pack::OnProgress;
use super::scratch::Scratch;
use crate::rules::Rules;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::index::{Canonical, Index, Layout};
use crate::tablebase::mask::{MASK_WORDS, Mask, bits};
use crate::tablebase::symmetry::LayoutKey;
pub(super) use distances::CodeFile;
use distances::{LongestSoFar, LossLog, NewLosses};
use frontier::{
    Frontier, FrontierBuilder, FrontierPart, LOSS_RARITY, Settled, WIN_RARITY, has_short_layouts,
};
use tester::{ShortStepTester, StepGoal, StepTester, list};

/// The memory that [`solve`] takes, beside the smaller layers.
pub(super) fn working_bytes(index: &Index, threads: u64) -> u64 {
    Planes::bytes(index) + frontier::most_bytes(index) + Batches::of(index).bytes(threads)
}

/// `smaller` has the layers from one man up. Where men are huffed, its last must be in memory.
pub(super) fn solve(
    rules: Rules,
    index: &Index,
    smaller: &[Layer],
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<(Planes, CodeFile)> {
    let mut log = LossLog::new(index, scratch)?;
    let mut planes = Planes::begin(rules, index, smaller, &mut log)?;
    tracing::debug!(men = index.men, "captures");
    let after_huff = smaller.last().filter(|_| rules.has_huffs());
    let (mut wins, mut losses, mut longest) = (None, None, None);
    for distance in 2.. {
        // A rough guess at the rate at which the sweeps shorten.
        on_progress(1.0 - 0.9_f64.powi(distance as i32 - 2));
        planes.take_losses(&log, distance - 1, losses.is_none())?;
        let sweep = Sweep { rules, index, after_huff, distance };
        let lost = sweep.find_losses(&planes, wins.take(), &mut log)?;
        let (won, first_win) = sweep.find_wins(&mut planes, losses.take());
        tracing::trace!(men = index.men, distance, wins = won.count, losses = lost.count, "swept");
        longest = longest.max(first_win);
        if won.count + lost.count == 0 {
            break;
        }
        (wins, losses) = (won.frontier, lost.frontier);
    }
    tracing::debug!(men = index.men, "settled");
    let (settled, lost) = ([planes.won.words(), planes.closed.words()], planes.lost.words_mut());
    let codes = CodeFile::collect(rules, index, settled, lost, &log, longest, scratch)?;
    Ok((planes, codes))
}

/// Three bits for each position of the layer being solved, each in a bit plane of its own.
pub(super) struct Planes {
    index: Index,
    won: Plane,
    /// No loss is to be sought here: a capture wins, draws or is compulsory, or the loss is found.
    /// A win by a step is `won` and not this.
    closed: Plane,
    /// The latest losses, and perhaps earlier ones. In the end, all.
    lost: Plane,
}

impl Planes {
    fn bytes(index: &Index) -> u64 {
        3 * Layer::bytes(index) / 2
    }

    /// Settles what needs no step. Its losses go to `log`, at a distance of 1.
    fn begin(rules: Rules, index: &Index, smaller: &[Layer], log: &mut LossLog) -> Result<Planes> {
        let plane = || Plane::new(index.layout_count() * index.layout_words());
        let [mut won, mut closed, lost] = [plane()?, plane()?, plane()?];
        let batches = Batches::of(index);
        let words = batches.layout_words;
        log.add(
            1,
            won.by_batch(batches).zip(closed.by_batch(batches)).enumerate(),
            || (vec![Pair::default(); words], MoveMaker::default()),
            |(best, mover), (batch, (won, closed)), losses| {
                let own = won.chunks_mut(words).zip(closed.chunks_mut(words));
                batches.layouts_of(batch).zip(own).enumerate().try_for_each(
                    |(place, (number, (won, closed)))| {
                        let layout = &index.layout(number);
                        best.fill(Pair::default());
                        mover.make_captures(rules, layout, smaller, best)?;
                        begin_layout(rules, index, (place, layout), best, [won, closed], losses);
                        Ok(())
                    },
                )
            },
        )?;
        Ok(Planes { index: index.clone(), won, closed, lost })
    }

    /// Takes up the losses of one distance. A sweep that tries every position is quicker if it sees
    /// `only_these`.
    fn take_losses(&mut self, log: &LossLog, distance: u32, only_these: bool) -> Result<()> {
        let batches = Batches::of(&self.index);
        let shares = self.lost.by_batch(batches).zip(self.closed.by_batch(batches));
        shares.enumerate().try_for_each(|(batch, (lost, closed))| {
            if only_these {
                lost.fill(0);
            }
            for entry in log.entries(batch, distance)? {
                entry.add_to(batches, lost);
                entry.add_to(batches, closed);
            }
            Ok(())
        })
    }

    /// Gives a blank layer the values.
    pub fn fill(&self, layer: &mut Layer) -> Result<()> {
        let (won, lost, all) = (self.won.words(), self.lost.words(), self.index.colourings().0[0]);
        layer.update_batches(&|first_layout, batch| {
            let first = first_layout * self.index.layout_words();
            for (pair, (&won, &lost)) in
                batch.iter_mut().zip(won[first..].iter().zip(&lost[first..]))
            {
                *pair = [won, all & !lost];
            }
            Ok(())
        })
    }
}

/// `best` has the value of each position's best capture.
fn begin_layout(
    rules: Rules,
    index: &Index,
    (place, layout): (usize, &Layout),
    best: &[Pair],
    [won, closed]: [&mut [u64]; 2],
    losses: &mut NewLosses,
) {
    // A side that has all the men has won, even on a piece of the board that they fill.
    let full_house = layout.mobile_men().is_empty().then_some((1_usize << index.men) - 1);
    vectorized(
        #[inline(always)]
        || {
            let all = index.colourings().0[0];
            for (first, best) in index.first_colourings().zip(best.chunks(MASK_WORDS)) {
                let compelled =
                    if rules.must_capture() { layout.with_capture(first) } else { Mask::EMPTY };
                let stepless = compelled | !layout.with_step(first);
                for (at, &[wins, not_lost]) in best.iter().enumerate() {
                    let word = first as usize / 64 + at;
                    let own = full_house.filter(|colouring| colouring / 64 == word);
                    won[word] = wins | own.map_or(0, |colouring| 1 << (colouring % 64));
                    closed[word] = not_lost | compelled.0[at] | !all;
                    for bit in bits(stepless.0[at] & all & !not_lost & !won[word]) {
                        losses.push(place, (64 * word + bit) as u32);
                    }
                }
            }
        },
    );
}

/// Finds the losses, or the wins, of one distance.
struct Sweep<'a> {
    pub rules: Rules,
    pub index: &'a Index,
    pub after_huff: Option<&'a Layer>,
    pub distance: u32,
}

impl<'a> Sweep<'a> {
    /// A position is lost if no step avoids the opponent's wins. `wins` are the latest.
    pub fn find_losses(
        &self,
        planes: &Planes,
        wins: Option<Frontier>,
        log: &mut LossLog,
    ) -> Result<Settled> {
        let (batches, builder) =
            (Batches::of(self.index), FrontierBuilder::new(self.index, LOSS_RARITY));
        let (won, closed) = (planes.won.words(), planes.closed.words());
        let goal = StepGoal { plane: won, is_inverted: true, after_huff: self.huffs(WON) };
        let parts = log.add(
            self.distance,
            (0..batches.count()).into_par_iter(),
            || LayoutScanner::new(self.index, Seeking::Losses, goal, wins.as_ref()),
            |scanner, batch, losses| {
                let mut part = FrontierPart::default();
                for (place, number) in batches.layouts_of(batch).enumerate() {
                    let own = [won, closed].map(|plane| &plane[number * batches.layout_words..]);
                    let found = scanner.scan(number, own);
                    found.iter().for_each(|&colouring| losses.push(place, colouring));
                    if !found.is_empty() {
                        builder.add(&mut part, place, found);
                    }
                }
                Ok(builder.end_batch(part))
            },
        )?;
        drop(wins);
        Ok(builder.finish(parts))
    }

    /// A position is won if a step leads to one of the opponent's latest `losses`.
    pub fn find_wins(
        &self,
        planes: &mut Planes,
        losses: Option<Frontier>,
    ) -> (Settled, LongestSoFar) {
        let (batches, builder) =
            (Batches::of(self.index), FrontierBuilder::new(self.index, WIN_RARITY));
        let (plane, words) = (planes.lost.words(), batches.layout_words);
        let goal = StepGoal { plane, is_inverted: false, after_huff: self.huffs(NOT_LOST) };
        let may_step = !self.rules.must_capture();
        let shares = planes.won.by_batch(batches).zip(planes.closed.by_batch(batches));
        let swept = shares.enumerate().map_init(
            || LayoutScanner::new(self.index, Seeking::Wins, goal, losses.as_ref()),
            |scanner, (batch, (won, closed))| {
                let (mut part, mut longest) = (FrontierPart::default(), None);
                for (place, number) in batches.layouts_of(batch).enumerate() {
                    let (won, closed) = (&mut won[place * words..], &mut closed[place * words..]);
                    let found = scanner.scan(number, [won, if may_step { won } else { closed }]);
                    let Some(&first) = found.first() else { continue };
                    let address = (self.index.chunk_number(number, first), first);
                    longest = longest.max(Some((self.distance, Reverse(address))));
                    for &colouring in found {
                        won[colouring as usize / 64] |= 1 << (colouring % 64);
                        closed[colouring as usize / 64] &= !(1 << (colouring % 64));
                    }
                    builder.add(&mut part, place, found);
                }
                (builder.end_batch(part), longest)
            },
        );
        let (parts, longest): (Vec<FrontierPart>, Vec<LongestSoFar>) = swept.unzip();
        drop(losses);
        (builder.finish(parts), longest.into_iter().max().flatten())
    }

    fn huffs(&self, half: usize) -> Option<(&'a Index, &'a [Pair], usize)> {
        let layer = self.after_huff?;
        Some((&layer.index, layer.pairs().expect("the layer after a huff is in memory"), half))
    }
}

/// One thread's share of a sweep.
struct LayoutScanner<'a> {
    index: &'a Index,
    colourings: Mask,
    seeking: Seeking,
    frontier: Option<&'a Frontier>,
    /// Whether a predecessor of the frontier is settled by being one.
    is_sure: bool,
    /// The layout that was tried last: finding the next from it is quicker than from its number.
    last: Option<(usize, LayoutKey)>,
    tester: StepTester<'a>,
    short_tester: ShortStepTester<'a>,
    open: Vec<Mask>,
    without_good_step: Vec<Mask>,
    steps: Vec<(LayoutStep, Canonical)>,
    into_frontier: Vec<(LayoutStep, Canonical)>,
    found: Vec<u32>,
    others: Vec<u32>,
}

impl<'a> LayoutScanner<'a> {
    fn new(
        index: &'a Index,
        seeking: Seeking,
        goal: StepGoal<'a>,
        frontier: Option<&'a Frontier>,
    ) -> LayoutScanner<'a> {
        LayoutScanner {
            index,
            colourings: index.colourings(),
            seeking,
            frontier,
            is_sure: seeking == Seeking::Wins && goal.after_huff.is_none(),
            last: None,
            tester: StepTester::new(goal),
            short_tester: ShortStepTester::new(goal),
            open: vec![],
            without_good_step: vec![],
            steps: vec![],
            into_frontier: vec![],
            found: vec![],
            others: vec![],
        }
    }

    /// The colourings of a layout that are now settled, in rising order. Those in either of two
    /// planes, given from the layout's first word on, are `passed_over`.
    #[inline(always)]
    fn scan(&mut self, number: usize, passed_over: [&[u64]; 2]) -> &[u32] {
        self.found.clear();
        let passed_over = passed_over.map(|plane| &plane[..self.index.layout_words()]);
        if self.frontier.is_some_and(|frontier| !frontier.is_near(number)) {
            return &[];
        }
        let follows = self.last.filter(|&(last, _)| last + 1 == number);
        let key = follows.and_then(|(_, key)| self.index.next_key(key));
        let key = key.unwrap_or_else(|| self.index.key(number).0);
        self.last = Some((number, key));
        match self.frontier {
            _ if has_short_layouts(self.index) => self.try_short(key, passed_over),
            Some(frontier) => self.try_predecessors(key, passed_over, frontier),
            None => self.try_all(key, passed_over),
        }
        &self.found
    }

    fn try_short(&mut self, key: LayoutKey, [one, other]: [&[u64]; 2]) {
        with_widest!(simd => {
            let open = set_of(simd, &self.colourings.0) & !(set_of(simd, one) | set_of(simd, other));
            if has_any(open) {
                let (origin, seeks_wins) = (Origin::new(self.index, key), self.seeking == Seeking::Wins);
                let frontier = self.frontier.filter(|_| seeks_wins);
                let rest = self.short_tester.without_good_step(&origin, open, frontier);
                let mut found = Mask::EMPTY;
                (if seeks_wins { open & !rest } else { rest }).store_slice(&mut found.0[..8]);
                list(&[found], &mut self.found);
            }
        });
    }

    fn try_all(&mut self, key: LayoutKey, [one, other]: [&[u64]; 2]) {
        vectorized(
            #[inline(always)]
            || {
                self.open.clear();
                for (one, other) in one.chunks(MASK_WORDS).zip(other.chunks(MASK_WORDS)) {
                    let mut open = Mask::FULL;
                    for (open, (one, other)) in open.0.iter_mut().zip(one.iter().zip(other)) {
                        *open &= !(one | other);
                    }
                    self.open.push(open);
                }
                let rest = &mut self.without_good_step;
                rest.clone_from(&self.open);
                let origin = Origin::new(self.index, key);
                origin.list_steps(u32::MAX, &mut self.steps);
                self.tester.test_set(&origin, &self.steps, rest);
                if self.seeking == Seeking::Wins {
                    rest.iter_mut().zip(&self.open).for_each(|(rest, &open)| *rest = open & !*rest);
                }
                list(rest, &mut self.found);
            },
        );
    }

    fn try_predecessors(
        &mut self,
        key: LayoutKey,
        passed_over: [&[u64]; 2],
        frontier: &'a Frontier,
    ) {
        vectorized(
            #[inline(always)]
            || {
                let origin = Origin::new(self.index, key);
                self.list_predecessors(&origin, passed_over, frontier);
                self.found.sort_unstable();
                self.found.dedup();
                if self.is_sure || self.found.is_empty() {
                    return;
                }
                // A loss needs every step refuted, but a new win can only lead to a new loss.
                let steps = match self.seeking {
                    Seeking::Losses => &mut self.steps,
                    Seeking::Wins => &mut self.into_frontier,
                };
                let movers = self.found.iter().fold(0, |men, colouring| men | colouring);
                retain_steps(
                    steps,
                    #[inline(always)]
                    |step, _| step.bit & movers != 0,
                );
                self.tester.test_list(&origin, steps, &mut self.found, &mut self.others);
                if self.seeking == Seeking::Wins {
                    std::mem::swap(&mut self.found, &mut self.others);
                }
                self.others.clear();
                self.found.sort_unstable();
            },
        );
    }

    #[inline(always)]
    fn list_predecessors(
        &mut self,
        origin: &Origin<'_>,
        passed_over: [&[u64]; 2],
        frontier: &'a Frontier,
    ) {
        origin.list_steps(u32::MAX, &mut self.steps);
        self.into_frontier.clone_from(&self.steps);
        frontier.retain_steps(&mut self.into_frontier);
        for &(_, successor) in &self.into_frontier {
            prefetch_index(frontier.of(successor.number), 0);
        }
        for &(step, successor) in &self.into_frontier {
            let (permutation, settled) =
                (origin.permutation(step, None, successor), frontier.of(successor.number));
            permutation.list_predecessors(settled, step.bit, passed_over, &mut self.found);
        }
    }
}
