//! A game on one line, as the protocol's `position` gives it, and the one reader of files that list
//! positions or openings.

use std::io::{self, Read};

use super::pgn::{PgnError, Reader};
use super::text::{NotText, TextLines, check_text};
use super::{FenError, TurnError};
use crate::rules::{Game, Position, RuleSet};

const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameLineError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("turn {number}: {cause}")]
    Turn { number: usize, cause: TurnError },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListError {
    #[error("line {0}: {1}")]
    Line(u64, BadEntry),
    #[error(transparent)]
    Pgn(#[from] PgnError),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadEntry {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error(transparent)]
    Game(#[from] GameLineError),
    #[error("it holds neither a FEN nor the turns of one game")]
    Empty,
    #[error("this game is for --variant {0}")]
    OtherRules(String),
}

/// The games of a list. Each line has a position, turns or both, and may have more fields after a
/// tab. From a line that begins with a tag on, the file is PGN.
///
/// It ends after a bad line, but goes on after a bad game of PGN.
pub(crate) struct GameList<R> {
    rule_set: RuleSet,
    lines: Option<TextLines<R>>,
    pgn: Option<Reader<R>>,
    line: u64,
}

impl<R: Read> GameList<R> {
    /// Only `is_pgn` tells PGN without tags from a list of lines.
    pub fn new(input: R, rule_set: RuleSet, is_pgn: bool) -> GameList<R> {
        let (lines, pgn) = match is_pgn {
            true => (None, Some(Reader::new(input, rule_set))),
            false => (Some(TextLines::new(input)), None),
        };
        GameList { rule_set, lines, pgn, line: 0 }
    }

    /// The line on which the latest game began.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn is_pgn(&self) -> bool {
        self.pgn.is_some()
    }

    /// Those of the latest game.
    pub fn warnings(&self) -> &[PgnError] {
        self.pgn.as_ref().map_or(&[], Reader::warnings)
    }

    /// `None` at the end, and where PGN begins.
    fn next_line(&mut self) -> Result<Option<Game>, ListError> {
        while let Some(lines) = &mut self.lines {
            let read = lines.advance(MAX_LINE_BYTES);
            self.line = lines.number;
            let at_line = |cause| ListError::Line(lines.number, cause);
            if !read.map_err(|error| at_line(error.into()))? {
                break;
            }
            if lines.line.len() > MAX_LINE_BYTES {
                return Err(at_line(BadEntry::TooLong));
            }
            match entry_of(&lines.line) {
                "" => {}
                entry if entry.starts_with('[') => {
                    self.pgn = self.lines.take().map(|rest| Reader::from_line(rest, self.rule_set));
                }
                entry => return read_entry(self.rule_set, entry, self.line).map(Some),
            }
        }
        Ok(None)
    }

    fn next_record(&mut self) -> Option<Result<Game, ListError>> {
        let reader = self.pgn.as_mut()?;
        let game = reader.next()?.map(|record| record.game());
        self.line = reader.first_line();
        Some(game.map_err(ListError::from).and_then(|game| match game.start().rule_set() {
            found if found == self.rule_set => Ok(game),
            found => {
                let name = found.as_opposed_to(self.rule_set).to_string();
                Err(ListError::Line(self.line, BadEntry::OtherRules(name)))
            }
        }))
    }
}

impl<R: Read> Iterator for GameList<R> {
    type Item = Result<Game, ListError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.next_line().inspect_err(|_| self.lines = None);
        game.transpose().or_else(|| self.next_record())
    }
}

/// A line without its comment and a spreadsheet's quotes. Empty for a row of headings.
fn entry_of(line: &str) -> &str {
    let line = line.split(['#', ';']).next().unwrap_or_default();
    let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | '\u{feff}'));
    let line = line.strip_prefix('"').and_then(|quoted| quoted.split('"').next()).unwrap_or(line);
    let first_field = line.split(['\t', ',']).next().unwrap_or_default();
    let has_position = line.contains('/') || line.contains("startpos");
    if is_keyword(first_field, &["fen", "position"]) && !has_position { "" } else { line }
}

fn read_entry(rule_set: RuleSet, entry: &str, line: u64) -> Result<Game, ListError> {
    let read = |text: &str| {
        let at_line = |cause| ListError::Line(line, cause);
        check_text(text).map_err(|cause| at_line(cause.into()))?;
        let first = text.split_whitespace().next().unwrap_or_default();
        if first.contains('/') || is_keyword(first, &["position", "fen", "startpos"]) {
            return parse_game_line(rule_set, text).map_err(|cause| at_line(cause.into()));
        }
        let pgn = format!("[Variant \"{rule_set}\"] {text}");
        let records: Result<Vec<_>, _> = Reader::new(pgn.as_bytes(), rule_set).collect();
        match &records.map_err(|error| error.moved_to(line))?[..] {
            [record] if record.main_line().nth(1).is_some() => Ok(record.game()),
            _ => Err(at_line(BadEntry::Empty)),
        }
    };
    // Tabs and commas may stand within a game too, so the line is first read whole.
    read(entry).or_else(|error| {
        let after_fen = || entry.split_once(',').filter(|(fen, _)| fen.split(' ').count() == 5);
        match entry.split_once('\t').or_else(after_fen) {
            Some((first, rest)) if !rest.trim_start().starts_with("moves") => read(first),
            _ => Err(error),
        }
    })
}

