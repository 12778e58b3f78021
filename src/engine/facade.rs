use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::level::Handicap;
use super::options::{Cause, check_hash, check_threads};
use super::{HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, OptionError};
use crate::eval::{Network, Weights};
use crate::rules::{Game, Turn, Variant};
use crate::search::{Decision, Limits, Report, Request, Searcher, Shelf, Signals};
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
    searcher: Searcher,
    hash_mib: usize,
    line_count: usize,
    move_overhead: Duration,
    handicap: Option<Handicap>,
    shelf: Arc<Shelf>,
    /// Stands in for the built-in network of its rule set.
    network: Option<Network>,
}

impl Engine {
    /// An engine at full strength, with one thread, a 16 MiB transposition table and no endgame
    /// tables.
    ///
    /// # Panics
    /// If the system has not even that much address space to give.
    pub fn new() -> Engine {
        Engine {
            searcher: Searcher::new(HASH_MIB.default).expect("out of memory"),
            hash_mib: HASH_MIB.default,
            line_count: MULTI_PV.default,
            move_overhead: Duration::from_millis(MOVE_OVERHEAD_MS.default as u64),
            handicap: None,
            shelf: Arc::default(),
            network: None,
        }
    }

    /// Sets the number of threads that search, the caller's included.
    pub fn set_threads(&mut self, count: usize) -> Result<(), OptionError> {
        Ok(self.searcher.set_threads(check_threads(count)?).map_err(Cause::Threads)?)
    }

    /// Replaces the transposition table with an empty one of this size, claimed at once.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), OptionError> {
        check_hash(mib, self.hash_mib)?;
        self.searcher.resize_table(mib).map_err(|error| Cause::Hash(mib, error))?;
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
        self.handicap = Handicap::of_level(LEVEL.check(level)?);
        // What a deeper search left in the table would let a weak level see further.
        self.forget();
        Ok(())
    }

    /// Sets the folder of endgame tables and proofs, or none. Files that are missing or damaged are
    /// done without.
    pub fn set_table_path(&mut self, folder: Option<&Path>) {
        self.shelf = Arc::new(Shelf::new(folder.map(Path::to_owned)));
        self.forget();
    }

    /// Evaluates with the weights in a file that `train` wrote, or with the built-in ones again.
    /// A file replaces any earlier one, and serves only the rule set that is returned; the others use
    /// the built-in weights.
    pub fn set_eval_file(&mut self, file: Option<&Path>) -> Result<Option<Variant>, OptionError> {
        let weights = file.map(Weights::read).transpose().map_err(Cause::Weights)?;
        self.set_weights(weights.as_ref());
        Ok(weights.map(|weights| weights.variant))
    }

    pub(crate) fn set_weights(&mut self, weights: Option<&Weights>) {
        self.network = weights.map(Network::new);
        self.forget();
    }

    /// Every legal turn, with its exact value to the side that plays it where a table or proof has it.
    ///
    /// ```
    /// use alquerque_engine::{Engine, Game, Position, Variant};
    ///
    /// let values = Engine::new().turn_values(&Game::new(Position::start(Variant::Forced)));
    /// assert!(values.len() == 4 && values.iter().all(|(_, value)| value.is_none()));
    /// ```
    pub fn turn_values(&self, game: &Game) -> Vec<(Turn, Option<Value>)> {
        self.shelf.turn_values(game)
    }

    /// The tables, for use while a search has the engine.
    pub(crate) fn shelf(&self) -> Arc<Shelf> {
        Arc::clone(&self.shelf)
    }

    /// Does the work that would otherwise take some milliseconds from the first search.
    pub(crate) fn warm_up(&mut self, variant: Variant) {
        self.searcher.claim_table();
        Network::built_in(variant);
    }

    /// Forgets what earlier searches learned.
    pub fn forget(&mut self) {
        self.searcher.forget();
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
        let Engine { line_count, move_overhead, .. } = *self;
        let (variant, shelf) = (game.position().variant(), Some(&*self.shelf));
        let network = self.network.as_ref().filter(|network| network.variant == variant);
        let network = network.unwrap_or_else(|| Network::built_in(variant));
        let request = Request { game, network, limits, signals, line_count, move_overhead, shelf };
        let decision = match self.handicap {
            Some(handicap) => handicap.search(&mut self.searcher, request, &mut on_report),
            None => self.searcher.search(request, &mut on_report),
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
