//! Solving as a user asks for it: with the tables built, the work saved, and the proof checked.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::options::{Options, Resources};
use super::progress::progress_path;
use super::solver::{Solver, Stop};
use super::{Observer, Stage};
use crate::proof::{Bounds, Certificate, Checker, Claim, Contents};
use crate::rules::{Position, Turn};
use crate::storage::Folder;
use crate::system::remove_abandoned_drafts;

/// A position that falls to this many expansions is not worth building tables for.
const QUICK_EXPANSIONS: u64 = 2000;
const SAVING_INTERVAL: Duration = Duration::from_secs(300);

/// All of it has passed the checker.
pub(crate) struct Answer {
    pub bounds: Bounds,
    /// Every legal turn, and what it is worth to the side that plays it.
    pub turns: Vec<(Turn, Bounds)>,
    pub certificate: Certificate,
    /// Why something is left to prove, and where the work on it is saved, if it could be.
    pub unfinished: Option<(Stop, Option<PathBuf>)>,
    /// A file that could not be written or removed. The answer holds all the same.
    pub file_error: Option<anyhow::Error>,
}

pub(crate) struct Session<'a> {
    options: Options,
    observer: &'a dyn Observer,
    pool: ThreadPool,
    resources: Resources,
    /// The most men that a build has been tried for.
    tried_men: u32,
    wanted_men: u32,
}

/// A position, then the one after each of its turns.
struct Root {
    positions: Vec<Position>,
    /// How many of them, from the first, are to be solved.
    asked: usize,
}

impl Root {
    fn asked(&self) -> &[Position] {
        &self.positions[..self.asked]
    }
}

impl<'a> Session<'a> {
    pub fn new(options: Options, observer: &'a dyn Observer) -> anyhow::Result<Session<'a>> {
        remove_abandoned_drafts(&options.folder);
        let pool = Solver::thread_pool(options.threads).context("cannot start the threads")?;
        Ok(Session {
            wanted_men: options.wanted_men(),
            resources: options.open_tables(),
            options,
            observer,
            pool,
            tried_men: 0,
        })
    }

    pub fn solve(&mut self, position: &Position) -> anyhow::Result<Answer> {
        let (started, state) = (Instant::now(), position.state());
        let children = position.turns().into_iter().map(|turn| position.after(turn));
        let positions: Vec<_> = [*position].into_iter().chain(children).collect();
        let root =
            Root { asked: if self.options.all_turns { positions.len() } else { 1 }, positions };

        let men = self.wanted_men.min((state.us | state.them).len());
        if men > self.resources.tables.max_men().max(self.tried_men) {
            if let Some(certificate) = self.try_quickly(&root)? {
                return self.check(position, certificate);
            }
            self.pool.install(|| self.options.build_tables(men, self.observer))?;
            (self.resources, self.tried_men) = (self.options.open_tables(), men);
        }
        if *position == self.options.rule_set.start() && !self.resources.tables.covers(state) {
            self.solve_start(&root, started)
        } else {
            self.solve_resumably(&root, started)
        }
    }

    /// The proof of the start is kept beside the tables, for the engine and for the next time.
    fn solve_start(&self, root: &Root, started: Instant) -> anyhow::Result<Answer> {
        let path = self.options.folder.join(Certificate::file_name(self.options.rule_set));
        let kept =
            Certificate::open(&Folder::new(&self.options.folder), self.options.rule_set).ok();
        if let Some(other) = kept.as_ref().map(|kept| kept.contents.rule_set) {
            ensure!(
                other == self.options.rule_set || other.name() != self.options.rule_set.name(),
                "{} is about other rules of the same name: rename the rule set, use another folder, or delete it",
                path.display()
            );
        }
        let kept = kept.filter(|kept| kept.contents.rule_set == self.options.rule_set);
        let known = |contents: &Contents, positions: &[Position]| {
            positions
                .iter()
                .filter(|position| contents.bounds(position.state()).exact().is_some())
                .count()
        };
        let mut known_before = 0;
        if let Some(kept) = kept {
            known_before = known(&kept.contents, &root.positions);
            if known(&kept.contents, root.asked()) == root.asked
                && kept.contents.table_men <= self.resources.tables.max_men()
                && self.options.table_men.is_none_or(|men| men == kept.contents.table_men)
            {
                let answer = self.check(&root.positions[0], kept);
                return answer
                    .with_context(|| format!("delete {} to solve afresh", path.display()));
            }
        }
        let mut answer = self.solve_resumably(root, started)?;
        if answer.bounds.exact().is_some()
            && known(&answer.certificate.contents, &root.positions) >= known_before
        {
            let saved = self.write(&path, || answer.certificate.save(&path));
            answer.file_error = saved.err().or(answer.file_error);
        }
        Ok(answer)
    }

    fn solve_resumably(&self, root: &Root, started: Instant) -> anyhow::Result<Answer> {
        let position = &root.positions[0];
        let (path, mut solver) =
            (progress_path(&self.options.folder, position, self.options.all_turns), self.solver()?);
        match File::open(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(())
            }
            file => file.map_err(Into::into).and_then(|file| solver.load(file, position)),
        }
        .with_context(|| {
            format!("cannot go on from {}; delete it to begin afresh", path.display())
        })?;

        let is_late = || self.options.time.is_some_and(|time| started.elapsed() >= time);
        let save = |solver: &Solver<'_>| self.write(&path, || solver.save(&path, position));
        let mut saved_at = Instant::now();
        let stop = solver.solve(
            root.asked(),
            &|| is_late() || self.observer.has_interrupted(),
            |solver| {
                self.observer.show(Stage::Proving(solver.effort));
                if saved_at.elapsed() >= SAVING_INTERVAL {
                    // The proof may still come out, and then nothing needs saving.
                    save(solver).unwrap_or_else(|error| self.observer.warn(&error));
                    saved_at = Instant::now();
                }
                Ok(())
            },
        )?;
        let saved = stop.map(|_| save(&solver));
        let answer = self.check(position, self.certify(solver, root)?)?;
        let remove =
            || if path.exists() { self.write(&path, || fs::remove_file(&path)) } else { Ok(()) };
        let file_error = saved.unwrap_or_else(remove).err();
        let unfinished = stop.map(|stop| (stop, file_error.is_none().then_some(path)));
        Ok(Answer { unfinished, file_error, ..answer })
    }

