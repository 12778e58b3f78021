use std::io;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::writer::one_line;
use super::*;
use crate::rules::{Game, Position, RuleSet, Side, Variant};

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Record>, PgnError> {
    Reader::new(text.as_ref(), Variant::Huffing).collect()
}

fn turns(record: &Record) -> String {
    record.game().turns().iter().map(|turn| turn.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn untidy_movetext_reads_like_clean() {
    for text in [
        "1. c2-c3 c4xc2 2. c1xc3 1-0".to_owned(),
        "\u{feff}1.C2C3 1...c4c2\r\n2.c1Xc3!? 1-0\r\n".to_owned(),
        "% note\nc2-c3, {a\n{b} c4xc2 $2 (1... a1-a9 (deeper 0-1) {)}) ; (\rc1xc3+ +- 1-0"
            .to_owned(),
        "1 c2–c3 1… c4×c2 2 . c1xc3 2-0".to_owned(),
        "1) c2 - c3 (!) c4 x c2 2) c1 : c3 1 - 0".to_owned(),
        "1. c2- c3 c4 xc2 2. c1 c3 1-0 )".to_owned(),
        "{about}\n[ result “1–0” ][FEN \"startpos\"] c2c3 c4c2 c1c3".to_owned(),
    ] {
        let [record] = &read(&text).unwrap()[..] else { panic!("one game in {text}") };
        assert_eq!(turns(record), "c2-c3 c4xc2 c1xc3", "{text}");
        assert_eq!(record.result, GameResult::Win(Side::White), "{text}");
    }
}

fn warnings(text: impl AsRef<[u8]>) -> Vec<String> {
    let (mut reader, mut all) = (Reader::new(text.as_ref(), Variant::Huffing), Vec::new());
    while let Some(record) = reader.next() {
        record.unwrap();
        all.extend(reader.warnings().iter().map(PgnError::to_string));
    }
    all
}

/// What follows the tags of each game, once read and written.
fn rewritten(text: &str) -> Vec<String> {
    let movetext =
        |record: &Record| record.to_string().split("\n\n").nth(1).unwrap().replace('\n', " ");
    read(text).unwrap().iter().map(movetext).collect()
}

#[test]
fn reads_utf_16() {
    let wide: Vec<u8> =
        "\u{feff}[White \"é\"] c2c3".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut reader = Reader::new(&wide[..], Variant::Huffing);
    assert_eq!(reader.next().unwrap().unwrap().tag("white"), Some("é"));
}

/// The turns of each game, or its error.
fn games(text: impl AsRef<[u8]>) -> Vec<String> {
    let describe =
        |game: Result<Record, PgnError>| game.map_or_else(|e| e.to_string(), |r| turns(&r));
    Reader::new(text.as_ref(), Variant::Huffing).map(describe).collect()
}

#[test]
fn a_game_that_would_lose_letters_is_refused_alone() {
    let text = b"% \xe9\rc2c3 *\r[White \"Jos\xe9\"] c2c3 *\r\r{a\r\xe8} c2c3 *\r\rb2c3 *";
    let refusal = |line| format!("line {line}: {}", crate::notation::text::NotText);
    assert_eq!(games(text), ["c2-c3", &refusal(3), &refusal(6), "b2-c3"]);
    assert_eq!(games(b"\x1f\x8b\x08\0 * c2c3 \n[\xff\n\n[a\n"), [refusal(1)]);
    assert_eq!(warnings("[White \"\u{fffd}\"] c2c3 {\u{fffd}} *"), [""; 0]);
}

#[test]
fn a_bad_game_hides_no_other() {
    for bad in [
        "1. c2-c3 ) c4xc2 1-0",
        "1. c2-c3 } c4xc2",
        "1. c2-c3 ] c4xc2 *",
        "1. c2-c3 c4xc2 (1... c4xc2 1-0",
        "1. c2-c3 {never closed 1-0",
        "1. c2-c3 [see the diagram c4xc2 1-0",
        "1. c2-c3 a1-a5 0-1",
        "1. c2-c3 White resigns 0-1",
        "[White]\n[Black \"b\"]\n\n1. c2-c3 *",
        "[Site \"never closed\n[Black \"b\"]\n\n1. c2-c3 *",
        "[Result \"won\"]\n\n1. c2-c3 *",
    ] {
        for tags in ["[Round \"1\"]\n\n", ""] {
            let text = format!("{tags}1. b2-c3 *\n\n{tags}{bad}\n\n{tags}1. d2-c3 {{fine}} *\n");
            let found = games(&text);
            let [first, error, last] = &found[..] else { panic!("{text} gave {found:?}") };
            assert!(first == "b2-c3" && error.starts_with("line ") && last == "d2-c3", "{found:?}");
        }
    }
}

#[test]
fn an_unplayed_game_hides_no_other() {
    for unplayed in [
        "[White \"a\"]\n[Result \"0-0\"]\n\n0-0\n",
        "[White \"a\"]\n[Black \"b\"]\n\n",
        "[White \"a\"]\n{not played}\n",
        "[Event \"e\"]\n[White \"a\"]\n",
    ] {
        let records = read(format!("{unplayed}[Event \"e\"]\n[White \"c\"]\nc2c3 1-0")).unwrap();
        let [first, second] = &records[..] else { panic!("two games after {unplayed}") };
        assert_eq!((first.tag("White"), first.result), (Some("a"), GameResult::Unknown));
        assert_eq!((second.tag("White"), second.tag("Event")), (Some("c"), Some("e")));
    }
    assert_eq!(read("0-0").unwrap()[0].tag("Termination"), Some("double forfeit"));
}

#[test]
fn results_are_read_as_people_write_them() {
    for (result, spellings, only_in_tags) in [
        ("1-0", &["2-0", "1 - 0", "2 – 0", "1:0", "1- 0", "1.0-0.0"][..], &["+/-", "+:-"][..]),
        ("0-1", &["0-2", "0 -1", "0 : 2"], &["-/+", "--+"]),
        ("1/2-1/2", &["1-1", "1/2 - 1/2", "½:½", "½", "1/2", "0,5-0,5", "1 - 1"], &["=", "Draw"]),
    ] {
        let tagged = spellings.iter().chain(only_in_tags).map(|s| format!("[Result \"{s}\"] c2c3"));
        let closing =
            spellings.iter().flat_map(|s| [s.to_string(), format!("{s}."), format!("({s})")]);
        for text in tagged.chain(closing.map(|end| format!("1. c2-c3 {end}\n"))) {
            assert_eq!(rewritten(&text), [format!("1. c2-c3 {result}")], "{text}");
            assert_eq!(warnings(&text), [""; 0], "{text}");
        }
    }
}

#[test]
fn tags_are_read_as_people_write_them() {
    for (text, name, value) in [
        (r#"[Site "C:\games\"]"#, "Site", r"C:\games\"),
        (r#"[Site "\\host\games\"] [Round "1"]"#, "Site", r"\\host\games\"),
        ("[Event \"A long\r\n  name\"]", "Event", "A long name"),
        ("[Event\n\"a\"\n]", "Event", "a"),
        ("[Event \"a\"\n]", "Event", "a"),
        ("[Clock:White \"1:00\"]", "Clock:White", "1:00"),
        ("[White: \"Ann\"]", "White", "Ann"),
        ("[White \"Ann\"", "White", "Ann"),
        ("[White \"Ann]", "White", "Ann"),
        ("[White 'Ann Lee']", "White", "Ann Lee"),
        ("[White „Ann“]", "White", "Ann"),
        ("[Round 3]", "Round", "3"),
    ] {
        let [record] = &read(format!("{text}\n[Black \"b\"]\nc2c3 *")).unwrap()[..] else {
            panic!("one game in {text}")
        };
        for record in [record, &read(record.to_string()).unwrap()[0]] {
            assert_eq!((record.tag(name), record.tag("Black")), (Some(value), Some("b")), "{text}");
        }
    }
}

#[test]
fn text_between_games_is_kept_as_a_comment() {
    let text =
        "Club final\n[Round \"1\"] c2c3 1-0 lost after 2 hours\n\nGame two\n[Round \"2\"] b2c3 *";
    let kept = ["{Club final} 1. c2-c3 {lost after 2 hours} 1-0", "{Game two} 1. b2-c3 *"];
    assert_eq!(rewritten(text), kept);
    assert_eq!(warnings(text).len(), 3);
}

#[test]
fn comments_come_back_as_they_were_typed() {
    for comment in ["{a} }{", "one\n\n  two \n", "\n[Event \"x\"]\n% y\n; z", "a\tb", r"C:\new"] {
        let mut record = read("c2c3 (b2c3) c4c2").unwrap().remove(0);
        for node in record.nodes().collect::<Vec<_>>() {
            record.note_mut(node).comment = comment.to_owned();
        }
        for text in [record.to_string(), record.to_string().replace('\n', "\r\n")] {
            assert_eq!(shape(&read(text).unwrap()[0]), shape(&record));
        }
    }
    // What other programs have wrapped is one line.
    assert_eq!(rewritten("c2c3 {a\n b} ;  c \n*"), ["1. c2-c3 {a b c} *"]);
}

#[test]
fn a_tag_may_come_twice() {
    let text = r#"[White "Ann"] [Black "Bob"] [Annotator "x"] [Annotator "y"] 1. c2-c3 1-0"#;
    for text in [text.to_owned(), text.replace("] ", "]\n\n"), read(text).unwrap()[0].to_string()] {
        let [record] = &read(&text).unwrap()[..] else { panic!("one game in {text}") };
        assert_eq!((record.tag("White"), record.tag("Black")), (Some("Ann"), Some("Bob")));
        assert!(record.to_string().contains("[Annotator \"x\"]\n[Annotator \"y\"]"));
    }
}

#[test]
fn remarks_after_the_result_stay_with_their_game() {
    for gap in [" ", "\n", "\n\n"] {
        let game = format!("[Event \"a\"]\n\n1. c2-c3 1-0{gap}{{Black resigned}}\n\n");
        assert_eq!(rewritten(&game.repeat(2)), ["1. c2-c3 {Black resigned} 1-0"; 2]);
    }
    assert_eq!(rewritten("c2c3 * {a}\n\n{b} b2c3 *"), ["1. c2-c3 {a} *", "{b} 1. b2-c3 *"]);
    assert_eq!(rewritten("c2c3 1-0 ! (b2c3)"), ["1. c2-c3! (1. b2-c3) 1-0"]);
}

#[test]
fn a_tree_is_written_as_it_was_read() {
    for text in [
        "{a} 1. c2-c3!? $18 $1 {b} (1. d2-c3) {d} 1... c4xc2 *".to_owned(),
        "1. c2-c3 ({c} 1. b2-c3 d4xb2 (1... d4xb2?) 2. a1xc3) *".to_owned(),
        "1. c2-c3 (1. c2-c3 c4xc2) 1-0".to_owned(),
        "{only ideas} (1. c2-c3) (1. b2-c3 {or this}) *".to_owned(),
    ] {
        assert_eq!(rewritten(&text), [text.as_str()]);
        assert_eq!(warnings(&text), [""; 0]);
    }
    assert_eq!(turns(&read("(1. c2-c3) *").unwrap()[0]), "");
    assert_eq!(rewritten("(b2c3) c2c3 +- ± *"), ["1. c2-c3 $18 $16 (1. b2-c3) *"]);
}

#[test]
fn variations_nest_to_any_depth() {
    let depth = 100_000;
    let text = format!("c2c3 c4c2 {}{} *", "(c4c2 ".repeat(depth), ")".repeat(depth));
    let record = read(text).unwrap().remove(0);
    assert_eq!(read(record.to_string()).unwrap()[0].nodes().count(), depth + 3);

    // Each variation lies within the one before.
    let cycle = ["a1a2", "e5e4", "a2a1", "e4e5"].iter().cycle().take(depth);
    let turns: Vec<&str> = cycle.copied().collect();
    let nested: String =
        turns.windows(2).map(|pair| format!("({} {} ", pair[0], pair[1])).collect();
    let text = format!("[FEN \"4b/5/5/5/w4 w\"] a1a2 {nested}{} *", ")".repeat(depth - 1));
    let record = read(text).unwrap().remove(0);
    let copy = read(record.clone().to_string()).unwrap().remove(0);
    assert_eq!(
        copy.nodes().map(|node| copy.position(node).quiet_turns()).max(),
        Some(depth as u32)
    );
}

#[test]
fn what_cannot_be_placed_is_kept_as_a_comment_with_a_warning() {
    for (text, kept, warning) in [
        (
            "c2c3 (b2c3 a1a5 (x) {y}) *",
            "1. c2-c3 (1. b2-c3 {a1a5 ( x ) y}) *",
            "\"a1a5\" is illegal",
        ),
        ("c2c3 (on time) *", "1. c2-c3 {(on time)} *", "\"on\" is not a turn"),
        (
            "c2c3 ((d2c3) b2c3) *",
            "1. c2-c3 ({(d2c3)} 1. b2-c3) *",
            "this variation follows no turn",
        ),
        ("c2c3 (b2 is better) *", "1. c2-c3 {(b2 is better)} *", "\"b2\" is"),
        ("$1 c2c3 *", "{$1} 1. c2-c3 *", "\"$1\" is no mark"),
        ("c2c3!!! *", "1. c2-c3 {!!!} *", "\"!!!\" is no mark"),
    ] {
        assert_eq!(rewritten(text), [kept]);
        let found = warnings(text);
        assert!(found.len() == 1 && found[0].contains(warning), "{text} gave {found:?}");
    }
}

#[test]
fn what_contradicts_the_board_gets_a_warning() {
    let repeated = format!("[FEN \"4b/5/5/5/w4 w\"]\n{}", "a1a2 e5e4 a2a1 e4e5\n".repeat(4));
    for (text, warning) in [
        ("[FEN \"5/5/5/b4/w4 w\"]\na1xa3 0-1", "line 2: the result 0-1 contradicts the board"),
        (&repeated, "line 4: play goes on after the game has ended (Draw: the same position"),
        (
            "1. c2c3 c4c2 3. c1c3 4. *",
            "line 1: the record says move \"3\", but the game is at move 2",
        ),
        ("d3d4 d5d3 * d3d4 *", "line 1: this game names no rule set and is illegal under huffing"),
        ("c2xc3", "line 1: \"c2xc3\" is written as a capture"),
        ("[White \"a\"]\n[White \"b\"] *", "line 2: this game has two White tags"),
        ("[SetUp \"1\"] *", "line 1: SetUp is 1 but there is no FEN tag"),
        ("c2c3 1-0 0-1", "line 1: this 0-1 follows the game's result"),
    ] {
        let found = warnings(text);
        assert!(found.len() == 1 && found[0].starts_with(warning), "{text} gave {found:?}");
    }
    for numbered in ["9... e5e4 10. a1a2", "1... e5e4 2. a1a2", "1. e5e4 a1a2 2. e4e5"] {
        assert_eq!(warnings(format!("[FEN \"4b/5/5/5/w4 b - 0 9\"] {numbered}")), [""; 0]);
    }
}

#[test]
fn captures_may_be_written_with_a_colon_or_a_star() {
    assert_eq!(rewritten("1. c2-c3 c4:c2 2. c1*c3*"), ["1. c2-c3 c4xc2 2. c1xc3 *"]);
}

#[test]
fn a_lone_point_is_a_placement_only_for_a_side_with_men_in_hand() {
    for text in [
        "1. c3 a1-b1 2. b2 b1xb3",
        "@C3 a1 b1 b2 b1 x b3",
        "[Variant \"bagh-chal\"] c3! a1b1 @b2 b1b3",
    ] {
        assert_eq!(turns(&read(text).unwrap()[0]), "c3 a1-b1 b2 b1xb3", "{text}");
    }
}

#[test]
fn a_record_carries_the_names_and_layout_of_a_users_rules() {
    let file =
        "name = 'own'\nbase = 'pretwa'\nwhite.name = \"l'a; \\\"b\\\"] \\\\\"\nblack.name = 'é'";
    let own = RuleSet::from_toml(file).unwrap();
    let text = Record::new(&Game::new(Position::start(own))).to_string();
    assert_eq!(read(text).unwrap()[0].game().start().rule_set().to_toml(), own.to_toml());
}

#[test]
fn a_record_carries_a_users_rules() {
    let own = |keys| {
        let board = "lines = ['a1 b1 c1 d1', 'b1 b2']\nstart = '1/w2b w'";
        RuleSet::from_toml(&format!("name = 'own'\n{board}\n{keys}")).unwrap()
    };
    let (written_under, namesake) = (own("capture = 'optional'"), own("move_limit = 9"));
    let text = Record::new(&Game::new(Position::start(written_under))).to_string();
    assert!(text.contains(
        "[VariantRules \"name = 'own'; capture = 'optional'; chain = 'may-stop'; steps = 'free'; \
         repetition = true; quiet_limit = 100; move_limit = 0; start = '1/w2b w - 0 1'; \
         lines = ['a1 b1 c1 d1', 'b1 b2']\"]"
    ), "{text}");
    let rule_set_of = |text: &str, likeliest: RuleSet| {
        let mut reader = Reader::new(text.as_bytes(), likeliest);
        let rule_set = reader.next().unwrap().map(|record| record.game().start().rule_set());
        (rule_set.map_err(|error| error.to_string()), reader.warnings().len())
    };
    assert_eq!(rule_set_of(&text, RuleSet::default()), (Ok(written_under), 0));
    assert_eq!(rule_set_of(&text, namesake), (Ok(written_under), 0));
    assert_eq!(rule_set_of("[Variant \"own\"] *", namesake), (Ok(namesake), 1));

    for (text, message) in [
        (text.replace("\"own\"", "\"forced\""), "line 9: these are the rules of own, but"),
        (text.replace("own", "forced"), "line 9: in the VariantRules tag"),
        ("[Variant \"own\"] *".to_owned(), "line 1: "),
    ] {
        let error = rule_set_of(&text, RuleSet::default()).0.unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn reading_goes_on_after_an_illegal_game() {
    let games = Reader::new(&b"c2c5 * c2c3* b2c3 ) * c2c3"[..], Variant::Huffing);
    assert!(games.map(|game| game.is_ok()).eq([false, true, false, true]));
}

#[test]
fn a_space_may_follow_a_huff() {
    let record = &read("[FEN \"4b/5/5/b4/w3w w a2\"] 1. xa2, a1-a2").unwrap()[0];
    assert_eq!(turns(record), "xa2,a1-a2");
}

#[test]
fn games_need_no_result_to_be_told_apart() {
    let records =
        read("[White \"a\"]\n\n[White \"b\"]\nc2c3\n[Black \"c\"]\nb2c3 * {end}").unwrap();
    assert_eq!(records.iter().map(turns).collect::<Vec<_>>(), ["", "c2-c3", "b2-c3"]);
    assert!(records.iter().all(|record| record.result == GameResult::Unknown));

    let positions =
        "[Variant \"forced\"][FEN \"4b/5/5/5/w4 w\"]\n[Variant \"forced\"][FEN \"4b/5/5/5/w4 b\"]";
    let starts = read(positions).unwrap().into_iter().map(|record| *record.position(NodeId::ROOT));
    let of = |side| Position::from_fen(Variant::Forced, &format!("4b/5/5/5/w4 {side}")).unwrap();
    assert!(starts.eq(["w", "b"].map(of)));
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
    assert_eq!(record.game().start().rule_set(), Variant::CodeCup);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        ("c2c3\n\nc4c3", "line 3: \"c4c3\" is illegal"),
        ("d3d4 d5d3\ng7g6", "line 2: \"g7g6\" is illegal"),
        ("c2c3\nhello", "line 2: \"hello\" is not a turn"),
        ("\n[White]", "line 2: \"[White]\" is not a tag"),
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
    let mut reader = Reader::new(io::BufReader::new(io::repeat(b'a')), Variant::Huffing);
    let error = reader.next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "line 1: a line or game is longer than 8 MiB");
    assert!(reader.next().is_none());
}

#[test]
fn users_text_stays_text() {
    let mut record = read("c2c3").unwrap().remove(0);
    record.note_mut(NodeId::ROOT).comment = "a} b2c3\n[Event \"\"]".to_owned();
    record.set_tag("a \"b\"]", "c");
    record.set_tag("FEN", "nonsense");
    let [copy] = &read(record.to_string()).unwrap()[..] else { panic!("one game") };
    assert_eq!(copy.note(NodeId::ROOT).comment, "a} b2c3\n[Event \"\"]");
    assert_eq!((turns(copy).as_str(), copy.tag("a__b__")), ("c2-c3", Some("c")));
}

fn any_record() -> impl Strategy<Value = Record> {
    use proptest::collection::vec;
    use proptest::sample::{Index, select};
    const COMMENT: &str =
        r#"([!-z]{1,9}|[ ;a]{0,2}[{}\n\t](\[Event "a"\]|1-0|[ \n{}%;\\é]){0,6}[}a])?"#;
    let note = (vec((0..20_u8).prop_map(Glyph), 0..3), COMMENT, COMMENT);
    let steps = vec((proptest::option::weighted(0.3, any::<Index>()), any::<Index>(), note), 0..60);
    let name = "[\\]\\[\"\\\\{}\n\r ;%a-c]{0,12}|\\PC{0,12}";
    (select(Variant::ALL), steps, name).prop_map(|(variant, steps, name)| {
        let mut record = Record::new(&Game::new(Position::start(variant)));
        let mut nodes = vec![NodeId::ROOT];
        for (branch, choice, (glyphs, comment, before)) in steps {
            let parent = branch.map_or(nodes[nodes.len() - 1], |index| *index.get(&nodes));
            let turns = record.position(parent).turns();
            if record.game_at(parent).outcome().is_none() {
                let node = record.add(parent, *choice.get(&turns)).unwrap();
                let comment_before =
                    if record.children(parent)[0] == node { String::new() } else { before };
                *record.note_mut(node) = Note { comment_before, glyphs, comment };
                nodes.push(node);
            }
        }
        record.result = GameResult::Draw;
        record.set_tag("White", name);
        record
    })
}

/// Enough to tell any two trees apart.
fn shape(record: &Record) -> Vec<(Position, usize, Note)> {
    let describe =
        |node| (*record.position(node), record.children(node).len(), record.note(node).clone());
    record.nodes().map(describe).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_written_is_read_back(record in any_record()) {
        let copies = read(record.to_string().repeat(2)).unwrap();
        prop_assert_eq!(copies.len(), 2);
        let copy = &copies[1];
        prop_assert_eq!((shape(copy), copy.result), (shape(&record), record.result));
        prop_assert_eq!(copy.tag("White").unwrap(), one_line(record.tag("White").unwrap()));
    }

    #[test]
    fn any_text_gives_games_or_a_line_within_it(
        text in r#"(\[|\]|"|“|\\|\{|\}|\(|\)|\n|\r| |;|%|\$|[0-9]|\.|\*|c2c3|xb2|1-0|FEN|Result|\PC){0,40}"#
    ) {
        let lines = text.split(['\r', '\n']).count() as u64;
        match read(&text) {
            Ok(records) => for record in records {
                prop_assert_eq!(read(record.to_string()).unwrap()[0].game(), record.game());
            },
            Err(error) => prop_assert!((1..=lines).contains(&error.line)),
        }
    }
}
