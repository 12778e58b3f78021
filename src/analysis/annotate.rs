//! Writes what a review found into a game record.

use std::cmp::Reverse;
use std::mem::take;

use super::review::{Assessment, Finding, score_text};
use crate::knowledge::Score;
use crate::notation::pgn::{Glyph, NodeId, Record};
use crate::rules::{Game, Position, Turn};

/// The turns of a better line that are worth reading.
const VARIATION_TURNS: usize = 8;

/// Adds a review of the main line to a record, ahead of the comments that are there.
pub(crate) fn annotate(record: &mut Record, mut findings: Vec<Finding>) {
    findings.sort_by_key(|finding| finding.ply);
    let text = |finding: &Finding| score_text(finding.assessment.score, finding.mover);
    let Some(first) = findings.first() else { return };
    let preface = &mut record.note_mut(NodeId::ROOT).comment;
    *preface = joined([text(first), label_earlier(take(preface))]);

    let line: Vec<NodeId> = record.main_line().collect();
    for (&node, findings) in line[1..].iter().zip(findings.windows(2)) {
        let (before, mover, mut advice) = (&findings[0], findings[0].mover, String::new());
        if let Some(judgement) = before.judgement {
            let better = &before.assessment.line;
            advice = format!("{}, {} was better", judgement.name(), better[0]);
            if let Some(end) = mark_error(record, node, judgement.glyph(), better) {
                record.note_mut(end).comment = text(before);
            }
        }
        let comment = &mut record.note_mut(node).comment;
        let (mut score, mut old) = (text(&findings[1]), take(comment));
        if is_players_score(&old) {
            score.push_str(" for White");
            old = format!("in play, for {mover}: {old}");
        }
        *comment = joined([score, advice, exact_values(&before.assessment), label_earlier(old)]);
    }
}

/// Marks the turn of `node`, unless it has a mark of its own, and adds the better line, unless a
/// variation begins with its first turn already. Returns the end of the line that it added.
pub(crate) fn mark_error(
    record: &mut Record,
    node: NodeId,
    mark: Glyph,
    better: &[Turn],
) -> Option<NodeId> {
    let glyphs = &mut record.note_mut(node).glyphs;
    if !glyphs.iter().any(|glyph| glyph.to_string().starts_with(['!', '?'])) {
        glyphs.push(mark);
    }
    let (parent, &first) = record.parent(node).zip(better.first())?;
    let is_new = record.children(parent).iter().all(|&child| record.turn(child) != Some(first));
    is_new.then(|| record.push_line(parent, &better[..better.len().min(VARIATION_TURNS)]))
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
    let score = score_text(assessment.score, position.side_to_move());
    let mut record = Record::new(&game);
    record.note_mut(NodeId::ROOT).comment = joined([score, exact_values(assessment)]);
    record
}

/// Such as `tables: c2-c3 win, d2-c3 draw`, best first; empty if they know no turn.
fn exact_values(assessment: &Assessment) -> String {
    let mut values = assessment.values.clone();
    values.sort_by_cached_key(|(turn, value)| {
        (Reverse(Score::from_word(value.word())), turn.to_string())
    });
    let listed: Vec<String> =
        values.iter().map(|(turn, value)| format!("{turn} {}", value.word())).collect();
    if listed.is_empty() { String::new() } else { format!("tables: {}", listed.join(", ")) }
}

fn joined<const N: usize>(remarks: [String; N]) -> String {
    remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join("; ")
}
