//! Reading FENs and turns: what is accepted, and how each refusal is worded.

use alquerque_engine::Variant::{CodeCup, Forced, Forward, Huffing};
use alquerque_engine::{Position, TurnError};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::strategies::{position, seeded, set_ups, variants};

const START: &str = "bbbbb/bbbbb/bb1ww/wwwww/wwwww w";

#[test]
fn each_refused_turn_says_why() {
    for (variant, fen, turn, expected) in [
        (Forced, "5/5/5/5/w4 w", "a1a2", "the game is over"),
        (Huffing, "4b/5/5/5/w4 w e5", "xe5a1a2", "the game is over"),
        (Forced, START, "e3f3", "f3 is not on the board"),
        (Forced, START, "xb3c2c3", "this rule set has no huffing"),
        (Huffing, START, "xc3c2c3", "there is no enemy man on c3 to huff"),
        (Huffing, START, "xb3c2c3", "the man on b3 is not marked"),
        (Huffing, "3bb/5/5/5/w4 w e5", "xe5", "a step or a capture must follow the huff"),
        (Forced, START, "c3c4", "there is no man on c3"),
        (Forced, START, "c4c3", "the man on c4 is the opponent's"),
        (Forced, START, "c2", "the man on c2 needs a point to go to"),
        (Forced, START, "a1", "the man on a1 cannot move"),
        (Forced, "4b/5/5/5/1w3 w", "b1c2", "b1 to c2 is not along a line"),
        (Forced, "4b/5/5/5/w4 w", "a1a4", "a1 to a4 is farther than one step or one jump"),
        (Forced, START, "a1a2", "a2 is occupied"),
        (Forced, START, "a2a4", "a4 is occupied"),
        (Forced, START, "c1c3", "there is no enemy man on c2 to jump"),
        (Forced, "4b/5/5/b4/w4 w", "a1a3a4", "a turn is one step or one chain of jumps"),
        (Forced, "5/5/5/b4/w3w w", "e1e2", "a capture is compulsory: the man on a1 can jump"),
        (Forced, "5/b4/5/b4/w4 w", "a1a3", "the chain must go on from a3"),
        (Forward, "4b/5/5/w4/5 w", "a2a1", "a man may not step backward"),
        (Forward, "w3b/5/5/5/w4 w", "a5b5", "a man on the far rank may not step"),
        (Forward, "4b/5/5/5/1w3 w b1-a1", "b1a1", "the man on b1 may not step straight back to a1"),
        (
            CodeCup,
            "6b/7/7/7/7/w6/7 w a2-a1",
            "a2a1",
            "the man on a2 may not step straight back to a1",
        ),
    ] {
        let refusal = Position::from_fen(variant, fen).unwrap().parse_turn(turn).unwrap_err();
        assert_eq!(refusal.to_string(), format!("{turn:?} is illegal: {expected}"));
    }
}

#[test]
fn text_that_is_no_turn_is_told_from_an_illegal_turn() {
    for text in
        ["", "x", "c2c", "c2--c3", "-c2c3", "c2c3-", "c2 c3", "c0c1", "y1y2", "0000", "ç2c3"]
    {
        let refusal = Position::start(Huffing).parse_turn(text);
        assert_eq!(refusal, Err(TurnError::Unreadable(text.to_owned())));
    }
}

#[test]
fn each_refused_fen_says_why() {
    for (variant, fen, expected) in [
        (Forced, "", "at least the men and the side to move"),
        (Forced, "4b/5/5/5/w4", "at least the men and the side to move"),
        (Forced, "4b/5/5/5/w4 w - 0 1 x", "\"x\" follows the fifth field"),
        (CodeCup, "4b/5/5/5/w4 w", "codecup is played on 7 ranks, not 5"),
        (Forced, "4b/5/4/5/w4 w", "rank 3 has 4 points, not 5"),
        (Forced, "4b/5/5/5/w9999w w", "rank 1 has 38 points, not 5"),
        (Forced, "4k/5/5/5/w4 w", "'k' in rank 5 is not w, b or a number"),
        (Forced, "4b/5/5/05/w4 w", "'0' in rank 2 is not w, b or a number"),
        (Forced, "4b/5/5/5/w4 white", "the side to move is w or b, not \"white\""),
        (Huffing, "4b/5/5/5/w4 w e5,", "\"\" is not a mark"),
        (Forced, "4b/5/5/5/w4 w - -1", "quiet turns is a whole number, not \"-1\""),
        (Forced, "4b/5/5/5/w4 w - 0 0", "the move number is a whole number from 1, not \"0\""),
        (Forced, "5/5/5/5/5 w", "the board is empty"),
        (CodeCup, "b6/7/7/wwww3/wwwwwww/wwwwwww/wwwwwww w", "White has more than 24 men"),
        (Forced, "4b/5/5/5/w4 w e5", "forced has no huff marks"),
        (Huffing, "4b/5/5/5/w4 w a1-b1", "huffing has no barred steps"),
        (Huffing, "4b/5/5/5/w4 w c3", "the mark on c3 is on an empty point"),
        (Forward, "4b/5/5/5/w4 w c3-d3", "the mark on c3 is on an empty point"),
        (Huffing, "4b/5/5/5/w4 w a1", "the huff mark on a1 is on a man of the side to move"),
        (Forward, "4b/5/5/5/w4 w e5-f5", "e5-f5 does not run to a neighbour along a line"),
        (CodeCup, "6b/7/7/7/7/7/1w5 w b1-c2", "b1-c2 does not run to a neighbour along a line"),
        (Forward, "4b/5/5/5/w4 w a1-a2", "the bar a1-a2 is not sideways"),
        (Forward, "4b/5/5/5/1w3 w b1-a1,b1-c1", "the man on b1 has two bars"),
        (CodeCup, "6b/7/7/7/7/7/w1w4 w a1-a2,c1-c2", "White has two bars"),
    ] {
        let refusal = Position::from_fen(variant, fen).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{fen}: {refusal}");
    }
}

