//! The two square boards, on which a whole set of men steps or jumps by one shift.
//!
//! A point's site is `8 * file + rank`. The eighth file and rank belong to neither board. A shift
//! that leaves the board lands on them, even when it wraps around the word, so one mask after the
//! shift is all the edge handling needed.

use super::pair::Sets;
use super::{Bitboard, Lines, LinesBuilder, Point, Site};

impl Bitboard {
    /// The points that have diagonal lines: those whose file plus rank is even.
    pub const WITH_DIAGONALS: Bitboard = Bitboard(0xAA55_AA55_AA55_AA55);
}

/// A square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    /// Sites along one edge.
    pub size: u8,
    pub points: Bitboard,
}

impl Grid {
    pub const SMALL: Grid = Grid::with_size(5);
    pub const LARGE: Grid = Grid::with_size(7);

    /// The square board that has just these lines.
    pub fn with_lines(lines: &Lines) -> Option<Grid> {
        [Grid::SMALL, Grid::LARGE].into_iter().find(|grid| {
            grid.points.into_iter().map(Grid::point).eq(lines.points()) && grid.lines() == *lines
        })
    }

    fn lines(self) -> Lines {
        let mut lines = LinesBuilder::default();
        for direction in [1, 7, 8, 9].map(Direction) {
            let going_on = self.points & direction.leading_to(self.points);
            for first in going_on & !going_on.shifted(direction.0) {
                let next = |&site: &Site| going_on.contains(site).then(|| direction.next(site));
                let line = std::iter::successors(Some(first), next).map(Grid::point).collect();
                lines.add(line).expect("the lines of a square board are valid");
            }
        }
        lines.finish()
    }

    pub(super) fn point(site: Site) -> Point {
        Point { file: site.index() as u8 / 8, rank: site.index() as u8 % 8 }
    }

    pub(super) fn site(self, Point { file, rank }: Point) -> Option<Site> {
        (file.max(rank) < self.size).then(|| Site::from_index(u32::from(8 * file + rank)))
    }

    pub(super) fn corners(self) -> [Point; 2] {
        [0, self.size - 1].map(|line| Point { file: line, rank: line })
    }

    /// The points off the edge.
    #[inline(always)]
    pub fn inland(self) -> Bitboard {
        self.points.shifted(9) & self.points.shifted(-9)
    }

    /// The same points with the order of the ranks reversed.
    #[inline(always)]
    pub fn upside_down(self, points: Bitboard) -> Bitboard {
        Bitboard(points.0.reverse_bits().swap_bytes() >> (8 - self.size))
    }

    const fn with_size(size: u8) -> Grid {
        let files = 0x0101_0101_0101_0101 >> (8 * (8 - size));
        Grid { size, points: Bitboard(files * ((1 << size) - 1)) }
    }
}

/// One of the eight directions, as the distance between the bits of neighbouring points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(i32);

impl Direction {
    pub const LEFT: Direction = Direction(-8);
    pub const RIGHT: Direction = Direction(8);

    /// Calls `visit` with each direction. Written out, because the compiler will not always unroll
    /// a loop, and only a constant direction makes a shift cheap.
    #[inline(always)]
    pub fn each(mut visit: impl FnMut(Direction)) {
        visit(Direction(-9));
        visit(Direction::LEFT);
        visit(Direction(-7));
        visit(Direction(-1));
        visit(Direction(1));
        visit(Direction(7));
        visit(Direction::RIGHT);
        visit(Direction(9));
    }

    /// The points that `points` gives for any direction in which they have a line.
    #[inline(always)]
    fn union<T: Sets>(points: impl Fn(Direction) -> T) -> T {
        let straight = points(Direction(-1)) | points(Direction(1));
        let diagonal = points(Direction(-7)) | points(Direction(7));
        let straight = straight | points(Direction::LEFT) | points(Direction::RIGHT);
        let diagonal = diagonal | points(Direction(-9)) | points(Direction(9));
        straight | diagonal & Bitboard::WITH_DIAGONALS
    }

    /// The direction of a step between two neighbours.
    #[inline(always)]
    pub const fn of_step(from: Site, to: Site) -> Direction {
        Direction(to.index() as i32 - from.index() as i32)
    }

    /// 1 towards Black's side, -1 towards White's, 0 sideways.
    #[inline(always)]
    pub const fn rank_change(self) -> i32 {
        (self.0 + 12) % 8 - 4
    }

    /// The neighbour of a point that is known to have one in this direction.
    #[inline(always)]
    pub const fn next(self, point: Site) -> Site {
        Site::from_index((point.index() as i32 + self.0) as u32)
    }

    /// The points with a line in this direction to one of `targets`.
    #[inline(always)]
    pub fn leading_to(self, targets: Bitboard) -> Bitboard {
        self.on_line(targets).shifted(-self.0)
    }

