//! The four rule sets, each declared once, and the bridge from a name to code compiled for it.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Fallback, Simd};

use crate::board::Grid;

/// Turns in a row without a man leaving the board that draw under [`Drawing::Stagnation`].
pub(crate) const QUIET_TURN_LIMIT: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capturing {
    /// A capture may be passed up or cut short, which marks men for a huff.
    Huffing,
    /// A capture must be made, and to the end of its chain.
    Compulsory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stepping {
    Free,
    /// Never backward, not on the far rank, and no man undoes its own sideways step.
    Forward,
    /// A player may not undo the step of their previous turn.
    NoReturn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Drawing {
    /// By the third repetition, or after [`QUIET_TURN_LIMIT`] quiet turns.
    Stagnation,
    /// Once the move number exceeds this.
    AfterMove(u32),
    Never,
}

/// What sets one rule set apart from another.
///
/// Functions that take it are inlined: given a constant they compile to code for that rule set
/// alone, and given a variable they serve all four.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub grid: Grid,
    pub capturing: Capturing,
    pub stepping: Stepping,
    pub drawing: Drawing,
    /// The most men one side may have in a set-up. On 7x7, 33 would allow ten million captures.
    pub max_men: u32,
}

/// A rule set known at compile time.
pub(crate) trait RuleSet: Send + Sync + 'static {
    const RULES: Rules;
}

/// Provenzo and Provenzo, *Play It Again*; Parlett, *The Oxford History of Board Games*.
struct Huffing;
impl RuleSet for Huffing {
    const RULES: Rules = Rules { capturing: Capturing::Huffing, ..Forced::RULES };
}

/// The same game as most programs play it.
struct Forced;
impl RuleSet for Forced {
    const RULES: Rules = Rules {
        grid: Grid::SMALL,
        capturing: Capturing::Compulsory,
        stepping: Stepping::Free,
        drawing: Drawing::Stagnation,
        max_men: 25,
    };
}

/// The default rules of Oliver Merkel's Alquerque.
struct Forward;
impl RuleSet for Forward {
    const RULES: Rules =
        Rules { stepping: Stepping::Forward, drawing: Drawing::Never, ..Forced::RULES };
}

/// CodeCup 2008.
struct CodeCup;
impl RuleSet for CodeCup {
    const RULES: Rules = Rules {
        grid: Grid::LARGE,
        capturing: Capturing::Compulsory,
        stepping: Stepping::NoReturn,
        drawing: Drawing::AfterMove(100),
        max_men: 24,
    };
}

/// Work that is compiled once for each rule set and each kind of processor.
pub(crate) trait Specialized {
    type Output;

    /// Hot loops go inside `simd.vectorize`, which turns on the processor's features.
    fn run<R: RuleSet, S: Simd>(self, simd: S) -> Self::Output;
}

/// A rule set, by name.
///
/// ```
/// use alquerque_engine::Variant;
///
/// assert_eq!("Forced".parse(), Ok(Variant::Forced));
/// assert_eq!(Variant::default().to_string(), "huffing");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Capturing is optional, but a man that passes it up may be huffed.
    #[default]
    Huffing,
    /// Capturing is compulsory.
    Forced,
    /// Capturing is compulsory, and men never step backward.
    Forward,
    /// Capturing is compulsory, on a 7x7 board, for 100 moves.
    CodeCup,
}

impl Variant {
    /// Every rule set.
    pub const ALL: &'static [Variant] =
        &[Variant::Huffing, Variant::Forced, Variant::Forward, Variant::CodeCup];

    /// The name used on the command line, on the protocol and in game records.
    pub const fn name(self) -> &'static str {
        match self {
            Variant::Huffing => "huffing",
            Variant::Forced => "forced",
            Variant::Forward => "forward",
            Variant::CodeCup => "codecup",
        }
    }

    /// The number of points along one edge of the board.
    pub const fn board_size(self) -> u8 {
        self.rules().grid.size
    }

    /// The name as binary files hold it.
    pub(crate) fn padded_name(self) -> [u8; 8] {
        std::array::from_fn(|index| self.name().as_bytes().get(index).copied().unwrap_or(0))
    }

    pub(crate) fn from_padded_name(name: &[u8; 8]) -> Option<Variant> {
        Variant::ALL.iter().copied().find(|variant| variant.padded_name() == *name)
    }

    pub(crate) const fn rules(self) -> Rules {
        match self {
            Variant::Huffing => Huffing::RULES,
            Variant::Forced => Forced::RULES,
            Variant::Forward => Forward::RULES,
            Variant::CodeCup => CodeCup::RULES,
        }
    }

    /// Runs the copy of `work` that was compiled for this rule set and this processor.
    pub(crate) fn specialize<W: Specialized>(self, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            return self.specialize_with(avx2, work);
        }
        self.specialize_portably(work)
    }

    /// Runs the copy of `work` that every processor of the target can run.
    pub(crate) fn specialize_portably<W: Specialized>(self, work: W) -> W::Output {
        self.specialize_with(Fallback::new(), work)
    }

    fn specialize_with<W: Specialized, S: Simd>(self, simd: S, work: W) -> W::Output {
        match self {
            Variant::Huffing => work.run::<Huffing, S>(simd),
            Variant::Forced => work.run::<Forced, S>(simd),
            Variant::Forward => work.run::<Forward, S>(simd),
            Variant::CodeCup => work.run::<CodeCup, S>(simd),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no rule set's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rule set: choose huffing, forced, forward or codecup")]
pub struct UnknownVariant(String);

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Variant, UnknownVariant> {
        let known = Variant::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownVariant(name.to_owned()))
    }
}
