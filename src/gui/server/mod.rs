//! A loopback server for the page. One thread speaks HTTP, and gives each WebSocket a thread.

mod access;
mod building;
mod channel;
mod child;
mod saving;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::serve::ListenerExt;
use include_dir::{Dir, include_dir};
use serde_json::Value;
use tokio::sync::Semaphore;

use self::access::Secret;
use self::building::Builds;
use self::channel::Channel;
use self::child::Launcher;
use super::questions;
use super::records::MAX_PGN_BYTES;
use crate::game_folder::GameFolder;
use crate::protocol::client::EngineCommand;
use crate::rules::RuleSet;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/page");

/// Tried first, so that a tab finds its server again after a restart.
const USUAL_PORT: u16 = 5525;
/// Each takes a thread and a file descriptor, and some systems allow a process only 256 of those.
const MAX_SOCKETS: usize = 128;
const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) struct BoardServer {
    listener: TcpListener,
    address: SocketAddr,
    secret: Secret,
    games: GameFolder,
    launcher: Launcher,
    sockets: Arc<Semaphore>,
    builds: Arc<Builds>,
    about: Value,
}

impl BoardServer {
    /// Fails at once if the port is taken, the engine does not start or no game could be saved.
    pub fn bind(
        port: Option<u16>,
        games: Option<&Path>,
        engine: EngineCommand,
        level: u8,
        rule_set: Option<RuleSet>,
    ) -> anyhow::Result<BoardServer> {
        let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
        let addresses: Vec<SocketAddr> =
            ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let listener = TcpListener::bind(&addresses[..])
            .with_context(|| format!("cannot listen on {}", addresses[0]))?;
        let (launcher, profile) = Launcher::try_out(engine)?;
        let games = GameFolder::open(games, MAX_PGN_BYTES)?;
        let mut about = questions::about(&profile, level, rule_set);
        about["gamesFolder"] = games.path().to_string_lossy().into();
        Ok(BoardServer {
            address: listener.local_addr()?,
            listener,
            secret: Secret::of_user(),
            games,
            launcher,
            sockets: Arc::new(Semaphore::new(MAX_SOCKETS)),
            builds: Arc::default(),
            about,
        })
    }

    /// With the secret, so for the user's eyes only.
    pub fn address(&self) -> String {
        self.secret.address(self.address)
    }

    /// A file that leads a browser to the address, which in its arguments any user could read.
    pub fn write_redirect(&self) -> anyhow::Result<PathBuf> {
        self.secret.write_redirect(self.address)
    }

    /// Returns only if it cannot begin.
    pub fn run(self) -> io::Result<()> {
        let listener = self.listener.try_clone()?;
        listener.set_nonblocking(true)?;
        let routes = Router::new()
            .route("/", get(front_page))
            .route("/rules", socket(|server, channel| channel.answer_questions(&server.about)))
            .route("/engine", socket(|server, channel| channel.run_jobs(&server.launcher)))
            .route("/build", socket(|server, channel| building::serve(channel, &server.builds)))
            .route("/games", socket(|server, channel| saving::serve(channel, &server.games)))
            .fallback(get(async |uri: Uri| page_file(uri.path().trim_start_matches('/'))))
            .layer(middleware::from_fn(guard))
            .with_state(Arc::new(self));
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes).await
        })
    }
}

async fn guard(request: Request, next: Next) -> Response {
    if !access::is_from_own_page(request.headers()) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, next.run(request).await).into_response()
}

/// A refusal has the page too. That explains it, or else has the secret from an earlier visit.
async fn front_page(State(server): State<Arc<BoardServer>>, uri: Uri) -> impl IntoResponse {
    let status = if server.secret.is_in(&uri) { StatusCode::OK } else { StatusCode::FORBIDDEN };
    (status, page_file("index.html"))
}

/// These are in the binary, and are the same for every user.
fn page_file(name: &str) -> Response {
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml; charset=utf-8",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    let Some(file) = PAGE.get_file(name) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [(header::CONTENT_TYPE, HeaderValue::from_static(media_type))];
    (headers, file.contents()).into_response()
}

/// Holds a conversation, on a thread of its own, with each WebSocket that has the secret.
fn socket(converse: fn(&BoardServer, Channel)) -> MethodRouter<Arc<BoardServer>> {
    get(
        move |State(server): State<Arc<BoardServer>>, uri: Uri, upgrade: WebSocketUpgrade| async move {
            if !server.secret.is_in(&uri) {
                return StatusCode::FORBIDDEN.into_response();
            }
            let Ok(permit) = Arc::clone(&server.sockets).try_acquire_owned() else {
                return StatusCode::SERVICE_UNAVAILABLE.into_response();
            };
            Channel::accept(upgrade, move |channel| {
                converse(&server, channel);
                drop(permit);
            })
        },
    )
}
