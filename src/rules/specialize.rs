//! The bridge from a rule set to code that was compiled for it.

use fearless_simd::{Fallback, Simd};

use super::{Army, Capturing, Chaining, RuleSet, Rules, Stepping};
use crate::board::{Board, Grid};
use crate::simd;

/// Rules that hot code is generic over: a constant in a type of no size, or [`Rules`] themselves.
pub(crate) trait RulesType: Copy + Send + Sync + 'static {
    /// Whether the board is a constant.
    const KNOWS_BOARD: bool = false;

    fn get(&self) -> Rules;
}

impl RulesType for Rules {
    #[inline(always)]
    fn get(&self) -> Rules {
        *self
    }
}

/// Work that is compiled several times over.
pub(crate) trait Specialized {
    type Output;

    /// Hot loops go inside `simd.vectorize`, which turns on the processor's features.
    fn run<R: RulesType, S: Simd>(self, rules: R, simd: S) -> Self::Output;
}

const FORCED: Rules = Rules {
    board: Board::Square(Grid::SMALL),
    capturing: Capturing::Compulsory,
    chaining: Chaining::ToTheEnd,
    stepping: Stepping::Free,
    repetition: true,
    quiet_limit: Some(100),
    ..Rules::PLAIN
};
const HUFFING: Rules =
    Rules { capturing: Capturing::Huffed, chaining: Chaining::MayStop, ..FORCED };
const FORWARD: Rules =
    Rules { stepping: Stepping::Forward, repetition: false, quiet_limit: None, ..FORCED };
const CODECUP: Rules = Rules {
    board: Board::Square(Grid::LARGE),
    stepping: Stepping::NoReturn,
    move_limit: Some(100),
    ..FORWARD
};

/// The rules that get code of their own. They define nothing: a rule set that matches none of them
/// plays the same, only slower. Each adds about a tenth to the time of a build.
pub(super) const COMPILED: [Rules; 4] = [HUFFING, FORCED, FORWARD, CODECUP];

#[derive(Clone, Copy)]
struct Compiled<const INDEX: usize>;

impl<const INDEX: usize> RulesType for Compiled<INDEX> {
    const KNOWS_BOARD: bool = true;

    #[inline(always)]
    fn get(&self) -> Rules {
        const { COMPILED[INDEX] }
    }
}

/// Any rules but a hunt's, which so pay nothing for hands and unlike sides.
#[derive(Clone, Copy)]
struct NoHunt(Rules);

impl RulesType for NoHunt {
    #[inline(always)]
    fn get(&self) -> Rules {
        Rules { white: Army::USUAL, black: Army::USUAL, hands: false, par: 0, ..self.0 }
    }
}

/// Any hunt's, which so pay nothing for huffs and bars.
#[derive(Clone, Copy)]
struct Hunt(Rules);

impl RulesType for Hunt {
    #[inline(always)]
    fn get(&self) -> Rules {
        let capturing =
            if self.0.must_capture() { Capturing::Compulsory } else { Capturing::Optional };
        Rules { capturing, stepping: Stepping::Free, ..self.0 }
    }
}

/// A hunt on the 5x5 board, in which Black alone captures, by single jumps and if it wishes.
#[derive(Clone, Copy)]
struct SquareHunt(Rules);

impl RulesType for SquareHunt {
    const KNOWS_BOARD: bool = true;

    #[inline(always)]
    fn get(&self) -> Rules {
        let Rules { board, capturing, stepping, black, .. } = Rules::PLAIN;
        let white = Army { captures: false, ..self.0.white };
        Rules { board, capturing, chaining: Chaining::None, stepping, white, black, ..self.0 }
    }
}

impl RuleSet {
    /// Runs the fastest copy of `work` that serves this rule set on this processor.
    pub(crate) fn specialize<W: Specialized>(self, work: W) -> W::Output {
        let Some(simd) = simd::vectors() else { return self.specialize_portably(work) };
        // The copies take most of a build. The tests in `tests/` run them; those beside the code
        // would compile them all a second time.
        if const { cfg!(test) || option_env!("ALQUERQUE_QUICK_BUILD").is_some() } {
            return work.run(self.rules(), simd);
        }
        match COMPILED.iter().position(|&rules| rules == self.rules()) {
            Some(0) => work.run(Compiled::<0>, simd),
            Some(1) => work.run(Compiled::<1>, simd),
            Some(2) => work.run(Compiled::<2>, simd),
            Some(3) => work.run(Compiled::<3>, simd),
            _ if SquareHunt(self.rules()).get() == self.rules() => {
                work.run(SquareHunt(self.rules()), simd)
            }
            _ if self.rules().is_hunt() => work.run(Hunt(self.rules()), simd),
            _ => work.run(NoHunt(self.rules()), simd),
        }
    }

    /// Runs the copy of `work` that serves every rule set on every processor.
    pub(crate) fn specialize_portably<W: Specialized>(self, work: W) -> W::Output {
        work.run(self.rules(), Fallback::new())
    }
}
