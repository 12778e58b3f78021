//! A certificate's claims and bytes, as docs/formats/certificates.md specifies them.

use std::borrow::Cow;
use std::io;
use std::ops::Neg;
use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::entry::{Packing, ProofEntry};
use crate::rules::{Position, RuleSet, State};
use crate::storage::{Format, FormatError, Storage, StoredFile, take};
use crate::tablebase::Value;

/// The results that are still possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub least: Value,
    pub most: Value,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { least: Value::Loss, most: Value::Win };

    pub const fn exactly(value: Value) -> Bounds {
        Bounds { least: value, most: value }
    }

    pub fn exact(self) -> Option<Value> {
        (self.least == self.most).then_some(self.least)
    }
}

impl Neg for Bounds {
    type Output = Bounds;

    /// The same as the opponent sees it.
    fn neg(self) -> Bounds {
        Bounds { least: -self.most, most: -self.least }
    }
}

pub(super) const FORMAT: Format =
    Format { magic: b"ALQPROOF", noun: "an Alquerque certificate", latest_version: 3 };
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// Entries under one checksum: few, so that a look-up can check all that it relies on.
pub(super) const BLOCK_ENTRIES: usize = 64;
/// What is read first, in the hope that it holds the whole header.
const USUAL_HEADER_BYTES: u64 = 1 << 12;
const VALUES: [Value; 3] = [Value::Loss, Value::Draw, Value::Win];

/// What a position is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub position: Position,
    pub bounds: Bounds,
}

/// What a certificate sets out to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ProofContents {
    pub rule_set: RuleSet,
    /// The strategies end in tables of this many men.
    pub table_men: u32,
    pub claims: Vec<Claim>,
}

impl ProofContents {
    /// What is claimed of a position, whatever its counters.
    pub fn bounds(&self, state: &State) -> Bounds {
        let claim = self.claims.iter().find(|claim| claim.position.state() == state);
        claim.map_or(Bounds::UNKNOWN, |claim| claim.bounds)
    }
}

/// Its header has been read and checked. Each block is checked whenever it is read.
pub(crate) struct Certificate {
    pub contents: ProofContents,
    pub entry_count: usize,
    pub(super) packing: Packing,
    pub(super) file: Box<dyn StoredFile>,
    pub(super) header_length: u64,
    /// No entry's rank is higher. Before version 3 the header lacks it, and it is found when needed.
    pub(super) highest_rank: OnceLock<u32>,
}

/// Why a rule set has no certificates.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} cannot be solved: a proof holds a position's huff marks or the bars of forward steps, but no other bars and not both"
)]
pub(crate) struct NoProofs(RuleSet);

impl Certificate {
    pub fn supports(rule_set: RuleSet) -> Result<(), NoProofs> {
        let rules = rule_set.rules();
        let has_other_bars = rules.bars_last_step() || rules.has_bars() && rules.has_huffs();
        if has_other_bars { Err(NoProofs(rule_set)) } else { Ok(()) }
    }

    /// What the proof of a rule set's start is called, beside its tables.
    pub fn file_name(rule_set: RuleSet) -> String {
        format!("{rule_set}.proof")
    }

    /// Opens the proof of a rule set's start.
    pub fn open(storage: &dyn Storage, rule_set: RuleSet) -> Result<Certificate, ProofError> {
        Certificate::read(storage.open(&Certificate::file_name(rule_set))?)
    }

    pub fn read(file: Box<dyn StoredFile>) -> Result<Certificate, ProofError> {
        let (size, mut length) = (file.size(), USUAL_HEADER_BYTES);
        let ProofHeader { contents, entry_count, highest_rank, length: header_length } = loop {
            match read_header(&file.read(0..length.min(size))?) {
                Err(ProofError::Format(FormatError::Truncated)) if length < size => length *= 8,
                header => break header?,
            }
        };
        let (body, packing) = (size - header_length, Packing::of(contents.rule_set.rules().board));
        if entry_count > body || body < body_length(packing, entry_count) {
            return Err(FormatError::Truncated.into());
        } else if body > body_length(packing, entry_count) {
            return Err(FormatError::TooLong.into());
        }
        Ok(Certificate {
            contents,
            entry_count: entry_count as usize,
            packing,
            file,
            header_length,
            highest_rank: highest_rank.map_or_else(OnceLock::new, OnceLock::from),
        })
    }

    /// `None` if finding it would mean fetching the whole file.
    pub fn highest_rank(&self) -> Result<Option<u32>, ProofError> {
        if self.highest_rank.get().is_none() && !self.file.is_remote() {
            let highest = (0..self.block_count()).try_fold(0, |highest, number| {
                Ok::<_, ProofError>(self.packing.highest_rank(&self.block(number)?).max(highest))
            })?;
            self.highest_rank.get_or_init(|| highest);
        }
        Ok(self.highest_rank.get().copied())
    }

