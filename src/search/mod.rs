//! Alpha-beta search. This file has what lasts from one search to the next, and starts each.
//!
//! A search goes down through `ranking`, `deepening`, `root` and `negamax`.

mod bias;
mod deepening;
mod limits;
mod material;
mod negamax;
mod ordering;
mod ranking;
mod root;
mod score;
mod time;
mod tt;
mod tuning;
mod worker;

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};

use fearless_simd::Simd;

use self::deepening::Deepening;
pub use self::deepening::{Decision, Report};
pub use self::limits::{Clock, Limits, Signals};
pub(crate) use self::material::MaterialSearch;
use self::ordering::History;
pub(crate) use self::ranking::{Ranker, Ranking, root_turns};
pub(crate) use self::time::{Budget, Poll, Stopwatch};
use self::tt::{Traffic, TranspositionTable};
pub(crate) use self::tuning::{Overrides, Tuning};
use self::worker::{Shared, Worker};
use crate::eval::Network;
use crate::rules::{Game, RuleSet, RulesType, Specialized, Turn};
use crate::system::ThreadPool;
use crate::tablebase::{Tablebase, TablebaseError};

/// One search's question.
pub(crate) struct SearchRequest<'a> {
    pub game: &'a Game,
    pub network: &'a Network,
    pub tuning: Tuning,
    pub limits: &'a Limits,
    pub budget: Budget<'a>,
    /// See [`root_turns`].
    pub turns: Vec<Turn>,
    pub ranking: Ranking,
    /// How many of the best turns get a line of their own.
    pub line_count: usize,
    pub tablebase: Option<&'a Tablebase>,
}

/// One search's answer.
#[derive(Default)]
pub(crate) struct SearchResult {
    pub decision: Decision,
    /// What made the search stop probing the tablebase.
    pub damage: Option<TablebaseError>,
}

/// What a stored score takes for granted.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Premises {
    rule_set: RuleSet,
    draws_by_repetition: bool,
    quiet_turn_limit: Option<u32>,
    uses_tablebase: bool,
}

pub(crate) struct Searcher {
    tt: TranspositionTable,
    /// One for each thread.
    histories: Vec<Box<History>>,
    /// Present when more than one thread searches.
    pool: Option<Box<dyn ThreadPool>>,
    /// What the transposition table and histories were filled under; `None` while they are blank.
    learned_under: Option<Premises>,
}

impl Searcher {
    pub fn new(hash_mib: usize) -> io::Result<Searcher> {
        let tt = TranspositionTable::new(hash_mib)?;
        Ok(Searcher { tt, histories: vec![History::new()], pool: None, learned_under: None })
    }

    pub fn resize_tt(&mut self, mib: usize) -> io::Result<()> {
        self.tt = TranspositionTable::new(mib)?;
        self.claim_tt();
        Ok(())
    }

    pub fn claim_tt(&mut self) {
        self.tt.claim();
    }

    /// `pool` has `count` threads.
    pub fn set_threads(&mut self, count: usize, pool: Option<Box<dyn ThreadPool>>) {
        self.pool = pool;
        self.histories.resize_with(count, History::new);
    }

    pub fn forget(&mut self) {
        if self.learned_under.take().is_some() {
            self.tt.clear();
            self.histories.fill_with(History::new);
        }
    }

    pub fn search(
        &mut self,
        request: SearchRequest<'_>,
        on_report: &mut dyn FnMut(&Report),
    ) -> SearchResult {
        let game = request.game;
        if let Some(outcome) = game.outcome() {
            on_report(&Report::of_finished(game, outcome));
            return SearchResult::default();
        }
        let rule_set = game.position().rule_set();
        let premises = Premises {
            rule_set,
            draws_by_repetition: game.draws_by_repetition(),
            quiet_turn_limit: game.quiet_turn_limit(),
            uses_tablebase: request.tablebase.is_some(),
        };
        if self.learned_under != Some(premises) {
            self.forget();
            self.learned_under = Some(premises);
        }
        self.tt.begin_search();
        rule_set.specialize(SearchRun { searcher: self, request, on_report })
    }
}

struct SearchRun<'a, 'r> {
    searcher: &'a mut Searcher,
    request: SearchRequest<'r>,
    on_report: &'a mut dyn FnMut(&Report),
}

impl Specialized for SearchRun<'_, '_> {
    type Output = SearchResult;

    fn run<R: RulesType, S: Simd>(self, rules: R, simd: S) -> SearchResult {
        let SearchRequest {
            game,
            network,
            tuning,
            limits,
            budget,
            turns,
            ranking,
            line_count,
            tablebase,
        } = self.request;
        let Searcher { tt, histories, pool, .. } = self.searcher;
        let shared = Shared {
            game,
            tt,
            network,
            tuning,
            tablebase: tablebase.filter(|_| ranking.probes),
            men_within_limit: ranking.men_within_limit,
            damage: OnceLock::new(),
            budget,
            traffic: pool.is_some().then(Traffic::new),
            settled: turns.iter().map(|_| AtomicBool::new(false)).collect(),
            halted: AtomicBool::new(false),
            node_limit: limits.nodes,
            nodes_spent: AtomicU64::new(0),
        };
        let workers =
            histories.iter_mut().map(|history| Worker::new(rules, simd, &shared, history));
        let deepening =
            Deepening::new(&shared, workers.collect(), pool.as_deref(), turns, ranking.ratings);
        let line = deepening.run(limits, line_count, self.on_report);
        SearchResult { decision: Decision::from_line(&line), damage: shared.damage.into_inner() }
    }
}
