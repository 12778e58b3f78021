//! What the engine can say to XBoard. `{}` writes a reply without its last line ending.

use std::fmt;

use super::{ENGINE_NAME, Marker, XboardLayout, XboardMove};
use crate::board::Point;
use crate::knowledge::Score;
use crate::notation::pgn::{GameResult, one_line};
use crate::rules::{Outcome, Position, Turn};
use crate::search::Report;

/// XBoard copies lines into buffers of 512 bytes, beside words of its own.
const MAX_TEXT_BYTES: usize = 400;

/// XBoard takes a refusal that holds one of these for the refusal of some other command, and
/// leaves the move on its board.
const MISLEADING_WORDS: &str =
    "name rating ? result board bk computer variant hint random depth accepted draw time otim";

const MATE_SCORE: i64 = 100_000;

pub(in crate::protocol) enum XboardReply<'a> {
    /// Each option is declared as XBoard wants it.
    Features {
        options: &'a [String],
    },
    Variants(&'a [String]),
    Setup(&'a Position),
    SetupAgain(&'a Position),
    Highlight(XboardLayout, &'a [(Point, Marker)]),
    Move(&'a XboardMove),
    /// While it ponders, the line follows the `expected` turn.
    Thinking {
        expected: Option<Turn>,
        report: &'a Report,
    },
    Hint(Turn),
    Result(Outcome),
    OfferDraw,
    Pong(i64),
    IllegalMove {
        text: &'a str,
        reason: &'a str,
    },
    BadCommand {
        cause: &'a str,
        line: &'a str,
    },
    Note(&'a str),
    Error(&'a dyn fmt::Display),
}

impl fmt::Display for XboardReply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Features { options } => {
                writeln!(
                    f,
                    "feature myname=\"{ENGINE_NAME}\" ping=1 setboard=1 playother=1 usermove=1 \
                     highlight=1 name=1 memory=1 smp=1 colors=0 nps=0 sigint=0 sigterm=0"
                )?;
                options.iter().try_for_each(|option| writeln!(f, "feature option=\"{option}\""))?;
                f.write_str("feature done=1")
            }
            Self::Variants(names) => write!(f, "feature variants=\"{}\"", names.join(",")),
            Self::Setup(position) => {
                write!(
                    f,
                    "setup {}",
                    XboardLayout::of(position.rule_set()).definition(position, None)
                )
            }
            Self::SetupAgain(position) => {
                // XBoard heeds a second `setup` only if it names another kind of chess.
                let detour =
                    XboardLayout::of(position.rule_set()).definition(position, Some("normal"));
                write!(f, "setup {detour}\n{}", Self::Setup(position))
            }
            Self::Highlight(layout, markers) => write!(f, "highlight {}", layout.markers(markers)),
            Self::Move(XboardMove::Walk { from, over, to }) => match over[..] {
                [] => write!(f, "move {from}{to}"),
                [man] => write!(f, "move {from}{man},\nmove {man}{to}"),
                // XBoard 4.9 loses the last of three legs that come one by one.
                [first, .., second] => write!(f, "move {from}{first}x{second}x{to}"),
            },
            Self::Move(XboardMove::Drop(point)) => write!(f, "move M@{point}"),
            Self::Move(XboardMove::Pass) => f.write_str("move @@@@"),
            Self::Thinking { expected, report } => write_thinking(f, expected, report),
            Self::Hint(turn) => match (turn.huff(), &turn.path()[..]) {
                (None, [point]) => write!(f, "Hint: M@{point}"),
                (None, [from, to]) => write!(f, "Hint: {from}{to}"),
                // XBoard would show only the first leg.
                _ => write!(f, "telluser Hint: {turn}"),
            },
            Self::Result(outcome) => {
                let cause = clipped(&outcome.to_string()).replace('{', "(").replace('}', ")");
                write!(f, "{} {{{cause}}}", GameResult::of(outcome.winner))
            }
            Self::OfferDraw => f.write_str("offer draw"),
            Self::Pong(number) => write!(f, "pong {number}"),
            Self::IllegalMove { text, reason } => {
                f.write_str("Illegal move")?;
                if !MISLEADING_WORDS.split(' ').any(|word| reason.contains(word)) {
                    write!(f, " ({})", clipped(reason))?;
                }
                writeln!(f, "{}", format!(": {}", clipped(text)).trim_end())?;
                // XBoard does not show the reason that comes with the refusal.
                XboardReply::Error(&format!("Illegal move: {reason}")).fmt(f)
            }
            Self::BadCommand { cause, line } => {
                f.write_str(format!("Error ({cause}): {}", clipped(line)).trim_end())
            }
            Self::Note(text) => write!(f, "telluser {text}"),
            Self::Error(cause) => write!(f, "tellusererror {}", clipped(&cause.to_string())),
        }
    }
}

fn clipped(text: &str) -> String {
    let end = (0..=MAX_TEXT_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    one_line(&text[..end.unwrap_or(0)])
}

fn write_thinking(
    f: &mut fmt::Formatter<'_>,
    expected: Option<Turn>,
    report: &Report,
) -> fmt::Result {
    let score = match report.score {
        Score::WinIn(plies) => MATE_SCORE + i64::from(plies.div_ceil(2)),
        Score::LossIn(plies) => -MATE_SCORE - i64::from(plies.div_ceil(2)),
        other => other.to_cp().unwrap_or(0).into(),
    };
    write!(f, "{} {score} {} {}", report.depth, report.elapsed.as_millis() / 10, report.nodes)?;
    let mut length = 0;
    let turns = expected.iter().chain(&report.line).map(|turn| format!(" {turn}"));
    let mut turns = turns.take_while(|turn| {
        length += turn.len();
        length <= MAX_TEXT_BYTES
    });
    turns.try_for_each(|turn| f.write_str(&turn))
}
