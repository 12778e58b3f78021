//! A certificate's bytes, as docs/certificates.md specifies them.

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;

use super::{Bounds, Entry, Key, ProofError};
use crate::rules::{Position, State, Variant};
use crate::tables::Value;

const MAGIC: &[u8; 8] = b"ALQPROOF";
const VERSION: u16 = 1;
const NAME_BYTES: usize = 8;
const ENTRY_BYTES: usize = size_of::<Entry>();
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// Entries under one checksum: few, so that a look-up can check all that it relies on.
const BLOCK_ENTRIES: usize = 64;
const BLOCK_BYTES: usize = BLOCK_ENTRIES * ENTRY_BYTES + CHECKSUM_BYTES;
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
    pub variant: Variant,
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
    bytes: Mmap,
    header_length: usize,
}

impl Certificate {
    /// The rule sets whose positions fit a [`Key`].
    pub const VARIANTS: [Variant; 3] = [Variant::Huffing, Variant::Forced, Variant::Forward];

    /// Where a folder of tables keeps the proof of a rule set's start.
    pub fn path_in(folder: &Path, variant: Variant) -> PathBuf {
        folder.join(format!("{variant}.proof"))
    }

    /// Of several entries for a position, the strongest and then the quickest serves for all.
    pub fn new(contents: Contents, mut entries: Vec<Entry>) -> io::Result<Certificate> {
        entries.par_sort_unstable_by_key(|entry| {
            (entry.key(), Reverse(entry.promise()), entry.rank())
        });
        entries.dedup_by_key(|entry| entry.key());
        let header = write_header(&contents, entries.len());
        let mut bytes = MmapMut::map_anon(header.len() + body_length(entries.len()))?;
        let (front, body) = bytes.split_at_mut(header.len());
        front.copy_from_slice(&header);
        let blocks = body.chunks_mut(BLOCK_BYTES).zip(entries.chunks(BLOCK_ENTRIES));
        for (number, (block, entries)) in blocks.enumerate() {
            let (slots, sum) = block.as_chunks_mut::<ENTRY_BYTES>();
            slots.iter_mut().zip(entries).for_each(|(slot, entry)| *slot = entry.0.to_le_bytes());
            sum.copy_from_slice(&block_checksum(number, slots));
        }
        let (entry_count, header_length) = (entries.len(), header.len());
        Ok(Certificate { contents, entry_count, bytes: bytes.make_read_only()?, header_length })
    }

    pub fn open(path: &Path) -> Result<Certificate, ProofError> {
        if !path.metadata()?.is_file() {
            return Err(ProofError::NotACertificate);
        }
        // SAFETY: sound while nobody rewrites the file in place, and `solve` only ever renames a
        // new file over it. Mapping lets an engine start at once, and read only what it looks up.
        let bytes = unsafe { Mmap::map(&File::open(path)?) }?;
        let (contents, entry_count, body) = read_header(&bytes)?;
        if entry_count > body.len() || body.len() < body_length(entry_count) {
            return Err(ProofError::Truncated);
        }
        if body.len() > body_length(entry_count) {
            return Err(ProofError::TooLong);
        }
        let header_length = bytes.len() - body.len();
        Ok(Certificate { contents, entry_count, bytes, header_length })
    }

