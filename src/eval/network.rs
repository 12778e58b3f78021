//! Weights laid out for play.
//!
//! The rows of every set of points in one slice of a bitboard are summed beforehand, so a position takes a fixed
//! number of look-ups. The search then has no accumulator to keep up to date.

use std::hint::black_box;
use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::inputs::untrained;
use super::slicing::Slicing;
use super::weights::{INPUT_ONE, NEURONS, USUAL_MAN_AHEAD, WEIGHT_ONE, squash};
use super::{Inputs, Odds, Orienter, Shape, Weights, progress};
use crate::board::{Board, Grid};
use crate::rules::{RuleSet, Rules, RulesType, State};
use crate::system::locked;

/// No evaluation is larger than this.
pub(crate) const MAX_EVALUATION: i32 = 9000;

/// Whether a score is a known result, and so no estimate to scale or to add margins to.
#[inline(always)]
pub(crate) const fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVALUATION
}

const LANES: usize = 32;

const NARROW: usize = Shape::Narrow.width() / LANES;
const WIDE: usize = Shape::Wide.width() / LANES;

/// Aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const VECTORS: usize>([[i16; LANES]; VECTORS]);

impl<const VECTORS: usize> Row<VECTORS> {
    const ZERO: Self = Row([[0; LANES]; VECTORS]);

    fn plus(mut self, other: &[i16]) -> Self {
        for (sum, &term) in self.0.as_flattened_mut().iter_mut().zip(other) {
            *sum = sum.wrapping_add(term);
        }
        self
    }
}

/// The networks of one engine: that of a user's weights, and the last built-in one that it needed.
#[derive(Default)]
pub(crate) struct Networks {
    own: Option<Arc<Network>>,
    built_in: Mutex<Option<Arc<Network>>>,
}

impl Networks {
    pub fn with_own(weights: Option<&Weights>) -> Networks {
        Networks { own: weights.map(Network::new).map(Arc::new), built_in: Mutex::default() }
    }

    /// The rule set for which the user's weights were made.
    pub fn own_rule_set(&self) -> Option<RuleSet> {
        self.own.as_ref().map(|network| network.rule_set)
    }

    /// The user's network if it serves `rule_set`, and else the built-in one.
    pub fn get(&self, rule_set: RuleSet) -> Arc<Network> {
        let serves =
            |network: &&Arc<Network>| network.rule_set.rules().plays_like(rule_set.rules());
        let mut built_in = locked(&self.built_in);
        if let Some(network) = self.own.iter().chain(&*built_in).find(serves) {
            return Arc::clone(network);
        }
        Arc::clone(built_in.insert(Arc::new(Network::new(&Weights::built_in(rule_set)))))
    }
}

/// One rule set's evaluation.
pub(crate) struct Network {
    pub rule_set: RuleSet,
    pub odds: Odds,
    man_ahead: i32,
    par: i16,
    learned: Learned,
}

enum Learned {
    Nothing,
    Narrow(Box<PlayingLayers<NARROW>>),
    Wide(Box<PlayingLayers<WIDE>>),
}

struct PlayingLayers<const VECTORS: usize> {
    orienter: Option<Orienter>,
    /// A table for each plane.
    slices: Vec<Row<VECTORS>>,
    /// By count and value. The first count's include the bias.
    counts: Vec<Row<VECTORS>>,
    /// For each pair of inputs, every neuron's two weights side by side.
    hidden: [[Row<{ 2 * NEURONS / LANES }>; LANES / 2]; VECTORS],
    hidden_bias: [i32; NEURONS],
    output: [i32; NEURONS],
    output_bias: i32,
    gains: Gains,
}

impl Network {
    pub fn new(weights @ &Weights { rule_set, odds, par, ref layers, .. }: &Weights) -> Network {
        let learned = match layers.shape {
            _ if layers.is_zero() => Learned::Nothing,
            Shape::Narrow => Learned::Narrow(Box::new(PlayingLayers::new(weights))),
            Shape::Wide => Learned::Wide(Box::new(PlayingLayers::new(weights))),
        };
        Network { rule_set, odds, man_ahead: weights.man_ahead.into(), par, learned }
    }

