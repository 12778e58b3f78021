//! Lists captures: follows each man's chains of jumps, merging routes as it goes.

use std::cell::Cell;

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::{Chaining, Move, Rules, State};
use crate::board::{Bitboard, Board, Site};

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
