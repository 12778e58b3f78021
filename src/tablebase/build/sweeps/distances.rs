//! Keeps distances on disk, so that memory needs no room for them: in the order in which they are
//! found, and then in the order in which they are packed.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use crate::rules::Rules;
use crate::tablebase::build::layer::Batches;
use crate::tablebase::build::pack::{CodedChunk, DRAW, SolvedLayer, WIN, loss_code};
use crate::tablebase::build::scratch::{
    CODES, Gaps, Scratch, ScratchFile, places, put_set, take_set,
};
use crate::tablebase::format::LongestWin;
use crate::tablebase::format::{BLOCK_CHUNKS, SHORTEST_STORED_DISTANCE};
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, MASK_WORDS, bits};

/// An entry's offset, length and distance. The length is 0 where there is none.
type LogLink = [u64; 3];

/// These distances all have the code 0, so nothing needs their losses by run.
fn is_dense(distance: u32) -> bool {
    distance <= SHORTEST_STORED_DISTANCE
}

/// The losses of each distance.
///
/// An entry has one batch's losses of one distance: a link to the batch's entry before, then a set
/// for each run. The shortest distances have so many that theirs is the batch's share of a plane.
pub(super) struct LossLog {
    batches: Batches,
    file: ScratchFile,
    /// By batch.
    latest: Vec<LogLink>,
}

/// An entry that is being made.
pub(super) struct NewLosses {
    batches: Batches,
    /// Only one of these is in use: the sets by run, or the words.
    sets: Vec<Gaps>,
    words: Vec<u64>,
}

pub(super) struct LoggedLosses {
    pub distance: u32,
    bytes: Vec<u8>,
}

impl LossLog {
    pub fn new(index: &Index, scratch: &Scratch) -> Result<LossLog> {
        let batches = Batches::of(index);
        Ok(LossLog { batches, file: scratch.temporary()?, latest: vec![[0; 3]; batches.count()] })
    }

    /// Lets `find` list the losses of each batch, given its item of `shares` and a thread's own buffers.
    pub fn add<Share, WordBuffers, T: Send>(
        &mut self,
        distance: u32,
        shares: impl IndexedParallelIterator<Item = Share>,
        make_buffers: impl Fn() -> WordBuffers + Sync,
        find: impl Fn(&mut WordBuffers, Share, &mut NewLosses) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (batches, file) = (self.batches, &self.file);
        let start = || {
            let words = vec![0; batches.words() * usize::from(is_dense(distance))];
            (
                make_buffers(),
                NewLosses { batches, sets: vec![Gaps::default(); batches.runs], words },
            )
        };
        let add = |(buffers, losses): &mut (WordBuffers, NewLosses),
                   (share, latest): (Share, &mut LogLink)| {
            let found = find(buffers, share, losses)?;
            if !losses.is_empty() {
                let mut bytes = bytemuck::bytes_of(latest).to_vec();
                losses.drain_into(&mut bytes);
                *latest = [file.append(&bytes)?, bytes.len() as u64, distance.into()];
            }
            Ok(found)
        };
        shares.zip(&mut self.latest).map_init(start, add).collect()
    }

    /// A batch's entries from the latest back to that of `least_distance`.
    pub fn entries(&self, batch: usize, least_distance: u32) -> Result<Vec<LoggedLosses>> {
        let ([mut offset, mut length, mut distance], mut entries) = (self.latest[batch], vec![]);
        while length > 0 && distance >= least_distance.into() {
            let mut entry =
                LoggedLosses { distance: distance as u32, bytes: vec![0; length as usize] };
            self.file.read(offset, &mut entry.bytes)?;
            [offset, length, distance] =
                bytemuck::pod_read_unaligned::<LogLink>(&entry.bytes[..size_of::<LogLink>()]);
            entries.push(entry);
        }
        Ok(entries)
    }
}

