//! What an engine says of itself in answer to `ugi` or `uci`.

use std::fmt;

/// Which of the two protocols an engine speaks. `{}` writes the greeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Ugi,
    Uci,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Dialect::Ugi => "ugi",
            Dialect::Uci => "uci",
        })
    }
}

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
}
