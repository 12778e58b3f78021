//! Makes sure that neither an engine nor anything it started outlives this process.

use std::io;
use std::process::{Child, Command};

/// A shell that waits for its input to close and then kills the engine's process group.
///
/// The system closes that pipe however this process ends, `kill -9` included. Linux's parent-death
/// signal would not do: it misses the engine behind a wrapper script, and fires when a thread ends.
/// Where there is no such shell, an engine has to notice the end of its own input.
pub(super) struct Guard(Option<Child>);

impl Guard {
    /// Starts `engine` under guard. In a group of its own it is also spared the terminal's Ctrl-C,
    /// which would look like a crash.
    #[cfg(unix)]
    pub fn spawn(engine: &mut Command) -> io::Result<(Child, Guard)> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const SCRIPT: &str =
            r#"trap '' HUP INT TERM; read -r group || exit; read -r _; kill -s KILL -- "-$group""#;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", SCRIPT])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let guard = Guard(Some(shell.process_group(0).spawn()?));
        let child = engine.process_group(0).spawn()?;
        if let Some(mut pipe) = guard.0.as_ref().and_then(|shell| shell.stdin.as_ref()) {
            pipe.write_all(format!("{}\n", child.id()).as_bytes())?;
        }
        Ok((child, guard))
    }

    #[cfg(not(unix))]
    pub fn spawn(engine: &mut Command) -> io::Result<(Child, Guard)> {
        Ok((engine.spawn()?, Guard(None)))
    }

    /// Kills the group now. Call it before reaping the engine, while its number is still its own.
    pub fn fire(&mut self) {
        if let Some(mut shell) = self.0.take() {
            // Waiting closes the pipe first.
            _ = shell.wait();
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.fire();
    }
}