impl NewLosses {
    /// Positions must rise: by their layout's place in the batch, then by colouring.
    #[inline(always)]
    pub fn push(&mut self, layout: usize, colouring: u32) {
        if self.words.is_empty() {
            let (run, place) = self.batches.place(layout, colouring);
            self.sets[run].push(place);
        } else {
            self.words[self.batches.word(layout, colouring)] |= 1 << (colouring % 64);
        }
    }

    fn is_empty(&self) -> bool {
        self.sets.iter().all(Gaps::is_empty) && self.words.iter().all(|&word| word == 0)
    }

    fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        if self.words.is_empty() {
            self.sets.iter_mut().for_each(|set| set.drain_into(bytes));
        }
        bytes.extend(bytemuck::cast_slice::<_, u8>(&self.words));
        self.words.fill(0);
    }
}

impl LoggedLosses {
    /// By run. There are none for a distance whose code is 0.
    pub fn sets(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest =
            if is_dense(self.distance) { &[] } else { &self.bytes[size_of::<LogLink>()..] };
        std::iter::from_fn(move || (!rest.is_empty()).then(|| take_set(&mut rest)))
    }

    /// Adds its positions to the batch's share of a plane.
    pub fn add_to(&self, batches: Batches, words: &mut [u64]) {
        if is_dense(self.distance) {
            for (word, &bytes) in
                words.iter_mut().zip(self.bytes[size_of::<LogLink>()..].as_chunks().0)
            {
                *word |= u64::from_ne_bytes(bytes);
            }
        }
        for (run, set) in self.sets().enumerate() {
            for place in places(set) {
                let (layout, colouring) = batches.position(run, place);
                words[batches.word(layout, colouring)] |= 1 << (colouring % 64);
            }
        }
    }
}

/// A win's distance, then its chunk's number and colouring. The greatest is the first of the longest.
pub(super) type LongestSoFar = Option<(u32, Reverse<(usize, u32)>)>;

/// A record's offset and length.
type Extent = [u64; 2];
/// The room that the longest win takes.
const LONGEST_EXTENTS: usize = 2;

/// The codes of a solved layer, until it is packed.
///
/// Each run has a record: for each code but 0, the code and then the set of places that have it.
/// After the records comes where each lies, and the longest win.
pub(crate) struct CodeFile {
    rules: Rules,
    index: Index,
    file: ScratchFile,
    /// By batch, then by run.
    extents: Vec<Extent>,
    longest: LongestSoFar,
}

impl CodeFile {
    /// Takes the wins and draws from two planes, and the losses from the log. Completes `lost`.
    pub(super) fn collect(
        rules: Rules,
        index: &Index,
        [won, closed]: [&[u64]; 2],
        lost: &mut [u64],
        log: &LossLog,
        longest: LongestSoFar,
        scratch: &Scratch,
    ) -> Result<CodeFile> {
        let (index, batches) = (index.clone(), Batches::of(index));
        let file = scratch.create(&index, CODES)?;
        let mut extents = vec![Extent::default(); batches.count() * batches.runs];
        let shares = lost.par_chunks_mut(batches.words()).zip(extents.par_chunks_mut(batches.runs));
        shares.enumerate().try_for_each_init(Vec::new, |bytes, (batch, (lost, extents))| {
            let entries = log.entries(batch, 1)?;
            entries.iter().for_each(|entry| entry.add_to(batches, lost));
            let own = [won, closed].map(|plane| &plane[batch * batches.words()..][..lost.len()]);
            write_batch(batches, own, &entries, bytes, extents);
            let offset = file.append(bytes)?;
            extents.iter_mut().for_each(|extent| extent[0] += offset);
            anyhow::Ok(())
        })?;
        let (distance, Reverse((chunk, colouring))) = longest.unwrap_or_default();
        let end: [Extent; LONGEST_EXTENTS] =
            [[distance.into(), 0], [chunk as u64, colouring.into()]];
        file.append(bytemuck::cast_slice(&extents))?;
        file.append(bytemuck::bytes_of(&end))?;
        Ok(CodeFile { rules, index, file, extents, longest })
    }

