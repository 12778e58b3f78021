//! A game with its variations as the page holds it, and the way to and from PGN.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::hash::Hasher;

use anyhow::{Context, ensure};
use fnv::FnvHasher;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::wire::{self, Fault, ResultText, RuleSetText};
use crate::analysis::mark_error;
use crate::notation::pgn::{GameResult, Glyph, NodeId, Note, Reader, Record, is_derived};
use crate::rules::{Game, Position, RuleSet, Side, Variant};

/// In a game and all its variations.
pub const MAX_TURNS: usize = 20_000;
pub const MAX_PGN_BYTES: usize = 16 << 20;

/// Holds the [`BoardState`] of a saved game.
const STATE_TAG: &str = "BoardState";
const STATE_VERSION: u32 = 1;

/// A last comment with one of these words tells how the game ended.
const ENDING_WORDS: [&str; 5] = ["resign", "out of time", "on time", "forfeit", "agree"];

/// It is flat, so that no depth of variations is too much for JSON.
#[derive(Deserialize, Serialize)]
pub struct Tree {
    variant: RuleSetText,
    start: String,
    tags: Vec<(String, String)>,
    /// The root, and then each node after its parent.
    nodes: Vec<TreeNode>,
    /// Where the game stands. The turns after it were only tried.
    end: usize,
    /// What only the page understands, such as the levels and the clock.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct TreeNode {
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
    verdict: Option<ResultText>,
    /// The clock and the review.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// What a saved game has and PGN cannot say.
#[derive(Deserialize, Serialize)]
struct BoardState {
    version: u32,
    game: Map<String, Value>,
    /// Of the turns that `nodes` speak of, since a person may edit the file.
    checksum: String,
    nodes: Vec<NodeState>,
}

#[derive(Deserialize, Serialize)]
struct NodeState {
    /// Of a line that is no longer the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<ResultText>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Tree {
    /// The rule set, the first position, and a step for each node but the root.
    pub fn replay(&self) -> anyhow::Result<Value> {
        self.check()?;
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (place, node) in self.nodes.iter().enumerate().skip(1) {
            children[node.parent].push(place);
        }
        let mut game = Game::new(Position::from_fen(self.variant.0, &self.start)?);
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
        Ok(json!({ "ruleSet": wire::rule_set(self.variant.0), "start": start, "steps": steps }))
    }

    /// The PGN for others to read, with the review's marks and better lines.
    pub fn shared(&self) -> anyhow::Result<String> {
        let (mut record, ids) = self.to_record()?;
        for (place, (node, id)) in self.nodes.iter().zip(ids).enumerate() {
            if let Some((fault, parent)) = node.fault().zip(record.parent(id))
                && let Some(mark) = Glyph::parse(&fault.mark)
            {
                let texts = fault.better.iter().map(String::as_str);
                let better = wire::legal_line(*record.position(parent), texts).collect::<Vec<_>>();
                mark_error(&mut record, id, mark, &better);
            }
            if let Some(verdict) = node.verdict.as_ref().filter(|_| place != self.end) {
                let comment = &mut record.note_mut(id).comment;
                comment.push_str(if comment.is_empty() { "" } else { "; " });
                comment.push_str(verdict.reason(self.variant.0).trim_end_matches([':', ' ']));
            }
        }
        Ok(record.to_string())
    }

    /// The PGN from which [`read_pgn`] gives all of this tree back, and its [`summary`].
    pub fn saved(self) -> anyhow::Result<Value> {
        let ((mut record, _), checksum) = (self.to_record()?, self.checksum());
        let state_of = |(place, node): (usize, TreeNode)| NodeState {
            verdict: node.verdict.filter(|_| place != self.end),
            rest: node.rest,
        };
        let mut nodes: Vec<_> = self.nodes.into_iter().enumerate().map(state_of).collect();
        while nodes.pop_if(|node| node.verdict.is_none() && node.rest.is_empty()).is_some() {}
        let state = BoardState { version: STATE_VERSION, game: self.rest, checksum, nodes };
        record.set_tag(STATE_TAG, serde_json::to_string(&state)?);
        let text = record.to_string();
        // Reading it back also makes sure that a sound file is never replaced by one that is not.
        Ok(json!({ "summary": summary(&text)?, "text": text }))
    }

