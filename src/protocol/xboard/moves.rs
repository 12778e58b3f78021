//! Turns as XBoard's moves.
//!
//! XBoard removes the men that a move's legs pass through, so a turn is told by the men that it
//! takes, the huffed one first, and then by its last point. A move has three legs at most. A turn
//! that takes more than two men therefore stops on top of the third, the other side passes, and
//! the next move goes on from there. No whole turn ends on a man, so neither is mistaken for the other.

use super::Marker;
use crate::board::Point;
use crate::rules::{IllegalTurn, Position, Route, Setup, Turn};

/// The men that one of XBoard's moves can pass through.
const MAX_OVER: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum XboardMove {
    Walk { from: Point, over: Vec<Point>, to: Point },
    Drop(Point),
    Pass,
}

impl XboardMove {
    /// Reads `c2c3`, `c1c2,c2c3`, `a1a2xb3xc3`, `M@c3` or `@@@@`.
    pub fn parse(text: &str) -> Option<XboardMove> {
        let text = text.to_ascii_lowercase();
        if text == "@@@@" {
            return Some(XboardMove::Pass);
        } else if let Some(point) = text.strip_prefix("m@") {
            return point.parse().ok().map(XboardMove::Drop);
        }
        let mut squares = Vec::new();
        for leg in text.replace(['x', '-'], "").split(',') {
            let points =
                leg.as_bytes().chunks(2).map(|name| Point::from_ascii(name.try_into().ok()?));
            let points = points.collect::<Option<Vec<_>>>().filter(|points| points.len() > 1)?;
            if squares.pop().is_some_and(|end| end != points[0]) {
                return None;
            }
            squares.extend(points);
        }
        let [from, ref over @ .., to] = squares[..] else { return None };
        (over.len() <= MAX_OVER).then(|| XboardMove::Walk { from, over: over.to_vec(), to })
    }

    /// The moves that play a turn of `position`, passes included.
    pub fn of_turn(position: &Position, turn: Turn) -> Vec<XboardMove> {
        let men: Vec<_> = turn.huff().into_iter().chain(turn.jumped()).collect();
        match turn.path()[..] {
            [point] => vec![XboardMove::Drop(point)],
            [from, .., to] => XboardMove::through(from, &men, to),
            // Only the last man is huffed: any of the mover's fetches it, and goes back.
            [] => {
                let is_own =
                    |&point: &Point| position.man_at(point) == Some(position.side_to_move());
                let man = position.rule_set().points().find(is_own);
                man.map(|man| XboardMove::through(man, &men, man)).unwrap_or_default()
            }
        }
    }

    fn through(mut from: Point, men: &[Point], end: Point) -> Vec<XboardMove> {
        let (parts, rest) = men.as_chunks::<{ MAX_OVER + 1 }>();
        let mut moves = Vec::new();
        for &[ref over @ .., to] in parts {
            moves.extend([XboardMove::Walk { from, over: over.to_vec(), to }, XboardMove::Pass]);
            from = to;
        }
        // A step onto the huffed man's point is a capture as chess has them.
        let over = if rest == [end] { Vec::new() } else { rest.to_vec() };
        moves.push(XboardMove::Walk { from, over, to: end });
        moves
    }
}

/// What one of XBoard's moves comes to.
pub(in crate::protocol) enum Reading {
    Whole(Turn),
    Part(Takings),
}

/// The beginning of a turn.
#[derive(Clone)]
pub(in crate::protocol) struct Takings {
    position: Position,
    origin: Point,
    men: Vec<Point>,
    /// Each way to take those men in that order: the first may have been huffed or jumped.
    routes: Vec<Route>,
}

/// Why a move is refused.
#[derive(Debug, thiserror::Error)]
pub(in crate::protocol) enum BadMove {
    #[error(transparent)]
    Illegal(#[from] IllegalTurn),
    #[error("to jump, click the man on {0} first, and then {1}")]
    JumpWithoutLeg(Point, Point),
    #[error("the jump over {0} lands on {1}")]
    WrongLanding(Point, Point),
    #[error("there is no man on {0} that can be taken next")]
    NotTakable(Point),
    #[error("the chain must go on with the man on {0}")]
    OtherMan(Point),
}

impl Takings {
    pub fn new(position: &Position, origin: Point) -> Takings {
        let routes = vec![Route { huff: None, path: vec![origin] }];
        Takings { position: *position, origin, men: Vec::new(), routes }
    }

    /// Where XBoard shows the moving man.
    fn square(&self) -> Point {
        self.men.last().copied().unwrap_or(self.origin)
    }

    /// The men as XBoard shows them.
    pub fn shown(&self) -> Setup {
        let mut setup = self.position.setup();
        setup.men.retain(|point, _| *point != self.origin && !self.men.contains(point));
        setup.men.insert(self.square(), setup.side_to_move);
        setup
    }

    /// What a click can do next, once the man on `from` has been taken `over` some others.
    pub fn markers(&self, from: Point, over: &[Point]) -> Vec<(Point, Marker)> {
        let Some(held) = self.after(over).filter(|_| from == self.square()) else {
            return Vec::new();
        };
        let leg = if over.len() < MAX_OVER { Marker::Leg } else { Marker::LastLeg };
        let ends = held.ends().into_iter().map(|(point, _)| (point, Marker::End));
        ends.chain(held.takings().into_iter().map(|(man, _)| (man, leg))).collect()
    }

