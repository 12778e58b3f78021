//! Decides when each command runs: at once, after the search, or by stopping it.

use std::collections::VecDeque;
use std::io;

use super::job::Job;
use super::options;
use super::output::Output;
use super::session::Session;
use crate::protocol::command::Command;
use crate::protocol::reply::Reply;
use crate::search::Signals;

/// Reading pauses while the waiting commands take more than this.
const MAX_WAITING_BYTES: usize = 4 << 20;

/// What a waiting command takes beside its text, roughly.
const BYTES_PER_COMMAND: usize = 256;

pub(super) struct Scheduler {
    session: Session,
    output: Output,
    search: Option<Search>,
    waiting: VecDeque<Waiting>,
    waiting_bytes: usize,
    /// Whether an `isready` may be among the waiting commands.
    owes_ready: bool,
    input_ended: bool,
}

struct Waiting {
    command: Command,
    bytes: usize,
    /// Whether a `stop` has come since.
    stopped: bool,
}

/// The `go` that is under way.
struct Search {
    signals: Signals,
    bounded: bool,
    pondering: bool,
    stopped: bool,
}

impl Search {
    fn stop(&mut self) {
        self.signals.stop();
        self.stopped = true;
    }
}

impl Scheduler {
    pub fn new(output: Output) -> Scheduler {
        Scheduler {
            session: Session::new(output.clone()),
            output,
            search: None,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            owes_ready: false,
            input_ended: false,
        }
    }

    /// Acts on a signal, or queues any other command for [`Scheduler::advance`].
    pub fn receive(&mut self, command: Command, line_bytes: usize) {
        match command {
            Command::Stop => self.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::Quit => self.quit(),
            command => {
                let bytes = line_bytes + BYTES_PER_COMMAND;
                self.waiting_bytes += bytes;
                self.owes_ready |= command == Command::IsReady;
                self.waiting.push_back(Waiting { command, bytes, stopped: false });
            }
        }
    }

    pub fn end_input(&mut self) {
        self.input_ended = true;
    }

    pub fn quit(&mut self) {
        self.stop();
        self.end_input();
    }

    pub fn input_has_ended(&self) -> bool {
        self.input_ended
    }

    pub fn is_full(&self) -> bool {
        self.waiting_bytes > MAX_WAITING_BYTES
    }

    /// Sends a search's last reply, and goes on with the commands that waited for it.
    pub fn finish_search(&mut self, last_reply: &Reply) -> io::Result<Option<Job>> {
        self.search = None;
        self.output.send(last_reply)?;
        self.advance()
    }

    /// Runs every command that can run now. A search among them is the caller's to carry out.
    pub fn advance(&mut self) -> io::Result<Option<Job>> {
        let mut job = None;
        while self.next_may_run()? {
            let Some(Waiting { command, bytes, stopped }) = self.waiting.pop_front() else { break };
            self.waiting_bytes -= bytes;
            if let Some(new_job) = self.session.run(command)? {
                let Job { bounded, pondering, .. } = new_job;
                let signals = new_job.signals.clone();
                let search =
                    self.search.insert(Search { signals, bounded, pondering, stopped: false });
                if stopped {
                    search.stop();
                }
                job = Some(new_job);
            }
        }
        Ok(job)
    }

    /// If the next command cannot run yet, sees to it that the client is not kept waiting forever.
    fn next_may_run(&mut self) -> io::Result<bool> {
        let Some(search) = &mut self.search else { return Ok(true) };
        if search.stopped {
            // It ends in a moment, and a client may rely on `bestmove` coming before `readyok`.
        } else if search.bounded && !search.pondering {
            self.answer_ready_early()?;
        } else {
            match self.waiting.front() {
                Some(next) if !next.command.changes_state() => return Ok(true),
                None if !self.input_ended => {}
                _ => search.stop(),
            }
        }
        Ok(false)
    }

    /// An `isready` overtakes every waiting command but one that asks for memory.
    fn answer_ready_early(&mut self) -> io::Result<()> {
        if !self.owes_ready {
            return Ok(());
        }
        let (mut held_back, mut answers) = (false, 0);
        self.owes_ready = false;
        self.waiting.retain(|waiting| {
            match &waiting.command {
                Command::SetOption { name, .. } => held_back |= options::allocates(name),
                Command::IsReady if held_back => self.owes_ready = true,
                Command::IsReady => {
                    self.waiting_bytes -= waiting.bytes;
                    answers += 1;
                    return false;
                }
                _ => {}
            }
            true
        });
        (0..answers).try_for_each(|_| self.output.send(&Reply::ReadyOk))
    }

    fn stop(&mut self) {
        self.search.iter_mut().for_each(Search::stop);
        for waiting in self.waiting.iter_mut().rev().take_while(|waiting| !waiting.stopped) {
            waiting.stopped = true;
        }
    }

    /// The hit is for the last `go` received, which may not have begun.
    fn ponder_hit(&mut self) {
        for waiting in self.waiting.iter_mut().rev() {
            if let Command::Go(go) = &mut waiting.command {
                go.ponder = false;
                return;
            }
        }
        if let Some(search) = self.search.as_mut().filter(|search| search.pondering) {
            search.signals.ponder_hit();
            search.pondering = false;
        }
    }
}
