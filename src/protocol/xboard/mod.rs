//! XBoard's protocol (CECP, version 2): its commands and replies, and how a game of ours is shown on
//! a board that was made for chess. What the commands do is the session's business.

mod command;
mod journal;
mod layout;
mod moves;
mod reply;

pub(super) use command::{TimeControl, XboardCommand};
pub(super) use journal::Journal;
pub(crate) use layout::XboardLayout;
pub(super) use layout::{Marker, is_variant_name, variant_name};
pub(super) use moves::{Reading, Takings, XboardMove};
pub(super) use reply::XboardReply;

use crate::notation::pgn::Record;
use crate::rules::RuleSet;

const ENGINE_NAME: &str = concat!("alquerque-engine ", env!("CARGO_PKG_VERSION"));

/// What a host with a file system does for a client that speaks XBoard's protocol. An error is
/// for the user to read.
pub(crate) trait XboardHost: Send {
    /// Draws the board that XBoard is about to show.
    fn draw(&mut self, rule_set: RuleSet) -> Result<(), String>;

    /// Saves a game: beside the last one if it `is_new`, and else in its place.
    fn keep(&mut self, record: &Record, is_new: bool) -> Result<(), String>;
}
