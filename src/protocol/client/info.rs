//! The `info` lines of a search.

use std::time::Duration;

use crate::protocol::Dialect;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    /// Hundredths of a man.
    Cp(i32),
    /// The game ends in this many plies, whatever the dialect: positive for a win, else a loss.
    Mate(i32),
}

/// One report of a search. What the engine left out, or garbled, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Info {
    pub depth: Option<u32>,
    /// The rank of this line, from 1.
    pub multipv: Option<u32>,
    pub score: Option<Score>,
    /// Whether the score is only a lower or an upper bound.
    pub is_bound: bool,
    pub nodes: Option<u64>,
    pub nps: Option<u64>,
    pub time: Option<Duration>,
    /// The turns as the engine spelled them, unchecked, with spaces between.
    pub pv: String,
}

impl Info {
    pub(super) fn parse(line: &str, dialect: Dialect) -> Option<Info> {
        let mut words = line.split_ascii_whitespace().peekable();
        words.next_if_eq(&"info")?;
        let mut info = Info::default();
        while let Some(word) = words.next() {
            match word {
                "depth" => info.depth = number(words.next()),
                "multipv" => info.multipv = number(words.next()),
                "nodes" => info.nodes = number(words.next()),
                "nps" => info.nps = number(words.next()),
                "time" => info.time = number(words.next()).map(Duration::from_millis),
                "cp" => info.score = number(words.next()).map(Score::Cp),
                "mate" => info.score = number(words.next()).map(|count| mate(count, dialect)),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "pv" => {
                    // Every turn names a rank, and no keyword has a digit.
                    let is_turn = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
                    while let Some(turn) = words.next_if(is_turn) {
                        info.pv.extend([if info.pv.is_empty() { "" } else { " " }, turn]);
                    }
                }
                "string" => break,
                _ => {}
            }
        }
        (info != Info::default()).then_some(info)
    }
}

fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
    word?.parse().ok()
}

fn mate(count: i32, dialect: Dialect) -> Score {
    Score::Mate(match dialect {
        Dialect::Ugi => count,
        Dialect::Uci => count.saturating_mul(2) - i32::from(count > 0),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn reads_fields_in_any_order() {
        let line = "info pv c2c3  c4c2 seldepth 9 depth 7 score cp -35 upperbound time 12";
        let info = Info::parse(line, Dialect::Ugi).unwrap();
        assert_eq!((info.depth, info.score, info.is_bound), (Some(7), Some(Score::Cp(-35)), true));
        assert_eq!((info.pv.as_str(), info.time), ("c2c3 c4c2", Some(Duration::from_millis(12))));
        assert_eq!(Info::parse("info string depth 3", Dialect::Ugi), None);
    }

    #[test]
    fn mates_are_counted_in_plies() {
        let score = |line, dialect| Info::parse(line, dialect).unwrap().score.unwrap();
        assert_eq!(score("info score mate 3", Dialect::Ugi), Score::Mate(3));
        assert_eq!(score("info score mate 3", Dialect::Uci), Score::Mate(5));
        assert_eq!(score("info score mate -3", Dialect::Uci), Score::Mate(-6));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn garbage_spoils_no_earlier_field(tail in "((score|cp|mate|pv|time|string|-?[0-9]{1,22}|\\PC) ){0,12}") {
            let info = Info::parse(&format!("info depth 4 {tail}"), Dialect::Uci);
            prop_assert_eq!(info.unwrap().depth, Some(4));
        }
    }
}
