//! An unchecked description of a position, and what makes one valid.

use std::collections::BTreeMap;

use super::generate::MAX_CHAINS;
use super::state::Bar;
use super::{Position, RuleSet, Rules, Side, Start, State, Stepping};
use crate::board::{Bitboard, Board, Grid, Point, Site};

/// On the 7x7 board. With 33 there would be ten million captures.
const MAX_MEN_ON_LARGE_GRID: u32 = 24;
pub(crate) const MAX_IN_HAND: u32 = u8::MAX as u32;

/// What the last turns have left on a man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// The side to move may huff this man.
    Huff(Point),
    /// The man on the first point may not step to the second.
    Bar(Point, Point),
}

/// A position in pieces, which may be anything until [`Setup::validate`] accepts it.
///
/// ```
/// use alquerque_engine::{Mark, Setup, Side, Variant};
///
/// let mut setup = Setup::default();
/// setup.men.extend([("a1".parse()?, Side::White), ("e5".parse()?, Side::Black)]);
/// setup.marks.push(Mark::Huff("e5".parse()?));
/// assert_eq!(setup.validate(Variant::Huffing.into())?.to_string(), "4b/5/5/5/w4 w e5 0 1");
/// assert!(setup.validate(Variant::Forced.into()).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The men, by their points.
    pub men: BTreeMap<Point, Side>,
    /// The men that are yet to be placed: White's, then Black's.
    pub in_hand: [u32; 2],
    /// White, at first.
    pub side_to_move: Side,
    /// Huff marks and bars, in any order.
    pub marks: Vec<Mark>,
    /// Turns since a man last left the board or was placed on it.
    pub quiet_turns: u32,
    /// From 1.
    pub move_number: u32,
}

/// Why a [`Setup`] is no position of a rule set. `{}` names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct SetupError(#[from] SetupCause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum SetupCause {
    #[error("the board is empty")]
    EmptyBoard,
    #[error("{0} is not on the board")]
    OffBoard(Point),
    #[error("the move number counts from 1")]
    MoveNumber,
    #[error("{0} has more than {MAX_MEN_ON_LARGE_GRID} men")]
    TooManyMen(Side),
    #[error("{0} has more than {MAX_CHAINS} ways to capture")]
    TooManyCaptures(Side),
    #[error("{0} has no men in hand")]
    NoHands(String),
    #[error("{0} has more than {MAX_IN_HAND} men in hand")]
    TooManyInHand(Side),
    #[error("{0} has no huff marks")]
    NoHuffing(String),
    #[error("{0} has no barred steps")]
    NoBars(String),
    #[error("the mark on {0} is on an empty point")]
    MarkWithoutMan(Point),
    #[error("the huff mark on {0} is on a man of the side to move")]
    MarkOnMover(Point),
    #[error("the bar {0}-{1} does not run to a neighbour along a line")]
    BarOffLine(Point, Point),
    #[error("the bar {0}-{1} is not sideways")]
    BarNotSideways(Point, Point),
    #[error("the man on {0} has two bars")]
    TwoBarsOnMan(Point),
    #[error("{0} has two bars")]
    TwoBarsOnSide(Side),
}

impl Default for Setup {
    /// An empty board at the first move.
    fn default() -> Setup {
        let (men, in_hand, marks) = Default::default();
        Setup { men, in_hand, side_to_move: Side::White, marks, quiet_turns: 0, move_number: 1 }
    }
}

impl Setup {
    /// A state taken apart, with its marks in text order and the counters of a new game.
    pub(crate) fn of(board: Board, state: &State) -> Setup {
        let men = |side| board.points(state.men(side)).map(move |point| (point, side));
        let men = men(Side::White).chain(men(Side::Black)).collect();
        let in_hand = Side::BOTH.map(|side| state.hand(side).into());
        Setup {
            men,
            in_hand,
            side_to_move: state.side,
            marks: marks(board, state),
            ..Setup::default()
        }
    }

    /// The position, if it is one under `rule_set`.
    pub fn validate(&self, rule_set: RuleSet) -> Result<Position, SetupError> {
        Ok(rule_set.position(self.start(rule_set.name(), rule_set.rules())?))
    }

    /// The same for a rule set that is still being made.
    pub(crate) fn start(&self, name: &str, rules: Rules) -> Result<Start, SetupError> {
        let mut state = self.place_men(rules.board)?;
        if self.in_hand != [0; 2] && !rules.has_hands() {
            Err(SetupCause::NoHands(name.to_owned()))?;
        }
        for &mark in &self.marks {
            let site_of = |man| {
                let site = rules.board.site(man).filter(|_| self.men.contains_key(&man));
                site.ok_or(SetupCause::MarkWithoutMan(man))
            };
            match mark {
                Mark::Huff(_) if !rules.has_huffs() => {
                    Err(SetupCause::NoHuffing(name.to_owned()))?;
                }
                Mark::Bar(..) if rules.stepping == Stepping::Free => {
                    Err(SetupCause::NoBars(name.to_owned()))?;
                }
                Mark::Huff(man) if self.men.get(&man) == Some(&state.side) => {
                    Err(SetupCause::MarkOnMover(man))?;
                }
                Mark::Huff(man) => state.marked |= Bitboard::of(site_of(man)?),
                Mark::Bar(man, target) => add_bar(rules, &mut state, site_of(man)?, target)?,
            }
        }
        check_captures(rules, &state)?;
        if self.move_number == 0 {
            Err(SetupCause::MoveNumber)?;
        }
        Ok(Start { state, quiet_turns: self.quiet_turns, move_number: self.move_number })
    }

