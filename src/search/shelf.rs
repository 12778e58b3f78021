//! A folder of tables and proofs as an engine uses it: opened when first needed, and never a reason
//! to fail.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::proof::{Certificate, Checker, Flaw};
use crate::rules::{Game, Turn, Variant};
use crate::storage::Folder;
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// What a user should hear about the tables.
#[derive(Debug)]
pub(crate) enum News {
    Found {
        variant: Variant,
        men: u32,
        folder: PathBuf,
    },
    Proof {
        variant: Variant,
        path: PathBuf,
    },
    /// The file is left alone from now on.
    Unusable(String),
}

/// The default has nothing on it.
#[derive(Default)]
pub(crate) struct Shelf {
    folder: Option<PathBuf>,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    tables: FxHashMap<Variant, Arc<Tablebase>>,
    proofs: FxHashMap<Variant, Option<Arc<Certificate>>>,
    /// Tables that opened well and turned out to be damaged.
    damaged: Vec<TablebaseError>,
    news: Vec<News>,
}

impl Shelf {
    pub fn new(folder: Option<PathBuf>) -> Shelf {
        Shelf { folder, contents: Mutex::default() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Opens all that the rule set has, ahead of its use.
    pub fn open(&self, variant: Variant) {
        self.consult_proof(variant, |_| Ok(()));
    }

    /// The rule set's tables, if the folder has any.
    pub fn tables(&self, variant: Variant) -> Option<Arc<Tablebase>> {
        self.tables_if_empty_too(variant).filter(|tables| tables.max_men() > 0)
    }

    fn tables_if_empty_too(&self, variant: Variant) -> Option<Arc<Tablebase>> {
        let (folder, mut contents) = (self.folder.as_ref()?, self.contents());
        let Contents { tables, damaged, news, .. } = &mut *contents;
        let tables = tables.entry(variant).or_insert_with(|| {
            let (mut tables, errors) = Tablebase::open(&Folder::new(folder), variant);
            damaged.iter().for_each(|error| tables.discard(error));
            news.extend(errors.iter().map(|error| News::Unusable(error.to_string())));
            let men = tables.max_men();
            news.extend((men > 0).then(|| News::Found { variant, men, folder: folder.clone() }));
            Arc::new(tables)
        });
        Some(Arc::clone(tables))
    }

    pub fn set_aside(&self, variant: Variant, error: TablebaseError) {
        let mut contents = self.contents();
        contents.tables.remove(&variant);
        contents.news.push(News::Unusable(error.to_string()));
        contents.damaged.push(error);
    }

    /// Asks the tables a question, again without any file that it shows to be damaged.
    pub fn consult<T>(
        &self,
        variant: Variant,
        mut ask: impl FnMut(&Tablebase) -> Result<T, TablebaseError>,
    ) -> Option<T> {
        loop {
            match ask(&*self.tables(variant)?) {
                Ok(answer) => return Some(answer),
                Err(error) => self.set_aside(variant, error),
            }
        }
    }

    /// Asks the proof of the rule set's start a question. One that fails is set aside.
    pub fn consult_proof<T>(
        &self,
        variant: Variant,
        ask: impl FnOnce(&Checker<'_>) -> Result<T, Flaw>,
    ) -> Option<T> {
        let tables = self.tables_if_empty_too(variant)?;
        let path = self.folder.as_ref()?.join(Certificate::file_name(variant));
        let proof = self.proof(&path, &tables)?;
        match Checker::new(&proof, &tables).and_then(|checker| ask(&checker)) {
            Ok(answer) => return Some(answer),
            Err(Flaw::Table(error)) => self.set_aside(variant, error),
            Err(flaw) => {
                let mut contents = self.contents();
                contents.proofs.insert(variant, None);
                contents.news.push(unusable(&path, &flaw));
            }
        }
        None
    }

    fn proof(&self, path: &Path, tables: &Tablebase) -> Option<Arc<Certificate>> {
        let (variant, mut contents) = (tables.variant, self.contents());
        let Contents { proofs, news, .. } = &mut *contents;
        let open = || {
            let proof = Certificate::open(&Folder::new(path.parent().unwrap_or(path)), variant)?;
            Checker::new(&proof, tables)?;
            Ok(Arc::new(proof))
        };
        let proof = proofs.entry(variant).or_insert_with(|| {
            let proof = open();
            news.extend(match &proof {
                Ok(_) => Some(News::Proof { variant, path: path.to_owned() }),
                Err(Flaw::Certificate(error)) if error.io_kind() == Some(ErrorKind::NotFound) => {
                    None
                }
                Err(flaw) => Some(unusable(path, flaw)),
            });
            proof.ok()
        });
        proof.clone()
    }

    /// Every legal turn, with its value to the side that plays it where that is known.
    pub fn turn_values(&self, game: &Game) -> Vec<(Turn, Option<Value>)> {
        let (position, variant) = (game.position(), game.position().variant());
        let turns = if game.outcome().is_none() { position.turns() } else { Vec::new() };
        let claims =
            self.consult_proof(variant, |checker| Ok(checker.certificate.contents.clone()));
        let value = |turn| {
            let claimed = || (-claims.as_ref()?.bounds(position.after(turn).state())).exact();
            let probed = self.consult(variant, |tables| tables.turn_value(position.state(), turn));
            probed.flatten().or_else(claimed)
        };
        turns.into_iter().map(|turn| (turn, value(turn))).collect()
    }

    /// What has been found or set aside since the last call.
    pub fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut self.contents().news)
    }
}

fn unusable(path: &Path, flaw: &Flaw) -> News {
    News::Unusable(format!("{}: {flaw}", path.display()))
}
