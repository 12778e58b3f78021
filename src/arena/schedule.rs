//! Which games a match has. A round is one opening, which every pairing plays with both colours.

use std::fmt;

use crate::batch::Shard;

/// For each pairing.
pub(crate) const MAX_GAMES: u64 = 1_000_000;
pub(crate) const MAX_PLAYERS: usize = 64;

/// Every two players, or in a gauntlet the first player and each of the others.
pub(crate) fn pairings(players: usize, gauntlet: bool) -> Vec<[usize; 2]> {
    let firsts = 0..if gauntlet { 1 } else { players };
    firsts.flat_map(|first| (first + 1..players).map(move |second| [first, second])).collect()
}

/// A game's place in its match, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub round: u64,
    pub pairing: u64,
    /// Whether the pairing's first player has Black, as it has in the second game of a pair.
    pub swapped: bool,
}

impl Slot {
    /// The games of a round. With an odd number of games, the last opening is played once.
    pub fn all_in(round: u64, pairings: u64, games: u64) -> impl Iterator<Item = Slot> {
        let pair = move |pairing| [false, true].map(|swapped| Slot { round, pairing, swapped });
        (0..pairings).flat_map(pair).filter(move |slot| slot.number() < games)
    }

    /// Its place among the games of its own pairing.
    pub fn number(self) -> u64 {
        2 * self.round + u64::from(self.swapped)
    }

    /// The other game of the pair.
    pub fn twin(self) -> Slot {
        Slot { swapped: !self.swapped, ..self }
    }

    /// Reads what `{}` writes.
    pub fn parse(text: &str) -> Option<Slot> {
        let from_one = |text: &str| u64::from(text.parse::<u32>().ok()?).checked_sub(1);
        let (round, game) = text.split_once('.')?;
        let (round, game) = (from_one(round)?, from_one(game)?);
        Some(Slot { round, pairing: game / 2, swapped: game % 2 == 1 })
    }
}

/// The value of the `Round` tag: the round and the game within it, both from 1.
impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.round + 1, 2 * self.pairing + u64::from(self.swapped) + 1)
    }
}

/// A shard's share of one pairing's `games`. Shards divide the rounds, so as to keep pairs together.
pub(super) fn games_in(shard: Shard, games: u64) -> u64 {
    shard.share(games / 2) + shard.share(games.div_ceil(2))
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
            for slot in (0..games).flat_map(|round| Slot::all_in(round, 3, games)) {
                prop_assert_eq!(Slot::parse(&slot.to_string()), Some(slot));
                dealt[Shard::of(slot.round, count).number as usize - 1] += 1;
            }
            let promised = (1..=count).map(|number| 3 * games_in(Shard { number, count }, games));
            prop_assert_eq!(dealt, promised.collect::<Vec<_>>());
        }
    }
}
