//! Reduces sets of points by the board's symmetries, and ranks them.
//!
//! A set's *key* has a bit for each point: the inner points first, then the *rim*. That is up to
//! sixteen points that the symmetries only exchange among themselves: on the 5x5 board, its edge. The
//! images of a set that have the least rim are *canonical*, and only those are stored. Comparing rims
//! alone stores a few percent more than symmetry demands, and takes one look-up.

use std::cmp::Reverse;

use super::mask::{MAX_MEN, bits};
use crate::board::{Bitboard, Board, Site};

const MAX_RIM_POINTS: u32 = 16;
const RIM_SETS: usize = 1 << MAX_RIM_POINTS;

/// A set of points, a bit for each: the inner points in text order, then the rim's.
pub(super) type LayoutKey = u64;

/// One for each symmetry, the identity first. Those past the board's last mean nothing.
pub(super) type Images<T> = [T; 8];

/// What the indexes of all numbers of men share.
pub(super) struct Symmetries {
    pub board: Board,
    /// By bit of a key.
    sites: Vec<Site>,
    pub symmetry_count: usize,
    /// By site: the key of each image.
    images: [Images<LayoutKey>; 64],
    /// The same by symmetry and site, as the number of that key's one bit.
    pub bit_numbers: Images<[u8; 64]>,
    pub inner: Subsets,
    /// By rim: the number of its least image, and a bit for each symmetry that gives it.
    rims: Box<[(u16, u8); RIM_SETS]>,
    /// The least images in order, each with the number of different images it has.
    pub least_rims: Vec<(u16, u8)>,
}

impl Symmetries {
    pub fn new(board: Board) -> Symmetries {
        let (rim, symmetries) = (rim_of(board), board.symmetries());
        let sites: Vec<Site> = (board.sites() ^ rim).into_iter().chain(rim).collect();
        let (mut images, mut bit_numbers) = ([[0; 8]; 64], [[0; 64]; 8]);
        for (index, &symmetry) in symmetries.iter().enumerate() {
            for site in board.sites() {
                let image = board.image(symmetry, site);
                let bit = sites.iter().take_while(|&&other| other != image).count();
                images[site.index()][index] = 1 << bit;
                bit_numbers[index][site.index()] = bit as u8;
            }
        }
        let mut all = Symmetries {
            board,
            symmetry_count: symmetries.len(),
            inner: Subsets::new(sites.len() as u32 - rim.len()),
            sites,
            images,
            bit_numbers,
            rims: vec![(0, 0); RIM_SETS].try_into().expect("the length is right"),
            least_rims: Vec::new(),
        };
        (0..1 << rim.len()).for_each(|rim| all.classify(rim));
        all
    }

    /// Rims come in rising order, so the least image of one has been met, or is itself.
    fn classify(&mut self, rim: usize) {
        let (inner, symmetry_count) = (self.inner.items, self.symmetry_count);
        let images = self.images_of(self.sites((rim as LayoutKey) << inner));
        let images = &images.map(|image| (image >> inner) as usize)[..symmetry_count];
        let least = images.iter().fold(rim, |least, &image| least.min(image));
        let gives_least = |(index, &image): (usize, &usize)| u8::from(image == least) << index;
        let symmetries: u8 = images.iter().enumerate().map(gives_least).sum();
        if least == rim {
            self.rims[rim].0 = self.least_rims.len() as u16;
            self.least_rims
                .push((rim as u16, symmetry_count as u8 / symmetries.count_ones() as u8));
        }
        self.rims[rim] = (self.rims[least].0, symmetries);
    }

    /// The sites of `key`, lowest bit first.
    #[inline(always)]
    pub fn sites(&self, key: LayoutKey) -> impl Iterator<Item = Site> {
        bits(key).map(|bit| self.sites[bit])
    }

    /// The key of the image of `site` under the symmetry with that index.
    #[inline(always)]
    pub fn key_bit(&self, symmetry: usize, site: Site) -> LayoutKey {
        self.images[site.index()][symmetry % 8]
    }

    #[inline(always)]
    pub fn images_of(&self, sites: impl IntoIterator<Item = Site>) -> Images<LayoutKey> {
        let mut images = [0; 8];
        for site in sites {
            for (image, key_bit) in images.iter_mut().zip(self.images[site.index()]) {
                *image ^= key_bit;
            }
        }
        images
    }

    /// The number of the least image of a set's rim, and a bit for each symmetry that gives it.
    #[inline(always)]
    pub fn least_rim(&self, key: LayoutKey) -> (u16, u8) {
        self.rims[(key >> self.inner.items) as usize % RIM_SETS]
    }

