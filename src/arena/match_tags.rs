//! The tags that tie a game to its place in a match, so that files can be resumed and merged.

use anyhow::{Context, Result, ensure};

use super::schedule::Slot;
use super::{MAX_GAMES, MAX_PLAYERS, Sprt};
use crate::batch::Shard;
use crate::notation::Excerpt;
use crate::notation::pgn::Record;

/// Goes up when these tags, the schedule or the generated openings change.
const FORMAT: &str = "1";
/// The value of the `Event` tag.
const EVENT: &str = "alquerque-engine match";

/// Whether `text` begins as a game of a match does, as far as it goes.
pub(super) fn could_begin_game(text: &[u8]) -> bool {
    format!("[Event \"{EVENT}\"]").bytes().zip(text).all(|(expected, &byte)| expected == byte)
}

/// The tag that tells one build of a side's program from another.
pub(super) fn checksum_tag(side: &str) -> String {
    format!("{side}Checksum")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MatchTags {
    /// A fingerprint of all that decides how the games are played.
    pub id: u64,
    /// For each pairing.
    pub games: u64,
    pub pairings: u64,
    pub shard: Shard,
    pub sprt: Option<Sprt>,
    pub slot: Slot,
}

impl MatchTags {
    pub fn write(&self, record: &mut Record) {
        record.set_tag("Event", EVENT);
        record.set_tag("Round", self.slot);
        record.set_tag("MatchFormat", FORMAT);
        record.set_tag("MatchId", format_args!("{:016x}", self.id));
        record.set_tag("MatchGames", self.games);
        record.set_tag("MatchPairings", self.pairings);
        record.set_tag("MatchShard", self.shard);
        if let Some(sprt) = self.sprt {
            record.set_tag("MatchSprt", sprt);
        }
    }

    /// `None` for a game that no match of ours played.
    pub fn read(record: &Record) -> Result<Option<MatchTags>> {
        let Some(format) = record.tag("MatchFormat") else { return Ok(None) };
        ensure!(format == FORMAT, "match format {} needs a later version", Excerpt::of(format));
        let up_to = |most| move |text: &str| text.parse().ok().filter(|n| (1..=most).contains(n));
        let games = tag(record, "MatchGames", up_to(MAX_GAMES))?;
        let pairings = tag(record, "MatchPairings", up_to(MAX_PLAYERS.pow(2) as u64))?;
        let in_match = |slot: &Slot| slot.number() < games && slot.pairing < pairings;
        let sprt =
            record.tag("MatchSprt").map(|_| tag(record, "MatchSprt", |text| text.parse().ok()));
        Ok(Some(MatchTags {
            id: tag(record, "MatchId", |text| u64::from_str_radix(text, 16).ok())?,
            games,
            pairings,
            shard: tag(record, "MatchShard", |text| text.parse().ok())?,
            sprt: sprt.transpose()?,
            slot: tag(record, "Round", |text| Slot::parse(text).filter(in_match))?,
        }))
    }
}

fn tag<T>(record: &Record, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
    let text =
        record.tag(name).with_context(|| format!("this game of a match has no {name} tag"))?;
    parse(text)
        .with_context(|| format!("the {name} tag of a match cannot be {}", Excerpt::of(text)))
}
