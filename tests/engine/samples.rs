//! Seeded games to search.

use std::ops::RangeInclusive;

use alquerque_engine::{Game, Point, Position, RuleSet, Setup, Side, Variant};
use rand::prelude::*;

pub fn set_up(variant: impl Into<RuleSet>, fen: &str) -> Game {
    Game::new(Position::from_fen(variant, fen).unwrap())
}

/// The FEN without its counters.
pub fn men_and_marks(position: &Position) -> String {
    position.to_string().split(' ').take(3).collect::<Vec<_>>().join(" ")
}

pub fn has_marks(position: &Position) -> bool {
    !men_and_marks(position).ends_with(" -")
}

pub fn count_men(position: &Position) -> usize {
    position.to_string().split(' ').next().unwrap().matches(['w', 'b']).count()
}

/// The position that stands, as a set-up with these counters.
pub fn with_counters(game: &Game, quiet_turns: u32, move_number: u32) -> Game {
    let fen = format!("{} {quiet_turns} {move_number}", men_and_marks(game.position()));
    set_up(game.position().rule_set(), &fen)
}

/// The built-in rule sets that have [`endings`]. A herd has lost long before.
pub fn with_endings() -> impl Iterator<Item = Variant> {
    let has_endings =
        |rule_set: RuleSet| rule_set.fewest(Side::White).max(rule_set.fewest(Side::Black)) == 1;
    Variant::ALL.iter().copied().filter(move |&variant| has_endings(variant.into()))
}

/// Endless unfinished set-ups. Each is a few random turns past a scattering, which gives marks.
pub fn endings(
    rule_set: impl Into<RuleSet>,
    men: RangeInclusive<usize>,
) -> impl Iterator<Item = Game> {
    let rule_set = rule_set.into();
    let mut rng = StdRng::seed_from_u64(1283);
    let next = move || {
        let count = rng.random_range(men.clone());
        let mut game = scattering(rule_set, count, &mut rng);
        play_at_random(&mut game, rng.random_range(0..3), &mut rng);
        let is_fit = game.outcome().is_none() && men.contains(&count_men(game.position()));
        is_fit.then(|| with_counters(&game, 0, 1))
    };
    std::iter::repeat_with(next).flatten()
}

/// Endless unfinished games of random turns from the start.
pub fn middle_games(variant: impl Into<RuleSet>) -> impl Iterator<Item = Game> {
    let (start, mut rng) = (Position::start(variant), StdRng::seed_from_u64(1283));
    let next = move || {
        let mut game = Game::new(start);
        play_at_random(&mut game, rng.random_range(4..24), &mut rng);
        game
    };
    std::iter::repeat_with(next).filter(|game| game.outcome().is_none())
}

pub fn play_at_random(game: &mut Game, turns: u32, rng: &mut StdRng) {
    for _ in 0..turns {
        if game.outcome().is_none() {
            game.play(*game.position().turns().choose(rng).unwrap()).unwrap();
        }
    }
}

/// The men keep to the 25 points nearest a corner, so that they meet on a large board too.
fn scattering(rule_set: RuleSet, count: usize, rng: &mut StdRng) -> Game {
    let top = rule_set.points().map(Point::rank).max().unwrap();
    let mut points: Vec<Point> = rule_set.points().collect();
    points.sort_by_key(|point| point.file().max(top - point.rank()));
    points.truncate(25);
    points.sort_by_key(|point| (top - point.rank(), point.file()));
    let (mut setup, white) = (Setup::default(), rng.random_range(1..count));
    for (man, index) in rand::seq::index::sample(rng, points.len(), count).into_iter().enumerate() {
        setup.men.insert(points[index], if man < white { Side::White } else { Side::Black });
    }
    setup.side_to_move = if rng.random() { Side::White } else { Side::Black };
    Game::new(setup.validate(rule_set).unwrap())
}
