//! Move generation for a run of a hunt's positions, and carrying values back along each turn.
//!
//! A turn needs the herd on some points and off others, and changes only those. Its inner points
//! choose the chunks that allow it, and where each leads. Its points on the rim choose slots, the same
//! in every chunk. Sets that agree on some points keep their order when those change, so the slots
//! move a word at a time, by one bit extraction and one deposit. Only a symmetry breaks that order,
//! into shorter pieces.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::simd::{vectorized, with_bit_mover};
use crate::tablebase::hunt_board::{HuntBoard, around, sets_from, without};
use crate::tablebase::hunt_index::{MaterialIndex, Run};
use crate::tablebase::mask::{Mask, bits};
use crate::tablebase::symmetry::LayoutKey;

/// What a thread keeps of its plans.
pub(super) const PLAN_BYTES: usize = 24 << 20;
/// Chunks that take each segment in turn, and stay in the nearest cache meanwhile.
const TILE: usize = 32;

/// A turn, or the beginning of one, in all the positions of a run that allow it.
#[derive(Clone, Copy)]
pub(super) struct RunTurn {
    /// The points on which it needs a man of the herd, and those on which it needs none.
    herd: LayoutKey,
    no_herd: LayoutKey,
    /// Those of them that it changes.
    changed: LayoutKey,
    /// The beasts after it.
    beasts: LayoutKey,
}

impl RunTurn {
    fn needing(mut self, point: usize, has_herd: bool) -> Option<RunTurn> {
        let point = 1 << point;
        if (self.herd | self.no_herd) & point == 0 {
            *if has_herd { &mut self.herd } else { &mut self.no_herd } |= point;
        }
        (((self.herd ^ self.changed) & point != 0) == has_herd).then_some(self)
    }

    fn lifting(self, point: usize, is_beast: bool) -> Option<RunTurn> {
        (is_beast == (self.beasts >> point & 1 != 0)).then_some(())?;
        Some(self.needing(point, !is_beast)?.toggling(point, is_beast))
    }

    fn dropping(self, point: usize, is_beast: bool) -> Option<RunTurn> {
        (self.beasts >> point & 1 == 0).then_some(())?;
        Some(self.needing(point, false)?.toggling(point, is_beast))
    }

    fn toggling(mut self, point: usize, is_beast: bool) -> RunTurn {
        *if is_beast { &mut self.beasts } else { &mut self.changed } ^= 1 << point;
        self
    }
}

/// A chunk of a run: the herd's inner men, and where its words are in the caller's planes.
#[derive(Clone, Copy, Default)]
pub(super) struct RunChunk {
    pub inner: LayoutKey,
    pub at: usize,
}

/// Slots of one word that lead, in order, to slots of one word.
struct Segment {
    words: [usize; 2],
    slots: [u64; 2],
}

/// What a turn does on the rim.
pub(super) struct RimPlan {
    allowed: Mask,
    stride: usize,
    /// None if every slot leads to the same slot.
    segments: Vec<Segment>,
}

/// The rim's part of a turn, with the beasts before it and its image's after it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RimTurn {
    herd: u16,
    no_herd: u16,
    changed: u16,
    beasts: [u16; 2],
    symmetry: u8,
    men: u8,
}

impl RimPlan {
    fn new(board: &HuntBoard, run: &Run, turn: RimTurn) -> RimPlan {
        let mut plan = RimPlan { allowed: Mask::EMPTY, stride: run.stride, segments: Vec::new() };
        let [herd, no_herd, changed] = [turn.herd, turn.no_herd, turn.changed].map(u64::from);
        let (mut stays, shift) = (true, board.inner.items);
        for (slot, set) in sets_from((1 << turn.men) - 1).take(run.slots).enumerate() {
            let men = around(set, turn.beasts[0].into());
            if men & (herd | no_herd) != herd {
                stays = false;
                continue;
            }
            let image = board.image(turn.symmetry.into(), (men ^ changed) << shift) >> shift;
            let to = board.rim.rank(without(image, turn.beasts[1].into())) as usize;
            let (words, slots) = ([slot / 64, to / 64], [1 << (slot % 64), 1 << (to % 64)]);
            let mut open = plan.segments.iter_mut().rev().take_while(|it| it.words[0] == words[0]);
            match open.find(|it| it.words == words && it.slots[1] < slots[1]) {
                Some(it) => it.slots = [it.slots[0] | slots[0], it.slots[1] | slots[1]],
                None => plan.segments.push(Segment { words, slots }),
            }
            plan.allowed.insert_if(slot, true);
            stays &= to == slot;
        }
        if stays {
            plan.segments = Vec::new();
        }
        plan
    }

