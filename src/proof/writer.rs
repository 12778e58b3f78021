//! Makes certificates.

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::certificate::{BLOCK_ENTRIES, FORMAT, block_checksum, body_length};
use super::entry::{LONG_WORDS, PositionKey, ProofEntry, RANK_BITS, SHORT_SET_BITS, SHORT_WORDS};
use super::{Certificate, Claim, Packing, Promise, ProofContents, ProofError};
use crate::board::{Bitboard, Site};
use crate::rules::{Move, RuleSet, State};
use crate::system::write_whole;

/// Packed entries, in any order.
pub(crate) struct Entries {
    packing: Packing,
    words: Vec<u64>,
}

impl Entries {
    pub fn new(rule_set: RuleSet) -> Entries {
        Entries { packing: Packing::of(rule_set.rules().board), words: Vec::new() }
    }

    pub fn push(&mut self, state: &State, turn: Move, promise: Promise, rank: u32) {
        let (packing, (set, point)) = (self.packing, self.packing.widths());
        let PositionKey { is_black_to_move, sets: [black, high, low] } = packing.key(state);
        let number = |site: Site| match site {
            Site::NOWHERE => (1 << point) - 1,
            _ => packing.pack(Bitboard::of(site)).trailing_zeros().into(),
        };
        let fields = [
            (RANK_BITS, rank.min((1 << RANK_BITS) - 1).into()),
            (1, promise as u64),
            (set, packing.pack(turn.captured)),
            (point, number(turn.to)),
            (point, number(turn.from)),
            (point, number(turn.huff().unwrap_or(Site::NOWHERE))),
            (set, low),
            (set, high),
            (set, black),
            (1, is_black_to_move.into()),
        ];
        let (mut words, mut next) = ([0; LONG_WORDS + 1], 0);
        for (bits, field) in fields {
            let placed = u128::from(field) << (next % 64);
            words[next / 64] |= placed as u64;
            words[next / 64 + 1] |= (placed >> 64) as u64;
            next += bits as usize;
        }
        self.words.extend(&words[..packing.entry_bytes() / 8]);
    }

    pub fn append(&mut self, other: Entries) {
        self.words.extend(other.words);
    }

    /// As numbers, which is by key first.
    fn sort(&mut self) {
        fn sort<const WORDS: usize>(entries: &mut [[u64; WORDS]]) {
            entries.par_sort_unstable_by(|one, other| one.iter().rev().cmp(other.iter().rev()));
        }
        match self.packing {
            Packing::Square | Packing::Short => sort::<SHORT_WORDS>(self.words.as_chunks_mut().0),
            Packing::Long => sort::<LONG_WORDS>(self.words.as_chunks_mut().0),
        }
    }

    /// The bytes of the sorted entries. Of several for a position, the strongest and then the
    /// quickest serves for all.
    fn best(&mut self) -> &[u8] {
        self.sort();
        self.words.iter_mut().for_each(|word| *word = word.to_le());
        let (packing, size) = (self.packing, self.packing.entry_bytes());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        let (mut end, mut last) = (0, None::<ProofEntry>);
        for start in (0..bytes.len()).step_by(size) {
            let entry = packing.read(&bytes[start..][..size]);
            match last.filter(|last| last.key == entry.key) {
                None => end += size,
                Some(last)
                    if (last.promise, Reverse(last.rank))
                        < (entry.promise, Reverse(entry.rank)) => {}
                Some(_) => continue,
            }
            bytes.copy_within(start..start + size, end - size);
            last = Some(entry);
        }
        &bytes[..end]
    }
}

impl Packing {
    /// The bits of a [`Packing::digest`].
    pub const DIGEST_BITS: u32 = 3 * SHORT_SET_BITS + 1;

    /// A position's key as one number, whose low word is not 0. A long key is hashed: should two
    /// collide the prover may go wrong, but the checker would then refuse its proof.
    #[inline(always)]
    pub fn digest(self, state: &State) -> u128 {
        let PositionKey { is_black_to_move, sets } = self.key(state);
        let mut digest = u128::from(is_black_to_move);
        for set in sets {
            digest = match self {
                Packing::Square | Packing::Short => digest << SHORT_SET_BITS | u128::from(set),
                Packing::Long => mix(mix(digest) ^ u128::from(set)),
            };
        }
        if self == Packing::Long { digest >> (128 - Packing::DIGEST_BITS) | 1 } else { digest }
    }
}

#[inline(always)]
fn mix(number: u128) -> u128 {
    (number ^ number >> 64).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835)
}

impl Certificate {
    pub fn new(contents: ProofContents, mut entries: Entries) -> io::Result<Certificate> {
        let (packing, entries) = (entries.packing, entries.best());
        let entry_count = entries.len() / packing.entry_bytes();
        let highest_rank = packing.highest_rank(entries);
        let mut bytes = write_header(&contents, entry_count, highest_rank);
        let header_length = bytes.len() as u64;
        bytes.try_reserve_exact(body_length(packing, entry_count as u64) as usize)?;
        for (number, block) in entries.chunks(BLOCK_ENTRIES * packing.entry_bytes()).enumerate() {
            bytes.extend(block);
            bytes.extend(block_checksum(number, block));
        }
        let (file, highest_rank) = (Box::new(bytes), highest_rank.into());
        Ok(Certificate { contents, entry_count, packing, file, header_length, highest_rank })
    }

    /// One certificate of all that `parts` show. They have one rule set.
    pub fn merged(rule_set: RuleSet, parts: &[Certificate]) -> Result<Certificate, ProofError> {
        let mut contents = ProofContents { rule_set, table_men: 0, claims: Vec::new() };
        let mut entries = Entries::new(rule_set);
        for part in parts {
            contents.table_men = contents.table_men.max(part.contents.table_men);
            contents.claims.extend(&part.contents.claims);
            for number in 0..part.block_count() {
                let block = part.block(number)?;
                entries
                    .words
                    .extend(block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
            }
        }
        Ok(Certificate::new(contents, entries)?)
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_whole(path, |out| out.write_all(&self.file.read(0..self.file.size())?))
    }
}

fn write_header(
    ProofContents { rule_set, table_men, claims }: &ProofContents,
    entry_count: usize,
    highest_rank: u32,
) -> Vec<u8> {
    let mut header = FORMAT.header_with_rules(*rule_set, FORMAT.latest_version);
    header.push(*table_men as u8);
    header.extend((entry_count as u64).to_le_bytes());
    header.extend(highest_rank.to_le_bytes());
    header.extend((claims.len() as u32).to_le_bytes());
    for Claim { position, bounds } in claims {
        let fen = position.to_string();
        header.extend([bounds.least as u8, bounds.most as u8, fen.len() as u8]);
        header.extend(fen.bytes());
    }
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}
