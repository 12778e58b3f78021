//! Matches with engines that do not behave.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, signal, wait_until};

#[test]
fn a_fault_loses_the_game_and_the_match_goes_on() {
    for (fault, limit, termination, reason) in [
        ("illegal", "depth=1", "illegal turn", "a1a1"),
        ("crash", "depth=1", "crash", "out of cheese"),
        ("lines", "depth=20", "output flood", "flooded"),
        ("endless", "depth=20", "output flood", "flooded"),
        ("hang", "tc=0.05", "time forfeit", "ran out of time"),
        ("hang", "movetime=1", "time forfeit", "ran out of time"),
    ] {
        let folder = Folder::new();
        let engines = format!("--engine ./engine --engine 'sh mock.sh {fault}' --limit {limit}");
        let results = folder.json(&format!("match --depth 5 --games 2 --pgn g.pgn {engines}"));
        assert_eq!(results["pairings"][0]["forfeits"], json!([{}, { termination: 2 }]), "{fault}");
        assert_eq!(folder.tags("g.pgn", "Result"), ["1-0", "0-1"]);
        assert!(folder.tags("g.pgn", "Reason")[1].contains(reason), "{fault}");
    }
}

#[test]
fn a_depth_limit_has_a_time_out_too() {
    let folder = Folder::new();
    let engines = "--engine 'sh mock.sh hang' --engine 'sh mock.sh hang'";
    folder.run(&format!("match --depth 1 --margin 50 --games 2 --pgn g.pgn {engines}"));
    assert_eq!(folder.tags("g.pgn", "Termination"), ["hang"; 2]);
}

#[test]
fn an_unfit_engine_stops_the_match_before_it_begins() {
    let folder = Folder::new();
    for (rest, cause) in [
        ("--engine ./absent", "\"./absent\" cannot be started"),
        ("--engine false", "\"false\" exited"),
        ("--engine yes", "\"yes\" flooded"),
        ("--engine 'sh mock.sh illegal' --variant codecup", "does not offer the rule set codecup"),
        ("--engine 'sh mock.sh illegal' --option Hash=1", "has no option \"Hash\""),
        ("--engine ./engine --option Threads=0", "takes a whole number from 1"),
        ("--name a --engine ./engine --name a", "two engines are named \"a\""),
        ("--engine ./engine --engine ./engine --sprt 0,5", "compares two engines"),
        ("--engine ./engine --tc 1 --depth 1", "cannot be used with"),
        ("", "twice or more"),
    ] {
        folder.refuses(&format!("match --pgn g.pgn --engine ./engine {rest}"), cause);
        assert!(!folder.path("g.pgn").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_engine_outlives_the_match_however_it_ends() {
    let is_alive = |pid| {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status"));
        status.is_ok_and(|status| !status.contains("State:\tZ"))
    };
    for ending in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let engines = "--engine 'sh mock.sh hang log' --engine 'sh mock.sh hang log'";
        let mut command = folder.command(&format!("match --tc 600 --pgn g.pgn {engines}"));
        let mut runner = command.stderr(Stdio::null()).spawn().unwrap();
        wait_until("an engine thinks", || folder.read("log").contains("thinking"));
        let log = folder.read("log");
        let pids: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("pid ")).collect();
        assert_eq!(pids.iter().filter(|&&pid| is_alive(pid.to_owned())).count(), 3);

        signal(runner.id(), ending);
        assert!(!runner.wait().unwrap().success());
        wait_until("the engines are gone", || !pids.iter().any(|&pid| is_alive(pid.to_owned())));
        assert_eq!(folder.read("g.pgn"), "", "a game that was broken off is no loss");
    }
}
