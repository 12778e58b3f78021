//! Looks up the values and distances of positions and their turns.

use std::ops::Neg;
use std::sync::{Mutex, OnceLock};

use super::error::TablebaseError;
use super::format::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE, held};
use super::format::{ChunkValues, GROUP_BLOCKS, LongestWin, TableFile, TableId};
use super::hunt_index::{BLOCK_WORDS, GROUP_WORDS, Material, MaterialIndex};
use super::index::Index;
use super::layer_index::{LayerIndex, table_men};
use super::mask::{MASK_BITS, Mask};
use super::name::Content;
use super::value::Value;
use crate::rules::{Move, RuleSet, Rules, SpillVec, State};
use crate::storage::Storage;
use crate::system::locked;

/// Unpacked chunks that are kept unless more are asked for: about 9 MiB.
const CACHED_CHUNKS: usize = 1 << 15;

/// The files for one number of men.
pub(super) struct LayerFiles {
    pub index: LayerIndex,
    /// The chunk numbers that layers with fewer men take.
    first_chunk: u64,
    pub values: TableFile,
    pub distances: Option<TableFile>,
}

/// One rule set's tables, from the fewest men up to as many as the storage has without a gap.
pub(crate) struct Tablebase {
    pub rule_set: RuleSet,
    pub(super) layers: Vec<LayerFiles>,
    /// Those of the first layer.
    least_men: u32,
    cached_chunks: usize,
    cache: OnceLock<Cache>,
}

impl Tablebase {
    /// Opens what can be used. The errors are those of files that are there and cannot.
    pub fn open(storage: &dyn Storage, rule_set: RuleSet) -> (Tablebase, Vec<TablebaseError>) {
        let (mut layers, mut errors) = (Vec::new(), Vec::<TablebaseError>::new());
        let identity = |men, content| TableId { rule_set, men, content };
        let is_there = |&men: &u32| {
            let file = storage.open(&identity(men, Content::Values).file_name());
            !file.is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
        };
        let men = table_men(rule_set);
        // The smallest is asked for first, so that a web server without it is spared the others.
        let largest = men.clone().filter(is_there).last();
        for index in LayerIndex::up_to(rule_set, largest.unwrap_or(0)) {
            let mut open = |content| match index.open(storage, rule_set, content) {
                Ok(file) => Some(file),
                Err(error) => {
                    // A folder may do without distances altogether, and needs telling only once.
                    let repeats = error.is_missing_distances()
                        && errors.iter().any(TablebaseError::is_missing_distances);
                    errors.extend((!repeats).then_some(error));
                    None
                }
            };
            let Some(values) = open(Content::Values) else { break };
            let distances = open(Content::Distances);
            layers.push(LayerFiles { index, first_chunk: chunk_count(&layers), values, distances });
        }
        let cache = OnceLock::new();
        (
            Tablebase {
                rule_set,
                layers,
                least_men: *men.start(),
                cached_chunks: CACHED_CHUNKS,
                cache,
            },
            errors,
        )
    }

    /// Uses only the tables up to `men`, and keeps up to `bytes` of them unpacked. Returns how many
    /// bytes that can come to.
    pub fn restrict(&mut self, men: u32, bytes: u64) -> u64 {
        self.layers.retain(|layer| layer.index.men() <= men);
        self.cached_chunks = chunk_count(&self.layers).min(bytes / Cache::CHUNK_BYTES) as usize;
        self.cache = OnceLock::new();
        self.cached_chunks as u64 * Cache::CHUNK_BYTES
    }

    pub fn max_men(&self) -> u32 {
        self.layers.last().map_or(0, |layer| layer.index.men())
    }

    /// In a hunt, the materials that can arise, by rising number of men.
    pub fn materials(&self) -> impl Iterator<Item = Material> {
        let indexes = self.layers.iter().flat_map(|layer| match &layer.index {
            LayerIndex::Layouts(_) => &[][..],
            LayerIndex::Materials(index) => &index.materials,
        });
        indexes.map(|index| index.material)
    }

    /// Whether a probe may have to wait for a file.
    pub fn is_remote(&self) -> bool {
        self.layers.iter().any(|layer| layer.values.is_remote())
    }

