//! Solves one layer, given those with fewer men.
//!
//! Pass 1 settles what captures settle. Each later pass judges the positions that are awake by
//! what earlier passes found, and its findings wake their predecessors. So a position is settled
//! in the pass whose number is its distance: the turns until a man leaves the board.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::mapping::{Mapping, Rearranged};
use super::successors::Successors;
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::format::{Content, Longest, SHORTEST_STORED_DISTANCE, Solved, Symbols};
use crate::tablebase::layer::Layer;
use crate::tablebase::mask::{Mask, bits};
use crate::tablebase::value::Values;

/// Chunks that one thread takes at a time.
const BATCH: usize = 256;

/// A solved layer, and what solving found besides its values.
pub(in crate::tablebase) struct Solution<'a> {
    layer: &'a Layer,
    /// The value of each position's best capture.
    captures: Layer,
    /// For each chunk, the colouring and distance of each loss further off than two turns.
    distances: Vec<Vec<(u16, u16)>>,
    longest: Longest,
}

/// What one pass settled in one chunk.
struct Finding {
    chunk_number: usize,
    values: Values,
}

struct Solver<'a> {
    successors: Successors<'a>,
    captures: &'a Layer,
    /// The open positions that need no new look for a win, and those that need none for a loss.
    asleep: Layer,
    /// The chunks with a position awake.
    stirred: Vec<AtomicBool>,
    /// Whether every position is awake, with or without cause.
    all_awake: bool,
}

/// Fills the last of `successors.layers`. `on_progress` gets a rising fraction.
pub(in crate::tablebase) fn solve<'a>(
    successors: Successors<'a>,
    on_progress: &(dyn Fn(f64) + Sync),
) -> io::Result<Solution<'a>> {
    let index = &successors.layer().index;
    let captures = Layer::new(index.men)?;
    let stirred = (0..index.chunk_count()).map(|_| AtomicBool::new(true)).collect();
    let mut solver = Solver {
        successors,
        captures: &captures,
        asleep: Layer::new(index.men)?,
        stirred,
        all_awake: true,
    };
    let mut open: u64 =
        (0..index.chunk_count()).into_par_iter().map(|number| solver.begin(number)).sum();
    let mut distances = vec![Vec::new(); index.chunk_count()];
    let mut longest = Longest::default();
    for distance in 2.. {
        // Measured: the passes shorten at about this rate.
        on_progress(1.0 - 0.95_f64.powi(distance.into()));
        let batches = distances.par_chunks_mut(BATCH).enumerate();
        let findings: Vec<Vec<Finding>> = batches
            .map(|(batch, lists)| solver.judge_batch(batch * BATCH, lists, distance))
            .collect();
        let settled: u64 = findings.par_iter().map(|batch| solver.record(batch)).sum();
        if settled == 0 {
            break;
        }
        longest = solver.first_win(&findings, distance).unwrap_or(longest);
        open -= settled;
        // Waking a position costs about as much as judging one.
        solver.all_awake = settled > open;
        if solver.all_awake {
            solver.wake_all();
        } else {
            findings.par_iter().for_each(|batch| solver.wake_predecessors(batch));
        }
        tracing::trace!(men = index.men, distance, settled, open, "pass");
    }
    drop(solver);
    Ok(Solution { layer: successors.layer(), captures, distances, longest })
}

