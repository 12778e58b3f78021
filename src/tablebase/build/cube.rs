//! Carries values back along one move, a word of colourings at a time.
//!
//! The colourings that allow a move fix some men's colours and leave the rest free: they are a
//! *cube*. The move and a symmetry only shuffle the men, so the cube's successors are a cube of one
//! other layout, with the bits of the colouring in another order. Men past the sixth choose a word,
//! and cost nothing to shuffle. The first six choose a bit, and are shuffled within the word.

use arrayvec::ArrayVec;

use super::layer::Pair;
use crate::tablebase::index::MAX_MEN;
use crate::tablebase::mask::bits;

/// The men whose colours choose a bit of a word.
pub(super) const WORD_MEN: usize = 6;
/// For each of them, the bits in which it is the mover's.
pub(super) const COLUMNS: [u64; WORD_MEN] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];
/// Words that are shuffled together.
const TILE: usize = 64;

/// For each word, the colourings in which all of `men` are the mover's.
#[inline(always)]
pub(super) fn with_men(men: u32) -> impl Fn(usize) -> u64 {
    let within = bits(u64::from(men) & 63).fold(u64::MAX, |within, man| within & COLUMNS[man]);
    #[inline(always)]
    move |word| if (men >> WORD_MEN) as usize & !word == 0 { within } else { 0 }
}

/// Given which man chooses with each bit of a place in a word, if any does, calls `visit` with the
/// exchanges that bring each to its own: the lower bits of each pair, and the distance.
#[inline(always)]
pub(super) fn for_each_word_swap(mut seated: [u8; WORD_MEN], mut visit: impl FnMut((u64, u32))) {
    for place in 0..WORD_MEN {
        while let Some(man) =
            Some(usize::from(seated[place])).filter(|&man| man != place && man < WORD_MEN)
        {
            let (low, high) = (man.min(place), man.max(place));
            visit((COLUMNS[low] & !COLUMNS[high], (1 << high) - (1 << low)));
            seated.swap(man, place);
        }
    }
}

/// A move in all the colourings that allow it. Sets of men are bits of a colouring.
pub(super) struct Cube {
    /// The men that must be the mover's, and those that may be either side's.
    pub ours: u32,
    pub free: u32,
    /// For each man, its bit in a colouring of the layout that the move leads to; 0 if captured.
    pub images: [u32; MAX_MEN as usize],
    /// That layout's colouring when no free man is the mover's.
    pub first: u32,
}

/// How the successors of one word of colourings are put together.
struct Assembly {
    /// The bits of a successors' word that are wanted, once it is shifted down to the first.
    wanted: u64,
    /// For each word that has some: how far on it lies, and how far up its bits go.
    pieces: ArrayVec<(u32, u32), 64>,
    /// Exchanges of two men within a word.
    swaps: ArrayVec<(u64, u32), WORD_MEN>,
}

impl Assembly {
    #[inline(always)]
    fn of(cube: &Cube) -> Assembly {
        let men = || bits(u64::from(cube.free) & 63);
        let mut assembly = Assembly { wanted: 1, pieces: ArrayVec::new(), swaps: ArrayVec::new() };
        assembly.pieces.push((0, 0));
        let mut vacant = men().fold(63, |vacant, man| vacant & !cube.images[man]);
        let mut seated = [u8::MAX; WORD_MEN];
        for man in men() {
            let mut bit = cube.images[man];
            if bit < 64 {
                assembly.wanted |= assembly.wanted << bit;
            } else {
                let own = vacant & 1 << man;
                bit = if own != 0 { own } else { 1 << vacant.trailing_zeros() };
                vacant ^= bit;
                for piece in 0..assembly.pieces.len() {
                    let (offset, shift) = assembly.pieces[piece];
                    assembly.pieces.push((offset + cube.images[man] / 64, shift + bit));
                }
            }
            seated[bit.trailing_zeros() as usize] = man as u8;
        }
        for_each_word_swap(seated, |swap| assembly.swaps.push(swap));
        assembly
    }
}

impl Cube {
    /// Calls `visit` with each word of the layout that the cube meets, and the move's value there:
    /// a loss outside the cube. `successors` has the opponent's values.
    #[inline(always)]
    pub fn for_each_word(&self, successors: &[Pair], mut visit: impl FnMut(usize, Pair)) {
        let Assembly { wanted, pieces, swaps } = Assembly::of(self);
        let span =
            bits(u64::from(self.free) & 63).fold(1_u64, |span, man| span | span << (1 << man));
        let allowed = span << (self.ours & 63);
        let theirs = !(self.ours | self.free) & 63;
        // A word's free men begin as the opponent's, which is to say as its successors' mover's.
        let first =
            bits(u64::from(self.free) & 63).fold(self.first, |first, man| first ^ self.images[man]);

        // Taken in the successors' order, memory is read in one sweep.
        let mut by_image = [0; 32];
        let mut images = 0;
        for man in bits(u64::from(self.free) & !63) {
            by_image[self.images[man].trailing_zeros() as usize % 32] = 1 << (man - WORD_MEN);
            images |= u64::from(self.images[man]);
        }
        let mut toggles = bits(images).map(|image| (by_image[image % 32], 1 << image));
        let (mut tile, mut length) = ([(0_u32, 0_u32); TILE], 1);
        for (word, colouring) in toggles.by_ref().take(TILE.ilog2() as usize) {
            let (done, next) = tile.split_at_mut(length);
            for (next, done) in next.iter_mut().zip(done) {
                *next = (done.0 ^ word, done.1 ^ colouring);
            }
            length *= 2;
        }
        let toggles: ArrayVec<(u32, u32), { MAX_MEN as usize }> = toggles.collect();

        let (mut words, mut corner) = ([[0; 2]; TILE], (self.ours >> WORD_MEN, first));
        let (tile, words) = (&tile[..length], &mut words[..length]);
        for step in 1_u32.. {
            words.fill([0; 2]);
            for &(offset, shift) in &pieces {
                for (word, &(_, colouring)) in words.iter_mut().zip(tile) {
                    let colouring = corner.1 ^ colouring;
                    let pair = &successors[(colouring / 64 + offset) as usize];
                    for plane in 0..2 {
                        word[plane] |= (pair[plane] >> (colouring % 64) & wanted) << (shift % 64);
                    }
                }
            }
            for &(lower, distance) in &swaps {
                for word in words.as_flattened_mut() {
                    let change = (*word ^ *word >> (distance % 64)) & lower;
                    *word ^= change | change << (distance % 64);
                }
            }
            // The sides change places, which turns the colourings of a word end for end.
            for word in words.as_flattened_mut() {
                *word = word.reverse_bits() >> theirs;
            }
            for (&[won, not_lost], &(word, _)) in words.iter().zip(tile) {
                visit((corner.0 ^ word) as usize, [not_lost ^ allowed, won ^ allowed]);
            }
            // A Gray code visits every tile by changing one man at a time.
            let Some(toggle) = toggles.get(step.trailing_zeros() as usize) else { break };
            corner = (corner.0 ^ toggle.0, corner.1 ^ toggle.1);
        }
    }
}
