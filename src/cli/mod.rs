//! The command line, one file a subcommand.

mod analyze;
mod arguments;
mod bench;
mod check;
mod completions;
mod console;
mod diagram;
mod gui;
mod input;
mod logging;
mod r#match;
mod openings;
mod perft;
mod play;
mod positions;
mod report;
mod serve;
mod solve;
mod status_line;
mod tables;
mod train;
mod variants;

use std::ffi::OsString;
use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::{say, until_reader_leaves};
use crate::protocol::client::EngineCommand;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine gui                      play on a board in the browser
  alquerque-engine play                     play in the terminal
  alquerque-engine                          speak UGI or UCI on standard input and output
  echo 'go movetime 1000' | alquerque-engine
  alquerque-engine solve --variant forced   prove the value of the start
  alquerque-engine bench
  alquerque-engine perft 12 --variant forced";

/// A fast Alquerque engine. With no command it speaks UGI and UCI on standard input and output.
#[derive(Parser)]
#[command(name = "alquerque-engine", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    logging: logging::Args,
}

#[derive(Subcommand)]
enum Command {
    Gui(gui::Args),
    Play(play::Args),
    Analyze(analyze::Args),
    Diagram(diagram::Args),
    Match(Box<r#match::Args>),
    Report(report::Args),
    Openings(openings::Args),
    Tables(tables::Args),
    Solve(solve::Args),
    Check(check::Args),
    Train(train::Args),
    Variants(variants::Args),
    Bench(bench::Args),
    Perft(perft::Args),
    Completions(completions::Args),
    /// Print the manual page, in roff
    #[command(after_help = "Example:\n  alquerque-engine man | man -l -")]
    Man,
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
    logging::start(&cli.logging)?;
    match cli.command {
        None => until_reader_leaves(serve::run()),
        Some(Command::Gui(args)) => gui::run(&args),
        Some(Command::Play(args)) => until_reader_leaves(play::run(&args)),
        Some(Command::Analyze(args)) => until_reader_leaves(analyze::run(&args)),
        Some(Command::Diagram(args)) => until_reader_leaves(diagram::run(&args)),
        Some(Command::Match(args)) => r#match::run(&args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Openings(args)) => until_reader_leaves(openings::run(&args)),
        Some(Command::Tables(args)) => tables::run(&args),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Train(args)) => train::run(&args),
        Some(Command::Variants(args)) => console::until_reader_leaves(variants::run(&args)),
        Some(Command::Bench(args)) => until_reader_leaves(bench::run(&args)),
        Some(Command::Perft(args)) => until_reader_leaves(perft::run(&args)),
        Some(Command::Completions(args)) => {
            until_reader_leaves(completions::run(&args, Cli::command()))
        }
        Some(Command::Man) => until_reader_leaves(print_manual()),
    }
}

fn print_manual() -> anyhow::Result<()> {
    Ok(clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?)
}
