//! Writes what a review found into a game record.

use std::mem::take;

use super::{Assessment, Finding};
use crate::notation::pgn::{Note, Record};
use crate::rules::{Game, Position, Side};

/// The turns of a better line that are worth reading.
const VARIATION_TURNS: usize = 8;

/// Puts a review's findings ahead of the comments that are there.
pub(crate) fn annotate(record: &mut Record, mut findings: Vec<Finding>) {
    findings.sort_by_key(|finding| finding.ply);
    let Some(first) = findings.first() else { return };
    record.preface = joined([first.assessment.evaluation.to_string(), take(&mut record.preface)]);
    record.notes.resize(record.game.turns().len(), Note::default());
    let turns = record.notes.iter_mut().zip(record.game.earlier());
    for ((note, position), (before, after)) in turns.zip(findings.iter().zip(&findings[1..])) {
        let Finding { assessment, fault, .. } = before;
        let mut advice = String::new();
        if let Some((fault, better)) = fault {
            advice = format!("{}, {better} was better", fault.name());
            note.glyph = Some(fault.glyph());
            note.variation = assessment.line.iter().copied().take(VARIATION_TURNS).collect();
            note.variation_comment = assessment.evaluation.to_string();
        }
        let score = after.assessment.evaluation.to_string();
        let values = exact_values(assessment, position.side_to_move());
        note.comment = joined([score, advice, values, take(&mut note.comment)]);
    }
}

/// One position's assessment as a game: the best line, with the score before it.
pub(crate) fn record_of(position: Position, assessment: &Assessment) -> Record {
    let mut game = Game::new(position);
    assessment.line.iter().for_each(|&turn| game.push(turn));
    let values = exact_values(assessment, position.side_to_move());
    let preface = joined([assessment.evaluation.to_string(), values]);
    Record { preface, ..Record::new(game) }
}

/// Such as `tables: c2-c3 win, d2-c3 draw`, best first; empty if they know no turn.
fn exact_values(assessment: &Assessment, mover: Side) -> String {
    let mut values = assessment.values.clone();
    values.sort_by_cached_key(|(turn, value)| (-value.advantage(mover) as i8, turn.to_string()));
    let listed: Vec<String> =
        values.iter().map(|(turn, value)| format!("{turn} {}", value.value_for(mover))).collect();
    if listed.is_empty() { String::new() } else { format!("tables: {}", listed.join(", ")) }
}

fn joined<const N: usize>(remarks: [String; N]) -> String {
    remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join("; ")
}
