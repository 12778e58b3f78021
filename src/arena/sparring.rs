//! Games between this engine's levels, inside the process: many times quicker than a match of weak
//! players, and the same for the same seed.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;

use super::plan::usual_quiet_turn_limit;
use super::referee::ADJUDICATION;
use crate::batch::SeededRng;
use crate::engine::Engine;
use crate::rules::{Game, Position, Side};
use crate::search::{Limits, Signals};
use crate::system::Platform;

struct Seeded(u64);

impl Platform for Seeded {
    fn random_seed(&self) -> u64 {
        self.0
    }
}

/// Two engines without tables.
pub(crate) struct Sparring {
    engines: [Engine; 2],
    nodes: u64,
    rng: SeededRng,
}

impl Sparring {
    /// A turn gets `nodes` on average. They vary by half, or full strength would repeat its games.
    pub fn new(levels: [usize; 2], nodes: u64, seed: u64) -> Result<Sparring> {
        let mut rng = SeededRng::new(seed);
        let mut engines = levels.map(|_| Engine::on(Seeded(rng.next_u64())));
        for (engine, level) in engines.iter_mut().zip(levels) {
            engine.set_hash(1 + (nodes >> 17).min(63) as usize)?;
            engine.set_level(level)?;
        }
        Ok(Sparring { engines, nodes, rng })
    }

    /// Plays to the end, or until a match would call it a draw. The first engine has `side`.
    pub fn play(&mut self, start: Position, side: Side) -> Game {
        self.engines.iter_mut().for_each(Engine::forget);
        let (mut game, limit) = (Game::new(start), usual_quiet_turn_limit(start.rules()));
        while game.outcome().is_none() && game.position().quiet_turns() < limit {
            let nodes = Some(self.nodes / 2 + self.rng.next_u64() % (self.nodes + 1));
            let engine = &mut self.engines[usize::from(game.position().side_to_move() != side)];
            let limits = Limits { nodes, ..Limits::default() };
            let decision = engine.search(&game, &limits, &Signals::new(), |_| {});
            game.push(decision.turn.expect("the game goes on"));
        }
        game
    }
}

/// What some games came to, for one player. `{}` gives their lengths and endings.
#[derive(Default)]
pub(crate) struct Scoresheet {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    lengths: Vec<usize>,
    endings: BTreeMap<String, u32>,
}

impl Scoresheet {
    /// The player had `side`.
    pub fn add(&mut self, game: &Game, side: Side) {
        let outcome = game.outcome();
        *match outcome.and_then(|outcome| outcome.winner) {
            None => &mut self.draws,
            Some(winner) if winner == side => &mut self.wins,
            Some(_) => &mut self.losses,
        } += 1;
        self.lengths.push(game.turns().len());
        let ending = outcome.map_or(ADJUDICATION.to_owned(), |outcome| outcome.ending.to_string());
        *self.endings.entry(ending).or_default() += 1;
    }

    /// The player's share of the points, in percent.
    pub fn percent(&self) -> f64 {
        50.0 * f64::from(2 * self.wins + self.draws) / self.lengths.len() as f64
    }
}

impl fmt::Display for Scoresheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lengths = || self.lengths.iter().copied();
        let mean = lengths().sum::<usize>() as f64 / self.lengths.len() as f64;
        let [shortest, longest] = [lengths().min(), lengths().max()].map(Option::unwrap_or_default);
        let endings = self.endings.iter().map(|(ending, count)| format!("{ending} {count}"));
        let endings = Vec::from_iter(endings).join(", ");
        write!(f, "Turns: {mean:.0} on average, from {shortest} to {longest}. Endings: {endings}")
    }
}
