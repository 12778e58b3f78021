//! The best capture, or the best step, in every colouring of a layout.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cube::{Best, Cube};
use crate::board::{Bitboard, Site, jump_landings};
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::{Index, MAX_MEN, colour_bit};
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::{MASK_WORDS, Mask, bits};

/// The man on `origin` has come to `at`, over the men that are missing from `others`.
#[derive(Clone, Copy)]
struct Move {
    origin: Site,
    at: Site,
    others: Bitboard,
}

/// One layout, and the best moves found so far in its colourings.
struct Judgement<'a> {
    /// Any chunk of the layout.
    layout: &'a Chunk,
    best: &'a mut [Best],
}

impl Judgement<'_> {
    /// Makes the move in the colourings in which `friends` are the mover's too.
    #[inline(always)]
    fn make(&mut self, Move { origin, at, others }: Move, friends: Bitboard, successors: &Layer) {
        let (layout, seating) = (self.layout, successors.index.seating);
        let after = others | Bitboard::of(at);
        let symmetry = seating.first_symmetry(seating.seats(0, after));
        let seats = seating.seats(symmetry, after);
        let mut cube = Cube {
            ours: 0,
            free: 0,
            images: [0; MAX_MEN as usize],
            first: (1 << successors.index.men) - 1,
        };
        for man in others {
            let place = layout.place(man);
            cube.images[place] = colour_bit(seats, seating.seat(symmetry, man));
            cube.free |= 1 << place;
        }
        cube.images[layout.place(origin)] = colour_bit(seats, seating.seat(symmetry, at));
        for man in friends | Bitboard::of(origin) {
            cube.ours |= 1 << layout.place(man);
            cube.first ^= cube.images[layout.place(man)];
        }
        cube.free &= !cube.ours;
        cube.raise(self.best, successors.pairs(successors.index.number(seats)));
    }

    /// Makes every capture that goes on from `chain` and ends in one of `layers`, which rise by one man.
    fn extend(&mut self, chain: Move, layers: &[&Layer]) {
        let open = self.layout.empty() | Bitboard::of(chain.origin);
        // With the jumper, these are the men after one more jump.
        let Some(layer) = chain.others.len().checked_sub(layers[0].index.men) else { return };
        for at in jump_landings(chain.at, chain.others, open) {
            let others = chain.others ^ Bitboard::of(chain.at.midway_to(at));
            let longer = Move { origin: chain.origin, at, others };
            if let Some(successors) = layers.get(layer as usize) {
                // It ends here if all that it could jump next are its own side's.
                let landings = jump_landings(at, others, open).into_iter();
                let friends = landings.map(|landing| at.midway_to(landing)).collect();
                vectorized(
                    #[inline(always)]
                    || self.make(longer, friends, successors),
                );
            }
            self.extend(longer, layers);
        }
    }
}

/// Adds to `layer` the captures that end in `smaller`. Where `is_blank`, it holds none yet.
pub(super) fn add_captures(layer: &Layer, smaller: &[&Layer], is_blank: bool) {
    let index = &layer.index;
    let all = index.colourings().0[0];
    (0..index.layout_count()).into_par_iter().for_each_init(Vec::new, |best, number| {
        let (layout, pairs) = (&index.chunk(number), layer.pairs(number));
        best.clear();
        if is_blank {
            best.resize(pairs.len(), [0; 2]);
        } else {
            best.extend(
                pairs.iter().map(|[wins, losses]| [wins.load(Relaxed), !losses.load(Relaxed)]),
            );
        }
        let mut judgement = Judgement { layout, best };
        for man in layout.possible_jumpers().only_if(!smaller.is_empty()) {
            let others = layout.occupied ^ Bitboard::of(man);
            judgement.extend(Move { origin: man, at: man, others }, smaller);
        }
        for ([wins, losses], [won, unbeaten]) in pairs.iter().zip(best) {
            wins.store(*won, Relaxed);
            losses.store(all & !*unbeaten, Relaxed);
        }
    });
}

/// Replaces `best` with the best step in each colouring of a layout, be there a capture or not.
pub(super) fn best_steps(layer: &Layer, layout_number: usize, best: &mut Vec<Best>) {
    let layout = &layer.index.chunk(layout_number);
    best.clear();
    best.resize(layer.pairs(layout_number).len(), [0; 2]);
    let mut judgement = Judgement { layout, best };
    vectorized(
        #[inline(always)]
        || {
            for origin in layout.mobile_men() {
                let others = layout.occupied ^ Bitboard::of(origin);
                for at in layout.step_targets(origin) {
                    judgement.make(Move { origin, at, others }, Bitboard::EMPTY, layer);
                }
            }
        },
    );
}

/// Calls `visit` with each chunk of a layout, and its quiet positions.
#[inline(always)]
pub(super) fn for_each_chunk(
    index: &Index,
    layout_number: usize,
    mut visit: impl FnMut(&Chunk, Mask),
) {
    vectorized(
        #[inline(always)]
        || {
            let (mut chunk, colourings) = (index.chunk(layout_number), index.colourings());
            for first in (0..1 << index.men).step_by(64 * MASK_WORDS) {
                chunk.first_colouring = first;
                visit(&chunk, colourings & !chunk.with_capture());
            }
        },
    );
}

/// The two sides' men in a quiet position whose value is not that of its best step.
pub(in crate::tablebase) fn find_inconsistency(layer: &Layer) -> Option<(Bitboard, Bitboard)> {
    let check = |best: &mut Vec<Best>, layout_number| {
        let mut found = None;
        best_steps(layer, layout_number, best);
        for_each_chunk(
            &layer.index,
            layout_number,
            #[inline(always)]
            |chunk, quiet| {
                let held = layer.get(chunk);
                let best = best[chunk.first_colouring as usize / 64..].iter().take(MASK_WORDS);
                for (word, [wins, unbeaten]) in best.enumerate() {
                    let wrong = (wins ^ held.wins.0[word]) | (!unbeaten ^ held.losses.0[word]);
                    if let Some(bit) = bits(wrong & quiet.0[word]).next() {
                        let us = chunk.movers(64 * word + bit);
                        found = Some((us, chunk.occupied ^ us));
                    }
                }
            },
        );
        found
    };
    let layouts = (0..layer.index.layout_count()).into_par_iter();
    layouts.map_init(Vec::new, check).find_map_first(|found| found)
}
