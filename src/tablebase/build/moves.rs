//! Move generation for a whole layout: where each capture, step and huff leads, and what the best is
//! worth in every colouring.

use std::cell::Cell;

use anyhow::Result;
use fearless_simd::prelude::*;

use super::gather::{Gather, Men, SHORT_MEN, Set, set_of, sets_of};
use super::layer::{Layer, Pair};
use super::permute::{PartialPermutation, Permutation, Places, with_men};
use crate::board::{Bitboard, Site};
use crate::rules::Rules;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::index::{Canonical, Index, Layout, colour_bit, place_of};
use crate::tablebase::mask::{MAX_MEN, Mask, bits};
use crate::tablebase::symmetry::{Images, LayoutKey};

/// The man on `origin` has come to `at`, over the men that are missing from `others`.
#[derive(Clone, Copy)]
struct LayoutMove {
    origin: Site,
    at: Site,
    others: Bitboard,
    /// The move needs these men to be the mover's too.
    friends: Bitboard,
    /// The man is marked unless all of these are the mover's. The opponent then takes the better of
    /// huffing it and not.
    prey: Bitboard,
}

/// The layout that a move leads to, with a huff or without.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    layer: &'a Layer,
    layout: Canonical,
}

/// Raises the values of a layout by those of its moves. Each thread has its own.
#[derive(Default)]
pub(super) struct MoveMaker<'a> {
    moves: Vec<LayoutMove>,
    /// For each move: where it leads, and where a huff then does.
    arrivals: Vec<(Arrival<'a>, Option<Arrival<'a>>)>,
    successors: Vec<Pair>,
    unhuffed: Vec<Pair>,
}

impl<'a> MoveMaker<'a> {
    /// `smaller` has the layers from one man up to one fewer than the layout.
    pub fn make_captures(
        &mut self,
        rules: Rules,
        layout: &Layout,
        smaller: &'a [Layer],
        best: &mut [Pair],
    ) -> Result<()> {
        self.moves.clear();
        for man in layout.possible_jumpers() {
            self.list_captures(rules, man, man, layout.occupied ^ Bitboard::of(man));
        }
        self.make(layout, smaller, best)
    }

    /// Makes every step, be there a capture or not.
    pub fn make_steps(
        &mut self,
        layout: &Layout,
        layer: &'a Layer,
        best: &mut [Pair],
    ) -> Result<()> {
        self.moves.clear();
        for origin in layout.mobile_men() {
            let (others, none) = (layout.occupied ^ Bitboard::of(origin), Bitboard::EMPTY);
            for at in layout.step_targets(origin) {
                self.moves.push(LayoutMove { origin, at, others, friends: none, prey: none });
            }
        }
        self.make(layout, std::slice::from_ref(layer), best)
    }

    /// Lists every capture in which the man from `origin` jumps on from `from`.
    fn list_captures(&mut self, rules: Rules, origin: Site, from: Site, men: Bitboard) {
        let board = rules.board;
        for at in board.jump_landings(from, men, board.sites() ^ men) {
            let others = men ^ Bitboard::of(board.between(from, at));
            let landings = board.jump_landings(at, others, board.sites() ^ others);
            let onward: Bitboard = landings.into_iter().map(|to| board.between(at, to)).collect();
            // A chain to the end stops here if all that it could jump next are its own side's.
            let friends = onward.only_if(rules.must_finish_chains());
            let prey = onward.only_if(rules.huffs_short_chains());
            self.moves.push(LayoutMove { origin, at, others, friends, prey });
            if onward.any() && rules.has_chains() {
                self.list_captures(rules, origin, at, others);
            }
        }
    }

    /// `layers` have one man more each, and all that the moves lead to.
    fn make(&mut self, layout: &Layout, layers: &'a [Layer], best: &mut [Pair]) -> Result<()> {
        if self.moves.is_empty() {
            return Ok(());
        }
        vectorized(
            #[inline(always)]
            || self.find_arrivals(layout, layers),
        );
        if layout.occupied.len() <= SHORT_MEN {
            return with_widest!(simd => self.make_in_short(simd, layout, best));
        }
        (0..self.moves.len()).try_for_each(|number| self.make_in_long(number, layout, best))
    }

    /// All are found before any is read, so that the cache misses overlap.
    #[inline(always)]
    fn find_arrivals(&mut self, layout: &Layout, layers: &'a [Layer]) {
        let (symmetries, fewest_men) = (&*layers[0].index.symmetries, layers[0].index.men);
        let before = symmetries.images_of(layout.occupied);
        self.arrivals.clear();
        for &LayoutMove { at, others, prey, .. } in &self.moves {
            let gone = symmetries.images_of(layout.occupied ^ others);
            let arrival = {
                #[inline(always)]
                |mover: Images<LayoutKey>| {
                    let image = {
                        #[inline(always)]
                        |symmetry: usize| before[symmetry] ^ gone[symmetry] ^ mover[symmetry]
                    };
                    let layer = &layers[(image(0).count_ones() - fewest_men) as usize];
                    let layout = layer.index.canonical(image);
                    layer.prefetch(layout.number);
                    Arrival { layer, layout }
                }
            };
            let after_huff = if prey.any() { Some(arrival([0; 8])) } else { None };
            self.arrivals.push((arrival(symmetries.images_of([at])), after_huff));
        }
    }

