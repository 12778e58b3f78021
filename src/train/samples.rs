//! Turns games into what the network is fitted to: quiet positions, each with a target.
//! Tables, where they are given, label the positions that they cover instead, and some nearby.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::games_file::TrainingGame;
use crate::batch::SeededRng;
use crate::board::{Bitboard, Symmetry};
use crate::eval::{Inputs, MAX_EVALUATION, MAX_GAIN, progress};
use crate::rules::{Position, RuleSet, Rules, State};
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// One game in this many is kept apart. It is prime, so it meets every kind of start.
const VALIDATION_SHARE: u32 = 19;
/// The part of a target that comes from the next position's, and not from the search: TD(λ).
const HINDSIGHT: f32 = 0.9;
/// What each turn of delay leaves of a gain, since a slow win may come too late.
const DISCOUNT: f32 = 0.995;
/// The part of a target that an exact value takes.
const EXACT_SHARE: f32 = 0.5;

/// The most random turns from a position of a game to its sibling, the next quiet one. A search must
/// tell the two apart, though the sibling was never played.
const MAX_DETOUR_TURNS: usize = 8;
/// The gain of a win that ends at once, and how much less one gets that is very far off.
const QUICKEST_WIN: f32 = 0.95;
const SLOWNESS: f32 = 0.4;
/// What a man ahead then comes to, with its progress.
const TAUGHT_MAN_AHEAD: u16 = 440;
/// The turns to the end at which half of that is lost.
const USUAL_TURNS: u32 = 30;
/// What a win is taken to need for each further man that it must capture.
const TURNS_FOR_A_MAN: u32 = 10;

#[derive(Clone, Copy)]
pub(super) struct TrainingSample {
    pub inputs: Inputs,
    /// The gain that the network should give.
    pub target: f32,
}

impl TrainingSample {
    /// `gain` is for the side to move.
    fn new(rules: Rules, state: &State, gain: f32) -> TrainingSample {
        let target = Inputs::viewpoint(rules, state) as f32 * gain;
        TrainingSample { inputs: Inputs::of(rules, state), target }
    }

    /// A draw is worth nothing, and a win more the nearer its end: so the winner makes progress, and
    /// the loser holds out.
    fn taught(tables: &Tablebase, state: &State) -> Result<TrainingSample, TablebaseError> {
        let (rules, value) = (tables.rules(), tables.value(state)?);
        let (sign, loser) = match value {
            Value::Win => (1.0, state.side.opponent()),
            Value::Loss => (-1.0, state.side),
            Value::Draw => {
                let progress = progress(rules, state, &Inputs::of(rules, state)) as f32;
                return Ok(TrainingSample::new(
                    rules,
                    state,
                    (-progress / MAX_GAIN).clamp(-1.0, 1.0),
                ));
            }
        };
        // A distance reaches only to the next capture or placement.
        let first = match state.hands(rules) {
            [0, 0] => rough_distance(tables, state, value)?.unwrap_or(USUAL_TURNS),
            [ours, theirs] => USUAL_TURNS + 2 * u32::from(ours.max(theirs)),
        };
        let captures =
            state.men_to_lose(rules, loser) * u32::from(rules.may_capture(loser.opponent()));
        let turns = (first + TURNS_FOR_A_MAN * captures.saturating_sub(1)) as f32;
        let gain = QUICKEST_WIN - SLOWNESS * turns / (turns + USUAL_TURNS as f32);
        Ok(TrainingSample::new(rules, state, sign * gain))
    }
}

pub(crate) struct TrainingSet {
    pub(super) variant: RuleSet,
    pub(super) training: Vec<TrainingSample>,
    pub(super) validation: Vec<TrainingSample>,
    tables: Option<Tablebase>,
    /// Those that wait for the tables, and whether each is kept apart.
    unlabelled: Vec<(State, bool)>,
    /// The men of the side to move and of the other.
    excluded: FxHashSet<[Bitboard; 2]>,
    /// What these targets make of a man ahead, if they do not follow the games' own scores.
    pub(super) man_ahead: Option<u16>,
    pub games: u64,
    pub games_excluded: u64,
}

impl TrainingSet {
    pub fn new(variant: RuleSet) -> TrainingSet {
        let (training, validation, tables, unlabelled, excluded, games, games_excluded) =
            Default::default();
        TrainingSet {
            variant,
            training,
            validation,
            tables,
            unlabelled,
            excluded,
            man_ahead: None,
            games,
            games_excluded,
        }
    }

    /// [`TrainingSet::label`] must follow the last game.
    pub fn taught_by(tables: Tablebase) -> TrainingSet {
        let blank = TrainingSet::new(tables.rule_set);
        TrainingSet { tables: Some(tables), man_ahead: Some(TAUGHT_MAN_AHEAD), ..blank }
    }

    /// Asks the tables, on the current thread pool, about each different position once.
    pub fn label(&mut self) -> Result<(), TablebaseError> {
        let Some(tables) = self.tables.take() else { return Ok(()) };
        let (rules, mut states) = (tables.rules(), std::mem::take(&mut self.unlabelled));
        // Those with the same men lie together in the tables.
        states.par_sort_unstable_by_key(|&(state, is_kept_apart)| {
            let men = (state.us.len(), state.them.len(), state.hands(rules), state.side as u8);
            (men, state.us.0, state.them.0, state.marked.0, is_kept_apart)
        });
        states.dedup_by_key(|&mut (state, _)| state);
        for batch in states.chunks(1 << 16) {
            let labelled =
                batch.par_iter().map(|(state, _)| TrainingSample::taught(&tables, state));
            for (sample, &(_, is_kept_apart)) in
                labelled.collect::<Result<Vec<_>, _>>()?.into_iter().zip(batch)
            {
                if is_kept_apart { &mut self.validation } else { &mut self.training }.push(sample);
            }
        }
        Ok(())
    }

