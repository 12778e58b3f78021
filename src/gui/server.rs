//! Accepts connections, each on a thread of its own, and routes them.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use serde_json::Value;
use tungstenite::handshake::server::create_response;
use tungstenite::http::StatusCode;

use super::channel::Channel;
use super::driver::{Driver, Launcher};
use super::quota::Quota;
use super::{assets, building, http, jobs, questions};
use crate::protocol::client::EngineCommand;

/// Tried first, so that a tab finds its server again after a restart.
const USUAL_PORT: u16 = 5525;
/// Each takes up to three file descriptors, and some systems allow a process only 256.
const MAX_CONNECTIONS: usize = 64;
/// For a request to arrive, or a reply to be taken.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    launcher: Launcher,
    builds: Quota,
    about: Value,
}

impl Server {
    /// Fails at once if the port is taken or the engine does not start.
    pub fn bind(port: Option<u16>, engine: EngineCommand, level: u8) -> anyhow::Result<Server> {
        let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
        let addresses: Vec<SocketAddr> =
            ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&addresses[..])
            .with_context(|| format!("cannot listen on {}", addresses[0]))?;
        let (launcher, profile) = Launcher::try_out(engine)?;
        let about = questions::about(&profile, level);
        Ok(Server {
            address: listener.local_addr()?,
            listener,
            launcher,
            builds: Quota::new(1),
            about,
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn run(&self) -> ! {
        let connections = Quota::new(MAX_CONNECTIONS);
        thread::scope(|scope| {
            loop {
                let Ok((stream, _)) = self.listener.accept() else {
                    // Most likely out of descriptors, which a closing connection will cure.
                    thread::sleep(Duration::from_millis(50));
                    continue;
                };
                let Some(permit) = connections.take() else {
                    _ = http::refuse(&stream, StatusCode::SERVICE_UNAVAILABLE);
                    continue;
                };
                _ = thread::Builder::new().spawn_scoped(scope, move || {
                    if let Err(error) = self.serve(stream) {
                        tracing::debug!("a connection failed: {error:#}");
                    }
                    drop(permit);
                });
            }
        })
    }

    fn serve(&self, stream: TcpStream) -> anyhow::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let request = match http::read_request(&stream)? {
            Ok(request) if http::is_from_own_page(&request) => request,
            Ok(_) => return http::refuse(&stream, StatusCode::FORBIDDEN),
            Err(status) => return http::refuse(&stream, status),
        };
        match (request.uri().path(), create_response(&request)) {
            ("/rules", Ok(acceptance)) => {
                questions::serve(Channel::open(stream, &acceptance)?, &self.about);
            }
            ("/engine", Ok(acceptance)) => {
                jobs::serve(Channel::open(stream, &acceptance)?, Driver::new(&self.launcher));
            }
            ("/build", Ok(acceptance)) => {
                building::serve(Channel::open(stream, &acceptance)?, &self.builds);
            }
            (path, _) => match assets::find(path) {
                Some((kind, text)) => http::respond(&stream, StatusCode::OK, kind, text)?,
                None => http::refuse(&stream, StatusCode::NOT_FOUND)?,
            },
        }
        Ok(())
    }
}
