//! The other side of the protocol: any UGI or UCI engine, driven as a child process.

mod command;
mod pipes;
mod process;
mod replies;

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tempfile::TempPath;

use super::{Dialect, Go};
use crate::notation::Excerpt;
use crate::rules::{Game, Position, RuleSet, Turn};
pub(crate) use command::EngineCommand;
pub(crate) use process::{ClientError, EngineHandle};
use process::{Process, REPLY_TIMEOUT, ReplyBudget, TurnTimer};
pub(crate) use replies::{Info, ReportedScore, ReportedScore as Score};
use replies::{OfferedOption, after_word};

/// The option that loads a rule set's file.
pub(crate) const VARIANT_PATH: &str = "VariantPath";

/// The end of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BestMove {
    /// The word after `bestmove`, unchecked: it may be `(none)`, empty or illegal.
    pub text: String,
    /// The time since `go`, less any in which this process was stopped.
    pub elapsed: Duration,
    /// The last report that scored the best line.
    pub info: Option<Info>,
}

/// A running engine that has answered its greeting. Dropping it ends the process.
///
/// Set its rule set and options, and then [`Client::confirm_options`]. Some engines ignore an option
/// that comes after that, so to change one, start another.
pub(crate) struct Client {
    process: Process,
    greeting: Greeting,
    position: PositionCommand,
    since_go: TurnTimer,
    rules_file: Option<TempPath>,
}

impl Client {
    /// Starts an engine and finds out its dialect.
    pub fn start(command: &EngineCommand) -> Result<Client, ClientError> {
        Greeting::detect(command).map(|(process, greeting)| Client::new(process, greeting))
    }

    /// Starts an engine whose dialect is known.
    pub fn start_in(command: &EngineCommand, dialect: Dialect) -> Result<Client, ClientError> {
        let mut process = Process::spawn(command)?;
        Greeting::exchange(&mut process, dialect).map(|greeting| Client::new(process, greeting))
    }

    fn new(process: Process, greeting: Greeting) -> Client {
        let (position, since_go) = (PositionCommand::default(), TurnTimer::start());
        Client { process, greeting, position, since_go, rules_file: None }
    }

    pub fn dialect(&self) -> Dialect {
        self.greeting.dialect
    }

    /// What the engine calls itself.
    pub fn name(&self) -> Option<&str> {
        self.greeting.name.as_deref()
    }

    /// An option that the engine offers, by its name in any letter case.
    pub fn option(&self, name: &str) -> Option<&OfferedOption> {
        self.greeting.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// A handle with which another thread can stop a search or kill the engine.
    pub fn handle(&self) -> EngineHandle {
        self.process.handle()
    }

    /// Sets an option that the engine offers to a value that it allows.
    pub fn set_option(&self, name: &str, value: &str) -> Result<(), ClientError> {
        let Some(option) = self.option(name) else {
            let names: Vec<_> =
                self.greeting.options.iter().map(|o| o.name.escape_debug().to_string()).collect();
            let offered = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(ClientError::NoOption { name: Excerpt::of(name), offered });
        };
        let value = option.accept(value).map_err(|expected| ClientError::BadValue {
            name: Excerpt::of(name),
            value: Excerpt::of(value),
            expected,
        })?;
        self.process.send(&[&match option.kind.as_str() {
            "button" => format!("setoption name {}", option.name),
            _ => format!("setoption name {} value {value}", option.name),
        }]);
        Ok(())
    }

    /// An engine that offers no choice of rule set is taken to play the default one.
    pub fn offers(&self, variant: RuleSet) -> bool {
        match self.variant_option() {
            Some(option) => self.needs_file(variant) || option.accept(variant.name()).is_ok(),
            None => variant == RuleSet::default(),
        }
    }

    /// `file` is where the engine finds a user's rule set. By default it gets a copy of its own,
    /// which is sure to be the rules that this process plays by.
    pub fn set_variant(&mut self, variant: RuleSet, file: Option<&str>) -> Result<(), ClientError> {
        if !self.offers(variant) {
            return Err(ClientError::NoVariant(variant));
        }
        if let Some(file) = file {
            self.set_option(VARIANT_PATH, file)?;
        } else if self.needs_file(variant) {
            let copy = write_rules(variant).map_err(ClientError::RulesFile)?;
            self.set_option(VARIANT_PATH, &copy.to_string_lossy())?;
            self.rules_file = Some(copy);
        }
        if let Some(option) = self.variant_option() {
            // The greeting could not list a name that came from a file.
            let name = option.accept(variant.name()).unwrap_or(variant.to_string());
            self.process.send(&[&format!("setoption name {} value {name}", option.name)]);
        }
        Ok(())
    }

    fn needs_file(&self, variant: RuleSet) -> bool {
        variant.variant().is_none() && self.option(VARIANT_PATH).is_some()
    }

    fn variant_option(&self) -> Option<&OfferedOption> {
        self.option("Variant").or_else(|| self.option("UCI_Variant"))
    }

    /// Waits until the options have taken effect, and fails if the engine objects to one.
    pub fn confirm_options(&mut self) -> Result<(), ClientError> {
        self.process.send(&["isready"]);
        let mut objection = None;
        self.until_ready(|line| {
            if let Some(cause) = line.strip_prefix("info string error:") {
                objection.get_or_insert_with(|| cause.trim().replace(char::is_control, " "));
            }
        })?;
        objection.map_or(Ok(()), |cause| Err(ClientError::Refused(cause)))
    }

    /// Has the engine forget earlier searches, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), ClientError> {
        self.process.send(&[&format!("{}newgame", self.dialect()), "isready"]);
        self.until_ready(|_| {})
    }

