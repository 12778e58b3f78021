//! Where games begin: in a user's book, or in positions made from a seed.

mod generator;

use std::collections::HashSet;
use std::io::Read;

use anyhow::{Context, Result, anyhow};

use crate::batch::{Fingerprint, SeededRng};
use crate::notation::GameList;
use crate::rules::{Game, Position, RuleSet, Turn};
pub(crate) use generator::Generator;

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

/// At least one opening, none of them a finished game.
#[derive(Debug, PartialEq)]
pub(crate) struct Book(Vec<(Position, Vec<Turn>)>);

impl Book {
    pub const MAX_BYTES: u64 = 64 << 20;

    /// A collection of games may well hold a bad one, which is left out. A bad line is an error.
    pub fn read(mut list: GameList<impl Read>, mut warn: impl FnMut(String)) -> Result<Book> {
        let (mut openings, mut errors) = (Vec::new(), Vec::new());
        while let Some(game) = list.next() {
            list.warnings().iter().for_each(|warning| warn(warning.to_string()));
            let opening = game.map_err(anyhow::Error::from).and_then(|game| match game.outcome() {
                Some(outcome) => Err(anyhow!("this opening is a finished game ({outcome})"))
                    .context(format!("line {}", list.line())),
                None => Ok((*game.start(), game.turns().to_vec())),
            });
            match opening {
                Ok(opening) => openings.push(opening),
                Err(error) if list.is_pgn() => errors.push(error),
                Err(error) => return Err(error),
            }
        }
        if openings.is_empty() {
            return Err(errors.into_iter().next().unwrap_or(anyhow!("it holds no opening")));
        }
        errors.iter().for_each(|error| warn(format!("{error:#}; the game is left out")));
        Ok(Book(openings))
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// How many openings end in the same position as an earlier one.
    pub fn repeats(&self) -> u64 {
        let positions: HashSet<_> = self.games().map(|game| *game.position().state()).collect();
        self.count() - positions.len() as u64
    }

    /// Puts the openings in an order that depends on the seed alone, in every version.
    pub fn shuffle(&mut self, seed: u64) {
        let mut rng = SeededRng::new(seed);
        for last in (1..self.0.len()).rev() {
            self.0.swap(last, rng.below(last + 1));
        }
    }

    fn games(&self) -> impl Iterator<Item = Game> + Clone + Send {
        self.0.iter().map(|(start, turns)| {
            let mut game = Game::new(*start);
            turns.iter().for_each(|&turn| game.push(turn));
            game
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    fn read(text: &str) -> Result<(u64, Vec<String>), String> {
        let (list, mut warnings) =
            (GameList::new(text.as_bytes(), Variant::Forced.into(), false), vec![]);
        let book = Book::read(list, |warning| warnings.push(warning));
        Ok((book.map_err(|error| format!("{error:#}"))?.count(), warnings))
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, message) in [
            ("c2c3\n\nc2c3 a5a4", "line 3: \"a5a4\" is illegal"),
            ("5/5/5/5/w4 b", "line 1: this opening is a finished game"),
            ("\n[Variant \"forward\"] *", "line 2: this game is for --variant forward"),
            ("# nothing", "it holds no opening"),
        ] {
            assert!(read(text).unwrap_err().starts_with(message), "{text:?}");
        }
    }

    #[test]
    fn a_bad_game_hides_no_other() {
        let (count, warnings) = read("[Round \"1\"] c2c3 *\nc2c3 ) *\nb2c3 *").unwrap();
        assert_eq!(count, 2);
        assert_eq!(warnings, ["line 2: this ) closes nothing; the game is left out"]);
    }
}
