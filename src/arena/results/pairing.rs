use std::collections::BTreeMap;

use crate::arena::forfeit::ForfeitKind;
use crate::arena::statistics::{Estimate, Pentanomial};

/// The games between two players, seen from the first. A game scores 0, 1 or 2 half-points.
#[derive(Default)]
pub(super) struct Pairing {
    pub names: [String; 2],
    /// Its place in the match's own order.
    pub rank: u64,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    pub pairs: Pentanomial,
    /// Those of `results` that are in no pair.
    pub singles: [u64; 3],
    /// Each player's losses off the board.
    pub forfeits: [BTreeMap<ForfeitKind, u64>; 2],
}

impl Pairing {
    /// Counts a game. `twin` is the score of the other game of its pair, if that came before.
    pub fn add(&mut self, points: u8, twin: Option<u8>, forfeit: Option<ForfeitKind>) {
        let points = usize::from(points);
        self.results[points] += 1;
        match twin.map(usize::from) {
            Some(twin) => {
                self.singles[twin] -= 1;
                self.pairs[points + twin] += 1;
            }
            None => self.singles[points] += 1,
        }
        if let Some(forfeit) = forfeit.filter(|_| points != 1) {
            *self.forfeits[points / 2].entry(forfeit).or_default() += 1;
        }
    }

    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::new(&self.pairs, &self.singles)
    }
}

/// Where a game is counted: a pairing's index, and whether it names the players the other way round.
#[derive(Clone, Copy)]
pub(super) struct PairingRef {
    pub index: usize,
    pub reversed: bool,
}

impl PairingRef {
    pub fn orient(self, points: u8) -> u8 {
        if self.reversed { 2 - points } else { points }
    }
}
