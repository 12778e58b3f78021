//! A match's file of games, which is also all the state that resuming needs.

use std::collections::BTreeSet;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::schedule::{MatchTags, could_begin_game};
use super::{MatchPlan, Player, Tally};
use crate::batch::ResumableLog;
use crate::notation::pgn::{NodeId, PgnError, Reader, Record};

pub(crate) struct MatchJournal(pub(super) ResumableLog);

impl MatchJournal {
    /// Opens the file for this process alone. On `resume`, its games go into `tally`, and
    /// its names into `plan`.
    pub fn open(
        path: &Path,
        resume: bool,
        plan: &mut MatchPlan,
        tally: &mut Tally,
        mut warn: impl FnMut(String),
    ) -> Result<MatchJournal> {
        let mut journal = MatchJournal(ResumableLog::open(path, resume, "match")?);
        if !journal.0.is_empty() {
            let name = path.display();
            let mut recover = || {
                journal.adopt_names(plan)?;
                let warn = |warning: &PgnError| warn(format!("{name}: {warning}"));
                let whole_lines = journal.count_games(plan, tally, warn)?;
                journal.keep_lines(whole_lines)
            };
            recover().with_context(|| format!("cannot resume {name}"))?;
            let id = plan.id();
            for Player { name: player, checksum, .. } in &plan.players {
                if tally.checksums(id, player).any(|old| Some(old) != checksum.as_ref()) {
                    warn(format!(
                        "the program of {player:?} has changed since it played the games in {name}, so the results mix its versions"
                    ));
                }
            }
        }
        Ok(journal)
    }

    /// A player that the user has not named keeps the name that it has in the file. Its default name
    /// changes with its version, and that is worth a warning but makes no other match.
    fn adopt_names(&self, plan: &mut MatchPlan) -> Result<()> {
        let mut reader = Reader::new(self.0.contents()?, plan.variant);
        let mut unmet = BTreeSet::from_iter(0..plan.players.len());
        while !unmet.is_empty()
            && let Some(Ok(record)) = reader.next()
            && !reader.was_cut_short()
            && let Ok(Some(tags)) = MatchTags::read(&record)
            && tags.pairings == plan.pairings.len() as u64
        {
            for (index, side) in plan.by_colour(tags.slot).into_iter().zip(["White", "Black"]) {
                if unmet.remove(&index) && !plan.players[index].is_named_by_user {
                    plan.players[index].name = record.tag(side).unwrap_or_default().to_owned();
                }
            }
        }
        Ok(())
    }

    /// Counts the whole games, and returns how many lines they take.
    fn count_games(
        &self,
        plan: &MatchPlan,
        tally: &mut Tally,
        mut warn: impl FnMut(&PgnError),
    ) -> Result<u64> {
        let mut reader = Reader::new(self.0.contents()?, plan.variant);
        let (id, mut whole_lines) = (plan.id(), 0);
        while let Some(record) = reader.next() {
            if reader.was_cut_short() {
                break;
            }
            let record = record?;
            check(&record, plan, id)
                .and_then(|()| tally.add(&record, true))
                .with_context(|| format!("line {}", reader.first_line()))?;
            reader.warnings().iter().for_each(&mut warn);
            whole_lines = reader.last_line();
        }
        Ok(whole_lines)
    }

    /// Ends the file with a blank line after its first `count` lines, if all that follows them is
    /// the beginning of one game of ours.
    fn keep_lines(&mut self, count: u64) -> Result<()> {
        let mut input = self.0.contents()?;
        let (mut length, mut line) = (0, Vec::new());
        for _ in 0..count {
            line.clear();
            length += input.read_until(b'\n', &mut line)? as u64;
        }
        let mut rest = Vec::new();
        input.read_to_end(&mut rest)?;
        // After a power cut, what never reached the device can read as zeros.
        rest.retain(|&byte| byte != 0);
        ensure!(
            could_begin_game(rest.trim_ascii()),
            "what follows line {count} is no game of a match"
        );

        self.0.truncate(length)?;
        let newlines = if count == 0 { 0 } else { 2 - usize::from(line.ends_with(b"\n")) };
        self.0.append(&b"\n\n"[..newlines])
    }
}

fn check(record: &Record, plan: &MatchPlan, id: u64) -> Result<()> {
    let tags = MatchTags::read(record)?.context("this game was not played by a match")?;
    let rule_set = record.position(NodeId::ROOT).rule_set();
    ensure!(
        rule_set == plan.variant,
        "this game is of another match, under {}",
        rule_set.as_opposed_to(plan.variant)
    );
    ensure!(
        tags.id == id,
        "this game is of another match: the engines, options, limits, rule set, openings, seed and \
         SPRT must be the same"
    );
    ensure!(tags.shard == plan.shard, "this game is of shard {}, not {}", tags.shard, plan.shard);
    ensure!(tags.games <= plan.games, "this match has --games {}, which can only grow", tags.games);
    Ok(())
}
