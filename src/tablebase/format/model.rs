//! Predicts a position's symbol from its features, by logistic regression fitted to one file, and
//! decodes it by binary arithmetic coding.
//!
//! A symbol is coded as answers to "is it 0?", "is it 1?" and so on. All arithmetic is on integers,
//! so that every machine writes the same bytes.

use super::features::FEATURE_COUNT;

/// Questions past the eighth are predicted as the eighth.
pub(super) const MAX_QUESTIONS: usize = 8;
/// A log-odds counts in 128ths of a bit.
pub(super) const MAX_LOG_ODDS: i16 = 2047;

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
pub(super) fn chance(log_odds: i32) -> Chance {
    let limit = i32::from(MAX_LOG_ODDS);
    CHANCES[(log_odds.clamp(-limit, limit) + limit) as usize]
}

#[inline(always)]
pub(super) fn column(guess: u8) -> usize {
    usize::from(guess).min(MAX_QUESTIONS - 1)
}

/// A row for each feature, and up to a power of two so that a look-up needs no bounds check.
pub(super) type Rows<T> = Box<[[T; MAX_QUESTIONS]; ROW_COUNT]>;
pub(super) const ROW_COUNT: usize = FEATURE_COUNT.next_power_of_two();

pub(super) fn rows<T: Copy + Default>() -> Rows<T> {
    vec![[T::default(); MAX_QUESTIONS]; ROW_COUNT].try_into().ok().expect("the length is right")
}

#[derive(Clone)]
pub(crate) struct SymbolModel {
    /// The largest symbol, which needs no question of its own.
    pub(super) last: u8,
    pub(super) weights: Rows<i16>,
}

impl SymbolModel {
    pub(super) fn columns(last: u8) -> usize {
        usize::from(last).min(MAX_QUESTIONS)
    }

    pub fn max_bytes(last: u8) -> usize {
        FEATURE_COUNT.div_ceil(8) + FEATURE_COUNT * 2 * SymbolModel::columns(last)
    }

    /// Reads a model off the front of `bytes`; `None` if they end too soon.
    pub fn read(last: u8, bytes: &mut &[u8]) -> Option<SymbolModel> {
        let mut model = SymbolModel { last, weights: rows() };
        let present = bytes.split_off(..FEATURE_COUNT.div_ceil(8))?;
        for feature in
            (0..FEATURE_COUNT).filter(|feature| present[feature / 8] >> (feature % 8) & 1 != 0)
        {
            let stored = bytes.split_off(..2 * SymbolModel::columns(last))?.as_chunks().0;
            for (weight, &pair) in model.weights[feature].iter_mut().zip(stored) {
                *weight = i16::from_le_bytes(pair);
            }
        }
        Some(model)
    }

    #[inline(always)]
    pub(super) fn log_odds(&self, features: &[u16]) -> [i16; MAX_QUESTIONS] {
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
    pub(super) fn decode(&self, decoder: &mut Decoder<'_>, features: &[u16]) -> u8 {
        let log_odds = self.log_odds(features);
        let mut guess = 0;
        while guess < self.last && !decoder.decode(chance(log_odds[column(guess)].into())) {
            guess += 1;
        }
        guess
    }
}

/// The chance of a `true`, in 65,536ths; never 0.
pub(super) type Chance = u16;

/// The numbers that the bits so far allow, without the leading bytes on which they agree.
pub(super) struct Interval {
    pub low: u32,
    pub high: u32,
}

impl Interval {
    pub const WHOLE: Interval = Interval { low: 0, high: u32::MAX };

    /// The largest number that stands for `true`.
    #[inline(always)]
    pub fn split(&self, chance: Chance) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    /// Keeps one side of `split`, and hands over each leading byte that is now certain.
    #[inline(always)]
    pub fn narrow(&mut self, split: u32, bit: bool, mut on_byte: impl FnMut(u8)) {
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
        while (self.low ^ self.high) >> 24 == 0 {
            on_byte((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xFF);
        }
    }
}

pub(super) struct Decoder<'a> {
    interval: Interval,
    code: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Decoder<'a> {
        let mut bytes = bytes.iter();
        let code = u32::from_be_bytes([(); 4].map(|()| bytes.next().copied().unwrap_or(0)));
        Decoder { interval: Interval::WHOLE, code, bytes }
    }

    #[inline(always)]
    pub fn decode(&mut self, chance: Chance) -> bool {
        let split = self.interval.split(chance);
        let bit = self.code <= split;
        self.interval.narrow(split, bit, |_| {
            self.code = self.code << 8 | u32::from(self.bytes.next().copied().unwrap_or(0));
        });
        bit
    }
}
