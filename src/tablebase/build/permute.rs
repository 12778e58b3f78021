//! Carries values back along one move, a word of colourings at a time.
//!
//! A move and the symmetry after it only change the order of the men, and then the sides change
//! places. So the successors of a layout's colourings are those of one other layout, with their bits
//! permuted. The first six men choose a bit of a word, and are permuted by delta swaps. The others
//! choose the word, and cost nothing.
//!
//! [`PartialPermutation`] visits only the colourings that allow a move, which suits captures: each
//! fixes the colours of several men. [`Permutation`] tests a given set or list of colourings.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16, u64x8};
use prefetch_index::prefetch_index;

use super::layer::Pair;
use crate::simd::with_widest;
use crate::tablebase::mask::{MASK_MEN, MASK_WORDS, MAX_MEN, Mask, bits};

/// The men whose colours choose a bit of a word.
const WORD_MEN: usize = 6;
/// For each of them, the bits in which it is the mover's.
const COLUMNS: [u64; WORD_MEN] = [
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
fn for_each_word_swap(mut occupants: [u8; WORD_MEN], mut visit: impl FnMut((u64, u32))) {
    for place in 0..WORD_MEN {
        while let Some(man) =
            Some(usize::from(occupants[place])).filter(|&man| man != place && man < WORD_MEN)
        {
            let (low, high) = (man.min(place), man.max(place));
            visit((COLUMNS[low] & !COLUMNS[high], (1 << high) - (1 << low)));
            occupants.swap(man, place);
        }
    }
}

/// A move in all the colourings that allow it. Sets of men are bits of a colouring.
pub(super) struct PartialPermutation {
    /// The men that must be the mover's, and those that may be either side's.
    pub ours: u32,
    pub free: u32,
    /// For each man, its bit in a colouring of the layout that the move leads to; 0 if captured.
    pub images: [u32; MAX_MEN as usize],
    /// That layout's colouring when no free man is the mover's.
    pub first: u32,
}

/// How the successors of one word of colourings are put together.
struct WordPlan {
    /// The bits of a successors' word that are wanted, once it is shifted down to the first.
    wanted: u64,
    /// For each word that has some: how far on it lies, and how far up its bits go.
    pieces: ArrayVec<(u32, u32), 64>,
    /// Exchanges of two men within a word.
    swaps: ArrayVec<(u64, u32), WORD_MEN>,
}

impl WordPlan {
    #[inline(always)]
    fn of(permutation: &PartialPermutation) -> WordPlan {
        let men = || bits(u64::from(permutation.free) & 63);
        let mut plan = WordPlan { wanted: 1, pieces: ArrayVec::new(), swaps: ArrayVec::new() };
        plan.pieces.push((0, 0));
        let mut vacant = men().fold(63, |vacant, man| vacant & !permutation.images[man]);
        let mut occupants = [u8::MAX; WORD_MEN];
        for man in men() {
            let mut bit = permutation.images[man];
            if bit < 64 {
                plan.wanted |= plan.wanted << bit;
            } else {
                let own = vacant & 1 << man;
                bit = if own != 0 { own } else { 1 << vacant.trailing_zeros() };
                vacant ^= bit;
                for piece in 0..plan.pieces.len() {
                    let (offset, shift) = plan.pieces[piece];
                    plan.pieces.push((offset + permutation.images[man] / 64, shift + bit));
                }
            }
            occupants[bit.trailing_zeros() as usize] = man as u8;
        }
        for_each_word_swap(occupants, |swap| plan.swaps.push(swap));
        plan
    }
}

impl PartialPermutation {
    /// Calls `visit` with each word of the layout in which some colouring allows the move, and the
    /// move's value there: a loss in the others. `successors` has the opponent's values.
    #[inline(always)]
    pub fn for_each_word(&self, successors: &[Pair], mut visit: impl FnMut(usize, Pair)) {
        let WordPlan { wanted, pieces, swaps } = WordPlan::of(self);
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

/// Listed colourings that are shuffled together.
const LANES: usize = 16;

/// Some positions of one layout: a bit for each colouring.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    /// A power of two of them.
    pub words: &'a [u64],
    /// Which word of each pair has the bits, if they come in pairs.
    pub half: Option<usize>,
    /// All ones if the positions are those whose bit is clear.
    pub inversion: u64,
}

impl Targets<'_> {
    /// Where the words with these numbers lie.
    #[inline(always)]
    fn offsets<S: Simd>(&self, numbers: u32x16<S>) -> u32x16<S> {
        numbers << u32::from(self.half.is_some()) | self.half.unwrap_or(0) as u32
    }

    /// The offsets of a layout with one man more wrap round.
    #[inline(always)]
    fn word_at(&self, offset: u32) -> u64 {
        let last = self.words.len() - 1;
        self.words[..=last][offset as usize & last]
    }
}

/// One thread's buffers for [`Permutation::keep_leading_to`].
#[derive(Default)]
pub(super) struct WordBuffers {
    words: Vec<[u64; MASK_WORDS]>,
    offsets: Vec<u32>,
}

/// One for each man, and then enough to fill a vector.
pub(super) type Places = [u8; 32];

pub(super) struct Permutation {
    pub men: usize,
    /// For each man, its place in the successor's layout. One that is huffed has the place past the last.
    pub places: Places,
}

impl Permutation {
    #[inline(always)]
    fn undo<S: Simd>(&self, images: u32x16<S>) -> u32x16<S> {
        let mut colourings = u32x16::splat(images.simd, 0);
        for &place in self.places[..self.men].iter().rev() {
            colourings = colourings << 1 | !images >> u32::from(place % 32) & 1;
        }
        colourings
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, mut colourings: u32x16<S>) -> u32x16<S> {
        let mut images = u32x16::splat(colourings.simd, (1 << self.men) - 1);
        for &place in &self.places[..self.men] {
            images ^= (colourings & 1) << u32::from(place % 32);
            colourings >>= 1;
        }
        images
    }

    /// Adds to `found` the colourings that lead to those of `list`, if `man` is the mover's in them
    /// and they are in neither of two `sets`.
    pub fn list_predecessors(
        &self,
        list: &[u32],
        man: u32,
        sets: [&[u64]; 2],
        found: &mut Vec<u32>,
    ) {
        with_widest!(simd => {
            for list in list.chunks(LANES) {
                let own = self.undo(lanes(simd, list));
                let allowed = (own & man).simd_ne(0).to_bitmask() & ((1 << list.len()) - 1);
                let mut outside = 0;
                for lane in bits(allowed) {
                    let (word, bit) = (own[lane % LANES] as usize / 64, own[lane % LANES] % 64);
                    outside |= (!(sets[0][word] | sets[1][word]) >> bit & 1) << lane;
                }
                bits(outside).for_each(|lane| found.push(own[lane % LANES]));
            }
        });
    }

    /// Moves from `list` to `taken` the colourings that lead to a target, of those in which `man`
    /// is the mover's and some of `prey` is not.
    pub fn take_leading_to(
        &self,
        targets: Targets<'_>,
        [man, prey]: [u32; 2],
        list: &mut Vec<u32>,
        taken: &mut Vec<u32>,
    ) {
        let (length, mut kept) = (list.len(), 0);
        list.resize(length.next_multiple_of(LANES), 0);
        with_widest!(simd => {
            for first in (0..length).step_by(LANES) {
                let colourings = u32x16::from_slice(simd, &list[first..][..LANES]);
                let allowed = (colourings & man).simd_ne(0) & (!colourings & prey).simd_ne(0);
                let (images, mut hits) = (self.apply(colourings), 0);
                let (offsets, allowed) = (targets.offsets(images >> 6), allowed.to_bitmask());
                for lane in bits(allowed) {
                    let word = targets.word_at(offsets[lane % LANES]);
                    hits |= (word >> (images[lane % LANES] % 64) & 1) << lane;
                }
                hits ^= allowed & targets.inversion;
                bits(hits).for_each(|lane| taken.push(colourings[lane % LANES]));
                let misses = SimdMask::from_bitmask(simd, !hits);
                colourings.compress(misses).store_slice(&mut list[kept..][..LANES]);
                kept += (length - first).min(LANES) - hits.count_ones() as usize;
            }
        });
        list.truncate(kept);
    }

    /// Keeps, of a set of colourings that allow the move, those that lead to a target. The words
    /// that are needed `next` are prefetched meanwhile.
    pub fn keep_leading_to(
        &self,
        targets: Targets<'_>,
        set: &mut [Mask],
        next: &[u64],
        buffers: &mut WordBuffers,
    ) {
        with_widest!(simd => {
            let mut plan = FetchPlan::default();
            plan.plan(self);
            plan.fetch(simd, self.men, targets, set, next, buffers);
            for &(place, man) in &plan.exchanges[..plan.exchange_count] {
                exchange(simd, &mut buffers.words, place.into(), usize::from(man) - WORD_MEN);
            }
            let unused = 64 - (1 << self.men.min(WORD_MEN));
            for (wanted, words) in set.iter_mut().zip(&buffers.words) {
                let (before, mut words) = (halves(simd, &wanted.0), halves(simd, words));
                if (before[0] | before[1]).simd_eq(0).all_true() {
                    continue;
                }
                for &(lower, distance) in &plan.swaps[..plan.swap_count] {
                    for words in &mut words {
                        let change = (*words ^ *words >> distance) & lower;
                        *words ^= change | change << distance;
                    }
                }
                // The sides change places, which turns the colourings of a word end for end.
                for half in 0..2 {
                    let after = words[half].reverse_bits() >> unused ^ targets.inversion;
                    (before[half] & after).store_slice(&mut wanted.0[8 * half..][..8]);
                }
            }
        });
    }
}

/// How the successors' words become those of the layout, in this order.
#[derive(Default)]
struct FetchPlan {
    /// For each bit of a word's number, the bit of the successors' word that is fetched for it.
    word_bits: [u32; MAX_MEN as usize - WORD_MEN],
    /// A place within the word, and a man that chooses the word and changes with it.
    exchanges: [(u8, u8); WORD_MEN],
    exchange_count: usize,
    swaps: [(u64, u32); WORD_MEN],
    swap_count: usize,
}

impl FetchPlan {
    #[inline(always)]
    fn plan(&mut self, Permutation { men, places }: &Permutation) {
        let (mut occupants, mut leaving) = ([0, 1, 2, 3, 4, 5], 0_u32);
        for (man, &place) in places[..WORD_MEN.min(*men)].iter().enumerate() {
            match occupants.get_mut(usize::from(place)) {
                Some(occupant) => *occupant = man as u8,
                None => leaving |= 1 << man,
            }
        }
        for man in WORD_MEN..*men {
            let mut place = usize::from(places[man]);
            // As many men leave the word as enter it.
            if place < WORD_MEN {
                let partner = leaving.trailing_zeros() as usize;
                leaving &= leaving - 1;
                self.exchanges[self.exchange_count] = (place as u8, man as u8);
                self.exchange_count += 1;
                (occupants[place], place) = (partner as u8, places[partner].into());
            }
            self.word_bits[man - WORD_MEN] = 1 << (place - WORD_MEN);
        }
        for_each_word_swap(occupants, |swap| {
            self.swaps[self.swap_count] = swap;
            self.swap_count += 1;
        });
    }

    /// Fills `buffers` with the successors' words, as far as they may be `wanted`.
    #[inline(always)]
    fn fetch<S: Simd>(
        &self,
        simd: S,
        men: usize,
        targets: Targets<'_>,
        wanted: &[Mask],
        next: &[u64],
        WordBuffers { words, offsets }: &mut WordBuffers,
    ) {
        let (within, across) = self.word_bits.split_at(MASK_MEN as usize - WORD_MEN);
        let lanes = u32x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let mut near = u32x16::splat(simd, (1 << men.saturating_sub(WORD_MEN)) - 1);
        for (bit, &toggle) in within.iter().enumerate() {
            near ^= (lanes >> bit as u32 & 1) * toggle;
        }
        offsets.resize(wanted.len(), 0);
        words.resize(wanted.len(), [0; MASK_WORDS]);
        for chunk in 1..offsets.len() {
            offsets[chunk] = offsets[chunk & (chunk - 1)] ^ across[chunk.trailing_zeros() as usize];
        }
        for chunk in 0..wanted.len() {
            prefetch_index(next, chunk * MASK_WORDS);
            prefetch_index(next, chunk * MASK_WORDS + MASK_WORDS / 2);
            let [low, high] = halves(simd, &wanted[chunk].0);
            if self.exchange_count > 0 || (low | high).simd_eq(0).any_false() {
                let own = targets.offsets(near ^ offsets[chunk]);
                let words = &mut words[chunk];
                for lane in 0..MASK_WORDS {
                    words[lane] = targets.word_at(own[lane]);
                }
            }
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, words: &[u64; MASK_WORDS]) -> [u64x8<S>; 2] {
    [u64x8::from_slice(simd, &words[..8]), u64x8::from_slice(simd, &words[8..])]
}

/// Up to a vector of colourings, and then zeros.
#[inline(always)]
fn lanes<S: Simd>(simd: S, list: &[u32]) -> u32x16<S> {
    if list.len() == LANES {
        return u32x16::from_slice(simd, list);
    }
    let mut colourings = [0; LANES];
    colourings[..list.len()].copy_from_slice(list);
    u32x16::simd_from(simd, colourings)
}

/// Exchanges a place within the word with a `bit` of the word's number. The words are already in the
/// order of the other side's colourings, and their bits not yet.
#[inline(always)]
fn exchange<S: Simd>(simd: S, chunks: &mut [[u64; MASK_WORDS]], place: usize, bit: usize) {
    let (lower, distance) = (!COLUMNS[place], 1_u32 << place);
    let vectors = chunks.as_flattened_mut().as_chunks_mut::<8>().0;
    if let Some(bit) = bit.checked_sub(3) {
        for pair in 0..vectors.len() / 2 {
            let at = pair + (pair >> bit << bit);
            let first = u64x8::simd_from(simd, vectors[at]);
            let second = u64x8::simd_from(simd, vectors[at | 1 << bit]);
            let change = (first ^ second >> distance) & lower;
            vectors[at] = (first ^ change).to_array();
            vectors[at | 1 << bit] = (second ^ change << distance).to_array();
        }
        return;
    }
    let lanes = u64x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    let is_first = (lanes & 1 << bit).simd_eq(0);
    let partners = u8x64::from_fn(simd, |byte| byte as u8) ^ 8 << bit;
    let taken = is_first.select(u64x8::splat(simd, lower), u64x8::splat(simd, !lower));
    for vector in vectors {
        let own = u64x8::simd_from(simd, *vector);
        let other = own.swizzle_dyn(partners);
        let other = is_first.select(other >> distance, other << distance);
        *vector = (own & !taken | other & taken).to_array();
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn sets_and_lists_lead_where_each_colouring_does() {
        let mut random = StdRng::seed_from_u64(1);
        for (men, case) in (1..=15).flat_map(|men| (0..12).map(move |case| (men, case))) {
            let mut permutation = Permutation { men, places: std::array::from_fn(|man| man as u8) };
            permutation.places[..men].shuffle(&mut random);
            let image = |colouring: u32| -> u32 {
                (0..men).map(|man| (!colouring >> man & 1) << permutation.places[man]).sum()
            };
            let (half, inversion) = ([None, Some(0), Some(1)][case % 3], [0, u64::MAX][case % 2]);
            let stride = 1 + usize::from(half.is_some());
            let words: Vec<u64> =
                (0..stride << men.saturating_sub(6)).map(|_| random.random()).collect();
            let is_target = |colouring: u32| {
                let word = words[colouring as usize / 64 * stride + half.unwrap_or(0)];
                (word ^ inversion) >> (colouring % 64) & 1 != 0
            };
            // The first man is the mover's.
            let all: Vec<u32> = (0..1 << men).collect();
            let allowed = all.iter().copied().filter(|colouring| colouring & 1 != 0);
            let expected: Vec<u32> = allowed.clone().filter(|&own| is_target(image(own))).collect();
            let targets = Targets { words: &words, half, inversion };

            let (mut rest, mut taken) = (all.clone(), vec![]);
            permutation.take_leading_to(targets, [1, u32::MAX], &mut rest, &mut taken);
            assert_eq!((&taken, rest.len()), (&expected, all.len() - expected.len()));

            let mut set = vec![Mask::EMPTY; 1 << men.saturating_sub(10)];
            allowed.for_each(|own| set[own as usize / 1024].insert_if(own as usize, true));
            permutation.keep_leading_to(targets, &mut set, &[], &mut WordBuffers::default());
            let is_kept = |&own: &u32| set[own as usize / 1024].contains(own as usize);
            assert!(all.iter().copied().filter(is_kept).eq(expected.iter().copied()), "{men} men");

            let images: Vec<u32> =
                all.iter().map(|&own| image(own)).filter(|&it| is_target(it)).collect();
            let (none, mut predecessors) = (vec![0; words.len()], vec![]);
            permutation.list_predecessors(&images, 1, [&none, &none], &mut predecessors);
            assert_eq!(predecessors, expected);
        }
    }
}
