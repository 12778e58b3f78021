//! A rule set as a value, and the names of the built-in ones.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::{Rules, Side, State};
use crate::board::{Circle, Lines, Point};

/// A built-in rule set, by name. [`RuleSet`] has its board and rules, and can hold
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
    /// Four tigers against twenty goats, which are placed one by one on the 5x5 board.
    BaghChal,
    /// Twelve hunters against one hare, on the 5x5 board.
    CatchTheHare,
    /// A jaguar against fourteen dogs, on the 5x5 board with a triangle.
    Adugo,
    /// Three tigers against fifteen goats, which are placed one by one on a triangle.
    AaduPuliAttam,
    /// Three circles and three lines across them, and nine men each.
    Pretwa,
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
        Variant::BaghChal,
        Variant::CatchTheHare,
        Variant::Adugo,
        Variant::AaduPuliAttam,
        Variant::Pretwa,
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
            Variant::BaghChal => "bagh-chal",
            Variant::CatchTheHare => "catch-the-hare",
            Variant::Adugo => "adugo",
            Variant::AaduPuliAttam => "aadu-puli-attam",
            Variant::Pretwa => "pretwa",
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

/// A rule set: built in, or a user's own. `{}` writes its name.
///
/// Two are equal if they have the same name and rules. So that it and a
/// [`Position`](super::Position) can be `Copy`, each is kept for the life of the program, within
/// [a limit](RuleSet::from_toml).
///
/// ```
/// use alquerque_engine::{Position, RuleSet, Variant};
///
/// let own = RuleSet::from_toml("name = 'single-jump'\nbase = 'optional'\nchain = 'none'")?;
/// assert_eq!(Position::start(own).perft(4), 210);
/// assert_eq!(Position::start(Variant::Optional).perft(4), 218);
/// # Ok::<(), alquerque_engine::RuleSetError>(())
/// ```
#[derive(Clone, Copy)]
pub struct RuleSet(pub(crate) &'static Definition);

#[derive(PartialEq, Eq)]
pub(crate) struct Definition {
    pub name: Box<str>,
    pub variant: Option<Variant>,
    pub lines: &'static Lines,
    pub rules: Rules,
    pub start: Start,
    pub fingerprint: u64,
    pub look: Appearance,
}

/// What a file says that is no part of the rules.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Appearance {
    /// White's, then Black's.
    pub names: [Option<Box<str>>; 2],
    /// Of all points or none.
    pub places: BTreeMap<Point, [f64; 2]>,
}

// Its numbers are finite.
impl Eq for Appearance {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.fingerprint, &self.look.names).hash(hasher);
        // The sum makes 0.0 of -0.0, which equals it.
        self.look.places.values().for_each(|at| at.map(|n| (n + 0.0).to_bits()).hash(hasher));
    }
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
        self.0.variant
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
    /// A closed line ends with its first point, and may have a [circle](RuleSet::circle).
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

    /// Where a point of the board is drawn: `[x, y]`, with y upward. Unless the file says
    /// otherwise, that is its file and rank, from 0.
    pub fn drawn_at(self, point: Point) -> Option<[f64; 2]> {
        let by_name = [point.file(), point.rank()].map(f64::from);
        self.rules().board.site(point).map(|_| *self.0.look.places.get(&point).unwrap_or(&by_name))
    }

    /// Whether the file says where the points are drawn.
    pub(crate) fn has_own_layout(self) -> bool {
        !self.0.look.places.is_empty()
    }

    /// The lower left corner of all that is drawn, circles included, and its width and height.
    pub(crate) fn extent(self) -> ([f64; 2], [f64; 2]) {
        let circles = self.lines().filter_map(|line| self.circle(line));
        let corners = circles.flat_map(|Circle { centre, radius }| {
            [-radius, radius].map(|reach| centre.map(|n| n + reach))
        });
        let places: Vec<_> =
            self.points().filter_map(|point| self.drawn_at(point)).chain(corners).collect();
        let bound = |pick: fn(f64, f64) -> f64| {
            [0, 1]
                .map(|axis| places.iter().fold(places[0][axis], |bound, at| pick(bound, at[axis])))
        };
        let (low, high) = (bound(f64::min), bound(f64::max));
        (low, [high[0] - low[0], high[1] - low[1]])
    }

    /// The circle to draw for one of the [lines](RuleSet::lines), if it is closed and goes round one.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// let pretwa = RuleSet::from(Variant::Pretwa);
    /// assert_eq!(pretwa.lines().filter_map(|line| pretwa.circle(line)).count(), 3);
    /// ```
    pub fn circle(self, line: &[Point]) -> Option<Circle> {
        Circle::of(line, |point| self.drawn_at(point))
    }

    /// What a side's men are called, such as `goats`; else `White` or `Black`.
    pub fn side_name(self, side: Side) -> &'static str {
        self.0.look.names[side as usize].as_deref().unwrap_or(["White", "Black"][side as usize])
    }

    /// Whether the file names either side.
    pub(crate) fn has_side_names(self) -> bool {
        self.0.look.names.iter().any(Option::is_some)
    }

    /// Whether a side's men may jump.
    pub fn may_capture(self, side: Side) -> bool {
        self.rules().may_capture(side)
    }

    /// A side has lost with fewer men than this, on the board and in hand together.
    pub fn fewest(self, side: Side) -> u32 {
        self.rules().fewest(side)
    }

    /// Whether the start has men in hand. Only then may other positions have any.
    pub fn has_hands(self) -> bool {
        self.rules().has_hands()
    }

    /// Whether the two differ only in their names, starts and draws, so that the same weights
    /// serve both.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// assert!(!RuleSet::from(Variant::Forced).plays_like(Variant::Optional.into()));
    /// ```
    pub fn plays_like(self, other: RuleSet) -> bool {
        self.rules().plays_like(other.rules())
    }

    /// A hash of all but the names and the layout, the same in every release. Stored files carry it.
    pub(crate) fn fingerprint(self) -> u64 {
        self.0.fingerprint
    }

    #[inline(always)]
    pub(crate) fn rules(self) -> Rules {
        self.0.rules
    }
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &RuleSet) -> bool {
        let (ours, theirs) = (self.0, other.0);
        std::ptr::eq(ours, theirs)
            || (ours.rules, ours.start, &ours.name) == (theirs.rules, theirs.start, &theirs.name)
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
