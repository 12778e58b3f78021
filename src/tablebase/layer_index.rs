//! Which tables a rule set can have. The positions with one number of men are a *layer*.

use std::ops::RangeInclusive;

use super::error::TablebaseError;
use super::format::{TableFile, TableId};
use super::hunt_index::{HuntIndex, Materials};
use super::index::{Index, max_men};
use super::name::Content;
use crate::rules::RuleSet;
use crate::storage::Storage;

/// Why a rule set has no tables.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} has no tables: they hold only where the men stand, and under its rules a step also bars later ones"
)]
pub(crate) struct NoTables(RuleSet);

pub(crate) fn supports(rule_set: RuleSet) -> Result<(), NoTables> {
    if rule_set.rules().has_bars() { Err(NoTables(rule_set)) } else { Ok(()) }
}

/// The numbers of men, on the board and in hand, that a rule set's tables can have.
pub(crate) fn table_men(rule_set: RuleSet) -> RangeInclusive<u32> {
    let rules = rule_set.rules();
    if !rules.is_hunt() {
        return 1..=supports(rule_set).map_or(0, |()| max_men(rules.board));
    }
    let by_men = Materials::of(rule_set).by_men;
    let mut men = by_men.keys().copied();
    men.next().map_or(RangeInclusive::new(1, 0), |least| least..=men.next_back().unwrap_or(least))
}

/// How the positions of a layer are numbered.
#[derive(Clone)]
pub(super) enum LayerIndex {
    /// Where the sides are alike: every colouring of every layout.
    Layouts(Index),
    /// In a hunt: the materials that can arise.
    Materials(HuntIndex),
}

impl LayerIndex {
    /// From the fewest men up to `men`, which is within [`table_men`].
    pub fn up_to(rule_set: RuleSet, men: u32) -> Vec<LayerIndex> {
        if rule_set.rules().is_hunt() {
            Materials::of(rule_set).indexes(men).map(LayerIndex::Materials).collect()
        } else {
            Index::up_to(rule_set.rules().board, men).into_iter().map(LayerIndex::Layouts).collect()
        }
    }

    pub fn men(&self) -> u32 {
        match self {
            LayerIndex::Layouts(index) => index.men,
            LayerIndex::Materials(index) => index.men,
        }
    }

    pub fn open(
        &self,
        storage: &dyn Storage,
        rule_set: RuleSet,
        content: Content,
    ) -> Result<TableFile, TablebaseError> {
        let group_count = match self {
            LayerIndex::Layouts(index) => index.group_count(),
            LayerIndex::Materials(index) => index.group_count(content),
        };
        TableFile::open(storage, TableId { rule_set, men: self.men(), content }, group_count)
    }

    /// No chunk's number is as great. A hunt's chunks go by their first words.
    pub fn chunk_numbers(&self) -> u64 {
        match self {
            LayerIndex::Layouts(index) => index.chunk_count() as u64,
            LayerIndex::Materials(index) => index.chunk_numbers(),
        }
    }

    /// In a hunt, with the bits that only fill up a word.
    pub fn position_count(&self) -> u64 {
        match self {
            LayerIndex::Layouts(index) => index.position_count(),
            LayerIndex::Materials(index) => 64 * index.words(),
        }
    }
}
