//! Adam, with weight decay.

use super::model::LIMITS;
use crate::eval::{Layers, Shape};

/// How much of the running mean and mean square of the gradient each step keeps.
const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
/// Positions of one game are much alike, so without it the network learns games by heart.
const DECAY: f32 = 0.03;
/// Keeps the running means from sinking into subnormal numbers, which are very slow.
const TINY: f32 = 1e-12;

pub(super) struct Optimizer {
    means: Layers<f32>,
    squares: Layers<f32>,
    /// The share of `squares` that is still its initial zero.
    unfilled: f32,
}

impl Optimizer {
    pub fn new(shape: Shape) -> Optimizer {
        Optimizer { means: Layers::zero(shape), squares: Layers::zero(shape), unfilled: 1.0 }
    }

    #[inline(always)]
    pub fn step(&mut self, layers: &mut Layers<f32>, gradient: &Layers<f32>, rate: f32) {
        self.unfilled *= SQUARE_KEPT;
        let (stride, kept) = (rate * (1.0 - self.unfilled).sqrt(), 1.0 - rate * DECAY);
        let history = self.means.parts_mut().into_iter().zip(self.squares.parts_mut());
        let parts = layers.parts_mut().into_iter().zip(gradient.parts()).zip(LIMITS);
        for (((weights, slopes), limit), (means, squares)) in parts.zip(history) {
            let history = means.iter_mut().zip(squares);
            for ((weight, &slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(history) {
                *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * (slope + TINY);
                *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * (slope * slope + TINY);
                let moved = kept * *weight - stride * *mean / (square.sqrt() + 1e-3);
                *weight = moved.clamp(-limit, limit);
            }
        }
    }
}
