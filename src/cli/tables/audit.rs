use std::io::{self, Write};

use anyhow::ensure;
use indicatif::HumanBytes;

use crate::rules::Variant;
use crate::system::available_memory;
use crate::tables::{MAX_MEN, Summary, Tables, Tally};

pub fn stats(tables: &Tables) -> anyhow::Result<()> {
    check_memory(tables.unpacked_bytes())?;
    tables.count(|tallies| {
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

pub fn verify(tables: &Tables) -> anyhow::Result<()> {
    check_memory(tables.unpacked_bytes())?;
    tables
        .verify(|summary| Ok(writeln!(io::stdout(), "ok  {}", describe(tables.variant, &summary))?))
}

pub fn describe(variant: Variant, summary: &Summary) -> String {
    let Summary { men, value_bytes, distance_bytes, longest_win } = summary;
    let longest =
        longest_win.map(|(turns, position)| format!("; longest win {turns} turns, {position}"));
    format!(
        "{variant} {men:2} men: values {value_bytes} bytes, distances {distance_bytes}{}",
        longest.unwrap_or_default()
    )
}

pub fn check_memory(needed: u64) -> anyhow::Result<()> {
    let available = available_memory();
    ensure!(
        needed <= available,
        "{} of memory are needed, and {} are available",
        HumanBytes(needed),
        HumanBytes(available)
    );
    Ok(())
}
