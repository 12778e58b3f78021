//! Principal variation search below the root.
//!
//! A huff is searched as a choice of its own before the step or capture: a marked position is
//! worth the best of the unmarked ones it can become, and only those enter the table.

use std::ops::ControlFlow;

use fearless_simd::Simd;

use super::key::Key;
use super::ordering::Picker;
use super::pruning::{dismissal, favours_offers, reduction};
use super::score::{DRAW, INFINITY, MAX_PLY, distance_to_end, is_decisive, loss_at, rebased};
use super::traffic::Traffic;
use super::transposition::{Bound, Entry, Hint, UNLIMITED_DEPTH};
use super::worker::{Node, Worker};
use crate::board::Bitboard;

use crate::rules::{Capturing, Drawing, RuleSet, Stepping, Turn};

/// How far past its depth a search is taken to see, through captures and the table.
const SIGHT_PAST_DEPTH: usize = 12;
/// Declining a huff is seldom right, so it is first tried this much shallower.
const DECLINED_HUFF_REDUCTION: i32 = 3;

/// The scores that matter: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// Asks only whether a score exceeds `alpha`.
    #[inline(always)]
    pub fn narrowed(self) -> Window {
        Window { alpha: self.alpha, beta: self.alpha + 1 }
    }
}

/// What is known of a position before its turns are tried.
struct Survey {
    key: Key,
    launch_points: Bitboard,
    hint: Hint,
    /// The evaluation, where it may be used to prune.
    standing: Option<i32>,
}

