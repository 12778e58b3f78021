//! Settles the steps of a layer under any rules, on any board, in the order of distance: the turns
//! until a man leaves the board.
//!
//! Each distance takes two *sweeps* over the layouts. One finds its losses, whose steps all lead to
//! earlier wins, and the other its wins, which have a step to a loss one turn shorter. Neither
//! writes what its verdicts depend on, so the order of the threads does not matter.

mod frontier;
mod gaps;
mod journal;
mod judge;
mod planes;
mod records;
mod short;
mod shuffle;
mod steps;
pub(super) mod stripes;
mod sweep;

use anyhow::Result;

use super::OnProgress;
use super::layer::Layer;
use super::scratch::Scratch;
use crate::rules::Rules;
use crate::tablebase::index::Index;
use journal::Journal;
pub(super) use planes::Planes;
pub(super) use records::Records;
use stripes::Stripes;
use sweep::Sweep;

/// The memory that [`solve`] takes, beside the smaller layers.
pub(super) fn working_bytes(index: &Index, threads: u64) -> u64 {
    Planes::bytes(index) + frontier::most_bytes(index) + Stripes::of(index).bytes(threads)
}

/// `smaller` has the layers from one man up. Where men are huffed, its last must be in memory.
pub(super) fn solve(
    rules: Rules,
    index: &Index,
    smaller: &[Layer],
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<(Planes, Records)> {
    let mut journal = Journal::new(index, scratch)?;
    let mut planes = Planes::begin(rules, index, smaller, &mut journal)?;
    tracing::debug!(men = index.men, "captures");
    let after_huff = smaller.last().filter(|_| rules.has_huffs());
    let (mut wins, mut losses, mut longest) = (None, None, None);
    for distance in 2.. {
        // A rough guess at the rate at which the sweeps shorten.
        on_progress(1.0 - 0.9_f64.powi(distance as i32 - 2));
        planes.take_losses(&journal, distance - 1, losses.is_none())?;
        let sweep = Sweep { rules, index, after_huff, distance };
        let lost = sweep.find_losses(&planes, wins.take(), &mut journal)?;
        let (won, first_win) = sweep.find_wins(&mut planes, losses.take());
        tracing::trace!(men = index.men, distance, wins = won.count, losses = lost.count, "swept");
        longest = longest.max(first_win);
        if won.count + lost.count == 0 {
            break;
        }
        (wins, losses) = (won.frontier, lost.frontier);
    }
    tracing::debug!(men = index.men, "settled");
    let (settled, lost) = ([planes.won.words(), planes.closed.words()], planes.lost.words_mut());
    let records = Records::collect(rules, index, settled, lost, &journal, longest, scratch)?;
    Ok((planes, records))
}
