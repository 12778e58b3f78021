//! What the client has set up, and what each command does to it.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::job::{End, Job, Work};
use super::options::{self, HostFiles, Settings};
use super::output::Output;
use super::query;
use crate::engine::{Engine, OptionError, Tablebases};
use crate::notation::{FenError, TurnError};
use crate::protocol::command::{BadCommand, Command, Dialect, GameText};
use crate::protocol::go::Go;
use crate::protocol::reply::{Reply, Style};
use crate::rules::{Game, Position, RuleSet};
use crate::search::Signals;
use crate::system::locked;

pub(super) struct State {
    /// Locked by a search while it runs; no command that needs it runs meanwhile.
    pub engine: Arc<Mutex<Engine>>,
    /// The engine's tables, which queries reach during a search.
    tablebases: Arc<Tablebases>,
    pub files: HostFiles,
    /// The client's own, which `Variant` accepts beside the built-in ones.
    added_rule_sets: Vec<RuleSet>,
    /// The rule set of the `EvalFile`, known without the lock too.
    rule_set_of_weights: Option<RuleSet>,
    pub settings: Settings,
    pub game: Game,
    /// Why the game that stands is not the one that the client last sent.
    refusal: Option<BadPosition>,
    dialect: Dialect,
    output: Output,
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

impl State {
    pub fn new(engine: Engine, output: Output, files: HostFiles) -> State {
        State {
            tablebases: engine.tablebases(),
            files,
            added_rule_sets: Vec::new(),
            rule_set_of_weights: engine.rule_set_of_weights(),
            engine: Arc::new(Mutex::new(engine)),
            settings: Settings::DEFAULT,
            game: Game::new(Position::start(RuleSet::default())),
            refusal: None,
            dialect: Dialect::default(),
            output,
        }
    }

    /// Runs a command; a `go` is only prepared.
    pub fn run(&mut self, command: Command) -> io::Result<Option<Job>> {
        match command {
            Command::Greet(dialect) => {
                self.dialect = dialect;
                let options = options::declarations(self, dialect);
                self.output.send(&Reply::Greeting { dialect, options })?;
            }
            Command::IsReady => {
                self.get_ready()?;
                self.output.send(&Reply::ReadyOk)?;
            }
            Command::SetOption { name, value } => {
                if let Err(error) = options::set(self, &name, &value) {
                    self.output.send(&Reply::Error(&error))?;
                }
            }
            Command::NewGame => locked(&self.engine).forget(),
            Command::Position(text) => match self.read_game(text) {
                Ok(game) => self.set_game(game),
                Err(error) => self.output.send(&Reply::Error(self.refusal.insert(error)))?,
            },
            Command::Moves(turns) => match play_all(&mut self.game, &turns) {
                Ok(()) => self.refusal = None,
                Err(error) => self.output.send(&Reply::Error(&error))?,
            },
            Command::Go(go) => return self.prepare(*go).map(Some),
            Command::Query(query) => match query::answer(&self.game, &self.tablebases, &query) {
                Ok(words) => {
                    self.output.send_notices(&self.tablebases)?;
                    self.output.send(&Reply::Response(words))?;
                }
                Err(error) => self.output.send(&Reply::Error(&error))?,
            },
            Command::ShowBoard => self.output.send(&Reply::Board(&self.game))?,
            Command::Bad(error) => self.output.send(&Reply::Error(&error))?,
            // Signals are the scheduler's business.
            Command::Stop | Command::PonderHit | Command::Quit => {}
        }
        Ok(None)
    }

    pub fn rule_sets(&self) -> impl Iterator<Item = RuleSet> {
        RuleSet::built_in().chain(self.added_rule_sets.iter().copied())
    }

    /// A game under other rules of the same name is over, so that a name has one meaning.
    pub fn add_rule_set(&mut self, rule_set: RuleSet) {
        if rule_set.variant().is_none() {
            self.added_rule_sets.retain(|added| added.name() != rule_set.name());
            self.added_rule_sets.push(rule_set);
        }
        let current = self.game.position().rule_set();
        if current.name() == rule_set.name() && current != rule_set {
            self.set_game(Game::new(Position::start(rule_set)));
        }
    }

    pub fn set_table_path(&mut self, folder: Option<&Path>) {
        let mut engine = locked(&self.engine);
        engine.set_table_path(folder);
        self.tablebases = engine.tablebases();
    }

    pub fn set_eval_file(&mut self, file: Option<&Path>) -> Result<(), OptionError> {
        let mut engine = locked(&self.engine);
        engine.set_eval_file(file)?;
        self.rule_set_of_weights = engine.rule_set_of_weights();
        Ok(())
    }

    /// Done before `readyok`, so that setting up costs the first search no time, and a match hears
    /// of weights that would not play.
    fn get_ready(&self) -> io::Result<()> {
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
        self.game = game;
        self.game.set_draw_rules(self.settings.draw_rules);
        self.refusal = None;
    }

    fn read_game(&self, text: Result<GameText, BadCommand>) -> Result<Game, BadPosition> {
        let (GameText { fen, turns }, rule_set) = (text?, self.game.position().rule_set());
        let mut game = Game::new(match fen {
            Some(fen) => Position::from_fen(rule_set, &fen)?,
            None => Position::start(rule_set),
        });
        play_all(&mut game, &turns)?;
        Ok(game)
    }

    fn prepare(&self, mut go: Go) -> io::Result<Job> {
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
        for error in self.refusal.iter().map(ToString::to_string).chain(faults.iter().cloned()) {
            self.output.send(&Reply::Error(&error))?;
        }
        // The part that was not understood may have been the limit, and no `stop` would follow.
        if !faults.is_empty() && !go.is_bounded() && !go.infinite {
            go.depth = Some(1);
        }
        let work = match go.perft {
            Some(depth) => Work::Perft { depth },
            None => Work::Search {
                limits: go.limits(self.dialect, position.side_to_move(), turns),
                style: Style { dialect: self.dialect, with_wdl: self.settings.show_wdl },
                with_ponder: self.settings.ponder,
            },
        };
        Ok(Job {
            work,
            engine: Arc::clone(&self.engine),
            game: self.game.clone(),
            signals: Signals::new(),
            end: End {
                bounded: go.is_bounded(),
                infinite: go.infinite && go.perft.is_none(),
                pondering: go.ponder && go.perft.is_none(),
            },
        })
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
