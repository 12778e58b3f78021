//! Looks positions up in a folder of tables.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::error::TableError;
use super::format::{BLOCK_CHUNKS, Content, Identity, SHORTEST_STORED_DISTANCE, TableFile};
use super::index::{Index, MAX_MEN};
use super::mask::MASK_BITS;
use super::value::{Value, Values};
use crate::rules::{Capturing, Rules, SpillVec, State, Variant};

/// The rule sets that have tables.
pub(crate) const VARIANTS: [Variant; 2] = [Variant::Forced, Variant::Huffing];

/// Unpacked chunks kept for all threads, at 256 bytes each and a little over.
const CACHE_SLOTS: usize = 1 << 15;

/// Where tables are kept unless the user says otherwise.
pub(crate) fn default_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.cache_dir().join("alquerque-engine"))
}

/// The files for one number of men.
pub(super) struct LayerFiles {
    pub index: Index,
    pub values: TableFile,
    pub distances: Option<TableFile>,
}

/// A chunk's number of men and its number among those, and its stored values.
type CacheSlot = Mutex<Option<Box<((u32, usize), Values)>>>;

/// One rule set's tables, from one man up to as many as the folder has without a gap.
pub(crate) struct Tables {
    pub variant: Variant,
    pub folder: PathBuf,
    pub(super) layers: Vec<LayerFiles>,
    cache: OnceLock<Vec<CacheSlot>>,
}

impl Tables {
    /// Opens what can be used. The errors are those of files that are there and cannot.
    pub fn open(folder: &Path, variant: Variant) -> (Tables, Vec<TableError>) {
        let (mut layers, mut errors) = (Vec::new(), Vec::<TableError>::new());
        let identity = |men, content| Identity { variant, men, content };
        let largest =
            (1..=MAX_MEN).rfind(|&men| identity(men, Content::Values).path(folder).exists());
        for index in (1..=largest.unwrap_or(0)).map(Index::new) {
            let mut open =
                |content| match TableFile::open(folder, identity(index.men, content), &index) {
                    Ok(file) => Some(file),
                    Err(error) => {
                        // A folder may do without distances altogether, and needs telling only once.
                        let repeats = error.is_missing_distances()
                            && errors.iter().any(TableError::is_missing_distances);
                        errors.extend((!repeats).then_some(error));
                        None
                    }
                };
            let Some(values) = open(Content::Values) else { break };
            let distances = open(Content::Distances);
            layers.push(LayerFiles { index, values, distances });
        }
        (Tables { variant, folder: folder.to_owned(), layers, cache: OnceLock::new() }, errors)
    }

    pub fn max_men(&self) -> u32 {
        self.layers.len() as u32
    }

    /// Whether [`Tables::value`] may be asked about this state.
    #[inline(always)]
    pub fn covers(&self, state: &State) -> bool {
        (state.us | state.them).len() <= self.max_men()
    }

    /// Stops using the file that `error` names, and whatever depends on it.
    pub fn discard(&mut self, error: &TableError) {
        self.layers
            .truncate(self.layers.iter().take_while(|layer| !layer.values.is_at(error)).count());
        for layer in &mut self.layers {
            layer.distances.take_if(|file| file.is_at(error));
        }
    }

    fn rules(&self) -> Rules {
        self.variant.rules()
    }

    fn layer(&self, state: &State) -> &LayerFiles {
        &self.layers[(state.us | state.them).len() as usize - 1]
    }

    /// The exact value for the side to move of a state that the tables cover.
    pub fn value(&self, state: &State) -> Result<Value, TableError> {
        let mut best = Value::Loss;
        for huff in state.huff_choices() {
            if best < Value::Win {
                best = best.max(self.unmarked_value(&state.after_huff(huff))?);
            }
        }
        Ok(best)
    }

    fn unmarked_value(&self, state: &State) -> Result<Value, TableError> {
        if state.us.is_empty() || state.them.is_empty() {
            return Ok(if state.us.is_empty() { Value::Loss } else { Value::Win });
        }
        let (rules, mut best) = (self.rules(), Value::Loss);
        let mut captures = SpillVec::new();
        state.for_each_capture(rules, state.launch_points(rules), &mut |turn| captures.push(turn));
        captures.sort_unstable_by_key(|turn| std::cmp::Reverse(turn.men_removed()));
        for &capture in captures.iter() {
            best = best.max(-self.value(&state.after_capture(rules, capture))?);
            if best == Value::Win {
                return Ok(best);
            }
        }
        if captures.is_empty() || rules.capturing == Capturing::Huffing {
            let layer = self.layer(state);
            let (number, colouring) = layer.locate(state);
            best = best.max(self.stored(layer, number)?.get(colouring));
        }
        Ok(best)
    }

    /// Unpacks a chunk's block as far as that chunk, unless it was lately.
    fn stored(&self, layer: &LayerFiles, number: usize) -> Result<Values, TableError> {
        let index = &layer.index;
        let cache = self.cache.get_or_init(|| (0..CACHE_SLOTS).map(|_| Mutex::default()).collect());
        let slot = |number: usize| {
            let slot = &cache[(number + 12_347 * index.men as usize) % CACHE_SLOTS];
            slot.lock().unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(&(_, values)) =
            slot(number).as_deref().filter(|(key, _)| *key == (index.men, number))
        {
            return Ok(values);
        }
        let mut reader = layer.values.block(number / BLOCK_CHUNKS)?;
        let mut values = Values::default();
        for number in number - number % BLOCK_CHUNKS..=number {
            let chunk = index.chunk(number);
            values = reader.read_values(&chunk, &layer.values.identity.held(index, &chunk));
            *slot(number) = Some(Box::new(((index.men, number), values)));
        }
        Ok(values)
    }

    /// No win with as many men as `state` takes more turns than this to remove one.
    pub fn longest_distance(&self, state: &State) -> u32 {
        u32::from(self.layer(state).values.longest.distance).max(1)
    }

    /// For a lost state, the turns that the loser can keep all men on the board, up to and including
    /// the one that removes a man or that it cannot make. `None` without the file of distances.
    pub fn loss_distance(&self, state: &State) -> Result<Option<u32>, TableError> {
        let rules = self.rules();
        if !(state.can_step(rules) && state.may_step(rules, state.launch_points(rules))) {
            return Ok(Some(1));
        }
        let layer @ LayerFiles { index, distances: Some(file), .. } = self.layer(state) else {
            return Ok(None);
        };
        let (last, wanted) = layer.locate(state);
        self.stored(layer, last)?;
        let (mut reader, mut found) = (file.block(last / BLOCK_CHUNKS)?, 0);
        for number in last - last % BLOCK_CHUNKS..=last {
            let chunk = index.chunk(number);
            let coded = self.stored(layer, number)?.losses & file.identity.held(index, &chunk);
            reader.read(&chunk, &coded, |colouring, symbol| {
                if colouring == wanted {
                    found = symbol;
                }
            });
        }
        Ok(Some(SHORTEST_STORED_DISTANCE + u32::from(found)))
    }
}

impl LayerFiles {
    /// The chunk's number, and the colouring within the chunk.
    fn locate(&self, state: &State) -> (usize, usize) {
        let (layout_number, colouring) = self.index.locate(state.us, state.them);
        (self.index.chunk_number(layout_number, colouring), colouring as usize % MASK_BITS)
    }
}
