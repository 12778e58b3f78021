//! The prover, which finds the strategies that a certificate holds. This file solves as a user asks
//! for it: with the tables built, the work saved, and the proof checked.

mod estimate;
mod extract;
mod goal;
mod options;
mod progress;
mod proof_table;
mod prover;
mod solver;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rayon::ThreadPool;

use self::options::Resources;
pub(crate) use self::options::{Observer, Options, Stage};
use self::progress::progress_path;
use self::solver::Solver;
pub(crate) use self::solver::Stop;
use crate::knowledge::{ConversionTable, Inquiry, Oracle, Score};
use crate::proof::{Bounds, Certificate, Checker, Claim, ProofContents};
use crate::rules::{Game, Position, Turn};
use crate::storage::Folder;
use crate::system::remove_abandoned_drafts;

/// A position that falls to this many expansions is not worth building tables for.
const QUICK_EXPANSIONS: u64 = 2000;
const SAVING_INTERVAL: Duration = Duration::from_secs(300);

/// All of it rests on a certificate that has passed the checker, and holds for the game.
pub(crate) struct Solution {
    pub score: Option<Score>,
    /// Every legal turn, and what it is worth to the side that plays it.
    pub turns: Vec<(Turn, Option<Score>)>,
    pub certificate: Certificate,
    /// Why something is left to prove, and where the work on it is saved, if it could be.
    pub unfinished: Option<(Stop, Option<PathBuf>)>,
    /// A file that could not be written or removed. The answer holds all the same.
    pub file_error: Option<anyhow::Error>,
}

pub(crate) struct SolveRun<'a> {
    options: Options,
    observer: &'a dyn Observer,
    pool: ThreadPool,
    resources: Resources,
    /// The most men that a build has been tried for.
    tried_men: u32,
    wanted_men: u32,
}

/// A position, then the one after each of its turns.
struct Task {
    positions: Vec<Position>,
    /// How many of them, from the first, are to be solved.
    asked: usize,
}

impl Task {
    fn asked(&self) -> &[Position] {
        &self.positions[..self.asked]
    }
}