    pub fn read(&self, from: Point, over: &[Point], to: Point) -> Result<Reading, BadMove> {
        if from != self.square() {
            return Err(BadMove::OtherMan(self.square()));
        }
        let mut held = self.clone();
        for &man in over {
            held = held.after(&[man]).ok_or_else(|| held.why_not_taken(man, to))?;
        }
        let turn_to = |takings: &Takings| {
            takings.ends().into_iter().find(|&(end, _)| end == to).map(|(_, turn)| turn)
        };
        let on_man = held.after(&[to]);
        match turn_to(&held).or_else(|| on_man.as_ref().and_then(turn_to)) {
            Some(turn) => Ok(Reading::Whole(turn)),
            None => (on_man.filter(|_| over.len() == MAX_OVER).map(Reading::Part))
                .ok_or_else(|| held.why_not_ended(to)),
        }
    }

    /// The moves that finish the turn, by a chain that takes a man for as long as it can.
    pub fn finish(&self) -> Vec<XboardMove> {
        let mut held = self.clone();
        while let Some(next) = held.takings().first().and_then(|&(man, _)| held.after(&[man])) {
            held = next;
        }
        let through = |&(end, _): &(Point, Turn)| {
            XboardMove::through(self.square(), &held.men[self.men.len()..], end)
        };
        held.ends().first().map(through).unwrap_or_default()
    }

    /// `None` if those men cannot be taken next.
    fn after(&self, men: &[Point]) -> Option<Takings> {
        let mut held = self.clone();
        for &man in men {
            let routes = held.takings().into_iter().filter(|&(taken, _)| taken == man);
            held.routes = routes.map(|(_, route)| route).collect();
            // Routes that have met have the same future, and would double in number again.
            held.routes.sort_by_key(|route| (route.huff, route.path.last().copied()));
            held.routes.dedup_by_key(|route| (route.huff, route.path.last().copied()));
            held.men.push(man);
        }
        (!held.routes.is_empty()).then_some(held)
    }

    /// Each route gone on by one point, with the man that it jumps to get there.
    fn continuations(&self) -> impl Iterator<Item = (Option<Point>, Route)> {
        self.routes.iter().flat_map(|route| {
            let points = self.position.continuations(route).unwrap_or_default().points;
            points.into_iter().map(|point| (self.jumped(route, point), route.longer(point)))
        })
    }

    /// The men that can be taken next, each with the route that does.
    fn takings(&self) -> Vec<(Point, Route)> {
        let jumps = self.continuations().filter_map(|(man, route)| Some((man?, route)));
        let first = self.position.continuations(&Route::default()).unwrap_or_default();
        let huffs = first.huffs.into_iter().filter(|_| self.men.is_empty());
        let huffs = huffs.map(|man| (man, Route { huff: Some(man), path: vec![self.origin] }));
        let is_own = self.position.man_at(self.origin) == Some(self.position.side_to_move());
        let leads_on = |(_, route): &(Point, Route)| {
            self.position.continuations(route).is_ok() || is_own && self.whole(route).is_some()
        };
        jumps.chain(huffs.filter(leads_on)).collect()
    }

    /// The squares on which the turn can end without taking another man.
    fn ends(&self) -> Vec<(Point, Turn)> {
        let steps = self.continuations().filter(|(man, _)| man.is_none()).map(|(_, route)| route);
        let routes = self.routes.iter().filter(|_| !self.men.is_empty()).cloned().chain(steps);
        routes.filter_map(|route| Some((*route.path.last()?, self.whole(&route)?))).collect()
    }

    fn whole(&self, route: &Route) -> Option<Turn> {
        let has_moved = route.path.len() > 1;
        let path = if has_moved { route.path.clone() } else { Vec::new() };
        self.position.turn_along(&Route { huff: route.huff, path }).ok()
    }

    fn jumped(&self, route: &Route, landing: Point) -> Option<Point> {
        self.position.jumped(*route.path.last()?, landing)
    }

    fn why_not_taken(&self, man: Point, to: Point) -> BadMove {
        let route = &self.routes[0];
        let attempt = if self.jumped(route, to) == Some(man) {
            route.longer(to)
        } else if self.men.is_empty() && self.position.rules().has_huffs() {
            Route { huff: Some(man), ..route.clone() }
        } else {
            route.clone()
        };
        self.position.continuations(&attempt).map_or_else(Into::into, |_| BadMove::NotTakable(man))
    }

    fn why_not_ended(&self, to: Point) -> BadMove {
        let route = self.routes.iter().find(|route| route.path.last() == Some(&to));
        let route = route.unwrap_or(&self.routes[0]);
        let (attempt, jumped) = match route.path[..] {
            [_, .., landing] if landing == to => (route.clone(), None),
            _ => (route.longer(to), self.jumped(route, to)),
        };
        match (&route.path[..], jumped) {
            (_, Some(man)) if self.position.continuations(&attempt).is_ok() => {
                BadMove::JumpWithoutLeg(man, to)
            }
            (&[_, .., landing], _) if landing != to => {
                BadMove::WrongLanding(self.square(), landing)
            }
            _ => (self.position.turn_along(&attempt).err())
                .map_or(BadMove::NotTakable(to), Into::into),
        }
    }
}
