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
