//! Iterative deepening with aspiration windows, for one best line or several.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;
use rustc_hash::FxHashMap;

use super::exact::Verdict;
use super::root::search_root;
use super::score::{INFINITY, distance_to_end, is_decisive, loss_at};
use super::window::Window;
use super::worker::{Shared, Worker};
use super::{Limits, Report, RootTurns, Score};
use crate::eval::{InTime, MAN, Wdl};
use crate::rules::{Game, RulesType, Turn};
use crate::system::ThreadPool;

const MAX_DEPTH: u32 = 100;
const FIRST_ASPIRATION_DEPTH: u32 = 5;
const ASPIRATION_MARGIN: i32 = 12;
/// Reductions can hide a quicker end, so the search goes this far past one that it has found.
const DEPTH_PAST_END: u32 = 4;

#[derive(Clone)]
struct Line {
    depth: u32,
    score: i32,
    turns: Vec<Turn>,
}

pub(super) struct Deepening<'a, R, S> {
    shared: &'a Shared<'a>,
    workers: Vec<Worker<'a, R, S>>,
    pool: Option<&'a dyn ThreadPool>,
    /// The root turns, best first.
    turns: Vec<Turn>,
    /// The line of each of the first few of `turns`.
    lines: Vec<Line>,
    verdicts: FxHashMap<Turn, Verdict>,
}

impl<'a, R: RulesType, S: Simd> Deepening<'a, R, S> {
    /// `turns` is not empty.
    pub fn new(
        shared: &'a Shared<'a>,
        workers: Vec<Worker<'a, R, S>>,
        pool: Option<&'a dyn ThreadPool>,
        RootTurns { mut turns, ranking }: RootTurns,
    ) -> Self {
        let verdicts = ranking.verdicts;
        turns.sort_by_key(|turn| Reverse(verdicts.get(turn)));
        let score = -workers[0].evaluate(shared.game.position().after(turns[0]).state());
        let unsearched = Line { depth: 0, score, turns: vec![turns[0]] };
        Deepening { shared, workers, pool, turns, lines: vec![unsearched], verdicts }
    }

    /// Returns the best line, having reported it last of all.
    pub fn run(
        mut self,
        limits: &Limits,
        line_count: usize,
        on_report: &mut dyn FnMut(&Report),
    ) -> Vec<Turn> {
        let last_depth = [limits.depth, limits.win_in.map(|plies| plies.saturating_mul(2))];
        let last_depth = last_depth.into_iter().flatten().fold(MAX_DEPTH, u32::min);
        let mut steady_iterations = 0;
        self.workers[0].poll();
        for depth in 1..=last_depth {
            let (previous_turn, previous_score) = (self.turns[0], self.lines[0].score);
            for rank in 0..line_count.min(self.turns.len()) {
                self.search_line(rank, depth);
            }
            if self.has_only_a_floor() {
                self.search_for_more(depth);
            }
            steady_iterations =
                if self.turns[0] == previous_turn { steady_iterations + 1 } else { 0 };
            let time_factor = self.time_factor(steady_iterations, previous_score);
            if self.is_halted()
                || depth == last_depth
                || self.has_answer(limits, depth)
                || self.shared.budget.has_used(time_factor)
            {
                break;
            }
            self.report(on_report);
        }
        if let Some(plies) = limits.win_in {
            self.search_for_win(plies.min(last_depth));
        }
        self.report(on_report);
        with_reply(self.shared.game, &self.lines[0].turns)
    }

    fn is_halted(&self) -> bool {
        self.shared.halted.load(Relaxed)
    }

    /// How many turns from `rank` on have the same verdict: all, where there are none.
    fn peer_count(&self, rank: usize) -> usize {
        let verdict = self.verdicts.get(&self.turns[rank]);
        self.turns[rank..].partition_point(|turn| self.verdicts.get(turn) == verdict)
    }

    /// Finds the best of the turns from `rank` on, widening the window until its score fits.
    fn search_line(&mut self, rank: usize, depth: u32) {
        let expected = self.lines.get(rank).map(|line| line.score);
        let end = rank + self.peer_count(rank);
        let mut margin = ASPIRATION_MARGIN;
        let mut window = match expected
            .filter(|&score| depth >= FIRST_ASPIRATION_DEPTH && !is_decisive(score))
        {
            Some(score) => Window { alpha: score - margin, beta: score + margin },
            None => Window { alpha: -INFINITY, beta: INFINITY },
        };
        while !self.is_halted() {
            let found = search_root(
                &mut self.workers,
                self.pool,
                &self.turns[rank..end],
                window,
                depth as i32,
            );
            let score = found.score;
            if let Some((index, turns)) = found.best {
                self.promote(rank, rank + index, Line { depth, score, turns });
            }
            margin = if is_decisive(score) { 2 * INFINITY } else { 2 * margin };
            if score <= window.alpha {
                window.alpha = (score - margin).max(-INFINITY);
            } else if score >= window.beta {
                window.beta = (score + margin).min(INFINITY);
            } else {
                break;
            }
        }
        // A later line can come out better than an earlier one, which saw less of the TT.
        let searched =
            self.lines.iter().take(rank + 1).take_while(|line| line.depth == depth).count();
        self.lines[..searched]
            .sort_by_key(|line| Reverse((self.verdicts.get(&line.turns[0]), line.score)));
        for (turn, line) in self.turns.iter_mut().zip(&self.lines) {
            *turn = line.turns[0];
        }
    }

