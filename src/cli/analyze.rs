use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::PositionArgs;
use crate::analysis::{Assessment, Evaluation, annotate, record_of, review};
use crate::engine::Engine;
use crate::notation::decoded;
use crate::notation::pgn::{Reader, Record};
use crate::rules::{Game, Position, Variant};
use crate::search::News;
use crate::search::{Limits, Signals};
use crate::storage::default_folder;

const ANNOTATOR: &str = concat!("alquerque-engine ", env!("CARGO_PKG_VERSION"));
const DEFAULT_MOVETIME_MS: u64 = 500;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine analyze game.pgn > annotated.pgn
  alquerque-engine analyze games.pgn --depth 14
  alquerque-engine analyze --variant forced --fen '3b1/3bb/1www1/ww2w/w3w w' --movetime 5000";

/// Annotate games with scores, mistakes and better turns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("fen", |fen| fen.help("One position to analyze instead, in quotes")))]
pub struct Args {
    /// The games, in PGN; a game's Variant tag overrides --variant
    #[arg(value_name = "FILE", required_unless_present_any = ["fen", "moves"])]
    #[arg(conflicts_with_all = ["fen", "moves"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    /// Milliseconds for each position [default: 500, unless --depth is given]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    movetime: Option<u64>,
    /// Turns to look ahead in each position
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let movetime = args.movetime.or(args.depth.is_none().then_some(DEFAULT_MOVETIME_MS));
    let move_time = movetime.map(Duration::from_millis);
    let limits = Limits { depth: args.depth, move_time, ..Limits::default() };
    let mut analyst = Analyst { engine: Engine::new(), limits };
    analyst.engine.set_table_path(default_folder().as_deref());
    match &args.file {
        Some(path) => analyst.annotate_file(path, args.position.rules.variant),
        None => analyst.describe(args.position.position()?),
    }
}

struct Analyst {
    engine: Engine,
    limits: Limits,
}

impl Analyst {
    fn annotate_file(&mut self, path: &Path, likeliest: Variant) -> anyhow::Result<()> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let mut records = Reader::new(decoded(file), likeliest).peekable();
        ensure!(records.peek().is_some(), "{} holds no game", path.display());
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")?;
        for (number, record) in (1..).zip(records) {
            let mut record = record.with_context(|| path.display().to_string())?;
            let progress = ProgressBar::new(record.game.turns().len() as u64 + 1)
                .with_style(style.clone())
                .with_message(format!("game {number}"))
                .with_finish(ProgressFinish::AndClear);
            self.engine.forget();
            let assess = |at: &Game| Ok::<_, Infallible>(self.assess(at));
            let mut findings = Vec::new();
            review(&record.game, assess, |finding| {
                findings.push(finding);
                progress.inc(1);
            })?;
            drop(progress);
            annotate(&mut record, findings);
            print(record)?;
        }
        Ok(())
    }

    fn describe(&mut self, position: Position) -> anyhow::Result<()> {
        let game = Game::new(position);
        if let Some(outcome) = game.outcome() {
            bail!("the game is over in this position ({outcome})");
        }
        print(record_of(position, &self.assess(&game).with_exact_value()))
    }

    fn assess(&mut self, game: &Game) -> Assessment {
        let mover = game.position().side_to_move();
        let (mut evaluation, mut line) = (Evaluation::Estimate(0), Vec::new());
        self.engine.search(game, &self.limits, &Signals::new(), |report| {
            evaluation = Evaluation::of_score(report.score, mover);
            line.clone_from(&report.line);
        });
        let known =
            |(turn, value): (_, Option<_>)| Some((turn, Evaluation::of_value(value?, mover)));
        let values = self.engine.turn_values(game).into_iter().filter_map(known).collect();
        for news in self.engine.shelf().take_news() {
            if let News::Unusable(cause) = news {
                _ = writeln!(io::stderr(), "warning: {cause}");
            }
        }
        Assessment { evaluation, line, values }
    }
}

fn print(mut record: Record) -> anyhow::Result<()> {
    record.set_tag("Annotator", ANNOTATOR);
    Ok(io::stdout().write_all(record.to_string().as_bytes())?)
}
