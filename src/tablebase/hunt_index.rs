//! Numbers the positions of a hunt.
//!
//! Few colourings of a layout can arise in a hunt: with four tigers among 17 men, one in 55. So each
//! *material* is numbered on its own. The side that starts with fewer men is the *beasts*, and
//! symmetry is applied to them. The other is the *herd*, whose sets are ranked among the points that
//! the beasts leave.
//!
//! A chunk has the positions that differ only in the herd's men on the rim, and fills whole words of
//! a bit plane. Chunks in a row that differ only in the herd's inner men are a *run*.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::hunt_board::{HuntBoard, MAX_HUNT_RIM, around, sets_from, without};
use super::mask::MAX_MEN;
use super::symmetry::{LayoutKey, binomial};
use crate::board::Bitboard;
use crate::rules::{Position, RuleSet, Rules, Side, State};

/// A block has the chunks that begin within so many words, and a group those of 64 blocks.
pub(super) const BLOCK_WORDS: usize = 64;
pub(super) const GROUP_WORDS: usize = 64 * BLOCK_WORDS;
/// The words of all tables together: over 100,000 million positions.
const MAX_WORDS: u64 = 1 << 31;
/// The placements of the beasts are listed whenever tables are opened.
const MAX_PLACEMENTS: u64 = 1 << 23;

/// All of a position but where its men stand. White's come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Material {
    pub on_board: [u32; 2],
    pub in_hand: [u32; 2],
    pub mover: Side,
}

impl Material {
    pub fn of(state: &State) -> Material {
        Material {
            on_board: Side::BOTH.map(|side| state.men(side).len()),
            in_hand: Side::BOTH.map(|side| state.hand(side).into()),
            mover: state.side,
        }
    }

    /// `men` are White's and Black's.
    pub fn state(self, men: [Bitboard; 2]) -> State {
        let [us, them] = [self.mover as usize, self.mover.opponent() as usize];
        State::unmarked(men[us], men[them], self.mover)
            .with_hands([self.in_hand[us] as u8, self.in_hand[them] as u8])
    }

    pub fn men(self) -> u32 {
        self.on_board.iter().chain(&self.in_hand).sum()
    }

    pub fn is_placing(self) -> bool {
        self.in_hand[self.mover as usize] > 0
    }

    /// Whether a position can come again, so that it has to be solved in order of distance.
    pub fn can_repeat(self) -> bool {
        self.in_hand == [0; 2]
    }

    pub fn is_full(self, points: u32) -> bool {
        self.on_board[0] + self.on_board[1] == points
    }

    /// After a placement, or else after a step.
    pub fn after_step(mut self) -> Material {
        let (us, placed) = (self.mover as usize, u32::from(self.is_placing()));
        self.on_board[us] += placed;
        self.in_hand[us] -= placed;
        Material { mover: self.mover.opponent(), ..self }
    }

    /// `None` if that wins the game.
    pub fn after_capture(mut self, rules: Rules, men: u32) -> Option<Material> {
        self.mover = self.mover.opponent();
        let them = self.mover as usize;
        self.on_board[them] -= men;
        (self.on_board[them] + self.in_hand[them] >= rules.fewest(self.mover)).then_some(self)
    }

    /// Every turn leads to an earlier one, but for a step with nothing in hand.
    fn order(self) -> impl Ord {
        let Material { on_board, in_hand, mover } = self;
        (in_hand[0] + in_hand[1], !self.is_placing(), on_board, in_hand, mover as u8)
    }
}

/// The materials that can arise in a hunt, by their number of men, as far as tables can hold them.
pub(super) struct Materials {
    board: Arc<HuntBoard>,
    beasts: Side,
    pub by_men: BTreeMap<u32, Vec<Material>>,
}

