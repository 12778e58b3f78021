//! How the weak levels err.

use alquerque_engine::{Engine, Game, Platform, Position, Side, Turn, Variant};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::samples::set_up;
use crate::searching::{depth, search};

/// Its seed is always the same.
struct Fixed;

impl Platform for Fixed {}

fn at_level(level: usize) -> Engine {
    let mut engine = Engine::on(Fixed);
    engine.set_hash(1).unwrap();
    engine.set_level(level).unwrap();
    engine
}

#[test]
fn a_level_misses_deep_things_more_often_than_shallow_ones_and_a_higher_one_less() {
    let misses = |level, fen, right: &str| {
        let (mut engine, game) = (at_level(level), set_up(Variant::Optional, fen));
        let turns = (0..300).map(|_| search(&mut engine, &game, &depth(9)).turn);
        turns.filter(|turn| turn.to_string() != right).count()
    };
    let capture = |level| misses(level, "5/5/5/b4/w3w w", "a1xa3");
    let fork = |level| misses(level, "2b1w/b4/5/bw1w1/4w w", "b2-a3");
    let counts = [capture(4), capture(1), fork(8), fork(4), fork(1)];
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
}

/// Takes the most men, and on three turns in four looks whether one can be taken in reply.
fn beginners_turn(position: &Position, rng: &mut StdRng) -> Turn {
    let gain = |turn: &Turn| (turn.captured().count() + turn.huff().iter().count()) as i32;
    let (mut turns, looks) = (position.turns(), rng.random_ratio(3, 4));
    turns.shuffle(rng);
    let risk = |turn| position.after(turn).turns().iter().map(gain).max().unwrap_or(0);
    turns.into_iter().max_by_key(|&turn| gain(&turn) - if looks { risk(turn) } else { 0 }).unwrap()
}

#[test]
fn a_beginner_beats_level_1_and_has_a_chance_against_the_default() {
    let mut rng = StdRng::seed_from_u64(1);
    let wins = [1, 3, 7].map(|level| {
        let mut engine = at_level(level);
        let sides = [Side::White, Side::Black].into_iter().cycle().take(60);
        let is_won = |&side: &Side| {
            let mut game = Game::new(Position::start(Variant::Huffing));
            while game.outcome().is_none() {
                game.push(match game.position().side_to_move() == side {
                    true => beginners_turn(game.position(), &mut rng),
                    false => search(&mut engine, &game, &depth(9)).turn,
                });
            }
            game.outcome().unwrap().winner == Some(side)
        };
        sides.filter(is_won).count()
    });
    assert!(wins[0] > 30 && wins[1] >= 10 && wins[2] < 10, "{wins:?} of 60");
}
