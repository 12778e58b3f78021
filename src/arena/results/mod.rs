//! Counts games, from a running match or from files, and says what they add up to.

mod pairing;
mod tally;

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use super::statistics::{Estimate, Hypothesis, SprtState};
use crate::batch::Shard;
use crate::rules::Side;
use pairing::{Category, Pairing, Results};
use tally::Standing;
pub(crate) use tally::Tally;

impl Tally {
    /// The state of a match in a few words.
    pub fn headline(&self) -> String {
        let [(pairing, sprt)] = self.pairings()[..] else {
            let first = self.categories().first().map(|&category| self.standings(category));
            let leader = first.into_iter().flatten().next();
            return leader.map(|leader| format!("{} leads", leader.name)).unwrap_or_default();
        };
        let Estimate { elo, interval: [low, high], .. } = pairing.estimate();
        let llr = sprt.map(|sprt| format!(", LLR {:.2}", sprt.llr)).unwrap_or_default();
        format!("{}, Elo {elo:+.0} ({low:+.0} to {high:+.0}){llr}", short(pairing.results()))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pairing, sprt) in self.pairings() {
            write_pairing(f, pairing)?;
            sprt.map_or(Ok(()), |sprt| write_sprt(f, &sprt))?;
        }
        let tables =
            self.categories().into_iter().map(|category| (category, self.standings(category)));
        for (category, standings) in tables.filter(|(_, standings)| standings.len() > 2) {
            writeln!(f, "Standings {category}")?;
            for standing in standings {
                let (points, games) = (standing.points, standing.games);
                let percent = 100.0 * points / games as f64;
                writeln!(f, "  {percent:5.1}%  {points:.1} of {games}  {}", standing.name)?;
            }
        }
        for (id, shard, count) in self.missing() {
            let shard =
                if shard == Shard::WHOLE { String::new() } else { format!("shard {shard} of ") };
            writeln!(f, "Missing: {} from {shard}match {id:016x}", games(count))?;
        }
        for name in self.changed_programs() {
            writeln!(f, "Changed: more than one program has played as {name}")?;
        }
        for (count, heading, remark) in [
            (self.duplicates, "Duplicates", "seen before, and counted only the first time"),
            (self.repeats(), "Repeats", "the same as an earlier one, and left out of Elo and SPRT"),
            (self.unfinished, "Unfinished", "not counted"),
        ] {
            if count > 0 {
                writeln!(f, "{heading}: {} {remark}", games(count))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Category::RuleSet(variant) if variant.variant().is_some() => {
                write!(f, "under {variant}")
            }
            // Two users' rule sets may have one name.
            Category::RuleSet(own) => write!(f, "under {own} (rules {:016x})", own.fingerprint()),
            Category::Unstated { points } => write!(f, "on {points} points, with no Variant tag"),
        }
    }
}

fn short([losses, draws, wins]: Results) -> String {
    format!("+{wins} ={draws} -{losses}")
}

fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

