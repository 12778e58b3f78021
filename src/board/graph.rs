//! Any board, as tables worked out from its lines. Its sites number its points in text order.

use super::lines::triples;
use super::{Bitboard, Lines, Point, Site, Symmetry};

/// Groups of triples are worked on this many at a time, as one vector.
const LANES: usize = 4;

/// Three points in a row on a line make a triple. Triples whose ends lie the same number of sites
/// from their middle make a group, and one rotation serves them all, as a shift does on a square.
#[derive(Clone, Copy, Default)]
struct TripleGroups {
    middles: [u64; LANES],
    /// For each end, the rotation to the left that takes the middle to it.
    ends: [[u64; LANES]; 2],
}

pub(crate) struct Graph {
    pub(super) sites: Bitboard,
    pub(super) points: Vec<Point>,
    pub(super) corners: [Point; 2],
    pub(super) neighbours: [Bitboard; 64],
    /// For each byte of a set, the neighbours of its points.
    neighbours_by_byte: Vec<[Bitboard; 256]>,
    /// The neighbours that a line goes on beyond.
    jumpable: [Bitboard; 64],
    /// By a jump's origin and either other site, the third. No step and jump have the same ends.
    pub(super) third: [[Site; 64]; 64],
    triples: Vec<TripleGroups>,
    /// For each site, the sites on lower ranks, on its own, and on higher ones.
    pub(super) ranks: [[Bitboard; 3]; 64],
    /// For each bit of a number, the sites whose height above the lowest rank has it.
    pub(super) height_bits: [Bitboard; 4],
    pub(super) symmetries: Vec<Symmetry>,
}

impl Graph {
    /// There is at least one line.
    pub fn new(lines: &Lines) -> Graph {
        let points: Vec<Point> = lines.points().collect();
        let ranks = || points.iter().map(|point| point.rank);
        let corners = [
            Point { rank: ranks().min().unwrap_or(0), ..points[0] },
            Point { rank: ranks().max().unwrap_or(0), ..points[points.len() - 1] },
        ];
        let sites_where = |wanted: &dyn Fn(Point) -> bool| -> Bitboard {
            (0..)
                .zip(&points)
                .filter(|(_, point)| wanted(**point))
                .map(|(n, _)| Site::from_index(n))
                .collect()
        };
        let ranks_around = |index: usize| {
            let own = points.get(index).map_or(0, |point| point.rank);
            [-1, 0, 1].map(|order| sites_where(&|point| point.rank.cmp(&own) as i32 == order))
        };
        let with_bit = |bit| sites_where(&|point| (point.rank - corners[0].rank) >> bit & 1 != 0);
        let is_kept =
            |symmetry: &Symmetry| lines.are_kept_by(|point| symmetry.within(corners, point));
        let mut graph = Graph {
            sites: sites_where(&|_| true),
            corners,
            neighbours: [Bitboard::EMPTY; 64],
            neighbours_by_byte: Vec::with_capacity(points.len().div_ceil(8)),
            jumpable: [Bitboard::EMPTY; 64],
            third: [[Site::NOWHERE; 64]; 64],
            triples: Vec::new(),
            ranks: std::array::from_fn(ranks_around),
            height_bits: std::array::from_fn(with_bit),
            symmetries: Symmetry::all().filter(is_kept).collect(),
            points,
        };
        for line in lines.iter() {
            line.windows(2).for_each(|pair| graph.add_join(graph.sites_of([pair[0], pair[1]])));
            triples(line).for_each(|row| graph.add_triple(graph.sites_of(row)));
        }
        graph.tabulate_neighbours();
        graph
    }

    fn sites_of<const N: usize>(&self, points: [Point; N]) -> [Site; N] {
        points.map(|point| self.site(point).expect("the points are those of the lines"))
    }

    fn add_join(&mut self, [a, b]: [Site; 2]) {
        self.neighbours[a.index()] |= Bitboard::of(b);
        self.neighbours[b.index()] |= Bitboard::of(a);
    }

