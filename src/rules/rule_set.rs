//! A rule set as a value: its name, board, keys and start.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Position, Rules, State, Variant};
use crate::board::{Lines, Point};

/// A rule set: built in, or a user's own. `{}` writes its name.
///
/// Two are equal if they have the same name and rules. Each is kept for the life of the program, in
/// some tens of kilobytes, which is what lets it and a [`Position`] be `Copy`.
///
/// ```
/// use alquerque_engine::{RuleSet, Variant};
///
/// let own = RuleSet::from_toml("name = 'single-jump'\nbase = 'optional'\nchain = 'none'")?;
/// assert_eq!(own.start().perft(4), 210);
/// assert_eq!(RuleSet::from(Variant::Optional).start().perft(4), 218);
/// # Ok::<(), alquerque_engine::RuleSetError>(())
/// ```
#[derive(Clone, Copy)]
pub struct RuleSet(pub(crate) &'static Definition);

#[derive(Clone)]
pub(crate) struct Definition {
    pub name: String,
    /// The built-in rule set that this is, or that gave the keys which its file left out.
    pub base: Variant,
    pub lines: Lines,
    pub rules: Rules,
    pub start: Start,
    pub fingerprint: u64,
}

/// A position that does not know its rule set yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Start {
    pub state: State,
    pub quiet_turns: u32,
    pub move_number: u32,
}

impl RuleSet {
    /// The name used on the command line, on the protocol and in game records.
    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// Which of the built-in rule sets this is; `None` for a user's own.
    pub fn variant(self) -> Option<Variant> {
        (self.name() == self.0.base.name()).then_some(self.0.base)
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        self.position(self.0.start)
    }

    /// The points of the board, in text order.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// assert_eq!(RuleSet::from(Variant::SholoGuti).points().count(), 37);
    /// ```
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.0.lines.points()
    }

    /// The lines of the board, each as the points along it. To draw one, join its neighbours.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// let first = RuleSet::from(Variant::Felli).lines().next().unwrap();
    /// assert_eq!(format!("{first:?}"), "[a1, b2, c3, d4, e5]");
    /// ```
    pub fn lines(self) -> impl Iterator<Item = &'static [Point]> {
        self.0.lines.iter()
    }

    /// A hash of all but the name, the same in every release. Stored files carry it.
    pub(crate) fn fingerprint(self) -> u64 {
        self.0.fingerprint
    }

    #[inline(always)]
    pub(crate) fn rules(self) -> Rules {
        self.0.rules
    }

    pub(crate) fn position(self, Start { state, quiet_turns, move_number }: Start) -> Position {
        Position { rule_set: self, state, quiet_turns, move_number }
    }
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &RuleSet) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for RuleSet {}

impl PartialEq<Variant> for RuleSet {
    fn eq(&self, variant: &Variant) -> bool {
        self.variant() == Some(*variant)
    }
}

impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint().hash(hasher);
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
