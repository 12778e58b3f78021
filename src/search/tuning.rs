//! The search's margins and depths, declared for each rule set. Margins are in the points of
//! [the evaluation](crate::eval), for each turn of depth.

use crate::rules::{RuleSet, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Up to this depth, a position that is not under attack and leads by the margin is not searched.
    pub reverse_futility_depth: i32,
    pub reverse_futility_margin: i32,
    /// From this depth, a shallow search that clears the margin stands in for the full one.
    pub probcut_depth: i32,
    pub probcut_margin: i32,
    /// Whether steps that offer a man are searched at the cost of the others. Every combination
    /// begins with one. Futility and late-move pruning apply only then, and only to the others.
    pub favours_offers: bool,
    /// Up to this depth, a position that trails by the margin tries no other step.
    pub futility_depth: i32,
    pub futility_margin: i32,
    /// Up to this depth, neither does any position after so many steps, and the depth squared.
    pub late_move_depth: i32,
    pub late_move_count: i32,
    /// The most turns that a clock is spread over.
    pub time_horizon: u32,
}

impl Tuning {
    /// For a user's rule set, and any that has no tuning of its own.
    pub const DEFAULT: Tuning = Tuning {
        reverse_futility_depth: 3,
        reverse_futility_margin: 50,
        probcut_depth: 3,
        probcut_margin: 12,
        favours_offers: false,
        futility_depth: 2,
        futility_margin: 40,
        late_move_depth: 4,
        late_move_count: 3,
        time_horizon: 22,
    };

    pub fn of(rule_set: RuleSet) -> Tuning {
        match rule_set.variant() {
            Some(Variant::Forced) => Tuning { favours_offers: true, ..Tuning::DEFAULT },
            // Its games are short, and decided early.
            Some(Variant::Forward) => Tuning { time_horizon: 12, ..Tuning::DEFAULT },
            _ => Tuning::DEFAULT,
        }
    }
}
