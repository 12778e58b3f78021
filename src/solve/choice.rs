//! A goal's cost, and which of its children to work on.

use std::sync::atomic::Ordering::Relaxed;

use super::goal::{Goal, GoalKey};
use super::proof_table::Cost;
use super::round::Round;

/// The ceiling of sums. A goal that costs more is hopeless, though perhaps not refuted.
pub(super) const MAX_COST: Cost = 1e30;
/// The best turn is followed to this multiple of the next one's cost and this much further, so that
/// the two do not alternate.
const PERSISTENCE: (Cost, Cost) = (1.35, 14.0);

/// What a turn leads to, while that is not proved.
pub(super) struct Child {
    pub goal: Goal,
    pub key: GoalKey,
    pub removes_men: bool,
    /// Zero until it has been estimated.
    pub cost: Cost,
}

pub(super) struct Choice {
    pub cost: Cost,
    /// The child to visit, and the cost at which to come back from it.
    pub child: usize,
    pub child_limit: Cost,
}

/// A cost that sends the search back up, yet is no refutation: those do not depend on the path.
#[inline(always)]
pub(super) fn beyond(limit: Cost) -> Cost {
    2.0 * limit.max(1.0)
}

/// The prover needs one turn, so the goal costs what the cheapest does.
#[inline(always)]
pub(super) fn choose_turn(children: &[Child], limit: Cost) -> Choice {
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
pub(super) fn choose_reply(
    children: &[Child],
    limit: Cost,
    step_penalty: f32,
    round: &Round<'_>,
) -> Choice {
    let (mut sum, mut best, mut child, mut factor) = (0.0, (0, 0.0), 0, 1.0);
    for (index, candidate) in children.iter().enumerate() {
        let priority = (!round.workers(candidate.key).load(Relaxed), candidate.cost);
        if priority > best {
            (best, child) = (priority, index);
        }
        sum += candidate.cost;
        factor = if candidate.removes_men { factor } else { step_penalty };
    }
    let costliest = children.iter().map(|child| child.cost).fold(0.0, Cost::max);
    // Costs feed on each other round a cycle until they stand at the ceiling. There they stop
    // steering, and the search goes depth first, which is what closing a fortress takes.
    let cost = (factor * sum).min(MAX_COST).max(costliest);
    // A little over, so that rounding cannot bring the child back with nothing changed.
    let room = if limit < MAX_COST { 1.01 * best.1 + (limit / factor - sum) } else { limit };
    Choice { cost, child, child_limit: room.min(MAX_COST) }
}
