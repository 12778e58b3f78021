//! Random set-ups, from nearly empty to full, with every kind of mark.

use alquerque_engine::{Position, Variant};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rand::prelude::*;

use crate::plain::Plain;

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

pub fn set_ups() -> impl Strategy<Value = Plain> {
    let all = (variants(), any::<u64>()).prop_map(|(variant, seed)| set_up(variant, seed));
    all.prop_filter("an empty board is invalid", |plain| !plain.men.is_empty())
}

pub fn position(plain: &Plain) -> Position {
    Position::from_fen(plain.variant, &plain.to_string()).unwrap()
}

fn set_up(variant: Variant, seed: u64) -> Plain {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut plain = Plain {
        variant,
        men: Default::default(),
        mover: if rng.random() { 'w' } else { 'b' },
        marked: Default::default(),
        bars: Default::default(),
        quiet_turns: rng.random_range(0..120),
        move_number: rng.random_range(1..120),
    };
    place_men(&mut plain, rng);
    let mut men: Vec<_> = plain.men.clone().into_iter().collect();
    men.shuffle(rng);
    for (point, side) in men.into_iter().take(rng.random_range(0..8)) {
        let mut targets = plain.neighbours(point);
        match variant {
            Variant::Huffing if side != plain.mover => drop(plain.marked.insert(point)),
            Variant::Forward => targets.retain(|target| target.1 == point.1),
            Variant::CodeCup => plain.bars.retain(|man, _| plain.men[man] != side),
            _ => {}
        }
        if matches!(variant, Variant::Forward | Variant::CodeCup) {
            plain.bars.insert(point, *targets.choose(rng).unwrap());
        }
    }
    plain
}

fn place_men(plain: &mut Plain, rng: &mut StdRng) {
    let size = plain.size();
    let (density, share_of_mover) = (rng.random_range(0.05..1.0), rng.random_range(0.1..0.7));
    // Chains that loop need the points of one lattice kept clear, which chance seldom does.
    let lattice = rng.random_bool(0.3).then(|| (rng.random_range(0..2), rng.random_range(0..2)));
    for point in (0..size).flat_map(|file| (0..size).map(move |rank| (file, rank))) {
        let (chance, of_mover) = match lattice {
            None => (density, share_of_mover),
            Some(clear) if clear == (point.0 % 2, point.1 % 2) => (0.2, 1.0),
            Some(_) => (if size == 5 { 0.65 } else { 0.45 }, 0.0),
        };
        let side = if rng.random_bool(of_mover) { plain.mover } else { plain.enemy() };
        if rng.random_bool(chance) && plain.men_of(side).len() < 24 {
            plain.men.insert(point, side);
        }
    }
}
