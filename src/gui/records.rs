//! A game with its variations as the page holds it, and the way to and from PGN.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::rule_book;
use super::wire::{self, RuleSetText, Verdict};
use crate::notation::pgn::{GameResult, Glyph, NodeId, Note, Reader, Record, is_derived};
use crate::rules::{Game, RuleSet};

/// In a game and all its variations.
pub const MAX_TURNS: usize = 20_000;
pub const MAX_PGN_BYTES: usize = 512 << 10;

/// A last comment with one of these words tells how the game ended.
const ENDING_WORDS: [&str; 5] = ["resign", "out of time", "on time", "forfeit", "agree"];

/// It is flat, so that no depth of variations is too much for JSON.
#[derive(Deserialize, Serialize)]
pub struct Tree {
    variant: RuleSetText,
    start: String,
    tags: Vec<(String, String)>,
    /// The root, and then each node after its parent.
    nodes: Vec<Node>,
    /// Where the game stands. The turns after it were only tried.
    end: usize,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Node {
    parent: usize,
    turn: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    preface: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<String>,
    /// An end that is not on the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
}

impl Tree {
    /// The rule set, the first position, and a step for each node but the root.
    pub fn replay(&self) -> anyhow::Result<Value> {
        self.check()?;
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().skip(1) {
            children[node.parent].push(place);
        }
        let mut game = Game::new(self.variant.0.parse_fen(&self.start)?);
        let (start, mut steps) = (wire::position(&game), vec![Value::Null; self.nodes.len() - 1]);
        // One game goes down each line and back, since a result depends on the way to it.
        let mut lines = vec![children[0].iter()];
        while let Some(choices) = lines.last_mut() {
            if let Some(&place) = choices.next() {
                steps[place - 1] = wire::step(&mut game, &self.nodes[place].turn)?;
                lines.push(children[place].iter());
            } else {
                lines.pop();
                game.undo();
            }
        }
        Ok(
            json!({ "ruleSet": rule_book::describe(self.variant.0), "start": start, "steps": steps }),
        )
    }

    /// PGN has no turns after a game's end, so they become a variation that repeats its last turn.
    pub fn to_record(&self) -> anyhow::Result<Record> {
        self.check()?;
        let mut record = Record::new(&Game::new(self.variant.0.parse_fen(&self.start)?));
        for (name, _) in &self.tags {
            ensure!(!is_derived(name), "the tag {name} follows from the game, and cannot be set");
        }
        record.tags.clone_from(&self.tags);
        record.is_unplayed = self.end == 0;
        *record.note_mut(NodeId::ROOT) = self.nodes[0].note();
        let (mut ids, mut repeat) = (vec![NodeId::ROOT], None);
        for node in &self.nodes[1..] {
            let mut parent = ids[node.parent];
            if let Some((before, turn)) = record.parent(parent).zip(record.turn(parent))
                && node.parent == self.end
            {
                parent = *repeat.get_or_insert_with(|| record.push(before, turn));
            }
            let id = record.push(parent, record.position(parent).parse_turn(&node.turn)?);
            *record.note_mut(id) = node.note();
            ids.push(id);
        }
        record.result = Record::new(&record.game()).result;
        if let Some(verdict) = &self.nodes[self.end].verdict {
            record.result = verdict.result();
            if !verdict.cause.is_empty() {
                record.set_tag("Reason", verdict.reason());
            }
        }
        Ok(record)
    }

