//! A small search that only counts men, and leaves no turn out. What it finds at a depth is the same
//! whatever the weights and the tuning: so it judges openings and puzzles, and is a weak level's glance.

use crate::rules::{Rules, State};

/// Beyond any lead: the score of a side that has no turn is minus this.
const WON: i32 = 1000;

/// Its answers mean nothing once it is exhausted: a user's board may have captures without number.
pub(crate) struct MaterialSearch {
    pub rules: Rules,
    /// In generated turns.
    work_left: u64,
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

    /// The lead that the side which has just moved can keep, or `floor` if that is more.
    pub fn lead_after(&mut self, state: &State, depth: u32, floor: Option<i32>) -> i32 {
        -self.negamax(state, depth, -WON, -floor.unwrap_or(-WON))
    }

    /// The mover's lead in men. Past its depth it plays out the captures and huffs.
    pub fn negamax(&mut self, state: &State, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        let rules = self.rules;
        if self.is_exhausted() || (depth == 0 && state.is_quiet(rules)) {
            return state.lead(rules);
        }
        if depth == 0 && rules.is_capture_optional() {
            alpha = alpha.max(state.lead(rules));
        }
        state.for_each_turn(rules, |turn| {
            self.spend(1);
            if alpha < beta && (depth > 0 || turn.men_removed() > 0) {
                let next = state.after(rules, turn);
                alpha = alpha.max(-self.negamax(&next, depth.saturating_sub(1), -beta, -alpha));
            }
        });
        alpha
    }
}
