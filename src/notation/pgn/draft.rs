//! A game as written, before the rules have seen it, and where one game ends and the next begins.

use std::borrow::Cow;
use std::ops::Range;

use super::error::{PgnCause, PgnError};
use super::header::{Tag, TagSection};
use super::lexer::{Place, Token};
use super::record::GameResult;
use crate::notation::text::check_text;
use crate::notation::turn::{as_typed, parse_route};

/// One piece of the text that follows the tags. A range is its place in [`Draft::text`].
pub(super) enum Item {
    Number(Range<usize>),
    Turn(Range<usize>),
    Mark(Range<usize>),
    Comment(String),
    Open,
    Close,
}

#[derive(Default)]
pub(super) struct Draft {
    pub header: TagSection,
    /// Each with its line. Once checked, every `Open` has its `Close`.
    pub items: Vec<(u64, Item)>,
    /// The numbers, turns and marks, end to end.
    text: String,
    /// The result that ends the turns, with its line.
    pub terminator: Option<(u64, GameResult)>,
    pub is_double_forfeit: bool,
    pub first_line: u64,
    pub last_line: u64,
    pub warnings: Vec<PgnError>,
    /// The first reason why it cannot be read. Its tokens are still gathered, to find its end.
    error: Option<PgnError>,
    /// In the main line.
    turns: usize,
    /// The line of each `(` that is still open.
    open: Vec<u64>,
    /// After the result: where the items begin that follow the latest blank line.
    paragraph: Option<usize>,
    /// The latest line of text that is in no game.
    prose_line: u64,
}

impl Draft {
    pub fn is_game(&self) -> bool {
        !self.header.is_empty()
            || self.turns > 0
            || self.terminator.is_some()
            || self.error.is_some()
    }

    pub fn fail(&mut self, error: PgnError) {
        if self.first_line == 0 {
            self.first_line = error.line;
        }
        self.error.get_or_insert(error);
    }

    /// Lost letters come first, since they may be the cause of any other error.
    pub fn check(&mut self) -> Result<(), PgnError> {
        self.header.check_text()?;
        for (line, item) in &self.items {
            check_text(self.spelling(item)).map_err(|cause| PgnCause::from(cause).at(*line))?;
        }
        let unclosed = self.open.last().map(|&line| PgnCause::Unclosed('(').at(line));
        self.error.take().or(unclosed).map_or(Ok(()), Err)
    }

    /// Takes the next token. If that shows that another game has begun, returns its beginning.
    pub fn add(&mut self, place: Place, token: Token<'_>) -> Option<Draft> {
        if self.terminator.is_some() && self.open.is_empty() && place.after_blank_line {
            self.paragraph = Some(self.items.len());
        }
        if matches!(token, Token::Tag(..)) && self.is_only_prose() {
            self.make_comments_of_words();
        }
        if self.ends_before(place, &token) {
            let mut next = Draft { items: self.take_preface_of_next(), ..Draft::default() };
            next.add(place, token);
            return Some(next);
        }
        let line = place.line;
        if !self.is_game() {
            self.first_line = line;
        }
        let was_terminated = self.terminator.is_some();
        match token {
            Token::Tag(name, value) => {
                let after_comment = self.items.last().is_some_and(|(at, _)| *at >= self.last_line);
                let tag = Tag { line, name, value };
                if let Some(header) = self.header.push(tag, place.after_blank_line || after_comment)
                {
                    let first_line = header.first_line().unwrap_or(line);
                    return Some(Draft { header, first_line, last_line: line, ..Draft::default() });
                }
            }
            Token::Comment(comment) => self.items.push((line, Item::Comment(comment))),
            Token::Word(word) => self.add_word(line, word),
            Token::Result(text, result) => self.add_result(line, text, result),
            Token::Open => {
                self.open.push(line);
                self.items.push((line, Item::Open));
            }
            Token::Close => self.close(line),
            // The end of a tag, on a line of its own.
            Token::Bad(PgnCause::Unopened(']')) if self.items.is_empty() && self.is_game() => {}
            Token::BadTag(cause) | Token::Bad(cause) => self.fail(cause.at(line)),
        }
        if !was_terminated {
            self.last_line = line;
        }
        None
    }

    fn ends_before(&self, place: Place, token: &Token<'_>) -> bool {
        let has_result = self.terminator.is_some() && self.open.is_empty();
        match token {
            Token::Tag(..) | Token::BadTag(_) => {
                self.turns > 0 || self.terminator.is_some() || !self.open.is_empty()
            }
            Token::Word(word) if has_result => {
                let text = plain(word);
                let Word { number, turn, .. } = Word::split(&text);
                let is_in_prose = place.line == self.prose_line && !number.ends_with('.');
                is_turn(turn) || !(number.is_empty() || is_in_prose) || check_text(word).is_err()
            }
            // Games with neither tags nor results have only their numbers to part them.
            Token::Word(word) => {
                let is_under_way = self.turns > 1 || self.turns > 0 && self.error.is_some();
                place.after_blank_line && is_under_way && Word::split(word).number == "1."
            }
            _ => false,
        }
    }

    /// The remarks that follow a result belong to this game, unless a blank line parts them from it
    /// and none from the next.
    fn take_preface_of_next(&mut self) -> Vec<(u64, Item)> {
        let is_comment = |(_, item): &(u64, Item)| matches!(item, Item::Comment(_));
        let start = self.paragraph.filter(|&start| self.items[start..].iter().all(is_comment));
        start.map(|start| self.items.split_off(start)).unwrap_or_default()
    }

