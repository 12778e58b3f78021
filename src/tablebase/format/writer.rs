//! The writing side of the format: fitting a model, coding groups by it, and the header.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u32x16};

use super::features::{
    BlockWalk, CONTEXTS, FEATURE_COUNT, FeatureExtractor, LEADS, capture_features, lead,
};
use super::model::{
    Chance, Interval, MAX_LOG_ODDS, MAX_QUESTIONS, ROW_COUNT, Rows, SymbolModel, chance, column,
    rows,
};
use super::{FORMAT, GROUP_BLOCKS, HUNT_VERSION, LongestWin, TableId, group_checksum};
use crate::rules::State;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::index::Chunk;
use crate::tablebase::mask::{MASK_BITS, MASK_MEN, Mask, bits};

/// The questions that a symbol up to `last` answers: each one's column, and the answer.
#[inline(always)]
fn questions(symbol: u8, last: u8) -> impl Iterator<Item = (usize, bool)> {
    (0..symbol.saturating_add(1).min(last)).map(move |guess| (column(guess), guess == symbol))
}

/// Fits a [`SymbolModel`] by stochastic gradient descent.
pub(crate) struct SymbolTrainer {
    last: u8,
    /// With 16 more bits after the point than the model keeps.
    weights: Rows<i32>,
    /// A feature's steps shrink as it is seen more.
    sightings: Vec<u32>,
}

impl SymbolTrainer {
    pub fn new(last: u8) -> SymbolTrainer {
        SymbolTrainer { last, weights: rows(), sightings: vec![1; FEATURE_COUNT] }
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

    pub fn finish(self) -> SymbolModel {
        let mut weights = rows();
        for (rounded, row) in weights.iter_mut().zip(self.weights.iter()) {
            *rounded = row.map(|weight| ((weight + (1 << 15)) >> 16) as i16);
        }
        SymbolModel { last: self.last, weights }
    }
}

/// By lead and question: the low and high bytes of the chance for each set of contexts.
type Chances = [[[[u8; 128]; 2]; MAX_QUESTIONS]; LEADS as usize];
/// A byte for each block.
type LaneBytes = [u8; GROUP_BLOCKS];

/// A model, with its chances worked out for the positions that have a capture.
pub(crate) struct Predictor {
    pub model: SymbolModel,
    chances: Box<Chances>,
}

impl Predictor {
    pub fn new(model: SymbolModel) -> Predictor {
        let mut chances = Box::new([[[[0; 128]; 2]; MAX_QUESTIONS]; LEADS as usize]);
        for (lead, by_question) in (0..).zip(chances.iter_mut()) {
            for number in 0..CONTEXTS.pow(3) {
                let contexts =
                    [CONTEXTS * CONTEXTS, CONTEXTS, 1].map(|unit| (number / unit % CONTEXTS) as u8);
                for ([low, high], odds) in
                    by_question.iter_mut().zip(model.log_odds(&capture_features(lead, contexts)))
                {
                    [low[usize::from(number)], high[usize::from(number)]] =
                        chance(odds.into()).to_le_bytes();
                }
            }
        }
        Predictor { model, chances }
    }
}

struct BlockEncoder {
    encoder: Encoder,
    walk: BlockWalk,
    /// Of the current chunk: its symbols, and the positions that are yet to be coded.
    symbols: [u8; MASK_BITS],
    waiting: Mask,
    /// The mover's men among those that are fixed in it.
    fixed_movers: u32,
}

/// Codes all the blocks of a group side by side.
///
/// Most positions of a large table have a capture, and so one feature, which is known from symbols
/// alone. Those are coded with a vector lane for each block, a colouring at a time. The bytes are
/// those that [`BlockWalk`] would give.
pub(crate) struct GroupEncoder<'a> {
    predictor: &'a Predictor,
    men: u32,
    blocks: Vec<BlockEncoder>,
}

