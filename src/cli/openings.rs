use std::io::{self, BufWriter, Write};

use super::arguments::VariantArg;
use crate::arena::{Generator, MAX_GAMES};

pub const DEFAULT_SEED: u64 = 1;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine openings --variant forced --count 500 --seed 7 > book.txt
  alquerque-engine match --variant forced --openings book.txt";

/// Print a book of distinct openings, one FEN a line: those that `match` generates
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: VariantArg,
    /// Openings to print
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES / 2))]
    count: u64,
    /// The same seed gives the same book
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for position in Generator::new(args.rules.variant, args.seed).take(args.count as usize) {
        writeln!(out, "{position}")?;
    }
    Ok(out.flush()?)
}
