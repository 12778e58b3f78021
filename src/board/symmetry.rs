use super::{Bitboard, Grid, Point};

/// One of the eight ways to turn or mirror the board onto itself. All keep its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub const MIRROR_FILES: Symmetry = Symmetry(1);
    pub const MIRROR_RANKS: Symmetry = Symmetry(2);
    const TRANSPOSE: Symmetry = Symmetry(4);

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    fn includes(self, part: Symmetry) -> bool {
        self.0 & part.0 != 0
    }

    pub fn point(self, grid: Grid, point: Point) -> Point {
        let mirrored = |line, part| if self.includes(part) { grid.size - 1 - line } else { line };
        let file = mirrored(point.file(), Symmetry::MIRROR_FILES);
        let rank = mirrored(point.rank(), Symmetry::MIRROR_RANKS);
        let (file, rank) =
            if self.includes(Symmetry::TRANSPOSE) { (rank, file) } else { (file, rank) };
        Point::from_index(u32::from(file * 8 + rank))
    }

    pub fn points(self, grid: Grid, points: Bitboard) -> Bitboard {
        points.into_iter().map(|point| self.point(grid, point)).collect()
    }
}
