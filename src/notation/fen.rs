//! Positions as five fields: men, side to move, marks, quiet turns and move number.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::Excerpt;
use super::turn::as_typed;
use crate::board::{Board, Point};
use crate::rules::{MAX_IN_HAND, Mark, Position, RuleSet, Rules, Setup, SetupError, Side, Start};

/// Text that describes no valid position. `{}` names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(FenCause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum FenCause {
    #[error("it needs at least the men and the side to move")]
    TooFewFields,
    #[error("{0} follows the fifth field")]
    TooManyFields(Excerpt),
    #[error("{name} is played on {expected} ranks, not {found}")]
    RankCount { name: String, found: usize, expected: usize },
    #[error("rank {rank} has {found} points, not {expected}")]
    RankLength { rank: u8, found: usize, expected: usize },
    #[error("{0:?} in rank {1} is not w, b or a number of empty points")]
    Man(char, u8),
    #[error("men in hand are written as [20w] or [5w6b], up to {MAX_IN_HAND} a side, not {0}")]
    Hands(Excerpt),
    #[error("the side to move is w or b, not {0}")]
    Side(Excerpt),
    #[error("{0} is not a mark: write b4 for a huff or e3-d3 for a barred step")]
    Mark(Excerpt),
    #[error("the count of quiet turns is a whole number, not {0}")]
    QuietTurns(Excerpt),
    #[error("the move number is a whole number from 1, not {0}")]
    MoveNumber(Excerpt),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Position {
    /// Reads a FEN, in either letter case, or the word `startpos`, under a [`RuleSet`] or a
    /// [`Variant`](crate::Variant). The fields after the side to move may be left out.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let position = Position::from_fen(Variant::Forced, "4b/5/5/5/w4 b")?;
    /// assert_eq!(position.to_string(), "4b/5/5/5/w4 b - 0 1");
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn from_fen(rule_set: impl Into<RuleSet>, fen: &str) -> Result<Position, FenError> {
        let (rule_set, fen) = (rule_set.into(), as_typed(fen));
        if fen.trim().eq_ignore_ascii_case("startpos") {
            return Ok(Position::start(rule_set));
        }
        let setup = read_setup(rule_set.name(), rule_set.rules().board, &fen).map_err(FenError)?;
        setup.validate(rule_set).map_err(|error| FenError(error.into()))
    }
}

/// Reads a FEN for a rule set that is still being made, and adds what that says of its rules.
pub(super) fn read_start(name: &str, rules: Rules, fen: &str) -> Result<(Rules, Start), FenError> {
    let setup = read_setup(name, rules.board, fen).map_err(FenError)?;
    let rules = Rules { hands: setup.in_hand != [0; 2], ..rules };
    let start = setup.start(name, rules).map_err(|error| FenError(error.into()))?;
    Ok((rules.starting_with(&start.state), start))
}

fn read_setup(name: &str, board: Board, fen: &str) -> Result<Setup, FenCause> {
    let mut fields = fen.split_whitespace();
    let (Some(men), Some(side)) = (fields.next(), fields.next()) else {
        return Err(FenCause::TooFewFields);
    };
    let (men, hands) = men.split_at(men.find('[').unwrap_or(men.len()));
    let men = read_men(name, board, men)?;
    let in_hand = read_hands(hands).ok_or_else(|| FenCause::Hands(Excerpt::of(hands)))?;
    let side_to_move = match side {
        "w" | "W" => Side::White,
        "b" | "B" => Side::Black,
        _ => return Err(FenCause::Side(Excerpt::of(side))),
    };
    let marks = match fields.next() {
        None | Some("-") => Vec::new(),
        Some(marks) => marks.split(',').map(read_mark).collect::<Result<_, _>>()?,
    };
    let quiet_turns = read_number(fields.next(), 0).map_err(FenCause::QuietTurns)?;
    let move_number = read_number(fields.next(), 1).map_err(FenCause::MoveNumber)?;
    if let Some(extra) = fields.next() {
        return Err(FenCause::TooManyFields(Excerpt::of(extra)));
    }
    Ok(Setup { men, in_hand, side_to_move, marks, quiet_turns, move_number })
}

