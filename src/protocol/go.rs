//! The parameters of `go`, as a client writes them and a server reads them, and the limits of the search that they ask for.

use std::num::IntErrorKind;
use std::time::Duration;

use super::command::{BadCommand, Dialect};
use crate::notation::Excerpt;
use crate::rules::{MAX_PERFT_DEPTH, Side, Turn};
use crate::search::{Clock, Limits};

/// Thirty years. Longer times are cut to this, so that no sum of them overflows.
const MAX_MILLISECONDS: u64 = 1_000_000_000_000;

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

enum Parameter {
    Flag(fn(&mut Go)),
    /// Clients send negative clocks, and those count as zero.
    Number(fn(&mut Go, u64)),
    Perft,
    SearchMoves,
}

impl Parameter {
    fn named(word: &str) -> Option<Parameter> {
        use Parameter::{Flag, Number};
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
            "perft" => Parameter::Perft,
            "searchmoves" => Parameter::SearchMoves,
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
            let mut value = || words.next_if(|next| Parameter::named(next).is_none());
            let mut fault = None;
            match Parameter::named(word) {
                Some(Parameter::Flag(set)) => set(&mut go),
                Some(Parameter::Number(set)) => match read_number(word, value()) {
                    Ok(number) => set(&mut go, number),
                    Err(error) => fault = Some(error),
                },
                Some(Parameter::Perft) => {
                    let depth = value().and_then(|depth| depth.parse().ok());
                    go.perft = depth.filter(|&depth| depth <= MAX_PERFT_DEPTH);
                    fault = go.perft.is_none().then_some(BadCommand::PerftDepth);
                }
                Some(Parameter::SearchMoves) => {
                    go.turns.extend(std::iter::from_fn(value).flat_map(|turn| [turn, " "]));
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
}
