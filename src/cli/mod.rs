//! The command line: its subcommands, its log and its exit code.

mod analyze;
mod arguments;
mod bench;
mod check;
mod console;
mod diagram;
mod fairness;
mod gui;
mod input;
mod ladder;
mod r#match;
mod perft;
mod play;
mod puzzles;
mod solve;
mod status_line;
mod suite;
mod tables;
mod train;
mod values;
mod variants;
mod xboard;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::iter;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};
use tracing::Level;

use self::console::{say, until_reader_leaves};
use crate::protocol::client::EngineCommand;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine gui                      play on a board in the browser
  alquerque-engine play                     play in the terminal
  alquerque-engine xboard                   play in XBoard
  alquerque-engine                          speak UGI, UCI or CECP on standard input and output
  echo 'go movetime 1000' | alquerque-engine
  alquerque-engine solve --variant forced   prove the value of the start
  alquerque-engine bench
  alquerque-engine perft 12 --variant forced";

/// A fast Alquerque engine. With no command it speaks UGI, UCI and XBoard's CECP on standard input and output.
#[derive(Parser)]
#[command(name = "alquerque-engine", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    logging: LogArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    Gui(gui::Args),
    Play(play::Args),
    Xboard(xboard::Args),
    Puzzles(puzzles::Args),
    Analyze(analyze::Args),
    Diagram(diagram::Args),
    Match(Box<r#match::MatchArgs>),
    Report(r#match::ReportArgs),
    Openings(r#match::OpeningsArgs),
    Tables(tables::Args),
    Solve(solve::Args),
    Check(check::Args),
    Train(train::Args),
    Variants(variants::Args),
    Ladder(ladder::Args),
    Suite(suite::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(alquerque-engine completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    #[command(after_help = "Example:\n  alquerque-engine man | man -l -")]
    Man,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Logging")]
struct LogArgs {
    /// Log to standard error; twice to include every line of the protocol
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Append the whole log to a file instead
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

/// Runs the command line. It is public only for the binary, and no part of the library's API.
pub fn main() -> ExitCode {
    exit_code(std::env::args_os()).into()
}

/// Does what `alquerque-engine` does with `arguments`, inside another program, and returns its exit code.
///
/// `match` and `gui` start this engine again as `program` with the arguments `prefix`, which must
/// lead here with no `arguments`. It takes over the standard streams and signals, so call it once.
///
/// ```
/// let (program, arguments) = (std::env::current_exe()?, ["perft", "2"].map(Into::into));
/// assert_eq!(alquerque_engine::run_command_line(arguments, program, Vec::new()), 0);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn run_command_line(
    arguments: impl IntoIterator<Item = OsString>,
    program: PathBuf,
    prefix: Vec<String>,
) -> u8 {
    EngineCommand { program, arguments: prefix }.set_as_this_engine();
    exit_code(iter::once("alquerque-engine".into()).chain(arguments))
}

fn exit_code(command_line: impl Iterator<Item = OsString>) -> u8 {
    let outcome = match Cli::try_parse_from(command_line) {
        Ok(cli) => run(cli),
        Err(misuse) if misuse.use_stderr() => {
            _ = misuse.print();
            return 2;
        }
        Err(help) => until_reader_leaves(help.print().map_err(Into::into)),
    };
    let flushed = console::commentary().flush().map_err(Into::into);
    outcome.and(flushed).inspect_err(|error| say(format_args!("error: {error:#}"))).is_err().into()
}

fn run(cli: Cli) -> anyhow::Result<()> {
    start_logging(&cli.logging)?;
    match cli.command {
        None => serve(),
        Some(CliCommand::Gui(args)) => gui::run(&args),
        Some(CliCommand::Play(args)) => until_reader_leaves(play::run(&args)),
        Some(CliCommand::Xboard(args)) => xboard::run(&args),
        Some(CliCommand::Puzzles(args)) => puzzles::run(&args),
        Some(CliCommand::Analyze(args)) => until_reader_leaves(analyze::run(&args)),
        Some(CliCommand::Diagram(args)) => until_reader_leaves(diagram::run(&args)),
        Some(CliCommand::Match(args)) => r#match::run(&args),
        Some(CliCommand::Report(args)) => r#match::report(&args),
        Some(CliCommand::Openings(args)) => until_reader_leaves(r#match::print_openings(&args)),
        Some(CliCommand::Tables(args)) => tables::run(&args),
        Some(CliCommand::Solve(args)) => solve::run(&args),
        Some(CliCommand::Check(args)) => check::run(&args),
        Some(CliCommand::Train(args)) => train::run(&args),
        Some(CliCommand::Variants(args)) => until_reader_leaves(variants::run(&args)),
        Some(CliCommand::Ladder(args)) => until_reader_leaves(ladder::run(&args)),
        Some(CliCommand::Suite(args)) => until_reader_leaves(suite::run(&args)),
        Some(CliCommand::Bench(args)) => until_reader_leaves(bench::run(&args)),
        Some(CliCommand::Perft(args)) => until_reader_leaves(perft::run(&args)),
        Some(CliCommand::Completions { shell }) => until_reader_leaves(print_completions(shell)),
        Some(CliCommand::Man) => until_reader_leaves(print_manual()),
    }
}

fn print_manual() -> anyhow::Result<()> {
    Ok(clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?)
}

fn start_logging(args: &LogArgs) -> anyhow::Result<()> {
    let logger = tracing_subscriber::fmt().log_internal_errors(false);
    if let Some(path) = &args.log_file {
        let file = File::options().create(true).append(true).open(path);
        let file = file.with_context(|| format!("cannot open the log file {}", path.display()))?;
        logger.with_max_level(Level::TRACE).with_writer(file).init();
    } else if args.verbose > 0 {
        let level = if args.verbose == 1 { Level::DEBUG } else { Level::TRACE };
        logger.with_max_level(level).with_writer(io::stderr).init();
    }
    Ok(())
}

const HINT: &str = "Waiting for UGI or UCI commands. To play, type quit and run \
`alquerque-engine gui` or `alquerque-engine play`; `--help` lists the rest.";

/// What the binary does with no subcommand.
fn serve() -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        say(HINT);
    }
    xboard::serve(None, None, None)
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // clap_complete panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "alquerque-engine", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
