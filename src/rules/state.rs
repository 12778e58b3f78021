//! The men, marks and bars as the side to move sees them, and how a turn changes them.

use super::{Capturing, Rules, Side, Stepping, Turn};
use crate::board::{Bitboard, Direction, Point, jump_landings, launch_points};

/// A step that a man may not make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bar {
    pub man: Point,
    pub target: Point,
}

impl Bar {
    pub const NONE: Bar = Bar { man: Point::NOWHERE, target: Point::NOWHERE };
}

/// All that decides which turns are legal: a position without its counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// The men of the side to move.
    pub us: Bitboard,
    pub them: Bitboard,
    /// [`Capturing::Huffing`]: the men of `them` that may be huffed.
    pub marked: Bitboard,
    /// [`Stepping::Forward`]: the men of both sides that may not step left.
    pub barred_left: Bitboard,
    pub barred_right: Bitboard,
    /// [`Stepping::NoReturn`]: the step that would undo the mover's last.
    pub our_bar: Bar,
    pub their_bar: Bar,
    pub side: Side,
}

impl State {
    #[inline(always)]
    pub const fn unmarked(us: Bitboard, them: Bitboard, side: Side) -> State {
        State {
            us,
            them,
            marked: Bitboard::EMPTY,
            barred_left: Bitboard::EMPTY,
            barred_right: Bitboard::EMPTY,
            our_bar: Bar::NONE,
            their_bar: Bar::NONE,
            side,
        }
    }

    pub fn men(&self, side: Side) -> Bitboard {
        if side == self.side { self.us } else { self.them }
    }

    #[inline(always)]
    pub fn empty(&self, rules: Rules) -> Bitboard {
        rules.grid.points ^ self.us ^ self.them
    }

    /// The points from which a man of the side to move could jump, whether one stands there or not.
    #[inline(always)]
    pub fn launch_points(&self, rules: Rules) -> Bitboard {
        launch_points(self.them, self.empty(rules))
    }

    /// The men of the side to move that can jump.
    #[inline(always)]
    pub fn jumpers(&self, rules: Rules) -> Bitboard {
        self.us & self.launch_points(rules)
    }

    /// The same side still to move, having made or declined its huff.
    #[inline(always)]
    pub fn after_huff(&self, huff: Option<Point>) -> State {
        let removed = huff.map_or(Bitboard::EMPTY, Bitboard::of);
        State { them: self.them ^ removed, marked: Bitboard::EMPTY, ..*self }
    }

    /// `jumpers` are the men that could have jumped instead.
    #[inline(always)]
    pub fn after_step(&self, rules: Rules, from: Point, to: Point, jumpers: Bitboard) -> State {
        let (origin, target) = (Bitboard::of(from), Bitboard::of(to));
        let mut next = State::unmarked(self.them, self.us ^ origin ^ target, self.side.opponent());
        if rules.capturing == Capturing::Huffing {
            next.marked = jumpers ^ (origin | target).only_if(jumpers.contains(from));
        }
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                let direction = Direction::of_step(from, to);
                next.barred_left =
                    self.barred_left & !origin | target.only_if(direction == Direction::RIGHT);
                next.barred_right =
                    self.barred_right & !origin | target.only_if(direction == Direction::LEFT);
            }
            Stepping::NoReturn => {
                next.our_bar = self.their_bar;
                next.their_bar = Bar { man: to, target: from };
            }
        }
        next
    }

    #[inline(always)]
    pub fn after_capture(&self, rules: Rules, turn: Turn) -> State {
        let (origin, target) = (Bitboard::of(turn.from), Bitboard::of(turn.to));
        let survivors = self.them ^ turn.captured;
        let mut next = State::unmarked(survivors, self.us ^ origin ^ target, self.side.opponent());
        if rules.capturing == Capturing::Huffing {
            let could_go_on = jump_landings(turn.to, survivors, next.empty(rules)).any();
            next.marked = target.only_if(could_go_on);
        }
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                let untouched = !(origin | turn.captured);
                next.barred_left = self.barred_left & untouched;
                next.barred_right = self.barred_right & untouched;
            }
            Stepping::NoReturn => {
                let survives = !turn.captured.contains(self.their_bar.man);
                next.our_bar = if survives { self.their_bar } else { Bar::NONE };
            }
        }
        next
    }

    /// The state after a whole legal turn.
    #[inline(always)]
    pub fn after(&self, rules: Rules, turn: Turn) -> State {
        let state = self.after_huff(turn.huff());
        if state.them.is_empty() {
            State::unmarked(state.them, state.us, state.side.opponent())
        } else if turn.captured.any() {
            state.after_capture(rules, turn)
        } else {
            state.after_step(rules, turn.from, turn.to, state.jumpers(rules))
        }
    }
}
