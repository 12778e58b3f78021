//! Positions as five fields: men, side to move, marks, quiet turns and move number.

use std::fmt::{self, Write};

use super::Excerpt;
use super::turn::take_point;
use crate::board::{Bitboard, Point};
use crate::rules::{Mark, Position, Setup, SetupError, Side, Variant};

/// Text that describes no valid position. `{}` names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("it needs at least the men and the side to move")]
    TooFewFields,
    #[error("{0} follows the fifth field")]
    TooManyFields(Excerpt),
    #[error("{variant} is played on {} ranks, not {found}", variant.board_size())]
    RankCount { variant: Variant, found: usize },
    #[error("rank {rank} has {found} points, not {expected}")]
    RankLength { rank: u8, found: usize, expected: u8 },
    #[error("{0:?} in rank {1} is not w, b or a number of empty points")]
    Man(char, u8),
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
    /// Reads a FEN, in either letter case. The fields after the side to move may be left out.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let position = Position::from_fen(Variant::Forced, "4b/5/5/5/w4 b")?;
    /// assert_eq!(position.to_string(), "4b/5/5/5/w4 b - 0 1");
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn from_fen(variant: Variant, fen: &str) -> Result<Position, FenError> {
        read_position(variant, fen).map_err(FenError)
    }
}

fn read_position(variant: Variant, fen: &str) -> Result<Position, Cause> {
    let mut fields = fen.split_whitespace();
    let (Some(men), Some(side)) = (fields.next(), fields.next()) else {
        return Err(Cause::TooFewFields);
    };
    let (white, black) = read_men(variant, men)?;
    let side_to_move = match side {
        "w" | "W" => Side::White,
        "b" | "B" => Side::Black,
        _ => return Err(Cause::Side(Excerpt::of(side))),
    };
    let marks = match fields.next() {
        None | Some("-") => Vec::new(),
        Some(marks) => marks.split(',').map(read_mark).collect::<Result<_, _>>()?,
    };
    let quiet_turns = read_number(fields.next(), 0).map_err(Cause::QuietTurns)?;
    let move_number = read_number(fields.next(), 1).map_err(Cause::MoveNumber)?;
    if let Some(extra) = fields.next() {
        return Err(Cause::TooManyFields(Excerpt::of(extra)));
    }
    Ok(Setup { variant, white, black, side_to_move, marks, quiet_turns, move_number }.validate()?)
}

fn read_men(variant: Variant, text: &str) -> Result<(Bitboard, Bitboard), Cause> {
    let size = variant.board_size();
    let found = text.split('/').count();
    if found != usize::from(size) {
        return Err(Cause::RankCount { variant, found });
    }
    let (mut white, mut black) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for (rank, row) in (0..size).rev().zip(text.split('/')) {
        let mut file = 0;
        for symbol in row.chars() {
            let men = match symbol {
                'w' | 'W' => &mut white,
                'b' | 'B' => &mut black,
                '1'..='9' => {
                    file += symbol as usize - '0' as usize;
                    continue;
                }
                _ => return Err(Cause::Man(symbol, rank + 1)),
            };
            if let Some(point) = u8::try_from(file).ok().and_then(|file| Point::new(file, rank)) {
                *men |= Bitboard::of(point);
            }
            file += 1;
        }
        if file != usize::from(size) {
            return Err(Cause::RankLength { rank: rank + 1, found: file, expected: size });
        }
    }
    Ok((white, black))
}

fn read_mark(text: &str) -> Result<Mark, Cause> {
    let whole_point = |name: &str| {
        let mut rest = name.as_bytes();
        take_point(&mut rest).filter(|_| rest.is_empty())
    };
    let mark = match text.split_once('-') {
        None => whole_point(text).map(Mark::Huff),
        Some((man, target)) => {
            whole_point(man).zip(whole_point(target)).map(|(man, target)| Mark::Bar(man, target))
        }
    };
    mark.ok_or_else(|| Cause::Mark(Excerpt::of(text)))
}

/// A field that defaults to its least value.
fn read_number(field: Option<&str>, least: u32) -> Result<u32, Excerpt> {
    let Some(text) = field else { return Ok(least) };
    text.parse().ok().filter(|&number| number >= least).ok_or_else(|| Excerpt::of(text))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.variant().board_size();
        for rank in (0..size).rev() {
            let row: Vec<_> =
                (0..size).map(|file| Point::new(file, rank).and_then(|p| self.man_at(p))).collect();
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                match run[0] {
                    Some(side) => f.write_char(letter(side))?,
                    None => write!(f, "{}", run.len())?,
                }
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        f.write_char(letter(self.side_to_move()))?;
        let marks = self.setup().marks;
        if marks.is_empty() {
            f.write_str(" -")?;
        }
        for (index, mark) in marks.into_iter().enumerate() {
            f.write_char(if index == 0 { ' ' } else { ',' })?;
            match mark {
                Mark::Huff(man) => write!(f, "{man}")?,
                Mark::Bar(man, target) => write!(f, "{man}-{target}")?,
            }
        }
        write!(f, " {} {}", self.quiet_turns(), self.move_number())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.variant())
    }
}

pub(super) fn letter(side: Side) -> char {
    match side {
        Side::White => 'w',
        Side::Black => 'b',
    }
}
