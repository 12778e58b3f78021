//! The men, hands, marks and bars as the side to move sees them, and how a turn changes them.

use super::{Rules, Side, Stepping};
use crate::board::{Bitboard, Site};

/// A turn as hot code holds it: sites, which mean something only on their own board. To place a
/// man is to step from its site to the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub captured: Bitboard,
    pub from: Site,
    pub to: Site,
    huff: Site,
}

impl Move {
    /// No step and no capture: what follows the huff of the last man.
    pub const STAY: Move = Move::step(Site::NOWHERE, Site::NOWHERE);

    #[inline(always)]
    pub const fn step(from: Site, to: Site) -> Move {
        Move::capture(from, to, Bitboard::EMPTY)
    }

    #[inline(always)]
    pub const fn capture(from: Site, to: Site, captured: Bitboard) -> Move {
        Move { captured, from, to, huff: Site::NOWHERE }
    }

    #[inline(always)]
    pub fn after_huffing(self, huff: Option<Site>) -> Move {
        Move { huff: huff.unwrap_or(Site::NOWHERE), ..self }
    }

    #[inline(always)]
    pub fn huff(&self) -> Option<Site> {
        (self.huff != Site::NOWHERE).then_some(self.huff)
    }

    /// Whether no position from before this turn can come again, so that the count of quiet turns
    /// begins anew.
    #[inline(always)]
    pub fn is_irreversible(&self) -> bool {
        self.removes_men() || self.is_placement()
    }

    #[inline(always)]
    pub fn is_placement(&self) -> bool {
        self.from == self.to && self.captured.is_empty() && self.from != Site::NOWHERE
    }

    /// Whether a man leaves the board.
    pub fn removes_men(&self) -> bool {
        self.men_removed() > 0
    }

    pub fn men_removed(&self) -> u32 {
        self.captured.len() + u32::from(self.huff().is_some())
    }
}

/// A step that a man may not make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bar {
    pub man: Site,
    pub target: Site,
}

impl Bar {
    pub const NONE: Bar = Bar { man: Site::NOWHERE, target: Site::NOWHERE };

    /// A bar leaves the board with its man.
    #[inline(always)]
    fn unless_among(self, removed: Bitboard) -> Bar {
        if removed.contains(self.man) { Bar::NONE } else { self }
    }
}

/// All that decides which turns are legal: a position without its counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// The men of the side to move.
    pub us: Bitboard,
    pub them: Bitboard,
    /// The men of `them` that may be huffed.
    pub marked: Bitboard,
    /// [`Stepping::Forward`]: the men of both sides that may not step to the first of the sites
    /// [beside](crate::board::Board::beside) them, and those that may not step to the second.
    pub barred_left: Bitboard,
    pub barred_right: Bitboard,
    /// [`Stepping::NoReturn`]: the step that would undo the mover's last.
    pub our_bar: Bar,
    pub their_bar: Bar,
    /// The men that are yet to be placed.
    pub our_hand: u8,
    pub their_hand: u8,
    pub side: Side,
}

impl State {
    #[inline(always)]
    pub const fn unmarked(us: Bitboard, them: Bitboard, side: Side) -> State {
        State {
            us,
            them,
            marked: Bitboard::EMPTY,
            barred_left: Bitboard::EMPTY,
            barred_right: Bitboard::EMPTY,
            our_bar: Bar::NONE,
            their_bar: Bar::NONE,
            our_hand: 0,
            their_hand: 0,
            side,
        }
    }

    /// The mover's first.
    #[inline(always)]
    pub const fn with_hands(self, [our_hand, their_hand]: [u8; 2]) -> State {
        State { our_hand, their_hand, ..self }
    }

    /// The mover's first. Code that is compiled for rules without them never reads them.
    #[inline(always)]
    pub fn hands(&self, rules: Rules) -> [u8; 2] {
        if rules.has_hands() { [self.our_hand, self.their_hand] } else { [0; 2] }
    }

    pub fn hand(&self, side: Side) -> u8 {
        if side == self.side { self.our_hand } else { self.their_hand }
    }

    /// Whether the turn is to put a man on the board.
    #[inline(always)]
    pub fn is_placing(&self, rules: Rules) -> bool {
        self.hands(rules)[0] > 0
    }

    /// A side's men, on the board and in hand.
    pub fn men_of(&self, side: Side) -> u32 {
        self.men(side).len() + u32::from(self.hand(side))
    }

    pub fn men(&self, side: Side) -> Bitboard {
        if side == self.side { self.us } else { self.them }
    }

    /// How many more men a side must lose to be beaten.
    pub fn men_to_lose(&self, rules: Rules, side: Side) -> u32 {
        (self.men_of(side) + 1).saturating_sub(rules.fewest(side))
    }

