//! The order and the features of the symbols in a block of a hunt's tables. Any change here is a new
//! format.
//!
//! Fitting, writing and reading take the same walks. Each calls `code` with a symbol's features and
//! with the symbol as far as the block has it, and puts what `code` returns into the block.

use crate::tablebase::hunt_index::{BLOCK_WORDS, MaterialIndex, Run};
use crate::tablebase::mask::{MASK_WORDS, bits};

/// The last chunk of a block may begin in its last word.
pub(in crate::tablebase) const MOST_BLOCK_WORDS: usize = BLOCK_WORDS + MASK_WORDS;

/// The positions of a block that are lost, and those that are not won. Other bits are 0.
pub(in crate::tablebase) type BlockValues = [[u64; MOST_BLOCK_WORDS]; 2];
/// By bit, the distance of each that is lost.
pub(in crate::tablebase) type BlockDistances = [u32; 64 * MOST_BLOCK_WORDS];

/// Eight values in a row, a byte each.
type Octet = u64;
const ONES: Octet = Octet::MAX / 255;
/// In place of the values of a chunk that is not in the run.
const ABSENT: Octet = 3 * ONES;
/// Materials share their features beyond so many.
const MATERIALS: usize = 64;

/// Where the values of each feature begin: the two of an octet, and the two of a slot.
const OCTET_HISTORY: usize = 0;
const OCTET_MATERIAL: usize = OCTET_HISTORY + 4 * 4 * 27 * 3;
const SLOT_HISTORY: usize = OCTET_MATERIAL + MATERIALS * 3;
const SLOT_MATERIAL: usize = SLOT_HISTORY + 256 * 9;

/// A byte for each of the lowest eight bits.
#[inline(always)]
fn widen(bits: u64) -> Octet {
    let spread = ((bits & 0xFF) * ONES) & 0x8040_2010_0804_0201;
    (spread + 0x7F * ONES) >> 7 & ONES
}

