//! An engine for Alquerque, the ancestor of checkers, and for its relatives on other boards.
//!
//! ```
//! use alquerque_engine::{Engine, Game, Limits, Position, Signals, Variant};
//!
//! let mut game = Game::new(Position::start(Variant::Forced));
//! game.play(game.position().parse_turn("c2-c3")?)?;
//!
//! let mut limits = Limits::default();
//! limits.depth = Some(8);
//! let decision = Engine::new().search(&game, &limits, &Signals::new(), |report| {
//!     println!("depth {}: {:?}", report.depth, report.line);
//! });
//! assert_eq!(decision.turn.unwrap().to_string(), "c4xc2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Begin at |
//! |---|---|
//! | Choose the rules, or read a user's own | [`Variant`], [`RuleSet`] |
//! | List and play turns | [`Position`], [`Turn`] |
//! | Keep a game's history, and learn its result | [`Game`], [`Outcome`] |
//! | Set up a position | [`Setup`] |
//! | Let a player enter a turn point by point | [`Route`], [`PartialTurn`] |
//! | Draw a board | [`RuleSet::lines`], [`Position::to_svg`] |
//! | Read and write game records | [`pgn`] |
//! | Search, evaluate, and look up exact values | [`Engine`], [`Limits`] |
//! | Speak UGI and UCI | [`Session`] |
//! | Run without an operating system | [`Platform`], [`Storage`] |
//!
//! `examples/game.rs` is a whole game against the engine. With `default-features = false` the crate
//! leaves out the command line, and builds for WebAssembly too.

// `println!` and `eprintln!` panic when their stream is closed or full.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]
// The core has items that only the command line calls. The default build finds what is really dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(any(feature = "cli", target_family = "wasm"))]
mod analysis;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod batch;
mod board;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
pub mod dataset;
mod engine;
mod eval;
#[cfg(feature = "cli")]
mod exercises;
#[cfg(feature = "cli")]
mod game_folder;
#[cfg(any(feature = "cli", target_family = "wasm"))]
mod gui;
mod knowledge;
mod notation;
mod proof;
mod protocol;
#[cfg(any(feature = "cli", target_family = "wasm"))]
mod puzzle;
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

pub use board::{Circle, ParsePointError, Point};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use engine::{Engine, OptionError, Probe};
pub use eval::Wdl;
#[cfg(any(feature = "cli", target_family = "wasm"))]
#[doc(hidden)]
pub use gui::WebWorker;
pub use knowledge::Score;
pub use notation::{FenError, RuleSetError, TurnError, pgn};
pub use protocol::Session;
pub use rules::{
    Continuations, Ending, Game, IllegalTurn, Mark, Outcome, PartialTurn, Position, Route, RuleSet,
    Setup, SetupError, Side, Turn, UnknownVariant, Variant,
};
pub use search::{Clock, Decision, Limits, Report, Signals};
pub use storage::{Storage, StoredFile};
pub use system::{Platform, ThreadPool};
pub use tablebase::Value;
