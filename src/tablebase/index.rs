//! Numbers the positions with a given number of men.
//!
//! A position is a *layout*, the set of occupied points, and a *colouring*, one bit for each of them
//! that is set where the man is the mover's. Symmetry is applied to layouts.
//!
//! Every colouring of a layout has the same empty points, so a step or jump is found once, and the
//! colourings that allow it are a few operations on masks. A *chunk*, the unit in which tables are
//! stored, is one layout with up to 1,024 of its colourings.

use std::sync::Arc;

use super::mask::{MASK_BITS, MASK_MEN, MAX_MEN, Mask, bits};
use super::symmetry::{LayoutKey, Symmetries, binomial};
use crate::board::{Bitboard, Board, Site};
use crate::rules::{Side, State};

/// Chunks are numbered in 32 bits, which is over two million million positions of ten men or more.
const MAX_CHUNKS: u64 = 1 << 31;

/// The most men that tables on a board can have. A full board needs none, since no man can move.
pub(super) fn max_men(board: Board) -> u32 {
    let points = board.sites().len();
    // Symmetry is left out, so that the limit is known without any index.
    let fits = |&men: &u32| binomial(points, men) << men.saturating_sub(MASK_MEN) < MAX_CHUNKS;
    (1..=MAX_MEN.min(points - 1)).take_while(fits).count() as u32
}

/// The canonical layouts of one number of men, in rising order.
#[derive(Clone)]
pub(super) struct Index {
    pub men: u32,
    pub symmetries: Arc<Symmetries>,
    /// For each least rim the number of its first layout; last, the count of all.
    first_layouts: Arc<[u32]>,
}

/// A canonical layout, and the symmetry that turns the board into it.
#[derive(Clone, Copy)]
pub(super) struct Canonical {
    pub number: usize,
    pub key: LayoutKey,
    pub symmetry: usize,
}

impl Index {
    /// From one man up to `men`, which is at most [`max_men`].
    pub fn up_to(board: Board, men: u32) -> Vec<Index> {
        let symmetries = std::cell::LazyCell::new(|| Arc::new(Symmetries::new(board)));
        (1..=men).map(|men| Index::new(Arc::clone(&symmetries), men)).collect()
    }

    fn new(symmetries: Arc<Symmetries>, men: u32) -> Index {
        let (mut first_layouts, mut count) = (vec![0], 0);
        for &(rim, _) in &symmetries.least_rims {
            let inner_men = men.checked_sub(rim.count_ones());
            count += inner_men.map_or(0, |men| binomial(symmetries.inner.items, men) as u32);
            first_layouts.push(count);
        }
        Index { men, symmetries, first_layouts: first_layouts.into() }
    }

    pub fn layout_count(&self) -> usize {
        self.first_layouts[self.first_layouts.len() - 1] as usize
    }

    /// The key of a layout, and the number of placements that each of its positions stands for.
    #[inline(always)]
    pub fn key(&self, number: usize) -> (LayoutKey, u8) {
        let rim_number = self.first_layouts.partition_point(|&first| first as usize <= number) - 1;
        let ((rim, images), inner) =
            (self.symmetries.least_rims[rim_number], &self.symmetries.inner);
        let rank = number as u32 - self.first_layouts[rim_number];
        (LayoutKey::from(rim) << inner.items | inner.set(self.men - rim.count_ones(), rank), images)
    }

    /// The number of a canonical layout.
    #[inline(always)]
    pub fn number(&self, layout: LayoutKey) -> usize {
        self.number_with_rim(layout, layout)
    }

    /// The same, given any `image` of it. That spares a look-up if its rim was just looked up.
    #[inline(always)]
    fn number_with_rim(&self, layout: LayoutKey, image: LayoutKey) -> usize {
        let (rim_number, inner) = (self.symmetries.least_rim(image).0, &self.symmetries.inner);
        let rank = inner.rank(layout & ((1 << inner.items) - 1));
        (self.first_layouts[usize::from(rim_number)] + rank) as usize
    }

