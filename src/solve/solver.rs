//! Settles positions in rounds. Between two, it chooses what to prove and makes room in the proof table.

use std::io;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::estimate::estimate;
use super::extract::extract;
use super::goal::Goal;
use super::proof_table::{Cost, NodeInfo, ProofTable, Status};
use super::prover::{MAX_COST, MAX_DEPTH, MustStop, POLL_CHILDREN, Prover, Round};
use crate::proof::{Bounds, Claim, Entries, Promise};
use crate::rules::Position;
use crate::tablebase::{Tablebase, TablebaseError, Value};

const FIRST_SLOTS: usize = 1 << 16;
/// Expansions in a round: few at first, when it is least clear what to prove.
const ROUND_EXPANSIONS: (u64, u64) = (1 << 10, 1 << 20);
/// A round ends when its goal's cost has grown by this much.
const ROUND_GROWTH: Cost = 4.0;
const STACK_BYTES_A_TURN: usize = 16 << 10;

/// Why a position is left unsolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Asked,
    OutOfMemory,
    /// Every proof left to try is too large to count.
    Hopeless,
}

/// The work so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProvingEffort {
    pub expansions: u64,
    /// Goals in the proof table.
    pub goals: usize,
}

pub(crate) struct Solver<'a> {
    pub(super) tables: &'a Tablebase,
    pool: &'a ThreadPool,
    pub(super) proof_table: ProofTable,
    max_slots: usize,
    pub effort: ProvingEffort,
}

/// A value that the position may have, and the work spent on showing it.
struct Candidate {
    goals: Vec<Goal>,
    expansions: u64,
}

