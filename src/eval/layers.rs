//! The network's shape, which training and play share.
//!
//! Each point of a plane and each value of a count has a row. The rows that a position selects are
//! summed and clipped to 0..1, a hidden layer clips at 0, and one output sums that.

use crate::board::Site;

pub(crate) const NEURONS: usize = 16;

/// What stands for 1 in the rows once they are integers, and in the later layers.
pub(crate) const INPUT_ONE: i32 = 256;
pub(crate) const WEIGHT_ONE: i32 = 1024;

/// Turns the output into the expected gain, from -1 to 1. Every processor rounds a square root alike.
#[inline(always)]
pub(crate) fn squash(output: f32) -> f32 {
    output / (1.0 + output * output).sqrt()
}

/// A wide network has longer rows and more [inputs](super::Inputs), and takes twice the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Narrow,
    Wide,
}

impl Shape {
    /// The numbers in a row.
    #[inline(always)]
    pub const fn width(self) -> usize {
        match self {
            Shape::Narrow => 64,
            Shape::Wide => 128,
        }
    }

    #[inline(always)]
    pub const fn of_width(width: usize) -> Shape {
        if width == Shape::Wide.width() { Shape::Wide } else { Shape::Narrow }
    }

    #[inline(always)]
    pub const fn planes(self) -> usize {
        match self {
            Shape::Narrow => 4,
            Shape::Wide => 6,
        }
    }

    #[inline(always)]
    pub const fn counts(self) -> usize {
        self.planes()
    }

    #[inline(always)]
    pub fn site_row(plane: usize, site: Site) -> usize {
        64 * plane + site.index()
    }

    #[inline(always)]
    pub const fn count_row(self, count: usize, value: u8) -> usize {
        64 * (self.planes() + count) + value as usize
    }

    /// The row that every position selects. It is the last.
    #[inline(always)]
    pub const fn bias_row(self) -> usize {
        self.count_row(self.counts(), 0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layers<T> {
    pub shape: Shape,
    /// One row after another.
    pub rows: Vec<T>,
    /// A row for each neuron.
    pub hidden: Vec<T>,
    pub hidden_bias: [T; NEURONS],
    pub output: [T; NEURONS],
    pub output_bias: [T; 1],
}

impl<T: Copy + Default + PartialEq> Layers<T> {
    pub fn zero(shape: Shape) -> Layers<T> {
        let zero = T::default();
        Layers {
            shape,
            rows: vec![zero; (shape.bias_row() + 1) * shape.width()],
            hidden: vec![zero; NEURONS * shape.width()],
            hidden_bias: [zero; NEURONS],
            output: [zero; NEURONS],
            output_bias: [zero],
        }
    }

    /// Whether nothing has been learned.
    pub fn is_zero(&self) -> bool {
        *self == Layers::zero(self.shape)
    }

    /// Every number, in the order of a file. The rows come first.
    pub fn parts(&self) -> [&[T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias, .. } = self;
        [rows, hidden, hidden_bias, output, output_bias]
    }

    pub fn parts_mut(&mut self) -> [&mut [T]; 5] {
        let Layers { rows, hidden, hidden_bias, output, output_bias, .. } = self;
        [rows, hidden, hidden_bias, output, output_bias]
    }
}
