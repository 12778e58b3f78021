//! The `train` command: its three steps, and the files that they share.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Subcommand, value_parser};

use crate::batch::Shard;
use crate::cli::arguments::variant_parser;
use crate::cli::console::{commentary, warn};
use crate::cli::input;
use crate::cli::status_line::StatusLine;
use crate::eval::{Shape, Weights};
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::system::{available_memory, check_writable, write_whole};
use crate::tablebase::Tablebase;
use crate::train::{
    Calibration, Fitter, GamesReader, GamesWriter, SelfPlay, SelfPlaySettings, TrainingGame,
    TrainingSet,
};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --variant forward --games 5000 --out 1.games
  alquerque-engine train fit 1.games --out 1.weights
  alquerque-engine match --variant forward --engine alquerque-engine --option EvalFile=1.weights \\
      --engine alquerque-engine";

/// Learn an evaluation from self-play
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    step: TrainCommand,
    /// Threads to work with; they do not change the result [default: one for each processor]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum TrainCommand {
    Play(PlayArgs),
    Fit(FitArgs),
    Calibrate(CalibrateArgs),
}

pub fn run(args: &Args) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from));
    pool.build().context("cannot start the threads")?.install(|| match &args.step {
        TrainCommand::Play(args) => play(args),
        TrainCommand::Fit(args) => fit(args),
        TrainCommand::Calibrate(args) => calibrate(args),
    })
}

const PLAY_EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --variant codecup --games 2000 --seed 7 --out 7.games
  alquerque-engine train play --games 80000 --shard 2/8 --out shard-2.games --resume";

