use super::client::{ERROR, Engine, best_move, field, run, without_info, without_tables};
use super::folder::Folder;

const NEWS: &str = "info string tables: ";
const SLOW_WIN: &str = "position fen 5/w4/1b3/w4/5 w";

fn table_path(folder: &Folder) -> String {
    format!("setoption name TablePath value {}", folder.path().display())
}

fn has_table_hits(lines: &[String]) -> bool {
    lines.iter().any(|line| !field(line, "tbhits").is_empty())
}

#[test]
fn tables_are_announced_once_and_used_until_turned_off() {
    let (folder, mut engine) = (Folder::up_to(3), Engine::start());
    engine.send(&format!("{};isready;isready", table_path(&folder)));
    let found = format!("{NEWS}huffing to 3 men in {:?}", folder.path());
    assert_eq!([(); 3].map(|()| engine.line()), [&found, "readyok", "readyok"]);
    engine.send(&format!("{SLOW_WIN};go depth 2"));
    let lines = engine.until("bestmove");
    assert!(has_table_hits(&lines));
    let score: i32 = field(&lines[0], "cp")[0].parse().unwrap();
    assert!((19_000..=21_000).contains(&score), "{lines:?}");
    engine.send("setoption name TablePath value <empty>;go depth 2");
    assert!(!has_table_hits(&engine.until("bestmove")));
}

#[test]
fn a_folder_that_does_not_exist_is_refused_and_the_old_one_stays() {
    let folder = Folder::up_to(3);
    let lines = run(&format!("{0};{0}/absent;{SLOW_WIN};go depth 2", table_path(&folder)));
    assert!(lines[0].starts_with(ERROR) && has_table_hits(&lines), "{lines:?}");
}

#[test]
fn values_are_answered_during_a_search_too() {
    let (folder, mut engine) = (Folder::up_to(2), Engine::start());
    // Only the captures lead into the tables.
    engine.send(&format!("{};position fen 5/5/1b3/b4/w4 w;query values", table_path(&folder)));
    let idle = engine.until("response").pop().unwrap();
    assert_eq!(idle, "response a1a3 loss a1a3c3 win a1b1 unknown a1b2 unknown");
    engine.send("go infinite");
    engine.until("info depth");
    engine.send("query values");
    assert_eq!(without_info(engine.until("response")), [idle]);
    engine.send("stop");
    assert_eq!(engine.until("bestmove").pop().unwrap(), "bestmove a1a3c3");
}

#[test]
fn a_bad_file_is_reported_once_and_play_goes_on() {
    let cut: fn(&mut Vec<u8>) = |bytes| bytes.truncate(100);
    for damage in [cut, |bytes| *bytes.last_mut().unwrap() ^= 1] {
        let folder = Folder::up_to(3);
        folder.edit("huffing-02.values", damage);
        let search = "position fen b4/5/5/5/4w w;go depth 3";
        let lines = run(&format!("{};{search};{search}", table_path(&folder)));
        let notice = format!("{NEWS}going without {}", folder.file("huffing-02.values").display());
        assert_eq!(lines.iter().filter(|line| line.starts_with(&notice)).count(), 1, "{lines:?}");
        best_move(&lines);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_engine_reads_the_cache_folder_and_bench_does_not() {
    let (cache, tables) = (Folder::empty(), Folder::up_to(5));
    std::fs::rename(tables.path(), cache.file("alquerque-engine")).unwrap();
    let output = |cache: &Folder, arguments: &[&str], input: &str| {
        let mut command = assert_cmd::Command::from_std(without_tables());
        command.env("XDG_CACHE_HOME", cache.path()).args(arguments).write_stdin(input);
        String::from_utf8(command.unwrap().stdout).unwrap()
    };
    assert!(output(&cache, &[], "isready\n").starts_with(NEWS));
    let signature = |cache| {
        let report = output(cache, &["bench", "--variant", "forced", "--depth", "12"], "");
        report.lines().last().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap()
    };
    let empty = Folder::empty();
    assert_eq!(signature(&cache), signature(&empty));
}
