//! `report` on files from elsewhere and from earlier versions.

use serde_json::{Value, json};

use crate::support::Folder;

const FORMAT_1: &str = include_str!("../data/arena/format-1.pgn");

#[test]
fn a_match_of_format_1_still_resumes() {
    let folder = Folder::new();
    folder.write("g.pgn", FORMAT_1);
    let engines = "--engine 'sh mock.sh illegal' --name a --engine 'sh mock.sh illegal' --name b";
    let results = folder.json(&format!("match {engines} --depth 1 --games 4 --pgn g.pgn --resume"));
    assert_eq!(results["pairings"][0]["pentanomial"], json!([0, 0, 2, 0, 0]));
    assert!(folder.read("g.pgn").starts_with(FORMAT_1));

    folder.write("later.pgn", FORMAT_1.replace("[MatchFormat \"1\"]", "[MatchFormat \"2\"]"));
    folder
        .refuses("report later.pgn", "later.pgn: line 1: match format \"2\" needs a later version");
}

#[test]
fn other_programs_games_are_paired_by_their_start() {
    let folder = Folder::new();
    let game = |white, black, fen, rest| {
        format!("[white \"{white}\"]\r\n[black \"{black}\"]\r\n[FEN \"{fen}\"]\r\n{rest}\r\n\r\n")
    };
    let games = [
        game("a", "b", "startpos", "1. c2c3 1-0"),
        game("a", "b", "4b/5/5/5/w4 w", "1. a1a2 1/2-1/2"),
        game("b", "a", "startpos", "[Adjudicated \"Out of time\"] 1. b2c3 0-1"),
        game("a", "b", "startpos", "1. c2c3 1-0"),
        game("b", "a", "startpos", "1. c2c3 *"),
    ];
    folder.write("g.pgn", games.concat());
    let results = folder.json("report g.pgn");
    let pairing = &results["pairings"][0];
    assert_eq!([&pairing["wins"], &pairing["draws"], &pairing["losses"]], [3, 1, 0]);
    assert_eq!(pairing["pentanomial"], json!([0, 0, 0, 0, 1]));
    assert_eq!(pairing["forfeits"], json!([{}, { "time forfeit": 1 }]));
    assert_eq!([&results["repeats"], &results["unfinished"]], [1, 1]);
}

#[test]
fn errors_name_the_file_and_the_line() {
    let folder = Folder::new();
    folder.write("bad.pgn", "[White \"a\"]\n\n1. c2-c3\nc4-c3 1-0\n");
    folder.write("empty.pgn", "\n");
    folder.refuses("report bad.pgn", "bad.pgn: line 4: \"c4-c3\" is illegal");
    folder.refuses("report empty.pgn", "empty.pgn holds no game");
    folder.refuses("report absent.pgn", "cannot open absent.pgn: ");
}

#[test]
fn rule_sets_are_kept_apart() {
    let folder = Folder::new();
    let game = |tag, rest| format!("[White \"a\"] [Black \"b\"] {tag} {rest}\n\n");
    let games = [
        game("[Variant \"forced\"]", "c2c3 1-0"),
        game("[Variant \"forward\"]", "c2c3 0-1"),
        game("[Variant \"forced\"]", "b2c3 1-0"),
        game("", "d2c3 0-1"),
        game("[FEN \"4b/5/5/5/1w3 b b1-a1\"]", "e5e4 0-1"),
    ];
    folder.write("g.pgn", games.concat());
    let scores = |flags| {
        let results = folder.json(&format!("report g.pgn {flags}"));
        let pairings = results["pairings"].as_array().unwrap().iter();
        pairings.map(|p| json!([p["variant"], p["wins"], p["losses"]])).collect::<Value>()
    };
    assert_eq!(scores(""), json!([["forced", 2, 0], ["forward", 0, 1], [null, 0, 2]]));
    assert_eq!(scores("--variant forward"), json!([["forced", 2, 0], ["forward", 0, 3]]));
    assert_eq!(folder.json("report g.pgn")["standings"].as_array().unwrap().len(), 6);
}

#[test]
fn colours_lengths_and_endings_are_given() {
    let folder = Folder::new();
    let game = |white, black, rest| {
        format!("[White \"{white}\"] [Black \"{black}\"] [Variant \"forced\"] {rest}\n\n")
    };
    let games = [
        game("a", "b", "[FEN \"5/5/5/b4/w4 w\"] a1a3 1-0"),
        game("b", "a", "[Termination \"time forfeit\"] c2c3 c4c2 c1c3 1-0"),
        game("b", "a", "c2c3 c4c2 1/2-1/2"),
    ];
    folder.write("g.pgn", games.concat());
    let pairing = &folder.json("report g.pgn")["pairings"][0];
    assert_eq!([&pairing["white_wins"], &pairing["black_wins"]], [2, 0]);
    assert_eq!(pairing["as_black"], json!({ "wins": 0, "draws": 1, "losses": 1 }));
    assert_eq!(pairing["length"], json!({ "mean": 2.0, "min": 1, "max": 3 }));
    assert_eq!(pairing["endings"], json!({ "no men": 1, "time forfeit": 1, "other": 1 }));
    let text = folder.run("report g.pgn");
    for line in [
        "By colour: White won 2, Black won 0; White scored 83.3%",
        "a as White +1 =0 -0, as Black +0 =1 -1",
        "Length: 2.0 turns on average, from 1 to 3",
        "Endings: no men 1, other 1, time forfeit 1",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn what_contradicts_the_board_gets_a_warning() {
    let folder = Folder::new();
    folder.write("g.pgn", "[FEN \"5/5/5/b4/w4 w\"]\na1a3 0-1\n");
    assert!(folder.messages("report g.pgn").starts_with("warning: g.pgn: line 2: "));
}