#[inline(always)]
fn narrow(octet: Octet) -> u64 {
    (octet & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Most octets repeat the last value, or the same slots of the chunk before, and take one symbol.
#[inline(always)]
pub(in crate::tablebase) fn walk_values(
    index: &MaterialIndex,
    runs: impl Iterator<Item = Run>,
    [lost, not_won]: &mut BlockValues,
    mut code: impl FnMut(&[u16], u8) -> u8,
) {
    let (material, mut word) = (index.number % MATERIALS, 0);
    let (mut last, mut before, mut kinds) = (0, 0, 0);
    let mut earlier = [[ABSENT; 2]; 8 * MASK_WORDS];
    for run in runs {
        let earlier = &mut earlier[..run.slots.div_ceil(8)];
        earlier.fill([ABSENT; 2]);
        for _ in 0..run.chunks {
            for (place, earlier) in earlier.iter_mut().enumerate() {
                let (at, shift) = (word + place / 8, place % 8 * 8);
                let (slots, [across, further]) = ((run.slots - 8 * place).min(8), *earlier);
                let used = Octet::MAX >> (64 - 8 * slots);
                let known =
                    (2 * ONES - widen(lost[at] >> shift) - widen(not_won[at] >> shift)) & used;
                let flat = (last as Octet * ONES) & used;
                let look = |octet: Octet| match octet {
                    ABSENT => 0,
                    _ if octet == flat => 1,
                    _ => 2 + usize::from(octet != ((octet & 0xFF) * ONES) & used),
                };
                let features = [
                    OCTET_HISTORY + ((look(across) * 4 + look(further)) * 27 + kinds) * 3 + last,
                    OCTET_MATERIAL + material * 3 + last,
                ];
                let kind = u8::from(known != flat) << u8::from(known != across);
                let kind = code(&features.map(|feature| feature as u16), kind);
                kinds = kinds % 9 * 3 + usize::from(kind);
                let mut octet = if kind == 0 { flat } else { across & used };
                if kind == 2 {
                    let beside = (across << 8 | 3) * 4 + (across >> 8 | 3 << 56);
                    let (contexts, mut has_changed) = (across * 64 + further * 16 + beside, false);
                    octet = 0;
                    for shift in (0..slots).map(|slot| 8 * slot) {
                        let context = (contexts >> shift & 0xFF) as usize;
                        let change =
                            2 * usize::from(has_changed) + usize::from(context / 64 == last);
                        let features = [
                            SLOT_HISTORY + (context * 3 + last) * 3 + before,
                            SLOT_MATERIAL + (material * 3 + last) * 4 + change,
                        ];
                        let value = code(&features.map(|it| it as u16), (known >> shift) as u8);
                        has_changed |= usize::from(value) != last;
                        (last, before) = (value.into(), last);
                        octet |= Octet::from(value) << shift;
                    }
                } else {
                    // Only a false file can repeat a chunk that is absent.
                    last = (octet >> (8 * slots - 8)).min(2) as usize;
                    before = last;
                }
                *earlier = [octet, across];
                lost[at] |= narrow(!(octet | octet >> 1) & used) << shift;
                not_won[at] |= narrow(!octet >> 1 & used) << shift;
            }
            word += run.stride;
        }
    }
}

/// The same for distances: what kind a distance is, and the two digits of how far off a guess is.
const KIND: usize = 0;
const HIGH_DIGIT: usize = KIND + 16 * 3 * 4 * 2;
const LOW_DIGIT: usize = HIGH_DIGIT + 16 * 9;

/// A distance is mostly the last one, or that of the same slot in the chunk before, or near them.
/// Distances of one side tend to be all odd or all even, so only their halves are compared.
#[inline(always)]
pub(in crate::tablebase) fn walk_distances(
    index: &MaterialIndex,
    runs: impl Iterator<Item = Run>,
    lost: &[u64],
    distances: &mut BlockDistances,
    mut code: impl FnMut(&[u16], u8) -> u8,
) {
    let (mut first, mut last, mut kind) = (0, 2_u32, 0);
    for run in runs {
        let words = first..first + run.words().len();
        for word in words.clone() {
            let has_across = word >= first + run.stride;
            for at in bits(lost[word]).map(|bit| 64 * word + bit) {
                let is_across = has_across && lost[word - run.stride] >> (at % 64) & 1 != 0;
                let across = if is_across { distances[at - 64 * run.stride] } else { last };
                let size = 8 * index.material.mover as usize + last.max(1).ilog2().min(7) as usize;
                let relation = usize::from(is_across) + usize::from(across != last);
                let feature = KIND + ((size * 3 + relation) * 4 + kind) * 2 + last as usize % 2;
                let known = distances[at];
                let known_kind = match known {
                    _ if known == last => 0,
                    _ if known == across => 1,
                    _ => 2 + (known % 2) as u8,
                };
                kind = code(&[feature as u16], known_kind).min(3).into();
                if kind < 2 {
                    last = if kind == 0 { last } else { across };
                } else {
                    let spread = if is_across { (last.abs_diff(across) / 2).min(7) } else { 8 };
                    let (context, guess) = (size * 9 + spread as usize, last.midpoint(across) / 2);
                    let error = (known / 2).wrapping_sub(guess) as i32;
                    let (known, mut high) = ((error << 1 ^ error >> 31) as u32, 0);
                    // A digit of 255 has more to follow.
                    while high < 1 << 20 {
                        let rest = (known / 4).saturating_sub(high).min(255) as u8;
                        let digit = code(&[(HIGH_DIGIT + context) as u16], rest);
                        high += u32::from(digit);
                        if digit < 255 {
                            break;
                        }
                    }
                    let feature = LOW_DIGIT + context * 2 + usize::from(high > 0);
                    let error = 4 * high + u32::from(code(&[feature as u16], (known % 4) as u8));
                    let half = guess.wrapping_add(error >> 1 ^ (error & 1).wrapping_neg());
                    last = 2 * half + kind as u32 % 2;
                }
                distances[at] = last;
            }
        }
        first = words.end;
    }
}
