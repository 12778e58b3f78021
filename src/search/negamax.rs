//! Principal variation search below the root, and the quiescence search at its horizon.
//!
//! A huff is searched as a choice of its own before the step or capture: a marked position is
//! worth the best of the unmarked ones it can become, and only those enter the transposition table.
//! [`Tuning`](super::Tuning) has the margins of the pruning.

use fearless_simd::Simd;

use super::ordering::{MovePicker, order_captures};
use super::score::{
    DRAW, INFINITY, MAX_PLY, Window, distance_to_end, loss_at, score_from_tt, score_to_tt,
};
use super::tt::{Bound, Key, Traffic, TtEntry, TtMove, UNLIMITED_DEPTH};
use super::worker::{Node, Worker};
use crate::board::Bitboard;
use crate::eval::{MAN, is_decisive, material};
use crate::rules::{Move, Rules, RulesType, SpillVec, State};

/// Declining a huff is seldom right, so it is first tried this much shallower.
const DECLINED_HUFF_REDUCTION: i32 = 3;
/// Each side must step, and step back.
const SHORTEST_CYCLE: u32 = 4;
const PREFETCHED_CAPTURES: usize = 4;
/// How far past its depth a search is taken to see, through captures and the transposition table.
const SIGHT_PAST_DEPTH: usize = 12;
/// What stepping instead of capturing is taken to cost: the huffed man, and more for the turn.
const PASSED_CAPTURE: i32 = 2 * MAN;

/// Whether placing has filled the board, which draws.
#[inline(always)]
fn is_filled(rules: Rules, state: &State) -> bool {
    rules.has_hands() && state.empty(rules).is_empty()
}

impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    /// The score of `node` for its side to move. `PV` nodes have an open window and keep a line.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, node: &Node, window: Window, depth: i32) -> i32 {
        let rules = self.rules();
        debug_assert!(window.suits(PV) && !node.state.is_opponent_beaten(rules));
        if PV {
            self.lines[node.ply].clear();
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }

        // 1. Draws by count and by repetition.
        let may_repeat = rules.draws_by_repetition() && node.quiet_turns >= SHORTEST_CYCLE;
        if rules.quiet_limit().is_some() && node.quiet_turns >= self.quiet_limit
            || may_repeat && self.path.repeats(Key::of(rules, &node.state))
        {
            self.count_node();
            // A block comes before these draws, and the move limit before a block.
            let is_drawn = self.is_past_move_limit(node.ply) || node.state.has_turn(rules);
            return if is_drawn { DRAW } else { loss_at(node.ply) };
        }

        // 2. Quiescence search, at the horizon.
        let is_over = node.state.is_beaten(rules) || is_filled(rules, &node.state);
        if depth <= 0 || node.ply >= MAX_PLY.min(self.last_ply) || is_over {
            return self.quiesce(&node.state, node.ply, window);
        }

        // 3. The choice of a huff, if there is one.
        self.count_node();
        let key = Key::of(rules, &node.state);
        if rules.draws_by_repetition() {
            self.path.push(key);
        }
        let score = if node.state.can_huff(rules) {
            self.search_huffs::<PV>(node, window, depth)
        } else {
            self.tt.prefetch(key);
            self.search_unmarked::<PV>(node, key, window, depth)
        };
        if rules.draws_by_repetition() {
            self.path.pop();
        }
        debug_assert!(self.aborted || score.abs() < INFINITY);
        score
    }

    /// Searches a position whose huff, if it had one, is made or declined.
    #[inline(always)]
    fn search_unmarked<const PV: bool>(
        &mut self,
        node: &Node,
        key: Key,
        window: Window,
        depth: i32,
    ) -> i32 {
        // This is the call that recurses: all else is inlined into it.
        self.simd.vectorize(
            #[inline(always)]
            move || self.negamax::<PV>(node, key, window, depth),
        )
    }

    #[inline(always)]
    fn negamax<const PV: bool>(
        &mut self,
        node: &Node,
        position_key: Key,
        mut window: Window,
        depth: i32,
    ) -> i32 {
        debug_assert!(window.suits(PV) && depth > 0 && node.state.marked.is_empty());
        let (rules, state) = (self.rules(), &node.state);
        if PV {
            self.lines[node.ply].clear();
        }

        // 4. Mate distance pruning: nothing beats winning with this turn, or is worse than having none.
        if window.alpha >= -loss_at(node.ply + 1) || window.beta <= loss_at(node.ply) {
            return if window.alpha > 0 { window.alpha } else { window.beta };
        }

        // 5. While the TT entry is on its way from memory: list the captures and prefetch their
        // entries, or else take the static eval, where it may prune.
        let launch_points = state.launch_points(rules);
        let jumpers = state.us & launch_points;
        let (mut captures, mut static_eval) = (SpillVec::new(), None);
        if jumpers.any() {
            self.list_captures(state, launch_points, &mut captures);
            for &capture in captures.iter().take(PREFETCHED_CAPTURES) {
                self.tt.prefetch(Key::of(rules, &state.after_capture(rules, capture)));
            }
        } else if !PV && !is_decisive(window.beta) {
            static_eval = Some(self.evaluate(state));
        }

        // 6. TT cutoff.
        let key = self.tt_key(node, position_key, depth);
        let entry = self.tt.probe(key);
        if !PV && let Some(score) = self.tt_cutoff(entry, node, window, depth) {
            return score;
        }

        // 7. Tablebase probe.
        if !rules.has_bars()
            && let Some(score) = self.probe_tablebase(node, depth)
        {
            let stored = score_to_tt(score, node.ply);
            self.tt.store(key, UNLIMITED_DEPTH, Bound::Exact, stored, TtMove::NONE);
            return score;
        }

        if let Some(static_eval) = static_eval {
            // 8. Reverse futility pruning: near the horizon, far ahead, and neither under attack
            // nor blocked.
            let at_worst = static_eval - self.tuning.reverse_futility_margin * depth;
            if depth <= self.tuning.reverse_futility_depth
                && at_worst >= window.beta
                && state.can_step(rules)
                && !state.is_under_attack(rules)
            {
                return at_worst;
            }

            // 9. ProbCut.
            if let Some(score) = self.probcut(node, position_key, static_eval, window, depth) {
                return score;
            }
        }

        // 10. Internal iterative reduction: a quiet node with no move to try first is seldom critical.
        let tt_move = entry.map_or(TtMove::NONE, TtEntry::tt_move);
        let is_unknown = tt_move == TtMove::NONE && captures.is_empty() && !self.is_exhaustive;
        let depth = depth - i32::from(is_unknown && depth >= self.tuning.unknown_node_depth);

        // 11. Extension: a lone capture is no choice, so it costs no depth; nor does taking a
        // favoured offer.
        let is_forced = rules.must_capture()
            && (captures.len() == 1 || self.tuning.favours_offers && jumpers.any());
        let child_depth = depth - i32::from(!is_forced);

        // 12. The move loop.
        order_captures(&mut captures, tt_move);
        let countermove = self.history.countermove(state, node.last);
        let mut picker =
            MovePicker::new(&captures, state.may_step(rules, launch_points), tt_move, countermove);
        let traffic = self.shared.traffic.as_ref().filter(|_| depth >= Traffic::MIN_DEPTH);
        let (mut best_score, mut best_move, mut move_count) = (loss_at(node.ply), None, 0);
        while let Some(mv) = picker.next(rules, state, self.history, self.tt, child_depth) {
            // Another thread may have finished this node meanwhile.
            if !PV
                && move_count > 0
                && traffic.is_some()
                && let Some(score) = self.tt_cutoff(self.tt.probe(key), node, window, depth)
            {
                return score;
            }
            let child = node.child(rules, mv, jumpers);

            // 13. Futility and late-move pruning. A loss is claimed only when every move has been tried.
            if let Some(static_eval) = static_eval.filter(|_| !is_decisive(best_score))
                && let Some(score) = self.futility_score(static_eval, window, depth, move_count)
                && child.state.jumpers(rules).is_empty()
            {
                best_score = best_score.max(score);
                continue;
            }

            // 14. ABDADA: a move that another thread is searching is put off.
            let claim = traffic.map(|traffic| (traffic, Key::of(rules, &child.state)));
            if let Some((traffic, key)) = claim {
                if move_count > 0 && traffic.is_busy(key) && picker.defer(mv) {
                    continue;
                }
                traffic.enter(key);
            }

            // 15. Late-move reductions, and principal variation search.
            let reduction =
                self.late_move_reduction::<PV>(mv, jumpers, &child.state, depth, move_count);
            let score =
                self.search_child::<PV>(&child, window, child_depth, reduction, move_count == 0);
            if let Some((traffic, key)) = claim {
                traffic.leave(key);
            }
            if self.aborted {
                break;
            }

            // 16. A new best move, or a beta cutoff.
            move_count += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_move = Some(mv);
                if score >= window.beta {
                    if mv.captured.is_empty() {
                        self.history.reward(state, node.last, mv, &picker, depth);
                    }
                    break;
                }
                window.alpha = score;
                self.extend_line(node.ply, mv);
            }
        }

        // 17. TT store.
        if !self.aborted {
            let bound = match best_move {
                None => Bound::Upper,
                Some(_) if best_score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            debug_assert!(PV || bound != Bound::Exact);
            let tt_move = best_move.map_or(tt_move, TtMove::of);
            self.tt.store(key, depth, bound, score_to_tt(best_score, node.ply), tt_move);
        }
        best_score
    }

    #[inline(never)]
    fn search_huffs<const PV: bool>(&mut self, node: &Node, mut window: Window, depth: i32) -> i32 {
        let rules = self.rules();
        if node.state.huff_wins(rules) {
            self.lines[node.ply] =
                vec![Move::STAY.after_huffing(node.state.marked.into_iter().next())];
            return self.win_by_next_turn(node.ply);
        }
        for huff in node.state.huff_choices() {
            self.tt.prefetch(Key::of(rules, &node.state.after_huff(rules, huff)));
        }
        let (mut best, mut best_line) = (-INFINITY, Vec::new());
        for huff in node.state.huff_choices() {
            let quiet_turns = if huff.is_some() { 0 } else { node.quiet_turns };
            let choice = Node { state: node.state.after_huff(rules, huff), quiet_turns, ..*node };
            let key = Key::of(rules, &choice.state);
            let mut score = INFINITY;
            if huff.is_none() && !is_decisive(best) && !self.is_exhaustive {
                let shallow = (depth - DECLINED_HUFF_REDUCTION).max(1);
                score = self.search_unmarked::<false>(&choice, key, window.narrowed(), shallow);
            }
            if score > window.alpha {
                score = self.search_unmarked::<PV>(&choice, key, window, depth);
            }
            best = best.max(score);
            if self.aborted || score >= window.beta {
                break;
            }
            if PV && score > window.alpha {
                window.alpha = score;
                best_line.clone_from(&self.lines[node.ply]);
                best_line.iter_mut().take(1).for_each(|mv| *mv = mv.after_huffing(huff));
            }
        }
        if PV {
            self.lines[node.ply] = best_line;
        }
        best
    }

    /// A reduced search with a null window, then an unreduced one, then one with the full window:
    /// each only while the move keeps beating `alpha`.
    #[inline(always)]
    fn search_child<const PV: bool>(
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

    /// A score outside the window, if a shallow search confirms by a margin the side of it that the
    /// static eval is on. Above `beta` it does the job of a null move, which zugzwang rules out.
    #[inline(always)]
    fn probcut(
        &mut self,
        node: &Node,
        key: Key,
        static_eval: i32,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let (tuning, is_high) = (&self.tuning, static_eval >= window.beta);
        let (margin, shallow) = if is_high {
            (tuning.probcut_margin * depth, depth * 2 / 5)
        } else {
            (-tuning.low_probcut_margin * depth, depth / 2)
        };
        let is_far_below =
            depth >= tuning.low_probcut_depth && static_eval <= window.alpha + margin;
        if depth < tuning.probcut_depth || !(is_high || is_far_below) {
            return None;
        }
        let shifted = Window { alpha: window.alpha + margin, beta: window.beta + margin };
        let score = self.search_unmarked::<false>(node, key, shifted, shallow);
        let is_confirmed = (score >= shifted.beta) == is_high;
        is_confirmed.then(|| if is_decisive(score) { score } else { score - margin })
    }

    /// A score for a step that offers no man, if it is not worth a search after `move_count` others
    /// have failed to beat `alpha`: by futility pruning, or by late-move pruning.
    #[inline(always)]
    fn futility_score(
        &self,
        static_eval: i32,
        window: Window,
        depth: i32,
        move_count: u32,
    ) -> Option<i32> {
        let tuning = &self.tuning;
        let at_best = static_eval + tuning.futility_margin * depth;
        if depth <= tuning.futility_depth && at_best <= window.alpha {
            return Some(at_best);
        }
        let is_late = move_count as i32 >= tuning.late_move_count + depth * depth;
        (depth <= tuning.late_move_depth && is_late).then_some(-INFINITY)
    }

    /// How much shallower a late step is searched at first.
    #[inline(always)]
    fn late_move_reduction<const PV: bool>(
        &self,
        mv: Move,
        jumpers: Bitboard,
        after: &State,
        depth: i32,
        move_count: u32,
    ) -> i32 {
        if mv.captured.any() || move_count == 0 || depth < 2 || self.is_exhaustive {
            return 0;
        }
        let lateness = (depth.ilog2() * (move_count + 1).ilog2()) as i32;
        let passes_up_capture = i32::from(jumpers.any());
        let offers = i32::from(self.tuning.favours_offers && after.jumpers(self.rules()).any());
        let for_lateness = (lateness + 1 - i32::from(PV)) * self.tuning.reduction_scale / 96;
        (for_lateness + 2 * passes_up_capture - offers).clamp(0, depth - 1)
    }

    /// The turns before the count of quiet turns would draw the game, and before the move limit would.
    #[inline(always)]
    fn turns_left(&self, node: &Node) -> [Option<usize>; 2] {
        let rules = self.rules();
        [
            rules.quiet_limit().map(|_| self.quiet_limit.saturating_sub(node.quiet_turns) as usize),
            rules.move_limit().map(|_| self.last_ply - node.ply),
        ]
    }

    /// The key under which a node's score is stored. One that a draw by count may have shaped holds
    /// only with as many turns left, a biased one only from a like root, and a selective search's does
    /// not hold for an exhaustive one.
    #[inline(always)]
    fn tt_key(&self, node: &Node, mut key: Key, depth: i32) -> Key {
        let is_in_sight = |&turns: &usize| turns < depth as usize + SIGHT_PAST_DEPTH;
        let [until_stalled, until_last] = self.turns_left(node);
        if let Some(turns) = until_stalled.filter(is_in_sight) {
            key = key.mixed_with(turns as u64);
        }
        if let Some(turns) = until_last.filter(is_in_sight) {
            key = key.mixed_with(turns as u64 | u64::from(until_stalled.is_some()) << 32);
        }
        if let Some(bias) = &self.bias {
            key = bias.mark(key, node.state.side);
        }
        if self.is_exhaustive { key.mixed_with(1 << 33) } else { key }
    }

    /// The entry's score, if it decides a null-window search.
    #[inline(always)]
    fn tt_cutoff(
        &self,
        entry: Option<TtEntry>,
        node: &Node,
        window: Window,
        depth: i32,
    ) -> Option<i32> {
        let entry = entry?;
        let score = score_from_tt(entry.score(), node.ply);
        let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
        // The entry may come from a path with more turns in hand than this one has.
        let [until_stalled, until_last] =
            self.turns_left(node).map(|turns| turns.unwrap_or(usize::MAX));
        let in_time = distance_to_end(entry.score())
            .is_none_or(|turns| (turns as usize) < until_stalled.min(until_last));
        (entry.depth() >= depth && entry.is_bound(bound) && in_time).then_some(score)
    }

    #[inline(always)]
    fn is_past_move_limit(&self, ply: usize) -> bool {
        self.rules().move_limit().is_some() && ply >= self.last_ply
    }

    #[inline(always)]
    fn win_by_next_turn(&self, ply: usize) -> i32 {
        if self.is_past_move_limit(ply + 1) { DRAW } else { -loss_at(ply + 1) }
    }
}

