mod engines;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use signal_hook::consts::{SIGINT, SIGTERM};

use self::engines::Engines;
use super::arguments::VariantArg;
use super::console::{commentary, say, warn};
use super::openings::{DEFAULT_SEED, check_start};
use super::status_line::StatusLine;
use super::{input, report};
use crate::arena::{self, Book, Journal, Limit, MAX_GAMES, Openings, Plan, Player, Sprt, Tally};
use crate::batch::Shard;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine match --games 20 --nodes 10000
  alquerque-engine match --engine ./new --engine ./old --sprt 0,5 --pgn new.pgn
  alquerque-engine match --engine ./a --option Hash=256 --engine 'python3 b.py'
  alquerque-engine match --tc 10+0.1 --engine ./a --limit tc=5+0.05 --engine ./b
  alquerque-engine match --games 1000 --shard 2/8 --pgn shard-2.pgn --resume";

const DEFAULT_LIMIT: Limit =
    Limit::Clock { base: Duration::from_secs(1), increment: Duration::from_millis(10) };

/// Play engines against each other, and say which is stronger
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: VariantArg,
    /// Games for each pairing, two from each opening [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Pair only the first engine with the others, not all with all
    #[arg(long)]
    gauntlet: bool,
    /// Stop once the first engine's lead is shown to be above ELO0 or below ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// FENs or turns, one opening a line, or PGN; - for standard input [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Chooses the generated openings [default: 1], or shuffles those of a file
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Play only the Ith of N shares of the openings; `report` merges them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write each game to this file when it ends
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Keep the games that the file has, and play the rest
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    configs: Engines,
    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Seconds for the game, plus seconds for each turn [default: 1+0.01]
    #[arg(long, group = "kind", value_name = "BASE+INC", value_parser = Limit::clock)]
    tc: Option<Limit>,
    /// Milliseconds for each turn
    #[arg(long, group = "kind", value_name = "MS", value_parser = Limit::move_time)]
    movetime: Option<Limit>,
    /// Nodes for each turn
    #[arg(long, group = "kind", value_name = "N", value_parser = Limit::nodes)]
    nodes: Option<Limit>,
    /// Depth for each turn
    #[arg(long, group = "kind", value_name = "D", value_parser = Limit::depth)]
    depth: Option<Limit>,
    /// How far an engine may overstep its clock [default: 20] or its time for a turn [250]; with
    /// nodes or depth, how long a turn may take [10 s and more, by the limit]
    #[arg(long, value_name = "MS")]
    margin: Option<u32>,
    /// Call a game drawn after this many turns in a row in which no man leaves the board [default:
    /// 200 if the rules could let it go on for ever]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=5000))]
    draw_after: Option<u32>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut plan = plan(args)?;
    let mut tally = Tally::default();
    let open = |path| Journal::open(path, args.resume, &mut plan, &mut tally, warn);
    let journal = args.pgn.as_deref().map(open).transpose()?;
    if let Openings::Book(book) = &plan.openings {
        warn_of_repeats(book, plan.games);
    }

    let status = StatusLine::new()?;
    let show = |tally: &Tally| {
        status.show(format_args!(
            "{} of {} games  {}",
            tally.games(),
            plan.size(),
            tally.headline()
        ))
    };
    let show_forfeit = |what: &str| status.aside(|| say(format_args!("forfeit: {what}")));
    let (workers, interrupted) = (args.concurrency.into(), watch_signals()?);
    let outcome = arena::run(&plan, workers, journal, &mut tally, &interrupted, show, show_forfeit);
    drop(status);
    outcome.and(report::print(commentary(), &tally, args.json))
}

fn warn_of_repeats(book: &Book, games: u64) {
    const HARM: &str = "games that repeat overstate the certainty";
    let (count, repeats) = (book.count(), book.repeats());
    if repeats > 0 {
        warn(format_args!(
            "{repeats} of the book's {count} openings repeat an earlier one; {HARM}"
        ));
    }
    if count < games.div_ceil(2) {
        warn(format_args!("the book runs out after {} games and starts over; {HARM}", 2 * count));
    }
}

fn plan(args: &Args) -> Result<Plan> {
    let (variant, Engines(configs)) = (args.rules.variant, &args.configs);
    ensure!(args.sprt.is_none() || configs.len() == 2, "--sprt compares two engines, no more");
    let openings = match &args.openings {
        Some(path) => {
            let name = input::name(path);
            let bytes = input::read(path, Book::MAX_BYTES)?;
            let list = input::list_of(&bytes[..], path, variant);
            let book = Book::read(list, |warning| warn(format_args!("{name}: {warning}")));
            let mut book = book.context(name)?;
            if let Some(seed) = args.seed {
                book.shuffle(seed);
            }
            Openings::Book(book)
        }
        None => {
            check_start(variant)?;
            Openings::Generated { seed: args.seed.unwrap_or(DEFAULT_SEED) }
        }
    };
    let Limits { tc, movetime, nodes, depth, margin, draw_after } = args.limits;
    let limit = tc.or(movetime).or(nodes).or(depth).unwrap_or(DEFAULT_LIMIT);
    let margin = margin.map(|margin| Duration::from_millis(margin.into()));
    Ok(Plan {
        variant,
        players: Player::prepare_all(configs, variant, limit, margin)?,
        pairings: arena::pairings(configs.len(), args.gauntlet),
        games: args.games.unwrap_or(if args.sprt.is_some() { 100_000 } else { 100 }),
        openings,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        sprt: args.sprt,
        draw_after,
    })
}

/// The first interruption sets the flag, and a second ends the process.
fn watch_signals() -> Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    // Slurm suspends a job with SIGTSTP, which stops the engines but by default not a process
    // without a terminal, and so would leave their clocks running. This stops it regardless.
    #[cfg(unix)]
    signal_hook::flag::register_conditional_default(
        signal_hook::consts::SIGTSTP,
        Arc::new(AtomicBool::new(true)),
    )?;
    Ok(interrupted)
}
