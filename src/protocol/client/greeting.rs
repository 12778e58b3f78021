//! What an engine says of itself in answer to `ugi` or `uci`.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::process::{Process, REPLY_TIMEOUT, ReplyBudget};
use super::{ClientError, EngineCommand, after_word};
use crate::protocol::Dialect;

/// How long `ugi` may go unanswered before `uci` is tried beside it.
const HEAD_START: Duration = Duration::from_secs(1);

pub(super) struct Greeting {
    pub dialect: Dialect,
    pub name: Option<String>,
    pub options: Vec<OfferedOption>,
}

impl Greeting {
    /// Greets a fresh process. No `isready` goes with it, since UGI has the options first.
    pub fn exchange(process: &mut Process, dialect: Dialect) -> Result<Greeting, ClientError> {
        process.send(&[&dialect.to_string()]);
        let (mut name, mut options) = (None, Vec::new());
        let mut budget = ReplyBudget::new(REPLY_TIMEOUT);
        let dialect = loop {
            let line = process.read(&mut budget)?;
            match (line.as_str(), after_word(&line, "id").and_then(|id| after_word(id, "name"))) {
                ("ugiok", _) => break Dialect::Ugi,
                ("uciok", _) => break Dialect::Uci,
                (_, Some(given)) => name = Some(given.to_owned()),
                _ => options.extend(OfferedOption::parse(&line)),
            }
        };
        Ok(Greeting { dialect, name, options })
    }

    /// Starts an engine whose dialect is unknown. Each greeting goes to a process of its own, since
    /// the wrong one may upset it. They overlap, since an engine that ignores `ugi` cannot be told
    /// from one that is slow to start.
    pub fn detect(command: &EngineCommand) -> Result<(Process, Greeting), ClientError> {
        let (sender, answers) = mpsc::channel();
        let greet = |dialect| {
            let (mut process, sender) = (Process::spawn(command)?, sender.clone());
            let handle = process.handle();
            let exchange = move || {
                let greeting = Greeting::exchange(&mut process, dialect);
                _ = sender.send(greeting.map(|greeting| (process, greeting)));
            };
            thread::Builder::new().spawn(exchange).map_err(ClientError::Spawn)?;
            Ok(handle)
        };
        let ugi = greet(Dialect::Ugi)?;
        let early_failure = match answers.recv_timeout(HEAD_START) {
            Ok(Ok(greeted)) => return Ok(greeted),
            Ok(Err(error)) => Some(error),
            Err(_) => None,
        };
        let uci = greet(Dialect::Uci).inspect_err(|_| ugi.kill())?;
        drop(sender);
        let mut failure = early_failure;
        for answer in answers {
            match answer {
                Ok((process, greeting)) => {
                    [ugi, uci].iter().filter(|other| !process.has(other)).for_each(|p| p.kill());
                    return Ok((process, greeting));
                }
                Err(error) => failure = Some(error),
            }
        }
        match failure {
            Some(ClientError::Silent(_)) | None => Err(ClientError::NoGreeting(REPLY_TIMEOUT)),
            Some(error) => Err(error),
        }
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
