//! `report` on files from elsewhere and from earlier versions.

use serde_json::json;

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
