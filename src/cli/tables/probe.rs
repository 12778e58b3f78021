use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::arguments::GameArgs;
use crate::cli::console::warn;
use crate::cli::input::for_each_game;
use crate::cli::values::{sorted, value_line};
use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score, word_for};
use crate::rules::{Game, Position};
use crate::tablebase::Tablebase;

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
    /// Add a field with every turn's value, and for a win or loss the turns until a man is removed
    /// or placed, as in c2-c3=win:7
    #[arg(long)]
    all_turns: bool,
}

pub fn run(args: &Args, tables: &Tablebase) -> Result<()> {
    let (oracle, mut table) =
        (Oracle { tablebase: tables, proof: None }, ConversionTable::default());
    let mut print = |game: &Game| -> Result<()> {
        let line = answer(Inquiry::new(&oracle, game, &mut table), args.all_turns)?;
        Ok(writeln!(io::stdout(), "{line}")?)
    };
    let is_known = |game: &Game| tables.covers(game.position().state()) || game.outcome().is_some();
    let Some(path) = &args.file else {
        let game = args.game.game(tables.rule_set)?;
        ensure!(is_known(&game), beyond(tables, game.position()));
        return print(&game);
    };
    let mut unknown = 0_u64;
    for_each_game(path, tables.rule_set, |game, place| {
        if !is_known(&game) {
            warn(format_args!("{}: {}", place(), beyond(tables, game.position())));
            unknown += 1;
        }
        print(&game)
    })?;
    ensure!(unknown == 0, "the tables do not reach {unknown} of the positions");
    Ok(())
}

fn beyond(tables: &Tablebase, position: &Position) -> String {
    let men = position.state().men_in_all();
    if men <= tables.max_men() {
        return format!(
            "no game of {} has these men on the board and in hand with that side to move",
            tables.rule_set
        );
    }
    format!("the position has {men} men, and the tables go up to {}", tables.max_men())
}

fn answer(mut inquiry: Inquiry<'_>, all_turns: bool) -> Result<String> {
    let (position, turns) = (inquiry.game.position(), inquiry.turn_scores()?);
    let line = value_line(position, inquiry.score()?, &turns);
    if !all_turns {
        return Ok(line);
    }
    let mut fields = Vec::new();
    for (turn, score) in turns {
        let distance = match score.and_then(Score::value) {
            Some(value) => inquiry.oracle.turn_distance(position, turn, value)?,
            None => None,
        };
        let distance = distance.map(|turns| format!(":{turns}")).unwrap_or_default();
        fields.push(format!("{turn}={}{distance}", word_for(score)));
    }
    Ok(format!("{line}\t{}", sorted(fields)))
}