impl<'a> SolveRun<'a> {
    pub fn new(options: Options, observer: &'a dyn Observer) -> anyhow::Result<SolveRun<'a>> {
        remove_abandoned_drafts(&options.folder);
        let pool = Solver::thread_pool(options.threads).context("cannot start the threads")?;
        Ok(SolveRun {
            wanted_men: options.wanted_men(),
            resources: options.open_tables(),
            options,
            observer,
            pool,
            tried_men: 0,
        })
    }

    pub fn solve(&mut self, game: &Game) -> anyhow::Result<Solution> {
        let (started, position) = (Instant::now(), game.position());
        let children = position.turns().into_iter().map(|turn| position.after(turn));
        let positions: Vec<_> = [*position].into_iter().chain(children).collect();
        let root =
            Task { asked: if self.options.all_turns { positions.len() } else { 1 }, positions };

        let men = self.wanted_men.min(position.state().men_in_all());
        let quick = if self.lacks_tables(men) { self.try_quickly(&root)? } else { None };
        if quick.is_none() {
            self.build_tables(men)?;
        }
        let is_start = position.state() == Position::start(self.options.rule_set).state();
        let mut solution = if is_start && !self.resources.tables.covers(position.state()) {
            self.solve_start(&root, quick, started)?
        } else {
            self.prove(&root, quick, started)?
        };
        self.apply_limits(game, &mut solution)?;

        // Where a limit spoils the one strategy that a proof has, tables know all the others.
        let asked = solution.turns.iter().filter(|_| self.options.all_turns).map(|turn| turn.1);
        let is_settled =
            asked.chain([solution.score]).all(|score| score.and_then(Score::value).is_some());
        if !is_settled && self.lacks_tables(men) {
            self.build_tables(men)?;
            self.apply_limits(game, &mut solution)?;
        }
        Ok(solution)
    }

    fn lacks_tables(&self, men: u32) -> bool {
        men > self.resources.tables.max_men().max(self.tried_men)
    }

    fn build_tables(&mut self, men: u32) -> anyhow::Result<()> {
        if !self.lacks_tables(men) {
            return Ok(());
        }
        // Windows replaces no file while it is mapped.
        self.resources.tables.restrict(0, 0);
        let built = self.pool.install(|| self.options.build_tables(men, self.observer));
        (self.resources, self.tried_men) = (self.options.open_tables(), men);
        built
    }

    /// Finds what the certificate and the tables come to under the game's limits and history.
    fn apply_limits(&self, game: &Game, solution: &mut Solution) -> anyhow::Result<()> {
        let tablebase = &self.resources.tables;
        let proof = Some(Checker::new(&solution.certificate, tablebase)?);
        let oracle = Oracle { tablebase, proof };
        let table = &mut ConversionTable::default();
        let mut inquiry = Inquiry::new(&oracle, game, table);
        (solution.score, solution.turns) = (inquiry.score()?, inquiry.turn_scores()?);
        Ok(())
    }

    /// The proof of the start is kept beside the tables, for the engine and for the next time.
    fn solve_start(
        &self,
        root: &Task,
        quick: Option<Certificate>,
        started: Instant,
    ) -> anyhow::Result<Solution> {
        let Options { rule_set, ref folder, table_men, .. } = self.options;
        let path = folder.join(Certificate::file_name(rule_set));
        let known = |certificate: &Certificate, positions: &[Position]| {
            let bounds =
                positions.iter().map(|position| certificate.contents.bounds(position.state()));
            bounds.filter_map(Bounds::exact).count()
        };
        let mut known_before = 0;
        match Certificate::open(&Folder::new(folder), rule_set) {
            Ok(kept) if kept.contents.rule_set == rule_set => {
                known_before = known(&kept, &root.positions);
                if known(&kept, root.asked()) == root.asked
                    && kept.contents.table_men <= self.resources.tables.max_men()
                    && table_men.is_none_or(|men| men == kept.contents.table_men)
                {
                    let advice = || format!("delete {} to solve afresh", path.display());
                    return self.check(kept).with_context(advice);
                }
            }
            Ok(other) => ensure!(
                other.contents.rule_set.name() != rule_set.name(),
                "{} is about other rules of the same name: rename the rule set, use another folder, or delete it",
                path.display()
            ),
            Err(_) => {}
        }
        let mut solution = self.prove(root, quick, started)?;
        let proof = &solution.certificate;
        if known(proof, &root.positions[..1]) == 1 && known(proof, &root.positions) >= known_before
        {
            let saved = self.write(&path, || proof.save(&path));
            solution.file_error = saved.err().or(solution.file_error);
        }
        Ok(solution)
    }

    /// Goes on from saved work, unless there is a `quick` proof.
    fn prove(
        &self,
        root: &Task,
        quick: Option<Certificate>,
        started: Instant,
    ) -> anyhow::Result<Solution> {
        if let Some(certificate) = quick {
            return self.check(certificate);
        }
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
        let solution = self.check(self.certify(solver, root)?)?;
        let remove =
            || if path.exists() { self.write(&path, || fs::remove_file(&path)) } else { Ok(()) };
        let file_error = saved.unwrap_or_else(remove).err();
        let unfinished = stop.map(|stop| (stop, file_error.is_none().then_some(path)));
        Ok(Solution { unfinished, file_error, ..solution })
    }

    fn try_quickly(&self, root: &Task) -> anyhow::Result<Option<Certificate>> {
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

    fn certify(&self, solver: Solver<'_>, root: &Task) -> anyhow::Result<Certificate> {
        let mut claims = Vec::new();
        for &position in &root.positions {
            claims.push(Claim { position, bounds: solver.bounds(&position)? });
        }
        claims.retain(|claim| claim.bounds != Bounds::UNKNOWN);
        let (entries, state) = (solver.into_entries(&claims)?, root.positions[0].state());
        let table_men = self.resources.tables.max_men().min(state.men_in_all());
        let contents = ProofContents { rule_set: self.options.rule_set, table_men, claims };
        self.pool.install(|| Certificate::new(contents, entries)).context("out of memory")
    }

    fn check(&self, certificate: Certificate) -> anyhow::Result<Solution> {
        let checker = Checker::new(&certificate, &self.resources.tables)?;
        let show = |fraction| self.observer.show(Stage::Checking { fraction });
        self.pool.install(|| checker.check(show)).context("the proof fails its check")?;
        Ok(Solution {
            score: None,
            turns: Vec::new(),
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
