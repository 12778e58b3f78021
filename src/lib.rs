//! An engine for Alquerque, the ancestor of checkers.
//!
//! A [`Position`] belongs to one [`Variant`] and lists its legal [`Turn`]s. A [`Game`] adds the
//! history that decides its [`Outcome`]. An [`Engine`] searches a game within [`Limits`].

// `println!` and `eprintln!` panic when their stream is closed or full.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]
// The layers that only the binary reaches leave helpers unused in a library-only build.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(any(feature = "cli", feature = "worker"))]
mod analysis;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod batch;
mod board;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod eval;
#[cfg(feature = "worker")]
mod gui;
mod notation;
mod proof;
mod protocol;
mod rules;
mod search;
mod simd;
#[cfg(feature = "cli")]
mod solve;
mod storage;
mod system;
mod tablebase;
#[cfg(feature = "cli")]
mod train;

pub use board::{ParsePointError, Point};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use engine::{Engine, OptionError};
#[cfg(feature = "worker")]
#[doc(hidden)]
pub use gui::Worker;
pub use notation::{FenError, RuleSetError, TurnError, pgn};
pub use protocol::Session;
pub use rules::{
    Continuations, Ending, Game, IllegalTurn, Mark, Outcome, Position, Route, RuleSet, Setup,
    SetupError, Side, Turn, UnknownVariant, Variant,
};
pub use search::{Clock, Decision, Limits, Report, Score, Signals};
pub use storage::{Storage, StoredFile};
pub use system::{Platform, ThreadPool};
pub use tablebase::Value;
