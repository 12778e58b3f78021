//! What XBoard can say.

use std::time::Duration;

use super::XboardMove;
use crate::board::Point;
use crate::notation::pgn::GameResult;
use crate::protocol::command::{Command, MAX_LINE_BYTES, MAX_MILLISECONDS, first_word};
use crate::rules::Side;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::protocol) enum XboardCommand {
    Greet,
    ListFeatures,
    New,
    Variant(String),
    SetBoard(String),
    Force,
    Go,
    PlayOther,
    Analyze(bool),
    /// As it was written, for a refusal to repeat.
    Move(String),
    /// A number of XBoard's moves.
    Undo(usize),
    /// `None` for a square of the holdings.
    Lift(Option<Point>),
    Put(Option<Point>),
    TimeControl(TimeControl),
    Time(Duration),
    Depth(u32),
    Ponder(bool),
    Post(bool),
    Option {
        name: String,
        value: String,
    },
    Memory(String),
    Cores(String),
    Hint,
    Book,
    Draw,
    Result(GameResult, String),
    Name(String),
    Computer,
    Ping(i64),
    Bad {
        cause: &'static str,
        line: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::protocol) struct TimeControl {
    /// A side's moves until its clock is refilled; zero if it never is.
    pub moves: u32,
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// XBoard's own default.
    pub const DEFAULT: TimeControl =
        TimeControl { moves: 40, base: Duration::from_secs(300), increment: Duration::ZERO };
}

impl XboardCommand {
    /// Reads one line, or the beginning of one that is too long. `None` if it asks for nothing.
    pub fn read(line: &[u8]) -> Option<Command> {
        // A user's name comes in the system's encoding.
        let text = String::from_utf8_lossy(line);
        let text = text.trim_start_matches('\u{feff}').trim();
        let bad = |cause| XboardCommand::Bad { cause, line: text.to_owned() };
        let command = match first_word(text) {
            ("setboard", _) if line.len() > MAX_LINE_BYTES => Self::SetBoard(String::new()),
            _ if line.len() > MAX_LINE_BYTES => bad("the line is longer than 1 MiB"),
            ("" | "accepted" | "rejected" | "random" | "otim" | "hover" | "rating" | "ics", _)
            | (".", "") => return None,
            ("?", "") => return Some(Command::Stop),
            ("quit" | "query" | "d" | "ugi" | "uci", _) => return Command::read(line),
            (verb, rest) => XboardCommand::parse(verb, rest).unwrap_or_else(bad),
        };
        Some(Command::Xboard(command))
    }

    fn parse(verb: &str, rest: &str) -> Result<XboardCommand, &'static str> {
        const NO_NUMBER: &str = "needs a number";
        let text = rest.to_owned();
        Ok(match verb {
            "xboard" => Self::Greet,
            "protover" => Self::ListFeatures,
            "new" => Self::New,
            "variant" => Self::Variant(text),
            "setboard" => Self::SetBoard(text),
            "force" => Self::Force,
            "go" if rest.is_empty() => Self::Go,
            "go" => return Err("too many parameters"),
            "playother" => Self::PlayOther,
            "analyze" => Self::Analyze(true),
            "exit" => Self::Analyze(false),
            "usermove" => Self::Move(text),
            "undo" => Self::Undo(1),
            "remove" => Self::Undo(2),
            "lift" => Self::Lift(rest.parse().ok()),
            "put" => Self::Put(rest.trim_end_matches(',').parse().ok()),
            "level" => Self::TimeControl(read_level(rest).ok_or("needs MOVES MIN:SEC INCREMENT")?),
            "st" => {
                let base = read_time(rest, 1000.0).ok_or(NO_NUMBER)?;
                Self::TimeControl(TimeControl { moves: 1, base, increment: Duration::ZERO })
            }
            "time" => Self::Time(read_time(rest, 10.0).ok_or(NO_NUMBER)?),
            "sd" => Self::Depth(rest.parse().map_err(|_| NO_NUMBER)?),
            "hard" | "easy" => Self::Ponder(verb == "hard"),
            "post" | "nopost" => Self::Post(verb == "post"),
            "option" => {
                let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
                Self::Option { name: name.trim().to_owned(), value: value.trim().to_owned() }
            }
            "memory" => Self::Memory(text),
            "cores" => Self::Cores(text),
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "draw" => Self::Draw,
            "result" => read_result(rest).ok_or("needs 1-0, 0-1, 1/2-1/2 or *")?,
            "name" => Self::Name(text),
            "computer" => Self::Computer,
            "ping" => Self::Ping(rest.parse().map_err(|_| NO_NUMBER)?),
            _ if rest.is_empty() && XboardMove::parse(verb).is_some() => Self::Move(verb.into()),
            _ => return Err("unknown command"),
        })
    }

    /// Whether it cannot run beside pondering or analysis.
    pub fn changes_state(&self) -> bool {
        !matches!(
            self,
            Self::Ping(_) | Self::Time(_) | Self::Lift(_) | Self::Put(_) | Self::Bad { .. }
        )
    }

    /// Whether the engine, if it is thinking, must stop and make no move.
    pub fn calls_off_move(&self) -> bool {
        matches!(self, Self::New | Self::Force | Self::Result(..) | Self::Analyze(true))
    }
}

