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
    assert_eq!(pairing["from_openings"], 1);
    assert_eq!(pairing["length"], json!({ "mean": 2.0, "min": 1, "max": 3 }));
    assert_eq!(pairing["endings"], json!({ "no men": 1, "time forfeit": 1, "other": 1 }));
    let text = folder.run("report g.pgn");
    for line in [
        "By colour: White won 2, Black won 0; White scored 83.3%, 1 of them from openings",
        "That does not say who is favoured at the start",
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

/// A game of a match with a test, which White wins after `turn`.
fn scheduled(round: u32, game: usize, turn: &str) -> String {
    let [white, black] = if game == 1 { ["a", "b"] } else { ["b", "a"] };
    format!(
        "[White \"{white}\"] [Black \"{black}\"] [Round \"{round}.{game}\"] [MatchFormat \"1\"] \
         [MatchId \"1\"] [MatchGames \"100000\"] [MatchPairings \"1\"] [MatchShard \"1/1\"] \
         [MatchSprt \"0,5\"] {turn} 1-0\n\n"
    )
}

#[test]
fn a_repeat_counts_in_its_first_round_whatever_the_order_of_the_file() {
    let folder = Folder::new();
    let mut games = [
        (1, 1, "c2c3"),
        (1, 2, "c2c3"),
        (2, 1, "c2c3"),
        (2, 2, "b2c3"),
        (3, 1, "d2c3"),
        (3, 2, "b2c3"),
    ];
    let report = |games: [(u32, usize, &str); 6]| {
        folder
            .write("g.pgn", games.map(|(round, game, turn)| scheduled(round, game, turn)).concat());
        folder.json("report g.pgn")
    };
    let results = report(games);
    let (pairing, sprt) = (&results["pairings"][0], &results["pairings"][0]["sprt"]);
    assert_eq!(pairing["pentanomial"], json!([0, 0, 1, 0, 0]));
    assert_eq!([&pairing["repeats"], &sprt["pairs"], &sprt["singles"]], [2, 1, 2]);
    games.reverse();
    assert_eq!(report(games), results);
}

#[test]
fn a_test_that_gets_nothing_but_repeats_is_given_up() {
    let folder = Folder::new();
    for (rounds, is_over) in [(500, false), (501, true)] {
        let pair = |round| [1, 2].map(|game| scheduled(round, game, "c2c3"));
        folder.write("g.pgn", (1..=rounds).flat_map(pair).collect::<String>());
        let results = folder.json("report g.pgn");
        assert_eq!(results["missing"] == json!([]), is_over);
        assert_eq!(results["pairings"][0]["sprt"]["verdict"], Value::Null);
    }
}

#[test]
fn bad_and_unplayed_games_hide_no_others() {
    let folder = Folder::new();
    let games: [&[u8]; 5] =
        [b"0-0", b"c2c3 1-0", b"c2c3 ) 1-0", b"c2c3 {tr\xe8s} 1-0", b"b2c3 2 - 0"];
    let tagged = games.map(|game| [b"[White \"a\"] [Black \"b\"] ", game, b"\n"].concat());
    folder.write("g.pgn", tagged.concat());
    let output = folder.command("report g.pgn").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("Wins 2, draws 0, losses 0"));
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.starts_with("error: g.pgn: line 3: this ) closes nothing\n"), "{errors}");
    assert!(errors.contains("error: g.pgn: line 4: this is not UTF-8"), "{errors}");
    assert_eq!(output.status.code(), Some(1));
}
