//! Carries values back along one move where a layout is *short*: its colourings fit one vector.
//!
//! A longer layout repays a plan for permuting its words. A short one does not, so each position
//! looks its successor up, 64 at a time, with no branch that depends on the move.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u64x2, u64x4, u64x8};

use super::layer::Pair;
use crate::board::{Bitboard, Site};
use crate::tablebase::index::{Canonical, Layout};
use crate::tablebase::symmetry::Symmetries;

/// The most men of a short layout.
pub(super) const SHORT_MEN: u32 = 9;
/// The men whose colours choose a bit of a byte. The others choose the byte.
const BYTE_MEN: u8 = 3;
/// A place, or a man, that stands for none.
const NONE: u8 = 15;

/// The bytes of a vector, each worked out from its `$lane`.
macro_rules! bytes {
    ($lane:ident => $byte:expr) => {{
        let (mut bytes, mut $lane) = ([0; 64], 0_u8);
        while $lane < 64 {
            bytes[$lane as usize] = $byte;
            $lane += 1;
        }
        bytes
    }};
}

/// By place, what a man changes in the byte of a colouring, and in the bit.
const CHANGES: [[u8; 64]; 2] = [
    bytes!(place => (1_u32 << (place % 16) >> BYTE_MEN) as u8 % 64),
    bytes!(place => (1_u32 << (place % 16)) as u8 % 8),
];

/// For each man that chooses a byte: itself in the bytes in which it is the mover's.
const OUR_MEN: [[u8; 64]; 6] = {
    let (mut men, mut bit) = ([[0; 64]; 6], 0);
    while bit < 6 {
        men[bit as usize] =
            bytes!(byte => if byte >> bit & 1 != 0 { BYTE_MEN + bit } else { NONE });
        bit += 1;
    }
    men
};

/// Some colourings of a short layout.
pub(super) type Set<S> = u64x8<S>;

/// The words of a short layout, and after them anything.
#[inline(always)]
pub(super) fn set_of<S: Simd>(simd: S, words: &[u64]) -> Set<S> {
    match *words {
        [_, _, _, _, _, _, _, _, ..] => u64x8::from_slice(simd, &words[..8]),
        [_, _, _, _] => u64x4::from_slice(simd, words).combine(u64x4::splat(simd, 0)),
        _ => u64x8::block_splat(u64x2::simd_from(simd, [words[0], words[words.len() - 1]])),
    }
}

/// The two halves of a short layout's pairs.
#[inline(always)]
pub(super) fn sets_of<S: Simd>(simd: S, pairs: &[Pair]) -> [Set<S>; 2] {
    let words = pairs.as_flattened();
    set_of(simd, words).deinterleave(set_of(simd, &words[words.len().saturating_sub(8)..])).into()
}

#[inline(always)]
pub(super) fn has_any<S: Simd>(set: Set<S>) -> bool {
    set.simd_eq(0).any_false()
}

/// Where the men of a short layout stand, in each block of a vector.
#[derive(Clone, Copy)]
pub(super) struct Men<S: Simd>(u8x64<S>);

impl<S: Simd> Men<S> {
    #[inline(always)]
    pub fn of(simd: S, layout: &Layout) -> Men<S> {
        Men(u8x64::block_splat(u8x16::from_fn(simd, |man| layout.men[man].index() as u8)))
    }

    #[inline(always)]
    pub fn after(self, from: Site, to: Site) -> Men<S> {
        let to = u8x64::splat(self.0.simd, to.index() as u8);
        Men(self.0.simd_eq(from.index() as u8).select(to, self.0))
    }
}

/// Where each colouring's successor lies in a set: the byte, and the bit of that.
pub(super) struct Gather<S: Simd> {
    /// Of the first colouring of each byte.
    first: [u8x64<S>; 2],
    /// What each man changes.
    changes: [u8x64<S>; 2],
}

