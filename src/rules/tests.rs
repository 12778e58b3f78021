//! What the public interface does not reach. The rest is in `tests/rules`.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use rand::prelude::*;

use super::perft::Perft;
use super::specialize::COMPILED;
use super::{Continuations, Game, Position, Route, RuleSet, Variant};

/// The positions of some random games under each rule set.
fn positions() -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(1283);
    let mut positions = Vec::new();
    for rule_set in RuleSet::built_in().cycle().take(48) {
        let next = |last: &Position| last.turns().choose(&mut rng).map(|&turn| last.after(turn));
        positions.extend(std::iter::successors(Some(Position::start(rule_set)), next).take(60));
    }
    positions
}

/// Enters every turn point by point, as a GUI would, and returns the whole routes.
fn enter_all(position: &Position, prefix: &Route) -> Vec<Route> {
    let Continuations { huffs, points, complete } = position.continuations(prefix).unwrap();
    assert!(complete || huffs.len() + points.len() > 0, "{prefix:?} is a dead end in {position:?}");
    for point in position.rule_set().points().filter(|point| !points.contains(point)) {
        let longer = Route { huff: prefix.huff, path: [&prefix.path[..], &[point]].concat() };
        assert!(position.continuations(&longer).is_err(), "{longer:?} in {position:?}");
    }
    if *prefix != Route::default() {
        assert_eq!(huffs, []);
    }
    let huffed = huffs.into_iter().map(|man| Route { huff: Some(man), path: Vec::new() });
    let moved = points
        .into_iter()
        .map(|point| Route { huff: prefix.huff, path: [&prefix.path[..], &[point]].concat() });
    let longer = huffed.chain(moved).flat_map(|route| enter_all(position, &route));
    longer.chain(complete.then(|| prefix.clone())).collect()
}

#[test]
fn continuations_lead_to_every_turn_and_nowhere_else() {
    for position in positions().iter().filter(|position| position.perft(1) > 0) {
        let routes = enter_all(position, &Route::default());
        let entered = routes.iter().map(|route| position.turn_along(route).unwrap());
        let (entered, legal) = (HashSet::from_iter(entered), position.turns());
        assert_eq!(entered, legal.into_iter().collect::<HashSet<_>>(), "{position:?}");
    }
}

#[test]
fn the_portable_path_counts_like_the_fast_one() {
    for position in positions() {
        let work = Perft { state: position.state, depth: 3, stop: &AtomicBool::new(false) };
        assert_eq!(
            position.rule_set.specialize_portably(work),
            Ok(position.perft(3)),
            "{position:?}"
        );
    }
}

#[test]
fn a_game_knows_what_a_turn_would_repeat() {
    let mut game = Game::new(Position::from_fen(Variant::Optional, "4b/5/5/b4/w4 w").unwrap());
    let mut play = |turns: &str| {
        for text in turns.split(' ') {
            let turn = game.position().parse_turn(text).unwrap();
            let predicted = game.outcome_after(turn);
            game.push(turn);
            assert_eq!(predicted, game.outcome(), "{text}");
        }
        (game.stood_twice().count(), game.outcome().is_some())
    };
    assert_eq!(play("a1b1 e5d5 b1a1"), (0, false));
    assert_eq!(play("d5e5 a1b1"), (2, false));
    assert_eq!(play("e5d5 b1a1 d5e5"), (4, true));
    assert_eq!(play("a1a3"), (0, false));
}

#[test]
fn a_stopped_count_goes_no_deeper() {
    assert_eq!(Position::start(Variant::Huffing).perft_until(60, &AtomicBool::new(true)), Ok(0));
}

#[test]
fn each_compiled_copy_serves_a_built_in_rule_set() {
    let first_four: Vec<_> = RuleSet::built_in().take(4).map(RuleSet::rules).collect();
    assert_eq!(first_four, COMPILED);
}

#[test]
fn fingerprints_never_change() {
    let fingerprint = |variant| RuleSet::from(variant).fingerprint();
    assert_eq!(
        [Variant::Optional, Variant::Felli].map(fingerprint),
        [2219866424114022869, 8253731741978541571]
    );
}

#[test]
fn a_board_has_the_symmetries_that_keep_its_lines() {
    let counts: Vec<_> =
        RuleSet::built_in().map(|rule_set| rule_set.rules().board.symmetries().len()).collect();
    assert_eq!(counts, [8, 8, 8, 8, 8, 4, 8, 4, 4, 4, 4, 8, 8, 2, 1, 1]);
}

#[test]
fn a_vast_list_of_captures_can_be_stopped() {
    let fen = "7/1bbbbb1/1b1b1b1/1bbbbb1/1bwb1b1/bbbbbb1/1b1b3 w";
    let position = Position::from_fen(Variant::CodeCup, fen).unwrap();
    let (all, some) = (position.turns(), position.turns_until(&|| true));
    assert!(all.len() > 50 * some.len() && !some.is_empty(), "{} of {}", some.len(), all.len());
    assert_eq!(some[0], all[0]);
    assert!(some.iter().all(|&turn| position.play(turn).is_ok()));
}
