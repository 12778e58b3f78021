//! Scores inside the search, which are plain integers.

use crate::eval::is_decisive;
use crate::knowledge::Score;

/// The deepest the search looks, in turns from the root.
pub(super) const MAX_PLY: usize = 200;

pub(super) const DRAW: i32 = 0;
/// Less the turns from the root to the end of the game.
pub(super) const WIN: i32 = 30_000;
pub(super) const INFINITY: i32 = WIN + 1;
/// A win by the endgame tables, less the turns to reach them.
pub(super) const TABLE_WIN: i32 = 20_000;
/// Wins read from the transposition table can lie beyond [`MAX_PLY`], hence the room.
const SLOWEST_WIN: i32 = WIN - 1000;
/// The network expects a lead to grow, and so rates a man ahead at about 200 points.
const POINTS_PER_CENTIPOINT: i32 = 2;

#[inline(always)]
pub(super) const fn loss_at(ply: usize) -> i32 {
    ply as i32 - WIN
}

/// The turns to the end of the game, if the score counts them.
#[inline(always)]
pub(super) fn distance_to_end(score: i32) -> Option<u32> {
    (score.abs() >= SLOWEST_WIN).then_some((WIN - score.abs()) as u32)
}

/// The transposition table counts a win from the position itself, since that may be met again at
/// another ply.
#[inline(always)]
pub(super) const fn score_to_tt(score: i32, ply: usize) -> i32 {
    if is_decisive(score) { score + score.signum() * ply as i32 } else { score }
}

#[inline(always)]
pub(super) const fn score_from_tt(score: i32, ply: usize) -> i32 {
    if is_decisive(score) { score - score.signum() * ply as i32 } else { score }
}

impl Score {
    pub(crate) fn from_search(points: i32) -> Score {
        match distance_to_end(points) {
            Some(plies) if points > 0 => Score::WinIn(plies),
            Some(plies) => Score::LossIn(plies),
            None if is_decisive(points) => {
                let win = Score::TableWin(Some(TABLE_WIN.abs_diff(points.abs())));
                if points > 0 { win } else { -win }
            }
            None => Score::Centipoints(points / POINTS_PER_CENTIPOINT),
        }
    }

    /// As one number. For a known result, it is the search's own.
    pub(crate) fn ordinal(self) -> i32 {
        match self {
            Score::WinIn(plies) => -loss_at(plies as usize),
            Score::LossIn(plies) => loss_at(plies as usize),
            other => other.to_cp().unwrap_or(DRAW),
        }
    }
}

/// The scores that matter: those strictly between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// The null window, which asks only whether a score exceeds `alpha`.
    #[inline(always)]
    pub fn narrowed(self) -> Window {
        Window { alpha: self.alpha, beta: self.alpha + 1 }
    }

    /// Whether a node may be searched with it: only a PV node's is more than a null window.
    pub fn suits(self, is_pv: bool) -> bool {
        let Window { alpha, beta } = self;
        -INFINITY <= alpha && alpha < beta && beta <= INFINITY && (is_pv || beta == alpha + 1)
    }
}