    /// Whether [`Tablebase::value`] may be asked about this state, and so about all that follow it.
    #[inline(always)]
    pub fn covers(&self, state: &State) -> bool {
        state.men_in_all() <= self.max_men() && (!self.rules().is_hunt() || self.can_arise(state))
    }

    fn can_arise(&self, state: &State) -> bool {
        state.is_decided(self.rules()) || self.material(state).is_some()
    }

    /// The files and the index that have a state of a hunt.
    fn material(&self, state: &State) -> Option<(&LayerFiles, &MaterialIndex)> {
        let layer = self.layers.get(state.men_in_all().checked_sub(self.least_men)? as usize)?;
        let LayerIndex::Materials(index) = &layer.index else { return None };
        Some((layer, index.find(Material::of(state))?))
    }

    /// Stops using the file that `error` names, and whatever depends on it.
    pub fn discard(&mut self, error: &TablebaseError) {
        self.layers
            .truncate(self.layers.iter().take_while(|layer| !layer.values.is_at(error)).count());
        for layer in &mut self.layers {
            layer.distances.take_if(|file| file.is_at(error));
        }
    }

    pub fn rules(&self) -> Rules {
        self.rule_set.rules()
    }

    /// The same for any other state.
    fn layer(&self, state: &State) -> (&LayerFiles, &Index) {
        let layer = &self.layers[state.men_in_all() as usize - 1];
        let LayerIndex::Layouts(index) = &layer.index else { panic!("the tables cover the state") };
        (layer, index)
    }

    /// The exact value for the side to move of a state that the tables cover.
    pub fn value(&self, state: &State) -> Result<Value, TablebaseError> {
        self.value_between(state, Value::Loss, Value::Win)
    }

    /// The value, or the nearer of `least` and `most` if it lies outside them. The closer they are,
    /// the fewer captures are played out.
    pub fn value_between(
        &self,
        state: &State,
        mut least: Value,
        most: Value,
    ) -> Result<Value, TablebaseError> {
        for huff in state.huff_choices() {
            if least < most {
                least = self.unmarked_value(&state.after_huff(self.rules(), huff), least, most)?;
            }
        }
        Ok(least)
    }

    fn unmarked_value(
        &self,
        state: &State,
        mut least: Value,
        most: Value,
    ) -> Result<Value, TablebaseError> {
        let (rules, mut captures) = (self.rules(), SpillVec::new());
        if state.is_decided(rules) {
            return Ok(if state.is_beaten(rules) { least } else { most });
        } else if let Some((layer, index)) = self.material(state) {
            return Ok(self.hunt_value(layer, index, state)?.clamp(least, most));
        }
        state.for_each_capture(rules, state.launch_points(rules), &mut |turn| captures.push(turn));
        captures.sort_unstable_by_key(|turn| std::cmp::Reverse(turn.men_removed()));
        for &capture in captures.iter() {
            least = -self.value_between(&state.after_capture(rules, capture), -most, -least)?;
            if least == most {
                return Ok(most);
            }
        }
        if captures.is_empty() || !rules.must_capture() {
            let layer @ (_, index) = self.layer(state);
            let (number, colouring) = index.chunk_of(state);
            least = self.stored(layer, number, |values| values.get(colouring))?.clamp(least, most);
        }
        Ok(least)
    }

    /// Reads from a chunk. Its block is unpacked that far, unless it was lately.
    pub(super) fn stored<T>(
        &self,
        (LayerFiles { first_chunk, values: file, .. }, index): (&LayerFiles, &Index),
        number: usize,
        read: impl Fn(&ChunkValues) -> T,
    ) -> Result<T, TablebaseError> {
        let cache = self.cache();
        if let Some(found) = cache.read(first_chunk + number as u64, &read) {
            return Ok(found);
        }
        let group = file.group(number / BLOCK_CHUNKS / GROUP_BLOCKS)?;
        let (mut reader, mut values) =
            (group.block(number / BLOCK_CHUNKS)?, ChunkValues::default());
        for number in number - number % BLOCK_CHUNKS..=number {
            let chunk = index.chunk(number);
            values = reader.read_values(&chunk, &held(self.rules(), index, &chunk));
            cache.insert(first_chunk + number as u64, values);
        }
        Ok(read(&values))
    }

