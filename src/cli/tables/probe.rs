use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::arguments::GameArgs;
use crate::cli::console::warn;
use crate::cli::positions::{for_each_in_file, value_line};
use crate::rules::{Position, Turn};
use crate::tablebase::{Tablebase, Value};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine tables probe --fen '5/w4/5/b3w/bbwbw w' --all-turns
  alquerque-engine tables probe --variant forced --file positions.tsv";

/// Print a position, its exact value and the turns that keep it, with tabs between
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A position at the start of each line, up to a tab; `#` begins a comment line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    file: Option<PathBuf>,
    /// Add a field with every turn's value, and for a win or loss the turns until a man leaves the
    /// board, as in c2-c3=win:7
    #[arg(long)]
    all_turns: bool,
}

pub fn run(args: &Args, tables: &Tablebase) -> Result<()> {
    let print = |position: &Position| -> Result<()> {
        Ok(writeln!(io::stdout(), "{}", answer(tables, position, args.all_turns)?)?)
    };
    let Some(path) = &args.file else {
        let position = *args.game.game(tables.rule_set)?.position();
        ensure!(tables.covers(position.state()), beyond(tables, &position));
        return print(&position);
    };
    let mut unknown = 0_u64;
    for_each_in_file(path, tables.rule_set, |position, place| {
        if !tables.covers(position.state()) {
            warn(format_args!("{}: {}", place(), beyond(tables, &position)));
            unknown += 1;
        }
        print(&position)
    })?;
    ensure!(unknown == 0, "the tables do not reach {unknown} of the positions");
    Ok(())
}

fn beyond(tables: &Tablebase, position: &Position) -> String {
    let men = (position.state().us | position.state().them).len();
    format!("the position has {men} men, and the tables go up to {}", tables.max_men())
}

fn answer(tables: &Tablebase, position: &Position, all_turns: bool) -> Result<String> {
    let state = position.state();
    let value = tables.covers(state).then(|| tables.value(state)).transpose()?;
    let mut turns: Vec<(Turn, Option<Value>)> = Vec::new();
    for turn in position.turns() {
        turns.push((turn, tables.turn_value(state, turn.mv)?));
    }
    let keeping = turns.iter().filter(|(_, kept)| value.is_some() && *kept == value);
    let line = value_line(position, &word(value), keeping.map(|(turn, _)| *turn));
    if !all_turns {
        return Ok(line);
    }
    let mut fields = Vec::new();
    for (turn, value) in turns {
        let decisive = value.filter(|&value| value != Value::Draw);
        let distance =
            decisive.map(|value| tables.turn_distance(state, turn.mv, value)).transpose()?;
        let distance = distance.flatten().map(|turns| format!(":{turns}")).unwrap_or_default();
        fields.push(format!("{turn}={}{distance}", word(value)));
    }
    fields.sort_unstable();
    Ok(format!("{line}\t{}", fields.join(" ")))
}

fn word(value: Option<Value>) -> String {
    value.map_or("unknown".to_owned(), |value| value.to_string())
}
