use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::value_parser;

use super::files::StartArgs;
use crate::batch::Shard;
use crate::cli::arguments::variant_parser;
use crate::cli::console::commentary;
use crate::cli::status_line::StatusLine;
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::tablebase::Tablebase;
use crate::train::{SelfPlay, Settings, Writer};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --variant codecup --games 2000 --seed 7 --out 7.games
  alquerque-engine train play --games 80000 --shard 2/8 --out shard-2.games --resume";

/// Play games against itself, and store them with their scores and results
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule set: a name, or a .toml file [default: that of --weights, or huffing]
    #[arg(long, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    /// The file of games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in all shards together
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Nodes for each turn
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,
    /// Cut a game off after this many turns, to see more crowded positions
    #[arg(long, value_name = "N", default_value_t = Settings::MAX_TURNS)]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(Settings::MAX_TURNS)))]
    turns: u16,
    /// Play a random step in this share of quiet positions, to see more varied ones
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(..=100))]
    slips: u8,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    start: StartArgs,
    /// Also store exact values, from the tables in this folder
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
    /// Play only the Ith of N shares of the games
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep the games that the file has, and play the rest
    #[arg(long)]
    resume: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let weights = args.start.weights(args.variant)?;
    let (variant, shard) = (weights.rule_set, args.shard.unwrap_or(Shard::WHOLE));
    let tables = args.dir.as_deref().map(|folder| open_tables(folder, variant)).transpose()?;
    let settings = Settings {
        variant,
        seed: args.seed,
        nodes: args.nodes,
        turns: args.turns,
        slips: args.slips,
        weights: weights.fingerprint(),
        table_men: tables.as_ref().map_or(0, |tables| tables.max_men() as u8),
        shard,
    };
    let mut writer = Writer::open(&args.out, &settings, args.resume)?;
    let share = shard.share(args.games.into());
    let status = StatusLine::new()?;
    let self_play = SelfPlay { settings, weights: &weights, tables: tables.as_ref() };
    self_play
        .run(&mut writer, share, |games| status.show(format_args!("{games} of {share} games")))?;
    drop(status);
    Ok(writeln!(commentary(), "{} has {} games", args.out.display(), writer.games)?)
}

fn open_tables(folder: &Path, variant: RuleSet) -> Result<Tablebase> {
    let (tables, errors) = Tablebase::open(&Folder::new(folder), variant);
    errors.into_iter().try_for_each(Err)?;
    ensure!(tables.max_men() > 0, "{} has no tables for {variant}", folder.display());
    Ok(tables)
}
