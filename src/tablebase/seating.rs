//! The order in which tables number a board's points, and what its symmetries do to them.
//!
//! The *rim* is up to sixteen points that the symmetries only exchange among themselves: on the 5x5
//! board, its edge. Of the images of a set of points only those with the least rim are *kept*.
//! Judging by the rim alone keeps a few percent more than symmetry demands, and takes one look-up.

use std::cmp::Reverse;

use super::mask::bits;
use super::subsets::Subsets;
use crate::board::{Bitboard, Board, Site};

const MAX_RIM_SEATS: u32 = 16;
const RIM_SETS: usize = 1 << MAX_RIM_SEATS;

/// A set of points, one bit a *seat*: the inner points in text order, then the rim's.
pub(super) type Seats = u64;

/// One for each symmetry, the identity first. Those past the board's last mean nothing.
pub(super) type Images<T> = [T; 8];

/// What the indexes of all numbers of men share.
pub(super) struct Seating {
    pub board: Board,
    /// By seat.
    sites: Vec<Site>,
    pub symmetry_count: usize,
    /// By site: the seat of each image.
    images: [Images<Seats>; 64],
    /// The same by symmetry and site, as the seat's number.
    pub seat_numbers: Images<[u8; 64]>,
    pub inner: Subsets,
    /// By rim: the number of its least image, and a bit for each symmetry that gives it.
    rims: Box<[(u16, u8); RIM_SETS]>,
    /// The least images in order, each with the number of different images it has.
    pub least_rims: Vec<(u16, u8)>,
}

impl Seating {
    pub fn new(board: Board) -> Seating {
        let (rim, symmetries) = (rim_of(board), board.symmetries());
        let sites: Vec<Site> = (board.sites() ^ rim).into_iter().chain(rim).collect();
        let (mut images, mut seat_numbers) = ([[0; 8]; 64], [[0; 64]; 8]);
        for (index, &symmetry) in symmetries.iter().enumerate() {
            for site in board.sites() {
                let image = board.image(symmetry, site);
                let seat = sites.iter().take_while(|&&other| other != image).count();
                images[site.index()][index] = 1 << seat;
                seat_numbers[index][site.index()] = seat as u8;
            }
        }
        let mut seating = Seating {
            board,
            symmetry_count: symmetries.len(),
            inner: Subsets::new(sites.len() as u32 - rim.len()),
            sites,
            images,
            seat_numbers,
            rims: vec![(0, 0); RIM_SETS].try_into().expect("the length is right"),
            least_rims: Vec::new(),
        };
        (0..1 << rim.len()).for_each(|rim| seating.classify(rim));
        seating
    }

    /// Rims come in rising order, so the least image of one has been met, or is itself.
    fn classify(&mut self, rim: usize) {
        let (inner, symmetry_count) = (self.inner.items, self.symmetry_count);
        let images = self.images_of(self.sites((rim as Seats) << inner));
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

    /// The sites of `seats`, in seat order.
    #[inline(always)]
    pub fn sites(&self, seats: Seats) -> impl Iterator<Item = Site> {
        bits(seats).map(|seat| self.sites[seat])
    }

    /// The seat of the image of `site` under the symmetry with that index.
    #[inline(always)]
    pub fn seat(&self, symmetry: usize, site: Site) -> Seats {
        self.images[site.index()][symmetry % 8]
    }

    #[inline(always)]
    pub fn images_of(&self, sites: impl IntoIterator<Item = Site>) -> Images<Seats> {
        let mut images = [0; 8];
        for site in sites {
            for (image, seat) in images.iter_mut().zip(self.images[site.index()]) {
                *image ^= seat;
            }
        }
        images
    }

    /// The number of the least image of a set's rim, and a bit for each symmetry that gives it.
    #[inline(always)]
    pub fn least_rim(&self, seats: Seats) -> (u16, u8) {
        self.rims[(seats >> self.inner.items) as usize % RIM_SETS]
    }

    /// The index of a symmetry that turns `seats` into a set that is kept.
    #[inline(always)]
    pub fn first_symmetry(&self, seats: Seats) -> usize {
        self.least_rim(seats).1.trailing_zeros() as usize % 8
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
        if wider.len() <= MAX_RIM_SEATS { wider } else { rim }
    })
}
