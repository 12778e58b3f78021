//! Hash keys. A position is a few words, so hashing it whole beats keeping a key up to date.

use crate::rules::{Capturing, Rules, State, Stepping};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(pub u64);

/// Both halves of a product, so that every input bit reaches every output bit.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0xA076_1D64_78BD_642F) * u128::from(b ^ 0xE703_7ED1_A0B4_28DB);
    product as u64 ^ (product >> 64) as u64
}

impl Key {
    /// Colours count only where the rules tell them apart, so that a position and the same with
    /// colours swapped share what is known.
    #[inline(always)]
    pub fn of(rules: Rules, state: &State) -> Key {
        let men = Key(fold(state.us.0, state.them.0));
        let marks = if rules.capturing == Capturing::Huffed { state.marked.0 } else { 0 };
        match rules.stepping {
            Stepping::Free => men.mixed_with(marks),
            Stepping::Forward => {
                let bars = fold(state.barred_left.0, state.barred_right.0);
                men.mixed_with(marks ^ bars ^ (state.side as u64) << 63)
            }
            Stepping::NoReturn => {
                let (ours, theirs) = (state.our_bar, state.their_bar);
                let bars = [ours.man, ours.target, theirs.man, theirs.target];
                let bars = u64::from(u32::from_le_bytes(bars.map(|site| site.index() as u8)));
                if marks == 0 {
                    men.mixed_with(bars)
                } else {
                    men.mixed_with(bars).mixed_with(marks)
                }
            }
        }
    }

    #[inline(always)]
    pub fn mixed_with(self, word: u64) -> Key {
        Key(fold(self.0, word))
    }
}
