//! Judges a chunk's positions by the values of the positions that their turns lead to.
//!
//! Marks need no storage: a marked position is worth the best of the unmarked ones that a huff,
//! or none, leaves.

use arrayvec::ArrayVec;

use super::layer::Layer;
use super::mapping::Rearranged;
use crate::board::{Bitboard, Point, jump_landings};
use crate::rules::Capturing;
use crate::system::vectorized;
use crate::tables::chunk::Chunk;
use crate::tables::index::MAX_MEN;
use crate::tables::mask::Mask;
use crate::tables::value::Values;

#[derive(Clone, Copy)]
pub(in crate::tables) struct Successors<'a> {
    pub capturing: Capturing,
    /// The layers from one man up to the chunks' own number.
    pub layers: &'a [Layer],
}

/// A capture in progress, in all the colourings that allow it.
struct Chain {
    origin: Point,
    at: Point,
    after: Rearranged,
    /// The men of either side that it has not jumped.
    others: Bitboard,
    colourings: Mask,
}

impl<'a> Successors<'a> {
    /// The layer that the chunks belong to.
    pub fn layer(&self) -> &'a Layer {
        &self.layers[self.layers.len() - 1]
    }

    #[inline(always)]
    fn replies(&self, chunk: &Chunk, after: &Rearranged, wanted: &Mask) -> Values {
        self.layers[after.seats.count_ones() as usize - 1].replies(chunk, after, wanted)
    }

    /// The value of each position's best capture; a loss where it has none.
    pub fn captures(&self, chunk: &Chunk) -> Values {
        let colourings = self.layer().index.colourings();
        let mut best = Values { wins: Mask::EMPTY, losses: colourings };
        for man in chunk.possible_jumpers() {
            let chain = Chain {
                origin: man,
                at: man,
                after: Rearranged::of(chunk),
                others: chunk.occupied ^ Bitboard::of(man),
                colourings: colourings & chunk.ours(man),
            };
            self.extend(chunk, &chain, &mut best);
        }
        best
    }

    fn extend(&self, chunk: &Chunk, chain: &Chain, best: &mut Values) {
        vectorized(
            #[inline(always)]
            || {
                let index = &self.layer().index;
                let open = chunk.empty() | Bitboard::of(chain.origin);
                for at in jump_landings(chain.at, chain.others, open) {
                    let prey = chain.at.midway_to(at);
                    let colourings = chain.colourings & !(chunk.ours(prey) | best.wins);
                    if !colourings.any() {
                        continue;
                    }
                    let after = chain.after.moved(index, chunk, prey, Point::NOWHERE);
                    let after = after.moved(index, chunk, chain.origin, at);
                    let others = chain.others ^ Bitboard::of(prey);
                    let unfinished =
                        colourings & chunk.with_prey(at, jump_landings(at, others, open));
                    let longer =
                        Chain { origin: chain.origin, at, after, others, colourings: unfinished };
                    self.stop_chain(chunk, &longer, colourings, best);
                    if unfinished.any() {
                        self.extend(chunk, &longer, best);
                    }
                }
            },
        );
    }

    /// Scores the turn that ends here. In `chain.colourings` it could have gone on.
    #[inline(always)]
    fn stop_chain(&self, chunk: &Chunk, chain: &Chain, reached: Mask, best: &mut Values) {
        let may_stop = match self.capturing {
            Capturing::Compulsory => reached & !chain.colourings,
            Capturing::Huffing => reached,
        };
        let mut reply = self.replies(chunk, &chain.after, &may_stop);
        let marked = may_stop & chain.colourings & !reply.wins;
        if marked.any() {
            let huffed =
                chain.after.moved(&self.layer().index, chunk, chain.origin, Point::NOWHERE);
            self.add_huff(chunk, &huffed, marked, &mut reply);
        }
        best.wins |= reply.losses;
        best.losses &= !may_stop | reply.wins;
    }

    /// Raises the opponent's value in the `marked` positions to that of making the huff.
    #[inline(always)]
    fn add_huff(&self, chunk: &Chunk, huffed: &Rearranged, marked: Mask, reply: &mut Values) {
        let with_huff = self.replies(chunk, huffed, &marked);
        reply.wins |= with_huff.wins;
        reply.losses &= !marked | with_huff.losses;
    }

    /// Which of `may_win` have a step that wins, and which of `may_lose` only steps that lose.
    #[inline(always)]
    pub fn steps(&self, chunk: &Chunk, may_win: Mask, may_lose: Mask) -> Values {
        if !(may_win | may_lose).any() {
            return Values::default();
        }
        let index = &self.layer().index;
        let mut jumpers: ArrayVec<(Point, Mask), { MAX_MEN as usize }> = ArrayVec::new();
        if self.capturing == Capturing::Huffing {
            for man in chunk.possible_jumpers() {
                let colourings = chunk.with_jumper(man) & (may_win | may_lose);
                if colourings.any() {
                    jumpers.push((man, colourings));
                }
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
                let mut reply = self.replies(chunk, &after, &wanted);
                for &(jumper, colourings) in &jumpers {
                    let in_doubt = hopeful & reply.losses | doomed & wanted & !reply.wins;
                    if (colourings & in_doubt).any() {
                        let huffed = after.moved(index, chunk, jumper, Point::NOWHERE);
                        self.add_huff(chunk, &huffed, colourings & in_doubt, &mut reply);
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
        let with_step = chunk.with_step() & self.layer().index.colourings();
        match self.capturing {
            Capturing::Compulsory => with_step & !chunk.with_capture(),
            Capturing::Huffing => with_step,
        }
    }

    /// Every position's value, going by its successors alone.
    pub fn judge(&self, chunk: &Chunk) -> Values {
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
