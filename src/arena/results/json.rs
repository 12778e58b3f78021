//! Results for scripts.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Tally;
use super::pairing::Pairing;
use crate::arena::statistics::SprtState;

/// Goes up when a field goes or changes its meaning.
const FORMAT: u32 = 1;

impl Tally {
    /// An infinite Elo becomes `null`.
    pub fn to_json(&self) -> Value {
        let standings = self.standings().into_iter().map(|standing| {
            json!({ "name": standing.name, "games": standing.games, "points": standing.points })
        });
        let missing = self.missing().map(|(id, shard, games)| {
            json!({ "match": format!("{id:016x}"), "shard": shard.to_string(), "games": games })
        });
        json!({
            "format": FORMAT,
            "games": self.games,
            "pairings": self.pairings().into_iter().map(pairing).collect::<Value>(),
            "standings": standings.collect::<Value>(),
            "missing": missing.collect::<Value>(),
            "duplicates": self.duplicates,
            "repeats": self.repeats,
            "unfinished": self.unfinished,
        })
    }
}

fn pairing((pairing, sprt): (&Pairing, Option<SprtState>)) -> Value {
    let [losses, draws, wins] = pairing.results;
    let estimate = pairing.estimate();
    let forfeits = pairing.forfeits.each_ref().map(|forfeits| {
        forfeits.iter().map(|(kind, count)| (kind.name(), count)).collect::<BTreeMap<_, _>>()
    });
    let sprt = sprt.map(|sprt| {
        json!({
            "elo0": sprt.test.elo0,
            "elo1": sprt.test.elo1,
            "llr": sprt.llr,
            "bounds": [-SprtState::bound(), SprtState::bound()],
            "pairs": sprt.pairs(),
            "verdict": sprt.verdict().map(|verdict| format!("{verdict:?}")),
        })
    });
    json!({
        "players": pairing.names,
        "games": pairing.games(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "pentanomial": pairing.pairs,
        "score": estimate.score,
        "elo": estimate.elo,
        "elo_interval": estimate.interval,
        "los": estimate.los,
        "forfeits": forfeits,
        "sprt": sprt,
    })
}
