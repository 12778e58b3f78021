//! The codes of the parts that are solved, in a scratch file for each balance.
//!
//! A file has a record for each group, then the records' ends, then its part's longest win. In a
//! record each block follows its length. Most codes are 0, so each eight of a chunk are a byte that
//! says which are not, and then those.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use arrayvec::ArrayVec;

use super::cells::{self, Cells};
use super::part::{Balances, Part, low_colourings};
use super::retrograde::LongestWin;
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::tablebase::build::pack::for_each_in_order;
use crate::tablebase::build::scratch::{CODES, Scratch, ScratchFile};
use crate::tablebase::build::solution::{Code, CodedChunk, Solution};
use crate::tablebase::format::{BLOCK_CHUNKS, GROUP_BLOCKS, Longest};
use crate::tablebase::index::Index;
use crate::tablebase::mask::bits;

/// The words that hold the longest win.
const LONGEST_WORDS: usize = 3;

struct Balance {
    file: ScratchFile,
    /// Where each record begins; last, where they end.
    starts: Vec<u64>,
}

pub(crate) struct Records {
    rules: Rules,
    index: Index,
    /// By the number of the mover's men.
    balances: Vec<Option<Balance>>,
    longest: LongestWin,
}

fn name(movers: u32) -> String {
    format!("{movers:02}.{CODES}")
}

impl Records {
    /// With the balances that an earlier build finished.
    pub fn restore(rules: Rules, index: &Index, scratch: &Scratch) -> Records {
        let mut longest = None;
        let restore = |movers| {
            let (file, length) = scratch.reopen(index, &name(movers))?;
            let mut starts = vec![0_u64; index.group_count() + 1 + LONGEST_WORDS];
            let tail: &mut [u8] = bytemuck::cast_slice_mut(&mut starts);
            file.read(length.checked_sub(tail.len() as u64)?, tail).ok()?;
            let [distance, chunk, colouring] =
                starts.split_off(index.group_count() + 1).try_into().ok()?;
            let own = (distance as u32, Reverse((chunk as usize, colouring as u32)));
            longest = longest.max((distance > 0).then_some(own));
            Some(Balance { file, starts })
        };
        let balances = (0..=index.men).map(restore).collect();
        Records { rules, index: index.clone(), balances, longest }
    }

    pub fn balances(&self) -> Balances {
        (0..)
            .zip(&self.balances)
            .map(|(movers, balance)| u32::from(balance.is_some()) << movers)
            .sum()
    }

    pub(super) fn add(
        &mut self,
        part: &Part,
        cells: &Cells,
        longest: LongestWin,
        scratch: &Scratch,
    ) -> Result<()> {
        self.longest = self.longest.max(longest);
        let (distance, Reverse((chunk, colouring))) = longest.unwrap_or_default();
        let longest: [u64; LONGEST_WORDS] = [distance.into(), chunk as u64, colouring.into()];
        let codes = std::array::from_fn(|cell| cells::code(cell as u8));
        for movers in bits(part.balances.into()) {
            let mut file = scratch.create(&self.index, &name(movers as u32))?;
            let (mut starts, mut end) = (vec![0], 0);
            for_each_in_order(
                self.index.group_count(),
                &|group| Ok(self.record(part, cells, &codes, movers as u32, group)),
                &mut |_, record| {
                    file.write(end, &record)?;
                    end += record.len() as u64;
                    starts.push(end);
                    Ok(())
                },
            )?;
            let tail = [&starts[..], &longest].concat();
            file.write(end, bytemuck::cast_slice(&tail))?;
            file.seal(end + size_of_val(&tail[..]) as u64)?;
            self.balances[movers] = Some(Balance { file, starts });
        }
        Ok(())
    }

    fn record(
        &self,
        part: &Part,
        cells: &Cells,
        codes: &[Code; 256],
        movers: u32,
        group: usize,
    ) -> Vec<u8> {
        // A chunk has at most 252 colourings of one balance.
        let (mut record, mut bytes) = (Vec::new(), [0; BLOCK_CHUNKS * 512]);
        for block in self.index.group_blocks(group) {
            let mut length = 0;
            for number in self.index.block_chunks(block) {
                for eight in
                    cells.all()[part.chunk_slots(movers, self.index.chunk_start(number))].chunks(8)
                {
                    let (head, mut present) = (length, 0);
                    length += 1;
                    for (bit, cell) in eight.iter().enumerate() {
                        let code = codes[usize::from(cell.load(Relaxed))];
                        bytes[length % (BLOCK_CHUNKS * 512)] = code;
                        present |= u8::from(code != 0) << bit;
                        length += usize::from(code != 0);
                    }
                    bytes[head] = present;
                }
            }
            record.extend((length as u16).to_le_bytes());
            record.extend(&bytes[..length]);
        }
        record
    }
}

impl Solution for Records {
    fn longest(&self) -> Longest {
        self.longest.map_or_else(Longest::default, |(distance, Reverse((chunk, colouring)))| {
            let (us, them) = self.index.chunk(chunk).layout.sides(colouring);
            Longest { distance: distance.try_into().unwrap_or(u16::MAX), us, them }
        })
    }

    fn read(&self, blocks: Range<usize>, visit: &mut dyn FnMut(&[CodedChunk])) -> Result<()> {
        let (group, mut records) = (blocks.start / GROUP_BLOCKS, Vec::new());
        for Balance { file, starts } in self.balances.iter().flatten() {
            let mut record = vec![0; (starts[group + 1] - starts[group]) as usize];
            file.read(starts[group], &mut record)?;
            records.push(record);
        }
        let mut rests: Vec<&[u8]> = records.iter().map(Vec::as_slice).collect();
        for rest in &mut rests {
            (0..blocks.start % GROUP_BLOCKS).for_each(|_| _ = take_block(rest));
        }
        let mut chunks = ArrayVec::<CodedChunk, BLOCK_CHUNKS>::new();
        for block in blocks {
            chunks.clear();
            vectorized(
                #[inline(always)]
                || {
                    for number in self.index.block_chunks(block) {
                        chunks.push(CodedChunk::new(self.rules, &self.index, number));
                    }
                    for (movers, rest) in (0..).zip(&mut rests) {
                        unpack(take_block(rest), self.index.men, movers, &mut chunks);
                    }
                },
            );
            visit(&chunks);
        }
        Ok(())
    }
}

fn take_block<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let block;
    (block, *rest) = rest[2..].split_at(u16::from_le_bytes([rest[0], rest[1]]).into());
    block
}

#[inline(always)]
fn unpack(bytes: &[u8], men: u32, movers: u32, chunks: &mut [CodedChunk]) {
    let mut bytes = bytes.iter().copied();
    for CodedChunk { chunk, codes, .. } in chunks {
        for eight in low_colourings(men, movers, chunk.first_colouring).chunks(8) {
            let present = bytes.next().unwrap_or(0);
            for (bit, code) in bits(present.into()).zip(&mut bytes) {
                codes[usize::from(eight[bit])] = code;
            }
        }
    }
}
