//! The order in which turns are tried: the table's hint, captures by size, then steps by history.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::transposition::Hint;
use crate::board::{Direction, Point, exposed_points};
use crate::rules::{Rules, SpillVec, State, Turn};

/// The large board has 120 lines, and each allows at most one step.
const MAX_STEPS: usize = 120;
const MAX_MERIT: i32 = 8192;
/// Taken off a step that offers its man to a jump.
const OFFER_PENALTY: i32 = 6000;
/// Added to the step that last refuted the opponent's previous turn.
const REFUTATION_BONUS: i32 = 6000;

/// What one thread has learned about steps.
pub(super) struct History {
    /// By side, origin and destination: how often the step has cut the search short.
    merits: [[[i16; 64]; 64]; 2],
    /// By side, and origin and destination of the opponent's turn.
    refutations: [[[Hint; 64]; 64]; 2],
}

impl History {
    pub fn new() -> Box<History> {
        Box::new(History { merits: [[[0; 64]; 64]; 2], refutations: [[[Hint::NONE; 64]; 64]; 2] })
    }

    #[inline(always)]
    pub fn refutation(&self, state: &State, last: (Point, Point)) -> Hint {
        self.refutations[state.side as usize][last.0.index()][last.1.index()]
    }

    /// Credits the step that caused a cut-off, and debits those tried before it.
    #[inline(always)]
    pub fn reward(
        &mut self,
        state: &State,
        last: (Point, Point),
        step: Turn,
        picker: &Picker,
        depth: i32,
    ) {
        let side = state.side as usize;
        let bonus = (48 * depth * depth).min(1600);
        let mut adjust = |from: Point, to: Point, change: i32| {
            let merit = &mut self.merits[side][from.index()][to.index()];
            // The pull towards zero keeps a merit within its bounds, and lets old lessons fade.
            *merit += (change - i32::from(*merit) * bonus / MAX_MERIT) as i16;
        };
        for &(from, to) in &picker.tried {
            adjust(from, to, if (from, to) == (step.from, step.to) { bonus } else { -bonus });
        }
        self.refutations[side][last.0.index()][last.1.index()] = Hint::of(step);
    }
}

/// Puts the hinted capture first, and the others by the number of men they take.
#[inline(always)]
pub(super) fn order_captures(captures: &mut [Turn], hint: Hint) {
    let rank = |&turn: &Turn| (Hint::of(turn) != hint, Reverse(turn.captured.len()));
    match captures.len() {
        0 | 1 => {}
        2..=20 => captures.sort_by_key(rank),
        _ => captures.sort_by_cached_key(rank),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HintedStep,
    Captures,
    Steps,
    Deferred,
}

/// Yields a position's steps and captures best first, listing the steps only when it must.
pub(super) struct Picker {
    stage: Stage,
    pub may_step: bool,
    hint: Hint,
    refutation: Hint,
    pub captures: SpillVec<Turn>,
    next_capture: usize,
    /// Merit, origin and destination in one number, so that the best is the largest.
    steps: ArrayVec<i32, MAX_STEPS>,
    tried: ArrayVec<(Point, Point), 24>,
    deferred: ArrayVec<Turn, 16>,
}

impl Picker {
    #[inline(always)]
    pub fn new(hint: Hint, refutation: Hint) -> Picker {
        Picker {
            stage: Stage::HintedStep,
            may_step: true,
            hint,
            refutation,
            captures: SpillVec::new(),
            next_capture: 0,
            steps: ArrayVec::new(),
            tried: ArrayVec::new(),
            deferred: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn next(&mut self, rules: Rules, state: &State, history: &History) -> Option<Turn> {
        if self.stage == Stage::HintedStep {
            self.stage = Stage::Captures;
            // Two positions can share an entry, so a hint proves nothing.
            let is_legal = |step: &Turn| state.step_targets(rules, step.from).contains(step.to);
            if let Some(step) = self.hint.as_step().filter(|step| self.may_step && is_legal(step)) {
                return Some(self.try_step(step.from, step.to));
            }
        }
        if self.stage == Stage::Captures {
            if let Some(&capture) = self.captures.get(self.next_capture) {
                self.next_capture += 1;
                return Some(capture);
            }
            self.stage = Stage::Steps;
            if self.may_step {
                self.add_steps(rules, state, history);
            }
        }
        while let Some(step) = self.take_best_step() {
            if Hint::of(step) != self.hint {
                return Some(self.try_step(step.from, step.to));
            }
        }
        self.stage = Stage::Deferred;
        self.deferred.pop_at(0)
    }

    /// Puts a turn off until the others have been tried. False if it must be searched now.
    #[inline(always)]
    pub fn defer(&mut self, turn: Turn) -> bool {
        self.stage != Stage::Deferred && self.deferred.try_push(turn).is_ok()
    }

    #[inline(always)]
    fn try_step(&mut self, from: Point, to: Point) -> Turn {
        let _ = self.tried.try_push((from, to));
        Turn::step(from, to)
    }

    #[inline(always)]
    fn add_steps(&mut self, rules: Rules, state: &State, history: &History) {
        let exposed = exposed_points(state.them, state.empty(rules));
        let merits = &history.merits[state.side as usize];
        state.for_each_step(
            rules,
            #[inline(always)]
            |from, to| {
                // An enemy straight ahead could jump back onto the point just left.
                let ahead = Direction::of_step(from, to).next(to);
                let offered = exposed.contains(to) | state.them.contains(ahead);
                let refutes = Hint::of(Turn::step(from, to)) == self.refutation;
                let merit = i32::from(merits[from.index()][to.index()])
                    - OFFER_PENALTY * i32::from(offered)
                    + REFUTATION_BONUS * i32::from(refutes);
                self.steps.push(merit << 12 | (from.index() << 6 | to.index()) as i32);
            },
        );
    }

    #[inline(always)]
    fn take_best_step(&mut self) -> Option<Turn> {
        // Carrying the larger along needs no branch that depends on the data.
        let mut best = self.steps.pop()?;
        for step in &mut self.steps {
            (best, *step) = (best.max(*step), best.min(*step));
        }
        let point = |bits: i32| Point::from_index(bits as u32 & 63);
        Some(Turn::step(point(best >> 6), point(best)))
    }
}
