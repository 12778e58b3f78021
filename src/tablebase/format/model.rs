//! Predicts a position's symbol from its features, by logistic regression fitted to one file.
//!
//! A symbol is coded as answers to "is it 0?", "is it 1?" and so on. All arithmetic is on integers,
//! so that every machine writes the same bytes.

use super::coder::{Chance, Decoder, Encoder};
use super::features::FEATURE_COUNT;

/// Questions past the eighth are predicted as the eighth.
const MAX_QUESTIONS: usize = 8;
/// A log-odds counts in 128ths of a bit.
const MAX_LOG_ODDS: i16 = 2047;

/// The chance for each log-odds from the least.
static CHANCES: [Chance; 2 * MAX_LOG_ODDS as usize + 1] = {
    /// 2^(-1/128), with 32 bits after the point.
    const STEP: u64 = 4_271_771_996;
    let mut chances = [0; 2 * MAX_LOG_ODDS as usize + 1];
    let (mut log_odds, mut odds) = (0, 1_u64 << 31);
    while log_odds <= MAX_LOG_ODDS as usize {
        let chance = ((odds << 16) / (odds + (1 << 31))) as Chance;
        chances[MAX_LOG_ODDS as usize - log_odds] = chance + (chance == 0) as Chance;
        chances[MAX_LOG_ODDS as usize + log_odds] =
            chances[MAX_LOG_ODDS as usize - log_odds].wrapping_neg();
        (log_odds, odds) = (log_odds + 1, (odds * STEP) >> 32);
    }
    chances
};

#[inline(always)]
fn chance(log_odds: i32) -> Chance {
    let limit = i32::from(MAX_LOG_ODDS);
    CHANCES[(log_odds.clamp(-limit, limit) + limit) as usize]
}

/// The questions that a symbol up to `last` answers: each one's column, and the answer.
#[inline(always)]
fn questions(symbol: u8, last: u8) -> impl Iterator<Item = (usize, bool)> {
    (0..symbol.saturating_add(1).min(last)).map(move |guess| (column(guess), guess == symbol))
}

#[inline(always)]
fn column(guess: u8) -> usize {
    usize::from(guess).min(MAX_QUESTIONS - 1)
}

/// A row for each feature, and up to a power of two so that a look-up needs no bounds check.
type Rows<T> = Box<[[T; MAX_QUESTIONS]; ROW_COUNT]>;
const ROW_COUNT: usize = FEATURE_COUNT.next_power_of_two();

fn rows<T: Copy + Default>() -> Rows<T> {
    vec![[T::default(); MAX_QUESTIONS]; ROW_COUNT].try_into().ok().expect("the length is right")
}

pub(super) struct Model {
    /// The largest symbol, which needs no question of its own.
    last: u8,
    weights: Rows<i16>,
}

impl Model {
    fn columns(last: u8) -> usize {
        usize::from(last).min(MAX_QUESTIONS)
    }

    pub fn max_bytes(last: u8) -> usize {
        FEATURE_COUNT.div_ceil(8) + FEATURE_COUNT * 2 * Model::columns(last)
    }

    /// Reads a model off the front of `bytes`; `None` if they end too soon.
    pub fn read(last: u8, bytes: &mut &[u8]) -> Option<Model> {
        let mut model = Model { last, weights: rows() };
        let present = bytes.split_off(..FEATURE_COUNT.div_ceil(8))?;
        for feature in
            (0..FEATURE_COUNT).filter(|feature| present[feature / 8] >> (feature % 8) & 1 != 0)
        {
            let stored = bytes.split_off(..2 * Model::columns(last))?.as_chunks().0;
            for (weight, &pair) in model.weights[feature].iter_mut().zip(stored) {
                *weight = i16::from_le_bytes(pair);
            }
        }
        Some(model)
    }

    /// A bit for each feature that has a weight, then those features' weights.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; FEATURE_COUNT.div_ceil(8)];
        for (feature, row) in
            self.weights.iter().enumerate().filter(|(_, row)| **row != [0; MAX_QUESTIONS])
        {
            bytes[feature / 8] |= 1 << (feature % 8);
            bytes.extend(
                row[..Model::columns(self.last)].iter().flat_map(|weight| weight.to_le_bytes()),
            );
        }
        bytes
    }

    #[inline(always)]
    fn log_odds(&self, features: &[u16]) -> [i16; MAX_QUESTIONS] {
        let mut sums = [0_i16; MAX_QUESTIONS];
        for &feature in features {
            let row = &self.weights[usize::from(feature) % ROW_COUNT];
            for column in 0..MAX_QUESTIONS {
                sums[column] = sums[column].saturating_add(row[column]);
            }
        }
        sums
    }

    #[inline(always)]
    pub fn encode(&self, encoder: &mut Encoder, features: &[u16], symbol: u8) {
        let log_odds = self.log_odds(features);
        for (column, answer) in questions(symbol, self.last) {
            encoder.encode(chance(log_odds[column].into()), answer);
        }
    }

    #[inline(always)]
    pub fn decode(&self, decoder: &mut Decoder<'_>, features: &[u16]) -> u8 {
        let log_odds = self.log_odds(features);
        let mut guess = 0;
        while guess < self.last && !decoder.decode(chance(log_odds[column(guess)].into())) {
            guess += 1;
        }
        guess
    }
}

/// Fits a [`Model`] by stochastic gradient descent.
pub(super) struct Trainer {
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
