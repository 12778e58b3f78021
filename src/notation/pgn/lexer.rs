//! Splits PGN into tokens, holding one line at a time.

use std::io::{BufRead, Read};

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

pub(super) struct Lexer<R> {
    input: R,
    line: String,
    /// The bytes of `line` that are used up.
    used: usize,
    pub line_number: u64,
    /// The bytes that the present game may still take.
    budget: usize,
    pub exhausted: bool,
}

impl<R: BufRead> Lexer<R> {
    pub fn new(input: R) -> Lexer<R> {
        let line = String::new();
        Lexer { input, line, used: 0, line_number: 0, budget: MAX_GAME_BYTES, exhausted: false }
    }

    pub fn begin_game(&mut self) {
        self.budget = MAX_GAME_BYTES;
    }

    /// The next token, with the line on which it begins.
    pub fn next(&mut self) -> Result<Option<(u64, Token<'_>)>, PgnError> {
        let first = loop {
            let rest = self.line[self.used..].trim_ascii_start();
            self.used = self.line.len() - rest.len();
            match rest.chars().next() {
                Some('%' | '#') if self.used == 0 => self.used = self.end_of_line(),
                Some(blank) if is_blank(blank) => self.used += blank.len_utf8(),
                Some(first) => break first,
                None if self.next_line()? => {}
                None => return Ok(None),
            }
        };
        let (line, start) = (self.line_number, self.used);
        self.used += first.len_utf8();
        let token = match first {
            '(' => Token::Open,
            ')' => Token::Close,
            '}' | ']' => return Err(Cause::Unopened(first).at(line)),
            '{' => Token::Comment(self.braced_comment()?),
            ';' => {
                self.used = self.end_of_line();
                Token::Comment(self.line[start + 1..self.used].trim().to_owned())
            }
            '[' => {
                let text = &self.line[start..];
                let bad_tag = || Cause::Tag(Excerpt::of(text.trim_end())).at(line);
                let (name, value, rest) = split_tag(&text[1..]).ok_or_else(bad_tag)?;
                self.used = self.line.len() - rest.len();
                Token::Tag(name.to_owned(), value)
            }
            _ => {
                self.used += word_length(&self.line[self.used..]);
                Token::Word(&self.line[start..self.used])
            }
        };
        Ok(Some((line, token)))
    }

    fn end_of_line(&self) -> usize {
        self.line[self.used..].find(['\r', '\n']).map_or(self.line.len(), |end| self.used + end)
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
        self.line.clear();
        self.used = 0;
        let read = self.input.by_ref().take(self.budget as u64 + 1).read_line(&mut self.line);
        let failed = |cause: Cause| cause.at(self.line_number + 1);
        let length = read.map_err(|error| failed(error.into()))?;
        self.budget = self.budget.checked_sub(length).ok_or_else(|| failed(Cause::TooLong))?;
        self.exhausted = !self.line.ends_with('\n');
        self.line_number += u64::from(length > 0);
        Ok(length > 0)
    }
}

fn word_length(text: &str) -> usize {
    // Nearly every word is made of these and ends in a space, and bytes are much faster to scan.
    let is_usual = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.');
    let usual = text.bytes().take_while(is_usual).count();
    if text[usual..].starts_with([' ', '\n']) {
        return usual;
    }
    let ends_word = |c| is_blank(c) || matches!(c, '{' | '}' | '(' | ')' | '[' | ';' | '$' | '*');
    text.find(ends_word).unwrap_or(text.len())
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
