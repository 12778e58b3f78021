//! Resuming and sharding.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, QUICK, signal, wait_until};

#[test]
fn a_file_is_never_overwritten() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --games 2 --pgn g.pgn"));
    folder.write("notes.txt", "buy milk");
    folder.write("other.pgn", "[White \"a\"] c2c3 1-0\n");
    for (file, rest, cause) in [
        ("g.pgn", "", "g.pgn exists"),
        ("g.pgn", "--resume --seed 2", "of another match"),
        ("g.pgn", "--resume --option Hash=2", "of another match"),
        ("g.pgn", "--resume --shard 1/2", "of shard 1/1, not 1/2"),
        ("g.pgn", "--resume --games 1", "can only grow"),
        ("notes.txt", "--resume", "no game of a match"),
        ("other.pgn", "--resume", "not played by a match"),
    ] {
        let before = folder.read(file);
        folder.refuses(&format!("{QUICK} --pgn {file} {rest}"), cause);
        assert_eq!(folder.read(file), before);
    }
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_match() {
    let folder = Folder::new();
    let command = format!("{QUICK} --games 4 --pgn g.pgn --resume");
    let whole = folder.json(&command);
    let text = folder.read("g.pgn");
    let second = text[1..].find("[Event").unwrap() + 1;
    for cut in (second - 9..second + 3).chain((5..text.len()).step_by(text.len() / 12)) {
        folder.write("g.pgn", &text[..cut]);
        assert!(folder.json("report g.pgn")["games"].as_u64().unwrap() < 4 || cut > text.len() - 3);
        assert_eq!(folder.json(&command), whole, "cut at {cut}");
        assert_eq!(folder.json("report g.pgn"), whole, "cut at {cut}");
    }
}

#[test]
fn a_killed_match_resumes_and_may_grow() {
    let folder = Folder::new();
    let endless = format!("{QUICK} --concurrency 2 --pgn g.pgn --resume --games 1000000");
    for (ending, games) in [("KILL", 3), ("INT", 6)] {
        let games = games + folder.tags("g.pgn", "Round").len();
        let mut command = folder.command(&endless);
        let mut runner = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("more games", || folder.tags("g.pgn", "Round").len() >= games);
        folder.refuses(&endless, "another match is writing");
        signal(runner.id(), ending);
        runner.wait().unwrap();
    }
    let results = folder.json("report g.pgn");
    assert_eq!((&results["duplicates"], &results["unfinished"]), (&json!(0), &json!(0)));
    assert_eq!(results["pairings"][0]["forfeits"], json!([{}, {}]));

    folder.run(&format!("{QUICK} --games 3 --pgn short.pgn"));
    let grown = folder.json(&format!("{QUICK} --games 6 --pgn short.pgn --resume"));
    assert_eq!(grown, folder.json(&format!("{QUICK} --games 6")));
}

#[test]
fn a_full_disk_leaves_whole_games_to_resume_from() {
    let folder = Folder::new();
    let command = format!("{QUICK} --games 20 --pgn g.pgn");
    let script = format!("trap '' XFSZ; ulimit -f 16; exec ./engine {command}");
    let output = folder.program("sh").args(["-c", &script]).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to g.pgn"));
    assert!(folder.read("g.pgn").ends_with("\n\n"));
    let resumed = folder.json(&format!("{command} --resume"));
    assert_eq!(resumed, folder.json(&format!("{QUICK} --games 20")));
}

#[test]
fn shards_merge_into_the_whole_match() {
    let folder = Folder::new();
    let engines = "--engine ./engine --limit nodes=500 --engine ./engine";
    let command = format!("{QUICK} --games 15 --sprt 0,1 {engines}");
    let whole = folder.json(&command);
    for shard in 1..=3 {
        folder.run(&format!("{command} --shard {shard}/3 --pgn {shard}.pgn --concurrency 2"));
    }
    assert_eq!(folder.json("report 3.pgn 1.pgn 2.pgn"), whole);

    let doubled = folder.json("report 1.pgn 2.pgn 3.pgn 2.pgn");
    assert_eq!((&doubled["pairings"], &doubled["duplicates"]), (&whole["pairings"], &json!(5)));
    let partial = folder.run("report 1.pgn");
    assert!(
        partial.contains("Missing: 5 games from shard 2/3")
            && partial.contains("4 games from shard 3/3")
    );
}

#[test]
fn resuming_warns_of_a_changed_program_and_keeps_its_name() {
    let folder = Folder::new();
    let script = |name| format!("./engine --log-file $1 | sed -u 's/^id name.*/id name {name}/'");
    let command = format!(
        "{QUICK} --engine 'sh bot.sh log' --engine './engine --log-file log' --pgn g.pgn --resume"
    );
    folder.write("bot.sh", script("bot 1"));
    folder.run(&format!("{command} --games 1"));
    assert!(!folder.messages(&format!("{command} --games 2")).contains("warning"));
    folder.write("bot.sh", script("bot 2"));
    let messages = folder.messages(&format!("{command} --games 3"));
    assert!(messages.contains("the program of \"bot 1\" has changed"), "{messages}");
    let results = folder.json("report g.pgn");
    assert_eq!((&results["games"], &results["changed_programs"]), (&json!(3), &json!(["bot 1"])));
}
