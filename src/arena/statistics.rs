//! What a match's results say about strength.
//!
//! The two games of an opening are not independent, so the unit is the pair, which scores 0 to 4
//! half-points: five counts, the pentanomial.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

/// How many pairs scored 0, ½, 1, 1½ and 2 points, and how many games in no pair 0, ½ and 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Samples {
    pub pairs: [u64; 5],
    pub singles: [u64; 3],
}

impl Samples {
    /// The count to which a round belongs, by the half-points of those of its games that count.
    pub fn count_of(&mut self, round: [Option<u8>; 2]) -> Option<&mut u64> {
        match round {
            [Some(one), Some(other)] => Some(&mut self.pairs[usize::from(one + other)]),
            [Some(one), None] | [None, Some(one)] => Some(&mut self.singles[usize::from(one)]),
            [None, None] => None,
        }
    }

    /// Each kind's count, score and weight. A kind of pair has the count `unseen` at least.
    fn kinds(&self, unseen: f64) -> [(f64, f64, f64); 8] {
        let single_weight = if self.pairs == [0; 5] { 1.0 } else { 0.5 };
        std::array::from_fn(|kind| match kind.checked_sub(5) {
            None => ((self.pairs[kind] as f64).max(unseen), kind as f64 / 4.0, 1.0),
            Some(halves) => (self.singles[halves] as f64, halves as f64 / 2.0, single_weight),
        })
    }
}

/// A normal variable lies within this many deviations of its mean 95 times in 100.
const Z_95: f64 = 1.959_963_984_540_054;
/// A likelihood ratio overstates what a few samples show: over n of them, by about 1 + this / n.
const BARTLETT: f64 = 3.0;

/// The share of the points that a lead of `elo` should bring.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// Infinite for a score of none or all.
fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// One player's lead over another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub elo: f64,
    /// The 95% interval for `elo`.
    pub interval: [f64; 2],
    /// The likelihood of superiority.
    pub los: f64,
}

impl Estimate {
    /// There must be a game.
    ///
    /// The interval has the scores that a likelihood-ratio test does not reject. Over many games that
    /// is the usual normal interval. Over few it still allows for results that have not been seen,
    /// so that a better result never gets a worse bound.
    pub fn new(samples: &Samples) -> Estimate {
        let samples = samples.kinds(0.0);
        let count: f64 = samples.iter().map(|(n, ..)| n).sum();
        let points: f64 = samples.iter().map(|(n, score, weight)| n * score * weight).sum();
        let score = points / samples.iter().map(|(n, _, weight)| n * weight).sum::<f64>();

        let deviations_from = |truth: f64| {
            let ratio = 2.0 * log_likelihood_drop(&samples, truth) / (1.0 + BARTLETT / count);
            if truth == score { 0.0 } else { ratio.max(0.0).sqrt().copysign(score - truth) }
        };
        let bound = |extreme: f64| match score == extreme {
            true => extreme,
            false => bisect(score, extreme, |truth| deviations_from(truth).abs() < Z_95),
        };
        let los = libm::erfc(-deviations_from(0.5) / SQRT_2) / 2.0;
        Estimate { elo: elo_of(score), interval: [0.0, 1.0].map(bound).map(elo_of), los }
    }
}

/// The chance of each wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// What an outcome that has not been seen counts for, so that it stays possible.
const UNSEEN: f64 = 1e-3;

/// The generalised sequential probability ratio test, as fishtest has it, of
/// "the first player leads by `elo0`" against "by `elo1`", in logistic Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

/// A test under way. Once it has a verdict it takes no more pairs.
#[derive(Clone, Copy, Debug)]
pub(super) struct SprtState {
    pub test: Sprt,
    pub llr: f64,
    pub samples: Samples,
}

impl SprtState {
    pub fn new(test: Sprt) -> SprtState {
        SprtState { test, llr: 0.0, samples: Samples::default() }
    }

    /// The log-likelihood ratio accepts H1 at this value, and H0 at its negative.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    pub fn pairs(&self) -> u64 {
        self.samples.pairs.iter().sum()
    }

    pub fn verdict(&self) -> Option<Hypothesis> {
        let leading = if self.llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 };
        (self.llr.abs() >= SprtState::bound()).then_some(leading)
    }

    pub fn add(&mut self, round: [Option<u8>; 2]) {
        if self.verdict().is_none()
            && let Some(count) = self.samples.count_of(round)
        {
            *count += 1;
            self.llr = self.test.llr(&self.samples);
        }
    }
}

