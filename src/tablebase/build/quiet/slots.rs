//! Gives each quiet position with some number of men a *slot* of its own.

use std::io;
use std::ops::Range;

use arrayvec::ArrayVec;
use memmap2::MmapMut;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::board::Bitboard;
use crate::system::huge_pages;
use crate::tablebase::index::{Chunk, Index, colour_bit};
use crate::tablebase::mask::{MAX_MEN, bits};
use crate::tablebase::symmetry::Symmetries;

/// Slots that one thread takes at a time, give or take a layout.
const SHARE: u32 = 1 << 18;

/// The 5x5 board's keys fit in half a word.
type NarrowKey = u32;

/// By symmetry, by nine bits of a set of points, and by those bits: the key of their image.
type KeyTables = [[[NarrowKey; 512]; 3]; 8];

fn images(symmetries: &Symmetries) -> Box<KeyTables> {
    let mut images = Box::new([[[0; 512]; 3]; 8]);
    for (part, bits) in (0..3).flat_map(|part| (0..512).map(move |bits| (part, bits))) {
        let key = symmetries.images_of(Bitboard::unpacked((bits as u32) << (9 * part)));
        for (images, key) in images.iter_mut().zip(key) {
            images[part][bits] = key as NarrowKey;
        }
    }
    images
}

#[inline(always)]
fn image(images: &KeyTables, symmetry: usize, points: Points) -> NarrowKey {
    let ([low, middle, high], points) = (&images[symmetry % 8], points as usize);
    low[points % 512] | middle[(points >> 9) % 512] | high[(points >> 18) % 512]
}

/// By bit of a layout's key, what that man adds to a slot if it is the mover's. At [`FIRST`], the
/// layout's first slot.
type PlaceValues = [u32; 32];

pub(super) const LAYOUT_BYTES: u64 = size_of::<PlaceValues>() as u64;

const FIRST: usize = 31;

/// `ours` has the bit of [`FIRST`] too.
#[inline(always)]
fn slot(weights: &PlaceValues, ours: NarrowKey) -> u32 {
    let mut slot = 0_u32;
    for (bit, &weight) in weights.iter().enumerate() {
        slot = slot.wrapping_add(if ours & 1 << bit != 0 { weight } else { 0 });
    }
    slot
}

/// A quiet position, in any of its images, and a slot that holds it.
#[derive(Clone, Copy, Default)]
pub(super) struct Located {
    pub board: PackedBoard,
    pub slot: u32,
}

/// One layout's slots.
pub(super) struct LayoutSlots {
    pub first_slot: u32,
    occupied: Points,
    chains: SlotChains,
}

impl LayoutSlots {
    #[inline(always)]
    pub fn board(&self, us: Points) -> PackedBoard {
        PackedBoard { us, them: self.occupied ^ us }
    }

    /// Replaces `list` with the mover's men in each slot.
    pub fn list_movers(&self, list: &mut Vec<Points>) {
        self.chains.list(|men| men, list);
    }
}

pub(super) struct Numbering {
    pub index: Index,
    images: Box<KeyTables>,
    pub slot_count: usize,
    /// The [`PlaceValues`] of each layout.
    weights: MmapMut,
}

fn occupied(index: &Index, layout_number: usize) -> Points {
    index.symmetries.sites(index.key(layout_number).0).collect::<Bitboard>().packed()
}

/// A little more than [`Numbering::slot_count`], from a sample of layouts.
pub(crate) fn estimate_slots(index: &Index) -> u64 {
    const SAMPLES: u64 = 2000;
    let layouts = index.layout_count() as u64;
    let slots = |sample| {
        u64::from(SlotChains::of(occupied(index, (sample * layouts / SAMPLES) as usize)).count())
    };
    (0..SAMPLES).map(slots).sum::<u64>() * layouts / SAMPLES * 9 / 8
}

impl Numbering {
    pub fn new(index: &Index) -> io::Result<Numbering> {
        let (index, images) = (index.clone(), images(&index.symmetries));
        let mut memory = huge_pages(index.layout_count() * size_of::<PlaceValues>())?;
        let layouts: &mut [PlaceValues] = bytemuck::cast_slice_mut(&mut memory);
        layouts.par_iter_mut().enumerate().for_each(|(layout_number, weights)| {
            let chains = SlotChains::of(occupied(&index, layout_number));
            for (man, weight) in chains.weights() {
                weights[image(&images, 0, man).trailing_zeros() as usize] = weight;
            }
            weights[FIRST] = chains.count();
        });
        let mut slot_count = 0;
        for weights in layouts {
            // The largest layer has a third of the slots that 32 bits can number.
            let first = slot_count as u32;
            slot_count += std::mem::replace(&mut weights[FIRST], first) as usize;
        }
        Ok(Numbering { index, images, slot_count, weights: memory })
    }

