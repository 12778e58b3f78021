//! What a client can say. Reading a command needs no position; its turns are checked when it runs.

use std::fmt;
use std::num::IntErrorKind;
use std::time::Duration;

use super::xboard::XboardCommand;
use crate::notation::Excerpt;
use crate::rules::{MAX_PERFT_DEPTH, Side, Turn};
use crate::search::{Clock, Limits};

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
    /// An unreadable one is still a `position` or `moves`, because the next `go` repeats its error.
    Position(Result<PositionText, BadCommand>),
    Moves(Result<String, BadCommand>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Query(Query),
    ShowBoard,
    Xboard(XboardCommand),
    Bad(BadCommand),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PositionText {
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
    Board,
    Turn { text: String },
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
        "{0} is not a query: choose p1turn, gameover, result, fen, moves, reason, values, scores, board, turn or next"
    )]
    Query(Excerpt),
    #[error("{0} is not a parameter of go")]
    GoParameter(Excerpt),
    #[error("{0} needs a whole number")]
    NoNumber(String),
    #[error("{0} needs a whole number, not {1}")]
    NotANumber(String, Excerpt),
    #[error("perft needs a depth from 0 to {}", MAX_PERFT_DEPTH)]
    PerftDepth,
    #[error("searchmoves needs a turn")]
    NoSearchMoves,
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
            Some(b"moves") => Command::Moves(Err(fault)),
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
            "xboard" => Command::Xboard(XboardCommand::Greet),
            "isready" => Command::IsReady,
            "setoption" => parse_option(rest).unwrap_or_else(Command::Bad),
            "uginewgame" | "ucinewgame" => Command::NewGame,
            "position" => Command::Position(parse_game(rest)),
            "moves" => Command::Moves(Ok(rest.to_owned())),
            "go" => Command::Go(Box::new(Go::parse(rest))),
            "stop" => Command::Stop,
            "ponderhit" => Command::PonderHit,
            "quit" => Command::Quit,
            "query" => parse_query(rest).map_or_else(Command::Bad, Command::Query),
            "d" => Command::ShowBoard,
            _ => {
                let unknown = BadCommand::Unknown(Excerpt::of(verb));
                match verb.to_ascii_lowercase().as_str() {
                    "position" => Command::Position(Err(unknown)),
                    "moves" => Command::Moves(Err(unknown)),
                    _ => Command::Bad(unknown),
                }
            }
        })
    }

    /// Whether it cannot run beside a search.
    pub fn changes_state(&self) -> bool {
        match self {
            Command::IsReady | Command::Query(_) | Command::ShowBoard | Command::Bad(_) => false,
            Command::Xboard(command) => command.changes_state(),
            _ => true,
        }
    }
}

/// The first word and the rest, both trimmed.
pub(super) fn first_word(text: &str) -> (&str, &str) {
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

fn parse_game(text: &str) -> Result<PositionText, BadCommand> {
    let (start, turns) = split_at_keyword(text, "moves");
    let fen = match first_word(&start) {
        ("startpos", "") => None,
        ("fen", fen) => Some(fen.to_owned()),
        _ => return Err(BadCommand::Position),
    };
    Ok(PositionText { fen, turns: turns.to_owned() })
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
        ("board", "") => Query::Board,
        ("turn", text) => Query::Turn { text: text.to_owned() },
        ("next", prefix) => Query::Next { prefix: prefix.to_owned() },
        _ => return Err(BadCommand::Query(Excerpt::of(text))),
    })
}

/// Thirty years. Longer times are cut to this, so that no sum of them overflows.
pub(super) const MAX_MILLISECONDS: u64 = 1_000_000_000_000;

/// The parameters of `go`, as a client writes them and a server reads them.
///
/// A `go` is never refused whole, since the client waits for its `bestmove`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Go {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    /// In the dialect's unit.
    pub mate: Option<u32>,
    /// White's, then Black's.
    pub times: [Option<Duration>; 2],
    pub increments: [Duration; 2],
    pub moves_to_go: Option<u32>,
    pub infinite: bool,
    pub ponder: bool,
    /// The words after `searchmoves`.
    pub turns: String,
    pub perft: Option<u32>,
    /// What could not be read.
    pub faults: Vec<BadCommand>,
}

