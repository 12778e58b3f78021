//! Files named on the command line, where `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Error, Result, ensure};

use super::console::{say, warn};
use super::status_line::StatusLine;
use crate::notation::GameList;
use crate::notation::pgn::{Reader, Record};
use crate::rules::{Game, RuleSet};

/// A second reader would find standard input empty, and take that for an empty file.
static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What a message calls the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// An error names the file.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_stdin(path) {
        let was_taken = IS_STDIN_TAKEN.swap(true, Ordering::Relaxed);
        ensure!(!was_taken, "only one of the files can be - (standard input)");
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", name(path)))?))
}

/// The whole file. An error names it.
pub fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
    let length = read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(length as u64 <= max_bytes, "{} is larger than {} MiB", name(path), max_bytes >> 20);
    Ok(bytes)
}

/// The games that could not be read. Each gets its message while the work goes on, and the last
/// one fails the command.
#[derive(Default)]
pub struct BadGames(Option<Error>);

impl BadGames {
    pub fn add(&mut self, error: Error) {
        if let Some(earlier) = self.0.replace(error) {
            say(format_args!("error: {earlier:#}"));
        }
    }

    /// How a command ends whose own work ended in `outcome`.
    pub fn finish(mut self, outcome: Result<()>) -> Result<()> {
        outcome.unwrap_or_else(|error| self.add(error));
        self.0.map_or(Ok(()), Err)
    }
}

/// Calls `visit` with each game of a PGN file that can be read.
pub fn for_each_record(
    path: &Path,
    likeliest: RuleSet,
    status: &StatusLine,
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<()> {
    let (name, mut reader) = (name(path), Reader::new(open(path)?, likeliest));
    let mut bad_games = BadGames::default();
    while let Some(record) = reader.next() {
        for warning in reader.warnings() {
            status.aside(|| warn(format_args!("{name}: {warning}")));
        }
        match record.context(name.clone()).map(&mut visit) {
            Ok(Ok(())) => {}
            Ok(failure) => return bad_games.finish(failure),
            Err(error) => status.aside(|| bad_games.add(error)),
        }
    }
    ensure!(reader.first_line() > 0, "{name} holds no game");
    bad_games.finish(Ok(()))
}

/// A list of positions or openings. One whose name ends in `.pgn` or `.pdn` is PGN even without tags.
pub fn list_of<R: Read>(input: R, path: &Path, rule_set: RuleSet) -> GameList<R> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    GameList::new(input, rule_set, ending == "pgn" || ending == "pdn")
}

/// Calls `visit` with each game of a list, and a way to name its line. An error names the line.
pub fn for_each_game(
    path: &Path,
    rule_set: RuleSet,
    mut visit: impl FnMut(Game, &dyn Fn() -> String) -> Result<()>,
) -> Result<()> {
    let (name, mut list) = (name(path), list_of(open(path)?, path, rule_set));
    let mut bad_games = BadGames::default();
    while let Some(game) = list.next() {
        list.warnings().iter().for_each(|warning| warn(format_args!("{name}: {warning}")));
        let place = || format!("{name}: line {}", list.line());
        match game.context(name.clone()).map(|game| visit(game, &place).with_context(place)) {
            Ok(Ok(())) => {}
            Ok(failure) => return bad_games.finish(failure),
            Err(error) => bad_games.add(error),
        }
    }
    bad_games.finish(Ok(()))
}
