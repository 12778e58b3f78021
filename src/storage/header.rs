//! How every binary file begins: eight bytes for its kind, two for its version, and in most eight
//! for its rule set.

use std::io;

use crate::rules::{RuleSet, Variant};

/// One kind of binary file.
pub(crate) struct Format {
    pub magic: &'static [u8; 8],
    /// What a foreign file is not, such as "an Alquerque table".
    pub noun: &'static str,
    pub latest_version: u16,
}

/// Why a binary file cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FormatError {
    #[error(transparent)]
    Io(io::Error),
    #[error("not {0}")]
    Foreign(&'static str),
    #[error("format version {0}, which this release cannot read")]
    Version(u16),
    #[error("the file is cut short")]
    Truncated,
    #[error("the file has bytes past its end")]
    TooLong,
    #[error("a checksum fails, so the file is damaged")]
    Checksum,
}

impl From<io::Error> for FormatError {
    fn from(error: io::Error) -> FormatError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => FormatError::Truncated,
            _ => FormatError::Io(error),
        }
    }
}

impl FormatError {
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        if let FormatError::Io(error) = self { Some(error.kind()) } else { None }
    }
}

/// A file's version, and the rule set that it is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub version: u16,
    pub rule_set: [u8; 8],
}

impl Header {
    /// Version 1 has the name of one of the first four rule sets. Version 2 has the fingerprint of
    /// any other's rules, so that a file never serves other rules of the same name.
    pub fn of(rule_set: RuleSet) -> Header {
        match rule_set.variant() {
            Some(Variant::Huffing | Variant::Forced | Variant::Forward | Variant::CodeCup) => {
                let name = rule_set.name().as_bytes();
                let padded = std::array::from_fn(|index| name.get(index).copied().unwrap_or(0));
                Header { version: 1, rule_set: padded }
            }
            _ => Header { version: 2, rule_set: rule_set.fingerprint().to_le_bytes() },
        }
    }

    fn from_version(least: u16, rule_set: RuleSet) -> Header {
        match least {
            ..=2 => Header::of(rule_set),
            version => Header { version, rule_set: rule_set.fingerprint().to_le_bytes() },
        }
    }

    pub fn is_for(self, rule_set: RuleSet) -> bool {
        self == Header::of(rule_set)
    }

    pub fn built_in(self) -> Option<RuleSet> {
        RuleSet::built_in().find(|&rule_set| self.is_for(rule_set))
    }
}

impl Format {
    /// The kind and the version.
    pub fn signature(&self, version: u16) -> Vec<u8> {
        [&self.magic[..], &version.to_le_bytes()].concat()
    }

    /// Takes a [`Format::signature`] off the front of `bytes`.
    pub fn read_version(&self, bytes: &mut &[u8]) -> Result<u16, FormatError> {
        if !bytes.iter().zip(self.magic).all(|(found, expected)| found == expected) {
            return Err(FormatError::Foreign(self.noun));
        }
        take::<8>(bytes)?;
        match u16::from_le_bytes(take(bytes)?) {
            version if (1..=self.latest_version).contains(&version) => Ok(version),
            version => Err(FormatError::Version(version)),
        }
    }

    /// The kind, the version and the rule set.
    pub fn header(&self, Header { version, rule_set }: Header) -> Vec<u8> {
        [&self.signature(version)[..], &rule_set].concat()
    }

    /// Takes a [`Format::header`] off the front of `bytes`.
    pub fn read_header(&self, bytes: &mut &[u8]) -> Result<Header, FormatError> {
        Ok(Header { version: self.read_version(bytes)?, rule_set: take(bytes)? })
    }

    /// For a file that must say what its rules are: the header and then, from version 2, the length
    /// and the text of the rule set's file. A version after the second serves every rule set.
    pub fn header_with_rules(&self, rule_set: RuleSet, least_version: u16) -> Vec<u8> {
        let header = Header::from_version(least_version, rule_set);
        let mut bytes = self.header(header);
        if header.version > 1 {
            let text = rule_set.to_toml();
            bytes.extend((text.len() as u32).to_le_bytes());
            bytes.extend(text.bytes());
        }
        bytes
    }

    /// Takes a [`Format::header_with_rules`] off the front of `bytes`. Returns the version, and the
    /// rule set if this release knows it.
    pub fn read_header_with_rules(
        &self,
        bytes: &mut &[u8],
    ) -> Result<(u16, Option<RuleSet>), FormatError> {
        let header = self.read_header(bytes)?;
        if header.version == 1 {
            return Ok((1, header.built_in()));
        }
        let length = u32::from_le_bytes(take(bytes)?) as usize;
        let text = str::from_utf8(bytes.split_off(..length).ok_or(FormatError::Truncated)?);
        let rule_set = text.ok().and_then(|text| RuleSet::from_toml(text).ok());
        let fits = |&rule_set: &RuleSet| header == Header::from_version(header.version, rule_set);
        Ok((header.version, rule_set.filter(fits)))
    }
}

/// Takes a field off the front of `bytes`.
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], FormatError> {
    let (&taken, rest) = bytes.split_first_chunk().ok_or(FormatError::Truncated)?;
    *bytes = rest;
    Ok(taken)
}
