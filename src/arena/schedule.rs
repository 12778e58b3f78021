//! Which games a match has. A round is one opening, which every pairing plays with both colours.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

/// For each pairing.
pub(crate) const MAX_GAMES: u64 = 1_000_000;
pub(crate) const MAX_PLAYERS: usize = 64;
const MAX_SHARDS: u64 = 10_000;

/// Every two players, or in a gauntlet the first player and each of the others.
pub(crate) fn pairings(players: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { players };
    firsts.flat_map(|first| (first + 1..players).map(move |second| [first, second])).collect()
}

/// A game's place in its match, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixture {
    pub round: u64,
    pub pairing: u64,
    /// Whether the pairing's first player has Black, as it has in the second game of a pair.
    pub swapped: bool,
}

impl Fixture {
    /// The games of a round. With an odd number of games, the last opening is played once.
    pub fn all_in(round: u64, pairings: u64, games: u64) -> impl Iterator<Item = Fixture> {
        let pair = move |pairing| [false, true].map(|swapped| Fixture { round, pairing, swapped });
        (0..pairings).flat_map(pair).filter(move |fixture| fixture.number() < games)
    }

    /// Its place among the games of its own pairing.
    pub fn number(self) -> u64 {
        2 * self.round + u64::from(self.swapped)
    }

    /// The other game of the pair.
    pub fn twin(self) -> Fixture {
        Fixture { swapped: !self.swapped, ..self }
    }

    /// Reads what `{}` writes.
    pub fn parse(text: &str) -> Option<Fixture> {
        let from_one = |text: &str| u64::from(text.parse::<u32>().ok()?).checked_sub(1);
        let (round, game) = text.split_once('.')?;
        let (round, game) = (from_one(round)?, from_one(game)?);
        Some(Fixture { round, pairing: game / 2, swapped: game % 2 == 1 })
    }
}

/// The value of the `Round` tag: the round and the game within it, both from 1.
impl fmt::Display for Fixture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.round + 1, 2 * self.pairing + u64::from(self.swapped) + 1)
    }
}

/// One of several equal shares of a match: every `count`th round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };

    pub(super) fn of(round: u64, count: u64) -> Shard {
        Shard { number: round % count + 1, count }
    }

    /// Its share of one pairing's `games`.
    pub(super) fn share(self, games: u64) -> u64 {
        let (laps, rest) = (games / (2 * self.count), games % (2 * self.count));
        2 * laps + rest.saturating_sub(2 * (self.number - 1)).min(2)
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Shard> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS)
            .with_context(|| format!("write I/N, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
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
            for fixture in (0..games).flat_map(|round| Fixture::all_in(round, 3, games)) {
                prop_assert_eq!(Fixture::parse(&fixture.to_string()), Some(fixture));
                dealt[Shard::of(fixture.round, count).number as usize - 1] += 1;
            }
            let promised = (1..=count).map(|number| 3 * Shard { number, count }.share(games));
            prop_assert_eq!(dealt, promised.collect::<Vec<_>>());
        }

        #[test]
        fn a_shard_is_one_of_its_count(number in 0..5u64, count in 0..5u64) {
            let shard = format!("{number}/{count}").parse::<Shard>();
            prop_assert_eq!(shard.is_ok(), 0 < number && number <= count);
        }
    }
}
