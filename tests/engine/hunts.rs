//! The search under hunts. Their boards are small here, so that a game's end is always near.

use std::collections::HashSet;

use alquerque_engine::{Engine, Game, Position, RuleSet, Score, Variant};
use rand::prelude::*;

use crate::against_minimax::compare;
use crate::samples::{play_at_random, set_up};
use crate::searching::{depth, engine, nodes, search};

const SQUARE: &str =
    "lines = ['a1 b1 c1', 'a2 b2 c2', 'a3 b3 c3', 'a1 a2 a3', 'b1 b2 b3', 'c1 c2 c3']";
const WHEEL: &str = "lines = ['a2 b2 c2 d2 e2 f2 a2', 'a2 a1 d2', 'b2 a1 e2']";

/// The files of a herd with a hand, a herd without, hands on both sides, and unlike limits.
pub fn small_hunts() -> [String; 4] {
    [
        (
            SQUARE,
            "start = 'b2/3/3[6w] w'\nchain = 'none'\nwhite = { captures = false, fewest = 5 }",
        ),
        (SQUARE, "start = 'bbb/b1b/1w1 w'\nblack = { captures = false, fewest = 4 }"),
        (WHEEL, "start = '6/1[4w3b] w'\ncapture = 'compulsory'\nquiet_limit = 4"),
        (WHEEL, "start = 'w2b2/1[2w1b] b'\nwhite.fewest = 3\nblack.fewest = 2"),
    ]
    .map(|(lines, keys)| format!("name = 'small'\nbase = 'optional'\n{lines}\n{keys}"))
}

/// Unfinished games of up to ten random turns.
pub fn openings(rule_set: RuleSet) -> impl Iterator<Item = Game> {
    let mut rng = StdRng::seed_from_u64(1283);
    let next = move || {
        let mut game = Game::new(Position::start(rule_set));
        play_at_random(&mut game, rng.random_range(0..=10), &mut rng);
        game
    };
    std::iter::repeat_with(next).filter(|game| game.outcome().is_none())
}

#[test]
fn wins_and_losses_have_their_exact_distance() {
    let (mut engine, mut results) = (engine(), HashSet::new());
    for file in small_hunts() {
        for game in openings(RuleSet::from_toml(&file).unwrap()).take(60) {
            results.insert(compare(&mut engine, &game));
        }
    }
    for result in [None, Some(Score::WinIn(1)), Some(Score::LossIn(2)), Some(Score::WinIn(5))] {
        assert!(results.contains(&result), "no sample has {result:?}");
    }
}

#[test]
fn to_fill_the_board_draws() {
    let file = format!("name = 'full'\nbase = 'optional'\n{WHEEL}\nstart = '6/1[4w3b] w'");
    let game = Game::new(Position::start(RuleSet::from_toml(&file).unwrap()));
    assert_eq!(search(&mut engine(), &game, &depth(9)).score, Score::Centipoints(0));
}

#[test]
fn a_man_can_be_placed_on_the_last_of_64_points() {
    let rank = |rank| ('a'..='h').map(|file| format!("{file}{rank} ")).collect::<String>();
    let (lines, wall) = (Vec::from_iter((1..=8).map(rank)), "/w7".repeat(7));
    let file =
        format!("name = 'wide'\nbase = 'optional'\nlines = {lines:?}\nstart = '5b2{wall}[1w] w'");
    let rule_set = RuleSet::from_toml(&file).unwrap();
    // Black must step to g8, where a man placed on h8 shuts it in.
    let game = set_up(rule_set, &format!("4ww1b{wall}[1w] b"));
    assert_eq!(search(&mut engine(), &game, &depth(4)).score, Score::LossIn(2));
}

#[test]
fn a_herd_is_not_ahead_for_being_many() {
    let herd = "name = 'own'\nbase = 'bagh-chal'\nwhite = { captures = false, fewest = 12 }";
    let evaluate = |fen| {
        let position = Position::from_fen(RuleSet::from_toml(herd).unwrap(), fen).unwrap();
        Engine::new().evaluate(&position).to_cp().unwrap()
    };
    assert!(evaluate("startpos").abs() < 50);
    assert!(evaluate("b3b/5/5/5/b3b[18w] w") < -100 && evaluate("b3b/5/5/5/b3b[18w] b") > 100);
}

#[test]
fn the_goats_shut_in_the_last_tiger() {
    let game = set_up(Variant::BaghChal, "bwwwb/ww1ww/w1w1w/ww2w/bwwwb[3w] w");
    let found = search(&mut engine(), &game, &nodes(2000));
    assert_eq!((found.turn.to_string(), found.score), ("d2".into(), Score::WinIn(1)));
}
