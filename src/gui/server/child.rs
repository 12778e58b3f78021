//! Starts engines as child processes, keeps their options in step with the jobs, and checks what they say.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::gui::driver::{BestLine, Driver, Profile, Settings};
use crate::gui::wire::legal_line;
use crate::knowledge::Score;
use crate::protocol::client::{self, Client, ClientError, EngineCommand, EngineHandle, Info};
use crate::protocol::{Dialect, Go};
use crate::rules::{Game, Position, RuleSet, Turn};
use crate::system::locked;

/// Over all tabs. One tab uses three at most.
const MAX_ENGINES: usize = 8;
/// How far past its time an engine may search before it counts as hung.
const OVERTIME: Duration = Duration::from_secs(10);
const MAX_NAME_CHARS: usize = 60;

/// The one command that the server runs. It comes from the command line, never from the page.
pub struct Launcher {
    command: EngineCommand,
    dialect: Dialect,
    quota: Arc<Semaphore>,
}

impl Launcher {
    /// Runs the engine once to learn about it.
    pub fn try_out(command: EngineCommand) -> anyhow::Result<(Launcher, Profile)> {
        let blame = |error| anyhow::anyhow!("the engine {command} {error}");
        let client = Client::start(&command).map_err(blame)?;
        let offered = RuleSet::built_in().filter(|&variant| client.offers(variant));
        let variants: Vec<_> = offered.map(|variant| variant.name()).collect();
        ensure!(!variants.is_empty(), "the engine {command} offers no rule set of Alquerque");
        let name = client.name().unwrap_or("Engine").chars().take(MAX_NAME_CHARS).collect();
        let [files, levels, builds] =
            ["VariantPath", "Level", "TablePath"].map(|name| client.option(name).is_some());
        let profile = Profile { name, variants, files, levels, builds };
        let quota = Arc::new(Semaphore::new(MAX_ENGINES));
        Ok((Launcher { command, dialect: client.dialect(), quota }, profile))
    }

    fn launch(&self, settings: Settings) -> anyhow::Result<Running> {
        let permit = Arc::clone(&self.quota).try_acquire_owned().ok().with_context(|| {
            format!("cannot be started while {MAX_ENGINES} are running: close another tab")
        })?;
        let mut client = Client::start_in(&self.command, self.dialect)?;
        configure(&mut client, settings)?;
        Ok(Running { client, settings, _permit: permit })
    }
}

pub struct Running {
    client: Client,
    settings: Settings,
    _permit: OwnedSemaphorePermit,
}

/// An engine that lacks an option does without it.
fn configure(client: &mut Client, settings: Settings) -> Result<(), ClientError> {
    client.set_variant(settings.variant, None)?;
    // Another engine's levels may run from 0 to 20, say, so ours are spread over its range.
    if let Some(option) = client.option("Level")
        && let Some((min, max)) = option.min.zip(option.max)
    {
        let (min, max) = (i128::from(min), i128::from(max));
        let level = min + (max - min) * i128::from(settings.level - 1) / 9;
        client.set_option("Level", &level.to_string())?;
    }
    if let Some(option) = client.option("MultiPV") {
        let lines = option.max.unwrap_or(i64::MAX).min(settings.lines.into());
        client.set_option("MultiPV", &lines.to_string())?;
    }
    if !settings.plays_by_tables && client.option("TablePath").is_some() {
        client.set_option("TablePath", "<empty>")?;
    }
    client.confirm_options()?;
    client.new_game()
}

/// Runs one job on an engine that starts when first needed.
pub struct ChildDriver<'a> {
    pub launcher: &'a Launcher,
    /// Kept from one job to the next, unless it fails.
    pub running: &'a mut Option<Running>,
    pub halt: &'a Halt,
}

impl ChildDriver<'_> {
    fn with_client<T>(
        &mut self,
        settings: Settings,
        work: impl FnOnce(&mut Client) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        // Some engines take options only before their first `isready`.
        let mut running = match self.running.take().filter(|old| old.settings == settings) {
            Some(running) => running,
            None => self.launcher.launch(settings)?,
        };
        let outcome = work(&mut running.client);
        if outcome.as_ref().err().is_none_or(|error| error.is::<Interrupted>()) {
            *self.running = Some(running);
        }
        outcome
    }
}

impl Driver for ChildDriver<'_> {
    fn search(
        &mut self,
        game: &Game,
        settings: Settings,
        go: &Go,
        on_line: &mut dyn FnMut(BestLine),
    ) -> anyhow::Result<Turn> {
        let position = game.position();
        let on_clock = go.times[position.side_to_move() as usize];
        let timeout = on_clock.or(go.move_time).unwrap_or_default() + OVERTIME;
        let halt = self.halt;
        self.with_client(settings, |client| {
            halt.go(client, game, go)?;
            let best = client.best_move(timeout, |info| {
                best_line(position, info).into_iter().for_each(&mut *on_line);
            })?;
            position.parse_turn(&best.text).context("chose no legal turn")
        })
    }

    fn exact_values(
        &mut self,
        game: &Game,
        settings: Settings,
    ) -> anyhow::Result<Vec<(Turn, Score)>> {
        let response = self.with_client(settings, |client| match client.option("TablePath") {
            // Another engine need only know the plainer question.
            Some(_) => match client.query(game, "scores")? {
                Some(response) => Ok(response),
                None => Ok(client.query(game, "values")?.unwrap_or_default()),
            },
            None => Ok(String::new()),
        })?;
        let words: Vec<&str> = response.split_whitespace().collect();
        let known = words.chunks_exact(2).filter_map(|pair| {
            game.position().parse_turn(pair[0]).ok().zip(Score::from_word(pair[1]))
        });
        Ok(known.collect())
    }
}

fn best_line(position: &Position, info: &Info) -> Option<BestLine> {
    let score = match info.score.filter(|_| !info.is_bound)? {
        client::Score::Cp(lead) => Score::from_cp(lead),
        client::Score::Mate(turns @ 1..) => Score::WinIn(turns.unsigned_abs()),
        client::Score::Mate(turns) => Score::LossIn(turns.unsigned_abs()),
    };
    let legal = legal_line(*position, info.pv.split(' '));
    let (rank, depth) = (info.multipv.unwrap_or(1).max(1) as usize, info.depth.unwrap_or_default());
    Some(BestLine::new(rank, depth, score, legal))
}

/// Lets another thread end one job, between its searches or during one.
#[derive(Default)]
pub struct Halt(Mutex<HaltState>);

#[derive(Default)]
struct HaltState {
    stopped: bool,
    /// The engine, once it has been told to search.
    engine: Option<EngineHandle>,
}

/// The job was ended to make way for another.
#[derive(Debug, thiserror::Error)]
#[error("was interrupted")]
struct Interrupted;

impl Halt {
    /// Starts a search. The lock keeps a `stop` from reaching the engine ahead of its `go`.
    fn go(&self, client: &mut Client, game: &Game, go: &Go) -> Result<(), Interrupted> {
        let mut state = locked(&self.0);
        if state.stopped {
            return Err(Interrupted);
        }
        client.go(game, go);
        state.engine = Some(client.handle());
        Ok(())
    }

    pub fn stop(&self) {
        let mut state = locked(&self.0);
        state.stopped = true;
        state.engine.iter().for_each(EngineHandle::stop);
    }

    /// For an engine that ignores `stop`. Tells whether there was one to kill.
    pub fn kill(&self) -> bool {
        locked(&self.0).engine.take().inspect(EngineHandle::kill).is_some()
    }
}
