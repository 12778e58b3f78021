//! A game as written, before the rules have seen it.

use std::ops::Range;

use super::GameResult;
use super::header::Header;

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
    pub header: Header,
    /// Each with its line. Every `Open` has its `Close`.
    pub items: Vec<(u64, Item)>,
    /// The numbers, turns and marks, end to end.
    pub text: String,
    pub has_turns: bool,
    /// The result that ends the turns, with its line.
    pub terminator: Option<(u64, GameResult)>,
}

impl Draft {
    pub fn is_game(&self) -> bool {
        !self.header.is_empty() || self.has_turns || self.terminator.is_some()
    }

    /// Adds a number, a turn and marks, any of which may be missing.
    pub fn add_word(&mut self, line: u64, word: &str) {
        let Word { number, turn, marks } = Word::split(word);
        self.add(line, number, Item::Number);
        self.has_turns |= !turn.is_empty();
        match self.items.last_mut() {
            // Nothing follows the huff of the last man, so a space cut this turn in two.
            Some((_, Item::Turn(last))) if is_bare_huff(&self.text[last.clone()]) => {
                self.text.push_str(turn);
                last.end = self.text.len();
            }
            _ => self.add(line, turn, Item::Turn),
        }
        let of_position = marks.trim_start_matches(['!', '?']);
        self.add(line, &marks[..marks.len() - of_position.len()], Item::Mark);
        self.add(line, of_position, Item::Mark);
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

    fn add(&mut self, line: u64, text: &str, kind: fn(Range<usize>) -> Item) {
        if !text.is_empty() {
            self.items.push((line, kind(self.text.len()..self.text.len() + text.len())));
            self.text.push_str(text);
        }
    }
}

/// The parts of a word such as `12...c2-c3!?`.
pub(super) struct Word<'a> {
    /// With its dots.
    number: &'a str,
    turn: &'a str,
    marks: &'a str,
}

impl Word<'_> {
    pub fn split(word: &str) -> Word<'_> {
        if word.starts_with('$') {
            return Word { number: "", turn: "", marks: word };
        }
        let word = word.strip_suffix(',').unwrap_or(word);
        let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = unnumbered.is_empty() || unnumbered.starts_with('.');
        let rest = if is_numbered { unnumbered.trim_start_matches('.') } else { word };
        let is_mark = |c| "!?+-#=/±∓⩲⩱∞".contains(c);
        let (turn, marks) = match rest.as_bytes() {
            [.., b'1'..=b'9'] => (rest, ""),
            _ => rest.split_at(rest.trim_end_matches(is_mark).len()),
        };
        Word { number: word[..word.len() - rest.len()].trim_start_matches('.'), turn, marks }
    }

    pub fn is_only_marks(&self) -> bool {
        self.number.is_empty() && self.turn.is_empty()
    }
}

fn is_bare_huff(turn: &str) -> bool {
    turn.len() == 3 && turn.starts_with(['x', 'X'])
}
