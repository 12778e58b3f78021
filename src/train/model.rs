//! The network in floating point: its output, its gradient, and its rounding to integers.
//!
//! No sum is reordered or fused, so every processor gives the same bits.

use arrayvec::ArrayVec;

use super::samples::Sample;
use crate::batch::SeededRng;
use crate::board::{Board, Symmetry};
use crate::eval::{BIAS_ROW, INPUT_ONE, Inputs, Layers, NEURONS, WEIGHT_ONE, WIDTH, squash};
use crate::rules::{Rules, Stepping};

/// What stands for 1 in each of [`Layers::parts`], once they are integers.
const ONES: [i32; 5] = [INPUT_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE, WEIGHT_ONE];
/// The largest sizes. The sum of 103 rows, the most on a square board, fits 16 bits.
pub(super) const LIMITS: [f32; 5] = [1.2, 4.0, 4.0, 4.0, 4.0];

/// For each row, the one that takes its place when the board is turned or mirrored.
pub(super) type View = Vec<u16>;

/// Those that the rules allow, the plain one first.
pub(super) fn views(rules: Rules) -> Vec<View> {
    let is_forward = rules.stepping == Stepping::Forward;
    let view = |symmetry: Symmetry| {
        let mut view: View = (0..=BIAS_ROW as u16).collect();
        // A mirror turns a bar on the left into one on the right.
        let swaps_bars = is_forward
            && matches!(rules.board, Board::Square(_))
            && symmetry == Symmetry::MIRROR_FILES;
        for (plane, image) in
            [0, 1, 2 + usize::from(swaps_bars), 3 - usize::from(swaps_bars)].into_iter().enumerate()
        {
            for site in rules.board.sites() {
                view[Inputs::site_row(plane, site)] =
                    Inputs::site_row(image, rules.board.image(symmetry, site)) as u16;
            }
        }
        view
    };
    let keeps_ranks =
        |symmetry: &Symmetry| [Symmetry::IDENTITY, Symmetry::MIRROR_FILES].contains(symmetry);
    rules
        .board
        .symmetries()
        .into_iter()
        .filter(|symmetry| !is_forward || keeps_ranks(symmetry))
        .map(view)
        .collect()
}

pub(super) fn random_layers(rng: &mut SeededRng) -> Layers<f32> {
    let mut layers = Layers::zero();
    for (part, size) in layers.parts_mut().into_iter().zip([0.1, 0.2, 0.1, 0.1, 0.0]) {
        part.fill_with(|| size * (rng.below(2001) as f32 / 1000.0 - 1.0));
    }
    // A count that no game has shown should add nothing.
    layers.rows[Inputs::count_row(0, 0)..].fill([0.0; WIDTH]);
    layers.rows[BIAS_ROW] = [0.4; WIDTH];
    layers
}

pub(super) fn to_floats(layers: &Layers<i16>) -> Layers<f32> {
    convert(layers, |weight, one| f32::from(weight) / one)
}

pub(super) fn to_integers(layers: &Layers<f32>) -> Layers<i16> {
    convert(layers, |weight, one| (weight * one).round() as i16)
}

fn convert<A: Copy + Default, B: Copy + Default>(
    layers: &Layers<A>,
    number: fn(A, f32) -> B,
) -> Layers<B> {
    let mut converted = Layers::zero();
    for ((target, source), one) in converted.parts_mut().into_iter().zip(layers.parts()).zip(ONES) {
        target.iter_mut().zip(source).for_each(|(to, &from)| *to = number(from, one as f32));
    }
    converted
}

pub(super) struct Model<'a> {
    layers: &'a Layers<f32>,
    /// The hidden weights by input, so that the forward pass only adds whole vectors too.
    by_input: [[f32; NEURONS]; WIDTH],
}

/// One sample's way through the network.
pub(super) struct Trace {
    rows: ArrayVec<u16, 160>,
    first: [f32; WIDTH],
    hidden: [f32; NEURONS],
    pub gain: f32,
}

impl<'a> Model<'a> {
    pub fn new(layers: &'a Layers<f32>) -> Model<'a> {
        let by_input =
            std::array::from_fn(|input| layers.hidden.each_ref().map(|neuron| neuron[input]));
        Model { layers, by_input }
    }

    #[inline(always)]
    pub fn trace(&self, sample: &Sample, view: &View) -> Trace {
        let mut rows = ArrayVec::new();
        for (plane, &sites) in sample.inputs.planes.iter().enumerate() {
            for site in sites {
                rows.push(view[Inputs::site_row(plane, site)]);
            }
        }
        for (count, &value) in sample.inputs.counts.iter().enumerate() {
            rows.push(Inputs::count_row(count, value) as u16);
        }
        rows.push(BIAS_ROW as u16);

        let mut first = [0.0; WIDTH];
        for &row in &rows {
            add_scaled(&mut first, 1.0, &self.layers.rows[usize::from(row)]);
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
    pub fn add_gradient(&self, trace: &Trace, error: f32, gradient: &mut Layers<f32>) {
        gradient.output_bias[0] += error;
        add_scaled(&mut gradient.output, error, &trace.hidden);
        let mut first_error = [0.0; WIDTH];
        for neuron in 0..NEURONS {
            if trace.hidden[neuron] > 0.0 {
                let neuron_error = error * self.layers.output[neuron];
                gradient.hidden_bias[neuron] += neuron_error;
                add_scaled(&mut gradient.hidden[neuron], neuron_error, &trace.first);
                add_scaled(&mut first_error, neuron_error, &self.layers.hidden[neuron]);
            }
        }
        for (first_error, &input) in first_error.iter_mut().zip(&trace.first) {
            *first_error = if (input > 0.0) & (input < 1.0) { *first_error } else { 0.0 };
        }
        for &row in &trace.rows {
            add_scaled(&mut gradient.rows[usize::from(row)], 1.0, &first_error);
        }
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    for index in 0..N {
        sums[index] += scale * terms[index];
    }
}
