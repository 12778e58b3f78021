//! Answers the page from within a WebAssembly worker, which has one thread and cannot wait.
//!
//! A job that needs bytes of a table gives up and says which. Its host fetches them all at once,
//! supplies them, and has the job run again.

mod local;
mod remote;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use self::local::LocalDriver;
use self::remote::RemoteFiles;
use super::{jobs, questions, wire};
use crate::engine::{Engine, NEWCOMER_LEVEL};

/// The far end of one of the page's sockets. Requests and replies are the server's own JSON.
pub struct WebWorker {
    driver: LocalDriver,
    files: Arc<RemoteFiles>,
    /// The latest job.
    request: String,
    /// How many reports its earlier runs have sent.
    reported: usize,
}

impl WebWorker {
    /// A worker that runs its jobs on `engine`.
    pub fn new(engine: Engine) -> WebWorker {
        let files = Arc::<RemoteFiles>::default();
        let driver = LocalDriver::new(engine, Arc::clone(&files));
        WebWorker { driver, files, request: String::new(), reported: 0 }
    }

    /// Replies to a request on `/rules`.
    pub fn answer(request: &str) -> String {
        static ABOUT: OnceLock<Value> = OnceLock::new();
        let about =
            ABOUT.get_or_init(|| questions::about(&LocalDriver::profile(), NEWCOMER_LEVEL, None));
        let (id, question) = wire::request(request);
        wire::answer(id, question.and_then(|question| questions::answer(question, about)))
    }

    /// Runs a request on `/engine`. In place of the answer, the last reply may be a list of
    /// `wanted` ranges, each with a file's `name`, a `start` and an `end`. Any reply may follow
    /// one that lists the files found `unusable`.
    pub fn begin(&mut self, request: String, reply: &mut dyn FnMut(String)) {
        (self.request, self.reported) = (request, 0);
        self.driver.begin_job();
        self.files.trim();
        self.resume(true, reply);
    }

    /// Takes a range that was wanted, as far as the file goes, with the size of the whole file, or `None` if there is no
    /// such file.
    pub fn supply(&mut self, name: &str, size: Option<u64>, start: u64, bytes: Vec<u8>) {
        self.files.supply(name, size, start, &bytes);
    }

    /// Goes on with the job. Unless `may_fetch`, it does without the bytes that it still lacks.
    pub fn resume(&mut self, may_fetch: bool, reply: &mut dyn FnMut(String)) {
        let (id, job) = wire::request(&self.request);
        let mut reply = |text| {
            let unusable = self.files.take_unusable();
            if !unusable.is_empty() {
                reply(json!({ "id": id, "unusable": unusable }).to_string());
            }
            reply(text);
        };
        let mut reports = 0;
        let report = &mut |progress: Value| {
            reports += 1;
            if reports > self.reported {
                self.reported = reports;
                reply(wire::progress(id, progress));
            }
        };
        self.driver.begin_run(may_fetch);
        let answer = job.and_then(|job| jobs::run(job, &mut self.driver, report));
        reply(match self.driver.wanted.take() {
            Some(wanted) => json!({ "id": id, "wanted": wanted }).to_string(),
            None => wire::answer(id, answer),
        });
    }
}
