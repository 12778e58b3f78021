//! Turns games into what the network is fitted to: quiet positions, each with a target.

use rustc_hash::FxHashSet;

use super::games_file::TrainingGame;
use crate::board::{Bitboard, Symmetry};
use crate::eval::{Inputs, MAX_EVALUATION, MAX_GAIN, progress};
use crate::rules::{Position, RuleSet};

/// One game in this many is kept apart. It is prime, so it meets every kind of start.
const VALIDATION_SHARE: u32 = 19;
/// The part of a target that comes from the next position's, and not from the search: TD(λ).
const HINDSIGHT: f32 = 0.9;
/// What each turn of delay leaves of a gain, since a slow win may come too late.
const DISCOUNT: f32 = 0.995;
/// The part of a target that an exact value takes.
const EXACT_SHARE: f32 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct TrainingSample {
    pub inputs: Inputs,
    /// The gain that the network should give.
    pub target: f32,
}

pub(crate) struct TrainingSet {
    pub(super) variant: RuleSet,
    pub(super) training: Vec<TrainingSample>,
    pub(super) validation: Vec<TrainingSample>,
    /// The men of the side to move and of the other.
    excluded: FxHashSet<[Bitboard; 2]>,
    pub games: u64,
    pub games_excluded: u64,
}

impl TrainingSet {
    pub fn new(variant: RuleSet) -> TrainingSet {
        let (training, validation, excluded) = Default::default();
        TrainingSet { variant, training, validation, excluded, games: 0, games_excluded: 0 }
    }

    /// The positions to fit to, and those kept apart.
    pub fn counts(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.training[..]) + size_of_val(&self.validation[..])) as u64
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
        samples.extend(samples_of(record));
    }
}

/// The game's quiet positions, last first.
fn samples_of(record: &TrainingGame) -> impl Iterator<Item = TrainingSample> {
    let last_mover = record.moments[record.moments.len() - 1].position.side_to_move();
    // The score that later play bears out: unknown from a break back to the search before it.
    let mut hindsight = Some(score_of(record.result_for(last_mover.opponent())));
    record.moments.iter().rev().filter_map(move |moment| {
        hindsight = hindsight.filter(|_| !moment.is_break).map(|later| -later);
        if !moment.position.is_quiet() {
            return None;
        }
        let (rules, state) = (moment.position.rules(), moment.position.state());
        let inputs = Inputs::of(rules, state);
        let progress = progress(rules, state, &inputs) as f32;
        let gain = |score: f32| ((score - progress) / MAX_GAIN).clamp(-1.0, 1.0);
        let played = hindsight.map(|later| DISCOUNT * gain(later));
        let searched = moment.score.map(|score| blend(gain(score.into()), played, HINDSIGHT));
        let target = searched.or(played)?;
        hindsight = Some(progress + MAX_GAIN * target);
        let exact = moment.exact.map(|value| gain(score_of(value as i32 - 1)));
        Some(TrainingSample { inputs, target: blend(target, exact, EXACT_SHARE) })
    })
}

/// For a result of 1, 0 or -1.
fn score_of(result: i32) -> f32 {
    (result * MAX_EVALUATION) as f32
}

fn blend(own: f32, other: Option<f32>, others_share: f32) -> f32 {
    other.map_or(own, |other| own + others_share * (other - own))
}
