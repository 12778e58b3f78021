//! How likely a score is to end in a win, a draw or a loss.

/// In thousandths, which add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chances {
    pub win: u16,
    pub draw: u16,
    pub loss: u16,
}

impl Chances {
    /// The result that the score's sign gives.
    pub fn certain(score: i32) -> Chances {
        let all_if = |condition| if condition { 1000 } else { 0 };
        Chances { win: all_if(score > 0), draw: all_if(score == 0), loss: all_if(score < 0) }
    }

    pub fn without_loss(self) -> Chances {
        Chances { draw: self.draw + self.loss, loss: 0, ..self }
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

    pub fn chances(self, score: i32) -> Chances {
        let thousandths = |score| (1000.0 * self.of_winning(score)).round() as u16;
        // An estimate rules out neither.
        let win = thousandths(score).clamp(1, 999);
        let loss = thousandths(-score).clamp(1, 1000 - win);
        Chances { win, draw: 1000 - win - loss, loss }
    }
}
