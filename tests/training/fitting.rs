use crate::support::Folder;
use crate::{PLAY, bytes, with_version_1};

#[test]
fn fitting_learns_about_games_kept_apart_whatever_the_threads() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --games 600 --out games"));
    let fit = |threads| {
        folder.run(&format!("train fit games --blank --threads {threads} --out {threads}"))
    };
    let report = fit(1);
    let error =
        |line: Option<&str>| line.unwrap().rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    assert!(error(report.lines().last()) < 0.75 * error(report.lines().nth(2)), "{report}");
    assert_eq!(fit(3), report);
    assert!(bytes(&folder, "1") == bytes(&folder, "3"));
}

#[test]
fn version_1_of_both_formats_opens_whole() {
    let folder = with_version_1();
    let report = folder.run("train fit 1.games --weights 1.weights --epochs 1 --out new");
    let lines: Vec<&str> = report.lines().collect();
    assert_eq!(lines[0], "20 games, and 0 left out: 164 positions to fit, 10 kept apart");
    assert!(lines[2].ends_with(" 0.07241"), "{report}");
    let piped = "train fit - --weights 1.weights --epochs 1 --out new";
    assert_eq!(folder.feed(piped, bytes(&folder, "1.games")), report);
}

#[test]
fn wide_weights_are_fitted_on_request_and_then_stay_wide() {
    let folder = with_version_1();
    folder.run("train fit 1.games --weights 1.weights --epochs 1 --out narrow");
    let first = folder.run("train fit 1.games --weights narrow --wide --epochs 1 --out wide");
    let second = folder.run("train fit 1.games --weights wide --epochs 1 --out wider");
    let error = |line: Option<&str>| line.unwrap().rsplit(' ').next().unwrap().to_owned();
    assert_eq!(error(first.lines().last()), error(second.lines().nth(2)));
    let version_and_width = |name| {
        let file = bytes(&folder, name);
        let rules = usize::from(u16::from_le_bytes([file[18], file[19]]));
        (file[8], file[26 + rules])
    };
    assert_eq!(["narrow", "wide", "wider"].map(version_and_width), [(4, 64), (4, 128), (4, 128)]);
}

#[test]
fn version_2_of_the_games_opens_whole_without_its_rule_file() {
    let folder = Folder::new();
    folder.write("2.games", include_bytes!("../data/training/format-2.games"));
    assert!(folder.run("train fit 2.games --epochs 1 --out new").starts_with("20 games"));
}

#[test]
fn the_weights_of_another_rule_set_are_not_replaced() {
    let folder = with_version_1();
    let before = bytes(&folder, "1.weights");
    folder.run(&format!("{PLAY} --games 40 --out games"));
    folder.refuses("train fit games --out 1.weights", "weights for huffing, not forced");
    assert!(bytes(&folder, "1.weights") == before);
}

#[test]
fn calibration_takes_only_the_games_of_those_weights() {
    let folder = with_version_1();
    let before = bytes(&folder, "1.weights");
    folder.run("train play --weights 1.weights --nodes 30 --games 99 --out own");
    folder.refuses("train calibrate own --weights 1.weights", "too few games");
    folder.refuses("train calibrate 1.games --weights 1.weights", "--slips or --turns");
    folder.run("train play --weights 1.weights --nodes 30 --games 100 --out own --resume");
    folder.run("train play --blank --nodes 30 --games 5 --out foreign");
    folder.refuses("train calibrate own foreign --weights 1.weights", "other weights played");
    folder.run(&format!("{PLAY} --games 3 --out forced"));
    folder.refuses("train calibrate forced --weights 1.weights", "of forced, not huffing");
    std::os::unix::fs::symlink("1.weights", folder.path("link")).unwrap();
    assert!(folder.run("train calibrate own --weights link").contains("wins half of its games"));
    assert!(bytes(&folder, "1.weights") != before);
    // The network is the same, so its games go on.
    folder.run("train play --weights 1.weights --nodes 30 --games 101 --out own --resume");
}

#[test]
fn unfit_games_are_refused_with_the_cause() {
    let folder = with_version_1();
    let mut games = bytes(&folder, "1.games");
    games[70] ^= 1;
    folder.write("damaged", &games);
    games[8] = 9;
    folder.write("later", &games);
    folder.run(&format!("{PLAY} --games 3 --out few"));
    folder.run(&format!("{PLAY} --games 3 --shard 1/2 --out half"));
    folder.write("empty", "");
    for (files, cause) in [
        ("damaged", "game 1, from byte 50: it is damaged"),
        ("later", "version 9"),
        ("missing", "cannot open missing"),
        ("1.weights", "not a file of self-play games"),
        ("1.games 1.games", "the games of an earlier file"),
        ("1.games few", "its games are of forced, not huffing"),
        ("few", "too few games"),
        ("few half", "the games of an earlier file"),
        ("1.games --exclude empty", "empty has no positions"),
    ] {
        folder.refuses(&format!("train fit {files} --out new"), cause);
    }
    assert!(!folder.path("new").exists());
}
