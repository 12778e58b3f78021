//! Table files, as docs/formats/table-format.md specifies them.
//!
//! Here is a file's frame: its header, its groups of blocks, and the checksums over both. Within a
//! block, `features` describes each position, and `model` predicts and decodes its symbol. In a
//! hunt's files, `hunt` takes the place of `features`.

mod features;
pub(super) mod hunt;
mod model;
#[cfg(feature = "cli")]
pub(super) mod writer;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::error::{TableFault, TablebaseError};
use super::hunt_index::{BLOCK_WORDS, HuntIndex, MaterialIndex};
use super::index::{Chunk, Index};
use super::mask::Mask;
use super::name::{Content, TableName};
use super::value::Value;
use crate::board::Bitboard;
use crate::rules::{RuleSet, Side, State};
use crate::simd::vectorized;
use crate::storage::{Format, FormatError, Header, Storage, StoredFile, take};
pub(super) use features::{
    BLOCK_CHUNKS, BlockWalk, FeatureExtractor, LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE,
    held,
};
use hunt::{BlockDistances, BlockValues, MOST_BLOCK_WORDS, walk_distances, walk_values};
use model::{Decoder, SymbolModel};

const FORMAT: Format = Format { magic: b"ALQTABLE", noun: "an Alquerque table", latest_version: 3 };
const HUNT_VERSION: u16 = 3;
/// The header's fields before the model, at most.
const FIXED_BYTES: u64 = 39;
/// Blocks under one checksum and one offset.
pub(super) const GROUP_BLOCKS: usize = 64;

impl Content {
    pub fn last_symbol(self) -> u8 {
        match self {
            Content::Values => 2,
            Content::Distances => u8::MAX,
        }
    }
}

/// A win that needs the most turns to remove a man.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LongestWin {
    pub distance: u16,
    pub state: State,
    /// Whether it is known that no loss lasts a turn more. Only a hunt's files say.
    pub outlasts_losses: bool,
}

impl LongestWin {
    /// Where no win takes a step.
    pub const NONE: LongestWin = LongestWin {
        distance: 0,
        state: State::unmarked(Bitboard::EMPTY, Bitboard::EMPTY, Side::White),
        outlasts_losses: false,
    };

    pub fn new(distance: u32, state: State) -> LongestWin {
        LongestWin { distance: distance.try_into().unwrap_or(u16::MAX), state, ..LongestWin::NONE }
    }
}

/// Which file of a set this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TableId {
    pub rule_set: RuleSet,
    pub men: u32,
    pub content: Content,
}

impl TableId {
    pub fn file_name(self) -> String {
        let TableId { rule_set, men, content } = self;
        TableName { rule_set: &rule_set.to_string(), men, content }.to_string()
    }

    /// A hunt's tables outlast a change of its limits, which are best found from them.
    fn header(self) -> Header {
        if self.rule_set.rules().is_hunt() {
            let rule_set = self.rule_set.fingerprint_without_draws().to_le_bytes();
            Header { version: HUNT_VERSION, rule_set }
        } else {
            Header::of(self.rule_set)
        }
    }
}

impl HuntIndex {
    /// With men in hand, a turn or two makes a placement, so no distance is stored.
    pub fn group_count(&self, content: Content) -> usize {
        let is_stored =
            |index: &&MaterialIndex| content == Content::Values || index.material.can_repeat();
        self.materials.iter().filter(is_stored).map(MaterialIndex::group_count).sum()
    }
}

impl Index {
    pub fn block_count(&self) -> usize {
        self.chunk_count().div_ceil(BLOCK_CHUNKS)
    }

    pub fn group_count(&self) -> usize {
        self.block_count().div_ceil(GROUP_BLOCKS)
    }

    pub fn block_chunks(&self, block: usize) -> Range<usize> {
        block * BLOCK_CHUNKS..self.chunk_count().min((block + 1) * BLOCK_CHUNKS)
    }

    pub fn group_blocks(&self, group: usize) -> Range<usize> {
        group * GROUP_BLOCKS..self.block_count().min((group + 1) * GROUP_BLOCKS)
    }
}

/// Seeded with the group's number, so that a group in the wrong place fails too.
fn group_checksum(group: usize, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(group as u32);
    hasher.update(bytes);
    hasher.finalize()
}

/// For each group the header has where it ends, counted from the first one's start, and its checksum.
const ENTRY_BYTES: u64 = 12;

/// An open file. Each group is checked whenever it is read.
pub(super) struct TableFile {
    pub identity: TableId,
    group_count: usize,
    location: String,
    pub file: Box<dyn StoredFile>,
    header: OnceLock<TableHeader>,
}

struct TableHeader {
    longest: LongestWin,
    model: SymbolModel,
    entries_start: u64,
    groups_start: u64,
}

