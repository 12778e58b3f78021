//! What an episode keeps of its past.
//!
//! With thousands of games, each write to a `Game` misses the cache, and that took half of a step's
//! time. So a turn touches only the few bytes here, and the `Game` catches up when it is asked for.

use std::ops::Range;

use alquerque_engine::{Game, PartialTurn, Position, Side};

use crate::arrays::Points;

pub struct Past {
    /// Every action, in two parts.
    older: Vec<u8>,
    latest: [u8; 32],
    latest_len: usize,
    /// A Bloom filter of each `key` since the game last began anew.
    seen: [u64; 8],
    /// A hash of the side to move, and of how the men have moved since then.
    key: u64,
    game: Box<Game>,
    /// What `game` has yet to hear of: where it begins anew, and then the actions of steps.
    anew: Option<Position>,
    steps: Range<usize>,
}

impl Past {
    pub fn new(start: Position) -> Past {
        let (older, latest, latest_len, seen, key, anew, steps) = Default::default();
        let game = Box::new(Game::new(start));
        let mut past = Past { older, latest, latest_len, seen, key, game, anew, steps };
        past.restart(start);
        past
    }

    pub fn restart(&mut self, start: Position) {
        self.older.clear();
        self.latest_len = 0;
        self.begin_anew(start);
    }

    pub fn actions(&self) -> impl Iterator<Item = u8> {
        self.older.iter().chain(&self.latest[..self.latest_len]).copied()
    }

    pub fn add_action(&mut self, action: u8) {
        if self.latest_len == self.latest.len() {
            self.flush();
        }
        self.latest[self.latest_len] = action;
        self.latest_len += 1;
    }

    /// The actions so far have led to `position`, and nothing before it matters to the game's end.
    pub fn begin_anew(&mut self, position: Position) {
        (self.anew, self.steps) = (Some(position), self.len()..self.len());
        (self.seen, self.key) = Default::default();
        self.see();
    }

    /// The last two actions were a step between these points. Returns whether the position may
    /// have stood before.
    pub fn add_step(&mut self, mover: Side, [from, to]: [usize; 2]) -> bool {
        let man = |point| scramble(2 + 2 * point as u64 + mover as u64);
        self.key ^= man(from) ^ man(to) ^ scramble(1);
        self.steps.end = self.len();
        self.see()
    }

    /// The game since it last began anew, up to its last whole turn.
    pub fn game(&mut self, points: &Points) -> &Game {
        if let Some(position) = self.anew.take() {
            self.game.restart(position);
        }
        self.flush();
        for step in self.older[self.steps.clone()].chunks(2) {
            let mut partial = PartialTurn::new(*self.game.position());
            let entered = step.iter().try_for_each(|&at| partial.enter(points.all[at as usize]));
            self.game.push(entered.ok().and(partial.turn()).expect("the step was legal"));
        }
        self.steps.start = self.steps.end;
        &self.game
    }

    fn len(&self) -> usize {
        self.older.len() + self.latest_len
    }

    fn flush(&mut self) {
        self.older.extend(&self.latest[..self.latest_len]);
        self.latest_len = 0;
    }

    /// Adds the key to the filter, and returns whether it may have been there.
    fn see(&mut self) -> bool {
        let mut was_there = true;
        for shift in [0, 20, 40] {
            let place = (self.key >> shift) as usize;
            let (word, bit) = (&mut self.seen[place / 64 % 8], 1 << (place % 64));
            was_there &= *word & bit != 0;
            *word |= bit;
        }
        was_there
    }
}

fn scramble(number: u64) -> u64 {
    let fold = |word: u64| {
        let product = word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ product >> 32
    };
    fold(fold(number))
}
