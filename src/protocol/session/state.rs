//! What the client has set up, with its options, and what each command does to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, slice};

use super::job::{End, Findings, GoJob, ReplySink, Reporting, Work};
use super::query;
use super::xboard::XboardState;
use crate::engine::{
    Engine, HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, OptionError, Spin, THREADS, Tablebases,
};
use crate::notation::pgn::one_line;
use crate::notation::{Excerpt, FenError, TurnError};
use crate::protocol::command::{BadCommand, Command, Dialect, Go, PositionText};
use crate::protocol::reply::{Reply, Style};
use crate::protocol::xboard::XboardHost;
use crate::rules::{Game, Position, RuleSet};
use crate::search::{Overrides, Signals};
use crate::system::locked;

pub(super) struct SessionState {
    /// Locked by a search while it runs; no command that needs it runs meanwhile.
    pub(super) engine: Arc<Mutex<Engine>>,
    /// The engine's tables, which queries reach during a search.
    tablebases: Arc<Tablebases>,
    pub(super) files: HostFiles,
    /// The client's own, which `Variant` accepts beside the built-in ones.
    added_rule_sets: Vec<RuleSet>,
    /// The rule set of the `EvalFile`, known without the lock too.
    rule_set_of_weights: Option<RuleSet>,
    settings: SessionSettings,
    pub(super) game: Game,
    /// Why the game that stands is not the one that the client last sent.
    refusal: Option<Refusal>,
    dialect: Dialect,
    pub(super) xboard: XboardState,
    pub(super) output: ReplySink,
}

struct Refusal {
    command: GameCommand,
    cause: String,
}

/// The commands that set up the game. Each builds on those before it, so that a refusal stands
/// until that command or an earlier one is accepted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum GameCommand {
    Variant,
    Position,
    Moves,
}

#[derive(Debug, thiserror::Error)]
enum BadPosition {
    #[error(transparent)]
    Command(#[from] BadCommand),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("turn {number}: {cause}")]
    Turn { number: usize, cause: TurnError },
}

impl SessionState {
    pub fn new(
        engine: Engine,
        output: ReplySink,
        files: HostFiles,
        xboard_rule_set: Option<RuleSet>,
    ) -> SessionState {
        let rule_set = xboard_rule_set.unwrap_or_default();
        SessionState {
            tablebases: engine.tablebases(),
            files,
            added_rule_sets: Vec::from_iter(rule_set.variant().is_none().then_some(rule_set)),
            rule_set_of_weights: engine.rule_set_of_weights(),
            engine: Arc::new(Mutex::new(engine)),
            settings: SessionSettings::DEFAULT,
            game: Game::new(Position::start(rule_set)),
            refusal: None,
            dialect: Dialect::default(),
            xboard: XboardState::new(xboard_rule_set),
            output,
        }
    }

