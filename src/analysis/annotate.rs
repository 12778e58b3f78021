//! Writes what a review found into a game record.

use std::mem::take;

use super::{Assessment, Finding};
use crate::notation::pgn::{NodeId, Record};
use crate::rules::{Game, Position, Side};

/// The turns of a better line that are worth reading.
const VARIATION_TURNS: usize = 8;

/// Adds a review of the main line to a record, ahead of the comments that are there.
pub(crate) fn annotate(record: &mut Record, mut findings: Vec<Finding>) {
    findings.sort_by_key(|finding| finding.ply);
    let Some(first) = findings.first() else { return };
    let preface = &mut record.note_mut(NodeId::ROOT).comment;
    *preface = joined([first.assessment.evaluation.to_string(), label_earlier(take(preface))]);

    let line: Vec<NodeId> = record.main_line().collect();
    for (nodes, findings) in line.windows(2).zip(findings.windows(2)) {
        let (parent, node, before) = (nodes[0], nodes[1], &findings[0]);
        let mover = record.position(parent).side_to_move();
        let mut advice = String::new();
        if let Some((judgement, better)) = before.judgement {
            advice = format!("{}, {better} was better", judgement.name());
            let glyphs = &mut record.note_mut(node).glyphs;
            if !glyphs.contains(&judgement.glyph()) {
                glyphs.push(judgement.glyph());
            }
            add_better_line(record, parent, &before.assessment);
        }
        let comment = &mut record.note_mut(node).comment;
        let (mut score, mut old) = (findings[1].assessment.evaluation.to_string(), take(comment));
        if is_players_score(&old) {
            score.push_str(" for White");
            old = format!("in play, for {mover}: {old}");
        }
        *comment =
            joined([score, advice, exact_values(&before.assessment, mover), label_earlier(old)]);
    }
}

/// Adds the best line as a variation, unless one begins with its first turn already.
fn add_better_line(record: &mut Record, parent: NodeId, assessment: &Assessment) {
    let line = &assessment.line[..assessment.line.len().min(VARIATION_TURNS)];
    if record.children(parent).iter().all(|&child| record.turn(child) != line.first().copied()) {
        let end = record.push_line(parent, line);
        record.note_mut(end).comment = assessment.evaluation.to_string();
    }
}

/// Whether a comment begins as a match writes it, `-1.07/13` or `+M3/5`, which is for the mover.
fn is_players_score(comment: &str) -> bool {
    let first = comment.split_whitespace().next().unwrap_or_default();
    let score = first.split('/').next().unwrap_or_default().replacen('M', "", 1);
    let has_more = first.contains('/') || comment.ends_with('s') && !comment.contains(';');
    has_more && score.starts_with(['+', '-', '0']) && score.parse::<f64>().is_ok()
}

/// Keeps the score of an earlier review from passing for a part of this one.
fn label_earlier(comment: String) -> String {
    let first = comment.split([' ', ';']).next().unwrap_or_default();
    let is_score = matches!(first, "1-0" | "0-1" | "1/2")
        || first.strip_prefix(['+', '-', '#']).is_some_and(|number| number.parse::<f64>().is_ok());
    if is_score { format!("earlier: {comment}") } else { comment }
}

/// One position's assessment as a game: the best line, with the score before it.
pub(crate) fn record_of(position: Position, assessment: &Assessment) -> Record {
    let mut game = Game::new(position);
    assessment.line.iter().for_each(|&turn| game.push(turn));
    let values = exact_values(assessment, position.side_to_move());
    let mut record = Record::new(&game);
    record.note_mut(NodeId::ROOT).comment = joined([assessment.evaluation.to_string(), values]);
    record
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
