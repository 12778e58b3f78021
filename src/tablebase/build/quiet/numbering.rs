//! Gives each quiet position with some number of men a *slot* of its own.

use std::io;
use std::ops::Range;

use memmap2::MmapMut;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::chains::Chains;
use super::packed::{Packed, Points};
use crate::board::Bitboard;
use crate::system::huge_pages;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::{Index, colour_bit};
use crate::tablebase::mask::bits;
use crate::tablebase::seating::Seating;

/// Slots that one thread takes at a time, give or take a layout.
const SHARE: u32 = 1 << 18;

/// The 5x5 board's fit in half a word.
type Seats = u32;

/// By symmetry, by nine bits of a set of points, and by those bits: the seats of their image.
type Images = [[[Seats; 512]; 3]; 8];

fn images(seating: &Seating) -> Box<Images> {
    let mut images = Box::new([[[0; 512]; 3]; 8]);
    for (part, bits) in (0..3).flat_map(|part| (0..512).map(move |bits| (part, bits))) {
        let seats = seating.images_of(Bitboard::unpacked((bits as u32) << (9 * part)));
        for (images, seats) in images.iter_mut().zip(seats) {
            images[part][bits] = seats as Seats;
        }
    }
    images
}

#[inline(always)]
fn image(images: &Images, symmetry: usize, points: Points) -> Seats {
    let ([low, middle, high], points) = (&images[symmetry % 8], points as usize);
    low[points % 512] | middle[(points >> 9) % 512] | high[(points >> 18) % 512]
}

/// What each seat of a layout adds to a slot where its man is the mover's, and at [`FIRST`] the layout's first slot.
type PlaceValues = [u32; 32];

pub(super) const LAYOUT_BYTES: u64 = size_of::<PlaceValues>() as u64;

const FIRST: usize = 31;

/// `ours` has the bit of [`FIRST`] too.
#[inline(always)]
fn slot(weights: &PlaceValues, ours: Seats) -> u32 {
    let mut slot = 0_u32;
    for (seat, &weight) in weights.iter().enumerate() {
        slot = slot.wrapping_add(if ours & 1 << seat != 0 { weight } else { 0 });
    }
    slot
}

/// A quiet position, in any of its images, and a slot that holds it.
#[derive(Clone, Copy, Default)]
pub(super) struct Located {
    pub board: Packed,
    pub slot: u32,
}

/// One layout's slots.
pub(super) struct Layout {
    pub first_slot: u32,
    occupied: Points,
    chains: Chains,
}

impl Layout {
    #[inline(always)]
    pub fn board(&self, us: Points) -> Packed {
        Packed { us, them: self.occupied ^ us }
    }

    /// Replaces `list` with the mover's men in each slot.
    pub fn list_movers(&self, list: &mut Vec<Points>) {
        self.chains.list(|men| men, list);
    }
}

pub(super) struct Numbering {
    pub index: Index,
    images: Box<Images>,
    pub slot_count: usize,
    /// The [`PlaceValues`] of each layout.
    weights: MmapMut,
}

fn occupied(index: &Index, layout_number: usize) -> Points {
    index.seating.sites(index.seats(layout_number).0).collect::<Bitboard>().packed()
}

/// A little more than [`Numbering::slot_count`], from a sample of layouts.
pub(crate) fn estimate_slots(index: &Index) -> u64 {
    const SAMPLES: u64 = 2000;
    let layouts = index.layout_count() as u64;
    let slots = |sample| {
        u64::from(Chains::of(occupied(index, (sample * layouts / SAMPLES) as usize)).count())
    };
    (0..SAMPLES).map(slots).sum::<u64>() * layouts / SAMPLES * 9 / 8
}

impl Numbering {
    pub fn new(index: &Index) -> io::Result<Numbering> {
        let (index, images) = (index.clone(), images(&index.seating));
        let mut memory = huge_pages(index.layout_count() * size_of::<PlaceValues>())?;
        let layouts: &mut [PlaceValues] = bytemuck::cast_slice_mut(&mut memory);
        layouts.par_iter_mut().enumerate().for_each(|(layout_number, weights)| {
            let chains = Chains::of(occupied(&index, layout_number));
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

    pub fn layout(&self, number: usize) -> Layout {
        let occupied = occupied(&self.index, number);
        Layout { first_slot: self.weights()[number][FIRST], occupied, chains: Chains::of(occupied) }
    }

    #[inline(always)]
    fn weights(&self) -> &[PlaceValues] {
        bytemuck::cast_slice(&self.weights)
    }

    /// Replaces `slots` with those of `boards`, each first of a pair, and calls `on_slot` with each.
    #[inline(always)]
    pub fn locate(
        &self,
        boards: &[Packed],
        slots: &mut Vec<(u32, Seats)>,
        mut on_slot: impl FnMut(usize),
    ) {
        let (images, weights) = (&*self.images, self.weights());
        slots.resize(boards.len(), (0, 0));
        // Short loops keep more positions in flight than one long one.
        for (&Packed { us, them }, found) in boards.iter().zip(&mut *slots) {
            let symmetry = self.index.seating.first_symmetry(image(images, 0, us | them).into());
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
    pub fn slots(&self, Packed { us, them }: Packed, mut on_slot: impl FnMut(u32)) {
        let (images, weights) = (&*self.images, self.weights());
        for symmetry in self.index.seating.symmetries(image(images, 0, us | them).into()) {
            let layout_number = self.index.number(image(images, symmetry, us | them).into());
            on_slot(slot(&weights[layout_number], image(images, symmetry, us) | 1 << FIRST));
        }
    }

    /// The position that a slot stands for.
    pub fn board(&self, slot: u32) -> Packed {
        let layout_number = self.weights().partition_point(|weights| weights[FIRST] <= slot) - 1;
        let (layout, mut movers) = (self.layout(layout_number), Vec::new());
        layout.list_movers(&mut movers);
        layout.board(movers[(slot - layout.first_slot) as usize])
    }

    /// Replaces `list` with the colouring of each slot of a layout.
    pub fn list_colourings(&self, layout: &Layout, list: &mut Vec<u32>) {
        let seats = |men| u64::from(image(&self.images, 0, men));
        let occupied = seats(layout.occupied);
        layout
            .chains
            .list(|men| bits(seats(men)).map(|seat| colour_bit(occupied, 1 << seat)).sum(), list);
    }

    /// Takes the quiet colourings of the chunk with this number to their slots.
    #[inline(always)]
    pub fn chunk_slots(&self, number: usize, chunk: &Chunk) -> impl Fn(usize) -> usize + use<> {
        let by_seat = &self.weights()[self.index.chunk_start(number).0];
        let seats = image(&self.images, 0, chunk.layout.occupied.packed());
        let (mut by_man, mut first) = ([0; 32], by_seat[FIRST]);
        for (place, seat) in bits(seats.into()).enumerate() {
            by_man[place] = by_seat[seat % 32];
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
