//! Gathers tokens into games and replays them by the rules.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::Range;

use super::error::{Cause, PgnError};
use super::lexer::{Lexer, Token};
use super::{GameResult, Glyph, Note, Record};
use crate::notation::Excerpt;
use crate::rules::{Game, Position, Variant};

/// The games of a PGN text, one at a time. It ends after the first error.
///
/// A file goes through [`decoded`](crate::notation::decoded) first; a string needs only `as_bytes`.
pub(crate) struct Reader<R> {
    lexer: Lexer<R>,
    likeliest: Variant,
    /// A tag that proved to belong to the next game.
    held_tag: Option<Tag>,
    first_line: u64,
    terminated: bool,
    failed: bool,
}

struct Tag {
    line: u64,
    name: String,
    value: String,
}

/// A game as written, before the rules have seen it.
#[derive(Default)]
struct Draft {
    tags: Vec<Tag>,
    preface: String,
    /// The text of every turn, end to end.
    spelling: String,
    /// Each turn's line, and its place in `spelling`.
    turns: Vec<(u64, Range<usize>)>,
    notes: Vec<Note>,
    terminator: Option<GameResult>,
}

impl<R: BufRead> Reader<R> {
    /// A game without a `Variant` tag is taken to be of `likeliest` or, if its turns are illegal
    /// there, of the first rule set that allows them.
    pub fn new(input: R, likeliest: Variant) -> Reader<R> {
        let lexer = Lexer::new(input);
        Reader { lexer, likeliest, held_tag: None, first_line: 0, terminated: false, failed: false }
    }

    /// The line on which the latest game began.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// The line that reading has reached.
    pub fn last_line(&self) -> u64 {
        self.lexer.line_number
    }

    /// Whether the text ran out before the latest game, good or bad, reached its closing result.
    pub fn was_cut_short(&self) -> bool {
        self.lexer.exhausted && !self.terminated
    }

    fn read_draft(&mut self) -> Result<Option<Draft>, PgnError> {
        self.lexer.begin_game();
        self.terminated = false;
        let mut draft = Draft::default();
        self.first_line = self.held_tag.as_ref().map_or(0, |tag| tag.line);
        draft.tags.extend(self.held_tag.take());
        // The lines on which the open variations began.
        let mut variations = Vec::new();
        while let Some((line, token)) = self.lexer.next()? {
            if draft.is_empty() {
                self.first_line = line;
            }
            match token {
                Token::Open => variations.push(line),
                Token::Close => _ = variations.pop().ok_or(Cause::Unopened(')').at(line))?,
                Token::Tag(name, value) => {
                    if !draft.turns.is_empty() || draft.has_had(&name) {
                        self.held_tag = Some(Tag { line, name, value });
                        break;
                    }
                    // What came before the first tag was about the file, or the game before.
                    draft.preface.clear();
                    draft.tags.push(Tag { line, name, value });
                }
                _ if !variations.is_empty() => {}
                Token::Comment(comment) => draft.add_comment(comment),
                Token::Word(word) => draft.add_word(line, word),
            }
            if draft.terminator.is_some() {
                self.terminated = true;
                return Ok(Some(draft));
            }
        }
        match variations.pop() {
            Some(line) => Err(Cause::Unclosed('(').at(line)),
            None => Ok((!draft.is_empty()).then_some(draft)),
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let draft = self.read_draft().transpose()?;
        let record = draft.and_then(|draft| draft.into_record(self.likeliest));
        self.failed = record.is_err();
        Some(record)
    }
}

impl Draft {
    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.turns.is_empty()
    }

