//! Counts and games that were computed by programs written apart from this one.

use alquerque_engine::{Game, Position, RuleSet, Side, Variant};
use rayon::prelude::*;

fn rows(table: &str) -> Vec<Vec<&str>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<Vec<_>> = lines.map(|line| line.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    rows
}

fn rule_set(name: &str) -> RuleSet {
    let own = |keys| RuleSet::from_toml(&format!("name = '{name}'\n{keys}")).unwrap();
    match name {
        "single-jump" => own("base = 'optional'\nchain = 'none'"),
        "ten-men" => own("base = 'forced'\nstart = 'bbbbb/bbbbb/5/wwwww/wwwww w'"),
        _ => name.parse().unwrap(),
    }
}

const COUNTS: &str = concat!(
    include_str!("../data/perft.tsv"),
    include_str!("../data/family_perft.tsv"),
    include_str!("../data/hunt_perft.tsv")
);

fn position(row: &[&str]) -> Position {
    let position = Position::from_fen(rule_set(row[0]), row[1]).unwrap();
    assert_eq!(position.to_string(), row[1]);
    position
}

fn check_perft(wanted: impl Fn(u64) -> bool + Sync) {
    rows(COUNTS).par_iter().for_each(|row| {
        let position = position(row);
        let counts = row[2].split(' ').map(|count| count.parse().unwrap());
        for (depth, count) in (1..).zip(counts).filter(|&(_, count)| wanted(count)) {
            assert_eq!(position.perft(depth), count, "{position:?} at depth {depth}");
            if depth == 1 {
                assert_eq!(position.turns().len() as u64, count, "{position:?}");
            }
        }
    });
}

const QUICK_COUNT: u64 = 20_000_000;

#[test]
fn perft_counts_match() {
    check_perft(|count| count <= QUICK_COUNT);
}

#[test]
#[ignore = "counts three billion sequences; .ci/run includes it"]
fn the_deepest_perft_counts_match() {
    check_perft(|count| count > QUICK_COUNT);
}

/// From Lim and Nievergelt, Tigers and Goats is a draw.
const BAGH_CHAL: [u64; 8] =
    [21, 252, 5_052, 68_204, 1_304_788, 18_592_000, 339_123_476, 4_933_406_760];

#[test]
fn the_published_counts_of_bagh_chal_match() {
    let start = Position::start(Variant::BaghChal);
    assert_eq!([1, 2, 3, 4, 5, 6].map(|depth| start.perft(depth)), BAGH_CHAL[..6]);
}

#[test]
#[ignore = "counts five billion sequences; .ci/run includes it"]
fn the_deepest_published_counts_of_bagh_chal_match() {
    let start = Position::start(Variant::BaghChal);
    let perft =
        |depth| start.turns().par_iter().map(|&turn| start.after(turn).perft(depth)).sum::<u64>();
    assert_eq!([6, 7].map(perft), BAGH_CHAL[6..]);
}

#[test]
fn the_start_positions_match() {
    let rows = rows(COUNTS);
    for &variant in Variant::ALL {
        let first = rows.iter().find(|row| row[0] == variant.name()).unwrap();
        assert_eq!(Position::start(variant), position(first));
    }
}

#[test]
fn games_reach_their_positions_and_results() {
    for row in rows(include_str!("../data/games.tsv")) {
        let mut game = Game::new(position(&row));
        for text in row[2].split_whitespace() {
            assert_eq!(game.outcome(), None, "before {text} in {row:?}");
            let turn = game.position().parse_turn(text).unwrap();
            assert_eq!(turn.to_string(), text);
            game.play(turn).unwrap();
        }
        let result = match game.outcome().map(|outcome| outcome.winner) {
            Some(Some(Side::White)) => "p1win",
            Some(Some(Side::Black)) => "p2win",
            Some(None) => "draw",
            None => "none",
        };
        assert_eq!([&game.position().to_string(), result], row[3..], "{row:?}");
        while game.undo().is_some() {}
        assert_eq!(game, Game::new(position(&row)));
    }
}
