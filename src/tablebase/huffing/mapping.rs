//! Where a move takes each position of a chunk, and the values that it finds there.

use std::sync::atomic::Ordering::Relaxed;

use crate::board::Site;
use crate::tablebase::chunk::{Chunk, Men};
use crate::tablebase::index::{Index, Seats, colour_bit};
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::{MASK_MEN, MASK_WORDS, Mask, bits};
use crate::tablebase::value::Values;

/// A chunk's men after some have moved or left the board.
#[derive(Clone, Copy)]
pub(super) struct Rearranged {
    men: Men,
    pub seats: Seats,
}

impl Rearranged {
    #[inline(always)]
    pub fn of(chunk: &Chunk) -> Rearranged {
        Rearranged { men: chunk.men, seats: chunk.seats }
    }

    /// With the man that began on `origin` now on `to`, which may be [`Site::NOWHERE`].
    #[inline(always)]
    pub fn moved(mut self, index: &Index, chunk: &Chunk, origin: Site, to: Site) -> Rearranged {
        let from = std::mem::replace(&mut self.men[chunk.place(origin)], to);
        self.seats ^= index.seating.seat(0, from) ^ index.seating.seat(0, to);
        self
    }
}

/// Takes a chunk's colourings to those of another layout, with the other side to move.
///
/// A move and a symmetry only shuffle the bits of a colouring, so the image of a colouring is the
/// exclusive or of the images of its parts.
pub(super) struct Mapping {
    pub layout_number: usize,
    /// By a colouring's word in its mask, and by its bit in that word.
    by_word: [u32; MASK_WORDS],
    by_bit: [u32; 64],
}

impl Mapping {
    /// `target` is the index for the men that are left, and `symmetry` one that it keeps.
    #[inline(always)]
    pub fn new(target: &Index, chunk: &Chunk, after: &Rearranged, symmetry: usize) -> Mapping {
        let seating = target.seating;
        let (varying, fixed) = after.men.split_at(MASK_MEN as usize);
        let fixed = &fixed[..chunk.man_count.saturating_sub(MASK_MEN as usize)];
        let layout = seating.seats(symmetry, varying.iter().copied())
            | seating.seats(symmetry, fixed.iter().copied());
        let mut bits = [0; MASK_MEN as usize];
        for (bit, &man) in bits.iter_mut().zip(varying) {
            *bit = colour_bit(layout, seating.seat(symmetry, man));
        }
        // The sides change places, so a man that was not the mover's is now.
        let mut first = (1 << target.men) - 1;
        for (place, &man) in (MASK_MEN..).zip(fixed) {
            first ^= colour_bit(layout, seating.seat(symmetry, man))
                * (chunk.first_colouring >> place & 1);
        }
        let (low, middle, high) = (subsets(&bits[..3]), subsets(&bits[3..6]), subsets(&bits[6..9]));
        let mut mapping = Mapping {
            layout_number: target.number(layout),
            by_word: [0; MASK_WORDS],
            by_bit: [0; 64],
        };
        for (part, high) in high.into_iter().enumerate() {
            mapping.by_word[part] = first ^ high;
            mapping.by_word[part + 8] = first ^ high ^ bits[9];
        }
        for (row, middle) in mapping.by_bit.as_chunks_mut::<8>().0.iter_mut().zip(middle) {
            for part in 0..8 {
                row[part] = middle ^ low[part];
            }
        }
        mapping
    }

    #[inline(always)]
    pub fn colouring(&self, word: usize, bit: usize) -> u32 {
        self.by_word[word] ^ self.by_bit[bit]
    }
}

/// The unions of the eight subsets of three bits.
#[inline(always)]
fn subsets(bits: &[u32]) -> [u32; 8] {
    let mut unions = [0; 8];
    for (subset, union) in (0_u32..).zip(&mut unions) {
        for (place, bit) in bits.iter().enumerate() {
            *union |= bit & (subset >> place & 1).wrapping_neg();
        }
    }
    unions
}

impl Layer {
    /// For the `wanted` positions of a chunk, the opponent's value once the men stand as `after`.
    #[inline(always)]
    pub(super) fn replies(&self, chunk: &Chunk, after: &Rearranged, wanted: &Mask) -> Values {
        let symmetry = self.index.seating.first_symmetry(after.seats);
        let mapping = Mapping::new(&self.index, chunk, after, symmetry);
        let pairs = self.pairs(mapping.layout_number);
        let mut values = Values::default();
        for word in wanted.occupied_words() {
            let (mut won, mut lost) = (0, 0);
            for bit in bits(wanted.0[word]) {
                let colouring = mapping.colouring(word, bit);
                let [wins, losses] = &pairs[colouring as usize / 64];
                won |= (wins.load(Relaxed) >> (colouring % 64) & 1) << bit;
                lost |= (losses.load(Relaxed) >> (colouring % 64) & 1) << bit;
            }
            (values.wins.0[word], values.losses.0[word]) = (won, lost);
        }
        values
    }

    /// Raises the opponent's value in the `marked` positions to that of making the huff.
    #[inline(always)]
    pub(super) fn add_huff(
        &self,
        chunk: &Chunk,
        huffed: &Rearranged,
        marked: Mask,
        reply: &mut Values,
    ) {
        let with_huff = self.replies(chunk, huffed, &marked);
        reply.wins |= with_huff.wins;
        reply.losses &= !marked | with_huff.losses;
    }
}
