//! The positions that a sweep settled, if they are few. The next need try only their predecessors.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::steps::Origin;
use super::stripes::Stripes;
use crate::simd::vectorized;
use crate::tablebase::index::Index;

/// A frontier has at most one position in so many. Measured at 13 men: with more wins, trying all is
/// as quick. More losses would still gain, but all of `huffing` would not fit in 12 GiB.
pub(super) const WIN_RARITY: u64 = 320;
pub(super) const LOSS_RARITY: u64 = 160;

/// The memory for the frontiers that there are at once.
pub(super) fn most_bytes(index: &Index) -> u64 {
    let bytes = |rarity| 4 * index.position_count() / rarity + 5 * index.layout_count() as u64;
    bytes(WIN_RARITY) + 2 * bytes(LOSS_RARITY)
}

/// One stripe's share of a frontier.
#[derive(Default)]
pub(super) struct Listing {
    colourings: Vec<u32>,
    /// Where each layout's begin, up to the last that has any.
    starts: Vec<u32>,
}

impl Listing {
    /// Layouts must rise.
    #[inline(always)]
    pub fn add(&mut self, layout: usize, colourings: &[u32]) {
        self.starts.resize(layout + 1, self.colourings.len() as u32);
        self.colourings.extend(colourings);
    }

    #[inline(always)]
    fn of(&self, layout: usize) -> &[u32] {
        let start = |at| self.starts.get(at).map_or(self.colourings.len(), |&start| start as usize);
        &self.colourings[start(layout)..start(layout + 1)]
    }
}

/// Counts what the threads of a sweep settle.
pub(super) struct Counter {
    count: AtomicU64,
    most_listed: u64,
}

pub(super) struct Settled {
    pub count: u64,
    pub frontier: Option<Frontier>,
}

impl Counter {
    pub fn new(index: &Index, rarity: u64) -> Counter {
        Counter { count: AtomicU64::new(0), most_listed: index.position_count() / rarity }
    }

    /// Whether a stripe that has settled so many should go on listing them.
    #[inline(always)]
    pub fn has_room(&self, own: u64) -> bool {
        self.count.load(Relaxed) + own <= self.most_listed
    }

    /// Ends a stripe.
    pub fn add(&self, own: u64, mut listing: Listing) -> Listing {
        if self.count.fetch_add(own, Relaxed) + own > self.most_listed {
            return Listing::default();
        }
        listing.colourings.shrink_to_fit();
        listing.starts.shrink_to_fit();
        listing
    }

    pub fn finish(self, index: &Index, listings: Vec<Listing>) -> Settled {
        let count = self.count.into_inner();
        let frontier = (count <= self.most_listed).then(|| Frontier::new(index, listings, count));
        Settled { count, frontier }
    }
}

pub(super) struct Frontier {
    /// A stripe has 2 to the power of this many layouts.
    stripe_bits: u32,
    listings: Vec<Listing>,
    /// By layout, whether it may have a predecessor. None if too many may.
    is_near: Option<Vec<AtomicBool>>,
}

impl Frontier {
    fn new(index: &Index, listings: Vec<Listing>, count: u64) -> Frontier {
        let (stripes, layouts) = (Stripes::of(index), index.layout_count());
        let is_near = (count < layouts as u64 / 2).then(|| {
            let is_near: Vec<_> = (0..layouts).map(|_| AtomicBool::new(false)).collect();
            listings.par_iter().enumerate().for_each(|(stripe, listing)| {
                for (place, number) in (0..listing.starts.len()).zip(stripes.layouts_of(stripe)) {
                    if !listing.of(place).is_empty() {
                        flag_predecessors(index, number, listing.of(place), &is_near);
                    }
                }
            });
            is_near
        });
        Frontier { stripe_bits: stripes.layouts.ilog2(), listings, is_near }
    }

    #[inline(always)]
    pub fn is_near(&self, layout_number: usize) -> bool {
        self.is_near.as_ref().is_none_or(|is_near| is_near[layout_number].load(Relaxed))
    }

    #[inline(always)]
    pub fn of(&self, layout_number: usize) -> &[u32] {
        let stripe = layout_number >> self.stripe_bits;
        self.listings[stripe].of(layout_number - (stripe << self.stripe_bits))
    }
}

fn flag_predecessors(index: &Index, number: usize, colourings: &[u32], is_near: &[AtomicBool]) {
    let theirs = colourings.iter().fold(0, |men, colouring| men | !colouring);
    vectorized(
        #[inline(always)]
        || {
            let origin = Origin::new(index, number);
            origin.for_each_step(
                #[inline(always)]
                |step| {
                    if step.bit & theirs != 0 {
                        for number in origin.all_successors(step) {
                            is_near[number].store(true, Relaxed);
                        }
                    }
                },
            );
        },
    );
}
