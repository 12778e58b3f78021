//! What a user asks of the prover, and the tables that this calls for.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Observer, Stage};
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::system::available_memory;
use crate::tablebase::{BuildLock, MAX_MEN, Plan, Tablebase, supports};

/// Larger tables take longer to build than they save in solving the start.
const USUAL_MEN: u32 = 10;
const MAX_DEFAULT_MEMORY: u64 = 7 << 30;
/// No further tables are begun once this part of the time is gone: each takes several times as long
/// as all before it.
const BUILDING_SHARE: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Options {
    pub variant: RuleSet,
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

/// The tables that a proof may end in, and the memory that they leave for the memo.
pub(super) struct Footing {
    pub tables: Tablebase,
    pub memo_bytes: u64,
}

impl Options {
    /// The start of a rule set, with nothing else asked.
    pub fn new(variant: RuleSet, folder: PathBuf) -> Options {
        Options {
            variant,
            folder,
            threads: 0,
            memory: None,
            table_men: None,
            time: None,
            all_turns: false,
        }
    }

    pub fn wanted_men(&self) -> u32 {
        if supports(self.variant).is_ok() { self.table_men.unwrap_or(USUAL_MEN) } else { 0 }
    }

    fn memory(&self) -> u64 {
        let available = available_memory() / 8 * 7;
        self.memory.unwrap_or(MAX_DEFAULT_MEMORY).min(available)
    }

    /// A file that cannot be opened ends the tables there, and a build replaces it.
    pub(super) fn open_tables(&self) -> Footing {
        let (mut tables, _) = Tablebase::open(&Folder::new(&self.folder), self.variant);
        let memory = self.memory();
        let cache_bytes = tables.restrict(self.table_men.unwrap_or(MAX_MEN), memory / 4);
        // The rest is for the certificate.
        Footing { tables, memo_bytes: (memory - cache_bytes) / 8 * 7 }
    }

    /// Builds tables up to `men`: or, unless the order names its tables, as near as time and room allow.
    pub fn build_tables(&self, mut men: u32, observer: &dyn Observer) -> anyhow::Result<()> {
        let lock =
            BuildLock::acquire(&self.folder, self.variant, || observer.show(Stage::Waiting))?;
        let is_free = self.table_men.is_none();
        let plan = loop {
            let plan = Plan::new(&self.folder, self.variant, men);
            match plan.needs.check_room(&self.folder) {
                Err(error) if !is_free || men <= 1 => return Err(error),
                Ok(needs) if !is_free || men <= 1 || needs.memory <= self.memory() => break plan,
                _ => men -= 1,
            }
        };
        let (started, time) = (Instant::now(), self.time.filter(|_| is_free));
        let has_time = || time.is_none_or(|time| started.elapsed() < time.mul_f64(BUILDING_SHARE));
        let show = |men, fraction| observer.show(Stage::Building { men, fraction });
        Ok(plan.build(&lock, &show, &|| has_time() && !observer.has_interrupted())?)
    }
}
