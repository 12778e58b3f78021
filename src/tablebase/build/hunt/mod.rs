//! Solves the layers of a hunt, one material after another.
//!
//! While men are in hand no position comes again, so a material takes one pass. With none, the two
//! materials that differ in the mover are settled together by sweeps, in order of distance.

mod files;
mod turns;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layer::{Plane, Seeking};
use super::pack::{OnProgress, for_each_in_order};
use super::scratch::{Gaps, Scratch, ScratchFile};
use crate::rules::Rules;
use crate::system::locked;
use crate::tablebase::format::{LongestWin, SHORTEST_STORED_DISTANCE, TableFile};
use crate::tablebase::hunt_index::{
    GROUP_WORDS, HuntIndex, Material, MaterialIndex, Run, group_words,
};
use crate::tablebase::mask::bits;
pub(super) use files::{HuntSolution, count, for_each_mutual_loss};
use files::{LossExtent, Values};
use turns::{PLAN_BYTES, RimPlans, RunChunk, RunTurn, RunTurns};

/// A thread's plans, and the groups that it has in hand.
pub(super) const THREAD_BYTES: u64 = PLAN_BYTES as u64 + (8 << 20);
/// A sweep tries only the predecessors of what the last one settled, if that lies in less than one
/// word in so many. Finding them costs about half as much as trying a chunk.
const SPARSE: usize = 8;
/// After so many steps, a sweep drops the chunks that have nothing left to decide.
const STEPS_BETWEEN_CHECKS: usize = 12;

/// Whether a capture from more than `men` can lead to a material.
fn is_needed(rules: Rules, material: Material, men: u32) -> bool {
    rules.may_capture(material.mover.opponent()) && (rules.has_chains() || material.men() == men)
}

/// The memory for the planes of a layer and of the `smaller` ones.
pub(super) fn working_bytes(rules: Rules, layer: &HuntIndex, smaller: &[&HuntIndex]) -> u64 {
    let kept = smaller.iter().flat_map(|layer| &layer.materials);
    let kept = kept.filter(|index| is_needed(rules, index.material, layer.men - 1));
    let swept = layer.materials.iter().filter(|index| index.material.can_repeat());
    let words = |index: &MaterialIndex| index.words as u64;
    // Each of two materials has a third plane, a plane's worth of findings, and its frontiers.
    16 * (layer.words() + kept.map(words).sum::<u64>()) + 36 * swept.map(words).max().unwrap_or(0)
}

/// The materials that are solved, as long as others depend on them.
pub(super) struct HuntLayers<'a> {
    rules: Rules,
    scratch: &'a Scratch,
    solved: FxHashMap<Material, Values>,
    /// One for each thread.
    plans: Vec<Mutex<RimPlans>>,
}

