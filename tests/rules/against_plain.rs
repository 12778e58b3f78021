//! The fast generator, held against the plain one.

use std::collections::{BTreeSet, HashSet};

use alquerque_engine::{Game, PartialTurn, Position};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::plain::{Plain, name};
use crate::strategies::{position, seeded, set_ups};

/// Compares the turns, their spellings, each of their routes and the positions they lead to.
fn compare(fast: &Position, plain: &Plain) {
    assert_eq!(fast.to_string(), plain.to_string());
    let mut turns: Vec<_> = fast.turns().into_iter().map(|turn| (turn.to_string(), turn)).collect();
    turns.sort_by(|a, b| a.0.cmp(&b.0));
    let mut expected = plain.turns();
    expected.sort_by(|a, b| a.routes[0].cmp(&b.routes[0]));
    let spellings: Vec<_> = turns.iter().map(|(spelling, _)| spelling).collect();
    assert_eq!(spellings, expected.iter().map(|turn| &turn.routes[0]).collect::<Vec<_>>());
    assert_eq!(fast.perft(1), turns.len() as u64);

    for ((_, turn), expected) in turns.into_iter().zip(expected) {
        for route in &expected.routes {
            assert_eq!(fast.parse_turn(route), Ok(turn));
        }
        assert_eq!(fast.parse_turn(&format!("{turn:#}")), Ok(turn));
        // Equal values, not only equal text: repetition is judged by comparing positions.
        assert_eq!(fast.play(turn), Ok(position(&expected.after)));
    }
}

fn plain_perft(plain: &Plain, depth: u32) -> u64 {
    match depth {
        0 => 1,
        _ => plain.turns().iter().map(|turn| plain_perft(&turn.after, depth - 1)).sum(),
    }
}

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn set_ups_have_the_same_turns(plain in set_ups()) {
        compare(&position(&plain), &plain);
    }

    #[test]
    fn a_game_goes_on_only_while_there_is_a_turn(mut plain in set_ups()) {
        (plain.quiet_turns, plain.move_number) = (0, 1);
        prop_assert_eq!(Game::new(position(&plain)).outcome().is_some(), plain.turns().is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn games_take_the_same_course(mut plain in set_ups(), choices in any::<[Index; 30]>()) {
        let mut fast = position(&plain);
        for choice in choices {
            compare(&fast, &plain);
            let mut turns = plain.turns();
            if turns.is_empty() {
                break;
            }
            let turn = turns.swap_remove(choice.index(turns.len()));
            fast = fast.play(fast.parse_turn(choice.get::<String>(&turn.routes))?)?;
            plain = turn.after;
        }
    }

    #[test]
    fn perft_counts_the_same(plain in set_ups()) {
        let fast = position(&plain);
        for depth in (0..=5).take_while(|&depth| fast.perft(depth) < 5000) {
            prop_assert_eq!(fast.perft(depth), plain_perft(&plain, depth), "depth {}", depth);
        }
    }

    #[test]
    fn no_other_short_route_is_accepted(plain in set_ups()) {
        refuses_near_misses(&plain);
    }

    #[test]
    fn a_partial_turn_has_the_same_routes(plain in set_ups(), choices in any::<[Index; 12]>()) {
        enters_a_turn(&plain, choices);
    }
}

/// At each point, compares what may follow with the routes that begin in the same way.
fn enters_a_turn(plain: &Plain, choices: [Index; 12]) {
    let fast = position(plain);
    let mut routes = Vec::new();
    for turn in plain.turns() {
        let parsed = fast.parse_turn(&turn.routes[0]).unwrap();
        routes.extend(turn.routes.iter().map(|route| (route.replace(['x', '-', ','], ""), parsed)));
    }
    let (mut partial, mut entered) = (PartialTurn::new(fast), String::new());
    for choice in choices {
        routes.retain(|(route, _)| route.starts_with(&entered));
        let next = routes.iter().filter_map(|(route, _)| route[entered.len()..].get(..2));
        let next: Vec<_> = BTreeSet::from_iter(next).iter().map(|at| at.parse().unwrap()).collect();
        assert_eq!(partial.choices().collect::<Vec<_>>(), next, "after {entered}");
        for point in fast.rule_set().points() {
            assert_eq!(partial.allows(point), next.contains(&point));
            assert_eq!(partial.clone().enter(point).is_ok(), next.contains(&point));
        }
        let whole = routes.iter().find(|(route, _)| *route == entered).map(|&(_, turn)| turn);
        assert_eq!(partial.turn(), whole);
        let reached = fast.turns().into_iter().filter(|&turn| partial.leads_to(turn));
        let expected = routes.iter().map(|&(_, turn)| turn);
        assert_eq!(reached.collect::<HashSet<_>>(), expected.collect());
        if let Some(turn) = whole {
            let mover = fast.side_to_move();
            let men = fast.after(turn).setup().men.into_iter().filter(|&(_, side)| side != mover);
            assert!(partial.men(mover.opponent()).eq(men.map(|(point, _)| point)));
        }
        if next.is_empty() {
            break;
        }
        partial.enter(*choice.get(&next)).unwrap();
        entered += &choice.get(&next).to_string();
    }
}

/// Tries every pair of points, with and without a huff, and every point after a legal turn.
fn refuses_near_misses(plain: &Plain) {
    let fast = position(plain);
    let legal: BTreeSet<_> =
        plain.turns().iter().flat_map(|turn| &turn.routes).map(|route| bare(route)).collect();
    let extend = |beginning: String| {
        let points = plain.keys.points().into_iter().chain([(6, 6)]).map(name);
        points.chain([String::new()]).map(move |point| format!("{beginning}{point}"))
    };
    let men = plain.marked.iter().chain(plain.men.keys().take(2));
    let huffs = men.map(|&man| format!("x{}", name(man))).chain([String::new()]);
    for text in huffs.flat_map(extend).chain(legal.iter().take(50).cloned()).flat_map(extend) {
        assert_eq!(fast.parse_turn(&text).is_ok(), legal.contains(&text), "{text}");
    }
}

/// The protocol's spelling.
fn bare(route: &str) -> String {
    route[..1].to_owned() + &route[1..].replace(['x', '-', ','], "")
}

#[test]
fn the_set_ups_include_captures_with_several_routes() {
    let mut runner = TestRunner::new(seeded(1));
    let mut kinds = HashSet::new();
    for _ in 0..1500 {
        let plain = set_ups().new_tree(&mut runner).unwrap().current();
        if plain.turns().iter().any(|turn| turn.routes.len() > 1) {
            kinds.insert(plain.rule_set.variant().map_or("a user's", |variant| variant.name()));
        }
    }
    for kind in ["huffing", "forced", "forward", "codecup", "sholo-guti", "a user's"] {
        assert!(kinds.contains(kind), "{kind}");
    }
}
