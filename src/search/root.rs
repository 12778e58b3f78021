//! One pass over the root turns, shared among the threads.
//!
//! All threads search the first turn together, to get a bound. Then each takes a turn of its own,
//! and one that finds none left joins a turn in progress. Threads on one turn divide its tree
//! through the transposition table and [`Traffic`](super::tt::Traffic); the first to finish
//! settles it for all.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::Simd;

use super::score::{INFINITY, Window};
use super::worker::{Node, Worker};
use crate::rules::{Move, Position, RulesType, Turn};
use crate::system::{ThreadPool, locked};

/// Shallower passes end before a sleeping thread would wake.
const MIN_SHARED_DEPTH: i32 = 5;

/// What a pass learned.
pub(super) struct RootResult {
    /// The best score among the turns finished: a bound if it lies outside the window.
    pub score: i32,
    /// The index of the turn that has it, and its line, if that score beats `alpha`.
    pub best: Option<(usize, Vec<Turn>)>,
}

struct PassProgress {
    result: RootResult,
    handed_out: usize,
    /// The turns handed out and not yet settled, once for each thread on them.
    in_hand: Vec<usize>,
}

struct Pass<'a> {
    turns: &'a [Turn],
    settled: &'a [AtomicBool],
    window: Window,
    depth: i32,
    progress: Mutex<PassProgress>,
}

/// Searches `turns`, best guess first. The first worker runs on the calling thread.
pub(super) fn search_root<R: RulesType, S: Simd>(
    workers: &mut [Worker<'_, R, S>],
    pool: Option<&dyn ThreadPool>,
    turns: &[Turn],
    window: Window,
    depth: i32,
) -> RootResult {
    let settled = &workers[0].shared.settled[..turns.len()];
    settled.iter().for_each(|flag| flag.store(false, Relaxed));
    let result = RootResult { score: -INFINITY, best: None };
    let progress = Mutex::new(PassProgress { result, handed_out: 0, in_hand: Vec::new() });
    let pass = Pass { turns, settled, window, depth, progress };
    match pool.filter(|_| depth >= MIN_SHARED_DEPTH) {
        None => pass.work(&mut workers[0]),
        Some(pool) => {
            let workers: Vec<_> = workers.iter_mut().map(Mutex::new).collect();
            pool.run(&|index| pass.work(&mut locked(&workers[index])));
        }
    }
    pass.progress.into_inner().unwrap_or_else(PoisonError::into_inner).result
}

impl Pass<'_> {
    fn progress(&self) -> MutexGuard<'_, PassProgress> {
        locked(&self.progress)
    }

    fn work<R: RulesType, S: Simd>(&self, worker: &mut Worker<'_, R, S>) {
        while !worker.shared.halted.load(Relaxed) {
            let Some(task) = self.take_task() else { break };
            (worker.task, worker.aborted) = (task, false);
            let score = worker.simd.vectorize(
                #[inline(always)]
                || self.score_turn(worker, task),
            );
            if !worker.aborted {
                self.settle(task, score, worker.shared.game.position(), &worker.lines[1]);
            }
        }
    }

    fn take_task(&self) -> Option<usize> {
        let mut progress = self.progress();
        if progress.result.score >= self.window.beta {
            return None;
        }
        let has_bound = self.settled[0].load(Relaxed);
        let task =
            if progress.handed_out == 0 || has_bound && progress.handed_out < self.turns.len() {
                progress.handed_out += 1;
                progress.handed_out - 1
            } else {
                let crew =
                    |task: &usize| progress.in_hand.iter().filter(|&other| other == task).count();
                progress.in_hand.iter().copied().min_by_key(crew)?
            };
        progress.in_hand.push(task);
        Some(task)
    }

    /// The window, narrowed by the best score that any thread has found.
    fn current_window(&self) -> Window {
        let alpha = self.progress().result.score.clamp(self.window.alpha, self.window.beta - 1);
        Window { alpha, ..self.window }
    }

    #[inline(always)]
    fn score_turn<R: RulesType, S: Simd>(&self, worker: &mut Worker<'_, R, S>, task: usize) -> i32 {
        let turn = self.turns[task];
        let child = Node::after_root_turn(&worker.shared.game.position().after(turn), turn);
        if task > 0 {
            let window = self.current_window().narrowed();
            let score = -worker.search::<false>(&child, window.flipped(), self.depth - 1);
            if score <= window.alpha || worker.aborted {
                return score;
            }
        }
        -worker.search::<true>(&child, self.current_window().flipped(), self.depth - 1)
    }

    fn settle(&self, task: usize, score: i32, root: &Position, replies: &[Move]) {
        let mut progress = self.progress();
        if self.settled[task].swap(true, Relaxed) {
            return;
        }
        progress.in_hand.retain(|&other| other != task);
        if score > progress.result.score {
            let line = || (task, root.line([self.turns[task].mv].iter().chain(replies).copied()));
            progress.result = RootResult { score, best: (score > self.window.alpha).then(line) };
        }
        if score >= self.window.beta {
            progress.in_hand.iter().for_each(|&other| self.settled[other].store(true, Relaxed));
        }
    }
}
