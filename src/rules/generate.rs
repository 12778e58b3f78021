//! Lists and counts legal turns: the steps, then each man's chains of jumps, merging routes as it goes.
//! The steps of a side with men in hand are its placements.

use std::cell::Cell;
use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::{Chaining, Move, Rules, State, Stepping};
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
        if self.is_decided(rules) {
            return true;
        }
        let allowance = Allowance::new(rules, is_stopped);
        for huff in self.huff_choices() {
            let state = self.after_huff(rules, huff);
            let mut emit = |mv: Move| emit(mv.after_huffing(huff));
            if state.is_opponent_beaten(rules) {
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
        !self.is_decided(rules)
            && self.huff_choices().any(|huff| self.after_huff(rules, huff).can_finish_turn(rules))
    }

    /// Once the huff is made or declined: whether it took the last man, or a move can follow.
    pub fn can_finish_turn(&self, rules: Rules) -> bool {
        self.is_opponent_beaten(rules) || self.jumpers(rules).any() || self.can_step(rules)
    }

    /// The marked men after whose huff the turn can be finished.
    pub(super) fn legal_huffs(&self, rules: Rules) -> Bitboard {
        let is_legal = |&man: &Site| self.after_huff(rules, Some(man)).can_finish_turn(rules);
        self.marked.into_iter().filter(is_legal).collect()
    }

    /// Our men that can step or jump, once the huff is made or declined.
    pub(super) fn movers(&self, rules: Rules) -> Bitboard {
        let jumpers = self.jumpers(rules);
        let loose = self.loose_men(rules).only_if(self.may_step(rules, jumpers));
        let can_step = |&man: &Site| self.step_targets(rules, man).any();
        jumpers
            | if rules.has_bars() { loose.into_iter().filter(can_step).collect() } else { loose }
    }

    /// Each man that may be huffed, then the choice not to huff.
    #[inline(always)]
    pub fn huff_choices(&self) -> impl Iterator<Item = Option<Site>> + use<> {
        self.marked.into_iter().map(Some).chain([None])
    }

    #[inline(always)]
    pub fn may_step(&self, rules: Rules, launch_points: Bitboard) -> bool {
        !rules.must_capture() || (self.us & launch_points).is_empty()
    }

    /// On a square board: the men that can step in `direction`, were there no capture to make.
    #[inline(always)]
    pub(super) fn steppers(&self, rules: Rules, direction: Direction) -> Bitboard {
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

    /// Whether a step from anywhere could be made, were there no capture to make.
    #[inline(always)]
    pub fn has_step(&self, rules: Rules, Move { from, to, .. }: Move) -> bool {
        if self.is_placing(rules) {
            return (from == to) & self.empty(rules).contains(to);
        }
        self.us.contains(from) & self.step_targets(rules, from).contains(to)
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
        let is_placing = self.is_placing(rules);
        if matches!(rules.board, Board::Square(_)) && !is_placing {
            return self.for_each_step_by_direction(rules, emit);
        }
        for from in if is_placing { self.empty(rules) } else { self.loose_men(rules) } {
            for to in if is_placing { Bitboard::of(from) } else { self.step_targets(rules, from) } {
                emit(from, to);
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
            _ if self.is_placing(rules) => self.empty(rules).any(),
            Stepping::Free => open.any(),
            Stepping::NoReturn if open.len() > 1 => true,
            Stepping::NoReturn | Stepping::Forward => self.count_steps(rules) > 0,
        }
    }

    #[inline(always)]
    pub fn count_steps(&self, rules: Rules) -> u32 {
        let mut count = 0;
        match rules.board {
            _ if self.is_placing(rules) => count = self.empty(rules).len(),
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

/// The most chains that are followed in one position, off the square boards. On those, the limit on
/// men keeps the captures below about 130,000.
pub(super) const MAX_CHAINS: u64 = 250_000;
/// Chains between two questions to the caller: some tens of microseconds.
const POLL_INTERVAL: u64 = 1024;

/// Keeps a position with a vast number of captures from taking all the time or memory there is.
pub(crate) struct Allowance<'a> {
    chains_left: Cell<u64>,
    is_stopped: &'a dyn Fn() -> bool,
}

impl<'a> Allowance<'a> {
    #[inline(always)]
    pub fn new(rules: Rules, is_stopped: &'a dyn Fn() -> bool) -> Allowance<'a> {
        let allowance = Allowance { chains_left: Cell::new(u64::MAX), is_stopped };
        allowance.renew(rules);
        allowance
    }

    /// Makes it serve another position, unless it is spent.
    #[inline(always)]
    pub fn renew(&self, rules: Rules) {
        if matches!(rules.board, Board::Other(_)) && !self.is_spent() {
            // Some captures are listed before the first question, so that there is a turn to play.
            self.chains_left.set(MAX_CHAINS | (POLL_INTERVAL - 1));
        }
    }

    /// Whether captures have been left out.
    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.chains_left.get() == 0
    }

    fn spend(&self) -> bool {
        let left = self.chains_left.get().saturating_sub(1);
        let is_over = left == 0 || left.is_multiple_of(POLL_INTERVAL) && (self.is_stopped)();
        self.chains_left.set(if is_over { 0 } else { left });
        !is_over
    }
}

impl State {
    #[inline(always)]
    pub fn for_each_capture(
        &self,
        rules: Rules,
        launch_points: Bitboard,
        emit: &mut impl FnMut(Move),
    ) {
        let allowance = Allowance::new(rules, &|| false);
        self.for_each_capture_within(rules, launch_points, &allowance, emit);
    }

    #[inline(always)]
    pub fn for_each_capture_within(
        &self,
        rules: Rules,
        launch_points: Bitboard,
        allowance: &Allowance<'_>,
        emit: &mut impl FnMut(Move),
    ) {
        for from in self.us & launch_points {
            let (last, not_last) = self.first_jumps(rules, from, launch_points);
            for to in last {
                emit(Move::capture(from, to, Bitboard::of(rules.board.between(from, to))));
            }
            self.for_each_chain(rules, from, not_last, allowance, emit);
        }
    }

    /// Where the man on `from` lands by a first jump that no other can follow, and by one that
    /// another can.
    #[inline(always)]
    pub(super) fn first_jumps(
        &self,
        rules: Rules,
        from: Site,
        launch_points: Bitboard,
    ) -> (Bitboard, Bitboard) {
        let board = rules.board;
        let landings = board.jump_landings(from, self.them, self.empty(rules));
        if rules.chaining == Chaining::None {
            return (landings, Bitboard::EMPTY);
        }
        let mut not_last = landings & launch_points;
        if let Board::Other(_) = board {
            // The second jump may land where the first victim stood.
            for to in landings & !launch_points {
                let victim = Bitboard::of(board.between(from, to));
                let onward = board.jump_landings(to, self.them, victim);
                not_last |= Bitboard::of(to).only_if(onward.any());
            }
        }
        (landings ^ not_last, not_last)
    }

    /// Calls `emit` once for each distinct capture by the man on `from` whose first jump lands on
    /// one of `landings`, from each of which it can jump again.
    #[inline(always)]
    pub(super) fn for_each_chain(
        &self,
        rules: Rules,
        from: Site,
        landings: Bitboard,
        allowance: &Allowance<'_>,
        emit: &mut impl FnMut(Move),
    ) {
        if landings.is_empty() {
            return;
        }
        let jumps = Jumps {
            board: rules.board,
            prey: self.them,
            open: self.empty(rules) | Bitboard::of(from),
        };
        let may_stop = rules.chaining == Chaining::MayStop;
        // Most chains are one double jump, which needs no recursion.
        let (first, other_firsts) = landings.split_first();
        let one = jumps.victim(from, first);
        let (second, other_seconds) = jumps.landings(first, one).split_first();
        let two = one | jumps.victim(first, second);
        if (other_firsts | other_seconds | jumps.landings(second, two)).is_empty() {
            if may_stop {
                emit(Move::capture(from, first, one));
            }
            emit(Move::capture(from, second, two));
        } else {
            // Only on a square board is a route that never crosses itself sure to be the only one
            // with its end and its victims.
            let visited = match rules.board {
                Board::Square(_) => Bitboard::of(from),
                Board::Other(_) => !Bitboard::EMPTY,
            };
            let mut chains =
                Chains { jumps, may_stop, from, seen: Seen::default(), allowance, emit };
            chains.extend(from, landings, Trail { captured: Bitboard::EMPTY, visited });
        }
    }
}

/// The board as one jumping man finds it.
#[derive(Clone, Copy)]
struct Jumps {
    board: Board,
    prey: Bitboard,
    open: Bitboard,
}

impl Jumps {
    #[inline(always)]
    fn victim(self, from: Site, to: Site) -> Bitboard {
        Bitboard::of(self.board.between(from, to))
    }

    #[inline(always)]
    fn landings(self, at: Site, captured: Bitboard) -> Bitboard {
        let open = self.board.open_after(self.open, captured);
        self.board.jump_landings(at, self.prey ^ captured, open)
    }
}

#[derive(Clone, Copy)]
struct Trail {
    captured: Bitboard,
    /// Every site stood on so far; all sites once another route may end like this one.
    visited: Bitboard,
}

struct Chains<'a, F> {
    jumps: Jumps,
    may_stop: bool,
    from: Site,
    seen: Seen,
    allowance: &'a Allowance<'a>,
    emit: &'a mut F,
}

impl<F: FnMut(Move)> Chains<'_, F> {
    fn extend(&mut self, at: Site, landings: Bitboard, trail: Trail) {
        for landing in landings {
            let captured = trail.captured | self.jumps.victim(at, landing);
            let mut visited = trail.visited | Bitboard::of(landing);
            if trail.visited.contains(landing) {
                if !(self.seen.insert((captured, landing)) && self.allowance.spend()) {
                    continue;
                }
                visited = !Bitboard::EMPTY;
            }
            let onward = self.jumps.landings(landing, captured);
            if onward.is_empty() || self.may_stop {
                (self.emit)(Move::capture(self.from, landing, captured));
            }
            if onward.any() {
                self.extend(landing, onward, Trail { captured, visited });
            }
        }
    }
}

/// The victims and ends of routes. It allocates only for the long chains of set-up positions.
#[derive(Default)]
struct Seen {
    few: ArrayVec<(Bitboard, Site), 16>,
    more: Option<FxHashSet<(Bitboard, Site)>>,
}

impl Seen {
    /// Whether `item` is new.
    #[inline(never)]
    fn insert(&mut self, item: (Bitboard, Site)) -> bool {
        !self.few.contains(&item)
            && (self.few.try_push(item).is_ok() || self.more.get_or_insert_default().insert(item))
    }
}
