//! Drives an engine in this thread, whose tables arrive a range at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Context;

use super::remote::{FileRange, RemoteFiles};
use crate::engine::{Engine, LEVEL};
use crate::gui::driver::{BestLine, Driver, Profile, Settings};
use crate::knowledge::Score;
use crate::protocol::{Dialect, Go};
use crate::rules::{Game, RuleSet, Turn, Variant};
use crate::search::Signals;

/// The round trips that one position is worth. A proof takes many, and so do the files' headers
/// and an exchange of captures that has to be played out.
pub(super) const MAX_ROUNDS: u32 = 200;

#[derive(Debug, thiserror::Error)]
#[error("waits for its tables")]
struct BytesWanted;

/// What a job has been told, so that running it again repeats no work.
#[derive(Default)]
struct Rerun<T> {
    answers: Vec<T>,
    /// How many of them this run has had.
    given: usize,
}

impl<T: Clone> Rerun<T> {
    fn recall(&mut self) -> Option<T> {
        self.answers.get(self.given).cloned().inspect(|_| self.given += 1)
    }

    fn record(&mut self, answer: T) {
        self.answers.push(answer);
        self.given += 1;
    }
}

pub struct LocalDriver {
    engine: Engine,
    settings: Option<Settings>,
    files: Arc<RemoteFiles>,
    /// The rule set whose files the engine has opened, knowing which there are.
    opened: Option<RuleSet>,
    may_fetch: bool,
    rounds: u32,
    /// Why the latest run gave up, if it did.
    pub wanted: Option<BTreeSet<FileRange>>,
    searches: Rerun<(Vec<BestLine>, Option<Turn>)>,
    values: Rerun<Vec<(Turn, Score)>>,
}

impl LocalDriver {
    pub fn new(engine: Engine, files: Arc<RemoteFiles>) -> LocalDriver {
        LocalDriver {
            engine,
            settings: None,
            files,
            opened: None,
            may_fetch: true,
            rounds: 0,
            wanted: None,
            searches: Rerun::default(),
            values: Rerun::default(),
        }
    }

    pub fn profile() -> Profile {
        Profile {
            name: concat!("alquerque-engine ", env!("CARGO_PKG_VERSION")).to_owned(),
            variants: Variant::ALL.iter().map(|variant| variant.name()).collect(),
            files: true,
            levels: true,
            builds: false,
        }
    }

    pub fn begin_job(&mut self) {
        (self.searches, self.values, self.rounds) = Default::default();
    }

    pub fn begin_run(&mut self, may_fetch: bool) {
        (self.searches.given, self.values.given, self.may_fetch) = (0, 0, may_fetch);
    }

    fn configure(&mut self, settings: Settings) -> anyhow::Result<()> {
        if self.settings != Some(settings) {
            self.engine.set_level(settings.level.into())?;
            self.engine.set_multi_pv(settings.lines.into())?;
            self.engine.set_plays_by_tables(settings.plays_by_tables);
            self.settings = Some(settings);
        }
        Ok(())
    }

    /// Runs `read` for the sake of the bytes that it misses, and gives up if they are to be fetched.
    fn fetching<T>(
        &mut self,
        game: &Game,
        read: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, BytesWanted> {
        let variant = game.position().rule_set();
        // What an earlier search missed deep in its tree is not worth a round trip.
        self.files.take_wanted();
        if self.opened != Some(variant) {
            self.engine.set_table_source(Some(Arc::new(Arc::clone(&self.files))));
            self.engine.tablebases().open(variant);
            let (warnings, is_whole) = (self.engine.take_table_warnings(), !self.lacks_bytes()?);
            // A file that has not answered yet is neither missing nor damaged.
            self.files.note_unusable(if is_whole { warnings } else { Vec::new() });
            self.opened = is_whole.then_some(variant);
        }
        let outcome = read(&mut self.engine);
        self.lacks_bytes()?;
        self.files.note_unusable(self.engine.take_table_warnings());
        self.rounds = 0;
        Ok(outcome)
    }

    fn lacks_bytes(&mut self) -> Result<bool, BytesWanted> {
        let wanted = self.files.take_wanted();
        if wanted.is_empty() || !self.may_fetch || self.rounds == MAX_ROUNDS {
            return Ok(!wanted.is_empty());
        }
        self.rounds += 1;
        self.wanted = Some(wanted);
        Err(BytesWanted)
    }
}

impl Driver for LocalDriver {
    fn search(
        &mut self,
        game: &Game,
        settings: Settings,
        go: &Go,
        on_line: &mut dyn FnMut(BestLine),
    ) -> anyhow::Result<Turn> {
        if let Some((lines, turn)) = self.searches.recall() {
            lines.into_iter().for_each(on_line);
            return turn.context("chose no legal turn");
        }
        self.configure(settings)?;
        let (position, mover) = (game.position(), game.position().side_to_move());
        if usize::from(settings.level) == LEVEL.max && settings.plays_by_tables {
            self.fetching(game, |engine| engine.read_ahead(game))?;
        }
        let turns = go.turns.split_whitespace().map(|text| position.parse_turn(text));
        let limits = go.limits(Dialect::Ugi, mover, turns.collect::<Result<_, _>>()?);
        let mut lines = Vec::new();
        let decision = self.engine.search(game, &limits, &Signals::new(), |report| {
            let turns = report.line.iter().copied();
            let line = BestLine::new(report.rank, report.depth, report.score, turns);
            lines.push(line.clone());
            on_line(line);
        });
        self.searches.record((lines, decision.turn));
        decision.turn.context("chose no legal turn")
    }

    fn exact_values(&mut self, game: &Game, _: Settings) -> anyhow::Result<Vec<(Turn, Score)>> {
        if let Some(values) = self.values.recall() {
            return Ok(values);
        }
        let scores = self.fetching(game, |engine| engine.turn_scores(game))?.into_iter();
        let known: Vec<_> = scores.filter_map(|(turn, score)| Some((turn, score?))).collect();
        self.values.record(known.clone());
        Ok(known)
    }
}
