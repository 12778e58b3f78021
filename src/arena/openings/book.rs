//! Reads a file of openings: PGN, or lines that each hold a FEN or some turns.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::batch::SeededRng;
use crate::notation::pgn::{PgnError, Reader};
use crate::notation::{begins_with_position, decoded, parse_game_line};
use crate::rules::{Game, Position, RuleSet, Turn};

/// At least one opening, none of them a finished game.
#[derive(Debug, PartialEq)]
pub(crate) struct Book(Vec<(Position, Vec<Turn>)>);

impl Book {
    pub const MAX_BYTES: u64 = 64 << 20;

    /// `path` is where the bytes came from: one that ends in `.pgn` is PGN even without tags.
    pub fn read(
        bytes: &[u8],
        path: &Path,
        variant: RuleSet,
        warn: impl FnMut(&PgnError),
    ) -> Result<Book> {
        let named_pgn = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
        Book::parse(&io::read_to_string(decoded(bytes))?, named_pgn, variant, warn)
    }

    fn parse(
        text: &str,
        named_pgn: bool,
        variant: RuleSet,
        mut warn: impl FnMut(&PgnError),
    ) -> Result<Book> {
        let mut book = Book(Vec::new());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if named_pgn || text.lines().any(|line| line.trim_start().starts_with('[')) {
            let mut reader = Reader::new(text.as_bytes(), variant);
            while let Some(record) = reader.next() {
                let added = book.add(&record?.game(), variant);
                added.with_context(|| format!("line {}", reader.first_line()))?;
                reader.warnings().iter().for_each(&mut warn);
            }
        } else {
            for (line, number) in text.lines().zip(1..) {
                book.add_line(line, variant).with_context(|| format!("line {number}"))?;
            }
        }
        ensure!(!book.0.is_empty(), "it holds no opening");
        Ok(book)
    }

    fn add_line(&mut self, line: &str, variant: RuleSet) -> Result<()> {
        let line = line.split(['#', ';']).next().unwrap_or_default();
        // A spreadsheet puts quotes round a line with a comma in it.
        let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}'));
        match line.split_whitespace().next() {
            None => Ok(()),
            Some(_) if begins_with_position(line) => {
                self.add(&parse_game_line(variant, line)?, variant)
            }
            Some(_) => {
                let pgn = format!("[Variant \"{variant}\"] {line}");
                for record in Reader::new(pgn.as_bytes(), variant) {
                    let game = record.map_err(|error| error.without_line())?.game();
                    ensure!(!game.turns().is_empty(), "it holds neither a FEN nor turns");
                    self.add(&game, variant)?;
                }
                Ok(())
            }
        }
    }

    fn add(&mut self, game: &Game, variant: RuleSet) -> Result<()> {
        let found = game.start().rule_set();
        ensure!(found == variant, "this opening is for --variant {}", found.as_opposed_to(variant));
        if let Some(outcome) = game.outcome() {
            bail!("this opening is a finished game ({outcome})");
        }
        self.0.push((*game.start(), game.turns().to_vec()));
        Ok(())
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

    pub(super) fn games(&self) -> impl Iterator<Item = Game> + Clone + Send {
        self.0.iter().map(|(start, turns)| {
            let mut game = Game::new(*start);
            turns.iter().for_each(|&turn| game.push(turn));
            game
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(text: &str) -> Result<Book> {
        Book::parse(text, false, crate::rules::Variant::Forced.into(), |_| {})
    }

    #[test]
    fn lines_and_pgn_give_the_same_book() {
        let lines = "# note\r\n\r\n1. C2-C3 c4c2 ; a trade\r\n  \"4b/5/5/5/w4 b\"\rb2c3 1/2-1/2";
        let pgn = "[Event \"\"]\nc2c3\nc4c2 *\n[FEN \"4b/5/5/5/w4 b - 0 1\"]\n*\nb2c3";
        assert_eq!(parse(lines).unwrap(), parse(pgn).unwrap());
        assert_eq!(parse(lines).unwrap().count(), 3);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, message) in [
            ("c2c3\n\nc2c3 a5a4", "line 3: \"a5a4\" is illegal"),
            ("c2c3\n5/5 w", "line 2: bad FEN"),
            ("5/5/5/5/w4 b", "line 1: this opening is a finished game"),
            ("\n[Variant \"forward\"] *", "line 2: this opening is for --variant forward"),
            ("12", "line 1: it holds neither"),
            ("# nothing", "it holds no opening"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.starts_with(message), "{text:?} gave {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_playable_openings_or_an_error(text in "(c2c3|c4c2|4b/5/5/5/w4|w|b|[ \n\r#;\"\\[{*/]|\\PC){0,12}") {
            if let Ok(book) = parse(&text) {
                prop_assert!(book.count() > 0 && book.games().all(|game| game.outcome().is_none()));
            }
        }
    }
}