    #[inline(always)]
    fn make_in_short<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        best: &mut [Pair],
    ) -> Result<()> {
        let (men, all) = (Men::of(simd, layout), Mask::first(1 << layout.occupied.len()));
        let mut raised = [Set::splat(simd, 0); 2];
        for (mv, &(arrival, after_huff)) in self.moves.iter().zip(&self.arrivals) {
            let men = men.after(mv.origin, mv.at);
            let mut values = arrival.short_values(men, &mut self.successors)?;
            if let Some(after_huff) = after_huff {
                let unmarked = layout.with_ours(set_of(simd, &all.0), mv.prey);
                let limits = after_huff.short_values(men, &mut self.successors)?;
                values = [values[0] & (limits[0] | unmarked), values[1] & (limits[1] | unmarked)];
            }
            let mut allowed = layout.with_ours(set_of(simd, &all.0), mv.friends)
                & layout.our_set(simd, mv.origin);
            for man in layout.occupied ^ mv.others ^ Bitboard::of(mv.origin) {
                allowed &= !layout.our_set(simd, man);
            }
            raised = [raised[0] | allowed & values[0], raised[1] | allowed & values[1]];
        }
        let [won, not_lost] = [raised[0].to_array(), raised[1].to_array()];
        for (pair, (won, not_lost)) in best.iter_mut().zip(won.into_iter().zip(not_lost)) {
            *pair = [pair[0] | won, pair[1] | not_lost];
        }
        Ok(())
    }

    fn make_in_long(&mut self, number: usize, layout: &Layout, best: &mut [Pair]) -> Result<()> {
        let MoveMaker { successors, unhuffed, .. } = self;
        let (mv, (arrival, after_huff)) = (self.moves[number], self.arrivals[number]);
        unhuffed.resize(best.len(), Pair::default());
        let mut raise = |word: usize, value: Pair, limit: Pair| {
            best[word] = [best[word][0] | value[0] & limit[0], best[word][1] | value[1] & limit[1]];
        };
        let Some(after_huff) = after_huff else {
            return arrival.for_each_word(
                layout,
                mv,
                successors,
                #[inline(always)]
                |word, value| raise(word, value, value),
            );
        };
        let unmarked = with_men(mv.prey.into_iter().map(|man| 1 << layout.place(man)).sum());
        arrival.for_each_word(
            layout,
            mv,
            successors,
            #[inline(always)]
            |word, value| {
                unhuffed[word] = value;
                raise(word, value, [unmarked(word); 2]);
            },
        )?;
        after_huff.for_each_word(
            layout,
            mv,
            successors,
            #[inline(always)]
            |word, value| raise(word, value, unhuffed[word]),
        )
    }
}

