//! One thread's depth-first search for the proof that looks cheapest.
//!
//! It stays below a goal until the goal's cost passes a limit, set by the next best choice above,
//! and then leaves that cost in the proof table. Costs only steer: no proof rests on one.
//!
//! A promise not to lose may be kept by going round. A goal met again on the path is then taken on
//! credit, and all that rest on it stay *pending* until it is proved too, or else are dropped. This
//! is Tarjan's way of finding strongly connected components.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, Ordering::Relaxed};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::estimate::{CostModel, estimate};
use super::goal::{Goal, GoalKey};
use super::proof_table::{Cost, NodeInfo, ProofTable, Status};
use crate::proof::Promise;
use crate::rules::Rules;
use crate::simd::vectorized;
use crate::tablebase::{Tablebase, TablebaseError};

const WORKER_SLOTS: usize = 1 << 14;

pub(super) type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// What the threads share while they work on one goal, for a set number of expansions.
pub(super) struct Round<'a> {
    pub tables: &'a Tablebase,
    pub proof_table: &'a ProofTable,
    must_stop: MustStop<'a>,
    allowance: AtomicI64,
    is_over: AtomicBool,
    /// By hash, the threads that are at work below a goal. A false count only changes the order.
    workers: Vec<AtomicU8>,
}

impl<'a> Round<'a> {
    pub fn new(
        tables: &'a Tablebase,
        proof_table: &'a ProofTable,
        expansions: u64,
        must_stop: MustStop<'a>,
    ) -> Self {
        let workers = (0..WORKER_SLOTS).map(|_| AtomicU8::new(0)).collect();
        let (allowance, is_over) = (AtomicI64::new(expansions as i64), AtomicBool::new(false));
        Round { tables, proof_table, must_stop, allowance, is_over, workers }
    }

    #[inline(always)]
    pub fn workers(&self, key: GoalKey) -> &AtomicU8 {
        &self.workers[key.hash() as usize % WORKER_SLOTS]
    }

    pub fn spend(&self, expansions: u64) {
        let expansions = expansions as i64;
        if self.allowance.fetch_sub(expansions, Relaxed) <= expansions || (self.must_stop)() {
            self.end();
        }
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}

/// The longest path, in turns.
pub(super) const MAX_DEPTH: usize = 2000;
/// Children looked at between two reports to the round, and so the most that a thread overspends.
pub(super) const POLL_CHILDREN: usize = 1024;
/// Passing up a capture or a huff is seldom of use. It gets no estimate but this multiple of its parent's.
const DECLINING: Cost = 1000.0;

/// A goal being worked on.
struct OpenGoal<'a> {
    goal: &'a Goal,
    limit: Cost,
    /// Where its open children begin.
    first_child: usize,
    /// Its place among the pending goals, and the earliest place that its proof rests on.
    place: usize,
    earliest: usize,
    rank: u16,
}

/// What a visit came to.
enum Visit {
    Open(Cost),
    Proved { rank: u16, earliest: usize },
}

pub(super) struct Prover<'a> {
    round: &'a Round<'a>,
    rules: Rules,
    /// The goals on the path, and those proved on their credit.
    pending: IndexSet<GoalKey, FxBuildHasher>,
    /// The open children of every goal on the path.
    children: Vec<Subgoal>,
    depth: usize,
    children_since_poll: usize,
    expansions_at_poll: u64,
    pub expansions: u64,
    pub new_goals: usize,
}