    /// One certificate of all that `parts` show. They have one rule set.
    pub fn merged(variant: Variant, parts: &[Certificate]) -> Result<Certificate, ProofError> {
        let (mut contents, mut entries) =
            (Contents { variant, table_men: 0, claims: vec![] }, vec![]);
        for part in parts {
            contents.table_men = contents.table_men.max(part.contents.table_men);
            contents.claims.extend(&part.contents.claims);
            for number in 0..part.block_count() {
                entries.extend(part.block(number)?);
            }
        }
        Ok(Certificate::new(contents, entries)?)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn block_count(&self) -> usize {
        self.entry_count.div_ceil(BLOCK_ENTRIES)
    }

    fn unchecked_block(&self, number: usize) -> (&[[u8; ENTRY_BYTES]], &[u8]) {
        let rest = &self.bytes[self.header_length + number * BLOCK_BYTES..];
        rest[..rest.len().min(BLOCK_BYTES)].as_chunks()
    }

    pub fn block(&self, number: usize) -> Result<impl Iterator<Item = Entry>, ProofError> {
        let (entries, checksum) = self.unchecked_block(number);
        if checksum != block_checksum(number, entries) {
            return Err(ProofError::Checksum);
        }
        Ok(entries.iter().map(|&bytes| Entry(u128::from_le_bytes(bytes))))
    }

    pub fn find(&self, state: &State) -> Result<Option<Entry>, ProofError> {
        let (key, mut low, mut high) = (Key::of(state), 0, self.block_count());
        let last_key = |number| -> Option<Key> {
            Some(Entry(u128::from_le_bytes(*self.unchecked_block(number).0.last()?)).key())
        };
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if last_key(middle) < Some(key) { (middle + 1, high) } else { (low, middle) };
        }
        // Damage on the way can only have led here through one of the two blocks at the boundary.
        for number in (low.saturating_sub(1)..self.block_count().min(low + 1)).rev() {
            if let Some(entry) = self.block(number)?.find(|entry| entry.key() == key) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

fn body_length(entry_count: usize) -> usize {
    entry_count * ENTRY_BYTES + entry_count.div_ceil(BLOCK_ENTRIES) * CHECKSUM_BYTES
}

/// Seeded with the block's number, so that a block in the wrong place fails too.
fn block_checksum(number: usize, entries: &[[u8; ENTRY_BYTES]]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(entries.as_flattened());
    hasher.finalize().to_le_bytes()
}

fn write_header(Contents { variant, table_men, claims }: &Contents, entry_count: usize) -> Vec<u8> {
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), &variant.padded_name()].concat();
    header.push(*table_men as u8);
    header.extend((entry_count as u64).to_le_bytes());
    header.extend((claims.len() as u32).to_le_bytes());
    for Claim { position, bounds } in claims {
        let fen = position.to_string();
        header.extend([bounds.least as u8, bounds.most as u8, fen.len() as u8]);
        header.extend(fen.bytes());
    }
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}

/// The contents, the number of entries, and the bytes that follow.
fn read_header(bytes: &[u8]) -> Result<(Contents, usize, &[u8]), ProofError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(ProofError::NotACertificate)?;
    match u16::from_le_bytes(take(&mut rest)?) {
        VERSION => {}
        version => return Err(ProofError::Version(version)),
    }
    let (name, [table_men]) = (take::<NAME_BYTES>(&mut rest)?, take(&mut rest)?);
    let entry_count = u64::from_le_bytes(take(&mut rest)?).try_into().unwrap_or(usize::MAX);
    let mut claims = Vec::new();
    for _ in 0..u32::from_le_bytes(take(&mut rest)?) {
        let [least, most, length] = take(&mut rest)?;
        claims.push((least, most, rest.split_off(..length.into()).ok_or(ProofError::Truncated)?));
    }
    let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
    if u32::from_le_bytes(take(&mut rest)?) != checksum {
        return Err(ProofError::Checksum);
    }
    let is_named = |&variant: &Variant| variant.padded_name() == name;
    let variant = Certificate::VARIANTS.into_iter().find(is_named).ok_or(ProofError::RuleSet)?;
    let claims = claims.into_iter().zip(1..).map(|((least, most, fen), number)| {
        read_claim(variant, least, most, fen).ok_or(ProofError::Claim(number))
    });
    let claims = claims.collect::<Result<_, _>>()?;
    Ok((Contents { variant, table_men: table_men.into(), claims }, entry_count, rest))
}

fn read_claim(variant: Variant, least: u8, most: u8, fen: &[u8]) -> Option<Claim> {
    let (least, most) = (*VALUES.get(usize::from(least))?, *VALUES.get(usize::from(most))?);
    let position = Position::from_fen(variant, str::from_utf8(fen).ok()?).ok()?;
    (least <= most).then_some(Claim { position, bounds: Bounds { least, most } })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ProofError> {
    let (&taken, rest) = bytes.split_first_chunk().ok_or(ProofError::Truncated)?;
    *bytes = rest;
    Ok(taken)
}
