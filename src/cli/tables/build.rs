use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::Context;
use indicatif::HumanBytes;

use super::audit::describe;
use crate::cli::console::say;
use crate::cli::status_line::StatusLine;
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::tablebase::{BuildLock, MAX_MEN, Needs, Plan, Tablebase};

/// Build the tables up to a number of men, or finish an interrupted build
#[derive(clap::Args)]
#[command(after_help = "Example:\n  alquerque-engine tables build --men 10 --variant forced")]
pub struct Args {
    /// The most men on the board, both sides together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_MEN)))]
    men: u32,
    /// Threads to build with [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn run(args: &Args, folder: &Path, variant: RuleSet) -> anyhow::Result<()> {
    let lock = BuildLock::acquire(folder, variant, || {
        say(format_args!("Waiting for another build in {}", folder.display()))
    })?;
    let plan = Plan::new(folder, variant, args.men);
    if !plan.is_done() {
        plan.damaged.iter().for_each(|error| say(format_args!("Replacing {error}")));
        announce(plan.needs);
        plan.needs.check_room(folder)?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.map_or(0, usize::from))
            .build();
        pool.context("cannot start the threads")?.install(|| build(&plan, &lock))?;
    }
    let (tables, _) = Tablebase::open(&Folder::new(folder), variant);
    let mut out = io::stdout().lock();
    for summary in tables.summaries().skip(1) {
        writeln!(out, "{}", describe(variant, &summary?))?;
    }
    Ok(writeln!(out, "{variant} tables to {} men are in {}", tables.max_men(), folder.display())?)
}

fn announce(Needs { memory, disk, scratch, .. }: Needs) {
    let [memory, disk, scratch] = [memory, disk, scratch].map(HumanBytes);
    let meanwhile = (scratch.0 > 0).then(|| format!(", and {scratch} more of disk until it ends"));
    say(format_args!(
        "This needs at most {memory} of memory and {disk} of disk{}",
        meanwhile.unwrap_or_default()
    ));
}

fn build(plan: &Plan, lock: &BuildLock) -> anyhow::Result<()> {
    let started = Instant::now();
    let status = StatusLine::with_bar()?;
    let show = |men, fraction| status.advance(format_args!("{men} men"), fraction);
    let built = plan.build(lock, &show, &|| true);
    drop(status);
    built?;
    say(format_args!("Built in {:.1} s", started.elapsed().as_secs_f64()));
    Ok(())
}
