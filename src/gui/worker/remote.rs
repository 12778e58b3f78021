//! The pages of a web server's files that have arrived, and those that were asked for in vain.
//!
//! A round trip costs far more than some kilobytes. So a file is fetched in pages, the first of which
//! also tells its size, and nothing is asked about a file that may not be needed.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::storage::{Storage, StoredFile};
use crate::system::locked;
use crate::tablebase::{Content, TableName};

/// The model of a file of values fits in one.
const PAGE: u64 = 16 << 10;
/// Past this, all pages are dropped before the next job.
const MAX_KEPT_PAGES: usize = 2048;
/// As many as a browser asks of a server at once.
const TABLES_AT_A_TIME: u32 = 6;

/// It may reach past the end of the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FileRange {
    name: String,
    start: u64,
    end: u64,
}

#[derive(Default)]
pub struct RemoteFiles(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// `None` for a file that is not there.
    sizes: HashMap<String, Option<u64>>,
    /// By rule set, the men in its smallest table.
    fewest_men: HashMap<String, u32>,
    /// By file and number.
    pages: HashMap<(String, u64), Vec<u8>>,
    wanted: BTreeSet<FileRange>,
    /// Each is a file's name, a colon, and what is wrong with it.
    unusable: Vec<String>,
}

impl RemoteFiles {
    pub fn supply(&self, name: &str, size: Option<u64>, start: u64, bytes: &[u8]) {
        let mut contents = locked(&self.0);
        contents.sizes.insert(name.to_owned(), size);
        for (number, page) in (start / PAGE..).zip(bytes.chunks(PAGE as usize)) {
            contents.pages.insert((name.to_owned(), number), page.to_vec());
        }
    }

    /// What has been missed since the last call.
    pub fn take_wanted(&self) -> BTreeSet<FileRange> {
        take(&mut locked(&self.0).wanted)
    }

    /// Keeps the engine's warnings of damaged files for the page.
    pub fn note_unusable(&self, warnings: Vec<String>) {
        locked(&self.0).unusable.extend(warnings);
    }

    pub fn take_unusable(&self) -> Vec<String> {
        take(&mut locked(&self.0).unusable)
    }

    pub fn trim(&self) {
        let pages = &mut locked(&self.0).pages;
        if pages.len() > MAX_KEPT_PAGES {
            pages.clear();
        }
    }
}

impl Contents {
    fn want(&mut self, name: &str, pages: Range<u64>) {
        let (start, end) = (pages.start * PAGE, pages.end * PAGE);
        self.wanted.insert(FileRange { name: name.into(), start, end });
    }

    /// Tables of values are opened from the smallest up. A site without that one is spared the others,
    /// and any site those past two that it lacks.
    fn is_worth_asking(&mut self, table @ TableName { rule_set, men, .. }: TableName<'_>) -> bool {
        let fewest = *self.fewest_men.entry(rule_set.into()).or_insert(men);
        let is_there = |fewer: u32| {
            let smaller = TableName { men: men.saturating_sub(fewer).max(fewest), ..table };
            self.sizes.get(&smaller.to_string()).map(Option::is_some)
        };
        let has_ended = (1..men - fewest)
            .any(|fewer| is_there(fewer) == Some(false) && is_there(fewer + 1) == Some(false));
        men == fewest
            || is_there(men) == Some(true) && is_there(TABLES_AT_A_TIME).is_some() && !has_ended
    }

    fn read(&mut self, name: &str, Range { start, end }: Range<u64>) -> io::Result<Vec<u8>> {
        match self.sizes.get(name) {
            Some(None) => return Err(ErrorKind::NotFound.into()),
            Some(&Some(size)) if start > end || end > size => {
                return Err(ErrorKind::UnexpectedEof.into());
            }
            _ => {}
        }
        let numbers = start / PAGE..end.div_ceil(PAGE);
        let page = |number| self.pages.get(&(name.to_owned(), number));
        let mut missing = numbers.clone().filter(|&number| page(number).is_none());
        if let Some(first) = missing.next() {
            let last = missing.next_back().unwrap_or(first);
            self.want(name, first..last + 1);
            return Err(ErrorKind::WouldBlock.into());
        }
        let part = |number: u64| {
            let [from, to] = [start, end].map(|at| at.saturating_sub(number * PAGE).min(PAGE));
            page(number)?.get(from as usize..to as usize)
        };
        let parts: Option<Vec<_>> = numbers.map(part).collect();
        Ok(parts.ok_or(ErrorKind::UnexpectedEof)?.concat())
    }
}

/// A file counts as absent until its size has arrived, so that one pass asks after several. Distances
/// are seldom needed, and count as there until they are read.
impl Storage for Arc<RemoteFiles> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        let (mut contents, table) = (locked(&self.0), TableName::parse(name));
        match contents.sizes.get(name) {
            Some(Some(_)) => {}
            Some(None) => return Err(ErrorKind::NotFound.into()),
            None if table.is_some_and(|table| table.content == Content::Distances) => {}
            None => {
                if table.is_none_or(|table| contents.is_worth_asking(table)) {
                    contents.want(name, 0..1);
                }
                return Err(ErrorKind::NotFound.into());
            }
        }
        Ok(Box::new(RemoteFile { files: Arc::clone(self), name: name.into() }))
    }
}

struct RemoteFile {
    files: Arc<RemoteFiles>,
    name: String,
}

impl StoredFile for RemoteFile {
    /// Until it is known, the most that it can be.
    fn size(&self) -> u64 {
        locked(&self.files.0).sizes.get(&self.name).copied().flatten().unwrap_or(u64::MAX)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        locked(&self.files.0).read(&self.name, range).map(Cow::from)
    }

    fn is_remote(&self) -> bool {
        true
    }
}
