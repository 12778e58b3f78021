//! The tables and proofs in a storage as an engine uses them: opened when first needed, and never a
//! reason to fail.

use std::fmt;
use std::io::ErrorKind;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score, is_pending_read};
use crate::proof::{Certificate, Checker, Flaw};
use crate::rules::{Game, Position, RuleSet, Turn};
use crate::search::{Ranker, Ranking};
use crate::storage::Storage;
use crate::system::locked;
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// What the tables or a proof say of a position: see [`Engine::probe`](crate::Engine::probe).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Probe {
    /// The result of best play for the side to move.
    pub value: Value,
    /// For a win or loss whose distance the tables have: the turns, counting both sides', until a
    /// man next leaves the board, when the winner hurries and the loser delays. The turn that a
    /// blocked side cannot make counts as one.
    pub distance: Option<u32>,
}

/// What a user should hear about the tables and proofs.
#[derive(Debug)]
pub(crate) enum Notice {
    Tables {
        rule_set: RuleSet,
        men: u32,
        location: String,
    },
    Proof {
        rule_set: RuleSet,
        location: String,
    },
    /// A file and what is wrong with it. It is left alone from now on.
    Unusable(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Notice::Tables { rule_set, men, location } if location.is_empty() => {
                write!(f, "{rule_set} to {men} men")
            }
            Notice::Tables { rule_set, men, location } => {
                write!(f, "{rule_set} to {men} men in {location:?}")
            }
            Notice::Proof { rule_set, location } => {
                write!(f, "the proof of {rule_set} in {location:?}")
            }
            Notice::Unusable(cause) => {
                write!(f, "going without {}", cause.replace(char::is_control, " "))
            }
        }
    }
}

/// Past this many, all are closed again.
const MAX_OPEN_RULE_SETS: usize = 64;

