//! A rule set as a TOML file, as docs/rule-files.md defines it: reading, keeping and writing it.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hasher;
use std::ops::Range;
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, OnceLock};

use fnv::FnvHasher;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Excerpt;
use super::fen::{Fen, FenError, read_start};
use super::turn::as_typed;
use crate::board::{Board, Graph, Grid, LineError, Lines, LinesBuilder, ParsePointError, Point};
use crate::rules::{
    Appearance, Army, Definition, KeyKind, Position, RULE_KEYS, RuleKey, RuleSet, Rules, Side,
    Start, UnknownVariant, Variant,
};
use crate::system::locked;

const MAX_NAME_LENGTH: usize = 32;
const MAX_LIMIT: u32 = 1_000_000;
const SIDE_KEYS: [&str; 2] = ["white", "black"];

/// Text that declares no rule set. `{}` names the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RuleSetError {
    line: Option<usize>,
    /// The first on that line that is not ASCII. It may look just like one that is.
    odd_character: Option<char>,
    cause: Box<RuleFileCause>,
}

impl From<RuleFileCause> for RuleSetError {
    fn from(cause: RuleFileCause) -> RuleSetError {
        RuleSetError { line: None, odd_character: None, cause: Box::new(cause) }
    }
}

impl fmt::Display for RuleSetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.cause.fmt(f)?;
        if let Some(odd) = self.odd_character {
            write!(f, " (the line has {odd:?}, U+{:04X}, which is not ASCII)", u32::from(odd))?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum RuleFileCause {
    #[error("a rule set's file may have {0} KiB at most")]
    TooLong(usize),
    #[error("this is not TOML: {0}")]
    Syntax(String),
    #[error("{0} is not a key: choose one of {1}")]
    UnknownKey(Excerpt, String),
    #[error("{key} takes {expected}, not the {kind} {found}")]
    Value { key: &'static str, expected: String, kind: &'static str, found: Excerpt },
    #[error("the file needs a name, as in name = \"my-game\"")]
    NoName,
    #[error("{0} is the name of a built-in rule set with other rules: choose another")]
    NameTaken(Variant),
    #[error("a board of its own needs a start")]
    NoStart,
    #[error("{0} is no point: {1}, and spaces go between points")]
    Point(Excerpt, ParsePointError),
    #[error("in {0}: {1}")]
    Line(Excerpt, LineError),
    #[error("the start does not fit: {0}")]
    Start(FenError),
    #[error(
        "where steps are forward, a point may have two neighbours on its rank, and {0} has more"
    )]
    TooManySideways(Point),
    #[error("a rule set with {0} needs {1}")]
    Hunt(&'static str, &'static str),
    #[error("at has {0}, which is not on the board")]
    PlaceOffBoard(Point),
    #[error("at has {0} twice")]
    PlacedTwice(Point),
    #[error("at draws {0} and {1} in the same place")]
    SamePlace(Point, Point),
    #[error("at needs all points or none, and lacks {0}")]
    Unplaced(Point),
    #[error("{0:?} could mean either side: give each a name of its own")]
    AmbiguousSide(Box<str>),
    #[error("this process has read {0} different {1}, which is all that it keeps: start another")]
    TooMany(usize, &'static str),
}

/// In the order of [`Variant::ALL`]. Each is read when it is first used.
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
    include_str!("../../variants/bagh-chal.toml"),
    include_str!("../../variants/catch-the-hare.toml"),
    include_str!("../../variants/adugo.toml"),
    include_str!("../../variants/aadu-puli-attam.toml"),
    include_str!("../../variants/pretwa.toml"),
];

/// The names from here on were free in release 0.2, which had no hunts. What users stored under
/// them stays their own.
const FIRST_LATE_NAME: usize = Variant::BaghChal as usize;

