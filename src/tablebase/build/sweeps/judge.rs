//! Finds the positions of a layout that have a *good* step: one that leads to a target, and after
//! which no huff does better for the opponent.
//!
//! Marks need no storage: a marked position is worth the best of the unmarked ones that a huff, or
//! none, leaves. Many positions are judged as a set of masks, and few as a list.

use arrayvec::ArrayVec;
use prefetch_index::prefetch_index;

use super::shuffle::{Room, Shuffle, Targets};
use super::steps::{Origin, Step};
use crate::board::{Bitboard, Site};
use crate::tablebase::build::layer::Pair;
use crate::tablebase::index::Successor;
use crate::tablebase::index::{Index, MAX_MEN};
use crate::tablebase::mask::{MASK_BITS, Mask};

/// With no more positions than this to a mask, a list should be quicker. It is an estimate.
const LISTED_PER_MASK: usize = 12;

/// The words of each successor that are asked for as soon as it is known.
const EARLY_WORDS: usize = 32;

/// What makes a step good.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// The successors that are targets: those in this plane or, if it is inverted, the others.
    pub plane: &'a [u64],
    pub is_inverted: bool,
    /// The layer that a huff leads to, and the half of its pairs that says a huff spoils the step.
    pub after_huff: Option<(&'a Index, &'a [Pair], usize)>,
}

/// A man that a step may mark.
struct Jumper {
    man: Site,
    prey: Bitboard,
    /// Its own bit in a colouring, and those of its prey.
    bit: u32,
    prey_bits: u32,
}

pub(super) struct Judge<'a> {
    goal: Goal<'a>,
    jumpers: ArrayVec<Jumper, { MAX_MEN as usize }>,
    room: Room,
    good: Vec<Mask>,
    marked: Vec<Mask>,
    listed: Vec<u32>,
    spoilt: Vec<u32>,
}

