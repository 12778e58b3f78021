//! Results for people.

use std::fmt;

use super::Tally;
use super::pairing::Pairing;
use crate::arena::statistics::{Estimate, SprtState, Verdict};
use crate::batch::Shard;

impl Tally {
    /// The state of a match in a few words.
    pub fn headline(&self) -> String {
        let [(pairing, sprt)] = self.pairings()[..] else {
            let leader = self.standings().into_iter().next();
            return leader.map(|leader| format!("{} leads", leader.name)).unwrap_or_default();
        };
        let [losses, draws, wins] = pairing.results;
        let Estimate { elo, interval: [low, high], .. } = pairing.estimate();
        let llr = sprt.map(|sprt| format!(", LLR {:.2}", sprt.llr)).unwrap_or_default();
        format!("+{wins} ={draws} -{losses}, Elo {elo:+.0} ({low:+.0} to {high:+.0}){llr}")
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pairing, sprt) in self.pairings() {
            write_pairing(f, pairing)?;
            sprt.map_or(Ok(()), |sprt| write_sprt(f, &sprt))?;
        }
        let standings = self.standings();
        if standings.len() > 2 {
            writeln!(f, "Standings")?;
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
        for (count, heading, remark) in [
            (self.duplicates, "Duplicates", "seen before, and counted only the first time"),
            (self.repeats, "Repeats", "the same as an earlier one, which overstates the certainty"),
            (self.unfinished, "Unfinished", "not counted"),
        ] {
            if count > 0 {
                writeln!(f, "{heading}: {} {remark}", games(count))?;
            }
        }
        Ok(())
    }
}

fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

fn write_pairing(f: &mut fmt::Formatter<'_>, pairing: &Pairing) -> fmt::Result {
    let ([first, second], [losses, draws, wins]) = (&pairing.names, pairing.results);
    let Estimate { score, elo, interval: [low, high], los } = pairing.estimate();
    writeln!(f, "{first} against {second}: {}", games(pairing.games()))?;
    writeln!(f, "  Wins {wins}, draws {draws}, losses {losses}: {:.1}%", 100.0 * score)?;
    writeln!(f, "  Pentanomial {:?}", pairing.pairs)?;
    writeln!(f, "  Elo {elo:+.1}, 95% interval {low:+.1} to {high:+.1}")?;
    writeln!(f, "  Likelihood of superiority {:.1}%", 100.0 * los)?;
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
        "  SPRT {test}: LLR {:.2} (bounds ±{bound:.2}) after {} pairs, ",
        sprt.llr,
        sprt.pairs()
    )?;
    match sprt.verdict() {
        Some(Verdict::H0) => writeln!(f, "H0 accepted: the lead is below {} Elo", test.elo1),
        Some(Verdict::H1) => writeln!(f, "H1 accepted: the lead is above {} Elo", test.elo0),
        None => writeln!(f, "no verdict"),
    }
}
