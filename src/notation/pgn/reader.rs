//! Gathers tokens into games.

use std::collections::HashSet;
use std::io::BufRead;
use std::mem::take;

use super::draft::{Draft, Item, Word};
use super::error::{Cause, PgnError};
use super::header::Tag;
use super::lexer::{Lexer, Token, plain};
use super::replay::replay;
use super::{GameResult, Record};
use crate::rules::RuleSet;

/// The games of a PGN text in UTF-8, one at a time.
///
/// It goes on after a game that breaks the rules, and ends at text that is not PGN.
///
/// ```
/// use alquerque_engine::{Variant, pgn::Reader};
///
/// let text = "[Event \"One\"]\n1. c2-c3 *\n\n[Event \"Two\"]\n1. b2-c3 (1. a1-a5) *";
/// let mut reader = Reader::new(text.as_bytes(), Variant::Huffing);
/// assert_eq!(reader.next().unwrap()?.tag("Event"), Some("One"));
/// assert_eq!(reader.next().unwrap()?.game().turns().len(), 1);
/// assert_eq!((reader.first_line(), reader.warnings()[0].line), (4, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<R> {
    lexer: Lexer<R>,
    likeliest: RuleSet,
    /// What proved to belong to the next game.
    ahead: Draft,
    /// An error that was met after the latest game had ended.
    error_ahead: Option<PgnError>,
    warnings: Vec<PgnError>,
    /// The warnings about the whole file that have been given.
    told: HashSet<String>,
    first_line: u64,
    last_line: u64,
    terminated: bool,
    is_rule_set_guessed: bool,
    failed: bool,
}

impl<R: BufRead> Reader<R> {
    /// A game without a `Variant` tag is taken to be of `likeliest` or, if its turns are illegal
    /// there, of the first built-in rule set that allows them. A game under a user's rule set
    /// carries those rules.
    pub fn new(input: R, likeliest: impl Into<RuleSet>) -> Reader<R> {
        Reader {
            lexer: Lexer::new(input),
            likeliest: likeliest.into(),
            ahead: Draft::default(),
            error_ahead: None,
            warnings: Vec::new(),
            told: HashSet::new(),
            first_line: 0,
            last_line: 0,
            terminated: false,
            is_rule_set_guessed: false,
            failed: false,
        }
    }

    /// What could not be placed in the latest game, or contradicts its board. Show these.
    pub fn warnings(&self) -> &[PgnError] {
        &self.warnings
    }

    /// The line on which the latest game began.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// Whether the latest game named no rule set.
    pub(crate) fn was_rule_set_guessed(&self) -> bool {
        self.is_rule_set_guessed
    }

    /// The line on which the latest game ended.
    pub(crate) fn last_line(&self) -> u64 {
        self.last_line
    }

    /// Whether the text ran out before the latest game, good or bad, reached its closing result.
    pub(crate) fn was_cut_short(&self) -> bool {
        self.lexer.exhausted && !self.terminated
    }

    fn read_draft(&mut self) -> Result<Option<Draft>, PgnError> {
        self.lexer.begin_game();
        self.terminated = false;
        self.error_ahead.take().map_or(Ok(()), Err)?;
        let mut draft = take(&mut self.ahead);
        self.first_line = draft.header.first_line().unwrap_or_default();
        self.read_body(&mut draft)?;
        if draft.terminator.is_some() {
            self.terminated = true;
            self.read_afterword(&mut draft)?;
        }
        Ok(draft.is_game().then_some(draft))
    }

    /// Reads through the result, or up to the next game.
    fn read_body(&mut self, draft: &mut Draft) -> Result<(), PgnError> {
        while draft.terminator.is_none()
            && let Some((place, token)) = self.lexer.next()?
        {
            let line = place.line;
            if !draft.is_game() {
                self.first_line = line;
            }
            match token {
                Token::Tag(..) if draft.has_turns => {
                    self.lexer.put_back(place);
                    break;
                }
                Token::Tag(name, value) => {
                    draft.header.push(Tag { line, name, value });
                    if let Some(header) = draft.header.split_off_next_game(place.after_blank_line) {
                        self.ahead.header = header;
                        break;
                    }
                }
                Token::Comment(comment) => draft.items.push((line, Item::Comment(comment))),
                Token::Word(word) => {
                    let word = plain(word);
                    match GameResult::parse(&word) {
                        Some(result) => draft.terminator = Some((line, result)),
                        None => draft.add_word(line, &word),
                    }
                }
                Token::Open => self.read_variation(draft, line)?,
                Token::Close => return Err(Cause::Unopened(')').at(line)),
            }
            self.last_line = self.lexer.line_number;
        }
        Ok(())
    }

