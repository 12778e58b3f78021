//! Results for scripts.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Tally;
use super::pairing::{Pairing, Results};
use super::summary::Category;
use super::tally::Standing;
use crate::arena::statistics::SprtState;

/// Goes up when a field goes or changes its meaning.
const FORMAT: u32 = 1;

impl Tally {
    /// An infinite Elo becomes `null`.
    pub fn to_json(&self) -> Value {
        let standings = self.categories().into_iter().flat_map(|category| {
            self.standings(category).into_iter().map(move |Standing { name, games, points }| {
                json!({
                    "variant": variant(category),
                    "rules": fingerprint(category),
                    "name": name,
                    "games": games,
                    "points": points,
                })
            })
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
            "repeats": self.repeats(),
            "changed_programs": self.changed_programs().collect::<Value>(),
            "unfinished": self.unfinished,
        })
    }
}

fn variant(category: Category) -> Value {
    match category {
        Category::RuleSet(variant) => variant.name().into(),
        Category::Unstated { .. } => Value::Null,
    }
}

fn fingerprint(category: Category) -> Option<String> {
    let Category::RuleSet(variant) = category else { return None };
    Some(format!("{:016x}", variant.fingerprint()))
}

fn results([losses, draws, wins]: Results) -> Value {
    json!({ "wins": wins, "draws": draws, "losses": losses })
}

fn pairing((pairing, sprt): (&Pairing, Option<SprtState>)) -> Value {
    let [losses, draws, wins] = pairing.results();
    let [black_wins, _, white_wins] = pairing.white_results();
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
        "variant": variant(pairing.category),
        "rules": fingerprint(pairing.category),
        "players": pairing.names,
        "games": pairing.games(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "white_wins": white_wins,
        "black_wins": black_wins,
        "as_white": results(pairing.by_colour[0]),
        "as_black": results(pairing.by_colour[1]),
        "length": {
            "mean": pairing.mean_length(),
            "min": pairing.lengths.shortest,
            "max": pairing.lengths.longest,
        },
        "endings": pairing.endings,
        "repeats": pairing.repeats,
        "pentanomial": pairing.pairs,
        "score": estimate.score,
        "elo": estimate.elo,
        "elo_interval": estimate.interval,
        "los": estimate.los,
        "forfeits": forfeits,
        "sprt": sprt,
    })
}
