//! The `tables` command.

mod probe;

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;

use super::arguments::{FolderArg, variant_parser};
use super::console::{commentary, say, until_reader_leaves, warn};
use super::status_line::StatusLine;
use crate::rules::{Position, RuleSet};
use crate::storage::{Folder, Storage};
use crate::tablebase::build::{
    BuildLock, BuildPlan, Counts, LayerSummary, Needs, Zugzwangs, unmapped_folder,
};
use crate::tablebase::{Material, Tablebase, supports, table_men};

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
    command: TablesCommand,
    /// The rule set: a name, or a .toml file [default: huffing; for stats, verify and zugzwangs, all
    /// built-in ones that the folder has]
    #[arg(long, global = true, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    #[command(flatten)]
    folder: FolderArg,
}

#[derive(clap::Subcommand)]
enum TablesCommand {
    Build(BuildArgs),
    Probe(probe::Args),
    /// Count the wins, draws and losses of each balance of men
    ///
    /// Each row has the rule set, the men of the side to move and of the other side, and the
    /// placements that the side to move wins, draws and loses. In a hunt it goes on with the side to
    /// move, w or b, and the men that it and the other side have in hand.
    #[command(after_help = "Example:\n  alquerque-engine tables stats --variant forced")]
    Stats(BuildLimits),
    /// Check every checksum, value and distance, which takes about as long as building
    #[command(after_help = "Example:\n  alquerque-engine tables verify --dir tables")]
    Verify(BuildLimits),
    /// Count the positions that whoever is to move loses, with no capture on offer
    ///
    /// Each row has the rule set, the number of men and the count of such placements. Then come the
    /// most steps that both sides have in any of them, and that position.
    #[command(after_help = "Example:\n  alquerque-engine tables zugzwangs --variant forced")]
    Zugzwangs,
}

/// What work on whole tables may take.
#[derive(clap::Args)]
struct BuildLimits {
    /// Memory to keep within; the disk makes up the rest [default: half of what is free]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Threads to work with, or as many of them as the memory holds [default: one for each processor]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl BuildLimits {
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
        TablesCommand::Build(args) => build(args, folder, rule_set),
        TablesCommand::Probe(args) => {
            until_reader_leaves(probe::run(args, &open_some(folder, rule_set)?))
        }
        TablesCommand::Stats(allowance) => until_reader_leaves(allowance.apply(&|memory| {
            audited()?.iter().try_for_each(|tables| stats(tables, folder, memory))
        })),
        TablesCommand::Verify(allowance) => allowance.apply(&|memory| {
            audited()?.iter().try_for_each(|tables| verify(tables, folder, memory))
        }),
        TablesCommand::Zugzwangs => until_reader_leaves(audited()?.iter().try_for_each(zugzwangs)),
    }
}

/// The same as [`open`], but having none is an error.
pub(super) fn open_some(folder: &Path, rule_set: RuleSet) -> Result<Tablebase> {
    supports(rule_set)?;
    let tables = open(&Folder::new(folder), rule_set)?;
    ensure!(tables.max_men() > 0, no_tables(folder, Some(rule_set)));
    Ok(tables)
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
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|_| only.is_none());
    let name = |entry: DirEntry| {
        Some(entry.file_name().to_str()?.strip_suffix(".values")?.rsplit_once('-')?.0.to_owned())
    };
    for name in BTreeSet::from_iter(entries.filter_map(name)) {
        if name.parse::<RuleSet>().is_err() {
            warn(format_args!("the tables of {name} are left out: give its file with --variant"));
        }
    }
    ensure!(!found.is_empty(), no_tables(folder, only));
    Ok(found)
}

fn no_tables(folder: &Path, of: Option<RuleSet>) -> String {
    let name = of.map(|rule_set| format!("{rule_set} ")).unwrap_or_default();
    let least = of.map_or(0, |rule_set| *table_men(rule_set).start());
    let flag = if least > 1 { format!(" --men {least}` or more") } else { "`".to_owned() };
    format!("{} has no {name}tables: make them with `tables build{flag}", folder.display())
}

const BUILD_EXAMPLES: &str = "\
Examples:
  alquerque-engine tables build --men 10 --variant forced
  alquerque-engine tables build --men 12 --variant felli
  alquerque-engine tables build --men 13 --memory 4096";

/// Build the tables up to a number of men, or finish an interrupted build
#[derive(clap::Args)]
#[command(after_help = BUILD_EXAMPLES)]
struct BuildArgs {
    /// The most men on the board and in hand, both sides together
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    men: u32,
    #[command(flatten)]
    allowance: BuildLimits,
}

