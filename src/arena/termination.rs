//! The ways to lose a game off the board.

use crate::notation::pgn::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Forfeit {
    Time,
    IllegalTurn,
    Crash,
    Hang,
    Flood,
}

impl Forfeit {
    /// The value of the `Termination` tag.
    pub fn name(self) -> &'static str {
        match self {
            Forfeit::Time => "time forfeit",
            Forfeit::IllegalTurn => "illegal turn",
            Forfeit::Crash => "crash",
            Forfeit::Hang => "hang",
            Forfeit::Flood => "output flood",
        }
    }

    /// What a record says, in our words, the PGN standard's or those of cutegames.
    pub fn of(record: &Record) -> Option<Forfeit> {
        let tag = record.tag("Termination").or_else(|| record.tag("Adjudicated"))?;
        match tag.to_ascii_lowercase().as_str() {
            "time forfeit" | "out of time" => Some(Forfeit::Time),
            "illegal turn" | "illegal move" | "rules infraction" => Some(Forfeit::IllegalTurn),
            "crash" | "crashed" => Some(Forfeit::Crash),
            "hang" => Some(Forfeit::Hang),
            "output flood" => Some(Forfeit::Flood),
            _ => None,
        }
    }
}
