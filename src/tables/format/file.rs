//! A file's frame: its header, its groups of blocks, and the checksums over both.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::block::{BLOCK_CHUNKS, BlockWalk};
use super::coder::Decoder;
use super::model::Model;
use crate::board::Bitboard;
use crate::rules::{Capturing, Variant};
use crate::system::vectorized;
use crate::tables::chunk::Chunk;
use crate::tables::error::{DISTANCES_EXTENSION, Fault, TableError};
use crate::tables::index::Index;
use crate::tables::mask::Mask;
use crate::tables::value::Values;

const MAGIC: &[u8; 8] = b"ALQTABLE";
const VERSION: u16 = 1;
/// Blocks under one checksum and one offset.
pub(super) const GROUP_BLOCKS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tables) enum Content {
    Values,
    Distances,
}

impl Content {
    pub(super) fn last_symbol(self) -> u8 {
        match self {
            Content::Values => 2,
            Content::Distances => u8::MAX,
        }
    }
}

/// A win that needs the most turns to remove a man.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::tables) struct Longest {
    pub distance: u16,
    pub us: Bitboard,
    pub them: Bitboard,
}

/// Which file of a set this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tables) struct Identity {
    pub variant: Variant,
    pub men: u32,
    pub content: Content,
}

impl Identity {
    pub fn path(self, folder: &Path) -> PathBuf {
        let extension = match self.content {
            Content::Values => "values",
            Content::Distances => DISTANCES_EXTENSION,
        };
        folder.join(format!("{}-{:02}.{extension}", self.variant, self.men))
    }

    fn to_bytes(self) -> [u8; 10] {
        let mut bytes = [0; 10];
        bytes[..8].copy_from_slice(&self.variant.padded_name());
        (bytes[8], bytes[9]) = (self.men as u8, self.content as u8);
        bytes
    }

    /// The positions of a chunk that a file of values holds.
    #[inline(always)]
    pub fn held(self, index: &Index, chunk: &Chunk) -> Mask {
        match self.variant.rules().capturing {
            Capturing::Compulsory => index.colourings() & !chunk.with_capture(),
            Capturing::Huffing => index.colourings(),
        }
    }
}

impl Index {
    pub fn block_count(&self) -> usize {
        self.chunk_count().div_ceil(BLOCK_CHUNKS)
    }

    pub fn block_chunks(&self, block: usize) -> std::ops::Range<usize> {
        block * BLOCK_CHUNKS..self.chunk_count().min((block + 1) * BLOCK_CHUNKS)
    }
}

/// Seeded with the group's number, so that a group in the wrong place fails too.
fn group_checksum(group: usize, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(group as u32);
    hasher.update(bytes);
    hasher.finalize()
}

/// A group's bytes and their checksum.
pub(super) fn assemble_group(group: usize, blocks: &[Vec<u8>]) -> (Vec<u8>, u32) {
    let mut bytes = Vec::new();
    for block in blocks {
        bytes.extend(std::iter::repeat_n(u8::MAX, block.len() / 255));
        bytes.push((block.len() % 255) as u8);
        bytes.extend(block);
    }
    bytes.shrink_to_fit();
    let checksum = group_checksum(group, &bytes);
    (bytes, checksum)
}

/// The header, then the groups.
pub(super) fn assemble(
    identity: Identity,
    longest: Longest,
    model: &Model,
    groups: Vec<(Vec<u8>, u32)>,
) -> Vec<Vec<u8>> {
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), &identity.to_bytes()].concat();
    header.extend(longest.distance.to_le_bytes());
    header.extend([longest.us, longest.them].iter().flat_map(|men| men.0.to_le_bytes()));
    header.extend(model.to_bytes());
    let mut end = 0;
    for (bytes, checksum) in &groups {
        end += bytes.len() as u64;
        header.extend(end.to_le_bytes());
        header.extend(checksum.to_le_bytes());
    }
    header.extend(crc32fast::hash(&header).to_le_bytes());
    [header].into_iter().chain(groups.into_iter().map(|(bytes, _)| bytes)).collect()
}

/// Where a group ends, counted from the end of the header, and its checksum.
type GroupEntry = [u8; 12];

/// An open file whose header has been checked. Each group is checked whenever it is read.
pub(in crate::tables) struct TableFile {
    pub identity: Identity,
    pub longest: Longest,
    path: PathBuf,
    bytes: Mmap,
    model: Model,
    entries: std::ops::Range<usize>,
}

impl TableFile {
    pub fn open(folder: &Path, identity: Identity, index: &Index) -> Result<TableFile, TableError> {
        let path = identity.path(folder);
        TableFile::read_header(path.clone(), identity, index).map_err(|fault| fault.at(path))
    }

