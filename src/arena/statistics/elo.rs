use std::f64::consts::SQRT_2;

use super::Pentanomial;

/// A normal variable lies within this many deviations of its mean 95 times in 100.
const Z_95: f64 = 1.959_963_984_540_054;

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
    pub fn new(pairs: &Pentanomial, singles: &[u64; 3]) -> Estimate {
        // Each kind of sample: how many there are, its games and its points.
        let kinds = || {
            let pairs = pairs.iter().zip(0..).map(|(&n, halves)| (n, 2.0, halves));
            let singles = singles.iter().zip(0..).map(|(&n, halves)| (n, 1.0, halves));
            pairs
                .chain(singles)
                .map(|(n, games, halves)| (n as f64, games, f64::from(halves) / 2.0))
        };
        let games: f64 = kinds().map(|(n, games, _)| n * games).sum();
        let score = kinds().map(|(n, _, points)| n * points).sum::<f64>() / games;
        let spread: f64 =
            kinds().map(|(n, games, points)| n * (points - games * score).powi(2)).sum();
        let deviation = spread.sqrt() / games;

        let (bounds, los) = if deviation > 0.0 {
            let los = libm::erfc((0.5 - score) / deviation / SQRT_2) / 2.0;
            ([score - Z_95 * deviation, score + Z_95 * deviation], los)
        } else {
            without_spread(score, kinds().map(|(n, ..)| n).sum())
        };
        Estimate { score, elo: elo_of(score), interval: bounds.map(elo_of), los }
    }
}

/// Samples that are all alike show no variance, yet prove little. The exact binomial bound says
/// what share of different ones they may have missed, and those could be all losses or all wins.
fn without_spread(score: f64, samples: f64) -> ([f64; 2], f64) {
    let missed = 1.0 - 0.025f64.powf(1.0 / samples);
    let low = score * (1.0 - missed);
    let doubt = 0.5f64.powf(samples + 1.0);
    let los = if score == 0.5 {
        0.5
    } else if score > 0.5 {
        1.0 - doubt
    } else {
        doubt
    };
    ([low, low + missed], los)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those that fastchess's test suite expects.
    #[test]
    fn agrees_with_fastchess() {
        for (pairs, singles, expected) in [
            ([34, 54, 63, 64, 75], [0; 3], "55.58 27.65 100.00"),
            ([332, 433, 498, 333, 334], [0; 3], "-8.64 10.33 5.05"),
            ([7895, 8757, 5685, 568, 9999], [0; 3], "-21.04 2.95 0.00"),
            ([0; 5], [96, 111, 136], "40.70 30.43 99.60"),
        ] {
            let Estimate { elo, interval: [low, high], los, .. } = Estimate::new(&pairs, &singles);
            assert_eq!(format!("{elo:.2} {:.2} {:.2}", (high - low) / 2.0, los * 100.0), expected);
        }
    }

    #[test]
    fn uniform_results_still_leave_doubt() {
        let draws = Estimate::new(&[0, 0, 10, 0, 0], &[0; 3]);
        assert_eq!(
            (draws.elo, draws.los, draws.interval.map(f64::round)),
            (0.0, 0.5, [-111.0, 111.0])
        );
        let wins = Estimate::new(&[0, 0, 0, 0, 1], &[0; 3]);
        assert_eq!((wins.elo, wins.los), (f64::INFINITY, 0.75));
        assert!(wins.interval[0] < 0.0);
    }
}
