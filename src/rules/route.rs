//! Checks a turn point by point, as a player enters it, and says why when it is refused.

use super::{Capturing, Position, Rules, State, Stepping, Turn};
use crate::board::{Bitboard, Direction, Point, jump_landings, neighbours};

/// A turn, or the beginning of one, as a player describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Route {
    pub huff: Option<Point>,
    /// The moving man's origin and landing points.
    pub path: Vec<Point>,
}

/// How a half-entered turn can go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Continuations {
    /// Men that may be huffed first.
    pub huffs: Bitboard,
    /// Men that can move or, once one is chosen, the points it can reach next.
    pub points: Bitboard,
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
}

impl Position {
    /// The turn that a whole route plays.
    pub(crate) fn turn_along(&self, route: &Route) -> Result<Turn, IllegalTurn> {
        let (turn, next) = self.follow(route)?;
        match route.path[..] {
            _ if next.complete => Ok(turn.after_huffing(route.huff)),
            [] => Err(IllegalTurn::HuffAlone),
            [man] => Err(IllegalTurn::NoDestination(man)),
            _ => Err(IllegalTurn::ChainMustGoOn(turn.to)),
        }
    }

    /// The ways to go on from the beginning of a turn.
    pub(crate) fn continuations(&self, prefix: &Route) -> Result<Continuations, IllegalTurn> {
        self.follow(prefix).map(|(_, next)| next)
    }

    fn follow(&self, route: &Route) -> Result<(Turn, Continuations), IllegalTurn> {
        let rules = self.rules();
        if !self.state.has_turn(rules) {
            return Err(IllegalTurn::GameOver);
        }
        let mut named = route.huff.iter().chain(&route.path);
        if let Some(&point) = named.find(|&&point| !rules.grid.points.contains(point)) {
            return Err(IllegalTurn::OffBoard(point));
        }
        if let Some(man) = route.huff {
            check_huff(rules, &self.state, man)?;
        }
        let mover = Mover { rules, state: self.state.after_huff(route.huff) };
        match route.path[..] {
            [] if route.huff.is_some() => Ok((Turn::STAY, mover.before_moving()?)),
            [] => {
                let allowed =
                    |&man: &Point| self.state.after_huff(Some(man)).can_finish_turn(rules);
                let huffs = self.state.marked.into_iter().filter(allowed).collect();
                Ok((Turn::STAY, Continuations { huffs, points: mover.men(), complete: false }))
            }
            _ if mover.state.them.is_empty() => Err(IllegalTurn::GameOver),
            [from, ref landings @ ..] => mover.follow(from, landings),
        }
    }
}

fn check_huff(rules: Rules, state: &State, man: Point) -> Result<(), IllegalTurn> {
    if rules.capturing != Capturing::Huffing {
        Err(IllegalTurn::NoHuffing)
    } else if !state.them.contains(man) {
        Err(IllegalTurn::NothingToHuff(man))
    } else if !state.marked.contains(man) {
        Err(IllegalTurn::NotMarked(man))
    } else {
        Ok(())
    }
}

/// The side to move, after its huff.
struct Mover {
    rules: Rules,
    state: State,
}

impl Mover {
    fn before_moving(&self) -> Result<Continuations, IllegalTurn> {
        if self.state.them.is_empty() {
            return Ok(Continuations { complete: true, ..Continuations::default() });
        }
        let points = self.men();
        if points.is_empty() {
            return Err(IllegalTurn::HuffAlone);
        }
        Ok(Continuations { points, ..Continuations::default() })
    }

    /// The men that can move.
    fn men(&self) -> Bitboard {
        self.state.us.into_iter().filter(|&man| self.destinations(man).any()).collect()
    }

    fn destinations(&self, from: Point) -> Bitboard {
        let Mover { rules, state } = *self;
        let steps = state.step_targets(rules, from).only_if(self.check_may_step().is_ok());
        steps | jump_landings(from, state.them, state.empty(rules))
    }

    fn check_may_step(&self) -> Result<(), IllegalTurn> {
        match (self.rules.capturing, self.state.jumpers(self.rules).into_iter().next()) {
            (Capturing::Compulsory, Some(man)) => Err(IllegalTurn::CaptureCompulsory(man)),
            _ => Ok(()),
        }
    }

    fn follow(
        &self,
        from: Point,
        landings: &[Point],
    ) -> Result<(Turn, Continuations), IllegalTurn> {
        if self.state.them.contains(from) {
            return Err(IllegalTurn::OpponentsMan(from));
        }
        if !self.state.us.contains(from) {
            return Err(IllegalTurn::NoMan(from));
        }
        match *landings {
            [] => {
                let points = self.destinations(from);
                if points.is_empty() {
                    self.check_may_step()?;
                    return Err(IllegalTurn::Blocked(from));
                }
                Ok((Turn::STAY, Continuations { points, ..Continuations::default() }))
            }
            [to] if distance_along_line(from, to)? == 1 => {
                self.check_step(from, to)?;
                Ok((Turn::step(from, to), Continuations { complete: true, ..Default::default() }))
            }
            _ => self.follow_jumps(from, landings),
        }
    }

    fn check_step(&self, from: Point, to: Point) -> Result<(), IllegalTurn> {
        let Mover { rules, state } = *self;
        if !state.empty(rules).contains(to) {
            return Err(IllegalTurn::Occupied(to));
        }
        self.check_may_step()?;
        if state.step_targets(rules, from).contains(to) {
            return Ok(());
        }
        Err(match rules.stepping {
            Stepping::Forward if state.far_rank(rules).contains(from) => IllegalTurn::OnFarRank,
            Stepping::Forward if Direction::of_step(from, to).rank_change() != 0 => {
                IllegalTurn::Backward
            }
            _ => IllegalTurn::Barred(from, to),
        })
    }

    fn follow_jumps(
        &self,
        from: Point,
        landings: &[Point],
    ) -> Result<(Turn, Continuations), IllegalTurn> {
        let open = self.state.empty(self.rules) | Bitboard::of(from);
        let (mut at, mut prey) = (from, self.state.them);
        for &landing in landings {
            if distance_along_line(at, landing)? == 1 {
                return Err(IllegalTurn::StepInChain);
            }
            let over = at.midway_to(landing);
            if !prey.contains(over) {
                return Err(IllegalTurn::NothingToJump(over));
            }
            if !open.contains(landing) {
                return Err(IllegalTurn::Occupied(landing));
            }
            (at, prey) = (landing, prey ^ Bitboard::of(over));
        }
        let points = jump_landings(at, prey, open);
        let complete = points.is_empty() || self.rules.capturing == Capturing::Huffing;
        let turn = Turn::capture(from, at, self.state.them ^ prey);
        Ok((turn, Continuations { huffs: Bitboard::EMPTY, points, complete }))
    }
}

/// 1 for a step and 2 for a jump.
fn distance_along_line(from: Point, to: Point) -> Result<u8, IllegalTurn> {
    let (files, ranks) = (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
    let has_diagonals = neighbours(Bitboard::of(from)).len() == 8;
    let on_line = files == 0 || ranks == 0 || (files == ranks && has_diagonals);
    match files.max(ranks) {
        0 => Err(IllegalTurn::NoDestination(from)),
        _ if !on_line => Err(IllegalTurn::NotAlongLine(from, to)),
        distance @ (1 | 2) => Ok(distance),
        _ => Err(IllegalTurn::TooFar(from, to)),
    }
}
