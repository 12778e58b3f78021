//! Counts games, from a running match or from files, and says what they add up to.

mod json;
mod ledger;
mod pairing;
mod tally;
mod text;

pub(crate) use tally::Tally;
