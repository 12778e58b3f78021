//! Finds the positions of a layout that have a *good* step: one that leads to a target, and after
//! which no huff does better for the opponent.
//!
//! Marks need no storage: a marked position is worth the best of the unmarked ones that a huff, or
//! none, leaves. Many positions are tested as a set of masks, and few as a list.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use super::frontier::Frontier;
use crate::board::{Bitboard, Site};
use crate::tablebase::build::gather::{Gather, Men, SHORT_MEN, Set, has_any, set_of, sets_of};
use crate::tablebase::build::layer::Pair;
use crate::tablebase::build::moves::{LayoutStep, Origin};
use crate::tablebase::build::permute::{Permutation, Targets, WordBuffers};
use crate::tablebase::index::{Canonical, Index};
use crate::tablebase::mask::{MASK_BITS, MAX_MEN, Mask, bits};

/// With no more positions than this to a mask, a list should be quicker. It is an estimate.
const LISTED_PER_MASK: usize = 12;

/// The words of each successor that are prefetched as soon as it is known.
const EARLY_WORDS: usize = 32;

/// What makes a step good.
#[derive(Clone, Copy)]
pub(super) struct StepGoal<'a> {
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

pub(super) struct StepTester<'a> {
    goal: StepGoal<'a>,
    jumpers: ArrayVec<Jumper, { MAX_MEN as usize }>,
    buffers: WordBuffers,
    good: Vec<Mask>,
    marked: Vec<Mask>,
    listed: Vec<u32>,
    spoilt: Vec<u32>,
}

