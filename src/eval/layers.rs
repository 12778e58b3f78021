//! The network's shape, which training and play share.
//!
//! Each point of a plane and each value of a count has a row. The rows that a position selects are
//! summed and clipped to 0..1, a hidden layer clips at 0, and one output sums that.

use super::inputs::{COUNTS, Inputs, PLANES};
use crate::board::Site;

pub(crate) const WIDTH: usize = 64;
pub(crate) const NEURONS: usize = 16;
/// The row that every position selects. It is the last.
pub(crate) const BIAS_ROW: usize = 64 * (PLANES + COUNTS);

/// What stands for 1 in the rows once they are integers, and in the later layers.
pub(crate) const INPUT_ONE: i32 = 256;
pub(crate) const WEIGHT_ONE: i32 = 1024;

/// Turns the output into the expected gain, from -1 to 1. Every processor rounds a square root alike.
#[inline(always)]
pub(crate) fn squash(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layers<T> {
    pub rows: Vec<[T; WIDTH]>,
    pub hidden: [[T; WIDTH]; NEURONS],
    pub hidden_bias: [T; NEURONS],
    pub output: [T; NEURONS],
    pub output_bias: [T; 1],
}

impl<T: Copy + Default> Layers<T> {
    pub fn zero() -> Layers<T> {
        let zero = T::default();
        Layers {
            rows: vec![[zero; WIDTH]; BIAS_ROW + 1],
            hidden: [[zero; WIDTH]; NEURONS],
            hidden_bias: [zero; NEURONS],
            output: [zero; NEURONS],
            output_bias: [zero],
        }
    }

    /// Every number, in the order of a file. The rows come first.
    #[cfg(any(feature = "cli", test))]
    pub fn parts(&self) -> [&[T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias } = self;
        [rows.as_flattened(), hidden.as_flattened(), hidden_bias, output, output_bias]
    }

    pub fn parts_mut(&mut self) -> [&mut [T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias } = self;
        [rows.as_flattened_mut(), hidden.as_flattened_mut(), hidden_bias, output, output_bias]
    }
}

impl Inputs {
    #[inline(always)]
    pub fn site_row(plane: usize, site: Site) -> usize {
        64 * plane + site.index()
    }

    #[inline(always)]
    pub fn count_row(count: usize, value: u8) -> usize {
        64 * (PLANES + count) + usize::from(value)
    }
}