impl<'a> HuntLayers<'a> {
    pub fn new(rules: Rules, scratch: &'a Scratch) -> HuntLayers<'a> {
        let plans = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        HuntLayers { rules, scratch, solved: FxHashMap::default(), plans }
    }

    /// Adds the next layer from its file of values.
    pub fn load(&mut self, layer: &HuntIndex, file: &TableFile) -> Result<()> {
        let rules = self.rules;
        self.solved.retain(|&material, _| is_needed(rules, material, layer.men));
        for index in layer.materials.iter().filter(|it| is_needed(rules, it.material, layer.men)) {
            self.solved.insert(index.material, Values::unpack(index, file)?);
        }
        Ok(())
    }

    /// Solves the next layer.
    pub fn solve<'s>(
        &'s mut self,
        layer: &'s HuntIndex,
        on_progress: OnProgress<'_>,
    ) -> Result<HuntSolution<'s>> {
        let rules = self.rules;
        self.solved.retain(|&material, _| is_needed(rules, material, layer.men - 1));
        let (log, mut longest, mut losses) = (self.scratch.temporary()?, LongestWin::NONE, vec![]);
        let (mut done, mut longest_loss) = (0, 0);
        let is_pair = |one: &MaterialIndex, next: &MaterialIndex| {
            one.material.can_repeat() && one.material.after_step() == next.material
        };
        for indexes in layer.materials.chunk_by(is_pair) {
            let words: usize = indexes.iter().map(|index| index.words).sum();
            let report =
                |part: f64| on_progress((done as f64 + part * words as f64) / layer.words() as f64);
            report(0.0);
            let mut sides = indexes.iter().map(|it| self.begin(it)).collect::<Result<Vec<_>>>()?;
            if let [one, other] = &mut sides[..] {
                longest_loss =
                    self.settle([one, other], &log, &mut longest, &report)?.max(longest_loss);
            }
            for side in sides {
                losses.push(side.losses);
                self.solved.insert(side.values.index.material, side.values);
            }
            done += words;
        }
        longest.outlasts_losses = longest_loss <= longest.distance.into();
        tracing::debug!(men = layer.men, longest = longest.distance, "solved");
        let values = layer.materials.iter().map(|index| &self.solved[&index.material]).collect();
        Ok(HuntSolution { layer, values, losses, log, longest })
    }

    /// Calls `visit` with the turns of each run of a group, and the run's words among the group's.
    fn for_each_run(
        &self,
        index: &MaterialIndex,
        group: usize,
        mut visit: impl FnMut(&mut RunTurns<'_>, &Run, Range<usize>),
    ) {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.plans.len();
        let (mut plans, mut first) = (locked(&self.plans[thread]), 0);
        for run in index.runs(group_words(group)) {
            let end = first + run.words().len();
            visit(&mut RunTurns::new(index, run, &mut plans), &run, first..end);
            first = end;
        }
    }

    /// Values every turn but the steps that can be taken back.
    fn begin(&self, index: &MaterialIndex) -> Result<Unsettled> {
        let can_repeat = index.material.can_repeat();
        let mut side = Unsettled {
            values: Values::new(index)?,
            closed: Plane::new(index.words * usize::from(can_repeat))?,
            losses: vec![vec![]; index.group_count() * usize::from(can_repeat)],
        };
        let make = |group| {
            let span = index.span(group_words(group));
            let mut planes = [(); 3].map(|()| vec![0; span.len()]);
            self.for_each_run(index, group, |turns, run, words| {
                let [lost, not_won, closed] = planes.each_mut().map(|it| &mut it[words.clone()]);
                self.begin_run(index, turns, run, [lost, not_won, closed]);
            });
            Ok((span, planes))
        };
        for_each_in_order(
            index.group_count(),
            &make,
            &mut |_, (span, [lost, not_won, closed])| {
                side.values.write(span.clone(), [&lost, &not_won]);
                if can_repeat {
                    side.closed.words_mut()[span].copy_from_slice(&closed);
                }
                Ok(())
            },
        )?;
        Ok(side)
    }

    fn begin_run(
        &self,
        index: &MaterialIndex,
        turns: &mut RunTurns<'_>,
        run: &Run,
        [lost, not_won, closed]: [&mut [u64]; 3],
    ) {
        let (rules, material) = (self.rules, index.material);
        let chunks = Vec::from_iter(chunks_of(index, run));
        let [mut captures, mut steps] = [(); 2].map(|()| BestTurns::new(lost.len()));
        if material.is_full(index.board.points()) {
            // The game is drawn.
            captures.not_lost.fill(u64::MAX);
        } else {
            if rules.may_capture(material.mover) && !material.is_placing() {
                let mut chain = Chain { layers: self, material, best: &mut captures, ends: None };
                chain.ends = rules.must_finish_chains().then(|| BestTurns::new(lost.len()));
                for (from, lifted) in turns.lifts() {
                    chain.jump_on(turns, (from, lifted), &chunks, 1);
                }
            }
            let after = (!material.can_repeat()).then(|| &self.solved[&material.after_step()]);
            let mut allowing = Vec::new();
            for step in turns.steps() {
                if turns.filter(step, &chunks, &mut allowing) {
                    match after {
                        Some(after) => steps.raise(turns, step, &allowing, after),
                        None => steps.allow(turns, step, &allowing),
                    }
                }
            }
        }
        for (at, positions) in run.positions().enumerate() {
            let compelled = if rules.must_capture() { captures.any[at] } else { 0 };
            let not_lost =
                captures.not_lost[at] | (steps.not_lost[at] | steps.any[at]) & !compelled;
            lost[at] = positions & !not_lost;
            not_won[at] = positions & !(captures.won[at] | steps.won[at] & !compelled);
            closed[at] = captures.not_lost[at] | compelled;
        }
    }

    /// Settles the steps between two materials. Each side's wins, with the other's losses, go on
    /// their own. Returns the distance of the longest loss.
    fn settle(
        &self,
        [mut winner, mut loser]: [&mut Unsettled; 2],
        log: &ScratchFile,
        longest: &mut LongestWin,
        on_progress: OnProgress<'_>,
    ) -> Result<u32> {
        let mut longest_loss = 0;
        // Of one side's wins and the other's losses, and then the other way round.
        let mut frontiers = [(); 2].map(|()| [ChunkSet::Whole, ChunkSet::Whole]);
        for distance in SHORTEST_STORED_DISTANCE.. {
            // A rough guess at the rate at which the sweeps shorten.
            on_progress(1.0 - 0.97_f64.powi(distance as i32));
            for [wins, losses] in &mut frontiers {
                let (won, new_wins) = self.sweep(winner, loser, losses, Seeking::Wins);
                let (lost, new_losses) = self.sweep(loser, winner, wins, Seeking::Losses);
                (*wins, *losses) = (new_wins, new_losses);
                tracing::trace!(distance, wins = wins.words(), losses = losses.words(), "swept");
                if let Some((word, bit)) = won.iter().find_map(Findings::first)
                    && distance > longest.distance.into()
                {
                    *longest = LongestWin::new(distance, winner.values.index.state(word, bit));
                }
                if losses.words() > 0 {
                    longest_loss = distance;
                }
                won.iter().for_each(|found| found.toggle(&mut winner.values.not_won));
                lost.iter().for_each(|found| found.toggle(&mut loser.values.lost));
                if distance > SHORTEST_STORED_DISTANCE {
                    let shares = lost.par_iter().zip(&mut loser.losses);
                    shares.try_for_each(|(found, losses)| found.log(distance, log, losses))?;
                }
                std::mem::swap(&mut winner, &mut loser);
            }
            if frontiers.as_flattened().iter().all(|frontier| frontier.words() == 0) {
                break;
            }
        }
        Ok(longest_loss)
    }

    /// A position is won if a step leads to a loss, and lost if none avoids the opponent's wins. The
    /// `frontier` has the latest of those. Returns what is found in each group, and its frontier.
    fn sweep(
        &self,
        own: &Unsettled,
        other: &Unsettled,
        frontier: &ChunkSet,
        seeking: Seeking,
    ) -> (Vec<Findings>, ChunkSet) {
        let index = &own.values.index;
        if frontier.words() == 0 {
            return (Vec::new(), ChunkSet::blank(0));
        }
        let near = self.predecessors(index, frontier);
        let (seeks_wins, settled) = (seeking == Seeking::Wins, ChunkSet::blank(index.words));
        let targets = if seeks_wins { &other.values.lost } else { &other.values.not_won }.words();
        let [lost, not_won, closed] =
            [&own.values.lost, &own.values.not_won, &own.closed].map(Plane::words);
        // Where capture is compulsory, just the positions with one are closed.
        let closing = if seeks_wins && !self.rules.must_capture() { 0 } else { u64::MAX };
        let open = |word: usize| not_won[word] & !lost[word] & !(closed[word] & closing);
        let sweep_group = |group| {
            let (mut chunks, mut allowing, mut is_found) = (Vec::new(), Vec::new(), false);
            if !near.reaches(group) {
                return Findings::default();
            }
            let span = index.span(group_words(group));
            // The positions that need no look, and then those with a step to a target.
            let mut plane = vec![u64::MAX; span.len()];
            self.for_each_run(index, group, |turns, run, words| {
                let (plane, first) = (&mut plane[words], run.first_word);
                let is_open = |plane: &[u64], chunk: &RunChunk| {
                    plane[chunk.at..][..run.stride].iter().fold(u64::MAX, |all, word| all & word)
                        != u64::MAX
                };
                chunks.clear();
                for chunk in chunks_of(index, run).filter(|chunk| near.has(first + chunk.at)) {
                    (chunk.at..chunk.at + run.stride).for_each(|at| plane[at] = !open(first + at));
                    chunks.extend(is_open(plane, &chunk).then_some(chunk));
                }
                let tried = chunks.clone();
                let steps = if chunks.is_empty() { Vec::new() } else { turns.steps() };
                for steps in steps.chunks(STEPS_BETWEEN_CHECKS) {
                    for &step in steps {
                        if turns.filter(step, &chunks, &mut allowing) {
                            let symmetry = turns.symmetry(step);
                            let is_wanted = move |word| !seeks_wins || frontier.has(word);
                            turns.link((step, symmetry), &allowing, index, is_wanted);
                            turns.plan(step, symmetry).carry(&turns.links, targets, plane);
                        }
                    }
                    chunks.retain(|chunk| is_open(plane, chunk));
                }
                plane.iter_mut().for_each(|word| *word = !*word);
                for RunChunk { at, .. } in tried {
                    let words = &mut plane[at..][..run.stride];
                    if seeks_wins {
                        (first + at..).zip(&mut *words).for_each(|(at, word)| *word ^= open(at));
                    }
                    if words.iter().any(|&word| word != 0) {
                        settled.add(first + at, run.stride);
                        is_found = true;
                    }
                }
            });
            Findings { first_word: span.start, words: if is_found { plane } else { Vec::new() } }
        };
        ((0..index.group_count()).into_par_iter().map(sweep_group).collect(), settled)
    }

    /// The chunks that may have a step into a frontier. A step can be taken back, so they are those
    /// that the steps from it lead to.
    fn predecessors(&self, index: &MaterialIndex, frontier: &ChunkSet) -> ChunkSet {
        if frontier.words() > index.words / SPARSE {
            return ChunkSet::Whole;
        }
        let near = ChunkSet::blank(index.words);
        (0..index.group_count()).into_par_iter().filter(|&it| frontier.reaches(it)).for_each(
            |group| {
                let mut allowing = Vec::new();
                self.for_each_run(index, group, |turns, run, _| {
                    let chunks = chunks_of(index, run);
                    let chunks =
                        Vec::from_iter(chunks.filter(|it| frontier.has(run.first_word + it.at)));
                    for step in if chunks.is_empty() { Vec::new() } else { turns.steps() } {
                        if turns.filter(step, &chunks, &mut allowing) {
                            for symmetry in turns.symmetries(step) {
                                turns.link((step, symmetry), &allowing, index, |word| {
                                    !near.has(word)
                                });
                                turns.links.iter().for_each(|&[_, word]| near.add(word, 0));
                            }
                        }
                    }
                });
            },
        );
        near
    }
}

