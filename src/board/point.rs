use std::fmt;

/// A point of the board, such as `c3`. Points order as their names do.
///
/// ```
/// let centre = alquerque_engine::Point::new(2, 2).unwrap();
/// assert_eq!(centre.to_string(), "c3");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u8);

impl Point {
    /// Stands for "no point" in hot code. It lies off every board.
    pub(crate) const NOWHERE: Point = Point(63);

    /// The point on a file and rank, both counted from 0, if the largest board has it.
    pub const fn new(file: u8, rank: u8) -> Option<Point> {
        if file < 7 && rank < 7 { Some(Point(file * 8 + rank)) } else { None }
    }

    /// The file, 0 for `a`.
    pub const fn file(self) -> u8 {
        self.0 / 8
    }

    /// The rank, 0 for the one nearest White.
    pub const fn rank(self) -> u8 {
        self.0 % 8
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: u32) -> Point {
        Point(index as u8)
    }

    /// The point's bit in a bitboard. The mask lets table look-ups go without a bounds check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The point passed over by a jump between `self` and `landing`.
    #[inline(always)]
    pub(crate) const fn midway_to(self, landing: Point) -> Point {
        Point(self.0.wrapping_add(landing.0) / 2)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
