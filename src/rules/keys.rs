//! What sets one rule set apart from another: the keys of its file, and the questions that other
//! folders ask in their place.

use std::fmt;

use super::State;
use crate::board::{Bitboard, Board, Grid};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Moves first, from the low ranks.
    White,
    /// Moves second, from the high ranks.
    Black,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::White, Side::Black];

    /// The other player.
    #[inline(always)]
    #[must_use]
    pub const fn opponent(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }

    /// The change of rank of a forward step.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The duty to capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capturing {
    Optional,
    /// A man that passes up a jump is marked, and may be huffed.
    Huffed,
    Compulsory,
}

/// What may follow a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chaining {
    None,
    MayStop,
    ToTheEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stepping {
    Free,
    /// Never backward, not on the far rank, and no man undoes its own sideways step.
    Forward,
    /// A player may not undo the step of their previous turn.
    NoReturn,
}

/// The rules that hold for one side alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Army {
    pub captures: bool,
    /// It has lost with fewer men, on the board and in hand together. At least 1.
    pub fewest: u8,
}

impl Army {
    pub const USUAL: Army = Army { captures: true, fewest: 1 };
}

/// Functions that take it are inlined: given a constant they compile to code for those rules alone,
/// and given a variable they serve any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub board: Board,
    pub capturing: Capturing,
    pub chaining: Chaining,
    pub stepping: Stepping,
    pub white: Army,
    pub black: Army,
    /// Whether a position may have men in hand, as it may if the start has.
    pub hands: bool,
    /// Where the sides are unlike, the men that White starts with more than Black, which are no lead.
    pub par: i16,
    /// Whether the third occurrence of a position draws.
    pub repetition: bool,
    /// So many turns in a row in which no man leaves the board draw.
    pub quiet_limit: Option<u32>,
    /// The game is drawn once the move number exceeds this.
    pub move_limit: Option<u32>,
}

/// A key of a rule set's file. Its value is the place of a word, 0 or 1, or a limit.
pub(crate) struct RuleKey {
    pub name: &'static str,
    pub kind: KeyKind,
    pub get: fn(Rules) -> u32,
    pub set: fn(&mut Rules, u32),
}

