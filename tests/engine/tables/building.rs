use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::client::exit_status;
use super::folder::{Folder, MOST_MEN};

const BUILD: [&str; 5] = ["build", "--men", "4", "--variant", "forced"];

/// The recorded rows for this many men or fewer.
fn recorded_counts(most_men: usize) -> Vec<&'static str> {
    let men = |row: &str| -> usize {
        row.split('\t').skip(1).take(2).map(|men| men.parse::<usize>().unwrap()).sum()
    };
    let rows = include_str!("../../data/table_counts.tsv").lines();
    rows.filter(|row| !row.starts_with('#') && men(row) <= most_men).collect()
}

#[test]
fn stats_match_the_recorded_counts() {
    let stats = Folder::up_to(MOST_MEN).succeed(&["stats"]);
    assert_eq!(stats.lines().collect::<Vec<_>>(), recorded_counts(MOST_MEN));
}

#[test]
fn verify_passes_each_number_of_men() {
    let report = Folder::up_to(MOST_MEN).succeed(&["verify"]);
    assert_eq!(report.lines().filter(|line| line.starts_with("ok ")).count(), 2 * MOST_MEN);
}

#[test]
fn files_of_format_version_1_are_still_read() {
    let folder = Folder::copy_of("tables-v1");
    assert!(folder.succeed(&["verify"]).contains("longest win 30 turns"));
    assert_eq!(folder.succeed(&["stats"]).lines().collect::<Vec<_>>(), recorded_counts(3)[..3]);
    let answer = folder.succeed(&["probe", "--variant", "forced", "--fen", "5/w4/1b3/w4/5 w"]);
    assert!(answer.starts_with("5/w4/1b3/w4/5 w - 0 1\twin\t"), "{answer}");
}

#[test]
fn files_of_format_version_1_are_still_written_and_built_upon() {
    let (folder, mut whole) = (Folder::copy_of("tables-v1"), Folder::up_to(4).files());
    folder.succeed(&BUILD);
    whole.retain(|name, _| name.starts_with("forced"));
    assert!(folder.files() == whole);
}

#[test]
fn values_verify_without_any_distances_but_not_with_a_gap_in_them() {
    let folder = Folder::copy_of("tables-v1");
    fs::remove_file(folder.file("forced-02.distances")).unwrap();
    assert!(folder.fail(&["verify"]).contains("forced-02.distances"));
    ["01", "03"]
        .iter()
        .for_each(|men| fs::remove_file(folder.file(&format!("forced-{men}.distances"))).unwrap());
    assert_eq!(folder.succeed(&["verify"]).matches("no distances").count(), 3);
}

#[test]
fn a_closed_pipe_neither_stops_the_work_nor_hides_its_failure() {
    let folder = Folder::empty();
    assert!(folder.succeeds_unread(&BUILD) && folder.file("forced-04.values").exists());
    assert!(folder.succeeds_unread(&["stats"]) && folder.succeeds_unread(&["verify"]));
    folder.edit("forced-04.values", |bytes| *bytes.last_mut().unwrap() ^= 1);
    assert!(!folder.succeeds_unread(&["verify"]));
}

#[test]
fn a_resumed_build_gives_the_same_bytes_and_leaves_no_draft() {
    let whole = Folder::up_to(4).files();
    for (variant, threads) in [("forced", "1"), ("huffing", "3")] {
        let folder = Folder::up_to(4);
        for missing in ["02.distances", "04.values"] {
            fs::remove_file(folder.file(&format!("{variant}-{missing}"))).unwrap();
        }
        fs::write(folder.file(&format!(".{variant}.alquerque-draft")), vec![7; 100_000]).unwrap();
        folder.succeed(&["build", "--men", "4", "--variant", variant, "--threads", threads]);
        assert!(folder.files() == whole, "{variant}");
    }
}

#[test]
fn a_build_never_replaces_a_file_that_is_whole() {
    let folder = Folder::up_to(4);
    let written = || folder.file("forced-04.values").metadata().unwrap().modified().unwrap();
    let before = written();
    assert!(folder.succeed(&BUILD).contains("forced tables to 4 men"));
    fs::remove_file(folder.file("forced-04.distances")).unwrap();
    folder.succeed(&BUILD);
    assert_eq!(written(), before);
    assert!(folder.files() == Folder::up_to(4).files());
}

#[test]
fn work_that_fits_only_with_fewer_threads_takes_fewer() {
    let (folder, limits) = (Folder::empty(), ["--memory", "32", "--threads", "16"]);
    let built = folder.command(&[&BUILD[..], &limits].concat()).output().unwrap();
    let notices = String::from_utf8(built.stderr).unwrap();
    assert!(built.status.success() && notices.contains("holds 2 of the 16 threads"), "{notices}");
    for command in ["stats", "verify"] {
        folder.succeed(&[&[command][..], &limits].concat());
    }
}

#[test]
fn two_builds_in_one_folder_take_turns() {
    let folder = Folder::empty();
    // Holding the lock until both wait for it makes sure that they overlap.
    let lock = File::create(folder.file("forced.lock")).unwrap();
    lock.lock().unwrap();
    let builds = [(); 2].map(|()| {
        let mut command = folder.command(&BUILD);
        let mut build = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut notice = String::new();
        BufReader::new(build.stderr.as_mut().unwrap()).read_line(&mut notice).unwrap();
        assert!(notice.starts_with("Waiting for another build"), "{notice}");
        build
    });
    lock.unlock().unwrap();
    for mut build in builds {
        assert!(exit_status(&mut build).success());
    }
    let mut whole = Folder::up_to(4).files();
    whole.retain(|name, _| name.starts_with("forced"));
    assert!(folder.files() == whole);
}

#[test]
fn a_build_that_cannot_fit_is_refused_before_it_writes() {
    let folder = Folder::empty();
    let error = folder.fail(&["build", "--men", "24", "--memory", "100"]);
    assert!(error.contains("MiB of memory are needed, and 100 are allowed"), "{error}");
    assert!(folder.files().is_empty());
}

#[test]
fn a_folder_without_tables_says_how_to_get_them() {
    for command in [&["stats"][..], &["verify"], &["probe", "--fen", "b4/5/5/5/4w w"]] {
        assert!(Folder::empty().fail(command).contains("`tables build`"));
    }
}
