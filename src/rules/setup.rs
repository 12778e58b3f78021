//! An unchecked description of a position, and what makes one valid.

use super::state::Bar;
use super::{Capturing, Position, Side, State, Stepping, Variant};
use crate::board::{Bitboard, Direction, Point, neighbours};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    /// The side to move may huff this man.
    Huff(Point),
    /// The man on the first point may not step to the second.
    Bar(Point, Point),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub variant: Variant,
    pub white: Bitboard,
    pub black: Bitboard,
    pub side_to_move: Side,
    pub marks: Vec<Mark>,
    pub quiet_turns: u32,
    pub move_number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SetupError {
    #[error("the board is empty")]
    EmptyBoard,
    #[error("{0} has more than {1} men")]
    TooManyMen(Side, u32),
    #[error("{0} has no huff marks")]
    NoHuffing(Variant),
    #[error("{0} has no barred steps")]
    NoBars(Variant),
    #[error("the mark on {0} is on an empty point")]
    MarkWithoutMan(Point),
    #[error("the huff mark on {0} is on a man of the side to move")]
    MarkOnMover(Point),
    #[error("the bar {0}-{1} does not run to a neighbour along a line")]
    BarOffLine(Point, Point),
    #[error("the bar {0}-{1} is not sideways")]
    BarNotSideways(Point, Point),
    #[error("the man on {0} has two bars")]
    TwoBarsOnMan(Point),
    #[error("{0} has two bars")]
    TwoBarsOnSide(Side),
}

impl Setup {
    /// A state taken apart, with its marks in text order and the counters of a new game.
    pub fn of(variant: Variant, state: &State) -> Setup {
        let sideways = |men: Bitboard, direction: Direction| {
            men.into_iter().map(move |man| Mark::Bar(man, direction.next(man)))
        };
        let returns = [state.our_bar, state.their_bar].into_iter().filter(|&bar| bar != Bar::NONE);
        let mut marks: Vec<Mark> = (state.marked.into_iter().map(Mark::Huff))
            .chain(sideways(state.barred_left, Direction::LEFT))
            .chain(sideways(state.barred_right, Direction::RIGHT))
            .chain(returns.map(|bar| Mark::Bar(bar.man, bar.target)))
            .collect();
        marks.sort_unstable();
        Setup {
            variant,
            white: state.men(Side::White),
            black: state.men(Side::Black),
            side_to_move: state.side,
            marks,
            quiet_turns: 0,
            move_number: 1,
        }
    }

    pub fn validate(&self) -> Result<Position, SetupError> {
        let (us, them) = match self.side_to_move {
            Side::White => (self.white, self.black),
            Side::Black => (self.black, self.white),
        };
        let mut state = State::unmarked(us, them, self.side_to_move);
        if (us | them).is_empty() {
            return Err(SetupError::EmptyBoard);
        }
        let max_men = self.variant.rules().max_men;
        for side in [Side::White, Side::Black] {
            if state.men(side).len() > max_men {
                return Err(SetupError::TooManyMen(side, max_men));
            }
        }
        for &mark in &self.marks {
            match mark {
                Mark::Huff(man) => self.add_huff_mark(&mut state, man)?,
                Mark::Bar(man, target) => self.add_bar(&mut state, Bar { man, target })?,
            }
        }
        let Setup { variant, quiet_turns, move_number, .. } = *self;
        Ok(Position { variant, state, quiet_turns, move_number })
    }

    fn add_huff_mark(&self, state: &mut State, man: Point) -> Result<(), SetupError> {
        if self.variant.rules().capturing != Capturing::Huffing {
            return Err(SetupError::NoHuffing(self.variant));
        }
        if state.us.contains(man) {
            return Err(SetupError::MarkOnMover(man));
        }
        if !state.them.contains(man) {
            return Err(SetupError::MarkWithoutMan(man));
        }
        state.marked |= Bitboard::of(man);
        Ok(())
    }

    fn add_bar(&self, state: &mut State, bar: Bar) -> Result<(), SetupError> {
        let (rules, Bar { man, target }) = (self.variant.rules(), bar);
        if rules.stepping == Stepping::Free {
            return Err(SetupError::NoBars(self.variant));
        }
        if !(state.us | state.them).contains(man) {
            return Err(SetupError::MarkWithoutMan(man));
        }
        if !(neighbours(Bitboard::of(man)) & rules.grid.points).contains(target) {
            return Err(SetupError::BarOffLine(man, target));
        }
        if rules.stepping == Stepping::Forward {
            if (state.barred_left | state.barred_right).contains(man) {
                return Err(SetupError::TwoBarsOnMan(man));
            }
            match Direction::of_step(man, target) {
                Direction::LEFT => state.barred_left |= Bitboard::of(man),
                Direction::RIGHT => state.barred_right |= Bitboard::of(man),
                _ => return Err(SetupError::BarNotSideways(man, target)),
            }
            return Ok(());
        }
        let (slot, side) = if state.us.contains(man) {
            (&mut state.our_bar, state.side)
        } else {
            (&mut state.their_bar, state.side.opponent())
        };
        if *slot != Bar::NONE {
            return Err(SetupError::TwoBarsOnSide(side));
        }
        *slot = bar;
        Ok(())
    }
}

impl Position {
    pub(crate) fn setup(&self) -> Setup {
        let Position { variant, quiet_turns, move_number, .. } = *self;
        Setup { quiet_turns, move_number, ..Setup::of(variant, &self.state) }
    }
}
