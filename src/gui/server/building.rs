//! Builds what perfect play lacks, as `solve` would: a rule set's tables and the proof of its start.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};

use super::channel::{Channel, Outbox};
use super::quota::Quota;
use crate::proof::{Certificate, Checker};
use crate::rules::RuleSet;
use crate::solve::{Observer, Options, Session, Stage};
use crate::storage::{Folder, default_folder};
use crate::tablebase::Tablebase;

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    Missing { variant: String },
    Build { variant: String },
}

/// A build stops, with its work saved, at the next request or when the page goes.
pub fn serve(Channel { mut inbox, outbox }: Channel, builds: &Quota) {
    let outbox = Mutex::new((outbox, Instant::now()));
    let mut next = inbox.receive();
    while let Some((id, request)) = next.take() {
        let page = Page { id, outbox: &outbox, has_moved_on: AtomicBool::new(false) };
        thread::scope(|scope| {
            scope.spawn(|| {
                let answer = request.and_then(|request| match request {
                    Request::Missing { variant } => Ok(is_missing(variant.parse()?).into()),
                    Request::Build { variant } => build(variant.parse()?, builds, &page),
                });
                outbox.lock().unwrap_or_else(PoisonError::into_inner).0.answer(id, answer);
            });
            next = inbox.receive();
            page.has_moved_on.store(true, Relaxed);
        });
    }
}

fn is_missing(variant: RuleSet) -> bool {
    let Some(folder) = default_folder().filter(|_| Certificate::supports(variant).is_ok()) else {
        return false;
    };
    let (tables, _) = Tablebase::open(&Folder::new(&folder), variant);
    let proof = Certificate::open(&Folder::new(&folder), variant);
    !tables.covers(variant.start().state())
        && !proof.is_ok_and(|proof| Checker::new(&proof, &tables).is_ok())
}

/// Answers with the value of the start.
fn build(variant: RuleSet, builds: &Quota, page: &Page<'_>) -> anyhow::Result<Value> {
    Certificate::supports(variant)?;
    let _permit = builds.take().context("an earlier build has not ended yet")?;
    let options = Options::new(variant, default_folder().context("there is no cache folder")?);
    let answer = Session::new(options, page)?.solve(&variant.start())?;
    Ok(answer.bounds.exact().context("the proof does not fit in memory")?.to_string().into())
}

struct Page<'a> {
    id: u64,
    /// With the time of the last report.
    outbox: &'a Mutex<(Outbox, Instant)>,
    has_moved_on: AtomicBool,
}

impl Observer for Page<'_> {
    fn show(&self, stage: Stage) {
        let (outbox, reported_at) =
            &mut *self.outbox.lock().unwrap_or_else(PoisonError::into_inner);
        if reported_at.elapsed() >= REPORT_INTERVAL || matches!(stage, Stage::Waiting) {
            *reported_at = Instant::now();
            outbox.report(
                self.id,
                json!({ "text": stage.to_string(), "fraction": stage.fraction() }),
            );
        }
    }

    fn has_interrupted(&self) -> bool {
        self.has_moved_on.load(Relaxed)
    }
}
