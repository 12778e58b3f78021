//! Where the steps of a layout lead, and the huffs after them.

use std::cell::Cell;

use super::shuffle::{Places, Shuffle};
use crate::board::Site;
use crate::tablebase::chunk::Layout;
use crate::tablebase::index::{Index, Successor, place_of};
use crate::tablebase::mask::bits;
use crate::tablebase::seating::{Images, Seats};

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub man: Site,
    pub to: Site,
    /// The man's bit in a colouring.
    pub bit: u32,
}

pub(super) struct Origin<'a> {
    pub index: &'a Index,
    pub layout: Layout,
    seats: Images<Seats>,
    /// Each man's place in each image, once that is asked for.
    places: Images<Cell<Option<Places>>>,
}

impl<'a> Origin<'a> {
    #[inline(always)]
    pub fn new(index: &'a Index, seats: Seats) -> Origin<'a> {
        let layout = index.layout_on(seats);
        Origin {
            index,
            seats: index.seating.images_of(layout.occupied),
            layout,
            places: Default::default(),
        }
    }

    /// `men` are bits of a colouring.
    #[inline(always)]
    pub fn for_each_step(&self, men: u32, mut visit: impl FnMut(Step)) {
        for place in bits(u64::from(men) & ((1 << self.index.men) - 1)) {
            let man = self.layout.men[place];
            for to in self.layout.step_targets(man) {
                visit(Step { man, to, bit: 1 << place });
            }
        }
    }

    #[inline(always)]
    pub fn list_steps(&self, men: u32, steps: &mut Vec<(Step, Successor)>) {
        steps.clear();
        self.for_each_step(
            men,
            #[inline(always)]
            |step| steps.push((step, self.successor(step, None, self.index))),
        );
    }

    #[inline(always)]
    fn seats_after(&self, symmetry: usize, step: Step, huffed: Option<Site>) -> Seats {
        let seat = |site| self.index.seating.seat(symmetry, site);
        let gone = huffed.map_or(0, |man| seat(if man == step.man { step.to } else { man }));
        self.seats[symmetry % 8] ^ seat(step.man) ^ seat(step.to) ^ gone
    }

    /// `huffed` names a man by where it stood before the step, and `index` is that of the men left.
    #[inline(always)]
    pub fn successor(&self, step: Step, huffed: Option<Site>, index: &Index) -> Successor {
        index.canonical(
            #[inline(always)]
            |symmetry| self.seats_after(symmetry, step, huffed),
        )
    }

    /// The numbers of the layouts that a step leads to: one with a symmetric rim is kept more than once.
    #[inline(always)]
    pub fn all_successors(&self, step: Step) -> impl Iterator<Item = usize> {
        let symmetries = self.index.seating.symmetries(self.seats_after(0, step, None));
        symmetries.map(move |symmetry| self.index.number(self.seats_after(symmetry, step, None)))
    }

    #[inline(always)]
    pub fn shuffle(&self, step: Step, huffed: Option<Site>, successor: Successor) -> Shuffle {
        let (symmetry, seating) = (successor.symmetry % 8, &*self.index.seating);
        let mut places = self.places[symmetry].get().unwrap_or_else(
            #[inline(always)]
            || {
                let mut places = [0; 32];
                for (place, &man) in places.iter_mut().zip(self.layout.men()) {
                    *place = place_of(self.seats[symmetry], seating.seat(symmetry, man));
                }
                self.places[symmetry].set(Some(places));
                places
            },
        );
        let from = place_of(self.seats[symmetry], seating.seat(symmetry, step.man));
        let stepped = self.seats_after(symmetry, step, None);
        let to = place_of(stepped, seating.seat(symmetry, step.to));
        for place in &mut places {
            let closed_up = *place - u8::from(*place > from);
            *place = if *place == from { to } else { closed_up + u8::from(closed_up >= to) };
        }
        let men = self.index.men as usize;
        if let Some(man) = huffed {
            let gone = place_of(stepped, stepped ^ self.seats_after(symmetry, step, Some(man)));
            for place in &mut places {
                *place =
                    if *place == gone { men as u8 - 1 } else { *place - u8::from(*place > gone) };
            }
        }
        Shuffle { men, places }
    }
}

/// Like `Vec::retain`, without a branch for each step.
#[inline(always)]
pub(super) fn retain_steps(
    steps: &mut Vec<(Step, Successor)>,
    keeps: impl Fn(Step, Successor) -> bool,
) {
    let mut kept = 0;
    for at in 0..steps.len() {
        steps[kept] = steps[at];
        kept += usize::from(keeps(steps[at].0, steps[at].1));
    }
    steps.truncate(kept);
}
