//! Matches under a user's rule set.

use serde_json::json;

use crate::support::Folder;

const OWN: &str = "name = 'own'\nbase = 'felli'\nchain = 'none'";
const MATCH: &str = "match --variant own.toml --depth 1 --option Hash=1";

#[test]
fn engines_are_given_the_file_and_records_need_none() {
    let folder = Folder::new();
    folder.write("own.toml", OWN);
    folder.write("book", "b2c3\nstartpos\n");
    let results = folder.json(&format!("{MATCH} --openings book --games 4 --pgn g.pgn"));
    assert_eq!(folder.tags("g.pgn", "Termination"), ["normal"; 4]);
    let engines = "--engine 'sh mock.sh illegal' --engine ./engine";
    folder.refuses(&format!("{MATCH} {engines}"), "nor the option VariantPath");

    let engines =
        "--engine './engine --log-file log' --option VariantPath=own.toml --engine ./engine";
    folder.run(&format!("{MATCH} --games 1 {engines}"));
    assert!(folder.read("log").contains("< setoption name VariantPath value own.toml\n"));

    std::fs::remove_file(folder.path("own.toml")).unwrap();
    assert_eq!(folder.json("report g.pgn"), results);
}

#[test]
fn other_rules_of_the_same_name_are_another_match() {
    let folder = Folder::new();
    folder.write("own.toml", OWN);
    folder.run(&format!("{MATCH} --games 2 --pgn a.pgn"));
    folder.write("own.toml", format!("{OWN}\nquiet_limit = 50"));
    folder.refuses(&format!("{MATCH} --pgn a.pgn --resume"), "other rules that are also named own");
    folder.run(&format!("{MATCH} --games 2 --pgn b.pgn"));
    let results = folder.json("report a.pgn b.pgn");
    assert_eq!([&results["games"], &results["pairings"][1]["games"]], [4, 2]);
}

#[test]
fn a_game_that_cannot_end_is_called_a_draw() {
    let folder = Folder::new();
    let board = "lines = ['a1 b1', 'a2 b2']\nstart = 'b1/w1 w'";
    folder.write("own.toml", format!("name = 'own'\n{board}\nrepetition = false\nquiet_limit = 0"));
    folder.write("book", "startpos");
    for (flag, turns) in [("", 200), ("--draw-after 7", 7)] {
        let results = folder.json(&format!("{MATCH} --games 1 --openings book {flag}"));
        assert_eq!(results["pairings"][0]["endings"], json!({ "adjudication": 1 }));
        assert_eq!(results["pairings"][0]["length"]["max"], turns);
    }
}

#[test]
fn openings_may_run_out() {
    let folder = Folder::new();
    folder.write("own.toml", "name = 'own'\nlines = ['a1 b1 c1']\nstart = 'wb1 w'");
    folder.refuses("openings --variant own.toml --count 2", "only 1 distinct");
    assert_eq!(folder.json(&format!("{MATCH} --games 4"))["repeats"], 2);
    folder.write("own.toml", "name = 'own'\nlines = ['a1 b1']\nstart = 'wb w'");
    folder.refuses(MATCH, "over at its start");
}
