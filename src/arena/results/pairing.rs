use std::collections::BTreeMap;

use super::summary::{Category, GameSummary};
use crate::arena::forfeit::ForfeitKind;
use crate::arena::statistics::{Estimate, Pentanomial};

/// Losses, draws and wins: a game scores 0, 1 or 2 half-points.
pub(super) type Results = [u64; 3];

/// The games between two players under one rule set, seen from the first.
pub(super) struct Pairing {
    pub category: Category,
    pub names: [String; 2],
    /// Its place in the match's own order.
    pub rank: u64,
    /// With White, and with Black.
    pub by_colour: [Results; 2],
    pub pairs: Pentanomial,
    /// The games that are in no pair.
    singles: Results,
    /// Each player's losses off the board.
    pub forfeits: [BTreeMap<ForfeitKind, u64>; 2],
    pub endings: BTreeMap<String, u64>,
    pub lengths: Lengths,
    /// Games that are the same as an earlier one. They count, since engines do repeat games.
    pub repeats: u64,
}

/// In turns.
pub(super) struct Lengths {
    total: u64,
    pub shortest: u64,
    pub longest: u64,
}

impl Pairing {
    pub fn new(category: Category, names: [String; 2], rank: u64) -> Pairing {
        let (by_colour, pairs, singles, forfeits, endings, repeats) = Default::default();
        let lengths = Lengths { total: 0, shortest: u64::MAX, longest: 0 };
        Pairing {
            category,
            names,
            rank,
            by_colour,
            pairs,
            singles,
            forfeits,
            endings,
            lengths,
            repeats,
        }
    }

    /// Counts a game. `twin` is the score of the other game of its pair, if that came before.
    pub fn add(&mut self, game: &GameSummary, first_has_black: bool, twin: Option<u8>) {
        let points = usize::from(for_player(game.white_points, first_has_black));
        self.by_colour[usize::from(first_has_black)][points] += 1;
        match twin.map(usize::from) {
            Some(twin) => {
                self.singles[twin] -= 1;
                self.pairs[points + twin] += 1;
            }
            None => self.singles[points] += 1,
        }
        if let Some(forfeit) = game.forfeit.filter(|_| points != 1) {
            *self.forfeits[points / 2].entry(forfeit).or_default() += 1;
        }
        *self.endings.entry(game.ending.clone()).or_default() += 1;
        self.lengths.total += game.turns;
        self.lengths.shortest = self.lengths.shortest.min(game.turns);
        self.lengths.longest = self.lengths.longest.max(game.turns);
    }

    pub fn results(&self) -> Results {
        let [white, black] = self.by_colour;
        [0, 1, 2].map(|points| white[points] + black[points])
    }

    /// Those of White, whichever player that was.
    pub fn white_results(&self) -> Results {
        let [white, black] = self.by_colour;
        [0, 1, 2].map(|points| white[points] + black[2 - points])
    }

    pub fn games(&self) -> u64 {
        self.results().iter().sum()
    }

    pub fn mean_length(&self) -> f64 {
        self.lengths.total as f64 / self.games() as f64
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::new(&self.pairs, &self.singles)
    }
}

/// One player's half-points or, if `is_other`, the opponent's.
pub(super) fn for_player(points: u8, is_other: bool) -> u8 {
    if is_other { 2 - points } else { points }
}

/// Where a game is counted: a pairing's index, and whether it names the players the other way round.
#[derive(Clone, Copy)]
pub(super) struct PairingRef {
    pub index: usize,
    pub reversed: bool,
}
