//! How every binary file begins: eight bytes for its kind, two for its version, and in most eight
//! for its rule set.

use std::io;

use crate::rules::Variant;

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
    rule_set: [u8; 8],
}

impl Header {
    pub fn of(variant: Variant) -> Header {
        Header { version: 1, rule_set: variant.padded_name() }
    }

    pub fn is_for(self, variant: Variant) -> bool {
        self == Header::of(variant)
    }

    pub fn built_in(self) -> Option<Variant> {
        Variant::ALL.iter().copied().find(|&variant| self.is_for(variant))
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
    pub fn header(&self, variant: Variant) -> Vec<u8> {
        let Header { version, rule_set } = Header::of(variant);
        [&self.signature(version)[..], &rule_set].concat()
    }

    /// Takes a [`Format::header`] off the front of `bytes`.
    pub fn read_header(&self, bytes: &mut &[u8]) -> Result<Header, FormatError> {
        Ok(Header { version: self.read_version(bytes)?, rule_set: take(bytes)? })
    }
}

/// Takes a field off the front of `bytes`.
pub(crate) fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], FormatError> {
    let (&taken, rest) = bytes.split_first_chunk().ok_or(FormatError::Truncated)?;
    *bytes = rest;
    Ok(taken)
}
