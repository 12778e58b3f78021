use std::collections::HashSet;

use alquerque_engine::{Ending, Engine, Game, Score, Turn, Value, Variant};
use rand::prelude::*;

use super::folder::{Folder, MOST_MEN, VARIANTS, value};
use crate::minimax::prove;
use crate::samples::{count_men, endings, men_and_marks, play_at_random, set_up, with_counters};
use crate::searching::{depth, limits, merit, nodes, search};

/// Under `forced` White needs 30 turns to remove a man.
const SLOW_WIN: &str = "5/w4/1b3/w4/5 w";
/// Too few to find any of these wins by searching.
const FEW_NODES: u64 = 20;
const TABLE_WIN: i64 = 19_000;

/// The loser's turn that keeps all men on the board the longest.
fn longest_defence(engine: &mut Engine, game: &Game) -> Turn {
    let haste = |&turn: &Turn| {
        let next = Game::new(game.position().play(turn).unwrap());
        if next.position().quiet_turns() == 0 {
            return i64::MAX;
        }
        // Unsearched, a table win scores more the sooner it removes a man.
        merit(search(engine, &with_counters(&next, 0, 1), &depth(0)).score)
    };
    game.position().turns().into_iter().min_by_key(haste).unwrap()
}

/// Plays out a win for the side to move, and returns the turns up to the first removal of a man.
fn convert(engine: &mut Engine, mut game: Game) -> usize {
    let start = *game.position();
    let (mut seen, mut first_removal) = (HashSet::new(), None);
    while game.outcome().is_none() {
        assert!(seen.insert(men_and_marks(game.position())), "{start}: {:?}", game.turns());
        let turn = if game.position().side_to_move() == start.side_to_move() {
            let found = search(engine, &game, &nodes(FEW_NODES));
            assert!(merit(found.score) >= TABLE_WIN, "{}: {:?}", game.position(), found.score);
            found.turn
        } else {
            longest_defence(engine, &game)
        };
        game.play(turn).unwrap();
        if count_men(game.position()) < count_men(&start) {
            first_removal.get_or_insert(game.turns().len());
        }
    }
    assert_eq!(game.outcome().unwrap().winner, Some(start.side_to_move()), "{start}");
    first_removal.unwrap_or(game.turns().len())
}

#[test]
fn the_slowest_wins_take_no_turn_too_many() {
    let folder = Folder::up_to(MOST_MEN);
    for (variant, fen, turns) in [
        (Variant::Forced, SLOW_WIN, 30),
        (Variant::Huffing, SLOW_WIN, 31),
        (Variant::Forced, "5/2b2/2b2/w1w2/w4 w", 26),
        (Variant::Huffing, "5/2b2/2b2/w1w2/w4 w", 27),
    ] {
        assert_eq!(convert(&mut folder.engine(), set_up(variant, fen)), turns, "{variant} {fen}");
    }
}

#[test]
fn wins_are_converted_without_a_repetition() {
    let folder = Folder::up_to(MOST_MEN);
    let (oracle, mut engine) = (folder.engine(), folder.engine());
    for variant in VARIANTS {
        let games = endings(variant, 3..=MOST_MEN);
        for game in games.filter(|game| value(&oracle, game) == Value::Win).take(30) {
            convert(&mut engine, game);
        }
    }
}

#[test]
fn draws_are_held() {
    let folder = Folder::up_to(MOST_MEN);
    let (oracle, mut engine) = (folder.engine(), folder.engine());
    let mut rng = StdRng::seed_from_u64(1283);
    for variant in VARIANTS {
        let games = endings(variant, 3..=MOST_MEN);
        for mut game in games.filter(|game| value(&oracle, game) == Value::Draw).take(15) {
            while game.outcome().is_none() && game.turns().len() < 30 {
                let turn = search(&mut engine, &game, &nodes(FEW_NODES)).turn;
                let keeps = |value| oracle.turn_values(&game).contains(&(turn, Some(value)));
                assert!(keeps(value(&oracle, &game)), "{variant} {}: {turn}", game.position());
                game.play(turn).unwrap();
                play_at_random(&mut game, 1, &mut rng);
            }
        }
    }
}

#[test]
fn a_win_counts_only_if_it_beats_the_counter() {
    let folder = Folder::up_to(3);
    let (mut engine, fresh) = (folder.engine(), set_up(Variant::Forced, SLOW_WIN));
    assert_eq!(convert(&mut engine, with_counters(&fresh, 70, 50)), 30);

    let mut game = with_counters(&fresh, 71, 50);
    assert_eq!(search(&mut engine, &game, &nodes(FEW_NODES)).score, Score::CursedWin);
    while game.outcome().is_none() {
        let found = search(&mut engine, &game, &nodes(FEW_NODES));
        assert_eq!(found.score.value(), Some(Value::Draw), "{}", game.position());
        game.play(found.turn).unwrap();
    }
    assert_eq!(game.outcome().unwrap().ending, Ending::NoProgress);

    let mut game = with_counters(&fresh, 99, 50);
    game.set_draw_rules(false);
    assert_eq!(convert(&mut engine, game), 30);
}

#[test]
fn probes_inside_the_tree_give_true_results() {
    let (all, fewer) = (Folder::up_to(MOST_MEN), Folder::up_to(MOST_MEN - 1));
    let (oracle, mut engine) = (all.engine(), fewer.engine());
    for variant in VARIANTS {
        let mut by_tables = 0;
        for game in endings(variant, MOST_MEN..=MOST_MEN).take(40) {
            let found = search(&mut engine, &game, &depth(9));
            let merit = merit(found.score);
            if merit.abs() >= TABLE_WIN {
                let claim = if merit > 0 { Value::Win } else { Value::Loss };
                assert_eq!(value(&oracle, &game), claim, "{variant} {}", game.position());
                by_tables += u32::from(found.lines()[0].table_hits > 0);
            }
        }
        assert!(by_tables > 0);
    }
}

#[test]
fn a_search_for_a_win_is_not_misled_by_earlier_probes() {
    let folder = Folder::up_to(MOST_MEN - 1);
    let (mut engine, for_win) = (folder.engine(), limits(|limits| limits.win_in = Some(3)));
    let games = endings(Variant::Forced, MOST_MEN..=MOST_MEN);
    for game in games.filter(|game| prove(game, 3) == Some(Score::WinIn(3))).take(20) {
        search(&mut engine, &game, &depth(9));
        let score = search(&mut engine, &game, &for_win).score;
        assert_eq!(score, Score::WinIn(3), "{}", game.position());
    }
}

#[test]
fn only_full_strength_uses_tables() {
    let folder = Folder::up_to(3);
    let (mut engine, game) = (folder.engine(), set_up(Variant::Forced, SLOW_WIN));
    for level in (1..=10).rev() {
        engine.set_level(level).unwrap();
        let found = search(&mut engine, &game, &depth(4));
        assert_eq!(found.lines()[0].table_hits > 0, level == 10);
        assert_eq!(value(&engine, &game), Value::Win);
    }
}