impl Sprt {
    fn llr(self, samples: &Samples) -> f64 {
        let samples = samples.kinds(UNSEEN);
        let drop = |elo| log_likelihood_drop(&samples, expected_score(elo));
        drop(self.elo0) - drop(self.elo1)
    }
}

impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Sprt> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        let test =
            text.split_once(',').and_then(|(a, b)| Some(Sprt { elo0: elo(a)?, elo1: elo(b)? }));
        test.filter(|test| test.elo0 < test.elo1)
            .context("write ELO0,ELO1 with ELO0 below ELO1 and both within 1000, such as 0,5")
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.elo0, self.elo1)
    }
}

/// How much less likely the samples are at best, as a logarithm, if their true mean is `score`.
/// Each kind of sample is its count, its score from 0 to 1, and its weight, which is at most 1.
///
/// By Lagrange's method the likeliest distribution with that mean is the observed one with each
/// kind's share divided by `1 + tilt * gap`, for the one tilt that gives the right mean. What the
/// shares then lack goes to a score of 0 or 1, though none was seen.
fn log_likelihood_drop(samples: &[(f64, f64, f64)], score: f64) -> f64 {
    let seen = samples.iter().filter(|&&(count, ..)| count > 0.0);
    let terms =
        || seen.clone().map(|&(count, outcome, weight)| (count, weight * (outcome - score)));
    // Between these no share is negative, and the mean falls as the tilt rises.
    let tilt = bisect(-1.0 / (1.0 - score), 1.0 / score, |tilt| {
        terms().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum::<f64>() > 0.0
    });
    terms().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum()
}