impl<'a> Solver<'a> {
    /// Threads with stack enough for the deepest search. Zero means one for each processor.
    pub fn thread_pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(MAX_DEPTH * STACK_BYTES_A_TURN)
            .build()
    }

    /// The proof table, while it grows too, takes at most `memory` bytes.
    pub fn new(tables: &'a Tablebase, pool: &'a ThreadPool, memory: u64) -> io::Result<Solver<'a>> {
        let max_slots = (memory as usize / ProofTable::SLOT_BYTES / 5 * 4).max(FIRST_SLOTS);
        let proof_table = ProofTable::new(FIRST_SLOTS)?;
        Ok(Solver { tables, pool, proof_table, max_slots, effort: ProvingEffort::default() })
    }

    /// What has been proved of a position's value.
    pub fn bounds(&self, position: &Position) -> Result<Bounds, TablebaseError> {
        let best_kept = |prover_moves| {
            for promise in [Promise::Win, Promise::NoLoss] {
                if self.cost(&Goal::new(position, promise, prover_moves))? == 0.0 {
                    return Ok(promise.value());
                }
            }
            Ok::<_, TablebaseError>(Value::Loss)
        };
        Ok(Bounds { least: best_kept(true)?, most: -best_kept(false)? })
    }

    fn cost(&self, goal: &Goal) -> Result<Cost, TablebaseError> {
        Ok(
            match (
                goal.outcome(self.tables)?,
                self.proof_table.get(goal.key(self.tables.rules())).map(|info| info.status),
            ) {
                (Some(true), _) | (None, Some(Status::Proved { .. })) => 0.0,
                (Some(false), _) => Cost::INFINITY,
                (None, Some(Status::Open(cost))) => cost,
                (None, None) => estimate(self.tables.rule_set.rules(), self.tables.max_men(), goal),
            },
        )
    }

    /// Works until the positions' values are known, or says why not. `on_round` may save the work.
    pub fn solve(
        &mut self,
        positions: &[Position],
        must_stop: MustStop<'_>,
        mut on_round: impl FnMut(&Solver<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Stop>> {
        let mut stops =
            positions.iter().map(|position| self.solve_one(position, must_stop, &mut on_round));
        stops.find_map(Result::transpose).transpose()
    }

    fn solve_one(
        &mut self,
        position: &Position,
        must_stop: MustStop<'_>,
        on_round: &mut dyn FnMut(&Solver<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Stop>> {
        let goal = |promise, prover_moves| Goal::new(position, promise, prover_moves);
        let mut candidates = [
            vec![goal(Promise::Win, true)],
            vec![goal(Promise::NoLoss, true), goal(Promise::NoLoss, false)],
            vec![goal(Promise::Win, false)],
        ]
        .map(|goals| Candidate { goals, expansions: 0 });
        while self.bounds(position)?.exact().is_none() {
            let Some((candidate, goal, cost)) = self.choose(position, &mut candidates)? else {
                return Ok(Some(Stop::Hopeless));
            };
            let (fewest, most) = ROUND_EXPANSIONS;
            let allowance = (candidate.expansions / 4).clamp(fewest, most);
            let overrun = POLL_CHILDREN * self.pool.current_num_threads();
            if must_stop() {
                return Ok(Some(Stop::Asked));
            } else if !self.make_room(allowance as usize + overrun) {
                return Ok(Some(Stop::OutOfMemory));
            }
            let spent = self.run_round(&goal, cost * ROUND_GROWTH, allowance, must_stop)?;
            candidate.expansions += spent;
            on_round(self)?;
        }
        Ok(None)
    }

    /// The value that looks cheapest to prove, its costliest goal, and that goal's cost. Work already
    /// spent counts against a value, since costs can be far off.
    fn choose<'c>(
        &self,
        position: &Position,
        candidates: &'c mut [Candidate; 3],
    ) -> Result<Option<(&'c mut Candidate, Goal, Cost)>, TablebaseError> {
        let (Bounds { least, most }, mut choices) = (self.bounds(position)?, Vec::new());
        for (candidate, value) in candidates.iter_mut().zip([Value::Win, Value::Draw, Value::Loss])
        {
            let mut costliest = (candidate.goals[0], 0.0);
            for goal in &candidate.goals {
                let cost = self.cost(goal)?;
                if cost > costliest.1 {
                    costliest = (*goal, cost);
                }
            }
            let can_be = value != Value::Draw || self.tables.rules().can_repeat();
            if can_be && (least..=most).contains(&value) && costliest.1 <= MAX_COST {
                choices.push((candidate, costliest.0, costliest.1));
            }
        }
        let priority = |(candidate, _, cost): &(&mut Candidate, Goal, Cost)| {
            (candidate.expansions + ROUND_EXPANSIONS.0) as Cost * cost.sqrt()
        };
        Ok(choices.into_iter().min_by(|a, b| priority(a).total_cmp(&priority(b))))
    }

    /// Returns the expansions made.
    fn run_round(
        &mut self,
        goal: &Goal,
        limit: Cost,
        allowance: u64,
        must_stop: MustStop<'_>,
    ) -> Result<u64, TablebaseError> {
        let round = Round::new(self.tables, &self.proof_table, allowance, must_stop);
        let before = self.effort.expansions;
        for result in self.pool.broadcast(|_| {
            let mut prover = Prover::new(&round);
            prover.pursue(goal, limit).map(|()| (prover.expansions, prover.new_goals))
        }) {
            let (expansions, goals) = result?;
            self.effort.expansions += expansions;
            self.effort.goals += goals;
        }
        Ok(self.effort.expansions - before)
    }

    /// Grows the proof table, or else forgets the open goals that took least work, until `more` will fit.
    pub(super) fn make_room(&mut self, more: usize) -> bool {
        let fits = |goals: usize, slots: usize| goals + more <= slots / 4 * 3;
        while !fits(self.effort.goals, self.proof_table.slot_count()) {
            let slots = self.proof_table.slot_count();
            if slots == self.max_slots {
                return self.forget_least_work() && fits(self.effort.goals, slots);
            }
            // The last step is a long one, so that old and new together are little over the new.
            let larger = if slots * 8 > self.max_slots { self.max_slots } else { slots * 2 };
            match self.pool.install(|| self.proof_table.resized(larger)) {
                Ok(proof_table) => self.proof_table = proof_table,
                Err(_) => self.max_slots = slots.max(larger / 2),
            }
        }
        true
    }

    /// Empties a third of what is in the proof table, unless the proofs leave no room for that.
    fn forget_least_work(&mut self) -> bool {
        let class = |info: NodeInfo| info.work.checked_ilog2().unwrap_or(0) as usize;
        let mut open = [0; u16::BITS as usize];
        let goals = self.proof_table.records().map(|record| record.info());
        goals.filter(|info| !info.is_proved()).for_each(|info| open[class(info)] += 1);
        let frees_enough =
            |&last: &usize| open[..=last].iter().sum::<usize>() * 3 >= self.effort.goals;
        let Some(last) = (0..open.len()).find(frees_enough) else { return false };
        self.effort.goals = self.proof_table.retain(|info| info.is_proved() || class(info) > last);
        true
    }

    /// The strategies behind claims that are within [`Solver::bounds`].
    pub fn into_entries(self, claims: &[Claim]) -> Result<Entries, TablebaseError> {
        self.pool.install(|| extract(self.tables, &self.proof_table, claims))
    }
}
