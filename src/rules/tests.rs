//! What the public interface does not reach. The rest is in `tests/rules`.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use rand::prelude::*;

use super::perft::Perft;
use super::{Continuations, Position, Route, Variant};
use crate::board::Bitboard;

/// The positions of some random games under each rule set.
fn positions() -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(1283);
    let mut positions = Vec::new();
    for &variant in Variant::ALL.iter().cycle().take(24) {
        let next = |last: &Position| last.turns().choose(&mut rng).map(|&turn| last.after(turn));
        positions.extend(std::iter::successors(Some(Position::start(variant)), next).take(60));
    }
    positions
}

/// Enters every turn point by point, as a GUI would, and returns the whole routes.
fn enter_all(position: &Position, prefix: &Route) -> Vec<Route> {
    let Continuations { huffs, points, complete } = position.continuations(prefix).unwrap();
    assert!(complete || (huffs | points).any(), "{prefix:?} is a dead end in {position:?}");
    for point in position.rules().grid.points & !points {
        let longer = Route { huff: prefix.huff, path: [&prefix.path[..], &[point]].concat() };
        assert!(position.continuations(&longer).is_err(), "{longer:?} in {position:?}");
    }
    if *prefix != Route::default() {
        assert_eq!(huffs, Bitboard::EMPTY);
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
        assert_eq!(position.variant.specialize_portably(work), position.perft(3), "{position:?}");
    }
}

#[test]
fn a_stopped_count_goes_no_deeper() {
    assert_eq!(Position::start(Variant::Huffing).perft_until(60, &AtomicBool::new(true)), 0);
}
