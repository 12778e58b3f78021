//! One rule set's weights, and their file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Layers, Odds, Shape};
use crate::rules::{RuleSet, Variant};
use crate::storage::{Format, FormatError, take};

const FORMAT: Format = Format { magic: b"ALQWEIGH", noun: "a file of weights", latest_version: 3 };
/// The earlier ones hold a narrow network.
const WIDE_VERSION: u16 = 3;
/// Nothing longer is read, whatever the path names.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pub rule_set: RuleSet,
    pub odds: Odds,
    pub layers: Layers<i16>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights{place}: {cause}")]
pub(crate) struct WeightsError {
    place: String,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it is for a rule set that this program does not know")]
    UnknownRuleSet,
}

impl Weights {
    /// Those that expect no gain or loss anywhere.
    pub fn blank(rule_set: RuleSet) -> Weights {
        Weights {
            rule_set,
            odds: Odds { even: 150, spread: 60 },
            layers: Layers::zero(Shape::Narrow),
        }
    }

    /// Blank ones, if the rule set has no others.
    pub fn built_in(rule_set: RuleSet) -> Weights {
        let bytes: &[u8] = match rule_set.plays_as() {
            Some(Variant::Huffing) => include_bytes!("../../weights/huffing.weights"),
            Some(Variant::Forced) => include_bytes!("../../weights/forced.weights"),
            Some(Variant::Forward) => include_bytes!("../../weights/forward.weights"),
            Some(Variant::CodeCup) => include_bytes!("../../weights/codecup.weights"),
            Some(Variant::Optional) => include_bytes!("../../weights/optional.weights"),
            Some(Variant::SholoGuti) => include_bytes!("../../weights/sholo-guti.weights"),
            Some(Variant::LauKataKati) => include_bytes!("../../weights/lau-kata-kati.weights"),
            Some(Variant::DashGuti) => include_bytes!("../../weights/dash-guti.weights"),
            Some(Variant::Awithlaknannai) => include_bytes!("../../weights/awithlaknannai.weights"),
            _ => return Weights::blank(rule_set),
        };
        Weights { rule_set, ..Weights::decode(bytes).expect("a test reads the built-in weights") }
    }

    pub fn read(path: &Path) -> Result<Weights, WeightsError> {
        let read = || {
            // Opening a pipe would wait for a writer.
            if !path.metadata()?.is_file() {
                return Err(FormatError::Foreign(FORMAT.noun));
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let weights = read().map_err(Cause::Format).and_then(|bytes| Weights::decode(&bytes));
        weights.map_err(|cause| WeightsError { place: format!(" in {path:?}"), cause })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        Weights::decode(bytes).map_err(|cause| WeightsError { place: String::new(), cause })
    }

    /// Tells one network from another, whatever its odds.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.layer_bytes().collect::<Vec<u8>>())
    }

    fn layer_bytes(&self) -> impl Iterator<Item = u8> {
        self.layers.parts().into_iter().flatten().flat_map(|weight| weight.to_le_bytes())
    }

    pub fn encode(&self) -> Vec<u8> {
        let version = if self.layers.shape == Shape::Wide { WIDE_VERSION } else { 1 };
        let mut bytes = FORMAT.header_with_rules(self.rule_set, version);
        bytes.extend([self.odds.even, self.odds.spread].map(u16::to_le_bytes).as_flattened());
        bytes.extend(self.layer_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Weights, Cause> {
        let rest = &mut &bytes[..];
        let (version, rule_set) = FORMAT.read_header_with_rules(rest)?;
        let [even, spread] = [take(rest)?, take(rest)?].map(u16::from_le_bytes);
        let mut layers =
            Layers::zero(if version < WIDE_VERSION { Shape::Narrow } else { Shape::Wide });
        for weight in layers.parts_mut().into_iter().flatten() {
            *weight = i16::from_le_bytes(take(rest)?);
        }
        let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
        if take(rest)? != checksum.to_le_bytes() || spread == 0 {
            Err(FormatError::Checksum)?;
        }
        if !rest.is_empty() {
            Err(FormatError::TooLong)?;
        }
        Ok(Weights {
            rule_set: rule_set.ok_or(Cause::UnknownRuleSet)?,
            odds: Odds { even, spread },
            layers,
        })
    }
}