    /// The canonical form of some points, given their `image` under each symmetry.
    #[inline(always)]
    pub fn canonical(&self, image: impl Fn(usize) -> LayoutKey) -> Canonical {
        let unturned = image(0);
        let symmetry = self.symmetries.first_to_canonical(unturned);
        let key = image(symmetry);
        Canonical { number: self.number_with_rim(key, unturned), key, symmetry }
    }

    /// The layout's number and the colouring of a position with this index's number of men.
    pub fn locate(&self, us: Bitboard, them: Bitboard) -> (usize, u32) {
        let images = self.symmetries.images_of(us | them);
        let Canonical { number, key, symmetry } = self.canonical(|symmetry| images[symmetry]);
        let bit = |man| colour_bit(key, self.symmetries.key_bit(symmetry, man));
        (number, us.into_iter().map(bit).sum())
    }
}

/// The place of the man with this `key_bit` among those of a layout.
#[inline(always)]
pub(super) fn place_of(layout: LayoutKey, key_bit: LayoutKey) -> u8 {
    (layout & key_bit.wrapping_sub(1)).count_ones() as u8
}

/// The bit of a colouring that belongs to `key_bit`.
#[inline(always)]
pub(super) fn colour_bit(layout: LayoutKey, key_bit: LayoutKey) -> u32 {
    1 << place_of(layout, key_bit)
}

/// For each of the men that vary, the colourings in which it is the mover's; then none, and all.
static COLUMNS: [Mask; MASK_MEN as usize + 2] = {
    let mut columns = [Mask::FULL; MASK_MEN as usize + 2];
    let mut man = 0;
    while man <= MASK_MEN as usize {
        columns[man] = Mask::column(man);
        man += 1;
    }
    columns
};

#[derive(Clone)]
pub(super) struct Layout {
    pub board: Board,
    pub occupied: Bitboard,
    /// Where each man stands, in the order of a colouring's bits.
    pub men: [Site; MAX_MEN as usize],
    /// For each occupied site, its man's place in `men`.
    places: [u8; 64],
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub layout: Layout,
    /// The colouring that the chunk begins at, which fixes the colours of men past the tenth.
    pub first_colouring: u32,
    /// The colourings in which the mover has a capture.
    pub with_capture: Mask,
}

impl Index {
    pub fn chunk_count(&self) -> usize {
        self.layout_count() << self.men.saturating_sub(MASK_MEN)
    }

    /// Chunks that differ only in layout are numbered in a row: they are the most alike.
    #[inline(always)]
    pub fn chunk_number(&self, layout_number: usize, colouring: u32) -> usize {
        (colouring >> MASK_MEN) as usize * self.layout_count() + layout_number
    }

    /// The number of a chunk's layout, and its first colouring.
    #[inline(always)]
    pub fn chunk_start(&self, number: usize) -> (usize, u32) {
        (number % self.layout_count(), ((number / self.layout_count()) as u32) << MASK_MEN)
    }

    /// The colourings that a chunk has: all, given ten men or more.
    #[inline(always)]
    pub fn colourings(&self) -> Mask {
        if self.men >= MASK_MEN { Mask::FULL } else { Mask::first(1 << self.men) }
    }

    #[inline(always)]
    pub fn layout(&self, number: usize) -> Layout {
        self.layout_on(self.key(number).0)
    }

    #[inline(always)]
    pub fn layout_on(&self, key: LayoutKey) -> Layout {
        let mut layout = Layout {
            board: self.symmetries.board,
            occupied: Bitboard::EMPTY,
            men: [Site::NOWHERE; MAX_MEN as usize],
            places: [0; 64],
        };
        for (place, site) in self.symmetries.sites(key).enumerate() {
            layout.men[place] = site;
            layout.places[site.index()] = place as u8;
            layout.occupied |= Bitboard::of(site);
        }
        layout
    }

    #[inline(always)]
    pub fn chunk(&self, number: usize) -> Chunk {
        let (layout_number, first_colouring) = self.chunk_start(number);
        let layout = self.layout(layout_number);
        Chunk { with_capture: layout.with_capture(first_colouring), layout, first_colouring }
    }
}

