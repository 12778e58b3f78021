//! What the [judge](super::judge) does, for short layouts.
//!
//! Every step is tried, needed or not: the processor then has several in hand at once.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use super::frontier::Frontier;
use super::judge::Goal;
use super::steps::{Origin, Step};
use crate::board::Site;
use crate::tablebase::build::gather::{Gather, Men, SHORT_MEN, Set, has_any, set_of, sets_of};
use crate::tablebase::index::Successor;
use crate::tablebase::mask::bits;

const MEN: usize = SHORT_MEN as usize;

pub(super) struct ShortJudge<'a> {
    goal: Goal<'a>,
    steps: Vec<(Step, Successor)>,
    /// By step, the colourings in which it leads to a target.
    leading: Vec<[u64; 8]>,
    /// Those that may spoil a step: its number, the jumper's, and where they lead.
    huffs: Vec<(usize, usize, Successor)>,
}

impl<'a> ShortJudge<'a> {
    pub fn new(goal: Goal<'a>) -> ShortJudge<'a> {
        ShortJudge { goal, steps: vec![], leading: vec![], huffs: vec![] }
    }

    /// Those of the `pending` colourings that have no good step, or none into a `frontier`.
    #[inline(always)]
    pub fn without_good_step<S: Simd>(
        &mut self,
        origin: &Origin<'_>,
        mut pending: Set<S>,
        frontier: Option<&Frontier>,
    ) -> Set<S> {
        let (simd, layout, seating) = (pending.simd, &origin.layout, &*origin.index.seating);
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
            let found = Gather::new(moved, seating, successor)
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
                    let huff = Gather::new(moved, seating, successor);
                    good &= !(jumpers[place].1 & huff.leading_to(targets));
                }
            }
            pending &= !good;
        }
        pending
    }
}