fn write_pairing(f: &mut fmt::Formatter<'_>, pairing: &Pairing) -> fmt::Result {
    let ([first, second], [losses, draws, wins]) = (&pairing.names, pairing.results());
    let Estimate { elo, interval: [low, high], los } = pairing.estimate();
    writeln!(f, "{first} against {second}: {} {}", games(pairing.games()), pairing.category)?;
    writeln!(f, "  Wins {wins}, draws {draws}, losses {losses}: {:.1}%", 100.0 * pairing.score())?;
    if pairing.repeats > 0 {
        let distinct = pairing.games() - pairing.repeats;
        writeln!(f, "  Distinct: {}, from which alone the next figures come", games(distinct))?;
    }
    writeln!(f, "  Pentanomial {:?}", pairing.samples.pairs)?;
    writeln!(f, "  Elo {elo:+.1}, 95% interval {low:+.1} to {high:+.1}")?;
    writeln!(f, "  Likelihood of superiority {:.1}%", 100.0 * los)?;
    let ([black_wins, _, white_wins], [as_white, as_black]) =
        (pairing.white_results(), pairing.by_colour.map(short));
    let white_score = (white_wins as f64 + draws as f64 / 2.0) / pairing.games() as f64;
    let origin = match pairing.from_openings {
        0 => "from the start".to_owned(),
        all if all == pairing.games() => "from the openings".to_owned(),
        some => format!("{some} of them from openings"),
    };
    let [white, black] = Side::BOTH.map(|side| match pairing.category {
        Category::RuleSet(rule_set) => rule_set.side_name(side).to_owned(),
        Category::Unstated { .. } => side.to_string(),
    });
    writeln!(
        f,
        "  By colour: {white} won {white_wins}, {black} won {black_wins}; {white} scored {:.1}%, {origin}",
        100.0 * white_score
    )?;
    if pairing.from_openings > 0 {
        writeln!(
            f,
            "    That does not say who is favoured at the start: `variants NAME --check` does"
        )?;
    }
    writeln!(f, "  {first} as {white} {as_white}, as {black} {as_black}")?;
    let (mean, shortest, longest) =
        (pairing.mean_length(), pairing.lengths.shortest, pairing.lengths.longest);
    writeln!(f, "  Length: {mean:.1} turns on average, from {shortest} to {longest}")?;
    let endings: Vec<_> =
        pairing.endings.iter().map(|(ending, count)| format!("{ending} {count}")).collect();
    writeln!(f, "  Endings: {}", endings.join(", "))?;
    for (name, forfeits) in pairing.names.iter().zip(&pairing.forfeits) {
        for (kind, &count) in forfeits {
            writeln!(f, "  {name} lost {} by {}", games(count), kind.name())?;
        }
    }
    Ok(())
}

fn write_sprt(f: &mut fmt::Formatter<'_>, sprt: &SprtState) -> fmt::Result {
    let (test, bound) = (sprt.test, SprtState::bound());
    write!(
        f,
        "  SPRT {test}: LLR {:.2} (bounds ±{bound:.2}) after {} pairs",
        sprt.llr,
        sprt.pairs()
    )?;
    match sprt.samples.singles.iter().sum() {
        0 => write!(f, ", "),
        singles => write!(f, " and {} in no pair, ", games(singles)),
    }?;
    match sprt.verdict() {
        Some(Hypothesis::H0) => writeln!(f, "H0 accepted: the lead is below {} Elo", test.elo1),
        Some(Hypothesis::H1) => writeln!(f, "H1 accepted: the lead is above {} Elo", test.elo0),
        None => writeln!(f, "no verdict"),
    }
}

/// Goes up when a field goes or changes its meaning.
const JSON_FORMAT: u32 = 1;

impl Tally {
    /// The results for scripts. An infinite Elo becomes `null`.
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
            "format": JSON_FORMAT,
            "games": self.games,
            "pairings": self.pairings().into_iter().map(pairing_json).collect::<Value>(),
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

fn results_json([losses, draws, wins]: Results) -> Value {
    json!({ "wins": wins, "draws": draws, "losses": losses })
}

fn pairing_json((pairing, sprt): (&Pairing, Option<SprtState>)) -> Value {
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
            "singles": sprt.samples.singles.iter().sum::<u64>(),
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
        "from_openings": pairing.from_openings,
        "as_white": results_json(pairing.by_colour[0]),
        "as_black": results_json(pairing.by_colour[1]),
        "length": {
            "mean": pairing.mean_length(),
            "min": pairing.lengths.shortest,
            "max": pairing.lengths.longest,
        },
        "endings": pairing.endings,
        "repeats": pairing.repeats,
        "pentanomial": pairing.samples.pairs,
        "score": pairing.score(),
        "elo": estimate.elo,
        "elo_interval": estimate.interval,
        "los": estimate.los,
        "forfeits": forfeits,
        "sprt": sprt,
    })
}