    /// The men of both sides, on the board and in hand, as tables count them.
    #[inline(always)]
    pub fn men_in_all(&self) -> u32 {
        (self.us | self.them).len() + u32::from(self.our_hand) + u32::from(self.their_hand)
    }

    /// The men that the side to move has more than the other, as a score counts them: where
    /// the sides are unlike, beyond what it starts with.
    #[inline(always)]
    pub fn lead(&self, rules: Rules) -> i32 {
        let [ours, theirs] = self.hands(rules).map(i32::from);
        let par = i32::from(rules.par) * self.side.forward();
        self.us.len() as i32 + ours - self.them.len() as i32 - theirs - par
    }

    /// Whether the side to move has lost, before any turn is looked for.
    #[inline(always)]
    pub fn is_beaten(&self, rules: Rules) -> bool {
        rules.are_too_few(self.us, self.hands(rules)[0], self.side)
    }

    /// The same of the other side.
    #[inline(always)]
    pub fn is_opponent_beaten(&self, rules: Rules) -> bool {
        rules.are_too_few(self.them, self.hands(rules)[1], self.side.opponent())
    }

    /// Whether either side is beaten, so that there is no turn.
    #[inline(always)]
    pub fn is_decided(&self, rules: Rules) -> bool {
        self.is_beaten(rules) || self.is_opponent_beaten(rules)
    }

    /// Whether the side to move has a man to huff.
    #[inline(always)]
    pub fn can_huff(&self, rules: Rules) -> bool {
        rules.has_huffs() && self.marked.any() && !self.is_beaten(rules)
    }

    /// Given [`State::can_huff`]: whether a huff wins the game at once.
    #[inline(always)]
    pub fn huff_wins(&self, rules: Rules) -> bool {
        rules.are_too_few(self.them.split_first().1, 0, self.side.opponent())
    }

    /// Whether the other side could jump, were it to move.
    #[inline(always)]
    pub fn is_under_attack(&self, rules: Rules) -> bool {
        self.passed().jumpers(rules).any()
    }

    /// A hash of all that the rules tell apart. Where the colours play alike, a position shares it
    /// with the same in the other colours. A state is a few words, so hashing it whole beats keeping
    /// a key up to date.
    #[inline(always)]
    pub fn key(&self, rules: Rules) -> u64 {
        let men = mix(self.us.0, self.them.0);
        let marks = if rules.has_huffs() { self.marked.0 } else { 0 };
        match rules.stepping {
            Stepping::Free if rules.is_hunt() => {
                let [ours, theirs] = self.hands(rules);
                let side = if rules.colours_play_alike() { 0 } else { self.side as u8 };
                mix(men, u32::from_le_bytes([ours, theirs, side, 0]).into())
            }
            Stepping::Free => mix(men, marks),
            Stepping::Forward => {
                let bars = mix(self.barred_left.0, self.barred_right.0);
                mix(men, marks ^ bars ^ (self.side as u64) << 63)
            }
            Stepping::NoReturn => {
                let (ours, theirs) = (self.our_bar, self.their_bar);
                let bars = [ours.man, ours.target, theirs.man, theirs.target];
                let bars = u32::from_le_bytes(bars.map(|site| site.index() as u8));
                let key = mix(men, bars.into());
                if marks == 0 { key } else { mix(key, marks) }
            }
        }
    }