impl Materials {
    pub fn of(rule_set: RuleSet) -> Materials {
        let (rules, start) = (rule_set.rules(), *Position::start(rule_set).state());
        let board = Arc::new(HuntBoard::new(rules.board));
        let mut waiting = Vec::from_iter((!start.is_decided(rules)).then(|| Material::of(&start)));
        let (mut seen, mut by_men) = (FxHashSet::from_iter(waiting.clone()), BTreeMap::new());
        while let Some(material) = waiting.pop() {
            by_men.entry(material.men()).or_insert_with(Vec::new).push(material);
            let may_capture = rules.may_capture(material.mover) && !material.is_placing();
            let prey =
                material.on_board[material.mover.opponent() as usize] * u32::from(may_capture);
            let captures = (1..=if rules.has_chains() { prey } else { prey.min(1) })
                .filter_map(|men| material.after_capture(rules, men));
            if !material.is_full(board.points()) {
                waiting
                    .extend(captures.chain([material.after_step()]).filter(|&it| seen.insert(it)));
            }
        }
        let is_white = start.men_of(Side::White) < start.men_of(Side::Black);
        let beasts = if is_white { Side::White } else { Side::Black };
        let mut words = 0_u64;
        by_men.retain(|_, materials| {
            materials.sort_by_key(|material| material.order());
            let each = materials.iter().map(|&material| about_words(&board, beasts, material));
            words = each.fold(words, u64::saturating_add);
            words < MAX_WORDS
        });
        Materials { board, beasts, by_men }
    }

    /// The index of each number of men up to `most`.
    pub fn indexes(self, most: u32) -> impl Iterator<Item = HuntIndex> {
        let Materials { board, beasts, by_men } = self;
        let mut placements = BTreeMap::new();
        by_men.into_iter().take_while(move |&(men, _)| men <= most).map(move |(men, materials)| {
            let (mut indexes, mut first_group) = (Vec::new(), 0);
            for (number, material) in materials.into_iter().enumerate() {
                let count = material.on_board[beasts as usize];
                let placements =
                    placements.entry(count).or_insert_with(|| canonical(&board, count));
                let mut index = MaterialIndex {
                    material,
                    number,
                    first_group,
                    beasts,
                    board: Arc::clone(&board),
                    placements: Arc::clone(placements),
                    bands: Vec::new(),
                    words: 0,
                };
                index.lay_out();
                first_group += index.group_count();
                indexes.push(index);
            }
            HuntIndex { men, materials: indexes }
        })
    }
}

/// The words that a material takes, if symmetry merges all that it can.
fn about_words(board: &HuntBoard, beasts: Side, material: Material) -> u64 {
    let men @ [beasts, herd] =
        [beasts, beasts.opponent()].map(|side| material.on_board[side as usize]);
    if beasts.max(herd) > MAX_MEN || binomial(board.points(), beasts) > MAX_PLACEMENTS {
        return MAX_WORDS;
    }
    let band = |on_rim| {
        let count =
            binomial(board.rim.items, on_rim) * binomial(board.inner.items, beasts - on_rim);
        let words = if count > 0 { section_starts(board, men, on_rim)[SECTIONS] } else { 0 };
        count.div_ceil(board.symmetry_count() as u64).saturating_mul(words)
    };
    (0..=beasts).map(band).fold(0, u64::saturating_add)
}

/// A placement of the beasts has a *section* for each number of the herd's men on the rim.
const SECTIONS: usize = MAX_HUNT_RIM as usize + 1;

/// The slots of each chunk of a section, and the number of its chunks.
fn section_size(board: &HuntBoard, [beasts, herd]: [u32; 2], on_rim: [u32; 2]) -> [u64; 2] {
    let (rim, inner) = (board.rim.items - on_rim[0], board.inner.items + on_rim[0] - beasts);
    [binomial(rim, on_rim[1]), herd.checked_sub(on_rim[1]).map_or(0, |men| binomial(inner, men))]
}

fn section_starts(board: &HuntBoard, men: [u32; 2], beasts_on_rim: u32) -> [u64; SECTIONS + 1] {
    let mut starts = [0; SECTIONS + 1];
    for section in 0..SECTIONS {
        let [slots, chunks] = section_size(board, men, [beasts_on_rim, section as u32]);
        starts[section + 1] = starts[section] + slots.div_ceil(64) * chunks;
    }
    starts
}

