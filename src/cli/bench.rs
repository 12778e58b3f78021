use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::arguments::variant_parser;
use super::suite::{ScoringArgs, score};
use crate::batch::SeededRng;
use crate::engine::Engine;
use crate::rules::{Game, Position, RuleSet, Turn, Variant};
use crate::search::{Limits, Signals};

const EXAMPLES: &str = "\
Examples:
  alquerque-engine bench
  alquerque-engine bench --variant codecup --depth 16 --threads 2
  alquerque-engine bench --suite books/best_moves_forced.tsv --nodes 100,1000";

/// Search a fixed set of positions; the last line gives the nodes and the speed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only this rule set, by name or .toml file [default: huffing, forced, forward and codecup]
    #[arg(long, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    /// The depth of every search [default: one to suit each rule set]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
    /// Threads to search with; the node count repeats only with one
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    #[command(flatten)]
    scoring: ScoringArgs,
}

/// A rule set, its default depth, and positions from the opening to the ending.
const SUITES: [(Variant, u32, [&str; 6]); 4] = [
    (
        Variant::Huffing,
        18,
        [
            "bbbbb/bbbbb/bb1ww/wwwww/wwwww w",
            "bbbbb/bb1bb/b1w2/w2ww/wwwww w b4,d4",
            "bbb1b/bb2b/w3b/w1www/ww1w1 w e3",
            "bb1bb/b3b/5/w1w1w/1ww1w b",
            "1bb1b/b4/4w/1w3/w1ww1 w",
            "b2b1/4b/5/ww3/2w1w b",
        ],
    ),
    (
        Variant::Forced,
        18,
        [
            "bbbbb/bbbbb/bb1ww/wwwww/wwwww w",
            "b2bb/b4/w1w2/www2/ww1w1 b",
            "bbbbb/2b2/4w/3ww/1b2w w",
            "bb1bb/b3b/5/w1w1w/1ww1w b",
            "1bb1b/b4/4w/1w3/w1ww1 w",
            "b2b1/4b/5/ww3/2w1w b",
        ],
    ),
    (
        Variant::Forward,
        20,
        [
            "bbbbb/bbbbb/bb1ww/wwwww/wwwww w",
            "bbbbb/1bbw1/2w1w/bww1w/b1www b c3-d3",
            "3bb/b1bbb/b2b1/w3w/w1w1w b c1-b1",
            "b2bb/bb3/2w1b/3w1/2www b d2-c2",
            "bb1bb/b3b/5/w1w1w/1ww1w b",
            "1bb1b/b4/4w/1w3/w1ww1 w",
        ],
    ),
    (
        Variant::CodeCup,
        14,
        [
            "bbbbbbb/bbbbbbb/bbbbbbb/bbb1www/wwwwwww/wwwwwww/wwwwwww w",
            "bbbb1b1/bbb2bb/bb1b2b/6w/1w1wwww/wwwwww1/www1www w f2-g2,f6-g7 2 13",
            "b1bbbbb/bbbbb2/7/1w5/w2ww1b/www1ww1/wwwwwww w b4-b3,d6-c5 2 20",
            "bb1bb1b/1bbb3/3b1b1/7/w2www1/6w/w2www1 w e7-f7,f1-f2 13 31",
            "3b1bb/1bbb1bb/1b5/6w/7/3w1ww/5w1 b c6-c7,f2-e3 6 26",
            "1b5/b3b2/7/7/2w4/1w2w2/5w1 w - 0 60",
        ],
    ),
];

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.scoring.suite.is_some() {
        return score(&args.scoring, args.variant, args.depth, args.threads);
    }
    let mut engine = Engine::new();
    engine.set_threads(args.threads)?;
    let mut out = io::stdout().lock();
    let mut total = NodesInTime::default();
    let usual = || SUITES.map(|(variant, ..)| variant.into()).to_vec();
    for variant in args.variant.map_or_else(usual, |wanted| vec![wanted]) {
        let (depth, positions) = suite(variant)?;
        let depth = args.depth.unwrap_or(depth);
        let mut effort = NodesInTime::default();
        for position in positions {
            effort += search(&mut engine, position, depth);
        }
        let NodesInTime { nodes, time } = effort;
        let (seconds, millions) = (time.as_secs_f64(), effort.nodes_per_second() as f64 / 1e6);
        writeln!(
            out,
            "{variant:8} depth {depth:2} {nodes:11} in {seconds:6.3} s, {millions:5.2} million a second"
        )?;
        total += effort;
    }
    Ok(writeln!(out, "{} nodes {} nps", total.nodes, total.nodes_per_second())?)
}

/// The default depth and the positions.
fn suite(rule_set: RuleSet) -> anyhow::Result<(u32, Vec<Position>)> {
    if let Some((_, depth, fens)) = SUITES.into_iter().find(|suite| rule_set == suite.0) {
        return Ok((
            depth,
            fens.into_iter()
                .map(|fen| Position::from_fen(rule_set, fen))
                .collect::<Result<_, _>>()?,
        ));
    }
    // Any other gets the positions of a random game in which no capture is passed up.
    let mut rng = SeededRng::new(1);
    let next = |position: &Position| {
        let mut turns = position.turns();
        turns.sort_by_cached_key(Turn::to_string);
        let most = turns.iter().map(Turn::men_removed).max()?;
        turns.retain(|turn| turn.men_removed() == most);
        Some(position.after(turns[rng.below(turns.len())]))
    };
    let points = rule_set.points().count();
    let game = std::iter::successors(Some(Position::start(rule_set)), next);
    Ok((if points <= 25 { 16 } else { 12 }, game.step_by(points.div_ceil(6)).take(6).collect()))
}

fn search(engine: &mut Engine, position: Position, depth: u32) -> NodesInTime {
    engine.forget();
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let (started, mut nodes) = (Instant::now(), 0);
    engine.search(&Game::new(position), &limits, &Signals::new(), |report| nodes = report.nodes);
    NodesInTime { nodes, time: started.elapsed() }
}

#[derive(Clone, Copy, Default)]
struct NodesInTime {
    nodes: u64,
    time: Duration,
}

impl NodesInTime {
    fn nodes_per_second(self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64()) as u64
    }
}

impl std::ops::AddAssign for NodesInTime {
    fn add_assign(&mut self, other: NodesInTime) {
        self.nodes += other.nodes;
        self.time += other.time;
    }
}
