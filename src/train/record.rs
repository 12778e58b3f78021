//! A game of self-play with its labels, and its bytes.

use crate::board::{Bitboard, Site};
use crate::rules::{Move, Position, RuleSet, Side, Turn};
use crate::tablebase::Value;

const VALUES: [Option<Value>; 4] = [None, Some(Value::Loss), Some(Value::Draw), Some(Value::Win)];
const WINNERS: [Option<Side>; 3] = [None, Some(Side::White), Some(Side::Black)];
/// The flags of a turn, above the two bits of its exact value.
const SCORED: u8 = 4;
const HUFFS: u8 = 8;
const CAPTURES: u8 = 16;
const BREAKS: u8 = 32;

/// A position, what is known of it for the side to move, and the turn that was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub position: Position,
    /// The search's. A lone turn is played without one.
    pub score: Option<i16>,
    pub exact: Option<Value>,
    pub turn: Turn,
    /// Whether what follows says nothing of the position: the turn is random, or the game cut off.
    pub is_break: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// Among the games of all shards, from 0.
    pub(super) number: u32,
    pub winner: Option<Side>,
    /// Never empty.
    pub moments: Vec<Moment>,
}

impl Record {
    /// 1, 0 or -1.
    pub(super) fn result_for(&self, side: Side) -> i32 {
        self.winner.map_or(0, |winner| if winner == side { 1 } else { -1 })
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let fen = self.moments[0].position.to_string();
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend([self.winner.map_or(0, |side| 1 + side as u8), fen.len() as u8]);
        bytes.extend(fen.bytes());
        for &Moment { score, exact, turn, is_break, .. } in &self.moments {
            let flags = exact.map_or(0, |value| 1 + value as u8)
                + SCORED * u8::from(score.is_some())
                + BREAKS * u8::from(is_break)
                + HUFFS * u8::from(turn.huff().is_some())
                + CAPTURES * u8::from(turn.mv.captured.any());
            bytes.extend([flags, turn.mv.from.index() as u8, turn.mv.to.index() as u8]);
            bytes.extend(score.into_iter().flat_map(i16::to_le_bytes));
            bytes.extend(turn.mv.huff().map(|man| man.index() as u8));
            if turn.mv.captured.any() {
                bytes.extend(turn.mv.captured.0.to_le_bytes());
            }
        }
        bytes
    }

    /// `None` unless the bytes are a legal game.
    pub(super) fn decode(variant: RuleSet, mut bytes: &[u8]) -> Option<Record> {
        let input = &mut bytes;
        let number = u32::from_le_bytes(take(input)?);
        let [winner, fen_length] = take(input)?.map(usize::from);
        let fen = str::from_utf8(input.split_off(..fen_length)?).ok()?;
        let (mut position, mut moments) = (variant.parse_fen(fen).ok()?, Vec::new());
        while moments.is_empty() || !input.is_empty() {
            let moment = decode_moment(position, input)?;
            position = position.after(moment.turn);
            moments.push(moment);
        }
        Some(Record { number, winner: *WINNERS.get(winner)?, moments })
    }
}

fn decode_moment(position: Position, input: &mut &[u8]) -> Option<Moment> {
    let point = |index: u8| Site::from_index(index.into());
    let [flags, from, to] = take(input)?;
    let score = if flags & SCORED != 0 { Some(i16::from_le_bytes(take(input)?)) } else { None };
    let huff = if flags & HUFFS != 0 { Some(point(u8::from_le_bytes(take(input)?))) } else { None };
    let captured = if flags & CAPTURES != 0 { u64::from_le_bytes(take(input)?) } else { 0 };
    let stays = from == to && captured == 0;
    let mv =
        if stays { Move::STAY } else { Move::capture(point(from), point(to), Bitboard(captured)) };
    let mv = mv.after_huffing(huff);
    let mut is_legal = false;
    position.state().for_each_turn(position.rules(), |legal| is_legal |= legal == mv);
    let turn = position.turn(mv);
    let (exact, is_break) = (VALUES[usize::from(flags % 4)], flags & BREAKS != 0);
    is_legal.then_some(Moment { position, score, exact, turn, is_break })
}

pub(super) fn take<const N: usize>(input: &mut &[u8]) -> Option<[u8; N]> {
    input.split_off(..N)?.try_into().ok()
}
