//! Weights laid out for play.
//!
//! The rows of every set of points on one file are summed beforehand, so a position takes a fixed
//! number of look-ups. The search then has no accumulator to keep up to date.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::inputs::{COUNTS, Inputs, PLANES};
use super::layers::{BIAS_ROW, INPUT_ONE, NEURONS, WEIGHT_ONE, WIDTH, outlook};
use super::{Odds, Weights, progress};
use crate::board::{Bitboard, Grid};
use crate::rules::{Rules, State, Variant};

/// No evaluation is larger than this.
pub(crate) const MAX_EVALUATION: i32 = 9000;

/// The most that the network adds or takes away.
pub(crate) const MAX_GAIN: f32 = 400.0;

const FILES: usize = Grid::LARGE.size as usize;
const SETS_ON_FILE: usize = 1 << FILES;
/// One more, or the empty sets of all files would compete for the same lines of the cache.
const ROWS_FOR_FILE: usize = SETS_ON_FILE + 1;
const LANES: usize = 16;

/// Aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<const VECTORS: usize>([[i16; LANES]; VECTORS]);

type Row = Aligned<{ WIDTH / LANES }>;

impl Row {
    fn plus(mut self, other: &[i16; WIDTH]) -> Row {
        for (sum, &term) in self.0.as_flattened_mut().iter_mut().zip(other) {
            *sum = sum.wrapping_add(term);
        }
        self
    }
}

pub(crate) struct Network {
    pub variant: Variant,
    pub odds: Odds,
    /// By plane, file and set of points.
    files: Vec<Row>,
    /// By count and value. The first count's include the bias.
    counts: Vec<Row>,
    /// For each pair of inputs, every neuron's two weights side by side.
    hidden: [Aligned<{ 2 * NEURONS / LANES }>; WIDTH / 2],
    hidden_bias: [i32; NEURONS],
    output: [i32; NEURONS],
    output_bias: i32,
}

impl Network {
    pub fn built_in(variant: Variant) -> &'static Network {
        static NETWORKS: [OnceLock<Network>; Variant::ALL.len()] = [const { OnceLock::new() }; _];
        NETWORKS[variant as usize].get_or_init(|| Network::new(&Weights::built_in(variant)))
    }

    pub fn new(&Weights { variant, odds, ref layers }: &Weights) -> Network {
        let zero = Aligned([[0; LANES]; _]);
        let mut files = vec![zero; PLANES * FILES * ROWS_FOR_FILE];
        for (index, sums) in files.chunks_mut(ROWS_FOR_FILE).enumerate() {
            let (plane, file) = (index / FILES, index % FILES);
            for set in 1..1 << variant.board_size() {
                let (point, _) = Bitboard((set as u64) << (8 * file)).split_first();
                sums[set] =
                    sums[set & (set - 1)].plus(&layers.rows[Inputs::point_row(plane, point)]);
            }
        }
        let count_rows = &layers.rows[Inputs::count_row(0, 0)..BIAS_ROW];
        let mut counts: Vec<Row> = count_rows.iter().map(|row| zero.plus(row)).collect();
        counts[..64].iter_mut().for_each(|row| *row = row.plus(&layers.rows[BIAS_ROW]));

        let mut hidden = [Aligned([[0; LANES]; _]); WIDTH / 2];
        for (pair, weights) in hidden.iter_mut().enumerate() {
            for (index, weight) in weights.0.as_flattened_mut().iter_mut().enumerate() {
                *weight = layers.hidden[index / 2][2 * pair + index % 2];
            }
        }
        Network {
            variant,
            odds,
            files,
            counts,
            hidden,
            hidden_bias: layers.hidden_bias.map(|bias| i32::from(bias) * INPUT_ONE),
            output: layers.output.map(i32::from),
            output_bias: i32::from(layers.output_bias[0]) * INPUT_ONE,
        }
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, rules: Rules, state: &State) -> i32 {
        let inputs = Inputs::of(rules, state);
        let output = self.later_layers(simd, &self.first_layer(simd, rules, &inputs));
        progress(rules, state, &inputs) + (MAX_GAIN * outlook(output)) as i32
    }

    /// Two activations to a number.
    #[inline(always)]
    fn first_layer<S: Simd>(
        &self,
        simd: S,
        rules: Rules,
        inputs: &Inputs,
    ) -> [[i32; LANES / 2]; WIDTH / LANES] {
        let (files, counts) =
            (&self.files[..PLANES * FILES * ROWS_FOR_FILE], &self.counts[..COUNTS * 64]);
        let mut sums = [i16x16::splat(simd, 0); WIDTH / LANES];
        for plane in 0..PLANES {
            for file in 0..usize::from(rules.grid.size) {
                let set = (inputs.planes[plane].0 >> (8 * file)) as usize % SETS_ON_FILE;
                add(simd, &mut sums, &files[(plane * FILES + file) * ROWS_FOR_FILE + set]);
            }
        }
        for count in 0..COUNTS {
            add(simd, &mut sums, &counts[64 * count + usize::from(inputs.counts[count] % 64)]);
        }
        let mut pairs = [[0; LANES / 2]; WIDTH / LANES];
        for (pairs, sum) in pairs.iter_mut().zip(sums) {
            *pairs = sum.max(0).min(INPUT_ONE as i16).bitcast::<i32x8<S>>().into();
        }
        pairs
    }

    #[inline(always)]
    fn later_layers<S: Simd>(
        &self,
        simd: S,
        activations: &[[i32; LANES / 2]; WIDTH / LANES],
    ) -> f32 {
        let mut sums = [i32x8::splat(simd, 0); 2 * NEURONS / LANES];
        for (&pair, weights) in activations.as_flattened().iter().zip(&self.hidden) {
            let pair: i16x16<S> = i32x8::splat(simd, pair).bitcast();
            for (sum, &weights) in sums.iter_mut().zip(&weights.0) {
                *sum += pair.pairwise_dot_product(i16x16::simd_from(simd, weights));
            }
        }
        let mut total = i32x8::splat(simd, 0);
        for (index, sum) in sums.into_iter().enumerate() {
            let bias = i32x8::simd_from(simd, self.hidden_bias.as_chunks().0[index]);
            let output = i32x8::simd_from(simd, self.output.as_chunks().0[index]);
            total += ((sum + bias).max(0) >> WEIGHT_ONE.ilog2()) * output;
        }
        total.reduce_sum().wrapping_add(self.output_bias) as f32 / (INPUT_ONE * WEIGHT_ONE) as f32
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [i16x16<S>; WIDTH / LANES], row: &Row) {
    for (sum, &terms) in sums.iter_mut().zip(&row.0) {
        *sum += i16x16::simd_from(simd, terms);
    }
}
