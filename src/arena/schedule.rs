//! Which games a match has, and the tags that say which of them a record is. A round is one opening,
//! which every pairing plays with both colours.

use std::fmt;

use anyhow::{Context, Result, ensure};

use super::statistics::Sprt;
use crate::batch::Shard;
use crate::notation::Excerpt;
use crate::notation::pgn::Record;

/// For each pairing.
pub(crate) const MAX_GAMES: u64 = 1_000_000;
pub(crate) const MAX_PLAYERS: usize = 64;

/// Every two players, or in a gauntlet the first player and each of the others.
pub(crate) fn pairings(players: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { players };
    firsts.flat_map(|first| (first + 1..players).map(move |second| [first, second])).collect()
}

/// A game's place in its match, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GameSlot {
    pub round: u64,
    pub pairing: u64,
    /// Whether the pairing's first player has Black, as it has in the second game of a pair.
    pub swapped: bool,
}

impl GameSlot {
    /// The games of a round. With an odd number of games, the last opening is played once.
    pub fn all_in(round: u64, pairings: u64, games: u64) -> impl Iterator<Item = GameSlot> {
        let pair = move |pairing| [false, true].map(|swapped| GameSlot { round, pairing, swapped });
        (0..pairings).flat_map(pair).filter(move |slot| slot.number() < games)
    }

    /// Its place among the games of its own pairing.
    pub fn number(self) -> u64 {
        2 * self.round + u64::from(self.swapped)
    }

    /// The other game of the pair.
    pub fn twin(self) -> GameSlot {
        GameSlot { swapped: !self.swapped, ..self }
    }

    /// Reads what `{}` writes.
    pub fn parse(text: &str) -> Option<GameSlot> {
        let from_one = |text: &str| u64::from(text.parse::<u32>().ok()?).checked_sub(1);
        let (round, game) = text.split_once('.')?;
        let (round, game) = (from_one(round)?, from_one(game)?);
        Some(GameSlot { round, pairing: game / 2, swapped: game % 2 == 1 })
    }
}

/// The value of the `Round` tag: the round and the game within it, both from 1.
impl fmt::Display for GameSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.round + 1, 2 * self.pairing + u64::from(self.swapped) + 1)
    }
}

/// A shard's share of one pairing's `games`. Shards divide the rounds, so as to keep pairs together.
pub(super) fn games_in(shard: Shard, games: u64) -> u64 {
    shard.share(games / 2) + shard.share(games.div_ceil(2))
}

/// Goes up when these tags, the schedule or the generated openings change.
const FORMAT: &str = "1";
/// The value of the `Event` tag.
const EVENT: &str = "alquerque-engine match";

/// Whether `text` begins as a game of a match does, as far as it goes.
pub(super) fn could_begin_game(text: &[u8]) -> bool {
    format!("[Event \"{EVENT}\"]").bytes().zip(text).all(|(expected, &byte)| expected == byte)
}

/// The tag that tells one build of a side's program from another.
pub(super) fn checksum_tag(side: &str) -> String {
    format!("{side}Checksum")
}

/// The tags that tie a game to its place in a match, so that files can be resumed and merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MatchTags {
    /// A fingerprint of all that decides how the games are played.
    pub id: u64,
    /// For each pairing.
    pub games: u64,
    pub pairings: u64,
    pub shard: Shard,
    pub sprt: Option<Sprt>,
    pub slot: GameSlot,
}

impl MatchTags {
    pub fn write(&self, record: &mut Record) {
        record.set_tag("Event", EVENT);
        record.set_tag("Round", self.slot);
        record.set_tag("MatchFormat", FORMAT);
        record.set_tag("MatchId", format_args!("{:016x}", self.id));
        record.set_tag("MatchGames", self.games);
        record.set_tag("MatchPairings", self.pairings);
        record.set_tag("MatchShard", self.shard);
        if let Some(sprt) = self.sprt {
            record.set_tag("MatchSprt", sprt);
        }
    }

    /// `None` for a game that no match of ours played.
    pub fn read(record: &Record) -> Result<Option<MatchTags>> {
        let Some(format) = record.tag("MatchFormat") else { return Ok(None) };
        ensure!(format == FORMAT, "match format {} needs a later version", Excerpt::of(format));
        let up_to = |most| move |text: &str| text.parse().ok().filter(|n| (1..=most).contains(n));
        let games = tag(record, "MatchGames", up_to(MAX_GAMES))?;
        let pairings = tag(record, "MatchPairings", up_to(MAX_PLAYERS.pow(2) as u64))?;
        let in_match = |slot: &GameSlot| slot.number() < games && slot.pairing < pairings;
        let sprt =
            record.tag("MatchSprt").map(|_| tag(record, "MatchSprt", |text| text.parse().ok()));
        Ok(Some(MatchTags {
            id: tag(record, "MatchId", |text| u64::from_str_radix(text, 16).ok())?,
            games,
            pairings,
            shard: tag(record, "MatchShard", |text| text.parse().ok())?,
            sprt: sprt.transpose()?,
            slot: tag(record, "Round", |text| GameSlot::parse(text).filter(in_match))?,
        }))
    }
}

fn tag<T>(record: &Record, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
    let text =
        record.tag(name).with_context(|| format!("this game of a match has no {name} tag"))?;
    parse(text)
        .with_context(|| format!("the {name} tag of a match cannot be {}", Excerpt::of(text)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_gauntlet_is_the_first_player_s_part_of_a_round_robin() {
        assert_eq!(pairings(3, false), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(pairings(3, true), [[0, 1], [0, 2]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn shards_get_the_share_they_are_promised(games in 1..200u64, count in 1..12u64) {
            let mut dealt = vec![0; count as usize];
            for slot in (0..games).flat_map(|round| GameSlot::all_in(round, 3, games)) {
                prop_assert_eq!(GameSlot::parse(&slot.to_string()), Some(slot));
                dealt[Shard::of(slot.round, count).number as usize - 1] += 1;
            }
            let promised = (1..=count).map(|number| 3 * games_in(Shard { number, count }, games));
            prop_assert_eq!(dealt, promised.collect::<Vec<_>>());
        }
    }
}