impl From<Variant> for RuleSet {
    fn from(variant: Variant) -> RuleSet {
        static READ: [OnceLock<RuleSet>; FILES.len()] = [const { OnceLock::new() }; _];
        *READ[variant as usize].get_or_init(|| {
            RuleFile::parse(FILES[variant as usize])
                .and_then(|file| file.rule_set(Some(variant)))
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

impl RuleSet {
    /// The longest file that [`RuleSet::from_toml`] reads.
    pub(crate) const MAX_FILE_BYTES: usize = 64 << 10;

    /// Reads a rule set's file. It may bear a built-in name only if it has just those rules, or could
    /// have been written before that name was taken.
    ///
    /// A process keeps up to 500,000 different rule sets, on up to 20,000 different boards, and
    /// refuses more. One that it has read before, or refused, costs nothing.
    ///
    /// ```
    /// use alquerque_engine::{Position, RuleSet};
    ///
    /// let row = RuleSet::from_toml("name = 'row'\nlines = ['a1 b1 c1 d1']\nstart = 'w2b w'")?;
    /// assert_eq!(Position::start(row).turns()[0].to_string(), "a1-b1");
    ///
    /// let error = RuleSet::from_toml("name = 'row'\nchain = 'long'").unwrap_err();
    /// assert!(error.to_string().starts_with("line 2: chain takes none, may-stop or to-the-end"));
    /// # Ok::<(), alquerque_engine::RuleSetError>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<RuleSet, RuleSetError> {
        if text.len() > RuleSet::MAX_FILE_BYTES {
            return Err(RuleFileCause::TooLong(RuleSet::MAX_FILE_BYTES >> 10).into());
        }
        RuleFile::parse(&as_typed(text))?.rule_set(None)
    }

    /// The whole file, with no `base`: every key, but for `white`, `black` and `at` where they
    /// would say nothing.
    ///
    /// ```
    /// use alquerque_engine::{RuleSet, Variant};
    ///
    /// let file = RuleSet::from(Variant::Felli).to_toml();
    /// let own = RuleSet::from_toml(&file.replace("felli", "mine").replace("compulsory", "huffed"))?;
    /// assert_eq!((own.name(), own.variant()), ("mine", None));
    /// # Ok::<(), alquerque_engine::RuleSetError>(())
    /// ```
    pub fn to_toml(self) -> String {
        let Definition { lines, rules, start, ref look, .. } = *self.0;
        format!("name = \"{self}\"\n{}", RulesText(lines, rules, start, look))
    }

    /// The [fingerprint](RuleSet::fingerprint) that it would have with none of the three draws.
    pub(crate) fn fingerprint_without_draws(self) -> u64 {
        define(self.name(), self.0.lines, self.rules().without_draws(), self.0.start).fingerprint
    }

    /// The same game, but that a capture must be made, and to its end. Random play is sensible
    /// under it, and reaches only positions of this rule set.
    pub(crate) fn with_compulsory_capture(self) -> RuleSet {
        let rules = self.rules().with_compulsory_chains();
        if rules == self.rules() {
            return self;
        }
        let start = Start { state: self.0.start.state.after_huff(rules, None), ..self.0.start };
        let definition = define(&format!("{self}-compulsory"), self.0.lines, rules, start);
        locked(&REGISTRY).keep(definition)
    }
}

/// `{}` writes a file but for its name. Stored files hold a hash of this text with the default look,
/// so it must never change.
struct RulesText<'a>(&'a Lines, Rules, Start, &'a Appearance);

impl fmt::Display for RulesText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RulesText(lines, rules, start, Appearance { names, places }) = *self;
        for RuleKey { name, kind, get, .. } in RULE_KEYS {
            match (kind, get(rules)) {
                (KeyKind::Word(words), word) => {
                    writeln!(f, "{name} = \"{}\"", words[word as usize])?
                }
                (KeyKind::Flag, flag) => writeln!(f, "{name} = {}", flag > 0)?,
                (KeyKind::Limit, limit) => writeln!(f, "{name} = {limit}")?,
            }
        }
        for ((key, side), name) in SIDE_KEYS.into_iter().zip(Side::BOTH).zip(names) {
            let army @ Army { captures, fewest } = rules.army(side);
            if army != Army::USUAL || name.is_some() {
                let name = name.as_deref().map(|name| format!("name = \"{}\", ", escaped(name)));
                let name = name.unwrap_or_default();
                writeln!(f, "{key} = {{ {name}captures = {captures}, fewest = {fewest} }}")?;
            }
        }
        writeln!(f, "start = \"{}\"\nlines = [", Fen(rules.board, &start.setup(rules.board)))?;
        for line in lines.iter() {
            let points: Vec<String> = line.iter().map(Point::to_string).collect();
            writeln!(f, "    \"{}\",", points.join(" "))?;
        }
        f.write_str(if places.is_empty() { "]\n" } else { "]\n\n[at]\n" })?;
        places.iter().try_for_each(|(point, place)| writeln!(f, "{point} = {place:?}"))
    }
}

/// For a string that must come through [`as_typed`] and a record's tag unchanged.
fn escaped(text: &str) -> String {
    let escape = |character: char| {
        let plain = character.to_string();
        let is_safe = !"\"'\\;[]".contains(character) && as_typed(&plain) == plain;
        if is_safe { plain } else { format!("\\u{:04X}", u32::from(character)) }
    };
    text.chars().map(escape).collect()
}

fn define(name: &str, lines: &'static Lines, rules: Rules, start: Start) -> Definition {
    let mut hasher = FnvHasher::default();
    hasher.write(RulesText(lines, rules, start, &Appearance::default()).to_string().as_bytes());
    Definition {
        name: name.into(),
        variant: None,
        lines,
        rules,
        start,
        fingerprint: hasher.finish(),
        look: Appearance::default(),
    }
}

/// Every board and rule set that has been read. Copies of them may be anywhere, so none is freed.
struct Registry {
    boards: FxHashMap<&'static Lines, Board>,
    definitions: FxHashSet<&'static Definition>,
    max_boards: usize,
    max_definitions: usize,
}

static REGISTRY: LazyLock<Mutex<Registry>> =
    LazyLock::new(|| Mutex::new(Registry::new(20_000, 500_000)));

impl Registry {
    fn new(max_boards: usize, max_definitions: usize) -> Registry {
        let (boards, definitions) = Default::default();
        Registry { boards, definitions, max_boards, max_definitions }
    }

