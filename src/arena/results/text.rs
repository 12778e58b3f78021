//! Results for people.

use std::fmt;

use super::Tally;
use super::pairing::{Pairing, Results};
use super::summary::Category;
use crate::arena::statistics::{Estimate, SprtState, Verdict};
use crate::batch::Shard;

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
            sprt.map_or(Ok(()), |sprt| write_sprt(f, &sprt, pairing.repeats))?;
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
            (
                self.repeats(),
                "Repeats",
                "the same as an earlier one, which overstates the certainty",
            ),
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
    let Estimate { score, elo, interval: [low, high], los } = pairing.estimate();
    writeln!(f, "{first} against {second}: {} {}", games(pairing.games()), pairing.category)?;
    writeln!(f, "  Wins {wins}, draws {draws}, losses {losses}: {:.1}%", 100.0 * score)?;
    writeln!(f, "  Pentanomial {:?}", pairing.pairs)?;
    writeln!(f, "  Elo {elo:+.1}, 95% interval {low:+.1} to {high:+.1}")?;
    writeln!(f, "  Likelihood of superiority {:.1}%", 100.0 * los)?;
    let ([black_wins, _, white_wins], [as_white, as_black]) =
        (pairing.white_results(), pairing.by_colour.map(short));
    let white_score = (white_wins as f64 + draws as f64 / 2.0) / pairing.games() as f64;
    writeln!(
        f,
        "  By colour: White won {white_wins}, Black won {black_wins}; White scored {:.1}%",
        100.0 * white_score
    )?;
    writeln!(f, "  {first} as White {as_white}, as Black {as_black}")?;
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

fn write_sprt(f: &mut fmt::Formatter<'_>, sprt: &SprtState, repeats: u64) -> fmt::Result {
    let (test, bound) = (sprt.test, SprtState::bound());
    write!(
        f,
        "  SPRT {test}: LLR {:.2} (bounds ±{bound:.2}) after {} pairs, ",
        sprt.llr,
        sprt.pairs()
    )?;
    match sprt.verdict() {
        Some(Verdict::H0) => writeln!(f, "H0 accepted: the lead is below {} Elo", test.elo1),
        Some(Verdict::H1) => writeln!(f, "H1 accepted: the lead is above {} Elo", test.elo0),
        None => writeln!(f, "no verdict"),
    }?;
    if repeats > 0 {
        writeln!(
            f,
            "  Warning: the test counts every game as new evidence, but {} repeated an earlier one",
            games(repeats)
        )?;
    }
    Ok(())
}
