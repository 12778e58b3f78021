//! The positions that led to the current one, for finding repetitions.

use super::key::Key;
use super::score::MAX_PLY;
use crate::rules::Game;

const FILTER_SIZE: usize = 2048;
/// The most of a game's positions that are remembered: more than any but an endless game can repeat.
const MAX_EARLIER: usize = 10_000;

pub(super) struct Path {
    /// The game's last positions, then the root, then the line being searched.
    keys: Vec<Key>,
    root_index: usize,
    /// Whether the line being searched can repeat itself into a draw. A search for the quickest win
    /// loses nothing if not, and its scores then hold on any path.
    pub counts_line: bool,
    /// How many keys fall in each class. Most positions find theirs empty and skip the scan.
    filter: [u16; FILTER_SIZE],
}

impl Path {
    /// The path up to and including the position that stands.
    pub fn of(game: &Game) -> Path {
        let earlier = if game.draws_by_repetition() { game.repeatable() } else { &[] };
        let recent = &earlier[earlier.len().saturating_sub(MAX_EARLIER)..];
        let keys = Vec::with_capacity(recent.len() + MAX_PLY + 1);
        let mut path =
            Path { keys, root_index: recent.len(), counts_line: true, filter: [0; FILTER_SIZE] };
        for position in recent.iter().chain([game.position()]) {
            path.push(Key::of(position.rules(), position.state()));
        }
        path
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key) {
        self.keys.push(key);
        self.filter[key.0 as usize % FILTER_SIZE] += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.filter[key.0 as usize % FILTER_SIZE] -= 1;
        }
    }

    /// Whether the next position, `key`, counts as drawn. Once is enough after the root, since
    /// what was best the first time is best again; the game itself must have seen it twice.
    #[inline(always)]
    pub fn repeats(&self, key: Key) -> bool {
        self.filter[key.0 as usize % FILTER_SIZE] != 0 && self.scan(key)
    }

    fn scan(&self, key: Key) -> bool {
        let same_side = self.keys.iter().enumerate().rev().skip(1).step_by(2);
        let counts = |index| self.counts_line || index <= self.root_index;
        let mut matches = same_side.filter(|&(index, &earlier)| earlier == key && counts(index));
        matches.next().is_some_and(|(index, _)| index > self.root_index || matches.next().is_some())
    }
}