    fn add_triple(&mut self, [a, middle, b]: [Site; 3]) {
        for (from, to) in [(a, b), (b, a)] {
            self.jumpable[from.index()] |= Bitboard::of(middle);
            self.third[from.index()][middle.index()] = to;
            self.third[from.index()][to.index()] = middle;
        }
        let ends =
            [a.min(b), a.max(b)].map(|end| ((64 + end.index() - middle.index()) % 64) as u64);
        let mut places =
            (0..self.triples.len()).flat_map(|index| (0..LANES).map(move |lane| (index, lane)));
        let fits = |&(index, lane): &(usize, usize)| {
            let groups = &self.triples[index];
            groups.middles[lane] == 0 || groups.ends.map(|end| end[lane]) == ends
        };
        let (index, lane) = places.find(fits).unwrap_or((self.triples.len(), 0));
        self.triples.resize(self.triples.len().max(index + 1), TripleGroups::default());
        let groups = &mut self.triples[index];
        groups.middles[lane] |= Bitboard::of(middle).0;
        [groups.ends[0][lane], groups.ends[1][lane]] = ends;
    }

    fn tabulate_neighbours(&mut self) {
        for neighbours in self.neighbours.chunks(8).take(self.points.len().div_ceil(8)) {
            let mut table = [Bitboard::EMPTY; 256];
            for set in 1..256_usize {
                table[set] = table[set & (set - 1)] | neighbours[set.trailing_zeros() as usize];
            }
            self.neighbours_by_byte.push(table);
        }
    }

    pub(super) fn site(&self, point: Point) -> Option<Site> {
        self.points.binary_search(&point).ok().map(|index| Site::from_index(index as u32))
    }

    /// The neighbours of a site on its own rank.
    #[inline(always)]
    pub(super) fn sideways(&self, site: Site) -> Bitboard {
        self.neighbours[site.index()] & self.ranks[site.index()][1]
    }

    #[inline(always)]
    pub(super) fn neighbours_of_all(&self, sites: Bitboard) -> Bitboard {
        let (mut all, mut rest) = (Bitboard::EMPTY, sites.0);
        for table in &self.neighbours_by_byte {
            all |= table[usize::from(rest as u8)];
            rest >>= 8;
        }
        all
    }

    #[inline(always)]
    pub(super) fn launch_points(&self, prey: Bitboard, open: Bitboard) -> Bitboard {
        self.union_over_triples(
            #[inline(always)]
            |middles, from, to| (prey.0 & middles & open.0.rotate_right(to)).rotate_left(from),
        )
    }

    #[inline(always)]
    pub(super) fn exposed_points(&self, hunters: Bitboard, open: Bitboard) -> Bitboard {
        self.union_over_triples(
            #[inline(always)]
            |middles, from, to| middles & hunters.0.rotate_right(from) & open.0.rotate_right(to),
        )
    }

    /// Calls `sites` with each group's middles and the rotations to its ends, both ways round.
    #[inline(always)]
    fn union_over_triples(&self, sites: impl Fn(u64, u32, u32) -> u64) -> Bitboard {
        let mut unions = [0; LANES];
        for TripleGroups { middles, ends } in &self.triples {
            for (lane, union) in unions.iter_mut().enumerate() {
                let (a, b) = (ends[0][lane] as u32, ends[1][lane] as u32);
                *union |= sites(middles[lane], a, b) | sites(middles[lane], b, a);
            }
        }
        Bitboard(unions[0] | unions[1] | unions[2] | unions[3])
    }

    #[inline(always)]
    pub(super) fn jump_landings(&self, from: Site, prey: Bitboard, open: Bitboard) -> Bitboard {
        let mut landings = Bitboard::EMPTY;
        for over in self.jumpable[from.index()] & prey {
            landings |= Bitboard::of(self.third[from.index()][over.index()]);
        }
        landings & open
    }
}