impl Solver<'_> {
    fn chunk(&self, number: usize) -> Chunk {
        self.successors.layer().index.chunk(number)
    }

    /// Pass 1 for a chunk. Returns the number of positions left open.
    fn begin(&self, number: usize) -> u64 {
        let chunk = self.chunk(number);
        let captures = self.successors.captures(&chunk);
        vectorized(
            #[inline(always)]
            || {
                let stepping = self.successors.stepping(&chunk);
                self.captures.set(&chunk, &captures);
                self.successors
                    .layer()
                    .set(&chunk, &Values { losses: captures.losses & !stepping, ..captures });
                (stepping & !captures.wins).count()
            },
        )
    }

    fn judge_batch(
        &self,
        first: usize,
        distances: &mut [Vec<(u16, u16)>],
        distance: u16,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (chunk_number, list) in (first..).zip(distances) {
            if !self.stirred[chunk_number].load(Relaxed) {
                continue;
            }
            self.stirred[chunk_number].store(false, Relaxed);
            let values = vectorized(
                #[inline(always)]
                || self.judge(&self.chunk(chunk_number)),
            );
            if distance > 2 {
                list.reserve_exact(values.losses.count() as usize);
                values.losses.for_each(|colouring| list.push((colouring as u16, distance)));
            }
            if (values.wins | values.losses).any() {
                findings.push(Finding { chunk_number, values });
            }
        }
        findings
    }

    /// Judges the positions that are awake, and puts those still open back to sleep.
    #[inline(always)]
    fn judge(&self, chunk: &Chunk) -> Values {
        let (known, captures) = (self.successors.layer().get(chunk), self.captures.get(chunk));
        let asleep = self.asleep.get(chunk);
        let unsettled = !(known.wins | known.losses);
        let may_lose = unsettled & captures.losses;
        let may_win = unsettled & self.successors.layer().index.colourings();
        // A position woken by a loss has won, unless its step leaves a man to be huffed.
        let awake_to_win = may_win & !asleep.wins;
        let won = if self.all_awake { Mask::EMPTY } else { awake_to_win & !chunk.with_capture() };
        let mut found =
            self.successors.steps(chunk, awake_to_win & !won, may_lose & !(asleep.losses | won));
        found.wins |= won;
        let open = !(found.wins | found.losses);
        self.asleep.set(chunk, &Values { wins: may_win & open, losses: may_lose & open });
        found
    }

    /// Adds findings to the layer, once the pass that must not see them is over. Counts them.
    fn record(&self, findings: &[Finding]) -> u64 {
        let layer = self.successors.layer();
        let record = |&Finding { chunk_number, values }: &Finding| {
            let chunk = self.chunk(chunk_number);
            let known = layer.get(&chunk);
            layer.set(
                &chunk,
                &Values { wins: known.wins | values.wins, losses: known.losses | values.losses },
            );
            (values.wins | values.losses).count()
        };
        findings.iter().map(record).sum()
    }

    fn first_win(&self, findings: &[Vec<Finding>], distance: u16) -> Option<Longest> {
        findings.iter().flatten().find_map(|finding| {
            let word = finding.values.wins.occupied_words().next()?;
            let chunk = self.chunk(finding.chunk_number);
            let us = chunk.movers(64 * word + bits(finding.values.wins.0[word]).next()?);
            Some(Longest { distance, us, them: chunk.occupied ^ us })
        })
    }

    fn wake_all(&self) {
        self.stirred.par_iter().enumerate().for_each(|(number, stirred)| {
            self.asleep.set(&self.chunk(number), &Values::default());
            stirred.store(true, Relaxed);
        });
    }

    fn wake_predecessors(&self, findings: &[Finding]) {
        vectorized(
            #[inline(always)]
            || {
                let mut alarms = Vec::new();
                for finding in findings {
                    // Their memory is on its way while the next finding's alarms are worked out.
                    let earlier = alarms.len();
                    self.add_alarms(finding, &mut alarms);
                    alarms.drain(..earlier).for_each(|alarm| self.ring(&alarm));
                }
                alarms.iter().for_each(|alarm| self.ring(alarm));
            },
        );
    }

    /// A loss may make a predecessor a win, and a win may make it a loss.
    #[inline(always)]
    fn add_alarms<'a>(&'a self, finding: &Finding, alarms: &mut Vec<Alarm<'a>>) {
        let (index, chunk) = (&self.asleep.index, self.chunk(finding.chunk_number));
        let Values { wins, losses } = finding.values;
        for man in chunk.mobile_men() {
            let stepped: Mask = (wins | losses) & !chunk.ours(man);
            if !stepped.any() {
                continue;
            }
            for from in chunk.step_targets(man) {
                let before = Rearranged::of(&chunk).moved(index, &chunk, man, from);
                // A position with a symmetric rim is kept more than once.
                for symmetry in index.seating.symmetries(before.seats) {
                    let mapping = Mapping::new(index, &chunk, &before, symmetry);
                    let pairs = self.asleep.pairs(mapping.layout_number);
                    for word in stepped.occupied_words() {
                        for bit in bits(stepped.0[word]) {
                            let colouring = mapping.colouring(word, bit);
                            let pair = &pairs[colouring as usize / 64];
                            prefetch_index::prefetch_index(pair, 0);
                            let word = &pair[(wins.0[word] >> bit & 1) as usize];
                            alarms.push(Alarm {
                                word,
                                layout_number: mapping.layout_number as u32,
                                colouring,
                            });
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn ring(&self, alarm: &Alarm<'_>) {
        let bit = 1 << (alarm.colouring % 64);
        if alarm.word.load(Relaxed) & bit != 0 {
            alarm.word.fetch_and(!bit, Relaxed);
            let number =
                self.asleep.index.chunk_number(alarm.layout_number as usize, alarm.colouring);
            self.stirred[number].store(true, Relaxed);
        }
    }
}

/// A position to wake, and its word in [`Solver::asleep`].
struct Alarm<'a> {
    word: &'a AtomicU64,
    layout_number: u32,
    colouring: u32,
}

impl Solved for Solution<'_> {
    fn longest(&self) -> Longest {
        self.longest
    }

    #[inline(always)]
    fn symbols(&self, content: Content, chunk: &Chunk, held: Mask, symbols: &mut Symbols) -> Mask {
        let (values, captures) = (self.layer.get(chunk), self.captures.get(chunk));
        // A probe tries the captures anyway, so where one is best any value up to it will do.
        let by_capture = captures.wins | !(captures.losses | values.wins);
        let stored = Values { wins: values.wins & !by_capture, losses: values.losses | by_capture };
        symbols.fill(0);
        match content {
            Content::Values => {
                (held & !stored.losses)
                    .for_each(|colouring| symbols[colouring] = stored.get(colouring) as u8);
                held
            }
            Content::Distances => {
                let number =
                    self.layer.index.chunk_number(chunk.layout_number, chunk.first_colouring);
                for &(colouring, distance) in &self.distances[number] {
                    let symbol = u32::from(distance) - SHORTEST_STORED_DISTANCE;
                    symbols[usize::from(colouring)] = symbol.try_into().unwrap_or(u8::MAX);
                }
                held & stored.losses
            }
        }
    }
}
