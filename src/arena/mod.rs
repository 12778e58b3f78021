//! Matches between engines: who plays what, the referee, the file of games and its statistics.

mod fingerprint;
mod forfeit;
mod journal;
mod limit;
mod match_tags;
mod naming;
mod openings;
mod plan;
mod player;
mod program;
mod referee;
mod results;
mod runner;
mod schedule;
mod statistics;

pub(crate) use journal::Journal;
pub(crate) use limit::Limit;
pub(crate) use openings::{Book, Generator, Openings};
pub(crate) use plan::Plan;
pub(crate) use player::{EngineConfig, Player};
pub(crate) use results::Tally;
pub(crate) use runner::run;
pub(crate) use schedule::{MAX_GAMES, MAX_PLAYERS, pairings};
pub(crate) use statistics::Sprt;
