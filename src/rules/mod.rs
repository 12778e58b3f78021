//! Rule sets, positions, turns, a game's history and result, and perft.

mod game;
mod generate;
mod keys;
mod move_counter;
mod partial_turn;
mod perft;
mod position;
mod route;
mod rule_set;
mod setup;
mod specialize;
mod spill_vec;
mod state;
#[cfg(test)]
mod tests;
mod turn;
mod words;

pub use game::{Ending, Game, Outcome};
pub(crate) use generate::Allowance;
pub use keys::Side;
pub(crate) use keys::{Army, Capturing, Chaining, KeyKind, RULE_KEYS, RuleKey, Rules, Stepping};
pub use partial_turn::PartialTurn;
pub(crate) use perft::{MAX_PERFT_DEPTH, TooManyCaptures};
pub use position::Position;
pub use route::{Continuations, IllegalTurn, Route};
pub(crate) use rule_set::{Appearance, Definition, Start};
pub use rule_set::{RuleSet, UnknownVariant, Variant};
pub(crate) use setup::MAX_IN_HAND;
pub use setup::{Mark, Setup, SetupError};
pub(crate) use specialize::{RulesType, Specialized};
pub(crate) use spill_vec::SpillVec;
pub(crate) use state::{Move, State, mix, widening_mul};
pub use turn::Turn;
