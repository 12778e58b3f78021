use std::io;
use std::sync::{Arc, Mutex};

use crate::engine::Tablebases;
use crate::protocol::reply::Reply;
use crate::system::locked;

type Sink = dyn FnMut(&str) -> io::Result<()> + Send;

/// The way to the client, which every thread may send whole replies.
#[derive(Clone)]
pub(in crate::protocol) struct Output(Arc<Mutex<Sink>>);

impl Output {
    /// `sink` gets each reply in one piece, however many lines it has, with every line's ending.
    pub fn new(sink: impl FnMut(&str) -> io::Result<()> + Send + 'static) -> Output {
        Output(Arc::new(Mutex::new(sink)))
    }

    pub(super) fn send(&self, reply: &Reply) -> io::Result<()> {
        let text = format!("{reply}\n");
        locked(&self.0)(&text)
    }

    /// Says which tables have been found or set aside since it last did.
    pub(super) fn send_notices(&self, tablebases: &Tablebases) -> io::Result<()> {
        tablebases.take_notices().iter().try_for_each(|notice| self.send(&Reply::Tables(notice)))
    }
}