    /// Keeps what `define` makes of the board that has these lines, and that board. It keeps neither
    /// after an error. `define` must let the board out only in its definition.
    fn admit(
        &mut self,
        lines: Lines,
        define: impl FnOnce(&'static Lines, Board) -> Result<Definition, RuleSetError>,
    ) -> Result<RuleSet, RuleSetError> {
        if let Some((&lines, &board)) = self.boards.get_key_value(&lines) {
            return self.keep_within_limits(define(lines, board)?);
        }
        let grid = Grid::with_lines(&lines);
        let graph = grid.is_none().then(|| Box::new(Graph::new(&lines)));
        let owner = Box::into_raw(Box::new((lines, graph)));
        // SAFETY: the pointer is a box's, and is freed only below, once nothing borrows from it.
        let (lines, graph) = unsafe { &*owner };
        let board = grid.map(Board::Square).or(graph.as_deref().map(Board::Other));
        let kept = define(lines, board.expect("a board has a grid or a graph"))
            .and_then(|definition| self.keep_within_limits(definition));
        if kept.is_err() {
            // SAFETY: only the definition borrowed from it, and that was dropped; an error holds no
            // board. A start can only be checked on a `'static` board, so without this each refused
            // file would cost as much memory as one that is kept.
            drop(unsafe { Box::from_raw(owner) });
        }
        kept
    }

    fn keep_within_limits(&mut self, definition: Definition) -> Result<RuleSet, RuleSetError> {
        // A built-in rule set must be there whenever it is first used.
        if definition.variant.is_none() && !self.definitions.contains(&definition) {
            if self.definitions.len() >= self.max_definitions {
                return Err(RuleFileCause::TooMany(self.max_definitions, "rule sets").into());
            }
            if self.boards.len() >= self.max_boards && !self.boards.contains_key(definition.lines) {
                return Err(RuleFileCause::TooMany(self.max_boards, "boards").into());
            }
        }
        Ok(self.keep(definition))
    }

    fn keep(&mut self, definition: Definition) -> RuleSet {
        if let Some(&kept) = self.definitions.get(&definition) {
            return RuleSet(kept);
        }
        let kept = Box::leak(Box::new(definition));
        self.boards.insert(kept.lines, kept.rules.board);
        self.definitions.insert(kept);
        RuleSet(kept)
    }
}

struct RuleFile<'a> {
    text: &'a str,
    table: DeTable<'a>,
}

impl<'a> RuleFile<'a> {
    fn parse(text: &'a str) -> Result<RuleFile<'a>, RuleSetError> {
        let mut file = RuleFile { text, table: DeTable::new() };
        let syntax = |error: toml::de::Error| {
            file.error(
                error.span(),
                RuleFileCause::Syntax(error.message().replace(char::is_control, " ")),
            )
        };
        file.table = DeTable::parse(text).map_err(syntax)?.into_inner();
        let (first, rule_keys) =
            (["name", "base", "lines", "start"], RULE_KEYS.map(|key| key.name));
        file.with_only(&[&first[..], &rule_keys, &SIDE_KEYS, &["at"]].concat())
    }

    fn with_only(self, keys: &[&str]) -> Result<RuleFile<'a>, RuleSetError> {
        let unknown = self.table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let cause = RuleFileCause::UnknownKey(Excerpt::of(key.get_ref()), keys.join(", "));
            return Err(self.error(Some(key.span()), cause));
        }
        Ok(self)
    }

