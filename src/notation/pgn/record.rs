//! A game as a tree of turns, with its marks, comments and result.

use std::{fmt, iter};

use crate::rules::{Game, IllegalTurn, Position, Side, Turn};

/// One game with all that PGN says about it, as a tree. `{}` writes it, ending in a blank line.
///
/// The root is the first position, and every other node is a turn. A node's first child continues
/// its line, and the others begin variations. Only a game of no turns, such as `(1. c2-c3) *`, has
/// variations alone.
///
/// ```
/// use alquerque_engine::pgn::{NodeId, Record};
/// use alquerque_engine::{Game, Position, Variant};
///
/// let start = Position::start(Variant::Forced);
/// let mut record = Record::new(&Game::new(start));
/// record.set_tag("Event", "Lesson");
/// let usual = record.add(NodeId::ROOT, start.parse_turn("c2-c3")?)?;
/// let other = record.add(NodeId::ROOT, start.parse_turn("b2-c3")?)?;
/// record.note_mut(other).comment = "rarer".to_owned();
/// assert!(record.to_string().contains("1. c2-c3 (1. b2-c3 {rarer}) *"));
///
/// record.promote(other);
/// assert!(record.main_line().eq([NodeId::ROOT, other]));
/// assert_eq!(record.game().position(), record.position(other));
/// record.remove(usual);
/// assert_eq!(record.nodes().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    /// Names and values, in order; a name may come twice. `Result`, `Variant`, `VariantRules`,
    /// `SetUp` and `FEN` are not kept here, and are written from the rest of the record.
    pub tags: Vec<(String, String)>,
    /// The result of the main line.
    pub result: GameResult,
    /// Flat, so that no depth of variations can overflow the stack.
    nodes: Vec<RecordNode>,
    /// Whether the root's children are all variations, as in `(1. c2-c3) *`.
    pub(crate) is_unplayed: bool,
}

/// A place in one [`Record`]. Another record may panic on it, as a slice does on a bad index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

impl NodeId {
    /// The position in which the game begins.
    pub const ROOT: NodeId = NodeId(0);
}

#[derive(Clone, Debug)]
struct RecordNode {
    /// The parent and the turn from it.
    origin: Option<(NodeId, Turn)>,
    position: Position,
    children: Vec<NodeId>,
    note: Note,
}

/// What is said about one turn. The root's comment comes before the whole game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The comment that leads up to the turn, at the head of a variation or after one.
    pub comment_before: String,
    /// The marks on the turn.
    pub glyphs: Vec<Glyph>,
    /// The comment that follows the turn.
    pub comment: String,
}

impl Record {
    /// A record without tags or notes, with the result that the rules give.
    pub fn new(game: &Game) -> Record {
        let result = game.outcome().map_or(GameResult::Unknown, |end| GameResult::of(end.winner));
        let position = *game.start();
        let root =
            RecordNode { origin: None, position, children: Vec::new(), note: Note::default() };
        let mut record = Record { tags: Vec::new(), result, nodes: vec![root], is_unplayed: false };
        record.push_line(NodeId::ROOT, game.turns());
        record
    }

    /// The value of the first tag of this name, in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let tag = self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        tag.map(|(_, value)| value.as_str())
    }

    /// Adds a tag or replaces its value.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
    }

    /// The main line as a game.
    pub fn game(&self) -> Game {
        self.game_of(self.main_line())
    }

    /// The game that leads to `node`.
    pub fn game_at(&self, node: NodeId) -> Game {
        let path: Vec<NodeId> = iter::successors(Some(node), |&at| self.parent(at)).collect();
        self.game_of(path.into_iter().rev())
    }

    /// The root, and each first child from there on.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(NodeId::ROOT), |&node| {
            self.children(node).first().copied().filter(|_| !self.is_unplayed)
        })
    }

    /// Every node, depth first from the root.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![NodeId::ROOT];
        iter::from_fn(move || {
            waiting.pop().inspect(|&node| waiting.extend(self.children(node).iter().rev()))
        })
    }

    /// The turns that follow `node`.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.0].children
    }

    /// The node before; `None` for the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.0].origin.map(|(parent, _)| parent)
    }

    /// The turn that leads to `node`; `None` for the root.
    pub fn turn(&self, node: NodeId) -> Option<Turn> {
        self.nodes[node.0].origin.map(|(_, turn)| turn)
    }

    /// The position after the node's turn.
    pub fn position(&self, node: NodeId) -> &Position {
        &self.nodes[node.0].position
    }

    /// The node's comments and marks.
    pub fn note(&self, node: NodeId) -> &Note {
        &self.nodes[node.0].note
    }

    /// The node's comments and marks, to change.
    pub fn note_mut(&mut self, node: NodeId) -> &mut Note {
        &mut self.nodes[node.0].note
    }

    /// Adds `turn` as the last child of `parent`, even if another child has the same turn.
    pub fn add(&mut self, parent: NodeId, turn: Turn) -> Result<NodeId, IllegalTurn> {
        self.position(parent).play(turn)?;
        Ok(self.push(parent, turn))
    }

    /// Makes `node` its parent's first child.
    pub fn promote(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.nodes[parent.0].children.sort_by_key(|&child| child != node);
            self.is_unplayed &= parent != NodeId::ROOT;
        }
    }

    /// Takes a turn, and all that follows it, out of the tree. Other nodes keep their ids.
    pub fn remove(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.nodes[parent.0].children.retain(|&child| child != node);
        }
    }

    /// Adds a turn that is known to be legal.
    pub(crate) fn push(&mut self, parent: NodeId, turn: Turn) -> NodeId {
        let (node, position) = (NodeId(self.nodes.len()), self.position(parent).after(turn));
        let origin = Some((parent, turn));
        self.nodes.push(RecordNode {
            origin,
            position,
            children: Vec::new(),
            note: Note::default(),
        });
        self.nodes[parent.0].children.push(node);
        node
    }

    /// Adds a line that is known to be legal, and returns its end.
    pub(crate) fn push_line(&mut self, parent: NodeId, turns: &[Turn]) -> NodeId {
        turns.iter().fold(parent, |node, &turn| self.push(node, turn))
    }

    fn game_of(&self, line: impl Iterator<Item = NodeId>) -> Game {
        let mut game = Game::new(*self.position(NodeId::ROOT));
        line.filter_map(|node| self.turn(node)).for_each(|turn| game.push(turn));
        game
    }
}