impl<'a> Prover<'a> {
    pub fn new(round: &'a Round<'a>) -> Prover<'a> {
        Prover {
            round,
            rules: round.tables.rule_set.rules(),
            pending: IndexSet::default(),
            children: Vec::new(),
            depth: 0,
            children_since_poll: 0,
            expansions_at_poll: 0,
            expansions: 0,
            new_goals: 0,
        }
    }

    /// Works on a goal that is no leaf until it is settled, costs more than `limit`, or the round ends.
    pub fn pursue(&mut self, goal: &Goal, limit: Cost) -> Result<(), TablebaseError> {
        let found = self.visit(goal, goal.key(self.rules), limit.min(MAX_COST));
        self.round.end();
        found.map(drop)
    }

    fn visit(&mut self, goal: &Goal, key: GoalKey, limit: Cost) -> Result<Visit, TablebaseError> {
        let (place, expansions) = (self.pending.insert_full(key).0, self.expansions);
        let first_child = self.children.len();
        let mut frame = OpenGoal { goal, limit, first_child, place, earliest: place, rank: 0 };
        (self.depth, self.expansions) = (self.depth + 1, self.expansions + 1);
        self.round.workers(key).fetch_add(1, Relaxed);
        let cost = vectorized(
            #[inline(always)]
            || self.work_on(&mut frame),
        )?;
        self.round.workers(key).fetch_sub(1, Relaxed);
        self.depth -= 1;
        self.children.truncate(first_child);
        Ok(self.conclude(key, &frame, cost, self.expansions - expansions))
    }

    /// Returns the goal's cost: zero once it is proved.
    #[inline(always)]
    fn work_on(&mut self, frame: &mut OpenGoal<'_>) -> Result<Cost, TablebaseError> {
        let (goal, weights) = (frame.goal, CostModel::of(self.rules, frame.goal));
        let needs_guess = weights.relax_from.is_finite() || self.rules.has_huffs();
        let guess = if needs_guess { self.estimate(goal).max(1.0) } else { 1.0 };
        // Most of a large proof is about hopeless replies, and is wasted if one good reply refutes it.
        let relaxation = Goal { is_relaxed: true, ..*goal };
        if guess > weights.relax_from
            && !self
                .round
                .proof_table
                .get(relaxation.key(self.rules))
                .is_some_and(NodeInfo::is_proved)
        {
            let limit = (frame.limit - guess) / weights.relaxation_scale;
            let limit = if frame.limit < MAX_COST { limit } else { MAX_COST };
            if let Visit::Open(cost) = self.visit(&relaxation, relaxation.key(self.rules), limit)? {
                return Ok((guess + weights.relaxation_scale * cost).min(MAX_COST).max(cost));
            }
        }
        self.list_children(goal, DECLINING * guess);
        match self.settle_leaves(frame)? {
            Some(cost) => Ok(cost),
            None => self.descend(frame, weights.terms(goal.promise).step_penalty),
        }
    }

    #[inline(always)]
    fn estimate(&self, goal: &Goal) -> Cost {
        estimate(self.rules, self.round.tables.max_men(), goal)
    }

    #[inline(always)]
    fn list_children(&mut self, parent: &Goal, declining_cost: Cost) {
        parent.state.for_each_turn(self.rules, |turn| {
            let goal = parent.after(self.rules, turn);
            let declines_huff = parent.state.marked.any() && turn.huff().is_none();
            let cost = match (declines_huff || goal.state.marked.any(), parent.prover_moves) {
                (true, true) => declining_cost,
                (true, false) if parent.is_relaxed => return,
                _ => 0.0,
            };
            let key = goal.key(self.rules);
            self.round.proof_table.prefetch(key);
            self.children.push(Subgoal {
                goal,
                key,
                is_irreversible: turn.is_irreversible(),
                cost,
            });
        });
    }

    /// Takes out the children that the rules or tables decide. Returns a cost if that settles the goal.
    #[inline(always)]
    fn settle_leaves(&mut self, frame: &mut OpenGoal<'_>) -> Result<Option<Cost>, TablebaseError> {
        let mut at = frame.first_child;
        while let Some(child) = self.children.get(at) {
            match child.goal.outcome(self.round.tables)? {
                None => at += 1,
                Some(false) if !frame.goal.prover_moves => return Ok(Some(Cost::INFINITY)),
                Some(false) => drop(self.children.swap_remove(at)),
                Some(true) if self.accept(frame, at, 0) => return Ok(Some(0.0)),
                Some(true) => {}
            }
        }
        Ok(None)
    }

    /// Takes out a proved child, and says whether that is all the goal needs.
    #[inline(always)]
    fn accept(&mut self, frame: &mut OpenGoal<'_>, at: usize, rank: u16) -> bool {
        let child = self.children.swap_remove(at);
        frame.rank = frame.rank.max(if child.is_irreversible { 1 } else { rank.saturating_add(1) });
        frame.goal.prover_moves
    }

    /// Visits children until the cost, which it returns, is zero or passes the limit.
    #[inline(always)]
    fn descend(
        &mut self,
        frame: &mut OpenGoal<'_>,
        step_penalty: f32,
    ) -> Result<Cost, TablebaseError> {
        while !(self.recall_children(frame) || self.estimate_children(frame)) {
            let children = &self.children[frame.first_child..];
            let Choice { cost, child, child_limit } = match frame.goal.prover_moves {
                true => choose_turn(children, frame.limit),
                false => choose_reply(children, frame.limit, step_penalty, self.round),
            };
            if cost == 0.0 || cost > frame.limit || self.poll(children.len()) {
                return Ok(cost);
            } else if self.depth >= MAX_DEPTH {
                return Ok(beyond(frame.limit));
            }
            let at = frame.first_child + child;
            let Subgoal { goal, key, .. } = self.children[at];
            match self.visit(&goal, key, child_limit)? {
                Visit::Open(cost) => self.children[at].cost = cost,
                Visit::Proved { rank, earliest } => {
                    frame.earliest = frame.earliest.min(earliest);
                    if self.accept(frame, at, rank) {
                        break;
                    }
                }
            }
        }
        Ok(0.0)
    }

    /// Brings the children up to date with the proof table and the path. Says whether one proves the goal.
    #[inline(always)]
    fn recall_children(&mut self, frame: &mut OpenGoal<'_>) -> bool {
        let mut at = frame.first_child;
        while let Some(child) = self.children.get_mut(at) {
            // Nothing repeats across a removal.
            let place =
                if child.is_irreversible { None } else { self.pending.get_index_of(&child.key) };
            let status = match (self.round.proof_table.get(child.key), place, frame.goal.promise) {
                (Some(info), ..) if info.is_proved() => info.status,
                (_, Some(place), Promise::NoLoss) => {
                    frame.earliest = frame.earliest.min(place);
                    Status::Proved { rank: 0 }
                }
                (_, Some(_), Promise::Win) => Status::Open(beyond(frame.limit)),
                (info, None, _) => info.map_or(Status::Open(child.cost), |info| info.status),
            };
            match status {
                Status::Open(cost) => (child.cost, at) = (cost, at + 1),
                Status::Proved { rank } if self.accept(frame, at, rank) => return true,
                Status::Proved { .. } => {}
            }
        }
        false
    }

    /// Gives each new child a cost. Says whether one proves the goal, as may happen in a relaxation.
    #[inline(always)]
    fn estimate_children(&mut self, frame: &mut OpenGoal<'_>) -> bool {
        let mut at = frame.first_child;
        while let Some(&Subgoal { ref goal, cost, .. }) = self.children.get(at) {
            let cost = if cost == 0.0 { self.estimate(goal) } else { cost };
            if cost > 0.0 {
                (self.children[at].cost, at) = (cost, at + 1);
            } else if self.accept(frame, at, 0) {
                return true;
            }
        }
        false
    }

    /// Writes down what a visit found.
    fn conclude(
        &mut self,
        key: GoalKey,
        frame: &OpenGoal<'_>,
        cost: Cost,
        expansions: u64,
    ) -> Visit {
        let proof_table = self.round.proof_table;
        let mut write = |key, status, expansions: u64| {
            let before = proof_table.get(key).map_or(0, |info| info.work);
            let work = before.saturating_add(expansions.try_into().unwrap_or(u16::MAX));
            self.new_goals += usize::from(proof_table.set(key, NodeInfo { status, work }));
        };
        let OpenGoal { place, earliest, rank, .. } = *frame;
        if cost > 0.0 {
            write(key, Status::Open(cost), expansions);
            self.pending.truncate(place);
            return Visit::Open(cost);
        }
        if earliest < place {
            // Should the credit fail, this is the first thing to try again.
            write(key, Status::Open(1.0), expansions);
        } else {
            write(key, Status::Proved { rank }, expansions);
            self.pending
                .drain(place..)
                .skip(1)
                .for_each(|key| write(key, Status::Proved { rank }, 0));
        }
        Visit::Proved { rank, earliest }
    }

    /// Whether the round is over.
    #[inline(always)]
    fn poll(&mut self, children: usize) -> bool {
        // A visit can expand a goal and its relaxation.
        self.children_since_poll += children + 1;
        if self.children_since_poll >= POLL_CHILDREN {
            self.round.spend(self.expansions - self.expansions_at_poll);
            (self.children_since_poll, self.expansions_at_poll) = (0, self.expansions);
        }
        self.round.is_over()
    }
}

