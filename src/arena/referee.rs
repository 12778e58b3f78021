//! One game between two engines, with every turn and both clocks checked.

use std::fmt::Write;
use std::time::Duration;

use super::{Limit, Player};
use crate::notation::pgn::{GameResult, NodeId, Record};
use crate::protocol::Go;
use crate::protocol::client::{BestMove, Client, ClientError, ReportedScore};
use crate::rules::{Game, Side, Turn};

/// The comment on a turn of the opening.
pub(super) const BOOK_COMMENT: &str = "book";

/// The value of the `Termination` tag where the referee, and not the rules, ended a game.
pub(super) const ADJUDICATION: &str = "adjudication";

/// A player with a running engine.
pub(super) struct Participant<'a> {
    pub player: &'a Player,
    pub client: &'a mut Client,
}

/// How an engine lost off the board.
pub(super) struct Forfeit {
    pub side: Side,
    kind: ForfeitKind,
    /// Continues a sentence that begins with the side.
    reason: String,
    /// Whether somebody ended the engine's process on purpose.
    pub was_terminated: bool,
}

impl Forfeit {
    /// Says in one line what happened, where, and to whom. `record` has its tags.
    pub fn describe(&self, record: &Record) -> String {
        let tag = |name: &str| record.tag(name).unwrap_or_default();
        let (Forfeit { side, kind, reason, .. }, game) = (self, record.game());
        format!(
            "game {}, {} against {}: {side} {reason} ({}, after {} turns, in {})",
            tag("Round"),
            tag("White"),
            tag("Black"),
            kind.name(),
            game.turns().len(),
            game.position()
        )
    }

    fn new(side: Side, kind: ForfeitKind, reason: String) -> Forfeit {
        Forfeit { side, kind, reason, was_terminated: false }
    }

    fn of(side: Side, error: ClientError) -> Forfeit {
        let kind = match error {
            ClientError::Silent(_) => ForfeitKind::Hang,
            ClientError::Flood => ForfeitKind::Flood,
            _ => ForfeitKind::Crash,
        };
        Forfeit {
            was_terminated: error.is_termination(),
            ..Forfeit::new(side, kind, error.to_string())
        }
    }
}

