use std::fmt::{self, Write};

use super::{Note, Record};
use crate::rules::{Position, Side, Turn};

const LINE_WIDTH: usize = 79;

/// The tags that PGN puts first in every game, each with its value for "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// Text as a tag can hold it: trimmed, with a space for each control character.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut position = *self.game.start();
        for (name, unknown) in ROSTER {
            write_tag(f, name, self.tag(name).unwrap_or(unknown))?;
        }
        writeln!(f, "[Result \"{}\"]\n[Variant \"{}\"]", self.result, position.variant())?;
        writeln!(f, "[SetUp \"1\"]\n[FEN \"{position}\"]")?;
        for (name, value) in &self.tags {
            if !ROSTER.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)) {
                write_tag(f, name, value)?;
            }
        }
        writeln!(f)?;

        let mut text = Movetext { out: f, word: String::new(), column: 0, interrupted: true };
        let no_note = Note::default();
        text.comment(&self.preface)?;
        for (index, &turn) in self.game.turns().iter().enumerate() {
            let note = self.notes.get(index).unwrap_or(&no_note);
            text.turn(&position, turn, note.glyph.map_or("", |glyph| glyph.symbol()))?;
            text.comment(&note.comment)?;
            text.variation(position, note)?;
            position = position.after(turn);
        }
        text.word(format_args!("{}", self.result))?;
        f.write_str("\n\n")
    }
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    writeln!(f, "[{name} \"{}\"]", one_line(value).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Fills lines with words.
struct Movetext<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    word: String,
    column: usize,
    /// Whether a turn of Black's would need its number.
    interrupted: bool,
}

impl Movetext<'_, '_> {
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

    fn turn(&mut self, position: &Position, turn: Turn, glyph: &str) -> fmt::Result {
        let number = position.move_number();
        match (position.side_to_move(), std::mem::take(&mut self.interrupted)) {
            (Side::White, _) => self.word(format_args!("{number}. {turn}{glyph}")),
            (Side::Black, true) => self.word(format_args!("{number}... {turn}{glyph}")),
            (Side::Black, false) => self.word(format_args!("{turn}{glyph}")),
        }
    }

    /// A comment stays on one line, so that no word of it can pass for a tag or an escape.
    fn comment(&mut self, comment: &str) -> fmt::Result {
        // PGN cannot escape a brace.
        let comment = one_line(comment).replace('{', "(").replace('}', ")");
        if comment.is_empty() {
            return Ok(());
        }
        self.interrupted = true;
        self.word(format_args!("{{{comment}}}"))
    }

    fn variation(&mut self, mut position: Position, note: &Note) -> fmt::Result {
        if note.variation.is_empty() {
            return Ok(());
        }
        self.word.push('(');
        self.interrupted = true;
        for &turn in &note.variation {
            self.turn(&position, turn, "")?;
            position = position.after(turn);
        }
        self.comment(&note.variation_comment)?;
        self.interrupted = true;
        self.column += 1;
        self.out.write_char(')')
    }
}
