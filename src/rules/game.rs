//! A game's history, and the ways it ends.

use std::fmt;

use rustc_hash::FxHashMap;

use super::words::turns;
use super::{IllegalTurn, Position, RuleSet, Rules, Side, State, Turn};

/// Why a game ended. `{}` names it in a word or two, such as `no men`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The loser has no men.
    NoMen,
    /// The loser has men but no turn.
    Blocked,
    /// The board is full, so that each side blocks the other.
    FullBoard,
    /// The same men, side to move and marks for the third time.
    Repetition,
    /// Too many turns in a row in which no man left the board or was placed: see `quiet_limit`.
    NoProgress,
    /// The rule set's last move has been played.
    MoveLimit,
    /// The loser has fewer men than the rule set's [`fewest`](RuleSet::fewest), which is above one.
    TooFewMen,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Ending::NoMen => "no men",
            Ending::TooFewMen => "too few men",
            Ending::Blocked => "blocked",
            Ending::FullBoard => "full board",
            Ending::Repetition => "repetition",
            Ending::NoProgress => "no progress",
            Ending::MoveLimit => "move limit",
        })
    }
}

/// How a game ended. `{}` says it in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// The side that won; `None` for a draw.
    pub winner: Option<Side>,
    /// The rule that ended the game.
    pub ending: Ending,
    /// The limit of [`Ending::NoProgress`] or [`Ending::TooFewMen`]; else 0.
    limit: u32,
    /// The rule set, if it has names for the sides.
    named_by: Option<RuleSet>,
}

impl Outcome {
    fn won(winner: Side, ending: Ending) -> Outcome {
        Outcome { winner: Some(winner), ..Outcome::drawn(ending) }
    }

    fn beaten(loser: Side, rules: Rules) -> Outcome {
        match rules.fewest(loser) {
            1 => Outcome::won(loser.opponent(), Ending::NoMen),
            limit => Outcome { limit, ..Outcome::won(loser.opponent(), Ending::TooFewMen) },
        }
    }

    fn drawn(ending: Ending) -> Outcome {
        Outcome { winner: None, ending, limit: 0, named_by: None }
    }
}

impl State {
    /// How the game has ended, if the men alone say that it has: history and counters aside.
    pub fn outcome(&self, rules: Rules) -> Option<Outcome> {
        Some(if self.is_opponent_beaten(rules) {
            Outcome::beaten(self.side.opponent(), rules)
        } else if self.is_beaten(rules) {
            Outcome::beaten(self.side, rules)
        } else if self.has_turn(rules) {
            return None;
        } else if self.empty(rules).is_empty() {
            Outcome::drawn(Ending::FullBoard)
        } else {
            Outcome::won(self.side.opponent(), Ending::Blocked)
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = self.limit;
        match (self.winner, self.named_by) {
            (None, _) => f.write_str("Draw: ")?,
            (Some(winner), None) => write!(f, "{winner} wins: {} ", winner.opponent())?,
            // A name may be singular or plural, so no verb here has to agree with one.
            (Some(winner), Some(rule_set)) => {
                let loser = winner.opponent();
                let (men, loser) = (rule_set.men_name(loser), rule_set.side_name(loser));
                write!(f, "{} won: ", rule_set.side_title(winner))?;
                return match self.ending {
                    Ending::NoMen => write!(f, "no {men} left"),
                    Ending::TooFewMen => write!(f, "fewer than {limit} {men} left"),
                    _ => write!(f, "{loser} cannot move"),
                };
            }
        }
        f.write_str(match self.ending {
            Ending::TooFewMen => return write!(f, "has fewer than {limit} men"),
            Ending::NoMen => "has no men left",
            Ending::Blocked => "cannot move",
            Ending::FullBoard => "the board is full",
            Ending::Repetition => "the same position for the third time",
            Ending::NoProgress => {
                return write!(f, "no man has left the board in {}", turns(limit));
            }
            Ending::MoveLimit => "the move limit is reached",
        })
    }
}

/// A first position and the turns played from it.
///
/// ```
/// use alquerque_engine::{Game, Position, Side, Variant};
///
/// let mut game = Game::new(Position::from_fen(Variant::Forced, "5/5/5/b4/w4 w")?);
/// game.play(game.position().parse_turn("a1xa3")?)?;
/// assert_eq!(game.outcome().unwrap().winner, Some(Side::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The position before each turn.
    earlier: Vec<Position>,
    /// How often each state has stood, the last included.
    occurrences: FxHashMap<State, u32>,
    /// Each that has stood twice, and after how many turns it did.
    repeated: Vec<(usize, State)>,
    turns: Vec<Turn>,
    position: Position,
    draw_rules: bool,
}

impl Game {
    /// A game that begins at `start`, which counts as its own first occurrence.
    pub fn new(start: Position) -> Game {
        let (earlier, repeated, turns) = Default::default();
        let occurrences = FxHashMap::from_iter([(start.state, 1)]);
        Game { earlier, occurrences, repeated, turns, position: start, draw_rules: true }
    }