pub(crate) enum KeyKind {
    Word([&'static str; 3]),
    Flag,
    /// 0 stands for none.
    Limit,
}

pub(super) const CAPTURE_WORDS: [&str; 3] = ["optional", "huffed", "compulsory"];

/// In the order of a file, on which every stored fingerprint depends.
pub(crate) const RULE_KEYS: [RuleKey; 6] = [
    RuleKey {
        name: "capture",
        kind: KeyKind::Word(CAPTURE_WORDS),
        get: |rules| rules.capturing as u32,
        set: |rules, word| {
            rules.capturing =
                [Capturing::Optional, Capturing::Huffed, Capturing::Compulsory][word as usize]
        },
    },
    RuleKey {
        name: "chain",
        kind: KeyKind::Word(["none", "may-stop", "to-the-end"]),
        get: |rules| rules.chaining as u32,
        set: |rules, word| {
            rules.chaining = [Chaining::None, Chaining::MayStop, Chaining::ToTheEnd][word as usize]
        },
    },
    RuleKey {
        name: "steps",
        kind: KeyKind::Word(["free", "forward", "no-return"]),
        get: |rules| rules.stepping as u32,
        set: |rules, word| {
            rules.stepping = [Stepping::Free, Stepping::Forward, Stepping::NoReturn][word as usize]
        },
    },
    RuleKey {
        name: "repetition",
        kind: KeyKind::Flag,
        get: |rules| rules.repetition.into(),
        set: |rules, flag| rules.repetition = flag > 0,
    },
    RuleKey {
        name: "quiet_limit",
        kind: KeyKind::Limit,
        get: |rules| rules.quiet_limit.unwrap_or(0),
        set: |rules, limit| rules.quiet_limit = (limit > 0).then_some(limit),
    },
    RuleKey {
        name: "move_limit",
        kind: KeyKind::Limit,
        get: |rules| rules.move_limit.unwrap_or(0),
        set: |rules, limit| rules.move_limit = (limit > 0).then_some(limit),
    },
];

impl Rules {
    /// What a file with no base begins from: no duty, no bar and no draw.
    pub const PLAIN: Rules = Rules {
        board: Board::Square(Grid::SMALL),
        capturing: Capturing::Optional,
        chaining: Chaining::MayStop,
        stepping: Stepping::Free,
        white: Army::USUAL,
        black: Army::USUAL,
        hands: false,
        par: 0,
        repetition: false,
        quiet_limit: None,
        move_limit: None,
    };

    pub fn on(self, board: Board) -> Rules {
        Rules { board, ..self }
    }

    #[inline(always)]
    pub fn army(self, side: Side) -> Army {
        if side == Side::White { self.white } else { self.black }
    }

    /// Whether it has men in hand, or a side that cannot capture or that loses with men left. Such
    /// rules have free steps and no huffs.
    #[inline(always)]
    pub fn is_hunt(self) -> bool {
        self.hands || self.white != Army::USUAL || self.black != Army::USUAL
    }

    /// Whether what the sides may do, or when they have lost, differs.
    #[inline(always)]
    pub fn has_unlike_sides(self) -> bool {
        self.white != self.black
    }

    /// The same rules, for a game that begins at `start`.
    pub fn starting_with(self, start: &State) -> Rules {
        let [white, black] = Side::BOTH.map(|side| start.men_of(side) as i16);
        Rules { par: if self.has_unlike_sides() { white - black } else { 0 }, ..self }
    }

    /// Whether a position may have men in hand.
    #[inline(always)]
    pub fn has_hands(self) -> bool {
        self.hands
    }

    /// Whether a side's men may jump.
    #[inline(always)]
    pub fn may_capture(self, side: Side) -> bool {
        self.army(side).captures
    }

    /// A side has lost with fewer men than this, on the board and in hand together.
    #[inline(always)]
    pub fn fewest(self, side: Side) -> u32 {
        self.army(side).fewest.into()
    }

    /// Whether a man that passes up a jump may be huffed.
    #[inline(always)]
    pub fn has_huffs(self) -> bool {
        self.capturing == Capturing::Huffed
    }

    /// Whether a side that can jump may not step.
    #[inline(always)]
    pub fn must_capture(self) -> bool {
        self.capturing == Capturing::Compulsory
    }

    /// Whether a jump may be passed up at no cost.
    #[inline(always)]
    pub fn is_capture_optional(self) -> bool {
        self.capturing == Capturing::Optional
    }

    /// Whether one jump may follow another in a turn.
    #[inline(always)]
    pub fn has_chains(self) -> bool {
        self.chaining != Chaining::None
    }

    /// Whether a man that has jumped must jump on while it can.
    #[inline(always)]
    pub fn must_finish_chains(self) -> bool {
        self.chaining == Chaining::ToTheEnd
    }

    /// Whether a man that stops where it could jump again may be huffed.
    #[inline(always)]
    pub fn huffs_short_chains(self) -> bool {
        self.has_huffs() && self.chaining == Chaining::MayStop
    }

    /// Whether men never step backward.
    #[inline(always)]
    pub fn goes_forward(self) -> bool {
        self.stepping == Stepping::Forward
    }

    /// Whether a step can bar a later one, so that the men and marks are not the whole state.
    #[inline(always)]
    pub fn has_bars(self) -> bool {
        self.stepping != Stepping::Free
    }

    /// Whether a player may not undo the step of their previous turn.
    #[inline(always)]
    pub fn bars_last_step(self) -> bool {
        self.stepping == Stepping::NoReturn
    }

    /// Whether a position is worth the same with its colours swapped, each man staying where it is.
    #[inline(always)]
    pub fn colours_play_alike(self) -> bool {
        !self.goes_forward() && !self.has_unlike_sides()
    }

    /// Whether a position can come again. Men that only go forward run out of steps, unless a line
    /// of the board doubles back.
    #[inline(always)]
    pub fn can_repeat(self) -> bool {
        !self.goes_forward() || matches!(self.board, Board::Other(_))
    }

    /// Whether the third occurrence of a position draws.
    #[inline(always)]
    pub fn draws_by_repetition(self) -> bool {
        self.repetition
    }

    /// So many turns in a row that can be undone draw.
    #[inline(always)]
    pub fn quiet_limit(self) -> Option<u32> {
        self.quiet_limit
    }

    /// The game is drawn once the move number exceeds this.
    #[inline(always)]
    pub fn move_limit(self) -> Option<u32> {
        self.move_limit
    }

    /// Whether every position has the same turns under both, whatever their starts, and their
    /// draws by repetition and count.
    #[inline(always)]
    pub fn plays_like(self, other: Rules) -> bool {
        Rules { par: other.par, ..self.without_draws() } == other.without_draws()
    }

    #[inline(always)]
    pub fn without_draws(self) -> Rules {
        Rules { repetition: false, quiet_limit: None, move_limit: None, ..self }
    }

    /// The same, but that a side that can jump must.
    #[inline(always)]
    pub fn with_compulsory_capture(self) -> Rules {
        Rules { capturing: Capturing::Compulsory, ..self }
    }

    /// The same, and that a chain must go to its end.
    pub fn with_compulsory_chains(self) -> Rules {
        let chaining = if self.has_chains() { Chaining::ToTheEnd } else { Chaining::None };
        Rules { chaining, ..self.with_compulsory_capture() }
    }

    /// Whether a side that has only `men` and so many in hand has lost.
    #[inline(always)]
    pub(super) fn are_too_few(self, men: Bitboard, in_hand: u8, side: Side) -> bool {
        if self.is_hunt() {
            men.len() + u32::from(in_hand) < self.fewest(side)
        } else {
            men.is_empty()
        }
    }

    /// The rank on which a side's men cannot step, where they only go forward.
    #[inline(always)]
    pub fn far_rank(self, side: Side) -> Bitboard {
        self.board.at_height(self.board.height() * (1 - side as u32))
    }

    /// The ranks between each of a side's `men` and its far rank, summed. Where men only go
    /// forward, who runs out of them first tends to lose.
    #[inline(always)]
    pub fn ranks_to_cross(self, men: Bitboard, side: Side) -> u32 {
        let heights = self.board.height_sum(men);
        match side {
            Side::White => self.board.height() * men.len() - heights,
            Side::Black => heights,
        }
    }
}
