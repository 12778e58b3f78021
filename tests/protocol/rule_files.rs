//! The option `VariantPath`.

use std::fs;

use crate::engine::{ERROR, Engine, START_FEN, run};

const DUEL: &str = "name = 'duel'\nstart = '4b/5/5/5/w4 w'\n";
const DUEL_FEN: &str = "response 4b/5/5/5/w4 w - 0 1";

fn load(file: &tempfile::NamedTempFile, bytes: impl AsRef<[u8]>) -> String {
    fs::write(file, bytes).unwrap();
    format!("setoption name VariantPath value {}", file.path().display())
}

fn new_file() -> tempfile::NamedTempFile {
    tempfile::NamedTempFile::with_prefix("my rules ").unwrap()
}

#[test]
fn a_loaded_name_is_accepted_and_greeted_with_however_the_file_was_saved() {
    let windows = format!("\u{feff}{}", DUEL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [DUEL.into(), windows.into_bytes(), utf16] {
        let (file, choose) = (new_file(), "setoption name Variant value Duel;query fen");
        let lines = run(&format!("{choose};{};query fen;{choose};ugi", load(&file, bytes)));
        assert!(lines[0].starts_with(ERROR), "{lines:?}");
        let start = format!("response {START_FEN}");
        assert_eq!(lines[1..4], [&start, &start, DUEL_FEN]);
        assert!(lines.iter().any(|line| line.ends_with(" var duel")), "{lines:?}");
    }
}

#[test]
fn a_file_loaded_again_replaces_the_rules_in_play_and_a_bad_one_does_not() {
    let (file, mut engine) = (new_file(), Engine::start());
    engine.send(&format!("{};setoption name Variant value duel;query fen", load(&file, DUEL)));
    assert_eq!(engine.line(), DUEL_FEN);

    engine.send(&format!("{};query fen", load(&file, format!("{DUEL}capture = 'often'"))));
    let error = engine.line();
    assert!(error.starts_with(ERROR) && error.contains("my rules") && error.contains("line 3"));
    assert_eq!(engine.line(), DUEL_FEN);

    engine.send(&format!("{};query fen", load(&file, DUEL.replace("w4", "ww3"))));
    assert_eq!(engine.line(), DUEL_FEN.replace("w4", "ww3"));
}

#[test]
fn a_path_that_is_no_rule_set_gets_one_error() {
    let file = new_file();
    let folder = file.path().parent().unwrap().display();
    for command in [
        load(&file, "#".repeat(1 << 20)),
        format!("setoption name VariantPath value {folder}"),
        format!("setoption name VariantPath value {folder}/absent.toml"),
    ] {
        let lines = run(&format!("{command};setoption name VariantPath value <empty>"));
        assert!(lines.len() == 1 && lines[0].starts_with(ERROR), "{lines:?}");
    }
}

#[test]
fn the_board_is_told_with_its_circles_and_with_names_that_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("round.toml");
    let rules = r#"name = "round"
        base = "pretwa"
        white = { name = 'a "point" \\' }"#;
    std::fs::write(&path, rules).unwrap();
    let script = format!(
        "setoption name VariantPath value {};setoption name Variant value round;query board",
        path.display()
    );
    let board = run(&script).remove(0);
    let head =
        r#"response white "a \"point\" \\\\" black "Black" point a1 0 0 point a2 -0.866 -0.5 "#;
    assert!(board.starts_with(head), "{board}");
    assert_eq!(
        [" point ", " line ", " circle 0 0 "].map(|word| board.matches(word).count()),
        [19, 3, 3]
    );
}
