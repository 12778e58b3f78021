//! Alpha-beta search: limits, the clock, the transposition table, negamax and the parallel root.

mod bias;
mod budget;
mod counters;
mod deepening;
mod exact;
mod key;
mod limits;
mod move_loop;
mod negamax;
mod ordering;
mod path;
mod pruning;
mod quiescence;
mod report;
mod root;
mod root_turns;
mod score;
mod searcher;
mod signals;
mod stopwatch;
mod traffic;
mod tt;
mod tuning;
mod window;
mod worker;

pub(crate) use budget::Budget;
pub(crate) use exact::{ConversionTable, Oracle, is_pending_read, rank_turns};
pub use limits::{Clock, Limits};
pub use report::{Decision, Report};
pub(crate) use root_turns::RootTurns;
pub use score::Score;
pub(crate) use searcher::{Request, Searcher};
pub use signals::Signals;
pub(crate) use stopwatch::{Poll, Stopwatch};
pub(crate) use tuning::{Overrides, Tuning};