    /// Calls `change` with each word of the chunks, and the slots there that allow the turn.
    #[inline(always)]
    pub fn for_each_word(
        &self,
        chunks: &[RunChunk],
        plane: &mut [u64],
        change: impl Fn(&mut u64, u64),
    ) {
        for chunk in chunks {
            for (word, &allowed) in plane[chunk.at..][..self.stride].iter_mut().zip(&self.allowed.0)
            {
                change(word, allowed);
            }
        }
    }

    /// Adds to `plane` the positions that lead to one of `targets`.
    pub fn carry(&self, links: &[Link], targets: &[u64], plane: &mut [u64]) {
        with_bit_mover!(move_bits => {
            if self.segments.is_empty() {
                let allowed = &self.allowed.0[..self.stride];
                for &[from, to] in links {
                    let words = plane[from..].iter_mut().zip(&targets[to..]);
                    for ((word, target), allowed) in words.zip(allowed) {
                        *word |= target & allowed;
                    }
                }
            }
            for links in links.chunks(TILE) {
                for &Segment { words, slots } in &self.segments {
                    let (plane, targets) = (&mut plane[words[0]..], &targets[words[1]..]);
                    for &[from, to] in links {
                        plane[from] |= move_bits(targets[to], slots[1], slots[0]);
                    }
                }
            }
        });
    }
}

/// Where a chunk is in the caller's planes, and the first word of the one that it leads to.
pub(super) type Link = [usize; 2];

/// One thread's plans. Beasts that are numbered in a row mostly agree on the rim, so they share them.
#[derive(Default)]
pub(super) struct RimPlans {
    plans: FxHashMap<RimTurn, Arc<RimPlan>>,
    bytes: usize,
}

/// The turns of a run.
pub(super) struct RunTurns<'a> {
    index: &'a MaterialIndex,
    run: Run,
    plans: &'a mut RimPlans,
    pub links: Vec<Link>,
}

