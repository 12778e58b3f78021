//! Which games of one match have been seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::pairing::PairingRef;
use crate::arena::match_tags::MatchTags;
use crate::arena::schedule::{Slot, games_in};
use crate::arena::statistics::SprtState;
use crate::batch::Shard;

const PAGE_ROUNDS: u64 = 64;

pub(crate) struct MatchProgress {
    games: u64,
    pairings: u64,
    shards: u64,
    /// The first player's half-points in each game, by pairing and page of rounds.
    pages: HashMap<(u64, u64), [[Option<u8>; 2]; PAGE_ROUNDS as usize]>,
    pub(super) entered: u64,
    pub(super) pairing_refs: BTreeMap<u64, PairingRef>,
    /// Those of the programs that have played under each name.
    pub(super) checksums: BTreeMap<String, BTreeSet<String>>,
    pub(super) sprt: Option<SprtState>,
}

impl MatchProgress {
    pub(super) fn new(tags: &MatchTags) -> MatchProgress {
        let (pages, pairing_refs, checksums) = Default::default();
        MatchProgress {
            games: 0,
            pairings: 0,
            shards: 0,
            entered: 0,
            pages,
            pairing_refs,
            checksums,
            sprt: tags.sprt.map(SprtState::new),
        }
    }

    /// The half-points of the pairing's first player, if the game has been seen.
    pub(in crate::arena) fn points(&self, slot: Slot) -> Option<u8> {
        let page = self.pages.get(&(slot.pairing, slot.round / PAGE_ROUNDS))?;
        page[(slot.round % PAGE_ROUNDS) as usize][usize::from(slot.swapped)]
    }

    pub(super) fn enter(&mut self, tags: &MatchTags, points: u8) {
        self.games = self.games.max(tags.games);
        self.pairings = self.pairings.max(tags.pairings);
        self.shards = self.shards.max(tags.shard.count);
        let Slot { round, pairing, swapped } = tags.slot;
        let page = self.pages.entry((pairing, round / PAGE_ROUNDS)).or_insert([[None; 2]; _]);
        page[(round % PAGE_ROUNDS) as usize][usize::from(swapped)] = Some(points);
        self.entered += 1;
        self.advance_test();
    }

    /// The test takes pairs in the schedule's order. In the order of finishing, short games would
    /// come first, and the verdict would depend on concurrency and on the order of files.
    fn advance_test(&mut self) {
        let Some(mut sprt) = self.sprt else { return };
        while sprt.verdict().is_none() {
            let next = Slot { round: sprt.pairs(), pairing: 0, swapped: false };
            let Some((one, other)) = self.points(next).zip(self.points(next.twin())) else { break };
            sprt.add(one + other);
        }
        self.sprt = Some(sprt);
    }

    pub fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict().is_some())
    }

    /// The shards that lack games, and how many each lacks. A decided match lacks none.
    pub(super) fn missing(&self) -> Vec<(Shard, u64)> {
        if self.is_decided() {
            return Vec::new();
        }
        let shards = (0..self.shards).map(|round| Shard::of(round, self.shards));
        let mut missing: Vec<_> =
            shards.map(|s| (s, games_in(s, self.games) * self.pairings)).collect();
        for (&(_, page), rounds) in &self.pages {
            for (round, games) in (page * PAGE_ROUNDS..).zip(rounds) {
                missing[(round % self.shards) as usize].1 -= games.iter().flatten().count() as u64;
            }
        }
        missing.retain(|&(_, games)| games > 0);
        missing
    }
}