    /// The table under a key, if the file has the key.
    fn part(&self, key: &'static str, example: &str) -> Result<Option<RuleFile<'a>>, RuleSetError> {
        self.get(key, &format!("a table such as {example}"), |value| {
            Some(RuleFile { text: self.text, table: value.as_table()?.clone() })
        })
    }

    /// `variant` is the built-in rule set whose file this is.
    fn rule_set(&self, variant: Option<Variant>) -> Result<RuleSet, RuleSetError> {
        let name = self.name()?.ok_or(RuleFileCause::NoName)?;
        let names = format!("one of {}", Variant::names());
        let base = self.get("base", &names, |value| value.as_str()?.parse().ok())?;
        let base = base.or_else(|| variant.is_none().then(RuleSet::default));
        let own_start = self.get("start", "a FEN", |value| value.as_str().map(str::to_owned))?;
        let (lines, start) = match (self.lines()?, own_start, base) {
            (Some(lines), Some(start), _) => (lines, start),
            (None, start, Some(base)) => {
                (base.0.lines.clone(), start.unwrap_or_else(|| Position::start(base).to_string()))
            }
            _ => return Err(self.error_in("lines", RuleFileCause::NoStart)),
        };
        let mut rules = base.map_or(Rules::PLAIN, RuleSet::rules);
        for key in &RULE_KEYS {
            if let Some(value) = self.value(key)? {
                (key.set)(&mut rules, value);
            }
        }
        let mut look = base.map(|base| base.0.look.clone()).unwrap_or_default();
        for (index, army) in [&mut rules.white, &mut rules.black].into_iter().enumerate() {
            if let Some(side) = self.part(SIDE_KEYS[index], "{ name = \"goats\", fewest = 16 }")? {
                (*army, look.names[index]) = side.army()?;
            }
        }
        for (index, name) in look.names.iter().enumerate() {
            let Some(name) = name else { continue };
            let others = [Some(SIDE_KEYS[1 - index]), look.names[1 - index].as_deref()];
            if others.into_iter().flatten().any(|other| other.to_lowercase() == name.to_lowercase())
            {
                return Err(
                    self.error_in(SIDE_KEYS[index], RuleFileCause::AmbiguousSide(name.clone()))
                );
            }
        }
        match self.part("at", "{ a1 = [0, 0], b1 = [1.5, 0] }")? {
            Some(at) => look.places = at.places(&lines)?,
            None if look.places.keys().copied().eq(lines.points()) => {}
            None => look.places.clear(),
        }
        let unplaced = lines.points().find(|point| !look.places.contains_key(point));
        if let Some(point) = unplaced.filter(|_| !look.places.is_empty()) {
            return Err(self.error_in("at", RuleFileCause::Unplaced(point)));
        }
        let namesake = name.parse::<Variant>().ok().filter(|_| variant.is_none());
        let namesake = namesake.map(|variant| (variant, RuleSet::from(variant).fingerprint()));
        locked(&REGISTRY).admit(lines, |lines, board| {
            let (rules, start) = self.start(&name, rules.on(board), &start)?;
            let definition = Definition { look, ..define(&name, lines, rules, start) };
            match namesake {
                Some((variant, fingerprint)) if fingerprint != definition.fingerprint => {
                    let is_older = variant as usize >= FIRST_LATE_NAME && !rules.is_hunt();
                    let taken = || self.error_in("name", RuleFileCause::NameTaken(variant));
                    is_older.then_some(definition).ok_or_else(taken)
                }
                _ => Ok(Definition { variant: variant.or(namesake.unzip().0), ..definition }),
            }
        })
    }

    fn start(&self, name: &str, rules: Rules, fen: &str) -> Result<(Rules, Start), RuleSetError> {
        // A state has room for a man's bar to one of two sides.
        let board = rules.board;
        let crowded = board.sites().into_iter().find(|&site| board.beside(site)[1].len() > 1);
        if let Some(site) = crowded.filter(|_| rules.goes_forward()) {
            return Err(self.error_in("lines", RuleFileCause::TooManySideways(board.point(site))));
        }
        let (rules, start) = read_start(name, rules, fen)
            .map_err(|error| self.error_in("start", RuleFileCause::Start(error)))?;
        let (key, need) = match () {
            _ if rules.is_hunt() && rules.has_bars() => ("steps", "steps = \"free\""),
            _ if rules.is_hunt() && rules.has_huffs() => {
                ("capture", "a capture that is \"optional\" or \"compulsory\", not \"huffed\"")
            }
            _ => return Ok((rules, start)),
        };
        let unusual = Side::BOTH.into_iter().find(|&side| rules.army(side) != Army::USUAL);
        let (other_key, what) = match unusual {
            Some(side) if rules.may_capture(side) => (SIDE_KEYS[side as usize], "a fewest above 1"),
            Some(side) => (SIDE_KEYS[side as usize], "captures = false"),
            None => ("start", "men in hand"),
        };
        let key = if self.table.contains_key(key) { key } else { other_key };
        Err(self.error_in(key, RuleFileCause::Hunt(what, need)))
    }

    /// Reads one side's table: its rules, and its name.
    fn army(self) -> Result<(Army, Option<Box<str>>), RuleSetError> {
        let side = self.with_only(&["name", "captures", "fewest"])?;
        let expected = format!("a line of text with up to {MAX_NAME_LENGTH} characters");
        let name = side.get("name", &expected, |value| {
            let text = value.as_str().filter(|text| !text.contains(char::is_control))?;
            let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
            (1..=MAX_NAME_LENGTH).contains(&name.chars().count()).then(|| name.into())
        })?;
        let captures = side.get("captures", "true or false", DeValue::as_bool)?;
        let fewest = side.get("fewest", "a whole number from 1 to 255", |value| {
            u8::try_from(integer(value)?).ok().filter(|&fewest| fewest > 0)
        })?;
        Ok((Army { captures: captures.unwrap_or(true), fewest: fewest.unwrap_or(1) }, name))
    }

    /// Reads the table `at`.
    fn places(&self, lines: &Lines) -> Result<BTreeMap<Point, [f64; 2]>, RuleSetError> {
        let number = |value: &Spanned<DeValue<'_>>| {
            let number = match value.get_ref() {
                DeValue::Float(digits) => digits.as_str().parse().ok()?,
                other => integer(other)? as f64,
            };
            (number.abs() <= MAX_LIMIT.into()).then_some(number)
        };
        let expected =
            format!("[x, y] for a point, two numbers no further than {MAX_LIMIT} from 0");
        let mut places = BTreeMap::new();
        for (key, value) in &self.table {
            let error = |cause| self.error(Some(key.span()), cause);
            let point = key
                .get_ref()
                .parse()
                .map_err(|cause| error(RuleFileCause::Point(Excerpt::of(key.get_ref()), cause)))?;
            let place = match value.get_ref().as_array().map(|numbers| &numbers[..]) {
                Some([x, y]) => number(x).zip(number(y)).map(<[f64; 2]>::from),
                _ => None,
            };
            let place = place.ok_or_else(|| self.unfit("at", &expected, value))?;
            if !lines.points().any(|known| known == point) {
                return Err(error(RuleFileCause::PlaceOffBoard(point)));
            }
            if let Some((&other, _)) = places.iter().find(|&(_, &taken)| taken == place) {
                return Err(error(RuleFileCause::SamePlace(other, point)));
            }
            if places.insert(point, place).is_some() {
                return Err(error(RuleFileCause::PlacedTwice(point)));
            }
        }
        Ok(places)
    }

