//! Judges a chunk's `huffing` positions by the values of those that their turns lead to.
//!
//! Marks need no storage: a marked position is worth the best of the unmarked ones that a huff,
//! or none, leaves.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::captures::best_captures;
use super::mapping::Rearranged;
use crate::board::{Bitboard, Site};
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::MAX_MEN;
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::{MASK_BITS, Mask};
use crate::tablebase::value::Values;

#[derive(Clone, Copy)]
pub(in crate::tablebase) struct Successors<'a> {
    /// The layers from one man up to the chunks' own number.
    pub layers: &'a [Layer],
}

impl<'a> Successors<'a> {
    /// The layer that the chunks belong to.
    pub fn layer(&self) -> &'a Layer {
        &self.layers[self.layers.len() - 1]
    }

    /// The value of each position's best capture; a loss where it has none.
    pub fn captures(&self, chunk: &Chunk) -> Values {
        best_captures(self.layers, chunk)
    }

    /// Which of `may_win` have a step that wins, and which of `may_lose` only steps that lose.
    #[inline(always)]
    pub fn steps(&self, chunk: &Chunk, may_win: Mask, may_lose: Mask) -> Values {
        if !(may_win | may_lose).any() {
            return Values::default();
        }
        let index = &self.layer().index;
        let mut jumpers: ArrayVec<(Site, Mask), { MAX_MEN as usize }> = ArrayVec::new();
        for man in chunk.possible_jumpers() {
            let colourings = chunk.with_jumper(man) & (may_win | may_lose);
            if colourings.any() {
                jumpers.push((man, colourings));
            }
        }
        self.prefetch_steps(chunk, may_win | may_lose);
        let (mut hopeful, mut doomed) = (may_win, may_lose);
        for man in chunk.mobile_men() {
            for to in chunk.step_targets(man) {
                let wanted = (hopeful | doomed) & chunk.ours(man);
                if !wanted.any() {
                    break;
                }
                let after = Rearranged::of(chunk).moved(index, chunk, man, to);
                let mut reply = self.layer().replies(chunk, &after, &wanted);
                for &(jumper, colourings) in &jumpers {
                    let in_doubt = hopeful & reply.losses | doomed & wanted & !reply.wins;
                    if (colourings & in_doubt).any() {
                        let huffed = after.moved(index, chunk, jumper, Site::NOWHERE);
                        let smaller = &self.layers[self.layers.len() - 2];
                        smaller.add_huff(chunk, &huffed, colourings & in_doubt, &mut reply);
                    }
                }
                hopeful &= !reply.losses;
                doomed &= !wanted | reply.wins;
            }
        }
        Values { wins: may_win & !hopeful, losses: doomed }
    }

    /// Asks for the layouts that steps lead to, so that their cache misses overlap.
    #[inline(always)]
    fn prefetch_steps(&self, chunk: &Chunk, wanted: Mask) {
        let layer = self.layer();
        let seating = layer.index.seating;
        // With few positions wanted, most of a large layout would be fetched in vain.
        if wanted.count() << 10 < 1 << chunk.man_count {
            return;
        }
        let mut images = [0; 8];
        for &man in &chunk.men[..chunk.man_count] {
            for (symmetry, image) in images.iter_mut().enumerate() {
                *image |= seating.seat(symmetry, man);
            }
        }
        for man in chunk.mobile_men() {
            for to in chunk.step_targets(man).only_if((wanted & chunk.ours(man)).any()) {
                let image =
                    |symmetry: usize| images[symmetry % 8] ^ seating.seats(symmetry, [man, to]);
                layer.prefetch(layer.index.number(image(seating.first_symmetry(image(0)))));
            }
        }
    }

    /// The positions whose value a step can change.
    #[inline(always)]
    pub fn stepping(&self, chunk: &Chunk) -> Mask {
        chunk.with_step() & self.layer().index.colourings()
    }

    /// The two sides' men in a position whose value is not that of its best turn.
    pub fn find_inconsistency(&self) -> Option<(Bitboard, Bitboard)> {
        let layer = self.layer();
        (0..layer.index.chunk_count()).into_par_iter().find_map_first(|number| {
            let chunk = layer.index.chunk(number);
            let (held, judged) = (layer.get(&chunk), self.judge(&chunk));
            let differs = |&colouring: &usize| held.get(colouring) != judged.get(colouring);
            let us = chunk.movers((held != judged).then(|| (0..MASK_BITS).find(differs))??);
            Some((us, chunk.occupied ^ us))
        })
    }

    /// Every position's value, going by its successors alone.
    fn judge(&self, chunk: &Chunk) -> Values {
        let captures = self.captures(chunk);
        vectorized(
            #[inline(always)]
            || {
                let stepping = self.stepping(chunk);
                let steps =
                    self.steps(chunk, stepping & !captures.wins, stepping & captures.losses);
                captures.max(Values { losses: steps.losses | !stepping, ..steps })
            },
        )
    }
}