    fn read_header(path: PathBuf, identity: Identity, index: &Index) -> Result<TableFile, Fault> {
        if !path.metadata()?.is_file() {
            return Err(Fault::NotATable);
        }
        // SAFETY: sound while nobody rewrites the file in place, and a build only ever renames a
        // new file over it. Mapping lets engines share one copy, and read only what they probe.
        let bytes = unsafe { Mmap::map(&File::open(&path)?) }?;
        let mut rest = &bytes[..];
        if rest.split_off(..MAGIC.len()) != Some(MAGIC) {
            return Err(if MAGIC.starts_with(&bytes) {
                Fault::Truncated
            } else {
                Fault::NotATable
            });
        }
        match u16::from_le_bytes(take(&mut rest)?) {
            VERSION => {}
            version => return Err(Fault::Version(version)),
        }
        if take(&mut rest)? != identity.to_bytes() {
            return Err(Fault::Foreign);
        }
        let distance = u16::from_le_bytes(take(&mut rest)?);
        let [us, them] = [take(&mut rest)?, take(&mut rest)?].map(u64::from_le_bytes).map(Bitboard);
        let model =
            Model::read(identity.content.last_symbol(), &mut rest).ok_or(Fault::Truncated)?;
        let start = bytes.len() - rest.len();
        let entries =
            start..start + index.block_count().div_ceil(GROUP_BLOCKS) * size_of::<GroupEntry>();
        rest.split_off(..entries.len()).ok_or(Fault::Truncated)?;
        if u32::from_le_bytes(take(&mut rest)?) != crc32fast::hash(&bytes[..entries.end]) {
            return Err(Fault::Checksum);
        }
        let found = rest.len() as u64;
        let file = TableFile {
            identity,
            longest: Longest { distance, us, them },
            path,
            bytes,
            model,
            entries,
        };
        match found.cmp(&file.entry(file.group_count() - 1).0) {
            std::cmp::Ordering::Less => Err(Fault::Truncated),
            std::cmp::Ordering::Equal => Ok(file),
            std::cmp::Ordering::Greater => Err(Fault::TooLong),
        }
    }

    pub fn byte_length(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn is_at(&self, error: &TableError) -> bool {
        self.path == error.path
    }

    pub fn error(&self, fault: Fault) -> TableError {
        fault.at(self.path.clone())
    }

    pub fn group_count(&self) -> usize {
        self.entries.len() / size_of::<GroupEntry>()
    }

    fn entry(&self, group: usize) -> (u64, u32) {
        let entries: &[GroupEntry] = self.bytes[self.entries.clone()].as_chunks().0;
        let [end @ .., a, b, c, d] = entries[group];
        (u64::from_le_bytes(end), u32::from_le_bytes([a, b, c, d]))
    }

    fn group(&self, group: usize) -> Result<&[u8], TableError> {
        let start = group.checked_sub(1).map_or(0, |before| self.entry(before).0);
        let (end, checksum) = self.entry(group);
        let bytes = self.bytes[self.entries.end + 4..].get(start as usize..end as usize);
        bytes
            .filter(|bytes| group_checksum(group, bytes) == checksum)
            .ok_or_else(|| self.error(Fault::Checksum))
    }

    pub fn check_checksums(&self) -> Result<(), TableError> {
        (0..self.group_count()).try_for_each(|group| self.group(group).map(drop))
    }

    /// The coded bytes of each block of a group.
    fn coded_blocks(&self, group: usize) -> Result<impl Iterator<Item = &[u8]>, TableError> {
        let mut rest = self.group(group)?;
        Ok(std::iter::from_fn(move || {
            let full = rest.iter().position(|&byte| byte != u8::MAX)?;
            let length = 255 * full + usize::from(*rest.split_off(..=full)?.last()?);
            rest.split_off(..length)
        }))
    }

    fn reader<'a>(&'a self, bytes: &'a [u8]) -> BlockReader<'a> {
        BlockReader { model: &self.model, decoder: Decoder::new(bytes), walk: BlockWalk::new() }
    }

    pub fn block(&self, block: usize) -> Result<BlockReader<'_>, TableError> {
        let bytes = self.coded_blocks(block / GROUP_BLOCKS)?.nth(block % GROUP_BLOCKS);
        Ok(self.reader(bytes.ok_or_else(|| self.error(Fault::Truncated))?))
    }

    /// Each block of a group, with its number in the file.
    pub fn blocks(
        &self,
        group: usize,
    ) -> Result<impl Iterator<Item = (usize, BlockReader<'_>)>, TableError> {
        Ok((group * GROUP_BLOCKS..).zip(self.coded_blocks(group)?.map(|bytes| self.reader(bytes))))
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Fault> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(Fault::Truncated)?;
    *bytes = rest;
    Ok(*taken)
}

/// Unpacks a block's chunks, which must be asked for in order.
pub(in crate::tables) struct BlockReader<'a> {
    model: &'a Model,
    decoder: Decoder<'a>,
    walk: BlockWalk,
}

impl BlockReader<'_> {
    /// Calls `visit` with the colouring and symbol of each of the `coded` positions.
    pub fn read(&mut self, chunk: &Chunk, coded: &Mask, mut visit: impl FnMut(usize, u8)) {
        vectorized(
            #[inline(always)]
            || {
                self.walk.chunk(
                    chunk,
                    coded,
                    #[inline(always)]
                    |features, colouring| {
                        let symbol = self.model.decode(&mut self.decoder, features);
                        visit(colouring, symbol);
                        symbol
                    },
                );
            },
        );
    }

    /// The stored values of the `held` positions; the others come as losses.
    pub fn read_values(&mut self, chunk: &Chunk, held: &Mask) -> Values {
        let (mut wins, mut unbeaten) = (Mask::EMPTY, Mask::EMPTY);
        self.read(chunk, held, |colouring, symbol| {
            if symbol > 0 {
                unbeaten.insert_if(colouring, true);
                wins.insert_if(colouring, symbol > 1);
            }
        });
        Values { wins, losses: !unbeaten }
    }
}
