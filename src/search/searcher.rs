//! What lasts from one search to the next, and the start of each.

use std::cmp::Reverse;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use fearless_simd::Simd;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::deepening::Deepening;
use super::ordering::History;
use super::traffic::Traffic;
use super::transposition::TranspositionTable;
use super::verdicts::{judge_by_proof, judge_turns};
use super::worker::{Shared, Worker};
use super::{Decision, Limits, Report, Score, Shelf, Signals};
use crate::eval::{Chances, Network};
use crate::proof::Checker;
use crate::rules::{Game, Outcome, RuleSet, Specialized, Turn, Variant};

/// One search's question.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub game: &'a Game,
    pub network: &'a Network,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    /// How many of the best turns get a line of their own.
    pub line_count: usize,
    pub move_overhead: Duration,
    pub shelf: Option<&'a Shelf>,
}

/// What a stored score takes for granted.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Premises {
    variant: Variant,
    quiet_turn_limit: Option<u32>,
    uses_endgames: bool,
}

pub(crate) struct Searcher {
    table: TranspositionTable,
    /// One for each thread.
    histories: Vec<Box<History>>,
    /// The threads besides the caller's.
    pool: Option<ThreadPool>,
    /// What the table and histories were filled under; `None` while they are blank.
    learned_under: Option<Premises>,
}

impl Searcher {
    pub fn new(hash_mib: usize) -> io::Result<Searcher> {
        let table = TranspositionTable::new(hash_mib)?;
        Ok(Searcher { table, histories: vec![History::new()], pool: None, learned_under: None })
    }

    pub fn resize_table(&mut self, mib: usize) -> io::Result<()> {
        self.table = TranspositionTable::new(mib)?;
        self.claim_table();
        Ok(())
    }

    pub fn claim_table(&mut self) {
        self.table.claim();
    }

    pub fn set_threads(&mut self, count: usize) -> Result<(), ThreadPoolBuildError> {
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("search-{index}"));
        self.pool = (count > 1).then(|| builder.num_threads(count - 1).build()).transpose()?;
        self.histories.resize_with(count, History::new);
        Ok(())
    }

    pub fn forget(&mut self) {
        if self.learned_under.take().is_some() {
            self.table.clear();
            self.histories.fill_with(History::new);
        }
    }

    pub fn search(
        &mut self,
        mut request: Request<'_>,
        on_report: &mut dyn FnMut(&Report),
    ) -> Decision {
        let Request { game, limits, signals, .. } = request;
        let budget = Budget::new(game, limits, signals, request.move_overhead);
        if let Some(outcome) = game.outcome() {
            on_report(&final_report(game, outcome));
            budget.wait_for_leave();
            return Decision::default();
        }
        let variant = game.position().variant();
        // A table's answer would hide how soon the game can be ended.
        request.shelf.take_if(|_| limits.win_in.is_some());
        let premises = Premises {
            variant,
            quiet_turn_limit: game.quiet_turn_limit(),
            uses_endgames: request.shelf.and_then(|shelf| shelf.tables(variant)).is_some(),
        };
        if self.learned_under != Some(premises) {
            self.forget();
            self.learned_under = Some(premises);
        }
        self.table.begin_search();
        variant.specialize(Run { searcher: self, request, budget, on_report })
    }
}

struct Run<'a> {
    searcher: &'a mut Searcher,
    request: Request<'a>,
    budget: Budget<'a>,
    on_report: &'a mut dyn FnMut(&Report),
}

impl Specialized for Run<'_> {
    type Output = Decision;

    fn run<R: RuleSet, S: Simd>(self, simd: S) -> Decision {
        let Request { game, network, limits, line_count, shelf, .. } = self.request;
        let Searcher { table, histories, pool, .. } = self.searcher;
        let turns = root_turns(game, limits);
        let variant = game.position().variant();
        let judge = |shelf: &Shelf| {
            shelf.consult(variant, |tables| judge_turns(tables, game, &turns, &self.budget))
        };
        let mut verdicts = shelf.and_then(judge).unwrap_or_default();
        // With the root judged, probing would only make all that is left to choose from look alike.
        let endgames =
            shelf.filter(|_| verdicts.is_empty()).and_then(|shelf| shelf.tables(variant));
        if let Some(shelf) = shelf.filter(|_| verdicts.is_empty()) {
            let judge = |checker: &Checker<'_>| judge_by_proof(checker, game, &turns, &self.budget);
            verdicts = shelf.consult_proof(variant, judge).unwrap_or_default();
        }
        let shared = Shared {
            game,
            table,
            network,
            endgames: endgames.as_deref(),
            damage: OnceLock::new(),
            budget: self.budget,
            traffic: pool.is_some().then(Traffic::new),
            settled: turns.iter().map(|_| AtomicBool::new(false)).collect(),
            halted: AtomicBool::new(false),
            node_limit: limits.nodes,
            nodes_spent: AtomicU64::new(0),
        };
        let workers =
            histories.iter_mut().map(|history| Worker::<R, S>::new(simd, &shared, history));
        let deepening = Deepening::new(&shared, workers.collect(), pool.as_ref(), turns, verdicts);
        let line = deepening.run(limits, line_count, self.on_report);
        shared.budget.wait_for_leave();
        if let Some((shelf, error)) = shelf.zip(shared.damage.into_inner()) {
            shelf.set_aside(variant, error);
        }
        Decision::from_line(&line)
    }
}

/// The turns to choose from, those that remove most men first.
fn root_turns(game: &Game, limits: &Limits) -> Vec<Turn> {
    let mut turns = game.position().turns();
    let wanted: FxHashSet<&Turn> = limits.turns.iter().collect();
    if turns.iter().any(|turn| wanted.contains(turn)) {
        turns.retain(|turn| wanted.contains(turn));
    }
    turns.sort_by_cached_key(|turn| Reverse(turn.men_removed()));
    turns
}

fn final_report(game: &Game, outcome: Outcome) -> Report {
    let score = match outcome.winner {
        None => Score::Centipoints(0),
        Some(winner) if winner == game.position().side_to_move() => Score::WinIn(0),
        Some(_) => Score::LossIn(0),
    };
    Report {
        depth: 0,
        selective_depth: 0,
        rank: 1,
        score,
        points: score.merit(),
        chances: Chances::certain(score.merit()),
        nodes: 0,
        elapsed: Duration::ZERO,
        hash_full: 0,
        table_hits: 0,
        line: Vec::new(),
    }
}
