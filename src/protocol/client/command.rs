use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

/// A program and its arguments. It is split into words as a shell would, but no shell runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EngineCommand {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadEngineCommand {
    #[error("the engine's command is empty")]
    Empty,
    #[error("a quote in the engine's command is never closed")]
    OpenQuote,
}

/// Set where the running program is not the engine but hosts it, as Python does.
static THIS_ENGINE: OnceLock<EngineCommand> = OnceLock::new();

impl EngineCommand {
    /// The command that starts another process of this engine.
    pub fn this_engine() -> io::Result<EngineCommand> {
        match THIS_ENGINE.get() {
            Some(command) => Ok(command.clone()),
            None => Ok(EngineCommand { program: std::env::current_exe()?, arguments: Vec::new() }),
        }
    }

    pub fn set_as_this_engine(self) {
        THIS_ENGINE.get_or_init(|| self);
    }
}

impl FromStr for EngineCommand {
    type Err = BadEngineCommand;

    fn from_str(text: &str) -> Result<EngineCommand, BadEngineCommand> {
        // A path with spaces or backslashes needs no second layer of quotes.
        if Path::new(text).is_file() {
            return Ok(EngineCommand { program: text.into(), arguments: Vec::new() });
        }
        let words = if cfg!(windows) { split_for_windows(text) } else { shlex::split(text) };
        let mut words = words.ok_or(BadEngineCommand::OpenQuote)?.into_iter();
        let program = words.next().ok_or(BadEngineCommand::Empty)?.into();
        Ok(EngineCommand { program, arguments: words.collect() })
    }
}

/// There a backslash is part of a path, and only double quotes hold words together.
fn split_for_windows(text: &str) -> Option<Vec<String>> {
    let mut is_quoted = false;
    let words = text.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    (!is_quoted).then_some(words)
}

impl fmt::Display for EngineCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| {
            write!(f, " {}", shlex::try_quote(argument).unwrap_or(argument.into()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_backslashes() {
        let words =
            split_for_windows(r#" "C:\My Engines\a.exe"  --net=\\host\O'Neil\ """#).unwrap();
        assert_eq!(words, [r"C:\My Engines\a.exe", r"--net=\\host\O'Neil\", ""]);
        assert_eq!(split_for_windows(r#"a "b"#), None);
    }

    #[test]
    #[cfg(not(windows))]
    fn splits_words_without_expanding_them() {
        let command: EngineCommand = r#"'my engine'  --net "a b" $HOME;"#.parse().unwrap();
        assert_eq!(command.program, Path::new("my engine"));
        assert_eq!(command.arguments, ["--net", "a b", "$HOME;"]);
        assert_eq!(" ".parse::<EngineCommand>(), Err(BadEngineCommand::Empty));
        assert_eq!("a 'b".parse::<EngineCommand>(), Err(BadEngineCommand::OpenQuote));
    }

    #[test]
    fn takes_an_existing_path_whole() {
        let file = tempfile::Builder::new().prefix("it's an engine").tempfile().unwrap();
        let command: EngineCommand = file.path().to_str().unwrap().parse().unwrap();
        assert_eq!((command.program.as_path(), command.arguments.len()), (file.path(), 0));
    }
}
