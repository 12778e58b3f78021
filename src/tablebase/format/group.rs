//! Codes all the blocks of a group side by side.
//!
//! Most positions of a large table have a capture, and so one feature, which is known from symbols
//! alone. Those are coded with a vector lane for each block, a colouring at a time. The bytes are
//! those that [`BlockWalk`] would give.

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x16};

use super::block::BlockWalk;
use super::coder::Interval;
use super::features::{ECHOES, Extractor, LEADS, lead, tense};
use super::file::GROUP_BLOCKS;
use super::model::{MAX_QUESTIONS, Model, chance, column};
use super::writer::{Encoder, append_block};
use crate::simd::{vectorized, with_widest};
use crate::tablebase::chunk::Chunk;
use crate::tablebase::mask::{MASK_BITS, MASK_MEN, Mask, bits};

/// By lead and question: the low and high bytes of the chance for each set of echoes.
type Chances = [[[[u8; 128]; 2]; MAX_QUESTIONS]; LEADS as usize];
/// A byte for each block.
type Row = [u8; GROUP_BLOCKS];

/// A model, with its chances worked out for the positions that have a capture.
pub(crate) struct Predictor {
    pub model: Model,
    chances: Box<Chances>,
}

impl Predictor {
    pub fn new(model: Model) -> Predictor {
        let mut chances = Box::new([[[[0; 128]; 2]; MAX_QUESTIONS]; LEADS as usize]);
        for (lead, by_question) in (0..).zip(chances.iter_mut()) {
            for number in 0..ECHOES.pow(3) {
                let echoes =
                    [ECHOES * ECHOES, ECHOES, 1].map(|unit| (number / unit % ECHOES) as u8);
                for ([low, high], odds) in
                    by_question.iter_mut().zip(model.log_odds(&tense(lead, echoes)))
                {
                    [low[usize::from(number)], high[usize::from(number)]] =
                        chance(odds.into()).to_le_bytes();
                }
            }
        }
        Predictor { model, chances }
    }
}

struct Block {
    encoder: Encoder,
    walk: BlockWalk,
    /// Of the chunk in hand: its symbols, and the positions that are yet to be coded.
    symbols: [u8; MASK_BITS],
    waiting: Mask,
    /// The mover's men among those that are fixed in it.
    fixed_movers: u32,
}

pub(crate) struct GroupEncoder<'a> {
    predictor: &'a Predictor,
    men: u32,
    blocks: Vec<Block>,
}

impl<'a> GroupEncoder<'a> {
    pub fn new(predictor: &'a Predictor, men: u32, block_count: usize) -> GroupEncoder<'a> {
        let block = |_| Block {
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
        extractor: &mut Extractor,
        (chunk, coded): (&Chunk, &Mask),
        fill: impl FnOnce(&mut [u8; MASK_BITS]),
    ) {
        let Block { encoder, walk, symbols, waiting, fixed_movers } = &mut self.blocks[block];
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
                let echoes = times_echoes(times_echoes(across) + *last) + *before;
                let is_coded = asked.simd_ne(0);
                *before = is_coded.select(*last, *before);
                *last = is_coded.select(asked.min(ECHOES as u8 - 1), *last);

                let chances =
                    &self.predictor.chances[usize::from(lead(fixed_movers + movers, self.men))];
                let mut guess = 0;
                while guess < self.predictor.model.last && asked.simd_gt(guess).any_true() {
                    let [low, high] = &chances[column(guess)];
                    let chances = [look_up(low, echoes), look_up(high, echoes)];
                    guess += 1;
                    coders.answer(chances, asked, guess, &mut self.blocks);
                }
            }
        }
        coders.store(&mut self.blocks);
    }
}

impl Block {
    /// For 64 colourings: one more than the symbol of each that waits, else 0; and the echoes from
    /// earlier chunks, which those symbols then replace.
    #[inline(always)]
    fn take_word<S: Simd>(&mut self, simd: S, word: usize) -> (Row, Row) {
        let waits = mask8x64::from_bitmask(simd, std::mem::take(&mut self.waiting.0[word]));
        let symbols = u8x64::from_slice(simd, &self.symbols[64 * word..][..64]);
        let asked = waits.select(symbols + 1, u8x64::splat(simd, 0));
        let echoes = &mut self.walk.across[64 * word..][..64];
        let across = u8x64::from_slice(simd, echoes);
        waits.select(asked.min(ECHOES as u8 - 1), across).store_slice(echoes);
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
    fn load(simd: S, blocks: &[Block]) -> Coders<S> {
        let whole = Interval::WHOLE;
        let mut low = [u32x16::splat(simd, whole.low); 4];
        let mut high = [u32x16::splat(simd, whole.high); 4];
        for (lane, Block { encoder, .. }) in blocks.iter().enumerate() {
            low[lane % 4][lane / 4] = encoder.interval.low;
            high[lane % 4][lane / 4] = encoder.interval.high;
        }
        Coders { low, high }
    }

    #[inline(always)]
    fn store(self, blocks: &mut [Block]) {
        for (lane, Block { encoder, .. }) in blocks.iter_mut().enumerate() {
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
        blocks: &mut [Block],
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
fn times_echoes<S: Simd>(bytes: u8x64<S>) -> u8x64<S> {
    (bytes.bitcast::<u32x16<S>>() * u32::from(ECHOES)).bitcast()
}

#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 128], places: u8x64<S>) -> u8x64<S> {
    let (first, second) = table.split_at(64);
    u8x64::from_slice(places.simd, first)
        .concat_swizzle_dyn(u8x64::from_slice(places.simd, second), places)
}

/// Six perfect shuffles bring each byte to the mirror of its place.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &mut [Row; 64]) {
    let mut shuffled = [[0; GROUP_BLOCKS]; 64];
    for _ in 0..3 {
        interleave(simd, rows, &mut shuffled);
        interleave(simd, &shuffled, rows);
    }
}

#[inline(always)]
fn interleave<S: Simd>(simd: S, from: &[Row; 64], to: &mut [Row; 64]) {
    for row in 0..32 {
        let (low, high) =
            u8x64::simd_from(simd, from[row]).interleave(u8x64::simd_from(simd, from[row + 32]));
        (to[2 * row], to[2 * row + 1]) = (low.to_array(), high.to_array());
    }
}
