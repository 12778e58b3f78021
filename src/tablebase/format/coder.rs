//! Binary arithmetic coding. Blocks are tens of bytes long, so each ends in as few as it can.

/// The chance of a `true`, in 65,536ths; never 0.
pub(super) type Chance = u16;

/// The numbers that the bits so far allow, without the leading bytes on which they agree.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Interval = Interval { low: 0, high: u32::MAX };

    /// The largest number that stands for `true`.
    #[inline(always)]
    fn split(&self, chance: Chance) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance)) >> 16) as u32
    }

    /// Keeps one side of `split`, and hands over each leading byte that is now certain.
    #[inline(always)]
    fn narrow(&mut self, split: u32, bit: bool, mut on_byte: impl FnMut(u8)) {
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
        while (self.low ^ self.high) >> 24 == 0 {
            on_byte((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xFF);
        }
    }
}

pub(super) struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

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