    /// The same men and bars with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> State {
        let State { us: them, them: us, our_bar: their_bar, their_bar: our_bar, side, .. } = *self;
        let (marked, side) = (Bitboard::EMPTY, side.opponent());
        State { us, them, marked, our_bar, their_bar, side, ..*self }
            .with_hands([self.their_hand, self.our_hand])
    }

    #[inline(always)]
    pub fn empty(&self, rules: Rules) -> Bitboard {
        rules.board.sites() ^ self.us ^ self.them
    }

    /// Whether the side to move may jump where it can.
    #[inline(always)]
    pub fn may_jump(&self, rules: Rules) -> bool {
        rules.may_capture(self.side) && !self.is_placing(rules)
    }

    /// The sites from which a man of the side to move could jump, whether one stands there or not.
    #[inline(always)]
    pub fn launch_points(&self, rules: Rules) -> Bitboard {
        if !self.may_jump(rules) {
            return Bitboard::EMPTY;
        }
        rules.board.launch_points(self.them, self.empty(rules))
    }

    /// The men of the side to move that can jump.
    #[inline(always)]
    pub fn jumpers(&self, rules: Rules) -> Bitboard {
        self.us & self.launch_points(rules)
    }

    /// Whether the side to move has no huff and no capture.
    pub fn is_quiet(&self, rules: Rules) -> bool {
        (self.marked | self.jumpers(rules)).is_empty()
    }

    /// The same side still to move, having made or declined its huff.
    #[inline(always)]
    pub fn after_huff(&self, rules: Rules, huff: Option<Site>) -> State {
        debug_assert!(huff.is_none_or(|man| self.marked.contains(man)));
        let removed = huff.map_or(Bitboard::EMPTY, Bitboard::of);
        let mut next = State { them: self.them ^ removed, marked: Bitboard::EMPTY, ..*self };
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                next.barred_left &= !removed;
                next.barred_right &= !removed;
            }
            Stepping::NoReturn => next.their_bar = self.their_bar.unless_among(removed),
        }
        next
    }

    /// `jumpers` are the men that could have jumped instead.
    #[inline(always)]
    pub fn after_step(&self, rules: Rules, from: Site, to: Site, jumpers: Bitboard) -> State {
        let (is_placing, [ours, theirs]) = (self.is_placing(rules), self.hands(rules));
        debug_assert!(if is_placing { from == to } else { self.us.contains(from) });
        debug_assert!(self.empty(rules).contains(to));
        let (origin, target) = (Bitboard::of(from).only_if(!is_placing), Bitboard::of(to));
        let mut next = State::unmarked(self.them, self.us ^ origin ^ target, self.side.opponent())
            .with_hands([theirs, ours.saturating_sub(1)]);
        if rules.has_huffs() {
            next.marked = jumpers ^ (origin | target).only_if(jumpers.contains(from));
        }
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                let [left, right] = rules.board.beside(to);
                next.barred_left = self.barred_left & !origin | target.only_if(origin == left);
                next.barred_right = self.barred_right & !origin | target.only_if(origin == right);
            }
            Stepping::NoReturn => {
                next.our_bar = self.their_bar;
                next.their_bar = Bar { man: to, target: from };
            }
        }
        next
    }

    #[inline(always)]
    pub fn after_capture(&self, rules: Rules, capture: Move) -> State {
        debug_assert!(self.us.contains(capture.from) && (capture.captured & !self.them).is_empty());
        debug_assert!(
            capture.captured.any() && (capture.to == capture.from || !self.us.contains(capture.to))
        );
        let (origin, target) = (Bitboard::of(capture.from), Bitboard::of(capture.to));
        let mut next = self.after_removal(rules, origin, target, capture.captured);
        if rules.huffs_short_chains() {
            let onward = rules.board.jump_landings(capture.to, next.us, next.empty(rules));
            next.marked = target.only_if(onward.any());
        }
        next
    }

    /// Ends a turn that was no step, and so set no bar.
    #[inline(always)]
    fn after_removal(
        &self,
        rules: Rules,
        origin: Bitboard,
        target: Bitboard,
        captured: Bitboard,
    ) -> State {
        let mut next =
            State::unmarked(self.them ^ captured, self.us ^ origin ^ target, self.side.opponent())
                .with_hands([self.hands(rules)[1], 0]);
        match rules.stepping {
            Stepping::Free => {}
            Stepping::Forward => {
                let untouched = !(origin | captured);
                next.barred_left = self.barred_left & untouched;
                next.barred_right = self.barred_right & untouched;
            }
            Stepping::NoReturn => next.our_bar = self.their_bar.unless_among(captured),
        }
        next
    }

    /// The state after a whole legal turn.
    #[inline(always)]
    pub fn after(&self, rules: Rules, mv: Move) -> State {
        let state = self.after_huff(rules, mv.huff());
        if state.is_opponent_beaten(rules) {
            state.after_removal(rules, Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY)
        } else if mv.captured.any() {
            state.after_capture(rules, mv)
        } else {
            state.after_step(rules, mv.from, mv.to, state.jumpers(rules))
        }
    }
}

/// Hashes two words: both halves of a product, so that every input bit reaches every output bit.
#[inline(always)]
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let (low, high) = widening_mul(a ^ 0xA076_1D64_78BD_642F, b ^ 0xE703_7ED1_A0B4_28DB);
    low ^ high
}

/// The low and the high half of a product.
#[inline(always)]
pub(crate) fn widening_mul(a: u64, b: u64) -> (u64, u64) {
    if !cfg!(target_family = "wasm") {
        let product = u128::from(a) * u128::from(b);
        return (product as u64, (product >> 64) as u64);
    }
    // WebAssembly has no such instruction, and the compiler would call a function.
    let [[a_low, a_high], [b_low, b_high]] = [[a << 32 >> 32, a >> 32], [b << 32 >> 32, b >> 32]];
    let first = a_high * b_low + ((a_low * b_low) >> 32);
    let second = a_low * b_high + (first << 32 >> 32);
    (a.wrapping_mul(b), a_high * b_high + (first >> 32) + (second >> 32))
}
