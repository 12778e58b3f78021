//! The ways in which a half-entered turn can go on.

use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{self, PointText, names};
use crate::board::Point;
use crate::rules::{IllegalTurn, Position, Route};

/// A set-up can have millions of routes, and a click must not wait for them.
const MAX_COMPLETIONS: usize = 2000;

#[derive(Deserialize)]
pub struct RouteText {
    huff: Option<PointText>,
    path: Vec<PointText>,
}

impl From<RouteText> for Route {
    fn from(RouteText { huff, path }: RouteText) -> Route {
        Route { huff: huff.map(|man| man.0), path: path.into_iter().map(|point| point.0).collect() }
    }
}

pub fn next(position: &Position, route: &Route) -> Result<Value, IllegalTurn> {
    let next = position.continuations(route)?;
    let mut captures = Vec::new();
    for &point in &next.points {
        let is_capture = match route.path.last() {
            Some(&from) => jumped(position, from, point).is_some(),
            None => {
                let landings = position.continuations(&longer(route, point))?.points;
                landings.into_iter().any(|to| jumped(position, point, to).is_some())
            }
        };
        captures.extend(is_capture.then_some(point));
    }
    Ok(json!({
        "complete": next.complete,
        "taken": names(&taken(position, route)),
        "huffs": names(&next.huffs),
        "points": names(&next.points),
        "captures": names(&captures),
        "completions": completions(position, route)?,
    }))
}

/// Every whole route that begins with `prefix`; `None` if there are too many.
fn completions(position: &Position, prefix: &Route) -> Result<Option<Vec<Value>>, IllegalTurn> {
    let (mut whole, mut waiting) = (Vec::new(), vec![prefix.clone()]);
    while let Some(route) = waiting.pop() {
        let next = position.continuations(&route)?;
        waiting.extend(next.huffs.iter().map(|&man| Route { huff: Some(man), path: Vec::new() }));
        waiting.extend(next.points.iter().map(|&point| longer(&route, point)));
        whole.extend(next.complete.then_some(route));
        if whole.len() > MAX_COMPLETIONS {
            return Ok(None);
        }
    }
    let shown = |route: &Route| {
        Ok(wire::turn_by(position.turn_along(route)?, &route.path, &taken(position, route)))
    };
    whole.iter().map(shown).collect::<Result<_, _>>().map(Some)
}

fn longer(route: &Route, point: Point) -> Route {
    Route { huff: route.huff, path: [&route.path[..], &[point]].concat() }
}

fn taken(position: &Position, route: &Route) -> Vec<Point> {
    route.path.windows(2).filter_map(|leg| jumped(position, leg[0], leg[1])).collect()
}

/// The point that a legal leg passes over; `None` for a step.
fn jumped(position: &Position, from: Point, to: Point) -> Option<Point> {
    let board = position.rules().board;
    let (from, to) = (board.site(from)?, board.site(to)?);
    (!board.neighbours_of(from).contains(to)).then(|| board.point(board.between(from, to)))
}