/// Play games against itself, and store them with their scores and results
#[derive(clap::Args)]
#[command(after_help = PLAY_EXAMPLES)]
struct PlayArgs {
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
    #[arg(long, value_name = "N", default_value_t = SelfPlaySettings::MAX_TURNS)]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(SelfPlaySettings::MAX_TURNS)))]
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

fn play(args: &PlayArgs) -> Result<()> {
    let weights = args.start.weights(args.variant)?;
    let (variant, shard) = (weights.rule_set, args.shard.unwrap_or(Shard::WHOLE));
    let tables = args.dir.as_deref().map(|folder| open_tables(folder, variant)).transpose()?;
    let settings = SelfPlaySettings {
        variant,
        seed: args.seed,
        nodes: args.nodes,
        turns: args.turns,
        slips: args.slips,
        weights: weights.fingerprint(),
        table_men: tables.as_ref().map_or(0, |tables| tables.max_men() as u8),
        shard,
    };
    let mut writer = GamesWriter::open(&args.out, &settings, args.resume)?;
    let share = shard.share(args.games.into());
    let status = StatusLine::new()?;
    let self_play = SelfPlay { settings, weights: &weights, tables: tables.as_ref() };
    self_play
        .run(&mut writer, share, |games| status.show(format_args!("{games} of {share} games")))?;
    drop(status);
    Ok(writeln!(commentary(), "{} has {} games", args.out.display(), writer.games)?)
}

/// Games go all over the tables, so much of them is kept unpacked.
const MAX_TABLE_CACHE_BYTES: u64 = 1 << 30;

fn open_tables(folder: &Path, variant: RuleSet) -> Result<Tablebase> {
    let (mut tables, errors) = Tablebase::open(&Folder::new(folder), variant);
    errors.into_iter().filter(|error| !error.is_missing_distances()).try_for_each(Err)?;
    tables.restrict(tables.max_men(), MAX_TABLE_CACHE_BYTES.min(available_memory() / 8));
    ensure!(tables.max_men() > 0, "{} has no tables for {variant}", folder.display());
    Ok(tables)
}

const FIT_EXAMPLES: &str = "\
Examples:
  alquerque-engine train fit 1.games --blank --out 1.weights
  alquerque-engine train fit 1.games 2.games --weights 1.weights --exclude book.txt --out 2.weights";

/// Fit weights to games, and show their error on games kept apart
#[derive(clap::Args)]
#[command(after_help = FIT_EXAMPLES)]
struct FitArgs {
    /// Files from `train play`, all of one rule set; - for standard input
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The file of weights, for the EvalFile option
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    start: StartArgs,
    /// Fit a wide network: slower, and wiser if there are games enough [default: the shape
    /// of the weights begun with]
    #[arg(long)]
    wide: bool,
    /// Passes over the positions
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The same seed gives the same weights
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Leave out games that reach a position of this file, one FEN a line; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    /// Let the tables in this folder label the positions that they cover, and others near them
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
}

fn fit(args: &FitArgs) -> Result<()> {
    let files = GameFiles::open(&args.files)?;
    let variant = files.variant();
    check_destination(&args.out, variant)?;
    let start = args.start.weights(Some(variant))?;
    let mut samples = match &args.dir {
        Some(folder) => TrainingSet::taught_by(open_tables(folder, variant)?),
        None => TrainingSet::new(variant),
    };
    for path in &args.exclude {
        let mut is_empty = true;
        input::for_each_game(path, variant, |game, _| {
            samples.exclude(game.position());
            is_empty = false;
            Ok(())
        })?;
        ensure!(!is_empty, "{} has no positions", input::name(path));
    }
    let memory = available_memory();
    files.for_each_game(|record| {
        samples.add(record);
        ensure!(
            samples.bytes() < memory / 4 * 3,
            "the memory holds only {} of the games",
            samples.games
        );
        Ok(())
    })?;
    samples.label()?;
    // The weights are worth finishing though their errors cannot be printed.
    let mut printed = Ok(());
    let mut say = |line: &str| {
        if let Err(error) = writeln!(commentary(), "{line}") {
            printed = Err(error);
        }
    };
    let ((training, validation), TrainingSet { games, games_excluded, .. }) =
        (samples.counts(), &samples);
    say(&format!(
        "{games} games, and {games_excluded} left out: {training} positions to fit, {validation} kept apart"
    ));
    say("epoch  training error  validation error");
    let shape = if args.wide { Shape::Wide } else { start.layers.shape };
    let weights = Fitter { epochs: args.epochs, seed: args.seed, shape }.run(
        &start,
        samples,
        &mut |epoch, errors| {
            let training = errors.training.map(|error| format!("{error:.5}")).unwrap_or_default();
            say(&format!("{epoch:5} {training:>15} {:17.5}", errors.validation));
        },
    )?;
    write_weights(&args.out, &weights)?;
    printed.context("the weights are written, but their errors could not be printed")
}

const MIN_GAMES: u64 = 100;

const CALIBRATE_EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --weights new.weights --nodes 5000 --games 1000 --out new.games
  alquerque-engine train calibrate new.games --weights new.weights";

/// Set the odds behind `wdl` in a file of weights, from games that they played
#[derive(clap::Args)]
#[command(after_help = CALIBRATE_EXAMPLES)]
struct CalibrateArgs {
    /// Files from `train play`; - for standard input
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The weights that played them; only their odds change
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
}

fn calibrate(args: &CalibrateArgs) -> Result<()> {
    let mut weights = Weights::read(&args.weights)?;
    let (variant, fingerprint) = (weights.rule_set, weights.fingerprint());
    let files = GameFiles::open(&args.files)?;
    files.check(|settings| {
        ensure!(
            settings.variant == variant,
            "its games are of {}",
            settings.variant.as_opposed_to(variant)
        );
        ensure!(settings.weights == fingerprint, "other weights played its games");
        let are_whole = settings.slips == 0 && settings.turns == SelfPlaySettings::MAX_TURNS;
        ensure!(are_whole, "games played with --slips or --turns do not show the true odds");
        Ok(())
    })?;
    let (mut calibration, mut games) = (Calibration::default(), 0);
    files.for_each_game(|record| {
        calibration.add(record);
        games += 1;
        Ok(())
    })?;
    ensure!(games >= MIN_GAMES, "there are too few games: play at least {MIN_GAMES}");
    weights.odds = calibration.odds().context("the games have no scores")?;
    write_weights(&args.weights, &weights)?;
    let mut out = commentary();
    writeln!(
        out,
        "A score of {} wins half of its games; the spread is {}",
        weights.odds.even, weights.odds.spread
    )?;
    writeln!(out, "score from  positions predicted     won")?;
    for (lowest, positions, predicted, won) in calibration.table(weights.odds) {
        writeln!(
            out,
            "{lowest:10} {positions:10} {:8.1}% {:6.1}%",
            100.0 * predicted,
            100.0 * won
        )?;
    }
    Ok(())
}

const MAX_WEIGHTS_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
struct StartArgs {
    /// The weights to begin with; - for standard input [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Begin with no weights, counting only men and territory
    #[arg(long, conflicts_with = "weights")]
    blank: bool,
}

impl StartArgs {
    /// With no rule set given, a file of weights decides it.
    fn weights(&self, variant: Option<RuleSet>) -> Result<Weights> {
        let Some(path) = &self.weights else {
            let variant = variant.unwrap_or_default();
            return Ok(if self.blank {
                Weights::blank(variant)
            } else {
                Weights::built_in(variant)
            });
        };
        let weights = Weights::from_bytes(&input::read(path, MAX_WEIGHTS_BYTES)?)
            .with_context(|| input::name(path))?;
        let variant = variant.unwrap_or(weights.rule_set);
        ensure!(
            Weights::fit(weights.rule_set.rules(), variant.rules()),
            "{} is for {}",
            input::name(path),
            weights.rule_set.as_opposed_to(variant)
        );
        Ok(Weights { rule_set: variant, ..weights })
    }
}

type GameReader = GamesReader<BufReader<Box<dyn Read + Send>>>;

/// Files of games whose headers have been read. There is at least one, and all are of its rule set.
struct GameFiles(Vec<GameFile>);

struct GameFile {
    path: PathBuf,
    settings: SelfPlaySettings,
    /// Only a pipe is kept open, since there may be more shards than a process can have files.
    pipe: Option<GameReader>,
}

impl GameFiles {
    fn open(paths: &[PathBuf]) -> Result<GameFiles> {
        let mut files: Vec<GameFile> = Vec::new();
        for path in paths {
            let (reader, name) = (open_games(path)?, input::name(path));
            let settings = reader.settings;
            let (found, first) =
                (settings.variant, files.first().map(|file| file.settings.variant));
            if let Some(first) = first.filter(|&first| first != found) {
                bail!("cannot use {name}: its games are of {}", found.as_opposed_to(first));
            }
            let is_fresh = !files.iter().any(|earlier| settings.overlaps(&earlier.settings));
            ensure!(is_fresh, "{name} may repeat the games of an earlier file");
            let pipe = (input::is_stdin(path) || !path.is_file()).then_some(reader);
            files.push(GameFile { path: path.clone(), settings, pipe });
        }
        Ok(GameFiles(files))
    }

