//! The circle on which a closed line is drawn.

use std::f64::consts::TAU;

use super::Point;
use super::lines::is_closed;

/// How far a point may lie off its circle, in radii. People round their coordinates.
const TOLERANCE: f64 = 0.02;

/// A circle in the plane of [`RuleSet::drawn_at`](crate::RuleSet::drawn_at).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// `[x, y]`, with y upward.
    pub centre: [f64; 2],
    /// In the same units.
    pub radius: f64,
}

impl Circle {
    /// The circle that a line goes once round, if it is closed and its points lie on one.
    pub(crate) fn of(line: &[Point], place: impl Fn(Point) -> Option<[f64; 2]>) -> Option<Circle> {
        let places: Vec<_> = line.iter().map(|&point| place(point)).collect::<Option<_>>()?;
        let circle = Circle::nearest(places.get(1..).filter(|_| is_closed(line))?);
        let spokes = places.iter().map(|[x, y]| (x - circle.centre[0], y - circle.centre[1]));
        let is_near = |(x, y): (f64, f64)| (x.hypot(y) / circle.radius - 1.0).abs() < TOLERANCE;
        // A star's points lie on a circle too, but it goes round more than once either way.
        let angles: Vec<f64> = spokes.clone().map(|(x, y)| y.atan2(x)).collect();
        let swept: f64 = angles.windows(2).map(|pair| (pair[1] - pair[0]).rem_euclid(TAU)).sum();
        let laps = (swept / TAU).round() as usize;
        (spokes.clone().all(is_near) && [1, line.len() - 2].contains(&laps)).then_some(circle)
    }

    /// By least squares. It is not finite if the places lie in a row.
    fn nearest(places: &[[f64; 2]]) -> Circle {
        let count = places.len() as f64;
        let [x0, y0] = [0, 1].map(|axis| places.iter().map(|at| at[axis]).sum::<f64>() / count);
        let mean = |term: fn(f64, f64) -> f64| {
            places.iter().map(|[x, y]| term(x - x0, y - y0)).sum::<f64>() / count
        };
        let [xx, xy, yy] = [mean(|x, _| x * x), mean(|x, y| x * y), mean(|_, y| y * y)];
        let [a, b] = [mean(|x, y| x * (x * x + y * y)), mean(|x, y| y * (x * x + y * y))];
        let [x, y] = [a * yy - b * xy, b * xx - a * xy].map(|n| n / (2.0 * (xx * yy - xy * xy)));
        Circle { centre: [x0 + x, y0 + y], radius: (x * x + y * y + xx + yy).sqrt() }
    }
}