    /// Makes this a game that begins at `start`. It keeps its memory, and whether draws are on.
    pub fn restart(&mut self, start: Position) {
        self.earlier.clear();
        self.repeated.clear();
        self.turns.clear();
        self.occurrences.clear();
        self.occurrences.insert(start.state, 1);
        self.position = start;
    }

    /// Turns the draws by repetition and by the count of quiet turns on or off. They begin on.
    pub fn set_draw_rules(&mut self, enabled: bool) {
        self.draw_rules = enabled;
    }

    /// The position in which the game began.
    pub fn start(&self) -> &Position {
        self.earlier.first().unwrap_or(&self.position)
    }

    /// The position that stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How often the position that stands has stood, this time included.
    pub fn times_stood(&self) -> u32 {
        self.occurrences(&self.position.state)
    }

    /// The turns played so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Plays a turn. Play may go on past a draw by repetition or by count.
    pub fn play(&mut self, turn: Turn) -> Result<(), IllegalTurn> {
        self.push(self.position.turn_along(&turn.route())?);
        Ok(())
    }

    /// Takes back the last turn, if there is one.
    pub fn undo(&mut self) -> Option<Turn> {
        let undone = std::mem::replace(&mut self.position, self.earlier.pop()?).state;
        match self.occurrences(&undone) {
            1 => self.occurrences.remove(&undone),
            count => self.occurrences.insert(undone, count - 1),
        };
        self.repeated.pop_if(|&mut (ply, _)| ply == self.turns.len());
        self.turns.pop()
    }

    /// How the game has ended in the position that stands; `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome_at(&self.position, self.times_stood())
    }

    /// How the game would stand after one of its position's turns.
    pub(crate) fn outcome_after(&self, turn: Turn) -> Option<Outcome> {
        let next = self.position.after(turn);
        self.outcome_at(&next, self.occurrences(&next.state) + 1)
    }

    fn outcome_at(&self, position: &Position, occurrence: u32) -> Option<Outcome> {
        if position.turns_until_move_limit() == Some(0) {
            return Some(Outcome::drawn(Ending::MoveLimit));
        }
        let stalled = || {
            let limit = self.quiet_turn_limit().filter(|&n| position.quiet_turns >= n)?;
            Some(Outcome { limit, ..Outcome::drawn(Ending::NoProgress) })
        };
        let is_third = self.draws_by_repetition() && occurrence >= 3;
        let repeated = is_third.then(|| Outcome::drawn(Ending::Repetition));
        let named_by = Some(position.rule_set).filter(|rule_set| rule_set.has_side_names());
        let by_men = position.state.outcome(position.rules());
        by_men.map(|outcome| Outcome { named_by, ..outcome }).or_else(stalled).or(repeated)
    }

    /// Plays a turn that the position gave, without the check that [`Game::play`] makes: see
    /// [`Position::after`].
    ///
    /// ```
    /// use alquerque_engine::{Game, Position, Variant};
    ///
    /// let mut game = Game::new(Position::start(Variant::Forward));
    /// while game.outcome().is_none() {
    ///     game.push(game.position().turns()[0]);
    /// }
    /// assert!(game.position().turns().is_empty());
    /// ```
    #[doc(alias = "play_unchecked")]
    pub fn push(&mut self, turn: Turn) {
        self.earlier.push(self.position);
        self.turns.push(turn);
        self.position = self.position.after(turn);
        let count = self.occurrences.entry(self.position.state).or_default();
        *count += 1;
        if *count == 2 {
            self.repeated.push((self.turns.len(), self.position.state));
        }
    }

    /// The position before each turn.
    pub(crate) fn earlier(&self) -> &[Position] {
        &self.earlier
    }

    /// How often `state` has stood, the position that stands included.
    pub(crate) fn occurrences(&self, state: &State) -> u32 {
        self.occurrences.get(state).copied().unwrap_or(0)
    }

    /// The states that would draw if they stood again, and still can.
    pub(crate) fn stood_twice(&self) -> impl Iterator<Item = State> {
        let first = self.earlier.len() - self.repeatable().len();
        let counts = move |&&(ply, _): &&(usize, State)| self.draws_by_repetition() && ply >= first;
        self.repeated.iter().rev().take_while(counts).map(|&(_, state)| state)
    }

    /// The earlier positions with as many men as the one that stands, oldest first.
    pub(crate) fn repeatable(&self) -> &[Position] {
        &self.earlier[self.earlier.len().saturating_sub(self.position.quiet_turns as usize)..]
    }

    /// Whether the third occurrence of a position ends this game.
    pub fn draws_by_repetition(&self) -> bool {
        self.draw_rules && self.position.rules().repetition
    }

    /// The count of quiet turns that ends this game, if one does.
    pub fn quiet_turn_limit(&self) -> Option<u32> {
        self.position.rules().quiet_limit.filter(|_| self.draw_rules)
    }
}