    fn variant(&self) -> RuleSet {
        self.0[0].settings.variant
    }

    fn check(&self, check: impl Fn(&SelfPlaySettings) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|GameFile { path, settings, .. }| {
            check(settings).with_context(|| format!("cannot use {}", input::name(path)))
        })
    }

    fn for_each_game(self, mut visit: impl FnMut(&TrainingGame) -> Result<()>) -> Result<()> {
        for GameFile { path, pipe, .. } in self.0 {
            let mut reader = pipe.map_or_else(|| open_games(&path), Ok)?;
            while let Some(record) = reader.next_game().with_context(|| input::name(&path))? {
                visit(&record)?;
            }
            if reader.is_cut_short {
                warn(format_args!(
                    "{} is cut short after {} games",
                    input::name(&path),
                    reader.games
                ));
            }
        }
        Ok(())
    }
}

fn open_games(path: &Path) -> Result<GameReader> {
    GamesReader::new(BufReader::new(input::open(path)?))
        .with_context(|| format!("cannot read {}", input::name(path)))
}

/// Finds out before the work is done, and lets nothing but weights for `variant` be replaced.
fn check_destination(path: &Path, variant: RuleSet) -> Result<()> {
    let is_vacant = match path.metadata() {
        Ok(file) => file.is_file() && file.len() == 0,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    check_writable(path).with_context(|| cannot_write(path))?;
    if !is_vacant {
        let old = Weights::read(path)
            .with_context(|| format!("{}: it exists, and holds no weights", cannot_write(path)))?;
        ensure!(
            old.rule_set == variant,
            "{}: it holds weights for {}; remove it or choose another file",
            cannot_write(path),
            old.rule_set.as_opposed_to(variant)
        );
    }
    Ok(())
}

fn write_weights(path: &Path, weights: &Weights) -> Result<()> {
    write_whole(path, |out| out.write_all(&weights.encode())).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
