//! What makes a proof large. These only steer: no value rests on them.
//!
//! Most come from SPSA on positions from random games, minimising the logarithm of the expansions
//! needed. Unless it says otherwise a weight is in doublings of the cost.

use super::goal::Goal;
use crate::proof::Promise;
use crate::rules::{Capturing, Rules, Stepping};

pub(super) struct CostModel {
    pub base: f32,
    /// A man that must leave before the tables are reached, and extra for the last three.
    pub man_over_tables: f32,
    pub man_near_tables: f32,
    /// A man of the opponent's, and a rank that one has left to cross.
    pub opposing_man: f32,
    pub opposing_rank: f32,
    /// An empty point beside the opponent's men, and one beside the prover's.
    pub opposing_room: f32,
    pub own_room: f32,
    /// The prover being to move once captures are played out, and before they are.
    pub move_in_hand: f32,
    pub first_move: f32,
    /// A doubling of the opponent's turns.
    pub replies: f32,
    /// How much of the evaluation beyond material counts towards a lead.
    pub position: f32,
    /// In men: past this much more lead than needed, each man counts only for `surplus`.
    pub ample_lead: f32,
    pub surplus: f32,
    pub win: PromiseTerms,
    pub no_loss: PromiseTerms,
    /// In men: a lead at which a relaxation is taken as proved.
    pub decisive_lead: f32,
    /// A goal that costs more than this is relaxed first, and its relaxation's cost counts so many times.
    pub relax_from: f32,
    pub relaxation_scale: f32,
}

/// The weights that depend on the promise.
pub(super) struct PromiseTerms {
    /// In men: the lead that is usually enough.
    pub needed_lead: f32,
    /// A man less than that, and a man more.
    pub shortfall: f32,
    pub spare: f32,
    /// A factor on the cost wherever the opponent has a step. Without it a goal that is false would
    /// grow costlier only as the logarithm of the work wasted on it.
    pub step_penalty: f32,
}

const FORCED: CostModel = CostModel {
    base: 2.1,
    man_over_tables: 0.73,
    man_near_tables: 0.0,
    opposing_man: 0.28,
    opposing_rank: 0.0,
    opposing_room: 0.0,
    own_room: 0.0,
    move_in_hand: 0.0,
    first_move: 1.1,
    replies: 0.46,
    position: 1.5,
    ample_lead: 0.9,
    surplus: 0.15,
    win: PromiseTerms { needed_lead: 1.16, shortfall: 4.8, spare: 1.8, step_penalty: 2.2 },
    no_loss: PromiseTerms { needed_lead: -0.24, shortfall: 4.4, spare: 1.2, step_penalty: 3.0 },
    decisive_lead: f32::INFINITY,
    relax_from: f32::INFINITY,
    relaxation_scale: 1.0,
};

const HUFFING: CostModel = CostModel {
    base: 2.85,
    man_over_tables: 1.0,
    man_near_tables: 0.9,
    opposing_man: 0.3,
    opposing_room: 0.25,
    own_room: -0.04,
    move_in_hand: -0.74,
    first_move: 1.5,
    replies: 1.0,
    position: 1.64,
    ample_lead: 0.6,
    surplus: 0.27,
    win: PromiseTerms { needed_lead: 1.56, shortfall: 4.15, spare: 1.3, step_penalty: 1.2 },
    no_loss: PromiseTerms { needed_lead: 0.0, shortfall: 3.6, spare: 1.35, step_penalty: 2.4 },
    relax_from: 16_000.0,
    relaxation_scale: 256.0,
    ..FORCED
};

/// There are no draws, so only wins are sought.
const FORWARD: CostModel = CostModel {
    base: 0.0,
    man_over_tables: -0.13,
    opposing_man: 0.88,
    opposing_rank: 0.33,
    opposing_room: 0.17,
    own_room: -0.13,
    move_in_hand: 0.57,
    first_move: 1.85,
    replies: 0.96,
    position: 0.85,
    ample_lead: 1.63,
    surplus: 0.31,
    win: PromiseTerms { needed_lead: 0.34, shortfall: 5.0, spare: 0.73, step_penalty: 1.1 },
    relax_from: 4000.0,
    relaxation_scale: 64.0,
    ..FORCED
};

const FORWARD_RELAXED: CostModel = CostModel {
    man_over_tables: 0.0,
    opposing_man: 0.0,
    position: 1.0,
    ample_lead: 5.0,
    win: PromiseTerms { needed_lead: 0.5, shortfall: 3.0, spare: 1.5, step_penalty: 1.5 },
    decisive_lead: 2.2,
    ..FORCED
};

impl CostModel {
    #[inline(always)]
    pub fn of(rules: Rules, goal: &Goal) -> &'static CostModel {
        match (rules.stepping, rules.capturing, goal.is_relaxed) {
            (Stepping::Forward, _, false) => &FORWARD,
            (Stepping::Forward, _, true) => &FORWARD_RELAXED,
            (_, Capturing::Huffed, false) => &HUFFING,
            _ => &FORCED,
        }
    }

    #[inline(always)]
    pub fn terms(&self, promise: Promise) -> &PromiseTerms {
        match promise {
            Promise::Win => &self.win,
            Promise::NoLoss => &self.no_loss,
        }
    }
}