    /// Reads from after a `(` through its `)`.
    fn read_variation(&mut self, draft: &mut Draft, line: u64) -> Result<(), PgnError> {
        draft.items.push((line, Item::Open));
        let (had_turns, mut opened) = (draft.has_turns, vec![line]);
        while let Some(&innermost) = opened.last() {
            let unclosed = || Cause::Unclosed('(').at(innermost);
            let (place, token) = self.lexer.next()?.ok_or_else(unclosed)?;
            let item = match token {
                Token::Tag(..) => return Err(unclosed()),
                Token::Comment(comment) => Item::Comment(comment),
                Token::Word(word) => {
                    let word = plain(word);
                    if GameResult::parse(&word).is_none() {
                        draft.add_word(place.line, &word);
                        continue;
                    }
                    Item::Comment(word.into_owned())
                }
                Token::Open => {
                    opened.push(place.line);
                    Item::Open
                }
                Token::Close => {
                    opened.pop();
                    Item::Close
                }
            };
            draft.items.push((place.line, item));
        }
        draft.has_turns = had_turns;
        Ok(())
    }

    /// Reads the remarks that follow a result. They belong to this game, unless a blank line parts
    /// them from it and none from the next.
    fn read_afterword(&mut self, draft: &mut Draft) -> Result<(), PgnError> {
        // Where the items begin that follow the latest blank line.
        let mut paragraph = None;
        loop {
            let (place, token) = match self.lexer.next() {
                Ok(Some(next)) => next,
                Ok(None) => return Ok(()),
                Err(error) => {
                    self.error_ahead = Some(error);
                    return Ok(());
                }
            };
            if place.after_blank_line {
                paragraph = Some(draft.items.len());
            }
            match token {
                Token::Comment(comment) => draft.items.push((place.line, Item::Comment(comment))),
                Token::Open => self.read_variation(draft, place.line)?,
                Token::Word(word) if Word::split(word).is_only_marks() => {
                    draft.add_word(place.line, word);
                }
                token => {
                    if let Token::Word(word) = token
                        && let Some(result) = GameResult::parse(&plain(word))
                    {
                        self.warnings.push(Cause::SecondResult(result).at(place.line));
                        continue;
                    }
                    self.lexer.put_back(place);
                    let is_comment = |(_, item): &(u64, Item)| matches!(item, Item::Comment(_));
                    if let Some(start) = paragraph
                        && draft.items[start..].iter().all(is_comment)
                    {
                        self.ahead.items = draft.items.split_off(start);
                    }
                    return Ok(());
                }
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        if self.failed {
            return None;
        }
        let draft = self.read_draft().transpose()?;
        self.failed = draft.is_err();
        self.is_rule_set_guessed = draft
            .as_ref()
            .is_ok_and(|draft| matches!(draft.header.rule_set(self.likeliest), Ok(None)));
        let last_item = draft.as_ref().ok().and_then(|draft| draft.items.last());
        let end = last_item.map_or(0, |(line, _)| *line).max(self.last_line);
        let garbled = self.lexer.first_garbled_line.filter(|&line| line <= end);
        self.warnings.extend(garbled.map(|line| Cause::Encoding.at(line)));
        let record = draft
            .and_then(|draft| replay(draft, self.first_line, self.likeliest, &mut self.warnings));
        self.warnings.retain(|PgnError { cause, .. }| {
            !cause.is_of_whole_file() || self.told.insert(cause.to_string())
        });
        self.warnings.sort_by_key(|warning| warning.line);
        Some(record)
    }
}
