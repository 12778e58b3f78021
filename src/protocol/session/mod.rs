//! One client's conversation with an engine. It needs no threads or streams: its host brings the
//! lines and runs the searches.

mod job;
mod query;
mod scheduler;
mod state;
mod xboard;

use std::io;
use std::sync::Mutex;

use crate::engine::Engine;
use crate::rules::RuleSet;
use crate::search::Poll;
use crate::system::locked;
pub(super) use job::{GoJob, ReplySink};
use scheduler::Scheduler;
pub(super) use state::HostFiles;
use state::SessionState;

/// An [`Engine`] that speaks UGI, UCI and XBoard's protocol, for a host that carries the lines itself.
///
/// ```
/// use std::sync::mpsc;
///
/// use alquerque_engine::{Engine, Session};
///
/// let (sender, replies) = mpsc::channel();
/// let mut session = Session::new(Engine::new(), move |line| _ = sender.send(line.to_owned()));
/// session.feed("position fen 5/5/1b3/b4/w4 w");
/// session.feed("go depth 3");
/// assert_eq!(replies.try_iter().last().unwrap(), "bestmove a1a3c3");
/// ```
pub struct Session {
    pub(super) scheduler: Mutex<Scheduler>,
}

impl Session {
    /// A session that calls `on_line` with each line of its replies, without the line ending.
    /// What is set on `engine` stands until the client sets that option.
    pub fn new(engine: Engine, mut on_line: impl FnMut(&str) + Send + 'static) -> Session {
        let output = ReplySink::new(move |reply| {
            reply.lines().for_each(&mut on_line);
            Ok(())
        });
        Session::with_output(engine, output, HostFiles::default(), None)
    }

    pub(super) fn with_output(
        engine: Engine,
        output: ReplySink,
        files: HostFiles,
        xboard_rule_set: Option<RuleSet>,
    ) -> Session {
        let state = SessionState::new(engine, output, files, xboard_rule_set);
        Session { scheduler: Mutex::new(Scheduler::new(state)) }
    }

    /// Makes the option `Variant` accept a rule set's name, as `VariantPath` does where there are
    /// files. It replaces any earlier one of that name.
    ///
    /// ```
    /// use alquerque_engine::{Engine, RuleSet, Session};
    ///
    /// let (sender, replies) = std::sync::mpsc::channel();
    /// let mut session = Session::new(Engine::new(), move |line| _ = sender.send(line.to_owned()));
    /// session.add_rule_set(RuleSet::from_toml("name = 'duel'\nstart = '4b/5/5/5/w4 w'")?);
    /// session.feed("setoption name Variant value duel\nquery moves");
    /// assert_eq!(replies.recv()?, "response a1a2 a1b1 a1b2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_rule_set(&mut self, rule_set: RuleSet) {
        locked(&self.scheduler).state.add_rule_set(rule_set);
    }

    /// Carries out one line of commands or several, searches included. Nothing can stop a search
    /// that has no limit, so give those to [`Session::feed_polling`].
    pub fn feed(&mut self, lines: &str) {
        self.run_all(lines, None);
    }

    /// Like [`Session::feed`], but asks `poll` about once a millisecond, while it searches, for the
    /// lines that have arrived meanwhile. So a host with one thread can deliver `stop`.
    ///
    /// An infinite or pondering search that runs out of work returns too. Its `bestmove` follows
    /// the `stop` or `ponderhit` that is fed later.
    ///
    /// ```
    /// # use alquerque_engine::{Engine, Session};
    /// # let (sender, replies) = std::sync::mpsc::channel();
    /// let mut session = Session::new(Engine::new(), move |line| _ = sender.send(line.to_owned()));
    /// let mut arrivals = [None, None, Some("stop".to_owned())].into_iter();
    /// session.feed_polling("go infinite", || arrivals.next().flatten());
    /// assert!(replies.try_iter().last().unwrap().starts_with("bestmove"));
    /// ```
    pub fn feed_polling(&mut self, lines: &str, poll: impl FnMut() -> Option<String> + Send) {
        let poll = Mutex::new(poll);
        let deliver = || {
            // Any searching thread may be the one to poll, and none need wait for another.
            if let Ok(mut poll) = poll.try_lock()
                && let Some(lines) = poll()
            {
                let job = self.receive_all(&lines);
                debug_assert!(job.is_none(), "no search begins during another");
            }
        };
        self.run_all(lines, Some(&deliver));
    }

    /// Whether the client has sent `quit`, after which its lines are ignored.
    ///
    /// ```
    /// let mut session = alquerque_engine::Session::new(Default::default(), |_| {});
    /// session.feed("quit");
    /// assert!(session.has_ended());
    /// ```
    pub fn has_ended(&self) -> bool {
        locked(&self.scheduler).input_has_ended()
    }

    // The output of `Session::new` cannot fail, so these two have no error to pass on.

    fn run_all(&self, lines: &str, poll: Poll<'_>) {
        let mut next = self.receive_all(lines);
        while let Some(job) = next {
            next = self.run(job, poll).unwrap_or_default();
        }
    }

    fn receive_all(&self, lines: &str) -> Option<GoJob> {
        lines.lines().flat_map(|line| self.receive(line.as_bytes())).flatten().last()
    }

    /// Takes a line, and runs every command that can run now. A search among them is returned, for
    /// the caller to [`run`](Session::run).
    pub(super) fn receive(&self, line: &[u8]) -> io::Result<Option<GoJob>> {
        let mut scheduler = locked(&self.scheduler);
        scheduler.receive(line);
        scheduler.advance()
    }

    /// Runs a search, during which more lines may be received, and then the commands that waited
    /// for it, up to the next search.
    pub(super) fn run(&self, job: GoJob, poll: Poll<'_>) -> io::Result<Option<GoJob>> {
        let findings = job.run(poll);
        locked(&self.scheduler).finish_search(findings)
    }
}
