//! One bit for each of 1,024 colourings of a layout.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use crate::board::Bitboard;

/// The most men of any table.
pub(super) const MAX_MEN: u32 = 24;
/// The men whose colours vary within a mask.
pub(super) const MASK_MEN: u32 = 10;
pub(super) const MASK_BITS: usize = 1 << MASK_MEN;
pub(super) const MASK_WORDS: usize = MASK_BITS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Mask(pub [u64; MASK_WORDS]);

impl Mask {
    pub const EMPTY: Mask = Mask([0; MASK_WORDS]);
    pub const FULL: Mask = Mask([u64::MAX; MASK_WORDS]);

    /// The colourings in which the man with this place in the layout is the mover's.
    pub const fn column(man: usize) -> Mask {
        let mut mask = Mask::EMPTY;
        let mut colouring = 0;
        while colouring < MASK_BITS {
            mask.0[colouring / 64] |= (colouring as u64 >> man & 1) << (colouring % 64);
            colouring += 1;
        }
        mask
    }

    /// Up to a mask's worth of words, and then zeros.
    pub fn of(words: &[u64]) -> Mask {
        let mut mask = Mask::EMPTY;
        mask.0[..words.len()].copy_from_slice(words);
        mask
    }

    /// The colourings below `count`.
    pub fn first(count: usize) -> Mask {
        let word =
            |index: usize| u64::MAX.unbounded_shr((64 * index + 64).saturating_sub(count) as u32);
        Mask(std::array::from_fn(word))
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        let mut bits = 0;
        for word in self.0 {
            bits |= word;
        }
        bits != 0
    }

    #[inline(always)]
    pub fn contains(&self, colouring: usize) -> bool {
        self.0[colouring / 64 % MASK_WORDS] >> (colouring % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert_if(&mut self, colouring: usize, condition: bool) {
        self.0[colouring / 64 % MASK_WORDS] |= u64::from(condition) << (colouring % 64);
    }

    /// The indexes of the words that are not zero.
    #[inline(always)]
    pub fn occupied_words(&self) -> impl Iterator<Item = usize> + use<> {
        let mut summary = 0;
        for (index, &word) in self.0.iter().enumerate() {
            summary |= u64::from(word != 0) << index;
        }
        bits(summary).map(|index| index % MASK_WORDS)
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for index in self.occupied_words() {
            for bit in bits(self.0[index]) {
                visit(64 * index + bit);
            }
        }
    }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(super) fn bits(word: u64) -> impl Iterator<Item = usize> {
    Bitboard(word).into_iter().map(|bit| bit.index())
}

macro_rules! mask_operator {
    ($trait:ident $method:ident $assign_trait:ident $assign_method:ident) => {
        impl $assign_trait for Mask {
            #[inline(always)]
            fn $assign_method(&mut self, other: Mask) {
                for index in 0..MASK_WORDS {
                    self.0[index].$assign_method(other.0[index]);
                }
            }
        }
        impl $trait for Mask {
            type Output = Mask;
            #[inline(always)]
            fn $method(mut self, other: Mask) -> Mask {
                self.$assign_method(other);
                self
            }
        }
    };
}
mask_operator!(BitAnd bitand BitAndAssign bitand_assign);
mask_operator!(BitOr bitor BitOrAssign bitor_assign);

impl Not for Mask {
    type Output = Mask;
    #[inline(always)]
    fn not(mut self) -> Mask {
        for word in &mut self.0 {
            *word = !*word;
        }
        self
    }
}
