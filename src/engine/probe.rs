use crate::tablebase::Value;

/// What the tables or a proof say of a position: see [`Engine::probe`](crate::Engine::probe).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Probe {
    /// The result of best play for the side to move.
    pub value: Value,
    /// For a win or loss whose distance the tables have: the turns, counting both sides', until a
    /// man next leaves the board, when the winner hurries and the loser delays. The turn that a
    /// blocked side cannot make counts as one.
    pub distance: Option<u32>,
}
