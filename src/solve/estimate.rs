//! Guesses how much work a proof will take.

use super::cost_model::{CostModel, PromiseTerms};
use super::goal::Goal;
use super::proof_table::Cost;
use super::static_eval::static_eval;
use crate::eval::MAN;
use crate::rules::{Allowance, Capturing, Rules, SpillVec, State, Stepping};
use crate::simd::vectorized;

/// The base 2 logarithm of a cost.
type Difficulty = f32;

/// For a goal that is as good as proved, and one that is as good as refuted.
const EASIEST: Difficulty = -30.0;
const HARDEST: Difficulty = 60.0;
/// In men: what passing up a capture is taken to lose.
const HUFF: f32 = 1.35;
/// Positions looked at for one estimate, beyond which captures are no longer played out.
const MAX_NODES: u32 = 200;

/// At least 1; or 0 for a relaxation that need go no further.
#[inline(always)]
pub(super) fn estimate(mut rules: Rules, table_men: u32, goal: &Goal) -> Cost {
    let (state, weights) = (&goal.state, CostModel::of(rules, goal));
    if goal.is_relaxed {
        rules.capturing = Capturing::Compulsory;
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
        let mover_wins = state.them.is_empty();
        let difficulty = match mover_wins || !state.can_step(self.rules) {
            true if mover_wins == prover_moves => EASIEST,
            true => HARDEST,
            false => self.difficulty(state, prover_moves, false),
        };
        (if prover_moves { -difficulty } else { difficulty }).clamp(alpha, beta)
    }

    #[inline(always)]
    fn captures(&mut self, state: &State, prover_moves: bool, mut alpha: f32, beta: f32) -> f32 {
        let (rules, mut captures) = (self.rules, SpillVec::new());
        if rules.capturing != Capturing::Compulsory && state.can_step(rules) {
            let difficulty =
                self.difficulty(state, prover_moves, rules.capturing == Capturing::Huffed);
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
    fn difficulty(&self, state: &State, prover_moves: bool, is_huffed: bool) -> Difficulty {
        let Estimator { rules, weights, terms, .. } = *self;
        let material = state.us.len() as f32 - state.them.len() as f32;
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
    fn size(&self, state: &State, prover_moves: bool, is_huffed: bool) -> Difficulty {
        let (weights, empty) = (self.weights, state.empty(self.rules));
        let opponent = if prover_moves { state.side.opponent() } else { state.side };
        let (own, opposing) = (state.men(opponent.opponent()), state.men(opponent));
        let men = (own | opposing).len() - u32::from(is_huffed);
        let excess = men as f32 - self.table_men as f32;
        let has_ranks = self.rules.stepping == Stepping::Forward;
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
