//! The positions that a sweep settled, if they are few. The next need try only their predecessors.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::simd::vectorized;
use crate::tablebase::build::gather::SHORT_MEN;
use crate::tablebase::build::layer::Batches;
use crate::tablebase::build::moves::{LayoutStep, Origin, retain_steps};
use crate::tablebase::index::{Canonical, Index};

/// A frontier has at most one position in so many. With more wins, trying all is as quick at 13
/// men. More losses would still gain, but all of `huffing` would not fit in 12 GiB.
pub(super) const WIN_RARITY: u64 = 320;
pub(super) const LOSS_RARITY: u64 = 160;

/// Of a short layout a frontier has only the men that are the mover's in all that it settled there.
/// Its predecessors are then tested all at once, which costs no more than a few of them.
#[inline(always)]
pub(super) fn has_short_layouts(index: &Index) -> bool {
    index.men <= SHORT_MEN
}

fn most_listed(index: &Index, rarity: u64) -> u64 {
    if has_short_layouts(index) {
        index.layout_count() as u64 * 7 / 8
    } else {
        index.position_count() / rarity
    }
}

/// The memory for the frontiers that there are at once.
pub(super) fn most_bytes(index: &Index) -> u64 {
    let bytes = |rarity| 4 * most_listed(index, rarity) + 5 * index.layout_count() as u64;
    bytes(WIN_RARITY) + 2 * bytes(LOSS_RARITY)
}

/// One batch's share of a frontier.
#[derive(Default)]
pub(super) struct FrontierPart {
    /// The positions settled, and the colourings that it takes to list them.
    count: u64,
    length: u64,
    colourings: Vec<u32>,
    /// Where each layout's begin, up to the last that has any.
    starts: Vec<u32>,
}

impl FrontierPart {
    #[inline(always)]
    fn of(&self, layout: usize) -> &[u32] {
        let start = |at| self.starts.get(at).map_or(self.colourings.len(), |&start| start as usize);
        &self.colourings[start(layout)..start(layout + 1)]
    }
}

/// Counts what the threads of a sweep settle.
pub(super) struct FrontierBuilder<'a> {
    index: &'a Index,
    length: AtomicU64,
    most_listed: u64,
}

pub(super) struct Settled {
    pub count: u64,
    pub frontier: Option<Frontier>,
}

impl FrontierBuilder<'_> {
    pub fn new(index: &Index, rarity: u64) -> FrontierBuilder<'_> {
        FrontierBuilder {
            index,
            length: AtomicU64::new(0),
            most_listed: most_listed(index, rarity),
        }
    }

    /// Counts what is `found` in a layout, and lists it while there is room. Layouts must rise.
    #[inline(always)]
    pub fn add(&self, part: &mut FrontierPart, layout: usize, found: &[u32]) {
        let common = has_short_layouts(self.index)
            .then(|| found.iter().fold(u32::MAX, |men, colouring| men & colouring));
        let listed = if common.is_some() { common.as_slice() } else { found };
        part.count += found.len() as u64;
        part.length += listed.len() as u64;
        if self.length.load(Relaxed) + part.length <= self.most_listed {
            part.starts.resize(layout + 1, part.colourings.len() as u32);
            part.colourings.extend(listed);
        }
    }

    pub fn end_batch(&self, mut part: FrontierPart) -> FrontierPart {
        if self.length.fetch_add(part.length, Relaxed) + part.length > self.most_listed {
            return FrontierPart { count: part.count, ..FrontierPart::default() };
        }
        part.colourings.shrink_to_fit();
        part.starts.shrink_to_fit();
        part
    }

    pub fn finish(self, parts: Vec<FrontierPart>) -> Settled {
        let (count, length) = (parts.iter().map(|part| part.count).sum(), self.length.into_inner());
        let frontier =
            (length <= self.most_listed).then(|| Frontier::new(self.index, parts, length));
        Settled { count, frontier }
    }
}

pub(super) struct Frontier {
    /// A batch has 2 to the power of this many layouts.
    batch_bits: u32,
    parts: Vec<FrontierPart>,
    /// By layout, whether it may have a predecessor. None if too many may.
    is_near: Option<Vec<AtomicBool>>,
}

impl Frontier {
    fn new(index: &Index, parts: Vec<FrontierPart>, length: u64) -> Frontier {
        let (batches, layouts) = (Batches::of(index), index.layout_count());
        let is_near = (length < layouts as u64 / 4).then(|| {
            let is_near: Vec<_> = (0..layouts).map(|_| AtomicBool::new(false)).collect();
            parts.par_iter().enumerate().for_each(|(batch, part)| {
                for (place, number) in (0..part.starts.len()).zip(batches.layouts_of(batch)) {
                    if !part.of(place).is_empty() {
                        flag_predecessors(index, number, part.of(place), &is_near);
                    }
                }
            });
            is_near
        });
        Frontier { batch_bits: batches.layouts.ilog2(), parts, is_near }
    }

    #[inline(always)]
    pub fn is_near(&self, layout_number: usize) -> bool {
        self.is_near.as_ref().is_none_or(|is_near| is_near[layout_number].load(Relaxed))
    }

    #[inline(always)]
    pub fn of(&self, layout_number: usize) -> &[u32] {
        let batch = layout_number >> self.batch_bits;
        self.parts[batch].of(layout_number - (batch << self.batch_bits))
    }

    /// Keeps the steps into a layout that it has.
    #[inline(always)]
    pub fn retain_steps(&self, steps: &mut Vec<(LayoutStep, Canonical)>) {
        retain_steps(
            steps,
            #[inline(always)]
            |_, successor| !self.of(successor.number).is_empty(),
        );
    }
}

fn flag_predecessors(index: &Index, number: usize, colourings: &[u32], is_near: &[AtomicBool]) {
    let theirs = colourings.iter().fold(0, |men, colouring| men | !colouring);
    vectorized(
        #[inline(always)]
        || {
            let origin = Origin::new(index, index.key(number).0);
            origin.for_each_step(
                theirs,
                #[inline(always)]
                |step| {
                    for number in origin.all_successors(step) {
                        is_near[number].store(true, Relaxed);
                    }
                },
            );
        },
    );
}
