//! What makes a proof large. These only steer: no value rests on them.
//!
//! Most come from SPSA on positions from random games, minimising the logarithm of the expansions
//! needed. Unless it says otherwise a weight is in doublings of the cost.

use super::goal::Goal;
use crate::proof::Promise;
use crate::rules::{Capturing, Rules, Stepping};

pub(super) struct Weights {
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
    pub win: Aim,
    pub no_loss: Aim,
    /// In men: a lead at which a sketch is taken as proved.
    pub decisive_lead: f32,
    /// A goal that costs more than this is sketched first, and its sketch's cost counts so many times.
    pub sketch_from: f32,
    pub sketch_scale: f32,
}

/// The weights that depend on the promise.
pub(super) struct Aim {
    /// In men: the lead that is usually enough.
    pub needed_lead: f32,
    /// A man less than that, and a man more.
    pub shortfall: f32,
    pub spare: f32,
    /// A factor on the cost wherever the opponent has a step. Without it a goal that is false would
    /// grow dearer only as the logarithm of the work wasted on it.
    pub dawdling: f32,
}

const FORCED: Weights = Weights {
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
    win: Aim { needed_lead: 1.16, shortfall: 4.8, spare: 1.8, dawdling: 2.2 },
    no_loss: Aim { needed_lead: -0.24, shortfall: 4.4, spare: 1.2, dawdling: 3.0 },
    decisive_lead: f32::INFINITY,
    sketch_from: f32::INFINITY,
    sketch_scale: 1.0,
};

const HUFFING: Weights = Weights {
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
    win: Aim { needed_lead: 1.56, shortfall: 4.15, spare: 1.3, dawdling: 1.2 },
    no_loss: Aim { needed_lead: 0.0, shortfall: 3.6, spare: 1.35, dawdling: 2.4 },
    sketch_from: 16_000.0,
    sketch_scale: 256.0,
    ..FORCED
};

/// There are no draws, so only wins are sought.
const FORWARD: Weights = Weights {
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
    win: Aim { needed_lead: 0.34, shortfall: 5.0, spare: 0.73, dawdling: 1.1 },
    sketch_from: 4000.0,
    sketch_scale: 64.0,
    ..FORCED
};

const FORWARD_SKETCH: Weights = Weights {
    man_over_tables: 0.0,
    opposing_man: 0.0,
    position: 1.0,
    ample_lead: 5.0,
    win: Aim { needed_lead: 0.5, shortfall: 3.0, spare: 1.5, dawdling: 1.5 },
    decisive_lead: 2.2,
    ..FORCED
};

impl Weights {
    #[inline(always)]
    pub fn of(rules: Rules, goal: &Goal) -> &'static Weights {
        match (rules.stepping, rules.capturing, goal.is_sketch) {
            (Stepping::Forward, _, false) => &FORWARD,
            (Stepping::Forward, _, true) => &FORWARD_SKETCH,
            (_, Capturing::Huffed, false) => &HUFFING,
            _ => &FORCED,
        }
    }

    #[inline(always)]
    pub fn aim(&self, promise: Promise) -> &Aim {
        match promise {
            Promise::Win => &self.win,
            Promise::NoLoss => &self.no_loss,
        }
    }
}
