use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::{FolderArg, GameArgs, VariantArg};
use super::console::{commentary, say, until_reader_leaves, warn};
use super::input::{BadGames, for_each_game};
use super::status_line::StatusLine;
use super::values::{sorted, value_line};
use crate::knowledge::{Score, word_for};
use crate::proof::{Certificate, ProofError};
use crate::rules::{Game, Position};
use crate::solve::{Observer, Options, Solution, SolveRun, Stage, Stop};
use crate::storage::{FormatError, map_file};
use crate::system::check_writable;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine solve --variant forced
  alquerque-engine solve --variant forced --all-turns --certificate start.proof
  alquerque-engine solve --variant forced --file positions.tsv --time 1

Each line has the position, its value and turns proved to keep it, with tabs between. With
--all-turns, or where the value is not settled, a fourth field lists what is proved of each turn.
The same command goes on from where an unfinished one stopped.";

/// Prove the exact value of a position, building the tables that this needs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: VariantArg,
    #[command(flatten)]
    game: GameArgs,
    /// A position at the start of each line, up to a tab; `#` begins a comment line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    file: Option<PathBuf>,
    /// Prove the value of every turn too
    #[arg(long)]
    all_turns: bool,
    /// Write the proof of all that is printed, for `check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderArg,
    /// End the proof in tables of this many men [default: all that the folder has, and at least 10 on the 5x5 board]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=64))]
    men: Option<u32>,
    /// Give up on a position after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Memory to prove with [default: 7168, or what is free]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(8..))]
    memory: Option<u32>,
    /// Threads to work with [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.context("give a number of seconds, such as 60 or 0.5")
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (rule_set, mut games, mut bad_games) =
        (args.rules.variant, Vec::new(), BadGames::default());
    Certificate::supports(rule_set)?;
    match &args.file {
        Some(path) => {
            let read = for_each_game(path, rule_set, |game, _| {
                games.push(game);
                Ok(())
            });
            read.unwrap_or_else(|error| bad_games.add(error));
        }
        None => games.push(args.game.game(rule_set)?),
    }
    bad_games.finish(solve_and_certify(args, &games))
}

fn solve_and_certify(args: &Args, games: &[Game]) -> anyhow::Result<()> {
    let Some(path) = &args.certificate else {
        return until_reader_leaves(solve(args, games, &mut io::stdout(), &mut drop));
    };
    let cannot_write = || format!("cannot write {}", path.display());
    check_destination(path).with_context(cannot_write)?;
    let mut certificates = Vec::new();
    // Whatever ends the solving, what was printed gets its proof.
    let solved = solve(args, games, &mut commentary(), &mut |proof| certificates.push(proof));
    let whole = Certificate::merged(args.rules.variant, &certificates)?;
    if whole.contents.claims.is_empty() {
        say("Nothing is proved, so no certificate is written");
    } else if let Err(error) = whole.save(path) {
        solved.unwrap_or_else(|error| warn(format_args!("{error:#}")));
        return Err(error).with_context(cannot_write);
    }
    solved
}

/// Prints each position's line, and hands over its certificate.
fn solve(
    args: &Args,
    games: &[Game],
    out: &mut dyn Write,
    keep: &mut dyn FnMut(Certificate),
) -> anyhow::Result<()> {
    let options = Options {
        threads: args.threads.map_or(0, usize::from),
        memory: args.memory.map(|mib| u64::from(mib) << 20),
        table_men: args.men,
        time: args.time,
        all_turns: args.all_turns,
        ..Options::new(args.rules.variant, args.folder.path()?)
    };
    let terminal = Terminal::new()?;
    let (mut run, mut file_error) = (SolveRun::new(options, &terminal)?, None);
    for game in games.iter().take_while(|_| !terminal.has_interrupted()) {
        let solution = run.solve(game)?;
        let printed =
            terminal.status.aside(|| print(out, game.position(), &solution, args.all_turns));
        keep(solution.certificate);
        printed?;
        if let Some(earlier) = solution.file_error.and_then(|error| file_error.replace(error)) {
            terminal.warn(&earlier);
        }
    }
    file_error.map_or(Ok(()), Err)?;
    ensure!(!terminal.has_interrupted(), "interrupted");
    Ok(())
}

/// Finds out now, rather than after hours of proving, and lets nothing but a certificate be replaced.
fn check_destination(path: &Path) -> anyhow::Result<()> {
    check_writable(path)?;
    let file = match map_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    if let Err(ProofError::Format(FormatError::Foreign(_))) = Certificate::read(file) {
        bail!("it exists, and is no certificate")
    }
    Ok(())
}

fn print(
    out: &mut dyn Write,
    position: &Position,
    solution: &Solution,
    all_turns: bool,
) -> io::Result<()> {
    let Solution { score, turns, unfinished, .. } = solution;
    let is_settled = score.and_then(Score::value).is_some();
    let mut line =
        value_line(position, score.filter(|_| is_settled || unfinished.is_none()), turns);
    if all_turns || !is_settled {
        let words = turns.iter().map(|&(turn, score)| format!("{turn}={}", word_for(score)));
        line = format!("{line}\t{}", sorted(words));
    }
    writeln!(out, "{line}")?;
    let Some((stop, saved)) = unfinished else { return Ok(()) };
    let cause = match stop {
        Stop::Asked => "Stopped",
        Stop::OutOfMemory => "Out of memory",
        Stop::Hopeless => "No proof is within reach",
    };
    let work = saved
        .as_ref()
        .map_or("could not be saved".to_owned(), |path| format!("is saved in {}", path.display()));
    say(format_args!("{cause}; the value so far is {}. The work {work}", word_for(*score)));
    Ok(())
}

/// A signal stops the proving, so that its work is saved. While tables are built, or the second time,
/// it ends the process: a file appears only when whole.
pub struct Terminal {
    status: StatusLine,
    interrupted: Arc<AtomicBool>,
    signal_kills: Arc<AtomicBool>,
}

impl Terminal {
    pub fn new() -> anyhow::Result<Terminal> {
        let (interrupted, signal_kills) = (Arc::default(), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&signal_kills))?;
            signal_hook::flag::register(signal, Arc::clone(&signal_kills))?;
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        Ok(Terminal { status: StatusLine::new()?, interrupted, signal_kills })
    }
}

impl Observer for Terminal {
    fn show(&self, stage: Stage) {
        let is_slow_to_stop = matches!(stage, Stage::Waiting | Stage::Building { .. });
        self.signal_kills.store(is_slow_to_stop || self.has_interrupted(), Relaxed);
        match stage {
            // No later news would come to show it.
            Stage::Waiting => self.status.aside(|| say(stage)),
            _ => self.status.show(stage),
        }
    }

    fn warn(&self, error: &anyhow::Error) {
        self.status.aside(|| warn(format_args!("{error:#}")));
    }

    fn has_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}
