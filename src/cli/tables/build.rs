use std::io::Write;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use indicatif::HumanBytes;

use super::Limits;
use super::audit::describe;
use crate::cli::console::{commentary, say};
use crate::cli::status_line::StatusLine;
use crate::rules::RuleSet;
use crate::tablebase::Tablebase;
use crate::tablebase::build::{BuildLock, Needs, Plan, most_men, unmapped_folder};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine tables build --men 10 --variant forced
  alquerque-engine tables build --men 12 --variant felli
  alquerque-engine tables build --men 13 --memory 4096";

/// Build the tables up to a number of men, or finish an interrupted build
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The most men on the board, both sides together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=64))]
    men: u32,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, folder: &Path, rule_set: RuleSet) -> Result<()> {
    let (most, points) = (most_men(rule_set), rule_set.points().count() as u32);
    // Tables that end only because the board is full are all that anyone could ask for.
    anyhow::ensure!(
        args.men <= most || most + 1 == points,
        "{rule_set} tables can have at most {most} men"
    );
    let lock = BuildLock::acquire(folder, rule_set, || {
        say(format_args!("Waiting for another build in {}", folder.display()));
    })?;
    args.limits
        .apply(&|memory| build(&Plan::new(folder, rule_set, args.men, memory)?, folder, &lock))?;
    let ((tables, _), mut out) =
        (Tablebase::open(&unmapped_folder(folder), rule_set), commentary());
    for summary in tables.summaries().skip(1) {
        writeln!(out, "{}", describe(rule_set, &summary?))?;
    }
    Ok(writeln!(out, "{rule_set} tables to {} men are in {}", tables.max_men(), folder.display())?)
}

fn build(plan: &Plan, folder: &Path, lock: &BuildLock) -> Result<()> {
    if !plan.is_done() {
        announce(plan.needs.check_room(folder)?);
        plan.damaged.iter().for_each(|error| say(format_args!("Replacing {error}")));
    }
    let (started, status) = (Instant::now(), StatusLine::with_bar()?);
    plan.build(
        lock,
        &|men, fraction| status.advance(format_args!("{men} men"), fraction),
        &|| true,
    )?;
    drop(status);
    if !plan.is_done() {
        say(format_args!("Built in {:.1} s", started.elapsed().as_secs_f64()));
    }
    Ok(())
}

fn announce(Needs { memory, disk, scratch, threads, .. }: Needs) {
    let [memory, disk, scratch] = [memory, disk, scratch].map(HumanBytes);
    say(format_args!(
        "This needs at most {memory} of memory, about {disk} of disk, and {scratch} more of disk until it ends"
    ));
    let offered = rayon::current_num_threads();
    if threads < offered {
        say(format_args!("The memory holds {threads} of the {offered} threads"));
    }
}