/// The default has none.
#[derive(Default)]
pub(crate) struct Tablebases {
    storage: Option<Arc<dyn Storage>>,
    opened: Mutex<Opened>,
    /// For questions. A search has its own, so that neither waits for the other.
    conversions: Mutex<ConversionTable>,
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
        Tablebases { storage, ..Tablebases::default() }
    }

    /// Opens all that the rule set has, ahead of its use.
    pub fn open(&self, rule_set: RuleSet) {
        self.consult(rule_set, |_| Ok(()));
    }

    /// What has been found or set aside since the last call.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut locked(&self.opened).notices)
    }

    /// The rule set's tables, if the storage has any.
    pub(super) fn tablebase(&self, rule_set: RuleSet) -> Option<Arc<Tablebase>> {
        self.tablebase_even_if_empty(rule_set).filter(|tablebase| tablebase.max_men() > 0)
    }

    fn tablebase_even_if_empty(&self, rule_set: RuleSet) -> Option<Arc<Tablebase>> {
        let (storage, mut opened) = (self.storage.as_deref()?, locked(&self.opened));
        let Opened { tablebases, proofs, damaged, notices } = &mut *opened;
        if tablebases.len() >= MAX_OPEN_RULE_SETS && !tablebases.contains_key(&rule_set) {
            tablebases.clear();
            proofs.clear();
        }
        let tablebase = tablebases.entry(rule_set).or_insert_with(|| {
            let (mut tablebase, errors) = Tablebase::open(storage, rule_set);
            damaged.iter().for_each(|error| tablebase.discard(error));
            notices.extend(errors.iter().map(|error| Notice::Unusable(error.to_string())));
            let men = tablebase.max_men();
            let location = storage.locate("").trim_end_matches(std::path::is_separator).to_owned();
            notices.extend((men > 0).then_some(Notice::Tables { rule_set, men, location }));
            Arc::new(tablebase)
        });
        Some(Arc::clone(tablebase))
    }

    /// Asks the tables and the proof a question, again without any file that it shows to be damaged.
    /// `None` if there are neither, or their bytes are still on their way.
    fn consult<T>(
        &self,
        rule_set: RuleSet,
        mut ask: impl FnMut(&Oracle<'_>) -> Result<T, Flaw>,
    ) -> Option<T> {
        loop {
            let tablebase = &*self.tablebase_even_if_empty(rule_set)?;
            let certificate = self.proof(tablebase);
            if tablebase.max_men() == 0 && certificate.is_none() {
                return None;
            }
            let proof = certificate.as_deref().map(|proof| Checker::new(proof, tablebase));
            match proof.transpose().and_then(|proof| ask(&Oracle { tablebase, proof })) {
                Ok(answer) => return Some(answer),
                Err(flaw) => self.set_aside(rule_set, flaw).then_some(())?,
            }
        }
    }

    /// Stops using the file at fault, and returns whether there is one.
    pub(super) fn set_aside(&self, rule_set: RuleSet, flaw: Flaw) -> bool {
        let Some(storage) = self.storage.as_deref().filter(|_| !is_pending_read(&flaw)) else {
            return false;
        };
        let mut opened = locked(&self.opened);
        if let Flaw::Table(error) = flaw {
            opened.tablebases.remove(&rule_set);
            opened.notices.push(Notice::Unusable(error.to_string()));
            opened.damaged.push(error);
        } else {
            opened.proofs.insert(rule_set, None);
            opened.notices.push(unusable_proof(storage, rule_set, &flaw));
        }
        true
    }

    fn proof(&self, tablebase: &Tablebase) -> Option<Arc<Certificate>> {
        let (storage, rule_set) = (self.storage.as_deref()?, tablebase.rule_set);
        let open = || {
            let proof = Certificate::open(storage, rule_set)?;
            Checker::new(&proof, tablebase)?;
            Ok(Arc::new(proof))
        };
        let mut opened = locked(&self.opened);
        if let Some(proof) = opened.proofs.get(&rule_set) {
            return proof.clone();
        }
        let proof = open();
        opened.notices.extend(match &proof {
            Ok(_) => Some(Notice::Proof { rule_set, location: locate_proof(storage, rule_set) }),
            Err(flaw) if is_pending_read(flaw) => return None,
            Err(Flaw::Certificate(error)) if error.io_kind() == Some(ErrorKind::NotFound) => None,
            Err(flaw) => Some(unusable_proof(storage, rule_set, flaw)),
        });
        opened.proofs.entry(rule_set).or_insert(proof.ok()).clone()
    }

    pub(super) fn rank(&self, ranker: &Ranker<'_>, table: &mut ConversionTable) -> Ranking {
        let rule_set = ranker.game.position().rule_set();
        self.consult(rule_set, |oracle| ranker.rank(oracle, table)).unwrap_or_default()
    }

    fn inquire<T>(
        &self,
        game: &Game,
        question: impl Fn(&mut Inquiry<'_>) -> Result<T, Flaw>,
    ) -> Option<T> {
        self.consult(game.position().rule_set(), |oracle| {
            question(&mut Inquiry::new(oracle, game, &mut locked(&self.conversions)))
        })
    }

    pub(super) fn score(&self, game: &Game) -> Option<Score> {
        match game.outcome() {
            Some(outcome) => Some(Score::of_outcome(outcome, game.position().side_to_move())),
            None => self.inquire(game, |inquiry| inquiry.score())?,
        }
    }

    pub fn turn_scores(&self, game: &Game) -> Vec<(Turn, Option<Score>)> {
        self.inquire(game, |inquiry| inquiry.turn_scores()).unwrap_or_else(|| {
            let turns = if game.outcome().is_none() { game.position().turns() } else { Vec::new() };
            turns.into_iter().map(|turn| (turn, None)).collect()
        })
    }

    pub(super) fn probe(&self, position: &Position) -> Option<Probe> {
        let (value, state) = (self.score(&Game::new(*position))?.value()?, position.state());
        let distance = |&Oracle { tablebase, .. }: &Oracle<'_>| {
            let has_one = tablebase.covers(state) && !state.is_decided(position.rules());
            Ok(if has_one { tablebase.distance(state, value)? } else { None })
        };
        Some(Probe { value, distance: self.consult(position.rule_set(), distance).flatten() })
    }
}

fn locate_proof(storage: &dyn Storage, rule_set: RuleSet) -> String {
    storage.locate(&Certificate::file_name(rule_set))
}

fn unusable_proof(storage: &dyn Storage, rule_set: RuleSet, flaw: &Flaw) -> Notice {
    Notice::Unusable(format!("{}: {flaw}", locate_proof(storage, rule_set)))
}
