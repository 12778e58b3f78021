use std::fs;

use serde_json::{Value, json};

use super::WebWorker;
use super::local::MAX_ROUNDS;
use crate::engine::Engine;

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tables-v1");

/// Hosts a job as the site does. Returns its replies, and the names of the files that it wanted.
fn host(job: &Value, folder: Option<&str>) -> (Vec<Value>, Vec<String>) {
    let (mut worker, mut names) = (WebWorker::new(Engine::new()), Vec::new());
    let mut replies = Vec::<Value>::new();
    worker.begin(job.to_string(), &mut |reply| replies.push(reply.parse().unwrap()));
    while let Some(reply) = replies.pop_if(|reply| reply["wanted"].is_array()) {
        for range in reply["wanted"].as_array().unwrap() {
            let name = range["name"].as_str().unwrap();
            names.push(name.to_owned());
            let Some(folder) = folder else { continue };
            let [start, end] = ["start", "end"].map(|key| range[key].as_u64().unwrap() as usize);
            match fs::read(format!("{folder}/{name}")) {
                Ok(file) => worker.supply(
                    name,
                    Some(file.len() as u64),
                    start as u64,
                    file[start..end.min(file.len())].to_vec(),
                ),
                Err(_) => worker.supply(name, None, 0, Vec::new()),
            }
        }
        worker.resume(folder.is_some(), &mut |reply| replies.push(reply.parse().unwrap()));
    }
    (replies, names)
}

/// One man each, which is a draw throughout.
fn review() -> Value {
    let game = json!({ "variant": "forced", "start": "5/5/2b2/5/w4 w", "turns": ["a1a2", "c3c4", "a2a1"] });
    json!({ "id": 5, "ask": "review", "game": game })
}

fn plies(replies: &[Value]) -> Vec<u64> {
    let mut plies: Vec<u64> =
        replies.iter().filter_map(|reply| reply["progress"]["ply"].as_u64()).collect();
    plies.sort_unstable();
    plies
}

#[test]
fn a_job_that_waits_for_tables_reports_everything_once() {
    let (replies, _) = host(&review(), Some(TABLES));
    assert_eq!(plies(&replies), [0, 1, 2, 3]);
    assert_eq!(replies[0]["progress"]["score"]["text"], "1/2");
    assert_eq!(replies.last(), Some(&json!({ "id": 5, "answer": null })));
}

#[test]
fn small_tables_take_one_request_each_and_few_absent_ones_are_asked_for() {
    let (_, mut names) = host(&review(), Some(TABLES));
    names.retain(|name| name.ends_with(".values"));
    assert_eq!(names, Vec::from_iter((1..=7).map(|men| format!("forced-{men:02}.values"))));
}

#[test]
fn a_job_ends_though_its_bytes_never_come() {
    let (mut worker, mut replies) = (WebWorker::new(Engine::new()), Vec::<Value>::new());
    let job = json!({ "id": 1, "ask": "turn", "level": 10, "game": review()["game"] });
    worker.begin(job.to_string(), &mut |reply| replies.push(reply.parse().unwrap()));
    for _ in 0..MAX_ROUNDS {
        assert!(replies.last().unwrap()["wanted"].is_array());
        worker.resume(true, &mut |reply| replies.push(reply.parse().unwrap()));
    }
    assert!(replies.last().unwrap()["answer"].is_string(), "{:?}", replies.last());
}

#[test]
fn a_job_does_without_tables_that_are_absent_or_out_of_reach() {
    for folder in [Some("absent"), None] {
        let (replies, names) = host(&review(), folder);
        assert_eq!(plies(&replies), [0, 1, 2, 3]);
        assert_ne!(replies[0]["progress"]["score"]["text"], "1/2");
        assert_eq!(names, ["forced-01.values", "forced.proof"]);
    }
}

#[test]
fn a_weak_level_wants_no_tables() {
    let job = json!({ "id": 1, "ask": "turn", "level": 2, "game": review()["game"] });
    let (replies, names) = host(&job, None);
    assert!(replies[0]["answer"].is_string() && names.is_empty(), "{replies:?} {names:?}");
}
