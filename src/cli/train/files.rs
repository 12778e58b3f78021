//! The files that the steps of training share.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cli::console::warn;
use crate::eval::Weights;
use crate::rules::Variant;
use crate::system::{check_writable, write_whole};
use crate::train::{Reader, Recipe, Record};

#[derive(clap::Args)]
pub struct StartArgs {
    /// The weights to begin with [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Begin with no weights, counting only men and territory
    #[arg(long, conflicts_with = "weights")]
    blank: bool,
}

impl StartArgs {
    /// With no rule set given, a file of weights decides it.
    pub fn weights(&self, variant: Option<Variant>) -> Result<Weights> {
        let Some(path) = &self.weights else {
            let variant = variant.unwrap_or_default();
            return Ok(if self.blank {
                Weights::blank(variant)
            } else {
                Weights::built_in(variant)
            });
        };
        let weights = Weights::read(path)?;
        let variant = variant.unwrap_or(weights.variant);
        // `huffing` and `forced` have the same inputs, so either can start from the other's.
        ensure!(
            weights.variant.rules().stepping == variant.rules().stepping,
            "{} is for {}, not {variant}",
            path.display(),
            weights.variant
        );
        Ok(Weights { variant, ..weights })
    }
}

/// Calls `visit` with every game, once `check` has accepted the recipe of every file.
pub fn for_each_game(
    paths: &[PathBuf],
    check: impl Fn(&Recipe) -> Result<()>,
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let mut recipes = Vec::new();
    for path in paths {
        let recipe = Reader::open(path)?.recipe;
        check(&recipe).with_context(|| format!("cannot use {}", path.display()))?;
        let is_fresh = !recipes.iter().any(|earlier| recipe.overlaps(earlier));
        ensure!(is_fresh, "{} may repeat the games of an earlier file", path.display());
        recipes.push(recipe);
    }
    for path in paths {
        let mut reader = Reader::open(path)?;
        while let Some(record) = reader.next_game()? {
            visit(&record)?;
        }
        reader.warning().into_iter().for_each(warn);
    }
    Ok(())
}

/// Finds out before the work is done, and lets nothing but weights be replaced.
pub fn check_destination(path: &Path) -> Result<()> {
    let is_vacant = match path.metadata() {
        Ok(file) => file.is_file() && file.len() == 0,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    check_writable(path).with_context(|| cannot_write(path))?;
    if !is_vacant {
        Weights::read(path)
            .with_context(|| format!("{}: it exists, and holds no weights", cannot_write(path)))?;
    }
    Ok(())
}

pub fn write_weights(path: &Path, weights: &Weights) -> Result<()> {
    write_whole(path, |out| out.write_all(&weights.encode())).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