/// A number of units of so many milliseconds. A negative one counts as zero.
fn read_time(text: &str, unit: f64) -> Option<Duration> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(Duration::from_millis(((number * unit).round() as u64).min(MAX_MILLISECONDS)))
}

fn read_level(text: &str) -> Option<TimeControl> {
    let [moves, base, increment] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    // The protocol reserves what follows the time for later versions.
    let base = base.split(|c: char| !(c.is_ascii_digit() || c == ':' || c == '.')).next()?;
    let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
    Some(TimeControl {
        moves: moves.parse().ok()?,
        base: read_time(minutes, 60_000.0)? + read_time(seconds, 1000.0)?,
        increment: read_time(increment, 1000.0)?,
    })
}

fn read_result(text: &str) -> Option<XboardCommand> {
    let (result, comment) = first_word(text);
    let result = match result {
        "1-0" => GameResult::Win(Side::White),
        "0-1" => GameResult::Win(Side::Black),
        "1/2-1/2" => GameResult::Draw,
        "*" => GameResult::Unknown,
        _ => return None,
    };
    Some(XboardCommand::Result(result, comment.trim_matches(['{', '}']).to_owned()))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::protocol::xboard::XboardReply;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_follows_usermove_or_setboard_it_stays_that_command(
            rest in vec(any::<u8>(), 0..100),
        ) {
            let read = |verb: &[u8]| XboardCommand::read(&[verb, &rest].concat());
            let (played, set) = (read(b"usermove "), read(b"setboard "));
            prop_assert!(matches!(played, Some(Command::Xboard(XboardCommand::Move(_)))));
            prop_assert!(matches!(set, Some(Command::Xboard(XboardCommand::SetBoard(_)))));
        }

        #[test]
        fn an_error_is_one_line_that_fits_the_buffers_of_xboard(
            text in "(level |st |time |sd |result |ping )?(?s:.{0,600})",
        ) {
            let command = XboardCommand::read(text.as_bytes());
            if let Some(Command::Xboard(XboardCommand::Bad { cause, line })) = command {
                let message = XboardReply::BadCommand { cause, line: &line }.to_string();
                prop_assert!(!message.contains(char::is_control) && message.len() < 512);
            }
        }

        #[test]
        fn a_time_control_is_read_in_any_spacing(
            (moves, minutes, seconds) in (any::<u32>(), 0..9999_u64, 0..60_u64),
            increment in 0..99_999_u64,
            (space, suffix) in ("[ \t]{1,3}", "(\\+5)?"),
        ) {
            let fraction = increment as f64 / 1000.0;
            let line = format!(" level {moves} {minutes}:{seconds:02}{suffix} {fraction}\r");
            let base = Duration::from_secs(60 * minutes + seconds);
            let control = TimeControl { moves, base, increment: Duration::from_millis(increment) };
            prop_assert_eq!(
                XboardCommand::read(line.replace(' ', &space).as_bytes()),
                Some(Command::Xboard(XboardCommand::TimeControl(control)))
            );
        }
    }
}
