//! Commands that arrive during a search.

use crate::engine::*;

#[test]
fn a_piped_script_runs_in_order() {
    let lines =
        run("go movetime 30;query fen;moves c2c3;go depth 2;query p1turn;nonsense;go perft 1");
    assert_eq!(outline(lines), "bestmove response bestmove response info c4c2: Nodes");
}

#[test]
fn a_script_longer_than_the_queue_loses_nothing() {
    let lines = without_info(run(&format!("go movetime 300{}", ";query p1turn".repeat(40_000))));
    assert!(lines[0].starts_with("bestmove"));
    assert_eq!(lines[1..], ["response true"; 40_000]);
}

#[test]
fn isready_overtakes_a_search_and_what_waits_for_it() {
    let mut engine = Engine::start();
    engine.send(&format!("go depth 2;{LONG_SEARCH};position startpos;query fen;isready"));
    assert!(!outline(engine.until("readyok")).contains("response"));
    engine.send("stop");
    assert!(outline(engine.finish()).ends_with("bestmove response"));
}

#[test]
fn isready_waits_for_memory_but_not_for_the_search_after_it() {
    let mut engine = Engine::start();
    engine.send(&format!("go movetime 50;setoption name Hash value 2;{LONG_SEARCH};isready"));
    assert_eq!(outline(engine.until("readyok")), "bestmove readyok");
}

#[test]
fn isready_follows_the_bestmove_of_a_stopped_search() {
    assert_eq!(outline(run(&format!("{LONG_SEARCH};stop;isready"))), "bestmove readyok");
}

#[test]
fn stop_ends_every_earlier_go_and_no_later_one() {
    let mut engine = Engine::start();
    engine.send(&format!("{LONG_SEARCH};{LONG_SEARCH};go infinite;stop;go depth 5"));
    (0..3).for_each(|_| drop(engine.until("bestmove")));
    let lines = engine.finish();
    assert_eq!(field(&lines[lines.len() - 2], "depth")[0], "5");
}

#[test]
fn an_unbounded_search_is_stopped_only_by_a_change_of_state() {
    for go in ["go infinite", "go ponder wtime 1", "go"] {
        let mut engine = Engine::start();
        engine.send(&format!("{go};query p1turn;nonsense;isready"));
        assert_eq!(outline(engine.until("readyok")), "response info readyok", "{go}");
        engine.send("moves c2c3;query p1turn");
        assert_eq!(outline(engine.until("response false")), "bestmove response", "{go}");
    }
}

#[test]
fn after_ponderhit_a_search_is_bounded() {
    let lines = run("go ponder depth 7;ponderhit;position startpos");
    assert_eq!(field(&lines[lines.len() - 2], "depth")[0], "7");
}

#[test]
fn quit_ends_a_search_while_the_input_is_open() {
    let mut engine = Engine::start();
    engine.send(&format!("{LONG_SEARCH};quit;isready"));
    assert_eq!(outline(engine.wait_for_exit()), "bestmove");
}

#[test]
fn perft_can_be_stopped() {
    assert_eq!(run("go perft 30;stop"), ["info string perft stopped"]);
}