/// The point at which `holds` stops holding on the way from `inside` to `outside`.
fn bisect(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..48 {
        let middle = f64::midpoint(inside, outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    f64::midpoint(inside, outside)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::SeedableRng;
    use rand::distr::Distribution;
    use rand::distr::weighted::WeightedIndex;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    /// The figures are those that fastchess's test suite expects, of its normal approximation.
    #[test]
    fn estimates_agree_with_fastchess_over_many_games() {
        for (pairs, singles, expected) in [
            ([34, 54, 63, 64, 75], [0; 3], [55.58, 27.65, 100.0]),
            ([332, 433, 498, 333, 334], [0; 3], [-8.64, 10.33, 5.05]),
            ([7895, 8757, 5685, 568, 9999], [0; 3], [-21.04, 2.95, 0.0]),
            ([0; 5], [96, 111, 136], [40.70, 30.43, 99.60]),
        ] {
            let Estimate { elo, interval: [low, high], los } =
                Estimate::new(&Samples { pairs, singles });
            let found = [elo, (high - low) / 2.0, los * 100.0];
            for (index, tolerance) in [0.005, 0.15, 0.05].into_iter().enumerate() {
                assert!((found[index] - expected[index]).abs() <= tolerance, "{found:?}");
            }
        }
    }

    #[test]
    fn uniform_results_still_leave_doubt() {
        let draws = Estimate::new(&of_pairs([0, 0, 10, 0, 0]));
        assert_eq!(
            (draws.elo, draws.los, draws.interval.map(f64::round)),
            (0.0, 0.5, [-78.0, 78.0])
        );
        let wins = Estimate::new(&of_pairs([0, 0, 0, 0, 1]));
        assert_eq!((wins.elo, wins.interval[1]), (f64::INFINITY, f64::INFINITY));
        assert!(wins.interval[0] < 0.0 && wins.los < 0.75);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn half_a_point_more_lowers_no_figure(
            pairs in prop::array::uniform5(prop_oneof![Just(0), 0..6u64, 0..500u64]),
            singles in prop::array::uniform3(0..2u64),
            outcome in 0..4usize,
        ) {
            let [worse, better] = [outcome, outcome + 1].map(|outcome| {
                let mut pairs = pairs;
                pairs[outcome] += 1;
                Estimate::new(&Samples { pairs, singles })
            });
            let figures = |Estimate { elo, interval: [low, high], los }| [low, elo, high, los];
            prop_assert!(figures(worse).iter().zip(figures(better)).all(|(&old, new)| old <= new));
            prop_assert!(figures(better)[..3].is_sorted());
            prop_assert_eq!(better.interval[0] > 0.0, better.los > 0.975);
        }
    }

    /// The figures are those that fastchess's test suite expects.
    #[test]
    fn ratios_agree_with_fastchess() {
        for (bounds, pairs, expected) in [
            ("0.5,2.5", [223, 9863, 21279, 10037, 246], "-3.07"),
            ("0,2", [871, 26175, 55983, 26678, 821], "-4.98"),
        ] {
            assert_eq!(
                format!("{:.2}", bounds.parse::<Sprt>().unwrap().llr(&of_pairs(pairs))),
                expected
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn swapping_the_players_negates_the_ratio(
            mut pairs in [0..50u64, 0..50, 0..5000, 0..50, 0..50], a in -1000..=1000, b in -1000..=1000
        ) {
            let test = format!("{a},{b}").parse::<Sprt>();
            prop_assert_eq!(test.is_ok(), a < b);
            if let Ok(test) = test {
                let llr = test.llr(&of_pairs(pairs));
                pairs.reverse();
                let mirrored = Sprt { elo0: -test.elo1, elo1: -test.elo0 }.llr(&of_pairs(pairs));
                prop_assert!((llr + mirrored).abs() < 1e-4, "{llr} {mirrored}");
            }
        }
    }

    fn of_pairs(pairs: [u64; 5]) -> Samples {
        Samples { pairs, singles: [0; 3] }
    }

    /// Level players' pairs: mostly split, as from a lopsided book; and as if by tossing coins.
    const SHAPES: [[f64; 5]; 2] = [[0.01, 0.14, 0.7, 0.14, 0.01], [0.25, 0.0, 0.5, 0.0, 0.25]];

    /// Pairs' half-points for a player that leads by `elo`.
    fn pairs(shape: [f64; 5], elo: f64, seed: u64) -> impl Iterator<Item = usize> {
        let gap = |outcome: usize| outcome as f64 / 4.0 - 0.5;
        let variance: f64 = (0..5).map(|outcome| shape[outcome] * gap(outcome).powi(2)).sum();
        let tilt = (expected_score(elo) - 0.5) / variance;
        let weights = (0..5).map(|outcome| shape[outcome] * (1.0 + tilt * gap(outcome)));
        WeightedIndex::new(weights).unwrap().sample_iter(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn rate(trials: u64, happens: impl Fn(u64) -> bool) -> f64 {
        (0..trials).filter(|&seed| happens(seed)).count() as f64 / trials as f64
    }

    #[test]
    fn the_interval_covers_the_truth_95_times_in_100() {
        for shape in SHAPES {
            let coverage = rate(4000, |seed| {
                let mut counts = [0; 5];
                pairs(shape, 20.0, seed).take(200).for_each(|outcome| counts[outcome] += 1);
                let [low, high] = Estimate::new(&of_pairs(counts)).interval;
                (low..=high).contains(&20.0)
            });
            println!("{shape:?}: covered {coverage}");
            assert!((0.935..0.965).contains(&coverage));
        }
    }

    #[test]
    fn the_interval_holds_over_ten_games_too() {
        for (shape, elo) in [(SHAPES[0], 20.0), (SHAPES[1], 20.0), (SHAPES[1], 150.0)] {
            let coverage = rate(1000, |seed| {
                let mut counts = [0; 5];
                pairs(shape, elo, seed).take(5).for_each(|outcome| counts[outcome] += 1);
                let [low, high] = Estimate::new(&of_pairs(counts)).interval;
                (low..=high).contains(&elo)
            });
            println!("{shape:?}, {elo} Elo: covered {coverage}");
            assert!(coverage > 0.95);
        }
    }

    #[test]
    fn each_wrong_verdict_comes_5_times_in_100() {
        let test = Sprt { elo0: 0.0, elo1: 25.0 };
        for shape in SHAPES {
            for (truth, wrong) in [(test.elo0, Hypothesis::H1), (test.elo1, Hypothesis::H0)] {
                let errors = rate(2000, |seed| {
                    let mut state = SprtState::new(test);
                    let verdict = pairs(shape, truth, seed).find_map(|outcome| {
                        state.add(
                            [outcome / 2, outcome.div_ceil(2)].map(|points| Some(points as u8)),
                        );
                        state.verdict()
                    });
                    verdict == Some(wrong)
                });
                println!("{shape:?}: {wrong:?} wrongly {errors}");
                assert!((0.03..0.065).contains(&errors));
            }
        }
    }
}
