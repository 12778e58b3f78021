//! Alpha-beta search: limits, the clock, the transposition table, negamax and the parallel root.

mod budget;
mod deepening;
mod key;
mod limits;
mod negamax;
mod ordering;
mod path;
mod pruning;
mod quiescence;
mod report;
mod root;
mod score;
mod searcher;
mod shelf;
mod signals;
mod traffic;
mod transposition;
mod verdicts;
mod worker;

pub use limits::{Clock, Limits};
pub use report::{Decision, Report};
pub use score::Score;
pub(crate) use searcher::{Request, Searcher};
pub(crate) use shelf::{News, Shelf};
pub use signals::Signals;
