use std::io::{self, Write};
use std::path::Path;

use crate::rules::RuleSet;
use crate::tablebase::{MAX_MEN, Summary, Tablebase, Tally, Zugzwangs};

pub fn stats(tables: &Tablebase, folder: &Path) -> anyhow::Result<()> {
    tables.count(folder, tables.unpacking_needs().check_room(folder)?, |tallies| {
        let men = tallies.len() - 1;
        // Each balance beside its mirror, the most uneven first.
        let mut balances: Vec<usize> =
            (1..men).filter(|&ours| ours.max(men - ours) <= MAX_MEN as usize / 2).collect();
        balances.sort_by_key(|&ours| ours.min(men - ours));
        for ours in balances {
            let (Tally { wins, draws, losses }, theirs) = (tallies[ours], men - ours);
            writeln!(
                io::stdout(),
                "{}\t{ours}\t{theirs}\t{wins}\t{draws}\t{losses}",
                tables.variant
            )?;
        }
        Ok(())
    })
}

pub fn verify(tables: &Tablebase, folder: &Path) -> anyhow::Result<()> {
    let needs = tables.unpacking_needs().check_room(folder)?;
    tables.verify(folder, needs, |summary| {
        Ok(writeln!(io::stdout(), "ok  {}", describe(tables.variant, &summary))?)
    })
}

pub fn zugzwangs(tables: &Tablebase) -> anyhow::Result<()> {
    tables.zugzwangs().try_for_each(|found| {
        let Zugzwangs { men, count, freest } = found?;
        let example = freest.map(|(steps, position)| format!("\t{steps}\t{position}"));
        Ok(writeln!(
            io::stdout(),
            "{}\t{men}\t{count}{}",
            tables.variant,
            example.unwrap_or_default()
        )?)
    })
}

pub fn describe(variant: RuleSet, summary: &Summary) -> String {
    let Summary { men, value_bytes, distance_bytes, longest_win } = summary;
    let longest =
        longest_win.map(|(turns, position)| format!("; longest win {turns} turns, {position}"));
    format!(
        "{variant} {men:2} men: values {value_bytes} bytes, distances {distance_bytes}{}",
        longest.unwrap_or_default()
    )
}