    /// Whether it has words, but nothing of a game, as a title above the tags has not.
    fn is_only_prose(&self) -> bool {
        let is_prose = |(_, item): &(u64, Item)| {
            let text = self.spelling(item);
            check_text(text).is_ok() && !(matches!(item, Item::Turn(_)) && is_turn(text))
        };
        let is_bare = self.header.is_empty() && self.terminator.is_none() && self.error.is_none();
        is_bare && self.turns > 0 && self.open.is_empty() && self.items.iter().all(is_prose)
    }

    fn make_comments_of_words(&mut self) {
        let comment =
            |(line, item): &(u64, Item)| (*line, Item::Comment(self.spelling(item).into()));
        self.items = self.items.iter().map(comment).collect();
        self.turns = 0;
        self.warnings.push(PgnCause::Prose.at(self.first_line));
    }

    fn add_result(&mut self, line: u64, text: &str, result: GameResult) {
        if !self.open.is_empty() {
            self.items.push((line, Item::Comment(text.to_owned())));
        } else if self.terminator.is_some() {
            self.warnings.push(PgnCause::AfterResult(result.to_string()).at(line));
        } else {
            self.terminator = Some((line, result));
            self.is_double_forfeit = result == GameResult::Unknown && text != "*";
        }
    }

    fn close(&mut self, line: u64) {
        match (self.open.pop(), self.items.last()) {
            (Some(_), _) => self.items.push((line, Item::Close)),
            _ if self.terminator.is_some() => {
                self.warnings.push(PgnCause::AfterResult(")".to_owned()).at(line));
            }
            // A move's number, as in `1) c2-c3`.
            (None, Some((_, Item::Number(place)))) if !self.text[place.clone()].ends_with('.') => {}
            _ => self.fail(PgnCause::Unopened(')').at(line)),
        }
    }

    /// Adds a number, a turn and marks, any of which may be missing.
    fn add_word(&mut self, line: u64, written: &str) {
        let word = plain(written);
        let Word { number, turn, marks } = Word::split(&word);
        if self.terminator.is_some() && self.open.is_empty() && marks.len() < word.len() {
            if std::mem::replace(&mut self.prose_line, line) != line {
                self.warnings.push(PgnCause::Prose.at(line));
            }
            return self.items.push((line, Item::Comment(written.to_owned())));
        }
        self.add_part(line, number, Item::Number);
        if let Some((_, Item::Turn(last))) = self.items.last_mut()
            && goes_on_with(&self.text[last.clone()], &word)
        {
            let (rest, marks) = if word == "-" { (marks, "") } else { (turn, marks) };
            self.text.push_str(rest);
            last.end = self.text.len();
            return self.add_marks(line, marks);
        }
        self.turns += usize::from(!turn.is_empty() && self.open.is_empty());
        self.add_part(line, turn, Item::Turn);
        self.add_marks(line, marks);
    }

    fn add_marks(&mut self, line: u64, marks: &str) {
        let of_position = marks.trim_start_matches(['!', '?']);
        self.add_part(line, &marks[..marks.len() - of_position.len()], Item::Mark);
        self.add_part(line, of_position, Item::Mark);
    }

    fn add_part(&mut self, line: u64, text: &str, kind: fn(Range<usize>) -> Item) {
        if !text.is_empty() {
            self.items.push((line, kind(self.text.len()..self.text.len() + text.len())));
            self.text.push_str(text);
        }
    }

    /// An item as it was written, but for a comment's braces.
    pub fn spelling<'a>(&'a self, item: &'a Item) -> &'a str {
        match item {
            Item::Number(place) | Item::Turn(place) | Item::Mark(place) => {
                &self.text[place.clone()]
            }
            Item::Comment(comment) => comment,
            Item::Open => "(",
            Item::Close => ")",
        }
    }
}

/// The parts of a word such as `12...c2-c3!?`.
struct Word<'a> {
    /// With its dots.
    number: &'a str,
    turn: &'a str,
    marks: &'a str,
}

impl Word<'_> {
    fn split(word: &str) -> Word<'_> {
        if word.starts_with('$') {
            return Word { number: "", turn: "", marks: word };
        }
        let word = word.strip_suffix(',').unwrap_or(word);
        let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with('.');
        let rest = if is_numbered { unnumbered.trim_start_matches('.') } else { word };
        let is_mark = |c| "!?+-#=/±∓⩲⩱∞".contains(c);
        let (turn, marks) = match rest.as_bytes() {
            [.., b'1'..=b'9'] | [_, _, b'-'] if rest.starts_with(char::is_alphanumeric) => {
                (rest, "")
            }
            _ => rest.split_at(rest.trim_end_matches(is_mark).len()),
        };
        Word { number: word[..word.len() - rest.len()].trim_start_matches('.'), turn, marks }
    }
}

/// Whether a space has cut one turn in two, as in `c2 - c3` or `xb2, c2-c3`.
fn goes_on_with(turn: &str, word: &str) -> bool {
    match turn.as_bytes() {
        // One point may be a placement, so it takes the position to join it to another.
        [_, b'1'..=b'9'] => word.starts_with(['-', 'x', 'X', ':', '*']),
        // Nothing follows the huff of the last man.
        [b'x' | b'X', _, b'1'..=b'9'] => true,
        [b'x' | b'X', _, _, _, _] | [b'x' | b'X', _, _, b',', _, _] => true,
        [.., b'1'..=b'9', b'-' | b'x' | b'X' | b':'] => true,
        [.., b'1'..=b'9'] => matches!(word, "x" | "X" | ":"),
        _ => false,
    }
}

/// Whether it could be a turn or the beginning of one, in some position.
pub(super) fn is_turn(text: &str) -> bool {
    !text.is_empty() && parse_route(text).is_ok()
}

/// Undoes what a word processor does to dashes, crosses and dots.
fn plain(word: &str) -> Cow<'_, str> {
    match as_typed(word) {
        typed if typed.contains('…') => typed.replace('…', "...").into(),
        typed => typed,
    }
}