impl Arrival<'_> {
    /// The colourings of a short layout in which the move wins, and those in which it does not lose.
    #[inline(always)]
    fn short_values<S: Simd>(self, men: Men<S>, buffer: &mut Vec<Pair>) -> Result<[Set<S>; 2]> {
        let gather = Gather::new(men, &self.layer.index.symmetries, self.layout);
        let [won, not_lost] =
            sets_of(gather.simd(), self.layer.read(self.layout.number, 1, buffer)?);
        Ok([!gather.leading_to(not_lost), !gather.leading_to(won)])
    }

    /// Calls `visit` with each word of colourings that allows the move, and the move's value there.
    #[inline(always)]
    fn for_each_word(
        self,
        layout: &Layout,
        LayoutMove { origin, at, others, friends, .. }: LayoutMove,
        buffer: &mut Vec<Pair>,
        visit: impl FnMut(usize, Pair),
    ) -> Result<()> {
        let Arrival { layer, layout: Canonical { number, key, symmetry } } = self;
        vectorized(
            #[inline(always)]
            || {
                let successors = layer.read(number, 1, buffer)?;
                let image = |man| colour_bit(key, layer.index.symmetries.key_bit(symmetry, man));
                let first = (1 << layer.index.men) - 1;
                let mut permutation =
                    PartialPermutation { ours: 0, free: 0, images: [0; MAX_MEN as usize], first };
                for man in others {
                    permutation.images[layout.place(man)] = image(man);
                    permutation.free |= 1 << layout.place(man);
                }
                let is_huffed = layer.index.men == others.len();
                permutation.images[layout.place(origin)] = if is_huffed { 0 } else { image(at) };
                for man in friends | Bitboard::of(origin) {
                    permutation.ours |= 1 << layout.place(man);
                    permutation.first ^= permutation.images[layout.place(man)];
                }
                permutation.free &= !permutation.ours;
                permutation.for_each_word(successors, visit);
                Ok(())
            },
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct LayoutStep {
    pub man: Site,
    pub to: Site,
    /// The man's bit in a colouring.
    pub bit: u32,
}

/// A layout whose steps, and the huffs after them, are being followed.
pub(super) struct Origin<'a> {
    pub index: &'a Index,
    pub layout: Layout,
    key: Images<LayoutKey>,
    /// Each man's place in each image, once that is asked for.
    places: Images<Cell<Option<Places>>>,
}

impl<'a> Origin<'a> {
    #[inline(always)]
    pub fn new(index: &'a Index, key: LayoutKey) -> Origin<'a> {
        let layout = index.layout_on(key);
        Origin {
            index,
            key: index.symmetries.images_of(layout.occupied),
            layout,
            places: Default::default(),
        }
    }

    /// `men` are bits of a colouring.
    #[inline(always)]
    pub fn for_each_step(&self, men: u32, mut visit: impl FnMut(LayoutStep)) {
        for place in bits(u64::from(men) & ((1 << self.index.men) - 1)) {
            let man = self.layout.men[place];
            for to in self.layout.step_targets(man) {
                visit(LayoutStep { man, to, bit: 1 << place });
            }
        }
    }

    #[inline(always)]
    pub fn list_steps(&self, men: u32, steps: &mut Vec<(LayoutStep, Canonical)>) {
        steps.clear();
        self.for_each_step(
            men,
            #[inline(always)]
            |step| steps.push((step, self.successor(step, None, self.index))),
        );
    }

    #[inline(always)]
    fn key_after(&self, symmetry: usize, step: LayoutStep, huffed: Option<Site>) -> LayoutKey {
        let key_bit = |site| self.index.symmetries.key_bit(symmetry, site);
        let gone = huffed.map_or(0, |man| key_bit(if man == step.man { step.to } else { man }));
        self.key[symmetry % 8] ^ key_bit(step.man) ^ key_bit(step.to) ^ gone
    }

    /// `huffed` names a man by where it stood before the step, and `index` is that of the men left.
    #[inline(always)]
    pub fn successor(&self, step: LayoutStep, huffed: Option<Site>, index: &Index) -> Canonical {
        index.canonical(
            #[inline(always)]
            |symmetry| self.key_after(symmetry, step, huffed),
        )
    }

    /// The numbers of the layouts that a step leads to: one with a symmetric rim is stored more than once.
    #[inline(always)]
    pub fn all_successors(&self, step: LayoutStep) -> impl Iterator<Item = usize> {
        let symmetries = self.index.symmetries.all_to_canonical(self.key_after(0, step, None));
        symmetries.map(move |symmetry| self.index.number(self.key_after(symmetry, step, None)))
    }

    #[inline(always)]
    pub fn permutation(
        &self,
        step: LayoutStep,
        huffed: Option<Site>,
        successor: Canonical,
    ) -> Permutation {
        let (symmetry, symmetries) = (successor.symmetry % 8, &*self.index.symmetries);
        let mut places = self.places[symmetry].get().unwrap_or_else(
            #[inline(always)]
            || {
                let mut places = [0; 32];
                for (place, &man) in places.iter_mut().zip(self.layout.men()) {
                    *place = place_of(self.key[symmetry], symmetries.key_bit(symmetry, man));
                }
                self.places[symmetry].set(Some(places));
                places
            },
        );
        let from = place_of(self.key[symmetry], symmetries.key_bit(symmetry, step.man));
        let stepped = self.key_after(symmetry, step, None);
        let to = place_of(stepped, symmetries.key_bit(symmetry, step.to));
        for place in &mut places {
            let closed_up = *place - u8::from(*place > from);
            *place = if *place == from { to } else { closed_up + u8::from(closed_up >= to) };
        }
        let men = self.index.men as usize;
        if let Some(man) = huffed {
            let gone = place_of(stepped, stepped ^ self.key_after(symmetry, step, Some(man)));
            for place in &mut places {
                *place =
                    if *place == gone { men as u8 - 1 } else { *place - u8::from(*place > gone) };
            }
        }
        Permutation { men, places }
    }
}

/// Like `Vec::retain`, without a branch for each step.
#[inline(always)]
pub(super) fn retain_steps(
    steps: &mut Vec<(LayoutStep, Canonical)>,
    keeps: impl Fn(LayoutStep, Canonical) -> bool,
) {
    let mut kept = 0;
    for at in 0..steps.len() {
        steps[kept] = steps[at];
        kept += usize::from(keeps(steps[at].0, steps[at].1));
    }
    steps.truncate(kept);
}
