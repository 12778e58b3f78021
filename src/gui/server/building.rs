//! Builds what perfect play lacks, as `solve` would: a rule set's tables and the proof of its start.
//!
//! A build belongs to the server and not to a socket, so it outlasts a reload, and every tab can
//! follow it or stop it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::channel::Channel;
use crate::gui::wire::{RuleSetText, phrase};
use crate::proof::{Certificate, Checker};
use crate::rules::{Game, Position, RuleSet};
use crate::solve::{Observer, Options, SolveRun, Stage};
use crate::storage::{Folder, default_folder};
use crate::system::locked;
use crate::tablebase::build::most_men_within;
use crate::tablebase::{self, Tablebase};

const MAX_SOLVED_POINTS: usize = 25;
/// A hunt ends with most of its men still there, so even its smallest table may be more than `solve`
/// would build. This is room for all of each built-in one.
const MAX_HUNT_POSITIONS: u64 = 1 << 37;

/// Each is answered at once, with how things stand after it.
#[derive(Deserialize)]
struct BuildRequest {
    ask: Ask,
    variant: RuleSetText,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ask {
    Status,
    Build,
    Stop,
}

pub fn serve(Channel { mut inbox, mut outbox }: Channel, builds: &Arc<Builds>) {
    while let Some((id, request)) = inbox.receive() {
        outbox.answer(id, request.and_then(|request| builds.answer(&request)));
    }
}

#[derive(Default)]
pub struct Builds {
    state: Mutex<BuildsState>,
    /// A build that was stopped may need a while to save its work, and the next one waits for this.
    at_work: Mutex<()>,
}

#[derive(Default)]
struct BuildsState {
    running: Option<Arc<Build>>,
    last: Option<BuildEnd>,
}

#[derive(Serialize)]
struct BuildEnd {
    number: u64,
    text: String,
    failed: bool,
}

impl BuildsState {
    fn end(&mut self, outcome: anyhow::Result<String>) {
        let Some(build) = self.running.take() else { return };
        build.is_stopped.store(true, Relaxed);
        let (number, failed) =
            (self.last.as_ref().map_or(1, |last| last.number + 1), outcome.is_err());
        let text = outcome.unwrap_or_else(|error| format!("the build failed: {error:#}"));
        self.last = Some(BuildEnd { number, text, failed });
    }
}

impl Builds {
    fn answer(self: &Arc<Self>, request: &BuildRequest) -> anyhow::Result<Value> {
        let (rule_set, mut state) = (request.variant.0, locked(&self.state));
        let offer = Offer::under(rule_set);
        match (&request.ask, offer) {
            (Ask::Build, Some(offer)) if state.running.is_none() => {
                state.running = Some(self.begin(rule_set, offer)?);
            }
            (Ask::Stop, _) => {
                state.end(Ok("The build is stopped. Its work so far is kept.".into()))
            }
            (Ask::Build | Ask::Status, _) => {}
        }
        let stage = state.running.as_ref().map(|build| {
            let stage = *locked(&build.stage);
            let text = stage.map_or_else(|| "Beginning".to_owned(), |stage| stage.to_string());
            let fraction = stage.and_then(Stage::fraction);
            json!({ "text": format!("{text} ({})", build.rule_set), "fraction": fraction })
        });
        Ok(json!({ "offer": offer, "stage": stage, "last": state.last }))
    }

    fn begin(self: &Arc<Self>, rule_set: RuleSet, offer: Offer) -> anyhow::Result<Arc<Build>> {
        let build = Arc::new(Build { rule_set, stage: Mutex::default(), is_stopped: false.into() });
        let (builds, own) = (Arc::clone(self), Arc::clone(&build));
        thread::Builder::new().spawn(move || {
            let _at_work = builds.at_work.try_lock().unwrap_or_else(|_| {
                own.show(Stage::Waiting);
                locked(&builds.at_work)
            });
            if own.has_interrupted() {
                return;
            }
            let outcome = own.run(offer);
            let mut state = locked(&builds.state);
            if !own.has_interrupted() {
                state.end(outcome);
            }
        })?;
        Ok(build)
    }
}

/// What a build would add.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
struct Offer {
    men_now: u32,
    men: u32,
    /// Whether that is more than `solve` would build unasked.
    is_large: bool,
    /// Whether it would settle the start.
    solves: bool,
}

impl Offer {
    /// `None` if there is nothing to add.
    fn under(rule_set: RuleSet) -> Option<Offer> {
        let path = default_folder()?;
        let folder = Folder::new(&path);
        let (tables, _) = Tablebase::open(&folder, rule_set);
        let is_proved = || {
            let proof = Certificate::open(&folder, rule_set);
            proof.is_ok_and(|proof| Checker::new(&proof, &tables).is_ok())
        };
        let usual = Options::new(rule_set, path).wanted_men();
        let is_hunt = rule_set.rules().is_hunt() && tablebase::supports(rule_set).is_ok();
        let men = if is_hunt { most_men_within(rule_set, MAX_HUNT_POSITIONS) } else { usual };
        let start = Position::start(rule_set);
        let is_settled = || tables.covers(start.state()) || is_proved();
        let solves = start.state().men_in_all() <= men
            || Certificate::supports(rule_set).is_ok() && is_within_reach(rule_set);
        let (men_now, solves) = (tables.max_men(), solves && !is_settled());
        (solves || men > men_now).then_some(Offer { men_now, men, is_large: men > usual, solves })
    }
}

/// The prover cannot settle the start of a large board, nor one where no capture can be forced.
fn is_within_reach(rule_set: RuleSet) -> bool {
    rule_set.points().count() <= MAX_SOLVED_POINTS && !rule_set.rules().is_capture_optional()
}

struct Build {
    rule_set: RuleSet,
    stage: Mutex<Option<Stage>>,
    is_stopped: AtomicBool,
}

impl Build {
    fn run(&self, offer: Offer) -> anyhow::Result<String> {
        let (rule_set, start) = (self.rule_set, Position::start(self.rule_set));
        let options = Options::new(rule_set, default_folder().context("there is no cache folder")?);
        if offer.men > offer.men_now {
            options.build_tables(offer.men, self)?;
        }
        if !offer.solves || self.has_interrupted() {
            let men = Tablebase::open(&Folder::new(&options.folder), rule_set).0.max_men();
            return Ok(format!("The tables of {rule_set} now reach {men} men."));
        }
        let solution = SolveRun::new(options, self)?.solve(&Game::new(start))?;
        solution.file_error.map_or(Ok(()), Err)?;
        ensure!(solution.unfinished.is_none(), "the proof does not fit in memory");
        let win_for = |side| format!("it is a win for {}", phrase(rule_set, side));
        let result = match solution.score.context("nothing is proved")?.value() {
            Some(tablebase::Value::Win) => win_for(start.side_to_move()),
            Some(tablebase::Value::Draw) => "it is a draw".to_owned(),
            Some(tablebase::Value::Loss) => win_for(start.side_to_move().opponent()),
            None => "one side cannot lose, but the limits may not leave it time to win".to_owned(),
        };
        Ok(format!("Solved: with perfect play under {rule_set}, {result}."))
    }
}

impl Observer for Build {
    fn show(&self, stage: Stage) {
        *locked(&self.stage) = Some(stage);
    }

    fn has_interrupted(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}
