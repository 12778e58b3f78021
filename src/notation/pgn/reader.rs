//! Reads games one at a time, and plays each by its rules.

use std::collections::HashSet;
use std::io::Read;
use std::mem::{replace, take};
use std::slice;

use super::draft::{Draft, Item, is_turn};
use super::error::{PgnCause, PgnError};
use super::lexer::Lexer;
use super::record::{GameResult, Glyph, NodeId, Record};
use crate::notation::Excerpt;
use crate::notation::text::TextLines;
use crate::rules::{Game, Position, RuleSet, Turn};

/// The games of a PGN text, one at a time. It is in UTF-8, or in UTF-16 with a byte-order mark.
///
/// A game that cannot be read is one error, and the next game follows it.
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
    warnings: Vec<PgnError>,
    /// The warnings about the whole file that have been given.
    told: HashSet<String>,
    first_line: u64,
    last_line: u64,
    is_cut_short: bool,
    is_rule_set_guessed: bool,
    has_ended: bool,
}

impl<R: Read> Reader<R> {
    /// A game without a `Variant` tag is taken to be of `likeliest` or, if its turns are illegal
    /// there, of the first built-in rule set that allows them. A game under a user's rule set
    /// carries those rules.
    pub fn new(input: R, likeliest: impl Into<RuleSet>) -> Reader<R> {
        Reader::from_line(TextLines::new(input), likeliest.into())
    }

    /// Begins with the line that `lines` holds.
    pub(in crate::notation) fn from_line(lines: TextLines<R>, likeliest: RuleSet) -> Reader<R> {
        Reader {
            lexer: Lexer::new(lines),
            likeliest,
            ahead: Draft::default(),
            warnings: Vec::new(),
            told: HashSet::new(),
            first_line: 0,
            last_line: 0,
            is_cut_short: false,
            is_rule_set_guessed: false,
            has_ended: false,
        }
    }

    /// What could not be placed in the latest game, or contradicts its board. Show these.
    pub fn warnings(&self) -> &[PgnError] {
        &self.warnings
    }

    /// The line on which the latest game, good or bad, began.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// The line of the latest game's closing result, or else of its last word.
    pub(crate) fn last_line(&self) -> u64 {
        self.last_line
    }

    /// Whether the latest game named no rule set.
    pub(crate) fn was_rule_set_guessed(&self) -> bool {
        self.is_rule_set_guessed
    }

    /// Whether the text ran out before the latest game, good or bad, reached its closing result.
    pub(crate) fn was_cut_short(&self) -> bool {
        self.is_cut_short && !self.lexer.has_failed
    }

    fn read_draft(&mut self) -> Draft {
        self.lexer.begin_game();
        let mut draft = take(&mut self.ahead);
        loop {
            match self.lexer.next() {
                Ok(Some((place, token))) => {
                    let Some(next) = draft.add(place, token) else { continue };
                    self.ahead = next;
                }
                Ok(None) => {
                    (self.has_ended, self.is_cut_short) = (true, draft.terminator.is_none())
                }
                // Nothing more can be read, but a game that has its result is whole.
                Err(error) if draft.terminator.is_some() => self.ahead.fail(error),
                Err(error) => draft.fail(error),
            }
            return draft;
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let is_first = self.first_line == 0;
        let draft = (!self.has_ended).then(|| self.read_draft()).filter(Draft::is_game)?;
        (self.first_line, self.last_line) = (draft.first_line, draft.last_line);
        self.is_rule_set_guessed = matches!(draft.header.rule_set(self.likeliest), Ok(None));
        let record = replay(draft, self.likeliest, &mut self.warnings);
        // An archive or a picture is one error, and not one for each bracket in it.
        self.has_ended |= is_first && record.is_err() && self.lexer.lines.is_binary;
        self.warnings.retain(|PgnError { cause, .. }| {
            !cause.is_of_whole_file() || self.told.insert(cause.to_string())
        });
        self.warnings.sort_by_key(|warning| warning.line);
        Some(record)
    }
}

/// Plays a draft by the rules, to make a record of it.
fn replay(
    mut draft: Draft,
    likeliest: RuleSet,
    warnings: &mut Vec<PgnError>,
) -> Result<Record, PgnError> {
    draft.check()?;
    let (named, first_line) = (draft.header.rule_set(likeliest)?, draft.first_line);
    let tree = match named {
        Some(variant) => Replay::grow(&draft, variant).map_err(|failure| failure.error)?,
        None => grow_by_any_rules(&draft, likeliest)?,
    };
    let Replay { mut record, main_line, warnings: found, .. } = tree;
    warnings.extend(draft.header.warnings().chain(found).chain(take(&mut draft.warnings)));
    let rule_set = main_line.start().rule_set();
    if named.is_none() && rule_set != likeliest {
        warnings.push(PgnCause::Guessed(likeliest, rule_set).at(first_line));
    } else if named.is_some() && rule_set.variant().is_none() && !draft.header.has_rules() {
        warnings.push(PgnCause::NoRules(rule_set).at(first_line));
    }
    let on_board = main_line.outcome().map(|outcome| (outcome, GameResult::of(outcome.winner)));
    let stated = draft.header.result(draft.terminator)?;
    if let Some(((line, stated), (outcome, result))) = stated.zip(on_board)
        && stated != result
    {
        warnings.push(PgnCause::WrongResult(stated, outcome).at(line));
    }
    let result = stated.map(|(_, result)| result).or(on_board.map(|(_, result)| result));
    record.result = result.unwrap_or(GameResult::Unknown);
    record.is_unplayed = main_line.turns().is_empty() && record.nodes().nth(1).is_some();
    let is_double_forfeit = draft.is_double_forfeit || draft.header.is_double_forfeit();
    record.tags = draft.header.into_tags();
    if is_double_forfeit && record.tag("Termination").is_none() {
        record.set_tag("Termination", "double forfeit");
    }
    Ok(record)
}

/// Why the main line cannot be played under one rule set.
struct Failure {
    /// 0 for a bad FEN, 1 for the first turn, and so on.
    progress: usize,
    error: PgnError,
}

/// Failing under every rule set, reports the error that comes latest in the game.
fn grow_by_any_rules(draft: &Draft, likeliest: RuleSet) -> Result<Replay<'_>, PgnError> {
    let mut latest = match Replay::grow(draft, likeliest) {
        Ok(tree) => return Ok(tree),
        Err(failure) => failure,
    };
    for variant in RuleSet::built_in().filter(|&variant| variant != likeliest) {
        match Replay::grow(draft, variant) {
            Ok(tree) => return Ok(tree),
            Err(failure) if failure.progress > latest.progress => latest = failure,
            Err(_) => {}
        }
    }
    Err(latest.error)
}