/// The points of each rank that has any, from the top and from the left.
fn ranks(board: Board) -> Vec<Vec<Point>> {
    let ranks = (0..=board.height()).rev().map(|height| board.at_height(height) & board.sites());
    ranks.filter(|rank| rank.any()).map(|rank| board.points(rank).collect()).collect()
}

fn read_men(name: &str, board: Board, text: &str) -> Result<BTreeMap<Point, Side>, FenCause> {
    let (ranks, found) = (ranks(board), text.split('/').count());
    if found != ranks.len() {
        return Err(FenCause::RankCount { name: name.to_owned(), found, expected: ranks.len() });
    }
    let mut men = BTreeMap::new();
    for (points, row) in ranks.iter().zip(text.split('/')) {
        let (rank, mut found) = (points[0].rank() + 1, 0);
        for symbol in row.chars() {
            let side = match symbol {
                'w' | 'W' => Side::White,
                'b' | 'B' => Side::Black,
                '1'..='9' => {
                    found += symbol as usize - '0' as usize;
                    continue;
                }
                _ => return Err(FenCause::Man(symbol, rank)),
            };
            men.extend(points.get(found).map(|&point| (point, side)));
            found += 1;
        }
        if found != points.len() {
            return Err(FenCause::RankLength { rank, found, expected: points.len() });
        }
    }
    Ok(men)
}

/// In either order, each side at most once.
fn read_hands(text: &str) -> Option<[u32; 2]> {
    let mut hands = [None; 2];
    let inside = if text.is_empty() { text } else { text.strip_prefix('[')?.strip_suffix(']')? };
    for hand in inside.to_ascii_lowercase().split_inclusive(|symbol: char| !symbol.is_ascii_digit())
    {
        let side = Side::BOTH.into_iter().find(|&side| hand.ends_with(letter(side)))?;
        let count = hand[..hand.len() - 1].parse().ok().filter(|&count| count <= MAX_IN_HAND)?;
        if hands[side as usize].replace(count).is_some() {
            return None;
        }
    }
    Some(hands.map(Option::unwrap_or_default))
}

fn read_mark(text: &str) -> Result<Mark, FenCause> {
    let mark = match text.split_once('-') {
        None => text.parse().map(Mark::Huff),
        Some((man, target)) => man.parse().and_then(|man| Ok(Mark::Bar(man, target.parse()?))),
    };
    mark.map_err(|_| FenCause::Mark(Excerpt::of(text)))
}

/// A field that defaults to its least value.
fn read_number(field: Option<&str>, least: u32) -> Result<u32, Excerpt> {
    let Some(text) = field else { return Ok(least) };
    text.parse().ok().filter(|&number| number >= least).ok_or_else(|| Excerpt::of(text))
}

/// `{}` writes the FEN of a set-up, valid or not.
pub(crate) struct Fen<'a>(pub Board, pub &'a Setup);

impl fmt::Display for Fen<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fen(board, Setup { men, in_hand, side_to_move, marks, quiet_turns, move_number }) =
            *self;
        for (index, points) in ranks(board).iter().enumerate() {
            f.write_str(if index > 0 { "/" } else { "" })?;
            let row: Vec<_> = points.iter().map(|point| men.get(point)).collect();
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()).flat_map(|run| run.chunks(9))
            {
                match run[0] {
                    Some(&side) => f.write_char(letter(side))?,
                    None => write!(f, "{}", run.len())?,
                }
            }
        }
        if *in_hand != [0; 2] {
            let hands = in_hand.iter().zip(Side::BOTH).filter(|&(&count, _)| count > 0);
            let hands: String =
                hands.map(|(count, side)| format!("{count}{}", letter(side))).collect();
            write!(f, "[{hands}]")?;
        }
        write!(f, " {}{}", letter(*side_to_move), if marks.is_empty() { " -" } else { "" })?;
        for (index, mark) in marks.iter().enumerate() {
            f.write_char(if index == 0 { ' ' } else { ',' })?;
            match mark {
                Mark::Huff(man) => write!(f, "{man}")?,
                Mark::Bar(man, target) => write!(f, "{man}-{target}")?,
            }
        }
        write!(f, " {quiet_turns} {move_number}")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fen(self.rules().board, &self.setup()).fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.rule_set())
    }
}

pub(super) fn letter(side: Side) -> char {
    match side {
        Side::White => 'w',
        Side::Black => 'b',
    }
}
