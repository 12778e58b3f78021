//! Faults that users have reported in other engines.

use std::io::Write;

use crate::engine::*;

const THERE_AND_BACK: &str = " a1b1 e5d5 b1a1 d5e5";

#[test]
fn a_closed_input_ends_the_engine() {
    assert_eq!(Engine::start().finish(), [""; 0]);
    for script in ["go infinite", "go ponder wtime 1000", "go"] {
        assert_eq!(outline(run(script)), "bestmove", "{script}");
    }
}

#[test]
fn a_closed_output_ends_the_engine() {
    for script in ["ugi", "go infinite", "go depth 1", LONG_SEARCH] {
        let mut process = spawn();
        drop(process.stdout.take());
        let mut input = process.stdin.take().unwrap();
        // A process that another test is just starting can hold the pipe open for a moment.
        for _ in 0..2000 {
            if writeln!(input, "stop\n{script}").is_err() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        assert!(exit_status(&mut process).success(), "{script}");
    }
}

#[test]
fn zero_and_negative_limits_give_a_legal_turn() {
    let mut engine = Engine::start();
    for limits in [
        "wtime 0",
        "wtime 1000 btime -170",
        "wtime -5 movestogo -5",
        "p1time -99999999999999999999999 p1inc -1",
        "btime 100",
        "movetime 1",
        "movetime 0",
        "depth 0",
        "depth -1",
        "nodes 1",
        "nodes 0",
        "mate 0",
    ] {
        engine.send(&format!("go {limits}"));
        let lines = engine.until("bestmove");
        assert!(FIRST_TURNS.contains(&best_move(&lines)), "{limits}");
        assert!(field(&lines[lines.len() - 2], "pv").len() >= 2, "{limits}");
        assert_eq!(outline(lines), "bestmove", "{limits}");
    }
}

#[test]
fn huge_limits_do_not_overflow() {
    let names = ["depth", "mate", "movetime", "wtime", "winc", "movestogo"];
    let limits = names.map(|name| format!("{name} 99999999999999999999999")).join(" ");
    assert_eq!(outline(run(&format!("go nodes 5000 {limits}"))), "bestmove");
}

#[test]
fn a_ponderhit_in_the_same_write_starts_the_clock() {
    let mut engine = Engine::start();
    engine.send("go ponder wtime 99;ponderhit");
    assert!(FIRST_TURNS.contains(&best_move(&engine.until("bestmove"))));
    // This time the `go ponder` is still waiting when the hit comes.
    engine.send("go movetime 50;go ponder wtime 99;ponderhit");
    engine.until("bestmove");
    assert!(FIRST_TURNS.contains(&best_move(&engine.until("bestmove"))));
}

#[test]
fn each_go_gets_one_bestmove() {
    let lines = run("go ponder;stop;position startpos moves c2c3;go depth 1");
    assert_eq!(best_move(&lines), "c4c2");
    assert_eq!(outline(lines), "bestmove bestmove");
}

#[test]
fn an_infinite_search_answers_only_after_stop() {
    for setup in ["stop", "position fen 5/5/5/b4/w4 w", "position fen 5/5/5/5/w4 b"] {
        let mut engine = Engine::start();
        engine.send(&format!("{setup};go infinite"));
        engine.until("info depth");
        std::thread::sleep(std::time::Duration::from_millis(100));
        engine.send("isready");
        assert_eq!(outline(engine.until("readyok")), "readyok", "{setup}");
        engine.send("stop");
        engine.until("bestmove");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_infinite_search_sleeps_once_nothing_is_left() {
    for fen in ["5/5/5/b4/w4 w", "5/5/5/5/w4 b"] {
        let mut engine = Engine::start();
        engine.send(&format!("setoption name Threads value 2;position fen {fen};go infinite"));
        engine.until("info depth");
        let processor_time = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", engine.process.id()));
            stat.unwrap().split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ")
        };
        let falls_asleep = (0..100).any(|_| {
            let before = processor_time();
            std::thread::sleep(std::time::Duration::from_millis(200));
            processor_time() == before
        });
        assert!(falls_asleep, "{fen}");
    }
}

#[test]
fn an_illegal_search_move_is_reported_and_the_legal_one_searched() {
    let mut engine = Engine::start();
    engine.send("go searchmoves a1e5 c2c3");
    let lines = engine.until("bestmove");
    assert!(lines[0].starts_with(ERROR) && lines[0].contains("a1e5"));
    assert_eq!(best_move(&lines), "c2c3");
}

#[test]
fn a_game_of_thousands_of_turns_is_read_whole() {
    let turns = THERE_AND_BACK.repeat(50_000);
    let lines = run(&format!(
        "setoption name DrawRules value false;position fen 4b/5/5/5/w4 w moves{turns};\
         query fen;go depth 3"
    ));
    assert_eq!(lines[0], "response 4b/5/5/5/w4 w - 200000 100001");
    assert!(best_move(&lines).starts_with("a1"));
}

#[test]
fn a_line_of_one_mebibyte_is_the_longest() {
    for ending in ["\n", "\r\n"] {
        let mut engine = Engine::start();
        for excess in 0..4 {
            let padding = " ".repeat((1 << 20) - "isready".len() + excess);
            engine.send_bytes(format!("{padding}isready{ending}").as_bytes());
        }
        let too_long = format!("{ERROR}the line is longer than 1 MiB");
        assert_eq!(engine.finish(), ["readyok", &too_long, &too_long, &too_long]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_huge_line_is_not_held_in_memory() {
    let mut engine = Engine::start();
    let mebibyte = vec![b'a'; 1 << 20];
    (0..200).for_each(|_| engine.send_bytes(&mebibyte));
    engine.send(";isready");
    assert_eq!(outline(engine.until("readyok")), "info readyok");
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.process.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<u64>().unwrap() < 100_000, "{peak} kB");
}

#[test]
fn a_bad_position_gets_its_cause_and_changes_nothing() {
    for (position, cause) in [
        (&b"fen 5/5/5/5/5 w"[..], "the board is empty"),
        (b"fen 4b/5/4/5/w4 w", "rank 3 has 4 points"),
        (b"fen 4b/5/5/5/w4 w c3", "the mark on c3 is on an empty point"),
        (b"fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "5 ranks, not 8"),
        (b"fen \xff\xfe", "not UTF-8"),
        (b"startpos c2c3", "write position startpos"),
        (b"", "write position startpos"),
    ] {
        let mut engine = Engine::start();
        engine.send_bytes(&[b"position ", position, b"\nquery fen\ngo depth 1\n"].concat());
        let lines = engine.finish();
        assert!(lines[0].starts_with(ERROR) && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines[1], format!("response {START_FEN}"));
        assert_eq!(lines[2..], [&lines[0], "bestmove (none)"]);
    }
}

#[test]
fn hash_or_threads_far_past_the_machine_leave_the_old_value() {
    // The fill of the table shows its size, and a second thread would change the counts.
    let search = |options: &str| {
        let lines = run(&format!("setoption name Hash value 1;{options};go nodes 50000"));
        let last = &lines[lines.len() - 2];
        (field(last, "nodes")[0].to_owned(), field(last, "hashfull").join(" "), lines)
    };
    let (nodes, rest, _) = search("");
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let four_times_the_memory = (4 * (system.total_memory() >> 20)).to_string();
    for (name, value) in [
        ("Hash", four_times_the_memory.as_str()),
        ("Hash", "99999999999999999999"),
        ("Threads", "100000"),
        ("Threads", "0"),
    ] {
        let after = search(&format!("setoption name {name} value {value}"));
        assert!(after.2[0].starts_with(&format!("{ERROR}{name}")), "{:?}", after.2);
        assert_eq!((&after.0, &after.1), (&nodes, &rest));
    }
}

#[test]
fn untidy_input_is_read_like_clean_input() {
    let clean = "ugi\nsetoption name Clear Hash\nsetoption name Variant value forced\n\
                 position fen 4b/5/5/5/w4 w - 0 1 moves a1a2\n\
                 query fen\nd\ngo perft 2\nquery next e5";
    let output = |input: &str| {
        let mut engine = Engine::start();
        engine.send_bytes(input.as_bytes());
        engine.finish()
    };
    let expected = output(clean);
    assert!(!expected.iter().any(|line| line.starts_with(ERROR)));
    for untidy in [
        format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n")),
        clean.replace(' ', "\t"),
        clean.replace(' ', "  ").replace('\n', " \n\n \t\n "),
    ] {
        assert_eq!(output(&untidy), expected, "{untidy:?}");
    }
}