impl<'a> Judge<'a> {
    pub fn new(goal: Goal<'a>) -> Judge<'a> {
        Judge {
            goal,
            jumpers: ArrayVec::new(),
            room: Room::default(),
            good: vec![],
            marked: vec![],
            listed: vec![],
            spoilt: vec![],
        }
    }

    #[inline(always)]
    fn turn_to(&mut self, origin: &Origin<'_>, steps: &[(Step, Successor)]) {
        self.goal.prefetch(origin, steps);
        self.jumpers.clear();
        let layout = &origin.layout;
        for man in layout.possible_jumpers().only_if(self.goal.after_huff.is_some()) {
            let prey: Bitboard = layout.prey(man).collect();
            let prey_bits = prey.into_iter().map(|prey| 1 << layout.place(prey)).sum();
            self.jumpers.push(Jumper { man, prey, bit: 1 << layout.place(man), prey_bits });
        }
    }

    /// Moves from `pending` to `passed` the colourings that have a good one among `steps`.
    #[inline(always)]
    pub fn sort_list(
        &mut self,
        origin: &Origin<'_>,
        steps: &[(Step, Successor)],
        pending: &mut Vec<u32>,
        passed: &mut Vec<u32>,
    ) {
        self.turn_to(origin, steps);
        for &(step, successor) in steps {
            if pending.is_empty() {
                break;
            }
            origin.shuffle(step, None, successor).take_leading_to(
                self.goal.targets(origin, successor),
                [step.bit, u32::MAX],
                pending,
                &mut self.listed,
            );
            self.goal.take_spoilt(origin, step, &self.jumpers, &mut self.listed, pending);
            passed.append(&mut self.listed);
        }
    }

    /// Removes from `pending` the colourings that have a good one among `steps`.
    #[inline(always)]
    pub fn sort_set(
        &mut self,
        origin: &Origin<'_>,
        steps: &[(Step, Successor)],
        pending: &mut [Mask],
    ) {
        self.turn_to(origin, steps);
        self.good.resize(pending.len(), Mask::EMPTY);
        for (at, &(step, successor)) in steps.iter().enumerate() {
            let mut all = Mask::EMPTY;
            for (chunk, (good, &pending)) in self.good.iter_mut().zip(&*pending).enumerate() {
                *good = pending & origin.layout.ours(step.man, (chunk * MASK_BITS) as u32);
                all |= *good;
            }
            if !all.any() {
                continue;
            }
            let (shuffle, targets) =
                (origin.shuffle(step, None, successor), self.goal.targets(origin, successor));
            let next = steps.get(at + 1).map_or(successor, |&(_, next)| next);
            let next = self.goal.targets(origin, next).words;
            shuffle.keep_leading_to(targets, &mut self.good, next, &mut self.room);
            if !self.jumpers.is_empty() {
                self.remove_spoilt(origin, step);
            }
            for (pending, &good) in pending.iter_mut().zip(&self.good) {
                *pending &= !good;
            }
        }
    }

    #[inline(always)]
    fn remove_spoilt(&mut self, origin: &Origin<'_>, step: Step) {
        let Judge { goal, good, marked, listed, spoilt, .. } = self;
        // A huff is worked out one jumper ahead, so that its words can be prefetched.
        let (mut jumpers, mut next) = (&self.jumpers[..], None::<(Shuffle, Targets<'_>)>);
        marked.resize(good.len(), Mask::EMPTY);
        while let Some((jumper, rest)) = jumpers.split_first() {
            if has_at_most(good, LISTED_PER_MASK * good.len()) {
                list(good, listed);
                if let Some((shuffle, targets)) = next {
                    shuffle.take_leading_to(
                        targets,
                        [jumper.bit, jumper.prey_bits],
                        listed,
                        spoilt,
                    );
                    jumpers = rest;
                }
                goal.take_spoilt(origin, step, jumpers, listed, spoilt);
                listed.clear();
                for colouring in spoilt.drain(..).map(|colouring| colouring as usize) {
                    good[colouring / MASK_BITS].0[colouring % MASK_BITS / 64] ^=
                        1 << (colouring % 64);
                }
                return;
            }
            for (chunk, (marked, &good)) in marked.iter_mut().zip(&*good).enumerate() {
                let first = (chunk * MASK_BITS) as u32;
                *marked = good & origin.layout.with_jump(jumper.man, jumper.prey, first);
            }
            let huff = next.take().or_else(
                #[inline(always)]
                || goal.huff(origin, step, jumper.man),
            );
            if let Some(jumper) = rest.first() {
                next = goal.huff(origin, step, jumper.man);
            }
            if let Some((shuffle, targets)) = huff {
                let next = next.as_ref().map_or(targets.words, |(_, next)| next.words);
                shuffle.keep_leading_to(targets, marked, next, &mut self.room);
            }
            for (good, &spoilt) in good.iter_mut().zip(&*marked) {
                *good &= !spoilt;
            }
            jumpers = rest;
        }
    }
}

impl<'a> Goal<'a> {
    /// Asks for the memory at which some steps' successors begin, so that the misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, origin: &Origin<'_>, steps: &[(Step, Successor)]) {
        for &(_, successor) in steps {
            let words = self.targets(origin, successor).words;
            for word in (0..words.len().min(EARLY_WORDS)).step_by(8) {
                prefetch_index(words, word);
            }
        }
    }

    #[inline(always)]
    pub fn targets(&self, origin: &Origin<'_>, successor: Successor) -> Targets<'a> {
        let words = origin.index.layout_words();
        Targets {
            words: &self.plane[successor.number * words..][..words],
            half: None,
            inversion: if self.is_inverted { u64::MAX } else { 0 },
        }
    }

    /// The step and then a huff, with the positions that spoil the step.
    #[inline(always)]
    fn huff(&self, origin: &Origin<'_>, step: Step, man: Site) -> Option<(Shuffle, Targets<'a>)> {
        let (index, pairs, half) = self.after_huff?;
        let (successor, count) = (origin.successor(step, Some(man), index), index.layout_words());
        let words = pairs[successor.number * count..][..count].as_flattened();
        let targets = Targets { words, half: Some(half), inversion: 0 };
        Some((origin.shuffle(step, Some(man), successor), targets))
    }

    /// Moves from `good` to `spoilt` the colourings in which a huff of one of `jumpers` spoils the step.
    #[inline(always)]
    fn take_spoilt(
        &self,
        origin: &Origin<'_>,
        step: Step,
        jumpers: &[Jumper],
        good: &mut Vec<u32>,
        spoilt: &mut Vec<u32>,
    ) {
        for &Jumper { man, bit, prey_bits, .. } in jumpers {
            let is_marked = |colouring: u32| (colouring & bit != 0) & (!colouring & prey_bits != 0);
            if good.is_empty() {
                break;
            } else if good.iter().any(|&colouring| is_marked(colouring))
                && let Some((shuffle, targets)) = self.huff(origin, step, man)
            {
                shuffle.take_leading_to(targets, [bit, prey_bits], good, spoilt);
            }
        }
    }
}

#[inline(always)]
fn has_at_most(set: &[Mask], most: usize) -> bool {
    let mut count = 0;
    for mask in set {
        count += mask.0.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if count > most {
            return false;
        }
    }
    true
}

/// Adds the colourings of a set to a list, in rising order.
#[inline(always)]
pub(super) fn list(set: &[Mask], colourings: &mut Vec<u32>) {
    for (chunk, mask) in set.iter().enumerate() {
        mask.for_each(
            #[inline(always)]
            |low| colourings.push((chunk * MASK_BITS + low) as u32),
        );
    }
}
