use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use super::audit::describe;
use crate::rules::Variant;
use crate::tables::{BuildLock, MAX_MEN, Needs, Plan, Tables};

const BAR_STEPS: u64 = 10_000;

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

pub fn run(args: &Args, folder: &Path, variant: Variant) -> anyhow::Result<()> {
    let lock = BuildLock::acquire(folder, variant, || {
        eprintln!("Waiting for another build in {}", folder.display())
    })?;
    let plan = Plan::new(folder, variant, args.men);
    if !plan.is_done() {
        plan.damaged.iter().for_each(|error| eprintln!("Replacing {error}"));
        announce(plan.needs);
        plan.needs.check_room(folder)?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(args.threads.map_or(0, usize::from))
            .build();
        pool.context("cannot start the threads")?.install(|| build(&plan, &lock))?;
    }
    let (tables, _) = Tables::open(folder, variant);
    let mut out = io::stdout().lock();
    tables
        .summaries()
        .skip(1)
        .try_for_each(|summary| writeln!(out, "{}", describe(variant, &summary)))?;
    Ok(writeln!(out, "{variant} tables to {} men are in {}", tables.max_men(), folder.display())?)
}

fn announce(Needs { memory, disk, scratch, .. }: Needs) {
    let [memory, disk, scratch] = [memory, disk, scratch].map(HumanBytes);
    let meanwhile = (scratch.0 > 0).then(|| format!(", and {scratch} more of disk until it ends"));
    eprintln!(
        "This needs at most {memory} of memory and {disk} of disk{}",
        meanwhile.unwrap_or_default()
    );
}

fn build(plan: &Plan, lock: &BuildLock) -> anyhow::Result<()> {
    let started = Instant::now();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, about {eta} left")?;
    let bar = ProgressBar::new(BAR_STEPS).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(250));
    let show = |men, fraction| {
        bar.set_message(format!("{men} men"));
        bar.set_position((fraction * BAR_STEPS as f64) as u64);
    };
    let built = plan.build(lock, &show, &|| true);
    bar.finish_and_clear();
    built?;
    eprintln!("Built in {:.1} s", started.elapsed().as_secs_f64());
    Ok(())
}