#[test]
fn a_jump_is_read_in_the_spellings_of_other_archives() {
    let position = Position::from_fen(Forced, "5/b4/5/b4/w4 w").unwrap();
    for text in ["a1:a3:a5", "a1*a3*a5", "A1XA3XA5", "a1×a3×a5", "a1–a3–a5\u{a0}", "a1xa5", "a1:a5"]
    {
        assert_eq!(position.parse_turn(text), position.parse_turn("a1a3a5"), "{text}");
    }
}

#[test]
fn a_capture_is_read_by_its_ends_if_only_one_fits() {
    let read = |variant, fen, text| match Position::from_fen(variant, fen).unwrap().parse_turn(text)
    {
        Ok(turn) => turn.to_string(),
        Err(error) => error.to_string(),
    };
    assert_eq!(read(Huffing, "4b/5/1b3/b4/w4 w e5", "xe5,a1xc3"), "xe5,a1xa3xc3");
    assert_eq!(read(Forced, "1b3/b4/5/b4/w4 w", "a1xa5xc5"), "a1xa3xa5xc5");
    // Both ways round the loop take the same men.
    assert_eq!(read(Forced, "5/5/1b3/b1b2/wb3 w", "a1xa1"), "a1xa3xc3xc1xa1");
    // A single jump is named in full, though longer captures end there too.
    assert_eq!(read(Huffing, "5/5/1b3/bb3/w4 w", "a1xc3"), "a1xc3");
    assert_eq!(
        read(Huffing, "5/5/1b3/b1b2/wb3 w", "a1xc3"),
        "\"a1xc3\" could be a1xa3xc3 or a1xc1xc3: name every point landed on"
    );
    for text in ["a1c3", "a1-c3", "a1xa3"] {
        assert!(read(Forced, "5/5/1b3/b4/w4 w", text).contains("is illegal"), "{text}");
    }
}

#[test]
fn startpos_stands_for_a_fen() {
    assert_eq!(Position::from_fen(CodeCup, " StartPos\r\n"), Ok(Position::start(CodeCup)));
}

#[test]
fn an_untidy_fen_reads_like_a_clean_one() {
    let position = Position::from_fen(Huffing, " 3BB/5/23/5/W4\tW  E5,d5\r\n").unwrap();
    assert_eq!(position.to_string(), "3bb/5/5/5/w4 w d5,e5 0 1");
    let pasted = Position::from_fen(Forced, "\u{feff}4b/5/5/5/w4\u{a0}w – 0 1").unwrap();
    assert_eq!(pasted.to_string(), "4b/5/5/5/w4 w - 0 1");
}

/// One character of `text` replaced by `patch`.
fn damaged(text: &str, at: Index, patch: &str) -> String {
    let at = at.index(text.len());
    format!("{}{patch}{}", &text[..at], &text[at + 1..])
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_text_is_a_fen_or_gets_one_short_line(variant in variants(), text in "(?s).{0,200}") {
        if let Err(error) = Position::from_fen(variant, &text) {
            prop_assert!(error.to_string().lines().count() == 1 && error.to_string().len() < 1000);
        }
    }

    #[test]
    fn a_damaged_fen_is_refused_or_sound(
        plain in set_ups(),
        at: Index,
        patch in "[a-hw0-9/, -]{0,2}|.",
    ) {
        let fen = damaged(&plain.to_string(), at, &patch);
        if let Ok(read) = Position::from_fen(plain.rule_set, &fen) {
            prop_assert_eq!(Position::from_fen(plain.rule_set, &read.to_string()), Ok(read));
            prop_assert_eq!(read.perft(1), read.turns().len() as u64);
        }
    }

    #[test]
    fn any_text_is_a_legal_turn_or_gets_one_line(
        plain in set_ups(),
        text in "(?s).{0,20}|(x[a-h][0-8],?)?([a-h][0-8][-x]?){0,4}",
    ) {
        let position = position(&plain);
        match position.parse_turn(&text) {
            Ok(turn) => prop_assert!(position.turns().contains(&turn)),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