fn build(args: &BuildArgs, folder: &Path, rule_set: RuleSet) -> Result<()> {
    let (least, most) = table_men(rule_set).into_inner();
    let all = if rule_set.rules().is_hunt() {
        Position::start(rule_set).state().men_in_all()
    } else {
        rule_set.points().count() as u32 - 1
    };
    ensure!(least <= most, "even the smallest tables of {rule_set} would be too large");
    // Tables that end only because no game has more men are all that anyone could ask for.
    ensure!(args.men <= most || most == all, "{rule_set} tables can have at most {most} men");
    ensure!(args.men >= least, "a game of {rule_set} is over with fewer than {least} men");
    let lock = BuildLock::acquire(folder, rule_set, || {
        say(format_args!("Waiting for another build in {}", folder.display()));
    })?;
    args.allowance.apply(&|memory| {
        carry_out(&BuildPlan::new(folder, rule_set, args.men, memory)?, folder, &lock)
    })?;
    let ((tables, _), mut out) =
        (Tablebase::open(&unmapped_folder(folder), rule_set), commentary());
    for summary in tables.summaries() {
        let summary = summary?;
        if summary.men > 1 {
            writeln!(out, "{}", describe(rule_set, &summary))?;
        }
    }
    Ok(writeln!(out, "{rule_set} tables to {} men are in {}", tables.max_men(), folder.display())?)
}

fn carry_out(plan: &BuildPlan, folder: &Path, lock: &BuildLock) -> Result<()> {
    if !plan.is_done() {
        announce(plan.needs.check_room(folder)?);
        plan.damaged.iter().for_each(|error| say(format_args!("Replacing {error}")));
    }
    let (started, status) = (Instant::now(), StatusLine::with_bar()?);
    plan.build(
        lock,
        &|men, fraction| status.advance(format_args!("{men} men"), fraction),
        &|| true,
    )?;
    drop(status);
    if !plan.is_done() {
        say(format_args!("Built in {:.1} s", started.elapsed().as_secs_f64()));
    }
    Ok(())
}

fn announce(Needs { memory, disk, scratch, threads, .. }: Needs) {
    let [memory, disk, scratch] = [memory, disk, scratch].map(HumanBytes);
    say(format_args!(
        "This needs at most {memory} of memory, about {disk} of disk, and {scratch} more of disk until it ends"
    ));
    let offered = rayon::current_num_threads();
    if threads < offered {
        say(format_args!("The memory holds {threads} of the {offered} threads"));
    }
}

/// `stats` leaves out balances in which a side has more men than this, and than it starts with.
const LISTED_MEN: u32 = 12;

fn stats(tables: &Tablebase, folder: &Path, memory: Option<u64>) -> Result<()> {
    let (rule_set, start) = (tables.rule_set, *Position::start(tables.rule_set).state());
    let listed = 1..=LISTED_MEN.max(start.us.len()).max(start.them.len());
    let is_hunt = rule_set.rules().is_hunt();
    tables.count(folder, memory, &mut |mut counts| {
        counts.retain(|it| is_hunt || it.material.on_board.iter().all(|men| listed.contains(men)));
        // Each balance beside its mirror, the most uneven first.
        counts.sort_by_key(|it| it.material.on_board.into_iter().min());
        for Counts { material: Material { on_board, in_hand, mover }, wins, draws, losses } in
            counts
        {
            let [us, them] = [mover as usize, mover.opponent() as usize];
            let (ours, theirs, mut out) = (on_board[us], on_board[them], io::stdout());
            write!(out, "{rule_set}\t{ours}\t{theirs}\t{wins}\t{draws}\t{losses}")?;
            if is_hunt {
                write!(out, "\t{}\t{}\t{}", ["w", "b"][us], in_hand[us], in_hand[them])?;
            }
            writeln!(out)?;
        }
        Ok(())
    })
}

fn verify(tables: &Tablebase, folder: &Path, memory: Option<u64>) -> Result<()> {
    // Values may be handed on without distances, but a gap among the distances is a loss.
    if tables.summaries().flatten().any(|summary| summary.distance_bytes.is_some()) {
        let (_, errors) = Tablebase::open(&unmapped_folder(folder), tables.rule_set);
        errors.into_iter().try_for_each(Err)?;
    }
    let (rule_set, status) = (tables.rule_set, StatusLine::new()?);
    let show = |men, fraction: f64| {
        status.show(format_args!("Checking {men} men, {:.0}%", 100.0 * fraction))
    };
    tables.verify(folder, memory, &show, &mut |summary| {
        Ok(status.aside(|| writeln!(commentary(), "ok  {}", describe(rule_set, &summary)))?)
    })
}

fn zugzwangs(tables: &Tablebase) -> Result<()> {
    tables.zugzwangs().try_for_each(|found| {
        let Zugzwangs { men, count, freest } = found?;
        let example = freest.map(|(steps, position)| format!("\t{steps}\t{position}"));
        Ok(writeln!(
            io::stdout(),
            "{}\t{men}\t{count}{}",
            tables.rule_set,
            example.unwrap_or_default()
        )?)
    })
}

fn describe(rule_set: RuleSet, summary: &LayerSummary) -> String {
    let LayerSummary { men, value_bytes, distance_bytes, longest_win } = summary;
    let distances =
        distance_bytes.map_or("no distances".to_owned(), |bytes| format!("distances {bytes}"));
    let longest =
        longest_win.map(|(turns, position)| format!("; longest win {turns} turns, {position}"));
    format!(
        "{rule_set} {men:2} men: values {value_bytes} bytes, {distances}{}",
        longest.unwrap_or_default()
    )
}