/// Plays on from `opening`, White first. An engine that forfeits is in no state to be used again.
pub(super) fn play(
    opening: Game,
    mut participants: [Participant<'_>; 2],
    quiet_turn_limit: u32,
) -> (Record, Option<Forfeit>) {
    let mut record = Record::new(&Game::new(*opening.start()));
    let mut end = NodeId::ROOT;
    for &turn in opening.turns() {
        end = record.push(end, turn);
        record.note_mut(end).comment = BOOK_COMMENT.to_owned();
    }
    let forfeit = play_out(&mut record, end, &mut participants, quiet_turn_limit).err();
    if let Some(Forfeit { side, kind, reason, .. }) = &forfeit {
        record.result = GameResult::Win(side.opponent());
        record.set_tag("Termination", kind.name());
        record.set_tag("Reason", format_args!("{} wins: {side} {reason}", side.opponent()));
    }
    (record, forfeit)
}

fn play_out(
    record: &mut Record,
    mut end: NodeId,
    participants: &mut [Participant<'_>; 2],
    quiet_turn_limit: u32,
) -> Result<(), Forfeit> {
    for side in [Side::White, Side::Black] {
        participants[side as usize].client.new_game().map_err(|error| Forfeit::of(side, error))?;
    }
    let mut clocks =
        [GameClock::of(participants[0].player.limit), GameClock::of(participants[1].player.limit)];
    let mut game = record.game();
    let (winner, termination, reason) = loop {
        if let Some(outcome) = game.outcome() {
            break (outcome.winner, "normal", outcome.to_string());
        }
        if game.position().quiet_turns() >= quiet_turn_limit {
            let reason = format!("Draw: no man has left the board in {quiet_turn_limit} turns");
            break (None, ADJUDICATION, reason);
        }
        let participant = &mut participants[game.position().side_to_move() as usize];
        let (turn, reply) = take_turn(&game, participant, &mut clocks)?;
        game.push(turn);
        end = record.push(end, turn);
        record.note_mut(end).comment = comment(&reply);
    };
    record.result = GameResult::of(winner);
    record.set_tag("Termination", termination);
    record.set_tag("Reason", reason);
    Ok(())
}

/// Time granted and time used are kept apart, so that the margin is a debt and no gift each turn.
#[derive(Clone, Copy)]
struct GameClock {
    granted: Duration,
    used: Duration,
    increment: Duration,
}

impl GameClock {
    fn of(limit: Limit) -> Option<GameClock> {
        let Limit::Clock { base, increment } = limit else { return None };
        Some(GameClock { granted: base, used: Duration::ZERO, increment })
    }
}

fn take_turn(
    game: &Game,
    participant: &mut Participant<'_>,
    clocks: &mut [Option<GameClock>; 2],
) -> Result<(Turn, BestMove), Forfeit> {
    let side = game.position().side_to_move();
    let Player { limit, margin, .. } = *participant.player;
    let (mut go, mut allowed) = (Go::default(), margin);
    match limit {
        Limit::Nodes(nodes) => go.nodes = Some(nodes),
        Limit::Depth(depth) => go.depth = Some(depth),
        Limit::MoveTime(time) => (go.move_time, allowed) = (Some(time), time + margin),
        Limit::Clock { .. } => {}
    }
    if let Some(own) = clocks[side as usize] {
        // The protocols want two clocks, even if the opponent has none.
        let both = clocks.map(|clock| clock.unwrap_or(own));
        go.times = both.map(|clock| Some(clock.granted.saturating_sub(clock.used)));
        go.increments = both.map(|clock| clock.increment);
        allowed = (own.granted + margin).saturating_sub(own.used);
    }

    participant.client.go(game, &go);
    let is_timed = matches!(limit, Limit::Clock { .. } | Limit::MoveTime(_));
    let reply = participant.client.best_move(allowed, |_| {}).map_err(|error| match error {
        ClientError::Silent(_) if is_timed => {
            Forfeit::new(side, ForfeitKind::Time, format!("ran out of time: it {error}"))
        }
        _ => Forfeit::of(side, error),
    })?;
    if let Some(own) = &mut clocks[side as usize] {
        own.used += reply.elapsed;
        own.granted += own.increment;
    }
    match game.position().parse_turn(&reply.text) {
        Ok(turn) => Ok((turn, reply)),
        Err(error) => Err(Forfeit::new(
            side,
            ForfeitKind::IllegalTurn,
            format!("gave no legal turn: {error}"),
        )),
    }
}

/// `+0.35/12 0.020s`: the mover's score in men, its depth, and the time taken.
fn comment(reply: &BestMove) -> String {
    let mut text = String::new();
    if let Some(info) = &reply.info {
        _ = match info.score {
            Some(ReportedScore::Cp(score)) => write!(text, "{:+.2}", f64::from(score) / 100.0),
            Some(ReportedScore::Mate(plies @ 1..)) => write!(text, "+M{plies}"),
            Some(ReportedScore::Mate(plies)) => write!(text, "-M{}", plies.unsigned_abs()),
            None => Ok(()),
        };
        _ = write!(text, "/{} ", info.depth.unwrap_or(0));
    }
    let elapsed = reply.elapsed;
    _ = write!(text, "{}.{:03}s", elapsed.as_secs(), elapsed.subsec_millis());
    text
}

/// The ways to lose a game off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ForfeitKind {
    Time,
    IllegalTurn,
    Crash,
    Hang,
    Flood,
}

impl ForfeitKind {
    /// The value of the `Termination` tag.
    pub fn name(self) -> &'static str {
        match self {
            ForfeitKind::Time => "time forfeit",
            ForfeitKind::IllegalTurn => "illegal turn",
            ForfeitKind::Crash => "crash",
            ForfeitKind::Hang => "hang",
            ForfeitKind::Flood => "output flood",
        }
    }

    /// What a record says, in our words, the PGN standard's or those of cutegames.
    pub fn of(record: &Record) -> Option<ForfeitKind> {
        let tag = record.tag("Termination").or_else(|| record.tag("Adjudicated"))?;
        match tag.to_ascii_lowercase().as_str() {
            "time forfeit" | "out of time" => Some(ForfeitKind::Time),
            "illegal turn" | "illegal move" | "rules infraction" => Some(ForfeitKind::IllegalTurn),
            "crash" | "crashed" => Some(ForfeitKind::Crash),
            "hang" => Some(ForfeitKind::Hang),
            "output flood" => Some(ForfeitKind::Flood),
            _ => None,
        }
    }
}
