//! The order in which moves are tried: the TT move, captures by size, then steps by history.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::tt::{Key, TranspositionTable, TtMove};
use crate::board::{Bitboard, MAX_JOINS, Site};
use crate::rules::{Move, Rules, State};

const FEW_CAPTURES: usize = 16;
const MAX_HISTORY: i32 = 8192;
/// Taken off a step that offers its man to a jump.
const OFFER_PENALTY: i32 = 6000;
/// Added to the step that last refuted the opponent's previous turn.
const COUNTERMOVE_BONUS: i32 = 6000;

/// What one thread has learned about steps.
pub(super) struct History {
    /// By side, origin and destination: how often the step has cut the search short.
    scores: [[[i16; 64]; 64]; 2],
    /// By side, and origin and destination of the opponent's turn.
    countermoves: [[[TtMove; 64]; 64]; 2],
}

impl History {
    pub fn new() -> Box<History> {
        Box::new(History {
            scores: [[[0; 64]; 64]; 2],
            countermoves: [[[TtMove::NONE; 64]; 64]; 2],
        })
    }

    #[inline(always)]
    pub fn countermove(&self, state: &State, last: (Site, Site)) -> TtMove {
        self.countermoves[state.side as usize][last.0.index()][last.1.index()]
    }

    /// Credits the step that caused a cut-off, and debits those tried before it.
    #[inline(always)]
    pub fn reward(
        &mut self,
        state: &State,
        last: (Site, Site),
        step: Move,
        picker: &MovePicker<'_>,
        depth: i32,
    ) {
        let side = state.side as usize;
        let bonus = (48 * depth * depth).min(1600);
        let mut adjust = |from: Site, to: Site, change: i32| {
            let score = &mut self.scores[side][from.index()][to.index()];
            // The pull towards zero keeps a score within its bounds, and lets old lessons fade.
            *score += (change - i32::from(*score) * bonus / MAX_HISTORY) as i16;
        };
        for &(from, to) in &picker.tried {
            adjust(from, to, if (from, to) == (step.from, step.to) { bonus } else { -bonus });
        }
        self.countermoves[side][last.0.index()][last.1.index()] = TtMove::of(step);
    }
}

/// Puts the TT move first, and the others by the number of men they take.
#[inline(always)]
pub(super) fn order_captures(captures: &mut [Move], tt_move: TtMove) {
    let rank = |&mv: &Move| if TtMove::of(mv) == tt_move { 64 } else { 0 } + mv.captured.len();
    if captures.len() > FEW_CAPTURES {
        return captures.sort_by_cached_key(|mv| Reverse(rank(mv)));
    }
    if captures.len() < 2 {
        return;
    }
    // The library's sorts would work each rank out again, or allocate.
    let mut ranks = [0; FEW_CAPTURES];
    for mut at in 0..captures.len() {
        let (capture, rank) = (captures[at], rank(&captures[at]));
        while at > 0 && ranks[at - 1] < rank {
            (captures[at], ranks[at]) = (captures[at - 1], ranks[at - 1]);
            at -= 1;
        }
        (captures[at], ranks[at]) = (capture, rank);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PickerStage {
    TtStep,
    Captures,
    Steps,
    Deferred,
}

/// Yields a position's steps and captures best first, listing the steps only when it must.
pub(super) struct MovePicker<'a> {
    stage: PickerStage,
    may_step: bool,
    tt_move: TtMove,
    countermove: TtMove,
    /// Those not yet given.
    captures: &'a [Move],
    /// History, origin and destination in one number, so that the best is the largest.
    steps: ArrayVec<i32, MAX_JOINS>,
    tried: ArrayVec<(Site, Site), 24>,
    deferred: ArrayVec<Move, 16>,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new(
        captures: &'a [Move],
        may_step: bool,
        tt_move: TtMove,
        countermove: TtMove,
    ) -> MovePicker<'a> {
        MovePicker {
            stage: PickerStage::TtStep,
            may_step,
            tt_move,
            countermove,
            captures,
            steps: ArrayVec::new(),
            tried: ArrayVec::new(),
            deferred: ArrayVec::new(),
        }
    }

    /// When it lists the steps, it prefetches the TT entries that a search to `child_depth` will want.
    #[inline(always)]
    pub fn next(
        &mut self,
        rules: Rules,
        state: &State,
        history: &History,
        tt: &TranspositionTable,
        child_depth: i32,
    ) -> Option<Move> {
        if self.stage == PickerStage::TtStep {
            self.stage = PickerStage::Captures;
            // Two positions can share an entry, so its move may be illegal here.
            if let Some(step) = self.tt_move.as_step()
                && self.may_step & state.has_step(rules, step)
            {
                return Some(self.try_step(step.from, step.to));
            }
        }
        if self.stage == PickerStage::Captures {
            if let Some(&capture) = self.captures.split_off_first() {
                return Some(capture);
            }
            self.stage = PickerStage::Steps;
            if self.may_step {
                self.add_steps(rules, state, history, (child_depth > 0).then_some(tt));
            }
        }
        while let Some(step) = self.take_best_step() {
            if TtMove::of(step) != self.tt_move {
                return Some(self.try_step(step.from, step.to));
            }
        }
        self.stage = PickerStage::Deferred;
        self.deferred.pop_at(0)
    }

    /// Puts a move off until the others have been tried. False if it must be searched now.
    #[inline(always)]
    pub fn defer(&mut self, mv: Move) -> bool {
        self.stage != PickerStage::Deferred && self.deferred.try_push(mv).is_ok()
    }

    #[inline(always)]
    fn try_step(&mut self, from: Site, to: Site) -> Move {
        let _ = self.tried.try_push((from, to));
        Move::step(from, to)
    }

    #[inline(always)]
    fn add_steps(
        &mut self,
        rules: Rules,
        state: &State,
        history: &History,
        tt: Option<&TranspositionTable>,
    ) {
        let hunters = state.them.only_if(state.passed().may_jump(rules));
        let exposed = rules.board.exposed_points(hunters, state.empty(rules));
        let scores = &history.scores[state.side as usize];
        state.for_each_step(
            rules,
            #[inline(always)]
            |from, to| {
                if let Some(tt) = tt {
                    tt.prefetch(Key::of(
                        rules,
                        &state.after_step(rules, from, to, Bitboard::EMPTY),
                    ));
                }
                // An enemy straight ahead could jump back onto the point just left.
                let ahead = rules.board.beyond(from, to);
                let offered = exposed.contains(to) | hunters.contains(ahead);
                let is_countermove = TtMove::of(Move::step(from, to)) == self.countermove;
                let score = i32::from(scores[from.index()][to.index()])
                    - OFFER_PENALTY * i32::from(offered)
                    + COUNTERMOVE_BONUS * i32::from(is_countermove);
                self.steps.push(score << 12 | (from.index() << 6 | to.index()) as i32);
            },
        );
    }

    #[inline(always)]
    fn take_best_step(&mut self) -> Option<Move> {
        // Carrying the larger along needs no branch that depends on the data.
        let mut best = self.steps.pop()?;
        for step in &mut self.steps {
            (best, *step) = (best.max(*step), best.min(*step));
        }
        let site = |bits: i32| Site::from_index(bits as u32 & 63);
        Some(Move::step(site(best >> 6), site(best)))
    }
}