enum GoParameter {
    Flag(fn(&mut Go)),
    /// Clients send negative clocks, and those count as zero.
    Number(fn(&mut Go, u64)),
    Perft,
    SearchMoves,
}

impl GoParameter {
    fn named(word: &str) -> Option<GoParameter> {
        use GoParameter::{Flag, Number};
        Some(match word {
            "depth" => Number(|go, n| go.depth = Some(count(n))),
            "nodes" => Number(|go, n| go.nodes = Some(n)),
            "movetime" => Number(|go, n| go.move_time = Some(milliseconds(n))),
            "mate" => Number(|go, n| go.mate = Some(count(n))),
            "wtime" | "p1time" => Number(|go, n| go.times[0] = Some(milliseconds(n))),
            "btime" | "p2time" => Number(|go, n| go.times[1] = Some(milliseconds(n))),
            "winc" | "p1inc" => Number(|go, n| go.increments[0] = milliseconds(n)),
            "binc" | "p2inc" => Number(|go, n| go.increments[1] = milliseconds(n)),
            "movestogo" => Number(|go, n| go.moves_to_go = (n > 0).then(|| count(n))),
            "infinite" => Flag(|go| go.infinite = true),
            "ponder" => Flag(|go| go.ponder = true),
            "perft" => GoParameter::Perft,
            "searchmoves" => GoParameter::SearchMoves,
            _ => return None,
        })
    }
}

impl Go {
    /// A line of nonsense is not worth an error for each of its words.
    pub const MAX_FAULTS: usize = 8;

    pub fn parse(text: &str) -> Go {
        let mut go = Go::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut value = || words.next_if(|next| GoParameter::named(next).is_none());
            let mut fault = None;
            match GoParameter::named(word) {
                Some(GoParameter::Flag(set)) => set(&mut go),
                Some(GoParameter::Number(set)) => match read_number(word, value()) {
                    Ok(number) => set(&mut go, number),
                    Err(error) => fault = Some(error),
                },
                Some(GoParameter::Perft) => {
                    let depth = value().and_then(|depth| depth.parse().ok());
                    go.perft = depth.filter(|&depth| depth <= MAX_PERFT_DEPTH);
                    fault = go.perft.is_none().then_some(BadCommand::PerftDepth);
                }
                Some(GoParameter::SearchMoves) => {
                    go.turns.extend(std::iter::from_fn(value).flat_map(|turn| [turn, " "]));
                    fault = go.turns.is_empty().then_some(BadCommand::NoSearchMoves);
                }
                None => fault = Some(BadCommand::GoParameter(Excerpt::of(word))),
            }
            if go.faults.len() < Go::MAX_FAULTS {
                go.faults.extend(fault);
            }
        }
        go
    }

    /// The line that [`Go::parse`] reads back. With no limit it is `go infinite`.
    pub fn command(&self, dialect: Dialect) -> String {
        use std::fmt::Write;

        let (time_names, increment_names) = match dialect {
            Dialect::Ugi => (["p1time", "p2time"], ["p1inc", "p2inc"]),
            Dialect::Uci => (["wtime", "btime"], ["winc", "binc"]),
        };
        // Many engines read a time of zero as no limit.
        let positive = |time: Option<Duration>| time.map(|time| time.as_millis().max(1));
        let increments =
            [0, 1].map(|side| self.times[side].map(|_| self.increments[side].as_millis()));
        let times = time_names.into_iter().zip(self.times.map(positive));
        let numbers = times.chain(increment_names.into_iter().zip(increments)).chain([
            ("movestogo", self.moves_to_go.map(u128::from)),
            ("movetime", positive(self.move_time)),
            ("nodes", self.nodes.map(u128::from)),
            ("depth", self.depth.map(u128::from)),
            ("mate", self.mate.map(u128::from)),
            ("perft", self.perft.map(u128::from)),
        ]);
        let mut line = String::from(if self.ponder { "go ponder" } else { "go" });
        if self.infinite || !self.is_bounded() {
            line.push_str(" infinite");
        }
        for (name, number) in numbers.filter_map(|(name, number)| Some((name, number?))) {
            _ = write!(line, " {name} {number}");
        }
        if !self.turns.is_empty() {
            line.extend([" searchmoves ", self.turns.trim()]);
        }
        line
    }

    /// Whether it would end by itself, pondering aside.
    pub fn is_bounded(&self) -> bool {
        let counted = self.depth.or(self.mate).is_some() || self.nodes.is_some();
        let timed = self.move_time.or(self.times[0]).or(self.times[1]).is_some();
        self.perft.is_some() || (!self.infinite && (counted || timed))
    }

    pub fn limits(&self, dialect: Dialect, mover: Side, turns: Vec<Turn>) -> Limits {
        // Given only the opponent's clock, the client still expects a move in about that time.
        let clock = [mover, mover.opponent()].into_iter().find_map(|side| {
            let mut clock = Clock::new(self.times[side as usize]?, self.increments[side as usize]);
            clock.moves_to_go = self.moves_to_go;
            Some(clock)
        });
        let win_in = self.mate.map(|count| match dialect {
            Dialect::Ugi => count,
            Dialect::Uci => count.saturating_mul(2).saturating_sub(1),
        });
        let Go { depth, nodes, move_time, infinite, ponder, .. } = *self;
        Limits { depth, nodes, move_time, win_in, clock, infinite, ponder, turns }
    }
}

