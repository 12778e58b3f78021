use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// A program and its arguments. It is split into words as a shell would, but no shell runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EngineCommand {
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadCommand {
    #[error("the engine's command is empty")]
    Empty,
    #[error("a quote in the engine's command is never closed")]
    OpenQuote,
}

impl EngineCommand {
    /// The program that is running.
    pub fn this_engine() -> io::Result<EngineCommand> {
        Ok(EngineCommand { program: std::env::current_exe()?, arguments: Vec::new() })
    }
}

impl FromStr for EngineCommand {
    type Err = BadCommand;

    fn from_str(text: &str) -> Result<EngineCommand, BadCommand> {
        // A path with spaces or backslashes needs no second layer of quotes.
        if Path::new(text).is_file() {
            return Ok(EngineCommand { program: text.into(), arguments: Vec::new() });
        }
        let mut words = shlex::split(text).ok_or(BadCommand::OpenQuote)?.into_iter();
        let program = words.next().ok_or(BadCommand::Empty)?.into();
        Ok(EngineCommand { program, arguments: words.collect() })
    }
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
    fn splits_words_without_expanding_them() {
        let command: EngineCommand = r#"'my engine'  --net "a b" $HOME;"#.parse().unwrap();
        assert_eq!(command.program, Path::new("my engine"));
        assert_eq!(command.arguments, ["--net", "a b", "$HOME;"]);
        assert_eq!(" ".parse::<EngineCommand>(), Err(BadCommand::Empty));
        assert_eq!("a 'b".parse::<EngineCommand>(), Err(BadCommand::OpenQuote));
    }

    #[test]
    fn takes_an_existing_path_whole() {
        let file = tempfile::Builder::new().prefix("it's an engine").tempfile().unwrap();
        let command: EngineCommand = file.path().to_str().unwrap().parse().unwrap();
        assert_eq!((command.program.as_path(), command.arguments.len()), (file.path(), 0));
    }
}
