//! The library's front door: options, levels, the files of tables and proofs, and searching.

mod level;
mod options;
mod tablebases;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fearless_simd::Fallback;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use self::level::Handicap;
pub(crate) use self::level::NEWCOMER_LEVEL;
pub use self::options::OptionError;
pub(crate) use self::options::{HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, Spin, THREADS};
use self::options::{OptionFault, check_hash};
pub use self::tablebases::Probe;
pub(crate) use self::tablebases::{Notice, Tablebases};
use crate::eval::{Networks, Weights};
use crate::knowledge::{ConversionTable, Score};
use crate::proof::Flaw;
use crate::rules::{Game, Position, RuleSet, Turn};
use crate::search::{
    Budget, Decision, Limits, Overrides, Poll, Ranker, Ranking, Report, SearchRequest, Searcher,
    Signals, Stopwatch, root_turns,
};
use crate::storage::{Folder, Storage};
use crate::system::{Platform, default_platform};
use crate::tablebase::Value;

/// Chooses turns, and remembers what it learns for the next search.
///
/// ```
/// use alquerque_engine::{Engine, Game, Limits, Position, Score, Signals, Variant};
///
/// let game = Game::new(Position::from_fen(Variant::Forced, "5/5/1b3/b4/w4 w")?);
/// let mut limits = Limits::default();
/// limits.depth = Some(6);
/// let mut score = None;
/// let decision = Engine::new().search(&game, &limits, &Signals::new(), |report| {
///     score = Some(report.score);
/// });
/// assert_eq!(decision.turn.unwrap().to_string(), "a1xa3xc3");
/// assert_eq!(score, Some(Score::WinIn(1)));
/// # Ok::<(), alquerque_engine::FenError>(())
/// ```
pub struct Engine {
    platform: Box<dyn Platform>,
    rng: SmallRng,
    searcher: Searcher,
    hash_mib: usize,
    line_count: usize,
    move_overhead: Duration,
    level: usize,
    tablebases: Arc<Tablebases>,
    plays_by_tables: bool,
    conversions: ConversionTable,
    overrides: Overrides,
    networks: Networks,
}

impl Engine {
    /// An engine at full strength, with one thread, a 16 MiB transposition table and no endgame
    /// tables. It takes time, chance and threads from the operating system, if there is one.
    ///
    /// # Panics
    /// If the system has not even that much address space to give.
    pub fn new() -> Engine {
        Engine::on(default_platform())
    }

    /// Like [`Engine::new`], with the time, chance and threads of a [`Platform`], which has an example.
    pub fn on(platform: impl Platform + 'static) -> Engine {
        Engine {
            rng: SmallRng::seed_from_u64(platform.random_seed()),
            platform: Box::new(platform),
            searcher: Searcher::new(HASH_MIB.default).expect("out of memory"),
            hash_mib: HASH_MIB.default,
            line_count: MULTI_PV.default,
            move_overhead: Duration::from_millis(MOVE_OVERHEAD_MS.default as u64),
            level: LEVEL.max,
            tablebases: Arc::default(),
            overrides: Overrides::default(),
            conversions: ConversionTable::default(),
            networks: Networks::default(),
            plays_by_tables: true,
        }
    }

    /// Sets the number of threads that search, the caller's included.
    pub fn set_threads(&mut self, count: usize) -> Result<(), OptionError> {
        let pool = (THREADS.check(count)? > 1).then(|| self.platform.thread_pool(count));
        let pool = pool.transpose().map_err(|error| OptionFault::Threads(count, error))?;
        self.searcher.set_threads(count, pool);
        Ok(())
    }

