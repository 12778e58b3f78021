//! The ranges of the engine's options, and why a value is refused.

use crate::eval::WeightsError;
use crate::system::available_memory;

/// A whole-number option.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spin {
    pub name: &'static str,
    pub default: usize,
    pub min: usize,
    pub max: usize,
}

pub(crate) const THREADS: Spin = Spin { name: "Threads", default: 1, min: 1, max: 1024 };
pub(crate) const HASH_MIB: Spin = Spin { name: "Hash", default: 16, min: 1, max: 1 << 20 };
pub(crate) const MULTI_PV: Spin = Spin { name: "MultiPV", default: 1, min: 1, max: 256 };
pub(crate) const MOVE_OVERHEAD_MS: Spin =
    Spin { name: "MoveOverhead", default: 10, min: 0, max: 5000 };
pub(crate) const LEVEL: Spin = Spin { name: "Level", default: 10, min: 1, max: 10 };

/// A value that an option cannot take; the old one stays. `{}` names the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OptionError(#[from] OptionFault);

#[derive(Debug, thiserror::Error)]
pub(super) enum OptionFault {
    #[error("{} must be from {} to {}, not {}", .0.name, .0.min, .0.max, .1)]
    OutOfRange(Spin, usize),
    #[error("Threads {0} cannot be started: {1}")]
    Threads(usize, std::io::Error),
    #[error("Hash {0} MiB is more than the {1} MiB of memory available")]
    TooMuchHash(usize, u64),
    #[error("cannot allocate a Hash of {0} MiB: {1}")]
    Hash(usize, std::io::Error),
    #[error(transparent)]
    Weights(WeightsError),
}

impl Spin {
    pub(super) fn check(self, value: usize) -> Result<usize, OptionFault> {
        if (self.min..=self.max).contains(&value) {
            Ok(value)
        } else {
            Err(OptionFault::OutOfRange(self, value))
        }
    }
}

/// The system would promise more memory than it has, and kill the engine for using it.
pub(super) fn check_hash(mib: usize, held_mib: usize) -> Result<usize, OptionFault> {
    let available = (available_memory() >> 20) + held_mib as u64;
    if HASH_MIB.check(mib)? as u64 > available {
        return Err(OptionFault::TooMuchHash(mib, available));
    }
    Ok(mib)
}
