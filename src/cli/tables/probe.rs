use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::notation::decoded;
use crate::rules::Position;
use crate::tables::Tables;

const MAX_LINE_BYTES: u64 = 1 << 20;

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

pub fn run(args: &Args, tables: &Tables) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    if let Some(fen) = &args.fen {
        writeln!(out, "{}", answer(tables, fen)?)?;
    }
    if let Some(path) = &args.file {
        let name = path.display();
        let mut input = decoded(File::open(path).with_context(|| name.to_string())?);
        for number in 1.. {
            let place = || format!("{name}: line {number}");
            let Some(line) = read_line(&mut input).with_context(place)? else { break };
            // A spreadsheet puts quotes round a field with a comma in it.
            let fen =
                line.trim_start().split('\t').next().unwrap_or_default().trim().trim_matches('"');
            if !fen.is_empty() && !fen.starts_with('#') {
                writeln!(out, "{}", answer(tables, fen).with_context(place)?)?;
            }
        }
    }
    Ok(())
}

fn read_line(input: &mut impl BufRead) -> anyhow::Result<Option<String>> {
    let mut line = String::new();
    let length = input.take(MAX_LINE_BYTES + 1).read_line(&mut line)?;
    ensure!(length as u64 <= MAX_LINE_BYTES, "the line is longer than 1 MiB");
    ensure!(!line.trim_end().contains('\r'), "the lines end in a bare carriage return");
    Ok((length > 0).then_some(line))
}

fn answer(tables: &Tables, fen: &str) -> anyhow::Result<String> {
    let position = Position::from_fen(tables.variant, fen)?;
    let state = position.state();
    let (men, most) = ((state.us | state.them).len(), tables.max_men());
    ensure!(tables.covers(state), "the position has {men} men, and the tables go up to {most}");
    let (value, mut keeping) = (tables.value(state)?, Vec::new());
    for turn in position.turns() {
        if tables.turn_value(state, turn)? == Some(value) {
            keeping.push(turn.to_string());
        }
    }
    keeping.sort_unstable();
    Ok(format!("{position}\t{value}\t{}", keeping.join(" ")))
}
