//! Finds the odds that best turn the scores in games into their results.

use std::collections::BTreeMap;

use super::games_file::TrainingGame;
use crate::eval::{InTime, MAX_EVALUATION, Odds};

/// Where few scores lie between those that draw and those that win, a sheer step would fit best.
const MIN_SPREAD: u16 = 20;

/// For each score and time left, the positions that went on to a loss, a draw and a win.
#[derive(Default)]
pub(crate) struct Calibration(BTreeMap<(i32, InTime), [u64; 3]>);

impl Calibration {
    pub fn add(&mut self, record: &TrainingGame) {
        for moment in &record.moments {
            if let Some(score) =
                moment.score.map(i32::from).filter(|score| score.abs() <= MAX_EVALUATION)
            {
                let result = record.result_for(moment.position.side_to_move());
                self.0.entry((score, InTime::of(&moment.position))).or_default()
                    [(result + 1) as usize] += 1;
            }
        }
    }

    /// The odds that fit best, by ever smaller steps downhill. `None` without a score to go by.
    pub fn odds(&self) -> Option<Odds> {
        self.0.first_key_value()?;
        let mut best = Odds { even: 128, spread: 64 };
        for step in [64, 16, 4, 1] {
            loop {
                let shifts =
                    [-step, 0, step].into_iter().flat_map(|a| [(a, -step), (a, 0), (a, step)]);
                let nearby = shifts.map(|(a, b)| Odds {
                    even: best.even.saturating_add_signed(a),
                    spread: best.spread.saturating_add_signed(b).max(MIN_SPREAD),
                });
                let next = nearby.min_by(|&a, &b| self.error(a).total_cmp(&self.error(b)))?;
                if self.error(next) >= self.error(best) {
                    break;
                }
                best = next;
            }
        }
        Some(best)
    }

    /// The Brier score. A likelihood would be ruled by the few upsets among many level positions.
    fn error(&self, odds: Odds) -> f64 {
        let of_score = |(&(score, in_time), counts): (&(i32, InTime), &[u64; 3])| {
            let [win, loss] = odds.chances(score, in_time);
            let chances = [loss, 1.0 - loss - win, win];
            let squares: f64 = chances.iter().map(|chance| chance * chance).sum();
            let results = chances.into_iter().zip(counts);
            results
                .map(|(chance, &count)| (1.0 - 2.0 * chance + squares) * count as f64)
                .sum::<f64>()
        };
        self.0.iter().map(of_score).sum()
    }

    /// For each hundred of score: its lowest, the positions, and the shares won, as predicted and
    /// as played.
    pub fn table(&self, odds: Odds) -> impl Iterator<Item = (i32, u64, f64, f64)> {
        (-1..5).map(|band| 100 * band).filter_map(move |lowest| {
            let (mut positions, mut predicted, mut won) = (0, 0.0, 0);
            let band =
                self.0.iter().filter(|((score, _), _)| (lowest..lowest + 100).contains(score));
            for (&(score, in_time), counts) in band {
                let count: u64 = counts.iter().sum();
                positions += count;
                predicted += odds.chances(score, in_time)[0] * count as f64;
                won += counts[2];
            }
            let all = positions as f64;
            (positions > 0).then(|| (lowest, positions, predicted / all, won as f64 / all))
        })
    }
}
