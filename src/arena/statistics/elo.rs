use std::f64::consts::SQRT_2;

use super::Pentanomial;
use super::likelihood::{bisect, log_likelihood_drop};

/// A normal variable lies within this many deviations of its mean 95 times in 100.
const Z_95: f64 = 1.959_963_984_540_054;
/// A likelihood ratio overstates what a few samples show: over n of them, by about 1 + this / n.
const BARTLETT: f64 = 3.0;

/// The share of the points that a lead of `elo` should bring.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// Infinite for a score of none or all.
fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// One player's lead over another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    /// The share of the points.
    pub score: f64,
    pub elo: f64,
    /// The 95% interval for `elo`.
    pub interval: [f64; 2],
    /// The likelihood of superiority.
    pub los: f64,
}

impl Estimate {
    /// From pairs, and from the losses, draws and wins that are in no pair. There must be a game.
    ///
    /// The interval has the scores that a likelihood-ratio test does not reject. Over many games that
    /// is the usual normal interval. Over few it still allows for results that have not been seen,
    /// so that a better result never gets a worse bound.
    pub fn new(pairs: &Pentanomial, singles: &[u64; 3]) -> Estimate {
        let single_weight = if *pairs == [0; 5] { 1.0 } else { 0.5 };
        let pairs =
            pairs.iter().zip(0..).map(|(&n, halves)| (n as f64, f64::from(halves) / 4.0, 1.0));
        let singles = singles
            .iter()
            .zip(0..)
            .map(|(&n, halves)| (n as f64, f64::from(halves) / 2.0, single_weight));
        let samples: Vec<_> = pairs.chain(singles).collect();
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
        Estimate { score, elo: elo_of(score), interval: [0.0, 1.0].map(bound).map(elo_of), los }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The figures are those that fastchess's test suite expects, of its normal approximation.
    #[test]
    fn agrees_with_fastchess_over_many_games() {
        for (pairs, singles, expected) in [
            ([34, 54, 63, 64, 75], [0; 3], [55.58, 27.65, 100.0]),
            ([332, 433, 498, 333, 334], [0; 3], [-8.64, 10.33, 5.05]),
            ([7895, 8757, 5685, 568, 9999], [0; 3], [-21.04, 2.95, 0.0]),
            ([0; 5], [96, 111, 136], [40.70, 30.43, 99.60]),
        ] {
            let Estimate { elo, interval: [low, high], los, .. } = Estimate::new(&pairs, &singles);
            let found = [elo, (high - low) / 2.0, los * 100.0];
            for (index, tolerance) in [0.005, 0.15, 0.05].into_iter().enumerate() {
                assert!((found[index] - expected[index]).abs() <= tolerance, "{found:?}");
            }
        }
    }

    #[test]
    fn uniform_results_still_leave_doubt() {
        let draws = Estimate::new(&[0, 0, 10, 0, 0], &[0; 3]);
        assert_eq!(
            (draws.elo, draws.los, draws.interval.map(f64::round)),
            (0.0, 0.5, [-78.0, 78.0])
        );
        let wins = Estimate::new(&[0, 0, 0, 0, 1], &[0; 3]);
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
                Estimate::new(&pairs, &singles)
            });
            let figures = |Estimate { elo, interval: [low, high], los, .. }| [low, elo, high, los];
            prop_assert!(figures(worse).iter().zip(figures(better)).all(|(&old, new)| old <= new));
            prop_assert!(figures(better)[..3].is_sorted());
            prop_assert_eq!(better.interval[0] > 0.0, better.los > 0.975);
        }
    }
}
