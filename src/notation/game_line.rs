//! A game on one line, as the protocol's `position` gives it: `startpos` or a FEN, then `moves` and turns.

use super::{FenError, TurnError};
use crate::rules::{Game, RuleSet};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameLineError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("turn {number}: {cause}")]
    Turn { number: usize, cause: TurnError },
}

/// Whether `text` begins with a position, as opposed to a turn.
pub(crate) fn begins_with_position(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    first.contains('/') || is_keyword(first, &["position", "fen", "startpos"])
}

/// The words `position` and `fen` may lead, so that a line copied from a log is read too.
pub(crate) fn parse_game_line(variant: RuleSet, text: &str) -> Result<Game, GameLineError> {
    let mut words =
        text.split_whitespace().skip_while(|word| is_keyword(word, &["position", "fen"]));
    let fen: Vec<_> = words.by_ref().take_while(|word| !is_keyword(word, &["moves"])).collect();
    let mut game = Game::new(match fen[..] {
        [word] if is_keyword(word, &["startpos"]) => variant.start(),
        _ => variant.parse_fen(&fen.join(" "))?,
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

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_turn_is_dropped(text in "((c2c3|c4c2|b1c2|1\\.|moves|[a-z]{1,3}) ){0,6}") {
            if let Ok(game) = parse(&format!("startpos moves {text}")) {
                let turns = text.split_whitespace().filter(|&word| word != "1.");
                prop_assert_eq!(game.turns().len(), turns.count());
            }
        }
    }
}
