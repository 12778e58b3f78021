//! The features that predict a position's symbol, and the order in which a block's symbols are coded.
//! Any change here is a new format.

use crate::board::{Bitboard, Board, Grid, Site};
use crate::rules::Rules;
use crate::tablebase::index::{Chunk, Index};
use crate::tablebase::mask::{MASK_BITS, MASK_MEN, MAX_MEN, Mask};

/// The mover's men, from three fewer than half of all to three more.
pub(super) const LEADS: u16 = 7;
/// A symbol coded earlier: none, 0, 1, 2, or more.
pub(super) const CONTEXTS: u16 = 5;
/// The features of a quiet position that count sets of points. Every board has them.
const SET_FEATURES: usize = 6;
const SMALL: Board = Board::Square(Grid::SMALL);
/// The 5x5 board also has one for each of its files and ranks, and for the two long diagonals.
const LINES: usize = 12;
/// Lines that are images of each other share a feature.
const LINE_FEATURES: [usize; LINES] = [7, 8, 9, 8, 7, 7, 8, 9, 8, 7, 10, 10];

/// The number of values of each feature: one for a position with a capture, then a quiet one's.
const SIZES: [u16; 11] = [
    LEADS * CONTEXTS.pow(3),
    LEADS * CONTEXTS.pow(3),
    LEADS * 8 * 8,
    LEADS * 8 * 8,
    LEADS * 4 * 4 * 4,
    LEADS * 4 * 4 * 4,
    LEADS * 4 * 4 * 4,
    243,
    243,
    243,
    243,
];

/// Where each feature's values begin; last, the count of all.
const STARTS: [u16; SIZES.len() + 1] = {
    let mut starts = [0; SIZES.len() + 1];
    let mut feature = 0;
    while feature < SIZES.len() {
        starts[feature + 1] = starts[feature] + SIZES[feature];
        feature += 1;
    }
    starts
};

pub(super) const FEATURE_COUNT: usize = STARTS[SIZES.len()] as usize;

/// The contexts of the last symbol for the same colouring, then of the last two in this chunk with
/// as many men of the mover.
type Contexts = [u8; 3];

#[inline(always)]
fn has_line_features(board: Board) -> bool {
    board == SMALL
}

#[inline(always)]
fn context(symbol: u8) -> u8 {
    symbol.min(CONTEXTS as u8 - 2) + 1
}

#[inline(always)]
pub(super) fn lead(movers: u32, men: u32) -> u16 {
    (movers + 3).saturating_sub(men / 2).min(u32::from(LEADS) - 1) as u16
}

#[inline(always)]
fn history(lead: u16, [across, last, before]: Contexts) -> u16 {
    ((lead * CONTEXTS + u16::from(across)) * CONTEXTS + u16::from(last)) * CONTEXTS
        + u16::from(before)
}

/// The features of a position in which the mover has a capture.
#[inline(always)]
pub(super) fn capture_features(lead: u16, contexts: Contexts) -> [u16; 1] {
    [STARTS[0] + history(lead, contexts)]
}

/// What some men of one side do to a layout. That of several is the union of each one's.
#[derive(Clone, Copy, Default)]
struct Influence {
    men: Bitboard,
    reach: Bitboard,
    /// Where they could jump a man.
    strikes: Bitboard,
    /// From where they could be jumped.
    launches: Bitboard,
    /// For each line, a digit in base 3 for each of its points: 1 where they have a man.
    lines: [u8; 16],
}

impl Influence {
    /// Only what does not depend on the empty points.
    #[inline(always)]
    fn of(man: Site) -> Influence {
        const POWERS: [u8; 5] = [1, 3, 9, 27, 81];
        static DIGITS: [[u8; 16]; 64] = {
            let (mut digits, mut point) = ([[0; 16]; 64], 0);
            while point < 25 {
                let (file, rank) = (point / 5, point % 5);
                let lines = &mut digits[8 * file + rank];
                lines[file] = POWERS[rank];
                lines[5 + rank] = POWERS[file];
                lines[10] = POWERS[file] * (file == rank) as u8;
                lines[11] = POWERS[file] * (file + rank == 4) as u8;
                point += 1;
            }
            digits
        };
        Influence { men: Bitboard::of(man), lines: DIGITS[man.index()], ..Influence::default() }
    }