    /// The points from which a jump in this direction passes over `prey` and lands on `open`.
    #[inline(always)]
    pub fn launch_points(self, prey: Bitboard, open: Bitboard) -> Bitboard {
        // In this order, counting steps reuses the first shift.
        (prey & self.leading_to(open)).shifted(-self.0)
    }

    /// Where `men` land that can jump in this direction.
    #[inline(always)]
    pub fn landings(self, men: Bitboard) -> Bitboard {
        men.shifted(2 * self.0)
    }

    /// Where `men` step to in this direction, unless one of `hunters` stands straight ahead, and
    /// could jump onto the point just left.
    #[inline(always)]
    pub fn unopposed(self, men: Bitboard, hunters: Bitboard) -> Bitboard {
        self.on_line(self.unopposed_on_any_line(men, hunters))
    }

    #[inline(always)]
    fn unopposed_on_any_line<T: Sets>(self, men: T, hunters: T) -> T {
        men.shifted(self.0) & !hunters.shifted(-self.0)
    }

    #[inline(always)]
    fn on_line(self, points: Bitboard) -> Bitboard {
        if matches!(self.0.abs(), 7 | 9) { points & Bitboard::WITH_DIAGONALS } else { points }
    }
}

#[inline(always)]
fn straight_neighbours<T: Sets>(points: T) -> T {
    points.shifted(1) | points.shifted(-1) | points.shifted(8) | points.shifted(-8)
}

#[inline(always)]
fn diagonal_neighbours<T: Sets>(points: T) -> T {
    let beside = points.shifted(8) | points.shifted(-8);
    beside.shifted(1) | beside.shifted(-1)
}

/// The points joined by a line to any of `points`. Some lie off the board: mask the result.
#[inline(always)]
pub(crate) fn neighbours<T: Sets>(points: T) -> T {
    straight_neighbours(points) | diagonal_neighbours(points & Bitboard::WITH_DIAGONALS)
}

/// The points, on the board or off it, from which a man could jump over `prey` onto `open`.
#[inline(always)]
pub(crate) fn launch_points(prey: Bitboard, open: Bitboard) -> Bitboard {
    let mut points = Bitboard::EMPTY;
    Direction::each(
        #[inline(always)]
        |direction| {
            points |= direction.launch_points(prey, open);
        },
    );
    points
}

/// The points where a man could be jumped by one of `hunters` landing on `open`.
#[inline(always)]
pub(crate) fn exposed_points<T: Sets>(hunters: T, open: T) -> T {
    Direction::union(
        #[inline(always)]
        |Direction(offset)| hunters.shifted(offset) & open.shifted(-offset),
    )
}

/// The points of `open` that one of `men` can step to and not be jumped there by one of `hunters`.
#[inline(always)]
pub(super) fn safe_steps<T: Sets>(men: T, hunters: T, open: T) -> T {
    let unopposed = Direction::union(
        #[inline(always)]
        |direction| direction.unopposed_on_any_line(men, hunters),
    );
    unopposed & open & !exposed_points(hunters, open)
}

/// The points of `open` that a man on `from` reaches by one jump over `prey`.
#[inline(always)]
pub(crate) fn jump_landings(from: Site, prey: Bitboard, open: Bitboard) -> Bitboard {
    let centre = from.index() as i32;
    let near = (prey & NEIGHBOURS[from.index()]).shifted(-centre);
    LANDINGS[block_index(near)].shifted(centre) & open
}

/// Gathers the 3x3 block around bit 0 into nine bits. The multiplier moves each of its files to the top.
#[inline(always)]
const fn block_index(near: Bitboard) -> usize {
    (near.shifted(9).0.wrapping_mul(1 << 61 | 1 << 50 | 1 << 39) >> 55) as usize
}

static NEIGHBOURS: [Bitboard; 64] = {
    let (mut table, mut index) = ([Bitboard::EMPTY; 64], 0);
    while index < 64 {
        let has_diagonals = Bitboard::WITH_DIAGONALS.contains(Site::from_index(index));
        let block = Bitboard(if has_diagonals { 0x07_05_07 } else { 0x02_05_02 });
        table[index as usize] = block.shifted(index as i32 - 9);
        index += 1;
    }
    table
};

/// For each set of the neighbours of bit 0, by [`block_index`]: the points behind them.
static LANDINGS: [Bitboard; 512] = {
    const DIRECTIONS: [i32; 8] = [-9, -8, -7, -1, 1, 7, 8, 9];
    let (mut table, mut case) = ([Bitboard::EMPTY; 512], 0);
    let (mut near, mut behind) = (0, 0);
    // A Gray code: each set differs from the last by one neighbour.
    while case < 255_u32 {
        case += 1;
        let direction = DIRECTIONS[case.trailing_zeros() as usize];
        near ^= Bitboard(1).shifted(direction).0;
        behind ^= Bitboard(1).shifted(2 * direction).0;
        table[block_index(Bitboard(near))] = Bitboard(behind);
    }
    table
};
