//! Plays a plan's games on several boards at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::referee::{self, Seat};
use super::schedule::Fixture;
use super::{Journal, Plan, Shard, Tally};
use crate::notation::pgn::Record;
use crate::protocol::client::{Client, Remote};
use crate::rules::Game;

/// How often progress is shown and `interrupted` is looked at.
const TICK: Duration = Duration::from_millis(100);
/// A batch system ends a job by signalling all its processes, in any order. If an engine dies so,
/// this process waits this long for its own turn before it holds the death against the engine.
const TERMINATION_DOUBT: Duration = Duration::from_secs(1);

/// Plays the games that `tally` lacks, until none is left, the SPRT has a verdict, something fails
/// or `interrupted` is set. Games that are broken off are not counted.
pub(crate) fn run(
    plan: &Plan,
    boards: usize,
    journal: Option<Journal>,
    tally: &mut Tally,
    interrupted: &AtomicBool,
    mut show_progress: impl FnMut(&Tally),
) -> Result<()> {
    let desk = Desk {
        fixtures: Box::new(plan.fixtures()),
        journal,
        tally,
        remotes: vec![vec![None; plan.players.len()]; boards],
        failure: None,
    };
    let hall = Hall { plan, id: plan.id(), interrupted, desk: Mutex::new(desk) };
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last board does.
        let (open, closed) = mpsc::channel::<()>();
        for board in 0..boards {
            let (hall, open) = (&hall, open.clone());
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                let _open = open;
                hall.play_at(board).unwrap_or_else(|error| hall.desk().fail(error));
            });
            if let Err(error) = started.context("cannot start a thread") {
                hall.desk().fail(error);
            }
        }
        drop(open);
        while closed.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            show_progress(hall.desk().tally);
        }
    });
    let mut desk = hall.desk();
    let synced = desk.journal.as_mut().map_or(Ok(()), Journal::sync);
    desk.failure.take().map_or(synced, Err)
}

struct Hall<'a> {
    plan: &'a Plan,
    id: u64,
    interrupted: &'a AtomicBool,
    desk: Mutex<Desk<'a>>,
}

/// What the boards share.
struct Desk<'a> {
    fixtures: Box<dyn Iterator<Item = (Fixture, Game)> + Send + 'a>,
    journal: Option<Journal>,
    tally: &'a mut Tally,
    /// For each board and player.
    remotes: Vec<Vec<Option<Remote>>>,
    failure: Option<anyhow::Error>,
}

impl Desk<'_> {
    /// Ends the match, and with it the games in progress.
    fn fail(&mut self, error: anyhow::Error) {
        self.failure.get_or_insert(error);
        self.remotes.iter().flatten().flatten().for_each(Remote::kill);
    }
}

impl<'a> Hall<'a> {
    /// Whoever comes to the desk first after an interruption acts on it.
    fn desk(&self) -> MutexGuard<'_, Desk<'a>> {
        let mut desk = self.desk.lock().unwrap_or_else(PoisonError::into_inner);
        if self.interrupted.load(Ordering::Relaxed) {
            let advice = if desk.journal.is_some() { ": add --resume to finish it" } else { "" };
            desk.fail(anyhow!("the match was interrupted{advice}"));
        }
        desk
    }

    fn play_at(&self, board: usize) -> Result<()> {
        let mut idle: Vec<Option<Client>> = self.plan.players.iter().map(|_| None).collect();
        while let Some((fixture, opening)) = self.next_game() {
            let [white, black] = self.plan.seating(fixture);
            let mut engine =
                |player: usize| idle[player].take().map_or_else(|| self.launch(board, player), Ok);
            let (mut white_engine, mut black_engine) = (engine(white)?, engine(black)?);
            let seat = |player: usize, client| Seat { player: &self.plan.players[player], client };
            let seats = [seat(white, &mut white_engine), seat(black, &mut black_engine)];
            let (mut record, fault) = referee::play(opening, seats);
            (idle[white], idle[black]) = (Some(white_engine), Some(black_engine));
            if let Some(fault) = fault {
                if let Some(engine) = idle[[white, black][fault.side as usize]].take() {
                    engine.remote().kill();
                }
                if fault.was_terminated && self.desk().failure.is_none() {
                    thread::sleep(TERMINATION_DOUBT);
                }
            }
            self.plan.label(&mut record, self.id, fixture);
            self.hand_in(&record)?;
        }
        Ok(())
    }

    fn launch(&self, board: usize, player: usize) -> Result<Client> {
        let client = self.plan.players[player].launch(self.plan.variant)?;
        let mut desk = self.desk();
        desk.remotes[board][player] = Some(client.remote());
        if desk.failure.is_some() {
            client.remote().kill();
        }
        Ok(client)
    }

    fn next_game(&self) -> Option<(Fixture, Game)> {
        // The desk is left between tries, since skipping the games of a long file takes a while.
        loop {
            let mut desk = self.desk();
            let (fixture, opening) = desk.failure.is_none().then(|| desk.fixtures.next())??;
            let ledger = desk.tally.ledger(self.id);
            let is_decided =
                self.plan.shard == Shard::WHOLE && ledger.is_some_and(|l| l.is_decided());
            // A verdict waits for the pair in progress, and then empties the schedule.
            if is_decided && !fixture.swapped {
                desk.fixtures = Box::new(std::iter::empty());
            } else if ledger.is_none_or(|ledger| ledger.points(fixture).is_none()) {
                return Some((fixture, opening));
            }
        }
    }

    fn hand_in(&self, record: &Record) -> Result<()> {
        let text = record.to_string();
        let mut desk = self.desk();
        if desk.failure.is_some() {
            return Ok(());
        }
        if let Some(journal) = &mut desk.journal {
            journal.append(&text)?;
        }
        desk.tally.add(record)
    }
}