/// What stands between the two sides' points.
pub(super) const RESULT_DASHES: [char; 6] = ['-', ':', '–', '—', '−', '‑'];

/// The result on record, which may come from the clock or a resignation as well as the rules.
///
/// ```
/// use alquerque_engine::Side;
/// use alquerque_engine::pgn::GameResult;
///
/// assert_eq!(GameResult::Win(Side::Black).to_string(), "0-1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Side),
    /// `1/2-1/2`.
    Draw,
    /// `*`: the game goes on, or nobody knows how it ended.
    Unknown,
}

impl GameResult {
    /// The result of a finished game.
    pub(crate) fn of(winner: Option<Side>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }

    /// Reads the points of both sides, of which draughts players give two for a win. `0-0`, where
    /// neither side came, is no result.
    pub(super) fn parse(text: &str) -> Option<GameResult> {
        let halves = |points: &str| match points.trim() {
            "0" | "0.0" | "0,0" => Some(0),
            "1/2" | "½" | "0.5" | "0,5" => Some(1),
            "1" | "1.0" | "1,0" => Some(2),
            "2" => Some(4),
            _ => None,
        };
        let Some((white, black)) = text.split_once(RESULT_DASHES) else {
            let is_half = halves(text) == Some(1);
            return is_half
                .then_some(GameResult::Draw)
                .or((text == "*").then_some(GameResult::Unknown));
        };
        match (halves(white)?, halves(black)?) {
            (0, 0) => Some(GameResult::Unknown),
            (1, 1) | (2, 2) => Some(GameResult::Draw),
            (2.., 0) => Some(GameResult::Win(Side::White)),
            (0, 2..) => Some(GameResult::Win(Side::Black)),
            _ => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GameResult::Win(Side::White) => "1-0",
            GameResult::Win(Side::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::Unknown => "*",
        })
    }
}

/// An annotation mark, by its number in the PGN standard. `{}` writes its symbol or its number.
///
/// ```
/// use alquerque_engine::pgn::Glyph;
///
/// assert_eq!(Glyph::BLUNDER.to_string(), "??");
/// assert_eq!(Glyph(18).to_string(), "$18");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph(pub u8);

/// The symbols of the marks that judge a turn, from `$1`.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

impl Glyph {
    /// `!`
    pub const GOOD: Glyph = Glyph(1);
    /// `?`
    pub const MISTAKE: Glyph = Glyph(2);
    /// `!!`
    pub const BRILLIANT: Glyph = Glyph(3);
    /// `??`
    pub const BLUNDER: Glyph = Glyph(4);
    /// `!?`
    pub const INTERESTING: Glyph = Glyph(5);
    /// `?!`
    pub const DUBIOUS: Glyph = Glyph(6);

    /// The symbol, if this mark judges a turn and so may be joined to it.
    pub(crate) fn suffix(self) -> Option<&'static str> {
        SUFFIXES.get(usize::from(self.0).checked_sub(1)?).copied()
    }

    pub(crate) fn parse(text: &str) -> Option<Glyph> {
        if let Some(number) = text.strip_prefix('$') {
            return number.parse().ok().map(Glyph);
        }
        Some(Glyph(match text {
            "=" => 10,
            "∞" => 13,
            "+=" | "+/=" | "⩲" => 14,
            "=+" | "=/+" | "⩱" => 15,
            "+/-" | "±" => 16,
            "-/+" | "∓" => 17,
            "+-" => 18,
            "-+" => 19,
            _ => SUFFIXES.iter().position(|&suffix| suffix == text)? as u8 + 1,
        }))
    }
}

impl fmt::Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.suffix() {
            Some(suffix) => f.write_str(suffix),
            None => write!(f, "${}", self.0),
        }
    }
}
