//! One rule set's weights, and their file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Layers, Odds};
use crate::rules::Variant;

const MAGIC: &[u8; 8] = b"ALQWEIGH";
const VERSION: u16 = 1;
/// Nothing longer is read, whatever the path names.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pub variant: Variant,
    pub odds: Odds,
    pub layers: Layers<i16>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights{place}: {fault}")]
pub(crate) struct WeightsError {
    place: String,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a file of weights")]
    Foreign,
    #[error("its format is version {0}, and this program reads version {VERSION}")]
    Version(u16),
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it is for a rule set that this program does not know")]
    UnknownVariant,
}

impl Weights {
    /// Those that expect no gain or loss anywhere.
    pub fn blank(variant: Variant) -> Weights {
        Weights { variant, odds: Odds { even: 150, spread: 60 }, layers: Layers::zero() }
    }

    pub fn built_in(variant: Variant) -> Weights {
        let bytes: &[u8] = match variant {
            Variant::Huffing => include_bytes!("../../weights/huffing.weights"),
            Variant::Forced => include_bytes!("../../weights/forced.weights"),
            Variant::Forward => include_bytes!("../../weights/forward.weights"),
            Variant::CodeCup => include_bytes!("../../weights/codecup.weights"),
        };
        Weights::decode(bytes).expect("a test reads the built-in weights")
    }

    pub fn read(path: &Path) -> Result<Weights, WeightsError> {
        let read = || {
            // Opening a pipe would wait for a writer.
            if !path.metadata()?.is_file() {
                return Err(Fault::Foreign);
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            Weights::decode(&bytes)
        };
        read().map_err(|fault| WeightsError { place: format!(" in {path:?}"), fault })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, WeightsError> {
        Weights::decode(bytes).map_err(|fault| WeightsError { place: String::new(), fault })
    }

    /// Tells one network from another, whatever its odds.
    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(&self.layer_bytes().collect::<Vec<u8>>())
    }

    fn layer_bytes(&self) -> impl Iterator<Item = u8> {
        self.layers.parts().into_iter().flatten().flat_map(|weight| weight.to_le_bytes())
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &self.variant.padded_name()].concat();
        bytes.extend([self.odds.even, self.odds.spread].map(u16::to_le_bytes).as_flattened());
        bytes.extend(self.layer_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Weights, Fault> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(Fault::Foreign)?;
        match u16::from_le_bytes(*rest.first_chunk().ok_or(Fault::Damaged)?) {
            VERSION => {
                let (name, odds, layers) = Weights::split_version_1(bytes).ok_or(Fault::Damaged)?;
                let variant = Variant::from_padded_name(name).ok_or(Fault::UnknownVariant)?;
                Ok(Weights { variant, odds, layers })
            }
            other => Err(Fault::Version(other)),
        }
    }

    fn split_version_1(bytes: &[u8]) -> Option<(&[u8; 8], Odds, Layers<i16>)> {
        let (body, checksum) = bytes.split_last_chunk()?;
        let (name, rest) = body.get(MAGIC.len() + 2..)?.split_first_chunk()?;
        let (words, odd_byte) = rest.as_chunks();
        let mut words = words.iter().map(|&word| u16::from_le_bytes(word));
        let odds = Odds { even: words.next()?, spread: words.next().filter(|&spread| spread > 0)? };
        let mut layers = Layers::zero();
        for weight in layers.parts_mut().into_iter().flatten() {
            *weight = words.next()? as i16;
        }
        let is_whole = words.next().is_none()
            && odd_byte.is_empty()
            && crc32fast::hash(body).to_le_bytes() == *checksum;
        is_whole.then_some((name, odds, layers))
    }
}
