//! The best capture, or the best step, in every colouring of a layout.

use anyhow::Result;

use super::cube::{Cube, with_men};
use super::layer::{Layer, Pair};
use crate::board::{Bitboard, Site};
use crate::rules::{Capturing, Chaining, Rules};
use crate::simd::vectorized;
use crate::tablebase::chunk::Layout;
use crate::tablebase::index::{MAX_MEN, colour_bit};

/// The man on `origin` has come to `at`, over the men that are missing from `others`.
#[derive(Clone, Copy)]
struct Move {
    origin: Site,
    /// None once it is huffed.
    at: Option<Site>,
    others: Bitboard,
}

/// One thread's room to work in.
#[derive(Default)]
pub(super) struct Buffers {
    successors: Vec<Pair>,
    unhuffed: Vec<Pair>,
}

/// Raises the values of one layout by those of its moves.
pub(super) struct Mover<'a> {
    pub layout: &'a Layout,
    pub best: &'a mut [Pair],
    pub buffers: &'a mut Buffers,
}

impl Mover<'_> {
    /// `smaller` has the layers from one man up to one fewer than the layout.
    pub fn make_captures(&mut self, rules: Rules, smaller: &[Layer]) -> Result<()> {
        self.layout.possible_jumpers().into_iter().try_for_each(|man| {
            self.extend(rules, man, man, self.layout.occupied ^ Bitboard::of(man), smaller)
        })
    }

    /// Makes every step, be there a capture or not.
    pub fn make_steps(&mut self, layer: &Layer) -> Result<()> {
        for origin in self.layout.mobile_men() {
            let others = self.layout.occupied ^ Bitboard::of(origin);
            for at in self.layout.step_targets(origin) {
                self.make(Move { origin, at: Some(at), others }, Bitboard::EMPTY, layer)?;
            }
        }
        Ok(())
    }

    /// Makes every capture in which the man from `origin` jumps on from `from`.
    fn extend(
        &mut self,
        rules: Rules,
        origin: Site,
        from: Site,
        prey: Bitboard,
        smaller: &[Layer],
    ) -> Result<()> {
        let board = rules.board;
        for at in board.jump_landings(from, prey, board.sites() ^ prey) {
            let others = prey ^ Bitboard::of(board.between(from, at));
            let landings = board.jump_landings(at, others, board.sites() ^ others);
            let onward: Bitboard = landings.into_iter().map(|to| board.between(at, to)).collect();
            let (capture, layers) =
                (Move { origin, at: Some(at), others }, &smaller[..=others.len() as usize]);
            let layer = &layers[layers.len() - 1];
            match rules.chaining {
                // It ends here if all that it could jump next are its own side's.
                Chaining::ToTheEnd => self.make(capture, onward, layer)?,
                Chaining::MayStop if rules.capturing == Capturing::Huffed && onward.any() => {
                    self.stop_short(capture, onward, layer, &layers[layers.len() - 2])?;
                }
                Chaining::MayStop | Chaining::None => self.make(capture, Bitboard::EMPTY, layer)?,
            }
            if onward.any() && rules.chaining != Chaining::None {
                self.extend(rules, origin, at, others, smaller)?;
            }
        }
        Ok(())
    }

    /// Makes the move in the colourings in which `friends` are the mover's too.
    fn make(&mut self, mv: Move, friends: Bitboard, layer: &Layer) -> Result<()> {
        let Mover { layout, best, buffers } = self;
        values_of(
            layout,
            mv,
            friends,
            layer,
            &mut buffers.successors,
            #[inline(always)]
            |word, value| best[word] = [best[word][0] | value[0], best[word][1] | value[1]],
        )
    }

    /// Ends a capture whose man is marked unless all of `onward` are its friends. The opponent then
    /// takes the better of huffing it and not.
    fn stop_short(
        &mut self,
        capture: Move,
        onward: Bitboard,
        layer: &Layer,
        after_huff: &Layer,
    ) -> Result<()> {
        let Mover { layout, best, buffers: Buffers { successors, unhuffed } } = self;
        unhuffed.resize(best.len(), Pair::default());
        let friends = onward.into_iter().map(|man| 1 << layout.place(man)).sum();
        let mut raise = |word: usize, value: Pair, limit: Pair| {
            best[word] = [best[word][0] | value[0] & limit[0], best[word][1] | value[1] & limit[1]];
        };
        let unmarked = with_men(friends);
        values_of(
            layout,
            capture,
            Bitboard::EMPTY,
            layer,
            successors,
            #[inline(always)]
            |word, value| {
                unhuffed[word] = value;
                raise(word, value, [unmarked(word); 2]);
            },
        )?;
        values_of(
            layout,
            Move { at: None, ..capture },
            Bitboard::EMPTY,
            after_huff,
            successors,
            #[inline(always)]
            |word, value| raise(word, value, unhuffed[word]),
        )
    }
}

/// Calls `visit` with each word of colourings that allows the move, and the move's value there.
#[inline(always)]
fn values_of(
    layout: &Layout,
    Move { origin, at, others }: Move,
    friends: Bitboard,
    layer: &Layer,
    buffer: &mut Vec<Pair>,
    visit: impl FnMut(usize, Pair),
) -> Result<()> {
    vectorized(
        #[inline(always)]
        || {
            let seating = &*layer.index.seating;
            let images = seating.images_of(others | at.map_or(Bitboard::EMPTY, Bitboard::of));
            let symmetry = seating.first_symmetry(images[0]);
            let successors = layer.read(layer.index.number(images[symmetry]), 1, buffer)?;
            prefetch_index::prefetch_index(successors, 0);
            let image = |man| colour_bit(images[symmetry], seating.seat(symmetry, man));
            let first = (1 << layer.index.men) - 1;
            let mut cube = Cube { ours: 0, free: 0, images: [0; MAX_MEN as usize], first };
            for man in others {
                cube.images[layout.place(man)] = image(man);
                cube.free |= 1 << layout.place(man);
            }
            cube.images[layout.place(origin)] = at.map_or(0, image);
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
