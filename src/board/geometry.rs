//! All that the rules ask of a board, whatever its shape.

use std::fmt;

use fearless_simd::Simd;

use super::pair::Pair;
use super::{Bitboard, Direction, Graph, Grid, Point, Site, Symmetry, grid};

/// Its functions are inlined, so that a constant square board compiles to shifts alone.
#[derive(Clone, Copy)]
pub(crate) enum Board {
    Square(Grid),
    Other(&'static Graph),
}

impl Board {
    #[inline(always)]
    pub fn sites(self) -> Bitboard {
        match self {
            Board::Square(grid) => grid.points,
            Board::Other(graph) => graph.sites,
        }
    }

    pub fn site(self, point: Point) -> Option<Site> {
        match self {
            Board::Square(grid) => grid.site(point),
            Board::Other(graph) => graph.site(point),
        }
    }

    pub fn point(self, site: Site) -> Point {
        match self {
            Board::Square(_) => Grid::point(site),
            Board::Other(graph) => graph.points[site.index()],
        }
    }

    pub fn points(self, sites: Bitboard) -> impl Iterator<Item = Point> {
        sites.into_iter().map(move |site| self.point(site))
    }

    /// The lowest file and rank that have points, and the highest.
    #[inline(always)]
    pub fn corners(self) -> [Point; 2] {
        match self {
            Board::Square(grid) => grid.corners(),
            Board::Other(graph) => graph.corners,
        }
    }

    /// Whether a site stands for the same point on both boards.
    pub fn numbers_like(self, other: Board) -> bool {
        match (self, other) {
            (Board::Square(_), Board::Square(_)) => true,
            (Board::Other(ours), Board::Other(theirs)) => ours.points == theirs.points,
            _ => false,
        }
    }

    /// Those that keep the lines, the identity first.
    pub fn symmetries(self) -> Vec<Symmetry> {
        match self {
            Board::Square(_) => Symmetry::all().collect(),
            Board::Other(graph) => graph.symmetries.clone(),
        }
    }

    /// Where one of [`Board::symmetries`] takes a site.
    pub fn image(self, symmetry: Symmetry, site: Site) -> Site {
        let image = symmetry.within(self.corners(), self.point(site));
        image.and_then(|point| self.site(point)).expect("the symmetry is one of the board's")
    }

    /// The sites joined by a line to any of `sites`. Some may lie off the board: mask the result.
    #[inline(always)]
    pub fn neighbours(self, sites: Bitboard) -> Bitboard {
        match self {
            Board::Square(_) => grid::neighbours(sites),
            Board::Other(graph) => graph.neighbours_of_all(sites),
        }
    }

    /// The same for one site.
    #[inline(always)]
    pub fn neighbours_of(self, site: Site) -> Bitboard {
        match self {
            Board::Square(_) => grid::neighbours(Bitboard::of(site)),
            Board::Other(graph) => graph.neighbours[site.index()],
        }
    }

    /// The sites, on the board or off it, from which a man could jump over `prey` onto `open`.
    #[inline(always)]
    pub fn launch_points(self, prey: Bitboard, open: Bitboard) -> Bitboard {
        match self {
            Board::Square(_) => grid::launch_points(prey, open),
            Board::Other(graph) => graph.launch_points(prey, open),
        }
    }

    /// The sites where a man could be jumped by one of `hunters` landing on `open`.
    #[inline(always)]
    pub fn exposed_points(self, hunters: Bitboard, open: Bitboard) -> Bitboard {
        match self {
            Board::Square(_) => grid::exposed_points(hunters, open),
            Board::Other(graph) => graph.exposed_points(hunters, open),
        }
    }

    /// The sites of `open` that a man on `from` reaches by one jump over `prey`.
    #[inline(always)]
    pub fn jump_landings(self, from: Site, prey: Bitboard, open: Bitboard) -> Bitboard {
        match self {
            Board::Square(_) => grid::jump_landings(from, prey, open),
            Board::Other(graph) => graph.jump_landings(from, prey, open),
        }
    }

    /// The site that a jump passes over.
    #[inline(always)]
    pub fn between(self, from: Site, to: Site) -> Site {
        match self {
            Board::Square(_) => from.midway_to(to),
            Board::Other(graph) => graph.third[from.index()][to.index()],
        }
    }

    /// The site that follows two neighbours on their line. It means nothing if the line ends.
    #[inline(always)]
    pub fn beyond(self, from: Site, over: Site) -> Site {
        match self {
            Board::Square(_) => Direction::of_step(from, over).next(over),
            Board::Other(graph) => graph.third[from.index()][over.index()],
        }
    }

    /// The sites that a chain may land on once it has taken `captured`, given those open before.
    #[inline(always)]
    pub fn open_after(self, open: Bitboard, captured: Bitboard) -> Bitboard {
        match self {
            // A jump moves a man by an even number of files and ranks, and its victim lies an odd one away.
            Board::Square(_) => open,
            Board::Other(_) => open | captured,
        }
    }

