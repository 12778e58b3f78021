//! How engines are started, named and timed.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, QUICK, signal, wait_until};

#[test]
fn every_option_comes_before_the_first_isready() {
    let folder = Folder::new();
    let engines = "--engine ./engine --engine 'sh mock.sh illegal log'";
    folder.run(&format!("match --variant forced --depth 1 --games 2 {engines}"));
    let log = folder.read("log");
    let processes: Vec<_> = log.split("pid ").filter(|heard| heard.contains("isready")).collect();
    assert_eq!(processes.len(), 3, "{log}");
    for heard in processes {
        let (before, after) = heard.split_once("isready").unwrap();
        assert!(before.contains("Variant value forced") && before.contains("TablePath"), "{log}");
        assert!(!after.contains("setoption"), "{log}");
    }
}

#[test]
fn an_engine_may_be_slow_to_start() {
    let folder = Folder::new();
    folder.write("slow.sh", "[ -e warm ] || sleep 6; touch warm; exec sh mock.sh illegal");
    let results = folder.json("match --depth 1 --games 1 --engine 'sh slow.sh' --engine ./engine");
    assert_eq!(results["games"], 1);
}

#[test]
fn a_program_in_this_folder_needs_its_dot() {
    Folder::new().refuses("match --engine ./engine --engine engine", "write ./engine");
}

#[test]
fn namesakes_are_named_by_what_differs() {
    let folder = Folder::new();
    let settings = ["--option Level=2", "--option level=3 --limit depth=1", "", ""];
    let engines = settings.map(|settings| format!("--engine ./engine {settings}")).join(" ");
    let results = folder.json(&format!("{QUICK} --games 1 --gauntlet {engines}"));
    let own = concat!("alquerque-engine ", env!("CARGO_PKG_VERSION"));
    for (pairing, second) in ["level=3 depth=1", "nodes=50 #3", "nodes=50 #4"].iter().enumerate() {
        let names = json!([format!("{own} Level=2 nodes=50"), format!("{own} {second}")]);
        assert_eq!(results["pairings"][pairing]["players"], names);
    }
}

#[test]
fn a_forfeit_is_explained_on_the_console() {
    let folder = Folder::new();
    folder.write("book", "4b/5/5/5/w4 w");
    let engines = "--engine 'sh mock.sh illegal' --name a --engine ./engine --name b";
    let messages = folder.messages(&format!("match --openings book --games 1 {engines}"));
    for part in ["forfeit: game 1.1, a against b: White", "\"a1a1\" is illegal", "4b/5/5/5/w4 w"] {
        assert!(messages.contains(part), "{messages}");
    }
}

#[test]
fn a_pause_is_charged_to_no_one() {
    // It wins at once, when the test lets it.
    let script = r#"while read -r line; do case $line in
        ugi) echo ugiok ;;
        isready) echo readyok ;;
        go*) touch thinking; until [ -e answer ]; do sleep 0.01; done; echo bestmove a1a3 ;;
        quit) exit ;;
    esac; done"#;
    let pauses = ["STOP", "TSTP"].map(|pause| {
        let folder = Folder::new();
        folder.write("bot.sh", script);
        folder.write("book", "5/5/5/b4/w4 w");
        let engines = "--engine 'sh bot.sh' --engine ./engine";
        let mut command =
            folder.command(&format!("match --tc 3 --openings book --games 1 --pgn g {engines}"));
        let runner = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the engine thinks", || folder.path("thinking").exists());
        signal(runner.id(), pause);
        (folder, runner)
    });
    std::thread::sleep(std::time::Duration::from_millis(3500));
    for (folder, mut runner) in pauses {
        folder.write("answer", "");
        signal(runner.id(), "CONT");
        assert!(runner.wait().unwrap().success());
        assert_eq!(folder.tags("g", "Termination"), ["normal"]);
    }
}
