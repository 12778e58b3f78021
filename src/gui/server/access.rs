//! Who may use the server: its own page, in the hands of the user who started it.

use std::io::{self, ErrorKind, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::{fs, hint};

use anyhow::{Context, ensure};
use axum::http::{HeaderMap, Uri, header};
use tempfile::NamedTempFile;

use crate::game_folder::{create_private_folder, data_folder};

const SECRET_DIGITS: usize = 32;

/// Another site can reach loopback through the user's browser, under its own name (which shows in
/// `Host`) or under ours (which shows in `Origin`). Any port will do, for the sake of tunnels.
pub fn is_from_own_page(headers: &HeaderMap) -> bool {
    let value = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = value(header::HOST) else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let is_own = |origin: &str| origin.strip_prefix("http://") == Some(host);
    is_loopback && port.parse::<u16>().is_ok() && value(header::ORIGIN).is_none_or(is_own)
}

/// Keeps the machine's other users out. It travels in the address and never in a cookie, which a
/// browser would send to every port.
pub struct Secret(String);

impl Secret {
    /// The same at every start, so that bookmarks and open tabs go on working.
    pub fn of_user() -> Secret {
        let fresh = format!("{:0SECRET_DIGITS$x}", rand::random::<u128>());
        let kept = data_folder().and_then(|folder| {
            let path = folder.join("gui-secret");
            keep_first(&folder, &path, &fresh).with_context(|| path.display().to_string())
        });
        Secret(kept.unwrap_or_else(|error| {
            tracing::warn!("this address will not outlast the server: {error:#}");
            fresh
        }))
    }

    pub fn address(&self, server: SocketAddr) -> String {
        format!("http://{server}/?token={}", self.0)
    }

    pub fn write_redirect(&self, server: SocketAddr) -> anyhow::Result<PathBuf> {
        let (address, folder) = (self.address(server), data_folder()?);
        let path = folder.join("open-gui.html");
        let page = format!(
            "<!doctype html>\n<title>Alquerque</title>\n\
             <meta http-equiv=\"refresh\" content=\"0; url={address}\">\n\
             <a href=\"{address}\">Go to the board</a>\n"
        );
        private_file(&folder, &page)?.persist(&path)?;
        Ok(path)
    }

    /// The time that it takes does not tell how much of a guess was right.
    pub fn is_in(&self, uri: &Uri) -> bool {
        let fields = uri.query().unwrap_or_default().split('&');
        fields.filter_map(|field| field.strip_prefix("token=")).any(|guess| {
            let pairs = guess.bytes().zip(self.0.bytes());
            let differences = pairs.fold(0, |bits, (a, b)| hint::black_box(bits | (a ^ b)));
            guess.len() == self.0.len() && differences == 0
        })
    }
}

/// The secret in a file, which is `fresh` only if no server has written one before.
fn keep_first(folder: &Path, path: &Path, fresh: &str) -> anyhow::Result<String> {
    create_private_folder(folder)?;
    if !path.exists()
        && let Err(failure) = private_file(folder, fresh)?.persist_noclobber(path)
    {
        ensure!(failure.error.kind() == ErrorKind::AlreadyExists, failure.error);
    }
    // A copy from a backup may have been left open to others.
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let secret = fs::read_to_string(path)?.trim().to_owned();
    let is_hex = secret.bytes().all(|digit| digit.is_ascii_hexdigit());
    ensure!(is_hex && secret.len() >= SECRET_DIGITS, "it is damaged, so delete it");
    Ok(secret)
}

/// A temporary file is readable by its owner alone from its first byte on.
fn private_file(folder: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
