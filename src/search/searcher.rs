//! What lasts from one search to the next, and the start of each.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use fearless_simd::Simd;

use super::budget::Budget;
use super::deepening::Deepening;
use super::ordering::History;
use super::traffic::Traffic;
use super::tt::TranspositionTable;
use super::worker::{Shared, Worker};
use super::{Decision, Limits, Report, RootTurns, Score, Tuning};
use crate::eval::{Network, Wdl};
use crate::rules::{Game, Outcome, RuleSet, RulesType, Specialized};
use crate::system::ThreadPool;
use crate::tablebase::{Tablebase, TablebaseError};

/// One search's question.
pub(crate) struct Request<'a> {
    pub game: &'a Game,
    pub network: &'a Network,
    pub tuning: Tuning,
    pub limits: &'a Limits,
    pub budget: Budget<'a>,
    pub root: RootTurns,
    /// How many of the best turns get a line of their own.
    pub line_count: usize,
    pub tablebase: Option<&'a Tablebase>,
}

/// One search's answer.
#[derive(Default)]
pub(crate) struct Answer {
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

    pub fn search(&mut self, request: Request<'_>, on_report: &mut dyn FnMut(&Report)) -> Answer {
        let game = request.game;
        if let Some(outcome) = game.outcome() {
            on_report(&final_report(game, outcome));
            return Answer::default();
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
        rule_set.specialize(Run { searcher: self, request, on_report })
    }
}

struct Run<'a, 'r> {
    searcher: &'a mut Searcher,
    request: Request<'r>,
    on_report: &'a mut dyn FnMut(&Report),
}

impl Specialized for Run<'_, '_> {
    type Output = Answer;

    fn run<R: RulesType, S: Simd>(self, rules: R, simd: S) -> Answer {
        let Request { game, network, tuning, limits, budget, root, line_count, tablebase } =
            self.request;
        let Searcher { tt, histories, pool, .. } = self.searcher;
        let shared = Shared {
            game,
            tt,
            network,
            tuning,
            tablebase: tablebase.filter(|_| root.ranking.probes),
            men_within_limit: root.ranking.men_within_limit,
            damage: OnceLock::new(),
            budget,
            traffic: pool.is_some().then(Traffic::new),
            settled: root.turns.iter().map(|_| AtomicBool::new(false)).collect(),
            halted: AtomicBool::new(false),
            node_limit: limits.nodes,
            nodes_spent: AtomicU64::new(0),
        };
        let workers =
            histories.iter_mut().map(|history| Worker::new(rules, simd, &shared, history));
        let deepening = Deepening::new(&shared, workers.collect(), pool.as_deref(), root);
        let line = deepening.run(limits, line_count, self.on_report);
        Answer { decision: Decision::from_line(&line), damage: shared.damage.into_inner() }
    }
}

fn final_report(game: &Game, outcome: Outcome) -> Report {
    let score = Score::of_outcome(outcome, game.position().side_to_move());
    Report {
        depth: 0,
        selective_depth: 0,
        rank: 1,
        score,
        points: score.ordinal(),
        wdl: Wdl::certain(score.ordinal()),
        nodes: 0,
        elapsed: Duration::ZERO,
        hash_full: 0,
        table_hits: 0,
        line: Vec::new(),
    }
}
