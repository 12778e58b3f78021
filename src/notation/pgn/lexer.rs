//! Splits PGN into tokens, holding one line at a time.

use std::borrow::Cow;
use std::io::{self, BufRead};

use super::error::{Cause, PgnError};
use crate::notation::Excerpt;

pub(super) const MAX_GAME_BYTES: usize = 8 << 20;

pub(super) enum Token<'a> {
    Tag(String, String),
    Comment(String),
    /// A turn, a number, a mark, a result, or several of them run together.
    Word(&'a str),
    Open,
    Close,
}

/// Where a token begins.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub line: u64,
    pub after_blank_line: bool,
}

pub(super) struct Lexer<R> {
    input: R,
    line: String,
    /// The bytes of `line` that are used up.
    used: usize,
    /// Where in `line` the latest token began.
    token_start: usize,
    /// The place of a token that was put back.
    put_back: Option<Place>,
    pub line_number: u64,
    /// The bytes that the present game may still take.
    budget: usize,
    pub exhausted: bool,
    /// The first line on which bytes were not UTF-8.
    pub first_garbled_line: Option<u64>,
}

impl<R: BufRead> Lexer<R> {
    pub fn new(input: R) -> Lexer<R> {
        Lexer {
            input,
            line: String::new(),
            used: 0,
            token_start: 0,
            put_back: None,
            line_number: 0,
            budget: MAX_GAME_BYTES,
            exhausted: false,
            first_garbled_line: None,
        }
    }

    pub fn begin_game(&mut self) {
        self.budget = MAX_GAME_BYTES;
    }

    /// Makes the latest token the next again. It must not be a comment, which may span lines.
    pub fn put_back(&mut self, place: Place) {
        self.used = self.token_start;
        self.put_back = Some(place);
    }

    pub fn next(&mut self) -> Result<Option<(Place, Token<'_>)>, PgnError> {
        let mut after_blank_line = self.put_back.take().is_some_and(|place| place.after_blank_line);
        let first = loop {
            let rest = self.line[self.used..].trim_ascii_start();
            self.used = self.line.len() - rest.len();
            match rest.chars().next() {
                Some('%' | '#') if self.used == 0 => self.used = self.line.len(),
                Some(blank) if is_blank(blank) => self.used += blank.len_utf8(),
                Some(first) => break first,
                None if self.next_line()? => after_blank_line |= self.line.chars().all(is_blank),
                None => return Ok(None),
            }
        };
        self.token_start = self.used;
        let (line, start) = (self.line_number, self.used);
        self.used += first.len_utf8();
        let token = match first {
            '(' => Token::Open,
            ')' => Token::Close,
            '}' | ']' => return Err(Cause::Unopened(first).at(line)),
            '{' => Token::Comment(self.braced_comment()?),
            ';' => {
                self.used = self.line.len();
                Token::Comment(self.line[start + 1..self.used].trim().to_owned())
            }
            '[' => {
                let text = &self.line[start..];
                let bad_tag = || Cause::Tag(Excerpt::of(text.trim_end())).at(line);
                let (name, value, rest) = split_tag(&text[1..]).ok_or_else(bad_tag)?;
                self.used = self.line.len() - rest.len();
                Token::Tag(name.to_owned(), value)
            }
            '*' => Token::Word("*"),
            _ => {
                self.used += word_length(&self.line[self.used..]);
                Token::Word(&self.line[start..self.used])
            }
        };
        Ok(Some((Place { line, after_blank_line }, token)))
    }

    fn braced_comment(&mut self) -> Result<String, PgnError> {
        let (opened, mut comment) = (self.line_number, String::new());
        loop {
            let rest = &self.line[self.used..];
            let end = rest.bytes().position(|byte| byte == b'}');
            let part = rest[..end.unwrap_or(rest.len())].trim_ascii();
            if !comment.is_empty() && !part.is_empty() {
                comment.push(' ');
            }
            comment.push_str(part);
            if let Some(end) = end {
                self.used += end + 1;
                return Ok(comment);
            }
            // Left open, it would swallow the head of the next game without a word.
            if !self.next_line()? || self.line.starts_with("[Event \"") {
                return Err(Cause::Unclosed('{').at(opened));
            }
        }
    }

    fn next_line(&mut self) -> Result<bool, PgnError> {
        let number = self.line_number + 1;
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        self.used = 0;
        read_line(&mut self.input, &mut bytes, self.budget)
            .map_err(|error| Cause::Io(error).at(number))?;
        self.budget = self.budget.checked_sub(bytes.len()).ok_or(Cause::TooLong.at(number))?;
        self.line = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        if !self.line.is_ascii() && self.line.contains(char::REPLACEMENT_CHARACTER) {
            self.first_garbled_line.get_or_insert(number);
        }
        self.exhausted = !self.line.ends_with(['\n', '\r']);
        self.line_number += u64::from(!self.line.is_empty());
        Ok(!self.line.is_empty())
    }
}

/// Reads through the next LF, CR or CRLF, or until `line` is longer than `limit`.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>, limit: usize) -> io::Result<()> {
    while line.len() <= limit && !line.ends_with(b"\n") {
        let available = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            other => other?,
        };
        if available.is_empty() || line.ends_with(b"\r") && available[0] != b'\n' {
            break;
        }
        let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let length = end.map_or(available.len(), |end| end + 1);
        line.extend(&available[..length]);
        input.consume(length);
    }
    Ok(())
}

fn word_length(text: &str) -> usize {
    // Nearly every word is made of these and ends in a space, and bytes are much faster to scan.
    let is_usual = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.');
    let usual = text.bytes().take_while(is_usual).count();
    if text[usual..].starts_with([' ', '\n']) {
        return usual;
    }
    let ends_word = |&(index, c): &(usize, char)| match c {
        // Before a point it is a jump, as in `e5*c3`; elsewhere it is a result.
        '*' => !text[index + 1..].starts_with(|next: char| next.is_ascii_alphabetic()),
        _ => is_blank(c) || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '$'),
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(index, _)| index)
}

/// Undoes what a word processor does to dashes, crosses and dots.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    word.replace(['–', '—', '−', '‑'], "-").replace('×', "x").replace('…', "...").into()
}

/// Files joined with `cat` have byte-order marks inside, and DOS ended a file with Ctrl-Z.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a')
}

/// Splits what follows a `[` into the name, the value and what follows the `]`.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_once(['"', '“'])?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        return None;
    }
    let closing = if text[..text.len() - quoted.len()].ends_with('"') { '"' } else { '”' };
    let (mut value, mut chars) = (String::new(), quoted.chars());
    loop {
        let c = chars.next()?;
        if c == '\\' && chars.as_str().starts_with(['\\', '"']) {
            value.extend(chars.next());
        } else if c == closing
            // Some programs do not escape the quotes in a name.
            && let Some(rest) = chars.as_str().trim_start().strip_prefix(']')
        {
            return Some((name, value.trim().to_owned(), rest));
        } else {
            value.push(c);
        }
    }
}
