use std::collections::HashSet;
use std::time::Duration;

use alquerque_engine::{Game, Position, Variant};

use crate::samples::middle_games;
use crate::searching::{depth, engine, merit, search};

#[test]
fn several_lines_are_distinct_and_in_order() {
    for threads in [1, 2] {
        let mut engine = engine();
        engine.set_threads(threads).unwrap();
        engine.set_multi_pv(4).unwrap();
        for game in Variant::ALL.iter().flat_map(|&variant| middle_games(variant).take(5)) {
            let count = game.position().turns().len().min(4);
            for lines in search(&mut engine, &game, &depth(6)).reports.chunks(count) {
                assert!(lines.iter().map(|line| line.rank).eq(1..=count));
                assert!(lines.is_sorted_by_key(|line| -merit(line.score)), "{lines:?}");
                let turns: HashSet<_> = lines.iter().map(|line| line.line[0]).collect();
                assert_eq!(turns.len(), count);
            }
        }
    }
}

#[test]
fn every_level_plays_legal_turns_and_reports_one_line() {
    let mut engine = engine();
    for level in 1..=10 {
        engine.set_level(level).unwrap();
        for game in Variant::ALL.iter().flat_map(|&variant| middle_games(variant).take(3)) {
            let found = search(&mut engine, &game, &depth(5));
            assert!(found.reports.iter().all(|report| report.rank == 1));
        }
    }
}

/// Levels take no seed, but with several turns nearly equal 200 like choices are out of the question.
#[test]
fn a_weak_level_varies_its_play_and_full_strength_does_not() {
    let game = Game::new(Position::from_fen(Variant::Forced, "bbbbb/5/5/5/wwwww w").unwrap());
    let choices = |level| {
        let mut engine = engine();
        let choose = |_| {
            engine.set_level(level).unwrap();
            search(&mut engine, &game, &depth(2)).turn
        };
        (0..200).map(choose).collect::<HashSet<_>>().len()
    };
    assert!(choices(1) > 1);
    assert_eq!(choices(10), 1);
}

#[test]
fn a_refused_value_is_named_and_the_old_one_stays() {
    let mut engine = engine();
    engine.set_multi_pv(2).unwrap();
    for (result, message) in [
        (engine.set_threads(0), "Threads must be from 1 to 1024, not 0"),
        (engine.set_threads(1025), "Threads must be from 1 to 1024, not 1025"),
        (engine.set_hash(0), "Hash must be from 1 to 1048576, not 0"),
        (engine.set_hash(usize::MAX), "Hash must be from 1 to 1048576"),
        (engine.set_multi_pv(0), "MultiPV must be from 1 to 256, not 0"),
        (engine.set_multi_pv(257), "MultiPV must be from 1 to 256, not 257"),
        (engine.set_level(0), "Level must be from 1 to 10, not 0"),
        (engine.set_level(11), "Level must be from 1 to 10, not 11"),
        (engine.set_move_overhead(Duration::MAX), "MoveOverhead must be from 0 to 5000"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    let found = search(&mut engine, &Game::new(Position::start(Variant::Forced)), &depth(3));
    assert_eq!(found.lines().len(), 2);
}