/// Plays out huffs and captures at the horizon, so that only quiet positions are evaluated.
impl<R: RulesType, S: Simd> Worker<'_, R, S> {
    /// Most positions are quiet already, and are answered here without a call.
    #[inline(always)]
    fn quiesce(&mut self, state: &State, ply: usize, window: Window) -> i32 {
        self.count_node();
        if self.is_past_move_limit(ply) {
            return DRAW;
        }
        if state.can_huff(self.rules()) {
            return self.quiesce_huffs(state, ply, window);
        }
        self.quiesce_unmarked(state, ply, window)
    }

    #[inline(always)]
    fn quiesce_unmarked(&mut self, state: &State, ply: usize, window: Window) -> i32 {
        let launch_points = state.launch_points(self.rules());
        if state.is_beaten(self.rules()) {
            loss_at(ply)
        } else if (state.us & launch_points).any() {
            self.quiesce_captures(state, launch_points, ply, window)
        } else if state.can_step(self.rules()) {
            self.evaluate(state)
        } else if is_filled(self.rules(), state) {
            DRAW
        } else {
            loss_at(ply)
        }
    }

    #[inline(always)]
    fn quiesce_huffs(&mut self, state: &State, ply: usize, mut window: Window) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                if state.huff_wins(self.rules()) {
                    return self.win_by_next_turn(ply);
                }
                let mut best = -INFINITY;
                for huff in state.huff_choices() {
                    // A loss may be claimed only when declining has been tried too.
                    if best >= window.beta || (huff.is_none() && !is_decisive(best)) {
                        break;
                    }
                    best = best.max(self.quiesce_unmarked(
                        &state.after_huff(self.rules(), huff),
                        ply,
                        window,
                    ));
                    window.alpha = window.alpha.max(best);
                }
                best
            },
        )
    }

    /// What a position with a capture in it is worth if a step is made instead, where one may be.
    #[inline(always)]
    fn stand_pat(&self, state: &State) -> Option<i32> {
        let rules = self.rules();
        if rules.must_capture() || !state.can_step(rules) {
            None
        } else if rules.has_huffs() {
            // The network about doubles a deficit, and passing up must not look better.
            let material = material(rules, state);
            Some(material + material.min(0) - PASSED_CAPTURE)
        } else {
            Some(self.evaluate(state))
        }
    }

    #[inline(always)]
    fn quiesce_captures(
        &mut self,
        state: &State,
        launch_points: Bitboard,
        ply: usize,
        mut window: Window,
    ) -> i32 {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let mut best = self.stand_pat(state).unwrap_or(loss_at(ply));
                if !self.rules().must_capture() && best >= window.beta {
                    return best;
                }
                let mut captures = SpillVec::new();
                self.list_captures(state, launch_points, &mut captures);
                order_captures(&mut captures, TtMove::NONE);
                for &capture in captures.iter() {
                    if best >= window.beta || self.aborted {
                        break;
                    }
                    window.alpha = window.alpha.max(best);
                    let child = state.after_capture(self.rules(), capture);
                    best = best.max(-self.quiesce(&child, ply + 1, window.flipped()));
                }
                best
            },
        )
    }
}
