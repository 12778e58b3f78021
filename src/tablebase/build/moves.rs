//! The best capture, or the best step, in every colouring of a layout.

use anyhow::Result;
use fearless_simd::prelude::*;

use super::cube::{Cube, with_men};
use super::gather::{Gather, Men, SHORT_MEN, Set, set_of, sets_of};
use super::layer::{Layer, Pair};
use crate::board::{Bitboard, Site};
use crate::rules::Rules;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::chunk::Layout;
use crate::tablebase::index::{MAX_MEN, Successor, colour_bit};
use crate::tablebase::mask::Mask;
use crate::tablebase::seating::{Images, Seats};

/// The man on `origin` has come to `at`, over the men that are missing from `others`.
#[derive(Clone, Copy)]
struct Move {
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
    layout: Successor,
}

/// Raises the values of a layout by those of its moves. It is one thread's room to work in.
#[derive(Default)]
pub(super) struct Mover<'a> {
    moves: Vec<Move>,
    /// For each move: where it leads, and where a huff then does.
    arrivals: Vec<(Arrival<'a>, Option<Arrival<'a>>)>,
    successors: Vec<Pair>,
    unhuffed: Vec<Pair>,
}

impl<'a> Mover<'a> {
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
                self.moves.push(Move { origin, at, others, friends: none, prey: none });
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
            self.moves.push(Move { origin, at, others, friends, prey });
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
        let (seating, fewest_men) = (&*layers[0].index.seating, layers[0].index.men);
        let before = seating.images_of(layout.occupied);
        self.arrivals.clear();
        for &Move { at, others, prey, .. } in &self.moves {
            let gone = seating.images_of(layout.occupied ^ others);
            let arrival = {
                #[inline(always)]
                |mover: Images<Seats>| {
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
            self.arrivals.push((arrival(seating.images_of([at])), after_huff));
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
        let Mover { successors, unhuffed, .. } = self;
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
        let gather = Gather::new(men, &self.layer.index.seating, self.layout);
        let [won, not_lost] =
            sets_of(gather.simd(), self.layer.read(self.layout.number, 1, buffer)?);
        Ok([!gather.leading_to(not_lost), !gather.leading_to(won)])
    }

    /// Calls `visit` with each word of colourings that allows the move, and the move's value there.
    #[inline(always)]
    fn for_each_word(
        self,
        layout: &Layout,
        Move { origin, at, others, friends, .. }: Move,
        buffer: &mut Vec<Pair>,
        visit: impl FnMut(usize, Pair),
    ) -> Result<()> {
        let Arrival { layer, layout: Successor { number, seats, symmetry } } = self;
        vectorized(
            #[inline(always)]
            || {
                let successors = layer.read(number, 1, buffer)?;
                let image = |man| colour_bit(seats, layer.index.seating.seat(symmetry, man));
                let first = (1 << layer.index.men) - 1;
                let mut cube = Cube { ours: 0, free: 0, images: [0; MAX_MEN as usize], first };
                for man in others {
                    cube.images[layout.place(man)] = image(man);
                    cube.free |= 1 << layout.place(man);
                }
                let is_huffed = layer.index.men == others.len();
                cube.images[layout.place(origin)] = if is_huffed { 0 } else { image(at) };
                for man in friends | Bitboard::of(origin) {
                    cube.ours |= 1 << layout.place(man);
                    cube.first ^= cube.images[layout.place(man)];
                }
                cube.free &= !cube.ours;
                cube.for_each_word(successors, visit);
                Ok(())
            },
        )
    }
}
