//! The engine as a WebAssembly module: a protocol session for the npm package, and the far end of
//! the page's sockets for the static site.
//!
//! An export takes its texts from the host's queue of inputs, and sends its replies as output.
//! Exporting a name is `unsafe` because it could clash with another; this module links nothing
//! that has these.

#![cfg(target_family = "wasm")]

mod host;

use std::cell::RefCell;

use alquerque_engine::{Engine, RuleSet, Session, Worker};

use self::host::{Host, next_bytes, next_text, send};

thread_local! {
    static SESSION: RefCell<Session> = Session::new(Engine::on(Host), send).into();
    static WORKER: RefCell<Worker> = Worker::new(Engine::on(Host)).into();
}

/// To be called before any other export.
#[unsafe(no_mangle)]
pub extern "C" fn initialize() {
    host::report_panics();
}

/// Takes lines of the protocol. Tells whether the session goes on.
#[unsafe(no_mangle)]
pub extern "C" fn feed() -> bool {
    SESSION.with_borrow_mut(|session| {
        session.feed_polling(&next_text(), host::arrivals);
        !session.has_ended()
    })
}

/// Takes a rule set's file for the session. Its only output is why the file is refused.
#[unsafe(no_mangle)]
pub extern "C" fn add_rule_set() {
    match RuleSet::from_toml(&next_text()) {
        Ok(rule_set) => SESSION.with_borrow_mut(|session| session.add_rule_set(rule_set)),
        Err(error) => send(&error.to_string()),
    }
}

/// Takes one of the page's questions about the rules.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    send(&Worker::answer(&next_text()));
}

/// Takes one of the page's jobs.
#[unsafe(no_mangle)]
pub extern "C" fn begin_job() {
    WORKER.with_borrow_mut(|worker| worker.begin(next_text(), &mut |reply| send(&reply)));
}

/// Takes a file's name and a range of its bytes. A negative `size` says that there is no such file.
#[unsafe(no_mangle)]
pub extern "C" fn supply(size: f64, start: f64) {
    let (name, size) = (next_text(), (size >= 0.0).then_some(size as u64));
    WORKER.with_borrow_mut(|worker| worker.supply(&name, size, start as u64, next_bytes()));
}

/// Goes on with a job that wanted bytes.
#[unsafe(no_mangle)]
pub extern "C" fn resume_job(may_fetch: bool) {
    WORKER.with_borrow_mut(|worker| worker.resume(may_fetch, &mut |reply| send(&reply)));
}