impl<S: Simd> Gather<S> {
    /// The `men` are those of the `successor` before its symmetry, and any that have left the board.
    #[inline(always)]
    pub fn new(men: Men<S>, symmetries: &Symmetries, successor: Canonical) -> Gather<S> {
        let simd = men.0.simd;
        let (lanes, none) =
            (u8x64::simd_from(simd, const { bytes!(lane => lane) }), u8x64::splat(simd, NONE));
        let key = u8x64::simd_from(simd, symmetries.bit_numbers[successor.symmetry % 8])
            .swizzle_dyn(men.0);
        let by_bit = lanes.expand_merge(mask8x64::from_bitmask(simd, successor.key), none);
        let places = (lanes & 15).simd_eq(NONE).select(none, by_bit.swizzle_dyn(key));
        // The sides change places, so a colouring with no man of the mover's leads to the last.
        let last = (1_u32 << successor.key.count_ones()) - 1;
        let mut gather = Gather { first: [none; 2], changes: [none; 2] };
        for (part, last) in [last >> BYTE_MEN, last % 8].into_iter().enumerate() {
            let changes = u8x64::simd_from(simd, CHANGES[part]).swizzle_dyn_within_blocks(places);
            let mut first = u8x64::splat(simd, last as u8);
            for men in OUR_MEN {
                first ^= changes.swizzle_dyn_within_blocks(u8x64::simd_from(simd, men));
            }
            (gather.first[part], gather.changes[part]) = (first, changes);
        }
        gather
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.first[0].simd
    }

    /// The colourings that lead to `targets`. It means nothing for those that do not allow the move.
    #[inline(always)]
    pub fn leading_to(&self, targets: Set<S>) -> Set<S> {
        let (simd, targets) = (targets.simd, targets.bitcast::<u8x64<S>>());
        let single_bits = u8x64::simd_from(simd, const { bytes!(lane => 1 << (lane % 8)) });
        let (mut at, mut found) = (self.first, Set::splat(simd, 0));
        // A Gray code visits every bit of a byte by changing one man at a time.
        for (bit, man) in [0_u32, 1, 3, 2, 6, 7, 5, 4].into_iter().zip([0, 1, 0, 2, 0, 1, 0, 2]) {
            let wanted = targets.swizzle_dyn(at[0]) & single_bits.swizzle_dyn_within_blocks(at[1]);
            found |= wanted.min(1).bitcast::<Set<S>>() << bit;
            for (at, changes) in at.iter_mut().zip(self.changes) {
                *at ^= changes.swizzle_dyn_within_blocks(u8x64::splat(simd, man));
            }
        }
        found
    }
}

impl Layout {
    /// The colourings of a short layout in which a man is the mover's.
    #[inline(always)]
    pub(super) fn our_set<S: Simd>(&self, simd: S, man: Site) -> Set<S> {
        set_of(simd, &self.ours(man, 0).0)
    }

    /// Those of a `set` in which all of `men` are.
    #[inline(always)]
    pub(super) fn with_ours<S: Simd>(&self, mut set: Set<S>, men: Bitboard) -> Set<S> {
        for man in men {
            set &= self.our_set(set.simd, man);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::rules::{RuleSet, Variant};
    use crate::simd::{vectors, with_widest};
    use crate::tablebase::index::Index;

    fn check_steps<S: Simd>(simd: S) {
        let mut random = StdRng::seed_from_u64(1);
        let board = RuleSet::from(Variant::SholoGuti).rules().board;
        for index in Index::up_to(board, SHORT_MEN).iter().flat_map(|index| [index; 10]) {
            let layout = index.layout(random.random_range(0..index.layout_count()));
            let from = *layout.men().choose(&mut random).unwrap();
            let to = layout.empty().into_iter().choose(&mut random).unwrap();
            let step = Bitboard::of(from) | Bitboard::of(to);
            let images = index.symmetries.images_of(layout.occupied ^ step);
            let (successor, targets) =
                (index.canonical(|symmetry| images[symmetry]), random.random::<[u64; 8]>());
            let men = Men::of(simd, &layout).after(from, to);
            let found = Gather::new(men, &index.symmetries, successor)
                .leading_to(set_of(simd, &targets[..1 << index.men.saturating_sub(6)]));
            let has = |words: [u64; 8], colouring: u32| {
                words[colouring as usize / 64] >> (colouring % 64) & 1
            };
            for colouring in (0..1 << index.men).filter(|bits| bits >> layout.place(from) & 1 != 0)
            {
                let (us, them) = layout.sides(colouring);
                assert_eq!(
                    has(found.to_array(), colouring),
                    has(targets, index.locate(them, us ^ step).1)
                );
            }
        }
    }

    #[test]
    fn every_kind_of_vector_leads_where_the_index_does() {
        check_steps(fearless_simd::Fallback::new());
        vectors().into_iter().for_each(check_steps);
        with_widest!(simd => check_steps(simd));
    }
}
