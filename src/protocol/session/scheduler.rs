//! Decides when each command runs: at once, after the search, or by stopping it.

use std::collections::VecDeque;
use std::io;

use super::job::{End, GoJob, ReplySink};
use super::state::{SessionState, allocates};
use crate::protocol::command::Command;
use crate::protocol::reply::Reply;
use crate::search::Signals;

/// What a waiting command takes beside its text, roughly.
const BYTES_PER_COMMAND: usize = 256;

pub(in crate::protocol) struct Scheduler {
    pub(super) state: SessionState,
    output: ReplySink,
    search: Option<RunningGo>,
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
struct RunningGo {
    signals: Signals,
    end: End,
    /// Present once the work is done, while the client has yet to ask for it.
    last_reply: Option<Reply<'static>>,
}

impl RunningGo {
    fn may_answer(&self) -> bool {
        self.signals.is_stopped() || !(self.end.infinite || self.end.pondering)
    }
}

impl Scheduler {
    pub(super) fn new(state: SessionState, output: ReplySink) -> Scheduler {
        Scheduler {
            state,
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
            _ if self.input_ended => {}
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

    pub fn end_input(&mut self) -> io::Result<Option<GoJob>> {
        self.input_ended = true;
        self.advance()
    }

    pub fn quit(&mut self) {
        self.stop();
        self.input_ended = true;
    }

    pub fn input_has_ended(&self) -> bool {
        self.input_ended
    }

    /// Whether so many commands wait that reading should pause.
    pub fn is_full(&self) -> bool {
        self.waiting_bytes > 4 << 20
    }

    /// Sends a search's last reply when it is due, and goes on with the commands that waited for it.
    pub fn finish_search(&mut self, last_reply: Reply<'static>) -> io::Result<Option<GoJob>> {
        if let Some(search) = &mut self.search {
            search.last_reply = Some(last_reply);
        }
        self.advance()
    }

    /// Runs every command that can run now. A search among them is the caller's to carry out.
    pub fn advance(&mut self) -> io::Result<Option<GoJob>> {
        let mut job = None;
        while self.next_may_run()? {
            let Some(Waiting { command, bytes, stopped }) = self.waiting.pop_front() else { break };
            self.waiting_bytes -= bytes;
            if let Some(new_job) = self.state.run(command)? {
                let signals = new_job.signals.clone();
                if stopped {
                    signals.stop();
                }
                self.search = Some(RunningGo { signals, end: new_job.end, last_reply: None });
                job = Some(new_job);
            }
        }
        Ok(job)
    }

    /// If the next command cannot run yet, sees to it that the client is not kept waiting forever.
    fn next_may_run(&mut self) -> io::Result<bool> {
        let Some(search) = &mut self.search else { return Ok(true) };
        let is_bounded = search.end.bounded && !search.end.pondering;
        let next_changes_state = self.waiting.front().map(|next| next.command.changes_state());
        if !is_bounded && next_changes_state.unwrap_or(self.input_ended) {
            search.signals.stop();
        }
        if search.may_answer()
            && let Some(reply) = search.last_reply.take()
        {
            self.search = None;
            self.output.send(&reply)?;
            Ok(true)
        } else if search.signals.is_stopped() {
            // It ends in a moment, and a client may rely on `bestmove` coming before `readyok`.
            Ok(false)
        } else if is_bounded {
            self.answer_ready_early().map(|()| false)
        } else {
            Ok(true)
        }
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
                Command::SetOption { name, .. } => held_back |= allocates(name),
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
        self.search.iter().for_each(|search| search.signals.stop());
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
        if let Some(search) = self.search.as_mut().filter(|search| search.end.pondering) {
            search.signals.ponder_hit();
            search.end.pondering = false;
        }
    }
}
