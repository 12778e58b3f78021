//! Lists and counts legal turns.

use std::hint::select_unpredictable;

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

    /// One loop serves all directions: eight short ones would each end in a mispredicted branch.
    #[inline(always)]
    pub fn for_each_step(&self, rules: Rules, mut emit: impl FnMut(Point, Point)) {
        let (mut groups, mut directions) = ([Bitboard::EMPTY; 16], [Direction::LEFT; 16]);
        let (mut group_count, mut step_count) = (0, 0);
        Direction::each(
            #[inline(always)]
            |direction| {
                let men = self.steppers(rules, direction);
                (groups[group_count], directions[group_count]) = (men, direction);
                group_count += usize::from(men.any());
                step_count += men.len();
            },
        );
        let (mut group, mut men) = (0, groups[0]);
        for _ in 0..step_count {
            let (from, rest) = men.split_first();
            emit(from, directions[group % 16].next(from));
            men = select_unpredictable(rest.is_empty(), groups[(group + 1) % 16], rest);
            group += usize::from(rest.is_empty());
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
            self.for_each_chain(rules, from, landings & launch_points, emit);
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
        Direction::each(
            #[inline(always)]
            |direction| {
                count += self.steppers(rules, direction).len();
            },
        );
        count
    }

    /// Counts the steps and captures, listing only those that a jump can be added to.
    #[inline(always)]
    pub fn count_moves(&self, rules: Rules) -> u64 {
        let launch_points = self.launch_points(rules);
        let mut count = 0;
        if self.may_step(rules, launch_points) {
            count += u64::from(self.count_steps(rules));
        }
        for from in self.us & launch_points {
            let landings = jump_landings(from, self.them, self.empty(rules));
            count += u64::from((landings & !launch_points).len());
            self.for_each_chain(rules, from, landings & launch_points, &mut |_| count += 1);
        }
        count
    }
}
