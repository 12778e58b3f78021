//! Run with `cargo bench`, or `cargo bench -- perft` for one group.

use std::hint::black_box;
use std::time::{Duration, Instant};

use alquerque_engine::{Engine, Game, Limits, Position, Signals, Turn, Variant};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::prelude::*;

const PERFT_DEPTH: u32 = 8;
const SEARCH_DEPTH: u32 = 12;

/// Each position of some seeded random games, with the turn played there.
fn sample(variant: Variant) -> Vec<(Position, Turn)> {
    let (mut rng, mut sample) = (StdRng::seed_from_u64(1), Vec::new());
    while sample.len() < 1000 {
        let mut game = Game::new(Position::start(variant));
        while game.outcome().is_none() {
            let turn = *game.position().turns().choose(&mut rng).unwrap();
            sample.push((*game.position(), turn));
            game.play(turn).unwrap();
        }
    }
    sample
}

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    for &variant in Variant::ALL {
        let start = Position::start(variant);
        group.throughput(Throughput::Elements(start.perft(PERFT_DEPTH)));
        group.bench_function(variant.name(), |bencher| {
            bencher.iter(|| black_box(start).perft(PERFT_DEPTH));
        });
    }
}

/// Time to depth from a blank hash table; the throughput is in nodes.
fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    limits.depth = Some(SEARCH_DEPTH);
    for &variant in Variant::ALL {
        let game = Game::new(Position::start(variant));
        let mut run = || {
            engine.forget();
            let (started, mut nodes) = (Instant::now(), 0);
            engine.search(&game, &limits, &Signals::new(), |report| nodes = report.nodes);
            (nodes, started.elapsed())
        };
        group.throughput(Throughput::Elements(run().0));
        group.bench_function(variant.name(), |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| run().1).sum::<Duration>());
        });
    }
}

/// Times `work` on each rule set's sample; the throughput is in positions.
fn on_samples<T>(criterion: &mut Criterion, name: &str, work: impl Fn(&Position, Turn) -> T) {
    let mut group = criterion.benchmark_group(name);
    for &variant in Variant::ALL {
        let sample = sample(variant);
        group.throughput(Throughput::Elements(sample.len() as u64));
        group.bench_function(variant.name(), |bencher| {
            bencher.iter(|| {
                for (position, turn) in &sample {
                    black_box(work(position, *turn));
                }
            });
        });
    }
}

fn turns(criterion: &mut Criterion) {
    on_samples(criterion, "turns", |position, _| position.turns());
}

fn notation(criterion: &mut Criterion) {
    on_samples(criterion, "fen_round_trip", |position, _| {
        Position::from_fen(position.rule_set(), &position.to_string()).unwrap()
    });
    on_samples(criterion, "turn_round_trip", |position, turn| {
        position.parse_turn(&turn.to_string()).unwrap()
    });
}

criterion_group!(benches, perft, search, turns, notation);
criterion_main!(benches);
