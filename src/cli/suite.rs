//! `suite`, which makes a suite of critical positions, and `bench --suite`, which scores an engine on one.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::arguments::{FolderArg, VariantArg};
use super::input;
use super::r#match::option;
use super::status_line::StatusLine;
use super::tables::open_some;
use super::values::sorted;
use crate::arena::{EngineConfig, Limit, Player};
use crate::exercises::{Finder, Judge, Sampling, Suite, check_men, critical};
use crate::knowledge::word_for;
use crate::notation::read_text;
use crate::protocol::client::EngineCommand;
use crate::rules::RuleSet;
use crate::system::available_memory;
use crate::tablebase::Tablebase;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine suite --variant optional --men 10-13 --seed 1 > suite.tsv
  alquerque-engine bench --suite suite.tsv

A critical position is quiet and has at least 8 turns, of which at most a quarter keep its value.
Each line has one, its value and those turns, with tabs between.";

/// Print critical positions from play, for `bench --suite`; it needs tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Positions to print
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=500_000))]
    count: u32,
}

/// Where positions come from.
#[derive(clap::Args)]
pub struct SourceArgs {
    #[command(flatten)]
    pub rules: VariantArg,
    /// The men of both sides, such as 9 or 10-13 [default: all that the tables have]
    #[arg(long, value_name = "RANGE", value_parser = men)]
    pub men: Option<RangeInclusive<u32>>,
    /// The same seed and tables give the same positions
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub folder: FolderArg,
}

fn men(text: &str) -> Result<RangeInclusive<u32>> {
    let (least, most) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let ends = least.trim().parse().ok().zip(most.trim().parse().ok());
    let range = ends.map(|(least, most)| least..=most).filter(|range| !range.is_empty());
    range.context("write a number of men, or the least and the most, such as 10-13")
}

/// Play meets positions all over the tables, so up to this much of them is kept unpacked.
const CACHE_BYTES: u64 = 512 << 20;

impl SourceArgs {
    pub fn check_men(&self) -> Result<()> {
        self.men.iter().try_for_each(|men| check_men(self.rules.variant, men))
    }

    /// The tables, and the men that they are to be asked about.
    pub fn tables(&self) -> Result<(Tablebase, RangeInclusive<u32>)> {
        let (rule_set, folder) = (self.rules.variant, self.folder.path()?);
        let mut tables = open_some(&folder, rule_set)?;
        let men = self.men.clone().unwrap_or(0..=tables.max_men());
        ensure!(
            *men.end() <= tables.max_men(),
            "the {rule_set} tables in {} go up to {} men: make more with `tables build --men {}`",
            folder.display(),
            tables.max_men(),
            men.end()
        );
        check_men(rule_set, &men)
            .with_context(|| format!("the tables in {} are too small", folder.display()))?;
        tables.restrict(*men.end(), CACHE_BYTES.min(available_memory() / 2));
        Ok((tables, men))
    }
}

pub fn run(Args { source, count }: &Args) -> Result<()> {
    source.check_men()?;
    let (tables, men) = source.tables()?;
    let mut finder = Finder::new(&tables, men, Sampling::AsPlayed, source.seed)?;
    let mut judge = Judge::trusting(&tables);
    let status = StatusLine::with_bar()?;
    writeln!(io::stdout(), "{}", Suite::heading(tables.rule_set))?;
    for printed in 0..*count {
        status.advance("Playing", f64::from(printed) / f64::from(*count));
        let line = finder.find(|position| {
            let verdict = critical(&mut judge, position)?;
            Ok(verdict.map(|verdict| {
                let right = sorted(verdict.right_turns().iter().map(ToString::to_string));
                format!("{position}\t{}\t{right}", word_for(Some(verdict.score)))
            }))
        })?;
        let shortage = || format!("only {printed} critical positions were found, not {count}");
        let line = line.with_context(shortage)?;
        status.aside(|| writeln!(io::stdout(), "{line}"))?;
    }
    Ok(())
}

const USUAL_NODES: [u64; 5] = [100, 1000, 4000, 16_000, 64_000];
const USUAL_TIMES: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(5)];

#[derive(clap::Args)]
#[command(next_help_heading = "Errors on a suite")]
pub struct ScoringArgs {
    /// Count the turns that give the value away, in the positions that `suite` printed
    #[arg(long, value_name = "FILE")]
    pub suite: Option<PathBuf>,
    /// Node limits, with commas between [default: 100,1000,4000,16000,64000 if no limit is given]
    #[arg(long, value_name = "N", requires = "suite", value_delimiter = ',', value_parser = Limit::nodes)]
    nodes: Vec<Limit>,
    /// Time limits, with commas between [default: 1,5 if no limit is given]
    #[arg(long, value_name = "MS", requires = "suite", value_delimiter = ',', value_parser = Limit::move_time)]
    movetime: Vec<Limit>,
    /// A UGI or UCI engine, with any arguments in the same quotes [default: this engine]
    #[arg(long, value_name = "COMMAND", requires = "suite")]
    engine: Option<EngineCommand>,
    /// An option of the engine, such as EvalFile=new.weights
    #[arg(long, value_name = "NAME=VALUE", requires = "suite", value_parser = option)]
    option: Vec<(String, String)>,
}

/// Prints a row for each limit. The last three are `bench`'s own flags.
pub fn score(
    args: &ScoringArgs,
    rule_set: Option<RuleSet>,
    depth: Option<u32>,
    threads: usize,
) -> Result<()> {
    let path = args.suite.as_deref().context("give --suite")?;
    let (bytes, name) = (input::read(path, Suite::MAX_BYTES)?, || input::name(path));
    let text = read_text(&bytes[..], 2 * bytes.len()).with_context(name)?;
    let suite = Suite::read(&text, rule_set).with_context(name)?;

    let mut limits = [&args.nodes[..], &args.movetime].concat();
    limits.extend(depth.map(Limit::Depth));
    if limits.is_empty() {
        let times = USUAL_TIMES.into_iter().map(Limit::MoveTime);
        limits = USUAL_NODES.into_iter().map(Limit::Nodes).chain(times).collect();
    }
    let mut options = args.option.clone();
    options.extend((threads != 1).then(|| ("Threads".to_owned(), threads.to_string())));
    let config = EngineConfig { command: args.engine.clone(), options, ..EngineConfig::default() };
    let players = Player::prepare_all(&[config], suite.rule_set, limits[0], None)?;

    let (count, mut out) = (suite.positions.len(), io::stdout());
    writeln!(out, "{} on {count} positions of {}", players[0].name, suite.rule_set)?;
    for limit in limits {
        let marks = players[0].examine(&suite, limit)?;
        let percent = 100.0 * marks.errors as f64 / count as f64;
        let (errors, ms) = (marks.errors, 1e3 * marks.time.as_secs_f64() / count as f64);
        let limit = limit.to_string();
        writeln!(out, "{limit:14} {errors:6} errors {percent:5.1}% {ms:8.2} ms a position")?;
    }
    Ok(())
}
