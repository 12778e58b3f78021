//! Makes openings by random play, and keeps those that are unbalanced but not decided.
//!
//! They are judged by counting men and not by the engine, whose every change would otherwise give
//! a seed other openings, and split a match that is resumed or shared between machines.

use crate::batch::{Fingerprint, SeededRng};
use crate::rules::{Game, Position, RuleSet, Rules, Side, State, Turn};
use crate::search::MaterialSearch;

/// The size of the filter that remembers positions: 16 bits for each round that a match can have.
const FILTER_BITS: usize = 1 << 23;
/// Under pressure, at most this many turns do not lose a man.
const SAFE_TURNS: u32 = 2;

/// The work, in generated turns, after which a small board is taken to have no more openings. It
/// grows with each that is found, since on any board they get rarer.
const MAX_WORK: u64 = 10_000_000;
const MAX_WORK_GROWTH: u64 = 1000;
/// What one turn of random play counts for.
const WORK_OF_A_PLY: u64 = 20;
/// An opening starts with fresh counters where a limit is below this, so as not to use it up.
const SHORT_LIMIT: u32 = 100;

/// What makes games from an opening decisive, without deciding them all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Imbalance {
    /// Men only go forward, so games are not drawn; or the sides are unlike already.
    Unneeded,
    /// The side behind can hope to last until a move limit, or cannot be forced to capture.
    ExtraMan,
    /// An extra man nearly always wins, so men are level and the mover has few safe turns.
    Pressure,
}

impl Imbalance {
    fn of(rules: Rules) -> Imbalance {
        let ends_only_by_limit = rules.move_limit().is_some()
            && !rules.draws_by_repetition()
            && rules.quiet_limit().is_none();
        if rules.goes_forward() || rules.has_unlike_sides() {
            Imbalance::Unneeded
        } else if ends_only_by_limit || rules.is_capture_optional() {
            Imbalance::ExtraMan
        } else {
            Imbalance::Pressure
        }
    }
}

/// Distinct openings in constant memory, until no more can be found. There is at least one, unless
/// the game is over at its start.
#[derive(Clone)]
pub(crate) struct Generator {
    variant: RuleSet,
    /// Always under compulsory capture: a random player would pass up captures at every turn.
    start: Position,
    rng: SeededRng,
    /// A bit for each hash of a position that has been judged. A collision only skips a candidate.
    seen: Vec<u64>,
    found: u64,
    /// Set if the rule set has no sound opening: then any unfinished position will do.
    takes_any: bool,
}

impl Generator {
    pub fn new(variant: RuleSet, seed: u64) -> Generator {
        let (seen, rng) = (vec![0; FILTER_BITS / 64], SeededRng::new(seed));
        let start = Position::start(variant.with_compulsory_capture());
        Generator { variant, start, rng, seen, found: 0, takes_any: false }
    }

    fn search(&mut self) -> Option<Position> {
        let rules = match self.variant.rules() {
            rules if rules.is_capture_optional() => rules,
            // A huff costs a man, which comes to much the same as a duty to capture.
            _ => self.start.rules(),
        };
        let mut judge = MaterialSearch::new(rules, MAX_WORK + MAX_WORK_GROWTH * self.found);
        let mut failures = 0;
        while !judge.is_exhausted() {
            // As the early positions get used up, walks may go further.
            if let Some(opening) = self.walk(failures / 32, &mut judge) {
                return Some(opening);
            }
            failures += 1;
        }
        None
    }

    /// Plays at random until it meets a new opening, or too many men have gone.
    fn walk(&mut self, leniency: u32, judge: &mut MaterialSearch) -> Option<Position> {
        let men = fewer_men(&self.start);
        let fewest = (men * 2 / 3).saturating_sub(leniency).max(men.div_ceil(3).min(3));
        let all_men = self.start.state().men_in_all();
        // A herd that has lost a man, with nothing to show for it, has mostly lost the game.
        let is_spoilt = |position: &Position| match position.rules().has_unlike_sides() {
            true => position.state().men_in_all() < all_men,
            false => fewer_men(position) < fewest,
        };
        let mut position = self.start;
        for ply in 0..40 + 4 * leniency.min(10) {
            let turns = ordered_turns(&position);
            judge.spend(WORK_OF_A_PLY + turns.len() as u64);
            let is_found = match self.takes_any {
                true => self.is_new(&position),
                false if turns.is_empty() || is_spoilt(&position) => return None,
                false => ply >= 6 && self.is_opening(&position, leniency, judge),
            };
            if is_found && let Some(opening) = self.under_own_rules(&position) {
                return Some(opening);
            }
            if turns.is_empty() || judge.is_exhausted() {
                return None;
            }
            position = position.after(turns[self.rng.below(turns.len())]);
        }
        None
    }

    fn is_opening(
        &mut self,
        position: &Position,
        leniency: u32,
        judge: &mut MaterialSearch,
    ) -> bool {
        let imbalance = Imbalance::of(self.variant.rules());
        // The start may itself give one side more men.
        let gain = white_lead(position) - white_lead(&self.start);
        let safe_turns = SAFE_TURNS + leniency / 4;
        position.is_quiet()
            && gain.abs() == i32::from(imbalance == Imbalance::ExtraMan)
            && self.is_new(position)
            && is_calm(judge, position.state())
            && (imbalance != Imbalance::Pressure || is_pressed(judge, position.state(), safe_turns))
            && !judge.is_exhausted()
    }