    /// Replaces the transposition table with an empty one of this size, claimed at once.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), OptionError> {
        check_hash(mib, self.hash_mib)?;
        self.searcher.resize_tt(mib).map_err(|error| OptionFault::Hash(mib, error))?;
        self.hash_mib = mib;
        Ok(())
    }

    /// Sets how many of the best turns are reported, each with its own line and score.
    pub fn set_multi_pv(&mut self, count: usize) -> Result<(), OptionError> {
        self.line_count = MULTI_PV.check(count)?;
        Ok(())
    }

    /// Sets the time that a turn loses between the engine and the clock.
    pub fn set_move_overhead(&mut self, overhead: Duration) -> Result<(), OptionError> {
        MOVE_OVERHEAD_MS.check(overhead.as_millis().try_into().unwrap_or(usize::MAX))?;
        self.move_overhead = overhead;
        Ok(())
    }

    /// Sets the strength, from 1 (a beginner's) to 10 (full). Below 10, play varies at random.
    pub fn set_level(&mut self, level: usize) -> Result<(), OptionError> {
        self.level = LEVEL.check(level)?;
        // What a deeper search left in the table would let a weak level see further.
        self.forget();
        Ok(())
    }

    /// Sets the folder of endgame tables and proofs, or none. Files that are missing or damaged are
    /// done without.
    pub fn set_table_path(&mut self, folder: Option<&Path>) {
        self.set_table_source(folder.map(|folder| Arc::new(Folder::new(folder)) as _));
    }

    /// Like [`Engine::set_table_path`], for files that are not in a folder.
    ///
    /// ```
    /// use std::{collections::HashMap, sync::Arc};
    ///
    /// use alquerque_engine::{Engine, Game, Position, Value, Variant};
    ///
    /// let mut files = HashMap::<String, Arc<[u8]>>::new();
    /// for name in ["forced-01.values", "forced-02.values"] {
    ///     files.insert(name.to_owned(), std::fs::read(format!("tests/data/tables-v1/{name}"))?.into());
    /// }
    /// let mut engine = Engine::new();
    /// engine.set_table_source(Some(Arc::new(files)));
    /// let game = Game::new(Position::from_fen(Variant::Forced, "5/5/5/b4/w4 w")?);
    /// assert_eq!(engine.turn_values(&game)[0].1, Some(Value::Win));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_table_source(&mut self, storage: Option<Arc<dyn Storage>>) {
        self.tablebases = Arc::new(Tablebases::new(storage));
        self.forget();
    }

    /// Evaluates with the weights in a file that `train` wrote, or with the built-in ones again.
    /// A file replaces any earlier one, and serves only the rules that it was made for; others
    /// use the built-in weights. Returns its rule set.
    pub fn set_eval_file(&mut self, file: Option<&Path>) -> Result<Option<RuleSet>, OptionError> {
        let weights = file.map(Weights::read).transpose().map_err(OptionFault::Weights)?;
        self.set_weights(weights.as_ref());
        Ok(weights.map(|weights| weights.rule_set))
    }

    /// Like [`Engine::set_eval_file`], given the file's bytes.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Variant};
    ///
    /// let bytes = std::fs::read("weights/forward.weights")?;
    /// assert_eq!(Engine::new().set_eval_bytes(&bytes)?, Variant::Forward);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_eval_bytes(&mut self, bytes: &[u8]) -> Result<RuleSet, OptionError> {
        let weights = Weights::from_bytes(bytes).map_err(OptionFault::Weights)?;
        self.set_weights(Some(&weights));
        Ok(weights.rule_set)
    }

    pub(crate) fn rule_set_of_weights(&self) -> Option<RuleSet> {
        self.networks.own_rule_set()
    }

    pub(crate) fn set_weights(&mut self, weights: Option<&Weights>) {
        self.networks = Networks::with_own(weights);
        self.forget();
    }

    /// What the tables or a proof know of the position that stands in `game`. That holds under the
    /// game's limits and history, and where those are near it may take a few seconds to find out.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Game, Position, Score, Variant};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_table_path(Some("tests/data/tables-v1".as_ref()));
    /// // White needs 30 turns to take the man.
    /// let late = Game::new(Position::from_fen(Variant::Forced, "5/w4/1b3/w4/5 w - 71 50")?);
    /// assert_eq!(engine.exact_score(&late), Some(Score::CursedWin));
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn exact_score(&self, game: &Game) -> Option<Score> {
        self.tablebases.score(game)
    }

    /// The same of every legal turn, for the side that plays it.
    pub fn turn_scores(&self, game: &Game) -> Vec<(Turn, Option<Score>)> {
        self.tablebases.turn_scores(game)
    }

    /// The [value](Score::value) of each of [`Engine::turn_scores`].
    ///
    /// ```
    /// use alquerque_engine::{Engine, Game, Position, Variant};
    ///
    /// let values = Engine::new().turn_values(&Game::new(Position::start(Variant::Forced)));
    /// assert!(values.len() == 4 && values.iter().all(|(_, value)| value.is_none()));
    /// ```
    pub fn turn_values(&self, game: &Game) -> Vec<(Turn, Option<Value>)> {
        let scores = self.turn_scores(game).into_iter();
        scores.map(|(turn, score)| (turn, score.and_then(Score::value))).collect()
    }

    /// The exact value of a game that begins at `position`, where that is known, and its distance.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Position, Value, Variant};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_table_path(Some("tests/data/tables-v1".as_ref()));
    /// let probe = engine.probe(&Position::from_fen(Variant::Forced, "5/w4/1b3/w4/5 w")?).unwrap();
    /// assert_eq!((probe.value, probe.distance), (Value::Win, Some(30)));
    /// assert_eq!(engine.probe(&Position::start(Variant::Forced)), None);
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn probe(&self, position: &Position) -> Option<Probe> {
        self.tablebases.probe(position)
    }

    /// The most men with which the tables have every position of a rule set; 0 if there are none.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Variant};
    ///
    /// let mut engine = Engine::new();
    /// engine.set_table_path(Some("tests/data/tables-v1".as_ref()));
    /// assert_eq!(engine.table_men(Variant::Forced), 3);
    /// ```
    pub fn table_men(&self, rule_set: impl Into<RuleSet>) -> u32 {
        self.tablebases.tablebase(rule_set.into()).map_or(0, |tablebase| tablebase.max_men())
    }

    /// The files of tables and proofs that have been found unusable since the last call, each with
    /// the cause. The engine goes on without them.
    ///
    /// ```
    /// use std::{collections::HashMap, sync::Arc};
    ///
    /// use alquerque_engine::{Engine, Variant};
    ///
    /// let files = HashMap::from([("forced-01.values".to_owned(), Arc::from(*b"<html>Gone"))]);
    /// let mut engine = Engine::new();
    /// engine.set_table_source(Some(Arc::new(files)));
    /// assert_eq!(engine.table_men(Variant::Forced), 0);
    /// assert!(engine.take_table_warnings()[0].starts_with("forced-01.values: "));
    /// ```
    pub fn take_table_warnings(&self) -> Vec<String> {
        let cause = |notice| if let Notice::Unusable(cause) = notice { Some(cause) } else { None };
        self.tablebases.take_notices().into_iter().filter_map(cause).collect()
    }

    /// The static evaluation: an estimate for the side to move, with no search and no tables. It is
    /// made for quiet positions, and does not see a capture or huff that is about to be played.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Position, Score, Variant};
    ///
    /// let two_men_ahead = Position::from_fen(Variant::Forced, "bb3/5/5/5/1wwww w")?;
    /// assert!(Engine::new().evaluate(&two_men_ahead) > Score::Centipoints(100));
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn evaluate(&self, position: &Position) -> Score {
        let (rules, state) = (position.rules(), position.state());
        let network = self.networks.get(position.rule_set());
        match state.outcome(rules) {
            Some(outcome) => Score::of_outcome(outcome, position.side_to_move()),
            None => {
                let points = network.evaluate(Fallback::new(), &rules, state);
                Score::from_search(network.in_usual_points(points))
            }
        }
    }

    /// The tables, for use while a search has the engine.
    pub(crate) fn tablebases(&self) -> Arc<Tablebases> {
        Arc::clone(&self.tablebases)
    }

    pub(crate) fn platform(&self) -> &dyn Platform {
        &*self.platform
    }

    pub(crate) fn set_tuning(&mut self, overrides: Overrides) {
        self.overrides = overrides;
        self.forget();
    }

    /// Does the work that would otherwise take some milliseconds from the first search.
    pub(crate) fn warm_up(&mut self, rule_set: RuleSet) {
        self.searcher.claim_tt();
        self.networks.get(rule_set);
    }

    /// Whether searches use the tables and proofs that there are. Questions about values always do.
    pub(crate) fn set_plays_by_tables(&mut self, plays_by_tables: bool) {
        self.plays_by_tables = plays_by_tables;
    }

    /// Reads all that a search of `game` will want of the tables and the proof, so that a remote
    /// storage learns what to fetch.
    pub(crate) fn read_ahead(&mut self, game: &Game) {
        let (limits, signals) = (Limits { nodes: Some(1), ..Limits::default() }, Signals::new());
        let stopwatch = Stopwatch::start(&*self.platform, None);
        let budget = Budget::new(game, &limits, &signals, stopwatch, Duration::ZERO);
        let (turns, line_count) = (&root_turns(game, &limits, &budget), self.line_count);
        if self.is_exact(&limits, turns) {
            let ranker = Ranker { game, turns, limits: &limits, budget: &budget, line_count };
            self.tablebases.rank(&ranker, &mut self.conversions);
        }
    }

    /// A table's answer would hide how soon the game can be ended, which `win_in` asks.
    fn is_exact(&self, limits: &Limits, turns: &[Turn]) -> bool {
        self.plays_by_tables
            && self.level == LEVEL.max
            && limits.win_in.is_none()
            && !turns.is_empty()
    }

    /// Forgets what earlier searches learned.
    pub fn forget(&mut self) {
        self.searcher.forget();
        self.conversions = ConversionTable::default();
    }

    /// Searches the position that stands in `game`, until a limit or a signal ends it.
    ///
    /// `on_report` is called on this thread for each line of each iteration, and at least once.
    /// With one thread, full strength and only a depth or node limit, results repeat exactly.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        mut on_report: impl FnMut(&Report),
    ) -> Decision {
        let decision = self.search_polling(game, limits, signals, None, &mut on_report);
        signals.wait_until_answer_is_due(limits);
        decision
    }

    /// Returns as soon as the work is done, even from an infinite or pondering search.
    pub(crate) fn search_polling(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        poll: Poll<'_>,
        on_report: &mut dyn FnMut(&Report),
    ) -> Decision {
        let stopwatch = Stopwatch::start(&*self.platform, poll);
        let budget = Budget::new(game, limits, signals, stopwatch, self.move_overhead);
        let rule_set = game.position().rule_set();
        let (network, tuning) = (&*self.networks.get(rule_set), self.overrides.tuning(rule_set));
        let (turns, line_count) = (root_turns(game, limits, &budget), self.line_count);
        let (mut ranking, mut tablebase) = (Ranking::default(), None);
        if self.is_exact(limits, &turns) {
            let ranker = Ranker { game, turns: &turns, limits, budget: &budget, line_count };
            ranking = self.tablebases.rank(&ranker, &mut self.conversions);
            tablebase = self.tablebases.tablebase(rule_set);
        }
        let tablebase = tablebase.as_deref();
        let request = SearchRequest {
            game,
            network,
            tuning,
            limits,
            budget,
            turns,
            ranking,
            line_count,
            tablebase,
        };
        let decision = match Handicap::of_level(self.level, rule_set.rules()) {
            Some(level) => level.search(&mut self.searcher, request, &mut self.rng, on_report),
            None => {
                let answer = self.searcher.search(request, on_report);
                if let Some(error) = answer.damage {
                    self.tablebases.set_aside(rule_set, Flaw::Table(error));
                }
                answer.decision
            }
        };
        tracing::debug!(position = ?game.position(), ?limits, ?decision, "searched");
        decision
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}
