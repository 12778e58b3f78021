//! Fits the network to samples by gradient descent.

use anyhow::{Result, ensure};
use fearless_simd::Fallback;
use rayon::prelude::*;

use super::model::{LIMITS, Model, NARROW, WIDE, gains, random_layers, to_floats, to_integers};
use super::samples::{TrainingSample, TrainingSet};
use crate::batch::SeededRng;
use crate::eval::{Layers, Orienter, Shape, Weights};
use crate::simd::vectorized;

const BATCH: usize = 4096;
/// A batch is split the same way whatever the threads, so they do not change the result.
const PARTS: usize = 4;
/// The learning rate falls evenly from this to 0.
const FIRST_RATE: f32 = 0.01;

pub(crate) struct Fitter {
    pub epochs: u32,
    pub seed: u64,
    pub shape: Shape,
}

/// Mean squared errors.
pub(crate) struct EpochErrors {
    pub training: Option<f64>,
    pub validation: f64,
}

impl Fitter {
    /// Goes on from `start`, on the current thread pool, or from random weights if it is blank or has
    /// another shape. Epoch 0 is `start` itself.
    pub fn run(
        &self,
        start: &Weights,
        samples: TrainingSet,
        on_epoch: &mut dyn FnMut(u32, EpochErrors),
    ) -> Result<Weights> {
        let TrainingSet { variant, mut training, mut validation, man_ahead, .. } = samples;
        ensure!(
            !training.is_empty() && !validation.is_empty(),
            "there are too few games to keep some apart: play at least 100, and give every shard"
        );
        let (mut rng, orienter) = (SeededRng::new(self.seed), Orienter::new(variant.rules()));
        let orient = |sample: &mut TrainingSample| {
            orienter.orient(Fallback::new(), variant.rules(), Shape::Wide, &mut sample.inputs);
        };
        let mut layers = to_floats(&start.layers);
        let as_played = (!start.is_oriented).then(|| mean_error(&layers, &validation));
        training.par_iter_mut().chain(&mut validation).for_each(orient);
        let error = as_played.unwrap_or_else(|| mean_error(&layers, &validation));
        on_epoch(0, EpochErrors { training: None, validation: error });
        if start.layers.is_zero() || start.layers.shape != self.shape {
            layers = random_layers(variant.rules(), self.shape, &mut rng);
        }
        let (mut optimizer, mut gradients) =
            (Optimizer::new(self.shape), vec![Layers::zero(self.shape); PARTS]);
        let find_gradient = match self.shape {
            Shape::Narrow => find_gradient::<NARROW>,
            Shape::Wide => find_gradient::<WIDE>,
        };
        let steps = u64::from(self.epochs) * training.len().div_ceil(BATCH) as u64;
        let mut steps_left = steps;
        for epoch in 1..=self.epochs {
            for last in (1..training.len()).rev() {
                training.swap(last, rng.below(last + 1));
            }
            let mut error = 0.0;
            for batch in training.chunks(BATCH) {
                error += find_gradient(&layers, batch, &mut gradients);
                let rate = FIRST_RATE * steps_left as f32 / steps as f32;
                vectorized(
                    #[inline(always)]
                    || optimizer.step(&mut layers, &gradients[0], rate),
                );
                steps_left -= 1;
            }
            // What counts is the network that will play, rounded.
            let validation = mean_error(&to_floats(&to_integers(&layers)), &validation);
            on_epoch(
                epoch,
                EpochErrors { training: Some(error / training.len() as f64), validation },
            );
        }
        let (layers, par) = (to_integers(&layers), variant.rules().par);
        let man_ahead = man_ahead.unwrap_or(start.man_ahead);
        Ok(Weights { layers, par, man_ahead, is_oriented: true, ..*start })
    }
}

/// Leaves the batch's gradient in the first of `gradients`, and returns its summed squared error.
fn find_gradient<const WIDTH: usize>(
    layers: &Layers<f32>,
    batch: &[TrainingSample],
    gradients: &mut [Layers<f32>],
) -> f64 {
    let model = Model::<WIDTH>::new(layers);
    let parts = gradients.par_iter_mut().enumerate().map(|(part, gradient)| {
        let samples = &batch[batch.len() * part / PARTS..batch.len() * (part + 1) / PARTS];
        gradient.parts_mut().into_iter().for_each(|numbers| numbers.fill(0.0));
        vectorized(
            #[inline(always)]
            || {
                let mut squares = 0.0;
                for sample in samples {
                    let trace = model.trace(sample);
                    let error = trace.gain - sample.target;
                    model.add_gradient(&trace, error, gradient);
                    squares += f64::from(error * error);
                }
                squares
            },
        )
    });
    let errors: Vec<f64> = parts.collect();
    let (total, others) = gradients.split_at_mut(1);
    for other in others {
        for (sums, terms) in total[0].parts_mut().into_iter().zip(other.parts()) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }
    errors.iter().sum()
}

fn mean_error(layers: &Layers<f32>, samples: &[TrainingSample]) -> f64 {
    let gains = gains(layers, samples).into_iter().zip(samples);
    let squares = gains.map(|(gain, sample)| f64::from(gain - sample.target).powi(2));
    squares.sum::<f64>() / samples.len() as f64
}

/// How much of the running mean and mean square of the gradient each step keeps.
const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.999;
/// Positions of one game are much alike, so without it the network learns games by heart.
const DECAY: f32 = 0.03;
/// Keeps the running means from sinking into subnormal numbers, which are very slow.
const TINY: f32 = 1e-12;

/// Adam, with weight decay.
struct Optimizer {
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
