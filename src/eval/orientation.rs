//! Turns or mirrors a position before the network looks at it. A network that always sees a position
//! the same way up need learn each pattern once, and not in eight images: that is worth as much as
//! twice the width.

use fearless_simd::i16x8;
use fearless_simd::prelude::*;

use super::slicing::Slicing;
use super::{Inputs, Shape};
use crate::board::{Bitboard, Board, Site, Symmetry};
use crate::rules::{Rules, Side};

const MAX_SYMMETRIES: usize = 8;
/// The men that alone can capture are few, and where they stand matters most.
const HUNTER_PULL: i16 = 8;

/// Picks, of the images that the rules allow, that in which the first plane's men [`lean`] most and
/// the second's least.
pub(crate) struct Orienter {
    /// A table for each of those planes, with a lane for each symmetry. The low bits are left free.
    leans: Vec<[i16; MAX_SYMMETRIES]>,
    /// The number of each lane's symmetry, for those bits. Spare lanes repeat the first ones.
    numbers: [i16; MAX_SYMMETRIES],
    /// A table for each symmetry.
    images: Vec<Bitboard>,
}

impl Orienter {
    pub fn new(rules: Rules) -> Orienter {
        let (board, mut symmetries) = (rules.board, rules.board.symmetries());
        if rules.goes_forward() {
            symmetries.retain(|way| [Symmetry::IDENTITY, Symmetry::MIRROR_FILES].contains(way));
        }
        let numbers: [_; MAX_SYMMETRIES] = std::array::from_fn(|lane| lane % symmetries.len());
        let mut site_images = [[Site::NOWHERE; MAX_SYMMETRIES]; 64];
        let mut site_leans = [[0; MAX_SYMMETRIES]; 64];
        for site in board.sites() {
            site_images[site.index()] = numbers.map(|number| board.image(symmetries[number], site));
            site_leans[site.index()] = site_images[site.index()].map(|image| lean(board, image));
        }
        let slicing = Slicing::of(board);
        let leans = Side::BOTH.into_iter().flat_map(|side| {
            let hunts = rules.may_capture(side) && !rules.may_capture(side.opponent());
            let pull = side.forward() as i16 * if hunts { HUNTER_PULL } else { 1 };
            slicing.table(board, [0_i16; MAX_SYMMETRIES], |sums, site| {
                let term =
                    |lane: usize| MAX_SYMMETRIES as i16 * pull * site_leans[site.index()][lane];
                std::array::from_fn(|lane| sums[lane].wrapping_add(term(lane)))
            })
        });
        let images = (0..symmetries.len()).flat_map(|number| {
            let add = |sites, site: Site| sites | Bitboard::of(site_images[site.index()][number]);
            slicing.table(board, Bitboard::EMPTY, add)
        });
        let numbers = numbers.map(|number| number as i16);
        Orienter { leans: leans.collect(), numbers, images: images.collect() }
    }

    /// Turns the planes that a network of this shape takes. Its counts are the same in every image.
    #[inline(always)]
    pub fn orient<S: Simd>(&self, simd: S, rules: Rules, shape: Shape, inputs: &mut Inputs) {
        let slicing = Slicing::of(rules.board);
        let (leans, entries) = (&self.leans[..2 * slicing.entries()], slicing.entries());
        let mut sums = i16x8::simd_from(simd, self.numbers);
        for plane in 0..2 {
            for slice in 0..slicing.slices {
                let entry = plane * entries + slicing.entry(inputs.planes[plane], slice);
                sums += i16x8::simd_from(simd, leans[entry]);
            }
        }
        let number = sums.reduce_max() as usize % MAX_SYMMETRIES;
        let images = &self.images[number * entries..][..entries];
        for plane in &mut inputs.planes[..Inputs::planes_in_use(rules, shape)] {
            let sites = std::mem::take(plane);
            for slice in 0..slicing.slices {
                *plane |= images[slicing.entry(sites, slice)];
            }
        }
        // A mirror turns a bar on the left into one on the right.
        if rules.goes_forward() && matches!(rules.board, Board::Square(_)) && number > 0 {
            inputs.planes.swap(2, 3);
        }
    }
}

/// How far a site lies from the centre, towards the right and a little up. No line of symmetry runs
/// that way, so few images tie.
fn lean(board: Board, site: Site) -> i16 {
    let ([low, high], point) = (board.corners(), board.point(site));
    let offset = |line: u8, low: u8, high: u8| 2 * i16::from(line) - i16::from(low + high);
    2 * offset(point.file(), low.file(), high.file())
        + offset(point.rank(), low.rank(), high.rank())
}
