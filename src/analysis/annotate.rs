//! Writes what a review found into a game record.

use super::{Assessment, Finding};
use crate::notation::pgn::{Note, Record};
use crate::rules::{Game, Position, Side};

/// The turns of a better line that are worth reading.
const VARIATION_TURNS: usize = 8;

/// Adds a finding to the comments that are there. Findings come last first, as a review gives them.
pub(crate) fn annotate(record: &mut Record, Finding { ply, assessment, fault }: Finding) {
    record.notes.resize(record.game.turns().len(), Note::default());
    if let Some(note) = record.notes.get_mut(ply) {
        if let Some((fault, better)) = fault {
            note.glyph = Some(fault.glyph());
            append(&mut note.comment, &format!("({}: {better} was better)", fault.name()));
            note.variation = assessment.line.iter().copied().take(VARIATION_TURNS).collect();
            note.variation_comment = assessment.evaluation.to_string();
        }
        let mover = record.game.earlier()[ply].side_to_move();
        append(&mut note.comment, &exact_values(&assessment, mover));
    }
    let comment = match ply.checked_sub(1) {
        Some(turn) => &mut record.notes[turn].comment,
        None => &mut record.preface,
    };
    *comment = format!("{} {comment}", assessment.evaluation).trim_end().to_owned();
}

/// One position's assessment as a game: the best line, with the score before it.
pub(crate) fn record_of(position: Position, assessment: &Assessment) -> Record {
    let mut game = Game::new(position);
    assessment.line.iter().for_each(|&turn| game.push(turn));
    let mut preface = assessment.evaluation.to_string();
    append(&mut preface, &exact_values(assessment, position.side_to_move()));
    Record { preface, ..Record::new(game) }
}

/// Such as `Tables: c2-c3 win, d2-c3 draw`, best first; empty if they know no turn.
fn exact_values(assessment: &Assessment, mover: Side) -> String {
    let mut values = assessment.values.clone();
    values.sort_by_cached_key(|(turn, value)| (-value.advantage(mover) as i8, turn.to_string()));
    let listed: Vec<String> =
        values.iter().map(|(turn, value)| format!("{turn} {}", value.value_for(mover))).collect();
    if listed.is_empty() { String::new() } else { format!("Tables: {}", listed.join(", ")) }
}

fn append(comment: &mut String, remark: &str) {
    if !comment.is_empty() && !remark.is_empty() {
        comment.push(' ');
    }
    comment.push_str(remark);
}
