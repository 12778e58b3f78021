//! A small search that only counts men.

use crate::rules::{Capturing, Rules, State};

/// Turns in which neither side may be able to change the balance by force.
const CALM_DEPTH: u32 = 4;

/// Its answers mean nothing once it is exhausted: a user's board may have captures without number.
pub(super) struct MaterialSearch {
    rules: Rules,
    /// In generated turns.
    work_left: u64,
}

/// The mover's lead in men.
pub(super) fn balance(state: &State) -> i32 {
    state.us.len() as i32 - state.them.len() as i32
}

impl MaterialSearch {
    pub fn new(rules: Rules, max_work: u64) -> MaterialSearch {
        MaterialSearch { rules, work_left: max_work }
    }

    pub fn spend(&mut self, work: u64) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    pub fn is_exhausted(&self) -> bool {
        self.work_left == 0
    }

    pub fn is_calm(&mut self, state: &State) -> bool {
        let lead = balance(state);
        self.negamax(state, CALM_DEPTH, lead - 1, lead + 1) == lead
    }

    /// Whether all but `safe_turns` of the mover's turns lose a man.
    pub fn is_pressed(&mut self, state: &State, safe_turns: u32) -> bool {
        let (rules, lead, mut safe) = (self.rules, balance(state), 0);
        state.for_each_turn(rules, |turn| {
            if safe <= safe_turns {
                let next = state.after(rules, turn);
                safe += u32::from(self.negamax(&next, CALM_DEPTH - 1, -lead, 1 - lead) <= -lead);
            }
        });
        safe <= safe_turns
    }

    /// Past its depth it plays out the captures.
    fn negamax(&mut self, state: &State, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let rules = self.rules;
        if self.is_exhausted() || (depth == 0 && state.jumpers(rules).is_empty()) {
            return balance(state);
        }
        if depth == 0 && rules.capturing == Capturing::Optional {
            alpha = alpha.max(balance(state));
        }
        state.for_each_turn(rules, |turn| {
            self.spend(1);
            if alpha < beta && (depth > 0 || turn.removes_men()) {
                let next = state.after(rules, turn);
                alpha = alpha.max(-self.negamax(&next, depth.saturating_sub(1), -beta, -alpha));
            }
        });
        alpha
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant};

    fn judge(fen: &str) -> (MaterialSearch, State) {
        let position = Position::from_fen(Variant::Forced, fen).unwrap();
        (MaterialSearch::new(position.rules(), u64::MAX), *position.state())
    }

    #[test]
    fn a_side_with_room_is_not_pressed() {
        for (fen, is_pressed) in [("4b/5/5/5/w4 w", false), ("5/5/2b2/5/w4 w", true)] {
            let (mut search, state) = judge(fen);
            assert_eq!(search.is_pressed(&state, 2), is_pressed, "{fen}");
        }
    }

    #[test]
    fn a_man_that_must_fall_is_not_calm() {
        for (fen, is_calm) in [("3bb/5/5/5/w4 w", true), ("5/5/bbb2/2b2/wbb2 w", false)] {
            let (mut search, state) = judge(fen);
            assert_eq!(search.is_calm(&state), is_calm, "{fen}");
        }
    }
}
