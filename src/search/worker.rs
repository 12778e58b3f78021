//! One thread's state during a search, and what all threads share.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fearless_simd::Simd;

use super::bias::Bias;
use super::ordering::History;
use super::score::{DRAW, MAX_PLY, TABLE_WIN};
use super::tt::{Key, Traffic, TranspositionTable};
use super::{Budget, Tuning};
use crate::board::{Bitboard, Site};
use crate::eval::{MAN, Network};
use crate::rules::{Allowance, Game, Move, Position, Rules, RulesType, SpillVec, State, Turn};
use crate::simd::wide_vectors;
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// Nodes between looks at the clock and the other threads: some tens of microseconds.
const POLL_INTERVAL: u64 = 256;

/// Shallower subtrees cost less to search than a block of the tablebase costs to unpack.
const MIN_PROBE_DEPTH: i32 = 8;

pub(super) struct Shared<'a> {
    pub game: &'a Game,
    pub tt: &'a TranspositionTable,
    pub network: &'a Network,
    pub tuning: Tuning,
    /// The tablebase to probe inside the tree, and the first damage found in it.
    pub tablebase: Option<&'a Tablebase>,
    pub damage: OnceLock<TablebaseError>,
    /// With more men than this a win in the tablebase may be cursed, so a probe proves only a draw.
    pub men_within_limit: u32,
    pub budget: Budget<'a>,
    /// Present when more than one thread searches.
    pub traffic: Option<Traffic>,
    /// For each root turn, whether some thread has finished it in the current pass.
    pub settled: Vec<AtomicBool>,
    /// Set once a limit is reached, and never cleared.
    pub halted: AtomicBool,
    pub node_limit: Option<u64>,
    /// Kept up only under a node limit, to spare the threads a contended word.
    pub nodes_spent: AtomicU64,
}

/// A position in the tree.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub state: State,
    /// Turns from the root.
    pub ply: usize,
    pub quiet_turns: u32,
    /// The ends of the turn that led here.
    pub last: (Site, Site),
}

impl Node {
    /// `position` as reached from the root by `turn`.
    pub fn after_root_turn(position: &Position, turn: Turn) -> Node {
        let (state, quiet_turns) = (*position.state(), position.quiet_turns());
        Node { state, ply: 1, quiet_turns, last: (turn.mv.from, turn.mv.to) }
    }

    /// `jumpers` are the men that could jump here.
    #[inline(always)]
    pub fn child(&self, rules: Rules, mv: Move, jumpers: Bitboard) -> Node {
        let (state, quiet_turns) = if mv.captured.any() {
            (self.state.after_capture(rules, mv), 0)
        } else {
            let state = self.state.after_step(rules, mv.from, mv.to, jumpers);
            let is_placing = self.state.is_placing(rules);
            (state, if is_placing { 0 } else { self.quiet_turns.saturating_add(1) })
        };
        Node { state, ply: self.ply + 1, quiet_turns, last: (mv.from, mv.to) }
    }
}

// Aligned so that two threads' counters never share a cache line.
#[repr(align(128))]
pub(super) struct Worker<'a, R, S> {
    pub simd: S,
    pub shared: &'a Shared<'a>,
    pub tt: &'a TranspositionTable,
    pub network: &'a Network,
    pub tuning: Tuning,
    pub bias: Option<Bias>,
    /// Nothing is reduced: see [`Worker::set_exhaustive`].
    pub is_exhaustive: bool,
    pub history: &'a mut History,
    pub path: RepetitionPath,
    /// For each ply, the best line from there.
    pub lines: Vec<Vec<Move>>,
    /// The count of quiet turns that draws, and the ply at which the move limit does.
    pub quiet_limit: u32,
    pub last_ply: usize,
    pub nodes: u64,
    pub table_hits: u64,
    pub deepest_ply: usize,
    /// The root turn in hand.
    pub task: usize,
    /// The current task is given up: every score on the way out is meaningless.
    pub aborted: bool,
    next_poll: u64,
    nodes_declared: u64,
    rules: R,
}

impl<'a, R: RulesType, S: Simd> Worker<'a, R, S> {
    pub fn new(rules: R, simd: S, shared: &'a Shared<'a>, history: &'a mut History) -> Self {
        let game = shared.game;
        Worker {
            simd,
            shared,
            tt: shared.tt,
            network: shared.network,
            tuning: shared.tuning,
            bias: Bias::new(shared.tuning.bias, game.position().state()),
            is_exhaustive: false,
            history,
            path: RepetitionPath::of(game),
            lines: vec![Vec::new(); MAX_PLY + 2],
            quiet_limit: game.quiet_turn_limit().unwrap_or(u32::MAX),
            last_ply: game
                .position()
                .turns_until_move_limit()
                .map_or(usize::MAX, |turns| turns as usize),
            nodes: 0,
            table_hits: 0,
            deepest_ply: 0,
            task: 0,
            aborted: false,
            next_poll: 0,
            nodes_declared: 0,
            rules,
        }
    }

    /// With a window among the wins, an exhaustive search misses none within its depth.
    pub fn set_exhaustive(&mut self, is_exhaustive: bool) {
        (self.is_exhaustive, self.path.counts_line) = (is_exhaustive, !is_exhaustive);
    }

