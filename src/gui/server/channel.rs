//! Requests and their replies over a WebSocket, for a thread that may block.

use std::io;
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::gui::message::{self, MAX_MESSAGE_BYTES};

/// For a reply to be taken.
const PATIENCE: Duration = Duration::from_secs(10);

/// The two directions are apart so that a request can interrupt the answer to the one before.
pub struct Channel {
    pub inbox: Inbox,
    pub outbox: Outbox,
}

impl Channel {
    /// Takes over a stream after its handshake, with the bytes that were read past that.
    pub fn open(stream: TcpStream, unread: Vec<u8>) -> io::Result<Channel> {
        stream.set_nonblocking(false)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = Some(WebSocketConfig::default().max_message_size(limit).max_frame_size(limit));
        let outbox = Outbox(WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, config));
        let inbox = Inbox(WebSocket::from_partially_read(stream, unread, Role::Server, config));
        Ok(Channel { inbox, outbox })
    }
}

pub struct Inbox(WebSocket<TcpStream>);

impl Inbox {
    /// The next request and its number; `None` once the page has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<(u64, anyhow::Result<T>)> {
        loop {
            if let Message::Text(text) = self.0.read().ok()? {
                return Some(message::request(&text));
            }
        }
    }
}

pub struct Outbox(WebSocket<TcpStream>);

impl Outbox {
    pub fn report(&mut self, id: u64, progress: Value) {
        self.send(message::progress(id, progress));
    }

    pub fn answer(&mut self, id: u64, answer: anyhow::Result<Value>) {
        self.send(message::answer(id, answer));
    }

    /// A page that cannot be written to has gone, and shutting the socket tells the inbox so.
    fn send(&mut self, reply: String) {
        if self.0.send(Message::text(reply)).is_err() {
            _ = self.0.get_ref().shutdown(Shutdown::Both);
        }
    }
}
