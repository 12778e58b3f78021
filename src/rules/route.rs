//! Checks a turn point by point, as a player enters it, and says why when it is refused.

use super::{Capturing, Chaining, Move, Position, RuleSet, Rules, State, Stepping, Turn};
use crate::board::{Bitboard, Point, Site};

/// A turn, or the beginning of one, as a player enters it. A capture may go by any of its routes.
///
/// ```
/// use alquerque_engine::{Position, Route, Variant};
///
/// let position = Position::from_fen(Variant::Forced, "5/5/1b3/b1b2/wb3 w")?;
/// let mut route = Route::default();
/// while !position.continuations(&route)?.complete {
///     route.path.extend(position.continuations(&route)?.points.last());
/// }
/// assert_eq!(format!("{:?}", route.path), "[a1, c1, c3, a3, a1]");
/// assert_eq!(position.turn_along(&route)?.to_string(), "a1xa3xc3xc1xa1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The man that is huffed first.
    pub huff: Option<Point>,
    /// The moving man's origin and landing points, or the one point on which a man is placed.
    pub path: Vec<Point>,
}

impl Route {
    pub(crate) fn longer(&self, point: Point) -> Route {
        Route { huff: self.huff, path: [&self.path[..], &[point]].concat() }
    }
}

impl Turn {
    pub(crate) fn route(&self) -> Route {
        Route { huff: self.huff(), path: self.path() }
    }
}

/// How a half-entered turn can go on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuations {
    /// Men that may be huffed first, in text order.
    pub huffs: Vec<Point>,
    /// Men that can move or, once one is chosen, the points it can reach next; in text order.
    /// With men in hand, the empty points.
    pub points: Vec<Point>,
    /// Whether the turn may end here.
    pub complete: bool,
}

/// Why the rules refuse a turn. `{}` says it in the game's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IllegalTurn {
    #[error("the game is over")]
    GameOver,
    #[error("{0} is not on the board")]
    OffBoard(Point),
    #[error("this rule set has no huffing")]
    NoHuffing,
    #[error("there is no enemy man on {0} to huff")]
    NothingToHuff(Point),
    #[error("the man on {0} is not marked")]
    NotMarked(Point),
    #[error("a step or a capture must follow the huff")]
    HuffAlone,
    #[error("there is no man on {0}")]
    NoMan(Point),
    #[error("the man on {0} is the opponent's")]
    OpponentsMan(Point),
    #[error("the man on {0} needs a point to go to")]
    NoDestination(Point),
    #[error("the man on {0} cannot move")]
    Blocked(Point),
    #[error("{0} to {1} is not along a line")]
    NotAlongLine(Point, Point),
    #[error("{0} to {1} is farther than one step or one jump")]
    TooFar(Point, Point),
    #[error("{0} is occupied")]
    Occupied(Point),
    #[error("there is no enemy man on {0} to jump")]
    NothingToJump(Point),
    #[error("a turn is one step or one chain of jumps")]
    StepInChain,
    #[error("a capture is compulsory: the man on {0} can jump")]
    CaptureCompulsory(Point),
    #[error("the chain must go on from {0}")]
    ChainMustGoOn(Point),
    #[error("a man may not step backward")]
    Backward,
    #[error("a man on the far rank may not step")]
    OnFarRank,
    #[error("the man on {0} may not step straight back to {1}")]
    Barred(Point, Point),
    #[error("this rule set allows one jump a turn")]
    SecondJump,
    #[error("a man in hand must be placed first: name one empty point")]
    MustPlace,
    #[error("there is no man in hand to place")]
    NothingInHand,
    #[error("this side cannot capture")]
    CannotCapture,
}

impl Position {
    /// The position after `turn`, or why that turn cannot be played here.
    pub fn play(&self, turn: Turn) -> Result<Position, IllegalTurn> {
        self.turn_along(&turn.route()).map(|turn| self.after(turn))
    }

    /// The turn that a whole [`Route`] plays.
    pub fn turn_along(&self, route: &Route) -> Result<Turn, IllegalTurn> {
        let progress = self.follow(route)?;
        match route.path[..] {
            _ if progress.complete => Ok(self.turn(progress.so_far)),
            [] => Err(IllegalTurn::HuffAlone),
            [man] => Err(IllegalTurn::NoDestination(man)),
            [.., last] => Err(IllegalTurn::ChainMustGoOn(last)),
        }
    }