    /// A score as users are told it: an estimate is scaled so that a man counts alike in every network.
    pub fn in_usual_points(&self, score: i32) -> i32 {
        if is_decisive(score) { score } else { score * i32::from(USUAL_MAN_AHEAD) / self.man_ahead }
    }

    /// `rules` are those of the network's rule set.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, rules: &impl RulesType, state: &State) -> i32 {
        debug_assert!(rules.get().plays_like(self.rule_set.rules()));
        match &self.learned {
            Learned::Nothing => simd.vectorize(
                #[inline(always)]
                || untrained(simd, rules.get(), state),
            ),
            Learned::Narrow(layers) => self.evaluate_by(simd, layers, rules, state),
            Learned::Wide(layers) => self.evaluate_by(simd, layers, rules, state),
        }
    }

    #[inline(always)]
    fn evaluate_by<S: Simd, R: RulesType, const VECTORS: usize>(
        &self,
        simd: S,
        layers: &PlayingLayers<VECTORS>,
        rules: &R,
        state: &State,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut rules = rules.get();
                if rules.has_unlike_sides() {
                    rules.par = self.par;
                }
                // On a constant board the loops unroll.
                match rules.board {
                    Board::Square(Grid::SMALL) if !R::KNOWS_BOARD => {
                        layers.evaluate(simd, rules.on(Board::Square(Grid::SMALL)), state)
                    }
                    _ => layers.evaluate(simd, rules, state),
                }
            },
        )
    }
}

impl<const VECTORS: usize> PlayingLayers<VECTORS> {
    const SHAPE: Shape = Shape::of_width(VECTORS * LANES);

    fn new(Weights { rule_set, is_oriented, layers, .. }: &Weights) -> Self {
        let (shape, rules) = (Self::SHAPE, rule_set.rules());
        let rows: Vec<&[i16]> = layers.rows.chunks(shape.width()).collect();
        let slices = (0..Inputs::planes_in_use(rules, shape)).flat_map(|plane| {
            let add = |sum: Row<VECTORS>, site| sum.plus(rows[Shape::site_row(plane, site)]);
            Slicing::of(rules.board).table(rules.board, Row::ZERO, add)
        });
        let count_rows = &rows[shape.count_row(0, 0)..shape.bias_row()];
        let mut counts: Vec<_> = count_rows.iter().map(|row| Row::ZERO.plus(row)).collect();
        counts[..64].iter_mut().for_each(|row| *row = row.plus(rows[shape.bias_row()]));

        let mut hidden = [[Row::ZERO; _]; _];
        for (pair, weights) in hidden.as_flattened_mut().iter_mut().enumerate() {
            for (index, weight) in weights.0.as_flattened_mut().iter_mut().enumerate() {
                *weight = layers.hidden[index / 2 * shape.width() + 2 * pair + index % 2];
            }
        }
        PlayingLayers {
            orienter: is_oriented.then(|| Orienter::new(rules)),
            slices: slices.collect(),
            counts,
            hidden,
            hidden_bias: layers.hidden_bias.map(|bias| i32::from(bias) * INPUT_ONE),
            output: layers.output.map(i32::from),
            output_bias: i32::from(layers.output_bias[0]) * INPUT_ONE,
            gains: Gains::new(),
        }
    }

    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, rules: Rules, state: &State) -> i32 {
        let mut inputs = Inputs::with_vectors(simd, rules, state);
        if let Some(orienter) = &self.orienter {
            orienter.orient(simd, rules, Self::SHAPE, &mut inputs);
        }
        let progress = progress(rules, state, &inputs);
        let activations = self.first_layer(simd, rules, &inputs);
        // From memory, a pair reaches every lane by a load alone. The compiler would use shuffles.
        let gain = self.gains.of(self.later_layers(simd, black_box(&activations)));
        progress + Inputs::viewpoint(rules, state) * gain
    }

    /// Two activations to a number.
    #[inline(always)]
    fn first_layer<S: Simd>(
        &self,
        simd: S,
        rules: Rules,
        inputs: &Inputs,
    ) -> [[i32; LANES / 2]; VECTORS] {
        let (slicing, planes) =
            (Slicing::of(rules.board), Inputs::planes_in_use(rules, Self::SHAPE));
        let slices = &self.slices[..planes * slicing.entries()];
        let counts = &self.counts[..64 * Self::SHAPE.counts()];
        let mut sums = [i16x32::splat(simd, 0); VECTORS];
        for plane in 0..planes {
            for slice in 0..slicing.slices {
                let entry = plane * slicing.entries() + slicing.entry(inputs.planes[plane], slice);
                add(simd, &mut sums, &slices[entry]);
            }
        }
        for count in 0..Self::SHAPE.counts() {
            add(simd, &mut sums, &counts[64 * count + usize::from(inputs.counts[count] % 64)]);
        }
        let mut pairs = [[0; LANES / 2]; VECTORS];
        for (pairs, sum) in pairs.iter_mut().zip(sums) {
            *pairs = sum.max(0).min(INPUT_ONE as i16).bitcast::<i32x16<S>>().into();
        }
        pairs
    }

    #[inline(always)]
    fn later_layers<S: Simd>(&self, simd: S, activations: &[[i32; LANES / 2]; VECTORS]) -> i32 {
        // Several sums, so that each addition need not wait for the last.
        let zero = i32x16::splat(simd, 0);
        let mut sums = [i32x16::simd_from(simd, self.hidden_bias), zero, zero, zero];
        let pairs = activations.as_flattened().as_chunks::<4>().0;
        for (pairs, weights) in pairs.iter().zip(self.hidden.as_flattened().as_chunks::<4>().0) {
            for (sum, (&pair, weights)) in sums.iter_mut().zip(pairs.iter().zip(weights)) {
                let pair: i16x32<S> = i32x16::splat(simd, pair).bitcast();
                *sum += pair.pairwise_dot_product(i16x32::simd_from(simd, weights.0[0]));
            }
        }
        let neurons = (sums[0] + sums[1] + (sums[2] + sums[3])).max(0) >> WEIGHT_ONE.ilog2();
        let total = neurons * i32x16::simd_from(simd, self.output);
        total.reduce_sum().wrapping_add(self.output_bias)
    }
}