impl<'a> GroupEncoder<'a> {
    pub fn new(predictor: &'a Predictor, men: u32, block_count: usize) -> GroupEncoder<'a> {
        let block = |_| BlockEncoder {
            encoder: Encoder::new(),
            walk: BlockWalk::new(),
            symbols: [0; MASK_BITS],
            waiting: Mask::EMPTY,
            fixed_movers: 0,
        };
        GroupEncoder { predictor, men, blocks: (0..block_count).map(block).collect() }
    }

    /// Begins a block's next chunk. `fill` writes its symbols, which are below 255.
    pub fn begin_chunk(
        &mut self,
        block: usize,
        extractor: &mut FeatureExtractor,
        (chunk, coded): (&Chunk, &Mask),
        fill: impl FnOnce(&mut [u8; MASK_BITS]),
    ) {
        let BlockEncoder { encoder, walk, symbols, waiting, fixed_movers } =
            &mut self.blocks[block];
        let model = &self.predictor.model;
        vectorized(
            #[inline(always)]
            || {
                fill(symbols);
                (*waiting, *fixed_movers) =
                    (*coded & chunk.with_capture, chunk.first_colouring.count_ones());
                walk.chunk(
                    extractor,
                    chunk,
                    &(*coded & !chunk.with_capture),
                    #[inline(always)]
                    |features, colouring| {
                        model.encode(encoder, features, symbols[colouring % MASK_BITS]);
                        symbols[colouring % MASK_BITS]
                    },
                );
            },
        );
    }

    /// Ends the chunks that were begun.
    pub fn end_chunks(&mut self) {
        while let Some(first) = self.blocks.iter().find(|block| block.waiting.any()) {
            let fixed_movers = first.fixed_movers;
            with_widest!(simd => self.code_waiting(simd, fixed_movers));
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let mut group = Vec::new();
        self.blocks.into_iter().for_each(|block| append_block(&mut group, &block.encoder.finish()));
        group
    }

    /// Codes the chunks with so many fixed men of the mover's, since their leads are the same.
    #[inline(always)]
    fn code_waiting<S: Simd>(&mut self, simd: S, fixed_movers: u32) {
        let mut coders = Coders::load(simd, &self.blocks);
        let mut recent = [[u8x64::splat(simd, 0); 2]; MASK_MEN as usize + 1];
        let [mut asked, mut across] = [[[0; GROUP_BLOCKS]; 64]; 2];
        for word in 0..1 << self.men.min(MASK_MEN).saturating_sub(6) {
            asked.fill([0; GROUP_BLOCKS]);
            for (lane, block) in self.blocks.iter_mut().enumerate() {
                if block.fixed_movers == fixed_movers {
                    (asked[lane], across[lane]) = block.take_word(simd, word);
                }
            }
            transpose(simd, &mut asked);
            transpose(simd, &mut across);
            for (bit, (asked, across)) in asked.iter().zip(&across).enumerate() {
                let [asked, across] =
                    [u8x64::simd_from(simd, *asked), u8x64::simd_from(simd, *across)];
                let movers = (64 * word + bit).count_ones();
                let [last, before] = &mut recent[movers as usize];
                let contexts = times_contexts(times_contexts(across) + *last) + *before;
                let is_coded = asked.simd_ne(0);
                *before = is_coded.select(*last, *before);
                *last = is_coded.select(asked.min(CONTEXTS as u8 - 1), *last);

                let chances =
                    &self.predictor.chances[usize::from(lead(fixed_movers + movers, self.men))];
                let mut guess = 0;
                while guess < self.predictor.model.last && asked.simd_gt(guess).any_true() {
                    let [low, high] = &chances[column(guess)];
                    let chances = [look_up(low, contexts), look_up(high, contexts)];
                    guess += 1;
                    coders.answer(chances, asked, guess, &mut self.blocks);
                }
            }
        }
        coders.store(&mut self.blocks);
    }
}

impl BlockEncoder {
    /// For 64 colourings: one more than the symbol of each that waits, else 0; and the contexts from
    /// earlier chunks, which those symbols then replace.
    #[inline(always)]
    fn take_word<S: Simd>(&mut self, simd: S, word: usize) -> (LaneBytes, LaneBytes) {
        let waits = mask8x64::from_bitmask(simd, std::mem::take(&mut self.waiting.0[word]));
        let symbols = u8x64::from_slice(simd, &self.symbols[64 * word..][..64]);
        let asked = waits.select(symbols + 1, u8x64::splat(simd, 0));
        let contexts = &mut self.walk.across[64 * word..][..64];
        let across = u8x64::from_slice(simd, contexts);
        waits.select(asked.min(CONTEXTS as u8 - 1), across).store_slice(contexts);
        (asked.to_array(), across.to_array())
    }
}

/// The intervals of all blocks. A vector has every fourth, so that bytes widen by a shift.
struct Coders<S: Simd> {
    low: [u32x16<S>; 4],
    high: [u32x16<S>; 4],
}

impl<S: Simd> Coders<S> {
    #[inline(always)]
    fn load(simd: S, blocks: &[BlockEncoder]) -> Coders<S> {
        let whole = Interval::WHOLE;
        let mut low = [u32x16::splat(simd, whole.low); 4];
        let mut high = [u32x16::splat(simd, whole.high); 4];
        for (lane, BlockEncoder { encoder, .. }) in blocks.iter().enumerate() {
            low[lane % 4][lane / 4] = encoder.interval.low;
            high[lane % 4][lane / 4] = encoder.interval.high;
        }
        Coders { low, high }
    }

    #[inline(always)]
    fn store(self, blocks: &mut [BlockEncoder]) {
        for (lane, BlockEncoder { encoder, .. }) in blocks.iter_mut().enumerate() {
            encoder.interval =
                Interval { low: self.low[lane % 4][lane / 4], high: self.high[lane % 4][lane / 4] };
        }
    }

    /// Codes the answer to one `question`, counted from 1, in each block that gets so far.
    #[inline(always)]
    fn answer(
        &mut self,
        chances: [u8x64<S>; 2],
        asked: u8x64<S>,
        question: u8,
        blocks: &mut [BlockEncoder],
    ) {
        for quarter in 0..4 {
            let (mut low, mut high) = (self.low[quarter], self.high[quarter]);
            let chance = widen(chances[0], quarter) | widen(chances[1], quarter) << 8;
            let (asked, width) = (widen(asked, quarter), high - low);
            let split = low + (width >> 16) * chance + (((width & 0xFFFF) * chance) >> 16);
            low = asked.simd_gt(u32::from(question)).select(split + 1, low);
            high = asked.simd_eq(u32::from(question)).select(split, high);
            loop {
                let is_certain = (low ^ high).simd_lt(1 << 24);
                if is_certain.all_false() {
                    break;
                }
                let bytes = (low >> 24).to_array();
                for lane in bits(is_certain.to_bitmask()) {
                    blocks[4 * lane + quarter].encoder.bytes.push(bytes[lane % 16] as u8);
                }
                low = is_certain.select(low << 8, low);
                high = is_certain.select(high << 8 | 0xFF, high);
            }
            (self.low[quarter], self.high[quarter]) = (low, high);
        }
    }
}

#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>, quarter: usize) -> u32x16<S> {
    bytes.bitcast::<u32x16<S>>() >> (8 * quarter as u32) & 0xFF
}

/// No byte overflows, so they can be multiplied four at a time.
#[inline(always)]
fn times_contexts<S: Simd>(bytes: u8x64<S>) -> u8x64<S> {
    (bytes.bitcast::<u32x16<S>>() * u32::from(CONTEXTS)).bitcast()
}

#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 128], places: u8x64<S>) -> u8x64<S> {
    let (first, second) = table.split_at(64);
    u8x64::from_slice(places.simd, first)
        .concat_swizzle_dyn(u8x64::from_slice(places.simd, second), places)
}

