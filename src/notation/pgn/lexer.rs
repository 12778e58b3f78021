//! Splits PGN into tokens, holding one line at a time.

use std::io::Read;

use super::error::{MAX_GAME_BYTES, PgnCause, PgnError};
use super::record::{GameResult, RESULT_DASHES};
use crate::notation::Excerpt;
use crate::notation::text::{TextLines, check_text};

/// A tag that is still open after this many lines has lost its end.
const MAX_TAG_LINES: usize = 16;

pub(super) enum Token<'a> {
    Tag(String, String),
    Comment(String),
    /// A turn, a number, a mark, or several of them run together.
    Word(&'a str),
    Result(&'a str, GameResult),
    Open,
    Close,
    /// A line that begins as a tag does, but is none.
    BadTag(PgnCause),
    Bad(PgnCause),
}

/// Where a token begins.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub line: u64,
    pub after_blank_line: bool,
}

pub(super) struct Lexer<R> {
    pub lines: TextLines<R>,
    /// The bytes of the line that are used up.
    used: usize,
    /// Whether a blank line has come since the latest token.
    after_blank_line: bool,
    /// The bytes that the present game may still take.
    budget: usize,
    /// The first line on which the present comment lost letters.
    damaged_line: Option<u64>,
    pub has_failed: bool,
}

impl<R: Read> Lexer<R> {
    pub fn new(lines: TextLines<R>) -> Lexer<R> {
        Lexer {
            lines,
            used: 0,
            after_blank_line: false,
            budget: MAX_GAME_BYTES,
            damaged_line: None,
            has_failed: false,
        }
    }

    pub fn begin_game(&mut self) {
        self.budget = MAX_GAME_BYTES;
    }

    /// An error ends the text.
    pub fn next(&mut self) -> Result<Option<(Place, Token<'_>)>, PgnError> {
        let first = loop {
            let rest = self.rest().trim_ascii_start();
            let next = rest.chars().next();
            self.used = self.lines.line.len() - rest.len();
            match next {
                Some('%' | '#') if self.used == 0 => self.used = self.lines.line.len(),
                Some(blank) if is_blank(blank) => self.used += blank.len_utf8(),
                Some(first) => break first,
                None if self.next_line()? => {}
                None => return Ok(None),
            }
        };
        let after_blank_line = std::mem::take(&mut self.after_blank_line);
        let line = self.lines.number;
        let token = match first {
            '{' => self.braced_comment()?,
            ';' => self.line_comments()?,
            '[' => self.tag()?,
            _ => {
                let (token, length) = short_token(&self.lines.line[self.used..], first);
                self.used += length;
                token
            }
        };
        let damaged_line = self.damaged_line.take().filter(|_| matches!(token, Token::Comment(_)));
        Ok(Some((Place { line: damaged_line.unwrap_or(line), after_blank_line }, token)))
    }

    fn rest(&self) -> &str {
        &self.lines.line[self.used..]
    }

    fn next_line(&mut self) -> Result<bool, PgnError> {
        self.used = 0;
        if self.has_failed {
            return Ok(false);
        }
        let read = self.lines.advance(self.budget).map_err(PgnCause::Io).and_then(|has_line| {
            self.budget =
                self.budget.checked_sub(self.lines.line.len()).ok_or(PgnCause::TooLong)?;
            Ok(has_line)
        });
        if read.is_err() {
            self.has_failed = true;
            self.lines.line.clear();
        }
        self.after_blank_line |= self.lines.line.chars().all(is_blank);
        read.map_err(|cause| cause.at(self.lines.number))
    }

    /// Adds the next `length` bytes to a comment.
    fn take_into(&mut self, comment: &mut String, length: usize) {
        let part = &self.lines.line[self.used..][..length];
        if check_text(part).is_err() {
            self.damaged_line.get_or_insert(self.lines.number);
        }
        comment.push_str(part);
        self.used += length;
    }

