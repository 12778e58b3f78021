//! A folder of tables as an engine uses it: opened when first needed, and never a reason to fail.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{TableError, Tables, VARIANTS, Value};
use crate::rules::{Game, Turn, Variant};

/// What a user should hear about the tables.
#[derive(Debug)]
pub(crate) enum News {
    Found {
        variant: Variant,
        men: u32,
        folder: PathBuf,
    },
    /// The file is left alone from now on.
    Unusable(String),
}

/// The default has no tables.
#[derive(Default)]
pub(crate) struct Shelf {
    folder: Option<PathBuf>,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    opened: FxHashMap<Variant, Arc<Tables>>,
    /// Files that opened well and turned out to be damaged.
    damaged: Vec<TableError>,
    news: Vec<News>,
}

impl Shelf {
    pub fn new(folder: Option<PathBuf>) -> Shelf {
        Shelf { folder, contents: Mutex::default() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The rule set's tables, if the folder has any.
    pub fn tables(&self, variant: Variant) -> Option<Arc<Tables>> {
        let folder = self.folder.as_ref().filter(|_| VARIANTS.contains(&variant))?;
        let mut contents = self.contents();
        let Contents { opened, damaged, news } = &mut *contents;
        let tables = opened.entry(variant).or_insert_with(|| {
            let (mut tables, errors) = Tables::open(folder, variant);
            damaged.iter().for_each(|error| tables.discard(error));
            news.extend(errors.iter().map(|error| News::Unusable(error.to_string())));
            let men = tables.max_men();
            news.extend((men > 0).then(|| News::Found { variant, men, folder: folder.clone() }));
            Arc::new(tables)
        });
        (tables.max_men() > 0).then(|| Arc::clone(tables))
    }

    pub fn set_aside(&self, variant: Variant, error: TableError) {
        let mut contents = self.contents();
        contents.opened.remove(&variant);
        contents.news.push(News::Unusable(error.to_string()));
        contents.damaged.push(error);
    }

    /// Asks the tables a question, again without any file that it shows to be damaged.
    pub fn consult<T>(
        &self,
        variant: Variant,
        mut ask: impl FnMut(&Tables) -> Result<T, TableError>,
    ) -> Option<T> {
        loop {
            match ask(&*self.tables(variant)?) {
                Ok(answer) => return Some(answer),
                Err(error) => self.set_aside(variant, error),
            }
        }
    }

    /// Every legal turn, with its value to the side that plays it where the tables know it.
    pub fn turn_values(&self, game: &Game) -> Vec<(Turn, Option<Value>)> {
        let position = game.position();
        let turns = if game.outcome().is_none() { position.turns() } else { Vec::new() };
        let value = |turn| {
            self.consult(position.variant(), |tables| tables.turn_value(position.state(), turn))
        };
        turns.into_iter().map(|turn| (turn, value(turn).flatten())).collect()
    }

    /// What has been found or set aside since the last call.
    pub fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut self.contents().news)
    }
}