    /// A hunt's files have every value as it is, so no capture is played out.
    fn hunt_value(
        &self,
        LayerFiles { first_chunk, values: file, .. }: &LayerFiles,
        index: &MaterialIndex,
        state: &State,
    ) -> Result<Value, TablebaseError> {
        let ((word, slot), cache) = (index.locate(state), self.cache());
        let first_chunk = first_chunk + index.first_group as u64 * GROUP_WORDS as u64;
        if let Some(value) = cache.read(first_chunk + word as u64, |values| values.get(slot)) {
            return Ok(value);
        }
        let words = word - word % BLOCK_WORDS..word + 1;
        let group = file.group(index.first_group + word / GROUP_WORDS)?;
        let [lost, not_won] = group.hunt_values(index, words.clone())?;
        let (mut values, mut at) = (ChunkValues::default(), 0);
        for run in index.runs(words) {
            for word in run.words().step_by(run.stride) {
                let [losses, not_won] =
                    [&lost, &not_won].map(|it| Mask::of(&it[at..][..run.stride]));
                (values, at) = (ChunkValues { wins: !not_won, losses }, at + run.stride);
                cache.insert(first_chunk + word as u64, values);
            }
        }
        Ok(values.get(slot))
    }

    fn cache(&self) -> &Cache {
        self.cache.get_or_init(|| Cache::new(self.cached_chunks))
    }

    /// No win or loss with this many men, at most [`Tablebase::max_men`], has a greater distance.
    pub fn longest_distance(&self, men: u32) -> Result<u32, TablebaseError> {
        let layer = men.checked_sub(self.least_men).map(|layer| &self.layers[layer as usize]);
        let win = layer.map_or(Ok(LongestWin::NONE), |layer| layer.values.longest())?;
        Ok((u32::from(win.distance) + u32::from(!win.outlasts_losses))
            .max(SHORTEST_STORED_DISTANCE))
    }

    /// For a lost state, the turns that the loser can keep all men on the board, up to and including
    /// the one that removes or places a man or that it cannot make. `None` without the file of
    /// distances, or if they are more than it can tell.
    pub fn loss_distance(&self, state: &State) -> Result<Option<u32>, TablebaseError> {
        let rules = self.rules();
        let has_step = state.can_step(rules) && state.may_step(rules, state.launch_points(rules));
        if !has_step || state.is_placing(rules) || state.is_decided(rules) {
            return Ok(Some(1));
        } else if let Some((layer, index)) = self.material(state) {
            return layer.hunt_distance(index, state);
        }
        let layer @ (LayerFiles { distances: Some(file), .. }, index) = self.layer(state) else {
            return Ok(None);
        };
        let (last, wanted) = index.chunk_of(state);
        self.stored(layer, last, |_| ())?;
        let group = file.group(last / BLOCK_CHUNKS / GROUP_BLOCKS)?;
        let (mut reader, mut found) = (group.block(last / BLOCK_CHUNKS)?, 0);
        for number in last - last % BLOCK_CHUNKS..=last {
            let chunk = index.chunk(number);
            let losses = self.stored(layer, number, |values| values.losses)?;
            let coded = losses & held(rules, index, &chunk);
            reader.read(&chunk, &coded, |colouring, symbol| {
                if colouring == wanted {
                    found = symbol;
                }
            });
        }
        let distance = SHORTEST_STORED_DISTANCE + u32::from(found);
        Ok((distance < LONGEST_STORED_DISTANCE).then_some(distance))
    }
}

fn chunk_count(layers: &[LayerFiles]) -> u64 {
    layers.iter().map(|layer| layer.index.chunk_numbers()).sum()
}

impl Index {
    /// The number of a state's chunk, and its colouring within the chunk.
    fn chunk_of(&self, state: &State) -> (usize, usize) {
        let (layout_number, colouring) = self.locate(state.us, state.them);
        (self.chunk_number(layout_number, colouring), colouring as usize % MASK_BITS)
    }
}

