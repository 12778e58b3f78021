//! The engine as a WebAssembly module: a protocol session for the npm package, and the far end of
//! the page's sockets for the static site.

#![cfg(target_family = "wasm")]

use std::time::Duration;

use alquerque_engine::{self as core, Engine, Platform, RuleSet};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The JavaScript end. Its methods must not throw, nor call the module.
    #[derive(Clone)]
    pub type Listener;

    #[wasm_bindgen(method)]
    fn receive(this: &Listener, text: &str);

    /// The lines that have arrived during a search.
    #[wasm_bindgen(method)]
    fn poll(this: &Listener) -> Option<String>;

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = Math)]
    fn random() -> f64;
}

struct JavaScript;

impl Platform for JavaScript {
    fn now(&self) -> Option<Duration> {
        Some(Duration::from_secs_f64(now() / 1000.0))
    }

    fn random_seed(&self) -> u64 {
        random().to_bits()
    }
}

/// Without this, a panic reaches JavaScript as the bare word "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("the engine {panic}"))));
}

/// A conversation in UGI or UCI.
#[wasm_bindgen]
pub struct ProtocolSession {
    session: core::Session,
    listener: Listener,
}

#[wasm_bindgen]
impl ProtocolSession {
    /// Fails if one of `rule_sets`, which are in TOML, is refused.
    #[wasm_bindgen(constructor)]
    pub fn new(listener: Listener, rule_sets: Vec<String>) -> Result<ProtocolSession, JsError> {
        let output = listener.clone();
        let mut session =
            core::Session::new(Engine::on(JavaScript), move |line| output.receive(line));
        for toml in rule_sets {
            session.add_rule_set(RuleSet::from_toml(&toml)?);
        }
        Ok(ProtocolSession { session, listener })
    }

    /// Tells whether the session goes on.
    pub fn feed(&mut self, lines: &str) -> bool {
        self.session.feed_polling(lines, || self.listener.poll());
        !self.session.has_ended()
    }
}

/// Replies to one of the page's questions about the rules.
#[wasm_bindgen]
pub fn answer(question: &str) -> String {
    core::WebWorker::answer(question)
}

/// Runs the page's jobs.
#[wasm_bindgen]
pub struct JobRunner {
    worker: core::WebWorker,
    listener: Listener,
}

#[wasm_bindgen]
impl JobRunner {
    /// The listener gets every reply.
    #[wasm_bindgen(constructor)]
    pub fn new(listener: Listener) -> JobRunner {
        JobRunner { worker: core::WebWorker::new(Engine::on(JavaScript)), listener }
    }

    /// Runs a job until it ends, or wants bytes of a table.
    pub fn begin(&mut self, job: String) {
        self.worker.begin(job, &mut |reply| self.listener.receive(&reply));
    }

    /// Takes a range of a file, which has no `size` if it is absent.
    pub fn supply(&mut self, name: &str, size: Option<f64>, start: f64, bytes: Vec<u8>) {
        self.worker.supply(name, size.map(|size| size as u64), start as u64, bytes);
    }

    /// Goes on with a job that wanted bytes.
    pub fn resume(&mut self, may_fetch: bool) {
        self.worker.resume(may_fetch, &mut |reply| self.listener.receive(&reply));
    }
}
