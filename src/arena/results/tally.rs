use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead};

use anyhow::{Context, Result};

use super::pairing::{Pairing, PairingRef};
use super::progress::MatchProgress;
use crate::arena::forfeit::ForfeitKind;
use crate::arena::match_tags::{MatchTags, could_begin_game};
use crate::arena::statistics::SprtState;
use crate::batch::Shard;
use crate::notation::decoded;
use crate::notation::pgn::{GameResult, Reader, Record, one_line};
use crate::rules::{Position, RuleSet, Side};

/// The results of any games. `{}` writes them for people.
#[derive(Default)]
pub(crate) struct Tally {
    pairings: Vec<Pairing>,
    by_names: HashMap<[String; 2], usize>,
    /// Our own matches, by their id.
    matches: BTreeMap<u64, MatchProgress>,
    /// Other games that wait for one from the same start with the colours swapped: their scores,
    /// by pairing, start and whether the first player had Black.
    unpaired: HashMap<(usize, Position, bool), VecDeque<u8>>,
    /// Hashes of those other games, which have no place in a schedule to know them by.
    hashes: HashSet<u64>,
    hasher: RandomState,
    pub(super) games: u64,
    /// Games of our matches that were seen again, and not counted.
    pub(super) duplicates: u64,
    /// Other games that are the same as an earlier one. They count, since engines do repeat games.
    pub(super) repeats: u64,
    /// Games without a result, which are not counted.
    pub(super) unfinished: u64,
}

/// A player's total against all others.
pub(super) struct Standing<'a> {
    pub name: &'a str,
    pub games: u64,
    pub points: f64,
}

impl Tally {
    /// The games counted.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether no game has been met, finished or not.
    pub fn is_empty(&self) -> bool {
        self.games + self.unfinished == 0
    }

    /// Counts the games in a PGN file.
    pub fn add_pgn(&mut self, input: impl io::Read) -> Result<()> {
        let mut input = decoded(input);
        let is_journal = could_begin_game(input.fill_buf()?);
        let mut reader = Reader::new(input, RuleSet::default());
        while let Some(record) = reader.next() {
            // A match that was killed, or is still running, may have written half a game.
            if is_journal && reader.was_cut_short() {
                self.unfinished += 1;
            } else {
                self.add(&record?).with_context(|| format!("line {}", reader.first_line()))?;
            }
        }
        Ok(())
    }

    pub(in crate::arena) fn add(&mut self, record: &Record) -> Result<()> {
        let white_points = match record.result {
            GameResult::Win(Side::White) => 2,
            GameResult::Draw => 1,
            GameResult::Win(Side::Black) => 0,
            GameResult::Unknown => {
                self.unfinished += 1;
                return Ok(());
            }
        };
        let names = ["White", "Black"].map(|side| one_line(record.tag(side).unwrap_or("?")));
        match MatchTags::read(record)? {
            Some(tags) => self.add_scheduled(record, names, white_points, &tags),
            None => self.add_other(record, names, white_points),
        }
        Ok(())
    }

    fn add_scheduled(
        &mut self,
        record: &Record,
        mut names: [String; 2],
        mut points: u8,
        tags: &MatchTags,
    ) {
        let slot = tags.slot;
        let mut progress =
            self.matches.remove(&tags.id).unwrap_or_else(|| MatchProgress::new(tags));
        if progress.points(slot).is_some() {
            self.duplicates += 1;
        } else {
            if slot.swapped {
                names.reverse();
                points = 2 - points;
            }
            progress.enter(tags, points);
            let pairing_ref = progress.pairing_refs.entry(slot.pairing);
            let pairing_ref = *pairing_ref.or_insert_with(|| self.pairing_ref(names, slot.pairing));
            let twin = progress.points(slot.twin()).map(|twin| pairing_ref.orient(twin));
            self.pairings[pairing_ref.index].add(
                pairing_ref.orient(points),
                twin,
                ForfeitKind::of(record),
            );
            self.games += 1;
        }
        self.matches.insert(tags.id, progress);
    }

    fn add_other(&mut self, record: &Record, names: [String; 2], white_points: u8) {
        let game = record.game();
        let start = *game.start();
        let hash = self.hasher.hash_one((&names, start, game.turns()));
        self.repeats += u64::from(!game.turns().is_empty() && !self.hashes.insert(hash));
        let pairing_ref @ PairingRef { index, reversed } = self.pairing_ref(names, 0);
        let points = pairing_ref.orient(white_points);
        let twin = self.unpaired.get_mut(&(index, start, !reversed)).and_then(VecDeque::pop_front);
        if twin.is_none() {
            self.unpaired.entry((index, start, reversed)).or_default().push_back(points);
        }
        self.pairings[index].add(points, twin, ForfeitKind::of(record));
        self.games += 1;
    }

    fn pairing_ref(&mut self, names: [String; 2], rank: u64) -> PairingRef {
        let mut sorted = names.clone();
        sorted.sort_unstable();
        let index = *self.by_names.entry(sorted).or_insert(self.pairings.len());
        if index == self.pairings.len() {
            self.pairings.push(Pairing { names: names.clone(), rank, ..Pairing::default() });
        }
        PairingRef { index, reversed: self.pairings[index].names != names }
    }

    pub(in crate::arena) fn progress(&self, id: u64) -> Option<&MatchProgress> {
        self.matches.get(&id)
    }

    /// The pairings in their match's order, each with the SPRT of a match of that pairing.
    pub(super) fn pairings(&self) -> Vec<(&Pairing, Option<SprtState>)> {
        let mut pairings: Vec<_> = self.pairings.iter().map(|pairing| (pairing, None)).collect();
        for progress in self.matches.values() {
            // A verdict belongs to its own games, and says nothing of others added to them.
            if let Some(pairing_ref) =
                progress.pairing_refs.get(&0).filter(|_| progress.sprt.is_some())
                && self.pairings[pairing_ref.index].games() == progress.entered
            {
                pairings[pairing_ref.index].1 = progress.sprt;
            }
        }
        pairings.sort_by_key(|(pairing, _)| pairing.rank);
        pairings
    }

    /// Every player, the best share of the points first.
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings = BTreeMap::new();
        for pairing in &self.pairings {
            let [losses, draws, wins] = pairing.results;
            for (name, wins) in pairing.names.iter().zip([wins, losses]) {
                let standing =
                    standings.entry(name).or_insert(Standing { name, games: 0, points: 0.0 });
                standing.games += pairing.games();
                standing.points += wins as f64 + draws as f64 / 2.0;
            }
        }
        let mut standings: Vec<_> = standings.into_values().collect();
        standings
            .sort_by(|a, b| (b.points / b.games as f64).total_cmp(&(a.points / a.games as f64)));
        standings
    }

    /// For each shard that lacks games: its match's id, the shard, and how many.
    pub(super) fn missing(&self) -> impl Iterator<Item = (u64, Shard, u64)> {
        self.matches.iter().flat_map(|(&id, progress)| {
            progress.missing().into_iter().map(move |(shard, games)| (id, shard, games))
        })
    }
}
