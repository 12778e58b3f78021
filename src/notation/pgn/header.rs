//! A game's tags as they were written, and what they say of its rules, start and result.

use std::collections::HashMap;

use super::error::{PgnCause, PgnError};
use super::record::GameResult;
use crate::notation::Excerpt;
use crate::notation::text::check_text;
use crate::rules::RuleSet;

/// The tags that PGN puts first in every game, each with its value for "unknown".
pub(super) const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// Whether a tag of this name follows from the rest of a record.
pub(crate) fn is_derived(name: &str) -> bool {
    let derived = ["Result", "Variant", "VariantRules", "SetUp", "FEN"];
    derived.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The value of the `VariantRules` tag: a rule set's file, with `;` between its keys.
pub(super) fn spell_rules(rule_set: RuleSet) -> String {
    // Single quotes need no escape in a tag, but can hold none of TOML's.
    let requoted =
        |line: &str| if line.contains('\\') { line.into() } else { line.replace('"', "'") };
    let toml: String = rule_set.to_toml().split_inclusive('\n').map(requoted).collect();
    let toml = toml.replace("[\n", "[").replace(",\n]", "]").replace("\n\n", "\n");
    let keys = toml.replace(",\n", ", ").trim_end().replace('\n', "; ");
    keys.split_whitespace().collect::<Vec<_>>().join(" ").replace("[ ", "[")
}

pub(super) struct Tag {
    pub line: u64,
    pub name: String,
    pub value: String,
}

impl Tag {
    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn is_once_a_game(&self) -> bool {
        is_derived(&self.name) || ROSTER.iter().any(|(name, _)| self.is(name))
    }
}

#[derive(Default)]
pub(super) struct TagSection {
    tags: Vec<Tag>,
    /// The first place of each tag that a game has once, by its name in lower case.
    places: HashMap<String, usize>,
    /// How many of the last tags repeat such a name.
    repeats: usize,
    /// The place of the latest tag that followed a blank line or a comment.
    paragraph: usize,
}

impl TagSection {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    /// Games with neither turns nor result, as in a list of positions, have only their tags to
    /// part them. If this tag shows that another has begun, returns that game's tags.
    pub fn push(&mut self, tag: Tag, begins_paragraph: bool) -> Option<TagSection> {
        if begins_paragraph {
            self.paragraph = self.tags.len();
        }
        let repeated = self.append(tag)?;
        let (last, run) = (&self.tags[self.tags.len() - 1], self.tags.len() - self.repeats);
        // Only the FEN before is compared, which keeps a flood of tags linear.
        let earlier_fen = || self.tags.iter().rev().skip(1).find(|tag| tag.is("FEN"));
        let starts_over = run >= 2 && self.repeats == 2 && self.tags[run].is(&self.tags[0].name);
        let next_game = if repeated < self.paragraph {
            self.paragraph
        } else if starts_over || last.is("FEN") && earlier_fen()?.value != last.value {
            run
        } else {
            return None;
        };
        let mut next = TagSection::default();
        self.tags.drain(next_game..).for_each(|tag| _ = next.append(tag));
        Some(next)
    }

    /// Returns the place of the tag that it repeats, if a game should have only one.
    fn append(&mut self, tag: Tag) -> Option<usize> {
        let place = self.tags.len();
        let name = tag.is_once_a_game().then(|| tag.name.to_ascii_lowercase());
        let first = name.map(|name| *self.places.entry(name).or_insert(place));
        let repeated = first.filter(|&first| first < place);
        self.repeats = if repeated.is_some() { self.repeats + 1 } else { 0 };
        self.tags.push(tag);
        repeated
    }

    pub fn first_line(&self) -> Option<u64> {
        self.tags.first().map(|tag| tag.line)
    }

    pub fn check_text(&self) -> Result<(), PgnError> {
        self.tags.iter().try_for_each(|Tag { line, name, value }| {
            check_text(name).and(check_text(value)).map_err(|cause| PgnCause::from(cause).at(*line))
        })
    }

    /// The rule set, if the tags give one. Rules that are spelled out are never taken from elsewhere,
    /// but a bare name may be that of the `known` rule set.
    pub fn rule_set(&self, known: RuleSet) -> Result<Option<RuleSet>, PgnError> {
        let named = self.only("Variant")?;
        let is_named = |rule_set: RuleSet| {
            named.is_some_and(|tag| tag.value.eq_ignore_ascii_case(rule_set.name()))
        };
        if let Some(Tag { line, value, .. }) = self.only("VariantRules")? {
            let spelled = RuleSet::from_toml(&value.replace(';', "\n"));
            let spelled = spelled.map_err(|error| PgnCause::Rules(error).at(*line))?;
            let agrees = named.is_none() || is_named(spelled);
            return if agrees {
                Ok(Some(spelled))
            } else {
                Err(PgnCause::TwoNames(spelled).at(*line))
            };
        }
        match named {
            _ if is_named(known) => Ok(Some(known)),
            Some(tag) if !tag.value.eq_ignore_ascii_case("alquerque") => {
                tag.value.parse().map(Some).map_err(|error| PgnCause::Variant(error).at(tag.line))
            }
            _ => Ok(None),
        }
    }

    pub fn has_rules(&self) -> bool {
        self.known("VariantRules").next().is_some()
    }

    pub fn fen(&self) -> Result<Option<&Tag>, PgnError> {
        Ok(self.only("FEN")?.filter(|tag| !tag.value.eq_ignore_ascii_case("startpos")))
    }

    /// The result that the tags and the end of the turns agree on, and a line that states it.
    pub fn result(
        &self,
        terminator: Option<(u64, GameResult)>,
    ) -> Result<Option<(u64, GameResult)>, PgnError> {
        let is_known = |(_, result): &(u64, GameResult)| *result != GameResult::Unknown;
        let terminator = terminator.filter(is_known);
        let Some(tag) = self.only("Result")? else { return Ok(terminator) };
        let tagged = tagged_result(&tag.value);
        let tagged =
            tagged.ok_or_else(|| PgnCause::Result(Excerpt::of(&tag.value)).at(tag.line))?;
        match (terminator, Some((tag.line, tagged)).filter(is_known)) {
            (Some((_, last)), Some(_)) if last != tagged => {
                Err(PgnCause::TwoResults(last, tagged).at(tag.line))
            }
            (last, tagged) => Ok(last.or(tagged)),
        }
    }

    /// Whether the `Result` tag gives neither side a point.
    pub fn is_double_forfeit(&self) -> bool {
        self.known("Result")
            .any(|tag| tag.value != "*" && tagged_result(&tag.value) == Some(GameResult::Unknown))
    }

    pub fn warnings(&self) -> impl Iterator<Item = PgnError> {
        let players = ["White", "Black"].into_iter().filter_map(|side| {
            self.only(side).err().map(|error| PgnCause::TwoPlayers(side).at(error.line))
        });
        let set_up = self.known("SetUp").find(|tag| tag.value == "1");
        let lacks_fen = set_up.filter(|_| self.known("FEN").next().is_none());
        players.chain(lacks_fen.map(|tag| PgnCause::NoFen.at(tag.line)))
    }

    /// The tags that a record keeps.
    pub fn into_tags(self) -> Vec<(String, String)> {
        let kept = self.tags.into_iter().filter(|tag| !is_derived(&tag.name));
        kept.map(|tag| (tag.name, tag.value)).collect()
    }

    fn known(&self, name: &'static str) -> impl Iterator<Item = &Tag> {
        self.tags.iter().filter(move |tag| tag.is(name) && !matches!(&*tag.value, "" | "?"))
    }

    fn only(&self, name: &'static str) -> Result<Option<&Tag>, PgnError> {
        let mut tags = self.known(name);
        let Some(first) = tags.next() else { return Ok(None) };
        match tags.find(|tag| tag.value != first.value) {
            Some(other) => Err(PgnCause::TwoTags(name).at(other.line)),
            None => Ok(Some(first)),
        }
    }
}

/// A tag may also have the signs for a forfeit, which among the turns would be marks.
fn tagged_result(value: &str) -> Option<GameResult> {
    let value = value.to_lowercase().replace(char::is_whitespace, "");
    GameResult::parse(match value.as_str() {
        "+/-" | "+:-" | "+--" | "+-" => "1-0",
        "-/+" | "-:+" | "--+" | "-+" => "0-1",
        "-/-" | "-:-" | "---" => "0-0",
        "=" | "=-=" | "draw" => "1-1",
        points => points,
    })
}