impl<R: RuleSet, S: Simd> Worker<'_, R, S> {
    /// The score of `node` for its side to move. `PV` nodes have an open window and keep a line.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, node: &Node, window: Window, depth: i32) -> i32 {
        if PV {
            self.lines[node.ply].clear();
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        let stagnates = R::RULES.drawing == Drawing::Stagnation;
        let key = Key::of(R::RULES, &node.state);
        if stagnates && (node.quiet_turns >= self.quiet_limit || self.path.repeats(key)) {
            self.count_node();
            return if node.state.has_turn(R::RULES) { DRAW } else { loss_at(node.ply) };
        }
        if depth <= 0 || node.ply >= MAX_PLY.min(self.last_ply) || node.state.us.is_empty() {
            return self.quiesce(&node.state, node.ply, window);
        }
        self.count_node();
        if stagnates {
            self.path.push(key);
        }
        let score = if R::RULES.capturing == Capturing::Huffing && node.state.marked.any() {
            self.search_huffs::<PV>(node, window, depth)
        } else {
            self.table.prefetch(key);
            self.search_moves::<PV>(node, key, window, depth)
        };
        if stagnates {
            self.path.pop();
        }
        score
    }

    #[inline(never)]
    fn search_huffs<const PV: bool>(&mut self, node: &Node, mut window: Window, depth: i32) -> i32 {
        if node.state.them.len() == 1 {
            self.lines[node.ply] =
                vec![Turn::STAY.after_huffing(node.state.them.into_iter().next())];
            return -loss_at(node.ply + 1);
        }
        for huff in node.state.huff_choices() {
            self.table.prefetch(Key::of(R::RULES, &node.state.after_huff(huff)));
        }
        let (mut best, mut best_line) = (-INFINITY, Vec::new());
        for huff in node.state.huff_choices() {
            let quiet_turns = if huff.is_some() { 0 } else { node.quiet_turns };
            let choice = Node { state: node.state.after_huff(huff), quiet_turns, ..*node };
            let key = Key::of(R::RULES, &choice.state);
            let mut score = INFINITY;
            if huff.is_none() && !is_decisive(best) {
                let shallow = (depth - DECLINED_HUFF_REDUCTION).max(1);
                score = self.search_moves::<false>(&choice, key, window.narrowed(), shallow);
            }
            if score > window.alpha {
                score = self.search_moves::<PV>(&choice, key, window, depth);
            }
            best = best.max(score);
            if self.aborted || score >= window.beta {
                break;
            }
            if PV && score > window.alpha {
                window.alpha = score;
                best_line.clone_from(&self.lines[node.ply]);
                best_line.iter_mut().take(1).for_each(|turn| *turn = turn.after_huffing(huff));
            }
        }
        if PV {
            self.lines[node.ply] = best_line;
        }
        best
    }

    /// Searches the steps and captures of an unmarked position.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        node: &Node,
        key: Key,
        window: Window,
        depth: i32,
    ) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            move || self.consult_table::<PV>(node, key, window, depth),
        )
    }

    /// Answers from what is known if it can; otherwise searches, and records the result.
    #[inline(always)]
    fn consult_table<const PV: bool>(
        &mut self,
        node: &Node,
        position_key: Key,
        window: Window,
        depth: i32,
    ) -> i32 {
        if PV {
            self.lines[node.ply].clear();
        }
        // Nothing here beats winning with this very turn, or is worse than having none.
        if window.alpha >= -loss_at(node.ply + 1) || window.beta <= loss_at(node.ply) {
            return if window.alpha > 0 { window.alpha } else { window.beta };
        }
        let turns_left = self.turns_left(node);
        // A score that a draw by count may have shaped holds only with as many turns left.
        let sees_limit = turns_left < depth as usize + SIGHT_PAST_DEPTH;
        let key =
            if sees_limit { position_key.mixed_with(turns_left as u64) } else { position_key };
        let launch_points = node.state.launch_points(R::RULES);
        let may_prune =
            !PV && !is_decisive(window.beta) && (node.state.us & launch_points).is_empty();
        // The entry may make this needless, but it is still on its way from memory.
        let standing = if may_prune { Some(self.evaluate(&node.state)) } else { None };
        let entry = self.table.probe(key);
        if !PV
            && let Some(score) =
                entry.and_then(|entry| settles(entry, node, window, depth, turns_left))
        {
            return score;
        }
        if R::RULES.stepping == Stepping::Free
            && let Some(score) = self.probe_endgames(node, depth)
        {
            self.table.store(
                key,
                UNLIMITED_DEPTH,
                Bound::Exact,
                rebased(score, node.ply as i32),
                Hint::NONE,
            );
            return score;
        }
        if let Some(standing) = standing
            && let Some(score) = self.prune(node, position_key, standing, window, depth)
        {
            return score;
        }
        let hint = entry.map_or(Hint::NONE, Entry::hint);
        let survey = Survey { key, launch_points, hint, standing };
        let (score, best) = match self.try_moves::<PV>(node, survey, window, depth) {
            ControlFlow::Continue(result) => result,
            ControlFlow::Break(recorded) => return recorded,
        };
        if !self.aborted {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let hint = best.map_or(hint, Hint::of);
            self.table.store(key, depth, bound, rebased(score, node.ply as i32), hint);
        }
        score
    }

    /// The turns before a count would draw the game.
    #[inline(always)]
    fn turns_left(&self, node: &Node) -> usize {
        match R::RULES.drawing {
            Drawing::Stagnation => self.quiet_limit.saturating_sub(node.quiet_turns) as usize,
            Drawing::AfterMove(_) => self.last_ply - node.ply,
            Drawing::Never => usize::MAX,
        }
    }

    /// The best score, and the turn that has it if that beats `alpha`; or, breaking off, the score
    /// that another thread has recorded.
    #[inline(always)]
    fn try_moves<const PV: bool>(
        &mut self,
        node: &Node,
        Survey { key, launch_points, hint, standing }: Survey,
        mut window: Window,
        depth: i32,
    ) -> ControlFlow<i32, (i32, Option<Turn>)> {
        let (rules, state) = (R::RULES, &node.state);
        let jumpers = state.us & launch_points;
        let mut picker = Picker::new(hint, self.history.refutation(state, node.last));
        if jumpers.any() {
            picker.may_step = state.may_step(rules, launch_points);
            self.list_captures(state, launch_points, hint, &mut picker.captures);
        }
        // A lone capture is no choice, so it costs no depth; nor does the answer to a favoured offer.
        let is_forced = rules.capturing == Capturing::Compulsory
            && (picker.captures.len() == 1 || favours_offers(rules) && jumpers.any());
        let child_depth = depth - i32::from(!is_forced);
        let traffic = self.shared.traffic.as_ref().filter(|_| depth >= Traffic::MIN_DEPTH);

        let (mut best_score, mut best_turn, mut tried) = (loss_at(node.ply), None, 0);
        while let Some(turn) = picker.next(rules, state, self.history) {
            // Another thread may have finished this position meanwhile.
            if !PV
                && tried > 0
                && traffic.is_some()
                && let Some(entry) = self.table.probe(key)
                && let Some(score) = settles(entry, node, window, depth, self.turns_left(node))
            {
                return ControlFlow::Break(score);
            }
            let child = Self::child(node, turn, jumpers);
            // A loss is claimed only when every turn has been tried.
            if favours_offers(rules)
                && let Some(standing) = standing.filter(|_| !is_decisive(best_score))
                && let Some(score) = dismissal(standing, window.alpha, depth, tried)
                && child.state.jumpers(rules).is_empty()
            {
                best_score = best_score.max(score);
                continue;
            }
            let claim = traffic.map(|traffic| (traffic, Key::of(rules, &child.state)));
            if let Some((traffic, key)) = claim {
                if tried > 0 && traffic.is_busy(key) && picker.defer(turn) {
                    continue;
                }
                traffic.enter(key);
            }
            let reduction = reduction::<R, PV>(turn, jumpers, &child.state, depth, tried);
            let score = self.score_child::<PV>(&child, window, child_depth, reduction, tried == 0);
            if let Some((traffic, key)) = claim {
                traffic.leave(key);
            }
            if self.aborted {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_turn = Some(turn);
                if score >= window.beta {
                    if turn.captured.is_empty() {
                        self.history.reward(state, node.last, turn, &picker, depth);
                    }
                    break;
                }
                window.alpha = score;
                self.extend_line(node.ply, turn);
            }
        }
        ControlFlow::Continue((best_score, best_turn))
    }

    #[inline(always)]
    fn child(node: &Node, turn: Turn, jumpers: Bitboard) -> Node {
        let (state, quiet_turns) = if turn.captured.any() {
            (node.state.after_capture(R::RULES, turn), 0)
        } else {
            let state = node.state.after_step(R::RULES, turn.from, turn.to, jumpers);
            (state, node.quiet_turns.saturating_add(1))
        };
        Node { state, ply: node.ply + 1, quiet_turns, last: (turn.from, turn.to) }
    }

    /// Tries to dismiss a turn cheaply, and spends more only while it keeps beating `alpha`.
    #[inline(always)]
    fn score_child<const PV: bool>(
        &mut self,
        child: &Node,
        window: Window,
        depth: i32,
        mut reduction: i32,
        is_first: bool,
    ) -> i32 {
        if !(PV && is_first) {
            let score = loop {
                let score =
                    -self.search::<false>(child, window.narrowed().flipped(), depth - reduction);
                if score <= window.alpha || self.aborted {
                    return score;
                }
                if std::mem::take(&mut reduction) == 0 {
                    break score;
                }
            };
            if !PV {
                return score;
            }
        }
        -self.search::<PV>(child, window.flipped(), depth)
    }
}

/// The entry's score, if it decides a null-window search.
#[inline(always)]
fn settles(
    entry: Entry,
    node: &Node,
    window: Window,
    depth: i32,
    turns_left: usize,
) -> Option<i32> {
    let score = rebased(entry.score(), -(node.ply as i32));
    let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
    // The entry may come from a path with more turns in hand than this one has.
    let in_time = distance_to_end(entry.score()).is_none_or(|turns| (turns as usize) < turns_left);
    (entry.depth() >= depth && entry.is_bound(bound) && in_time).then_some(score)
}
