use super::{IllegalTurn, Rules, Side, State, Turn, Variant};
use crate::board::{Bitboard, Point};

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
    pub(super) variant: Variant,
    pub(super) state: State,
    pub(super) quiet_turns: u32,
    pub(super) move_number: u32,
}

impl Position {
    /// The position in which a game begins.
    pub fn start(variant: Variant) -> Position {
        let grid = variant.rules().grid;
        let middle = grid.size / 2;
        let beyond_centre = |point: &Point| (point.rank(), middle) > (middle, point.file());
        let before_centre = |point: &Point| (point.rank(), middle) < (middle, point.file());
        let white: Bitboard = grid.points.into_iter().filter(before_centre).collect();
        let black: Bitboard = grid.points.into_iter().filter(beyond_centre).collect();
        let state = State::unmarked(white, black, Side::White);
        Position { variant, state, quiet_turns: 0, move_number: 1 }
    }

    /// The rule set.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The side to move.
    pub fn side_to_move(&self) -> Side {
        self.state.side
    }

    /// The side whose man stands on `point`, if any does.
    pub fn man_at(&self, point: Point) -> Option<Side> {
        [Side::White, Side::Black].into_iter().find(|&side| self.state.men(side).contains(point))
    }

    /// Turns since a man last left the board.
    pub fn quiet_turns(&self) -> u32 {
        self.quiet_turns
    }

    /// The move number, which goes up after Black's turn.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// Every legal turn, in no promised order. Draws by repetition or count are a
    /// [`Game`](super::Game)'s business.
    pub fn turns(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        self.state.for_each_turn(self.rules(), |turn| turns.push(turn));
        turns
    }

    /// The position after `turn`, or why that turn cannot be played here.
    pub fn play(&self, turn: Turn) -> Result<Position, IllegalTurn> {
        self.turn_along(&turn.route()).map(|turn| self.after(turn))
    }

    /// The position after a turn that is known to be legal.
    pub(crate) fn after(&self, turn: Turn) -> Position {
        Position {
            variant: self.variant,
            state: self.state.after(self.rules(), turn),
            quiet_turns: if turn.removes_men() { 0 } else { self.quiet_turns.saturating_add(1) },
            move_number: self.move_number.saturating_add(self.state.side as u32),
        }
    }

    /// Whether the side to move has no huff and no capture.
    pub(crate) fn is_quiet(&self) -> bool {
        (self.state.marked | self.state.jumpers(self.rules())).is_empty()
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn rules(&self) -> Rules {
        self.variant.rules()
    }
}
