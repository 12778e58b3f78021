use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::arguments::{FolderArg, variant_among};
use super::console::say;
use super::positions::{for_each_in_file, value_line};
use super::status_line::StatusLine;
use crate::proof::{Bounds, Certificate, ProofError};
use crate::rules::{Position, RuleSet};
use crate::solve::{Answer, Observer, Options, Session, Stage, Stop};
use crate::storage::{FormatError, map_file};
use crate::system::check_writable;
use crate::tablebase::MAX_MEN;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine solve --variant forced
  alquerque-engine solve --variant forced --all-turns --certificate start.proof
  alquerque-engine solve --variant forced --file positions.tsv --time 1

Each line has the position, its value and turns proved to keep it, with tabs between. With
--all-turns, or where the value is `unknown`, a fourth field lists what is proved of each turn.
The same command goes on from where an unfinished one stopped.";

/// Prove the exact value of a position, building the tables that this needs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule set
    #[arg(long, value_name = "V", default_value_t, ignore_case = true)]
    #[arg(value_parser = variant_among(&Certificate::VARIANTS))]
    variant: RuleSet,
    /// The position, in quotes [default: the start]
    #[arg(long, value_name = "F")]
    fen: Option<String>,
    /// A position at the start of each line, up to a tab; `#` begins a comment line
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    file: Option<PathBuf>,
    /// Prove the value of every turn too
    #[arg(long)]
    all_turns: bool,
    /// Write the proof of all that is printed, for `check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderArg,
    /// End the proof in tables of this many men [default: all that the folder has, and at least 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_MEN)))]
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

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.context("give a number of seconds, such as 60 or 0.5")
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let Args { variant, all_turns, time, .. } = *args;
    let mut positions = Vec::new();
    match (&args.file, &args.fen) {
        (Some(path), _) => for_each_in_file(path, variant, |position| {
            positions.push(position);
            Ok(())
        })?,
        (None, Some(fen)) => positions.push(variant.parse_fen(fen)?),
        (None, None) => positions.push(variant.start()),
    }
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    if let Some(path) = &args.certificate {
        check_destination(path).with_context(|| cannot_write(path))?;
    }
    let options = Options {
        threads: args.threads.map_or(0, usize::from),
        memory: args.memory.map(|mib| u64::from(mib) << 20),
        table_men: args.men,
        time,
        all_turns,
        ..Options::new(variant, args.folder.path()?)
    };
    let terminal = Terminal::new()?;
    let (mut session, mut certificates) = (Session::new(options, &terminal)?, Vec::new());
    for position in positions.iter().take_while(|_| !terminal.has_interrupted()) {
        let answer = session.solve(position)?;
        terminal.status.aside(|| print(position, &answer, all_turns))?;
        certificates.extend(args.certificate.is_some().then_some(answer.certificate));
    }
    ensure!(!terminal.has_interrupted(), "interrupted");
    if let Some(path) = &args.certificate {
        let whole = Certificate::merged(variant, &certificates)?;
        if whole.contents.claims.is_empty() {
            return Ok(writeln!(io::stderr(), "Nothing is proved, so no certificate is written")?);
        }
        whole.save(path).with_context(|| cannot_write(path))?;
    }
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

fn print(position: &Position, answer: &Answer, all_turns: bool) -> io::Result<()> {
    let Answer { bounds, turns, unfinished, .. } = answer;
    let value = bounds.exact();
    let keeping = turns.iter().filter(|(_, turn)| Some(turn.least) == value).map(|(turn, _)| *turn);
    let mut line =
        value_line(position, &value.map_or(Bounds::UNKNOWN, |_| *bounds).to_string(), keeping);
    if all_turns || value.is_none() {
        let mut findings: Vec<_> =
            turns.iter().map(|(turn, bounds)| format!("{turn}={bounds}")).collect();
        findings.sort_unstable();
        line = format!("{line}\t{}", findings.join(" "));
    }
    writeln!(io::stdout(), "{line}")?;
    let Some((stop, saved)) = unfinished else { return Ok(()) };
    let cause = match stop {
        Stop::Asked => "Stopped",
        Stop::OutOfMemory => "Out of memory",
        Stop::Hopeless => "No proof is within reach",
    };
    writeln!(
        io::stderr(),
        "{cause}; the value so far is {bounds}. The work is saved in {}",
        saved.display()
    )
}

/// A signal stops the proving, so that its work is saved. While tables are built, or the second time,
/// it ends the process: a file appears only when whole.
struct Terminal {
    status: StatusLine,
    interrupted: Arc<AtomicBool>,
    signal_kills: Arc<AtomicBool>,
}

impl Terminal {
    fn new() -> anyhow::Result<Terminal> {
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

    fn has_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}
