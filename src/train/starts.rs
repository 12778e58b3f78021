//! Where games of self-play begin: after random play, or from men scattered at random.

use crate::batch::SeededRng;
use crate::board::{Bitboard, Site};
use crate::rules::{Position, RuleSet, Setup, Side, State, Turn};

/// One start in this many is scattered, so that set-ups and endings are learned too.
const SCATTERED: usize = 3;

/// `None` if the attempt came to nothing.
pub(super) fn random_start(
    variant: RuleSet,
    is_scattered: bool,
    rng: &mut SeededRng,
) -> Option<Position> {
    let state = if is_scattered { scatter(variant, rng) } else { walk(variant, rng)? };
    Setup::of(variant.rules().board, &state).validate(variant).ok()
}

pub(super) fn is_scattered(game_number: u32) -> bool {
    game_number as usize % SCATTERED == SCATTERED - 1
}

fn walk(variant: RuleSet, rng: &mut SeededRng) -> Option<State> {
    // A random player would pass up captures at every turn.
    let mut position = variant.with_compulsory_capture().start();
    let men = position.state().us.len() as usize;
    let care = rng.below(4);
    for _ in 0..4 + rng.below(2 * men.max(1)) {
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

fn scatter(variant: RuleSet, rng: &mut SeededRng) -> State {
    let mut free: Vec<Site> = variant.rules().board.sites().into_iter().collect();
    let most = (free.len() - 1) / 2;
    let men = 2 + rng.below((free.len() / 3).max(1));
    let [us, them] = [(); 2].map(|()| {
        let count = (men + rng.below(2)).min(most.max(1));
        (0..count).map(|_| free.swap_remove(rng.below(free.len()))).collect::<Bitboard>()
    });
    State::unmarked(us, them, [Side::White, Side::Black][rng.below(2)])
}
