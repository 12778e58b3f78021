//! A turn in the making, for programs that enter millions.

use arrayvec::ArrayVec;

use super::route::RouteProgress;
use super::setup::unordered_marks;
use super::{IllegalTurn, Mark, Move, Position, Side, State, Turn};
use crate::board::{Bitboard, Board, Point, Site};

/// A legal beginning of a turn: an enemy man to huff, the man to move, then each point that it
/// lands on; or the point on which to place a man. Unlike a [`Route`](super::Route) it needs no
/// allocation, and shows the board as it has left it.
///
/// ```
/// use alquerque_engine::{PartialTurn, Position, Side, Variant};
///
/// let mut partial = PartialTurn::new(Position::from_fen(Variant::Forced, "5/5/1b3/b4/w4 w")?);
/// partial.enter("a1".parse()?)?;
/// partial.enter("a3".parse()?)?;
/// assert!(partial.men(Side::Black).eq(["b3".parse()?]) && partial.turn().is_none());
/// partial.enter("c3".parse()?)?;
/// assert_eq!(partial.turn().unwrap().to_string(), "a1xa3xc3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PartialTurn {
    position: Position,
    /// Each landing takes a man, so there is room for the longest chain and a refused point.
    path: ArrayVec<Site, 64>,
    /// Its next sites include the men that may be huffed.
    progress: RouteProgress,
}

impl PartialTurn {
    /// With nothing entered yet. A position that has no turn has no choices.
    pub fn new(position: Position) -> PartialTurn {
        let (rules, state) = (position.rules(), position.state());
        let mut progress =
            RouteProgress { so_far: Move::STAY, next: Bitboard::EMPTY, complete: false };
        if state.has_turn(rules) {
            let first = position.follow_sites(None, &[]).expect("every turn begins with nothing");
            progress.next = first.next | state.legal_huffs(rules);
        }
        PartialTurn { position, path: ArrayVec::new(), progress }
    }

    /// The points that may be entered next, in text order.
    pub fn choices(&self) -> impl Iterator<Item = Point> + use<> {
        self.board().points(self.progress.next)
    }

    /// Whether a point is one of the [choices](PartialTurn::choices).
    pub fn allows(&self, point: Point) -> bool {
        self.board().site(point).is_some_and(|site| self.progress.next.contains(site))
    }

    /// Enters the next point. After a refusal nothing has changed.
    pub fn enter(&mut self, point: Point) -> Result<(), IllegalTurn> {
        let site = self.board().site(point).ok_or(IllegalTurn::OffBoard(point))?;
        let (mut huff, mut path) = (self.progress.so_far.huff(), self.path.clone());
        if self.is_empty() && self.progress.next.is_empty() {
            return Err(IllegalTurn::GameOver);
        } else if self.is_empty() && self.position.state().marked.contains(site) {
            huff = Some(site);
        } else {
            path.push(site);
        }
        self.progress = self.position.follow_sites(huff, &path)?;
        self.path = path;
        Ok(())
    }

    /// The turn, if it may end here.
    pub fn turn(&self) -> Option<Turn> {
        self.progress.complete.then(|| self.position.turn(self.progress.so_far))
    }

    /// Whether one of the position's turns has a route that begins in this way.
    pub fn leads_to(&self, turn: Turn) -> bool {
        let so_far = self.progress.so_far;
        let has_huff = turn.mv.huff() == so_far.huff();
        match self.path[..] {
            [] => has_huff || self.is_empty(),
            [from, ..] if !has_huff || from != turn.mv.from => false,
            [_] => true,
            [.., at] if self.has_jumped() => turn.rest_of_chain(at, so_far.captured).is_some(),
            _ => turn.mv == so_far,
        }
    }

    /// Whether nothing has been entered.
    pub fn is_empty(&self) -> bool {
        self.path.is_empty() && !self.has_huffed()
    }

    /// Whether it began with a huff.
    pub fn has_huffed(&self) -> bool {
        self.progress.so_far.huff().is_some()
    }

    /// Whether the moving man has taken another.
    pub fn has_jumped(&self) -> bool {
        self.progress.so_far.captured.any()
    }

    /// Where the moving man has come to, once it is chosen.
    pub fn moving_man(&self) -> Option<Point> {
        self.path.last().map(|&site| self.board().point(site))
    }

    /// Where a side's men stand now, in text order.
    pub fn men(&self, side: Side) -> impl Iterator<Item = Point> + use<> {
        self.board().points(self.state().men(side))
    }

    /// The bars that hold now and, while nothing is entered, the huff marks; in no promised order.
    pub fn marks(&self) -> impl Iterator<Item = Mark> + use<> {
        unordered_marks(self.board(), &self.state())
    }

    /// With the same side still to move.
    #[inline]
    fn state(&self) -> State {
        let (rules, state) = (self.position.rules(), self.position.state());
        match self.progress.so_far {
            _ if self.is_empty() => *state,
            so_far if so_far.from == Site::NOWHERE => state.after_huff(rules, so_far.huff()),
            so_far => state.after(rules, so_far).passed(),
        }
    }

    fn board(&self) -> Board {
        self.position.rules().board
    }
}