    pub fn layout(&self, number: usize) -> LayoutSlots {
        let occupied = occupied(&self.index, number);
        LayoutSlots {
            first_slot: self.weights()[number][FIRST],
            occupied,
            chains: SlotChains::of(occupied),
        }
    }

    #[inline(always)]
    fn weights(&self) -> &[PlaceValues] {
        bytemuck::cast_slice(&self.weights)
    }

    /// Replaces `slots` with those of `boards`, each first of a pair, and calls `on_slot` with each.
    #[inline(always)]
    pub fn locate(
        &self,
        boards: &[PackedBoard],
        slots: &mut Vec<(u32, NarrowKey)>,
        mut on_slot: impl FnMut(usize),
    ) {
        let (images, weights) = (&*self.images, self.weights());
        slots.resize(boards.len(), (0, 0));
        // Short loops keep more positions in flight than one long one.
        for (&PackedBoard { us, them }, found) in boards.iter().zip(&mut *slots) {
            let symmetry =
                self.index.symmetries.first_to_canonical(image(images, 0, us | them).into());
            *found = (image(images, symmetry, us | them), image(images, symmetry, us) | 1 << FIRST);
        }
        for (layout, _) in &mut *slots {
            *layout = self.index.number((*layout).into()) as u32;
            prefetch_index(weights.as_flattened(), 32 * *layout as usize);
            prefetch_index(weights.as_flattened(), 32 * *layout as usize + FIRST);
        }
        for (number, ours) in slots {
            *number = slot(&weights[*number as usize], *ours);
            on_slot(*number as usize);
        }
    }

    /// Every slot of a quiet position: one with a symmetric rim has several.
    #[inline(always)]
    pub fn slots(&self, PackedBoard { us, them }: PackedBoard, mut on_slot: impl FnMut(u32)) {
        let (images, weights) = (&*self.images, self.weights());
        for symmetry in self.index.symmetries.all_to_canonical(image(images, 0, us | them).into()) {
            let layout_number = self.index.number(image(images, symmetry, us | them).into());
            on_slot(slot(&weights[layout_number], image(images, symmetry, us) | 1 << FIRST));
        }
    }

    /// The position that a slot stands for.
    pub fn board(&self, slot: u32) -> PackedBoard {
        let layout_number = self.weights().partition_point(|weights| weights[FIRST] <= slot) - 1;
        let (layout, mut movers) = (self.layout(layout_number), Vec::new());
        layout.list_movers(&mut movers);
        layout.board(movers[(slot - layout.first_slot) as usize])
    }

    /// Replaces `list` with the colouring of each slot of a layout.
    pub fn list_colourings(&self, layout: &LayoutSlots, list: &mut Vec<u32>) {
        let key = |men| u64::from(image(&self.images, 0, men));
        let occupied = key(layout.occupied);
        layout
            .chains
            .list(|men| bits(key(men)).map(|bit| colour_bit(occupied, 1 << bit)).sum(), list);
    }

    /// Takes the quiet colourings of the chunk with this number to their slots.
    #[inline(always)]
    pub fn chunk_slots(&self, number: usize, chunk: &Chunk) -> impl Fn(usize) -> usize + use<> {
        let by_bit = &self.weights()[self.index.chunk_start(number).0];
        let key = image(&self.images, 0, chunk.layout.occupied.packed());
        let (mut by_man, mut first) = ([0; 32], by_bit[FIRST]);
        for (place, bit) in bits(key.into()).enumerate() {
            by_man[place] = by_bit[bit % 32];
            first += by_man[place] * (chunk.first_colouring >> place & 1);
        }
        let (mut low, mut high) = ([first; 32], [0; 32]);
        for subset in 1..32_usize {
            let (man, others) = (subset.trailing_zeros() as usize, subset & (subset - 1));
            (low[subset], high[subset]) =
                (low[others] + by_man[man], high[others] + by_man[5 + man]);
        }
        #[inline(always)]
        move |colouring| (low[colouring % 32] + high[colouring / 32 % 32]) as usize
    }

