//! The names of points, and their images when a board is turned or mirrored.

use std::fmt;
use std::str::FromStr;

/// The name of a point, from `a1` to `w9`. Points order as their names do.
///
/// ```
/// use alquerque_engine::Point;
///
/// let centre: Point = "c3".parse()?;
/// assert_eq!(Some(centre), Point::new(2, 2));
/// assert_eq!(centre.to_string(), "c3");
/// # Ok::<(), alquerque_engine::ParsePointError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub(super) file: u8,
    pub(super) rank: u8,
}

impl Point {
    /// Up to `w`, since `x` writes a jump or a huff.
    const FILES: u8 = 23;
    pub(super) const RANKS: u8 = 9;

    /// The point on a file and rank, both counted from 0, if a board can have it.
    pub const fn new(file: u8, rank: u8) -> Option<Point> {
        if file < Point::FILES && rank < Point::RANKS { Some(Point { file, rank }) } else { None }
    }

    /// The file, 0 for `a`.
    pub const fn file(self) -> u8 {
        self.file
    }

    /// The rank, 0 for the one nearest White.
    pub const fn rank(self) -> u8 {
        self.rank
    }

    /// Reads a name in either letter case.
    pub(crate) fn from_ascii([file, rank]: [u8; 2]) -> Option<Point> {
        Point::new(file.to_ascii_lowercase().checked_sub(b'a')?, rank.checked_sub(b'1')?)
    }

    pub(crate) fn file_letter(self) -> char {
        char::from(b'a' + self.file)
    }
}

/// Text that names no point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a point is a file from a to w and a rank from 1 to 9")]
#[non_exhaustive]
pub struct ParsePointError;

impl FromStr for Point {
    type Err = ParsePointError;

    fn from_str(name: &str) -> Result<Point, ParsePointError> {
        name.as_bytes().try_into().ok().and_then(Point::from_ascii).ok_or(ParsePointError)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank + 1)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One of the eight ways to turn or mirror a square onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);
    pub const MIRROR_FILES: Symmetry = Symmetry(1);
    const MIRROR_RANKS: Symmetry = Symmetry(2);
    const TRANSPOSE: Symmetry = Symmetry(4);

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    fn includes(self, part: Symmetry) -> bool {
        self.0 & part.0 != 0
    }

    /// The image of a point in the rectangle between two corners, if it has a name.
    pub(super) fn within(self, [low, high]: [Point; 2], point: Point) -> Option<Point> {
        let offset = |part, low: u8, high: u8, line: u8| {
            if self.includes(part) { high - line } else { line - low }
        };
        let file = offset(Symmetry::MIRROR_FILES, low.file, high.file, point.file);
        let rank = offset(Symmetry::MIRROR_RANKS, low.rank, high.rank, point.rank);
        let (file, rank) =
            if self.includes(Symmetry::TRANSPOSE) { (rank, file) } else { (file, rank) };
        Point::new(low.file + file, low.rank + rank)
    }
}