    /// The positions to fit to, and those kept apart.
    pub fn counts(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }

    pub fn bytes(&self) -> u64 {
        let count = self.training.len() + self.validation.len() + self.unlabelled.len();
        (count * size_of::<TrainingSample>() + size_of_val(&self.unlabelled[..])) as u64
    }

    /// Leaves out games that reach these men, turned or mirrored, with either colour and any marks.
    pub fn exclude(&mut self, position: &Position) {
        let (board, state) = (position.rules().board, position.state());
        let image = |symmetry: Symmetry| {
            [state.us, state.them]
                .map(|men| men.into_iter().map(|man| board.image(symmetry, man)).collect())
        };
        self.excluded.extend(board.symmetries().into_iter().map(image));
    }

    pub fn add(&mut self, record: &TrainingGame) {
        let mut states = record.moments.iter().map(|moment| moment.position.state());
        if states.any(|state| self.excluded.contains(&[state.us, state.them])) {
            self.games_excluded += 1;
            return;
        }
        self.games += 1;
        let is_kept_apart = record.number % VALIDATION_SHARE == VALIDATION_SHARE - 1;
        let samples = if is_kept_apart { &mut self.validation } else { &mut self.training };
        let is_covered = |state: &State| self.tables.as_ref().is_some_and(|it| it.covers(state));
        samples.extend(samples_of(record, |state| !is_covered(state)));

        let (rules, mut rng) = (self.variant.rules(), SeededRng::new(self.games));
        let played = record.moments.iter().map(|moment| *moment.position.state());
        for state in played.filter(|state| is_covered(state) && is_evaluated(rules, state)) {
            let line = std::iter::successors(Some(state), |at| detour(rules, at, &mut rng));
            let sibling = line.skip(1).take(MAX_DETOUR_TURNS).find(|at| is_evaluated(rules, at));
            let sibling = sibling.filter(|at| !self.excluded.contains(&[at.us, at.them]));
            let both = [state].into_iter().chain(sibling);
            self.unlabelled.extend(both.map(|state| (state, is_kept_apart)));
        }
    }
}

/// For a win, that by one winning turn: to find the quickest would take ten times as long.
fn rough_distance(
    tables: &Tablebase,
    state: &State,
    value: Value,
) -> Result<Option<u32>, TablebaseError> {
    if value == Value::Loss {
        return tables.loss_distance(state);
    }
    let (rules, mut turns) = (tables.rules(), Vec::new());
    state.for_each_turn(rules, |turn| turns.push(turn));
    turns.sort_by_cached_key(|&turn| (!turn.removes_men(), state.after(rules, turn).key(rules)));
    for turn in turns {
        if tables.turn_value(state, turn)? == Some(Value::Win) {
            return tables.turn_distance(state, turn, Value::Win);
        }
    }
    Ok(None)
}

/// After a random turn. As in a search, a capture is seldom passed up.
fn detour(rules: Rules, state: &State, rng: &mut SeededRng) -> Option<State> {
    let mut turns = Vec::new();
    state.for_each_turn(rules, |turn| turns.push(turn));
    if turns.iter().any(|turn| turn.removes_men()) && rng.below(4) > 0 {
        turns.retain(|turn| turn.removes_men());
    }
    turns.get(rng.below(turns.len().max(1))).map(|&turn| state.after(rules, turn))
}

/// Whether a search takes the network's word for it. Where a capture may be passed up, the search
/// tries that itself, and to teach its worth would only waste the network.
fn is_evaluated(rules: Rules, state: &State) -> bool {
    state.is_quiet(rules) && !state.is_decided(rules) && state.can_step(rules)
}

/// The game's quiet positions that are wanted, last first.
fn samples_of(
    record: &TrainingGame,
    is_wanted: impl Fn(&State) -> bool,
) -> impl Iterator<Item = TrainingSample> {
    let last_mover = record.moments[record.moments.len() - 1].position.side_to_move();
    // The score that later play bears out: unknown from a break back to the search before it.
    let mut hindsight = Some(score_of(record.result_for(last_mover.opponent())));
    record.moments.iter().rev().filter_map(move |moment| {
        hindsight = hindsight.filter(|_| !moment.is_break).map(|later| -later);
        if !moment.position.is_quiet() {
            return None;
        }
        let (rules, state) = (moment.position.rules(), moment.position.state());
        let progress = progress(rules, state, &Inputs::of(rules, state)) as f32;
        let gain = |score: f32| ((score - progress) / MAX_GAIN).clamp(-1.0, 1.0);
        let played = hindsight.map(|later| DISCOUNT * gain(later));
        let searched = moment.score.map(|score| blend(gain(score.into()), played, HINDSIGHT));
        let target = searched.or(played)?;
        hindsight = Some(progress + MAX_GAIN * target);
        let exact = moment.exact.map(|value| gain(score_of(value as i32 - 1)));
        is_wanted(state)
            .then(|| TrainingSample::new(rules, state, blend(target, exact, EXACT_SHARE)))
    })
}

/// For a result of 1, 0 or -1.
fn score_of(result: i32) -> f32 {
    (result * MAX_EVALUATION) as f32
}

fn blend(own: f32, other: Option<f32>, others_share: f32) -> f32 {
    other.map_or(own, |other| own + others_share * (other - own))
}