    /// Runs a command; a `go` is only prepared.
    pub fn run(&mut self, command: Command) -> io::Result<Option<GoJob>> {
        match command {
            Command::Greet(dialect) => {
                self.keep_game(None)?;
                (self.dialect, self.output.speaks_xboard) = (dialect, false);
                let options = self.option_lines(dialect);
                self.output.send(&Reply::Greeting { dialect, options })?;
            }
            Command::IsReady => {
                self.get_ready()?;
                self.output.send(&Reply::ReadyOk)?;
            }
            Command::SetOption { name, value } => {
                let outcome = self.set_option(&name, &value);
                if matches!(option_named(&name), Some((_, OptionKind::Variant))) {
                    self.conclude(GameCommand::Variant, outcome)?;
                } else if let Err(error) = outcome {
                    self.output.send(&Reply::Error(&error))?;
                }
            }
            Command::NewGame => locked(&self.engine).forget(),
            Command::Position(text) => {
                let outcome = self.read_game(text).map(|game| self.set_game(game));
                self.conclude(GameCommand::Position, outcome)?;
            }
            Command::Moves(Ok(turns)) if turns.is_empty() => {}
            Command::Moves(turns) => {
                let turns = turns.map_err(BadPosition::from);
                let outcome = turns.and_then(|turns| play_all(&mut self.game, &turns));
                self.conclude(GameCommand::Moves, outcome)?;
            }
            Command::Go(go) => return self.prepare(*go).map(Some),
            Command::Query(query) => match query::answer(&self.game, &self.tablebases, &query) {
                Ok(words) => {
                    self.output.send_notices(&self.tablebases)?;
                    self.output.send(&Reply::Response(words))?;
                }
                Err(error) => self.output.send(&Reply::Error(&error))?,
            },
            Command::ShowBoard => self.output.send(&Reply::Board(&self.game))?,
            Command::Xboard(command) => return self.run_xboard(command),
            Command::Bad(error) => self.output.send(&Reply::Error(&error))?,
            // Signals are the scheduler's business.
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(None)
    }

    pub fn end_search(&mut self, findings: Findings, is_called_off: bool) -> io::Result<()> {
        match findings.last_reply {
            Reply::BestMove(_) if is_called_off => Ok(()),
            Reply::BestMove(decision) if self.output.speaks_xboard => {
                self.act_on(decision, findings.score)
            }
            Reply::BestMove(mut decision) => {
                decision.ponder.take_if(|_| !self.settings.ponder);
                self.output.send(&Reply::BestMove(decision))
            }
            reply => self.output.send(&reply),
        }
    }

    pub fn rule_sets(&self) -> impl Iterator<Item = RuleSet> {
        let added = self.added_rule_sets.iter().copied();
        let is_unshadowed = |built_in: &RuleSet| {
            self.added_rule_sets.iter().all(|own| own.name() != built_in.name())
        };
        RuleSet::built_in().filter(is_unshadowed).chain(added)
    }

    /// A game under other rules of the same name is over, so that a name has one meaning.
    pub fn add_rule_set(&mut self, rule_set: RuleSet) {
        self.added_rule_sets.retain(|added| added.name() != rule_set.name());
        if rule_set.variant().is_none() {
            self.added_rule_sets.push(rule_set);
        }
        let current = self.game.position().rule_set();
        if current.name() == rule_set.name() && current != rule_set {
            self.set_game(Game::new(Position::start(rule_set)));
        }
    }

    fn set_table_path(&mut self, folder: Option<&Path>) {
        let mut engine = locked(&self.engine);
        engine.set_table_path(folder);
        self.tablebases = engine.tablebases();
    }

    fn set_eval_file(&mut self, file: Option<&Path>) -> Result<(), OptionError> {
        let mut engine = locked(&self.engine);
        engine.set_eval_file(file)?;
        self.rule_set_of_weights = engine.rule_set_of_weights();
        Ok(())
    }

    /// Done before `readyok`, so that setting up costs the first search no time, and a match hears
    /// of weights that would not play.
    pub fn get_ready(&self) -> io::Result<()> {
        let rule_set = self.game.position().rule_set();
        if let Some(other) =
            self.rule_set_of_weights.filter(|own| !own.rules().plays_like(rule_set.rules()))
        {
            let error =
                format!("EvalFile is for {other}, so {rule_set} keeps its built-in weights");
            self.output.send(&Reply::Error(&error))?;
        }
        // A search that has the engine has warmed it up.
        if let Ok(mut engine) = self.engine.try_lock() {
            engine.warm_up(rule_set);
        }
        self.tablebases.open(rule_set);
        self.output.send_notices(&self.tablebases)
    }

    pub fn set_game(&mut self, game: Game) {
        self.xboard.forget_moves();
        self.game = game;
        self.game.set_draw_rules(self.settings.draw_rules);
    }

    /// Reports a command that was refused, and remembers whether the client may now believe in
    /// another game than the one that stands.
    fn conclude(
        &mut self,
        command: GameCommand,
        outcome: Result<(), impl ToString>,
    ) -> io::Result<()> {
        self.refusal.take_if(|earlier| command <= earlier.command);
        let Err(cause) = outcome.map_err(|error| error.to_string()) else { return Ok(()) };
        self.output.send(&Reply::Error(&cause))?;
        self.refusal.get_or_insert(Refusal { command, cause });
        Ok(())
    }

    fn read_game(&self, text: Result<PositionText, BadCommand>) -> Result<Game, BadPosition> {
        let (PositionText { fen, turns }, rule_set) = (text?, self.game.position().rule_set());
        let mut game = Game::new(match fen {
            Some(fen) => Position::from_fen(rule_set, &fen)?,
            None => Position::start(rule_set),
        });
        play_all(&mut game, &turns)?;
        Ok(game)
    }

    fn prepare(&self, mut go: Go) -> io::Result<GoJob> {
        self.get_ready()?;
        let position = self.game.position();
        let mut faults: Vec<_> = go.faults.iter().map(ToString::to_string).collect();
        let mut turns = Vec::new();
        for text in go.turns.split_whitespace() {
            match position.parse_turn(text) {
                Ok(turn) => turns.push(turn),
                Err(error) if faults.len() < Go::MAX_FAULTS => faults.push(error.to_string()),
                Err(_) => {}
            }
        }
        let errors = match &self.refusal {
            Some(refusal) => slice::from_ref(&refusal.cause),
            None => &faults,
        };
        errors.iter().try_for_each(|error| self.output.send(&Reply::Error(error)))?;
        let has_searchmoves =
            !go.turns.is_empty() || go.faults.contains(&BadCommand::NoSearchMoves);
        // The part that was not understood may have been the limit, and no `stop` would follow.
        if !faults.is_empty() && !go.is_bounded() && !go.infinite {
            go.depth = Some(1);
        }
        let work = match go.perft {
            _ if self.refusal.is_some() || has_searchmoves && turns.is_empty() => Work::Refuse,
            Some(depth) => Work::Perft { depth },
            None => Work::Search {
                limits: go.limits(self.dialect, position.side_to_move(), turns),
                reporting: Reporting::Info(Style {
                    dialect: self.dialect,
                    with_wdl: self.settings.show_wdl,
                }),
            },
        };
        let end = End {
            bounded: go.is_bounded(),
            infinite: go.infinite && go.perft.is_none(),
            pondering: go.ponder && go.perft.is_none(),
        };
        Ok(self.job(work, end))
    }

    pub fn job(&self, work: Work, end: End) -> GoJob {
        let (engine, game) = (Arc::clone(&self.engine), self.game.clone());
        GoJob { work, engine, game, signals: Signals::new(), end, output: self.output.clone() }
    }
}

/// Plays all of the turns or none.
fn play_all(game: &mut Game, turns: &str) -> Result<(), BadPosition> {
    for (played, text) in turns.split_whitespace().filter(|&word| word != "moves").enumerate() {
        match game.position().parse_turn(text) {
            Ok(turn) => game.push(turn),
            Err(cause) => {
                for _ in 0..played {
                    game.undo();
                }
                return Err(BadPosition::Turn { number: played + 1, cause });
            }
        }
    }
    Ok(())
}

/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

/// The values that the protocol keeps for itself.
struct SessionSettings {
    ponder: bool,
    draw_rules: bool,
    show_wdl: bool,
}

impl SessionSettings {
    const DEFAULT: SessionSettings =
        SessionSettings { ponder: false, draw_rules: true, show_wdl: false };
}

/// What a host with a file system adds.
#[derive(Default)]
pub(in crate::protocol) struct HostFiles {
    /// The `TablePath` that the greeting names, and that need not exist.
    pub default_folder: Option<PathBuf>,
    /// Without this there is no `VariantPath`.
    pub read_rule_set: Option<ReadRuleSet>,
    /// Without this the games that XBoard shows are not kept.
    pub xboard: Option<Box<dyn XboardHost>>,
}

type ReadRuleSet = fn(&Path) -> io::Result<RuleSet>;

enum OptionKind {
    Variant,
    VariantPath,
    Spin(Spin, fn(&mut SessionState, usize) -> Result<(), OptionError>),
    Check(bool, fn(&mut SessionState, bool)),
    Button(fn(&mut SessionState)),
    TablePath,
    EvalFile,
    Tuning,
}

/// The greeting and `setoption` both read this table.
const OPTIONS: &[(&str, OptionKind)] = &[
    ("Variant", OptionKind::Variant),
    ("UCI_Variant", OptionKind::Variant),
    ("VariantPath", OptionKind::VariantPath),
    ("Threads", OptionKind::Spin(THREADS, |state, count| locked(&state.engine).set_threads(count))),
    ("Hash", OptionKind::Spin(HASH_MIB, |state, mib| locked(&state.engine).set_hash(mib))),
    ("Clear Hash", OptionKind::Button(|state| locked(&state.engine).forget())),
    (
        "MultiPV",
        OptionKind::Spin(MULTI_PV, |state, lines| locked(&state.engine).set_multi_pv(lines)),
    ),
    (
        "Ponder",
        OptionKind::Check(SessionSettings::DEFAULT.ponder, |state, on| state.settings.ponder = on),
    ),
    ("MoveOverhead", OptionKind::Spin(MOVE_OVERHEAD_MS, set_move_overhead)),
    ("DrawRules", OptionKind::Check(SessionSettings::DEFAULT.draw_rules, set_draw_rules)),
    ("Level", OptionKind::Spin(LEVEL, |state, level| locked(&state.engine).set_level(level))),
    ("TablePath", OptionKind::TablePath),
    ("EvalFile", OptionKind::EvalFile),
    ("Tuning", OptionKind::Tuning),
    (
        "UCI_ShowWDL",
        OptionKind::Check(SessionSettings::DEFAULT.show_wdl, |state, on| {
            state.settings.show_wdl = on
        }),
    ),
];

#[derive(Debug, thiserror::Error)]
pub(super) enum BadOption {
    #[error("{0} is not an option")]
    Unknown(Excerpt),
    #[error("{name} takes {expected}, not {found}")]
    Value { name: &'static str, expected: String, found: Excerpt },
    #[error("cannot use the rule set in {0:?}: {1}")]
    RuleSet(PathBuf, String),
    #[error(transparent)]
    Refused(#[from] OptionError),
}

impl SessionState {
    /// The greeting's `option` lines.
    fn option_lines(&self, dialect: Dialect) -> Vec<String> {
        let offered = |name: &str| match name {
            "UCI_Variant" => dialect == Dialect::Uci,
            "VariantPath" => self.files.read_rule_set.is_some(),
            _ => true,
        };
        let options = OPTIONS.iter().filter(|(name, _)| offered(name));
        options
            .map(|(name, kind)| format!("option name {name} type {}", kind.declaration(self)))
            .collect()
    }

    /// XBoard's `feature option` values.
    pub fn xboard_options(&self) -> Vec<String> {
        let declare = |(name, kind): &(&str, OptionKind)| {
            Some(format!("{name} {}", kind.xboard_declaration(name, self)?))
        };
        OPTIONS.iter().filter_map(declare).collect()
    }

    pub fn set_xboard_option(&mut self, name: &str, value: &str) -> Result<(), BadOption> {
        let offered =
            option_named(name).filter(|(name, kind)| kind.xboard_declaration(name, self).is_some());
        match (offered.ok_or_else(|| BadOption::Unknown(Excerpt::of(name)))?, value) {
            ((_, OptionKind::Check(..)), "0") => self.set_option(name, "false"),
            ((_, OptionKind::Check(..)), "1") => self.set_option(name, "true"),
            _ => self.set_option(name, value),
        }
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), BadOption> {
        let (name, kind) =
            option_named(name).ok_or_else(|| BadOption::Unknown(Excerpt::of(name)))?;
        let expected = kind.expected(self);
        let unfit = || BadOption::Value { name, expected, found: Excerpt::of(value) };
        match kind {
            OptionKind::Variant => {
                let named = self.rule_sets().find(|known| known.name().eq_ignore_ascii_case(value));
                self.set_game(Game::new(Position::start(named.ok_or_else(unfit)?)));
            }
            OptionKind::VariantPath => {
                let read = self.files.read_rule_set.ok_or(BadOption::Unknown(Excerpt::of(name)))?;
                if let Some(path) = path(value) {
                    let refusal = |cause: io::Error| {
                        BadOption::RuleSet(path.to_owned(), one_line(&cause.to_string()))
                    };
                    self.add_rule_set(read(path).map_err(refusal)?);
                }
            }
            OptionKind::Spin(spin, set) => {
                let number = value.parse().ok().filter(|n| (spin.min..=spin.max).contains(n));
                set(self, number.ok_or_else(unfit)?)?;
            }
            OptionKind::Check(_, set) => {
                set(self, value.to_lowercase().parse().map_err(|_| unfit())?)
            }
            OptionKind::Button(press) => press(self),
            OptionKind::EvalFile => self.set_eval_file(path(value))?,
            OptionKind::Tuning => {
                locked(&self.engine).set_tuning(read_overrides(value).ok_or_else(unfit)?)
            }
            OptionKind::TablePath if path(value).is_none() => self.set_table_path(None),
            OptionKind::TablePath => {
                let folder = path(value).filter(|path| {
                    path.is_dir() || Some(*path) == self.files.default_folder.as_deref()
                });
                self.set_table_path(Some(folder.ok_or_else(unfit)?));
            }
        }
        Ok(())
    }
}

fn option_named(name: &str) -> Option<&'static (&'static str, OptionKind)> {
    OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

fn read_overrides(text: &str) -> Option<Overrides> {
    let mut words = text.split_whitespace().filter(|word| !word.eq_ignore_ascii_case(EMPTY));
    words.try_fold(Overrides::default(), |overrides, word| {
        let (name, value) = word.split_once('=')?;
        overrides.with(name, value.parse().ok()?)
    })
}

fn path(value: &str) -> Option<&Path> {
    (!value.is_empty() && !value.eq_ignore_ascii_case(EMPTY)).then(|| Path::new(value))
}

/// Whether `readyok` must wait until this option is set.
pub(super) fn allocates(name: &str) -> bool {
    ["Hash", "Threads"].iter().any(|option| option.eq_ignore_ascii_case(name))
}

impl OptionKind {
    fn declaration(&self, state: &SessionState) -> String {
        match self {
            OptionKind::Variant => {
                format!("combo default {} var {}", RuleSet::default(), names(state, " var "))
            }
            OptionKind::Spin(Spin { default, min, max, .. }, _) => {
                format!("spin default {default} min {min} max {max}")
            }
            OptionKind::Check(default, _) => format!("check default {default}"),
            OptionKind::Button(_) => "button".to_owned(),
            OptionKind::EvalFile | OptionKind::VariantPath | OptionKind::Tuning => {
                format!("string default {EMPTY}")
            }
            OptionKind::TablePath => {
                let folder =
                    state.files.default_folder.as_ref().map(|folder| folder.display().to_string());
                format!("string default {}", folder.as_deref().unwrap_or(EMPTY))
            }
        }
    }

    /// `None` where XBoard has a command of its own, or no use for the option.
    fn xboard_declaration(&self, name: &str, state: &SessionState) -> Option<String> {
        Some(match self {
            _ if ["Hash", "Threads", "Ponder", "UCI_ShowWDL"].contains(&name) => return None,
            OptionKind::Variant => return None,
            OptionKind::VariantPath if state.files.read_rule_set.is_none() => return None,
            OptionKind::Spin(Spin { default, min, max, .. }, _) => {
                format!("-spin {default} {min} {max}")
            }
            OptionKind::Check(default, _) => format!("-check {}", u8::from(*default)),
            OptionKind::Button(_) => "-button".to_owned(),
            OptionKind::EvalFile | OptionKind::VariantPath => "-file ".to_owned(),
            OptionKind::Tuning => "-string ".to_owned(),
            OptionKind::TablePath => {
                let folder = state.files.default_folder.as_deref().and_then(Path::to_str);
                let can_be_quoted = |folder: &&str| !folder.contains(['"', '\n']);
                format!("-path {}", folder.filter(can_be_quoted).unwrap_or_default())
            }
        })
    }

    fn expected(&self, state: &SessionState) -> String {
        match self {
            OptionKind::Variant => format!("one of {}", names(state, ", ")),
            OptionKind::Spin(Spin { min, max, .. }, _) => {
                format!("a whole number from {min} to {max}")
            }
            OptionKind::Check(..) => "true or false".to_owned(),
            OptionKind::Tuning => format!(
                "words NAME=N, with N from 0 to {} and NAME among {}",
                Overrides::MAX_VALUE,
                Overrides::names().join(", ")
            ),
            OptionKind::Button(_) => "no value".to_owned(),
            OptionKind::VariantPath => format!("a rule set's file or {EMPTY}"),
            OptionKind::EvalFile => format!("a file of weights or {EMPTY}"),
            OptionKind::TablePath => format!("a folder that exists or {EMPTY}"),
        }
    }
}

fn names(state: &SessionState, separator: &str) -> String {
    state.rule_sets().map(RuleSet::name).collect::<Vec<_>>().join(separator)
}

fn set_move_overhead(state: &mut SessionState, milliseconds: usize) -> Result<(), OptionError> {
    locked(&state.engine).set_move_overhead(Duration::from_millis(milliseconds as u64))
}

fn set_draw_rules(state: &mut SessionState, enabled: bool) {
    state.settings.draw_rules = enabled;
    state.game.set_draw_rules(enabled);
}
