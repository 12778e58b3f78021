//! Settles the steps of a layer under any rules, on any board.
//!
//! A step keeps the balance of men, so a layer falls into independent parts. Each is solved in
//! memory, at a byte a position, and its codes then wait on disk until the layer is packed.

mod batch;
mod cells;
mod part;
mod records;
mod retrograde;

use anyhow::Result;

use super::OnProgress;
use super::layer::{Layer, Pair};
use super::scratch::Scratch;
use crate::rules::Rules;
use crate::tablebase::index::Index;
use cells::Cells;
use part::Part;
pub(super) use part::{ample_bytes, least_bytes};
pub(super) use records::Records;
use retrograde::Retrograde;

/// The layer with one man fewer, which a huff leads to.
#[derive(Clone, Copy)]
pub(super) struct AfterHuff<'a> {
    pub index: &'a Index,
    pub pairs: &'a [Pair],
}

pub(super) struct Solver<'a> {
    pub rules: Rules,
    /// Only where men are huffed.
    pub after_huff: Option<AfterHuff<'a>>,
    pub scratch: &'a Scratch,
    /// The bytes that one part may take.
    pub room: u64,
}

impl Solver<'_> {
    /// Adds the balances that `records` lacks. `layer` has the values of the captures, and if it
    /// `is_kept` those of the steps are added.
    pub fn solve(
        &self,
        layer: &mut Layer,
        is_kept: bool,
        records: &mut Records,
        on_progress: OnProgress<'_>,
    ) -> Result<()> {
        let index = layer.index.clone();
        while let Some(part) = Part::next(&index, records.balances(), self.room) {
            let share =
                |balances| part::width(index.men, balances) as f64 / f64::from(1 << index.men);
            let (done, own) = (share(records.balances()), share(part.balances));
            let cells = Cells::begin(self.rules, layer, &part)?;
            tracing::debug!(men = index.men, balances = part.balances, "begun");
            let retrograde = Retrograde {
                rules: self.rules,
                index: &index,
                part: &part,
                cells: &cells,
                after_huff: self.after_huff,
            };
            let longest = retrograde.run(&|fraction| on_progress(done + own * fraction));
            tracing::debug!(men = index.men, balances = part.balances, "settled");
            records.add(&part, &cells, longest, self.scratch)?;
            if is_kept {
                cells.finish(layer, &part)?;
            }
        }
        Ok(())
    }
}
