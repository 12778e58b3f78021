//! The network in floating point: its output, its gradient, and its rounding to integers.
//!
//! No sum is reordered or fused, so every processor gives the same bits.

use arrayvec::ArrayVec;

use super::samples::TrainingSample;
use crate::batch::SeededRng;
use crate::eval::{INPUT_ONE, Inputs, Layers, NEURONS, Shape, WEIGHT_ONE, squash};
use crate::rules::Rules;

pub(super) const NARROW: usize = Shape::Narrow.width();
pub(super) const WIDE: usize = Shape::Wide.width();

/// What stands for 1 in each of [`Layers::parts`], once they are integers.
const ONES: [i32; 5] = [INPUT_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE];
/// The largest sizes. The sum of 106 rows, more than a game selects, fits 16 bits.
pub(super) const LIMITS: [f32; 5] = [1.2, 4.0, 4.0, 4.0, 4.0];

pub(super) fn random_layers(rules: Rules, shape: Shape, rng: &mut SeededRng) -> Layers<f32> {
    let mut layers = Layers::zero(shape);
    let mut fill = |numbers: &mut [f32], size: f32| {
        numbers.fill_with(|| size * (rng.below(2001) as f32 / 1000.0 - 1.0));
    };
    let mut rows: Vec<_> = layers.rows.chunks_mut(shape.width()).collect();
    // A count that no game has shown should add nothing, and zeros compress well.
    for plane in 0..Inputs::planes_in_use(rules, shape) {
        for site in rules.board.sites() {
            fill(rows[Shape::site_row(plane, site)], 0.1);
        }
    }
    rows[shape.bias_row()].fill(0.4);
    fill(&mut layers.hidden, 0.2);
    fill(&mut layers.hidden_bias, 0.1);
    fill(&mut layers.output, 0.1);
    layers
}

pub(super) fn to_floats(layers: &Layers<i16>) -> Layers<f32> {
    convert(layers, |weight, one| f32::from(weight) / one)
}

pub(super) fn to_integers(layers: &Layers<f32>) -> Layers<i16> {
    convert(layers, |weight, one| (weight * one).round() as i16)
}

fn convert<A: Copy + Default + PartialEq, B: Copy + Default + PartialEq>(
    layers: &Layers<A>,
    number: fn(A, f32) -> B,
) -> Layers<B> {
    let mut converted = Layers::zero(layers.shape);
    for ((target, source), one) in converted.parts_mut().into_iter().zip(layers.parts()).zip(ONES) {
        target.iter_mut().zip(source).for_each(|(to, &from)| *to = number(from, one as f32));
    }
    converted
}

pub(super) fn gains(layers: &Layers<f32>, samples: &[TrainingSample]) -> Vec<f32> {
    match layers.shape {
        Shape::Narrow => Model::<NARROW>::new(layers).gains(samples),
        Shape::Wide => Model::<WIDE>::new(layers).gains(samples),
    }
}

pub(super) struct Model<'a, const WIDTH: usize> {
    layers: &'a Layers<f32>,
    rows: &'a [[f32; WIDTH]],
    hidden: &'a [[f32; WIDTH]],
    /// The hidden weights by input, so that the forward pass only adds whole vectors too.
    by_input: [[f32; NEURONS]; WIDTH],
}

/// One sample's way through the network.
pub(super) struct Trace<const WIDTH: usize> {
    rows: ArrayVec<u16, 208>,
    first: [f32; WIDTH],
    hidden: [f32; NEURONS],
    pub gain: f32,
}

impl<'a, const WIDTH: usize> Model<'a, WIDTH> {
    const SHAPE: Shape = Shape::of_width(WIDTH);

    pub fn new(layers: &'a Layers<f32>) -> Self {
        assert_eq!(layers.shape, Self::SHAPE);
        let (rows, hidden) = (layers.rows.as_chunks().0, layers.hidden.as_chunks::<WIDTH>().0);
        let by_input =
            std::array::from_fn(|input| std::array::from_fn(|neuron| hidden[neuron][input]));
        Model { layers, rows, hidden, by_input }
    }

    fn gains(&self, samples: &[TrainingSample]) -> Vec<f32> {
        samples.iter().map(|sample| self.trace(sample).gain).collect()
    }

    #[inline(always)]
    pub fn trace(&self, TrainingSample { inputs, .. }: &TrainingSample) -> Trace<WIDTH> {
        let (shape, mut rows) = (Self::SHAPE, ArrayVec::new());
        for (plane, &sites) in inputs.planes[..shape.planes()].iter().enumerate() {
            for site in sites {
                rows.push(Shape::site_row(plane, site) as u16);
            }
        }
        for (count, &value) in inputs.counts[..shape.counts()].iter().enumerate() {
            rows.push(shape.count_row(count, value) as u16);
        }
        rows.push(shape.bias_row() as u16);

        let mut first = [0.0; WIDTH];
        for &row in &rows {
            add_scaled(&mut first, 1.0, &self.rows[usize::from(row)]);
        }
        for sum in &mut first {
            *sum = sum.clamp(0.0, 1.0);
        }
        let mut hidden = self.layers.hidden_bias;
        for (&input, weights) in first.iter().zip(&self.by_input) {
            add_scaled(&mut hidden, input, weights);
        }
        let mut output = self.layers.output_bias[0];
        for (sum, weight) in hidden.iter_mut().zip(&self.layers.output) {
            *sum = sum.max(0.0);
            output += *sum * weight;
        }
        Trace { rows, first, hidden, gain: squash(output) }
    }

    /// Adds `error` times the gradient of the output, taken before it is squashed into a gain.
    #[inline(always)]
    pub fn add_gradient(&self, trace: &Trace<WIDTH>, error: f32, gradient: &mut Layers<f32>) {
        gradient.output_bias[0] += error;
        add_scaled(&mut gradient.output, error, &trace.hidden);
        let (rows, hidden) = (gradient.rows.as_chunks_mut().0, gradient.hidden.as_chunks_mut().0);
        let mut first_error = [0.0; WIDTH];
        for (neuron, slopes) in hidden.iter_mut().enumerate() {
            if trace.hidden[neuron] > 0.0 {
                let neuron_error = error * self.layers.output[neuron];
                gradient.hidden_bias[neuron] += neuron_error;
                add_scaled(slopes, neuron_error, &trace.first);
                add_scaled(&mut first_error, neuron_error, &self.hidden[neuron]);
            }
        }
        for (first_error, &input) in first_error.iter_mut().zip(&trace.first) {
            *first_error = if (input > 0.0) & (input < 1.0) { *first_error } else { 0.0 };
        }
        for &row in &trace.rows {
            add_scaled(&mut rows[usize::from(row)], 1.0, &first_error);
        }
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    for index in 0..N {
        sums[index] += scale * terms[index];
    }
}