    /// Those that an earlier build finished, if they are still there.
    pub fn restore(rules: Rules, index: &Index, scratch: &Scratch) -> Option<CodeFile> {
        let ((file, length), batches) = (scratch.reopen(index, CODES)?, Batches::of(index));
        let count = batches.count() * batches.runs;
        let mut extents = vec![Extent::default(); count + LONGEST_EXTENTS];
        let tail: &mut [u8] = bytemuck::cast_slice_mut(&mut extents);
        file.read(length.checked_sub(tail.len() as u64)?, tail).ok()?;
        let [[distance, _], [chunk, colouring]] = extents.split_off(count).try_into().ok()?;
        let longest = (distance as u32, Reverse((chunk as usize, colouring as u32)));
        let longest = (distance > 0).then_some(longest);
        Some(CodeFile { rules, index: index.clone(), file, extents, longest })
    }
}

/// A probe tries the captures anyway, so where one is among the best turns the code is 0.
fn write_batch(
    batches: Batches,
    [won, closed]: [&[u64]; 2],
    entries: &[LoggedLosses],
    bytes: &mut Vec<u8>,
    extents: &mut [Extent],
) {
    let mut losses: Vec<_> =
        entries.iter().map(|entry| (loss_code(entry.distance), entry.sets())).collect();
    let (mut set, words) = (Gaps::default(), batches.layout_words);
    bytes.clear();
    for (run, extent) in extents.iter_mut().enumerate() {
        let start = bytes.len();
        for (code, sets) in &mut losses {
            if let Some(set) = sets.next().filter(|set| !set.is_empty()) {
                bytes.push(*code);
                put_set(bytes, set);
            }
        }
        for (code, inversion) in [(WIN, 0), (DRAW, u64::MAX)] {
            for layout in 0..won.len() / words {
                for word in run * MASK_WORDS..words.min((run + 1) * MASK_WORDS) {
                    let (at, (_, first)) =
                        (layout * words + word, batches.place(layout, 64 * word as u32));
                    bits((won[at] ^ inversion) & !closed[at])
                        .for_each(|bit| set.push(first + bit as u32));
                }
            }
            bytes.push(code);
            set.drain_into(bytes);
        }
        *extent = [start as u64, (bytes.len() - start) as u64];
    }
}

impl SolvedLayer for CodeFile {
    fn longest(&self) -> LongestWin {
        self.longest.map_or(LongestWin::NONE, |(distance, Reverse((chunk, colouring)))| {
            LongestWin::new(distance, self.index.chunk(chunk).layout.state(colouring))
        })
    }

    fn read(&self, blocks: Range<usize>) -> Result<Vec<CodedChunk>> {
        let (index, batches) = (&self.index, Batches::of(&self.index));
        let first = blocks.start * BLOCK_CHUNKS;
        let (mut chunks, mut record) = (CodedChunk::blank(self.rules, index, blocks), Vec::new());
        let mut done = 0;
        while done < chunks.len() {
            let (layout, first_colouring) = index.chunk_start(first + done);
            let (batch, run) = (layout / batches.layouts, first_colouring as usize / MASK_BITS);
            let count = (batches.layouts_of(batch).end - layout).min(chunks.len() - done);
            let [offset, length] = self.extents[batch * batches.runs + run];
            record.resize(length as usize, 0);
            self.file.read(offset, &mut record)?;
            let (own, mut rest) = (&mut chunks[done..][..count], &record[..]);
            let [start, end] =
                [0, count].map(|at| batches.place(layout % batches.layouts + at, 0).1);
            while let Some(&code) = rest.split_off_first() {
                let places = places(take_set(&mut rest)).skip_while(|&place| place < start);
                for place in places.take_while(|&place| place < end) {
                    let (at, colouring) = batches.position(0, place - start);
                    own[at].codes[colouring as usize % MASK_BITS] = code;
                }
            }
            done += count;
        }
        Ok(chunks)
    }

    fn save(&self) -> Result<()> {
        self.file.seal()
    }
}
