//! What the search adds to the evaluation so that games do not run out undecided.
//!
//! The network rates all the ways of staying a man ahead nearly alike, and a search by it alone
//! wanders until a limit draws the game. These terms make the side ahead close in and trade, and the
//! side behind keep away. Men are counted from the root, so that scores keep their scale.

use super::tt::Key;
use crate::board::Bitboard;
use crate::rules::{Rules, Side, State};

/// Keeps a score far from the wins, whatever the weights.
const MAX_BIAS: i32 = 1000;

/// In quarters of a point, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BiasWeights {
    /// To the side ahead, in halves, for each man of either side that leaves the board.
    pub haste: i32,
    /// For each of its men within two steps of an enemy.
    pub contact: i32,
    /// For each within three, and again for each within four.
    pub approach: i32,
    /// From it, for each empty point that only the enemy can step to.
    pub cramp: i32,
    /// From the side that searches, for each man that leaves: on a fuller board the better player
    /// has more chances.
    pub contempt: i32,
}

impl BiasWeights {
    pub const NONE: BiasWeights =
        BiasWeights { haste: 0, contact: 0, approach: 0, cramp: 0, contempt: 0 };
}

#[derive(Clone, Copy)]
pub(super) struct Bias {
    weights: BiasWeights,
    root_side: Side,
    root_men: u32,
}

impl Bias {
    pub fn new(weights: BiasWeights, root: &State) -> Option<Bias> {
        let root_men = root.men_in_all();
        (weights != BiasWeights::NONE).then_some(Bias { weights, root_side: root.side, root_men })
    }

    /// In points, for the side to move.
    #[inline(always)]
    pub fn of(&self, rules: Rules, state: &State) -> i32 {
        let gone = self.root_men as i32 - state.men_in_all() as i32;
        let contempt = self.weights.contempt * gone;
        let mut bias = if state.side == self.root_side { -contempt } else { contempt };
        let lead = state.lead(rules);
        if lead != 0 {
            let (ahead, behind) =
                if lead > 0 { (state.us, state.them) } else { (state.them, state.us) };
            bias += lead.signum()
                * (2 * self.weights.haste * gone + self.pursuit(rules, ahead, behind));
        }
        (bias / 4).clamp(-MAX_BIAS, MAX_BIAS)
    }

    #[inline(always)]
    fn pursuit(&self, Rules { board, .. }: Rules, ahead: Bitboard, behind: Bitboard) -> i32 {
        let BiasWeights { contact, approach, cramp, .. } = self.weights;
        let (mut reach, mut within) = (behind, [Bitboard::EMPTY; 4]);
        for sites in &mut within {
            reach |= board.neighbours(reach) & board.sites();
            *sites = reach;
        }
        let men = |steps: usize| (ahead & within[steps - 1]).len() as i32;
        let room = within[0] & !(ahead | behind | board.neighbours(ahead));
        // About what a side has that neither closes in nor keeps away.
        let usual = self.root_men as i32;
        contact * men(2) + approach * (men(3) + men(4) - usual) - cramp * room.len() as i32
    }

    /// A key for scores that hold only under this bias. Its bucket stays, and so a prefetch serves.
    #[inline(always)]
    pub fn mark(&self, key: Key, side: Side) -> Key {
        Key(key.0 ^ u64::from(2 * self.root_men + u32::from(side == self.root_side)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant};

    fn bias(weights: BiasWeights, root: &str, fen: &str) -> i32 {
        let [root, position] =
            [root, fen].map(|fen| Position::from_fen(Variant::CodeCup, fen).unwrap());
        Bias::new(weights, root.state()).unwrap().of(root.rules(), position.state())
    }

    #[test]
    fn the_side_ahead_gains_by_closing_in_and_by_trading() {
        let weights =
            BiasWeights { haste: 20, contact: 40, approach: 8, cramp: 4, ..BiasWeights::NONE };
        let far = "b5b/7/7/7/7/7/www4 w";
        assert_eq!(bias(weights, far, far), -2 * 5 - 6);
        assert_eq!(bias(weights, far, "b5b/7/w6/7/7/7/ww5 w"), 10 + 2 * (2 - 5) - 4);
        assert_eq!(bias(weights, far, "b6/7/7/7/7/7/ww5 b"), -(2 * 10 - 2 * 5 - 3));
    }

    #[test]
    fn with_men_level_only_the_searching_side_minds_a_trade() {
        let weights = BiasWeights { haste: 20, contempt: 8, ..BiasWeights::NONE };
        let root = "b5b/7/7/7/7/7/ww5 w";
        assert_eq!(bias(weights, root, root), 0);
        assert_eq!(bias(weights, root, "b6/7/7/7/7/7/w6 w"), -4);
        assert_eq!(bias(weights, root, "b6/7/7/7/7/7/w6 b"), 4);
    }
}