    /// Also gives each node's place in the record. PGN has no turns after a game's end, so they
    /// become a variation that repeats its last turn.
    fn to_record(&self) -> anyhow::Result<(Record, Vec<NodeId>)> {
        self.check()?;
        let mut record = Record::new(&Game::new(Position::from_fen(self.variant.0, &self.start)?));
        for (name, _) in &self.tags {
            let is_free = !is_derived(name) && !name.eq_ignore_ascii_case(STATE_TAG);
            ensure!(is_free, "the tag {name} follows from the game, and cannot be set");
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
                record.set_tag("Reason", verdict.reason(self.variant.0));
            }
        }
        Ok((record, ids))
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
            nodes.push(TreeNode {
                parent: record.parent(id).map_or(0, |parent| places[&parent]),
                turn: record.turn(id).map(|turn| turn.to_string()).unwrap_or_default(),
                preface: comment_before,
                comment,
                glyphs: glyphs.iter().map(Glyph::to_string).collect(),
                verdict: if id == last { verdict_of(record, last) } else { None },
                rest: Map::new(),
            });
        }
        let (start, end, mut tags) =
            (record.position(NodeId::ROOT), places[&last], record.tags.clone());
        // The verdict holds the reason now, and it must not outlive a change of the result.
        tags.retain(|(name, _)| {
            nodes[end].verdict.is_none() || !name.eq_ignore_ascii_case("Reason")
        });
        tags.retain(|(name, _)| !name.eq_ignore_ascii_case(STATE_TAG));
        let (variant, start) = (RuleSetText(start.rule_set()), start.to_string());
        let mut tree = Tree { variant, start, tags, nodes, end, rest: Map::new() };
        if let Some(state) = BoardState::of(record) {
            tree.restore(state);
        }
        tree
    }

    fn restore(&mut self, state: BoardState) {
        self.rest = state.game;
        // The writer has filled in the tags that PGN demands.
        self.tags.retain(|(_, value)| !matches!(value.as_str(), "?" | "????.??.??"));
        if state.checksum == self.checksum() {
            for (node, NodeState { verdict, rest }) in self.nodes.iter_mut().zip(state.nodes) {
                (node.verdict, node.rest) = (node.verdict.take().or(verdict), rest);
            }
        }
    }

    fn checksum(&self) -> String {
        let turns = self.nodes.iter().map(|node| format!("{} {} ", node.parent, node.turn));
        revision(&turns.collect::<String>())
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

impl BoardState {
    fn of(record: &Record) -> Option<BoardState> {
        let state: BoardState = serde_json::from_str(record.tag(STATE_TAG)?).ok()?;
        (state.version == STATE_VERSION).then_some(state)
    }
}

impl TreeNode {
    fn fault(&self) -> Option<Fault> {
        Fault::deserialize(self.rest.get("fault")?).ok()
    }

    fn note(&self) -> Note {
        let glyphs = self.glyphs.iter().filter_map(|text| Glyph::parse(text)).collect();
        Note { comment_before: self.preface.clone(), glyphs, comment: self.comment.clone() }
    }
}

/// The result on record, unless the board shows it, with the reason that the record gives.
fn verdict_of(record: &Record, last: NodeId) -> Option<ResultText> {
    let winner = match record.result {
        GameResult::Win(side) => Some(side),
        GameResult::Draw => None,
        GameResult::Unknown => return None,
    };
    if record.game().outcome().is_some_and(|outcome| outcome.winner == winner) {
        return None;
    }
    let rule_set = record.position(last).rule_set();
    let tells_the_end = |remark: &&str| {
        remark.starts_with(&ResultText::heading(rule_set, winner))
            || ENDING_WORDS.iter().any(|word| remark.to_lowercase().contains(word))
    };
    let reason = (record.tag("Reason"))
        .or_else(|| record.note(last).comment.split("; ").find(tells_the_end))
        .or_else(|| record.tag("Termination").filter(|how| !how.eq_ignore_ascii_case("normal")));
    Some(ResultText::new(rule_set, winner, reason.unwrap_or_default()))
}

fn games_of(text: &str, likeliest: RuleSet) -> anyhow::Result<Reader<&[u8]>> {
    ensure!(text.len() <= MAX_PGN_BYTES, "a PGN may have {MAX_PGN_BYTES} bytes at most");
    Ok(Reader::new(text.as_bytes(), likeliest))
}

/// Tells one text of a saved file from another.
pub fn revision(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    format!("{:016x}", hasher.finish())
}

/// A saved file as the list of the user's games shows it. Only one with a single game gets a
/// revision, so the page neither writes over nor deletes any other.
pub fn summary(text: &str) -> anyhow::Result<Value> {
    let mut games = games_of(text, Variant::default().into())?;
    let first = games.next().context("it holds no game")?;
    if games.next().is_some() {
        return Ok(json!({ "detail": "Several games" }));
    }
    let record = first?;
    let is_study = BoardState::of(&record)
        .is_some_and(|state| state.game.get("isStudy") == Some(&true.into()));
    let rule_set = record.position(NodeId::ROOT).rule_set();
    let result = match record.result {
        GameResult::Win(side) => format!(", {}", wire::victory(rule_set, side)),
        GameResult::Draw => ", Draw".to_owned(),
        GameResult::Unknown => String::new(),
    };
    Ok(json!({
        "title": if is_study { "A study".to_owned() } else { players(&record) },
        "detail": format!("{rule_set}, {}{result}", length(&record)),
        "revision": revision(text),
    }))
}

/// Each game of a PGN, with a line to choose it by. One that cannot be read keeps its own text.
pub fn list_pgn(text: &str, likeliest: RuleSet) -> anyhow::Result<Value> {
    let (mut games, mut listed) = (games_of(text, likeliest)?, Vec::new());
    let lines = LazyCell::new(|| text.replace("\r\n", "\n"));
    let lines = LazyCell::new(|| lines.split(['\n', '\r']).collect::<Vec<_>>());
    while let Some(record) = games.next() {
        listed.push(match record {
            Ok(record) => {
                let length = length(&record);
                let facts = ["Event", "Round", "Date"].map(|name| known_tag(&record, name));
                let facts: Vec<_> = facts.into_iter().flatten().chain([length.as_str()]).collect();
                json!({
                    "title": format!("{}, {}", players(&record), record.result),
                    "detail": facts.join(", "),
                    "text": record.to_string(),
                    "warnings": games.warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
                })
            }
            Err(error) => {
                let own = games.first_line().max(1) as usize - 1..games.last_line() as usize;
                let text = lines.get(own).unwrap_or_default().join("\n") + "\n\n";
                let (title, detail) = ("Cannot be read", error.to_string());
                json!({ "title": title, "detail": detail, "text": text, "isDamaged": true })
            }
        });
    }
    Ok(listed.into())
}

/// The first game of a PGN.
pub fn read_pgn(text: &str) -> anyhow::Result<Value> {
    let mut games = games_of(text, Variant::default().into())?;
    let tree = Tree::of(&games.next().context("the PGN holds no game")??);
    tree.check()?;
    Ok(json!(tree))
}

fn known_tag<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.tag(name).filter(|value| !value.trim_matches(['?', '.']).is_empty())
}

fn players(record: &Record) -> String {
    let rule_set = record.position(NodeId::ROOT).rule_set();
    let player = |side: Side| known_tag(record, &side.to_string()).map(str::to_owned);
    Side::BOTH.map(|side| player(side).unwrap_or_else(|| rule_set.side_title(side))).join(" – ")
}

fn length(record: &Record) -> String {
    match record.main_line().count() - 1 {
        1 => "1 turn".to_owned(),
        turns => format!("{turns} turns"),
    }
}
