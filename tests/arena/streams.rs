//! Standard streams that are closed or full, and the inputs that every command shares.

use std::fs::File;
use std::io;
use std::process::Stdio;

use crate::support::{Folder, QUICK};

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

#[test]
fn no_command_needs_its_standard_error() {
    let folder = Folder::new();
    folder.write("book", "startpos\n");
    for (arguments, code) in [
        (&*format!("{QUICK} --openings book --games 4"), 0),
        ("tables build --variant forced --men 2 --dir .", 0),
        ("report absent.pgn", 1),
        ("nonsense", 2),
    ] {
        let run = folder.command(arguments).stderr(closed_pipe()).output().unwrap();
        assert_eq!(run.status.code(), Some(code), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_ends_printing_but_not_work() {
    let folder = Folder::new();
    for arguments in [
        "openings",
        "perft 1",
        "man",
        "--help",
        &format!("{QUICK} --games 2 --pgn g.pgn"),
        "train play --variant forced --nodes 30 --games 40 --out games",
        "train fit games --epochs 1 --out weights",
    ] {
        let run = folder.command(arguments).stdout(closed_pipe()).output().unwrap();
        assert!(run.status.success(), "{arguments}: {run:?}");
    }
    assert_eq!(folder.tags("g.pgn", "Round").len(), 2);
    assert!(folder.path("weights").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_a_failure() {
    let folder = Folder::new();
    for arguments in ["openings", "perft 1", "man", "--help", &format!("{QUICK} --games 2")] {
        let full = File::create("/dev/full").unwrap();
        let run = folder.command(arguments).stdout(full).output().unwrap();
        assert_eq!(run.status.code(), Some(1), "{arguments}");
    }
}

#[test]
fn a_position_may_be_given_by_its_turns() {
    let folder = Folder::new();
    let divide = |position: &str| folder.run(&format!("perft 3 --protocol {position}"));
    let expected = folder.feed("", "position startpos moves c2c3 c4c2\ngo perft 3\n");
    assert!(expected.contains("Nodes searched: "));
    for position in [
        "--moves c2c3 c4c2",
        "--fen startpos --moves '1. c2-c3 c4xc2'",
        "--fen 'bbbbb/bbbbb/bbwww/ww1ww/wwwww b' --moves c4c2",
        "--fen 'startpos moves c2c3' --moves c4c2",
    ] {
        assert_eq!(divide(position), expected, "{position}");
    }
    folder.refuses("diagram --moves c2c3 c2c3", "--moves: turn 2: \"c2c3\" is illegal");
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    let book = "StartPos\nstartpos moves c2c3\n";
    let results = folder.feed(&format!("{QUICK} --openings - --games 4 --pgn g.pgn"), book);
    assert_eq!(folder.read("g.pgn").matches("1. c2-c3 {book}").count(), 2);
    assert_eq!(folder.feed("report -", folder.read("g.pgn")), results);
    folder.refuses("report - -", "only one of the files can be -");
}
