//! `suite` and `bench --suite`.

use std::collections::HashSet;
use std::fs;

use alquerque_engine::{Position, Variant};

use super::client::without_tables;
use super::folder::Folder;

/// The least of a 5x5 position's images, with the side to move as White.
pub fn canonical(position: &Position) -> Vec<(u8, u8, bool)> {
    let image = |way: u8| {
        let men = position.setup().men.into_iter().map(|(point, side)| {
            let flipped = |line, bit| if way & bit == 0 { line } else { 4 - line };
            let (x, y) = (flipped(point.file(), 1), flipped(point.rank(), 2));
            let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
            (x, y, side == position.side_to_move())
        });
        let mut men: Vec<_> = men.collect();
        men.sort_unstable();
        men
    };
    (0..8).map(image).min().unwrap()
}

fn bench(folder: &Folder, suite: &[u8], flags: &[&str]) -> Result<String, String> {
    fs::write(folder.file("suite.tsv"), suite).unwrap();
    let mut command = without_tables();
    let output = command.args(["bench", "--suite"]).arg(folder.file("suite.tsv")).args(flags);
    let output = output.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_suite_has_distinct_critical_positions_and_their_exact_turns() {
    let folder = Folder::up_to(5);
    let make = |count, seed| {
        let flags = ["--variant", "forced", "--men", "4-5", "--count", count, "--seed", seed];
        folder.succeed(&[&["suite"], &flags[..]].concat())
    };
    let suite = make("40", "1");
    assert!(suite.starts_with(&make("3", "1")) && !suite.starts_with(&make("3", "2")));

    let (file, mut seen) = (folder.file("suite.tsv"), HashSet::new());
    fs::write(&file, &suite).unwrap();
    let probed =
        folder.succeed(&["probe", "--variant", "forced", "--file", file.to_str().unwrap()]);
    assert_eq!(suite, format!("# variant forced\n{probed}"));
    for line in probed.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let position = Position::from_fen(Variant::Forced, fields[0]).unwrap();
        let (turns, right) = (position.turns(), fields[2].split(' ').count());
        assert!(turns.len() >= 8.max(4 * right), "{line}");
        assert!(turns.iter().all(|turn| turn.jumped().is_empty()), "{line}");
        assert!((4..=5).contains(&position.setup().men.len()), "{line}");
        assert!(seen.insert(canonical(&position)), "{line}");
    }
    assert_eq!(seen.len(), 40);

    let tables = format!("TablePath={}", folder.path().display());
    let perfect = bench(&folder, suite.as_bytes(), &["--nodes", "1", "--option", &tables]).unwrap();
    assert!(perfect.contains("on 40 positions of forced") && perfect.contains(" 0 errors"));
    let blind = bench(&folder, suite.as_bytes(), &["--nodes", "1"]).unwrap();
    assert!(!blind.contains(" 0 errors"), "{blind}");
}

#[test]
fn errors_are_counted_at_each_limit() {
    // The second line calls a turn right that no search would choose.
    let suite = "\u{feff}# variant optional\t\t\r\n\r\n\"5/5/5/b4/w4 w\"\twin\tA1xA3\r\n\
        5/5/5/b4/w4 w\twin\ta1-b1 a1-b2\r\n";
    let flags = ["--nodes", "500,900", "--movetime", "30", "--depth", "3"];
    let output = bench(&Folder::empty(), suite.as_bytes(), &flags).unwrap();
    let rows = output.lines().skip(1).map(|row| row.split_whitespace().take(4).collect::<Vec<_>>());
    let limits = ["nodes=500", "nodes=900", "movetime=30", "depth=3"];
    assert_eq!(Vec::from_iter(rows), limits.map(|limit| [limit, "1", "errors", "50.0%"]));
}

#[test]
fn what_is_no_suite_is_refused_with_its_line() {
    let folder = Folder::up_to(3);
    for (suite, cause) in [
        (&b"# nothing"[..], "it holds no position"),
        (b"# variant forced\n", "line 1: this suite is for --variant forced"),
        (b"\n5/5/5/b4/w4 w\n", "line 2: write a position, its value and its right turns"),
        (b"5/5/5/b4/w4 w\twin\te1-e2", "line 1: \"e1-e2\" is illegal"),
        (b"5/5/5/5/w4 b\tloss\t", "line 1: the game is over"),
        (b"\x1f\x8b\x08\0", "not UTF-8 text"),
    ] {
        let error = bench(&folder, suite, &["--variant", "huffing"]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(folder.fail(&["suite", "--men", "3-6"]).contains("go up to 3 men"));
    assert!(
        Folder::up_to(1).fail(&["suite"]).contains("are too small: a game of huffing has from 2")
    );
    assert!(folder.fail(&["suite", "--variant", "felli"]).contains("has no felli tables"));
}