    #[inline(always)]
    fn among(self, board: Board, empty: Bitboard) -> Influence {
        let Influence { men, lines, .. } = self;
        let (strikes, launches) =
            (board.exposed_points(men, empty), board.launch_points(men, empty));
        Influence { men, reach: board.neighbours(men), strikes, launches, lines }
    }

    #[inline(always)]
    fn and(mut self, other: &Influence) -> Influence {
        self.men |= other.men;
        self.reach |= other.reach;
        self.strikes |= other.strikes;
        self.launches |= other.launches;
        for line in 0..16 {
            self.lines[line] += other.lines[line];
        }
        self
    }
}

/// Works out the features of a chunk's quiet positions.
pub(in crate::tablebase) struct FeatureExtractor {
    /// The chunk's men and first colouring.
    subject: (Bitboard, u32),
    empty: Bitboard,
    /// By the low five bits of a colouring: the mover's men among them and among the fixed men.
    our_low: [Influence; 32],
    their_low: [Influence; 32],
    /// By the next five bits.
    high: [Influence; 32],
}

impl FeatureExtractor {
    pub fn new() -> FeatureExtractor {
        let blank = [Influence::default(); 32];
        FeatureExtractor {
            subject: (Bitboard::EMPTY, 0),
            empty: Bitboard::EMPTY,
            our_low: blank,
            their_low: blank,
            high: blank,
        }
    }

    /// In place, since moving an extractor costs as much as making one.
    #[inline(always)]
    pub(super) fn turn_to(&mut self, chunk: &Chunk) {
        let subject = (chunk.layout.occupied, chunk.first_colouring);
        if std::mem::replace(&mut self.subject, subject) == subject {
            return;
        }
        let board = chunk.layout.board;
        self.empty = chunk.layout.empty();
        let mut men = [Influence::default(); MASK_MEN as usize];
        let mut fixed = [Influence::default(); 2];
        for (place, &man) in chunk.layout.men().iter().enumerate() {
            let side = &mut fixed[(chunk.first_colouring >> place & 1) as usize];
            match men.get_mut(place) {
                Some(varying) => *varying = Influence::of(man).among(board, self.empty),
                None => *side = side.and(&Influence::of(man)),
            }
        }
        fill_unions(&mut self.our_low, fixed[1].among(board, self.empty), &men[..5]);
        fill_unions(&mut self.their_low, fixed[0].among(board, self.empty), &men[..5]);
        fill_unions(&mut self.high, Influence::default(), &men[5..]);
    }

    /// The features of a position in which the mover has no capture.
    #[inline(always)]
    pub(super) fn quiet(
        &self,
        board: Board,
        colouring: usize,
        lead: u16,
        contexts: Contexts,
    ) -> [u16; SET_FEATURES + LINES] {
        let us = self.our_low[colouring % 32].and(&self.high[colouring / 32 % 32]);
        let them = self.their_low[!colouring % 32].and(&self.high[!colouring / 32 % 32]);
        let (our_steps, their_steps) = (us.reach & self.empty, them.reach & self.empty);
        let (our_safe, their_safe) = (our_steps & !them.strikes, their_steps & !us.strikes);
        let (attacked, attackers) = (us.men & them.strikes, them.men & us.launches);
        let offers = our_steps & them.strikes;
        let mut features = [0; SET_FEATURES + LINES];
        features[..SET_FEATURES].copy_from_slice(&[
            STARTS[1] + history(lead, contexts),
            STARTS[2] + digits(lead, 8, [our_safe, their_safe]),
            STARTS[3] + digits(lead, 8, [our_steps & !them.reach, their_steps & !us.reach]),
            STARTS[4]
                + digits(
                    lead,
                    4,
                    [attacked, attackers, self.empty & us.launches & board.neighbours(attacked)],
                ),
            STARTS[5]
                + digits(
                    lead,
                    4,
                    [our_safe & them.launches, offers & them.launches, their_safe & us.launches],
                ),
            STARTS[6]
                + digits(
                    lead,
                    4,
                    [us.men & !us.reach, them.men & !them.reach, offers & us.strikes],
                ),
        ]);
        for line in 0..LINES {
            features[SET_FEATURES + line] =
                STARTS[LINE_FEATURES[line]] + u16::from(us.lines[line] + 2 * them.lines[line]);
        }
        features
    }
}

