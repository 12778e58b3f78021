use crate::{Sandbox, assert_has};

/// White could take both men at once, and steps away instead.
const MISSED_WIN: &str = "[White \"Ana\"]\r\n[FEN \"5/5/1b3/b4/w4 w\"]\r\n\r\n1. a1-b1 {hmm} *\r\n";

fn analyze(sandbox: &Sandbox, pgn: &str) -> String {
    sandbox.write("games.pgn", pgn);
    sandbox.run(&["analyze", "games.pgn", "--depth", "6"], "").replace('\n', " ")
}

#[test]
fn a_missed_win_is_marked_with_the_better_turn() {
    let annotated = analyze(&Sandbox::new(), &format!("\u{feff}{MISSED_WIN}"));
    assert_has(&annotated, "[White \"Ana\"]");
    assert_has(&annotated, "{#1} 1. a1-b1?? {#-");
    assert_has(&annotated, "; blunder, a1xa3xc3 was better; hmm} (1. a1xa3xc3 {#1})");
}

#[test]
fn every_game_is_annotated_and_can_be_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("first.pgn", &format!("{MISSED_WIN}\n1. c2-c3 c4xc2 *\n"));
    let once = sandbox.run(&["analyze", "first.pgn", "--movetime", "5"], "");
    let twice = analyze(&sandbox, &once);
    assert_eq!(twice.matches("[Annotator ").count(), 2);
    assert_has(&twice, "1... c4xc2");
}

#[test]
fn all_that_a_record_says_is_kept() {
    let pgn = r#"[White "Ann"] [Annotator "x"] [Annotator "y"]
        1. c2-c3! $14 ({Or} 1. b2-c3 (1. d2-c3)) 1-0 {Black resigned}"#;
    let annotated = Sandbox::new().run(&["analyze", "-", "--depth", "2"], pgn).replace('\n', " ");
    assert_has(&annotated, r#"[Annotator "x"] [Annotator "y"] [Analyzer "alquerque-engine "#);
    assert_has(&annotated, "1. c2-c3! $14 {");
    assert_has(&annotated, "; Black resigned} ({Or} 1. b2-c3) (1. d2-c3)");
    assert_eq!(annotated.matches("[Event ").count(), 1);
}

#[test]
fn scores_from_different_sources_are_labelled() {
    let pgn = "1. c2-c3 {+0.10/9 0.040s} c4xc2 {-1.07/13 0.040s} 2. c1xc3 {+0.25} *";
    let annotated = analyze(&Sandbox::new(), pgn);
    assert_has(&annotated, " for White; in play, for White: +0.10/9 0.040s}");
    assert_has(&annotated, " for White; in play, for Black: -1.07/13 0.040s}");
    assert_has(&annotated, "; earlier: +0.25}");
}

#[test]
fn a_position_may_be_reached_by_turns() {
    let arguments = ["analyze", "--fen", "startpos", "--moves", "c2c3", "--depth", "2"];
    assert_has(&Sandbox::new().run(&arguments, ""), "} 1... c4xc2");
}

#[test]
fn a_position_gets_its_best_line() {
    let arguments = ["analyze", "--fen", "5/5/1w3/w4/b4 b", "--depth", "4"];
    assert_has(&Sandbox::new().run(&arguments, ""), "{#-1} 1... a1xa3xc3 0-1");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.pgn", "");
    sandbox.write("illegal.pgn", "\n1. c2-c5 *");
    assert_has(&sandbox.refusal(&["analyze", "absent.pgn"]), "cannot open absent.pgn");
    assert_has(&sandbox.refusal(&["analyze", "empty.pgn"]), "empty.pgn holds no game");
    assert_has(&sandbox.refusal(&["analyze", "illegal.pgn"]), "illegal.pgn: line 2");
    assert_has(&sandbox.refusal(&["analyze", "--fen", "5/5/5/5/w4 b"]), "Black has no men");
}

#[test]
fn tables_give_the_exact_value_of_every_turn() {
    let sandbox = Sandbox::new();
    // Against a1-b2, Black's man on c3 jumps it.
    let pgn = "[Variant \"forced\"]\n[FEN \"5/5/2b2/5/w4 w\"]\n1. a1-b2 *";
    assert!(!analyze(&sandbox, pgn).contains("tables:"));
    sandbox.run(&["tables", "build", "--men", "3", "--variant", "forced"], "");
    let annotated = analyze(&sandbox, pgn);
    assert_has(&annotated, "tables: a1-a2 draw, a1-b1 draw, a1-b2 loss}");
    assert_has(&annotated, "{1/2} 1. a1-b2?? {");
}

#[test]
fn a_man_ahead_scores_about_one() {
    for variant in ["huffing", "forced"] {
        let fen = "bbbb1/5/5/5/wwwww w";
        let arguments = ["analyze", "--variant", variant, "--fen", fen, "--depth", "4"];
        let annotated = Sandbox::new().run(&arguments, "");
        let score: f64 = annotated.split(['{', '}']).nth(1).unwrap().parse().unwrap();
        assert!((0.6..1.6).contains(&score), "{annotated}");
    }
}

#[test]
fn a_slower_win_is_not_marked() {
    let pgn = "[Variant \"felli\"]\n[FEN \"w2/2b/1/1w1/1w1 w - 5 11\"]\n\nc2-c3 *";
    let annotated = Sandbox::new().run(&["analyze", "-", "--depth", "10"], pgn);
    assert_has(&annotated, "{#");
    assert_has(&annotated, "11. c2-c3 {");
}

#[test]
fn a_proof_that_lacks_the_turn_played_hides_no_error() {
    let (sandbox, fen) = (Sandbox::new(), "b4/5/1b1w1/w4/5 w");
    sandbox.write("own.toml", &format!("name = 'own'\nbase = 'forced'\nstart = '{fen}'"));
    sandbox.write("game.pgn", "[Variant \"own\"]\n1. a2-b2 *");
    let analyze =
        || sandbox.run(&["analyze", "game.pgn", "--variant", "own.toml", "--depth", "2"], "");
    assert_has(&analyze(), "1. a2-b2??");
    sandbox.run(&["solve", "--variant", "own.toml", "--men", "0"], "");
    assert_has(&analyze(), "{1-0} 1. a2-b2??");
}
