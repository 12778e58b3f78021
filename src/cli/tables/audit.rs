use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use crate::cli::console::commentary;
use crate::cli::status_line::StatusLine;
use crate::rules::{Position, RuleSet};
use crate::tablebase::Tablebase;
use crate::tablebase::build::{Summary, Tally, Zugzwangs, unmapped_folder};

/// `stats` leaves out balances in which a side has more men than this, and than it starts with.
const LISTED_MEN: u32 = 12;

pub fn stats(tables: &Tablebase, folder: &Path, memory: Option<u64>) -> Result<()> {
    let (rule_set, start) = (tables.rule_set, *Position::start(tables.rule_set).state());
    let most = LISTED_MEN.max(start.us.len()).max(start.them.len()) as usize;
    tables.count(folder, memory, &mut |tallies| {
        let men = tallies.len() - 1;
        // Each balance beside its mirror, the most uneven first.
        let mut balances: Vec<usize> =
            (1..men).filter(|&ours| ours.max(men - ours) <= most).collect();
        balances.sort_by_key(|&ours| ours.min(men - ours));
        for ours in balances {
            let (Tally { wins, draws, losses }, theirs) = (tallies[ours], men - ours);
            writeln!(io::stdout(), "{rule_set}\t{ours}\t{theirs}\t{wins}\t{draws}\t{losses}")?;
        }
        Ok(())
    })
}

pub fn verify(tables: &Tablebase, folder: &Path, memory: Option<u64>) -> Result<()> {
    // Values may be handed on without distances, but a gap among the distances is a loss.
    if tables.summaries().flatten().any(|summary| summary.distance_bytes.is_some()) {
        let (_, errors) = Tablebase::open(&unmapped_folder(folder), tables.rule_set);
        errors.into_iter().try_for_each(Err)?;
    }
    let (rule_set, status) = (tables.rule_set, StatusLine::new()?);
    let show = |men, fraction: f64| {
        status.show(format_args!("Checking {men} men, {:.0}%", 100.0 * fraction))
    };
    tables.verify(folder, memory, &show, &mut |summary| {
        Ok(status.aside(|| writeln!(commentary(), "ok  {}", describe(rule_set, &summary)))?)
    })
}

pub fn zugzwangs(tables: &Tablebase) -> Result<()> {
    tables.zugzwangs().try_for_each(|found| {
        let Zugzwangs { men, count, freest } = found?;
        let example = freest.map(|(steps, position)| format!("\t{steps}\t{position}"));
        Ok(writeln!(
            io::stdout(),
            "{}\t{men}\t{count}{}",
            tables.rule_set,
            example.unwrap_or_default()
        )?)
    })
}

pub fn describe(rule_set: RuleSet, summary: &Summary) -> String {
    let Summary { men, value_bytes, distance_bytes, longest_win } = summary;
    let distances =
        distance_bytes.map_or("no distances".to_owned(), |bytes| format!("distances {bytes}"));
    let longest =
        longest_win.map(|(turns, position)| format!("; longest win {turns} turns, {position}"));
    format!(
        "{rule_set} {men:2} men: values {value_bytes} bytes, {distances}{}",
        longest.unwrap_or_default()
    )
}