fn chunks_of(index: &MaterialIndex, run: &Run) -> impl Iterator<Item = RunChunk> + use<> {
    let stride = run.stride;
    index
        .inner_men(run)
        .enumerate()
        .map(move |(number, inner)| RunChunk { inner, at: number * stride })
}

/// What the best of some turns is worth in each position of a run.
struct BestTurns {
    won: Vec<u64>,
    not_lost: Vec<u64>,
    /// The positions that have any of those that were allowed.
    any: Vec<u64>,
}

impl BestTurns {
    fn new(words: usize) -> BestTurns {
        BestTurns { won: vec![0; words], not_lost: vec![0; words], any: vec![0; words] }
    }

    fn raise(
        &mut self,
        turns: &mut RunTurns<'_>,
        turn: RunTurn,
        chunks: &[RunChunk],
        after: &Values,
    ) {
        let symmetry = turns.symmetry(turn);
        turns.link((turn, symmetry), chunks, &after.index, |_| true);
        let plan = turns.plan(turn, symmetry);
        plan.carry(&turns.links, after.lost.words(), &mut self.won);
        plan.carry(&turns.links, after.not_won.words(), &mut self.not_lost);
    }

    fn allow(&mut self, turns: &mut RunTurns<'_>, turn: RunTurn, chunks: &[RunChunk]) {
        turns.plan(turn, 0).for_each_word(chunks, &mut self.any, |word, allowed| *word |= allowed);
    }
}