/// The words `position` and `fen` may lead, so that a line copied from a log is read too.
pub(crate) fn parse_game_line(variant: RuleSet, text: &str) -> Result<Game, GameLineError> {
    let mut words =
        text.split_whitespace().skip_while(|word| is_keyword(word, &["position", "fen"]));
    let fen: Vec<_> = words.by_ref().take_while(|word| !is_keyword(word, &["moves"])).collect();
    let mut game = Game::new(match fen[..] {
        [word] if is_keyword(word, &["startpos"]) => Position::start(variant),
        _ => Position::from_fen(variant, &fen.join(" "))?,
    });
    words.try_for_each(|word| play_turns(&mut game, word))?;
    Ok(game)
}

/// Plays the turns of a list, in which move numbers such as `12.` may stand.
pub(crate) fn play_turns(game: &mut Game, text: &str) -> Result<(), GameLineError> {
    for word in text.split_whitespace().map(without_move_number).filter(|word| !word.is_empty()) {
        let number = game.turns().len() + 1;
        let turn = game.position().parse_turn(word);
        game.push(turn.map_err(|cause| GameLineError::Turn { number, cause })?);
    }
    Ok(())
}

fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

fn is_keyword(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse(text: &str) -> Result<Game, String> {
        parse_game_line(crate::rules::Variant::Forced.into(), text)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn every_spelling_gives_the_same_game() {
        let game = parse("startpos moves c2c3 c4c2").unwrap();
        assert_eq!(game.turns().len(), 2);
        for text in [
            " StartPos\tMOVES 1. C2-C3 1... c4xc2",
            "position fen bbbbb/bbbbb/bb1ww/wwwww/wwwww w moves 1.c2c3 c4c2",
        ] {
            assert_eq!(parse(text).as_ref(), Ok(&game), "{text}");
        }
    }

    #[test]
    fn an_error_counts_to_the_bad_turn() {
        let error = parse("startpos moves c2c3 a5a4").unwrap_err();
        assert!(error.starts_with("turn 2: \"a5a4\" is illegal"), "{error}");
        assert!(parse("startpos moves 12").unwrap_err().contains("not a turn"));
        assert!(parse("startpos c2c3").unwrap_err().starts_with("bad FEN"));
    }

    fn list(text: &[u8]) -> Vec<Result<Game, String>> {
        let games = GameList::new(text, crate::rules::Variant::Forced.into(), false);
        games.map(|game| game.map_err(|error| error.to_string())).collect()
    }

    #[test]
    fn every_kind_of_list_gives_the_same_games() {
        let games = ["startpos moves c2c3 c4c2", "4b/5/5/5/w4 b - 3 9"].map(parse);
        for text in [
            &b"# Er\xf6ffnung\r\n\r\n1. C2-C3 c4c2 ; a trade\r  \"4b/5/5/5/w4 b - 3 9\""[..],
            b"startpos moves c2c3 c4c2\twin\tc1xc3\n4b/5/5/5/w4 b - 3 9\tdraw\t\xe9\n\t\t\n",
            b"c2c3\tc4c2 1/2-1/2\n\xef\xbb\xbf4b/5/5/5/w4\tb\t-\t3\t9",
            b"FEN,value\n\"startpos moves c2c3 c4c2\",win\n,\n4b/5/5/5/w4 b - 3 9,draw",
            b"# PGN\n[Event \"\"]\nc2c3\nc4c2 *\n[FEN \"4b/5/5/5/w4 b - 3 9\"]\n*",
        ] {
            assert_eq!(list(text), games, "{}", text.escape_ascii());
        }
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (text, message) in [
            (&b"c2c3\n\nc2c3 a5a4"[..], "line 3: \"a5a4\" is illegal"),
            (b"c2c3\n5/5 w\tdraw", "line 2: bad FEN"),
            (b"startpos\tmoves a1a5", "line 1: turn 1: \"a1a5\" is illegal"),
            (b"\n[Variant \"forward\"] *", "line 2: this game is for --variant forward"),
            (b"12", "line 1: it holds neither"),
            (b"\x1f\x8b\x08\0", "line 1: this is not UTF-8 text"),
        ] {
            let error = list(text).pop().unwrap().unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_games_or_a_line_within_it(
            text in "(c2c3|c4c2|4b/5/5/5/w4|w|b|[ \t\n\r#;,\"\\[{*/]|\\PC){0,12}"
        ) {
            for error in list(text.as_bytes()).into_iter().filter_map(Result::err) {
                let line: usize = error["line ".len()..].split(':').next().unwrap().parse()?;
                prop_assert!((1..=text.split(['\n', '\r']).count()).contains(&line), "{error}");
            }
        }

        #[test]
        fn no_turn_is_dropped(text in "((c2c3|c4c2|b1c2|1\\.|moves|[a-z]{1,3}) ){0,6}") {
            if let Ok(game) = parse(&format!("startpos moves {text}")) {
                let turns = text.split_whitespace().filter(|&word| word != "1.");
                prop_assert_eq!(game.turns().len(), turns.count());
            }
        }
    }
}