/// `base` together with each subset of five men.
#[inline(always)]
fn fill_unions(unions: &mut [Influence; 32], base: Influence, men: &[Influence]) {
    unions[0] = base;
    for (place, man) in men[..5].iter().enumerate() {
        for subset in 0..1 << place {
            unions[subset | 1 << place] = unions[subset].and(man);
        }
    }
}

/// `start`, then the size of each set as a digit that stops at `base - 1`.
#[inline(always)]
fn digits<const N: usize>(start: u16, base: u32, sets: [Bitboard; N]) -> u16 {
    let mut number = u32::from(start);
    for set in sets {
        number = number * base + set.len().min(base - 1);
    }
    number as u16
}

/// Chunks in a block. More would pack tighter, and make a probe unpack more.
pub(in crate::tablebase) const BLOCK_CHUNKS: usize = 4;
/// The distance that symbol 0 stands for. A loser that has a step lasts at least this long.
pub(in crate::tablebase) const SHORTEST_STORED_DISTANCE: u32 = 2;
/// The distance from which a symbol says only that a loser lasts at least so long.
pub(crate) const LONGEST_STORED_DISTANCE: u32 = 236;

/// The positions of a chunk that a file of values holds.
#[inline(always)]
pub(in crate::tablebase) fn held(rules: Rules, index: &Index, chunk: &Chunk) -> Mask {
    if rules.must_capture() { index.colourings() & !chunk.with_capture } else { index.colourings() }
}

/// Visits a block's positions in the order of their symbols. Fitting and reading take this walk, and
/// writing takes it for the positions without a capture.
pub(in crate::tablebase) struct BlockWalk {
    /// By colouring, the context of the last symbol coded for it.
    pub(super) across: [u8; MASK_BITS],
}

impl BlockWalk {
    pub fn new() -> BlockWalk {
        BlockWalk { across: [0; MASK_BITS] }
    }

    /// Calls `code` with the features and colouring of each position in `coded`, quiet ones first.
    /// It returns that position's symbol.
    #[inline(always)]
    pub fn chunk(
        &mut self,
        extractor: &mut FeatureExtractor,
        chunk: &Chunk,
        coded: &Mask,
        mut code: impl FnMut(&[u16], usize) -> u8,
    ) {
        let (across, quiet) = (&mut self.across, *coded & !chunk.with_capture);
        if quiet.any() {
            extractor.turn_to(chunk);
        }
        if has_line_features(chunk.layout.board) {
            BlockWalk::positions(
                across,
                chunk,
                &quiet,
                #[inline(always)]
                |colouring, lead, contexts| {
                    code(&extractor.quiet(SMALL, colouring, lead, contexts), colouring)
                },
            );
        } else {
            BlockWalk::positions(
                across,
                chunk,
                &quiet,
                #[inline(always)]
                |colouring, lead, contexts| {
                    code(
                        &extractor.quiet(chunk.layout.board, colouring, lead, contexts)
                            [..SET_FEATURES],
                        colouring,
                    )
                },
            );
        }
        BlockWalk::positions(
            across,
            chunk,
            &(*coded & chunk.with_capture),
            #[inline(always)]
            |colouring, lead, contexts| code(&capture_features(lead, contexts), colouring),
        );
    }

    #[inline(always)]
    fn positions(
        across: &mut [u8; MASK_BITS],
        chunk: &Chunk,
        coded: &Mask,
        mut code: impl FnMut(usize, u16, Contexts) -> u8,
    ) {
        let (men, mut recent) = (chunk.layout.occupied.len(), [[0; 2]; MAX_MEN as usize + 1]);
        coded.for_each(
            #[inline(always)]
            |colouring| {
                let movers = (chunk.first_colouring | colouring as u32).count_ones();
                let (across, recent) = (&mut across[colouring], &mut recent[movers as usize]);
                let contexts = [*across, recent[0], recent[1]];
                *across = context(code(colouring, lead(movers, men), contexts));
                *recent = [*across, recent[0]];
            },
        );
    }
}
