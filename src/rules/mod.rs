//! Rule sets, positions, turns, a game's history and result, and perft.

mod chain;
mod game;
mod generate;
mod keys;
mod moves;
mod perft;
mod position;
mod route;
mod rule_set;
mod setup;
mod side;
mod specialize;
mod spill_vec;
mod state;
#[cfg(test)]
mod tests;
mod turn;
mod variant;

pub(crate) use chain::Allowance;
pub use game::{Ending, Game, Outcome};
pub(crate) use keys::{Capturing, Chaining, Rules, Stepping};
pub(crate) use moves::Move;
pub(crate) use perft::{MAX_PERFT_DEPTH, TooManyCaptures};
pub use position::Position;
pub use route::{Continuations, IllegalTurn, Route};
pub use rule_set::RuleSet;
pub(crate) use rule_set::{Definition, Start};
pub use setup::{Mark, Setup, SetupError};
pub use side::Side;
pub(crate) use specialize::{RulesType, Specialized};
pub(crate) use spill_vec::SpillVec;
pub(crate) use state::{State, mix};
pub use turn::Turn;
pub use variant::{UnknownVariant, Variant};
