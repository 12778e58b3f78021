//! Where games begin: in a user's book, or in positions made from a seed.

mod book;
mod generator;

pub(crate) use book::Book;
pub(crate) use generator::Generator;

use super::fingerprint::Fingerprint;
use crate::rules::{Game, RuleSet};

pub(crate) enum Openings {
    Book(Book),
    Generated { seed: u64 },
}

impl Openings {
    /// An opening for each round, without end: those that run out start over.
    pub(super) fn iter(&self, variant: RuleSet) -> Box<dyn Iterator<Item = Game> + Send + '_> {
        match self {
            Openings::Book(book) => Box::new(book.games().cycle()),
            Openings::Generated { seed } => {
                Box::new(Generator::new(variant, *seed).cycle().map(Game::new))
            }
        }
    }

    /// Adds the openings themselves to a fingerprint, whatever file or spelling they came in.
    pub(super) fn mark(&self, fingerprint: Fingerprint) -> Fingerprint {
        match self {
            Openings::Book(book) => book.games().fold(fingerprint, |fingerprint, game| {
                game.turns().iter().fold(fingerprint.and(game.start()), Fingerprint::and)
            }),
            Openings::Generated { seed } => fingerprint.and(seed),
        }
    }
}
