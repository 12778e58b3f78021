//! Decides when each command runs: at once, after the search, or by stopping it.

use std::collections::VecDeque;
use std::io;

use super::job::{End, Findings, GoJob};
use super::state::{SessionState, allocates};
use crate::protocol::command::Command;
use crate::protocol::reply::Reply;
use crate::protocol::xboard::XboardCommand;
use crate::search::Signals;

/// What a waiting command takes beside its text, roughly.
const BYTES_PER_COMMAND: usize = 256;

pub(in crate::protocol) struct Scheduler {
    pub(super) state: SessionState,
    /// Whether the last greeting received was `xboard`. It may not have run yet.
    reads_xboard: bool,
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
    /// Whether XBoard has since said that it wants no move.
    called_off: bool,
}

/// The `go` that is under way.
struct RunningGo {
    signals: Signals,
    end: End,
    /// Present once the work is done, while the client has yet to ask for it.
    findings: Option<Findings>,
    called_off: bool,
}

impl RunningGo {
    fn of(job: &GoJob, called_off: bool) -> RunningGo {
        RunningGo { signals: job.signals.clone(), end: job.end, findings: None, called_off }
    }

    fn may_answer(&self) -> bool {
        self.signals.is_stopped() || !(self.end.infinite || self.end.pondering)
    }
}

impl Scheduler {
    pub(super) fn new(state: SessionState) -> Scheduler {
        Scheduler {
            state,
            reads_xboard: false,
            search: None,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            owes_ready: false,
            input_ended: false,
        }
    }

    /// Acts on a signal, or queues any other command for [`Scheduler::advance`].
    pub fn receive(&mut self, line: &[u8]) {
        let read = if self.reads_xboard { XboardCommand::read } else { Command::read };
        let Some(command) = read(line) else { return };
        match command {
            _ if self.input_ended => {}
            Command::Stop => self.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::Quit => self.quit(),
            command => {
                match &command {
                    Command::Greet(_) => self.reads_xboard = false,
                    Command::Xboard(XboardCommand::Greet) => self.reads_xboard = true,
                    Command::Xboard(command) if command.calls_off_move() => self.call_off(),
                    _ => {}
                }
                let bytes = line.len() + BYTES_PER_COMMAND;
                self.waiting_bytes += bytes;
                self.owes_ready |= command == Command::IsReady;
                self.waiting.push_back(Waiting {
                    command,
                    bytes,
                    stopped: false,
                    called_off: false,
                });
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
    pub fn finish_search(&mut self, findings: Findings) -> io::Result<Option<GoJob>> {
        if let Some(search) = &mut self.search {
            search.findings = Some(findings);
        }
        self.advance()
    }

    /// Runs every command that can run now. A search among them is the caller's to carry out.
    pub fn advance(&mut self) -> io::Result<Option<GoJob>> {
        let mut job = None;
        while self.next_may_run()? {
            let Some(Waiting { command, bytes, stopped, called_off }) = self.waiting.pop_front()
            else {
                break;
            };
            self.waiting_bytes -= bytes;
            if let Some(new_job) = self.state.run(command)? {
                if stopped || called_off {
                    new_job.signals.stop();
                }
                self.search = Some(RunningGo::of(&new_job, called_off));
                job = Some(new_job);
            }
        }
        if self.search.is_none() && self.input_ended {
            self.state.keep_game(None)?;
        } else if self.search.is_none() {
            job = self.state.background_search();
            self.search = job.as_ref().map(|job| RunningGo::of(job, false));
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
            && let Some(findings) = search.findings.take()
        {
            let called_off = search.called_off;
            self.search = None;
            self.state.end_search(findings, called_off)?;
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
        (0..answers).try_for_each(|_| self.state.output.send(&Reply::ReadyOk))
    }

    fn stop(&mut self) {
        self.search.iter().for_each(|search| search.signals.stop());
        for waiting in self.waiting.iter_mut().rev().take_while(|waiting| !waiting.stopped) {
            waiting.stopped = true;
        }
    }

    /// Like `stop`, but it does not reach back past a `ping`, whose answer must follow the move.
    fn call_off(&mut self) {
        for waiting in self.waiting.iter_mut().rev() {
            let is_barrier = matches!(
                waiting.command,
                Command::Xboard(XboardCommand::Ping(_) | XboardCommand::Greet)
            );
            if is_barrier || waiting.called_off {
                return;
            }
            waiting.called_off = true;
        }
        if let Some(search) = &mut self.search {
            search.called_off = true;
            search.signals.stop();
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
