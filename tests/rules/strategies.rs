//! Random set-ups, from nearly empty to full, with every kind of mark.

use std::rc::Rc;

use alquerque_engine::{Position, RuleSet, Variant};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rand::prelude::*;

use crate::boards::{built_in, random_rule_set};
use crate::plain::{Keys, Plain};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1283),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn variants() -> impl Strategy<Value = Variant> {
    select(Variant::ALL)
}

/// Half under built-in rule sets, and half under random boards and keys.
pub fn set_ups() -> impl Strategy<Value = Plain> {
    prop_oneof![
        set_ups_under(Variant::ALL),
        with_men(any::<u64>().prop_map(|seed| set_up(random_rule_set(seed), seed)))
    ]
}

pub fn set_ups_under(variants: &'static [Variant]) -> impl Strategy<Value = Plain> {
    with_men(
        (select(variants), any::<u64>())
            .prop_map(|(variant, seed)| set_up(built_in(variant), seed)),
    )
}

fn with_men(set_ups: impl Strategy<Value = Plain>) -> impl Strategy<Value = Plain> {
    set_ups.prop_filter("an empty board is invalid", |plain| {
        !plain.men.is_empty() || plain.in_hand != [0; 2]
    })
}

pub fn position(plain: &Plain) -> Position {
    Position::from_fen(plain.rule_set, &plain.to_string()).unwrap()
}

fn set_up((keys, rule_set): (Keys, RuleSet), seed: u64) -> Plain {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut plain = Plain {
        keys: Rc::new(keys),
        rule_set,
        men: Default::default(),
        in_hand: [0; 2],
        mover: if rng.random() { 'w' } else { 'b' },
        marked: Default::default(),
        bars: Default::default(),
        quiet_turns: rng.random_range(0..120),
        move_number: rng.random_range(1..120),
    };
    place_men(&mut plain, rng);
    if plain.keys.hands {
        // The built-in herds need many in hand, or they would have lost.
        let lacking = |side, fewest: usize| fewest.saturating_sub(plain.men_of(side).len());
        plain.in_hand = [('w', 0), ('b', 1)].map(|(side, index)| {
            let wanted = lacking(side, plain.keys.fewest[index]) + rng.random_range(0..3);
            wanted.min(24 - plain.men_of(side).len()) * usize::from(rng.random_bool(0.6))
        });
    }
    let mut men: Vec<_> = plain.men.clone().into_iter().collect();
    men.shuffle(rng);
    for (point, side) in men.into_iter().take(rng.random_range(0..8)) {
        let mut targets = plain.neighbours(point);
        if plain.keys.capture == "huffed" && side != plain.mover && rng.random_bool(0.8) {
            plain.marked.insert(point);
        }
        match plain.keys.steps {
            "forward" => targets.retain(|target| target.1 == point.1),
            "no-return" => plain.bars.retain(|man, _| plain.men[man] != side),
            _ => targets.clear(),
        }
        plain.bars.extend(targets.choose(rng).map(|&target| (point, target)));
    }
    plain
}

fn place_men(plain: &mut Plain, rng: &mut StdRng) {
    let points = plain.keys.points();
    let (density, share_of_mover) = (rng.random_range(0.05..1.0), rng.random_range(0.1..0.7));
    // Chains that loop need the points of one lattice kept clear, which chance seldom does.
    let lattice = rng.random_bool(0.3).then(|| (rng.random_range(0..2), rng.random_range(0..2)));
    for point in points.iter().copied() {
        let (chance, of_mover) = match lattice {
            None => (density, share_of_mover),
            Some(clear) if clear == (point.0 % 2, point.1 % 2) => (0.2, 1.0),
            Some(_) => (if points.len() <= 25 { 0.65 } else { 0.45 }, 0.0),
        };
        let side = if rng.random_bool(of_mover) { plain.mover } else { plain.enemy() };
        if rng.random_bool(chance) && plain.men_of(side).len() < 24 {
            plain.men.insert(point, side);
        }
    }
}
