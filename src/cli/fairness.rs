//! `variants NAME --check`: what becomes of games that begin at a rule set's real start.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use rayon::prelude::*;

use super::r#match::check_start;
use super::solve::{Terminal, seconds};
use super::status_line::StatusLine;
use crate::arena::{Scoresheet, Sparring};
use crate::knowledge::Score;
use crate::proof::Certificate;
use crate::rules::{Game, Position, RuleSet, Side};
use crate::solve::{Observer, Options, SolveRun};

/// Each level, and one game in how many it plays: full strength is slow, and varies little.
const LEVELS: [(usize, u32); 4] = [(3, 1), (6, 1), (9, 1), (10, 5)];
const NODES: u64 = 20_000;
const SEED: u64 = 1;
/// A minute of proving needs no more.
const MEMORY: u64 = 2 << 30;

#[derive(clap::Args)]
#[command(next_help_heading = "Is it fair?")]
pub struct CheckArgs {
    /// Play the rule set from its start at a few levels, and try to solve it
    #[arg(long, requires = "rule_set")]
    pub check: bool,
    /// Games at each level; level 10 plays a fifth as many
    #[arg(long, value_name = "N", requires = "check", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Give up on the exact value after this long
    #[arg(long, value_name = "SECONDS", requires = "check", default_value = "60", value_parser = seconds)]
    time: Duration,
    /// Use and keep tables and proofs in this folder [default: a temporary one]
    #[arg(long, value_name = "D", requires = "check")]
    dir: Option<PathBuf>,
}

pub fn run(args: &CheckArgs, rule_set: RuleSet) -> Result<()> {
    check_start(rule_set)?;
    let (start, mut out) = (Position::start(rule_set), io::stdout());
    let [white, black] = Side::BOTH.map(|side| rule_set.side_title(side));
    let first = rule_set.side_title(start.side_to_move());
    writeln!(out, "{rule_set} from its start, with {first} to move")?;

    let status = StatusLine::new()?;
    let play = |&(level, share): &(usize, u32)| {
        let (mut sparring, games) =
            (Sparring::new([level; 2], NODES, SEED)?, args.games.div_ceil(share));
        let mut sheet = Scoresheet::default();
        for number in 1..=games {
            status.show(format_args!("Level {level}, game {number} of {games}"));
            sheet.add(&sparring.play(start, Side::White), Side::White);
        }
        Ok((level, games, sheet))
    };
    let rows = LEVELS.par_iter().map(play).collect::<Result<Vec<_>>>()?;
    drop(status);
    for (level, games, sheet) in rows {
        let Scoresheet { wins, draws, losses, .. } = sheet;
        writeln!(
            out,
            "Level {level} against itself: of {games}, {white} won {wins}, {black} won {losses}, {draws} drawn"
        )?;
        writeln!(out, "  {sheet}")?;
    }
    let value = exact_value(args, start)?;
    Ok(writeln!(out, "Exact value: {value}")?)
}

/// In words, or why it is not known.
fn exact_value(args: &CheckArgs, start: Position) -> Result<String> {
    let rule_set = start.rule_set();
    if let Err(cause) = Certificate::supports(rule_set) {
        return Ok(format!("not known, since {cause}"));
    }
    // Rules that are being worked on change under one name, and their old tables would be refused.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let folder = args.dir.clone().unwrap_or_else(|| scratch.path().to_owned());
    let options =
        Options { time: Some(args.time), memory: Some(MEMORY), ..Options::new(rule_set, folder) };
    let terminal = Terminal::new()?;
    let solution = SolveRun::new(options, &terminal)?.solve(&Game::new(start))?;
    solution.file_error.map_or(Ok(()), Err)?;
    ensure!(!terminal.has_interrupted(), "interrupted");

    let mover = start.side_to_move();
    let [ours, theirs] = [mover, mover.opponent()].map(|side| rule_set.side_title(side));
    let unsettled = format!("not found in {} s; `solve` can take longer", args.time.as_secs_f64());
    Ok(match solution.score {
        Some(Score::WinIn(_) | Score::TableWin(_)) => format!("a win for {ours}"),
        Some(Score::LossIn(_) | Score::TableLoss(_)) => format!("a win for {theirs}"),
        Some(Score::Draw) => "a draw".to_owned(),
        Some(Score::CursedWin) => format!("a draw, which but for the limits is a win for {ours}"),
        Some(Score::BlessedLoss) => {
            format!("a draw, which but for the limits is a win for {theirs}")
        }
        Some(Score::WinOrDraw) => format!("at least a draw for {ours}, and the rest {unsettled}"),
        Some(Score::DrawOrLoss) => {
            format!("at least a draw for {theirs}, and the rest {unsettled}")
        }
        Some(Score::Centipoints(_)) | None => unsettled,
    })
}
