//! Starts engines, keeps their options in step with the jobs, and checks what they say.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde::Serialize;

use super::halt::Halt;
use super::quota::{Permit, Quota};
use crate::analysis::{Assessment, Evaluation};
use crate::protocol::client::{self, Client, ClientError, EngineCommand, Info};
use crate::protocol::{Dialect, Go};
use crate::rules::{Game, Position, Turn, Variant};
use crate::search::Score;

/// Over all tabs. One tab uses three at most.
const MAX_ENGINES: usize = 8;
/// How far past its time an engine may search before it counts as hung.
const OVERTIME: Duration = Duration::from_secs(10);
const MAX_NAME_CHARS: usize = 60;
const MAX_LINE_TURNS: usize = 16;

/// What an engine offers.
#[derive(Serialize)]
pub struct Profile {
    name: String,
    variants: Vec<&'static str>,
    levels: bool,
    tables: bool,
}

/// The one command that the server runs. It comes from the command line, never from the page.
pub struct Launcher {
    command: EngineCommand,
    dialect: Dialect,
    quota: Quota,
}

impl Launcher {
    /// Runs the engine once to learn about it.
    pub fn try_out(command: EngineCommand) -> anyhow::Result<(Launcher, Profile)> {
        let blame = |error| anyhow::anyhow!("the engine {command} {error}");
        let client = Client::start(&command).map_err(blame)?;
        let offered = Variant::ALL.iter().filter(|&&variant| client.offers(variant));
        let variants: Vec<_> = offered.map(|variant| variant.name()).collect();
        ensure!(!variants.is_empty(), "the engine {command} offers no rule set of Alquerque");
        let name = client.name().unwrap_or("Engine").chars().take(MAX_NAME_CHARS).collect();
        let [levels, tables] = ["Level", "TablePath"].map(|name| client.option(name).is_some());
        let profile = Profile { name, variants, levels, tables };
        let quota = Quota::new(MAX_ENGINES);
        Ok((Launcher { command, dialect: client.dialect(), quota }, profile))
    }

    fn launch(&self) -> anyhow::Result<Running> {
        let permit = self.quota.take().with_context(|| {
            format!("cannot be started while {MAX_ENGINES} are running: close another tab")
        })?;
        let client = Client::start_in(&self.command, self.dialect)?;
        Ok(Running { client, settings: None, _permit: permit })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub variant: Variant,
    /// From 1 to 10.
    pub level: u8,
    pub lines: u8,
}

struct Running {
    client: Client,
    settings: Option<Settings>,
    _permit: Permit,
}

impl Running {
    /// An engine that lacks an option does without it.
    fn configure(&mut self, settings: Settings) -> Result<(), ClientError> {
        if self.settings == Some(settings) {
            return Ok(());
        }
        self.client.set_variant(settings.variant)?;
        // Another engine's levels may run from 0 to 20, say, so ours are spread over its range.
        if let Some(option) = self.client.option("Level")
            && let Some((min, max)) = option.min.zip(option.max)
        {
            let (min, max) = (i128::from(min), i128::from(max));
            let level = min + (max - min) * i128::from(settings.level - 1) / 9;
            self.client.set_option("Level", &level.to_string())?;
        }
        if let Some(option) = self.client.option("MultiPV") {
            let lines = option.max.unwrap_or(i64::MAX).min(settings.lines.into());
            self.client.set_option("MultiPV", &lines.to_string())?;
        }
        self.client.confirm_options()?;
        self.settings = Some(settings);
        self.client.new_game()
    }
}

/// One line of a search, cut off at the first turn that is not legal.
#[derive(Clone)]
pub struct BestLine {
    /// From 1.
    pub rank: usize,
    pub depth: u32,
    pub assessment: Assessment,
}

/// An engine that starts when first needed. Errors continue a sentence that begins "the engine".
pub struct Driver<'a> {
    launcher: &'a Launcher,
    running: Option<Running>,
}

impl<'a> Driver<'a> {
    pub fn new(launcher: &'a Launcher) -> Driver<'a> {
        Driver { launcher, running: None }
    }

    /// Ends the process, so that the next job gets a fresh one.
    pub fn dismiss(&mut self) {
        self.running = None;
    }

    pub fn search(
        &mut self,
        game: &Game,
        settings: Settings,
        go: &Go,
        halt: &Halt,
        mut on_line: impl FnMut(BestLine),
    ) -> anyhow::Result<Turn> {
        let position = game.position();
        let on_clock = go.times[position.side_to_move() as usize];
        let timeout = on_clock.or(go.move_time).unwrap_or_default() + OVERTIME;
        let client = self.client(settings)?;
        halt.go(client, game, go)?;
        let best = client.best_move(timeout, |info| {
            best_line(position, info).into_iter().for_each(&mut on_line);
        })?;
        position.parse_turn(&best.text).context("chose no legal turn")
    }

    /// The turns whose value the engine's endgame tables know.
    pub fn exact_values(
        &mut self,
        game: &Game,
        settings: Settings,
    ) -> anyhow::Result<Vec<(Turn, Evaluation)>> {
        let client = self.client(settings)?;
        if client.option("TablePath").is_none() {
            return Ok(Vec::new());
        }
        let response = client.query(game, "values")?.unwrap_or_default();
        let words: Vec<&str> = response.split_whitespace().collect();
        let (position, mover) = (game.position(), game.position().side_to_move());
        let known = words.chunks_exact(2).filter_map(|pair| {
            let value = match pair[1] {
                "win" => Evaluation::Win(mover),
                "draw" => Evaluation::Draw,
                "loss" => Evaluation::Win(mover.opponent()),
                _ => return None,
            };
            Some((position.parse_turn(pair[0]).ok()?, value))
        });
        Ok(known.collect())
    }

    fn client(&mut self, settings: Settings) -> anyhow::Result<&mut Client> {
        // Some engines take options only before their first `isready`.
        let running = match self.running.take().filter(|old| old.settings == Some(settings)) {
            Some(running) => running,
            None => self.launcher.launch()?,
        };
        let running = self.running.insert(running);
        running.configure(settings)?;
        Ok(&mut running.client)
    }
}

fn best_line(position: &Position, info: &Info) -> Option<BestLine> {
    let score = match info.score.filter(|_| !info.is_bound)? {
        client::Score::Cp(lead) => Score::Centipoints(lead),
        client::Score::Mate(turns @ 1..) => Score::WinIn(turns.unsigned_abs()),
        client::Score::Mate(turns) => Score::LossIn(turns.unsigned_abs()),
    };
    let legal = info.pv.split(' ').take(MAX_LINE_TURNS).scan(*position, |at, text| {
        let turn = at.parse_turn(text).ok()?;
        *at = at.after(turn);
        Some(turn)
    });
    let evaluation = Evaluation::of_score(score, position.side_to_move());
    Some(BestLine {
        rank: info.multipv.unwrap_or(1).max(1) as usize,
        depth: info.depth.unwrap_or_default(),
        assessment: Assessment { evaluation, line: legal.collect(), values: Vec::new() },
    })
}
