//! The built-in rule sets, each read from its file in `variants/` when it is first used.

use std::str::FromStr;
use std::sync::OnceLock;

use super::FenError;
use super::rule_file::read_built_in;
use crate::rules::{Position, RuleSet, UnknownVariant, Variant};

/// In the order of [`Variant::ALL`].
const FILES: [&str; Variant::ALL.len()] = [
    include_str!("../../variants/huffing.toml"),
    include_str!("../../variants/forced.toml"),
    include_str!("../../variants/forward.toml"),
    include_str!("../../variants/codecup.toml"),
    include_str!("../../variants/optional.toml"),
    include_str!("../../variants/sholo-guti.toml"),
    include_str!("../../variants/peralikatuma.toml"),
    include_str!("../../variants/lau-kata-kati.toml"),
    include_str!("../../variants/dash-guti.toml"),
    include_str!("../../variants/felli.toml"),
    include_str!("../../variants/awithlaknannai.toml"),
];

impl From<Variant> for RuleSet {
    fn from(variant: Variant) -> RuleSet {
        static READ: [OnceLock<RuleSet>; FILES.len()] = [const { OnceLock::new() }; _];
        *READ[variant as usize].get_or_init(|| {
            read_built_in(variant, FILES[variant as usize])
                .expect("a test reads every built-in file")
        })
    }
}

impl RuleSet {
    /// Every built-in rule set, in the order of [`Variant::ALL`].
    pub(crate) fn built_in() -> impl Iterator<Item = RuleSet> + Clone {
        Variant::ALL.iter().map(|&variant| variant.into())
    }

    /// The built-in rule set that differs from this one in its name, start and draws at most.
    pub(crate) fn plays_as(self) -> Option<Variant> {
        let plays_alike =
            |&variant: &Variant| RuleSet::from(variant).rules().plays_like(self.rules());
        self.variant().or_else(|| Variant::ALL.iter().copied().find(plays_alike))
    }
}

impl Default for RuleSet {
    fn default() -> RuleSet {
        Variant::default().into()
    }
}

/// Takes the name of a built-in rule set, in any letter case.
impl FromStr for RuleSet {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<RuleSet, UnknownVariant> {
        name.parse::<Variant>().map(RuleSet::from)
    }
}

impl Position {
    /// The position in which a game begins: [`RuleSet::start`] for a built-in rule set.
    pub fn start(rule_set: impl Into<RuleSet>) -> Position {
        rule_set.into().start()
    }

    /// Reads a FEN: [`RuleSet::parse_fen`] for a built-in rule set.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let position = Position::from_fen(Variant::Forced, "4b/5/5/5/w4 b")?;
    /// assert_eq!(position.to_string(), "4b/5/5/5/w4 b - 0 1");
    /// # Ok::<(), alquerque_engine::FenError>(())
    /// ```
    pub fn from_fen(rule_set: impl Into<RuleSet>, fen: &str) -> Result<Position, FenError> {
        rule_set.into().parse_fen(fen)
    }
}
