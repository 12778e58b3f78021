//! Matches between engines: who plays what, the referee, the file of games and its statistics.

mod fingerprint;
mod journal;
mod limit;
mod openings;
mod plan;
mod player;
mod referee;
mod results;
mod runner;
mod schedule;
mod stamp;
mod statistics;
mod termination;

pub(crate) use journal::Journal;
pub(crate) use limit::Limit;
pub(crate) use openings::{Book, Dice, Generator, Openings};
pub(crate) use plan::Plan;
pub(crate) use player::{Entrant, Player};
pub(crate) use results::Tally;
pub(crate) use runner::run;
pub(crate) use schedule::{MAX_GAMES, MAX_PLAYERS, Shard, pairings};
pub(crate) use statistics::Sprt;
