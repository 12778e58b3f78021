//! Values the best capture of each position in a chunk.

use super::mapping::Rearranged;
use crate::board::{Bitboard, Site, jump_landings};
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::Mask;
use crate::tablebase::value::Values;

/// A capture in progress, in all the colourings that allow it.
struct Chain {
    origin: Site,
    at: Site,
    after: Rearranged,
    /// The men of either side that it has not jumped.
    others: Bitboard,
    colourings: Mask,
}

/// A loss where there is no capture. `layers` go from one man up to the chunk's own number.
pub(super) fn best_captures(layers: &[Layer], chunk: &Chunk) -> Values {
    let colourings = layers[layers.len() - 1].index.colourings();
    let mut best = Values { wins: Mask::EMPTY, losses: colourings };
    for man in chunk.possible_jumpers() {
        let chain = Chain {
            origin: man,
            at: man,
            after: Rearranged::of(chunk),
            others: chunk.occupied ^ Bitboard::of(man),
            colourings: colourings & chunk.ours(man),
        };
        extend(&layers[..layers.len() - 1], chunk, &chain, &mut best);
    }
    best
}

/// `layers` go up to the men that one more jump leaves.
fn extend(layers: &[Layer], chunk: &Chunk, chain: &Chain, best: &mut Values) {
    let Some((layer, smaller)) = layers.split_last() else { return };
    vectorized(
        #[inline(always)]
        || {
            let (index, open) = (&layer.index, chunk.empty() | Bitboard::of(chain.origin));
            for at in jump_landings(chain.at, chain.others, open) {
                let prey = chain.at.midway_to(at);
                let reached = chain.colourings & !(chunk.ours(prey) | best.wins);
                if !reached.any() {
                    continue;
                }
                let after = chain.after.moved(index, chunk, prey, Site::NOWHERE);
                let after = after.moved(index, chunk, chain.origin, at);
                let others = chain.others ^ Bitboard::of(prey);
                let colourings = reached & chunk.with_prey(at, jump_landings(at, others, open));
                let mut reply = layer.replies(chunk, &after, &reached);
                // A man that stops where it could go on is marked.
                let marked = colourings & !reply.wins;
                if let Some(layer) = smaller.last().filter(|_| marked.any()) {
                    let huffed = after.moved(index, chunk, chain.origin, Site::NOWHERE);
                    layer.add_huff(chunk, &huffed, marked, &mut reply);
                }
                best.wins |= reply.losses;
                best.losses &= !reached | reply.wins;
                if colourings.any() {
                    let longer = Chain { origin: chain.origin, at, after, others, colourings };
                    extend(smaller, chunk, &longer, best);
                }
            }
        },
    );
}