/// Follows the captures of a run, jump by jump.
struct Chain<'a> {
    layers: &'a HuntLayers<'a>,
    material: Material,
    best: &'a mut BestTurns,
    /// Where a chain must go to its end: room for the value of stopping after one jump.
    ends: Option<BestTurns>,
}

impl Chain<'_> {
    /// `taken` counts the man that the next jump takes.
    fn jump_on(
        &mut self,
        turns: &mut RunTurns<'_>,
        (from, lifted): (usize, RunTurn),
        chunks: &[RunChunk],
        taken: u32,
    ) {
        let (HuntLayers { rules, solved, .. }, mut allowing) = (self.layers, Vec::new());
        for (to, turn, lifted) in turns.jumps(from, lifted) {
            if !turns.filter(turn, chunks, &mut allowing) {
                continue;
            } else if taken == 1 && rules.must_capture() {
                self.best.allow(turns, turn, &allowing);
            }
            let Some(after) = self.material.after_capture(*rules, taken) else {
                // The game is won, however the chain goes on.
                for plane in [&mut self.best.won, &mut self.best.not_lost] {
                    turns.plan(turn, 0).for_each_word(&allowing, plane, |word, all| *word |= all);
                }
                continue;
            };
            self.ends.as_mut().unwrap_or(self.best).raise(turns, turn, &allowing, &solved[&after]);
            if let Some(ends) = &mut self.ends {
                let mut going_on = Vec::new();
                for (_, longer, _) in turns.jumps(to, lifted) {
                    if turns.filter(longer, &allowing, &mut going_on) {
                        ends.allow(turns, longer, &going_on);
                    }
                }
                let stride = turns.stride();
                for at in allowing.iter().flat_map(|chunk| chunk.at..chunk.at + stride) {
                    let stops = !std::mem::take(&mut ends.any[at]);
                    self.best.won[at] |= std::mem::take(&mut ends.won[at]) & stops;
                    self.best.not_lost[at] |= std::mem::take(&mut ends.not_lost[at]) & stops;
                }
            }
            if rules.has_chains() {
                self.jump_on(turns, (to, lifted), &allowing, taken + 1);
            }
        }
    }
}

