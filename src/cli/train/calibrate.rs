use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::files::{GameFiles, write_weights};
use crate::cli::console::commentary;
use crate::eval::Weights;
use crate::train::{Calibration, Settings};

const MIN_GAMES: u64 = 100;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine train play --weights new.weights --nodes 5000 --games 1000 --out new.games
  alquerque-engine train calibrate new.games --weights new.weights";

/// Set the odds behind `wdl` in a file of weights, from games that they played
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files from `train play`; - for standard input
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The weights that played them; only their odds change
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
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
        let are_whole = settings.slips == 0 && settings.turns == Settings::MAX_TURNS;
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
    writeln!(out, "score from  positions  foretold     won")?;
    for (lowest, positions, foretold, won) in calibration.table(weights.odds) {
        writeln!(out, "{lowest:10} {positions:10} {:8.1}% {:6.1}%", 100.0 * foretold, 100.0 * won)?;
    }
    Ok(())
}