/// The placements that are the least of their images: by how many are on the rim, then by key.
fn canonical(board: &HuntBoard, beasts: u32) -> Arc<[LayoutKey]> {
    let all = sets_from((1 << beasts) - 1).take(binomial(board.points(), beasts) as usize);
    let mut keys = Vec::from_iter(all.filter(|&key| board.canonical(key).0 == key));
    keys.sort_by_key(|&key| board.split(key)[1].count_ones());
    keys.into()
}

/// The materials with one number of men, each after those that it depends on.
#[derive(Clone)]
pub(super) struct HuntIndex {
    pub men: u32,
    pub materials: Vec<MaterialIndex>,
}

impl HuntIndex {
    pub fn find(&self, material: Material) -> Option<&MaterialIndex> {
        let found =
            self.materials.binary_search_by_key(&material.order(), |it| it.material.order());
        found.ok().map(|number| &self.materials[number])
    }

    /// The material that has a group of the file, and the group's number among its own.
    pub fn group(&self, group: usize) -> (&MaterialIndex, usize) {
        let index =
            &self.materials[self.materials.partition_point(|it| it.first_group <= group) - 1];
        (index, group - index.first_group)
    }

    pub fn chunk_numbers(&self) -> u64 {
        self.materials.iter().map(|index| (index.group_count() * GROUP_WORDS) as u64).sum()
    }

    pub fn words(&self) -> u64 {
        self.materials.iter().map(|index| index.words as u64).sum()
    }
}

#[derive(Clone)]
pub(super) struct MaterialIndex {
    pub material: Material,
    /// Its place among those with as many men, and that of its first group.
    pub number: usize,
    pub first_group: usize,
    pub beasts: Side,
    pub board: Arc<HuntBoard>,
    placements: Arc<[LayoutKey]>,
    bands: Vec<Band>,
    pub words: usize,
}

/// The placements with one number of beasts on the rim, which all take as many words.
#[derive(Clone)]
struct Band {
    on_rim: u32,
    placements: Range<usize>,
    first_word: usize,
    section_starts: [usize; SECTIONS + 1],
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub beasts: LayoutKey,
    /// The herd's men on the rim, and on the inner points.
    pub on_rim: u32,
    inside: u32,
    /// The positions of each chunk, and the words that they take.
    pub slots: usize,
    pub stride: usize,
    pub first_word: usize,
    pub chunks: usize,
    /// That of the first chunk's inner men.
    first_rank: usize,
}

impl Run {
    pub fn words(&self) -> Range<usize> {
        self.first_word..self.first_word + self.chunks * self.stride
    }

    /// For each of its words, the bits that are positions.
    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = u64> + use<> {
        let (slots, count) = (self.slots, self.chunks * self.stride);
        let word = move |word: usize| u64::MAX >> (64 * word + 64).saturating_sub(slots);
        (0..self.stride).map(word).cycle().take(count)
    }
}

impl MaterialIndex {
    fn men(&self) -> [u32; 2] {
        [self.beasts, self.beasts.opponent()].map(|side| self.material.on_board[side as usize])
    }

    fn lay_out(&mut self) {
        let (men, mut first) = (self.men(), 0);
        for on_rim in 0..=men[0] {
            let is_passed = |&key: &LayoutKey| self.board.split(key)[1].count_ones() <= on_rim;
            let placements = first..self.placements.partition_point(is_passed);
            if !placements.is_empty() {
                let section_starts = section_starts(&self.board, men, on_rim).map(|at| at as usize);
                let first_word = self.words;
                (first, self.words) =
                    (placements.end, first_word + placements.len() * section_starts[SECTIONS]);
                self.bands.push(Band { on_rim, placements, first_word, section_starts });
            }
        }
    }

    pub fn group_count(&self) -> usize {
        self.words.div_ceil(GROUP_WORDS)
    }

    /// `beasts` are canonical.
    pub fn section(&self, beasts: LayoutKey, herd_on_rim: u32) -> Run {
        let on_rim = self.board.split(beasts)[1].count_ones();
        let band = &self.bands[self.bands.partition_point(|band| band.on_rim < on_rim)];
        let placement = self.placements[band.placements.clone()].partition_point(|&it| it < beasts);
        self.section_in(band, placement, herd_on_rim)
    }

