//! Rule sets, positions, turns and games as text.

#[cfg(feature = "cli")]
mod board_png;
mod board_text;
mod diagram;
mod fen;
mod game_list;
pub mod pgn;
mod rule_file;
mod text;
mod turn;

#[cfg(feature = "cli")]
pub(crate) use board_png::board_png;
pub(crate) use board_text::board_cells;
pub(crate) use board_text::board_text;
pub(crate) use diagram::{board_svg, escaped, man_svg};
pub(crate) use fen::Fen;
pub use fen::FenError;
pub(crate) use game_list::{GameList, parse_game_line, play_turns};
pub use rule_file::RuleSetError;
pub(crate) use text::{Excerpt, decoded, read_text};
pub use turn::TurnError;
pub(crate) use turn::parse_route;
