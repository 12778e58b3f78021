//! Positions and turns as text.

mod board_text;
mod excerpt;
mod fen;
mod turn;

pub(crate) use board_text::board_text;
pub(crate) use excerpt::Excerpt;
pub use fen::FenError;
pub use turn::TurnError;
pub(crate) use turn::parse_route;
