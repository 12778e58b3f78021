//! Writes a record as PGN.

use std::fmt::{self, Write};

use super::header::{ROSTER, is_derived, spell_rules};
use super::lexer::{fits_braces, is_tag_name_char};
use super::record::{NodeId, Record};
use crate::rules::Side;

const LINE_WIDTH: usize = 79;

/// Text as a tag can hold it: trimmed, with a space for each control character.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_header(f, self)?;
        let word = String::new();
        Movetext { record: self, out: f, word, column: 0, interrupted: true }.write()?;
        f.write_str("\n\n")
    }
}

fn write_header(f: &mut fmt::Formatter<'_>, record: &Record) -> fmt::Result {
    let mut others: Vec<_> = record.tags.iter().filter(|(name, _)| !is_derived(name)).collect();
    for (name, unknown) in ROSTER {
        let index = others.iter().position(|(key, _)| key.eq_ignore_ascii_case(name));
        write_tag(f, name, index.map_or(unknown, |index| &others.remove(index).1))?;
    }
    let start = record.position(NodeId::ROOT);
    writeln!(f, "[Result \"{}\"]\n[Variant \"{}\"]", record.result, start.rule_set())?;
    if start.rule_set().variant().is_none() {
        write_tag(f, "VariantRules", &spell_rules(start.rule_set()))?;
    }
    writeln!(f, "[SetUp \"1\"]\n[FEN \"{start}\"]")?;
    others.into_iter().try_for_each(|(name, value)| write_tag(f, name, value))?;
    writeln!(f)
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    let name = name.replace(|c| !is_tag_name_char(c), "_");
    let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
    writeln!(f, "[{name:_<1} \"{value}\"]")
}

/// What is left to write, kept on a stack in place of recursion.
enum WriteStep {
    /// All that follows a node.
    Continue(NodeId),
    Open(NodeId),
    Close,
}

/// Fills lines with words.
struct Movetext<'a, 'b> {
    record: &'a Record,
    out: &'a mut fmt::Formatter<'b>,
    word: String,
    column: usize,
    /// Whether a turn of Black's would need its number.
    interrupted: bool,
}

impl Movetext<'_, '_> {
    fn write(mut self) -> fmt::Result {
        let record = self.record;
        self.comment(&record.note(NodeId::ROOT).comment_before)?;
        self.comment(&record.note(NodeId::ROOT).comment)?;
        let mut steps = match record.is_unplayed {
            true => {
                record.children(NodeId::ROOT).iter().rev().copied().map(WriteStep::Open).collect()
            }
            false => vec![WriteStep::Continue(NodeId::ROOT)],
        };
        while let Some(step) = steps.pop() {
            match step {
                WriteStep::Continue(node) => {
                    let [next, variations @ ..] = record.children(node) else { continue };
                    self.turn(node, *next)?;
                    steps.push(WriteStep::Continue(*next));
                    steps.extend(variations.iter().rev().map(|&first| WriteStep::Open(first)));
                }
                WriteStep::Open(first) => {
                    self.word.push('(');
                    self.interrupted = true;
                    self.turn(record.parent(first).unwrap_or(NodeId::ROOT), first)?;
                    steps.extend([WriteStep::Close, WriteStep::Continue(first)]);
                }
                WriteStep::Close => self.close()?,
            }
        }
        self.word(format_args!("{}", record.result))
    }

    fn word(&mut self, word: fmt::Arguments<'_>) -> fmt::Result {
        self.word.write_fmt(word)?;
        if self.column > 0 {
            let fits = self.column + 1 + self.word.len() <= LINE_WIDTH;
            self.out.write_char(if fits { ' ' } else { '\n' })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += self.word.len();
        self.out.write_str(&self.word)?;
        self.word.clear();
        Ok(())
    }

    fn turn(&mut self, parent: NodeId, node: NodeId) -> fmt::Result {
        let (position, note) = (self.record.position(parent), self.record.note(node));
        let Some(turn) = self.record.turn(node) else { return Ok(()) };
        self.comment(&note.comment_before)?;
        let number = position.move_number();
        // Only one mark can be joined to the turn, since `!` and `?` would read as `!?`.
        let suffix = note.glyphs.first().and_then(|glyph| glyph.suffix());
        let (joined, apart) = (suffix.unwrap_or(""), &note.glyphs[usize::from(suffix.is_some())..]);
        match (position.side_to_move(), std::mem::take(&mut self.interrupted)) {
            (Side::White, _) => self.word(format_args!("{number}. {turn}{joined}")),
            (Side::Black, true) => self.word(format_args!("{number}... {turn}{joined}")),
            (Side::Black, false) => self.word(format_args!("{turn}{joined}")),
        }?;
        apart.iter().try_for_each(|glyph| self.word(format_args!("${}", glyph.0)))?;
        self.comment(&note.comment)
    }

    /// No word of a comment begins a line, where it could pass for a tag or an escape.
    fn comment(&mut self, comment: &str) -> fmt::Result {
        if comment.trim().is_empty() {
            return Ok(());
        }
        self.interrupted = true;
        if fits_braces(comment) {
            return self.word(format_args!("{{{}}}", comment.trim()));
        }
        // PGN cannot escape a brace, and programs wrap what is in braces. After a `;` all is safe.
        for line in comment.replace("\r\n", "\n").replace('\0', " ").split(['\n', '\r']) {
            self.word(format_args!(";{}{line}", if line.is_empty() { "" } else { " " }))?;
            self.column = 0;
            self.out.write_char('\n')?;
        }
        Ok(())
    }

    fn close(&mut self) -> fmt::Result {
        self.interrupted = true;
        self.column += 1;
        self.out.write_char(')')
    }
}
