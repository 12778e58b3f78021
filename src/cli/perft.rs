use std::io::{self, BufWriter, Write};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::Context;
use rayon::prelude::*;

use super::arguments::PositionArgs;
use crate::protocol::perft_reply;
use crate::rules::{MAX_PERFT_DEPTH, Position, TooManyCaptures, Turn};

/// Below this depth a subtree is too small to be worth handing to another thread.
const MIN_SHARED_DEPTH: u32 = 5;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine perft 8
  alquerque-engine perft 3 --variant forced --fen '3b1/3bb/1www1/ww2w/w3w w' --divide
  diff <(alquerque-engine perft 3 --protocol --moves c2c3) \\
       <(printf 'position startpos moves c2c3\\ngo perft 3\\n' | ./my-engine)";

/// Count the sequences of turns of a given length; the last line is the count
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Turns in each sequence
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    /// Threads to count with
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Also print the count below each first turn
    #[arg(long)]
    divide: bool,
    /// Divide in the very words of the protocol's `go perft`, to compare with an engine by `diff`
    #[arg(long)]
    protocol: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let position = args.position.position()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.into()).build();
    let pool = pool.context("cannot start the threads")?;
    let started = Instant::now();
    let counts = pool.install(|| divide(&position, args.depth))?;
    let seconds = started.elapsed().as_secs_f64();
    let total: u64 = if args.depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };

    let mut out = BufWriter::new(io::stdout().lock());
    if args.protocol {
        writeln!(out, "{}", perft_reply(counts, total))?;
        return Ok(out.flush()?);
    }
    if args.divide {
        let mut lines: Vec<_> =
            counts.iter().map(|(turn, count)| format!("{turn}: {count}")).collect();
        lines.sort_unstable();
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    writeln!(out, "{seconds:.3} s, {:.1} million a second", total as f64 / seconds / 1e6)?;
    writeln!(out, "{total}")?;
    Ok(out.flush()?)
}

/// The count below each legal turn, on the current rayon pool.
fn divide(position: &Position, depth: u32) -> Result<Vec<(Turn, u64)>, TooManyCaptures> {
    let turns = if depth == 0 { Vec::new() } else { position.turns() };
    let count = |turn| Ok((turn, shared_count(&position.after(turn), depth - 1)?));
    turns.into_par_iter().map(count).collect()
}

fn shared_count(position: &Position, depth: u32) -> Result<u64, TooManyCaptures> {
    if depth < MIN_SHARED_DEPTH || rayon::current_num_threads() == 1 {
        return position.perft_until(depth, &AtomicBool::new(false));
    }
    Ok(divide(position, depth)?.into_iter().map(|(_, count)| count).sum())
}

#[test]
fn counts_shared_among_threads_add_up() {
    let position = Position::start(crate::rules::Variant::Forced);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (turn, count) in pool.install(|| divide(&position, 10)).unwrap() {
        assert_eq!(count, position.after(turn).perft(9));
    }
}
