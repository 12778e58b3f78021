//! Numbers the positions with a given number of men.
//!
//! A position is a *layout*, the set of occupied points, and a *colouring*, one bit for each of
//! them that is set where the man is the mover's. Of the eight images of a layout only those with
//! the least rim are kept. Judging by the rim alone keeps about 5% more than symmetry demands, and
//! makes finding a layout's number two small look-ups.

use std::sync::LazyLock;

use crate::board::{Bitboard, Grid, Site, Symmetry};

pub(crate) const MAX_MEN: u32 = 24;

const INNER_SEATS: u32 = 9;
const INNER_MASK: u32 = (1 << INNER_SEATS) - 1;
const RIM_SETS: usize = 1 << 16;

/// A set of points, one bit a seat: the nine inner points in text order, then the rim's sixteen.
pub(super) type Seats = u32;

pub(super) static SEATING: LazyLock<Seating> = LazyLock::new(Seating::new);

/// What all indexes share.
pub(super) struct Seating {
    points: Vec<Site>,
    /// By symmetry and point: the seat of its image. [`Site::NOWHERE`] has none.
    images: [[Seats; 64]; 8],
    /// By rim: the number of its least image, and a bit for each symmetry that gives it.
    rims: Box<[(u16, u8); RIM_SETS]>,
    /// The least images in order, each with the number of different images it has.
    least_rims: Vec<(u16, u8)>,
    /// By number of men, the sets of inner seats in order; and each set's place in its list.
    inner_sets: [Vec<u16>; INNER_SEATS as usize + 1],
    inner_ranks: [u8; 1 << INNER_SEATS],
}

impl Seating {
    fn new() -> Seating {
        let on_rim = |point: &Site| !Grid::SMALL.inland().contains(*point);
        let mut points: Vec<Site> = Grid::SMALL.points.into_iter().collect();
        points.sort_by_key(on_rim);
        let mut seating = Seating {
            points,
            images: [[0; 64]; 8],
            rims: vec![(0, 0); RIM_SETS].try_into().expect("the length is right"),
            least_rims: Vec::new(),
            inner_sets: Default::default(),
            inner_ranks: [0; 1 << INNER_SEATS],
        };
        for (symmetry, images) in Symmetry::all().zip(&mut seating.images) {
            for (seat, &point) in seating.points.iter().enumerate() {
                images[symmetry.inverse().point(Grid::SMALL, point).index()] = 1 << seat;
            }
        }
        for inner in 0..=INNER_MASK as u16 {
            let list = &mut seating.inner_sets[inner.count_ones() as usize];
            seating.inner_ranks[usize::from(inner)] = list.len() as u8;
            list.push(inner);
        }
        (0..=u16::MAX).for_each(|rim| seating.classify(rim));
        seating
    }

    /// Rims come in rising order, so one not yet met is the least of its images.
    fn classify(&mut self, rim: u16) {
        if self.rims[usize::from(rim)].1 != 0 {
            return;
        }
        for symmetry in Symmetry::all() {
            let image = self
                .seats(symmetry.inverse().index(), self.points(Seats::from(rim) << INNER_SEATS));
            let (number, symmetries) = &mut self.rims[(image >> INNER_SEATS) as usize];
            *number = self.least_rims.len() as u16;
            *symmetries |= 1 << symmetry.index();
        }
        self.least_rims.push((rim, 8 / self.rims[usize::from(rim)].1.count_ones() as u8));
    }

    /// The points of `seats`, in seat order.
    #[inline(always)]
    pub fn points(&self, seats: Seats) -> impl Iterator<Item = Site> {
        Bitboard(seats.into()).into_iter().map(|seat| self.points[seat.index()])
    }

    /// The seat of the image of `point` under the symmetry with that index; 0 is the identity.
    #[inline(always)]
    pub fn seat(&self, symmetry: usize, point: Site) -> Seats {
        self.images[symmetry % 8][point.index()]
    }

    #[inline(always)]
    pub fn seats(&self, symmetry: usize, points: impl IntoIterator<Item = Site>) -> Seats {
        let mut seats = 0;
        for point in points {
            seats ^= self.seat(symmetry, point);
        }
        seats
    }

    /// The indexes of the symmetries that turn `layout` into one that is kept.
    #[inline(always)]
    pub fn symmetries(&self, layout: Seats) -> impl Iterator<Item = usize> + use<> {
        Bitboard(self.rim(layout).1.into()).into_iter().map(Site::index)
    }

    #[inline(always)]
    pub fn first_symmetry(&self, layout: Seats) -> usize {
        self.rim(layout).1.trailing_zeros() as usize
    }

    #[inline(always)]
    fn rim(&self, layout: Seats) -> (u16, u8) {
        self.rims[(layout >> INNER_SEATS) as usize % RIM_SETS]
    }

    fn inner_sets(&self, rim: u16, men: u32) -> &[u16] {
        let inner_men = men.checked_sub(rim.count_ones());
        inner_men.and_then(|men| self.inner_sets.get(men as usize)).map_or(&[], Vec::as_slice)
    }
}

/// The layouts of one number of men, ordered by rim and then by inner seats.
pub(super) struct Index {
    pub men: u32,
    pub seating: &'static Seating,
    /// For each least rim the number of its first layout; last, the count of all.
    first_layouts: Vec<u32>,
}

impl Index {
    pub fn new(men: u32) -> Index {
        let seating = &*SEATING;
        let mut first_layouts = vec![0];
        let mut count = 0;
        for &(rim, _) in &seating.least_rims {
            count += seating.inner_sets(rim, men).len() as u32;
            first_layouts.push(count);
        }
        Index { men, seating, first_layouts }
    }

    pub fn layout_count(&self) -> usize {
        self.first_layouts[self.first_layouts.len() - 1] as usize
    }

    pub fn position_count(&self) -> u64 {
        (self.layout_count() as u64) << self.men
    }

    /// The seats of a layout, and the number of placements that each of its positions stands for.
    pub fn layout(&self, number: usize) -> (Seats, u8) {
        let rim_number = self.first_layouts.partition_point(|&first| first as usize <= number) - 1;
        let (rim, images) = self.seating.least_rims[rim_number];
        let inner = self.seating.inner_sets(rim, self.men)
            [number - self.first_layouts[rim_number] as usize];
        (Seats::from(rim) << INNER_SEATS | Seats::from(inner), images)
    }

    /// The number of a layout that is kept.
    #[inline(always)]
    pub fn number(&self, layout: Seats) -> usize {
        let first = self.first_layouts[usize::from(self.seating.rim(layout).0)];
        first as usize + usize::from(self.seating.inner_ranks[(layout & INNER_MASK) as usize])
    }

    /// The layout's number and the colouring of a position with this index's number of men.
    pub fn locate(&self, us: Bitboard, them: Bitboard) -> (usize, u32) {
        let seating = self.seating;
        let symmetry = seating.first_symmetry(seating.seats(0, us | them));
        let layout = seating.seats(symmetry, us | them);
        let bits = us.into_iter().map(|man| colour_bit(layout, seating.seat(symmetry, man)));
        (self.number(layout), bits.sum())
    }
}

/// The bit of a colouring that belongs to `seat`; none for no seat.
#[inline(always)]
pub(super) fn colour_bit(layout: Seats, seat: Seats) -> u32 {
    u32::from(seat != 0) << (layout & seat.wrapping_sub(1)).count_ones()
}