    /// Whether the best turn is not sure to win, and there are turns rated lower that may.
    fn has_only_a_floor(&self) -> bool {
        self.verdicts.get(&self.turns[0]).is_some_and(|verdict| verdict.is_a_floor())
            && self.peer_count(0) < self.turns.len()
            && !is_decisive(self.lines[0].score)
    }

    /// Leaves what is known for a win that the search can see, and for nothing less.
    fn search_for_more(&mut self, depth: u32) {
        // A bound that is an estimate lets the search prune, where a win's would not.
        let window = Window { alpha: self.lines[0].score.max(0) + MAN, beta: INFINITY };
        let first = self.peer_count(0);
        let found =
            search_root(&mut self.workers, self.pool, &self.turns[first..], window, depth as i32);
        let Some((index, turns)) = found.best else { return };
        if is_decisive(found.score) {
            self.verdicts.insert(turns[0], Verdict::FOUND_WIN);
            self.promote(0, first + index, Line { depth, score: found.score, turns });
        } else if first >= self.lines.len() {
            self.turns[first..=first + index].rotate_right(1);
        }
    }

    /// Finds the win within `plies` that reductions have hidden, if there is one.
    fn search_for_win(&mut self, plies: u32) {
        self.workers.iter_mut().for_each(|worker| worker.set_exhaustive(true));
        for depth in 1..=plies {
            if self.is_halted() || self.lines[0].score >= -loss_at(plies as usize) {
                break;
            }
            let window = Window { alpha: -loss_at(depth as usize + 1), beta: INFINITY };
            let found =
                search_root(&mut self.workers, self.pool, &self.turns, window, depth as i32);
            if let Some((index, turns)) = found.best {
                self.promote(0, index, Line { depth, score: found.score, turns });
            }
        }
    }

    /// Moves the turn at `index` up to `rank`, with its new line.
    fn promote(&mut self, rank: usize, index: usize, line: Line) {
        self.turns[rank..=index].rotate_right(1);
        if rank < self.lines.len() {
            self.lines.remove(index.min(self.lines.len() - 1));
        }
        self.lines.insert(rank, line);
    }

    /// The part of the soft limit after which no iteration is begun.
    fn time_factor(&self, steady_iterations: u32, previous_score: i32) -> f64 {
        if self.peer_count(0) == 1 && !self.has_only_a_floor() {
            return 0.02;
        }
        let for_instability = 0.9 - 0.08 * f64::from(steady_iterations.min(6));
        let for_falling_score =
            f64::from((previous_score - self.lines[0].score).clamp(0, 50)) / 50.0;
        for_instability + for_falling_score
    }

    fn has_answer(&self, limits: &Limits, depth: u32) -> bool {
        let best = &self.lines[0];
        let is_wanted_win =
            |plies| best.score > 0 && limits.win_in.is_some_and(|most| plies <= most);
        let is_certain = |line: &Line| {
            distance_to_end(line.score).is_some_and(|plies| depth >= plies + DEPTH_PAST_END)
        };
        distance_to_end(best.score).is_some_and(is_wanted_win)
            || self.shared.budget.is_timed() && self.lines.iter().all(is_certain)
    }

    fn report(&self, on_report: &mut dyn FnMut(&Report)) {
        let probes: u64 = self.workers.iter().map(|worker| worker.table_hits).sum();
        let deepest_ply = self.workers.iter().map(|worker| worker.deepest_ply as u32).max();
        for (index, line) in self.lines.iter().enumerate() {
            let verdict = self.verdicts.get(&line.turns[0]);
            let score = verdict.map_or(line.score, |verdict| verdict.score(line.score));
            let wdl = self.shared.network.odds.wdl(score, InTime::of(self.shared.game.position()));
            let wdl = match verdict {
                _ if is_decisive(score) => Wdl::certain(score),
                Some(verdict) if verdict.is_exact() => Wdl::certain(score),
                Some(verdict) if verdict.is_a_floor() => wdl.without_loss(),
                _ => wdl,
            };
            on_report(&Report {
                depth: line.depth,
                selective_depth: deepest_ply.unwrap_or(0).max(line.depth),
                rank: index + 1,
                score: Score::from_search(score),
                points: score,
                wdl,
                nodes: self.workers.iter().map(|worker| worker.nodes).sum(),
                elapsed: self.shared.budget.elapsed(),
                hash_full: self.shared.tt.fullness(),
                table_hits: self.verdicts.len() as u64 + probes,
                line: with_reply(self.shared.game, &line.turns),
            });
        }
    }
}

/// Gives a line of one turn a reply, unless the game ends there: clients take a lone turn for the end.
fn with_reply(game: &Game, line: &[Turn]) -> Vec<Turn> {
    let &[turn] = line else { return line.to_vec() };
    let mut game = game.clone();
    game.push(turn);
    // Any reply will do, so none is worth a long list.
    let replies =
        if game.outcome().is_none() { game.position().turns_until(&|| true) } else { Vec::new() };
    let greediest = replies.into_iter().max_by_key(Turn::men_removed);
    [turn].into_iter().chain(greediest).collect()
}
