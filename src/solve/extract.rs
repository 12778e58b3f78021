//! Picks one strategy out of all that the memo has proved.

use rayon::prelude::*;

use super::goal::Goal;
use super::memo::{Memo, Note, Status};
use crate::proof::{Claim, Entry, Key, Promise};
use crate::rules::Move;
use crate::tablebase::{Tablebase, TablebaseError};

/// The entries behind `claims`. It marks the memo, and so can be done only once.
pub(super) fn extract(
    tables: &Tablebase,
    memo: &Memo,
    claims: &[Claim],
) -> Result<Vec<Entry>, TablebaseError> {
    let (extractor, mut entries) = (Extractor { tables, memo }, Vec::new());
    // Goals at which the opponent moves. A turn of each side is added to the strategy at a time.
    let mut frontier = Vec::new();
    for Claim { position, bounds } in claims {
        let goal = |least, prover_moves| {
            let goal = Goal::new(position, Promise::of(least)?, prover_moves);
            memo.mark(goal.key()).then_some(goal)
        };
        frontier.extend(goal(-bounds.most, false));
        if let Some(goal) = goal(bounds.least, true) {
            extractor.answer(&goal, &mut entries, &mut frontier)?;
        }
    }
    while !frontier.is_empty() {
        let shares = frontier.par_chunks(256).map(|goals| {
            let (mut entries, mut next) = (Vec::new(), Vec::new());
            for reply in goals.iter().flat_map(|goal| extractor.children(goal)) {
                if memo.mark(reply.1.key()) {
                    extractor.answer(&reply.1, &mut entries, &mut next)?;
                }
            }
            Ok((entries, next))
        });
        let shares: Vec<_> = shares.collect::<Result<_, TablebaseError>>()?;
        frontier.clear();
        for (found, next) in shares {
            entries.extend(found);
            frontier.extend(next);
        }
    }
    Ok(entries)
}

struct Extractor<'a> {
    tables: &'a Tablebase,
    memo: &'a Memo,
}

impl Extractor<'_> {
    /// None if the tables have the goal.
    fn children(&self, goal: &Goal) -> Vec<(Move, Goal)> {
        let (rules, mut children) = (self.tables.variant.rules(), Vec::new());
        if !self.tables.covers(&goal.state) {
            goal.state.for_each_turn(rules, |turn| children.push((turn, goal.after(rules, turn))));
        }
        children.iter().for_each(|(_, child)| self.memo.prefetch(child.key()));
        children
    }

    /// Adds the prover's turn in a proved goal. Anything amiss is left for the checker to find.
    fn answer(
        &self,
        goal: &Goal,
        entries: &mut Vec<Entry>,
        next: &mut Vec<Goal>,
    ) -> Result<(), TablebaseError> {
        let Some(Status::Proved { rank }) = self.memo.get(goal.key()).map(|note| note.status)
        else {
            return Ok(());
        };
        let rank = if goal.promise == Promise::Win { rank } else { 0 };
        let mut choices = Vec::new();
        for (turn, child) in self.children(goal) {
            // A turn that adds nothing to the strategy is best, and then one that took little work.
            let size = match (child.outcome(self.tables)?, self.memo.get(child.key())) {
                (Some(true), _) => None,
                (None, Some(Note { status: Status::Proved { rank: rest }, work }))
                    if goal.promise == Promise::NoLoss || turn.removes_men() || rest < rank =>
                {
                    Some(if self.memo.is_marked(child.key()) { 0 } else { work })
                }
                _ => continue,
            };
            choices.push((size, turn, child));
            if size.is_none() {
                break;
            }
        }
        if let Some((size, turn, child)) = choices.into_iter().min_by_key(|(size, ..)| *size) {
            entries.push(Entry::new(Key::of(&goal.state), turn, goal.promise, rank.into()));
            next.extend((size.is_some() && self.memo.mark(child.key())).then_some(child));
        }
        Ok(())
    }
}
