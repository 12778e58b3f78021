//! A whole 5x5 position, less its counters, as one number.

use crate::board::Bitboard;
use crate::rules::{Capturing, Position, RuleSet, Setup, Side, State};

const PLANE: u32 = 25;

/// From the top: a bit for Black to move, then three sets of points. They are the black men, the
/// men with a mark or bar, and the men that have none or are barred to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub u128);

impl Key {
    pub const BITS: u32 = 3 * PLANE + 1;

    #[inline(always)]
    pub fn of(state: &State) -> Key {
        let first_kind = state.marked | state.barred_left;
        let [black, high, low] = [
            state.men(Side::Black),
            first_kind | state.barred_right,
            (state.us | state.them) ^ first_kind,
        ]
        .map(|points| u128::from(points.packed()));
        Key((state.side as u128) << (3 * PLANE) | black << (2 * PLANE) | high << PLANE | low)
    }

    /// The position with this key, if the rule set has one.
    pub fn position(self, variant: RuleSet) -> Option<Position> {
        let [low, high, black] =
            [0, 1, 2].map(|plane| Bitboard::unpacked((self.0 >> (plane * PLANE)) as u32));
        let side = if self.0 >> (3 * PLANE) == 0 { Side::White } else { Side::Black };
        let white = (low | high) & !black;
        let mut state = match side {
            Side::White => State::unmarked(white, black, side),
            Side::Black => State::unmarked(black, white, side),
        };
        match variant.rules().capturing {
            Capturing::Huffed => state.marked = high,
            Capturing::Optional | Capturing::Compulsory => {
                (state.barred_left, state.barred_right) = (high & !low, high & low);
            }
        }
        let position = Setup::of(variant.rules().board, &state).validate(variant).ok()?;
        (Key::of(position.state()) == self).then_some(position)
    }
}
