//! What an engine says: its options, and the reports of its search.

use std::time::Duration;

use crate::protocol::Dialect;

/// One `option` line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OfferedOption {
    pub name: String,
    /// `check`, `spin`, `combo`, `button` or `string`.
    pub kind: String,
    pub default: String,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub choices: Vec<String>,
}

impl OfferedOption {
    pub(super) fn parse(line: &str) -> Option<OfferedOption> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ["option", "name", words @ ..] = words.as_slice() else { return None };
        let (name, fields) = words.split_at(words.iter().position(|&word| word == "type")?);
        let mut option = OfferedOption { name: name.join(" "), ..OfferedOption::default() };
        for field in fields.chunk_by(|_, &next| !matches!(next, "default" | "min" | "max" | "var"))
        {
            let value = field[1..].join(" ");
            match field[0] {
                "type" => option.kind = value,
                "default" => option.default = value,
                "min" => option.min = value.parse().ok(),
                "max" => option.max = value.parse().ok(),
                _ => option.choices.push(value),
            }
        }
        Some(option)
    }

    /// The value as the engine spells it, or else a description of the values it takes.
    pub(super) fn accept(&self, value: &str) -> Result<String, String> {
        let one_of = |choices: &[&str]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
            choice.map(|&choice| choice.to_owned()).ok_or_else(|| choices.join(" or "))
        };
        match self.kind.as_str() {
            "check" => one_of(&["true", "false"]),
            "combo" if !self.choices.is_empty() => {
                one_of(&self.choices.iter().map(String::as_str).collect::<Vec<_>>())
            }
            "spin" => {
                let (min, max) = (self.min.unwrap_or(i64::MIN), self.max.unwrap_or(i64::MAX));
                match value.parse::<i64>() {
                    Ok(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                    _ => Err(format!("a whole number from {min} to {max}")),
                }
            }
            _ if value.contains(char::is_control) => Err("one line of text".to_owned()),
            _ => Ok(value.to_owned()),
        }
    }
}

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReportedScore {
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
    pub score: Option<ReportedScore>,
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
                "cp" => info.score = number(words.next()).map(ReportedScore::Cp),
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

fn mate(count: i32, dialect: Dialect) -> ReportedScore {
    ReportedScore::Mate(match dialect {
        Dialect::Ugi => count,
        Dialect::Uci => count.saturating_mul(2) - i32::from(count > 0),
    })
}

/// The rest of a line whose first word is `word`.
pub(super) fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(word)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn option(fields: &str) -> OfferedOption {
        OfferedOption::parse(&format!("option name Move  Overhead type {fields}")).unwrap()
    }

    #[test]
    fn values_are_held_to_the_declared_type() {
        let spin = option("spin default 1 min -2 max 8");
        assert_eq!((spin.name.as_str(), spin.default.as_str()), ("Move Overhead", "1"));
        assert_eq!(spin.accept("-2").unwrap(), "-2");
        assert_eq!(spin.accept("9").unwrap_err(), "a whole number from -2 to 8");
        let combo = option("combo default a var a var Two Words");
        assert_eq!(combo.accept("two words").unwrap(), "Two Words");
        assert_eq!(combo.accept("b").unwrap_err(), "a or Two Words");
        assert_eq!(option("check default false").accept("TRUE").unwrap(), "true");
        assert!(option("string default").accept("a\nquit").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_fields_leave_the_name_whole(fields in "((type|default|min|max|var|-?[0-9]{1,25}|\\PC) ){0,9}") {
            prop_assert_eq!(option(&fields).name, "Move Overhead");
        }
    }

    #[test]
    fn reads_fields_in_any_order() {
        let line = "info pv c2c3  c4c2 seldepth 9 depth 7 score cp -35 upperbound time 12";
        let info = Info::parse(line, Dialect::Ugi).unwrap();
        assert_eq!(
            (info.depth, info.score, info.is_bound),
            (Some(7), Some(ReportedScore::Cp(-35)), true)
        );
        assert_eq!((info.pv.as_str(), info.time), ("c2c3 c4c2", Some(Duration::from_millis(12))));
        assert_eq!(Info::parse("info string depth 3", Dialect::Ugi), None);
    }

    #[test]
    fn mates_are_counted_in_plies() {
        let score = |line, dialect| Info::parse(line, dialect).unwrap().score.unwrap();
        assert_eq!(score("info score mate 3", Dialect::Ugi), ReportedScore::Mate(3));
        assert_eq!(score("info score mate 3", Dialect::Uci), ReportedScore::Mate(5));
        assert_eq!(score("info score mate -3", Dialect::Uci), ReportedScore::Mate(-6));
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
