//! Rule sets, positions, turns and games as text.

mod board_text;
mod built_in;
mod diagram;
mod excerpt;
mod fen;
#[cfg(feature = "cli")]
mod game_line;
pub mod pgn;
mod rule_file;
#[cfg(any(feature = "cli", feature = "worker"))]
mod summary;
#[cfg(feature = "cli")]
mod text_file;
mod turn;

#[cfg(feature = "cli")]
pub(crate) use board_text::board_cells;
pub(crate) use board_text::board_text;
pub(crate) use excerpt::Excerpt;
#[cfg(feature = "worker")]
pub(crate) use fen::Fen;
pub use fen::FenError;
#[cfg(feature = "cli")]
pub(crate) use game_line::{begins_with_position, parse_game_line, play_turns};
pub use rule_file::RuleSetError;
#[cfg(feature = "cli")]
pub(crate) use text_file::decoded;
pub use turn::TurnError;
pub(crate) use turn::parse_route;
