//! The little HTTP that the page needs: one GET a connection, from this server's own page only.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, write_response};
use tungstenite::http::header::{self, HeaderName};
use tungstenite::http::{Response, StatusCode};

/// Other programs' cookies for the same host come along with every request.
const MAX_HEAD_BYTES: usize = 64 << 10;

const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Reads a request's head, or gives the status that refuses it.
pub fn read_request(mut stream: &TcpStream) -> io::Result<Result<Request, StatusCode>> {
    let (mut head, mut chunk) = (Vec::new(), [0; 4096]);
    while head.len() < MAX_HEAD_BYTES {
        match stream.read(&mut chunk)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            length => head.extend(&chunk[..length]),
        }
        match Request::try_parse(&head) {
            Ok(Some((_, request))) => return Ok(Ok(request)),
            Ok(None) => {}
            Err(_) => return Ok(Err(StatusCode::BAD_REQUEST)),
        }
    }
    Ok(Err(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE))
}

/// Another site can reach loopback through the user's browser, under its own name (which shows in
/// `Host`) or under ours (which shows in `Origin`). Any port will do, for the sake of tunnels.
pub fn is_from_own_page(request: &Request) -> bool {
    let value = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().ok());
    let Some(Some(host)) = value(header::HOST) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let is_same_origin = match value(header::ORIGIN) {
        Some(origin) => origin.and_then(|origin| origin.strip_prefix("http://")) == Some(host),
        None => value(header::UPGRADE).is_none(),
    };
    is_loopback && port.parse::<u16>().is_ok() && is_same_origin
}

pub fn refuse(stream: &TcpStream, status: StatusCode) -> anyhow::Result<()> {
    respond(stream, status, "text/plain", &format!("{status}\n"))
}

pub fn respond(
    mut stream: &TcpStream,
    status: StatusCode,
    media_type: &str,
    body: &str,
) -> anyhow::Result<()> {
    let head = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CONTENT_LENGTH, body.len())
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONNECTION, "close")
        .body(())?;
    let mut bytes = Vec::new();
    write_response(&mut bytes, &head)?;
    bytes.extend(body.as_bytes());
    Ok(stream.write_all(&bytes)?)
}