impl LayerFiles {
    /// Of a lost state in which the mover has a step.
    fn hunt_distance(
        &self,
        index: &MaterialIndex,
        state: &State,
    ) -> Result<Option<u32>, TablebaseError> {
        if !index.material.can_repeat() {
            return Ok(Some(SHORTEST_STORED_DISTANCE));
        }
        let (Some(file), (word, slot)) = (&self.distances, index.locate(state)) else {
            return Ok(None);
        };
        let (words, group) =
            (word - word % BLOCK_WORDS..word + 1, index.first_group + word / GROUP_WORDS);
        let [lost, _] = self.values.group(group)?.hunt_values(index, words.clone())?;
        let distances = file.group(group)?.hunt_distances(index, words.clone(), &lost)?;
        Ok(Some(distances[64 * (word - index.span(words).start) + slot]))
    }
}

impl Tablebase {
    /// The value of a turn to the side that plays it, if the tables cover where it leads.
    pub fn turn_value(&self, state: &State, turn: Move) -> Result<Option<Value>, TablebaseError> {
        let next = state.after(self.rules(), turn);
        self.covers(&next).then(|| self.value(&next).map(Value::neg)).transpose()
    }

    /// For a turn that wins or loses: the turns until a man is removed or placed, this one
    /// included, when the winner hurries and the loser delays. `None` without the file of distances.
    pub fn turn_distance(
        &self,
        state: &State,
        turn: Move,
        value: Value,
    ) -> Result<Option<u32>, TablebaseError> {
        if turn.is_irreversible() {
            return Ok(Some(1));
        }
        let next = state.after(self.rules(), turn);
        Ok(self.distance(&next, -value)?.map(|turns| turns + 1))
    }

    /// The same for a state, given its value.
    pub fn distance(&self, state: &State, value: Value) -> Result<Option<u32>, TablebaseError> {
        match value {
            Value::Win => self.win_distance(state),
            Value::Draw => Ok(None),
            Value::Loss => self.loss_distance(state),
        }
    }

    /// Only losses have their distance stored: a win's is that of its quickest winning turn.
    fn win_distance(&self, state: &State) -> Result<Option<u32>, TablebaseError> {
        let mut turns = self.moves(state);
        turns.sort_by_key(|turn| !turn.is_irreversible());
        let mut quickest = None;
        for turn in turns {
            if quickest != Some(1) && self.turn_value(state, turn)? == Some(Value::Win) {
                let Some(distance) = self.turn_distance(state, turn, Value::Win)? else {
                    return Ok(None);
                };
                quickest = Some(quickest.unwrap_or(distance).min(distance));
            }
        }
        Ok(quickest)
    }

    /// Of the turns of a covered state: how many lose, and how many there are.
    pub fn count_losing_turns(&self, state: &State) -> Result<(u32, u32), TablebaseError> {
        let (turns, mut losing) = (self.moves(state), 0);
        for &turn in &turns {
            losing += u32::from(self.turn_value(state, turn)? == Some(Value::Loss));
        }
        Ok((losing, turns.len() as u32))
    }

    pub(super) fn moves(&self, state: &State) -> Vec<Move> {
        let mut turns = Vec::new();
        state.for_each_turn(self.rules(), |turn| turns.push(turn));
        turns
    }
}

/// A chunk's number among those of all layers, and its stored values.
type CacheSlot = Mutex<Option<(u64, Box<ChunkValues>)>>;

/// Unpacked chunks, shared by all threads. Each has one slot that it can go in.
struct Cache(Vec<CacheSlot>);

impl Cache {
    /// What a chunk takes, with the allocator's share.
    pub const CHUNK_BYTES: u64 = (size_of::<CacheSlot>() + size_of::<ChunkValues>() + 16) as u64;

    pub fn new(slots: usize) -> Cache {
        Cache((0..slots.max(1)).map(|_| Mutex::default()).collect())
    }

    fn slot(&self, chunk: u64) -> &CacheSlot {
        &self.0[(chunk % self.0.len() as u64) as usize]
    }

    pub fn read<T>(&self, chunk: u64, read: impl FnOnce(&ChunkValues) -> T) -> Option<T> {
        let slot = locked(self.slot(chunk));
        slot.as_ref().filter(|(number, _)| *number == chunk).map(|(_, values)| read(values))
    }

    pub fn insert(&self, chunk: u64, values: ChunkValues) {
        *locked(self.slot(chunk)) = Some((chunk, Box::new(values)));
    }
}