    /// Programs wrap long comments, so the lines are joined with spaces.
    fn braced_comment(&mut self) -> Result<Token<'static>, PgnError> {
        let (mut comment, mut after_result) = (String::new(), false);
        self.used += 1;
        loop {
            let end = self.rest().find('}');
            let part = &self.rest()[..end.map_or(self.rest().len(), |end| end + 1)];
            if let Some(last_word) = part.split_whitespace().next_back() {
                after_result = GameResult::parse(last_word).is_some();
                self.after_blank_line = false;
            }
            self.take_into(&mut comment, end.unwrap_or(self.rest().len()));
            if end.is_some() {
                self.used += 1;
                let lines = comment.split(['\n', '\r']).map(str::trim_ascii);
                let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
                return Ok(Token::Comment(lines.join(" ")));
            }
            // Left open, it would swallow the head of the next game without a word.
            if !self.next_line()? || self.begins_game(after_result) {
                return Ok(Token::Bad(PgnCause::Unclosed('{')));
            }
        }
    }

    fn begins_game(&self, after_result: bool) -> bool {
        match self.rest().strip_prefix('[').and_then(split_quoted_tag) {
            // A comment may well quote a position.
            Some((name, ..)) => self.after_blank_line || !name.eq_ignore_ascii_case("FEN"),
            None => after_result && self.after_blank_line && self.rest().starts_with("1."),
        }
    }

    /// Lines in a row that begin with `;` are one comment, which is kept as it was typed.
    fn line_comments(&mut self) -> Result<Token<'static>, PgnError> {
        let mut comment = String::new();
        loop {
            self.used += if self.rest().starts_with("; ") { 2 } else { 1 };
            self.take_into(&mut comment, self.rest().trim_end_matches(['\n', '\r']).len());
            if !self.next_line()? || !self.rest().starts_with(';') {
                let text = if fits_braces(&comment) { comment.trim() } else { &comment };
                return Ok(Token::Comment(text.to_owned()));
            }
            comment.push('\n');
        }
    }

    fn tag(&mut self) -> Result<Token<'static>, PgnError> {
        let before = &self.lines.line[..self.used];
        let begins_line = before.chars().rev().all(is_blank);
        let typed = || split_typed_tag(&self.rest()[1..]).filter(|_| begins_line);
        if let Some((name, value, rest)) = split_quoted_tag(&self.rest()[1..]).or_else(typed) {
            let token = Token::Tag(name.to_owned(), value);
            self.used = self.lines.line.len() - rest.len();
            return Ok(token);
        }
        // A mailer or an editor may have wrapped it.
        let mut text = self.rest().trim_end().to_owned();
        let bad_tag =
            check_text(&text).map_or_else(PgnCause::from, |()| PgnCause::Tag(Excerpt::of(&text)));
        for _ in 1..MAX_TAG_LINES {
            let is_open = !text.ends_with(']');
            let goes_on = self.next_line()? && is_open && !self.after_blank_line;
            if !goes_on || self.rest().trim_start().starts_with('[') {
                break;
            }
            text.extend([" ", self.rest().trim_start()]);
            if let Some((name, value, rest)) = split_quoted_tag(&text[1..]) {
                self.used = self.lines.line.len() - rest.len();
                return Ok(Token::Tag(name.to_owned(), value));
            }
            text.truncate(text.trim_end().len());
        }
        Ok(if begins_line { Token::BadTag(bad_tag) } else { Token::Bad(bad_tag) })
    }
}

/// The token that `text` begins with, if that is no tag or comment, and its length.
fn short_token(text: &str, first: char) -> (Token<'_>, usize) {
    if let Some((result, length)) = result_at(text) {
        return (Token::Result(&text[..length], result), length);
    }
    match first {
        '(' => {
            // Draughts programs put a turn's mark in parentheses.
            let length = text[1..].bytes().take_while(|byte| b"!?".contains(byte)).count();
            match length > 0 && text[1 + length..].starts_with(')') {
                true => (Token::Word(&text[1..=length]), length + 2),
                false => (Token::Open, 1),
            }
        }
        ')' => (Token::Close, 1),
        '}' | ']' => (Token::Bad(PgnCause::Unopened(first)), 1),
        _ => {
            let length = first.len_utf8() + word_length(&text[first.len_utf8()..]);
            (Token::Word(&text[..length]), length)
        }
    }
}

