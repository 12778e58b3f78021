use std::fmt;

use indicatif::HumanCount;

use super::Effort;

/// Whoever has asked for a solution.
pub(crate) trait Observer: Sync {
    /// Called often, and from any thread.
    fn show(&self, stage: Stage);

    /// Something has failed, and the work goes on.
    fn warn(&self, error: &anyhow::Error) {
        tracing::warn!("{error:#}");
    }

    fn has_interrupted(&self) -> bool;
}

/// What is being done. `{}` says it in words.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Waiting,
    Building { men: u32, fraction: f64 },
    Proving(Effort),
    Checking { fraction: f64 },
}

impl Stage {
    /// How much of the stage is done, where that can be told.
    pub fn fraction(self) -> Option<f64> {
        match self {
            Stage::Building { fraction, .. } | Stage::Checking { fraction } => Some(fraction),
            Stage::Waiting | Stage::Proving(_) => None,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Stage::Waiting => f.write_str("Waiting for another build of the tables"),
            Stage::Building { men, .. } => write!(f, "Building the tables for {men} men"),
            Stage::Proving(effort) => {
                write!(f, "Proving: {} positions searched", HumanCount(effort.expansions))
            }
            Stage::Checking { .. } => f.write_str("Checking the proof"),
        }?;
        self.fraction().map_or(Ok(()), |fraction| write!(f, ", {:.0}%", 100.0 * fraction))
    }
}
