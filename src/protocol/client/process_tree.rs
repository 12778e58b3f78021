//! An engine and all that it starts, none of which outlives this process however that ends.
//!
//! The engine is also put in a process group of its own. That spares it the terminal's Ctrl-C, which
//! would look like a crash.

use std::io;
use std::process::{Command, ExitStatus};

#[cfg(not(windows))]
pub(super) struct ProcessTree {
    engine: std::process::Child,
    /// A shell that waits for its input to close and then kills the engine's process group.
    ///
    /// The system closes that pipe even after `kill -9`. Linux's parent-death signal would not do:
    /// it misses the engine behind a wrapper script, and fires when a thread ends.
    watchdog: std::process::Child,
}

#[cfg(not(windows))]
impl ProcessTree {
    pub fn spawn(mut engine: Command) -> io::Result<ProcessTree> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const SCRIPT: &str =
            r#"trap '' HUP INT TERM; read -r group || exit; read -r _; kill -s KILL -- "-$group""#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = shell.stdin(Stdio::piped()).process_group(0).spawn()?;
        let engine = engine.process_group(0).spawn().inspect_err(|_| _ = watchdog.wait())?;
        let tree = ProcessTree { engine, watchdog };
        if let Some(mut pipe) = tree.watchdog.stdin.as_ref() {
            pipe.write_all(format!("{}\n", tree.id()).as_bytes())?;
        }
        Ok(tree)
    }

    /// Returns how the engine ended, which may have been earlier.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        // Waiting closes the pipe. The engine is reaped after that, while its number is its own.
        _ = self.watchdog.wait();
        _ = self.engine.kill();
        self.engine.wait().ok()
    }
}

/// A job object, whose processes the system ends when its last handle closes.
#[cfg(windows)]
pub(super) struct ProcessTree {
    engine: Box<dyn process_wrap::std::ChildWrapper>,
}

#[cfg(windows)]
impl ProcessTree {
    pub fn spawn(engine: Command) -> io::Result<ProcessTree> {
        use process_wrap::std::{CommandWrap, CreationFlags, JobObject, KillOnDrop};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut engine = CommandWrap::from(engine);
        engine.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        Ok(ProcessTree { engine: engine.spawn()? })
    }

    /// Returns how the engine ended, which may have been earlier.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        _ = self.engine.start_kill();
        self.engine.wait().ok()
    }
}

impl ProcessTree {
    pub fn id(&self) -> u32 {
        self.engine.id()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}
