use std::fmt;

use crate::rules::{Game, Side, Turn};

/// One game with all that PGN says about it. `{}` writes it, ending in a blank line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// Every tag but `Result`, `Variant`, `SetUp` and `FEN`, which follow from the other fields.
    pub tags: Vec<(String, String)>,
    pub game: Game,
    /// The comment before the first turn.
    pub preface: String,
    /// The note on each turn. The list may stop short of the last turn.
    pub notes: Vec<Note>,
    pub result: GameResult,
}

impl Record {
    /// A record without tags or notes, with the result that the rules give.
    pub fn new(game: Game) -> Record {
        let result = game.outcome().map_or(GameResult::Unknown, |end| GameResult::of(end.winner));
        Record { tags: Vec::new(), game, preface: String::new(), notes: Vec::new(), result }
    }

    /// A tag's value, by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        tag.map(|(_, value)| value.as_str())
    }

    /// Adds a tag or replaces its value.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
    }
}

/// What is said about one turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Note {
    pub glyph: Option<Glyph>,
    pub comment: String,
    /// A line that could have been played instead. It is written, but skipped on reading.
    pub variation: Vec<Turn>,
    /// The comment at the end of that line.
    pub variation_comment: String,
}

/// An annotation mark. `{}` writes its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glyph {
    Good,
    Mistake,
    Brilliant,
    Blunder,
    Interesting,
    Dubious,
}

impl Glyph {
    /// In the order of their numbers, `$1` to `$6`.
    pub(super) const ALL: [Glyph; 6] = {
        use Glyph::*;
        [Good, Mistake, Brilliant, Blunder, Interesting, Dubious]
    };

    pub fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}

/// The result on record, which may come from the clock or a resignation as well as the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameResult {
    Win(Side),
    Draw,
    Unknown,
}

impl GameResult {
    /// The result of a finished game.
    pub fn of(winner: Option<Side>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }

    /// Draughts players score a game out of two points.
    pub(super) fn parse(text: &str) -> Option<GameResult> {
        match text {
            "1-0" | "2-0" => Some(GameResult::Win(Side::White)),
            "0-1" | "0-2" => Some(GameResult::Win(Side::Black)),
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
