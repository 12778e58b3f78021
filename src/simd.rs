//! The one place that chooses vector code, for every target.

use fearless_simd::{Level, Simd};

/// The processor's vector instructions, if it has those that this target is compiled for: AVX2 with
/// popcount and BMI, NEON, or WebAssembly's SIMD. Code that goes without them has the same results.
#[inline(always)]
pub(crate) fn vectors() -> Option<impl Simd> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2();
    #[cfg(target_arch = "aarch64")]
    return Level::baseline().as_neon();
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return Level::baseline().as_wasm_simd128();
    #[cfg(not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    Level::baseline().is_fallback().then(fearless_simd::Fallback::new)
}

/// Wider ones still, for a small loop that spells out its vectors: AVX-512 with VNNI.
#[inline(always)]
pub(crate) fn wide_vectors() -> Option<impl Simd> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx512();
    #[cfg(not(target_arch = "x86_64"))]
    None::<fearless_simd::Fallback>
}

/// Runs `work` with the processor's vector and bit instructions turned on, if it has them.
///
/// Only what is inlined into `work` gains, so mark it and all it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    match vectors() {
        Some(simd) => simd.vectorize(work),
        None => work(),
    }
}

/// Evaluates `$work` with the widest vectors that the processor has, AVX-512 among them, as `$simd`.
/// It is compiled for each kind of processor, so it suits small loops that spell out their vectors.
macro_rules! with_widest {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use with_widest;

/// Evaluates `$work` with `$move_bits(word, from, to)`, which puts the bits of `word` at the places
/// `from` at as many places `to`, in order.
macro_rules! with_bit_mover {
    ($move_bits:ident => $work:expr) => {
        match fearless_simd::Level::new() {
            #[cfg(target_arch = "x86_64")]
            level if level.as_avx2().is_some() => {
                let bmi = level.as_avx2().expect("it was just seen");
                let $move_bits = {
                    #[inline(always)]
                    |word, from, to| $crate::simd::move_by_bmi(bmi, word, from, to)
                };
                fearless_simd::Simd::vectorize(
                    bmi,
                    #[inline(always)]
                    || $work,
                )
            }
            _ => {
                let $move_bits = $crate::simd::move_bit_by_bit;
                $work
            }
        }
    };
}
pub(crate) use with_bit_mover;

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    pub(crate) fn move_by_bmi(bmi: Avx2, word: u64, from: u64, to: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(std::arch::x86_64::_pext_u64(word, from), to)
    }
);

#[inline(always)]
pub(crate) fn move_bit_by_bit(word: u64, mut from: u64, mut to: u64) -> u64 {
    let mut moved = 0;
    while from != 0 {
        moved |= (word >> from.trailing_zeros() & 1) << to.trailing_zeros();
        (from, to) = (from & (from - 1), to & (to - 1));
    }
    moved
}

#[test]
fn bits_move_alike_on_any_processor() {
    let (word, from, to) = (0b1001_0110, 0b1101_0011, 0b111 << 61 | 0b101);
    let moved = 0b101 << 61 | 0b100;
    assert_eq!(
        [with_bit_mover!(move_bits => move_bits(word, from, to)), move_bit_by_bit(word, from, to)],
        [moved; 2]
    );
}