/// The ceiling of sums. A goal that costs more is hopeless, though perhaps not refuted.
pub(super) const MAX_COST: Cost = 1e30;
/// The best turn is followed to this multiple of the next one's cost and this much further, so that
/// the two do not alternate.
const PERSISTENCE: (Cost, Cost) = (1.35, 14.0);

/// What a turn leads to, while that is not proved.
struct Subgoal {
    pub goal: Goal,
    pub key: GoalKey,
    pub is_irreversible: bool,
    /// Zero until it has been estimated.
    pub cost: Cost,
}

struct Choice {
    pub cost: Cost,
    /// The child to visit, and the cost at which to come back from it.
    pub child: usize,
    pub child_limit: Cost,
}

/// A cost that sends the search back up, yet is no refutation: those do not depend on the path.
#[inline(always)]
fn beyond(limit: Cost) -> Cost {
    2.0 * limit.max(1.0)
}

/// The prover needs one turn, so the goal costs what the cheapest does.
#[inline(always)]
fn choose_turn(children: &[Subgoal], limit: Cost) -> Choice {
    let (mut cost, mut second, mut child) = (Cost::INFINITY, Cost::INFINITY, 0);
    for (index, candidate) in children.iter().enumerate() {
        second = second.min(candidate.cost.max(cost));
        if candidate.cost < cost {
            (cost, child) = (candidate.cost, index);
        }
    }
    Choice { cost, child, child_limit: limit.min(second * PERSISTENCE.0 + PERSISTENCE.1) }
}

