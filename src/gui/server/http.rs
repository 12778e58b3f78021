//! Who may be answered, and the headers that every answer has.

use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{self, HeaderName, HeaderValue};

pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<String>;

const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Another site can reach loopback through the user's browser, under its own name (which shows in
/// `Host`) or under ours (which shows in `Origin`). Any port will do, for the sake of tunnels.
pub fn is_from_own_page(request: &Request, opens_socket: bool) -> bool {
    let value = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().ok());
    let Some(Some(host)) = value(header::HOST) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let is_same_origin = match value(header::ORIGIN) {
        Some(origin) => origin.and_then(|origin| origin.strip_prefix("http://")) == Some(host),
        None => !opens_socket,
    };
    is_loopback && port.parse::<u16>().is_ok() && is_same_origin
}

pub fn refusal(status: StatusCode) -> Response {
    let mut response = text("text/plain; charset=utf-8", format!("{status}\n"));
    *response.status_mut() = status;
    if status == StatusCode::METHOD_NOT_ALLOWED {
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
    }
    response
}

pub fn text(media_type: &'static str, body: String) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let mut response = Response::new(body);
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
