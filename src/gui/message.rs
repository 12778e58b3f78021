//! Numbered requests and their replies, in JSON.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A request and its number, which is 0 if it has none.
pub fn request<T: DeserializeOwned>(text: &str) -> (u64, anyhow::Result<T>) {
    match serde_json::from_str::<Value>(text) {
        Ok(value) => {
            let id = value["id"].as_u64().unwrap_or_default();
            (id, T::deserialize(value).map_err(Into::into))
        }
        Err(error) => (0, Err(error.into())),
    }
}

/// Any number of these may come before the answer.
pub fn progress(id: u64, progress: Value) -> String {
    json!({ "id": id, "progress": progress }).to_string()
}

pub fn answer(id: u64, answer: anyhow::Result<Value>) -> String {
    match answer {
        Ok(answer) => json!({ "id": id, "answer": answer }),
        Err(error) => json!({ "id": id, "error": format!("{error:#}") }),
    }
    .to_string()
}
