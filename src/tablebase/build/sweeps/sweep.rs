//! Finds the losses, or the wins, of one distance.

use std::cmp::Reverse;

use anyhow::Result;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::frontier::{
    Counter, Frontier, LOSS_RARITY, Listing, Settled, WIN_RARITY, has_short_layouts,
};
use super::journal::Journal;
use super::judge::{Goal, Judge, list};
use super::planes::Planes;
use super::records::LongestWin;
use super::short::ShortJudge;
use super::steps::{Origin, Step, retain_steps};
use super::stripes::Stripes;
use crate::rules::Rules;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::build::gather::{has_any, set_of};
use crate::tablebase::build::layer::{Layer, NOT_LOST, Pair, WON};
use crate::tablebase::index::Index;
use crate::tablebase::index::Successor;
use crate::tablebase::mask::{MASK_WORDS, Mask};
use crate::tablebase::seating::Seats;

pub(super) struct Sweep<'a> {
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
        journal: &mut Journal,
    ) -> Result<Settled> {
        let (stripes, counter) = (Stripes::of(self.index), Counter::new(self.index, LOSS_RARITY));
        let (won, closed) = (planes.won.words(), planes.closed.words());
        let goal = Goal { plane: won, is_inverted: true, after_huff: self.huffs(WON) };
        let listings = journal.add(
            self.distance,
            (0..stripes.count()).into_par_iter(),
            || Seeker::new(self.index, Seeking::Losses, goal, wins.as_ref()),
            |seeker, stripe, draft| {
                let mut listing = Listing::default();
                for (place, number) in stripes.layouts_of(stripe).enumerate() {
                    let own = [won, closed].map(|plane| &plane[number * stripes.layout_words..]);
                    let found = seeker.seek(number, own);
                    found.iter().for_each(|&colouring| draft.push(place, colouring));
                    if !found.is_empty() {
                        counter.add(&mut listing, place, found);
                    }
                }
                Ok(counter.end_stripe(listing))
            },
        )?;
        drop(wins);
        Ok(counter.finish(listings))
    }

    /// A position is won if a step leads to one of the opponent's latest `losses`.
    pub fn find_wins(
        &self,
        planes: &mut Planes,
        losses: Option<Frontier>,
    ) -> (Settled, LongestWin) {
        let (stripes, counter) = (Stripes::of(self.index), Counter::new(self.index, WIN_RARITY));
        let (plane, words) = (planes.lost.words(), stripes.layout_words);
        let goal = Goal { plane, is_inverted: false, after_huff: self.huffs(NOT_LOST) };
        let may_step = !self.rules.must_capture();
        let shares = planes.won.by_stripe(stripes).zip(planes.closed.by_stripe(stripes));
        let swept = shares.enumerate().map_init(
            || Seeker::new(self.index, Seeking::Wins, goal, losses.as_ref()),
            |seeker, (stripe, (won, closed))| {
                let (mut listing, mut longest) = (Listing::default(), None);
                for (place, number) in stripes.layouts_of(stripe).enumerate() {
                    let (won, closed) = (&mut won[place * words..], &mut closed[place * words..]);
                    let found = seeker.seek(number, [won, if may_step { won } else { closed }]);
                    let Some(&first) = found.first() else { continue };
                    let address = (self.index.chunk_number(number, first), first);
                    longest = longest.max(Some((self.distance, Reverse(address))));
                    for &colouring in found {
                        won[colouring as usize / 64] |= 1 << (colouring % 64);
                        closed[colouring as usize / 64] &= !(1 << (colouring % 64));
                    }
                    counter.add(&mut listing, place, found);
                }
                (counter.end_stripe(listing), longest)
            },
        );
        let (listings, longest): (Vec<Listing>, Vec<LongestWin>) = swept.unzip();
        drop(losses);
        (counter.finish(listings), longest.into_iter().max().flatten())
    }

    fn huffs(&self, half: usize) -> Option<(&'a Index, &'a [Pair], usize)> {
        let layer = self.after_huff?;
        Some((&layer.index, layer.pairs().expect("the layer after a huff is in memory"), half))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seeking {
    Losses,
    Wins,
}

/// One thread's share of a sweep.
struct Seeker<'a> {
    index: &'a Index,
    colourings: Mask,
    seeking: Seeking,
    frontier: Option<&'a Frontier>,
    /// Whether a predecessor of the frontier is settled by being one.
    is_sure: bool,
    /// The layout that was tried last: finding the next from it is quicker than from its number.
    last: Option<(usize, Seats)>,
    judge: Judge<'a>,
    short_judge: ShortJudge<'a>,
    open: Vec<Mask>,
    without_good_step: Vec<Mask>,
    steps: Vec<(Step, Successor)>,
    into_frontier: Vec<(Step, Successor)>,
    found: Vec<u32>,
    others: Vec<u32>,
}

