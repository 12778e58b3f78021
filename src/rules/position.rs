//! A position: the men, whose turn it is, and the counters.

use super::{Move, RuleSet, Rules, Side, Start, State, Turn};
use crate::board::Point;

/// A valid position under one rule set: what a FEN describes. `{}` writes that FEN.
///
/// ```
/// use alquerque_engine::{Position, Variant};
///
/// let start = Position::start(Variant::Forced);
/// let next = start.play(start.parse_turn("c2-c3")?)?;
/// assert_eq!(next.to_string(), "bbbbb/bbbbb/bbwww/ww1ww/wwwww b - 1 1");
/// assert_eq!(next.turns().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) rule_set: RuleSet,
    pub(super) state: State,
    pub(super) quiet_turns: u32,
    pub(super) move_number: u32,
}

impl RuleSet {
    pub(crate) fn position(self, Start { state, quiet_turns, move_number }: Start) -> Position {
        Position { rule_set: self, state, quiet_turns, move_number }
    }
}

impl Position {
    /// The position in which a game begins, under a [`RuleSet`] or a [`Variant`](super::Variant).
    pub fn start(rule_set: impl Into<RuleSet>) -> Position {
        let rule_set = rule_set.into();
        rule_set.position(rule_set.0.start)
    }

    /// The rule set.
    pub fn rule_set(&self) -> RuleSet {
        self.rule_set
    }

    /// The side to move.
    pub fn side_to_move(&self) -> Side {
        self.state.side
    }

    /// The side whose man stands on `point`, if any does.
    pub fn man_at(&self, point: Point) -> Option<Side> {
        let site = self.rules().board.site(point)?;
        [Side::White, Side::Black].into_iter().find(|&side| self.state.men(side).contains(site))
    }

    /// The men that a side has yet to place.
    pub fn men_in_hand(&self, side: Side) -> u32 {
        self.state.hand(side).into()
    }

    /// A side's men, on the board and in hand.
    pub fn men(&self, side: Side) -> u32 {
        self.state.men_of(side)
    }

    /// Turns since a man last left the board or was placed on it.
    pub fn quiet_turns(&self) -> u32 {
        self.quiet_turns
    }

    /// The move number, which goes up after Black's turn.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// Every legal turn, in no promised order. Draws by repetition or count are a
    /// [`Game`](super::Game)'s business.
    ///
    /// A user's own board may allow more captures than memory could hold. A set-up with over
    /// 250,000 is refused; should play lead to one, about that many are listed.
    pub fn turns(&self) -> Vec<Turn> {
        self.turns_until(&|| false)
    }

    /// The same, but a list of many thousands is cut short once `is_stopped`.
    pub(crate) fn turns_until(&self, is_stopped: &dyn Fn() -> bool) -> Vec<Turn> {
        let mut turns = Vec::new();
        self.state.for_each_turn_until(self.rules(), is_stopped, |mv| turns.push(self.turn(mv)));
        turns
    }

    /// The position after a turn that this position gave, without the check that
    /// [`Position::play`] makes. After any other turn the position is nonsense, and using it may panic.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let start = Position::start(Variant::Forced);
    /// let replies = start.turns().into_iter().map(|turn| start.after(turn).turns().len());
    /// assert_eq!(replies.sum::<usize>() as u64, start.perft(2));
    /// ```
    #[doc(alias = "play_unchecked")]
    #[must_use]
    pub fn after(&self, turn: Turn) -> Position {
        Position {
            rule_set: self.rule_set,
            state: self.state.after(self.rules(), turn.mv),
            quiet_turns: if turn.is_irreversible() {
                0
            } else {
                self.quiet_turns.saturating_add(1)
            },
            move_number: self.move_number.saturating_add(self.state.side as u32),
        }
    }

    /// One of the state's legal moves as a turn.
    pub(crate) fn turn(&self, mv: Move) -> Turn {
        Turn { mv, rule_set: self.rule_set, empty: self.state.empty(self.rules()) }
    }

    /// Moves that are legal one after another, as turns.
    pub(crate) fn line(&self, moves: impl IntoIterator<Item = Move>) -> Vec<Turn> {
        let play = |position: &mut Position, mv| {
            let turn = position.turn(mv);
            *position = position.after(turn);
            Some(turn)
        };
        moves.into_iter().scan(*self, play).collect()
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.state.is_quiet(self.rules())
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rule_set.rules()
    }

    /// The turns that may still be played, if the rule set has a last move.
    pub fn turns_until_move_limit(&self) -> Option<u32> {
        let moves = (self.rules().move_limit? + 1).saturating_sub(self.move_number);
        Some((2 * moves).saturating_sub(self.side_to_move() as u32))
    }
}
