//! A loopback server for the page. One thread speaks HTTP, and gives each WebSocket a thread.

mod assets;
mod building;
mod channel;
mod child;
mod halt;
mod http;
mod quota;
mod sockets;

use std::convert::Infallible;
use std::future::ready;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::Value;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use self::building::Builds;
use self::channel::Channel;
use self::child::Launcher;
use self::http::{Request, Response};
use self::quota::{Permit, Quota};
use super::questions;
use crate::protocol::client::EngineCommand;
use crate::rules::RuleSet;

/// Tried first, so that a tab finds its server again after a restart.
const USUAL_PORT: u16 = 5525;
/// Each takes two file descriptors, and some systems allow a process only 256.
const MAX_SOCKETS: usize = 64;
/// For a request to arrive.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    launcher: Launcher,
    sockets: Quota,
    builds: Arc<Builds>,
    about: Value,
}

/// What a socket's thread does.
type Conversation = fn(&Server, Channel);

impl Server {
    /// Fails at once if the port is taken or the engine does not start.
    pub fn bind(
        port: Option<u16>,
        engine: EngineCommand,
        level: u8,
        rule_set: Option<RuleSet>,
    ) -> anyhow::Result<Server> {
        let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
        let addresses: Vec<SocketAddr> =
            ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&addresses[..])
            .with_context(|| format!("cannot listen on {}", addresses[0]))?;
        let (launcher, profile) = Launcher::try_out(engine)?;
        let about = questions::about(&profile, level, rule_set);
        Ok(Server {
            address: listener.local_addr()?,
            listener,
            launcher,
            sockets: Quota::new(MAX_SOCKETS),
            builds: Arc::default(),
            about,
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Returns only if it cannot begin.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(Arc::new(self).accept_all())
    }

    async fn accept_all(self: Arc<Self>) -> io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener.try_clone()?)?;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => spawn_logged(Arc::clone(&self).serve(stream)),
                // Most likely out of descriptors, which a closing connection will cure.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) -> anyhow::Result<()> {
        stream.set_nodelay(true)?;
        let service = service_fn(|request| ready(Ok::<_, Infallible>(self.respond(request))));
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(PATIENCE).half_close(true);
        Ok(builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await?)
    }

    fn respond(self: &Arc<Self>, request: Request) -> Response {
        let acceptance = create_response_with_body(&request, String::new).ok();
        if !http::is_from_own_page(&request, acceptance.is_some()) {
            return http::refusal(StatusCode::FORBIDDEN);
        }
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return http::refusal(StatusCode::METHOD_NOT_ALLOWED);
        }
        let path = request.uri().path();
        let Some((conversation, acceptance)) = conversation_at(path).zip(acceptance) else {
            return match assets::find(path) {
                Some((media_type, text)) => http::text(media_type, text.to_owned()),
                None => http::refusal(StatusCode::NOT_FOUND),
            };
        };
        let Some(permit) = self.sockets.take() else {
            return http::refusal(StatusCode::SERVICE_UNAVAILABLE);
        };
        spawn_logged(Arc::clone(self).hand_to_thread(request, conversation, permit));
        acceptance
    }

    async fn hand_to_thread(
        self: Arc<Self>,
        request: Request,
        conversation: Conversation,
        permit: Permit,
    ) -> anyhow::Result<()> {
        let upgraded = hyper::upgrade::on(request).await?.downcast::<TokioIo<TcpStream>>();
        let parts = upgraded.map_err(|_| anyhow!("the socket is not TCP"))?;
        let channel = Channel::open(parts.io.into_inner().into_std()?, parts.read_buf.to_vec())?;
        thread::Builder::new().spawn(move || {
            conversation(&self, channel);
            drop(permit);
        })?;
        Ok(())
    }
}

fn conversation_at(path: &str) -> Option<Conversation> {
    Some(match path {
        "/rules" => |server, channel| sockets::answer_questions(channel, &server.about),
        "/engine" => |server, channel| sockets::run_jobs(channel, &server.launcher),
        "/build" => |server, channel| building::serve(channel, &server.builds),
        _ => return None,
    })
}

fn spawn_logged(task: impl Future<Output = anyhow::Result<()>> + Send + 'static) {
    tokio::spawn(async {
        if let Err(error) = task.await {
            tracing::debug!("a connection failed: {error:#}");
        }
    });
}
