use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use crate::notation::Excerpt;
use crate::rules::Variant;

/// What went wrong with an engine. `{}` continues a sentence that begins with the engine's name.
///
/// After `Exited`, `Silent` or `Flood` the process is gone, and the client is of no more use.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error("cannot be started: {0}")]
    Spawn(io::Error),
    #[error("answers neither ugi nor uci")]
    NoGreeting,
    #[error("exited{}", describe_exit(.status, .last_words))]
    Exited { status: Option<ExitStatus>, last_words: Option<Excerpt> },
    #[error("did not answer within {:.3} s", .0.as_secs_f64())]
    Silent(Duration),
    #[error("flooded its output")]
    Flood,
    #[error("does not offer the rule set {0}")]
    NoVariant(Variant),
    #[error("has no option {name}; it offers {offered}")]
    NoOption { name: Excerpt, offered: String },
    #[error("takes {expected} for the option {name}, not {value}")]
    BadValue { name: Excerpt, value: Excerpt, expected: String },
    #[error("refused a command: {0}")]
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

fn describe_exit(status: &Option<ExitStatus>, last_words: &Option<Excerpt>) -> String {
    let status = status.map(|status| format!(" ({status})"));
    let last_words = last_words.as_ref().map(|words| format!(" after saying {words}"));
    status.into_iter().chain(last_words).collect()
}
