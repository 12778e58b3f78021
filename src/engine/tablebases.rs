//! The tables and proofs in a storage as an engine uses them: opened when first needed, and never a
//! reason to fail.

use std::io::ErrorKind;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Notice;
use crate::proof::{Certificate, Checker, Flaw};
use crate::rules::{Game, RuleSet, Turn};
use crate::storage::Storage;
use crate::system::locked;
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// The default has none.
#[derive(Default)]
pub(crate) struct Tablebases {
    storage: Option<Arc<dyn Storage>>,
    opened: Mutex<Opened>,
}

#[derive(Default)]
struct Opened {
    tablebases: FxHashMap<RuleSet, Arc<Tablebase>>,
    proofs: FxHashMap<RuleSet, Option<Arc<Certificate>>>,
    /// Files that opened well and turned out to be damaged.
    damaged: Vec<TablebaseError>,
    notices: Vec<Notice>,
}

impl Tablebases {
    pub(super) fn new(storage: Option<Arc<dyn Storage>>) -> Tablebases {
        Tablebases { storage, opened: Mutex::default() }
    }

    /// Opens all that the rule set has, ahead of its use.
    pub fn open(&self, variant: RuleSet) {
        self.consult_proof(variant, |_| Ok(()));
    }

    /// What has been found or set aside since the last call.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut locked(&self.opened).notices)
    }

    /// The rule set's tables, if the storage has any.
    pub(super) fn tablebase(&self, variant: RuleSet) -> Option<Arc<Tablebase>> {
        self.tablebase_even_if_empty(variant).filter(|tablebase| tablebase.max_men() > 0)
    }

    fn tablebase_even_if_empty(&self, variant: RuleSet) -> Option<Arc<Tablebase>> {
        let (storage, mut opened) = (self.storage.as_deref()?, locked(&self.opened));
        let Opened { tablebases, damaged, notices, .. } = &mut *opened;
        let tablebase = tablebases.entry(variant).or_insert_with(|| {
            let (mut tablebase, errors) = Tablebase::open(storage, variant);
            damaged.iter().for_each(|error| tablebase.discard(error));
            notices.extend(errors.iter().map(|error| Notice::Unusable(error.to_string())));
            let men = tablebase.max_men();
            let location = storage.locate("").trim_end_matches(std::path::is_separator).to_owned();
            notices.extend((men > 0).then_some(Notice::Tables { variant, men, location }));
            Arc::new(tablebase)
        });
        Some(Arc::clone(tablebase))
    }

    /// Stops using the file that `error` names, unless its bytes are only still on their way.
    /// Returns whether it did.
    pub(super) fn set_aside(&self, variant: RuleSet, error: TablebaseError) -> bool {
        if error.io_kind() == Some(ErrorKind::WouldBlock) {
            return false;
        }
        let mut opened = locked(&self.opened);
        opened.tablebases.remove(&variant);
        opened.notices.push(Notice::Unusable(error.to_string()));
        opened.damaged.push(error);
        true
    }

    /// Asks the tables a question, again without any file that it shows to be damaged.
    pub(super) fn consult<T>(
        &self,
        variant: RuleSet,
        mut ask: impl FnMut(&Tablebase) -> Result<T, TablebaseError>,
    ) -> Option<T> {
        loop {
            match ask(&*self.tablebase(variant)?) {
                Ok(answer) => return Some(answer),
                Err(error) => self.set_aside(variant, error).then_some(())?,
            }
        }
    }

    /// Asks the proof of the rule set's start a question. One that fails is set aside.
    pub(super) fn consult_proof<T>(
        &self,
        variant: RuleSet,
        ask: impl FnOnce(&Checker<'_>) -> Result<T, Flaw>,
    ) -> Option<T> {
        let tablebase = self.tablebase_even_if_empty(variant)?;
        let proof = self.proof(&tablebase)?;
        match Checker::new(&proof, &tablebase).and_then(|checker| ask(&checker)) {
            Ok(answer) => return Some(answer),
            Err(Flaw::Table(error)) => _ = self.set_aside(variant, error),
            Err(Flaw::Certificate(error)) if error.io_kind() == Some(ErrorKind::WouldBlock) => {}
            Err(flaw) => {
                let notice = unusable_proof(self.storage.as_deref()?, variant, &flaw);
                let mut opened = locked(&self.opened);
                opened.proofs.insert(variant, None);
                opened.notices.push(notice);
            }
        }
        None
    }

    fn proof(&self, tablebase: &Tablebase) -> Option<Arc<Certificate>> {
        let (storage, variant) = (self.storage.as_deref()?, tablebase.variant);
        let open = || {
            let proof = Certificate::open(storage, variant)?;
            Checker::new(&proof, tablebase)?;
            Ok(Arc::new(proof))
        };
        let mut opened = locked(&self.opened);
        let Opened { proofs, notices, .. } = &mut *opened;
        let proof = proofs.entry(variant).or_insert_with(|| {
            let proof = open();
            notices.extend(match &proof {
                Ok(_) => Some(Notice::Proof { variant, location: locate_proof(storage, variant) }),
                Err(Flaw::Certificate(error)) if error.io_kind() == Some(ErrorKind::NotFound) => {
                    None
                }
                Err(flaw) => Some(unusable_proof(storage, variant, flaw)),
            });
            proof.ok()
        });
        proof.clone()
    }

    /// Every legal turn, with its value to the side that plays it where that is known.
    pub fn turn_values(&self, game: &Game) -> Vec<(Turn, Option<Value>)> {
        let (position, variant) = (game.position(), game.position().rule_set());
        let turns = if game.outcome().is_none() { position.turns() } else { Vec::new() };
        let claims =
            self.consult_proof(variant, |checker| Ok(checker.certificate.contents.clone()));
        let value = |turn: Turn| {
            let claimed = || (-claims.as_ref()?.bounds(position.after(turn).state())).exact();
            let probed =
                self.consult(variant, |tables| tables.turn_value(position.state(), turn.mv));
            probed.flatten().or_else(claimed)
        };
        turns.into_iter().map(|turn| (turn, value(turn))).collect()
    }
}

fn locate_proof(storage: &dyn Storage, variant: RuleSet) -> String {
    storage.locate(&Certificate::file_name(variant))
}

fn unusable_proof(storage: &dyn Storage, variant: RuleSet, flaw: &Flaw) -> Notice {
    Notice::Unusable(format!("{}: {flaw}", locate_proof(storage, variant)))
}
