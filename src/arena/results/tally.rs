//! Sorts games into their pairings and matches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::io::{self, BufRead};

use anyhow::{Context, Result};

use super::pairing::{Category, GameSummary, Pairing, RoundId, for_player};
use crate::arena::schedule::{GameSlot, MatchTags, checksum_tag, could_begin_game, games_in};
use crate::arena::statistics::SprtState;
use crate::batch::Shard;
use crate::notation::pgn::{NodeId, PgnError, Reader, Record};
use crate::rules::{Position, RuleSet};

/// The results of any games. `{}` writes them for people.
#[derive(Default)]
pub(crate) struct Tally {
    pairings: Vec<Pairing>,
    by_names: HashMap<(Category, [String; 2]), usize>,
    /// Our own matches, by their id.
    matches: BTreeMap<u64, MatchProgress>,
    /// Other games that wait for one from the same start with the colours swapped: their rounds,
    /// by pairing, start and whether the first player had Black.
    unpaired: HashMap<(usize, Position, bool), VecDeque<RoundId>>,
    pub(super) games: u64,
    /// Games of our matches that were seen again, and not counted.
    pub(super) duplicates: u64,
    /// Games without a result, which are not counted.
    pub(super) unfinished: u64,
}

/// A player's total against all others under one rule set.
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

    /// Games that are the same as an earlier one.
    pub(super) fn repeats(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.repeats).sum()
    }

    /// Counts the games in a PGN file. `untagged` is the rule set of those that name none.
    pub fn add_pgn(
        &mut self,
        input: impl io::Read,
        untagged: Option<RuleSet>,
        mut warn: impl FnMut(&PgnError),
        mut refuse: impl FnMut(anyhow::Error),
    ) {
        let mut input = io::BufReader::new(input);
        let is_journal = input.fill_buf().is_ok_and(could_begin_game);
        let mut reader = Reader::new(input, untagged.unwrap_or_default());
        while let Some(record) = reader.next() {
            // A match that was killed, or is still running, may have written half a game.
            if is_journal && reader.was_cut_short() {
                self.unfinished += 1;
                continue;
            }
            reader.warnings().iter().for_each(&mut warn);
            let added = record.map_err(Into::into).and_then(|record| {
                let is_known = !reader.was_rule_set_guessed()
                    || untagged == Some(record.position(NodeId::ROOT).rule_set());
                self.add(&record, is_known).with_context(|| format!("line {}", reader.first_line()))
            });
            added.unwrap_or_else(&mut refuse);
        }
    }

    pub(in crate::arena) fn add(&mut self, record: &Record, is_rule_set_known: bool) -> Result<()> {
        let Some(game) = GameSummary::of(record, is_rule_set_known) else {
            self.unfinished += 1;
            return Ok(());
        };
        match MatchTags::read(record)? {
            Some(tags) => self.add_scheduled(record, &game, &tags),
            None => self.add_other(&game),
        }
        Ok(())
    }

    fn add_scheduled(&mut self, record: &Record, game: &GameSummary, tags: &MatchTags) {
        let slot = tags.slot;
        let mut progress = self.matches.remove(&tags.id).unwrap_or_default();
        if progress.has(slot) {
            self.duplicates += 1;
        } else {
            for (name, side) in game.names.iter().zip(["White", "Black"]) {
                let checksum = record.tag(&checksum_tag(side)).map(str::to_owned);
                progress.checksums.entry(name.clone()).or_default().extend(checksum);
            }
            progress.enter(tags, for_player(game.white_points, slot.swapped), game.hash);
            let mut names = game.names.clone();
            names.rotate_left(slot.swapped.into());
            let find = || self.pairing_ref(game.category, names, slot.pairing);
            let PairingRef { index, reversed } =
                *progress.pairing_refs.entry(slot.pairing).or_insert_with(find);
            let round = RoundId::Scheduled { match_id: tags.id, round: slot.round };
            self.pairings[index].add(game, slot.swapped != reversed, round);
            self.games += 1;
        }
        self.matches.insert(tags.id, progress);
    }

    fn add_other(&mut self, game: &GameSummary) {
        let PairingRef { index, reversed } = self.pairing_ref(game.category, game.names.clone(), 0);
        let waiting = self.unpaired.get_mut(&(index, game.start, !reversed));
        let round = waiting.and_then(VecDeque::pop_front).unwrap_or_else(|| {
            let round = RoundId::Other(self.games);
            self.unpaired.entry((index, game.start, reversed)).or_default().push_back(round);
            round
        });
        self.pairings[index].add(game, reversed, round);
        self.games += 1;
    }

    fn pairing_ref(&mut self, category: Category, names: [String; 2], rank: u64) -> PairingRef {
        let mut sorted = names.clone();
        sorted.sort_unstable();
        let index = *self.by_names.entry((category, sorted)).or_insert(self.pairings.len());
        if index == self.pairings.len() {
            self.pairings.push(Pairing::new(category, names.clone(), rank));
        }
        PairingRef { index, reversed: self.pairings[index].names != names }
    }

    /// Those of the programs that have played under one name in a match.
    pub(in crate::arena) fn checksums(&self, id: u64, name: &str) -> impl Iterator<Item = &String> {
        self.progress(id).and_then(|progress| progress.checksums.get(name)).into_iter().flatten()
    }

    /// The players for which more than one program has played within a match.
    pub(super) fn changed_programs(&self) -> impl Iterator<Item = &str> {
        let players = self.matches.values().flat_map(|progress| &progress.checksums);
        players.filter(|(_, checksums)| checksums.len() > 1).map(|(name, _)| name.as_str())
    }

    pub(in crate::arena) fn progress(&self, id: u64) -> Option<&MatchProgress> {
        self.matches.get(&id)
    }

    /// The pairings by rule set and then in their match's order, each with the SPRT of a match of that pairing.
    pub(super) fn pairings(&self) -> Vec<(&Pairing, Option<SprtState>)> {
        let mut pairings: Vec<_> = self.pairings.iter().map(|pairing| (pairing, None)).collect();
        for progress in self.matches.values() {
            // A verdict belongs to its own games, and says nothing of others added to them.
            if let Some(pairing_ref) =
                progress.pairing_refs.get(&0).filter(|_| progress.sprt.is_some())
                && self.pairings[pairing_ref.index].games() == progress.played.len() as u64
            {
                pairings[pairing_ref.index].1 = progress.sprt;
            }
        }
        let categories = self.categories();
        pairings.sort_by_cached_key(|(pairing, _)| {
            (categories.iter().position(|&category| category == pairing.category), pairing.rank)
        });
        pairings
    }

    /// The rule sets in the order in which they were met.
    pub(super) fn categories(&self) -> Vec<Category> {
        let mut seen = HashSet::new();
        self.pairings.iter().map(|pairing| pairing.category).filter(|&c| seen.insert(c)).collect()
    }

    /// Every player under one rule set, the best share of the points first.
    pub(super) fn standings(&self, category: Category) -> Vec<Standing<'_>> {
        let mut standings = BTreeMap::new();
        for pairing in self.pairings.iter().filter(|pairing| pairing.category == category) {
            let [losses, draws, wins] = pairing.results();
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

/// Where a game is counted: a pairing's index, and whether it names the players the other way round.
#[derive(Clone, Copy)]
struct PairingRef {
    index: usize,
    reversed: bool,
}

/// A test is given up after this many rounds in a row of nothing but repeats, or after as many as
/// came before them if those are more.
const MAX_REPEATED_ROUNDS: u64 = 500;

/// Which games of one match have been seen.
#[derive(Default)]
pub(in crate::arena) struct MatchProgress {
    games: u64,
    pairings: u64,
    shards: u64,
    /// The first player's half-points in each game, and the game's hash.
    played: HashMap<GameSlot, (u8, u64)>,
    pairing_refs: BTreeMap<u64, PairingRef>,
    /// Those of the programs that have played under each name.
    checksums: BTreeMap<String, BTreeSet<String>>,
    sprt: Option<SprtState>,
    /// The rounds that the test has taken, those up to the last with a new game, and their hashes.
    tested_rounds: u64,
    fresh_rounds: u64,
    tested_games: HashSet<u64>,
}

impl MatchProgress {
    pub fn has(&self, slot: GameSlot) -> bool {
        self.played.contains_key(&slot)
    }

    fn enter(&mut self, tags: &MatchTags, points: u8, hash: u64) {
        self.games = self.games.max(tags.games);
        self.pairings = self.pairings.max(tags.pairings);
        self.shards = self.shards.max(tags.shard.count);
        self.sprt = self.sprt.or(tags.sprt.map(SprtState::new));
        self.played.insert(tags.slot, (points, hash));
        // The test takes pairs in the schedule's order. In the order of finishing, short games would
        // come first, and the verdict would depend on concurrency and on the order of files.
        while !self.is_test_over()
            && let Some(sprt) = &mut self.sprt
            && let next = (GameSlot { round: self.tested_rounds, pairing: 0, swapped: false })
            && let Some((&one, &other)) = self.played.get(&next).zip(self.played.get(&next.twin()))
        {
            let round =
                [one, other].map(|(points, hash)| self.tested_games.insert(hash).then_some(points));
            sprt.add(round);
            self.tested_rounds += 1;
            if round != [None; 2] {
                self.fresh_rounds = self.tested_rounds;
            }
        }
    }

    pub fn is_test_over(&self) -> bool {
        self.tested_rounds - self.fresh_rounds >= MAX_REPEATED_ROUNDS.max(self.fresh_rounds)
            || self.sprt.is_some_and(|sprt| sprt.verdict().is_some())
    }

    /// The shards that lack games, and how many each lacks. A match whose test is over lacks none.
    fn missing(&self) -> Vec<(Shard, u64)> {
        let shards = (0..self.shards).map(|round| Shard::of(round, self.shards));
        let mut missing: Vec<_> =
            shards.map(|s| (s, games_in(s, self.games) * self.pairings)).collect();
        for slot in self.played.keys() {
            missing[(slot.round % self.shards) as usize].1 -= 1;
        }
        missing.retain(|&(_, games)| games > 0 && !self.is_test_over());
        missing
    }
}
