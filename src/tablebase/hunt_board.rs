//! A board as a hunt's tables number its points, with all its symmetries.
//!
//! A set's key has a bit for each point: the inner points first, then the *rim*. That is up to twelve
//! points that the symmetries only exchange among themselves. Those with the fewest neighbours are
//! taken, since a turn that touches the rim costs the solver the most.

use super::mask::bits;
use super::symmetry::{LayoutKey, Subsets};
use crate::board::{Bitboard, Board, Site};
use crate::rules::mix;

/// Any number of men stand on so many in at most 924 ways, which a mask holds.
pub(super) const MAX_HUNT_RIM: u32 = 12;
/// A hexagon's. A board with more has only those of its rectangle used.
const MAX_SYMMETRIES: usize = 12;

pub(super) struct HuntBoard {
    /// By bit of a key.
    sites: Vec<Site>,
    pub neighbours: Vec<LayoutKey>,
    /// The bits of the point jumped over and of the landing.
    pub jumps: Vec<Vec<[usize; 2]>>,
    /// By symmetry, the identity first: the image of each byte of a key.
    images: Vec<Vec<[LayoutKey; 256]>>,
    pub inner: Subsets,
    pub rim: Subsets,
}

impl HuntBoard {
    pub fn new(board: Board) -> HuntBoard {
        let symmetries = symmetries_of(board);
        let mut sites: Vec<Site> = board.sites().into_iter().collect();
        sites.sort_by_key(|&site| neighbours(board, site).len());
        let rim = sites.into_iter().fold(Bitboard::EMPTY, |rim, site| {
            let wider = rim | symmetries.iter().map(|images| images[site.index()]).collect();
            if wider.len() <= MAX_HUNT_RIM { wider } else { rim }
        });
        let sites: Vec<Site> = (board.sites() ^ rim).into_iter().chain(rim).collect();
        let bit = |site| sites.iter().take_while(|&&other| other != site).count();
        let key = |site| 1 << bit(site);
        let jumps = |&from: &Site| {
            let jump = |to| [bit(board.between(from, to)), bit(to)];
            landings(board, from).into_iter().map(jump).collect()
        };
        let images = |images: &SiteImages| {
            let by_byte = |sites: &[Site]| {
                let keys = Vec::from_iter(sites.iter().map(|site| key(images[site.index()])));
                std::array::from_fn(|byte| bits(byte as u64).flat_map(|bit| keys.get(bit)).sum())
            };
            sites.chunks(8).map(by_byte).collect()
        };
        let neighbours = |&site: &Site| neighbours(board, site).into_iter().map(key).sum();
        HuntBoard {
            neighbours: sites.iter().map(neighbours).collect(),
            jumps: sites.iter().map(jumps).collect(),
            images: symmetries.iter().map(images).collect(),
            inner: Subsets::new(sites.len() as u32 - rim.len()),
            rim: Subsets::new(rim.len()),
            sites,
        }
    }

    pub fn points(&self) -> u32 {
        self.sites.len() as u32
    }

    pub fn symmetry_count(&self) -> usize {
        self.images.len()
    }

    pub fn key(&self, men: Bitboard) -> LayoutKey {
        self.sites.iter().rev().fold(0, |key, &site| key << 1 | u64::from(men.contains(site)))
    }

    pub fn men(&self, key: LayoutKey) -> Bitboard {
        bits(key).map(|bit| self.sites[bit]).collect()
    }

    /// The inner points of a set, and those of the rim, each from bit 0.
    #[inline(always)]
    pub fn split(&self, key: LayoutKey) -> [LayoutKey; 2] {
        [key & ((1 << self.inner.items) - 1), key >> self.inner.items]
    }

    #[inline(always)]
    pub fn image(&self, symmetry: usize, key: LayoutKey) -> LayoutKey {
        if symmetry == 0 {
            return key;
        }
        let bytes = self.images[symmetry].iter().zip(key.to_le_bytes());
        bytes.fold(0, |image, (images, byte)| image | images[usize::from(byte)])
    }

    /// The least image of a set, and the first symmetry that gives it.
    pub fn canonical(&self, key: LayoutKey) -> (LayoutKey, usize) {
        let image = |symmetry| (self.image(symmetry, key), symmetry);
        (1..self.symmetry_count()).map(image).fold((key, 0), Ord::min)
    }
}