/// Six perfect shuffles bring each byte to the mirror of its place.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &mut [LaneBytes; 64]) {
    let mut shuffled = [[0; GROUP_BLOCKS]; 64];
    for _ in 0..3 {
        interleave(simd, rows, &mut shuffled);
        interleave(simd, &shuffled, rows);
    }
}

#[inline(always)]
fn interleave<S: Simd>(simd: S, from: &[LaneBytes; 64], to: &mut [LaneBytes; 64]) {
    for row in 0..32 {
        let (low, high) =
            u8x64::simd_from(simd, from[row]).interleave(u8x64::simd_from(simd, from[row + 32]));
        (to[2 * row], to[2 * row + 1]) = (low.to_array(), high.to_array());
    }
}

pub(crate) struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Encoder {
    pub fn new() -> Encoder {
        Encoder { interval: Interval::WHOLE, bytes: Vec::new() }
    }

    #[inline(always)]
    fn encode(&mut self, chance: Chance, bit: bool) {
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

impl SymbolModel {
    /// A bit for each feature that has a weight, then those features' weights.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; FEATURE_COUNT.div_ceil(8)];
        for (feature, row) in
            self.weights.iter().enumerate().filter(|(_, row)| **row != [0; MAX_QUESTIONS])
        {
            bytes[feature / 8] |= 1 << (feature % 8);
            bytes.extend(
                row[..SymbolModel::columns(self.last)]
                    .iter()
                    .flat_map(|weight| weight.to_le_bytes()),
            );
        }
        bytes
    }

    #[inline(always)]
    pub fn encode(&self, encoder: &mut Encoder, features: &[u16], symbol: u8) {
        let log_odds = self.log_odds(features);
        for (column, answer) in questions(symbol, self.last) {
            encoder.encode(chance(log_odds[column].into()), answer);
        }
    }
}

/// Adds a block to a group, after its length.
pub(crate) fn append_block(group: &mut Vec<u8>, block: &[u8]) {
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
    pub fn new(identity: TableId, longest: LongestWin, model: &SymbolModel) -> HeaderWriter {
        let mut bytes = FORMAT.header(identity.header());
        bytes.extend([identity.men as u8, identity.content as u8]);
        bytes.extend(longest.distance.to_le_bytes());
        let State { us, them, side, .. } = longest.state;
        bytes.extend([us, them].iter().flat_map(|men| men.0.to_le_bytes()));
        let flags = side as u8 | u8::from(longest.outlasts_losses) << 1;
        bytes.extend((identity.header().version == HUNT_VERSION).then_some(flags));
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
    use crate::tablebase::format::model::Decoder;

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
