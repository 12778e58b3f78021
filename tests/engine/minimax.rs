//! A search that knows only the rules: no evaluation, hashing or reductions.

use alquerque_engine::{Game, Score, Side, Turn};

/// The result that one side can force within `horizon` turns, at its exact distance.
pub fn prove(game: &Game, horizon: u32) -> Option<Score> {
    prove_for(&mut game.clone(), game.position().side_to_move(), 0, horizon)
}

/// The same, given that the side to move begins with `turn`.
pub fn prove_turn(game: &Game, turn: Turn, horizon: u32) -> Option<Score> {
    let mut after = game.clone();
    after.play(turn).unwrap();
    prove_for(&mut after, game.position().side_to_move(), 1, horizon)
}

fn prove_for(game: &mut Game, side: Side, played: u32, horizon: u32) -> Option<Score> {
    (played..=horizon).find_map(|turns| {
        if wins_within(game, side, turns - played) {
            Some(Score::WinIn(turns))
        } else {
            wins_within(game, side.opponent(), turns - played).then_some(Score::LossIn(turns))
        }
    })
}

fn wins_within(game: &mut Game, side: Side, turns: u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner == Some(side);
    }
    if turns == 0 {
        return false;
    }
    let position = *game.position();
    let wins = |turn| {
        game.play(turn).unwrap();
        let wins = wins_within(game, side, turns - 1);
        game.undo();
        wins
    };
    let mut choices = position.turns().into_iter();
    if position.side_to_move() == side { choices.any(wins) } else { choices.all(wins) }
}
