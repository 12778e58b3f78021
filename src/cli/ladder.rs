//! `ladder`, which plays each level against the one below.

use std::io::{self, Write};

use anyhow::Result;
use clap::value_parser;
use rayon::prelude::*;

use super::arguments::variant_parser;
use super::r#match::check_start;
use super::status_line::StatusLine;
use crate::arena::{Generator, Scoresheet, Sparring};
use crate::engine::LEVEL;
use crate::rules::{Position, RuleSet, Side};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine ladder
  alquerque-engine ladder --variant mine.toml --games 100 --levels 2,3,4";

/// Measure the levels: each plays the one below, from the openings of `match`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule set, by name or .toml file; may be repeated
    #[arg(long, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    #[arg(default_values = ["huffing", "optional", "sholo-guti", "bagh-chal"])]
    variant: Vec<RuleSet>,
    /// Only these against the ones below, with commas between [default: 2 to 10]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u8).range(LEVEL.min as i64 + 1..=LEVEL.max as i64))]
    levels: Vec<u8>,
    /// Games for each step, two from each opening
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Nodes for a turn, on average; only level 10 needs so many
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let levels: Vec<usize> = match &args.levels[..] {
        [] => (LEVEL.min + 1..=LEVEL.max).collect(),
        chosen => chosen.iter().map(|&level| level.into()).collect(),
    };
    for &rule_set in &args.variant {
        check_start(rule_set)?;
        let (status, rounds) = (StatusLine::new()?, args.games.div_ceil(2) as usize);
        let openings: Vec<_> = Generator::new(rule_set, args.seed).take(rounds).collect();
        let steps = levels.par_iter().map(|&level| step(args, &openings, level, &status));
        let steps = steps.collect::<Result<Vec<_>>>()?;
        drop(status);
        for (level, sheet) in levels.iter().zip(steps) {
            let (Scoresheet { wins, draws, losses, .. }, below) = (&sheet, level - 1);
            writeln!(
                io::stdout(),
                "{rule_set}: level {level:2} against {below} scores {:5.1}%, +{wins} ={draws} -{losses}",
                sheet.percent()
            )?;
        }
    }
    Ok(())
}

fn step(
    args: &Args,
    openings: &[Position],
    level: usize,
    status: &StatusLine,
) -> Result<Scoresheet> {
    let seed = args.seed.rotate_left(8) ^ level as u64;
    let mut sparring = Sparring::new([level, level - 1], args.nodes.into(), seed)?;
    let games = openings.iter().cycle().flat_map(|&opening| Side::BOTH.map(|side| (opening, side)));
    let mut sheet = Scoresheet::default();
    for (number, (opening, side)) in (1..=args.games).zip(games) {
        status.show(format_args!("{}: level {level}, game {number}", opening.rule_set()));
        sheet.add(&sparring.play(opening, side), side);
    }
    Ok(sheet)
}
