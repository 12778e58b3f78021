//! A match's file of games, which is also all the state that resuming needs.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::stamp::{Stamp, could_begin_game};
use super::{Plan, Tally};
use crate::notation::decoded;
use crate::notation::pgn::{Reader, Record};

/// Every game is handed to the system at once, which is enough if this process dies. Waiting for
/// the device as well can take longer than a fast game, so that is done at most this often.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    /// The bytes that hold whole games.
    length: u64,
    synced: Instant,
}

impl Journal {
    /// Opens the file for this process alone. On `resume`, its games go into `tally`.
    pub fn open(path: &Path, resume: bool, plan: &Plan, tally: &mut Tally) -> Result<Journal> {
        let name = path.display();
        let file = File::options().read(resume).append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot open {name}"))?;
        let metadata = file.metadata()?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if metadata.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another match is writing to {name}");
        }
        let length = file.metadata()?.len();
        let mut journal = Journal { file, path: path.to_owned(), length, synced: Instant::now() };
        if length > 0 {
            ensure!(
                resume,
                "{name} exists: add --resume to finish its match, or choose another file"
            );
            journal.recover(plan, tally).with_context(|| format!("cannot resume {name}"))?;
        }
        Ok(journal)
    }

    /// Counts the whole games, and cuts off a last one that was only partly written.
    fn recover(&mut self, plan: &Plan, tally: &mut Tally) -> Result<()> {
        let mut reader = Reader::new(decoded(self.file.try_clone()?), plan.variant);
        let (id, mut whole_lines) = (plan.id(), 0);
        while let Some(record) = reader.next() {
            if reader.was_cut_short() {
                return self.keep_lines(whole_lines);
            }
            let record = record?;
            check(&record, plan, id)
                .and_then(|()| tally.add(&record))
                .with_context(|| format!("line {}", reader.first_line()))?;
            whole_lines = reader.last_line();
        }
        self.keep_lines(whole_lines)
    }

    /// Ends the file with a blank line after its first `count` lines, if all that follows them is
    /// the beginning of one game of ours.
    fn keep_lines(&mut self, count: u64) -> Result<()> {
        let mut input = BufReader::new(&self.file);
        input.rewind()?;
        let (mut length, mut line) = (0, Vec::new());
        for _ in 0..count {
            line.clear();
            length += input.read_until(b'\n', &mut line)? as u64;
        }
        let mut rest = Vec::new();
        input.read_to_end(&mut rest)?;
        // After a power cut, what never reached the device can read as zeros.
        rest.retain(|&byte| byte != 0);
        ensure!(
            could_begin_game(rest.trim_ascii()),
            "what follows line {count} is no game of a match"
        );

        self.length = length;
        self.file.set_len(length)?;
        let newlines = if count == 0 { 0 } else { 2 - usize::from(line.ends_with(b"\n")) };
        Ok(self.write(&"\n".repeat(newlines))?)
    }

    pub(super) fn append(&mut self, game: &str) -> Result<()> {
        self.write(game).with_context(|| self.cannot_write())?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        match self.file.sync_data() {
            // A pipe or a terminal has no device to wait for.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            outcome => outcome.with_context(|| self.cannot_write()),
        }
    }

    /// Writes all of `text` or none.
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes()).inspect_err(|_| _ = self.file.set_len(self.length))?;
        self.length += text.len() as u64;
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!(
            "cannot write to {} (--resume will carry on from its last game)",
            self.path.display()
        )
    }
}

fn check(record: &Record, plan: &Plan, id: u64) -> Result<()> {
    let stamp = Stamp::read(record)?.context("this game was not played by a match")?;
    ensure!(
        stamp.id == id,
        "this game is of another match: the engines, options, limits, rule set, openings, seed and \
         SPRT must be the same"
    );
    ensure!(stamp.shard == plan.shard, "this game is of shard {}, not {}", stamp.shard, plan.shard);
    ensure!(
        stamp.games <= plan.games,
        "this match has --games {}, which can only grow",
        stamp.games
    );
    Ok(())
}
