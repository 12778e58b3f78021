mod audit;
mod build;
mod probe;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::{FolderArg, variant_parser};
use super::console::{until_reader_leaves, warn};
use crate::rules::RuleSet;
use crate::storage::{Folder, Storage};
use crate::tablebase::build::unmapped_folder;
use crate::tablebase::{Tablebase, supports};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine tables build --men 10
  alquerque-engine tables build --men 8 --variant forced --dir tables
  alquerque-engine tables probe --fen '5/w4/5/b3w/bbwbw w'
  alquerque-engine tables stats
  alquerque-engine tables verify";

/// Build, probe and check endgame tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The rule set: a name, or a .toml file [default: huffing; for stats, verify and zugzwangs, all
    /// built-in ones that the folder has]
    #[arg(long, global = true, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    #[command(flatten)]
    folder: FolderArg,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Probe(probe::Args),
    /// Count the wins, draws and losses of each balance of men
    ///
    /// Each row has the rule set, the men of the side to move and of the other side, and the
    /// placements that the side to move wins, draws and loses.
    #[command(after_help = "Example:\n  alquerque-engine tables stats --variant forced")]
    Stats(Limits),
    /// Check every checksum, value and distance, which takes about as long as building
    #[command(after_help = "Example:\n  alquerque-engine tables verify --dir tables")]
    Verify(Limits),
    /// Count the positions that whoever is to move loses, with no capture on offer
    ///
    /// Each row has the rule set, the number of men and the count of such placements. Then come the
    /// most steps that both sides have in any of them, and that position.
    #[command(after_help = "Example:\n  alquerque-engine tables zugzwangs --variant forced")]
    Zugzwangs,
}

/// What work on whole tables may take.
#[derive(clap::Args)]
struct Limits {
    /// Memory to keep within; the disk makes up the rest [default: half of what is free]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Threads to work with, or as many of them as the memory holds [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Limits {
    /// Runs `work` on the threads, and gives it the memory in bytes.
    fn apply(&self, work: &(dyn Fn(Option<u64>) -> Result<()> + Sync)) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool.build().context("cannot start the threads")?;
        pool.install(|| work(self.memory.map(|mib| u64::from(mib) << 20)))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (rule_set, folder) = (args.variant.unwrap_or_default(), &args.folder.path()?);
    supports(rule_set)?;
    let audited = || open_all(folder, args.variant);
    match &args.command {
        Command::Build(args) => build::run(args, folder, rule_set),
        Command::Probe(args) => {
            let tables = open(&Folder::new(folder), rule_set)?;
            ensure!(tables.max_men() > 0, no_tables(folder, Some(rule_set)));
            until_reader_leaves(probe::run(args, &tables))
        }
        Command::Stats(limits) => until_reader_leaves(limits.apply(&|memory| {
            audited()?.iter().try_for_each(|tables| audit::stats(tables, folder, memory))
        })),
        Command::Verify(limits) => limits.apply(&|memory| {
            audited()?.iter().try_for_each(|tables| audit::verify(tables, folder, memory))
        }),
        Command::Zugzwangs => until_reader_leaves(audited()?.iter().try_for_each(audit::zugzwangs)),
    }
}

/// A file that cannot be used is an error, but distances may be missing.
fn open(storage: &dyn Storage, rule_set: RuleSet) -> Result<Tablebase> {
    let (tables, errors) = Tablebase::open(storage, rule_set);
    errors
        .into_iter()
        .find(|error| !error.is_missing_distances())
        .map_or(Ok(tables), |error| Err(error.into()))
}

/// One rule set's tables, or those of all built-in ones that have any.
fn open_all(folder: &Path, only: Option<RuleSet>) -> Result<Vec<Tablebase>> {
    let mut rule_sets = only.map_or_else(|| RuleSet::built_in().collect(), |only| vec![only]);
    rule_sets.sort_by_key(|rule_set| rule_set.name());
    let opened = rule_sets.into_iter().map(|rule_set| open(&unmapped_folder(folder), rule_set));
    let mut found = opened.collect::<Result<Vec<_>>>()?;
    found.retain(|tables| tables.max_men() > 0);
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(|_| only.is_none()) {
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix("-01.values")
            && name.parse::<RuleSet>().is_err()
        {
            warn(format_args!("the tables of {name} are left out: give its file with --variant"));
        }
    }
    ensure!(!found.is_empty(), no_tables(folder, only));
    Ok(found)
}

fn no_tables(folder: &Path, of: Option<RuleSet>) -> String {
    let name = of.map(|rule_set| format!("{rule_set} ")).unwrap_or_default();
    format!("{} has no {name}tables: make them with `tables build`", folder.display())
}
