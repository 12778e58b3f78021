//! Matches between engines that behave.

use serde_json::{Value, json};

use crate::support::{Folder, QUICK};

#[test]
fn each_opening_is_played_with_both_colours() {
    for variant in ["huffing", "forced", "forward", "codecup"] {
        let folder = Folder::new();
        let settings = format!("--variant {variant} --seed 5");
        let results = folder.json(&format!("match {settings} --depth 1 --games 5 --pgn g.pgn"));
        let book = folder.run(&format!("openings {settings} --count 3"));
        let twice: Vec<_> = book.lines().flat_map(|fen| [fen, fen]).take(5).collect();
        assert_eq!(folder.tags("g.pgn", "FEN"), twice);
        assert_eq!(folder.tags("g.pgn", "Termination"), ["normal"; 5]);
        let (white, black) = (folder.tags("g.pgn", "White"), folder.tags("g.pgn", "Black"));
        assert!(white[0] != black[0] && white[0] == black[1] && white[1] == black[0]);
        assert_eq!(results, folder.json("report g.pgn"));
    }
}

/// Changing these splits every stored match that has generated openings: raise `MatchFormat`.
#[test]
fn a_seed_gives_the_same_openings_in_every_version() {
    let folder = Folder::new();
    let last = |variant| {
        let book = folder.run(&format!("openings --variant {variant} --count 200"));
        book.lines().last().unwrap().to_owned()
    };
    assert_eq!(
        ["huffing", "forward", "codecup"].map(last),
        [
            "bbbbb/b4/1w3/www2/ww1wb w - 2 8",
            "bb2b/bb2b/4b/w2ww/1wwww w b1-a1 0 8",
            "bbbbbbb/bb1bbbb/bb1b2b/b2ww2/1www1ww/wwww2w/wwwwwww w g5-f5 1 7"
        ]
    );
}

#[test]
fn a_book_may_mix_fens_and_turns() {
    let folder = Folder::new();
    folder.write("book.txt", "\u{feff}# two\r\n1. C2-C3 c4c2\r\n4b/5/5/5/ww3 b\r\n");
    folder.run(&format!("{QUICK} --openings book.txt --games 6 --pgn g.pgn"));
    assert_eq!(folder.read("g.pgn").matches("1. c2-c3 {book} 1... c4xc2 {book} 2. ").count(), 4);
    assert_eq!(folder.tags("g.pgn", "FEN")[2], "4b/5/5/5/ww3 b - 0 1");
    folder.refuses("match --variant codecup --openings book.txt", "book.txt: line 2: ");
}

#[test]
fn round_robins_and_gauntlets_pair_whom_they_should() {
    let folder = Folder::new();
    let players = |flag| {
        let engines = ["a", "b", "c"].map(|name| format!("--engine ./engine --name {name}"));
        let results =
            folder.json(&format!("{QUICK} --games 2 --concurrency 3 {} {flag}", engines.join(" ")));
        let pairings = results["pairings"].as_array().unwrap().iter();
        pairings.map(|pairing| pairing["players"].clone()).collect::<Value>()
    };
    assert_eq!(players(""), json!([["a", "b"], ["a", "c"], ["b", "c"]]));
    assert_eq!(players("--gauntlet"), json!([["a", "b"], ["a", "c"]]));
}

#[test]
fn a_uci_engine_plays_on_its_own_clock() {
    let folder = Folder::new();
    // It never hears `ugi`, and thinks briefly whatever it is told.
    let filter = r#"while read -r line; do
        echo "$line" >>heard
        case $line in ugi) ;; go*) echo go depth 1 ;; quit) break ;; *) echo "$line" ;; esac
    done | ./engine"#;
    folder.write("uci.sh", filter);
    folder.run(&format!(
        "{QUICK} --games 2 --pgn g.pgn --engine 'sh uci.sh' --limit tc=600+2.5 --engine ./engine"
    ));
    let heard = folder.read("heard");
    assert!(
        heard.contains("ucinewgame\n")
            && heard.contains("go wtime 600000 btime 600000 winc 2500 binc 2500\n")
    );
    assert_eq!(folder.tags("g.pgn", "WhiteLimit"), ["tc=600+2.5", "nodes=50"]);
    assert_eq!(folder.tags("g.pgn", "Termination"), ["normal"; 2]);
}

