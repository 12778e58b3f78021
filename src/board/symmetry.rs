use super::Point;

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
