//! How likely a score is to end in a win, a draw or a loss.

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
    /// The result that the score's sign gives.
    pub(crate) fn certain(score: i32) -> Wdl {
        let all_if = |condition| if condition { 1000 } else { 0 };
        Wdl { win: all_if(score > 0), draw: all_if(score == 0), loss: all_if(score < 0) }
    }

    pub(crate) fn without_loss(self) -> Wdl {
        Wdl { draw: self.draw + self.loss, loss: 0, ..self }
    }
}

/// A logistic curve for a win, and its mirror image for a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Odds {
    /// The score that wins half of its games: 0 where there are no draws.
    pub even: u16,
    /// The further score that multiplies the odds of a win by e. At least 1.
    pub spread: u16,
}

impl Odds {
    pub fn of_winning(self, score: i32) -> f64 {
        1.0 / (1.0 + (f64::from(i32::from(self.even) - score) / f64::from(self.spread)).exp())
    }

    pub fn wdl(self, score: i32) -> Wdl {
        let thousandths = |score| (1000.0 * self.of_winning(score)).round() as u16;
        // An estimate rules out neither.
        let win = thousandths(score).clamp(1, 999);
        let loss = thousandths(-score).clamp(1, 1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}
