use std::thread;
use std::time::Duration;

use alquerque_engine::{Clock, Decision, Engine, Game, Score, Signals, Variant};

use crate::minimax::prove;
use crate::samples::{endings, middle_games, set_up, with_endings};
use crate::searching::{depth, engine, limits, nodes, search, search_until};

#[test]
fn one_thread_repeats_exactly() {
    let transcript = |engine: &mut Engine, game: &Game, limits| {
        let mut reports = search(engine, game, limits).reports;
        reports.iter_mut().for_each(|report| report.elapsed = Duration::ZERO);
        reports
    };
    let (mut used, all_limits) = (engine(), [depth(7), nodes(5000)]);
    for game in Variant::ALL.iter().flat_map(|&variant| middle_games(variant).take(3)) {
        for limits in &all_limits {
            used.forget();
            assert_eq!(
                transcript(&mut used, &game, limits),
                transcript(&mut engine(), &game, limits)
            );
        }
    }
}

#[test]
fn a_search_cut_short_anywhere_gives_legal_lines() {
    for (threads, line_count) in [(1, 1), (1, 4), (3, 1), (3, 4)] {
        let mut engine = engine();
        engine.set_threads(threads).unwrap();
        engine.set_multi_pv(line_count).unwrap();
        for &variant in Variant::ALL {
            for (game, power) in middle_games(variant).zip(0..10) {
                let limit = 3_u64.pow(power);
                let spent = search(&mut engine, &game, &nodes(limit)).lines()[0].nodes;
                assert!(spent < limit + 2000, "{spent} nodes for a limit of {limit}");
            }
        }
    }
}

#[test]
fn a_limit_of_zero_still_gives_a_turn() {
    let no_time = limits(|limits| limits.move_time = Some(Duration::ZERO));
    let no_clock = limits(|limits| limits.clock = Some(Clock::new(Duration::ZERO, Duration::ZERO)));
    let game = middle_games(Variant::Huffing).next().unwrap();
    for limits in [depth(0), nodes(0), no_time, no_clock] {
        assert_eq!(search(&mut engine(), &game, &limits).lines()[0].depth, 0, "{limits:?}");
    }
}

#[test]
fn only_the_given_turns_are_searched() {
    let mut engine = engine();
    engine.set_multi_pv(4).unwrap();
    for game in Variant::ALL.iter().flat_map(|&variant| middle_games(variant).take(5)) {
        for wanted in game.position().turns().chunks(2).take(4) {
            let mut limits = depth(4);
            limits.turns = wanted.to_vec();
            let found = search(&mut engine, &game, &limits);
            assert_eq!(found.lines().len(), wanted.len());
            assert!(found.reports.iter().all(|report| wanted.contains(&report.line[0])));
        }
    }
}

#[test]
fn given_turns_that_are_all_illegal_are_ignored() {
    let mut limits = depth(4);
    limits.turns = set_up(Variant::Forced, "b4/5/5/5/4w w").position().turns();
    let game = set_up(Variant::Forced, "5/5/1b3/b4/w4 w");
    assert_eq!(search(&mut engine(), &game, &limits).score, Score::WinIn(1));
}

#[test]
fn a_search_for_a_win_finds_every_one_within_its_limit() {
    let mut engine = engine();
    let hidden_by_reductions = set_up(Variant::Forward, "4w/2b2/5/1w3/5 w");
    let samples = with_endings().flat_map(|variant| endings(variant, 3..=5).take(150));
    let mut wins = 0;
    for game in samples.chain([hidden_by_reductions]) {
        let Some(Score::WinIn(turns)) = prove(&game, 5) else { continue };
        engine.forget();
        let found = search(&mut engine, &game, &limits(|limits| limits.win_in = Some(turns)));
        assert_eq!(found.score, Score::WinIn(turns), "{:?}", game.position());
        wins += u32::from(turns > 1);
    }
    assert!(wins > 100, "{wins}");
}

#[test]
fn pondering_outlasts_its_limits_until_a_hit_or_a_stop() {
    let mut limits = depth(3);
    (limits.ponder, limits.move_time) = (true, Some(Duration::ZERO));
    let game = middle_games(Variant::Forced).next().unwrap();
    for release in [Signals::ponder_hit, Signals::stop] {
        let signals = Signals::new();
        thread::scope(|scope| {
            let search = scope.spawn(|| search_until(&mut engine(), &game, &limits, &signals));
            thread::sleep(Duration::from_millis(100));
            assert!(!search.is_finished());
            release(&signals);
        });
    }
}

#[test]
fn a_ponder_hit_starts_the_clock_of_a_search_under_way() {
    let limits = limits(|limits| (limits.ponder, limits.move_time) = (true, Some(Duration::ZERO)));
    let (game, signals) = (middle_games(Variant::CodeCup).next().unwrap(), Signals::new());
    let mut reached = 0;
    engine().search(&game, &limits, &signals, |report| {
        reached = report.depth;
        if reached == 5 {
            signals.ponder_hit();
        }
    });
    assert!((5..10).contains(&reached), "depth {reached}");
}

#[test]
fn a_finished_game_gets_its_result_and_no_turn() {
    for (fen, result) in [
        ("b4/5/5/5/5 w", Score::LossIn(0)),
        ("w4/5/5/5/5 w", Score::WinIn(0)),
        ("b4/5/5/5/4w w - 100 60", Score::Draw),
    ] {
        let (game, mut scores) = (set_up(Variant::Forced, fen), Vec::new());
        let decision =
            engine().search(&game, &depth(5), &Signals::new(), |report| scores.push(report.score));
        assert_eq!((decision, scores), (Decision::default(), vec![result]));
    }
}
