//! The ways to lose a game off the board.

use crate::notation::pgn::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ForfeitKind {
    Time,
    IllegalTurn,
    Crash,
    Hang,
    Flood,
}

impl ForfeitKind {
    /// The value of the `Termination` tag.
    pub fn name(self) -> &'static str {
        match self {
            ForfeitKind::Time => "time forfeit",
            ForfeitKind::IllegalTurn => "illegal turn",
            ForfeitKind::Crash => "crash",
            ForfeitKind::Hang => "hang",
            ForfeitKind::Flood => "output flood",
        }
    }

    /// What a record says, in our words, the PGN standard's or those of cutegames.
    pub fn of(record: &Record) -> Option<ForfeitKind> {
        let tag = record.tag("Termination").or_else(|| record.tag("Adjudicated"))?;
        match tag.to_ascii_lowercase().as_str() {
            "time forfeit" | "out of time" => Some(ForfeitKind::Time),
            "illegal turn" | "illegal move" | "rules infraction" => Some(ForfeitKind::IllegalTurn),
            "crash" | "crashed" => Some(ForfeitKind::Crash),
            "hang" => Some(ForfeitKind::Hang),
            "output flood" => Some(ForfeitKind::Flood),
            _ => None,
        }
    }
}
