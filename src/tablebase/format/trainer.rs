use super::features::FEATURE_COUNT;
use super::model::{MAX_LOG_ODDS, MAX_QUESTIONS, Model, ROW_COUNT, Rows, chance, column, rows};

/// The questions that a symbol up to `last` answers: each one's column, and the answer.
#[inline(always)]
pub(super) fn questions(symbol: u8, last: u8) -> impl Iterator<Item = (usize, bool)> {
    (0..symbol.saturating_add(1).min(last)).map(move |guess| (column(guess), guess == symbol))
}

/// Fits a [`Model`] by stochastic gradient descent.
pub(crate) struct Trainer {
    last: u8,
    /// With 16 more bits after the point than the model keeps.
    weights: Rows<i32>,
    /// A feature's steps shrink as it is seen more.
    sightings: Vec<u32>,
}

impl Trainer {
    pub fn new(last: u8) -> Trainer {
        Trainer { last, weights: rows(), sightings: vec![1; FEATURE_COUNT] }
    }

    #[inline(always)]
    pub fn learn(&mut self, features: &[u16], symbol: u8) {
        let mut sums = [0; MAX_QUESTIONS];
        for &feature in features {
            let row = &self.weights[usize::from(feature) % ROW_COUNT];
            for column in 0..MAX_QUESTIONS {
                sums[column] += row[column] >> 8;
            }
        }
        let mut errors = [0; MAX_QUESTIONS];
        for (column, answer) in questions(symbol, self.last) {
            errors[column] += (i32::from(answer) << 16) - i32::from(chance(sums[column] >> 8));
        }
        let limit = i32::from(MAX_LOG_ODDS) << 16;
        for &feature in features {
            let sightings = &mut self.sightings[usize::from(feature)];
            *sightings = sightings.saturating_add(1);
            let slowdown = sightings.ilog2() / 2;
            let row = &mut self.weights[usize::from(feature) % ROW_COUNT];
            for column in 0..MAX_QUESTIONS {
                row[column] =
                    (row[column] + (errors[column] << 6 >> slowdown)).clamp(-limit, limit);
            }
        }
    }

    pub fn finish(self) -> Model {
        let mut weights = rows();
        for (rounded, row) in weights.iter_mut().zip(self.weights.iter()) {
            *rounded = row.map(|weight| ((weight + (1 << 15)) >> 16) as i16);
        }
        Model { last: self.last, weights }
    }
}
