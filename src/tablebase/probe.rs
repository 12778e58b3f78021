//! Looks up the values and distances of positions and their turns.

use std::ops::Neg;
use std::sync::{Mutex, OnceLock};

use super::error::TablebaseError;
use super::format::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE, held};
use super::format::{ChunkValues, Content, GROUP_BLOCKS, TableFile, TableId};
use super::index::{Index, max_men};
use super::mask::MASK_BITS;
use super::value::Value;
use crate::rules::{Move, RuleSet, Rules, SpillVec, State};
use crate::storage::Storage;
use crate::system::locked;

/// Unpacked chunks that are kept unless more are asked for: about 9 MiB.
const CACHED_CHUNKS: usize = 1 << 15;

/// Why a rule set has no tables.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} has no tables: they hold only where the men of two like sides stand, and under its rules a step also bars later ones, or the game is a hunt"
)]
pub(crate) struct NoTables(RuleSet);

pub(crate) fn supports(rule_set: RuleSet) -> Result<(), NoTables> {
    let rules = rule_set.rules();
    // The index knows only the mover's men and the other side's.
    if rules.has_bars() || rules.is_hunt() { Err(NoTables(rule_set)) } else { Ok(()) }
}

/// The files for one number of men.
pub(super) struct LayerFiles {
    pub index: Index,
    /// The number of chunks with fewer men.
    first_chunk: usize,
    pub values: TableFile,
    pub distances: Option<TableFile>,
}

/// One rule set's tables, from one man up to as many as the storage has without a gap.
pub(crate) struct Tablebase {
    pub rule_set: RuleSet,
    pub(super) layers: Vec<LayerFiles>,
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
        let board = rule_set.rules().board;
        let largest = (1..=supports(rule_set).map_or(0, |()| max_men(board))).rfind(is_there);
        for index in Index::up_to(board, largest.unwrap_or(0)) {
            let mut open =
                |content| match TableFile::open(storage, identity(index.men, content), &index) {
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
        (Tablebase { rule_set, layers, cached_chunks: CACHED_CHUNKS, cache }, errors)
    }

    /// Uses only the tables up to `men`, and keeps up to `bytes` of them unpacked. Returns how many
    /// bytes that can come to.
    pub fn restrict(&mut self, men: u32, bytes: u64) -> u64 {
        self.layers.truncate(men as usize);
        self.cached_chunks = chunk_count(&self.layers).min((bytes / Cache::CHUNK_BYTES) as usize);
        self.cache = OnceLock::new();
        self.cached_chunks as u64 * Cache::CHUNK_BYTES
    }

    pub fn max_men(&self) -> u32 {
        self.layers.len() as u32
    }

    /// Whether a probe may have to wait for a file.
    pub fn is_remote(&self) -> bool {
        self.layers.iter().any(|layer| layer.values.is_remote())
    }

    /// Whether [`Tablebase::value`] may be asked about this state.
    #[inline(always)]
    pub fn covers(&self, state: &State) -> bool {
        state.men_in_all() <= self.max_men()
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

    fn layer(&self, state: &State) -> &LayerFiles {
        &self.layers[state.men_in_all() as usize - 1]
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
            let layer = self.layer(state);
            let (number, colouring) = layer.locate(state);
            least = self.stored(layer, number, |values| values.get(colouring))?.clamp(least, most);
        }
        Ok(least)
    }

    /// Reads from a chunk. Its block is unpacked that far, unless it was lately.
    pub(super) fn stored<T>(
        &self,
        layer: &LayerFiles,
        number: usize,
        read: impl Fn(&ChunkValues) -> T,
    ) -> Result<T, TablebaseError> {
        let LayerFiles { index, first_chunk, values: file, .. } = layer;
        let cache = self.cache.get_or_init(|| Cache::new(self.cached_chunks));
        if let Some(found) = cache.read(first_chunk + number, &read) {
            return Ok(found);
        }
        let group = file.group(number / BLOCK_CHUNKS / GROUP_BLOCKS)?;
        let (mut reader, mut values) =
            (group.block(number / BLOCK_CHUNKS)?, ChunkValues::default());
        for number in number - number % BLOCK_CHUNKS..=number {
            let chunk = index.chunk(number);
            values = reader.read_values(&chunk, &held(self.rules(), index, &chunk));
            cache.insert(first_chunk + number, values);
        }
        Ok(read(&values))
    }

    /// No win with this many men, which the tables must cover, takes more turns to remove one.
    pub fn longest_distance(&self, men: u32) -> Result<u32, TablebaseError> {
        Ok(self.layers[men as usize - 1].values.longest()?.distance.max(1).into())
    }

    /// For a lost state, the turns that the loser can keep all men on the board, up to and including
    /// the one that removes a man or that it cannot make. `None` without the file of distances, or
    /// if they are more than it can tell.
    pub fn loss_distance(&self, state: &State) -> Result<Option<u32>, TablebaseError> {
        let rules = self.rules();
        if !(state.can_step(rules) && state.may_step(rules, state.launch_points(rules))) {
            return Ok(Some(1));
        }
        let layer @ LayerFiles { index, distances: Some(file), .. } = self.layer(state) else {
            return Ok(None);
        };
        let (last, wanted) = layer.locate(state);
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

fn chunk_count(layers: &[LayerFiles]) -> usize {
    layers.iter().map(|layer| layer.index.chunk_count()).sum()
}

impl LayerFiles {
    /// The chunk's number, and the colouring within the chunk.
    fn locate(&self, state: &State) -> (usize, usize) {
        let (layout_number, colouring) = self.index.locate(state.us, state.them);
        (self.index.chunk_number(layout_number, colouring), colouring as usize % MASK_BITS)
    }
}

impl Tablebase {
    /// The value of a turn to the side that plays it, if the tables cover where it leads.
    pub fn turn_value(&self, state: &State, turn: Move) -> Result<Option<Value>, TablebaseError> {
        let next = state.after(self.rules(), turn);
        self.covers(&next).then(|| self.value(&next).map(Value::neg)).transpose()
    }

    /// For a turn that wins or loses: the turns until a man leaves the board, this one included,
    /// when the winner hurries and the loser delays. `None` without the file of distances.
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
type CacheSlot = Mutex<Option<(usize, Box<ChunkValues>)>>;

/// Unpacked chunks, shared by all threads. Each has one slot that it can go in.
struct Cache(Vec<CacheSlot>);

impl Cache {
    /// What a chunk takes, with the allocator's share.
    pub const CHUNK_BYTES: u64 = (size_of::<CacheSlot>() + size_of::<ChunkValues>() + 16) as u64;

    pub fn new(slots: usize) -> Cache {
        Cache((0..slots.max(1)).map(|_| Mutex::default()).collect())
    }

    pub fn read<T>(&self, chunk: usize, read: impl FnOnce(&ChunkValues) -> T) -> Option<T> {
        let slot = locked(&self.0[chunk % self.0.len()]);
        slot.as_ref().filter(|(number, _)| *number == chunk).map(|(_, values)| read(values))
    }

    pub fn insert(&self, chunk: usize, values: ChunkValues) {
        *locked(&self.0[chunk % self.0.len()]) = Some((chunk, Box::new(values)));
    }
}
