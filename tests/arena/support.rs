use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_alquerque-engine");

/// A match that is quick and always the same.
pub const QUICK: &str = "match --variant forced --nodes 50 --margin 600000 --option Hash=1";

/// A working folder in which `./engine` is this program and `sh mock.sh FAULT` a faulty engine.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        std::os::unix::fs::symlink(PROGRAM, folder.path("engine")).unwrap();
        folder.write("mock.sh", include_str!("mock.sh"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // No engine may find the user's own tables.
        command.current_dir(&self.0).env("HOME", self.0.path()).env_remove("XDG_CACHE_HOME");
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Standard output, of a command that must succeed.
    pub fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// The same, with `input` on standard input.
    pub fn feed(&self, arguments: &str, input: impl Into<Vec<u8>>) -> String {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let run = command.write_stdin(input).assert().success();
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    }

    /// Standard error, of a command that must succeed.
    pub fn messages(&self, arguments: &str) -> String {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let messages = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{arguments}: {messages}");
        messages
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    pub fn refuses(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause), "{arguments}: {message}");
    }

    /// Every value of a tag in a file, in order.
    pub fn tags(&self, file: &str, name: &str) -> Vec<String> {
        let (text, head) = (self.read(file), format!("[{name} \""));
        let values = text.lines().filter_map(|line| line.strip_prefix(&head)?.strip_suffix("\"]"));
        values.map(str::to_owned).collect()
    }
}

/// The limit is there only to turn a hang into a failure.
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(pid: u32, name: &str) {
    let script = format!("kill -s {name} {pid}");
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}