    fn section_in(&self, band: &Band, placement: usize, on_rim: u32) -> Run {
        let (men, starts) = (self.men(), &band.section_starts);
        let [slots, chunks] = section_size(&self.board, men, [band.on_rim, on_rim]);
        Run {
            beasts: self.placements[band.placements.start + placement],
            on_rim,
            inside: men[1] - on_rim,
            slots: slots as usize,
            stride: slots.div_ceil(64) as usize,
            first_word: band.first_word + placement * starts[SECTIONS] + starts[on_rim as usize],
            chunks: chunks as usize,
            first_rank: 0,
        }
    }

    fn section_at(&self, word: usize) -> Run {
        let band = &self.bands[self.bands.partition_point(|band| band.first_word <= word) - 1];
        let (offset, each) = (word - band.first_word, band.section_starts[SECTIONS]);
        let section = band.section_starts.partition_point(|&start| start <= offset % each) - 1;
        self.section_in(band, offset / each, section as u32)
    }

    /// The chunks that begin within some words.
    pub fn runs(&self, mut words: Range<usize>) -> impl Iterator<Item = Run> {
        words.end = words.end.min(self.words);
        let runs = std::iter::from_fn(move || {
            let section = (!words.is_empty()).then(|| self.section_at(words.start))?;
            let [first, end] = [words.start, words.end].map(|word| {
                (word - section.first_word).div_ceil(section.stride).min(section.chunks)
            });
            words.start = section.words().end;
            let first_word = section.first_word + first * section.stride;
            Some(Run { first_word, chunks: end - first, first_rank: first, ..section })
        });
        runs.filter(|run| run.chunks > 0)
    }

    /// The words that those chunks take.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        let boundary =
            |word| self.runs(word..self.words).next().map_or(self.words, |it| it.first_word);
        boundary(words.start)..boundary(words.end)
    }

    /// The herd's inner men in each chunk of a run.
    #[inline(always)]
    pub fn inner_men(&self, run: &Run) -> impl Iterator<Item = LayoutKey> + use<> {
        let first = self.board.inner.set(run.inside, run.first_rank as u32);
        let [beasts, _] = self.board.split(run.beasts);
        sets_from(first).take(run.chunks).map(move |set| around(set, beasts))
    }

    /// The first word of a position's chunk, and its slot there.
    pub fn locate(&self, state: &State) -> (usize, usize) {
        let board = &*self.board;
        let (beasts, symmetry) = board.canonical(board.key(state.men(self.beasts)));
        let herd = board.image(symmetry, board.key(state.men(self.beasts.opponent())));
        let ([inner, rim], taken) = (board.split(herd), board.split(beasts));
        let section = self.section(beasts, rim.count_ones());
        let chunk = board.inner.rank(without(inner, taken[0])) as usize;
        (
            section.first_word + chunk * section.stride,
            board.rim.rank(without(rim, taken[1])) as usize,
        )
    }

    /// The position of a bit. Those that only fill up a word stand for the chunk's first ones.
    pub fn state(&self, word: usize, bit: usize) -> State {
        let (board, section) = (&*self.board, self.section_at(word));
        let offset = word - section.first_word;
        let slot = (offset % section.stride * 64 + bit) % section.slots;
        let inner = board.inner.set(section.inside, (offset / section.stride) as u32);
        let (rim, taken) =
            (board.rim.set(section.on_rim, slot as u32), board.split(section.beasts));
        let herd = around(inner, taken[0]) | around(rim, taken[1]) << board.inner.items;
        let mut men = [board.men(herd); 2];
        men[self.beasts as usize] = board.men(section.beasts);
        self.material.state(men)
    }

    /// The number of placements that each position of a run stands for.
    pub fn weight(&self, run: &Run) -> u64 {
        let count = self.board.symmetry_count();
        let keeps = |&symmetry: &usize| self.board.image(symmetry, run.beasts) == run.beasts;
        (count / (0..count).filter(keeps).count()) as u64
    }
}

/// The words in which the chunks of a material's group begin.
pub(super) fn group_words(group: usize) -> Range<usize> {
    group * GROUP_WORDS..(group + 1) * GROUP_WORDS
}
