//! A turn as users of the library see it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::{Move, RuleSet};
use crate::board::{Bitboard, Board, Point, Site};

/// One player's whole turn: an optional huff, then a step or a capture; or a placement.
///
/// Routes that take the same men between the same two points are one turn. `{}` writes the
/// spelling for people and `{:#}` the protocol's.
///
/// ```
/// use alquerque_engine::{Position, Variant};
///
/// let turn = Position::start(Variant::Huffing).parse_turn("C2C3")?;
/// assert_eq!(format!("{turn} {turn:#}"), "c2-c3 c2c3");
/// # Ok::<(), alquerque_engine::TurnError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Turn {
    pub(crate) mv: Move,
    pub(super) rule_set: RuleSet,
    /// The sites that were empty. Off the square boards, the route depends on them.
    pub(super) empty: Bitboard,
}

impl Turn {
    /// The man removed by a huff, if there is one.
    pub fn huff(&self) -> Option<Point> {
        self.mv.huff().map(|man| self.board().point(man))
    }

    /// The point on which a man from the hand is put, if that is the turn.
    pub fn placed(&self) -> Option<Point> {
        self.mv.is_placement().then(|| self.board().point(self.mv.to))
    }

    /// The men jumped, in text order.
    pub fn captured(&self) -> impl Iterator<Item = Point> + use<> {
        self.board().points(self.mv.captured)
    }

    /// The men jumped, in the order in which [`Turn::path`] takes them.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let turn = Position::from_fen(Variant::Forced, "5/5/5/b4/1bw2 w")?.turns()[0];
    /// assert_eq!(format!("{turn} takes {:?}", turn.jumped()), "c1xa1xa3 takes [b1, a2]");
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn jumped(&self) -> Vec<Point> {
        let (board, sites) = (self.board(), self.sites());
        let jumps = sites.windows(2).filter(|_| self.mv.captured.any());
        jumps.map(|ends| board.point(board.between(ends[0], ends[1]))).collect()
    }

    /// The moving man's origin and every point it lands on, by the route that comes first in text
    /// order. Empty when the turn only huffs the last man, and one point when it places a man.
    pub fn path(&self) -> Vec<Point> {
        self.sites().into_iter().map(|site| self.board().point(site)).collect()
    }

    fn sites(&self) -> Vec<Site> {
        let Move { from, to, captured, .. } = self.mv;
        if from == Site::NOWHERE {
            return Vec::new();
        }
        if captured.is_empty() {
            return if from == to { vec![to] } else { vec![from, to] };
        }
        self.rest_of_chain(from, Bitboard::EMPTY).unwrap_or_default()
    }

    /// The sites from `at` to the end, if a man that has come there over `taken` can make this turn.
    pub(super) fn rest_of_chain(&self, at: Site, taken: Bitboard) -> Option<Vec<Site>> {
        let Move { from, to, captured, .. } = self.mv;
        let open = self.empty | taken | [from].into_iter().chain(self.mv.huff()).collect();
        let (board, dead_ends) = (self.board(), FxHashSet::default());
        let mut finder = PathFinder { board, end: to, path: vec![at], dead_ends };
        let fits = (taken & !captured).is_empty() && finder.complete(at, captured ^ taken, open);
        fits.then_some(finder.path)
    }

    fn board(&self) -> Board {
        self.rule_set.rules().board
    }

    /// Whether it takes or places a man, so that no earlier position can come again.
    pub fn is_irreversible(&self) -> bool {
        self.mv.is_irreversible()
    }

    pub(crate) fn men_removed(&self) -> u32 {
        self.mv.men_removed()
    }
}

impl PartialEq for Turn {
    fn eq(&self, other: &Turn) -> bool {
        self.mv == other.mv
            && (self.rule_set == other.rule_set || self.board().numbers_like(other.board()))
    }
}

impl Eq for Turn {}

impl Hash for Turn {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.mv.hash(hasher);
    }
}

struct PathFinder {
    board: Board,
    end: Site,
    path: Vec<Site>,
    dead_ends: FxHashSet<(Site, Bitboard)>,
}

impl PathFinder {
    /// Extends the path from `at` over all of `prey` to the end, if that can be done.
    fn complete(&mut self, at: Site, prey: Bitboard, open: Bitboard) -> bool {
        if prey.is_empty() {
            return at == self.end;
        }
        if self.dead_ends.contains(&(at, prey)) {
            return false;
        }
        for landing in self.board.jump_landings(at, prey, open) {
            let victim = Bitboard::of(self.board.between(at, landing));
            self.path.push(landing);
            if self.complete(landing, prey ^ victim, open | victim) {
                return true;
            }
            self.path.pop();
        }
        self.dead_ends.insert((at, prey));
        false
    }
}
