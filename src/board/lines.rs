//! A board as a rule set declares it: the points along each line.

use std::collections::{BTreeMap, BTreeSet};

use super::Point;

/// One bit each in a bitboard.
const MAX_POINTS: usize = 64;
/// Pairs of neighbours. Each allows at most one step, so this bounds a list of steps. A board of 64
/// points with every diagonal has 210.
pub(crate) const MAX_JOINS: usize = 320;
/// Round a shorter one, two different steps or jumps would have the same ends.
const MIN_CLOSED_POINTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LineError {
    #[error("a line needs at least two points")]
    TooShort,
    #[error("a closed line needs at least {MIN_CLOSED_POINTS} different points")]
    ClosedTooShort,
    #[error("the line has {0} twice")]
    PointTwice(Point),
    #[error("another line joins {0} and {1} already")]
    JoinedTwice(Point, Point),
    #[error("another line has a step or a jump from {0} to {1}, and a turn could not say which")]
    Ambiguous(Point, Point),
    #[error("the board has more than {MAX_POINTS} points")]
    TooManyPoints,
    #[error("the board has more than {MAX_JOINS} pairs of neighbours")]
    TooManyJoins,
}

/// Checks lines one at a time.
#[derive(Default)]
pub(crate) struct LinesBuilder {
    lines: BTreeSet<Vec<Point>>,
    points: BTreeSet<Point>,
    /// For the ends of each step and jump, lower first: 1 or 2.
    distances: BTreeMap<(Point, Point), usize>,
}

impl LinesBuilder {
    /// After an error the lines are of no use.
    pub fn add(&mut self, mut line: Vec<Point>) -> Result<(), LineError> {
        if line.len() < 2 {
            return Err(LineError::TooShort);
        }
        let mut on_line = BTreeSet::new();
        let mut each_once = line.iter().skip(is_closed(&line).into());
        if let Some(&point) = each_once.find(|&&point| !on_line.insert(point)) {
            return Err(LineError::PointTwice(point));
        }
        if is_closed(&line) && on_line.len() < MIN_CLOSED_POINTS {
            return Err(LineError::ClosedTooShort);
        }
        self.points.append(&mut on_line);
        if self.points.len() > MAX_POINTS {
            return Err(LineError::TooManyPoints);
        }
        let (steps, jumps) = (line.windows(2), triples(&line));
        let steps: Vec<_> = steps.map(|pair| (pair[0], pair[1])).collect();
        for (distance, ends) in [(1, steps), (2, jumps.map(|[a, _, b]| (a, b)).collect())] {
            for (a, b) in ends {
                match self.distances.insert((a.min(b), a.max(b)), distance) {
                    None => {}
                    Some(1) if distance == 1 => return Err(LineError::JoinedTwice(a, b)),
                    Some(_) => return Err(LineError::Ambiguous(a, b)),
                }
            }
        }
        if self.distances.values().filter(|&&distance| distance == 1).count() > MAX_JOINS {
            return Err(LineError::TooManyJoins);
        }
        orient(&mut line);
        self.lines.insert(line);
        Ok(())
    }

    pub fn finish(self) -> Lines {
        let lines = self.lines.into_iter().map(Vec::into_boxed_slice).collect();
        Lines { lines, points: self.points.into_iter().collect() }
    }
}

/// Valid lines. They keep no trace of the order or direction in which they were given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lines {
    lines: Box<[Box<[Point]>]>,
    points: Box<[Point]>,
}

impl Lines {
    /// In text order, each from its lower end. A closed one runs from its lowest point back to it.
    pub fn iter(&self) -> impl Iterator<Item = &[Point]> {
        self.lines.iter().map(|line| &**line)
    }

    /// In text order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied()
    }

    /// Whether the lines fall on each other when every point is moved to its `image`.
    pub fn are_kept_by(&self, image: impl Fn(Point) -> Option<Point>) -> bool {
        self.iter().all(|line| {
            let moved: Option<Box<[Point]>> = line.iter().map(|&point| image(point)).collect();
            moved.is_some_and(|mut line| {
                orient(&mut line);
                self.lines.binary_search(&line).is_ok()
            })
        })
    }
}

/// Whether a line ends where it begins.
pub(super) fn is_closed(line: &[Point]) -> bool {
    line.first() == line.last()
}

/// Every three points in a row. On a closed line they run on across its ends.
pub(super) fn triples(line: &[Point]) -> impl Iterator<Item = [Point; 3]> {
    let across_ends = is_closed(line).then(|| [line[line.len() - 2], line[0], line[1]]);
    line.windows(3).map(|row| [row[0], row[1], row[2]]).chain(across_ends)
}

fn orient(line: &mut [Point]) {
    let last = line.len() - 1;
    if is_closed(line) {
        let lowest = (0..last).min_by_key(|&index| line[index]).unwrap_or(0);
        line[..last].rotate_left(lowest);
        line[last] = line[0];
    }
    if line.iter().gt(line.iter().rev()) {
        line.reverse();
    }
}
