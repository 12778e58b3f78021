//! Rule sets for the plain generator and the library alike: the built-in ones, and random ones.

use std::collections::BTreeSet;

use alquerque_engine::{RuleSet, Variant};
use rand::prelude::*;

use crate::plain::{Keys, Point, name};

fn square(size: i8) -> Vec<Vec<Point>> {
    let on_board = |&(file, rank): &Point| (0..size).contains(&file) && (0..size).contains(&rank);
    let mut lines = Vec::new();
    for (file, rank) in (0..size).flat_map(|file| (0..size).map(move |rank| (file, rank))) {
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
        for (x, y) in directions.into_iter().take(if (file + rank) % 2 == 0 { 4 } else { 2 }) {
            if !on_board(&(file - x, rank - y)) && on_board(&(file + x, rank + y)) {
                lines.push(
                    (0..).map(|n| (file + n * x, rank + n * y)).take_while(on_board).collect(),
                );
            }
        }
    }
    lines
}

/// Only the lines of the boards that are not square come from the library: recorded counts pin those.
pub fn built_in(variant: Variant) -> (Keys, RuleSet) {
    let rule_set = RuleSet::from(variant);
    let points = |line: &[alquerque_engine::Point]| {
        line.iter().map(|point| (point.file() as i8, point.rank() as i8)).collect()
    };
    let own_lines = || rule_set.lines().map(points).collect();
    let (lines, capture, chain, steps) = match variant.name() {
        "huffing" => (square(5), "huffed", "may-stop", "free"),
        "forced" => (square(5), "compulsory", "to-the-end", "free"),
        "forward" => (square(5), "compulsory", "to-the-end", "forward"),
        "codecup" => (square(7), "compulsory", "to-the-end", "no-return"),
        "optional" => (square(5), "optional", "may-stop", "free"),
        "sholo-guti" | "peralikatuma" | "adugo" | "pretwa" => {
            (own_lines(), "optional", "may-stop", "free")
        }
        "bagh-chal" | "catch-the-hare" => (square(5), "optional", "none", "free"),
        "aadu-puli-attam" => (own_lines(), "optional", "none", "free"),
        _ => (own_lines(), "compulsory", "to-the-end", "free"),
    };
    let (captures, fewest, hands) = match variant.name() {
        "bagh-chal" => ([false, true], [16, 1], true),
        "catch-the-hare" => ([false, true], [10, 1], false),
        "adugo" => ([true, false], [1, 10], false),
        "aadu-puli-attam" => ([false, true], [11, 1], true),
        _ => ([true; 2], [1; 2], false),
    };
    (Keys { lines, capture, chain, steps, captures, fewest, hands }, rule_set)
}

pub fn random_rule_set(seed: u64) -> (Keys, RuleSet) {
    let rng = &mut StdRng::seed_from_u64(!seed);
    let lines = match rng.random_range(0..8) {
        0 => square(5),
        1 => square([3, 4, 7, 8][rng.random_range(0..4)]),
        _ => tangle(rng),
    };
    let mut pick = |words: [&'static str; 3]| words[rng.random_range(0..3)];
    let mut keys = Keys {
        lines,
        capture: pick(["optional", "huffed", "compulsory"]),
        chain: pick(["none", "may-stop", "to-the-end"]),
        steps: pick(["free", "forward", "no-return"]),
        captures: [true; 2],
        fewest: [1; 2],
        hands: false,
    };
    if rng.random_bool(0.4) {
        keys.capture = ["optional", "compulsory"][rng.random_range(0..2)];
        keys.steps = "free";
        keys.captures = [(); 2].map(|()| rng.random_bool(0.7));
        keys.fewest = [(); 2].map(|()| rng.random_range(0..5).max(1));
        keys.hands = rng.random();
    }
    let rule_set = RuleSet::from_toml(&file(&keys)).unwrap();
    (keys, rule_set)
}

/// Lines that wander at will among scattered points, as far as a board may.
fn tangle(rng: &mut StdRng) -> Vec<Vec<Point>> {
    let (files, ranks) = (rng.random_range(2..=23), rng.random_range(1..=9));
    let all: Vec<Point> =
        (0..files).flat_map(|file| (9 - ranks..9).map(move |rank| (file, rank))).collect();
    let count = [6, 12, 20, 64][rng.random_range(0..4)];
    let points: Vec<Point> = all.sample(rng, count).copied().collect();
    let (mut lines, mut ends, mut sideways) = (Vec::new(), BTreeSet::new(), Vec::new());
    for _ in 0..points.len() {
        let length = rng.random_range(2..7);
        let mut line: Vec<Point> = points.sample(rng, length).copied().collect();
        let (count, is_closed) = (line.len(), line.len() >= 5 && rng.random());
        let run = line.repeat(1 + usize::from(is_closed));
        line.extend(is_closed.then_some(line[0]));
        let pairs =
            |gap| run.iter().zip(&run[gap..]).take(count).map(|(&a, &b)| (a.min(b), a.max(b)));
        let beside = pairs(1).filter(|(a, b)| a.1 == b.1).flat_map(|(a, b)| [a, b]);
        let beside: Vec<Point> = sideways.iter().copied().chain(beside).collect();
        let is_crowded = |point| beside.iter().filter(|&other| other == point).count() > 2;
        if pairs(1).chain(pairs(2)).all(|pair| !ends.contains(&pair))
            && !line.iter().any(is_crowded)
        {
            ends.extend(pairs(1).chain(pairs(2)));
            sideways = beside;
            lines.push(line);
        }
    }
    lines
}

fn file(keys: &Keys) -> String {
    let Keys { capture, chain, steps, captures, fewest, .. } = keys;
    let line = |line: &Vec<Point>| line.iter().copied().map(name).collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = keys.lines.iter().map(line).collect();
    let rank = |rank| "1".repeat(keys.points().iter().filter(|point| point.1 == rank).count());
    let ranks: Vec<String> = (0..9).rev().map(rank).filter(|rank| !rank.is_empty()).collect();
    let start = ranks.join("/").replacen('1', "w", 1) + if keys.hands { "[2b]" } else { "" };
    let [white, black] = [0, 1]
        .map(|side| format!("{{ captures = {}, fewest = {} }}", captures[side], fewest[side]));
    format!(
        "name = 'random'\nlines = {lines:?}\nstart = '{start} w'\n\
         capture = '{capture}'\nchain = '{chain}'\nsteps = '{steps}'\n\
         white = {white}\nblack = {black}"
    )
}
