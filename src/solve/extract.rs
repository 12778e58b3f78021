//! Picks one strategy out of all that the proof table has proved.

use rayon::prelude::*;

use super::goal::Goal;
use super::proof_table::{NodeInfo, ProofTable, Status};
use crate::proof::{Claim, Entries, Promise};
use crate::rules::Move;
use crate::tablebase::{Tablebase, TablebaseError};

/// The entries behind `claims`. It marks the proof table, and so can be done only once.
pub(super) fn extract(
    tables: &Tablebase,
    proof_table: &ProofTable,
    claims: &[Claim],
) -> Result<Entries, TablebaseError> {
    let (extractor, mut entries) =
        (Extractor { tables, proof_table }, Entries::new(tables.rule_set));
    let rules = tables.rules();
    // Goals at which the opponent moves. A turn of each side is added to the strategy at a time.
    let mut frontier = Vec::new();
    for Claim { position, bounds } in claims {
        let goal = |least, prover_moves| {
            let goal = Goal::new(position, Promise::of(least)?, prover_moves);
            proof_table.mark(goal.key(rules)).then_some(goal)
        };
        frontier.extend(goal(-bounds.most, false));
        if let Some(goal) = goal(bounds.least, true) {
            extractor.answer(&goal, &mut entries, &mut frontier)?;
        }
    }
    while !frontier.is_empty() {
        let shares = frontier.par_chunks(256).map(|goals| {
            let (mut entries, mut next) = (Entries::new(tables.rule_set), Vec::new());
            for reply in goals.iter().flat_map(|goal| extractor.children(goal)) {
                if proof_table.mark(reply.1.key(rules)) {
                    extractor.answer(&reply.1, &mut entries, &mut next)?;
                }
            }
            Ok((entries, next))
        });
        let shares: Vec<_> = shares.collect::<Result<_, TablebaseError>>()?;
        frontier.clear();
        for (found, next) in shares {
            entries.append(found);
            frontier.extend(next);
        }
    }
    Ok(entries)
}

struct Extractor<'a> {
    tables: &'a Tablebase,
    proof_table: &'a ProofTable,
}

impl Extractor<'_> {
    /// None if the tables have the goal.
    fn children(&self, goal: &Goal) -> Vec<(Move, Goal)> {
        let (rules, mut children) = (self.tables.rule_set.rules(), Vec::new());
        if !self.tables.covers(&goal.state) {
            goal.state.for_each_turn(rules, |turn| children.push((turn, goal.after(rules, turn))));
        }
        children.iter().for_each(|(_, child)| self.proof_table.prefetch(child.key(rules)));
        children
    }

    /// Adds the prover's turn in a proved goal. Anything amiss is left for the checker to find.
    fn answer(
        &self,
        goal: &Goal,
        entries: &mut Entries,
        next: &mut Vec<Goal>,
    ) -> Result<(), TablebaseError> {
        let rules = self.tables.rules();
        let Some(Status::Proved { rank }) =
            self.proof_table.get(goal.key(rules)).map(|info| info.status)
        else {
            return Ok(());
        };
        let rank = if goal.promise == Promise::Win { rank } else { 0 };
        let mut choices = Vec::new();
        for (turn, child) in self.children(goal) {
            // A turn that adds nothing to the strategy is best, and then one that took little work.
            let size = match (child.outcome(self.tables)?, self.proof_table.get(child.key(rules))) {
                (Some(true), _) => None,
                (None, Some(NodeInfo { status: Status::Proved { rank: rest }, work }))
                    if goal.promise == Promise::NoLoss || turn.is_irreversible() || rest < rank =>
                {
                    Some(if self.proof_table.is_marked(child.key(rules)) { 0 } else { work })
                }
                _ => continue,
            };
            choices.push((size, turn, child));
            if size.is_none() {
                break;
            }
        }
        if let Some((size, turn, child)) = choices.into_iter().min_by_key(|(size, ..)| *size) {
            entries.push(&goal.state, turn, goal.promise, rank.into());
            next.extend(
                (size.is_some() && self.proof_table.mark(child.key(rules))).then_some(child),
            );
        }
        Ok(())
    }
}
