//! A game's tags as they were written, and what they say of its rules, start and result.

use std::collections::HashSet;

use super::GameResult;
use super::error::{Cause, PgnError};
use super::lexer::plain;
use crate::notation::Excerpt;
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
    let toml = rule_set.to_toml().replace('"', "'").replace("[\n", "[").replace(",\n]", "]");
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
pub(super) struct Header {
    tags: Vec<Tag>,
    /// The names so far of the tags that a game has once, in lower case.
    seen: HashSet<String>,
    /// How many of the last tags repeat such a name.
    repeats: usize,
}

impl Header {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    pub fn push(&mut self, tag: Tag) {
        let is_repeat = tag.is_once_a_game() && !self.seen.insert(tag.name.to_ascii_lowercase());
        self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
        self.tags.push(tag);
    }

    /// Games with neither turns nor result, as in a list of positions, have only their tags to
    /// part them. If the last tag shows that another has begun, returns that game's tags.
    pub fn split_off_next_game(&mut self, after_blank_line: bool) -> Option<Header> {
        let last = self.tags.last().filter(|_| self.repeats > 0)?;
        // Only the FEN before is compared, which keeps a flood of tags linear.
        let earlier_fen = || self.tags.iter().rev().skip(1).find(|tag| tag.is("FEN"));
        let count = if after_blank_line {
            1
        } else if last.is("FEN") && earlier_fen()?.value != last.value {
            self.repeats
        } else {
            return None;
        };
        let mut next = Header::default();
        self.tags.drain(self.tags.len() - count..).for_each(|tag| next.push(tag));
        Some(next)
    }

    pub fn first_line(&self) -> Option<u64> {
        self.tags.first().map(|tag| tag.line)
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
            let spelled = spelled.map_err(|error| Cause::Rules(error).at(*line))?;
            let agrees = named.is_none() || is_named(spelled);
            return if agrees {
                Ok(Some(spelled))
            } else {
                Err(Cause::TwoNames(spelled).at(*line))
            };
        }
        match named {
            _ if is_named(known) => Ok(Some(known)),
            Some(tag) if !tag.value.eq_ignore_ascii_case("alquerque") => {
                tag.value.parse().map(Some).map_err(|error| Cause::Variant(error).at(tag.line))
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
        let tagged = GameResult::parse(&plain(&tag.value).replace(' ', ""));
        let tagged = tagged.ok_or_else(|| Cause::Result(Excerpt::of(&tag.value)).at(tag.line))?;
        match (terminator, Some((tag.line, tagged)).filter(is_known)) {
            (Some((_, last)), Some(_)) if last != tagged => {
                Err(Cause::TwoResults(last, tagged).at(tag.line))
            }
            (last, tagged) => Ok(last.or(tagged)),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = PgnError> {
        let players = ["White", "Black"].into_iter().filter_map(|side| {
            self.only(side).err().map(|error| Cause::TwoPlayers(side).at(error.line))
        });
        let set_up = self.known("SetUp").find(|tag| tag.value == "1");
        let lacks_fen = set_up.filter(|_| self.known("FEN").next().is_none());
        players.chain(lacks_fen.map(|tag| Cause::NoFen.at(tag.line)))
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
            Some(other) => Err(Cause::TwoTags(name).at(other.line)),
            None => Ok(Some(first)),
        }
    }
}