/// A material whose steps may be yet to settle.
struct Unsettled {
    values: Values,
    /// No loss is to be sought here: a capture wins, draws or is compulsory.
    closed: Plane,
    /// By group.
    losses: Vec<Vec<LossExtent>>,
}

/// The positions that a sweep settles in a group. It has no words if there are none.
#[derive(Default)]
struct Findings {
    first_word: usize,
    words: Vec<u64>,
}

impl Findings {
    fn first(&self) -> Option<(usize, usize)> {
        let at = self.words.iter().position(|&word| word != 0)?;
        Some((self.first_word + at, self.words[at].trailing_zeros() as usize))
    }

    fn toggle(&self, plane: &mut Plane) {
        let words = plane.words_mut()[self.first_word..].iter_mut();
        words.zip(&self.words).for_each(|(word, found)| *word ^= found);
    }

    /// Distances wait on disk until they are packed.
    fn log(&self, distance: u32, log: &ScratchFile, losses: &mut Vec<LossExtent>) -> Result<()> {
        let mut set = Gaps::default();
        for (at, &word) in self.words.iter().enumerate() {
            bits(word).for_each(|bit| set.push((64 * at + bit) as u32));
        }
        if !set.is_empty() {
            let (offset, length) = (log.append(set.bytes())?, set.bytes().len() as u32);
            losses.push(LossExtent { offset, length, distance });
        }
        Ok(())
    }
}

/// Some chunks of a material, each known by its first word.
enum ChunkSet {
    Whole,
    Part { first_words: Vec<AtomicU64>, words: AtomicU64 },
}

impl ChunkSet {
    fn blank(words: usize) -> ChunkSet {
        let first_words = (0..words.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        ChunkSet::Part { first_words, words: AtomicU64::new(0) }
    }

    fn add(&self, first_word: usize, count: usize) {
        if let ChunkSet::Part { first_words, words } = self {
            first_words[first_word / 64].fetch_or(1 << (first_word % 64), Relaxed);
            words.fetch_add(count as u64, Relaxed);
        }
    }

    fn words(&self) -> usize {
        match self {
            ChunkSet::Whole => usize::MAX,
            ChunkSet::Part { words, .. } => words.load(Relaxed) as usize,
        }
    }

    #[inline(always)]
    fn has(&self, first_word: usize) -> bool {
        let ChunkSet::Part { first_words, .. } = self else { return true };
        first_words[first_word / 64].load(Relaxed) >> (first_word % 64) & 1 != 0
    }

    fn reaches(&self, group: usize) -> bool {
        let ChunkSet::Part { first_words, .. } = self else { return true };
        let mut own = first_words.iter().skip(group * GROUP_WORDS / 64).take(GROUP_WORDS / 64);
        own.any(|word| word.load(Relaxed) != 0)
    }
}
