//! What the search for a conversion has worked out, kept so that each turn goes on from the last.

use rustc_hash::FxHashMap;

use super::span::Span;
use crate::rules::{RuleSet, Side, State};
use crate::search::key::Key;

/// What fits in 34 MiB.
const CAPACITY: usize = 1_750_000;
/// One map would stall a turn whenever it grew.
const SHARDS: usize = 64;

/// What every span takes for granted.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Premises {
    pub rule_set: RuleSet,
    pub winner: Side,
    pub quiet_limit: Option<u32>,
    /// The positions that have stood twice, in that order. They have as many men as the root.
    pub barred: Vec<State>,
}

/// A span in small, and how many positions were barred when it was found.
#[derive(Clone, Copy)]
struct Entry {
    least: u16,
    most: u16,
    barred: u32,
}

pub(super) enum Stored {
    Current(Span),
    /// Positions have been barred since. That makes no win quicker, so the lower bound stands.
    AtLeast(u32),
}

#[derive(Default)]
pub(crate) struct ConversionTable {
    premises: Option<Premises>,
    shards: Vec<FxHashMap<u64, Entry>>,
    len: usize,
}

impl ConversionTable {
    /// Forgets what does not hold under `premises`, or everything if there is little room left.
    pub(super) fn assume(&mut self, premises: Premises) {
        let goes_on_from = |old: &Premises| {
            let Premises { rule_set, winner, quiet_limit, .. } = premises;
            (old.rule_set, old.winner, old.quiet_limit) == (rule_set, winner, quiet_limit)
                && premises.barred.starts_with(&old.barred)
        };
        if !self.premises.as_ref().is_some_and(goes_on_from) || self.len > CAPACITY / 8 * 7 {
            (self.shards, self.len) = (vec![FxHashMap::default(); SHARDS], 0);
        }
        self.premises = Some(premises);
    }

    pub(super) fn is_full(&self) -> bool {
        self.len >= CAPACITY
    }

    pub(super) fn get(&self, Key(key): Key) -> Option<Stored> {
        let entry = self.shards[key as usize % SHARDS].get(&key)?;
        let widen = |turns| if turns == u16::MAX { u32::MAX } else { u32::from(turns) };
        let span = Span { least: widen(entry.least), most: widen(entry.most) };
        let holds = entry.barred == self.barred() || entry.most == u16::MAX;
        Some(if holds { Stored::Current(span) } else { Stored::AtLeast(span.least) })
    }

    pub(super) fn set(&mut self, Key(key): Key, span: Span) {
        let narrow = |turns: u32| turns.try_into().unwrap_or(u16::MAX);
        let entry =
            Entry { least: narrow(span.least), most: narrow(span.most), barred: self.barred() };
        self.len += usize::from(self.shards[key as usize % SHARDS].insert(key, entry).is_none());
    }

    fn barred(&self) -> u32 {
        self.premises.as_ref().map_or(0, |premises| premises.barred.len() as u32)
    }
}
