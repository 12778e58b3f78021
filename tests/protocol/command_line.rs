//! Help, logging, `perft` and the ways the command line fails.

use assert_cmd::Command;

use crate::engine::without_tables;

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

fn output(args: &[&str]) -> String {
    text(
        &Command::from_std(without_tables())
            .args(args)
            .assert()
            .success()
            .stderr("")
            .get_output()
            .stdout,
    )
}

#[test]
fn perft_ends_with_the_count_alone() {
    for (args, count) in [
        (&["perft", "0"][..], "1"),
        (&["perft", "4"], "736"),
        (&["perft", "10", "--variant", "Forced", "--threads", "2"], "70759"),
        (&["perft", "3", "--fen", "5/5/2b2/5/w4 w c3"], "111"),
        (&["perft", "3", "--fen", "5/5/5/5/w4 w"], "0"),
    ] {
        assert_eq!(output(args).lines().last(), Some(count), "{args:?}");
    }
}

#[test]
fn perft_divides_by_first_turn() {
    let output = output(&["perft", "4", "--divide"]);
    let (turns, counts): (Vec<_>, Vec<_>) =
        output.lines().filter_map(|l| l.split_once(": ")).unzip();
    assert_eq!(turns, ["b2-c3", "c2-c3", "d2-c3", "d3-c3"]);
    assert_eq!(counts.iter().map(|count| count.parse::<u64>().unwrap()).sum::<u64>(), 736);
}

#[test]
fn every_help_has_examples() {
    let help = output(&["--help"]);
    assert!(help.contains("Examples:"));
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"perft"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(output(&[command, "--help"]).contains("Example"), "{command}");
    }
}

#[test]
fn version_completions_and_manual_page_are_printed() {
    assert_eq!(
        output(&["--version"]).trim(),
        concat!("alquerque-engine ", env!("CARGO_PKG_VERSION"))
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(output(&["completions", shell]).contains("divide"), "{shell}");
    }
    assert!(output(&["man"]).contains(".TH alquerque-engine"));
}

#[test]
fn a_failure_exits_non_zero_and_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (args, cause) in [
        (&["nonsense"][..], "nonsense"),
        (&["perft", "65"], "65"),
        (&["perft", "1", "--variant", "chess"], "chess"),
        (&["perft", "1", "--threads", "0"], "--threads"),
        (&["perft", "1", "--fen", "5/5/5/5/5 w"], "the board is empty"),
        (&["--log-file", folder.path().to_str().unwrap()], "cannot open the log file"),
    ] {
        let failure = Command::from_std(without_tables()).args(args).assert().failure().stdout("");
        let message = text(&failure.get_output().stderr);
        let first_line = message.lines().next().unwrap();
        assert!(first_line.starts_with("error: ") && first_line.contains(cause), "{message}");
    }
}

#[test]
fn logs_stay_off_standard_output() {
    let serve = |args: &[&str]| {
        let run = Command::from_std(without_tables()).args(args).write_stdin("isready\n").assert();
        text(&run.success().stdout("readyok\n").get_output().stderr)
    };
    assert_eq!(serve(&[]), "");
    let log = serve(&["-vv"]);
    assert!(log.contains("< isready") && log.contains("> readyok"), "{log}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine.log");
    for runs in 1..=2 {
        assert_eq!(serve(&["--log-file", path.to_str().unwrap()]), "");
        assert_eq!(std::fs::read_to_string(&path).unwrap().matches("> readyok").count(), runs);
    }
}

/// A change that moves this number changes the search, and its commit gives the new one.
#[test]
fn bench_ends_with_the_signature() {
    let report = output(&["bench"]);
    let last: Vec<_> = report.lines().last().unwrap().split(' ').collect();
    let ["53661740", "nodes", speed, "nps"] = last[..] else { panic!("{report}") };
    assert!(speed.parse::<u64>().unwrap() > 0);
}
