//! The rule sets, positions, turns, a game's history and result, and perft.

mod chain;
mod game;
mod generate;
mod perft;
mod position;
mod route;
mod setup;
mod side;
mod spill_vec;
mod state;
#[cfg(test)]
mod tests;
mod turn;
mod variant;

pub use game::{Ending, Game, Outcome};
pub(crate) use perft::MAX_PERFT_DEPTH;
pub use position::Position;
pub use route::IllegalTurn;
pub(crate) use route::{Continuations, Route};
pub(crate) use setup::{Mark, Setup, SetupError};
pub use side::Side;
pub(crate) use spill_vec::SpillVec;
pub(crate) use state::State;
pub use turn::Turn;
pub(crate) use variant::{
    Capturing, Drawing, QUIET_TURN_LIMIT, RuleSet, Rules, Specialized, Stepping,
};
pub use variant::{UnknownVariant, Variant};
