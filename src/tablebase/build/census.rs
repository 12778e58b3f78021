//! Counts the won, drawn and lost placements of every balance of men.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::layer::{Layer, NOT_LOST, WON};
use super::needs::Needs;
use super::scratch::Scratch;
use super::stack::Stack;
use super::sweeps::stripes::Stripes;
use crate::simd::vectorized;
use crate::tablebase::Tablebase;
use crate::tablebase::index::MAX_MEN;
use crate::tablebase::subsets::binomial;
use rayon::prelude::*;

/// The placements of one balance of men, without marks and with symmetry not merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tablebase {
    /// Calls `visit` for each number of men, with a tally for each number of the mover's. What does
    /// not fit in `memory` waits in `folder`.
    pub fn count(
        &self,
        folder: &Path,
        memory: Option<u64>,
        visit: &mut (dyn FnMut(&[Tally]) -> Result<()> + Send),
    ) -> Result<()> {
        let tasks: Vec<_> = self.layers.iter().map(|files| (&files.index, false)).collect();
        let needs = Needs::of(self.rules(), &tasks, memory, u64::MAX).check_room(folder)?;
        let scratch = Scratch::new(folder, self.rule_set, u64::MAX);
        let mut stack = Stack::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            self.layers.iter().try_for_each(|files| {
                stack.load(&files.index, &files.values)?;
                visit(&tally(stack.last())?)
            })
        })
    }
}

fn tally(layer: &Layer) -> Result<Vec<Tally>> {
    let index = &layer.index;
    // For each number of the mover's men among the first six, the colourings of a word with so many.
    let mut by_movers = [0_u64; 7];
    (0..64_u32).for_each(|bit| by_movers[bit.count_ones() as usize] |= 1 << bit);
    let sums: Vec<[AtomicU64; 2]> = (0..=index.men).map(|_| Default::default()).collect();
    let stripes = Stripes::of(index);
    (0..stripes.count()).into_par_iter().try_for_each_init(Vec::new, |buffer, stripe| {
        let numbers = stripes.layouts_of(stripe);
        let layouts =
            layer.read(numbers.start, numbers.len(), buffer)?.chunks(stripes.layout_words);
        let mut counts = [[0; 2]; MAX_MEN as usize + 1];
        vectorized(
            #[inline(always)]
            || {
                for (number, pairs) in numbers.zip(layouts) {
                    let weight = u64::from(index.seats(number).1);
                    for (word, pair) in pairs.iter().enumerate() {
                        let counts = &mut counts[word.count_ones() as usize..];
                        for (count, balance) in counts.iter_mut().zip(by_movers) {
                            for half in [WON, NOT_LOST] {
                                count[half] +=
                                    weight * u64::from((pair[half] & balance).count_ones());
                            }
                        }
                    }
                }
            },
        );
        for (sum, &count) in sums.as_flattened().iter().zip(counts.as_flattened()) {
            sum.fetch_add(count, Relaxed);
        }
        anyhow::Ok(())
    })?;
    let layouts = binomial(index.seating.board.sites().len(), index.men);
    let tally = |(movers, sums): (u32, [AtomicU64; 2])| {
        let [wins, not_lost] = sums.map(AtomicU64::into_inner);
        Tally {
            wins,
            draws: not_lost - wins,
            losses: layouts * binomial(index.men, movers) - not_lost,
        }
    };
    Ok((0..).zip(sums).map(tally).collect())
}
