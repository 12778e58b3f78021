//! Counts games, from a running match or from files, and says what they add up to.

mod json;
mod pairing;
mod progress;
mod summary;
mod tally;
mod text;

pub(crate) use tally::Tally;
