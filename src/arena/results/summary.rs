//! What the statistics need to know of one finished game.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::arena::forfeit::ForfeitKind;
use crate::arena::referee::{ADJUDICATION, BOOK_COMMENT};
use crate::notation::pgn::{GameResult, Record, one_line};
use crate::rules::{Position, RuleSet, Side};

/// Games are counted together only if they have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Category {
    RuleSet(RuleSet),
    /// A game's turns are often legal under several rule sets, so a guess tells only the board.
    Unstated {
        points: usize,
    },
}

pub(super) struct GameSummary {
    pub category: Category,
    /// White's, then Black's.
    pub names: [String; 2],
    /// In half-points.
    pub white_points: u8,
    pub start: Position,
    pub turns: u64,
    /// The same for two games in which the same players played the same turns from the same position.
    pub hash: u64,
    pub forfeit: Option<ForfeitKind>,
    pub ending: String,
}

impl GameSummary {
    /// `None` for a game without a result.
    pub fn of(record: &Record, is_rule_set_known: bool) -> Option<GameSummary> {
        let white_points = match record.result {
            GameResult::Win(Side::White) => 2,
            GameResult::Draw => 1,
            GameResult::Win(Side::Black) => 0,
            GameResult::Unknown => return None,
        };
        let names = ["White", "Black"].map(|side| one_line(record.tag(side).unwrap_or("?")));
        let (game, forfeit) = (record.game(), ForfeitKind::of(record));
        let (start, variant) = (*game.start(), game.start().rule_set());
        let category = match is_rule_set_known {
            true => Category::RuleSet(variant),
            false => Category::Unstated { points: variant.points().count() },
        };
        // Two lines of a book may lead to one position.
        let is_book = |&node: &_| record.note(node).comment == BOOK_COMMENT;
        let book_turns = record.main_line().skip(1).take_while(is_book).count();
        let opening = game.earlier().get(book_turns).unwrap_or(game.position());
        let mut hasher = DefaultHasher::new();
        (category, &names, opening.state(), &game.turns()[book_turns..]).hash(&mut hasher);

        let by_rules = game.outcome().map(|outcome| outcome.ending.to_string());
        let is_adjudicated =
            record.tag("Termination").is_some_and(|how| how.eq_ignore_ascii_case(ADJUDICATION));
        let ending = forfeit.map(|kind| kind.name().to_owned()).or(by_rules);
        let ending = ending
            .unwrap_or_else(|| if is_adjudicated { ADJUDICATION } else { "other" }.to_owned());
        let (turns, hash) = (game.turns().len() as u64, hasher.finish());
        Some(GameSummary { category, names, white_points, start, turns, hash, forfeit, ending })
    }
}