#[inline(always)]
fn add<S: Simd, const VECTORS: usize>(
    simd: S,
    sums: &mut [i16x32<S>; VECTORS],
    row: &Row<VECTORS>,
) {
    for (sum, &terms) in sums.iter_mut().zip(&row.0) {
        *sum += i16x32::simd_from(simd, terms);
    }
}

/// The most that the network adds or takes away.
pub(crate) const MAX_GAIN: f32 = 400.0;

/// The gain rises by at most one within a span of outputs, and no more after the last.
const SPAN: u32 = 512;
const SPANS: usize = 8192;

/// Turns the network's output into points by a look-up: the search would wait longer for a square
/// root and a division. By span: its first gain in [`SPAN`]ths, and what carries that over where the gain rises.
struct Gains([u32; SPANS]);

fn gain(output: u32) -> u32 {
    (MAX_GAIN * squash(output as f32 / (INPUT_ONE * WEIGHT_ONE) as f32)) as u32
}

impl Gains {
    pub fn new() -> Gains {
        Gains(std::array::from_fn(|span| {
            let (start, end) = (span as u32 * SPAN, (span as u32 + 1) * SPAN);
            let first = gain(start);
            let higher = (start..end).rev().take_while(|&output| gain(output) > first);
            first * SPAN + higher.count() as u32
        }))
    }

    #[inline(always)]
    pub fn of(&self, output: i32) -> i32 {
        let size = output.unsigned_abs();
        let gain = ((self.0[((size / SPAN) as usize).min(SPANS - 1)] + size % SPAN) / SPAN) as i32;
        if output < 0 { -gain } else { gain }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_follows_the_curve() {
        let gains = Gains::new();
        for output in (0..1 << 23).step_by(7).chain([i32::MAX]) {
            // Far out, the curve is flatter than its rounding errors.
            let slack = u32::from(output > 2 * INPUT_ONE * WEIGHT_ONE);
            assert!(gains.of(output).abs_diff(gain(output as u32) as i32) <= slack, "{output}");
            assert_eq!(gains.of(-output), -gains.of(output));
        }
    }
}