    pub fn block_count(&self) -> usize {
        self.entry_count.div_ceil(BLOCK_ENTRIES)
    }

    /// The bytes of a block's entries, and then its checksum.
    fn unchecked_block(&self, number: usize) -> Result<Cow<'_, [u8]>, ProofError> {
        let length = body_length(self.packing, BLOCK_ENTRIES as u64);
        let start = self.header_length + number as u64 * length;
        Ok(self.file.read(start..self.file.size().min(start + length))?)
    }

    /// The bytes of a block's entries.
    pub(super) fn block(&self, number: usize) -> Result<Vec<u8>, ProofError> {
        let mut block = self.unchecked_block(number)?.into_owned();
        if block.split_off(block.len() - CHECKSUM_BYTES) != block_checksum(number, &block) {
            return Err(FormatError::Checksum.into());
        }
        Ok(block)
    }

    pub fn find(&self, state: &State) -> Result<Option<ProofEntry>, ProofError> {
        let (packing, size) = (self.packing, self.packing.entry_bytes());
        let (key, mut low, mut high) = (packing.key(state), 0, self.block_count());
        while low < high {
            let middle = low.midpoint(high);
            let block = self.unchecked_block(middle)?;
            let last = packing.read_key(&block[block.len() - CHECKSUM_BYTES - size..][..size]);
            (low, high) = if last < key { (middle + 1, high) } else { (low, middle) };
        }
        // Damage on the way can only have led here through one of the two blocks at the boundary.
        for number in (low.saturating_sub(1)..self.block_count().min(low + 1)).rev() {
            let block = self.block(number)?;
            let entries: ArrayVec<&[u8], BLOCK_ENTRIES> = block.chunks(size).collect();
            if let Ok(place) = entries.binary_search_by_key(&key, |entry| packing.read_key(entry)) {
                return Ok(Some(packing.read(entries[place])));
            }
        }
        Ok(None)
    }
}

pub(super) fn body_length(packing: Packing, entry_count: u64) -> u64 {
    entry_count * packing.entry_bytes() as u64
        + entry_count.div_ceil(BLOCK_ENTRIES as u64) * CHECKSUM_BYTES as u64
}

/// Seeded with the block's number, so that a block in the wrong place fails too.
pub(super) fn block_checksum(number: usize, entries: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(entries);
    hasher.finalize().to_le_bytes()
}

struct ProofHeader {
    contents: ProofContents,
    entry_count: u64,
    highest_rank: Option<u32>,
    length: u64,
}

fn read_header(bytes: &[u8]) -> Result<ProofHeader, ProofError> {
    let mut rest = bytes;
    let (version, rule_set) = FORMAT.read_header_with_rules(&mut rest)?;
    let ([table_men], entry_count) = (take(&mut rest)?, u64::from_le_bytes(take(&mut rest)?));
    let highest_rank =
        (version >= 3).then(|| take(&mut rest).map(u32::from_le_bytes)).transpose()?;
    let mut claims = Vec::new();
    for _ in 0..u32::from_le_bytes(take(&mut rest)?) {
        let [least, most, length] = take(&mut rest)?;
        claims.push((least, most, rest.split_off(..length.into()).ok_or(FormatError::Truncated)?));
    }
    let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
    if u32::from_le_bytes(take(&mut rest)?) != checksum {
        return Err(FormatError::Checksum.into());
    }
    let rule_set = rule_set
        .filter(|&rules| Certificate::supports(rules).is_ok())
        .ok_or(ProofError::RuleSet)?;
    let claims = claims.into_iter().zip(1..).map(|((least, most, fen), number)| {
        read_claim(rule_set, least, most, fen).ok_or(ProofError::Claim(number))
    });
    let contents = ProofContents {
        rule_set,
        table_men: table_men.into(),
        claims: claims.collect::<Result<_, _>>()?,
    };
    Ok(ProofHeader {
        contents,
        entry_count,
        highest_rank,
        length: (bytes.len() - rest.len()) as u64,
    })
}

fn read_claim(rule_set: RuleSet, least: u8, most: u8, fen: &[u8]) -> Option<Claim> {
    let (least, most) = (*VALUES.get(usize::from(least))?, *VALUES.get(usize::from(most))?);
    let position = Position::from_fen(rule_set, str::from_utf8(fen).ok()?).ok()?;
    (least <= most).then_some(Claim { position, bounds: Bounds { least, most } })
}

/// Why a certificate cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it names no rule set that can be solved")]
    RuleSet,
    #[error("claim {0} is no valid position and value of its rule set")]
    Claim(usize),
}

impl From<io::Error> for ProofError {
    fn from(error: io::Error) -> ProofError {
        ProofError::Format(error.into())
    }
}

impl ProofError {
    /// What the storage answered, if it was the storage that failed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        if let ProofError::Format(error) = self { error.io_kind() } else { None }
    }
}
