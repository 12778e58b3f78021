//! The conversation with one engine.

use std::time::{Duration, Instant};

use super::go::PositionCommand;
use super::greeting::OfferedOption;
use super::process::{Allowance, Process};
use super::{ClientError, Dialect, EngineCommand, Go, Info, Remote};
use crate::notation::Excerpt;
use crate::rules::{Game, Variant};

/// How long each greeting is tried on an engine whose dialect is unknown.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
/// For every other reply that needs no search. An engine may be loading or clearing gigabytes.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);

/// The end of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BestMove {
    /// The word after `bestmove`, unchecked: it may be `(none)`, empty or illegal.
    pub text: String,
    /// The time since `go`.
    pub elapsed: Duration,
    /// The last report that scored the best line.
    pub info: Option<Info>,
}

/// A running engine that has answered its greeting. Dropping it ends the process.
pub(crate) struct Client {
    process: Process,
    dialect: Dialect,
    name: Option<String>,
    options: Vec<OfferedOption>,
    position: PositionCommand,
    search_began: Instant,
}

impl Client {
    /// Starts an engine and finds out its dialect. Each greeting goes to a fresh process, since
    /// the wrong one may have upset it.
    pub fn start(command: &EngineCommand) -> Result<Client, ClientError> {
        let unanswered = |error| match error {
            ClientError::Silent(_) => ClientError::NoGreeting,
            other => other,
        };
        match Client::greet(command, Dialect::Ugi, PROBE_TIMEOUT) {
            Err(error) if !matches!(error, ClientError::Spawn(_)) => {
                Client::greet(command, Dialect::Uci, PROBE_TIMEOUT).map_err(unanswered)
            }
            outcome => outcome,
        }
    }

    /// Starts an engine whose dialect is known.
    pub fn start_in(command: &EngineCommand, dialect: Dialect) -> Result<Client, ClientError> {
        Client::greet(command, dialect, REPLY_TIMEOUT)
    }

