//! Matches between imaginary players of known strength, to see the error rates hold.

use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::Xoshiro256PlusPlus;

use super::elo::expected_score;
use super::{Estimate, Sprt, SprtState, Verdict};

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
            let [low, high] = Estimate::new(&counts, &[0; 3]).interval;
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
            let [low, high] = Estimate::new(&counts, &[0; 3]).interval;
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
        for (truth, wrong) in [(test.elo0, Verdict::H1), (test.elo1, Verdict::H0)] {
            let errors = rate(2000, |seed| {
                let mut state = SprtState::new(test);
                let verdict = pairs(shape, truth, seed).find_map(|outcome| {
                    state.add(outcome as u8);
                    state.verdict()
                });
                verdict == Some(wrong)
            });
            println!("{shape:?}: {wrong:?} wrongly {errors}");
            assert!((0.03..0.065).contains(&errors));
        }
    }
}
