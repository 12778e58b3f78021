//! The writing side of the coder, the model and the frame.

use super::coder::{Chance, Interval};
use super::features::FEATURE_COUNT;
use super::file::{FORMAT, Identity, Longest, group_checksum};
use super::model::{MAX_QUESTIONS, Model, chance};
use super::trainer::questions;

pub(super) struct Encoder {
    pub interval: Interval,
    pub bytes: Vec<u8>,
}

impl Encoder {
    pub fn new() -> Encoder {
        Encoder { interval: Interval::WHOLE, bytes: Vec::new() }
    }

    #[inline(always)]
    pub fn encode(&mut self, chance: Chance, bit: bool) {
        self.interval.narrow(self.interval.split(chance), bit, |byte| self.bytes.push(byte));
    }

    /// The decoder reads zeros past the end, so one more byte always lands inside the interval.
    pub fn finish(mut self) -> Vec<u8> {
        if self.interval.low > 0 {
            self.bytes.push((self.interval.high >> 24) as u8);
        }
        self.bytes
    }
}

impl Model {
    /// A bit for each feature that has a weight, then those features' weights.
    fn to_bytes(&self) -> Vec<u8> {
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
    pub(super) fn encode(&self, encoder: &mut Encoder, features: &[u16], symbol: u8) {
        let log_odds = self.log_odds(features);
        for (column, answer) in questions(symbol, self.last) {
            encoder.encode(chance(log_odds[column].into()), answer);
        }
    }
}

/// Adds a block to a group, after its length.
pub(super) fn append_block(group: &mut Vec<u8>, block: &[u8]) {
    group.extend(std::iter::repeat_n(u8::MAX, block.len() / 255));
    group.push((block.len() % 255) as u8);
    group.extend(block);
}

/// All that comes before the groups.
pub(crate) struct HeaderWriter {
    bytes: Vec<u8>,
    groups: usize,
    group_bytes: u64,
}

impl HeaderWriter {
    pub fn new(identity: Identity, longest: Longest, model: &Model) -> HeaderWriter {
        let mut bytes = FORMAT.header(identity.rule_set);
        bytes.extend([identity.men as u8, identity.content as u8]);
        bytes.extend(longest.distance.to_le_bytes());
        bytes.extend([longest.us, longest.them].iter().flat_map(|men| men.0.to_le_bytes()));
        bytes.extend(model.to_bytes());
        HeaderWriter { bytes, groups: 0, group_bytes: 0 }
    }

    /// The length of the groups so far.
    pub fn group_bytes(&self) -> u64 {
        self.group_bytes
    }

    pub fn add_group(&mut self, group: &[u8]) {
        self.group_bytes += group.len() as u64;
        self.bytes.extend(self.group_bytes.to_le_bytes());
        self.bytes.extend(group_checksum(self.groups, group).to_le_bytes());
        self.groups += 1;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::tablebase::format::coder::Decoder;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn bits_come_back_however_unlikely(
            bits in prop::collection::vec((prop_oneof![Just(1), Just(u16::MAX), 1..=u16::MAX], any::<bool>()), 0..300),
        ) {
            let mut encoder = Encoder::new();
            bits.iter().for_each(|&(chance, bit)| encoder.encode(chance, bit));
            let bytes = encoder.finish();
            let mut decoder = Decoder::new(&bytes);
            for (chance, bit) in bits {
                prop_assert_eq!(decoder.decode(chance), bit);
            }
        }
    }
}
