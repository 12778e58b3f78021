//! Plays a plan's games on several threads at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::referee::{self, Forfeit, Participant};
use super::schedule::GameSlot;
use super::{MatchJournal, MatchPlan, Tally};
use crate::batch::Shard;
use crate::notation::pgn::Record;
use crate::protocol::client::{Client, EngineHandle};
use crate::rules::Game;
use crate::system::locked;

/// How often progress is shown and `interrupted` is looked at.
const TICK: Duration = Duration::from_millis(100);
/// A batch system ends a job by signalling all its processes, in any order. If an engine dies so,
/// this process waits this long for its own turn before it holds the death against the engine.
const TERMINATION_WAIT: Duration = Duration::from_secs(1);

/// Plays the games that `tally` lacks, until none is left, the SPRT is over, something fails
/// or `interrupted` is set. Games that are broken off are not counted.
pub(crate) fn run(
    plan: &MatchPlan,
    workers: usize,
    journal: Option<MatchJournal>,
    tally: &mut Tally,
    interrupted: &AtomicBool,
    mut show_progress: impl FnMut(&Tally),
    show_forfeit: impl Fn(&str) + Sync,
) -> Result<()> {
    let state = SharedState {
        slots: Box::new(plan.slots()),
        journal,
        tally,
        handles: vec![vec![None; plan.players.len()]; workers],
        failure: None,
    };
    let runner = Runner {
        plan,
        id: plan.id(),
        interrupted,
        show_forfeit: &show_forfeit,
        state: Mutex::new(state),
    };
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last worker does.
        let (open, closed) = mpsc::channel::<()>();
        for worker in 0..workers {
            let (runner, open) = (&runner, open.clone());
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                let _open = open;
                runner.work(worker).unwrap_or_else(|error| runner.state().fail(error));
            });
            if let Err(error) = started.context("cannot start a thread") {
                runner.state().fail(error);
            }
        }
        drop(open);
        while closed.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            show_progress(runner.state().tally);
        }
    });
    let mut state = runner.state();
    let synced = state.journal.as_mut().map_or(Ok(()), |MatchJournal(log)| log.sync());
    state.failure.take().map_or(synced, Err)
}

struct Runner<'a> {
    plan: &'a MatchPlan,
    id: u64,
    interrupted: &'a AtomicBool,
    show_forfeit: &'a (dyn Fn(&str) + Sync),
    state: Mutex<SharedState<'a>>,
}

/// What the workers share.
struct SharedState<'a> {
    slots: Box<dyn Iterator<Item = (GameSlot, Game)> + Send + 'a>,
    journal: Option<MatchJournal>,
    tally: &'a mut Tally,
    /// For each worker and player.
    handles: Vec<Vec<Option<EngineHandle>>>,
    failure: Option<anyhow::Error>,
}

impl SharedState<'_> {
    /// Ends the match, and with it the games in progress.
    fn fail(&mut self, error: anyhow::Error) {
        self.failure.get_or_insert(error);
        self.handles.iter().flatten().flatten().for_each(EngineHandle::kill);
    }
}

impl<'a> Runner<'a> {
    /// The first thread to lock it after an interruption acts on that.
    fn state(&self) -> MutexGuard<'_, SharedState<'a>> {
        let mut state = locked(&self.state);
        if self.interrupted.load(Ordering::Relaxed) {
            let advice = if state.journal.is_some() { ": add --resume to finish it" } else { "" };
            state.fail(anyhow!("the match was interrupted{advice}"));
        }
        state
    }

    fn work(&self, worker: usize) -> Result<()> {
        let mut idle: Vec<Option<Client>> = self.plan.players.iter().map(|_| None).collect();
        while let Some((slot, opening)) = self.next_game() {
            let [white, black] = self.plan.by_colour(slot);
            let mut engine =
                |player: usize| idle[player].take().map_or_else(|| self.launch(worker, player), Ok);
            let (mut white_engine, mut black_engine) = (engine(white)?, engine(black)?);
            let participant =
                |player: usize, client| Participant { player: &self.plan.players[player], client };
            let participants =
                [participant(white, &mut white_engine), participant(black, &mut black_engine)];
            let (mut record, forfeit) =
                referee::play(opening, participants, self.plan.quiet_turn_limit());
            (idle[white], idle[black]) = (Some(white_engine), Some(black_engine));
            if let Some(forfeit) = &forfeit {
                if let Some(engine) = idle[[white, black][forfeit.side as usize]].take() {
                    engine.handle().kill();
                }
                if forfeit.was_terminated && self.state().failure.is_none() {
                    thread::sleep(TERMINATION_WAIT);
                }
            }
            self.plan.label(&mut record, self.id, slot);
            self.finish_game(&record, forfeit)?;
        }
        Ok(())
    }

    fn launch(&self, worker: usize, player: usize) -> Result<Client> {
        let client = self.plan.players[player].launch(self.plan.variant)?;
        let mut state = self.state();
        state.handles[worker][player] = Some(client.handle());
        if state.failure.is_some() {
            client.handle().kill();
        }
        Ok(client)
    }

    fn next_game(&self) -> Option<(GameSlot, Game)> {
        // The lock is released between tries, since skipping the games of a long file takes a while.
        loop {
            let mut state = self.state();
            let (slot, opening) = state.failure.is_none().then(|| state.slots.next())??;
            let progress = state.tally.progress(self.id);
            let is_over =
                self.plan.shard == Shard::WHOLE && progress.is_some_and(|seen| seen.is_test_over());
            // The end of a test waits for the pair in progress, and then empties the schedule.
            if is_over && !slot.swapped {
                state.slots = Box::new(std::iter::empty());
            } else if progress.is_none_or(|progress| !progress.has(slot)) {
                return Some((slot, opening));
            }
        }
    }

    fn finish_game(&self, record: &Record, forfeit: Option<Forfeit>) -> Result<()> {
        let text = record.to_string();
        let mut state = self.state();
        if state.failure.is_some() {
            return Ok(());
        }
        if let Some(forfeit) = forfeit {
            (self.show_forfeit)(&forfeit.describe(record));
        }
        if let Some(MatchJournal(log)) = &mut state.journal {
            log.append(text.as_bytes())?;
        }
        state.tally.add(record, true)
    }
}
