mod calibrate;
mod files;
mod fit;
mod play;

use anyhow::{Context, Result};
use clap::Subcommand;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --variant forward --games 5000 --out 1.games
  alquerque-engine train fit 1.games --out 1.weights
  alquerque-engine match --variant forward --engine alquerque-engine --option EvalFile=1.weights \\
      --engine alquerque-engine";

/// Learn an evaluation from self-play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
    /// Threads to work with; they do not change the result [default: one for each processor]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Step {
    Play(play::Args),
    Fit(fit::Args),
    Calibrate(calibrate::Args),
}

pub fn run(args: &Args) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from));
    pool.build().context("cannot start the threads")?.install(|| match &args.step {
        Step::Play(args) => play::run(args),
        Step::Fit(args) => fit::run(args),
        Step::Calibrate(args) => calibrate::run(args),
    })
}