    /// Runs of layouts, to be dealt out among threads.
    pub fn shares(&self) -> Vec<Range<usize>> {
        let runs = self.weights().chunk_by(|one, next| one[FIRST] / SHARE == next[FIRST] / SHARE);
        let place = |end: &mut usize, run: &[PlaceValues]| {
            *end += run.len();
            Some(*end - run.len()..*end)
        };
        runs.scan(0, place).collect()
    }
}

const MEN: usize = MAX_MEN as usize;

/// Men that imply each other, and so have one colour.
#[derive(Clone, Copy)]
struct ChainLink {
    men: Points,
    chain: usize,
}

/// Lists a layout's quiet colourings, and not many others.
///
/// Where one man could jump another, a quiet colouring that gives the first to the mover must give
/// the second too. Along a chain of such implications the mover's men are a leading run, so `k` men
/// have `k + 1` colourings instead of `2^k`. One digit for each chain numbers them all. The
/// implications between chains are ignored, which wastes about a third of the numbers.
struct SlotChains {
    /// Each implies those before it in its chain.
    links: ArrayVec<ChainLink, MEN>,
    lengths: ArrayVec<u32, MEN>,
}

impl SlotChains {
    pub fn of(occupied: Points) -> SlotChains {
        let implied = implications(occupied);
        let mut men: ArrayVec<usize, MEN> = bits(occupied.into()).collect();
        men.sort_by_key(|&man| implied[man].count_ones());
        let mut chains = SlotChains { links: ArrayVec::new(), lengths: ArrayVec::new() };
        let (mut ends, mut linked) = ([0; MEN], 0);
        for man in men {
            if linked >> man & 1 != 0 {
                continue;
            }
            let mutual = bits(implied[man].into()).filter(|&other| implied[other] >> man & 1 != 0);
            let men: Points = mutual.map(|other| 1 << other).sum();
            let open = (0..chains.lengths.len()).filter(|&chain| ends[chain] & implied[man] != 0);
            let chain = open.max_by_key(|&chain| chains.lengths[chain]).unwrap_or_else(|| {
                chains.lengths.push(0);
                chains.lengths.len() - 1
            });
            chains.lengths[chain] += 1;
            chains.links.push(ChainLink { men, chain });
            (ends[chain], linked) = (men, linked | men);
        }
        chains
    }

    pub fn count(&self) -> u32 {
        self.lengths.iter().map(|length| length + 1).product()
    }

    /// Men and their weights. A colouring's number is the sum of the weights of the mover's.
    pub fn weights(&self) -> impl Iterator<Item = (Points, u32)> {
        self.links.iter().map(|link| {
            let weight = self.lengths[..link.chain].iter().map(|length| length + 1).product();
            (1 << link.men.trailing_zeros(), weight)
        })
    }

    /// Replaces `list` with the `image` of the mover's men in each colouring, by their numbers.
    pub fn list(&self, image: impl Fn(Points) -> u32, list: &mut Vec<u32>) {
        list.clear();
        list.push(0);
        for chain in 0..self.lengths.len() {
            let run = list.len();
            for link in self.links.iter().filter(|link| link.chain == chain) {
                let (end, men) = (list.len(), image(link.men));
                list.extend_from_within(end - run..);
                list[end..].iter_mut().for_each(|movers| *movers |= men);
            }
        }
    }
}

/// For each man, those that are the mover's in every quiet colouring in which it is.
fn implications(occupied: Points) -> [Points; 25] {
    let empty = PackedBoard { us: occupied, them: 0 }.empty();
    let mut implied = std::array::from_fn(|man| 1 << man | jumpable(1 << man, occupied, empty));
    for middle in bits(occupied.into()) {
        let onward: Points = implied[middle];
        for men in &mut implied {
            *men |= onward * (*men >> middle & 1);
        }
    }
    implied
}

/// A set of points, as `Bitboard::packed` gives it.
type Points = u32;

const ALL: Points = (1 << 25) - 1;

/// For each axis: the distance between neighbours, and the points where a line along it begins.
const AXES: [(u32, Points); 4] = [
    (1, 0b01111_01111_01111_01111_01111),
    (5, 0b00000_11111_11111_11111_11111),
    (6, 0b00000_01010_00101_01010_00101),
    (4, 0b00000_01010_10100_01010_10100),
];