    /// The sites of `open` that one of `men` can step to and not be jumped there by one of
    /// `hunters`. Only a square board counts the jump onto the site just left.
    #[inline(always)]
    pub fn safe_steps(self, men: Bitboard, hunters: Bitboard, open: Bitboard) -> Bitboard {
        match self {
            Board::Square(_) => grid::safe_steps(men, hunters, open),
            Board::Other(_) => self.neighbours(men) & open & !self.exposed_points(hunters, open),
        }
    }

    /// The same for each of two sides, against the other.
    #[inline(always)]
    pub fn safe_steps_of_both(
        self,
        simd: impl Simd,
        [us, them]: [Bitboard; 2],
        open: Bitboard,
    ) -> [Bitboard; 2] {
        if let Board::Other(_) = self {
            return [self.safe_steps(us, them, open), self.safe_steps(them, us, open)];
        }
        let men = Pair::new(simd, [us, them]);
        grid::safe_steps(men, men.swapped(), Pair::new(simd, [open; 2])).sets()
    }

    /// For each side, the sites of `open` that it reaches first: those one step away, and those two.
    #[inline(always)]
    pub fn territories(
        self,
        simd: impl Simd,
        men: [Bitboard; 2],
        open: Bitboard,
    ) -> ([Bitboard; 2], [Bitboard; 2]) {
        let steps = self.neighbours_of_both(simd, Pair::new(simd, men)) & open;
        let (near, unclaimed) = (steps & !steps.swapped(), !(steps | steps.swapped()) & open);
        (near.sets(), (unclaimed & self.neighbours_of_both(simd, near)).sets())
    }

    #[inline(always)]
    fn neighbours_of_both<S: Simd>(self, simd: S, both: Pair<S>) -> Pair<S> {
        let Board::Other(graph) = self else { return grid::neighbours(both) };
        let [first, second] = both.sets();
        Pair::new(simd, [graph.neighbours_of_all(first), graph.neighbours_of_all(second)])
    }

    /// A site's neighbours along its rank, the left one first. Either set may lie off the board, or
    /// be empty. Only a line that doubles back can put two sites in the second.
    #[inline(always)]
    pub fn beside(self, site: Site) -> [Bitboard; 2] {
        match self {
            Board::Square(_) => [Bitboard::of(site).shifted(-8), Bitboard::of(site).shifted(8)],
            Board::Other(graph) => {
                let both = graph.sideways(site);
                let (_, second) = both.split_first();
                [both ^ second, second]
            }
        }
    }

    /// Those of a site's neighbours that lie on a higher rank, for a `direction` of 1, or on a lower
    /// one, for -1; and other sites too.
    #[inline(always)]
    pub fn ahead(self, site: Site, direction: i32) -> Bitboard {
        match self {
            Board::Square(_) => Bitboard::rank(site.index() as u8 % 8).shifted(direction),
            Board::Other(graph) => graph.ranks[site.index()][(1 + direction) as usize],
        }
    }

    /// The number of ranks from the lowest that has points to the highest.
    #[inline(always)]
    pub fn height(self) -> u32 {
        let [low, high] = self.corners();
        u32::from(high.rank - low.rank)
    }

    /// The sites so many ranks above the lowest.
    #[inline(always)]
    pub fn at_height(self, height: u32) -> Bitboard {
        match self {
            Board::Square(_) => Bitboard::rank(height as u8),
            Board::Other(graph) => (0..4).fold(graph.sites, |sites, bit| {
                sites
                    & if height >> bit & 1 != 0 {
                        graph.height_bits[bit]
                    } else {
                        !graph.height_bits[bit]
                    }
            }),
        }
    }

    /// The sum of the heights of `sites` above the lowest rank.
    #[inline(always)]
    pub fn height_sum(self, sites: Bitboard) -> u32 {
        // Each bit of a height is counted over all sites at once.
        let [ones, twos, fours, eights] = match self {
            Board::Square(_) => {
                let ranks = |set: u64| Bitboard(Bitboard::rank(0).0 * set);
                [ranks(0xAA), ranks(0xCC), ranks(0xF0), Bitboard::EMPTY]
            }
            Board::Other(graph) => graph.height_bits,
        };
        let count = |with_bit| (sites & with_bit).len();
        count(ones) + 2 * count(twos) + 4 * count(fours) + 8 * count(eights)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        match (*self, *other) {
            (Board::Square(ours), Board::Square(theirs)) => ours == theirs,
            (Board::Other(ours), Board::Other(theirs)) => std::ptr::eq(ours, theirs),
            _ => false,
        }
    }
}

impl Eq for Board {}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.points(self.sites())).finish()
    }
}
