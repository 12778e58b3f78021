//! A certificate's bytes, as docs/certificates.md specifies them.

use std::borrow::Cow;

use arrayvec::ArrayVec;

use super::{Bounds, Entry, Key, ProofError};
use crate::rules::{Position, RuleSet, State, Variant};
use crate::storage::{Format, FormatError, Storage, StoredFile, take};
use crate::tablebase::Value;

pub(super) const FORMAT: Format =
    Format { magic: b"ALQPROOF", noun: "an Alquerque certificate", latest_version: 1 };
const ENTRY_BYTES: usize = size_of::<Entry>();
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// Entries under one checksum: few, so that a look-up can check all that it relies on.
pub(super) const BLOCK_ENTRIES: usize = 64;
const BLOCK_BYTES: u64 = (BLOCK_ENTRIES * ENTRY_BYTES + CHECKSUM_BYTES) as u64;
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
pub(crate) struct Contents {
    pub variant: RuleSet,
    /// The strategies end in tables of this many men.
    pub table_men: u32,
    pub claims: Vec<Claim>,
}

impl Contents {
    /// What is claimed of a position, whatever its counters.
    pub fn bounds(&self, state: &State) -> Bounds {
        let claim = self.claims.iter().find(|claim| claim.position.state() == state);
        claim.map_or(Bounds::UNKNOWN, |claim| claim.bounds)
    }
}

/// Its header has been read and checked. Each block is checked whenever it is read.
pub(crate) struct Certificate {
    pub contents: Contents,
    pub entry_count: usize,
    pub(super) file: Box<dyn StoredFile>,
    pub(super) header_length: u64,
}

/// Why a rule set has no certificates.
#[derive(Debug, thiserror::Error)]
#[error("{0} is too large to solve")]
pub(crate) struct NoProofs(RuleSet);

impl Certificate {
    /// The rule sets whose positions fit a [`Key`].
    pub const VARIANTS: [Variant; 3] = [Variant::Huffing, Variant::Forced, Variant::Forward];

    pub fn supports(variant: RuleSet) -> Result<(), NoProofs> {
        if Certificate::VARIANTS.iter().any(|&known| variant == known) {
            Ok(())
        } else {
            Err(NoProofs(variant))
        }
    }

    /// What the proof of a rule set's start is called, beside its tables.
    pub fn file_name(variant: RuleSet) -> String {
        format!("{variant}.proof")
    }

    /// Opens the proof of a rule set's start.
    pub fn open(storage: &dyn Storage, variant: RuleSet) -> Result<Certificate, ProofError> {
        Certificate::read(storage.open(&Certificate::file_name(variant))?)
    }

    pub fn read(file: Box<dyn StoredFile>) -> Result<Certificate, ProofError> {
        let (size, mut length) = (file.size(), USUAL_HEADER_BYTES);
        let (contents, entry_count, header_length) = loop {
            match read_header(&file.read(0..length.min(size))?) {
                Err(ProofError::Format(FormatError::Truncated)) if length < size => length *= 8,
                header => break header?,
            }
        };
        let body = size - header_length;
        if entry_count > body || body < body_length(entry_count) {
            return Err(FormatError::Truncated.into());
        } else if body > body_length(entry_count) {
            return Err(FormatError::TooLong.into());
        }
        Ok(Certificate { contents, entry_count: entry_count as usize, file, header_length })
    }

    pub fn block_count(&self) -> usize {
        self.entry_count.div_ceil(BLOCK_ENTRIES)
    }

    fn unchecked_block(&self, number: usize) -> Result<Cow<'_, [u8]>, ProofError> {
        let start = self.header_length + number as u64 * BLOCK_BYTES;
        Ok(self.file.read(start..self.file.size().min(start + BLOCK_BYTES))?)
    }

    pub fn block(&self, number: usize) -> Result<ArrayVec<Entry, BLOCK_ENTRIES>, ProofError> {
        let block = self.unchecked_block(number)?;
        let (entries, checksum) = block.as_chunks();
        if checksum != block_checksum(number, entries) {
            return Err(FormatError::Checksum.into());
        }
        Ok(entries.iter().map(|&bytes| Entry(u128::from_le_bytes(bytes))).collect())
    }

    pub fn find(&self, state: &State) -> Result<Option<Entry>, ProofError> {
        let (key, mut low, mut high) = (Key::of(state), 0, self.block_count());
        while low < high {
            let middle = low.midpoint(high);
            let block = self.unchecked_block(middle)?;
            let last =
                block.as_chunks().0.last().map(|&bytes| Entry(u128::from_le_bytes(bytes)).key());
            (low, high) = if last < Some(key) { (middle + 1, high) } else { (low, middle) };
        }
        // Damage on the way can only have led here through one of the two blocks at the boundary.
        for number in (low.saturating_sub(1)..self.block_count().min(low + 1)).rev() {
            if let Some(&entry) = self.block(number)?.iter().find(|entry| entry.key() == key) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

pub(super) fn body_length(entry_count: u64) -> u64 {
    entry_count * ENTRY_BYTES as u64
        + entry_count.div_ceil(BLOCK_ENTRIES as u64) * CHECKSUM_BYTES as u64
}

/// Seeded with the block's number, so that a block in the wrong place fails too.
pub(super) fn block_checksum(number: usize, entries: &[[u8; ENTRY_BYTES]]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(entries.as_flattened());
    hasher.finalize().to_le_bytes()
}

/// The contents, the number of entries, and the header's length.
fn read_header(bytes: &[u8]) -> Result<(Contents, u64, u64), ProofError> {
    let mut rest = bytes;
    let (header, [table_men]) = (FORMAT.read_header(&mut rest)?, take(&mut rest)?);
    let entry_count = u64::from_le_bytes(take(&mut rest)?);
    let mut claims = Vec::new();
    for _ in 0..u32::from_le_bytes(take(&mut rest)?) {
        let [least, most, length] = take(&mut rest)?;
        claims.push((least, most, rest.split_off(..length.into()).ok_or(FormatError::Truncated)?));
    }
    let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
    if u32::from_le_bytes(take(&mut rest)?) != checksum {
        return Err(FormatError::Checksum.into());
    }
    let variant = header
        .built_in()
        .filter(|&variant| Certificate::supports(variant).is_ok())
        .ok_or(ProofError::RuleSet)?;
    let claims = claims.into_iter().zip(1..).map(|((least, most, fen), number)| {
        read_claim(variant, least, most, fen).ok_or(ProofError::Claim(number))
    });
    let claims = claims.collect::<Result<_, _>>()?;
    Ok((
        Contents { variant, table_men: table_men.into(), claims },
        entry_count,
        (bytes.len() - rest.len()) as u64,
    ))
}

fn read_claim(variant: RuleSet, least: u8, most: u8, fen: &[u8]) -> Option<Claim> {
    let (least, most) = (*VALUES.get(usize::from(least))?, *VALUES.get(usize::from(most))?);
    let position = variant.parse_fen(str::from_utf8(fen).ok()?).ok()?;
    (least <= most).then_some(Claim { position, bounds: Bounds { least, most } })
}
