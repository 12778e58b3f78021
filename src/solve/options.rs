//! What a user asks of the prover and is shown meanwhile, and the tables that this calls for.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::solver::ProvingEffort;
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::system::available_memory;
use crate::tablebase::build::{BuildLock, BuildPlan, most_men, most_men_within};
use crate::tablebase::{Tablebase, supports};

/// Ten men on the 5x5 board. Larger tables take longer to build than they save in solving the start.
const USUAL_POSITIONS: u64 = 1 << 30;
const MAX_DEFAULT_MEMORY: u64 = 7 << 30;
/// No further tables are begun once this part of the time is gone: each takes several times as long
/// as all before it.
const BUILDING_SHARE: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Options {
    pub rule_set: RuleSet,
    pub folder: PathBuf,
    /// Zero for one a processor.
    pub threads: usize,
    /// In bytes.
    pub memory: Option<u64>,
    /// Exactly these tables, rather than all that there are and at least the usual.
    pub table_men: Option<u32>,
    /// For each position.
    pub time: Option<Duration>,
    pub all_turns: bool,
}

/// The tables that a proof may end in, and the memory that they leave for the proof table.
pub(super) struct Resources {
    pub tables: Tablebase,
    pub proof_table_bytes: u64,
}

impl Options {
    /// The start of a rule set, with nothing else asked.
    pub fn new(rule_set: RuleSet, folder: PathBuf) -> Options {
        Options {
            rule_set,
            folder,
            threads: 0,
            memory: None,
            table_men: None,
            time: None,
            all_turns: false,
        }
    }

    /// The most men that solving builds tables for.
    pub fn wanted_men(&self) -> u32 {
        let rule_set = self.rule_set;
        match self.table_men {
            _ if supports(rule_set).is_err() => 0,
            Some(men) => men.min(most_men(rule_set)),
            None => most_men_within(rule_set, USUAL_POSITIONS),
        }
    }

    fn memory(&self) -> u64 {
        let available = available_memory() / 8 * 7;
        self.memory.unwrap_or(MAX_DEFAULT_MEMORY).min(available)
    }

    /// A file that cannot be opened ends the tables there, and a build replaces it.
    pub(super) fn open_tables(&self) -> Resources {
        let (mut tables, _) = Tablebase::open(&Folder::new(&self.folder), self.rule_set);
        let memory = self.memory();
        let cache_bytes = tables.restrict(self.table_men.unwrap_or(u32::MAX), memory / 4);
        // The rest is for the certificate.
        Resources { tables, proof_table_bytes: (memory - cache_bytes) / 8 * 7 }
    }

    /// Builds tables up to `men`: or, unless the options name them, as near as time and room allow.
    pub fn build_tables(&self, mut men: u32, observer: &dyn Observer) -> anyhow::Result<()> {
        let lock =
            BuildLock::acquire(&self.folder, self.rule_set, || observer.show(Stage::Waiting))?;
        let is_free = self.table_men.is_none();
        let plan = loop {
            let plan = BuildPlan::new(&self.folder, self.rule_set, men, Some(self.memory()))?;
            match plan.needs.check_room(&self.folder) {
                Ok(_) => break plan,
                Err(_) if is_free && men > 1 => men -= 1,
                // The memory that was asked for is for proving, and named tables must be built.
                Err(_) => {
                    let plan = BuildPlan::new(&self.folder, self.rule_set, men, None)?;
                    break plan.needs.check_room(&self.folder).map(|_| plan)?;
                }
            }
        };
        let (started, time) = (Instant::now(), self.time.filter(|_| is_free));
        let has_time = || time.is_none_or(|time| started.elapsed() < time.mul_f64(BUILDING_SHARE));
        let show = |men, fraction| observer.show(Stage::Building { men, fraction });
        plan.build(&lock, &show, &|| has_time() && !observer.has_interrupted())
    }
}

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
    Proving(ProvingEffort),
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
