//! Rule sets, positions, turns and games as text.

mod board_text;
mod diagram;
mod excerpt;
mod fen;
mod game_line;
pub mod pgn;
mod rule_file;
mod text_file;
mod turn;

pub(crate) use board_text::board_cells;
pub(crate) use board_text::board_text;
pub(crate) use excerpt::Excerpt;
pub(crate) use fen::Fen;
pub use fen::FenError;
pub(crate) use game_line::{begins_with_position, parse_game_line, play_turns};
pub use rule_file::RuleSetError;
pub(crate) use text_file::decoded;
pub use turn::TurnError;
pub(crate) use turn::parse_route;