impl<'a> StepTester<'a> {
    pub fn new(goal: StepGoal<'a>) -> StepTester<'a> {
        StepTester {
            goal,
            jumpers: ArrayVec::new(),
            buffers: WordBuffers::default(),
            good: vec![],
            marked: vec![],
            listed: vec![],
            spoilt: vec![],
        }
    }

    #[inline(always)]
    fn turn_to(&mut self, origin: &Origin<'_>, steps: &[(LayoutStep, Canonical)]) {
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
    pub fn test_list(
        &mut self,
        origin: &Origin<'_>,
        steps: &[(LayoutStep, Canonical)],
        pending: &mut Vec<u32>,
        passed: &mut Vec<u32>,
    ) {
        self.turn_to(origin, steps);
        for &(step, successor) in steps {
            if pending.is_empty() {
                break;
            }
            origin.permutation(step, None, successor).take_leading_to(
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
    pub fn test_set(
        &mut self,
        origin: &Origin<'_>,
        steps: &[(LayoutStep, Canonical)],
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
            let (permutation, targets) =
                (origin.permutation(step, None, successor), self.goal.targets(origin, successor));
            let next = steps.get(at + 1).map_or(successor, |&(_, next)| next);
            let next = self.goal.targets(origin, next).words;
            permutation.keep_leading_to(targets, &mut self.good, next, &mut self.buffers);
            if !self.jumpers.is_empty() {
                self.remove_spoilt(origin, step);
            }
            for (pending, &good) in pending.iter_mut().zip(&self.good) {
                *pending &= !good;
            }
        }
    }

    #[inline(always)]
    fn remove_spoilt(&mut self, origin: &Origin<'_>, step: LayoutStep) {
        let StepTester { goal, good, marked, listed, spoilt, .. } = self;
        // A huff is worked out one jumper ahead, so that its words can be prefetched.
        let (mut jumpers, mut next) = (&self.jumpers[..], None::<(Permutation, Targets<'_>)>);
        marked.resize(good.len(), Mask::EMPTY);
        while let Some((jumper, rest)) = jumpers.split_first() {
            if has_at_most(good, LISTED_PER_MASK * good.len()) {
                list(good, listed);
                if let Some((permutation, targets)) = next {
                    permutation.take_leading_to(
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
            if let Some((permutation, targets)) = huff {
                let next = next.as_ref().map_or(targets.words, |(_, next)| next.words);
                permutation.keep_leading_to(targets, marked, next, &mut self.buffers);
            }
            for (good, &spoilt) in good.iter_mut().zip(&*marked) {
                *good &= !spoilt;
            }
            jumpers = rest;
        }
    }
}

impl<'a> StepGoal<'a> {
    /// Prefetches the start of some steps' successors, so that the misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, origin: &Origin<'_>, steps: &[(LayoutStep, Canonical)]) {
        for &(_, successor) in steps {
            let words = self.targets(origin, successor).words;
            for word in (0..words.len().min(EARLY_WORDS)).step_by(8) {
                prefetch_index(words, word);
            }
        }
    }

    #[inline(always)]
    pub fn targets(&self, origin: &Origin<'_>, successor: Canonical) -> Targets<'a> {
        let words = origin.index.layout_words();
        Targets {
            words: &self.plane[successor.number * words..][..words],
            half: None,
            inversion: if self.is_inverted { u64::MAX } else { 0 },
        }
    }

    /// The step and then a huff, with the positions that spoil the step.
    #[inline(always)]
    fn huff(
        &self,
        origin: &Origin<'_>,
        step: LayoutStep,
        man: Site,
    ) -> Option<(Permutation, Targets<'a>)> {
        let (index, pairs, half) = self.after_huff?;
        let (successor, count) = (origin.successor(step, Some(man), index), index.layout_words());
        let words = pairs[successor.number * count..][..count].as_flattened();
        let targets = Targets { words, half: Some(half), inversion: 0 };
        Some((origin.permutation(step, Some(man), successor), targets))
    }

    /// Moves from `good` to `spoilt` the colourings in which a huff of one of `jumpers` spoils the step.
    #[inline(always)]
    fn take_spoilt(
        &self,
        origin: &Origin<'_>,
        step: LayoutStep,
        jumpers: &[Jumper],
        good: &mut Vec<u32>,
        spoilt: &mut Vec<u32>,
    ) {
        for &Jumper { man, bit, prey_bits, .. } in jumpers {
            let is_marked = |colouring: u32| (colouring & bit != 0) & (!colouring & prey_bits != 0);
            if good.is_empty() {
                break;
            } else if good.iter().any(|&colouring| is_marked(colouring))
                && let Some((permutation, targets)) = self.huff(origin, step, man)
            {
                permutation.take_leading_to(targets, [bit, prey_bits], good, spoilt);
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

const MEN: usize = SHORT_MEN as usize;

/// What [`StepTester`] does, for short layouts. Every step is tried, needed or not, so that the
/// processor can work on several at once.
pub(super) struct ShortStepTester<'a> {
    goal: StepGoal<'a>,
    steps: Vec<(LayoutStep, Canonical)>,
    /// By step, the colourings in which it leads to a target.
    leading: Vec<[u64; 8]>,
    /// Those that may spoil a step: its number, the jumper's, and where they lead.
    huffs: Vec<(usize, usize, Canonical)>,
}

impl<'a> ShortStepTester<'a> {
    pub fn new(goal: StepGoal<'a>) -> ShortStepTester<'a> {
        ShortStepTester { goal, steps: vec![], leading: vec![], huffs: vec![] }
    }

    /// Those of the `pending` colourings that have no good step, or none into a `frontier`.
    #[inline(always)]
    pub fn without_good_step<S: Simd>(
        &mut self,
        origin: &Origin<'_>,
        mut pending: Set<S>,
        frontier: Option<&Frontier>,
    ) -> Set<S> {
        let (simd, layout, symmetries) = (pending.simd, &origin.layout, &*origin.index.symmetries);
        let mut movers = 0;
        for (place, &man) in layout.men().iter().enumerate() {
            movers |= u32::from(has_any(pending & layout.our_set(simd, man))) << place;
        }
        origin.list_steps(movers, &mut self.steps);
        if let Some(frontier) = frontier {
            frontier.retain_steps(&mut self.steps);
        }
        self.goal.prefetch(origin, &self.steps);
        self.leading.resize(self.steps.len(), [0; 8]);
        let (men, mut any_leading) = (Men::of(simd, layout), Set::splat(simd, 0));
        for (&(step, successor), leading) in self.steps.iter().zip(&mut self.leading) {
            let (moved, targets) =
                (men.after(step.man, step.to), self.goal.targets(origin, successor));
            let found = Gather::new(moved, symmetries, successor)
                .leading_to(set_of(simd, targets.words) ^ targets.inversion)
                & layout.our_set(simd, step.man);
            *leading = found.to_array();
            any_leading |= found;
        }
        let Some((index, pairs, half)) =
            self.goal.after_huff.filter(|_| has_any(pending & any_leading))
        else {
            return pending & !any_leading;
        };

        let (mut jumpers, mut with_capture) =
            (ArrayVec::<(Site, Set<S>), MEN>::new(), Set::splat(simd, 0));
        for man in layout.possible_jumpers() {
            let marked = set_of(simd, &layout.with_jump(man, layout.prey(man), 0).0);
            jumpers.push((man, marked));
            with_capture |= marked;
        }
        pending &= with_capture | !any_leading;
        let count = index.layout_words();
        self.huffs.clear();
        for (at, (&(step, _), &leading)) in self.steps.iter().zip(&self.leading).enumerate() {
            let (good, mut at_risk) = (pending & Set::simd_from(simd, leading), 0);
            for (place, &(_, marked)) in jumpers.iter().enumerate() {
                at_risk |= u64::from(has_any(good & marked)) << place;
            }
            for place in bits(at_risk) {
                let successor = origin.successor(step, Some(jumpers[place].0), index);
                prefetch_index(pairs, successor.number * count);
                self.huffs.push((at, place, successor));
            }
        }
        for huffs in self.huffs.chunk_by(|one, next| one.0 == next.0) {
            let ((step, _), leading) = (self.steps[huffs[0].0], self.leading[huffs[0].0]);
            let (mut good, moved) =
                (pending & Set::simd_from(simd, leading), men.after(step.man, step.to));
            for &(_, place, successor) in huffs {
                if has_any(good & jumpers[place].1) {
                    let targets =
                        sets_of(simd, &pairs[successor.number * count..][..count])[half % 2];
                    let huff = Gather::new(moved, symmetries, successor);
                    good &= !(jumpers[place].1 & huff.leading_to(targets));
                }
            }
            pending &= !good;
        }
        pending
    }
}
