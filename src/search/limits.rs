use std::time::Duration;

use crate::rules::Turn;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each turn.
    pub increment: Duration,
    /// The side's own turns until the clock is refilled; `None` if it never is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that must last the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }
}

/// When a search ends: at the first limit reached. A limit of zero gives a legal turn at once.
///
/// ```
/// let mut limits = alquerque_engine::Limits::default();
/// limits.depth = Some(8);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in turns.
    pub depth: Option<u32>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// Time for this turn.
    pub move_time: Option<Duration>,
    /// Looks for a win within this many turns, counting both sides'.
    pub win_in: Option<u32>,
    /// A clock to budget from.
    pub clock: Option<Clock>,
    /// Ignores time, and returns only after [`Signals::stop`](super::Signals::stop).
    pub infinite: bool,
    /// Like `infinite` until [`Signals::ponder_hit`](super::Signals::ponder_hit) starts the clock.
    pub ponder: bool,
    /// The only turns to choose from. If none of them is legal, all legal turns are searched.
    pub turns: Vec<Turn>,
}
