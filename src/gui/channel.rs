//! Numbered JSON requests and their replies, over a WebSocket.

use std::io::{self, Write};
use std::net::TcpStream;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tungstenite::handshake::server::{Response, write_response};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// A larger message closes the socket.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// The two directions are apart so that a request can interrupt the answer to the one before.
pub struct Channel {
    pub inbox: Inbox,
    pub outbox: Outbox,
}

impl Channel {
    /// Completes the handshake.
    pub fn open(mut stream: TcpStream, acceptance: &Response) -> anyhow::Result<Channel> {
        let mut head = Vec::new();
        write_response(&mut head, acceptance)?;
        stream.write_all(&head)?;
        stream.set_read_timeout(None)?;
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let half = || -> io::Result<_> {
            Ok(WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, Some(config)))
        };
        Ok(Channel { inbox: Inbox(half()?), outbox: Outbox(half()?) })
    }
}

pub struct Inbox(WebSocket<TcpStream>);

impl Inbox {
    /// The next request and its number; `None` once the page has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<(u64, anyhow::Result<T>)> {
        loop {
            if let Message::Text(text) = self.0.read().ok()? {
                return Some(match serde_json::from_str::<Value>(&text) {
                    Ok(value) => {
                        let id = value["id"].as_u64().unwrap_or_default();
                        (id, T::deserialize(value).map_err(Into::into))
                    }
                    Err(error) => (0, Err(error.into())),
                });
            }
        }
    }
}

pub struct Outbox(WebSocket<TcpStream>);

impl Outbox {
    pub fn report(&mut self, id: u64, progress: Value) {
        self.send(&json!({ "id": id, "progress": progress }));
    }

    pub fn answer(&mut self, id: u64, answer: anyhow::Result<Value>) {
        self.send(&match answer {
            Ok(answer) => json!({ "id": id, "answer": answer }),
            Err(error) => json!({ "id": id, "error": format!("{error:#}") }),
        });
    }

    /// A page that cannot be written to has gone, and shutting the socket tells the inbox so.
    fn send(&mut self, reply: &Value) {
        if self.0.send(Message::text(reply.to_string())).is_err() {
            _ = self.0.get_ref().shutdown(std::net::Shutdown::Both);
        }
    }
}
