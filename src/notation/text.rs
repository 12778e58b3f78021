//! A user's text: the one place where files are decoded, and the way that messages quote it.

use std::fmt;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::rules::RuleSet;

type Decoded<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

/// UTF-16 with a byte-order mark becomes UTF-8, and all else stays as it is, less that mark.
pub(crate) fn decoded<R: Read>(input: R) -> Decoded<R> {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

#[derive(Debug, thiserror::Error)]
#[error("this is not UTF-8 text: save the file as UTF-8, or unpack it if it is compressed")]
pub(crate) struct NotText;

/// Refuses a part of one of the [`TextLines`] in which letters were lost.
pub(super) fn check_text(part: &str) -> Result<(), NotText> {
    if part.contains('\0') { Err(NotText) } else { Ok(()) }
}

/// A user's file, one line at a time.
pub(super) struct TextLines<R> {
    input: Decoded<R>,
    /// With its ending. NUL, which no text holds, stands for what is not UTF-8: see [`check_text`].
    pub line: String,
    /// From 1.
    pub number: u64,
    /// Whether the file itself has held a NUL so far.
    pub is_binary: bool,
}

impl<R: Read> TextLines<R> {
    pub fn new(input: R) -> TextLines<R> {
        TextLines { input: decoded(input), line: String::new(), number: 0, is_binary: false }
    }

    /// Reads through the next LF, CR or CRLF, or until the line is longer than `limit`.
    /// `false` at the end of the file.
    pub fn advance(&mut self, limit: usize) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        self.number += 1;
        while bytes.len() <= limit && !bytes.ends_with(b"\n") {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            if available.is_empty() || bytes.ends_with(b"\r") && available[0] != b'\n' {
                break;
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.map_or(available.len(), |end| end + 1);
            bytes.extend(&available[..length]);
            self.input.consume(length);
        }
        self.is_binary |= bytes.contains(&0);
        self.line = String::from_utf8(bytes).unwrap_or_else(|error| {
            let marked = |chunk: std::str::Utf8Chunk<'_>| {
                chunk.valid().to_owned() + &"\0".repeat(chunk.invalid().len())
            };
            error.as_bytes().utf8_chunks().map(marked).collect()
        });
        self.number -= u64::from(self.line.is_empty());
        Ok(!self.line.is_empty())
    }
}

/// A whole file. An error names the line that is not text.
pub(crate) fn read_text(input: impl Read, max_bytes: usize) -> io::Result<String> {
    let (mut lines, mut text) = (TextLines::new(input), String::new());
    while lines.advance(max_bytes - text.len())? {
        text.push_str(&lines.line);
        if text.len() > max_bytes {
            return Err(invalid(format!("the file is longer than {} KiB", max_bytes >> 10)));
        }
        check_text(&lines.line)
            .map_err(|cause| invalid(format!("line {}: {cause}", lines.number)))?;
    }
    Ok(text)
}

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

impl RuleSet {
    /// Reads a rule set's file as it was saved: in UTF-8, or in UTF-16 with a byte-order mark.
    ///
    /// ```
    /// use alquerque_engine::RuleSet;
    ///
    /// assert_eq!(RuleSet::read("\u{feff}name = 'mine'".as_bytes())?.name(), "mine");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn read(input: impl Read) -> io::Result<RuleSet> {
        RuleSet::from_toml(&read_text(input, RuleSet::MAX_FILE_BYTES)?).map_err(invalid)
    }
}

/// A user's text as an error message quotes it: escaped, and cut short if long.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt(String);

impl Excerpt {
    const MAX_CHARS: usize = 80;

    pub fn of(text: &str) -> Excerpt {
        match text.char_indices().nth(Excerpt::MAX_CHARS) {
            Some((end, _)) => Excerpt(format!("{}...", &text[..end])),
            None => Excerpt(text.to_owned()),
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        read_text(bytes, 1024).map_err(|error| error.to_string())
    }

    #[test]
    fn letters_are_kept_in_every_form_of_unicode() {
        let text = "Jos\u{e9}\r\n\u{fffd}\r";
        let marked = format!("\u{feff}{text}");
        let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in
            [text.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
        {
            let bytes: Vec<u8> = bytes;
            assert_eq!(read(&bytes).as_deref(), Ok(text));
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_line() {
        for bytes in [&b"a\rJos\xe9"[..], b"\xef\xbb\xbf\r\n\xe9", b"\na\0b\0"] {
            assert_eq!(read(bytes), Err(format!("line 2: {NotText}")));
        }
        let endless = read_text(io::repeat(b'\n'), 1024).unwrap_err();
        assert_eq!(endless.to_string(), "the file is longer than 1 KiB");
    }
}
