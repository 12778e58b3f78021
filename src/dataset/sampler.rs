use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::DatasetError;
use crate::batch::SeededRng;
use crate::board::Bitboard;
use crate::rules::{Position, RuleSet, Side, Start, State, Turn};
use crate::storage::Folder;
use crate::system::available_memory;
use crate::tablebase::{self, Tablebase, Value};

/// Samples fall all over the tables, so as much of them as fits in this is kept unpacked.
const MAX_CACHE_BYTES: u64 = 4 << 30;
/// On a crowded board, every position may be finished or have a capture.
const MAX_TRIES: u32 = 1_000_000;

/// Draws unfinished positions from the endgame tables. Each number of men is as likely, and so is
/// each position with that many. It can be shared between threads.
///
/// ```
/// use alquerque_engine::Variant;
/// use alquerque_engine::dataset::Sampler;
///
/// let sampler = Sampler::open("tests/data/tables-v1".as_ref(), Variant::Forced.into(), None)?;
/// let sample = sampler.sample(7, 0)?;
/// assert_eq!(sample.turns.iter().map(|&(_, value)| value).max(), Some(sample.value));
/// assert!(sampler.quiet().sample(7, 1)?.turns.iter().all(|(turn, _)| turn.jumped().is_empty()));
/// # Ok::<(), alquerque_engine::dataset::DatasetError>(())
/// ```
pub struct Sampler {
    tablebase: Tablebase,
    rule_set: RuleSet,
    men: RangeInclusive<u32>,
    is_quiet: bool,
}

/// A position with exact values, from a [`Sampler`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// It has no marks, and the counters of a new game.
    pub position: Position,
    /// For the side to move.
    pub value: Value,
    /// Every legal turn, with its value for that side.
    pub turns: Vec<(Turn, Value)>,
}

impl Sampler {
    /// `men` counts both sides. By default it is from 2 to all that the folder has.
    pub fn open(
        folder: &Path,
        rule_set: RuleSet,
        men: Option<RangeInclusive<u32>>,
    ) -> Result<Sampler, DatasetError> {
        let open = || {
            tablebase::supports(rule_set)?;
            let (mut tablebase, errors) = Tablebase::open(&Folder::new(folder), rule_set);
            errors.into_iter().filter(|error| !error.is_missing_distances()).try_for_each(Err)?;
            let men = men.unwrap_or(2..=tablebase.max_men().max(2));
            let (&least, &most) = (men.start(), men.end());
            ensure!((2..=most).contains(&least), "the men cannot be from {least} to {most}");
            ensure!(
                most <= tablebase.max_men(),
                "{} has no {rule_set} tables of {most} men: make them with `alquerque-engine tables build`",
                folder.display()
            );
            tablebase.restrict(most, MAX_CACHE_BYTES.min(available_memory() / 2));
            Ok(Sampler { tablebase, rule_set, men, is_quiet: false })
        };
        open().map_err(DatasetError)
    }

    /// Leaves out the positions in which the side to move can capture, which are most.
    #[must_use]
    pub fn quiet(self) -> Sampler {
        Sampler { is_quiet: true, ..self }
    }

    /// One of the sequence that `seed` stands for. Each is drawn on its own, so a position may recur.
    pub fn sample(&self, seed: u64, index: u32) -> Result<Sample, DatasetError> {
        let mut rng = SeededRng::new(SeededRng::new(seed).next_u64() ^ u64::from(index));
        self.draw(&mut rng).and_then(|position| self.label(position)).map_err(DatasetError)
    }

    fn draw(&self, rng: &mut SeededRng) -> Result<Position> {
        let rules = self.rule_set.rules();
        let men = *self.men.start() as usize + rng.below(self.men.clone().count());
        let mut sites: Vec<_> = rules.board.sites().into_iter().collect();
        for _ in 0..MAX_TRIES {
            let mut sides = [Bitboard::EMPTY; 2];
            for placed in 0..men {
                let chosen = placed + rng.below(sites.len() - placed);
                sites.swap(placed, chosen);
                sides[rng.below(2)] |= Bitboard::of(sites[placed]);
            }
            let state =
                State::unmarked(sides[0], sides[1], [Side::White, Side::Black][rng.below(2)]);
            let position = self.rule_set.position(Start { state, quiet_turns: 0, move_number: 1 });
            if state.outcome(rules).is_none() && (!self.is_quiet || position.is_quiet()) {
                return Ok(position);
            }
        }
        bail!(
            "hardly any position of {men} men is unfinished{}",
            if self.is_quiet { " and quiet" } else { "" }
        )
    }

    fn label(&self, position: Position) -> Result<Sample> {
        let mut turns = Vec::new();
        for turn in position.turns() {
            turns.push((turn, -self.tablebase.value(position.after(turn).state())?));
        }
        let value = turns.iter().map(|&(_, value)| value).fold(Value::Loss, Value::max);
        Ok(Sample { position, value, turns })
    }
}
