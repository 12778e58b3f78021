use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use crate::notation::Excerpt;
use crate::rules::RuleSet;

/// What went wrong with an engine. `{}` continues a sentence that begins with the engine's name.
///
/// After `Exited`, `Silent` or `Flood` the process is gone, and the client is of no more use.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error("cannot be started: {0}")]
    Spawn(io::Error),
    #[error(
        "is not on the PATH: for the file in this folder, write .{}{}",
        std::path::MAIN_SEPARATOR,
        .0.display()
    )]
    NotOnPath(PathBuf),
    #[error(
        "answered neither ugi nor uci in {} s: see that it flushes its output after every line",
        .0.as_secs()
    )]
    NoGreeting(Duration),
    #[error("exited{}", describe_exit(.status, .last_error_line))]
    Exited { status: Option<ExitStatus>, last_error_line: Option<Excerpt> },
    #[error("did not answer within {:.3} s", .0.as_secs_f64())]
    Silent(Duration),
    #[error("flooded its output")]
    Flood,
    #[error(
        "does not offer the rule set {0}{advice}",
        advice = if .0.variant().is_none() { ", nor the option VariantPath to load it" } else { "" }
    )]
    NoVariant(RuleSet),
    #[error("cannot be given the rules in a temporary file: {0}")]
    RulesFile(io::Error),
    #[error("has no option {name}; it offers {offered}")]
    NoOption { name: Excerpt, offered: String },
    #[error("takes {expected} for the option {name}, not {value}")]
    BadValue { name: Excerpt, value: Excerpt, expected: String },
    #[error("refused an option: {0}")]
    Refused(String),
}

impl ClientError {
    /// Whether the engine died of a signal that is sent on purpose, as opposed to crashing.
    pub fn is_termination(&self) -> bool {
        let ClientError::Exited { status: Some(status), .. } = self else { return false };
        // A shell reports its child's signal as 128 more.
        let signal = status.code().map(|code| code.wrapping_sub(128));
        #[cfg(unix)]
        let signal = signal.or(std::os::unix::process::ExitStatusExt::signal(status));
        // HUP, INT, KILL and TERM.
        matches!(signal, Some(1 | 2 | 9 | 15))
    }
}

fn describe_exit(status: &Option<ExitStatus>, last_error_line: &Option<Excerpt>) -> String {
    let status = status.map(|status| format!(" ({status})"));
    let last_error_line = last_error_line.as_ref().map(|words| format!(" after saying {words}"));
    status.into_iter().chain(last_error_line).collect()
}