    #[inline(always)]
    pub fn rules(&self) -> Rules {
        self.rules.get()
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, state: &State) -> i32 {
        if self.tuning.material_only {
            return MAN * state.lead(self.rules());
        }
        let learned = match wide_vectors() {
            Some(simd) => self.network.evaluate(simd, &self.rules, state),
            None => self.network.evaluate(self.simd, &self.rules, state),
        };
        let Some(bias) = &self.bias else { return learned };
        learned
            + self.simd.vectorize(
                #[inline(always)]
                || bias.of(self.rules(), state),
            )
    }

    /// Checks the limits, and whether another thread has finished this one's task.
    #[cold]
    pub fn poll(&mut self) {
        let shared = self.shared;
        let mut allowance = POLL_INTERVAL;
        if let Some(limit) = shared.node_limit {
            let fresh = self.nodes - std::mem::replace(&mut self.nodes_declared, self.nodes);
            let spent = shared.nodes_spent.fetch_add(fresh, Relaxed) + fresh;
            allowance = allowance.min(limit.saturating_sub(spent));
        }
        if allowance == 0 || shared.budget.is_spent() {
            shared.halted.store(true, Relaxed);
        }
        self.next_poll = self.nodes + allowance;
        self.aborted |= shared.halted.load(Relaxed) || shared.settled[self.task].load(Relaxed);
    }

    /// Lists the captures, unless the search is over. A set-up can have enough to take many milliseconds, so
    /// the clock is watched while a long list is made, and after.
    #[inline(always)]
    pub fn list_captures(
        &mut self,
        state: &State,
        launch_points: Bitboard,
        captures: &mut SpillVec<Move>,
    ) {
        if !self.aborted {
            let (rules, budget) = (self.rules(), &self.shared.budget);
            let is_stopped = || budget.is_spent();
            let allowance = Allowance::new(rules, &is_stopped);
            state.for_each_capture_within(rules, launch_points, &allowance, &mut |mv| {
                captures.push(mv)
            });
            if allowance.is_spent() {
                self.poll();
            }
        }
        if captures.has_spilled() {
            self.poll();
        }
        if self.aborted {
            captures.clear();
        }
    }

    /// The exact score of a node that a capture or huff has just brought into the tablebase.
    #[inline(always)]
    pub fn probe_tablebase(&mut self, node: &Node, depth: i32) -> Option<i32> {
        let tablebase = self.shared.tablebase?;
        let is_worthwhile = depth >= MIN_PROBE_DEPTH || node.ply <= 2;
        if !(node.quiet_turns == 0 && is_worthwhile && tablebase.covers(&node.state))
            || self.shared.damage.get().is_some()
        {
            return None;
        }
        let value =
            tablebase.value(&node.state).map_err(|error| self.shared.damage.set(error)).ok()?;
        self.table_hits += 1;
        // A probe can take as long as hundreds of nodes.
        self.poll();
        match value {
            Value::Draw => Some(DRAW),
            _ if node.state.men_in_all() > self.shared.men_within_limit => None,
            Value::Win => Some(TABLE_WIN - node.ply as i32),
            Value::Loss => Some(node.ply as i32 - TABLE_WIN),
        }
    }

    /// Makes `mv` and the line below it the best line at `ply`.
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend_from_slice(&below[0]);
    }
}

const FILTER_SIZE: usize = 2048;
/// The most of a game's positions that are remembered: more than any but an endless game can repeat.
const MAX_EARLIER: usize = 10_000;

/// The positions that led to the current one, for finding repetitions.
pub(super) struct RepetitionPath {
    /// The game's last positions, then the root, then the line being searched.
    keys: Vec<Key>,
    root_index: usize,
    /// Whether the line being searched can repeat itself into a draw. A search for the quickest win
    /// loses nothing if not, and its scores then hold on any path.
    pub counts_line: bool,
    /// How many keys fall in each class. Most positions find theirs empty and skip the scan.
    filter: [u16; FILTER_SIZE],
}

impl RepetitionPath {
    /// The path up to and including the position that stands.
    pub fn of(game: &Game) -> RepetitionPath {
        let earlier = if game.draws_by_repetition() { game.repeatable() } else { &[] };
        let recent = &earlier[earlier.len().saturating_sub(MAX_EARLIER)..];
        let keys = Vec::with_capacity(recent.len() + MAX_PLY + 1);
        let mut path = RepetitionPath {
            keys,
            root_index: recent.len(),
            counts_line: true,
            filter: [0; FILTER_SIZE],
        };
        for position in recent.iter().chain([game.position()]) {
            path.push(Key::of(position.rules(), position.state()));
        }
        path
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key) {
        self.keys.push(key);
        self.filter[key.0 as usize % FILTER_SIZE] += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(key) = self.keys.pop() {
            self.filter[key.0 as usize % FILTER_SIZE] -= 1;
        }
    }

    /// Whether the next position, `key`, counts as drawn. Once is enough after the root, since
    /// what was best the first time is best again; the game itself must have seen it twice.
    #[inline(always)]
    pub fn repeats(&self, key: Key) -> bool {
        self.filter[key.0 as usize % FILTER_SIZE] != 0 && self.scan(key)
    }

    fn scan(&self, key: Key) -> bool {
        let same_side = self.keys.iter().enumerate().rev().skip(1).step_by(2);
        let counts = |index| self.counts_line || index <= self.root_index;
        let mut matches = same_side.filter(|&(index, &earlier)| earlier == key && counts(index));
        matches.next().is_some_and(|(index, _)| index > self.root_index || matches.next().is_some())
    }
}