impl Layout {
    #[inline(always)]
    pub fn men(&self) -> &[Site] {
        &self.men[..self.occupied.len() as usize]
    }

    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        self.board.sites() ^ self.occupied
    }

    #[inline(always)]
    pub fn place(&self, man: Site) -> usize {
        usize::from(self.places[man.index()])
    }

    /// The colourings of a chunk in which the man on an occupied site is the mover's.
    #[inline(always)]
    pub fn ours(&self, man: Site, first_colouring: u32) -> Mask {
        let place = self.place(man);
        let fixed = MASK_MEN as usize + (first_colouring >> place & 1) as usize;
        COLUMNS[if place < MASK_MEN as usize { place } else { fixed }]
    }

    /// The men that could jump in some colouring.
    #[inline(always)]
    pub fn possible_jumpers(&self) -> Bitboard {
        self.occupied & self.board.launch_points(self.occupied, self.empty())
    }

    /// The men that one could jump, were they of the other side.
    #[inline(always)]
    pub fn prey(&self, man: Site) -> impl Iterator<Item = Site> {
        let landings = self.board.jump_landings(man, self.occupied, self.empty());
        landings.into_iter().map(move |landing| self.board.between(man, landing))
    }

    /// The colourings of a chunk in which a man is the mover's, and some of its `prey` is not.
    #[inline(always)]
    pub fn with_jump(
        &self,
        man: Site,
        prey: impl IntoIterator<Item = Site>,
        first_colouring: u32,
    ) -> Mask {
        let mut all_friends = Mask::FULL;
        for prey in prey {
            all_friends &= self.ours(prey, first_colouring);
        }
        self.ours(man, first_colouring) & !all_friends
    }

    /// The colourings of a chunk in which the mover has a capture.
    #[inline(always)]
    pub fn with_capture(&self, first_colouring: u32) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.possible_jumpers() {
            mask |= self.with_jump(man, self.prey(man), first_colouring);
        }
        mask
    }
}

impl Layout {
    /// The men with an empty neighbour.
    #[inline(always)]
    pub fn mobile_men(&self) -> Bitboard {
        self.occupied & self.board.neighbours(self.empty())
    }

    #[inline(always)]
    pub fn step_targets(&self, man: Site) -> Bitboard {
        self.board.neighbours_of(man) & self.empty()
    }

    /// The colourings of a chunk in which the mover has a step.
    #[inline(always)]
    pub fn with_step(&self, first_colouring: u32) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.mobile_men() {
            mask |= self.ours(man, first_colouring);
        }
        mask
    }

    /// The mover's men in a colouring, and the others.
    pub fn sides(&self, colouring: u32) -> (Bitboard, Bitboard) {
        let us: Bitboard = bits(colouring.into()).map(|place| self.men()[place]).collect();
        (us, self.occupied ^ us)
    }

    /// The same with White to move.
    pub fn state(&self, colouring: u32) -> State {
        let (us, them) = self.sides(colouring);
        State::unmarked(us, them, Side::White)
    }
}

impl Index {
    pub fn position_count(&self) -> u64 {
        (self.layout_count() as u64) << self.men
    }

    /// The words that a layout takes, at a bit for each colouring.
    #[inline(always)]
    pub fn layout_words(&self) -> usize {
        1 << self.men.saturating_sub(6)
    }

    /// The key of the next layout, unless it has another rim.
    #[inline(always)]
    pub fn next_key(&self, key: LayoutKey) -> Option<LayoutKey> {
        let inner_bits = (1 << self.symmetries.inner.items) - 1;
        let inner = std::num::NonZero::new(key & inner_bits)?;
        // Gosper's way to the next number with as many bits.
        let carried = inner.get() + (1 << inner.trailing_zeros());
        let next = carried | (carried ^ inner.get()) >> 2 >> inner.trailing_zeros();
        (next <= inner_bits).then_some(key & !inner_bits | next)
    }

    /// The first colouring of each chunk of a layout.
    pub fn first_colourings(&self) -> impl Iterator<Item = u32> + use<> {
        (0..1 << self.men).step_by(MASK_BITS)
    }
}
