use std::fmt;

use crate::rules::Side;

/// The result on record, which may come from the clock or a resignation as well as the rules.
///
/// ```
/// use alquerque_engine::Side;
/// use alquerque_engine::pgn::GameResult;
///
/// assert_eq!(GameResult::Win(Side::Black).to_string(), "0-1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Side),
    /// `1/2-1/2`.
    Draw,
    /// `*`: the game goes on, or nobody knows how it ended.
    Unknown,
}

impl GameResult {
    /// The result of a finished game.
    pub(crate) fn of(winner: Option<Side>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }

    /// Draughts players score a game out of two points.
    pub(super) fn parse(text: &str) -> Option<GameResult> {
        match text {
            "1-0" | "1:0" | "2-0" => Some(GameResult::Win(Side::White)),
            "0-1" | "0:1" | "0-2" => Some(GameResult::Win(Side::Black)),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "1-1" => Some(GameResult::Draw),
            "*" => Some(GameResult::Unknown),
            _ => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GameResult::Win(Side::White) => "1-0",
            GameResult::Win(Side::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::Unknown => "*",
        })
    }
}
