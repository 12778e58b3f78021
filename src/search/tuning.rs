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
    /// Late-move reductions, in 96ths of the product of the logarithms of depth and move count.
    pub reduction_scale: i32,
    /// Counts men in place of the evaluation: a yardstick for what that is worth.
    pub material_only: bool,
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
        reduction_scale: 32,
        material_only: false,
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

/// At a lesser depth, its shallow search would have none.
const MIN_PROBCUT_DEPTH: i32 = 3;

type Setter = fn(&mut Tuning, i32);

const PARAMETERS: [(&str, Setter); 11] = [
    ("reverse_futility_depth", |tuning, value| tuning.reverse_futility_depth = value),
    ("reverse_futility_margin", |tuning, value| tuning.reverse_futility_margin = value),
    ("probcut_depth", |tuning, value| tuning.probcut_depth = value.max(MIN_PROBCUT_DEPTH)),
    ("probcut_margin", |tuning, value| tuning.probcut_margin = value),
    ("favours_offers", |tuning, value| tuning.favours_offers = value > 0),
    ("futility_depth", |tuning, value| tuning.futility_depth = value),
    ("futility_margin", |tuning, value| tuning.futility_margin = value),
    ("late_move_depth", |tuning, value| tuning.late_move_depth = value),
    ("late_move_count", |tuning, value| tuning.late_move_count = value),
    ("reduction_scale", |tuning, value| tuning.reduction_scale = value),
    ("material_only", |tuning, value| tuning.material_only = value > 0),
];

/// Changes to every rule set's tuning, for trying them in a match.
#[derive(Clone, Default)]
pub(crate) struct Overrides(Vec<(Setter, i32)>);

impl Overrides {
    /// Keeps every score that a margin is added to far from the wins.
    pub const MAX_VALUE: i32 = 100;

    pub fn names() -> [&'static str; PARAMETERS.len()] {
        PARAMETERS.map(|(name, _)| name)
    }

    /// `None` if there is no such parameter, or the value is out of range.
    pub fn with(mut self, name: &str, value: i32) -> Option<Overrides> {
        let (_, set) = PARAMETERS.into_iter().find(|&(known, _)| known == name)?;
        self.0.push((set, value));
        (0..=Overrides::MAX_VALUE).contains(&value).then_some(self)
    }

    pub fn tuning(&self, rule_set: RuleSet) -> Tuning {
        let mut tuning = Tuning::of(rule_set);
        self.0.iter().for_each(|&(set, value)| set(&mut tuning, value));
        tuning
    }
}
