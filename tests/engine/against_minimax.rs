use std::collections::HashSet;

use alquerque_engine::{Engine, Game, Score, Variant};

use crate::minimax::{prove, prove_turn};
use crate::samples::{endings, has_marks, with_counters, with_endings};
use crate::searching::{depth, engine, merit, search};

const HORIZON: u32 = 5;
/// Reductions hide some lines at first, so a search must go well past an end to be sure of it.
const DEEP_ENOUGH: u32 = 14;

/// Past the horizon minimax has no opinion.
fn within_horizon(score: Score) -> Option<Score> {
    matches!(score, Score::WinIn(..=HORIZON) | Score::LossIn(..=HORIZON)).then_some(score)
}

/// Returns what minimax proves.
pub fn compare(engine: &mut Engine, game: &Game) -> Option<Score> {
    let (position, proved) = (game.position(), prove(game, HORIZON));
    engine.forget();
    let found = search(engine, game, &depth(if proved.is_some() { DEEP_ENOUGH } else { 7 }));
    let name = format!("{} {position}", position.rule_set());
    assert_eq!(within_horizon(found.score), proved, "{name}");
    if proved.is_some() {
        assert_eq!(prove_turn(game, found.turn, HORIZON), proved, "{name}: {}", found.turn);
    }
    // A shallow iteration may find only a slower win, but never one that is not there.
    for claim in found.reports.iter().filter_map(|report| within_horizon(report.score)) {
        let (claim, truth) = (merit(claim), proved.map_or(0, merit));
        assert!(claim.signum() == truth.signum() && claim.abs() <= truth.abs(), "{name}");
    }
    proved
}

#[test]
fn wins_and_losses_have_their_exact_distance() {
    let mut engine = engine();
    for variant in with_endings() {
        let (mut results, mut marked) = (HashSet::new(), 0);
        for game in endings(variant, 2..=5).take(250) {
            let proved = compare(&mut engine, &game);
            marked += u32::from(proved.is_some() && has_marks(game.position()));
            results.insert(proved);
        }
        // Where no capture can be forced, a loss among so few men is rare.
        let is_optional =
            matches!(variant.name(), "optional" | "sholo-guti" | "peralikatuma" | "pretwa");
        let wanted = [None, Some(Score::WinIn(1)), Some(Score::LossIn(4)), Some(Score::WinIn(5))];
        for result in wanted.into_iter().take(if is_optional { 2 } else { 4 }) {
            assert!(results.contains(&result), "no {variant} sample has {result:?}");
        }
        let has_marks = matches!(variant, Variant::Huffing | Variant::Forward | Variant::CodeCup);
        assert_eq!(marked > 0, has_marks, "{variant}");
    }
}

#[test]
fn several_threads_prove_the_same() {
    let mut engine = engine();
    engine.set_threads(3).unwrap();
    for variant in with_endings() {
        let games = endings(variant, 3..=5).take(40);
        assert!(games.filter_map(|game| compare(&mut engine, &game)).count() > 0);
    }
}

#[test]
fn each_of_several_lines_has_its_own_exact_score() {
    let mut engine = engine();
    engine.set_multi_pv(256).unwrap();
    for variant in with_endings() {
        for game in endings(variant, 3..=4).filter(|game| prove(game, HORIZON).is_some()).take(8) {
            let found = search(&mut engine, &game, &depth(DEEP_ENOUGH));
            assert_eq!(found.lines().len(), game.position().turns().len());
            for line in found.lines() {
                let (position, turn) = (game.position(), line.line[0]);
                let proved = prove_turn(&game, turn, HORIZON);
                assert_eq!(within_horizon(line.score), proved, "{variant} {position}: {turn}");
            }
        }
    }
}

#[test]
fn a_count_that_runs_out_spoils_only_the_slow_wins() {
    let mut engine = engine();
    for variant in [Variant::Huffing, Variant::Forced, Variant::CodeCup] {
        let (mut kept, mut spoiled) = (0, 0);
        for game in endings(variant, 2..=4).filter(|game| prove(game, HORIZON).is_some()).take(40) {
            for (quiet_turns, move_number) in [(97, 98), (98, 99), (99, 100)] {
                match compare(&mut engine, &with_counters(&game, quiet_turns, move_number)) {
                    Some(_) => kept += 1,
                    None => spoiled += 1,
                }
            }
        }
        assert!(kept > 0 && spoiled > 0, "{variant}: {kept} kept, {spoiled} spoiled");
    }
}
