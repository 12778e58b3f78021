//! Finds the positions that whoever is to move loses, though both have steps and neither a capture.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::board::Bitboard;
use crate::rules::{Position, Side, State};
use crate::tablebase::format::BLOCK_CHUNKS;
use crate::tablebase::mask::MASK_BITS;
use crate::tablebase::probe::LayerFiles;
use crate::tablebase::{Tablebase, TablebaseError};

/// Chunks that one thread takes at a time.
const SHARE: usize = 64 * BLOCK_CHUNKS;

/// The zugzwangs with one number of men.
pub(crate) struct Zugzwangs {
    pub men: u32,
    /// Placements, with symmetry not merged.
    pub count: u64,
    /// One in which the side with fewer steps has as many as can be, and how many that is.
    pub freest: Option<(u32, Position)>,
}

/// The fewer and the more of the two sides' steps, then the men, so that ties fall one way.
type Example = (u32, u32, Reverse<(u64, u64)>);
type Finds = (u64, Option<Example>);

impl Tablebase {
    pub fn zugzwangs(&self) -> impl Iterator<Item = Result<Zugzwangs, TablebaseError>> {
        self.layers.iter().skip(1).map(|layer| {
            let numbers = (0..layer.index.chunk_count()).into_par_iter().step_by(SHARE);
            let (count, example) = numbers
                .map(|first| self.scan(layer, first))
                .try_reduce(Finds::default, |a, b| Ok((a.0 + b.0, a.1.max(b.1))))?;
            let freest = example.and_then(|(steps, _, Reverse((us, them)))| {
                Some((steps, self.position(Bitboard(us), Bitboard(them))?))
            });
            Ok(Zugzwangs { men: layer.index.men, count, freest })
        })
    }

    fn scan(&self, layer: &LayerFiles, first: usize) -> Result<Finds, TablebaseError> {
        let (index, rules, mut finds) = (&layer.index, self.rules(), Finds::default());
        let all_men = (1 << index.men) - 1;
        // Backwards, since unpacking a chunk unpacks those before it in its block.
        for number in (first..index.chunk_count().min(first + SHARE)).rev() {
            let chunk = index.chunk(number);
            let (layout_number, first_colouring) = index.chunk_start(number);
            let turned = index.chunk_number(layout_number, first_colouring ^ all_men);
            // A pair of chunks holds each zugzwang twice, so one of the two can be left out.
            if turned > number {
                continue;
            }
            let [ours, theirs] = [number, turned].map(|number| {
                let chunk = index.chunk(number);
                let with_step = chunk.layout.with_step(chunk.first_colouring);
                let calm = index.colourings() & with_step & !chunk.with_capture;
                self.stored(layer, number, |values| values.losses & calm)
            });
            let (ours, theirs) = (ours?, theirs?);
            ours.for_each(|colouring| {
                if theirs.contains((colouring ^ all_men as usize) % MASK_BITS) {
                    let (us, them) = chunk.layout.sides(first_colouring | colouring as u32);
                    let steps =
                        |us, them| State::unmarked(us, them, Side::White).count_steps(rules);
                    let (one, other) = (steps(us, them), steps(them, us));
                    finds.0 += u64::from(index.seats(layout_number).1)
                        * if turned == number { 1 } else { 2 };
                    finds.1 = finds.1.max(Some((
                        one.min(other),
                        one.max(other),
                        Reverse((us.0, them.0)),
                    )));
                }
            });
        }
        Ok(finds)
    }
}
