//! Tables and proofs under other rules, and on other boards.

use std::fs;

use super::folder::Folder;

const SINGLE_JUMP: &str = "name = 'single-jump'\nbase = 'optional'\nchain = 'none'";

/// Writes a rule set's file, and returns its path.
fn rule_file(folder: &Folder, text: &str) -> String {
    let path = folder.file("rules.toml");
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

fn recorded_counts(name: &str, most_men: u32) -> Vec<&'static str> {
    let is_wanted = |row: &&str| {
        let fields: Vec<_> = row.split('\t').collect();
        fields[0] == name
            && fields[1..3].iter().map(|men| men.parse::<u32>().unwrap()).sum::<u32>() <= most_men
    };
    let mut rows: Vec<_> =
        include_str!("../../data/family_counts.tsv").lines().filter(is_wanted).collect();
    rows.sort_unstable();
    rows
}

fn counts(folder: &Folder, variant: &str) -> Vec<String> {
    let mut rows: Vec<_> =
        folder.succeed(&["stats", "--variant", variant]).lines().map(String::from).collect();
    rows.sort_unstable();
    rows
}

#[test]
fn stats_match_the_recorded_counts() {
    let folder = Folder::empty();
    let own = rule_file(&folder, SINGLE_JUMP);
    for (name, men) in [
        ("felli", 9),
        ("lau-kata-kati", 6),
        ("dash-guti", 5),
        ("awithlaknannai", 5),
        ("optional", 5),
        ("single-jump", 5),
        ("sholo-guti", 4),
        ("peralikatuma", 4),
    ] {
        let variant = if name == "single-jump" { &own } else { name };
        folder.succeed(&["build", "--men", &men.to_string(), "--variant", variant]);
        assert_eq!(counts(&folder, variant), recorded_counts(name, men));
    }
}

#[test]
fn files_of_format_version_2_are_still_read() {
    let folder = Folder::copy_of("tables-v2");
    assert_eq!(folder.succeed(&["verify"]).lines().count(), 3);
    assert_eq!(counts(&folder, "felli"), recorded_counts("felli", 3));
    let proof = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/proofs/format-2.proof");
    assert!(folder.succeed(&["check", proof]).contains("claims under sholo-guti"));
}

#[test]
fn felli_is_built_whole_and_the_prover_agrees_without_it() {
    let (whole, few) = (Folder::empty(), Folder::empty());
    assert!(
        whole.succeed(&["build", "--men", "24", "--variant", "felli"]).contains("tables to 12 men")
    );
    assert_eq!(whole.succeed(&["verify"]).lines().count(), 12);
    let solve = ["solve", "--variant", "felli", "--all-turns"];
    assert_eq!(few.succeed(&[&solve[..], &["--men", "5"]].concat()), whole.succeed(&solve));
    assert!(
        few.succeed(&["check", few.file("felli.proof").to_str().unwrap()])
            .contains("tables to 5 men")
    );
}

#[test]
fn a_proof_on_a_large_board_agrees_with_the_tables() {
    let (all, few) = (Folder::empty(), Folder::empty());
    all.succeed(&["build", "--men", "4", "--variant", "sholo-guti"]);
    let position = ["--variant", "sholo-guti", "--fen", "3/3/5/5/2b2/2w2/1w1w1/3/3 b"];
    let solved = few.succeed(&[&["solve", "--men", "3"], &position[..]].concat());
    let probed = all.succeed(&[&["probe"], &position[..]].concat());
    assert_eq!(solved.split('\t').nth(1), probed.split('\t').nth(1));
}

#[test]
fn files_are_never_used_or_replaced_under_other_rules_of_the_same_name() {
    let folder = Folder::empty();
    let (own, proof) = (rule_file(&folder, SINGLE_JUMP), folder.file("own.proof"));
    let (proof, fen) = (proof.to_str().unwrap(), "5/5/5/b4/w4 w");
    folder.succeed(&["build", "--men", "2", "--variant", &own]);
    folder.succeed(&["solve", "--variant", &own, "--fen", fen, "--certificate", proof]);
    assert!(folder.succeed(&["check", proof]).contains("under single-jump"));

    rule_file(&folder, &SINGLE_JUMP.replace("none", "to-the-end"));
    let before = folder.files();
    for command in [&["probe", "--fen", fen][..], &["stats"], &["verify"], &["build", "--men", "3"]]
    {
        let error = folder.fail(&[command, &["--variant", &own]].concat());
        assert!(error.contains("other rules of the same name"), "{error}");
    }
    assert!(folder.files() == before);
}

#[test]
fn the_proof_of_a_start_is_not_replaced_under_other_rules_of_the_same_name() {
    let (folder, text) =
        (Folder::empty(), "name = 'own'\nbase = 'forced'\nstart = '5/5/5/b4/w4 w'");
    let solve = ["solve", "--men", "0", "--variant", &rule_file(&folder, text)];
    folder.succeed(&solve);
    rule_file(&folder, &format!("{text}\nchain = 'none'"));
    assert!(folder.fail(&solve).contains("own.proof is about other rules"));
}

#[test]
fn rule_sets_with_bars_say_why_they_have_no_tables() {
    let folder = Folder::empty();
    for variant in ["forward", "codecup"] {
        assert!(
            folder.fail(&["build", "--men", "3", "--variant", variant]).contains("bars later ones")
        );
    }
    assert!(folder.fail(&["solve", "--variant", "codecup"]).contains("cannot be solved"));
    assert!(folder.files().is_empty());
}
