//! Makes openings by random play, and keeps those that are unbalanced but not decided.
//!
//! They are judged by counting men and not by the engine, whose every change would otherwise give
//! a seed other openings, and split a match that is resumed or shared between machines.

use super::dice::Dice;
use crate::arena::fingerprint::Fingerprint;
use crate::rules::{Drawing, Position, Turn, Variant};

/// Turns in which neither side may be able to change the balance by force.
const CALM_DEPTH: u32 = 4;
const LOST: i32 = -100;
/// The size of the filter that remembers openings: more than a match can have rounds.
const FILTER_BITS: usize = 1 << 23;

/// Distinct openings without end, in constant memory.
pub(crate) struct Generator {
    start: Position,
    dice: Dice,
    /// A bit for each hash of a position that has been judged. A collision only skips a candidate.
    seen: Vec<u64>,
}

impl Generator {
    pub fn new(variant: Variant, seed: u64) -> Generator {
        let seen = vec![0; FILTER_BITS / 64];
        Generator { start: Position::start(variant), dice: Dice::new(seed), seen }
    }

    /// Plays at random until it meets a new opening, or too many men have gone.
    fn walk(&mut self, patience: u32) -> Option<Position> {
        // Level games are mostly drawn, unless the rules have no draw.
        let lead = i32::from(self.start.rules().drawing != Drawing::Never);
        let men = self.start.state().us.len();
        let fewest = (men * 2 / 3).saturating_sub(patience).max(3);
        let mut position = self.start;
        for ply in 0..40 + 4 * patience.min(10) {
            let turns = plausible_turns(&position);
            let state = position.state();
            if turns.is_empty() || state.us.len().min(state.them.len()) < fewest {
                return None;
            }
            let is_candidate =
                ply >= 6 && !turns[0].removes_men() && balance(&position).abs() == lead;
            if is_candidate && is_calm(&position) && self.is_new(&position) {
                return Some(position);
            }
            position = position.after(turns[self.dice.below(turns.len())]);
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

/// The turns that take men if there are any, else all; in an order that no move generator changes.
fn plausible_turns(position: &Position) -> Vec<Turn> {
    let mut turns = position.turns();
    if turns.iter().any(Turn::removes_men) {
        turns.retain(Turn::removes_men);
    }
    turns.sort_by_cached_key(|turn| (turn.huff(), turn.path()));
    turns
}

/// The mover's lead in men.
fn balance(position: &Position) -> i32 {
    position.state().us.len() as i32 - position.state().them.len() as i32
}

fn is_calm(position: &Position) -> bool {
    let balance = balance(position);
    forced_balance(position, CALM_DEPTH, balance - 1, balance + 1) == balance
}

/// Alpha-beta on the count of men. Captures and huffs are always played out.
fn forced_balance(position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    let turns = position.turns();
    let is_quiet = !turns.iter().any(Turn::removes_men);
    if turns.is_empty() || (is_quiet && depth == 0) {
        return if turns.is_empty() { LOST } else { balance(position) };
    }
    for turn in turns.into_iter().filter(|turn| is_quiet || turn.removes_men()) {
        let reply = forced_balance(&position.after(turn), depth.saturating_sub(1), -beta, -alpha);
        alpha = alpha.max(-reply);
        if alpha >= beta {
            break;
        }
    }
    alpha
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::Game;

    #[test]
    fn openings_are_distinct_unbalanced_and_undecided() {
        for &variant in Variant::ALL {
            let openings: Vec<_> = Generator::new(variant, 7).take(300).collect();
            assert_eq!(openings.iter().map(Position::state).collect::<HashSet<_>>().len(), 300);
            for position in openings {
                assert_eq!(balance(&position).abs(), i32::from(variant != Variant::Forward));
                assert!(!position.turns().iter().any(Turn::removes_men), "{position:?}");
                assert_eq!(Game::new(position).outcome(), None);
            }
        }
    }

    #[test]
    fn a_man_that_must_fall_is_not_calm() {
        let position = |fen| Position::from_fen(Variant::Forced, fen).unwrap();
        assert!(is_calm(&position("3bb/5/5/5/w4 w")));
        assert!(!is_calm(&position("5/5/bbb2/2b2/wbb2 w")));
    }
}