impl TableFile {
    /// Checks the header too, unless the file is remote.
    pub fn open(
        storage: &dyn Storage,
        identity: TableId,
        group_count: usize,
    ) -> Result<TableFile, TablebaseError> {
        let name = identity.file_name();
        let location = storage.locate(&name);
        let file = storage.open(&name).map_err(|error| TablebaseError::new(&location, error))?;
        let table = TableFile { identity, group_count, location, file, header: OnceLock::new() };
        if !table.file.is_remote() {
            table.header()?;
        }
        Ok(table)
    }

    fn header(&self) -> Result<&TableHeader, TablebaseError> {
        if let Some(header) = self.header.get() {
            return Ok(header);
        }
        let header = self.read_header().map_err(|cause| self.error(cause))?;
        Ok(self.header.get_or_init(|| header))
    }

    fn read_header(&self) -> Result<TableHeader, TableFault> {
        let (TableId { men, content, .. }, expected) = (self.identity, self.identity.header());
        let most = FIXED_BYTES + SymbolModel::max_bytes(content.last_symbol()) as u64;
        let bytes = self.file.read(0..most.min(self.file.size()))?;
        let mut rest = &bytes[..];
        let (header, subject) = (FORMAT.read_header(&mut rest)?, take(&mut rest)?);
        if header != expected && header.version > 1 && expected.version > 1 {
            return Err(TableFault::OtherRules);
        } else if header != expected || subject != [men as u8, content as u8] {
            return Err(TableFault::Misnamed);
        }
        let distance = u16::from_le_bytes(take(&mut rest)?);
        let [us, them] = [take(&mut rest)?, take(&mut rest)?].map(u64::from_le_bytes).map(Bitboard);
        let [flags] = if header.version == HUNT_VERSION { take(&mut rest)? } else { [0] };
        let state = State::unmarked(us, them, Side::BOTH[usize::from(flags & 1)]);
        let model =
            SymbolModel::read(content.last_symbol(), &mut rest).ok_or(FormatError::Truncated)?;
        let entries_start = (bytes.len() - rest.len()) as u64;
        let groups_start = entries_start + self.group_count as u64 * ENTRY_BYTES + 4;
        if !self.file.is_remote() {
            self.check_header(groups_start)?;
        }
        Ok(TableHeader {
            longest: LongestWin { distance, state, outlasts_losses: flags & 2 != 0 },
            model,
            entries_start,
            groups_start,
        })
    }

    fn check_header(&self, length: u64) -> Result<(), FormatError> {
        let bytes = self.file.read(0..length)?;
        let (summed, checksum) = bytes.split_last_chunk().ok_or(FormatError::Truncated)?;
        if crc32fast::hash(summed).to_le_bytes() != *checksum {
            return Err(FormatError::Checksum);
        }
        let (last_entry, _) = take_entry(&mut &summed[summed.len() - ENTRY_BYTES as usize..])?;
        let last_end = if self.group_count == 0 { 0 } else { last_entry };
        match (self.file.size() - length).cmp(&last_end) {
            std::cmp::Ordering::Less => Err(FormatError::Truncated),
            std::cmp::Ordering::Equal => Ok(()),
            std::cmp::Ordering::Greater => Err(FormatError::TooLong),
        }
    }

    pub fn is_remote(&self) -> bool {
        self.file.is_remote()
    }

    pub fn longest(&self) -> Result<LongestWin, TablebaseError> {
        Ok(self.header()?.longest)
    }

    pub fn model(&self) -> Result<&SymbolModel, TablebaseError> {
        Ok(&self.header()?.model)
    }

    pub fn size(&self) -> u64 {
        self.file.size()
    }

    pub fn is_at(&self, error: &TablebaseError) -> bool {
        self.location == error.location
    }

    pub fn error(&self, cause: impl Into<TableFault>) -> TablebaseError {
        TablebaseError::new(&self.location, cause)
    }

    /// Reads the whole file, to see that every checksum holds.
    pub fn check_groups(&self) -> Result<(), TablebaseError> {
        (0..self.group_count).try_for_each(|number| self.group(number).map(drop))
    }

    pub fn group(&self, number: usize) -> Result<Group<'_>, TablebaseError> {
        let header = self.header()?;
        let bytes = self.group_bytes(header, number).map_err(|error| self.error(error))?;
        Ok(Group { file: self, model: &header.model, bytes })
    }

    fn group_bytes(
        &self,
        header: &TableHeader,
        number: usize,
    ) -> Result<Cow<'_, [u8]>, FormatError> {
        let [first, end] = [number.saturating_sub(1), number + 1]
            .map(|entry| header.entries_start + entry as u64 * ENTRY_BYTES);
        let entries = self.file.read(first..end)?;
        let mut entries = &entries[..];
        let start = if number == 0 { 0 } else { take_entry(&mut entries)?.0 };
        let (end, checksum) = take_entry(&mut entries)?;
        if start > end || end > self.file.size().saturating_sub(header.groups_start) {
            return Err(FormatError::Checksum);
        }
        let bytes = self.file.read(header.groups_start + start..header.groups_start + end)?;
        if group_checksum(number, &bytes) == checksum {
            Ok(bytes)
        } else {
            Err(FormatError::Checksum)
        }
    }
}