    fn greet(
        command: &EngineCommand,
        dialect: Dialect,
        timeout: Duration,
    ) -> Result<Client, ClientError> {
        let mut process = Process::spawn(command).map_err(ClientError::Spawn)?;
        // An engine that ignores the greeting gives itself away by answering `isready` first.
        process.send(&[&dialect.to_string(), "isready"]);
        let (mut name, mut options) = (None, Vec::new());
        let mut allowance = Allowance::new(Instant::now(), timeout);
        let dialect = loop {
            let line = process.read(&mut allowance)?;
            match (line.as_str(), after_word(&line, "id").and_then(|id| after_word(id, "name"))) {
                ("ugiok", _) => break Dialect::Ugi,
                ("uciok", _) => break Dialect::Uci,
                ("readyok", _) => return Err(ClientError::NoGreeting),
                (_, Some(given)) => name = Some(given.to_owned()),
                _ => options.extend(OfferedOption::parse(&line)),
            }
        };
        let mut allowance = Allowance::new(Instant::now(), REPLY_TIMEOUT);
        while process.read(&mut allowance)? != "readyok" {}
        let position = PositionCommand::default();
        Ok(Client { process, dialect, name, options, position, search_began: Instant::now() })
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// What the engine calls itself.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// An option that the engine offers, by its name in any letter case.
    pub fn option(&self, name: &str) -> Option<&OfferedOption> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// A handle with which another thread can stop a search or kill the engine.
    pub fn remote(&self) -> Remote {
        self.process.remote()
    }

    /// Sets an option that the engine offers to a value that it allows, and waits for the effect.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let Some(option) = self.option(name) else {
            let names: Vec<_> =
                self.options.iter().map(|o| o.name.escape_debug().to_string()).collect();
            let offered = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(ClientError::NoOption { name: Excerpt::of(name), offered });
        };
        let value = option.accept(value).map_err(|expected| ClientError::BadValue {
            name: Excerpt::of(name),
            value: Excerpt::of(value),
            expected,
        })?;
        self.confirm(&match option.kind.as_str() {
            "button" => format!("setoption name {}", option.name),
            _ => format!("setoption name {} value {value}", option.name),
        })
    }

    /// Chooses the rule set. An engine that offers no choice is taken to play the default one.
    pub fn set_variant(&mut self, variant: Variant) -> Result<(), ClientError> {
        match ["Variant", "UCI_Variant"].into_iter().find(|name| self.option(name).is_some()) {
            Some(name) => self.set_option(name, variant.name()).map_err(|error| match error {
                ClientError::BadValue { .. } | ClientError::Refused(_) => {
                    ClientError::NoVariant(variant)
                }
                other => other,
            }),
            None if variant == Variant::default() => Ok(()),
            None => Err(ClientError::NoVariant(variant)),
        }
    }

    /// Has the engine forget earlier searches, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), ClientError> {
        match self.confirm(&format!("{}newgame", self.dialect)) {
            // An engine with nothing to forget need not know the command.
            Err(ClientError::Refused(_)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Starts a search of the position that stands in `game`. [`Client::best_move`] must follow.
    pub fn go(&mut self, game: &Game, go: &Go) {
        let (position, go) = (self.position.of(game), go.command(self.dialect));
        self.search_began = Instant::now();
        match self.dialect {
            // UGI promises an engine `isready` after every position.
            Dialect::Ugi => self.process.send(&[position, "isready", &go]),
            Dialect::Uci => self.process.send(&[position, &go]),
        }
    }

    /// Waits for the search to end, at most `timeout` from its start, and passes on its reports.
    /// `Duration::MAX` waits for ever.
    pub fn best_move(
        &mut self,
        timeout: Duration,
        mut on_info: impl FnMut(&Info),
    ) -> Result<BestMove, ClientError> {
        let mut allowance = Allowance::new(self.search_began, timeout);
        let mut scored = None;
        loop {
            let line = self.process.read(&mut allowance)?;
            if let Some(rest) = after_word(&line, "bestmove") {
                let text = rest.split_whitespace().next().unwrap_or_default().to_owned();
                let elapsed = self.search_began.elapsed();
                return Ok(BestMove { text, elapsed, info: scored });
            }
            if let Some(info) = Info::parse(&line, self.dialect) {
                on_info(&info);
                if info.score.is_some() && info.multipv.is_none_or(|rank| rank <= 1) {
                    scored = Some(info);
                }
            }
        }
    }

    /// Asks `query QUESTION` about the position that stands in `game`. `None` if the engine does
    /// not know the question.
    pub fn query(&mut self, game: &Game, question: &str) -> Result<Option<String>, ClientError> {
        let query = format!("query {}", question.replace(char::is_control, " "));
        self.process.send(&[self.position.of(game), &query, "isready"]);
        let mut response = None;
        self.until_ready(|line| {
            response = after_word(line, "response").map(str::to_owned).or(response.take());
        })?;
        Ok(response)
    }

    /// Sends a command that has no reply, and waits to see whether the engine objects.
    fn confirm(&mut self, command: &str) -> Result<(), ClientError> {
        self.process.send(&[command, "isready"]);
        let mut objection = None;
        self.until_ready(|line| {
            if let Some(cause) = line.strip_prefix("info string error:") {
                objection = Some(cause.trim().replace(char::is_control, " "));
            }
        })?;
        objection.map_or(Ok(()), |cause| Err(ClientError::Refused(cause)))
    }

    fn until_ready(&mut self, mut on_line: impl FnMut(&str)) -> Result<(), ClientError> {
        let mut allowance = Allowance::new(Instant::now(), REPLY_TIMEOUT);
        loop {
            match self.process.read(&mut allowance)?.as_str() {
                "readyok" => return Ok(()),
                line => on_line(line),
            }
        }
    }
}

/// The rest of a line whose first word is `word`.
fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(word)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}