    fn name(&self) -> Result<Option<String>, RuleSetError> {
        let is_allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let is_name = |name: &&str| {
            (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(is_allowed)
        };
        let expected = format!("up to {MAX_NAME_LENGTH} lower-case letters, digits and hyphens");
        self.get("name", &expected, |value| value.as_str().filter(is_name).map(str::to_owned))
    }

    fn lines(&self) -> Result<Option<Lines>, RuleSetError> {
        let Some(value) = self.table.get("lines") else { return Ok(None) };
        let unfit = |value| self.unfit("lines", "a list such as [\"a1 b1 c1\", \"a1 a2\"]", value);
        let items = value.get_ref().as_array().filter(|items| !items.is_empty());
        let mut lines = LinesBuilder::default();
        for item in items.ok_or_else(|| unfit(value))? {
            let text = item.get_ref().as_str().ok_or_else(|| unfit(item))?;
            let point = |name: &str| {
                name.parse().map_err(|error| RuleFileCause::Point(Excerpt::of(name), error))
            };
            let points = text.split_whitespace().map(point).collect::<Result<_, _>>();
            let add = |points| {
                lines.add(points).map_err(|error| RuleFileCause::Line(Excerpt::of(text), error))
            };
            points.and_then(add).map_err(|cause| self.error(Some(item.span()), cause))?;
        }
        Ok(Some(lines.finish()))
    }

    fn value(
        &self,
        &RuleKey { name, ref kind, .. }: &RuleKey,
    ) -> Result<Option<u32>, RuleSetError> {
        match kind {
            KeyKind::Word(words @ [first, second, third]) => {
                self.get(name, &format!("{first}, {second} or {third}"), |value| {
                    let text = value.as_str()?;
                    Some(words.iter().position(|word| word.eq_ignore_ascii_case(text))? as u32)
                })
            }
            KeyKind::Flag => {
                self.get(name, "true or false", |value| value.as_bool().map(u32::from))
            }
            KeyKind::Limit => self.get(
                name,
                &format!("a whole number up to {MAX_LIMIT}, or 0 for none"),
                |value| u32::try_from(integer(value)?).ok().filter(|&limit| limit <= MAX_LIMIT),
            ),
        }
    }

    /// A key's value, if the file has the key.
    fn get<T>(
        &self,
        key: &'static str,
        expected: &str,
        read: impl FnOnce(&DeValue<'a>) -> Option<T>,
    ) -> Result<Option<T>, RuleSetError> {
        let read = |value: &Spanned<_>| {
            read(value.get_ref()).ok_or_else(|| self.unfit(key, expected, value))
        };
        self.table.get(key).map(read).transpose()
    }

    fn unfit(
        &self,
        key: &'static str,
        expected: &str,
        value: &Spanned<DeValue<'_>>,
    ) -> RuleSetError {
        let (span, value) = (value.span(), value.get_ref());
        let text = value.as_str().or(self.text.get(span.clone())).unwrap_or_default();
        let (kind, found) = (value.type_str(), Excerpt::of(text));
        self.error(
            Some(span),
            RuleFileCause::Value { key, expected: expected.to_owned(), kind, found },
        )
    }

    fn error_in(&self, key: &str, cause: RuleFileCause) -> RuleSetError {
        self.error(self.table.get(key).map(Spanned::span), cause)
    }

    fn error(&self, span: Option<Range<usize>>, cause: RuleFileCause) -> RuleSetError {
        let Some(span) = span else { return cause.into() };
        let index = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line = self.text.lines().nth(index).unwrap_or_default();
        let odd_character = line.chars().take_while(|&c| c != '#').find(|c| !c.is_ascii());
        RuleSetError { line: Some(index + 1), odd_character, cause: Box::new(cause) }
    }
}

fn integer(value: &DeValue<'_>) -> Option<i64> {
    let digits = value.as_integer()?;
    i64::from_str_radix(digits.as_str(), digits.radix()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_registry_keeps_no_more_than_its_limits_and_nothing_of_a_refusal() {
        let mut registry = Registry::new(2, 3);
        let mut admit = |name: &str, line: &str, fen: &str| {
            let mut lines = LinesBuilder::default();
            lines.add(line.split(' ').map(|point| point.parse().unwrap()).collect()).unwrap();
            let kept = registry.admit(lines.finish(), |lines, board| {
                let (rules, start) =
                    read_start(name, Rules::PLAIN.on(board), fen).map_err(RuleFileCause::Start)?;
                Ok(define(name, lines, rules, start))
            });
            kept.map_err(|error| error.to_string())
        };
        let first = admit("a", "a1 b1", "wb w").unwrap();
        assert!(admit("a", "b1 c1", "2 w").unwrap_err().ends_with("the board is empty"));
        admit("a", "c1 d1", "wb w").unwrap();
        assert!(admit("a", "d1 e1", "wb w").unwrap_err().contains("2 different boards"));
        assert_eq!(admit("b", "a1 b1", "wb w").unwrap().rules().board, first.rules().board);
        assert!(admit("c", "a1 b1", "wb w").unwrap_err().contains("3 different rule sets"));
        assert_eq!(admit("a", "b1 a1", "wb w"), Ok(first));
    }
}