    /// Undoes what [`Tree::to_record`] does with the turns after the end.
    fn of(record: &Record) -> Tree {
        let last = record.main_line().last().unwrap_or(NodeId::ROOT);
        let origin = |id| (record.parent(id), record.turn(id));
        let (mut nodes, mut places) = (Vec::new(), HashMap::new());
        for id in record.nodes() {
            if id != last && origin(id) == origin(last) && *record.note(id) == Note::default() {
                places.insert(id, places[&last]);
                continue;
            }
            places.insert(id, nodes.len());
            let Note { comment_before, glyphs, comment } = record.note(id).clone();
            nodes.push(Node {
                parent: record.parent(id).map_or(0, |parent| places[&parent]),
                turn: record.turn(id).map(|turn| turn.to_string()).unwrap_or_default(),
                preface: comment_before,
                comment,
                glyphs: glyphs.iter().map(Glyph::to_string).collect(),
                verdict: if id == last { verdict_of(record, last) } else { None },
            });
        }
        let (start, end, mut tags) =
            (record.position(NodeId::ROOT), places[&last], record.tags.clone());
        // The verdict holds the reason now, and it must not outlive a change of the result.
        tags.retain(|(name, _)| {
            nodes[end].verdict.is_none() || !name.eq_ignore_ascii_case("Reason")
        });
        Tree { variant: RuleSetText(start.rule_set()), start: start.to_string(), tags, nodes, end }
    }

    fn check(&self) -> anyhow::Result<()> {
        let fits = self.nodes.len() <= MAX_TURNS + 1;
        ensure!(fits, "a game and its variations may have {MAX_TURNS} turns at most");
        let mut turns = self.nodes.iter().enumerate().skip(1);
        let is_tree = turns.all(|(place, node)| node.parent < place) && self.end < self.nodes.len();
        ensure!(is_tree, "its turns are out of order");
        Ok(())
    }
}

impl Node {
    fn note(&self) -> Note {
        let glyphs = self.glyphs.iter().filter_map(|text| Glyph::parse(text)).collect();
        Note { comment_before: self.preface.clone(), glyphs, comment: self.comment.clone() }
    }
}

/// The result on record, unless the board shows it, with the reason that the record gives.
fn verdict_of(record: &Record, last: NodeId) -> Option<Verdict> {
    let winner = match record.result {
        GameResult::Win(side) => Some(side),
        GameResult::Draw => None,
        GameResult::Unknown => return None,
    };
    if record.game().outcome().is_some_and(|outcome| outcome.winner == winner) {
        return None;
    }
    let tells_the_end = |remark: &&str| {
        remark.starts_with(&Verdict::heading(winner))
            || ENDING_WORDS.iter().any(|word| remark.to_lowercase().contains(word))
    };
    let reason = (record.tag("Reason"))
        .or_else(|| record.note(last).comment.split("; ").find(tells_the_end))
        .or_else(|| record.tag("Termination").filter(|how| !how.eq_ignore_ascii_case("normal")));
    Some(Verdict::new(winner, reason.unwrap_or_default()))
}

fn games_of(text: &str, likeliest: RuleSet) -> anyhow::Result<Reader<&[u8]>> {
    ensure!(text.len() <= MAX_PGN_BYTES, "a PGN may have {MAX_PGN_BYTES} bytes at most");
    Ok(Reader::new(text.as_bytes(), likeliest))
}

/// A line for each game, to choose by.
pub fn list_pgn(text: &str, likeliest: RuleSet) -> anyhow::Result<Value> {
    let listed = games_of(text, likeliest)?.map(|record| match record {
        Ok(record) => {
            let known =
                |tag| record.tag(tag).filter(|value| !value.trim_matches(['?', '.']).is_empty());
            let [white, black] = ["White", "Black"].map(|side| known(side).unwrap_or(side));
            let length = format!("{} turns", record.main_line().count() - 1);
            let facts = [known("Event"), known("Round"), known("Date"), Some(&length)];
            let detail = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
            json!({ "title": format!("{white} – {black}, {}", record.result), "detail": detail })
        }
        Err(error) => json!({ "title": "Cannot be read", "detail": error.to_string() }),
    });
    Ok(listed.collect())
}

pub fn read_pgn(text: &str, likeliest: RuleSet, index: usize) -> anyhow::Result<Value> {
    let mut games = games_of(text, likeliest)?;
    let tree = Tree::of(&games.nth(index).context("the PGN holds no game")??);
    tree.check()?;
    let warnings: Vec<String> = games.warnings().iter().map(ToString::to_string).collect();
    Ok(json!({ "record": tree, "warnings": warnings }))
}
