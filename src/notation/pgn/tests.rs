use std::io;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::error::PgnError;
use super::*;
use crate::notation::decoded;
use crate::rules::{Game, Position, Side, Variant};

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Record>, PgnError> {
    Reader::new(decoded(text.as_ref()), Variant::Huffing).collect()
}

fn turns(record: &Record) -> String {
    record.game.turns().iter().map(|turn| turn.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn untidy_movetext_reads_like_clean() {
    for text in [
        "1. c2-c3 c4xc2 2. c1xc3 1-0".to_owned(),
        "\u{feff}1.C2C3 1...c4c2\r\n2.c1Xc3!? 1-0\r\n".to_owned(),
        "% note\nc2-c3, {a\n{b} c4xc2 $2 (1... a1-a9 (deeper 0-1) {)}) ; (\rc1xc3+ +- 1-0"
            .to_owned(),
        "1 c2–c3 1… c4×c2 2 . c1xc3 2-0".to_owned(),
        "{about}\n[ result “1–0” ][FEN \"startpos\"] c2c3 c4c2 c1c3".to_owned(),
    ] {
        let [record] = &read(&text).unwrap()[..] else { panic!("one game in {text}") };
        assert_eq!(turns(record), "c2-c3 c4xc2 c1xc3", "{text}");
        assert_eq!(record.result, GameResult::Win(Side::White), "{text}");
    }
}

#[test]
fn reads_utf_16_and_survives_other_encodings() {
    let wide: Vec<u8> =
        "\u{feff}[White \"é\"] c2c3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(wide).unwrap()[0].tag("white"), Some("é"));
    assert_eq!(turns(&read(b"c2c3 {caf\xe9} c4c2").unwrap()[0]), "c2-c3 c4xc2");
}

#[test]
fn a_space_may_follow_a_huff() {
    let record = &read("[FEN \"4b/5/5/b4/w3w w a2\"] 1. xa2, a1-a2").unwrap()[0];
    assert_eq!(turns(record), "xa2,a1-a2");
}

#[test]
fn games_need_no_result_to_be_told_apart() {
    let records = read("[White \"a\"]\n[White \"b\"]\nc2c3\n[Black \"c\"]\nb2c3 * {end}").unwrap();
    assert_eq!(records.iter().map(turns).collect::<Vec<_>>(), ["", "c2-c3", "b2-c3"]);
    assert!(records.iter().all(|record| record.result == GameResult::Unknown));
}

#[test]
fn a_missing_result_comes_from_the_rules() {
    let record = &read("[FEN \"5/5/5/w4/b4 b\"] a1xa3").unwrap()[0];
    assert_eq!(record.result, GameResult::Win(Side::Black));
}

#[test]
fn reads_what_cutegames_writes() {
    let text =
        "[white \"a \"b\" c\\d\"]\n[Result \"0-1\"]\n[FEN \"startpos\"]\n\n1. d3d4 d5d3 0-1\n";
    let record = &read(text).unwrap()[0];
    assert_eq!(record.tag("White"), Some("a \"b\" c\\d"));
    assert_eq!(record.game.start().variant(), Variant::CodeCup);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        ("c2c3\n\nc4c3", "line 3: \"c4c3\" is illegal"),
        ("d3d4 d5d3\ng7g6", "line 2: \"g7g6\" is illegal"),
        ("c2c3\nhello", "line 2: \"hello\" is not a turn"),
        ("\n[White a]", "line 2: \"[White a]\" is not a tag"),
        ("c2c3 {\n\n", "line 1: this { is never closed"),
        ("c2c3 {\n[Event \"\"]\n{} *", "line 1: this { is never closed"),
        ("c2c3\n(b2c3 *", "line 2: this ( is never closed"),
        ("c2c3 )", "line 1: this ) closes nothing"),
        ("[Result \"won\"]", "line 1: the result is 1-0"),
        ("[Result \"1-0\"]\nc2c3 0-1", "line 1: the turns end in 0-1, but the Result tag says 1-0"),
        ("\n[FEN \"5/5 w\"]", "line 2: bad FEN"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?} gave {error}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    let mut reader = Reader::new(decoded(io::repeat(b'a')), Variant::Huffing);
    let error = reader.next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "line 1: a line or game is longer than 8 MiB");
    assert!(reader.next().is_none());
}

#[test]
fn writes_marks_comments_and_variations() {
    let mut record = read("c2c3 c4c2").unwrap().remove(0);
    record.notes[0] = Note {
        glyph: Some(Glyph::Dubious),
        comment: "a}\nb".to_owned(),
        variation: read("b2c3 d4b2").unwrap()[0].game.turns().to_vec(),
        variation_comment: "+0.10".to_owned(),
    };
    let text = record.to_string();
    assert!(
        text.ends_with("\n\n1. c2-c3?! {a) b} (1. b2-c3 d4xb2 {+0.10}) 1... c4xc2 *\n\n"),
        "{text}"
    );
    assert_eq!(read(text).unwrap()[0].game, record.game);
}

fn any_record() -> impl Strategy<Value = Record> {
    let note = (proptest::option::of(proptest::sample::select(&Glyph::ALL[..])), "([!-z]{1,9})?");
    let plies = proptest::collection::vec((any::<proptest::sample::Index>(), note), 0..60);
    let name = "[\\]\\[\"\\\\{}\n\r ;%a-c]{0,12}|\\PC{0,12}";
    (proptest::sample::select(Variant::ALL), plies, name).prop_map(|(variant, plies, name)| {
        let (mut game, mut notes) = (Game::new(Position::start(variant)), Vec::new());
        for (choice, (glyph, comment)) in plies {
            if game.outcome().is_none() {
                game.push(*choice.get(&game.position().turns()));
                notes.push(Note { glyph, comment, ..Note::default() });
            }
        }
        let mut record = Record { notes, ..Record::new(game) };
        record.set_tag("White", name);
        record
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_written_is_read_back(record in any_record()) {
        let copies = read(record.to_string().repeat(2)).unwrap();
        prop_assert_eq!(copies.len(), 2);
        let copy = &copies[1];
        prop_assert_eq!((&copy.game, &copy.notes, copy.result), (&record.game, &record.notes, record.result));
        prop_assert_eq!(copy.tag("White").unwrap(), one_line(record.tag("White").unwrap()));
    }

    #[test]
    fn any_text_gives_games_or_a_line_within_it(
        text in r#"(\[|\]|"|“|\\|\{|\}|\(|\)|\n|\r| |;|%|\$|[0-9]|\.|\*|c2c3|xb2|1-0|FEN|Result|\PC){0,40}"#
    ) {
        if let Err(error) = read(&text) {
            prop_assert!((1..=text.lines().count() as u64).contains(&error.line));
        }
    }
}
