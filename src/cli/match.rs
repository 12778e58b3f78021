//! `match`, with `report` for its games and `openings` for its book.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{ArgMatches, Command, FromArgMatches, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::{VariantArg, variant_parser};
use super::console::{commentary, say, until_reader_leaves, warn};
use super::input::{self, BadGames};
use super::status_line::StatusLine;
use crate::arena::{
    self, Book, EngineConfig, Generator, Limit, MAX_GAMES, MAX_PLAYERS, MatchJournal, MatchPlan,
    Openings, Player, Sprt, Tally,
};
use crate::batch::Shard;
use crate::protocol::client::EngineCommand;
use crate::rules::{Game, Position, RuleSet};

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
pub struct MatchArgs {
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
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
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

pub fn run(args: &MatchArgs) -> Result<()> {
    let mut plan = plan(args)?;
    let mut tally = Tally::default();
    let open = |path| MatchJournal::open(path, args.resume, &mut plan, &mut tally, warn);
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
    outcome.and(print_results(commentary(), &tally, args.json))
}

fn warn_of_repeats(book: &Book, games: u64) {
    const REMARK: &str = "a game that repeats another counts once";
    let (count, repeats) = (book.count(), book.repeats());
    if repeats > 0 {
        warn(format_args!(
            "{repeats} of the book's {count} openings repeat an earlier one; {REMARK}"
        ));
    }
    if count < games.div_ceil(2) {
        warn(format_args!("the book runs out after {} games and starts over; {REMARK}", 2 * count));
    }
}

fn plan(args: &MatchArgs) -> Result<MatchPlan> {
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
    let LimitArgs { tc, movetime, nodes, depth, margin, draw_after } = args.limits;
    let limit = tc.or(movetime).or(nodes).or(depth).unwrap_or(DEFAULT_LIMIT);
    let margin = margin.map(|margin| Duration::from_millis(margin.into()));
    Ok(MatchPlan {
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

// `--engine` and the flags that describe the engine before them, whose order clap does not keep.
#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
struct EngineFlags {
    /// A UGI or UCI engine, with any arguments in the same quotes; give two or more [default: this
    /// engine, twice]
    #[arg(long, value_name = "COMMAND")]
    engine: Vec<EngineCommand>,
    /// The name of the last --engine before it [default: its own]
    #[arg(long, allow_hyphen_values = true)]
    name: Vec<String>,
    /// An option of the last --engine before it; before any --engine, of them all
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option: Vec<(String, String)>,
    /// The limit of the last --engine before it, for odds: tc=5+0.05, movetime=MS, nodes=N or
    /// depth=D
    #[arg(long, value_name = "KIND=VALUE")]
    limit: Vec<Limit>,
}

pub fn option(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    let name = name.trim();
    ensure!(!name.is_empty(), "write NAME=VALUE, such as Hash=64");
    let is_variant =
        ["Variant", "UCI_Variant"].iter().any(|known| known.eq_ignore_ascii_case(name));
    ensure!(!is_variant, "the referee must know the rule set too: use --variant");
    Ok((name.to_owned(), value.trim().to_owned()))
}

struct Engines(Vec<EngineConfig>);

impl Engines {
    fn gather(flags: EngineFlags, matches: &ArgMatches) -> Result<Engines> {
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let engines: Vec<usize> = places("engine").collect();
        let owners = |flag| places(flag).map(|at| engines.iter().rposition(|&engine| engine < at));
        ensure!(engines.len() != 1, "give --engine twice or more, or not at all");
        ensure!(engines.len() <= MAX_PLAYERS, "a match has at most {MAX_PLAYERS} engines");

        let mut configs = vec![EngineConfig::default(); engines.len().max(2)];
        for (config, command) in configs.iter_mut().zip(flags.engine) {
            config.command = Some(command);
        }
        for (owner, option) in owners("option").zip(flags.option) {
            let concerned = owner.map_or(0..configs.len(), |owner| owner..owner + 1);
            configs[concerned].iter_mut().for_each(|config| config.options.push(option.clone()));
        }
        for (owner, name) in owners("name").zip(flags.name) {
            let is_first = owner.is_some_and(|owner| configs[owner].name.replace(name).is_none());
            ensure!(is_first, "each --name follows an --engine of its own");
        }
        for (owner, limit) in owners("limit").zip(flags.limit) {
            let is_first = owner.is_some_and(|owner| configs[owner].limit.replace(limit).is_none());
            ensure!(is_first, "each --limit follows an --engine of its own");
        }
        Ok(Engines(configs))
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        Engines::gather(EngineFlags::from_arg_matches(matches)?, matches)
            .map_err(|error| clap::Error::raw(ErrorKind::ArgumentConflict, error))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|configs| *self = configs)
    }
}

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        EngineFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        EngineFlags::augment_args_for_update(command)
    }
}

const REPORT_EXAMPLES: &str = "\
Examples:
  alquerque-engine report games.pgn
  alquerque-engine report shard-*.pgn --json";

/// Give the statistics of games in PGN, and merge the shards of a match
#[derive(clap::Args)]
#[command(after_help = REPORT_EXAMPLES)]
pub struct ReportArgs {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The rule set of games that have no Variant tag
    #[arg(long, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn report(args: &ReportArgs) -> Result<()> {
    let (mut tally, mut bad_games) = (Tally::default(), BadGames::default());
    for path in &args.files {
        let name = input::name(path);
        let warn = |warning: &_| warn(format_args!("{name}: {warning}"));
        match input::open(path) {
            Ok(file) => tally.add_pgn(file, args.variant, warn, |error| {
                bad_games.add(error.context(name.clone()));
            }),
            Err(error) => return bad_games.finish(Err(error)),
        }
    }
    if !tally.is_empty() {
        return bad_games.finish(until_reader_leaves(print_results(
            io::stdout(),
            &tally,
            args.json,
        )));
    }
    bad_games.finish(Ok(()))?;
    match &args.files[..] {
        [only] => bail!("{} holds no game", input::name(only)),
        _ => bail!("none of the files holds a game"),
    }
}

fn print_results(mut out: impl Write, tally: &Tally, json: bool) -> Result<()> {
    let text = if json { format!("{:#}\n", tally.to_json()) } else { tally.to_string() };
    Ok(out.write_all(text.as_bytes())?)
}

const DEFAULT_SEED: u64 = 1;

const OPENINGS_EXAMPLES: &str = "\
Examples:
  alquerque-engine openings --variant forced --count 500 --seed 7 > book.txt
  alquerque-engine match --variant forced --openings book.txt";

/// Print a book of distinct openings, one FEN a line: those that `match` generates
#[derive(clap::Args)]
#[command(after_help = OPENINGS_EXAMPLES)]
pub struct OpeningsArgs {
    #[command(flatten)]
    rules: VariantArg,
    /// Openings to print
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES / 2))]
    count: u64,
    /// The same seed gives the same book
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub fn print_openings(args: &OpeningsArgs) -> Result<()> {
    let variant = args.rules.variant;
    check_start(variant)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut printed = 0;
    for position in Generator::new(variant, args.seed).take(args.count as usize) {
        writeln!(out, "{position}")?;
        printed += 1;
    }
    out.flush()?;
    ensure!(
        printed == args.count,
        "only {printed} distinct openings were found under {variant}, not {}",
        args.count
    );
    Ok(())
}

/// Openings can be generated for any game that is not over at its start.
pub fn check_start(variant: RuleSet) -> Result<()> {
    match Game::new(Position::start(variant)).outcome() {
        Some(outcome) => bail!("{variant} is over at its start ({outcome})"),
        None => Ok(()),
    }
}
