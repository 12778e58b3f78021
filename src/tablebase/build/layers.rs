//! The layers from one man up: solving or loading the next, and which of them stay in memory.

use anyhow::Result;

use super::layer::{Layer, Pair};
use super::moves::MoveMaker;
use super::needs::Footprint;
use super::pack::{OnProgress, SolvedLayer};
use super::quiet;
use super::scratch::Scratch;
use super::sweeps::CodeFile;
use super::sweeps::{self};
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::tablebase::format::{BLOCK_CHUNKS, held};
use crate::tablebase::format::{GROUP_BLOCKS, TableFile};
use crate::tablebase::index::Index;

/// With fewer men a layout is too short to be worth a read from disk, so such layers go there last.
const LONG_LAYOUT_MEN: u32 = 12;
/// The part of a layer's solving that its captures take.
const CAPTURES_SHARE: f64 = 0.2;

pub(super) struct LayerStack<'a> {
    rules: Rules,
    scratch: &'a Scratch,
    /// The bytes that may be in memory at once.
    memory: u64,
    layers: Vec<Layer>,
}

impl<'a> LayerStack<'a> {
    pub fn new(rules: Rules, scratch: &'a Scratch, memory: u64) -> LayerStack<'a> {
        LayerStack { rules, scratch, memory, layers: Vec::new() }
    }

    pub fn last(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    /// Adds the next layer from a checkpoint, or else from its file of values.
    pub fn load(&mut self, index: &Index, file: &TableFile) -> Result<()> {
        let footprint = Footprint::of_loading(index, rayon::current_num_threads());
        let is_in_memory = self.make_room_for_layer(index, &footprint)?;
        let layer = match Layer::restore(index, self.scratch) {
            Some(mut layer) if is_in_memory => layer.bring_into_memory().map(|()| layer)?,
            Some(layer) => layer,
            None => self.layer_of_captures(index, is_in_memory, Some(file))?,
        };
        self.layers.push(layer);
        self.save_last()
    }

    /// Solves the next layer, and lets `use_solution` see the result. If it `is_kept`, it is added too.
    /// Says whether that worked: it does not if a checkpoint held the result, and it must be loaded.
    pub fn solve(
        &mut self,
        index: &Index,
        is_kept: bool,
        on_progress: OnProgress<'_>,
        use_solution: &dyn Fn(&dyn SolvedLayer) -> Result<()>,
    ) -> Result<bool> {
        let smaller = self.layers.last().map(|layer| &layer.index);
        let footprint =
            Footprint::of_solving(self.rules, index, smaller, rayon::current_num_threads());
        let on_progress =
            &|fraction| on_progress(CAPTURES_SHARE + (1.0 - CAPTURES_SHARE) * fraction);
        let (solution, layer): (Box<dyn SolvedLayer>, _) = if quiet::suits(self.rules) {
            let is_in_memory = self.make_room_for_layer(index, &footprint)?;
            let mut layer = self.layer_of_captures(index, is_in_memory, None)?;
            tracing::debug!(men = index.men, is_in_memory, "captures");
            let room = self.make_room_for_solver(&footprint, layer.bytes_in_memory())?;
            let solution = quiet::solve(self.rules, &mut layer, is_kept, room, on_progress)?;
            (Box::new(solution), is_kept.then_some(layer))
        } else if let Some(codes) = CodeFile::restore(self.rules, index, self.scratch) {
            (Box::new(codes), None)
        } else {
            self.make_room_for_solver(&footprint, 0)?;
            let (planes, codes) =
                sweeps::solve(self.rules, index, &self.layers, self.scratch, on_progress)?;
            let layer = is_kept.then(|| {
                let is_in_memory = self.make_room_for_layer(index, &footprint.in_use())?;
                let mut layer = Layer::new(index, is_in_memory, self.scratch)?;
                planes.fill(&mut layer).map(|()| layer)
            });
            (Box::new(codes), layer.transpose()?)
        };
        tracing::debug!(men = index.men, longest = solution.longest().distance, "solved");
        let is_added = layer.is_some();
        self.layers.extend(layer);
        // The disk takes the checkpoints while the processor packs.
        std::thread::scope(|scope| {
            let saving = scope.spawn(|| solution.save().and_then(|()| self.save_last()));
            let used = use_solution(&*solution);
            used.and(saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        drop(solution);
        self.scratch.remove_codes(index);
        Ok(is_added)
    }

    fn save_last(&mut self) -> Result<()> {
        let last =
            self.layers.last_mut().filter(|layer| self.scratch.has_checkpoints(&layer.index));
        last.map_or(Ok(()), |layer| layer.save(self.scratch))
    }

    /// Says whether the next layer is to be in memory.
    fn make_room_for_layer(&mut self, index: &Index, footprint: &Footprint) -> Result<bool> {
        let is_short = |layer: &&Layer| layer.index.men < LONG_LAYOUT_MEN;
        let short: u64 = self.layers.iter().filter(is_short).map(Layer::bytes_in_memory).sum();
        let (room, bytes) = (self.memory.saturating_sub(footprint.overhead), Layer::bytes(index));
        let is_in_memory = bytes + short + footprint.least <= room;
        self.shrink_to(room - bytes * u64::from(is_in_memory), self.layers.len())?;
        Ok(is_in_memory)
    }

    /// Returns the memory that the solver may take.
    fn make_room_for_solver(&mut self, footprint: &Footprint, layer_bytes: u64) -> Result<u64> {
        let room =
            self.memory.saturating_sub(footprint.overhead + layer_bytes + footprint.after_huff);
        let others = self.layers.len() - usize::from(footprint.after_huff > 0);
        let held = self.shrink_to(room.saturating_sub(footprint.least), others)?;
        self.layers[others..].iter_mut().try_for_each(Layer::bring_into_memory)?;
        Ok(room - held)
    }

    /// Moves layers among the first `count` to disk until they take at most `bytes`. Returns what they take.
    fn shrink_to(&mut self, bytes: u64, count: usize) -> Result<u64> {
        let layers = &mut self.layers[..count];
        let mut held: u64 = layers.iter().map(Layer::bytes_in_memory).sum();
        let (short, long) = layers.split_at_mut(count.min(LONG_LAYOUT_MEN as usize - 1));
        // Of the long ones, the latest are read the most.
        for layer in long.iter_mut().chain(short.iter_mut().rev()) {
            if held > bytes {
                held -= layer.bytes_in_memory();
                layer.move_to_disk(self.scratch)?;
            }
        }
        Ok(held)
    }

    /// The next layer with the value of each position's best capture, a loss where it has none, and
    /// raised by the values that are `stored`.
    fn layer_of_captures(
        &self,
        index: &Index,
        is_in_memory: bool,
        stored: Option<&TableFile>,
    ) -> Result<Layer> {
        let mut layer = Layer::new(index, is_in_memory, self.scratch)?;
        layer.update_batches(&|first, batch| {
            let mut mover = MoveMaker::default();
            for (number, best) in (first..).zip(batch.chunks_mut(index.layout_words())) {
                mover.make_captures(self.rules, &index.layout(number), &self.layers, best)?;
            }
            stored.map_or(Ok(()), |file| self.unpack(index, file, first, batch))
        })?;
        Ok(layer)
    }

    fn unpack(
        &self,
        index: &Index,
        file: &TableFile,
        first_layout: usize,
        batch: &mut [Pair],
    ) -> Result<()> {
        let layout_words = index.layout_words();
        for first_colouring in index.first_colourings() {
            let first = index.chunk_number(first_layout, first_colouring);
            let wanted = first..first + batch.len() / layout_words;
            let blocks = wanted.start / BLOCK_CHUNKS..wanted.end.div_ceil(BLOCK_CHUNKS);
            let mut group = file.group(blocks.start / GROUP_BLOCKS)?;
            for block in blocks.clone() {
                if block % GROUP_BLOCKS == 0 && block > blocks.start {
                    group = file.group(block / GROUP_BLOCKS)?;
                }
                let mut reader = group.block(block)?;
                for number in block * BLOCK_CHUNKS..wanted.end.min((block + 1) * BLOCK_CHUNKS) {
                    let chunk = vectorized(
                        #[inline(always)]
                        || index.chunk(number),
                    );
                    let values = reader.read_values(&chunk, &held(self.rules, index, &chunk));
                    // A block may begin in the batch before.
                    let Some(place) = number.checked_sub(first) else { continue };
                    let pairs = &mut batch[place * layout_words..][..layout_words]
                        [first_colouring as usize / 64..];
                    for (pair, (wins, losses)) in
                        pairs.iter_mut().zip(values.wins.0.iter().zip(values.losses.0))
                    {
                        *pair = [pair[0] | wins, pair[1] | !losses];
                    }
                }
            }
        }
        Ok(())
    }
}
