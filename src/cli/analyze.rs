use std::convert::Infallible;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;

use super::arguments::PositionArgs;
use super::status_line::StatusLine;
use super::{console, input};
use crate::analysis::{Assessment, Look, annotate, record_of, review};
use crate::engine::Engine;
use crate::knowledge::Score;
use crate::notation::pgn::Record;
use crate::rules::{Game, RuleSet};
use crate::search::{Limits, Signals};
use crate::storage::default_folder;

const ANNOTATOR: &str = concat!("alquerque-engine ", env!("CARGO_PKG_VERSION"));
const DEFAULT_MOVETIME_MS: u64 = 500;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine analyze game.pgn > annotated.pgn
  alquerque-engine analyze games.pgn --depth 14
  alquerque-engine analyze --moves c2-c3 c4xc2
  alquerque-engine analyze --variant forced --fen '3b1/3bb/1www1/ww2w/w3w w' --movetime 5000";

/// Annotate games with scores, mistakes and better turns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("fen", |fen| fen.help("One position to analyze instead, in quotes")))]
pub struct Args {
    /// The games in PGN, or - for standard input; a game's Variant tag overrides --variant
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
        None => analyst.describe(&args.position.game()?),
    }
}

struct Analyst {
    engine: Engine,
    limits: Limits,
}

impl Analyst {
    fn annotate_file(&mut self, path: &Path, likeliest: RuleSet) -> anyhow::Result<()> {
        let (status, mut number) = (StatusLine::with_bar()?, 0);
        input::for_each_record(path, likeliest, &status, |mut record| {
            number += 1;
            let game = record.game();
            self.engine.forget();
            let assess = |at: &Game, look| Ok::<_, Infallible>(self.assess(at, look));
            let mut findings = Vec::new();
            review(&game, assess, |finding| {
                findings.push(finding);
                let fraction = findings.len() as f64 / (game.turns().len() + 1) as f64;
                status.advance(format_args!("game {number}"), fraction);
            })?;
            annotate(&mut record, findings);
            status.aside(|| print(record))
        })
    }

    fn describe(&mut self, game: &Game) -> anyhow::Result<()> {
        if let Some(outcome) = game.outcome() {
            bail!("the game is over in this position ({outcome})");
        }
        print(record_of(*game.position(), &self.assess(game, Look::First)))
    }

    fn assess(&mut self, game: &Game, look: Look) -> Assessment {
        let limits = Limits {
            depth: self.limits.depth.map(|depth| depth.saturating_add(look.extra_depth())),
            move_time: self.limits.move_time.map(|time| time.saturating_mul(look.time_factor())),
            ..Limits::default()
        };
        let (mut score, mut line) = (Score::Centipoints(0), Vec::new());
        self.engine.set_plays_by_tables(look == Look::First);
        self.engine.search(game, &limits, &Signals::new(), |report| {
            (score, line) = (report.score, report.line.clone());
        });
        let values = if look == Look::First { self.engine.turn_scores(game) } else { Vec::new() };
        let known = values.into_iter().filter_map(|(turn, score)| Some((turn, score?)));
        self.engine.take_table_warnings().into_iter().for_each(console::warn);
        Assessment::new(score, line, known.collect())
    }
}

fn print(mut record: Record) -> anyhow::Result<()> {
    // Whoever wrote the comments that were there keeps the credit.
    let is_anothers =
        record.tag("Annotator").is_some_and(|name| !matches!(name, ANNOTATOR | "" | "?"));
    record.set_tag(if is_anothers { "Analyzer" } else { "Annotator" }, ANNOTATOR);
    Ok(io::stdout().write_all(record.to_string().as_bytes())?)
}
