use std::fs::File;
use std::io;
use std::path::PathBuf;

use anyhow::Context;
use tracing::Level;

#[derive(clap::Args)]
#[group(id = "logging")]
#[command(next_help_heading = "Logging")]
pub struct Args {
    /// Log to standard error; twice to include every line of the protocol
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Append the whole log to a file instead
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
}

pub fn start(args: &Args) -> anyhow::Result<()> {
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
