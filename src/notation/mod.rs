//! Positions and turns as text.

mod board_text;
#[cfg(feature = "cli")]
mod diagram;
mod excerpt;
mod fen;
#[cfg(feature = "cli")]
mod game_line;
pub mod pgn;
#[cfg(feature = "cli")]
mod text_file;
mod turn;

pub(crate) use board_text::board_text;
#[cfg(feature = "cli")]
pub(crate) use diagram::Diagram;
pub(crate) use excerpt::Excerpt;
pub use fen::FenError;
#[cfg(feature = "cli")]
pub(crate) use game_line::{begins_with_position, parse_game_line, play_turns};
#[cfg(feature = "cli")]
pub(crate) use text_file::decoded;
pub use turn::TurnError;
pub(crate) use turn::parse_route;