    /// Starts a search of the position that stands in `game`. [`Client::best_move`] must follow.
    pub fn go(&mut self, game: &Game, go: &Go) {
        let (position, go) = (self.position.of(game), go.command(self.greeting.dialect));
        self.since_go = TurnTimer::start();
        match self.greeting.dialect {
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
        let mut budget = ReplyBudget::new(timeout);
        budget.timer = self.since_go;
        let mut scored = None;
        loop {
            let line = self.process.read(&mut budget)?;
            if let Some(rest) = after_word(&line, "bestmove") {
                let text = rest.split_whitespace().next().unwrap_or_default().to_owned();
                let elapsed = budget.timer.read();
                return Ok(BestMove { text, elapsed, info: scored });
            }
            if let Some(info) = Info::parse(&line, self.greeting.dialect) {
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

    fn until_ready(&mut self, mut on_line: impl FnMut(&str)) -> Result<(), ClientError> {
        let mut budget = ReplyBudget::new(REPLY_TIMEOUT);
        loop {
            match self.process.read(&mut budget)?.as_str() {
                "readyok" => return Ok(()),
                line => on_line(line),
            }
        }
    }
}

fn write_rules(variant: RuleSet) -> io::Result<TempPath> {
    let mut file =
        tempfile::Builder::new().prefix(&format!("{variant}-")).suffix(".toml").tempfile()?;
    file.write_all(variant.to_toml().as_bytes())?;
    Ok(file.into_temp_path())
}

/// How long `ugi` may go unanswered before `uci` is tried beside it.
const HEAD_START: Duration = Duration::from_secs(1);

struct Greeting {
    dialect: Dialect,
    name: Option<String>,
    options: Vec<OfferedOption>,
}

impl Greeting {
    /// Greets a fresh process. No `isready` goes with it, since UGI has the options first.
    fn exchange(process: &mut Process, dialect: Dialect) -> Result<Greeting, ClientError> {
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
    fn detect(command: &EngineCommand) -> Result<(Process, Greeting), ClientError> {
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

/// The `position` command, kept from turn to turn so that each turn is spelled only once.
#[derive(Default)]
struct PositionCommand {
    start: Option<Position>,
    turns: Vec<Turn>,
    line: String,
}

impl PositionCommand {
    fn of(&mut self, game: &Game) -> &str {
        let start = *game.start();
        if self.start != Some(start) || !game.turns().starts_with(&self.turns) {
            let line = if start == Position::start(start.rule_set()) {
                "position startpos".to_owned()
            } else {
                format!("position fen {start}")
            };
            *self = PositionCommand { start: Some(start), turns: Vec::new(), line };
        }
        for &turn in &game.turns()[self.turns.len()..] {
            let heading = if self.turns.is_empty() { " moves" } else { "" };
            _ = write!(self.line, "{heading} {turn:#}");
            self.turns.push(turn);
        }
        &self.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn the_position_follows_a_game_forward_and_back() {
        let mut command = PositionCommand::default();
        let mut game = Game::new(Position::start(Variant::Forced));
        for (turn, moves) in [("c2c3", "c2c3"), ("c4c2", "c2c3 c4c2")] {
            game.push(game.position().parse_turn(turn).unwrap());
            assert_eq!(command.of(&game), format!("position startpos moves {moves}"));
        }
        let set_up = Game::new(*game.position());
        game.undo();
        assert_eq!(command.of(&game), "position startpos moves c2c3");
        assert_eq!(command.of(&set_up), format!("position fen {}", set_up.start()));
    }
}