/// By bit of [`PackedBoard::steps`], the two ends.
static STEP_ENDS: [Points; 64] = {
    let (mut ends, mut line) = ([0; 64], 0);
    while line < 4 * 25 {
        let ((span, starts), from) = (AXES[line / 25], 1 << (line % 25));
        if starts & from != 0 {
            ends[steps(from, from << span).trailing_zeros() as usize] = from | from << span;
        }
        line += 1;
    }
    ends
};

#[inline(always)]
const fn steps_along((span, starts): (u32, Points), men: Points, empty: Points) -> u64 {
    (starts & (men & empty >> span | empty & men >> span)) as u64
}

#[inline(always)]
const fn steps(men: Points, empty: Points) -> u64 {
    let diagonal = steps_along(AXES[2], men, empty) | steps_along(AXES[3], men, empty) >> 1;
    steps_along(AXES[0], men, empty) | steps_along(AXES[1], men, empty) << 24 | diagonal << 44
}

/// Those of `prey` that one of `men` could jump, landing on `empty`.
#[inline(always)]
fn jumpable(men: Points, prey: Points, empty: Points) -> Points {
    let mut exposed = 0;
    for (span, starts) in AXES {
        let between = men << span & empty >> span | men >> span & empty << span;
        exposed |= starts & starts << span & between;
    }
    prey & exposed
}

/// A 5x5 position in two 32-bit words, so that a vector instruction handles eight. A line allows a
/// step in one direction at most, so all the steps fit one word, a bit for each line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PackedBoard {
    pub us: Points,
    pub them: Points,
}

impl PackedBoard {
    #[inline(always)]
    pub fn empty(self) -> Points {
        ALL ^ self.us ^ self.them
    }

    /// The same men with the other side to move.
    #[inline(always)]
    pub fn turned(self) -> PackedBoard {
        PackedBoard { us: self.them, them: self.us }
    }

    #[inline(always)]
    pub fn steps(self) -> u64 {
        steps(self.us, self.empty())
    }

    #[inline(always)]
    pub fn can_jump(self) -> bool {
        jumpable(self.us, self.them, self.empty()) != 0
    }

    /// After the first of `steps`, with the same side to move.
    #[inline(always)]
    pub fn stepped(self, steps: u64) -> PackedBoard {
        PackedBoard { us: self.us ^ STEP_ENDS[steps.trailing_zeros() as usize % 64], ..self }
    }
}

/// `lines`, then each time without the first of them, for as long as any is left.
#[inline(always)]
pub(super) fn tails(lines: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(lines), |lines| Some(lines & lines.wrapping_sub(1)))
        .take_while(|&lines| lines != 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::board::Bitboard;
    use crate::rules::{RuleSet, Side, State, Variant};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_quiet_colouring_is_listed_at_its_number(occupied in 1..1_u32 << 25) {
            let (chains, mut boards) = (SlotChains::of(occupied), Vec::new());
            chains.list(|men| men, &mut boards);
            prop_assert_eq!(boards.len(), chains.count() as usize);
            let subsets = std::iter::successors(Some(occupied), |us| Some(us.checked_sub(1)? & occupied));
            for board in subsets.map(|us| PackedBoard { us, them: occupied ^ us }) {
                if !board.can_jump() {
                    let ours = chains.weights().filter(|(man, _)| board.us & man != 0);
                    prop_assert_eq!(boards[ours.map(|(_, weight)| weight as usize).sum::<usize>()], board.us);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn steps_and_jumps_are_those_of_the_rules(first in 0..=ALL, second in 0..=ALL) {
            let board = PackedBoard { us: first & !second, them: second & !first };
            let state = State::unmarked(Bitboard::unpacked(board.us), Bitboard::unpacked(board.them), Side::White);
            let (rules, mut expected) = (RuleSet::from(Variant::Forced).rules(), Vec::new());
            state.for_each_step(rules, |from, to| {
                expected.push((state.us ^ Bitboard::of(from) ^ Bitboard::of(to)).packed());
            });
            let mut found: Vec<_> = tails(board.steps()).map(|steps| board.stepped(steps).us).collect();
            expected.sort_unstable();
            found.sort_unstable();
            prop_assert_eq!((found, board.can_jump()), (expected, state.jumpers(rules).any()));
        }
    }
}