    /// The ways to go on from the beginning of a [`Route`].
    pub fn continuations(&self, prefix: &Route) -> Result<Continuations, IllegalTurn> {
        let (rules, RouteProgress { next, complete, .. }) = (self.rules(), self.follow(prefix)?);
        let huffs = self.state.legal_huffs(rules).only_if(*prefix == Route::default());
        Ok(Continuations {
            huffs: rules.board.points(huffs).collect(),
            points: rules.board.points(next).collect(),
            complete,
        })
    }

    /// The point between two others, if they are a jump apart.
    pub(crate) fn jumped(&self, from: Point, to: Point) -> Option<Point> {
        let board = self.rules().board;
        let (from, to) = (board.site(from)?, board.site(to)?);
        let is_jump = board.jump_landings(from, board.sites(), Bitboard::of(to)).any();
        (is_jump && !board.neighbours_of(from).contains(to))
            .then(|| board.point(board.between(from, to)))
    }

    pub(crate) fn jumped_along(&self, route: &Route) -> Vec<Point> {
        route.path.windows(2).filter_map(|leg| self.jumped(leg[0], leg[1])).collect()
    }

    fn follow(&self, route: &Route) -> Result<RouteProgress, IllegalTurn> {
        let rules = self.rules();
        if !self.state.has_turn(rules) {
            return Err(IllegalTurn::GameOver);
        }
        let site = |&point: &Point| rules.board.site(point).ok_or(IllegalTurn::OffBoard(point));
        let huff = route.huff.as_ref().map(site).transpose()?;
        self.follow_sites(huff, &route.path.iter().map(site).collect::<Result<Vec<_>, _>>()?)
    }

    /// There must be a legal turn.
    pub(super) fn follow_sites(
        &self,
        huff: Option<Site>,
        path: &[Site],
    ) -> Result<RouteProgress, IllegalTurn> {
        let rules = self.rules();
        if let Some(man) = huff {
            check_huff(rules, &self.state, man)?;
        }
        let mover =
            Mover { rule_set: self.rule_set, rules, state: self.state.after_huff(rules, huff) };
        let progress = match *path {
            _ if self.state.is_placing(rules) => mover.place(path)?,
            [] => mover.before_moving(huff.is_some())?,
            _ if mover.state.is_opponent_beaten(rules) => return Err(IllegalTurn::GameOver),
            [from, ref landings @ ..] => mover.follow(from, landings)?,
        };
        Ok(RouteProgress { so_far: progress.so_far.after_huffing(huff), ..progress })
    }
}

fn check_huff(rules: Rules, state: &State, man: Site) -> Result<(), IllegalTurn> {
    if !rules.has_huffs() {
        Err(IllegalTurn::NoHuffing)
    } else if !state.them.contains(man) {
        Err(IllegalTurn::NothingToHuff(rules.board.point(man)))
    } else if !state.marked.contains(man) {
        Err(IllegalTurn::NotMarked(rules.board.point(man)))
    } else {
        Ok(())
    }
}

/// How far a route has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct RouteProgress {
    pub so_far: Move,
    pub next: Bitboard,
    pub complete: bool,
}

/// The side to move, after its huff.
struct Mover {
    rule_set: RuleSet,
    rules: Rules,
    state: State,
}

impl Mover {
    fn point(&self, site: Site) -> Point {
        self.rules.board.point(site)
    }

    fn place(&self, path: &[Site]) -> Result<RouteProgress, IllegalTurn> {
        let empty = self.state.empty(self.rules);
        let (so_far, next) = match *path {
            [] => (Move::STAY, empty),
            [site] if empty.contains(site) => (Move::step(site, site), Bitboard::EMPTY),
            [site] => return Err(IllegalTurn::Occupied(self.point(site))),
            _ => return Err(IllegalTurn::MustPlace),
        };
        Ok(RouteProgress { so_far, next, complete: next.is_empty() })
    }

    fn before_moving(&self, has_huffed: bool) -> Result<RouteProgress, IllegalTurn> {
        let complete = self.state.is_opponent_beaten(self.rules);
        let next = self.state.movers(self.rules).only_if(!complete);
        if has_huffed && !complete && next.is_empty() {
            return Err(IllegalTurn::HuffAlone);
        }
        Ok(RouteProgress { so_far: Move::STAY, next, complete })
    }

