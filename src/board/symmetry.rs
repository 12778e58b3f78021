use super::{Grid, Point};

/// One of the eight ways to turn or mirror the board onto itself. All keep its lines.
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

    /// The symmetry's place in [`Symmetry::all`], where the identity comes first.
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn inverse(self) -> Symmetry {
        // Only the two quarter turns do not undo themselves.
        match self.0 {
            5 => Symmetry(6),
            6 => Symmetry(5),
            _ => self,
        }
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
}
