use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::protocol::Go;
use crate::protocol::client::{Client, EngineHandle};
use crate::rules::Game;

/// Lets another thread end one job, between its searches or during one.
#[derive(Default)]
pub struct Halt(Mutex<State>);

#[derive(Default)]
struct State {
    stopped: bool,
    /// The engine, once it has been told to search.
    engine: Option<EngineHandle>,
}

/// The job was ended to make way for another.
#[derive(Debug, thiserror::Error)]
#[error("was interrupted")]
pub struct Interrupted;

impl Halt {
    /// Starts a search. The lock keeps a `stop` from reaching the engine ahead of its `go`.
    pub fn go(&self, client: &mut Client, game: &Game, go: &Go) -> Result<(), Interrupted> {
        let mut state = self.lock();
        if state.stopped {
            return Err(Interrupted);
        }
        client.go(game, go);
        state.engine = Some(client.handle());
        Ok(())
    }

    pub fn stop(&self) {
        let mut state = self.lock();
        state.stopped = true;
        state.engine.iter().for_each(EngineHandle::stop);
    }

    /// For an engine that ignores `stop`. Tells whether there was one to kill.
    pub fn kill(&self) -> bool {
        self.lock().engine.take().inspect(EngineHandle::kill).is_some()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
