use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

const MAX_SHARDS: u64 = 10_000;

/// One of several equal shares of a job: every `count`th item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };

    /// The shard, of `count`, that has the job's item at `index`.
    pub fn of(index: u64, count: u64) -> Shard {
        Shard { number: index % count + 1, count }
    }

    /// How many of the job's first `items` it has.
    pub fn share(self, items: u64) -> u64 {
        (items + self.count - self.number) / self.count
    }

    /// The index in the whole job of its own item at `index`.
    pub fn item(self, index: u64) -> u64 {
        index * self.count + self.number - 1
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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_shard_is_one_of_its_count(number in 0..5u64, count in 0..5u64) {
            let shard = format!("{number}/{count}").parse::<Shard>();
            prop_assert_eq!(shard.is_ok(), 0 < number && number <= count);
        }

        #[test]
        fn every_item_is_in_one_shard(index in 0..200u64, count in 1..12u64) {
            let shard = Shard::of(index, count);
            prop_assert_eq!(shard.item(shard.share(index)), index);
        }
    }
}
