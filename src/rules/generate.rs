//! Lists and counts legal turns.

use std::hint::select_unpredictable;

use super::chain::Allowance;
use super::{Capturing, Move, Rules, State, Stepping};
use crate::board::{Bitboard, Board, Direction, Site};

impl State {
    /// Calls `emit` with every legal turn, huffs included.
    pub fn for_each_turn(&self, rules: Rules, emit: impl FnMut(Move)) {
        self.for_each_turn_until(rules, &|| false, emit);
    }

    /// The same, but it leaves out captures once there have been thousands and `is_stopped`, or
    /// more than memory should hold. Returns whether it gave them all.
    pub fn for_each_turn_until(
        &self,
        rules: Rules,
        is_stopped: &dyn Fn() -> bool,
        mut emit: impl FnMut(Move),
    ) -> bool {
        if self.us.is_empty() || self.them.is_empty() {
            return true;
        }
        let allowance = Allowance::new(rules, is_stopped);
        for huff in self.huff_choices() {
            let state = self.after_huff(rules, huff);
            let mut emit = |mv: Move| emit(mv.after_huffing(huff));
            if state.them.is_empty() {
                emit(Move::STAY);
                continue;
            }
            let launch_points = state.launch_points(rules);
            state.for_each_capture_within(rules, launch_points, &allowance, &mut emit);
            if state.may_step(rules, launch_points) {
                state.for_each_step(rules, |from, to| emit(Move::step(from, to)));
            }
        }
        !allowance.is_spent()
    }

    /// Whether there is a legal turn, at a cost that does not grow with their number.
    pub fn has_turn(&self, rules: Rules) -> bool {
        self.us.any()
            && self.them.any()
            && self.huff_choices().any(|huff| self.after_huff(rules, huff).can_finish_turn(rules))
    }

    /// Once the huff is made or declined: whether it took the last man, or a move can follow.
    pub fn can_finish_turn(&self, rules: Rules) -> bool {
        self.them.is_empty() || self.jumpers(rules).any() || self.can_step(rules)
    }

    /// Each man that may be huffed, then the choice not to huff.
    #[inline(always)]
    pub fn huff_choices(&self) -> impl Iterator<Item = Option<Site>> + use<> {
        self.marked.into_iter().map(Some).chain([None])
    }

    #[inline(always)]
    pub fn may_step(&self, rules: Rules, launch_points: Bitboard) -> bool {
        rules.capturing != Capturing::Compulsory || (self.us & launch_points).is_empty()
    }

    /// On a square board: the men that can step in `direction`, were there no capture to make.
    #[inline(always)]
    fn steppers(&self, rules: Rules, direction: Direction) -> Bitboard {
        let men = self.us & direction.leading_to(self.empty(rules));
        match rules.stepping {
            Stepping::Free => men,
            Stepping::Forward => match direction {
                Direction::LEFT => men & !(self.barred_left | rules.far_rank(self.side)),
                Direction::RIGHT => men & !(self.barred_right | rules.far_rank(self.side)),
                _ => men.only_if(direction.rank_change() == self.side.forward()),
            },
            Stepping::NoReturn => {
                let bar = self.our_bar;
                men & !(Bitboard::of(bar.man) & direction.leading_to(Bitboard::of(bar.target)))
            }
        }
    }

    /// The sites that our man on `from` can step to, were there no capture to make.
    #[inline(always)]
    pub fn step_targets(&self, rules: Rules, from: Site) -> Bitboard {
        let open = rules.board.neighbours_of(from) & self.empty(rules);
        match rules.stepping {
            Stepping::Free => open,
            Stepping::Forward => {
                let [left, right] = rules.board.beside(from);
                let sideways = left.only_if(!self.barred_left.contains(from))
                    | right.only_if(!self.barred_right.contains(from));
                let ahead = rules.board.ahead(from, self.side.forward());
                open & (sideways & !rules.far_rank(self.side) | ahead)
            }
            Stepping::NoReturn => {
                open & !Bitboard::of(self.our_bar.target).only_if(self.our_bar.man == from)
            }
        }
    }

    /// [`Board::safe_steps`], of the steps that the rules allow.
    #[inline(always)]
    pub fn safe_steps(&self, rules: Rules) -> Bitboard {
        let mut sites = Bitboard::EMPTY;
        match rules.board {
            Board::Square(_) => Direction::each(
                #[inline(always)]
                |direction| {
                    sites |= direction.unopposed(self.steppers(rules, direction), self.them)
                },
            ),
            Board::Other(_) => {
                for from in self.loose_men(rules) {
                    sites |= self.step_targets(rules, from);
                }
            }
        }
        sites & !rules.board.exposed_points(self.them, self.empty(rules))
    }

    /// Our men that have an empty neighbour.
    #[inline(always)]
    fn loose_men(&self, rules: Rules) -> Bitboard {
        self.us & rules.board.neighbours(self.empty(rules))
    }

    /// Gives the steps that could be made, were there no capture to make.
    #[inline(always)]
    pub fn for_each_step(&self, rules: Rules, mut emit: impl FnMut(Site, Site)) {
        match rules.board {
            Board::Square(_) => self.for_each_step_by_direction(rules, emit),
            Board::Other(_) => {
                for from in self.loose_men(rules) {
                    for to in self.step_targets(rules, from) {
                        emit(from, to);
                    }
                }
            }
        }
    }

    /// One loop serves all directions: eight short ones would each end in a mispredicted branch.
    #[inline(always)]
    fn for_each_step_by_direction(&self, rules: Rules, mut emit: impl FnMut(Site, Site)) {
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

    /// Whether a step could be made, were there no capture to make.
    #[inline(always)]
    pub fn can_step(&self, rules: Rules) -> bool {
        // An evaluation needs these neighbours anyway, and one bar cannot close two sites.
        let open = rules.board.neighbours(self.us) & self.empty(rules);
        match rules.stepping {
            Stepping::Free => open.any(),
            Stepping::NoReturn if open.len() > 1 => true,
            Stepping::NoReturn | Stepping::Forward => self.count_steps(rules) > 0,
        }
    }

    #[inline(always)]
    pub fn count_steps(&self, rules: Rules) -> u32 {
        let mut count = 0;
        match rules.board {
            Board::Square(_) => Direction::each(
                #[inline(always)]
                |direction| count += self.steppers(rules, direction).len(),
            ),
            Board::Other(_) => {
                for from in self.loose_men(rules) {
                    count += self.step_targets(rules, from).len();
                }
            }
        }
        count
    }

    /// Counts the steps and captures, listing only those that a jump can be added to.
    #[inline(always)]
    pub fn count_moves(&self, rules: Rules, allowance: &Allowance<'_>) -> u64 {
        let launch_points = self.launch_points(rules);
        let mut count = 0;
        if self.may_step(rules, launch_points) {
            count += u64::from(self.count_steps(rules));
        }
        for from in self.us & launch_points {
            let (last, not_last) = self.first_jumps(rules, from, launch_points);
            count += u64::from(last.len());
            self.for_each_chain(rules, from, not_last, allowance, &mut |_| count += 1);
        }
        count
    }
}
