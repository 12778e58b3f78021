//! The conversation on `/games`, in which the page reads and writes the user's folder.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use serde_json::{Value, json};

use super::channel::Channel;
use crate::game_folder::GameFolder;
use crate::gui::records::{revision, summary};

/// `known` has the revisions that the page may write over or delete. Times are in milliseconds.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    /// The latest games that hold all the words, which are in lower case.
    Games {
        words: Vec<String>,
        count: usize,
    },
    RuleFiles,
    Read {
        name: String,
    },
    Write {
        name: String,
        text: String,
        time: u64,
        known: Vec<String>,
    },
    Remove {
        name: String,
        known: Vec<String>,
    },
}

pub fn serve(Channel { mut inbox, mut outbox }: Channel, folder: &GameFolder) {
    while let Some((id, request)) = inbox.receive() {
        outbox.answer(id, request.and_then(|request| answer(request, folder)));
    }
}

fn answer(request: Request, folder: &GameFolder) -> anyhow::Result<Value> {
    let file = |name: &str, text: String| json!({ "name": name, "revision": revision(&text), "text": text });
    Ok(match request {
        Request::Games { words, count } => {
            let files = folder.list("pgn")?;
            let rows = files.iter().filter_map(|(name, time)| row(folder, name, *time, &words));
            json!({ "rows": rows.take(count).collect::<Vec<_>>(), "total": files.len() })
        }
        Request::RuleFiles => (folder.list("toml")?.iter())
            .filter_map(|(name, _)| match folder.read(name) {
                Ok(text) => text.map(|text| file(name, text)),
                Err(error) => Some(json!({ "name": name, "error": format!("{error:#}") })),
            })
            .collect(),
        Request::Read { name } => folder.read(&name)?.map(|text| file(&name, text)).into(),
        Request::Write { name, text, time, known } => {
            let time = UNIX_EPOCH.checked_add(Duration::from_millis(time)).unwrap_or(UNIX_EPOCH);
            folder.write(&name, &text, time, |old| known.contains(&revision(old)))?.into()
        }
        Request::Remove { name, known } => {
            folder.remove(&name, |old| known.contains(&revision(old)))?.into()
        }
    })
}

/// Only the files that are shown are parsed, and without words only those are read.
fn row(folder: &GameFolder, name: &str, time: SystemTime, words: &[String]) -> Option<Value> {
    let text = folder.read(name).transpose()?;
    let searched = format!("{name} {}", text.as_deref().unwrap_or_default()).to_lowercase();
    if !words.iter().all(|word| searched.contains(word)) {
        return None;
    }
    let mut row = text
        .and_then(|text| summary(&text))
        .unwrap_or_else(|error| json!({ "detail": format!("{error:#}") }));
    row["name"] = name.into();
    row["time"] = json!(time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64);
    Some(row)
}
