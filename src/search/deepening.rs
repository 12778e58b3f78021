//! Iterative deepening with aspiration windows, for one best line or several, and what it reports.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fearless_simd::Simd;
use rustc_hash::FxHashMap;

use super::Limits;
use super::ranking::Rating;
use super::root::search_root;
use super::score::{DRAW, INFINITY, Window, distance_to_end, loss_at};
use super::worker::{Shared, Worker};
use crate::eval::{InTime, MAN, Wdl, is_decisive};
use crate::knowledge::Score;
use crate::rules::{Game, Outcome, RulesType, Turn};
use crate::system::ThreadPool;
use crate::tablebase::Value;

/// One line of play that a search has found, and the effort so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The iteration that found the line.
    pub depth: u32,
    /// The longest sequence of turns looked at.
    pub selective_depth: u32,
    /// The line's place among the best, from 1.
    pub rank: usize,
    /// The line's worth to the side to move.
    pub score: Score,
    /// The same, as the search counts it.
    pub(crate) points: i32,
    /// The chances of each result for the side to move.
    pub wdl: Wdl,
    /// Positions visited by all threads.
    pub nodes: u64,
    /// Time since the search began.
    pub elapsed: Duration,
    /// Thousandths of the transposition table that this search has filled.
    pub hash_full: u32,
    /// Positions answered by endgame tables.
    pub table_hits: u64,
    /// The expected turns: at least two, unless the game ends sooner.
    pub line: Vec<Turn>,
}

impl Report {
    pub(super) fn of_finished(game: &Game, outcome: Outcome) -> Report {
        let score = Score::of_outcome(outcome, game.position().side_to_move());
        Report {
            depth: 0,
            selective_depth: 0,
            rank: 1,
            score,
            points: score.ordinal(),
            wdl: known_chances(score).expect("a result is no estimate"),
            nodes: 0,
            elapsed: Duration::ZERO,
            hash_full: 0,
            table_hits: 0,
            line: Vec::new(),
        }
    }

    /// The search's speed.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// What a search chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The turn to play; `None` if the game is over.
    pub turn: Option<Turn>,
    /// The reply expected.
    pub ponder: Option<Turn>,
}

impl Decision {
    pub(crate) fn from_line(line: &[Turn]) -> Decision {
        Decision { turn: line.first().copied(), ponder: line.get(1).copied() }
    }
}

const MAX_DEPTH: u32 = 100;
const FIRST_ASPIRATION_DEPTH: u32 = 5;
const ASPIRATION_MARGIN: i32 = 12;
/// Reductions can hide a quicker end, so the search goes this far past one that it has found.
const DEPTH_PAST_END: u32 = 4;

#[derive(Clone)]
struct RootLine {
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
    lines: Vec<RootLine>,
    ratings: FxHashMap<Turn, Rating>,
}

impl<'a, R: RulesType, S: Simd> Deepening<'a, R, S> {
    /// `turns` is not empty.
    pub fn new(
        shared: &'a Shared<'a>,
        workers: Vec<Worker<'a, R, S>>,
        pool: Option<&'a dyn ThreadPool>,
        mut turns: Vec<Turn>,
        ratings: FxHashMap<Turn, Rating>,
    ) -> Self {
        turns.sort_by_key(|turn| Reverse(ratings.get(turn)));
        let score = -workers[0].evaluate(shared.game.position().after(turns[0]).state());
        let unsearched = RootLine { depth: 0, score, turns: vec![turns[0]] };
        Deepening { shared, workers, pool, turns, lines: vec![unsearched], ratings }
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

    /// How many turns from `rank` on have the same rating: all, where there are none.
    fn peer_count(&self, rank: usize) -> usize {
        let rating = self.ratings.get(&self.turns[rank]);
        self.turns[rank..].partition_point(|turn| self.ratings.get(turn) == rating)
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
                self.promote(rank, rank + index, RootLine { depth, score, turns });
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
            .sort_by_key(|line| Reverse((self.ratings.get(&line.turns[0]), line.score)));
        for (turn, line) in self.turns.iter_mut().zip(&self.lines) {
            *turn = line.turns[0];
        }
    }

    /// Whether the best turn is not sure to win, and there are turns rated lower that may.
    fn has_only_a_floor(&self) -> bool {
        self.ratings.get(&self.turns[0]).is_some_and(|rating| rating.is_a_floor())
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
            self.ratings.insert(turns[0], Rating::FOUND_WIN);
            self.promote(0, first + index, RootLine { depth, score: found.score, turns });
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
                self.promote(0, index, RootLine { depth, score: found.score, turns });
            }
        }
    }

    /// Moves the turn at `index` up to `rank`, with its new line.
    fn promote(&mut self, rank: usize, index: usize, line: RootLine) {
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
        let is_certain = |line: &RootLine| {
            distance_to_end(line.score).is_some_and(|plies| depth >= plies + DEPTH_PAST_END)
        };
        distance_to_end(best.score).is_some_and(is_wanted_win)
            || self.shared.budget.is_timed() && self.lines.iter().all(is_certain)
    }

    fn report(&self, on_report: &mut dyn FnMut(&Report)) {
        let probes: u64 = self.workers.iter().map(|worker| worker.table_hits).sum();
        let deepest_ply = self.workers.iter().map(|worker| worker.deepest_ply as u32).max();
        for (index, line) in self.lines.iter().enumerate() {
            let rating = self.ratings.get(&line.turns[0]);
            let searched = self.shared.network.in_usual_points(line.score);
            let score =
                rating.map_or(Score::from_search(searched), |rating| rating.score(searched));
            let cannot_lose = rating.is_some_and(|rating| rating.is_a_floor());
            let points = match score.value() {
                Some(_) => score.ordinal(),
                None if cannot_lose => line.score.max(DRAW),
                None => line.score,
            };
            let guess =
                self.shared.network.odds.wdl(points, InTime::of(self.shared.game.position()));
            let wdl = known_chances(score).unwrap_or(if cannot_lose {
                guess.without_loss()
            } else {
                guess
            });
            on_report(&Report {
                depth: line.depth,
                selective_depth: deepest_ply.unwrap_or(0).max(line.depth),
                rank: index + 1,
                score,
                points,
                wdl,
                nodes: self.workers.iter().map(|worker| worker.nodes).sum(),
                elapsed: self.shared.budget.elapsed(),
                hash_full: self.shared.tt.fullness(),
                table_hits: self.ratings.len() as u64 + probes,
                line: with_reply(self.shared.game, &line.turns),
            });
        }
    }
}

/// The results that a score leaves possible share the chances evenly. `None` for an estimate.
fn known_chances(score: Score) -> Option<Wdl> {
    let bounds = score.bounds();
    let [win, draw, loss] = [Value::Win, Value::Draw, Value::Loss]
        .map(|value| u16::from((bounds.least..=bounds.most).contains(&value)));
    let share = 1000 / (win + draw + loss);
    (win + loss < 2).then(|| Wdl { win: win * share, draw: draw * share, loss: loss * share })
}

/// Gives a line of one turn a reply, unless the game ends there: clients take a lone turn for the end.
fn with_reply(game: &Game, line: &[Turn]) -> Vec<Turn> {
    let &[turn] = line else { return line.to_vec() };
    // Any reply will do, so none is worth a long list.
    let replies = match game.outcome_after(turn) {
        None => game.position().after(turn).turns_until(&|| true),
        Some(_) => Vec::new(),
    };
    let greediest = replies.into_iter().max_by_key(Turn::men_removed);
    [turn].into_iter().chain(greediest).collect()
}
