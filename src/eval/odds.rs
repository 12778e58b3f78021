//! How likely a score is to end in a win, a draw or a loss.

use crate::rules::Position;

/// The chances of a win, a draw and a loss, in thousandths that add up. Only an exact value makes
/// one of them certain.
///
/// ```
/// use alquerque_engine::{Engine, Game, Limits, Position, Signals, Variant};
///
/// let mut limits = Limits::default();
/// limits.depth = Some(4);
/// let game = Game::new(Position::start(Variant::Forced));
/// Engine::new().search(&game, &limits, &Signals::new(), |report| {
///     assert_eq!(report.wdl.win + report.wdl.draw + report.wdl.loss, 1000);
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Wdl {
    /// That the side to move wins.
    pub win: u16,
    /// That the game is drawn.
    pub draw: u16,
    /// That the side to move loses.
    pub loss: u16,
}

impl Wdl {
    pub(crate) fn without_loss(self) -> Wdl {
        Wdl { draw: self.draw + self.loss, loss: 0, ..self }
    }
}

/// A won game takes about a turn for each of the loser's men and each three points of the board.
const POINTS_PER_TURN: f64 = 3.0;
/// How sharply the chances fall with fewer turns than that. Both are fitted to games of `codecup`.
const SHARPNESS: i32 = 6;

/// The percent chance that the move limit leaves time to win, for the side to move and the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InTime([u8; 2]);

impl InTime {
    pub const ALWAYS: InTime = InTime([100; 2]);

    pub fn of(position: &Position) -> InTime {
        let Some(turns) = position.turns_until_move_limit() else { return InTime::ALWAYS };
        let turns_per_man = f64::from(position.rules().board.sites().len()) / POINTS_PER_TURN;
        let mover = position.side_to_move();
        InTime([mover.opponent(), mover].map(|loser| {
            let to_take = position.state().men_to_lose(position.rules(), loser);
            let shortfall = turns_per_man * f64::from(to_take) / f64::from(turns.max(1));
            (100.0 / (1.0 + shortfall.powi(SHARPNESS))).round() as u8
        }))
    }
}

/// A logistic curve for a win with time enough, and its mirror image for a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Odds {
    /// The score that wins half of its games: 0 where there are no draws.
    pub even: u16,
    /// The further score that multiplies the odds of a win by e. At least 1.
    pub spread: u16,
}

impl Odds {
    /// Of a win, and of a loss.
    pub fn chances(self, score: i32, InTime([ours, theirs]): InTime) -> [f64; 2] {
        [(score, ours), (-score, theirs)].map(|(score, percent)| {
            let shortfall = f64::from(i32::from(self.even) - score) / f64::from(self.spread);
            f64::from(percent) / 100.0 / (1.0 + shortfall.exp())
        })
    }

    pub fn wdl(self, score: i32, in_time: InTime) -> Wdl {
        let [win, loss] =
            self.chances(score, in_time).map(|chance| (1000.0 * chance).round() as u16);
        // An estimate rules out neither.
        let win = win.clamp(1, 999);
        let loss = loss.clamp(1, 1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}
