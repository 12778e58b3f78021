use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::files::{GameFiles, StartArgs, check_destination, write_weights};
use crate::cli::console::commentary;
use crate::cli::input;
use crate::cli::positions::for_each_in_file;
use crate::eval::Shape;
use crate::system::available_memory;
use crate::train::{Fit, Samples};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine train fit 1.games --blank --out 1.weights
  alquerque-engine train fit 1.games 2.games --weights 1.weights --exclude book.txt --out 2.weights";

/// Fit weights to games, and show their error on games kept apart
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files from `train play`, all of one rule set; - for standard input
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The file of weights, for the EvalFile option
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    start: StartArgs,
    /// Fit a wide network: twice as slow, and wiser if there are games enough [default: the shape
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
}

pub fn run(args: &Args) -> Result<()> {
    let files = GameFiles::open(&args.files)?;
    let variant = files.variant();
    check_destination(&args.out, variant)?;
    let start = args.start.weights(Some(variant))?;
    let mut samples = Samples::new(variant);
    for path in &args.exclude {
        let mut is_empty = true;
        for_each_in_file(path, variant, |position, _| {
            samples.exclude(&position);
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
    // The weights are worth finishing though their errors cannot be printed.
    let mut printed = Ok(());
    let mut say = |line: &str| {
        if let Err(error) = writeln!(commentary(), "{line}") {
            printed = Err(error);
        }
    };
    let ((training, validation), Samples { games, games_excluded, .. }) =
        (samples.counts(), &samples);
    say(&format!(
        "{games} games, and {games_excluded} left out: {training} positions to fit, {validation} kept apart"
    ));
    say("epoch  training error  validation error");
    let shape = if args.wide { Shape::Wide } else { start.layers.shape };
    let weights = Fit { epochs: args.epochs, seed: args.seed, shape }.run(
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
