//! One game between two engines, with every turn and both clocks checked.

use std::fmt::Write;
use std::time::Duration;

use super::termination::Forfeit;
use super::{Limit, Player};
use crate::notation::pgn::{GameResult, NodeId, Record};
use crate::protocol::client::{BestMove, Client, ClientError, Clocks, Go, Score};
use crate::rules::{Game, Side, Turn};

/// A player with a running engine.
pub(super) struct Seat<'a> {
    pub player: &'a Player,
    pub client: &'a mut Client,
}

/// How an engine lost off the board.
pub(super) struct Fault {
    pub side: Side,
    kind: Forfeit,
    /// Continues a sentence that begins with the side.
    account: String,
    /// Whether somebody ended the engine's process on purpose.
    pub was_terminated: bool,
}

impl Fault {
    fn new(side: Side, kind: Forfeit, account: String) -> Fault {
        Fault { side, kind, account, was_terminated: false }
    }

    fn of(side: Side, error: ClientError) -> Fault {
        let kind = match error {
            ClientError::Silent(_) => Forfeit::Hang,
            ClientError::Flood => Forfeit::Flood,
            _ => Forfeit::Crash,
        };
        Fault {
            was_terminated: error.is_termination(),
            ..Fault::new(side, kind, error.to_string())
        }
    }
}

/// Plays on from `opening`, White's seat first. An engine at fault is in no state to be used again.
pub(super) fn play(opening: Game, mut seats: [Seat<'_>; 2]) -> (Record, Option<Fault>) {
    let mut record = Record::new(&Game::new(*opening.start()));
    let mut end = NodeId::ROOT;
    for &turn in opening.turns() {
        end = record.push(end, turn);
        record.note_mut(end).comment = "book".to_owned();
    }
    let fault = play_out(&mut record, end, &mut seats).err();
    if let Some(Fault { side, kind, account, .. }) = &fault {
        record.result = GameResult::Win(side.opponent());
        record.set_tag("Termination", kind.name());
        record.set_tag("Reason", format_args!("{} wins: {side} {account}", side.opponent()));
    }
    (record, fault)
}

fn play_out(record: &mut Record, mut end: NodeId, seats: &mut [Seat<'_>; 2]) -> Result<(), Fault> {
    for side in [Side::White, Side::Black] {
        seats[side as usize].client.new_game().map_err(|error| Fault::of(side, error))?;
    }
    let mut clocks = [Clock::of(seats[0].player.limit), Clock::of(seats[1].player.limit)];
    let mut game = record.game();
    let outcome = loop {
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        let seat = &mut seats[game.position().side_to_move() as usize];
        let (turn, reply) = take_turn(&game, seat, &mut clocks)?;
        game.push(turn);
        end = record.push(end, turn);
        record.note_mut(end).comment = comment(&reply);
    };
    record.result = GameResult::of(outcome.winner);
    record.set_tag("Termination", "normal");
    record.set_tag("Reason", outcome);
    Ok(())
}

/// Time granted and time used are kept apart, so that the margin is a debt and no gift each turn.
#[derive(Clone, Copy)]
struct Clock {
    granted: Duration,
    used: Duration,
    increment: Duration,
}

impl Clock {
    fn of(limit: Limit) -> Option<Clock> {
        let Limit::Clock { base, increment } = limit else { return None };
        Some(Clock { granted: base, used: Duration::ZERO, increment })
    }
}

fn take_turn(
    game: &Game,
    seat: &mut Seat<'_>,
    clocks: &mut [Option<Clock>; 2],
) -> Result<(Turn, BestMove), Fault> {
    let side = game.position().side_to_move();
    let Player { limit, margin, .. } = *seat.player;
    let (mut go, mut allowed) = (Go::default(), margin);
    match limit {
        Limit::Nodes(nodes) => go.nodes = Some(nodes),
        Limit::Depth(depth) => go.depth = Some(depth),
        Limit::MoveTime(time) => (go.movetime, allowed) = (Some(time), time + margin),
        Limit::Clock { .. } => {}
    }
    if let Some(own) = clocks[side as usize] {
        // The protocols want two clocks, even if the opponent has none.
        let both = clocks.map(|clock| clock.unwrap_or(own));
        let remaining = both.map(|clock| clock.granted.saturating_sub(clock.used));
        go.clocks = Some(Clocks { remaining, increment: both.map(|clock| clock.increment) });
        allowed = (own.granted + margin).saturating_sub(own.used);
    }

    seat.client.go(game, &go);
    let is_timed = go.clocks.is_some() || go.movetime.is_some();
    let reply = seat.client.best_move(allowed, |_| {}).map_err(|error| match error {
        ClientError::Silent(_) if is_timed => {
            Fault::new(side, Forfeit::Time, format!("ran out of time: it {error}"))
        }
        _ => Fault::of(side, error),
    })?;
    if let Some(own) = &mut clocks[side as usize] {
        own.used += reply.elapsed;
        own.granted += own.increment;
    }
    match game.position().parse_turn(&reply.text) {
        Ok(turn) => Ok((turn, reply)),
        Err(error) => {
            Err(Fault::new(side, Forfeit::IllegalTurn, format!("gave no legal turn: {error}")))
        }
    }
}

/// `+0.35/12 0.020s`: the mover's score in men, its depth, and the time taken.
fn comment(reply: &BestMove) -> String {
    let mut text = String::new();
    if let Some(info) = &reply.info {
        _ = match info.score {
            Some(Score::Cp(score)) => write!(text, "{:+.2}", f64::from(score) / 100.0),
            Some(Score::Mate(plies @ 1..)) => write!(text, "+M{plies}"),
            Some(Score::Mate(plies)) => write!(text, "-M{}", plies.unsigned_abs()),
            None => Ok(()),
        };
        _ = write!(text, "/{} ", info.depth.unwrap_or(0));
    }
    let elapsed = reply.elapsed;
    _ = write!(text, "{}.{:03}s", elapsed.as_secs(), elapsed.subsec_millis());
    text
}