/// The result that `text` begins with, and its length. It may be typed `1 - 0`, or end a line as `(1-0)`.
fn result_at(text: &str) -> Option<(GameResult, usize)> {
    if text.starts_with('*') {
        return Some((GameResult::Unknown, 1));
    }
    let inside = text.strip_prefix('(').unwrap_or(text);
    let is_points = |c: char| c.is_ascii_digit() || matches!(c, '/' | '.' | ',' | '½');
    let after_white = Some(inside).filter(|inside| inside.starts_with(['0', '1', '2', '½']))?;
    let after_white = after_white.trim_start_matches(is_points);
    let after_dash = after_white.trim_start().strip_prefix(RESULT_DASHES);
    let rest =
        after_dash.map_or(after_white, |rest| rest.trim_start().trim_start_matches(is_points));
    let result =
        GameResult::parse(inside[..inside.len() - rest.len()].trim_end_matches(['.', ',']))?;
    let rest = match inside.len() < text.len() {
        true => rest.strip_prefix(')').filter(|rest| rest.trim_start().is_empty())?,
        false => rest,
    };
    (!rest.starts_with(char::is_alphanumeric)).then_some((result, text.len() - rest.len()))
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

/// Files joined with `cat` have byte-order marks inside, and DOS ended a file with Ctrl-Z.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a')
}

/// Whether a comment comes back the same from between braces, but for spaces at its ends.
pub(super) fn fits_braces(comment: &str) -> bool {
    !comment.contains(|c: char| matches!(c, '{' | '}') || c.is_control())
}

pub(super) fn is_tag_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_+#=:-".contains(c)
}

/// Splits what follows a `[` into the name, the value and what follows the `]`.
fn split_quoted_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, quoted) = text.split_at(text.find(['"', '“', '„', '[', ']', '{', '}'])?);
    let name = name.trim().trim_end_matches([':', '=']).trim_end();
    let inside = quoted.strip_prefix(['"', '“', '„']).filter(|_| !name.is_empty())?;
    let quotes: &[char] = if quoted.starts_with('"') { &['"'] } else { &['"', '”', '“'] };
    let after_bracket =
        |at: usize| inside[at..].strip_prefix(quotes)?.trim_start().strip_prefix(']');
    let (mut value, mut chars) = (String::new(), inside.char_indices());
    while let Some((at, c)) = chars.next() {
        if c == '\\' && chars.as_str().starts_with(['\\', '"']) {
            value.extend(chars.next().map(|(_, escaped)| escaped));
        } else if let Some(rest) = after_bracket(at) {
            return Some((name, value.trim().to_owned(), rest));
        } else if c == '"' {
            break;
        } else {
            value.push(c);
        }
    }
    // Some programs escape neither the quotes in a name nor the backslashes in a folder.
    let (end, rest) =
        inside.match_indices(quotes).find_map(|(at, _)| Some((at, after_bracket(at)?)))?;
    Some((name, inside[..end].trim().to_owned(), rest))
}

/// The same for a line that lacks a quote or its bracket: `[Round 1]`, or `[White "Ann"`.
fn split_typed_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, value) = text.trim().split_once(char::is_whitespace)?;
    let is_name = name.starts_with(char::is_uppercase) && name.chars().all(is_tag_name_char);
    let is_quoted = value.trim_start().starts_with('"') && value.matches('"').count() == 2;
    let value = value.strip_suffix(']').or(value.strip_suffix('"').filter(|_| is_quoted))?;
    let value = value.trim().trim_matches(['"', '\'']);
    let is_plain = !value.contains(['"', '[', ']']);
    (is_name && is_plain).then(|| (name.trim_end_matches([':', '=']), value.trim().to_owned(), ""))
}
