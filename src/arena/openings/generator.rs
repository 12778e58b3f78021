//! Makes openings by random play, and keeps those that are unbalanced but not decided.
//!
//! They are judged by counting men and not by the engine, whose every change would otherwise give
//! a seed other openings, and split a match that is resumed or shared between machines.

use crate::arena::fingerprint::Fingerprint;
use crate::batch::SeededRng;
use crate::rules::{Position, RuleSet, Rules, State, Turn};

/// Turns in which neither side may be able to change the balance by force.
const CALM_DEPTH: u32 = 4;
/// The size of the filter that remembers positions: 16 bits for each round that a match can have.
const FILTER_BITS: usize = 1 << 23;

/// Under pressure, at most this many turns do not lose a man.
const SAFE_TURNS: u32 = 2;

/// What makes games from an opening decisive, without deciding them all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Imbalance {
    /// The rules have no draw.
    Unneeded,
    /// The side behind can hope to last until the move limit.
    ExtraMan,
    /// An extra man nearly always wins, so men are level and the mover has few safe turns.
    Pressure,
}

impl Imbalance {
    fn of(rules: Rules) -> Imbalance {
        if rules.repetition || rules.quiet_limit.is_some() {
            Imbalance::Pressure
        } else if rules.move_limit.is_some() {
            Imbalance::ExtraMan
        } else {
            Imbalance::Unneeded
        }
    }

    fn lead(self) -> i32 {
        i32::from(self == Imbalance::ExtraMan)
    }
}

/// Distinct openings without end, in constant memory.
pub(crate) struct Generator {
    variant: RuleSet,
    /// Always under compulsory capture: a random player would be huffed at every turn.
    start: Position,
    rng: SeededRng,
    /// A bit for each hash of a position that has been judged. A collision only skips a candidate.
    seen: Vec<u64>,
}

impl Generator {
    pub fn new(variant: RuleSet, seed: u64) -> Generator {
        let seen = vec![0; FILTER_BITS / 64];
        let start = variant.with_compulsory_capture().start();
        Generator { variant, start, rng: SeededRng::new(seed), seen }
    }

    /// Plays at random until it meets a new opening, or too many men have gone.
    fn walk(&mut self, patience: u32) -> Option<Position> {
        let imbalance = Imbalance::of(self.start.rules());
        let men = self.start.state().us.len();
        let fewest = (men * 2 / 3).saturating_sub(patience).max(3);
        let mut position = self.start;
        for ply in 0..40 + 4 * patience.min(10) {
            let turns = ordered_turns(&position);
            let state = position.state();
            if turns.is_empty() || state.us.len().min(state.them.len()) < fewest {
                return None;
            }
            let is_candidate =
                ply >= 6 && !turns[0].removes_men() && balance(state).abs() == imbalance.lead();
            if is_candidate
                && self.is_new(&position)
                && is_calm(&position)
                && (imbalance != Imbalance::Pressure || is_pressed(&position, patience))
            {
                return position.setup().validate(self.variant).ok();
            }
            position = position.after(turns[self.rng.below(turns.len())]);
        }
        None
    }

    fn is_new(&mut self, position: &Position) -> bool {
        let fen = position.to_string();
        let hash = fen.split(' ').take(2).fold(Fingerprint::new(), Fingerprint::and).0;
        let bit = (hash ^ hash >> 32) as usize % FILTER_BITS;
        let (word, mask) = (&mut self.seen[bit / 64], 1 << (bit % 64));
        std::mem::replace(word, *word | mask) & mask == 0
    }
}

impl Iterator for Generator {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        // As the early positions get used up, walks may go further.
        (0..).find_map(|failures: u32| self.walk(failures / 32))
    }
}

/// In an order that no change to the move generator disturbs.
fn ordered_turns(position: &Position) -> Vec<Turn> {
    let mut turns = position.turns();
    turns.sort_unstable_by(|a, b| {
        (a.mv.from, a.mv.to).cmp(&(b.mv.from, b.mv.to)).then_with(|| a.captured().cmp(b.captured()))
    });
    turns
}

/// The mover's lead in men.
fn balance(state: &State) -> i32 {
    state.us.len() as i32 - state.them.len() as i32
}

fn is_calm(position: &Position) -> bool {
    let (rules, state) = (position.rules(), position.state());
    let balance = balance(state);
    forced_balance(rules, state, CALM_DEPTH, balance - 1, balance + 1) == balance
}

/// For a position with men level. `leniency` allows more safe turns, once openings get scarce.
fn is_pressed(position: &Position, leniency: u32) -> bool {
    let is_safe = |&turn: &Turn| {
        forced_balance(position.rules(), position.after(turn).state(), CALM_DEPTH - 1, 0, 1) <= 0
    };
    position.turns().into_iter().filter(is_safe).nth((SAFE_TURNS + leniency / 4) as usize).is_none()
}

/// Alpha-beta on the count of men. Captures are always played out.
fn forced_balance(rules: Rules, state: &State, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    if depth == 0 && state.jumpers(rules).is_empty() {
        return balance(state);
    }
    state.for_each_turn(rules, |turn| {
        if alpha < beta {
            let next = state.after(rules, turn);
            alpha =
                alpha.max(-forced_balance(rules, &next, depth.saturating_sub(1), -beta, -alpha));
        }
    });
    alpha
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::{Game, Variant};

    #[test]
    fn openings_are_distinct_unbalanced_and_undecided() {
        for variant in RuleSet::built_in().take(4) {
            let openings: Vec<_> = Generator::new(variant, 7).take(300).collect();
            assert_eq!(openings.iter().map(Position::state).collect::<HashSet<_>>().len(), 300);
            for position in openings {
                assert_eq!(balance(position.state()).abs(), i32::from(variant == Variant::CodeCup));
                assert!(!position.turns().iter().any(Turn::removes_men), "{position:?}");
                assert_eq!(Game::new(position).outcome(), None);
            }
        }
    }

    #[test]
    fn a_side_with_room_is_not_pressed() {
        let position = |fen| Position::from_fen(Variant::Forced, fen).unwrap();
        assert!(!is_pressed(&position("4b/5/5/5/w4 w"), 0));
        assert!(is_pressed(&position("5/5/2b2/5/w4 w"), 0));
    }

    #[test]
    fn a_man_that_must_fall_is_not_calm() {
        let position = |fen| Position::from_fen(Variant::Forced, fen).unwrap();
        assert!(is_calm(&position("3bb/5/5/5/w4 w")));
        assert!(!is_calm(&position("5/5/bbb2/2b2/wbb2 w")));
    }
}
