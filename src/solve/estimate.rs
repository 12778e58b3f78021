//! Guesses how much work a proof will take. The guesses only steer: no value rests on them.

use fearless_simd::Fallback;

use super::goal::Goal;
use super::proof_table::Cost;
use crate::board::{Bitboard, Board};
use crate::eval::MAN;
use crate::proof::Promise;
use crate::rules::{Allowance, Rules, SpillVec, State};
use crate::simd::vectorized;

/// What makes a proof large. Most come from SPSA on positions from random games, minimising the
/// logarithm of the expansions needed. Unless it says otherwise a weight is in doublings of the cost.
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
        match (rules.goes_forward(), goal.is_relaxed) {
            (true, false) => &FORWARD,
            (true, true) => &FORWARD_RELAXED,
            (false, false) if rules.has_huffs() => &HUFFING,
            (false, _) => &FORCED,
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

/// The base 2 logarithm of a cost.
type LogCost = f32;

/// For a goal that is as good as proved, and one that is as good as refuted.
const EASIEST: LogCost = -30.0;
const HARDEST: LogCost = 60.0;
/// In men: what passing up a capture is taken to lose.
const HUFF: f32 = 1.35;
/// Positions looked at for one estimate, beyond which captures are no longer played out.
const MAX_NODES: u32 = 200;

/// At least 1; or 0 for a relaxation that need go no further.
#[inline(always)]
pub(super) fn estimate(mut rules: Rules, table_men: u32, goal: &Goal) -> Cost {
    let (state, weights) = (&goal.state, CostModel::of(rules, goal));
    if goal.is_relaxed {
        rules = rules.with_compulsory_capture();
    }
    let terms = weights.terms(goal.promise);
    let mut estimator = Estimator { rules, table_men, weights, terms, nodes: 0 };
    let score = estimator.score(state, goal.prover_moves, -HARDEST, HARDEST);
    let difficulty = if goal.prover_moves { -score } else { score };
    if goal.is_relaxed && difficulty <= EASIEST {
        return 0.0;
    }
    let breadth = if goal.prover_moves {
        weights.first_move
    } else {
        let replies = state.count_moves(rules, &Allowance::new(rules, &|| false)).max(1)
            * u64::from(1 + state.marked.len());
        weights.replies * (replies as f32).log2()
    };
    1.0 + (breadth + difficulty).exp2()
}

/// An alpha-beta search of huffs and captures, in which the prover wants the difficulty low and the
/// opponent wants it high. Its scores are for the side to move, and fail hard.
struct Estimator {
    rules: Rules,
    table_men: u32,
    weights: &'static CostModel,
    terms: &'static PromiseTerms,
    nodes: u32,
}

impl Estimator {
    #[inline(always)]
    fn score(&mut self, state: &State, prover_moves: bool, mut alpha: f32, beta: f32) -> f32 {
        if state.marked.is_empty() {
            return self.unmarked(state, prover_moves, alpha, beta);
        }
        for man in state.marked {
            if alpha < beta {
                alpha = self.unmarked(
                    &state.after_huff(self.rules, Some(man)),
                    prover_moves,
                    alpha,
                    beta,
                );
            }
        }
        alpha
    }

    #[inline(always)]
    fn unmarked(&mut self, state: &State, prover_moves: bool, alpha: f32, beta: f32) -> f32 {
        self.nodes += 1;
        if state.jumpers(self.rules).any() && self.nodes < MAX_NODES {
            return vectorized(
                #[inline(always)]
                || self.captures(state, prover_moves, alpha, beta),
            );
        }
        let mover_wins = state.is_opponent_beaten(self.rules);
        let difficulty = match state.is_decided(self.rules) || !state.can_step(self.rules) {
            true if mover_wins == prover_moves => EASIEST,
            true => HARDEST,
            false => self.difficulty(state, prover_moves, false),
        };
        (if prover_moves { -difficulty } else { difficulty }).clamp(alpha, beta)
    }

    #[inline(always)]
    fn captures(&mut self, state: &State, prover_moves: bool, mut alpha: f32, beta: f32) -> f32 {
        let (rules, mut captures) = (self.rules, SpillVec::new());
        if !rules.must_capture() && state.can_step(rules) {
            let difficulty = self.difficulty(state, prover_moves, rules.has_huffs());
            alpha = (if prover_moves { -difficulty } else { difficulty }).clamp(alpha, beta);
        }
        if alpha < beta {
            let launch_points = state.launch_points(rules);
            state.for_each_capture(rules, launch_points, &mut |turn| captures.push(turn));
        }
        // A chain is listed after its beginnings.
        for &capture in captures.iter().rev() {
            let next = state.after_capture(rules, capture);
            alpha = -self.score(&next, !prover_moves, -beta, -alpha);
            if alpha >= beta || self.nodes > MAX_NODES {
                break;
            }
        }
        alpha
    }

    /// Of a position in which the mover steps, perhaps to be huffed for it.
    #[inline(always)]
    fn difficulty(&self, state: &State, prover_moves: bool, is_huffed: bool) -> LogCost {
        let Estimator { rules, weights, terms, .. } = *self;
        let material = state.lead(rules) as f32;
        let position = static_eval(rules, state) as f32 / MAN as f32 - material;
        let lead = material + weights.position * position - HUFF * f32::from(is_huffed);
        let lead = if prover_moves { lead } else { -lead };
        if lead >= weights.decisive_lead {
            return EASIEST;
        }
        let margin = lead - terms.needed_lead;
        let odds = terms.shortfall * (-margin).max(0.0)
            - terms.spare * margin.clamp(0.0, weights.ample_lead)
            - weights.surplus * (margin - weights.ample_lead).max(0.0);
        (odds + self.size(state, prover_moves, is_huffed)).clamp(EASIEST + 1.0, HARDEST)
    }

    /// The part of the difficulty that does not depend on who is ahead.
    #[inline(always)]
    fn size(&self, state: &State, prover_moves: bool, is_huffed: bool) -> LogCost {
        let (weights, empty) = (self.weights, state.empty(self.rules));
        let opponent = if prover_moves { state.side.opponent() } else { state.side };
        let (own, opposing) = (state.men(opponent.opponent()), state.men(opponent));
        let men = state.men_in_all() - u32::from(is_huffed);
        let excess = men as f32 - self.table_men as f32;
        let has_ranks = self.rules.goes_forward();
        let ranks = if has_ranks { self.rules.ranks_to_cross(opposing, opponent) } else { 0 };
        weights.base
            + weights.man_over_tables * excess.max(0.0)
            + weights.man_near_tables * excess.clamp(-2.0, 3.0)
            + weights.opposing_man * opposing.len() as f32
            + weights.opposing_rank * ranks as f32
            + weights.opposing_room * (self.rules.board.neighbours(opposing) & empty).len() as f32
            + weights.own_room * (self.rules.board.neighbours(own) & empty).len() as f32
            + weights.move_in_hand * f32::from(prover_moves)
    }
}

/// What each unit of a lead is worth. A term that weighs nothing is not computed.
struct EvalTerms {
    /// Divided by the men on the board, for each man: the side ahead trades down.
    trade: i32,
    /// An empty point that one side reaches in a step and the other does not.
    near_space: i32,
    /// The same, two steps away.
    far_space: i32,
    /// A point one step away where a man could not be jumped.
    safe_step: i32,
    /// A man on a point with diagonals, which has up to twice the lines.
    strong_point: i32,
    /// A man off the edge, where it can be jumped along more lines.
    inland: i32,
    /// A man beside another of its side.
    support: i32,
    /// A rank that a man has left to cross. Who runs out of steps first loses.
    rank_in_hand: i32,
    /// A man on the far rank, which cannot step at all.
    stranded: i32,
}

impl EvalTerms {
    const FREE: EvalTerms = EvalTerms {
        trade: 650,
        near_space: 1,
        far_space: 9,
        safe_step: 0,
        strong_point: 1,
        inland: -9,
        support: -3,
        rank_in_hand: 0,
        stranded: 0,
    };
    const FORWARD: EvalTerms = EvalTerms {
        trade: 160,
        near_space: 4,
        far_space: 0,
        safe_step: 5,
        strong_point: 13,
        inland: -3,
        support: 4,
        rank_in_hand: 44,
        stranded: -53,
    };
}

/// Between unlike sides: what each step that a side can make is worth, up to so many.
const STEP_IN_A_HUNT: i32 = 20;
const AMPLE_STEPS: u32 = 6;

/// Of a quiet position for the side to move, in hundredths of a man. These guesses need terms that
/// grow evenly with a lead, which the network's do not.
#[inline(always)]
fn static_eval(rules: Rules, state: &State) -> i32 {
    let weights = if rules.goes_forward() { EvalTerms::FORWARD } else { EvalTerms::FREE };
    let lead = state.lead(rules);
    if rules.has_unlike_sides() {
        // The side with fewer men is the one that can be shut in.
        let steps = |state: &State| state.count_steps(rules).min(AMPLE_STEPS) as i32;
        return MAN * lead + STEP_IN_A_HUNT * (steps(state) - steps(&state.passed()));
    }
    let material = MAN * lead + weights.trade * lead / state.men_in_all().max(1) as i32;
    let position = space(rules, state, &weights)
        + placement(rules, state, &weights)
        + tempo(rules, state, &weights);
    material + position
}

#[inline(always)]
fn surplus(ours: Bitboard, theirs: Bitboard) -> i32 {
    ours.len() as i32 - theirs.len() as i32
}

#[inline(always)]
fn space(rules: Rules, state: &State, weights: &EvalTerms) -> i32 {
    let empty = state.empty(rules);
    let ([our_near, their_near], [our_far, their_far]) =
        rules.board.territories(Fallback::new(), [state.us, state.them], empty);
    let (our_steps, their_steps) =
        (rules.board.neighbours(state.us) & empty, rules.board.neighbours(state.them) & empty);
    let our_safe = our_steps & !rules.board.exposed_points(state.them, empty);
    let their_safe = their_steps & !rules.board.exposed_points(state.us, empty);
    weights.near_space * surplus(our_near, their_near)
        + weights.far_space * surplus(our_far, their_far)
        + weights.safe_step * surplus(our_safe, their_safe)
}

#[inline(always)]
fn placement(rules: Rules, &State { us, them, .. }: &State, weights: &EvalTerms) -> i32 {
    let (strong, inland) = match rules.board {
        Board::Square(grid) => (Bitboard::WITH_DIAGONALS, grid.inland()),
        Board::Other(_) => (Bitboard::EMPTY, Bitboard::EMPTY),
    };
    weights.strong_point * surplus(us & strong, them & strong)
        + weights.inland * surplus(us & inland, them & inland)
        + weights.support
            * surplus(us & rules.board.neighbours(us), them & rules.board.neighbours(them))
}

#[inline(always)]
fn tempo(rules: Rules, state: &State, weights: &EvalTerms) -> i32 {
    let (us, them, side) = (state.us, state.them, state.side);
    let ranks =
        rules.ranks_to_cross(us, side) as i32 - rules.ranks_to_cross(them, side.opponent()) as i32;
    let stranded = surplus(us & rules.far_rank(side), them & rules.far_rank(side.opponent()));
    weights.rank_in_hand * ranks + weights.stranded * stranded
}
