//! The names of the built-in rule sets.

use std::fmt;
use std::str::FromStr;

/// A built-in rule set, by name. [`RuleSet`](super::RuleSet) has its board and rules, and can hold
/// a user's own too.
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
    /// Capturing is optional, as Alfonso X describes the game.
    Optional,
    /// Sixteen Soldiers: the 5x5 board with a triangle at each end.
    SholoGuti,
    /// The 5x5 board with a triangle on all four sides, and 23 men each.
    Peralikatuma,
    /// Two triangles that meet at a point, and nine men each.
    LauKataKati,
    /// The same with a line across the centre, and ten men each.
    DashGuti,
    /// Two small triangles, and six men each.
    Felli,
    /// Three long ranks joined by diagonals, and twelve men each.
    Awithlaknannai,
}

impl Variant {
    /// Every built-in rule set.
    pub const ALL: &'static [Variant] = &[
        Variant::Huffing,
        Variant::Forced,
        Variant::Forward,
        Variant::CodeCup,
        Variant::Optional,
        Variant::SholoGuti,
        Variant::Peralikatuma,
        Variant::LauKataKati,
        Variant::DashGuti,
        Variant::Felli,
        Variant::Awithlaknannai,
    ];

    /// The name used on the command line, on the protocol and in game records.
    pub const fn name(self) -> &'static str {
        match self {
            Variant::Huffing => "huffing",
            Variant::Forced => "forced",
            Variant::Forward => "forward",
            Variant::CodeCup => "codecup",
            Variant::Optional => "optional",
            Variant::SholoGuti => "sholo-guti",
            Variant::Peralikatuma => "peralikatuma",
            Variant::LauKataKati => "lau-kata-kati",
            Variant::DashGuti => "dash-guti",
            Variant::Felli => "felli",
            Variant::Awithlaknannai => "awithlaknannai",
        }
    }

    /// The number of files or of ranks, whichever is greater. Only the 5x5 and 7x7 boards fill that
    /// square: [`RuleSet::points`](super::RuleSet::points) lists the points of any.
    pub const fn board_size(self) -> u8 {
        match self {
            Variant::Huffing | Variant::Forced | Variant::Forward => 5,
            Variant::Optional | Variant::Felli => 5,
            Variant::CodeCup | Variant::LauKataKati | Variant::DashGuti => 7,
            Variant::SholoGuti | Variant::Peralikatuma => 9,
            Variant::Awithlaknannai => 17,
        }
    }

    /// The names, for a message.
    pub(crate) fn names() -> String {
        Variant::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no built-in rule set's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rule set: choose one of {names}", names = Variant::names())]
pub struct UnknownVariant(String);

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Variant, UnknownVariant> {
        let known = Variant::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownVariant(name.to_owned()))
    }
}
