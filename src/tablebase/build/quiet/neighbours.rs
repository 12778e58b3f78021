//! The quiet positions one step away from a few others.
//!
//! They are found one stage after another. Such loops have few branches to mispredict, their
//! arithmetic is vectorised, and their cache misses overlap.

use super::numbering::Located;
use super::packed::{Packed, tails};

/// The positions to give at a time.
pub(super) const BATCH: usize = 64;
/// The board has 56 lines, and each allows at most one step.
const ROOM: usize = BATCH * 64;

/// One thread's room to work in.
pub(super) struct Neighbours {
    boards: Box<[Packed; ROOM]>,
    /// For each board, the place in the batch of the position that it is a step from.
    owners: Box<[u8; ROOM]>,
    is_quiet: Box<[bool; ROOM]>,
}

impl Neighbours {
    pub fn new() -> Neighbours {
        Neighbours {
            boards: Box::new([Packed::default(); ROOM]),
            owners: Box::new([0; ROOM]),
            is_quiet: Box::new([false; ROOM]),
        }
    }

    /// The quiet successors and their owners, or, going `BACK`, the quiet predecessors.
    #[inline(always)]
    pub fn find<const BACK: bool>(&mut self, batch: &[Located]) -> (&[Packed], &[u8]) {
        let (boards, owners, mut count) = (&mut *self.boards, &mut *self.owners, 0);
        for (owner, Located { board, .. }) in batch.iter().enumerate() {
            let board = if BACK { board.turned() } else { *board };
            for steps in tails(board.steps()) {
                let stepped = board.stepped(steps);
                boards[count % ROOM] = if BACK { stepped } else { stepped.turned() };
                owners[count % ROOM] = owner as u8;
                count += 1;
            }
        }
        for (is_quiet, board) in self.is_quiet.iter_mut().zip(&boards[..count]) {
            *is_quiet = !board.can_jump();
        }
        let mut kept = 0;
        for (place, &is_quiet) in self.is_quiet[..count].iter().enumerate() {
            (boards[kept % ROOM], owners[kept % ROOM]) = (boards[place], owners[place]);
            kept += usize::from(is_quiet);
        }
        (&boards[..kept], &owners[..kept])
    }
}
