//! A match as the command line defines it. The same plan always has the same games.

use std::time::SystemTime;

use super::schedule::{GameSlot, MatchTags, checksum_tag, games_in};
use super::{Openings, Player, Sprt};
use crate::batch::{Fingerprint, Shard};
use crate::notation::pgn::Record;
use crate::rules::{Game, RuleSet, Rules};

pub(crate) struct MatchPlan {
    pub variant: RuleSet,
    pub players: Vec<Player>,
    /// Places in `players`.
    pub pairings: Vec<[usize; 2]>,
    /// For each pairing.
    pub games: u64,
    pub openings: Openings,
    pub shard: Shard,
    pub sprt: Option<Sprt>,
    /// The turns in a row without a removal after which a game is called a draw.
    pub draw_after: Option<u32>,
}

/// The quiet turns after which a game is called drawn, unless the user says otherwise.
pub(super) fn usual_quiet_turn_limit(rules: Rules) -> u32 {
    let has_limit = rules.quiet_limit().or(rules.move_limit()).is_some();
    if has_limit || rules.goes_forward() { 5000 } else { 200 }
}

impl MatchPlan {
    /// The number of games in this shard.
    pub fn size(&self) -> u64 {
        games_in(self.shard, self.games) * self.pairings.len() as u64
    }

    /// A user's rules may let a game go on for ever. The default leaves alone those that do not.
    pub(super) fn quiet_turn_limit(&self) -> u32 {
        self.draw_after.unwrap_or(usual_quiet_turn_limit(self.variant.rules()))
    }

    /// The number of games is left out, so that a match can be resumed with more.
    pub(super) fn id(&self) -> u64 {
        let sprt = self.sprt.map(|sprt| sprt.to_string()).unwrap_or_default();
        let mut id = Fingerprint::new().and(self.variant).and(self.pairings.len()).and(sprt);
        for player in &self.players {
            id = id.and(&player.name).and(player.given_command.as_deref().unwrap_or_default());
            id = id.and(player.options_text()).and(player.limit).and(player.margin.as_millis());
        }
        if self.variant.variant().is_none() {
            id = id.and(self.variant.fingerprint());
        }
        self.openings.mark(self.draw_after.into_iter().fold(id, Fingerprint::and)).0
    }

    /// This shard's games in order, each with its opening.
    pub(super) fn slots(&self) -> impl Iterator<Item = (GameSlot, Game)> + Send {
        let rounds = (0..self.games.div_ceil(2)).zip(self.openings.iter(self.variant));
        let ours = rounds.filter(|&(round, _)| Shard::of(round, self.shard.count) == self.shard);
        ours.flat_map(|(round, opening)| {
            let slots = GameSlot::all_in(round, self.pairings.len() as u64, self.games);
            slots.map(move |slot| (slot, opening.clone()))
        })
    }

    /// The places in `players` of White and Black.
    pub(super) fn by_colour(&self, slot: GameSlot) -> [usize; 2] {
        let [first, second] = self.pairings[slot.pairing as usize];
        if slot.swapped { [second, first] } else { [first, second] }
    }

    /// Adds the tags that say who played, how, and in which match.
    pub(super) fn label(&self, record: &mut Record, id: u64, slot: GameSlot) {
        let [white, black] = self.by_colour(slot).map(|index| &self.players[index]);
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        record.set_tag("Date", now[.."YYYY-MM-DD".len()].replace('-', "."));
        let controls = [white, black].map(|player| player.limit.time_control());
        record.set_tag("TimeControl", if controls[0] == controls[1] { &controls[0] } else { "?" });
        for (side, player) in [("White", white), ("Black", black)] {
            record.set_tag(side, &player.name);
            record.set_tag(&format!("{side}Limit"), player.limit);
            record.set_tag(&format!("{side}Options"), player.options_text());
            if let Some(checksum) = &player.checksum {
                record.set_tag(&checksum_tag(side), checksum);
            }
        }
        let MatchPlan { games, shard, sprt, .. } = *self;
        MatchTags { id, games, pairings: self.pairings.len() as u64, shard, sprt, slot }
            .write(record);
    }
}