/// The main line or a variation, as far as it has been read.
struct OpenLine {
    /// The node from which its next turn is played.
    end: NodeId,
    has_turns: bool,
    /// Whether a comment here leads up to the next turn, as at the head of a variation.
    is_before_turn: bool,
    comment_before: String,
}

impl OpenLine {
    fn from(end: NodeId, is_before_turn: bool) -> OpenLine {
        OpenLine { end, has_turns: false, is_before_turn, comment_before: String::new() }
    }
}

/// A record in the making.
struct Replay<'a> {
    draft: &'a Draft,
    items: slice::Iter<'a, (u64, Item)>,
    record: Record,
    main_line: Game,
    line: OpenLine,
    /// The lines that wait for a variation to close.
    outer_lines: Vec<OpenLine>,
    warnings: Vec<PgnError>,
    /// One slip of these kinds makes all that follows wrong too, so each is told once.
    has_wrong_number: bool,
    has_ended: bool,
}

impl<'a> Replay<'a> {
    fn grow(draft: &'a Draft, variant: RuleSet) -> Result<Replay<'a>, Failure> {
        let start = start(draft, variant).map_err(|error| Failure { progress: 0, error })?;
        let main_line = Game::new(start);
        let mut tree = Replay {
            draft,
            items: draft.items.iter(),
            record: Record::new(&main_line),
            main_line,
            line: OpenLine::from(NodeId::ROOT, false),
            outer_lines: Vec::new(),
            warnings: Vec::new(),
            has_wrong_number: false,
            has_ended: false,
        };
        while let Some((line, item)) = tree.items.next() {
            let progress = tree.main_line.turns().len() + 1;
            tree.add(*line, item).map_err(|cause| Failure { progress, error: cause.at(*line) })?;
        }
        append(&mut tree.record.note_mut(tree.line.end).comment, &tree.line.comment_before);
        Ok(tree)
    }

    fn add(&mut self, line: u64, item: &Item) -> Result<(), PgnCause> {
        let text = self.draft.spelling(item);
        match item {
            Item::Number(_) => self.check_number(line, text.trim_end_matches('.')),
            Item::Turn(_) => self.read_turn(line, text)?,
            Item::Mark(_) => match Glyph::parse(text).filter(|_| self.line.has_turns) {
                Some(glyph) => self.record.note_mut(self.line.end).glyphs.push(glyph),
                None => {
                    self.warnings.push(PgnCause::Mark(Excerpt::of(text)).at(line));
                    self.add_comment(text);
                }
            },
            Item::Comment(_) => self.add_comment(text),
            Item::Open => self.open_variation(line),
            Item::Close => self.close_variation(),
        }
        Ok(())
    }

    fn read_turn(&mut self, line: u64, first: &str) -> Result<(), PgnCause> {
        let position = self.record.position(self.line.end);
        // A space may have cut a turn after its first point, as in `c2 c3`.
        let is_cut = first.len() == 2 && !position.state().is_placing(position.rules());
        let whole = match self.items.as_slice() {
            [(_, rest @ Item::Turn(_)), ..] if is_cut => {
                Some([first, self.draft.spelling(rest)].concat()).filter(|whole| is_turn(whole))
            }
            _ => None,
        };
        if whole.is_some() {
            self.items.next();
        }
        let text = whole.as_deref().unwrap_or(first);
        match position.parse_turn(text) {
            Ok(turn) => self.add_turn(line, text, turn),
            Err(error) if self.outer_lines.is_empty() => return Err(error.into()),
            Err(error) => {
                self.warnings.push(PgnCause::Variation(error).at(line));
                let rest = self.rest_of_variation(text);
                self.add_comment(&rest);
                self.close_variation();
            }
        }
        Ok(())
    }

    fn add_turn(&mut self, line: u64, text: &str, turn: Turn) {
        let after_huff = &text.as_bytes()[1..];
        if turn.captured().next().is_none() && after_huff.iter().any(|byte| b"xX:*".contains(byte))
        {
            self.warnings.push(PgnCause::NoCapture(Excerpt::of(text)).at(line));
        }
        let node = self.record.push(self.line.end, turn);
        if self.outer_lines.is_empty() {
            if !self.has_ended
                && let Some(outcome) = self.main_line.outcome()
            {
                self.has_ended = true;
                self.warnings.push(PgnCause::PastTheEnd(outcome).at(line));
            }
            self.main_line.push(turn);
            // Variations may have come before the first turn.
            self.record.promote(node);
        }
        self.record.note_mut(node).comment_before = take(&mut self.line.comment_before);
        self.line = OpenLine { has_turns: true, ..OpenLine::from(node, false) };
    }

    fn add_comment(&mut self, comment: &str) {
        if self.line.is_before_turn {
            append(&mut self.line.comment_before, comment);
        } else {
            append(&mut self.record.note_mut(self.line.end).comment, comment);
        }
    }

    fn open_variation(&mut self, line: u64) {
        if self.line.has_turns || self.outer_lines.is_empty() {
            let parent = self.record.parent(self.line.end).unwrap_or(NodeId::ROOT);
            self.outer_lines.push(replace(&mut self.line, OpenLine::from(parent, true)));
        } else {
            self.warnings.push(PgnCause::EarlyVariation.at(line));
            let rest = self.rest_of_variation("");
            self.add_comment(&format!("({rest})"));
        }
    }

    fn close_variation(&mut self) {
        let Some(outer) = self.outer_lines.pop() else { return };
        let closed = replace(&mut self.line, outer);
        if closed.has_turns {
            append(&mut self.record.note_mut(closed.end).comment, &closed.comment_before);
            self.line.is_before_turn = true;
        } else if !closed.comment_before.is_empty() {
            self.add_comment(&format!("({})", closed.comment_before));
        }
    }

    /// Uses up the items through the open variation's `)`, and spells them out after `first`.
    fn rest_of_variation(&mut self, first: &str) -> String {
        let (mut text, mut depth) = (first.to_owned(), 0_usize);
        for (_, item) in self.items.by_ref() {
            match item {
                Item::Close if depth == 0 => break,
                Item::Close => depth -= 1,
                Item::Open => depth += 1,
                _ => {}
            }
            append(&mut text, self.draft.spelling(item));
        }
        text
    }

    /// From a set-up position, some count moves as its FEN does, and some from 1. Where Black
    /// begins, some of those put the number before Black's turn.
    fn check_number(&mut self, line: u64, number: &str) {
        let (start, now) = (self.main_line.start(), self.record.position(self.line.end));
        let from_one = now.move_number() - start.move_number() + 1;
        let is_in_pair = (now.side_to_move() as u32) < start.side_to_move() as u32;
        let fitting = [now.move_number(), from_one, from_one - u32::from(is_in_pair)];
        if !number.parse().is_ok_and(|number| fitting.contains(&number)) && !self.has_wrong_number {
            self.has_wrong_number = true;
            self.warnings.push(PgnCause::MoveNumber(Excerpt::of(number), fitting[0]).at(line));
        }
    }
}

fn start(draft: &Draft, variant: RuleSet) -> Result<Position, PgnError> {
    let Some(tag) = draft.header.fen()? else { return Ok(Position::start(variant)) };
    Position::from_fen(variant, &tag.value).map_err(|error| PgnCause::Fen(error).at(tag.line))
}

fn append(comment: &mut String, more: &str) {
    if !comment.is_empty() && !more.is_empty() {
        comment.push(' ');
    }
    comment.push_str(more);
}
