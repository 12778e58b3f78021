//! Three bits for each position of the layer in hand, each in a *plane* of its own.

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::journal::{Draft, Journal};
use super::stripes::Stripes;
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::system::huge_pages;
use crate::tablebase::build::layer::{Layer, Pair};
use crate::tablebase::build::moves::Mover;
use crate::tablebase::chunk::Layout;
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_WORDS, Mask, bits};

pub(super) struct Plane(MmapMut);

impl Plane {
    pub fn words(&self) -> &[u64] {
        cast_slice(&self.0)
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        cast_slice_mut(&mut self.0)
    }

    pub fn by_stripe(&mut self, stripes: Stripes) -> rayon::slice::ChunksMut<'_, u64> {
        self.words_mut().par_chunks_mut(stripes.words())
    }
}

pub(crate) struct Planes {
    pub(super) index: Index,
    pub(super) won: Plane,
    /// No loss is to be sought here: a capture wins, draws or is compulsory, or the loss is found.
    /// A win by a step is `won` and not this.
    pub(super) closed: Plane,
    /// The latest losses, and perhaps earlier ones. In the end, all.
    pub(super) lost: Plane,
}

impl Planes {
    pub(super) fn bytes(index: &Index) -> u64 {
        3 * Layer::bytes(index) / 2
    }

    /// Settles what needs no step. Its losses go to `journal`, at a distance of 1.
    pub(super) fn begin(
        rules: Rules,
        index: &Index,
        smaller: &[Layer],
        journal: &mut Journal,
    ) -> Result<Planes> {
        let plane = || huge_pages(Layer::bytes(index) as usize / 2).context("out of memory");
        let [mut won, mut closed, lost] = [plane()?, plane()?, plane()?].map(Plane);
        let stripes = Stripes::of(index);
        let words = stripes.layout_words;
        journal.add(
            1,
            won.by_stripe(stripes).zip(closed.by_stripe(stripes)).enumerate(),
            || (vec![Pair::default(); words], Mover::default()),
            |(best, mover), (stripe, (won, closed)), losses| {
                let own = won.chunks_mut(words).zip(closed.chunks_mut(words));
                stripes.layouts_of(stripe).zip(own).enumerate().try_for_each(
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
    pub(super) fn take_losses(
        &mut self,
        journal: &Journal,
        distance: u32,
        only_these: bool,
    ) -> Result<()> {
        let stripes = Stripes::of(&self.index);
        let shares = self.lost.by_stripe(stripes).zip(self.closed.by_stripe(stripes));
        shares.enumerate().try_for_each(|(stripe, (lost, closed))| {
            if only_these {
                lost.fill(0);
            }
            for entry in journal.entries(stripe, distance)? {
                entry.add_to(stripes, lost);
                entry.add_to(stripes, closed);
            }
            Ok(())
        })
    }

    /// Gives a blank layer the values.
    pub fn fill(&self, layer: &mut Layer) -> Result<()> {
        let (won, lost, all) = (self.won.words(), self.lost.words(), self.index.colourings().0[0]);
        layer.update_stripes(&|first_layout, stripe| {
            let first = first_layout * self.index.layout_words();
            for (pair, (&won, &lost)) in
                stripe.iter_mut().zip(won[first..].iter().zip(&lost[first..]))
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
    losses: &mut Draft,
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
