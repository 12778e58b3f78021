//! What each command and option does, beyond the manual's examples.

use crate::engine::*;

fn last_score(script: &str) -> String {
    let lines = run(script);
    field(&lines[lines.len() - 2], "score")[..2].join(" ")
}

#[test]
fn mate_counts_plies_under_ugi_and_moves_under_uci() {
    let win = "setoption name Variant value forced;position fen b4/5/w1w2/5/5 w";
    for (greeting, winner, loser) in [("ugi", 5, -4), ("uci", 3, -2)] {
        let score = last_score(&format!("{greeting};{win};go mate {winner}"));
        assert_eq!(score, format!("mate {winner}"));
        let score = last_score(&format!("{greeting};{win} moves c3b3;go depth 12"));
        assert_eq!(score, format!("mate {loser}"));
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_turn() {
    for (fen, score, result) in [
        ("5/5/5/5/b4 w", "mate 0", "p2win"),
        ("5/5/5/5/w4 w", "mate 1", "p1win"),
        ("4b/5/5/5/w4 w - 100", "cp 0", "draw"),
    ] {
        let script = format!("position fen {fen};query result;query moves;query next;go depth 3");
        let lines = run(&script);
        assert_eq!(lines[..3], [&format!("response {result}"), "response", "response incomplete"]);
        assert_eq!(best_move(&lines), "(none)");
        assert_eq!(last_score(&script), score);
    }
}

#[test]
fn draw_rules_apply_to_the_game_that_stands_and_to_later_ones() {
    let drawn = "position fen 4b/5/5/5/w4 w - 100";
    let lines = run(&format!(
        "{drawn};query result;setoption name drawrules value FALSE;query result;\
         {drawn};query result"
    ));
    assert_eq!(lines, ["response draw", "response none", "response none"]);
}

#[test]
fn the_variant_has_two_names_and_resets_the_position() {
    let lines = run("moves c2c3;setoption name uci_variant value CodeCup;query fen;\
                     setoption name VARIANT value forward;query fen");
    assert_eq!(
        lines[0],
        "response bbbbbbb/bbbbbbb/bbbbbbb/bbb1www/wwwwwww/wwwwwww/wwwwwww w - 0 1"
    );
    assert_eq!(lines[1], format!("response {START_FEN}"));
}

#[test]
fn the_word_moves_may_recur_or_stand_alone() {
    let fen = |position| run(&format!("{position};query fen"));
    assert_eq!(fen("position startpos moves c2c3 moves c4c2"), fen("moves c2c3 c4c2"));
    assert_eq!(fen("position startpos moves;moves"), [format!("response {START_FEN}")]);
}

#[test]
fn a_bad_command_gets_one_error_and_changes_nothing() {
    for command in [
        "nonsense",
        "query",
        "query fen please",
        "query next ?",
        "query turn",
        "query turn c2d3",
        "query board now",
        "moves c2c3 c4c2 e5e4",
        "setoption",
        "setoption name ownbook value false",
        "setoption name Variant value chess",
        "setoption name Ponder value maybe",
        "setoption name MultiPV",
    ] {
        let lines = run(&format!("{command};query fen"));
        assert!(lines[0].starts_with(ERROR), "{command}: {lines:?}");
        assert_eq!(lines[1..], [format!("response {START_FEN}")]);
    }
}

#[test]
fn a_bad_go_still_gets_its_bestmove() {
    let mut engine = Engine::start();
    for go in [
        &b"go depth"[..],
        b"go depth x",
        b"go fast",
        b"go perft 65",
        b"go movetime depth 2",
        b"go \xff",
    ] {
        engine.send_bytes(&[go, b"\n"].concat());
        assert_eq!(outline(engine.until("bestmove")), "info bestmove", "{}", go.escape_ascii());
    }
}

#[test]
fn no_turn_is_given_for_a_game_that_the_client_did_not_mean() {
    for script in [
        "position fen;go depth 1",
        "position fen;go depth 1;uginewgame;moves c2c3;go",
        "position fen;go perft 1",
        "position fen;go infinite;stop",
        "Position startpos moves c2c3;go depth 1",
        "moves c2c3 e5e4;moves;go depth 1",
        "setoption name UCI_Variant value chess;position startpos;go depth 1",
        "go depth 1 searchmoves a1e5",
        "go searchmoves depth 1",
    ] {
        let lines = run(script);
        assert!(lines[0].starts_with(ERROR), "{script}: {lines:?}");
        assert_eq!(lines[lines.len() - 2..], [&lines[0], "bestmove (none)"], "{script}");
    }
    let mut engine = Engine::start();
    engine.send_bytes(b"moves \xff\ngo depth 1\n");
    assert_eq!(engine.finish()[2], "bestmove (none)");
}

#[test]
fn a_refusal_ends_when_the_client_has_put_it_right() {
    for script in [
        "position fen;position startpos moves c2c3",
        "moves c2c5;moves c2c3",
        "moves c2c5;position startpos moves c2c3",
        "position fen;setoption name Variant value forced;moves c2c3",
        "setoption name Variant value force;setoption name Variant value forced;moves c2c3",
    ] {
        let lines = run(&format!("{script};go depth 1 searchmoves c4c2"));
        assert_eq!(best_move(&lines), "c4c2", "{script}");
        assert_eq!(outline(lines), "info bestmove", "{script}");
    }
}

#[test]
fn the_ponder_turn_is_named_only_while_ponder_is_on() {
    let lines = without_info(run("go depth 3;setoption name Ponder value true;go depth 3"));
    assert_eq!(lines.iter().map(|line| line.split(' ').count()).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn multi_pv_reports_that_many_turns() {
    let lines = run("setoption name MultiPV value 3;go depth 4");
    let last = &lines[lines.len() - 4..lines.len() - 1];
    assert_eq!(last.iter().map(|line| field(line, "multipv")[0]).collect::<String>(), "123");
}

#[test]
fn a_new_game_or_a_cleared_hash_repeats_the_first_search() {
    let mut engine = Engine::start();
    let mut nodes = |command: &str| {
        engine.send(&format!("{command};go depth 8"));
        let lines = engine.until("bestmove");
        field(&lines[lines.len() - 2], "nodes")[0].to_owned()
    };
    let fresh = nodes("");
    assert_ne!(nodes(""), fresh);
    for command in ["uginewgame", "ucinewgame", "setoption name clear hash value true"] {
        assert_eq!(nodes(command), fresh, "{command}");
    }
}

#[test]
fn a_client_without_rules_can_play_a_whole_game() {
    for variant in ["huffing", "forced", "forward", "codecup"] {
        let mut engine = Engine::start();
        engine.send(&format!("setoption name Variant value {variant}"));
        loop {
            engine.send("query gameover;query moves;go nodes 500");
            let lines = engine.until("bestmove");
            let turn = best_move(&lines);
            assert_eq!(lines[0] == "response true", turn == "(none)");
            if turn == "(none)" {
                break;
            }
            assert!(field(&lines[1], "response").contains(&turn), "{lines:?}");
            engine.send(&format!("moves {turn}"));
        }
    }
}

#[test]
fn tuning_changes_the_search_until_it_is_emptied() {
    let nodes = |options: &str| {
        let lines = run(&format!("{options};go depth 9"));
        (field(&lines[lines.len() - 2], "nodes")[0].to_owned(), lines[0].clone())
    };
    let (usual, set) = (nodes("").0, "setoption name Tuning value");
    assert_ne!(nodes(&format!("{set} reduction_scale=0 probcut_depth=0")).0, usual);
    assert_eq!(nodes(&format!("{set} material_only=1;{set} <empty>")).0, usual);
    for bad in ["reduction_scale=101", "reduction_scale=0 optimism=1", "reduction_scale"] {
        let (count, error) = nodes(&format!("{set} {bad}"));
        assert!(count == usual && error.contains("error: Tuning takes words NAME=N"), "{error}");
    }
}
