//! Where games of self-play begin: after random play, or from men scattered at random.

use crate::batch::SeededRng;
use crate::board::{Bitboard, Point};
use crate::rules::{Capturing, Position, Setup, Side, State, Turn, Variant};

/// One start in this many is scattered, so that set-ups and endings are learned too.
const SCATTERED: usize = 3;

/// `None` if the attempt came to nothing.
pub(super) fn random_start(
    variant: Variant,
    is_scattered: bool,
    rng: &mut SeededRng,
) -> Option<Position> {
    let state = if is_scattered { scatter(variant, rng) } else { walk(variant, rng)? };
    Setup::of(variant, &state).validate().ok()
}

pub(super) fn is_scattered(game_number: u32) -> bool {
    game_number as usize % SCATTERED == SCATTERED - 1
}

fn walk(variant: Variant, rng: &mut SeededRng) -> Option<State> {
    // A random player would be huffed at every turn.
    let is_huffing = variant.rules().capturing == Capturing::Huffing;
    let mut position = Position::start(if is_huffing { Variant::Forced } else { variant });
    let men = position.state().us.len() as usize;
    let care = rng.below(4);
    for _ in 0..4 + rng.below(2 * men) {
        let mut turns = position.turns();
        // Careless play soon empties the board.
        let is_safe = |&turn: &Turn| position.after(turn).is_quiet();
        if rng.below(4) < care && turns.iter().any(is_safe) {
            turns.retain(is_safe);
        }
        position = position.after(*turns.get(rng.below(turns.len().max(1)))?);
    }
    Some(*position.state())
}

fn scatter(variant: Variant, rng: &mut SeededRng) -> State {
    let mut free: Vec<Point> = variant.rules().grid.points.into_iter().collect();
    let men = 2 + rng.below(free.len() / 3);
    let [us, them] = [(); 2].map(|()| {
        let count = men + rng.below(2);
        (0..count).map(|_| free.swap_remove(rng.below(free.len()))).collect::<Bitboard>()
    });
    State::unmarked(us, them, [Side::White, Side::Black][rng.below(2)])
}