    /// The index of a symmetry that turns `key` into a canonical set.
    #[inline(always)]
    pub fn first_to_canonical(&self, key: LayoutKey) -> usize {
        self.least_rim(key).1.trailing_zeros() as usize % 8
    }

    /// All that do: a layout with a symmetric rim has several canonical images.
    #[inline(always)]
    pub fn all_to_canonical(&self, key: LayoutKey) -> impl Iterator<Item = usize> + use<> {
        bits(self.least_rim(key).1.into()).map(|index| index % 8)
    }
}

/// Whole orbits while they fit: the largest first, then the farthest from the centre, then in text order.
fn rim_of(board: Board) -> Bitboard {
    let (symmetries, [low, high]) = (board.symmetries(), board.corners());
    let orbit =
        |site| symmetries.iter().map(|&symmetry| board.image(symmetry, site)).collect::<Bitboard>();
    let remoteness = |site| {
        let point = board.point(site);
        let files = (2 * point.file()).abs_diff(low.file() + high.file());
        let ranks = (2 * point.rank()).abs_diff(low.rank() + high.rank());
        u32::from(files).pow(2) + u32::from(ranks).pow(2)
    };
    let mut sites: Vec<Site> = board.sites().into_iter().collect();
    sites.sort_by_key(|&site| Reverse((orbit(site).len(), remoteness(site))));
    sites.into_iter().fold(Bitboard::EMPTY, |rim, site| {
        let wider = rim | orbit(site);
        if wider.len() <= MAX_RIM_POINTS { wider } else { rim }
    })
}

const PIECE_BITS: u32 = 9;
const PIECES: usize = 1 << PIECE_BITS;

static BINOMIALS: [[u64; MAX_MEN as usize + 1]; 65] = {
    let (mut table, mut items) = ([[0; MAX_MEN as usize + 1]; 65], 0);
    while items <= 64 {
        table[items][0] = 1;
        let mut chosen = 1;
        while items > 0 && chosen <= MAX_MEN as usize {
            table[items][chosen] = table[items - 1][chosen - 1] + table[items - 1][chosen];
            chosen += 1;
        }
        items += 1;
    }
    table
};

/// Zero for more than [`MAX_MEN`] chosen.
#[inline(always)]
pub(super) fn binomial(items: u32, chosen: u32) -> u64 {
    BINOMIALS[items as usize].get(chosen as usize).copied().unwrap_or(0)
}

/// The sets of some number of items. Ranks must fit 32 bits.
pub(super) struct Subsets {
    pub items: u32,
    /// What the lowest piece of a set adds to its rank.
    lowest: [u32; PIECES],
    /// The same for each higher piece, by the number of members below it.
    higher: Vec<[[u32; PIECES]; MAX_MEN as usize + 1]>,
}

impl Subsets {
    pub fn new(items: u32) -> Subsets {
        let table = |first: u32, below: u32| {
            std::array::from_fn(|piece| {
                let term = |(size, bit)| binomial((first + bit as u32).min(64), size);
                (below + 1..).zip(bits(piece as u64)).map(term).sum::<u64>() as u32
            })
        };
        let firsts = (PIECE_BITS..items).step_by(PIECE_BITS as usize);
        let higher = firsts.map(|first| std::array::from_fn(|below| table(first, below as u32)));
        Subsets { items, lowest: table(0, 0), higher: higher.collect() }
    }

    #[inline(always)]
    pub fn rank(&self, mut set: u64) -> u32 {
        let (mut rank, mut below) = (self.lowest[set as usize % PIECES], 0);
        for table in &self.higher {
            below += (set as usize % PIECES).count_ones() as usize;
            set >>= PIECE_BITS;
            rank += table[below][set as usize % PIECES];
        }
        rank
    }

    /// The set of `size` members that has this rank.
    #[inline(always)]
    pub fn set(&self, mut size: u32, rank: u32) -> u64 {
        let (mut set, mut rank) = (0, u64::from(rank));
        for item in (0..self.items).rev() {
            let without = binomial(item, size);
            let is_member = rank >= without;
            set |= u64::from(is_member) << item;
            rank -= without * u64::from(is_member);
            size -= u32::from(is_member);
        }
        set
    }
}

#[test]
fn ranks_count_the_sets_in_rising_order() {
    let subsets = Subsets::new(20);
    let mut counts = [0; 21];
    for set in 0..1_u64 << 20 {
        let count = &mut counts[set.count_ones() as usize];
        assert_eq!((subsets.rank(set), subsets.set(set.count_ones(), *count)), (*count, set));
        *count += 1;
    }
}