impl<'a> RunTurns<'a> {
    pub fn new(index: &'a MaterialIndex, run: Run, plans: &'a mut RimPlans) -> RunTurns<'a> {
        RunTurns { index, run, plans, links: Vec::new() }
    }

    /// The words of each chunk.
    pub fn stride(&self) -> usize {
        self.run.stride
    }

    fn is_beasts_turn(&self) -> bool {
        self.index.material.mover == self.index.beasts
    }

    /// Each point on which the mover may have a man, and the turn so far once that is lifted.
    pub fn lifts(&self) -> impl Iterator<Item = (usize, RunTurn)> + use<> {
        let (none, is_beast) = (self.no_turn(), self.is_beasts_turn());
        let points = 0..self.index.board.points() as usize;
        points.filter_map(move |from| Some((from, none.lifting(from, is_beast)?)))
    }

    fn no_turn(&self) -> RunTurn {
        RunTurn { herd: 0, no_herd: self.run.beasts, changed: 0, beasts: self.run.beasts }
    }

    /// The placements, or else the steps.
    pub fn steps(&self) -> Vec<RunTurn> {
        let (board, is_beast) = (&*self.index.board, self.is_beasts_turn());
        if self.index.material.is_placing() {
            let points = 0..board.points() as usize;
            return points.filter_map(|to| self.no_turn().dropping(to, is_beast)).collect();
        }
        let steps = |(from, lifted): (usize, RunTurn)| {
            bits(board.neighbours[from]).filter_map(move |to| lifted.dropping(to, is_beast))
        };
        self.lifts().flat_map(steps).collect()
    }

    /// The jumps of a man that is lifted `from` a point. Each has where it lands, the turn that ends
    /// there, and the turn so far if it is lifted again.
    pub fn jumps(
        &self,
        from: usize,
        lifted: RunTurn,
    ) -> impl Iterator<Item = (usize, RunTurn, RunTurn)> + use<'a> {
        let is_beast = self.is_beasts_turn();
        self.index.board.jumps[from].iter().filter_map(move |&[over, to]| {
            let landed = lifted.lifting(over, !is_beast)?.dropping(to, is_beast)?;
            Some((to, landed, landed.toggling(to, is_beast)))
        })
    }

    /// Puts into `allowing` the `chunks` in which some position allows a turn, and says if there are any.
    #[inline(always)]
    pub fn filter(&self, turn: RunTurn, chunks: &[RunChunk], allowing: &mut Vec<RunChunk>) -> bool {
        let board = &*self.index.board;
        let ([herd, rim_herd], [no_herd, rim_no_herd]) =
            (board.split(turn.herd), board.split(turn.no_herd));
        let on_rim = rim_herd.count_ones()..=board.rim.items - rim_no_herd.count_ones();
        if !on_rim.contains(&self.run.on_rim) {
            return false;
        }
        allowing.resize(chunks.len(), RunChunk::default());
        let (mut count, room) = (0, &mut allowing[..]);
        for &chunk in chunks {
            room[count] = chunk;
            count += usize::from(chunk.inner & (herd | no_herd) == herd);
        }
        allowing.truncate(count);
        count > 0
    }

    /// The first symmetry that makes the beasts canonical after a turn.
    pub fn symmetry(&self, turn: RunTurn) -> usize {
        if turn.beasts == self.run.beasts { 0 } else { self.index.board.canonical(turn.beasts).1 }
    }

    /// All that do. Steps of the herd need only the first, even to be taken back.
    pub fn symmetries(&self, turn: RunTurn) -> impl Iterator<Item = usize> + use<'a> {
        let board = &*self.index.board;
        let count = if self.is_beasts_turn() { board.symmetry_count() } else { 1 };
        let least = board.canonical(turn.beasts).0;
        (0..count).filter(move |&symmetry| board.image(symmetry, turn.beasts) == least)
    }

    pub fn plan(&mut self, turn: RunTurn, symmetry: usize) -> Arc<RimPlan> {
        let (board, RimPlans { plans, bytes }) = (&*self.index.board, &mut *self.plans);
        let rim = |key| board.split(key)[1] as u16;
        let turn = RimTurn {
            herd: rim(turn.herd),
            no_herd: rim(turn.no_herd),
            changed: rim(turn.changed),
            beasts: [self.run.beasts, board.image(symmetry, turn.beasts)].map(rim),
            symmetry: symmetry as u8,
            men: self.run.on_rim as u8,
        };
        if *bytes > PLAN_BYTES {
            *bytes = 0;
            plans.clear();
        }
        Arc::clone(plans.entry(turn).or_insert_with(|| {
            let plan = RimPlan::new(board, &self.run, turn);
            *bytes += 2 * size_of::<RimPlan>() + plan.segments.capacity() * size_of::<Segment>();
            Arc::new(plan)
        }))
    }

    /// Links the `chunks`, which allow a turn, to those of the material `after` it. Keeps the links
    /// to chunks that are `wanted`.
    #[inline(always)]
    pub fn link(
        &mut self,
        (turn, symmetry): (RunTurn, usize),
        chunks: &[RunChunk],
        after: &MaterialIndex,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let board = &*self.index.board;
        let ([changed, rim_changed], [_, rim_herd]) =
            (board.split(turn.changed), board.split(turn.herd));
        let on_rim =
            self.run.on_rim + (rim_herd ^ rim_changed).count_ones() - rim_herd.count_ones();
        let section = after.section(board.image(symmetry, turn.beasts), on_rim);
        let ([beasts, _], Run { first_word, stride, .. }) = (board.split(section.beasts), section);
        self.links.resize(chunks.len(), Link::default());
        let links = &mut self.links[..];
        let count = vectorized(
            #[inline(always)]
            move || {
                let mut count = 0;
                for chunk in chunks {
                    let men = without(board.image(symmetry, chunk.inner ^ changed), beasts);
                    let word = first_word + board.inner.rank(men) as usize * stride;
                    links[count] = [chunk.at, word];
                    count += usize::from(is_wanted(word));
                }
                count
            },
        );
        self.links.truncate(count);
    }
}
