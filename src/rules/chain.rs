//! Follows one man's chains of jumps, merging routes as it goes.

use rustc_hash::FxHashSet;

use super::{Capturing, Turn};
use crate::board::{Bitboard, Point, jump_landings};

/// Calls `emit` once for each distinct capture by the man on `from` that begins with a jump to
/// one of `first_landings`. `open` includes `from`.
#[inline(never)]
pub(super) fn for_each_chain(
    capturing: Capturing,
    from: Point,
    first_landings: Bitboard,
    prey: Bitboard,
    open: Bitboard,
    emit: &mut impl FnMut(Turn),
) {
    let mut chains = Chains { capturing, from, prey, open, looped_ends: None, emit };
    let start = Trail { captured: Bitboard::EMPTY, visited: Bitboard::of(from) };
    chains.extend(from, first_landings, start);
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
    looped_ends: Option<FxHashSet<u64>>,
    emit: &'a mut F,
}

impl<F: FnMut(Turn)> Chains<'_, F> {
    fn extend(&mut self, at: Point, landings: Bitboard, trail: Trail) {
        for landing in landings {
            let captured = trail.captured | Bitboard::of(at.midway_to(landing));
            let mut visited = trail.visited | Bitboard::of(landing);
            // A route that never crosses itself is the only one with its end and its victims.
            if trail.visited.contains(landing) {
                if !self.is_first_route(landing, captured) {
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

    #[cold]
    fn is_first_route(&mut self, end: Point, captured: Bitboard) -> bool {
        // The end is never among the captured, nor on a point that this man can jump over.
        self.looped_ends.get_or_insert_default().insert((captured | Bitboard::of(end)).0)
    }
}
