//! The settings of self-play, which head its file.

use super::record::take;
use crate::batch::Shard;
use crate::rules::RuleSet;
use crate::storage::Header;

/// All that decides which games a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub variant: RuleSet,
    pub seed: u64,
    /// For each turn.
    pub nodes: u32,
    /// After which a game is cut off.
    pub turns: u16,
    /// The percentage of quiet positions in which a random step is played.
    pub slips: u8,
    /// The fingerprint of those that played.
    pub weights: u32,
    /// The men up to which positions have their exact value.
    pub table_men: u8,
    pub shard: Shard,
}

impl Settings {
    /// Keeps a game within the 16 bits of its length.
    pub const MAX_TURNS: u16 = 2000;

    /// The first thing in which two differ.
    pub(super) fn difference(&self, other: &Settings) -> Option<&'static str> {
        let comparisons = [
            ("--variant", self.variant == other.variant),
            ("--seed", self.seed == other.seed),
            ("--nodes", self.nodes == other.nodes),
            ("--turns", self.turns == other.turns),
            ("--slips", self.slips == other.slips),
            ("weights", self.weights == other.weights),
            ("tables", self.table_men == other.table_men),
            ("--shard", self.shard == other.shard),
        ];
        comparisons.into_iter().find(|&(_, is_same)| !is_same).map(|(name, _)| name)
    }

    /// Whether one game could be in the files of both.
    pub fn overlaps(&self, other: &Settings) -> bool {
        let are_apart = self.shard.count == other.shard.count && self.shard != other.shard;
        !are_apart && *self == Settings { shard: self.shard, table_men: self.table_men, ..*other }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let fields = [
            &Header::of(self.variant).rule_set[..],
            &self.seed.to_le_bytes(),
            &self.nodes.to_le_bytes(),
            &self.turns.to_le_bytes(),
            &[self.slips],
            &self.weights.to_le_bytes(),
            &[self.table_men],
            &(self.shard.number as u16).to_le_bytes(),
            &(self.shard.count as u16).to_le_bytes(),
        ];
        fields.concat()
    }

    pub(super) fn decode(mut bytes: &[u8]) -> Option<Settings> {
        let input = &mut bytes;
        let settings = Settings {
            variant: take(input).and_then(|name| {
                RuleSet::built_in().find(|&known| Header::of(known).rule_set == name)
            })?,
            seed: u64::from_le_bytes(take(input)?),
            nodes: u32::from_le_bytes(take(input)?),
            turns: u16::from_le_bytes(take(input)?),
            slips: u8::from_le_bytes(take(input)?),
            weights: u32::from_le_bytes(take(input)?),
            table_men: u8::from_le_bytes(take(input)?),
            shard: Shard {
                number: u16::from_le_bytes(take(input)?).into(),
                count: u16::from_le_bytes(take(input)?).into(),
            },
        };
        input.is_empty().then_some(settings)
    }
}