    /// Whether a tag of this name would be the second, and so begin another game. Looking only
    /// at the first few keeps a flood of tags linear.
    fn has_had(&self, name: &str) -> bool {
        self.tags.iter().take(64).any(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    fn add_comment(&mut self, comment: String) {
        let earlier = self.notes.last_mut().map_or(&mut self.preface, |note| &mut note.comment);
        if earlier.is_empty() {
            *earlier = comment;
        } else if !comment.is_empty() {
            earlier.extend([" ", &comment]);
        }
    }

    fn add_word(&mut self, line: u64, word: &str) {
        if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return;
        }
        let word = plain(word);
        if let Some(result) = GameResult::parse(&word) {
            self.terminator = Some(result);
            return;
        }
        let (turn, glyph) = split_word(&word);
        if !turn.is_empty() {
            let start = self.spelling.len();
            self.spelling.push_str(turn.strip_suffix(',').unwrap_or(turn));
            match self.turns.last_mut() {
                // Nothing follows the huff of the last man, so a space cut this turn in two.
                Some((_, last)) if is_bare_huff(&self.spelling[last.clone()]) => {
                    last.end = self.spelling.len();
                }
                _ => {
                    self.turns.push((line, start..self.spelling.len()));
                    self.notes.push(Note::default());
                }
            }
        }
        if let Some(note) = self.notes.last_mut() {
            note.glyph = glyph.or(note.glyph);
        }
    }

    /// Removes a tag, and returns it unless its value is unknown.
    fn take_tag(&mut self, name: &str) -> Option<Tag> {
        let index = self.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name))?;
        Some(self.tags.remove(index)).filter(|tag| !matches!(tag.value.as_str(), "" | "?"))
    }

    fn into_record(mut self, likeliest: Variant) -> Result<Record, PgnError> {
        self.take_tag("SetUp");
        let fen = self.take_tag("FEN").filter(|tag| !tag.value.eq_ignore_ascii_case("startpos"));
        let named =
            self.take_tag("Variant").filter(|tag| !tag.value.eq_ignore_ascii_case("alquerque"));
        let game = match named {
            Some(tag) => {
                let variant =
                    tag.value.parse().map_err(|error| Cause::Variant(error).at(tag.line))?;
                self.replay(variant, fen.as_ref()).map_err(|(_, error)| error)?
            }
            None => self.replay_by_any_rules(likeliest, fen.as_ref())?,
        };
        let mut record = Record::new(game);
        record.result = self.stated_result()?.unwrap_or(record.result);
        record.tags = self.tags.into_iter().map(|tag| (tag.name, tag.value)).collect();
        Ok(Record { preface: self.preface, notes: self.notes, ..record })
    }

    fn stated_result(&mut self) -> Result<Option<GameResult>, PgnError> {
        let known = |result: &GameResult| *result != GameResult::Unknown;
        let terminator = self.terminator.filter(known);
        let Some(tag) = self.take_tag("Result") else { return Ok(terminator) };
        let tagged = GameResult::parse(&plain(&tag.value).replace(' ', ""));
        let tagged = tagged.ok_or_else(|| Cause::Result(Excerpt::of(&tag.value)).at(tag.line))?;
        match terminator {
            Some(last) if known(&tagged) && last != tagged => {
                Err(Cause::TwoResults(last, tagged).at(tag.line))
            }
            _ => Ok(terminator.or(Some(tagged).filter(known))),
        }
    }

    /// Failing under every rule set, blames the fault that comes latest in the game.
    fn replay_by_any_rules(&self, likeliest: Variant, fen: Option<&Tag>) -> Result<Game, PgnError> {
        let mut latest = match self.replay(likeliest, fen) {
            Ok(game) => return Ok(game),
            Err(fault) => fault,
        };
        for &variant in Variant::ALL.iter().filter(|&&variant| variant != likeliest) {
            match self.replay(variant, fen) {
                Ok(game) => return Ok(game),
                Err(fault) if fault.0 > latest.0 => latest = fault,
                Err(_) => {}
            }
        }
        Err(latest.1)
    }

    /// An error comes with how far the game got: 0 for a bad FEN, 1 for the first turn, and so on.
    fn replay(&self, variant: Variant, fen: Option<&Tag>) -> Result<Game, (usize, PgnError)> {
        let mut game = Game::new(match fen {
            Some(tag) => Position::from_fen(variant, &tag.value)
                .map_err(|error| (0, Cause::Fen(error).at(tag.line)))?,
            None => Position::start(variant),
        });
        for (index, (line, place)) in self.turns.iter().enumerate() {
            let turn = game.position().parse_turn(&self.spelling[place.clone()]);
            game.push(turn.map_err(|error| (index + 1, Cause::Turn(error).at(*line)))?);
        }
        Ok(game)
    }
}

/// Undoes what a word processor does to dashes, crosses and dots.
fn plain(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    word.replace(['–', '—', '−', '‑'], "-").replace('×', "x").replace('…', "...").into()
}

/// Takes the number off the front of a word and the marks off its end. The turn may be empty.
fn split_word(word: &str) -> (&str, Option<Glyph>) {
    if let [b'a'..=b'z', .., b'1'..=b'9'] = word.as_bytes() {
        return (word, None);
    }
    if let Some(Ok(number)) = word.strip_prefix('$').map(str::parse::<usize>) {
        return ("", Glyph::ALL.get(number.wrapping_sub(1)).copied());
    }
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let word = if unnumbered.starts_with('.') { unnumbered } else { word };
    let word = word.trim_start_matches('.');
    let is_mark = |c| matches!(c, '!' | '?' | '+' | '-' | '#' | '=' | '/' | '±' | '∓' | '∞');
    let (turn, marks) = word.split_at(word.trim_end_matches(is_mark).len());
    let marks = marks.trim_matches(['+', '#']);
    (turn, Glyph::ALL.into_iter().find(|glyph| glyph.symbol() == marks))
}

fn is_bare_huff(turn: &str) -> bool {
    turn.len() == 3 && turn.starts_with(['x', 'X'])
}