fn read_number(parameter: &str, word: Option<&str>) -> Result<u64, BadCommand> {
    let word = word.ok_or_else(|| BadCommand::NoNumber(parameter.to_owned()))?;
    match word.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(number) => Ok(number.try_into().unwrap_or(0)),
        Err(IntErrorKind::PosOverflow) => Ok(u64::MAX),
        Err(IntErrorKind::NegOverflow) => Ok(0),
        Err(_) => Err(BadCommand::NotANumber(parameter.to_owned(), Excerpt::of(word))),
    }
}

fn count(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn milliseconds(number: u64) -> Duration {
    Duration::from_millis(number.min(MAX_MILLISECONDS))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_command_is_written_as_it_was_read() {
        for (dialect, text) in [
            (Dialect::Ugi, "p1time 1 p2time 2000 p1inc 0 p2inc 5 movestogo 7"),
            (Dialect::Uci, "ponder wtime 1 btime 2000 winc 0 binc 5"),
            (Dialect::Uci, "movetime 3 nodes 4 depth 5 mate 6 searchmoves c2c3 b2c3"),
            (Dialect::Ugi, "infinite"),
            (Dialect::Ugi, "perft 2"),
        ] {
            assert_eq!(Go::parse(text).command(dialect), format!("go {text}"));
        }
    }

    #[test]
    fn neither_no_time_nor_no_limit_is_left_to_guess() {
        assert_eq!(Go::parse("movetime 0").command(Dialect::Uci), "go movetime 1");
        assert_eq!(Go::default().command(Dialect::Uci), "go infinite");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_follows_go_or_position_it_stays_that_command(rest in vec(any::<u8>(), 0..100)) {
            let read = |verb: &[u8]| Command::read(&[verb, &rest].concat());
            prop_assert!(matches!(read(b"go "), Some(Command::Go(_))));
            prop_assert!(matches!(read(b"position "), Some(Command::Position(_))));
        }

        #[test]
        fn an_error_is_one_short_line(text in "(query |setoption )?(?s:.{0,300})") {
            if let Some(Command::Bad(error)) = Command::read(text.as_bytes()) {
                let message = error.to_string();
                prop_assert!(!message.contains(char::is_control) && message.len() < 1000);
            }
        }

        #[test]
        fn the_parameters_of_go_are_read_in_any_order_and_spacing(
            (time, increment, depth) in (any::<i32>(), 0..9999_u64, any::<u32>()),
            order in Just([0, 1, 2, 3, 4]).prop_shuffle(),
            space in "[ \t]{1,3}",
        ) {
            let text = format!("p2time {time},binc {increment},depth {depth},ponder,searchmoves c2c3");
            let parts: Vec<_> = text.split(',').collect();
            let go = Go::parse(&order.map(|index: usize| parts[index]).join(" ").replace(' ', &space));
            prop_assert_eq!((&go.faults[..], go.turns.trim()), (&[][..], "c2c3"));
            let limits = go.limits(Dialect::Ugi, Side::Black, Vec::new());
            prop_assert_eq!((limits.depth, limits.ponder), (Some(depth), true));
            let clock = limits.clock.unwrap();
            prop_assert_eq!(clock.remaining, Duration::from_millis(time.max(0) as u64));
            prop_assert_eq!(clock.increment, Duration::from_millis(increment));
        }
    }
}