    fn destinations(&self, from: Site) -> Bitboard {
        let Mover { rules, state, .. } = *self;
        let steps = state.step_targets(rules, from).only_if(self.check_may_step().is_ok());
        let jumps = rules.board.jump_landings(from, state.them, state.empty(rules));
        steps | jumps.only_if(rules.may_capture(state.side))
    }

    fn check_may_step(&self) -> Result<(), IllegalTurn> {
        match (self.rules.capturing, self.state.jumpers(self.rules).into_iter().next()) {
            (Capturing::Compulsory, Some(man)) => {
                Err(IllegalTurn::CaptureCompulsory(self.point(man)))
            }
            _ => Ok(()),
        }
    }

    fn follow(&self, from: Site, landings: &[Site]) -> Result<RouteProgress, IllegalTurn> {
        if self.state.them.contains(from) {
            return Err(IllegalTurn::OpponentsMan(self.point(from)));
        }
        if !self.state.us.contains(from) {
            return Err(IllegalTurn::NoMan(self.point(from)));
        }
        match *landings {
            [] => {
                let next = self.destinations(from);
                if next.is_empty() {
                    self.check_may_step()?;
                    return Err(IllegalTurn::Blocked(self.point(from)));
                }
                Ok(RouteProgress { so_far: Move::STAY, next, complete: false })
            }
            [to] if self.is_step(from, to)? => {
                self.check_step(from, to)?;
                Ok(RouteProgress {
                    so_far: Move::step(from, to),
                    next: Bitboard::EMPTY,
                    complete: true,
                })
            }
            _ => self.follow_jumps(from, landings),
        }
    }

    fn check_step(&self, from: Site, to: Site) -> Result<(), IllegalTurn> {
        let Mover { rules, state, .. } = *self;
        if !state.empty(rules).contains(to) {
            return Err(IllegalTurn::Occupied(self.point(to)));
        }
        self.check_may_step()?;
        if state.step_targets(rules, from).contains(to) {
            return Ok(());
        }
        let is_on_far_rank = rules.far_rank(state.side).contains(from);
        let (from, to) = (self.point(from), self.point(to));
        Err(match rules.stepping {
            Stepping::Forward if is_on_far_rank => IllegalTurn::OnFarRank,
            Stepping::Forward if from.rank() != to.rank() => IllegalTurn::Backward,
            _ => IllegalTurn::Barred(from, to),
        })
    }

    fn follow_jumps(&self, from: Site, landings: &[Site]) -> Result<RouteProgress, IllegalTurn> {
        let Rules { board, chaining, .. } = self.rules;
        let mut open = self.state.empty(self.rules) | Bitboard::of(from);
        let (mut at, mut prey) = (from, self.state.them);
        for (jumps_made, &landing) in landings.iter().enumerate() {
            if self.is_step(at, landing)? {
                return Err(IllegalTurn::StepInChain);
            }
            if !self.rules.may_capture(self.state.side) {
                return Err(IllegalTurn::CannotCapture);
            }
            if jumps_made > 0 && chaining == Chaining::None {
                return Err(IllegalTurn::SecondJump);
            }
            let over = board.between(at, landing);
            if !prey.contains(over) {
                return Err(IllegalTurn::NothingToJump(self.point(over)));
            }
            if !open.contains(landing) {
                return Err(IllegalTurn::Occupied(self.point(landing)));
            }
            (at, prey, open) = (landing, prey ^ Bitboard::of(over), open | Bitboard::of(over));
        }
        let next = board.jump_landings(at, prey, open).only_if(chaining != Chaining::None);
        let complete = next.is_empty() || chaining == Chaining::MayStop;
        Ok(RouteProgress {
            so_far: Move::capture(from, at, self.state.them ^ prey),
            next,
            complete,
        })
    }

    /// Whether two sites are a step apart; if not, they are a jump apart.
    fn is_step(&self, from: Site, to: Site) -> Result<bool, IllegalTurn> {
        let board = self.rules.board;
        let is_step = board.neighbours_of(from).contains(to);
        if is_step || board.jump_landings(from, board.sites(), Bitboard::of(to)).any() {
            return Ok(is_step);
        }
        let (from, to) = (self.point(from), self.point(to));
        Err(if from == to {
            IllegalTurn::NoDestination(from)
        } else if self.rule_set.lines().any(|line| line.contains(&from) && line.contains(&to)) {
            IllegalTurn::TooFar(from, to)
        } else {
            IllegalTurn::NotAlongLine(from, to)
        })
    }
}
