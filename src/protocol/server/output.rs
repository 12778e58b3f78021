use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::protocol::reply::Reply;
use crate::search::Shelf;

/// The stream to the client, which every thread may write whole replies to.
#[derive(Clone)]
pub(super) struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    pub fn new(stream: impl Write + Send + 'static) -> Output {
        Output(Arc::new(Mutex::new(stream)))
    }

    /// Says which tables have been found or set aside since it last did.
    pub fn send_news(&self, shelf: &Shelf) -> io::Result<()> {
        shelf.take_news().iter().try_for_each(|news| self.send(&Reply::Tablebase(news)))
    }

    /// One write for each reply, however many lines it has.
    pub fn send(&self, reply: &Reply) -> io::Result<()> {
        let text = format!("{reply}\n");
        let mut stream = lock(&self.0);
        text.lines().for_each(|line| tracing::trace!("> {line}"));
        stream.write_all(text.as_bytes())?;
        stream.flush()
    }
}
