//! Matches between engines: who plays what, the referee, the file of games and its statistics.

mod examination;
mod journal;
mod limit;
mod openings;
mod plan;
mod player;
mod referee;
mod results;
mod runner;
mod schedule;
mod sparring;
mod statistics;

pub(crate) use journal::MatchJournal;
pub(crate) use limit::Limit;
pub(crate) use openings::{Book, Generator, Openings};
pub(crate) use plan::MatchPlan;
pub(crate) use player::{EngineConfig, Player};
pub(crate) use results::Tally;
pub(crate) use runner::run;
pub(crate) use schedule::{MAX_GAMES, MAX_PLAYERS, pairings};
pub(crate) use sparring::{Scoresheet, Sparring};
pub(crate) use statistics::Sprt;
