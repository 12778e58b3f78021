//! The settings of self-play, which head its file.

use super::record::take;
use crate::batch::Shard;
use crate::rules::RuleSet;
use crate::storage::Header;

/// Those of the fields of fixed size.
const FIELD_BYTES: usize = 32;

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
            ("rules of --variant", self.variant == other.variant),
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

    /// From version 2 the rule set's file follows, so that the games open without it.
    pub(super) fn encode(&self) -> Vec<u8> {
        let header = Header::of(self.variant);
        let rules = if header.version > 1 { self.variant.to_toml() } else { String::new() };
        let fields = [
            &header.rule_set[..],
            &self.seed.to_le_bytes(),
            &self.nodes.to_le_bytes(),
            &self.turns.to_le_bytes(),
            &[self.slips],
            &self.weights.to_le_bytes(),
            &[self.table_men],
            &(self.shard.number as u16).to_le_bytes(),
            &(self.shard.count as u16).to_le_bytes(),
            rules.as_bytes(),
        ];
        fields.concat()
    }

    pub(super) fn decode(version: u16, bytes: &[u8]) -> Option<Settings> {
        let (mut fields, rules) = bytes.split_at_checked(FIELD_BYTES)?;
        let input = &mut fields;
        let header = Header { version, rule_set: take(input)? };
        let variant = match version {
            1 => header.built_in().filter(|_| rules.is_empty()),
            _ => RuleSet::from_toml(str::from_utf8(rules).ok()?).ok(),
        };
        let settings = Settings {
            variant: variant.filter(|&variant| header.is_for(variant))?,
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
