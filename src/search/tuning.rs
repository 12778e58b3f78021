//! The search's margins and depths, declared for each rule set. Margins are in the points of
//! [the evaluation](crate::eval), for each turn of depth.

use super::bias::BiasWeights;
use crate::rules::{RuleSet, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Up to this depth, a position that is not under attack and leads by the margin is not searched.
    pub reverse_futility_depth: i32,
    pub reverse_futility_margin: i32,
    /// From this depth, a shallow search that clears the margin stands in for the full one.
    pub probcut_depth: i32,
    pub probcut_margin: i32,
    /// The same for a position that trails by the margin.
    pub low_probcut_depth: i32,
    pub low_probcut_margin: i32,
    /// From this depth, a quiet position with no move in the transposition table gets a turn less.
    pub unknown_node_depth: i32,
    /// Whether steps that offer a man are searched deeper than others. Every combination begins with one.
    pub favours_offers: bool,
    /// Up to this depth, a position that trails by the margin tries no step but an offer.
    pub futility_depth: i32,
    pub futility_margin: i32,
    /// Up to this depth, neither does any position after so many steps, and the depth squared.
    pub late_move_depth: i32,
    pub late_move_count: i32,
    /// Late-move reductions, in 96ths of the product of the logarithms of depth and move count.
    pub reduction_scale: i32,
    pub bias: BiasWeights,
    /// Counts men in place of the evaluation: a yardstick for what that is worth.
    pub material_only: bool,
    /// The most turns that a clock is spread over.
    pub time_horizon: u32,
}

impl Tuning {
    /// For rules that have no tuning of their own.
    pub const DEFAULT: Tuning = Tuning {
        reverse_futility_depth: 3,
        reverse_futility_margin: 50,
        probcut_depth: 3,
        probcut_margin: 12,
        low_probcut_depth: NEVER,
        low_probcut_margin: 16,
        unknown_node_depth: NEVER,
        favours_offers: false,
        futility_depth: 0,
        futility_margin: 40,
        late_move_depth: 0,
        late_move_count: 3,
        reduction_scale: 32,
        bias: BiasWeights::NONE,
        material_only: false,
        time_horizon: 22,
    };

    /// With every kind of pruning on.
    const SELECTIVE: Tuning = Tuning {
        reverse_futility_depth: 4,
        low_probcut_depth: 4,
        unknown_node_depth: 4,
        futility_depth: 3,
        late_move_depth: 4,
        ..Tuning::DEFAULT
    };

    pub fn of(rule_set: RuleSet) -> Tuning {
        match rule_set.plays_as() {
            Some(Variant::Forced) => Tuning {
                favours_offers: true,
                futility_depth: 2,
                late_move_depth: 4,
                ..Tuning::DEFAULT
            },
            Some(Variant::Forward) => Tuning {
                reverse_futility_margin: 57,
                probcut_margin: 11,
                low_probcut_margin: 18,
                futility_margin: 65,
                late_move_count: 6,
                reduction_scale: 28,
                // Its games are short, and decided early.
                time_horizon: 12,
                ..Tuning::SELECTIVE
            },
            Some(Variant::CodeCup) => Tuning {
                reverse_futility_margin: 34,
                probcut_margin: 9,
                favours_offers: true,
                futility_margin: 20,
                late_move_count: 4,
                bias: BiasWeights { haste: 35, contact: 27, approach: 14, cramp: 2, contempt: 8 },
                ..Tuning::SELECTIVE
            },
            Some(Variant::SholoGuti) => Tuning {
                bias: BiasWeights { haste: 24, contact: 40, approach: 12, cramp: 24, contempt: 0 },
                ..Tuning::DEFAULT
            },
            _ => Tuning::DEFAULT,
        }
    }
}

/// Deeper than any search.
const NEVER: i32 = 100;
/// At lesser depths, the shallower search would have none.
const MIN_PROBCUT_DEPTH: i32 = 3;
const MIN_REDUCED_DEPTH: i32 = 2;

type Setter = fn(&mut Tuning, i32);

const PARAMETERS: [(&str, Setter); 19] = [
    ("reverse_futility_depth", |tuning, value| tuning.reverse_futility_depth = value),
    ("reverse_futility_margin", |tuning, value| tuning.reverse_futility_margin = value),
    ("probcut_depth", |tuning, value| tuning.probcut_depth = value.max(MIN_PROBCUT_DEPTH)),
    ("probcut_margin", |tuning, value| tuning.probcut_margin = value),
    ("low_probcut_depth", |tuning, value| tuning.low_probcut_depth = value),
    ("low_probcut_margin", |tuning, value| tuning.low_probcut_margin = value),
    ("unknown_node_depth", |tuning, value| {
        tuning.unknown_node_depth = value.max(MIN_REDUCED_DEPTH)
    }),
    ("favours_offers", |tuning, value| tuning.favours_offers = value > 0),
    ("futility_depth", |tuning, value| tuning.futility_depth = value),
    ("futility_margin", |tuning, value| tuning.futility_margin = value),
    ("late_move_depth", |tuning, value| tuning.late_move_depth = value),
    ("late_move_count", |tuning, value| tuning.late_move_count = value),
    ("reduction_scale", |tuning, value| tuning.reduction_scale = value),
    ("haste", |tuning, value| tuning.bias.haste = value),
    ("contact", |tuning, value| tuning.bias.contact = value),
    ("approach", |tuning, value| tuning.bias.approach = value),
    ("cramp", |tuning, value| tuning.bias.cramp = value),
    ("contempt", |tuning, value| tuning.bias.contempt = value),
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