/// Closes up a set over some points that are not in it.
#[inline(always)]
pub(super) fn without(mut set: LayoutKey, mut points: LayoutKey) -> LayoutKey {
    while points != 0 {
        let below = (points - 1) & !points;
        (set, points) = (set & below | set >> 1 & !below, (points & (points - 1)) >> 1);
    }
    set
}

/// The reverse of [`without`].
#[inline(always)]
pub(super) fn around(set: LayoutKey, points: LayoutKey) -> LayoutKey {
    bits(points).fold(set, |set, point| set + (set >> point << point))
}

/// The sets with as many members as `first`, from it up. The caller knows how many there are.
#[inline(always)]
pub(super) fn sets_from(first: LayoutKey) -> impl Iterator<Item = LayoutKey> {
    // Gosper's way to the next number with as many bits.
    std::iter::successors(Some(first), |&set| {
        let carried = set.checked_add(1_u64.checked_shl(set.trailing_zeros())?)?;
        Some(carried | (carried ^ set) >> 2 >> set.trailing_zeros())
    })
}

/// By site, its image.
type SiteImages = [Site; 64];

fn neighbours(board: Board, site: Site) -> Bitboard {
    board.neighbours_of(site) & board.sites()
}

fn landings(board: Board, site: Site) -> Bitboard {
    board.jump_landings(site, board.sites(), board.sites())
}

/// The permutations that keep every step and jump, the identity first. The names of the points hide
/// some: a triangle's apex may have no middle file to stand on.
fn symmetries_of(board: Board) -> Vec<SiteImages> {
    let mut search = SymmetrySearch { board, kinds: kinds(board), found: Vec::new() };
    search.extend(Bitboard::EMPTY, Bitboard::EMPTY, &mut [Site::NOWHERE; 64]);
    if search.found.len() > MAX_SYMMETRIES {
        let images = |symmetry| {
            let mut images = [Site::NOWHERE; 64];
            for site in board.sites() {
                images[site.index()] = board.image(symmetry, site);
            }
            images
        };
        return board.symmetries().into_iter().map(images).collect();
    }
    search.found.retain(|images| {
        let image = |site: Site| images[site.index()];
        let keeps =
            |from, to| image(board.between(from, to)) == board.between(image(from), image(to));
        board
            .sites()
            .into_iter()
            .all(|from| landings(board, from).into_iter().all(|to| keeps(from, to)))
    });
    search.found.sort_by_key(|images| images.map(|site| site.index()));
    search.found
}

/// By site, a hash of its surroundings that its images share: colour refinement.
fn kinds(board: Board) -> [u64; 64] {
    board.sites().into_iter().fold([0; 64], |before, _| {
        let sum = |sites: Bitboard| {
            sites
                .into_iter()
                .fold(0, |sum: u64, site| sum.wrapping_add(mix(before[site.index()], 0)))
        };
        let mut kinds = before;
        for site in board.sites() {
            kinds[site.index()] = mix(sum(neighbours(board, site)), sum(landings(board, site)));
        }
        kinds
    })
}

struct SymmetrySearch {
    board: Board,
    kinds: [u64; 64],
    found: Vec<SiteImages>,
}

impl SymmetrySearch {
    /// The sites that are `done` have the `images` that are `taken`.
    fn extend(&mut self, done: Bitboard, taken: Bitboard, images: &mut SiteImages) {
        let (board, rest) = (self.board, self.board.sites() ^ done);
        let Some(site) = (rest & board.neighbours(done)).into_iter().chain(rest).next() else {
            return self.found.push(*images);
        };
        let wanted = [neighbours, landings].map(|linked| {
            (linked(board, site) & done).into_iter().map(|site| images[site.index()]).collect()
        });
        for image in board.sites() ^ taken {
            if self.found.len() <= MAX_SYMMETRIES
                && self.kinds[image.index()] == self.kinds[site.index()]
                && [neighbours(board, image) & taken, landings(board, image) & taken] == wanted
            {
                images[site.index()] = image;
                self.extend(done | Bitboard::of(site), taken | Bitboard::of(image), images);
            }
        }
    }
}

#[test]
fn a_board_has_the_symmetries_that_its_names_hide() {
    use crate::rules::{RuleSet, Variant::*};

    let count = |variant| symmetries_of(RuleSet::from(variant).rules().board).len();
    assert_eq!([BaghChal, Adugo, AaduPuliAttam, Pretwa].map(count), [8, 2, 2, 12]);
}