fn take_entry(bytes: &mut &[u8]) -> Result<(u64, u32), FormatError> {
    Ok((u64::from_le_bytes(take(bytes)?), u32::from_le_bytes(take(bytes)?)))
}

/// The coded bytes of a group, whose checksum holds.
pub(super) struct Group<'a> {
    file: &'a TableFile,
    model: &'a SymbolModel,
    bytes: Cow<'a, [u8]>,
}

impl Group<'_> {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockReader<'_>> {
        self.coded_blocks().map(|bytes| self.reader(bytes))
    }

    /// `block` is its number in the file.
    pub fn block(&self, block: usize) -> Result<BlockReader<'_>, TablebaseError> {
        Ok(self.reader(self.coded_block(block)?))
    }

    /// The values of a hunt's chunks that begin within some words, from the first of a block on.
    pub fn hunt_values(
        &self,
        index: &MaterialIndex,
        words: Range<usize>,
    ) -> Result<BlockValues, TablebaseError> {
        let mut decoder = Decoder::new(self.coded_block(words.start / BLOCK_WORDS)?);
        let mut values = [[0; MOST_BLOCK_WORDS]; 2];
        walk_values(
            index,
            index.runs(words),
            &mut values,
            #[inline(always)]
            |features, _| self.model.decode(&mut decoder, features),
        );
        Ok(values)
    }

    /// The same for the distances of those that are `lost`.
    pub fn hunt_distances(
        &self,
        index: &MaterialIndex,
        words: Range<usize>,
        lost: &[u64],
    ) -> Result<BlockDistances, TablebaseError> {
        let mut decoder = Decoder::new(self.coded_block(words.start / BLOCK_WORDS)?);
        let mut distances = [0; 64 * MOST_BLOCK_WORDS];
        walk_distances(
            index,
            index.runs(words),
            lost,
            &mut distances,
            #[inline(always)]
            |features, _| self.model.decode(&mut decoder, features),
        );
        Ok(distances)
    }

    fn coded_block(&self, block: usize) -> Result<&[u8], TablebaseError> {
        let bytes = self.coded_blocks().nth(block % GROUP_BLOCKS);
        bytes.ok_or_else(|| self.file.error(FormatError::Truncated))
    }

    fn coded_blocks(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let full = rest.iter().position(|&byte| byte != u8::MAX)?;
            let length = 255 * full + usize::from(*rest.split_off(..=full)?.last()?);
            rest.split_off(..length)
        })
    }

    fn reader<'a>(&'a self, bytes: &'a [u8]) -> BlockReader<'a> {
        BlockReader {
            model: self.model,
            decoder: Decoder::new(bytes),
            walk: BlockWalk::new(),
            extractor: FeatureExtractor::new(),
        }
    }
}

/// Unpacks a block's chunks, which must be asked for in order.
pub(super) struct BlockReader<'a> {
    model: &'a SymbolModel,
    decoder: Decoder<'a>,
    walk: BlockWalk,
    extractor: FeatureExtractor,
}

impl BlockReader<'_> {
    /// Calls `visit` with the colouring and symbol of each of the `coded` positions.
    pub fn read(&mut self, chunk: &Chunk, coded: &Mask, mut visit: impl FnMut(usize, u8)) {
        vectorized(
            #[inline(always)]
            || {
                self.walk.chunk(
                    &mut self.extractor,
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
    pub fn read_values(&mut self, chunk: &Chunk, held: &Mask) -> ChunkValues {
        let (mut wins, mut unbeaten) = (Mask::EMPTY, Mask::EMPTY);
        self.read(chunk, held, |colouring, symbol| {
            if symbol > 0 {
                unbeaten.insert_if(colouring, true);
                wins.insert_if(colouring, symbol > 1);
            }
        });
        ChunkValues { wins, losses: !unbeaten }
    }
}

/// The values of a chunk's positions. Those in neither mask are drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct ChunkValues {
    pub wins: Mask,
    pub losses: Mask,
}

impl ChunkValues {
    #[inline(always)]
    pub fn get(&self, colouring: usize) -> Value {
        match (self.wins.contains(colouring), self.losses.contains(colouring)) {
            (true, _) => Value::Win,
            (false, true) => Value::Loss,
            (false, false) => Value::Draw,
        }
    }
}
