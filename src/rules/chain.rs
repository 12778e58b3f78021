//! Follows one man's chains of jumps, merging routes as it goes.

use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;

use super::{Capturing, Rules, State, Turn};
use crate::board::{Bitboard, Point, jump_landings};

impl State {
    /// Calls `emit` once for each distinct capture by the man on `from` whose first jump lands on
    /// one of `landings`, from each of which it can jump again.
    #[inline(always)]
    pub(super) fn for_each_chain(
        &self,
        rules: Rules,
        from: Point,
        landings: Bitboard,
        emit: &mut impl FnMut(Turn),
    ) {
        if landings.is_empty() {
            return;
        }
        let (prey, open) = (self.them, self.empty(rules) | Bitboard::of(from));
        // Most chains are one double jump, which needs no recursion.
        let (first, other_firsts) = landings.split_first();
        let one = Bitboard::of(from.midway_to(first));
        let (second, other_seconds) = jump_landings(first, prey ^ one, open).split_first();
        let two = one | Bitboard::of(first.midway_to(second));
        if (other_firsts | other_seconds | jump_landings(second, prey ^ two, open)).is_empty() {
            if rules.capturing == Capturing::Huffing {
                emit(Turn::capture(from, first, one));
            }
            emit(Turn::capture(from, second, two));
        } else {
            let Rules { capturing, .. } = rules;
            let mut chains =
                Chains { capturing, from, prey, open, looped_ends: Seen::default(), emit };
            chains.extend(
                from,
                landings,
                Trail { captured: Bitboard::EMPTY, visited: Bitboard::of(from) },
            );
        }
    }
}

#[derive(Clone, Copy)]
struct Trail {
    captured: Bitboard,
    /// Every point stood on so far; all points once the trail has crossed itself.
    visited: Bitboard,
}

struct Chains<'a, F> {
    capturing: Capturing,
    from: Point,
    prey: Bitboard,
    /// Constant along a chain: a man never lands on a point that it could also jump over.
    open: Bitboard,
    looped_ends: Seen,
    emit: &'a mut F,
}

impl<F: FnMut(Turn)> Chains<'_, F> {
    fn extend(&mut self, at: Point, landings: Bitboard, trail: Trail) {
        for landing in landings {
            let captured = trail.captured | Bitboard::of(at.midway_to(landing));
            let mut visited = trail.visited | Bitboard::of(landing);
            // A route that never crosses itself is the only one with its end and its victims.
            if trail.visited.contains(landing) {
                // A man never lands where it could jump, so the union keeps both apart.
                if !self.looped_ends.insert(captured | Bitboard::of(landing)) {
                    continue;
                }
                visited = !Bitboard::EMPTY;
            }
            let onward = jump_landings(landing, self.prey ^ captured, self.open);
            if onward.is_empty() || self.capturing == Capturing::Huffing {
                (self.emit)(Turn::capture(self.from, landing, captured));
            }
            if onward.any() {
                self.extend(landing, onward, Trail { captured, visited });
            }
        }
    }
}

/// A set that allocates only for the long chains of set-up positions.
#[derive(Default)]
struct Seen {
    few: ArrayVec<Bitboard, 16>,
    more: Option<FxHashSet<Bitboard>>,
}

impl Seen {
    /// Whether `item` is new.
    #[cold]
    fn insert(&mut self, item: Bitboard) -> bool {
        !self.few.contains(&item)
            && (self.few.try_push(item).is_ok() || self.more.get_or_insert_default().insert(item))
    }
}
