//! The generalised sequential probability ratio test on pairs of games, as fishtest has it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::Pentanomial;
use super::elo::expected_score;
use super::likelihood::log_likelihood_drop;

/// The chance of each wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// What an outcome that has not been seen counts for, so that it stays possible.
const UNSEEN: f64 = 1e-3;

/// A test of "the first player leads by `elo0`" against "by `elo1`", in logistic Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    H0,
    H1,
}

/// A test under way. Once it has a verdict it takes no more pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SprtState {
    pub test: Sprt,
    pub llr: f64,
    pairs: Pentanomial,
}

impl SprtState {
    pub fn new(test: Sprt) -> SprtState {
        SprtState { test, llr: 0.0, pairs: [0; 5] }
    }

    /// The log-likelihood ratio accepts H1 at this value, and H0 at its negative.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    pub fn pairs(&self) -> u64 {
        self.pairs.iter().sum()
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let leading = if self.llr > 0.0 { Verdict::H1 } else { Verdict::H0 };
        (self.llr.abs() >= SprtState::bound()).then_some(leading)
    }

    pub fn add(&mut self, half_points: u8) {
        if self.verdict().is_none() {
            self.pairs[usize::from(half_points)] += 1;
            self.llr = self.test.llr(&self.pairs);
        }
    }
}

impl Sprt {
    fn llr(self, pairs: &Pentanomial) -> f64 {
        let samples = [0, 1, 2, 3, 4]
            .map(|halves| ((pairs[halves] as f64).max(UNSEEN), halves as f64 / 4.0, 1.0));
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The figures are those that fastchess's test suite expects.
    #[test]
    fn agrees_with_fastchess() {
        for (bounds, pairs, expected) in [
            ("0.5,2.5", [223, 9863, 21279, 10037, 246], "-3.07"),
            ("0,2", [871, 26175, 55983, 26678, 821], "-4.98"),
        ] {
            assert_eq!(format!("{:.2}", bounds.parse::<Sprt>().unwrap().llr(&pairs)), expected);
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
                let llr = test.llr(&pairs);
                pairs.reverse();
                let mirrored = Sprt { elo0: -test.elo1, elo1: -test.elo0 }.llr(&pairs);
                prop_assert!((llr + mirrored).abs() < 1e-4, "{llr} {mirrored}");
            }
        }
    }
}
