//! What a client can say. Reading a command needs no position; its turns are checked when it runs.

use std::fmt;

use super::go::Go;
use crate::notation::Excerpt;

/// The longest line that is read, without its ending.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// The greeting picks the dialect, which changes a few words and the unit of `mate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Ugi,
    Uci,
}

/// Writes the greeting.
impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Dialect::Ugi { "ugi" } else { "uci" })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Greet(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// An unreadable one is still a `position`, because the next `go` repeats its error.
    Position(Result<GameText, BadCommand>),
    Moves(String),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Query(Query),
    ShowBoard,
    Bad(BadCommand),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GameText {
    /// `None` for the start position.
    pub fen: Option<String>,
    pub turns: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Query {
    WhiteToMove,
    GameOver,
    Result,
    Fen,
    Moves,
    Reason,
    Values,
    Scores,
    Next { prefix: String },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadCommand {
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error("the line is not UTF-8 text")]
    NotUtf8,
    #[error("{0} is not a command")]
    Unknown(Excerpt),
    #[error("write setoption name NAME value VALUE")]
    SetOption,
    #[error("write position startpos or position fen FEN, then moves and the turns")]
    Position,
    #[error(
        "{0} is not a query: choose p1turn, gameover, result, fen, moves, reason, values, scores or next"
    )]
    Query(Excerpt),
    #[error("{0} is not a parameter of go")]
    GoParameter(Excerpt),
    #[error("{0} needs a whole number")]
    NoNumber(String),
    #[error("{0} needs a whole number, not {1}")]
    NotANumber(String, Excerpt),
    #[error("perft needs a depth from 0 to {}", crate::rules::MAX_PERFT_DEPTH)]
    PerftDepth,
}

impl Command {
    /// Reads one line, or the beginning of one that is too long. `None` if it asks for nothing.
    pub fn read(line: &[u8]) -> Option<Command> {
        let fault = match str::from_utf8(line) {
            _ if line.len() > MAX_LINE_BYTES => BadCommand::TooLong,
            Ok(text) => return Command::parse(text),
            Err(_) => BadCommand::NotUtf8,
        };
        Some(match line.trim_ascii_start().split(u8::is_ascii_whitespace).next() {
            Some(b"position") => Command::Position(Err(fault)),
            Some(b"go") => Command::Go(Box::new(Go { faults: vec![fault], ..Go::default() })),
            _ => Command::Bad(fault),
        })
    }

    fn parse(line: &str) -> Option<Command> {
        // Windows puts a byte order mark at the head of a script.
        let (verb, rest) = first_word(line.trim_start_matches('\u{feff}'));
        Some(match verb {
            // Every UCI engine must put up with `debug`; ours logs by its command line.
            "" | "debug" => return None,
            "ugi" => Command::Greet(Dialect::Ugi),
            "uci" => Command::Greet(Dialect::Uci),
            "isready" => Command::IsReady,
            "setoption" => parse_option(rest).unwrap_or_else(Command::Bad),
            "uginewgame" | "ucinewgame" => Command::NewGame,
            "position" => Command::Position(parse_game(rest)),
            "moves" => Command::Moves(rest.to_owned()),
            "go" => Command::Go(Box::new(Go::parse(rest))),
            "stop" => Command::Stop,
            "ponderhit" => Command::PonderHit,
            "quit" => Command::Quit,
            "query" => parse_query(rest).map_or_else(Command::Bad, Command::Query),
            "d" => Command::ShowBoard,
            _ => Command::Bad(BadCommand::Unknown(Excerpt::of(verb))),
        })
    }

    /// Whether it cannot run beside a search.
    pub fn changes_state(&self) -> bool {
        !matches!(self, Command::IsReady | Command::Query(_) | Command::ShowBoard | Command::Bad(_))
    }
}

/// The first word and the rest, both trimmed.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before `keyword`, with single spaces, and the text after it as it was written.
fn split_at_keyword<'a>(mut text: &'a str, keyword: &str) -> (String, &'a str) {
    let mut before = Vec::new();
    loop {
        let (word, rest) = first_word(text);
        if word.is_empty() || word.eq_ignore_ascii_case(keyword) {
            return (before.join(" "), rest);
        }
        before.push(word);
        text = rest;
    }
}

fn parse_option(text: &str) -> Result<Command, BadCommand> {
    let (keyword, rest) = first_word(text);
    let (name, value) = split_at_keyword(rest, "value");
    if !keyword.eq_ignore_ascii_case("name") || name.is_empty() {
        return Err(BadCommand::SetOption);
    }
    Ok(Command::SetOption { name, value: value.to_owned() })
}

fn parse_game(text: &str) -> Result<GameText, BadCommand> {
    let (start, turns) = split_at_keyword(text, "moves");
    let fen = match first_word(&start) {
        ("startpos", "") => None,
        ("fen", fen) => Some(fen.to_owned()),
        _ => return Err(BadCommand::Position),
    };
    Ok(GameText { fen, turns: turns.to_owned() })
}

fn parse_query(text: &str) -> Result<Query, BadCommand> {
    Ok(match first_word(text) {
        ("p1turn", "") => Query::WhiteToMove,
        ("gameover", "") => Query::GameOver,
        ("result", "") => Query::Result,
        ("fen", "") => Query::Fen,
        ("moves", "") => Query::Moves,
        ("reason", "") => Query::Reason,
        ("values", "") => Query::Values,
        ("scores", "") => Query::Scores,
        ("next", prefix) => Query::Next { prefix: prefix.to_owned() },
        _ => return Err(BadCommand::Query(Excerpt::of(text))),
    })
}