#[test]
fn tables_are_off_unless_asked_for() {
    let folder = Folder::new();
    let engines = "--engine 'sh mock.sh illegal a' --engine 'sh mock.sh illegal b' --option 'tablepath=/my tables'";
    folder.run(&format!("match --depth 1 --games 1 --pgn g.pgn {engines}"));
    assert!(folder.read("a").contains("setoption name TablePath value <empty>\n"));
    assert!(
        folder.read("b").contains("TablePath value /my tables\n")
            && !folder.read("b").contains("<empty>")
    );
    assert_eq!(folder.tags("g.pgn", "WhiteOptions"), ["TablePath=<empty>"]);
    assert_eq!(folder.tags("g.pgn", "BlackOptions"), ["tablepath=/my tables"]);
}

#[test]
fn a_name_stays_text() {
    let folder = Folder::new();
    let name = "é\"] {\\\n[Result \"0-1\"]";
    let engines = format!("--engine ./engine --name '{name}' --engine ./engine");
    let results = folder.json(&format!("{QUICK} --games 2 --pgn g.pgn {engines}"));
    assert_eq!(results["pairings"][0]["players"][0], name.replace('\n', " "));
    assert_eq!(results, folder.json("report g.pgn"));
}

#[test]
fn an_sprt_stops_on_its_verdict_and_stays_stopped() {
    let folder = Folder::new();
    let (strong, weak) = ("--engine ./engine", "--engine 'sh mock.sh illegal'");
    for (engines, verdict) in [([strong, weak], "H1"), ([weak, strong], "H0")] {
        let command = format!(
            "match --depth 1 --sprt -100,100 --pgn {verdict}.pgn --resume {}",
            engines.join(" ")
        );
        let results = folder.json(&command);
        // Each pair adds ln(0.64 / 0.36) to the ratio, and the sixth takes it past ln 19.
        assert_eq!((&results["games"], &results["missing"]), (&json!(12), &json!([])));
        assert_eq!(results["pairings"][0]["sprt"]["verdict"], verdict);
        assert_eq!(results, folder.json(&command));
    }
}

#[test]
fn a_book_that_repeats_itself_gets_warnings() {
    let folder = Folder::new();
    let fens = ["4b/5/5/5/ww3 b", "4b/5/5/5/ww3 b - 0 9", "4b/5/5/w4/1w3 w moves a2a1"];
    folder.write("book", fens.join("\n"));
    let engines = "--engine ./engine --engine 'sh mock.sh illegal'";
    let command = "match --depth 1 --openings book --games 6 --sprt 0,5 --pgn g.pgn";
    let messages = folder.messages(&format!("{command} {engines}"));
    assert!(messages.contains("2 of the book's 3 openings repeat"), "{messages}");
    assert_eq!(folder.json("report g.pgn")["repeats"], 4);
    assert!(folder.run("report g.pgn").contains("Repeats: 4 games"));
}

#[test]
fn a_game_played_again_is_no_new_evidence() {
    let folder = Folder::new();
    folder.write("book", "c2c3\nb2c3");
    let engines = "--engine ./engine --engine 'sh mock.sh illegal'";
    let command =
        format!("match --depth 1 --openings book --sprt -100,100 {engines} --pgn g.pgn --resume");
    let evidence = |results: &Value| {
        ["pentanomial", "elo_interval", "los", "sprt"]
            .map(|name| results["pairings"][0][name].clone())
    };
    let once = folder.json(&format!("{command} --games 4"));
    let often = folder.json(&format!("{command} --games 20 --concurrency 2"));
    assert_eq!([&often["games"], &often["repeats"]], [20, 16]);
    assert_eq!(evidence(&often), evidence(&once));
    assert_eq!(folder.json("report g.pgn"), often);
}