    fn is_new(&mut self, position: &Position) -> bool {
        let fen = position.to_string();
        let hash = fen.split(' ').take(2).fold(Fingerprint::new(), Fingerprint::and).0;
        let bit = (hash ^ hash >> 32) as usize % FILTER_BITS;
        let (word, mask) = (&mut self.seen[bit / 64], 1 << (bit % 64));
        std::mem::replace(word, *word | mask) & mask == 0
    }

    /// `None` if the game is over there.
    fn under_own_rules(&self, position: &Position) -> Option<Position> {
        let (rules, mut setup) = (self.variant.rules(), position.setup());
        if [rules.quiet_limit(), rules.move_limit()].into_iter().flatten().any(|n| n < SHORT_LIMIT)
        {
            (setup.quiet_turns, setup.move_number) = (0, self.start.move_number());
        }
        setup.validate(self.variant).ok().filter(is_unfinished)
    }
}

impl Iterator for Generator {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        let mut opening = self.search();
        if opening.is_none() && self.found == 0 {
            self.takes_any = true;
            self.seen.fill(0);
            opening = self.search().or(Some(Position::start(self.variant)).filter(is_unfinished));
        }
        self.found += 1;
        opening
    }
}

fn is_unfinished(position: &Position) -> bool {
    Game::new(*position).outcome().is_none()
}

fn fewer_men(position: &Position) -> u32 {
    position.men(Side::White).min(position.men(Side::Black))
}

fn white_lead(position: &Position) -> i32 {
    position.state().lead(position.rules())
        * if position.side_to_move() == Side::White { 1 } else { -1 }
}

/// In an order that no change to the move generator disturbs.
fn ordered_turns(position: &Position) -> Vec<Turn> {
    let mut turns = position.turns();
    turns.sort_unstable_by(|a, b| {
        (a.mv.from, a.mv.to).cmp(&(b.mv.from, b.mv.to)).then_with(|| a.captured().cmp(b.captured()))
    });
    turns
}

/// Turns in which neither side may be able to change the balance by force.
const CALM_DEPTH: u32 = 4;

fn is_calm(search: &mut MaterialSearch, state: &State) -> bool {
    let lead = state.lead(search.rules);
    search.negamax(state, CALM_DEPTH, lead - 1, lead + 1) == lead
}

/// Whether all but `safe_turns` of the mover's turns lose a man.
fn is_pressed(search: &mut MaterialSearch, state: &State, safe_turns: u32) -> bool {
    let (rules, lead, mut safe) = (search.rules, state.lead(search.rules), 0);
    state.for_each_turn(rules, |turn| {
        if safe <= safe_turns {
            let next = state.after(rules, turn);
            safe += u32::from(search.negamax(&next, CALM_DEPTH - 1, -lead, 1 - lead) <= -lead);
        }
    });
    safe <= safe_turns
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::Variant;

    fn distinct(variant: RuleSet, most: usize) -> Vec<Position> {
        let openings: Vec<_> = Generator::new(variant, 7).take(most).collect();
        let states: HashSet<_> = openings.iter().map(Position::state).collect();
        assert_eq!(states.len(), openings.len(), "{variant}");
        assert!(openings.iter().all(is_unfinished), "{variant}");
        openings
    }

    #[test]
    fn openings_are_distinct_unbalanced_and_undecided() {
        for variant in RuleSet::built_in() {
            let openings = distinct(variant, 100);
            assert_eq!(openings.len(), 100, "{variant}");
            let has_extra_man = [
                Variant::CodeCup,
                Variant::Optional,
                Variant::SholoGuti,
                Variant::Peralikatuma,
                Variant::Pretwa,
            ]
            .iter()
            .any(|&other| variant == other);
            for position in openings {
                assert_eq!(white_lead(&position).abs(), i32::from(has_extra_man));
                assert!(
                    !position.turns().iter().any(|turn| turn.men_removed() > 0),
                    "{position:?}"
                );
            }
        }
    }

    #[test]
    fn odd_rule_sets_get_what_openings_they_have() {
        for (keys, expected) in [
            ("lines = ['a1 b1 c1']\nstart = 'wb1 w'", 1..=1),
            ("lines = ['a1 b1 c1']\nstart = 'wbb w'", 0..=0),
            ("lines = ['a1 b1 c1 d1 e1']\nstart = 'w3b w'", 1..=19),
            ("start = 'bbbbb/bbb2/5/wwwww/wwwww w'", 20..=20),
            ("start = '4b/5/5/5/w4 w'", 20..=20),
            ("quiet_limit = 2\nmove_limit = 3", 20..=20),
        ] {
            let variant = RuleSet::from_toml(&format!("name = 'odd'\n{keys}")).unwrap();
            let found = distinct(variant, 20).len();
            assert!(expected.contains(&found), "{keys}: {found}");
        }
    }

    fn judge(fen: &str) -> (MaterialSearch, State) {
        let position = Position::from_fen(Variant::Forced, fen).unwrap();
        (MaterialSearch::new(position.rules(), u64::MAX), *position.state())
    }

    #[test]
    fn a_side_with_room_is_not_pressed() {
        for (fen, expected) in [("4b/5/5/5/w4 w", false), ("5/5/2b2/5/w4 w", true)] {
            let (mut search, state) = judge(fen);
            assert_eq!(is_pressed(&mut search, &state, 2), expected, "{fen}");
        }
    }

    #[test]
    fn a_man_that_must_fall_is_not_calm() {
        for (fen, expected) in [("3bb/5/5/5/w4 w", true), ("5/5/bbb2/2b2/wbb2 w", false)] {
            let (mut search, state) = judge(fen);
            assert_eq!(is_calm(&mut search, &state), expected, "{fen}");
        }
    }
}