/// Every reply needs an answer, so their costs add up. The costliest comes first, as the likeliest to
/// show that the goal is not worth having; but each thread takes one of its own while it can.
#[inline(always)]
fn choose_reply(children: &[Subgoal], limit: Cost, step_penalty: f32, round: &Round<'_>) -> Choice {
    let (mut sum, mut best, mut child, mut factor) = (0.0, (0, 0.0), 0, 1.0);
    for (index, candidate) in children.iter().enumerate() {
        let priority = (!round.workers(candidate.key).load(Relaxed), candidate.cost);
        if priority > best {
            (best, child) = (priority, index);
        }
        sum += candidate.cost;
        factor = if candidate.is_irreversible { factor } else { step_penalty };
    }
    let costliest = children.iter().map(|child| child.cost).fold(0.0, Cost::max);
    // Costs feed on each other round a cycle until they stand at the ceiling. There they stop
    // steering, and the search goes depth first, which is what closing a fortress takes.
    let cost = (factor * sum).min(MAX_COST).max(costliest);
    // A little over, so that rounding cannot bring the child back with nothing changed.
    let room = if limit < MAX_COST { 1.01 * best.1 + (limit / factor - sum) } else { limit };
    Choice { cost, child, child_limit: room.min(MAX_COST) }
}
