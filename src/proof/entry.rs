//! One position of a strategy with the turn to play in it, and how that lies in a certificate's bits.

use crate::board::{Bitboard, Board, Grid, Site};
use crate::rules::{Move, Side, State};
use crate::tablebase::Value;

/// What a strategy achieves. A win is the stronger promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    NoLoss,
    Win,
}

impl Promise {
    /// The promise of at least this value. A loss needs none.
    pub fn of(least: Value) -> Option<Promise> {
        match least {
            Value::Loss => None,
            Value::Draw => Some(Promise::NoLoss),
            Value::Win => Some(Promise::Win),
        }
    }

    pub fn value(self) -> Value {
        match self {
            Promise::NoLoss => Value::Draw,
            Promise::Win => Value::Win,
        }
    }
}

/// A whole position, less its counters. The sets of points are as a [`Packing`](super::Packing) has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PositionKey {
    pub(super) is_black_to_move: bool,
    /// The black men, the men with a mark or bar, and the men that have none or are barred to the right.
    /// A hunt has neither, and the second holds its hands: White's in the low byte, Black's in the next.
    pub(super) sets: [u64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProofEntry {
    pub(super) key: PositionKey,
    /// As the file has it, and so perhaps not legal.
    pub(super) turn: Move,
    pub(super) promise: Promise,
    /// For a win: the most turns until a man leaves the board or is placed, or the game ends.
    pub(super) rank: u32,
}

pub(super) const RANK_BITS: u32 = 11;
/// The points of a set in a short entry.
pub(super) const SHORT_SET_BITS: u32 = 25;
pub(super) const SHORT_WORDS: usize = 2;
pub(super) const LONG_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// Short, with the gaps between the files of the 5x5 board closed.
    Square,
    Short,
    Long,
}

impl Packing {
    #[inline(always)]
    pub fn of(board: Board) -> Packing {
        match board {
            Board::Square(Grid::SMALL) => Packing::Square,
            _ if board.sites().0 >> SHORT_SET_BITS == 0 => Packing::Short,
            _ => Packing::Long,
        }
    }

    pub(super) fn entry_bytes(self) -> usize {
        8 * if self == Packing::Long { LONG_WORDS } else { SHORT_WORDS }
    }

    /// The bits of a set of points, and of one point's number.
    pub(super) fn widths(self) -> (u32, u32) {
        if self == Packing::Long { (64, 7) } else { (SHORT_SET_BITS, 5) }
    }

    #[inline(always)]
    pub(super) fn pack(self, sites: Bitboard) -> u64 {
        if self == Packing::Square { sites.packed().into() } else { sites.0 }
    }

    pub(super) fn unpack(self, set: u64) -> Bitboard {
        if self == Packing::Square { Bitboard::unpacked(set as u32) } else { Bitboard(set) }
    }

    #[inline(always)]
    pub fn key(self, state: &State) -> PositionKey {
        let first_kind = state.marked | state.barred_left;
        let hands = u16::from_le_bytes(Side::BOTH.map(|side| state.hand(side)));
        let sets = [
            self.pack(state.men(Side::Black)),
            self.pack(first_kind | state.barred_right) | u64::from(hands),
            self.pack((state.us | state.them) ^ first_kind),
        ];
        PositionKey { is_black_to_move: state.side == Side::Black, sets }
    }

    pub(super) fn highest_rank(self, entries: &[u8]) -> u32 {
        let rank = |entry| Fields { entry, next: 0 }.take(RANK_BITS) as u32;
        entries.chunks(self.entry_bytes()).map(rank).max().unwrap_or(0)
    }

    pub(super) fn read_key(self, entry: &[u8]) -> PositionKey {
        let (set, point) = self.widths();
        let mut fields = Fields { entry, next: RANK_BITS + 1 + set + 3 * point };
        let [low, high, black] = [fields.take(set), fields.take(set), fields.take(set)];
        PositionKey { is_black_to_move: fields.take(1) != 0, sets: [black, high, low] }
    }

    pub(super) fn read(self, entry: &[u8]) -> ProofEntry {
        let ((set, point), mut fields) = (self.widths(), Fields { entry, next: 0 });
        let rank = fields.take(RANK_BITS) as u32;
        let promise = if fields.take(1) == 0 { Promise::NoLoss } else { Promise::Win };
        let captured = self.unpack(fields.take(set));
        let [to, from, huff] = [(); 3].map(|()| {
            let number = fields.take(point) as u32;
            (number < set).then(|| self.unpack(1 << number).split_first().0)
        });
        let [from, to] = [from, to].map(|end| end.unwrap_or(Site::NOWHERE));
        let turn = Move::capture(from, to, captured).after_huffing(huff);
        ProofEntry { key: self.read_key(entry), turn, promise, rank }
    }
}

/// Reads runs of bits, lowest first.
struct Fields<'a> {
    entry: &'a [u8],
    next: u32,
}

impl Fields<'_> {
    #[inline(always)]
    fn take(&mut self, bits: u32) -> u64 {
        let words = self.entry.as_chunks().0;
        let word =
            |index: u32| words.get(index as usize).map_or(0, |&bytes| u64::from_le_bytes(bytes));
        let both = u128::from(word(self.next / 64 + 1)) << 64 | u128::from(word(self.next / 64));
        let field = (both >> (self.next % 64)) as u64 & u64::MAX >> (64 - bits);
        self.next += bits;
        field
    }
}
