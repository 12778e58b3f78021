//! Counts the won, drawn and lost placements of every balance of men.

use rayon::prelude::*;

use super::layer::Layer;
use super::mask::{MASK_MEN, Mask};
use super::stack::{Needs, Stack};
use super::value::Values;
use super::{Tablebase, TablebaseError};
use crate::simd::vectorized;

/// Chunks that one thread takes at a time.
const SHARE: usize = 256;

/// The placements of one balance of men, without marks and with symmetry not merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tablebase {
    /// Calls `visit` for each number of men, with a tally for each number of the mover's.
    pub fn count<E: From<TablebaseError>>(
        &self,
        folder: &std::path::Path,
        needs: Needs,
        mut visit: impl FnMut(&[Tally]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut stack = Stack::new(self.variant, folder, needs);
        for files in &self.layers {
            stack.load(&files.values)?;
            visit(&tally(stack.last()))?;
        }
        Ok(())
    }
}

fn tally(layer: &Layer) -> Vec<Tally> {
    let index = &layer.index;
    let mut by_movers = vec![Mask::EMPTY; index.men.min(MASK_MEN) as usize + 1];
    index.colourings().for_each(|colouring| {
        by_movers[colouring.count_ones() as usize].insert_if(colouring, true)
    });
    let blank = || vec![Tally::default(); index.men as usize + 1];
    let tally_share = |first: usize| {
        let mut tallies = blank();
        vectorized(
            #[inline(always)]
            || {
                for number in first..index.chunk_count().min(first + SHARE) {
                    let chunk = index.chunk(number);
                    let Values { wins, losses } = layer.get(&chunk);
                    let fixed_movers = chunk.first_colouring.count_ones() as usize;
                    for (tally, &balance) in tallies[fixed_movers..].iter_mut().zip(&by_movers) {
                        let weight = u64::from(chunk.weight);
                        tally.wins += (balance & wins).count() * weight;
                        tally.draws += (balance & !(wins | losses)).count() * weight;
                        tally.losses += (balance & losses).count() * weight;
                    }
                }
            },
        );
        tallies
    };
    (0..index.chunk_count()).into_par_iter().step_by(SHARE).map(tally_share).reduce(
        blank,
        |mut sums, tallies| {
            for (sum, tally) in sums.iter_mut().zip(tallies) {
                sum.wins += tally.wins;
                sum.draws += tally.draws;
                sum.losses += tally.losses;
            }
            sums
        },
    )
}
