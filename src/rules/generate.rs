//! Lists and counts legal turns.

use super::chain::for_each_chain;
use super::{Capturing, Rules, State, Stepping, Turn};
use crate::board::{Bitboard, Direction, Point, jump_landings, neighbours};

impl State {
    /// Calls `emit` with every legal turn, huffs included.
    pub fn for_each_turn(&self, rules: Rules, mut emit: impl FnMut(Turn)) {
        if self.us.is_empty() || self.them.is_empty() {
            return;
        }
        for huff in self.huff_choices() {
            let state = self.after_huff(huff);
            let mut emit = |turn: Turn| emit(turn.after_huffing(huff));
            if state.them.is_empty() {
                emit(Turn::STAY);
                continue;
            }
            let launch_points = state.launch_points(rules);
            state.for_each_capture(rules, launch_points, &mut emit);
            if state.may_step(rules, launch_points) {
                state.for_each_step(rules, |from, to| emit(Turn::step(from, to)));
            }
        }
    }

    /// Whether there is a legal turn, at a cost that does not grow with their number.
    pub fn has_turn(&self, rules: Rules) -> bool {
        self.us.any()
            && self.them.any()
            && self.huff_choices().any(|huff| self.after_huff(huff).can_finish_turn(rules))
    }

    /// Once the huff is made or declined: whether it took the last man, or a move can follow.
    pub fn can_finish_turn(&self, rules: Rules) -> bool {
        self.them.is_empty() || self.jumpers(rules).any() || self.can_step(rules)
    }

    /// Each man that may be huffed, then the choice not to huff.
    #[inline(always)]
    pub fn huff_choices(&self) -> impl Iterator<Item = Option<Point>> + use<> {
        self.marked.into_iter().map(Some).chain([None])
    }

    #[inline(always)]
    pub fn may_step(&self, rules: Rules, launch_points: Bitboard) -> bool {
        rules.capturing == Capturing::Huffing || (self.us & launch_points).is_empty()
    }

    /// The men that can step in `direction`, were there no capture to make.
    #[inline(always)]
    pub fn steppers(&self, rules: Rules, direction: Direction) -> Bitboard {
        let men = self.us & direction.leading_to(self.empty(rules));
        match rules.stepping {
            Stepping::Free => men,
            Stepping::Forward => match direction {
                Direction::LEFT => men & !(self.barred_left | self.far_rank(rules)),
                Direction::RIGHT => men & !(self.barred_right | self.far_rank(rules)),
                _ => men.only_if(direction.rank_change() == self.side.forward()),
            },
            Stepping::NoReturn => {
                let bar = self.our_bar;
                men & !(Bitboard::of(bar.man) & direction.leading_to(Bitboard::of(bar.target)))
            }
        }
    }

    /// The points that the man on `from` can step to, were there no capture to make.
    #[inline(always)]
    pub fn step_targets(&self, rules: Rules, from: Point) -> Bitboard {
        let man = Bitboard::of(from) & self.us;
        let open = neighbours(man) & self.empty(rules);
        match rules.stepping {
            Stepping::Free => open,
            Stepping::Forward => {
                let rank = Bitboard::rank(from.rank());
                let barred = Direction::RIGHT.leading_to(man & self.barred_left)
                    | Direction::LEFT.leading_to(man & self.barred_right);
                let sideways = rank & !(barred | self.far_rank(rules));
                open & (sideways | rank.shifted(self.side.forward()))
            }
            Stepping::NoReturn => {
                open & !Bitboard::of(self.our_bar.target).only_if(self.our_bar.man == from)
            }
        }
    }

    #[inline(always)]
    pub fn far_rank(&self, rules: Rules) -> Bitboard {
        Bitboard::rank((rules.grid.size - 1) * (1 - self.side as u8))
    }

    #[inline(always)]
    pub fn for_each_step(&self, rules: Rules, mut emit: impl FnMut(Point, Point)) {
        let steppers = Direction::ALL.map(
            #[inline(always)]
            |direction| self.steppers(rules, direction),
        );
        for (direction, men) in Direction::ALL.into_iter().zip(steppers) {
            for from in men {
                emit(from, direction.next(from));
            }
        }
    }

    #[inline(always)]
    pub fn for_each_capture(
        &self,
        rules: Rules,
        launch_points: Bitboard,
        emit: &mut impl FnMut(Turn),
    ) {
        let empty = self.empty(rules);
        for from in self.us & launch_points {
            let landings = jump_landings(from, self.them, empty);
            for to in landings & !launch_points {
                emit(Turn::capture(from, to, Bitboard::of(from.midway_to(to))));
            }
            if (landings & launch_points).any() {
                let open = empty | Bitboard::of(from);
                for_each_chain(
                    rules.capturing,
                    from,
                    landings & launch_points,
                    self.them,
                    open,
                    emit,
                );
            }
        }
    }

    /// Whether a step could be made, were there no capture to make.
    #[inline(always)]
    pub fn can_step(&self, rules: Rules) -> bool {
        // An evaluation needs these neighbours anyway, and one bar cannot close two points.
        let open = neighbours(self.us) & self.empty(rules);
        match rules.stepping {
            Stepping::Free => open.any(),
            Stepping::NoReturn if open.len() > 1 => true,
            Stepping::NoReturn | Stepping::Forward => self.count_steps(rules) > 0,
        }
    }

    #[inline(always)]
    pub fn count_steps(&self, rules: Rules) -> u32 {
        let mut count = 0;
        for direction in Direction::ALL {
            count += self.steppers(rules, direction).len();
        }
        count
    }

    /// Counts the steps and captures without listing them, unless a jump can be followed up.
    #[inline(always)]
    pub fn count_moves(&self, rules: Rules) -> u64 {
        let empty = self.empty(rules);
        let (mut launch_points, mut landings, mut jumps) = (Bitboard::EMPTY, Bitboard::EMPTY, 0);
        for direction in Direction::ALL {
            let origins = direction.launch_points(self.them, empty);
            launch_points |= origins;
            landings |= direction.jumped(origins & self.us);
            jumps += (origins & self.us).len();
        }
        let steps = self.count_steps(rules) * u32::from(self.may_step(rules, launch_points));
        let mut captures = u64::from(jumps);
        if (landings & launch_points).any() {
            captures = 0;
            self.for_each_capture(rules, launch_points, &mut |_| captures += 1);
        }
        captures + u64::from(steps)
    }
}
