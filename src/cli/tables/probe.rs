use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;

use crate::cli::positions::{for_each_in_file, value_line};
use crate::rules::Position;
use crate::tablebase::Tablebase;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine tables probe --fen '5/w4/5/b3w/bbwbw w'
  alquerque-engine tables probe --variant forced --file positions.tsv";

/// Print a position, its exact value and the turns that keep it, with tabs between
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The position, in quotes
    #[arg(long, value_name = "F")]
    fen: Option<String>,
    /// A position at the start of each line, up to a tab; `#` begins a comment line
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
}

pub fn run(args: &Args, tables: &Tablebase) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    let mut print = |position| Ok(writeln!(out, "{}", answer(tables, &position)?)?);
    if let Some(fen) = &args.fen {
        print(tables.variant.parse_fen(fen)?)?;
    }
    args.file.iter().try_for_each(|path| for_each_in_file(path, tables.variant, &mut print))
}

fn answer(tables: &Tablebase, position: &Position) -> anyhow::Result<String> {
    let state = position.state();
    let (men, most) = ((state.us | state.them).len(), tables.max_men());
    ensure!(tables.covers(state), "the position has {men} men, and the tables go up to {most}");
    let (value, mut keeping) = (tables.value(state)?, Vec::new());
    for turn in position.turns() {
        if tables.turn_value(state, turn.mv)? == Some(value) {
            keeping.push(turn);
        }
    }
    Ok(value_line(position, &value.to_string(), keeping))
}