impl<'a> Seeker<'a> {
    fn new(
        index: &'a Index,
        seeking: Seeking,
        goal: Goal<'a>,
        frontier: Option<&'a Frontier>,
    ) -> Seeker<'a> {
        Seeker {
            index,
            colourings: index.colourings(),
            seeking,
            frontier,
            is_sure: seeking == Seeking::Wins && goal.after_huff.is_none(),
            last: None,
            judge: Judge::new(goal),
            short_judge: ShortJudge::new(goal),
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
    fn seek(&mut self, number: usize, passed_over: [&[u64]; 2]) -> &[u32] {
        self.found.clear();
        let passed_over = passed_over.map(|plane| &plane[..self.index.layout_words()]);
        if self.frontier.is_some_and(|frontier| !frontier.is_near(number)) {
            return &[];
        }
        let follows = self.last.filter(|&(last, _)| last + 1 == number);
        let seats = follows.and_then(|(_, seats)| self.index.next_seats(seats));
        let seats = seats.unwrap_or_else(|| self.index.seats(number).0);
        self.last = Some((number, seats));
        match self.frontier {
            _ if has_short_layouts(self.index) => self.try_short(seats, passed_over),
            Some(frontier) => self.try_predecessors(seats, passed_over, frontier),
            None => self.try_all(seats, passed_over),
        }
        &self.found
    }

    fn try_short(&mut self, seats: Seats, [one, other]: [&[u64]; 2]) {
        with_widest!(simd => {
            let open = set_of(simd, &self.colourings.0) & !(set_of(simd, one) | set_of(simd, other));
            if has_any(open) {
                let (origin, seeks_wins) = (Origin::new(self.index, seats), self.seeking == Seeking::Wins);
                let frontier = self.frontier.filter(|_| seeks_wins);
                let rest = self.short_judge.without_good_step(&origin, open, frontier);
                let mut found = Mask::EMPTY;
                (if seeks_wins { open & !rest } else { rest }).store_slice(&mut found.0[..8]);
                list(&[found], &mut self.found);
            }
        });
    }

    fn try_all(&mut self, seats: Seats, [one, other]: [&[u64]; 2]) {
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
                let origin = Origin::new(self.index, seats);
                origin.list_steps(u32::MAX, &mut self.steps);
                self.judge.sort_set(&origin, &self.steps, rest);
                if self.seeking == Seeking::Wins {
                    rest.iter_mut().zip(&self.open).for_each(|(rest, &open)| *rest = open & !*rest);
                }
                list(rest, &mut self.found);
            },
        );
    }

    fn try_predecessors(&mut self, seats: Seats, passed_over: [&[u64]; 2], frontier: &'a Frontier) {
        vectorized(
            #[inline(always)]
            || {
                let origin = Origin::new(self.index, seats);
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
                self.judge.sort_list(&origin, steps, &mut self.found, &mut self.others);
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
            let (shuffle, settled) =
                (origin.shuffle(step, None, successor), frontier.of(successor.number));
            shuffle.list_predecessors(settled, step.bit, passed_over, &mut self.found);
        }
    }
}