    fn place_men(&self, board: Board) -> Result<State, SetupCause> {
        let mut state = State::unmarked(Bitboard::EMPTY, Bitboard::EMPTY, self.side_to_move);
        for (&point, &side) in &self.men {
            let men = if side == state.side { &mut state.us } else { &mut state.them };
            *men |= Bitboard::of(board.site(point).ok_or(SetupCause::OffBoard(point))?);
        }
        let [ours, theirs] = [state.side, state.side.opponent()].map(|side| {
            u8::try_from(self.in_hand[side as usize]).map_err(|_| SetupCause::TooManyInHand(side))
        });
        let state = state.with_hands([ours?, theirs?]);
        if state.men_in_all() == 0 { Err(SetupCause::EmptyBoard) } else { Ok(state) }
    }
}

/// Refuses men that could be captured in more ways than a list should hold, now or a step later.
fn check_captures(rules: Rules, state: &State) -> Result<(), SetupCause> {
    for side in [Side::White, Side::Black] {
        let (men, prey) = (state.men(side), state.men(side.opponent()));
        let is_prey = rules.may_capture(side.opponent()) && rules.has_chains();
        match rules.board {
            Board::Square(Grid::LARGE)
                if state.men_of(side) > MAX_MEN_ON_LARGE_GRID && (is_prey || !rules.is_hunt()) =>
            {
                return Err(SetupCause::TooManyMen(side));
            }
            Board::Square(_) => {}
            Board::Other(_) => {
                let waiting = State::unmarked(men, prey, side).with_hands([0, state.our_hand]);
                let to_move = if side == state.side { *state } else { waiting };
                if !to_move.for_each_turn_until(rules, &|| false, drop) {
                    return Err(SetupCause::TooManyCaptures(side));
                }
            }
        }
    }
    Ok(())
}

fn add_bar(rules: Rules, state: &mut State, man: Site, to: Point) -> Result<(), SetupCause> {
    let (board, from) = (rules.board, rules.board.point(man));
    let target = board.site(to).filter(|&site| board.neighbours_of(man).contains(site));
    let target = target.ok_or(SetupCause::BarOffLine(from, to))?;
    if rules.stepping == Stepping::Forward {
        if (state.barred_left | state.barred_right).contains(man) {
            return Err(SetupCause::TwoBarsOnMan(from));
        }
        match board.beside(man).map(|sites| sites.contains(target)) {
            [true, _] => state.barred_left |= Bitboard::of(man),
            [_, true] => state.barred_right |= Bitboard::of(man),
            _ => return Err(SetupCause::BarNotSideways(from, to)),
        }
        return Ok(());
    }
    let (slot, side) = if state.us.contains(man) {
        (&mut state.our_bar, state.side)
    } else {
        (&mut state.their_bar, state.side.opponent())
    };
    if *slot != Bar::NONE {
        return Err(SetupCause::TwoBarsOnSide(side));
    }
    *slot = Bar { man, target };
    Ok(())
}

pub(super) fn unordered_marks(board: Board, state: &State) -> impl Iterator<Item = Mark> + use<> {
    let sideways = |men: Bitboard, which: usize| {
        men.into_iter()
            .map(move |man| Bar { man, target: board.beside(man)[which].split_first().0 })
    };
    let returns = [state.our_bar, state.their_bar].into_iter().filter(|&bar| bar != Bar::NONE);
    let bars = sideways(state.barred_left, 0).chain(sideways(state.barred_right, 1)).chain(returns);
    (board.points(state.marked).map(Mark::Huff))
        .chain(bars.map(move |bar| Mark::Bar(board.point(bar.man), board.point(bar.target))))
}

/// In text order.
fn marks(board: Board, state: &State) -> Vec<Mark> {
    let mut marks: Vec<Mark> = unordered_marks(board, state).collect();
    // Stable, so that a man's huff mark comes before its bar.
    marks.sort_by_key(|&(Mark::Huff(man) | Mark::Bar(man, _))| man);
    marks
}

impl Start {
    pub fn setup(&self, board: Board) -> Setup {
        let Start { state, quiet_turns, move_number } = *self;
        Setup { quiet_turns, move_number, ..Setup::of(board, &state) }
    }
}

impl Position {
    /// The position in pieces, to change and [validate](Setup::validate) again.
    pub fn setup(&self) -> Setup {
        let Position { state, quiet_turns, move_number, .. } = *self;
        Start { state, quiet_turns, move_number }.setup(self.rules().board)
    }

    /// The men that may be huffed, and the barred steps of both sides, in text order.
    ///
    /// ```
    /// use alquerque_engine::{Mark, Position, Variant};
    ///
    /// let start = Position::from_fen(Variant::Forward, "4b/5/5/5/w4 w")?;
    /// let next = start.play(start.parse_turn("a1-b1")?)?;
    /// assert_eq!(next.marks(), [Mark::Bar("b1".parse()?, "a1".parse()?)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn marks(&self) -> Vec<Mark> {
        marks(self.rules().board, &self.state)
    }
}
