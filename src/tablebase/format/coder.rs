//! Binary arithmetic coding. Blocks are tens of bytes long, so each ends in as few as it can.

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
