//! The files that the steps of training share.

use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::cli::console::warn;
use crate::cli::input;
use crate::eval::Weights;
use crate::rules::RuleSet;
use crate::system::{check_writable, write_whole};
use crate::train::{Reader, Record, Settings};

const MAX_WEIGHTS_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct StartArgs {
    /// The weights to begin with; - for standard input [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Begin with no weights, counting only men and territory
    #[arg(long, conflicts_with = "weights")]
    blank: bool,
}

impl StartArgs {
    /// With no rule set given, a file of weights decides it.
    pub fn weights(&self, variant: Option<RuleSet>) -> Result<Weights> {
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
        // Rule sets with one board and one kind of step have the same inputs.
        ensure!(
            weights.rule_set.rules().stepping == variant.rules().stepping
                && weights.rule_set.rules().board == variant.rules().board,
            "{} is for {}",
            input::name(path),
            weights.rule_set.as_opposed_to(variant)
        );
        Ok(Weights { rule_set: variant, ..weights })
    }
}

type GameReader = Reader<BufReader<Box<dyn Read + Send>>>;

/// Files of games whose headers have been read. There is at least one, and all are of its rule set.
pub struct GameFiles(Vec<GameFile>);

struct GameFile {
    path: PathBuf,
    settings: Settings,
    /// Only a pipe is kept open, since there may be more shards than a process can have files.
    pipe: Option<GameReader>,
}

impl GameFiles {
    pub fn open(paths: &[PathBuf]) -> Result<GameFiles> {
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

    pub fn variant(&self) -> RuleSet {
        self.0[0].settings.variant
    }

    pub fn check(&self, check: impl Fn(&Settings) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|GameFile { path, settings, .. }| {
            check(settings).with_context(|| format!("cannot use {}", input::name(path)))
        })
    }

    pub fn for_each_game(self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<()> {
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
    Reader::new(BufReader::new(input::open(path)?))
        .with_context(|| format!("cannot read {}", input::name(path)))
}

/// Finds out before the work is done, and lets nothing but weights for `variant` be replaced.
pub fn check_destination(path: &Path, variant: RuleSet) -> Result<()> {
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

pub fn write_weights(path: &Path, weights: &Weights) -> Result<()> {
    write_whole(path, |out| out.write_all(&weights.encode())).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
