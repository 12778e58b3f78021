//! The commands for people: `diagram`, `play`, `analyze`, and the server behind `gui`.

mod analyze;
mod diagram;
mod play;
#[cfg(unix)]
mod server;

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// A home and working folder of its own, so that no test meets the user's tables or files.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_alquerque-engine"));
        command.args(arguments).current_dir(self.path());
        command.env("HOME", self.path()).env("XDG_CACHE_HOME", self.path());
        command.env("XDG_DATA_HOME", self.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// The standard output of a command that must succeed.
    fn run(&self, arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
        let mut command = assert_cmd::Command::from(self.command(arguments));
        String::from_utf8(command.write_stdin(input).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    /// The standard error of a command that must fail.
    fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
