//! What the player types.

use std::io::{self, BufRead, Read};

/// The rest of a longer line is dropped unread.
const MAX_LINE_BYTES: u64 = 4096;

#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Board,
    Moves,
    Hint,
    Undo,
    Save(Option<String>),
    Help,
    Quit,
    TooLong,
    /// Anything else, without its spaces.
    Turn(String),
}

impl Request {
    /// The end of input is a request to quit.
    pub fn read(input: &mut impl BufRead) -> io::Result<Request> {
        let mut line = Vec::new();
        match input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => Ok(Request::Quit),
            MAX_LINE_BYTES if !line.ends_with(b"\n") => {
                input.skip_until(b'\n').map(|_| Request::TooLong)
            }
            _ => Ok(Request::parse(&String::from_utf8_lossy(&line))),
        }
    }

    fn parse(line: &str) -> Request {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim().trim_matches(['"', '\''])) {
            ("", _) => Request::Board,
            ("moves", "") => Request::Moves,
            ("hint", "") => Request::Hint,
            ("undo", "") => Request::Undo,
            ("save", file) => Request::Save((!file.is_empty()).then(|| file.to_owned())),
            ("help" | "?", _) => Request::Help,
            ("quit", "") => Request::Quit,
            _ => Request::Turn(line.split_whitespace().collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_line_spoils_the_next(junk in prop::collection::vec(11..=u8::MAX, 0..9000)) {
            let text = [&junk[..], b"\n Save \"My game.pgn\"\r\n"].concat();
            let mut input = &text[..];
            Request::read(&mut input)?;
            prop_assert_eq!(Request::read(&mut input)?, Request::Save(Some("My game.pgn".into())));
        }
    }
}
