//! Makes certificates.

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::certificate::{BLOCK_ENTRIES, FORMAT, block_checksum, body_length};
use super::{Certificate, Claim, Contents, Entry, ProofError};
use crate::rules::RuleSet;
use crate::system::write_whole;

impl Certificate {
    /// Of several entries for a position, the strongest and then the quickest serves for all.
    pub fn new(contents: Contents, mut entries: Vec<Entry>) -> io::Result<Certificate> {
        entries.par_sort_unstable_by_key(|entry| {
            (entry.key(), Reverse(entry.promise()), entry.rank())
        });
        entries.dedup_by_key(|entry| entry.key());
        let mut bytes = write_header(&contents, entries.len());
        let header_length = bytes.len() as u64;
        bytes.try_reserve_exact(body_length(entries.len() as u64) as usize)?;
        for (number, entries) in entries.chunks(BLOCK_ENTRIES).enumerate() {
            let start = bytes.len();
            bytes.extend(entries.iter().flat_map(|entry| entry.0.to_le_bytes()));
            bytes.extend(block_checksum(number, bytes[start..].as_chunks().0));
        }
        Ok(Certificate {
            contents,
            entry_count: entries.len(),
            file: Box::new(bytes),
            header_length,
        })
    }

    /// One certificate of all that `parts` show. They have one rule set.
    pub fn merged(variant: RuleSet, parts: &[Certificate]) -> Result<Certificate, ProofError> {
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

    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_whole(path, |out| out.write_all(&self.file.read(0..self.file.size())?))
    }
}

fn write_header(Contents { variant, table_men, claims }: &Contents, entry_count: usize) -> Vec<u8> {
    let mut header = FORMAT.header(*variant);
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