    fn try_quickly(&self, root: &Root) -> anyhow::Result<Option<Certificate>> {
        let (mut solver, is_slow) = (self.solver()?, AtomicBool::new(false));
        let stop = solver.solve(root.asked(), &|| is_slow.load(Relaxed), |solver| {
            is_slow.store(solver.effort.expansions >= QUICK_EXPANSIONS, Relaxed);
            Ok(())
        })?;
        stop.is_none().then(|| self.certify(solver, root)).transpose()
    }

    fn solver(&self) -> anyhow::Result<Solver<'_>> {
        let Resources { tables, proof_table_bytes } = &self.resources;
        Solver::new(tables, &self.pool, *proof_table_bytes).context("out of memory")
    }

    fn certify(&self, solver: Solver<'_>, root: &Root) -> anyhow::Result<Certificate> {
        let mut claims = Vec::new();
        for &position in &root.positions {
            claims.push(Claim { position, bounds: solver.bounds(&position)? });
        }
        claims.retain(|claim| claim.bounds != Bounds::UNKNOWN);
        let (entries, state) = (solver.into_entries(&claims)?, root.positions[0].state());
        let table_men = self.resources.tables.max_men().min((state.us | state.them).len());
        let contents = Contents { rule_set: self.options.rule_set, table_men, claims };
        self.pool.install(|| Certificate::new(contents, entries)).context("out of memory")
    }

    fn check(&self, position: &Position, certificate: Certificate) -> anyhow::Result<Answer> {
        let checker = Checker::new(&certificate, &self.resources.tables)?;
        let show = |fraction| self.observer.show(Stage::Checking { fraction });
        self.pool.install(|| checker.check(show)).context("the proof fails its check")?;
        let claims = certificate.contents.claims.iter();
        let claimed: FxHashMap<_, _> =
            claims.map(|claim| (*claim.position.state(), claim.bounds)).collect();
        let bounds =
            |position: Position| claimed.get(position.state()).copied().unwrap_or(Bounds::UNKNOWN);
        let turns = position.turns().into_iter().map(|turn| (turn, -bounds(position.after(turn))));
        Ok(Answer {
            bounds: bounds(*position),
            turns: turns.collect(),
            certificate,
            unfinished: None,
            file_error: None,
        })
    }

    fn write(&self, path: &Path, write: impl FnOnce() -> io::Result<()>) -> anyhow::Result<()> {
        let written = fs::create_dir_all(&self.options.folder).and_then(|()| write());
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}
