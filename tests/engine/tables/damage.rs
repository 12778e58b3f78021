use std::fs;

use alquerque_engine::Variant;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::folder::Folder;
use crate::samples::endings;
use crate::searching::{nodes, search};

const NAMES: [&str; 3] = ["forced-02.values", "forced-03.values", "forced-03.distances"];
const BUILD: [&str; 5] = ["build", "--men", "3", "--variant", "forced"];

/// `verify` names the file, and an engine says nothing false and plays on. Returns the error.
fn check_refusal(folder: &Folder, name: &str) -> String {
    let error = folder.fail(&["verify", "--variant", "forced"]);
    assert!(error.contains(folder.file(name).to_str().unwrap()), "{error}");
    let whole = Folder::up_to(3);
    let (oracle, asked, mut player) = (whole.engine(), folder.engine(), folder.engine());
    for game in endings(Variant::Forced, 2..=3).take(30) {
        for (found, truth) in asked.turn_values(&game).into_iter().zip(oracle.turn_values(&game)) {
            assert!(found == truth || found.1.is_none(), "{}: {found:?}", game.position());
        }
        search(&mut player, &game, &nodes(50));
    }
    error
}

/// A place in a file of this length. The fixed fields and the blocks are small parts of a small
/// file, so they get more than their share.
fn place(length: usize, part: u8, index: Index) -> usize {
    match part {
        0 => index.index(38),
        1 => length - 1 - index.index(40),
        _ => index.index(length),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1283),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_changed_byte_is_noticed(
        name in select(&NAMES[..]), part in 0..3_u8, index: Index, flips in 1..=u8::MAX,
    ) {
        let folder = Folder::up_to(3);
        folder.edit(name, |bytes| {
            let place = place(bytes.len(), part, index);
            bytes[place] ^= flips;
        });
        check_refusal(&folder, name);
    }

    #[test]
    fn any_cut_is_noticed(name in select(&NAMES[..]), part in 0..3_u8, index: Index) {
        let folder = Folder::up_to(3);
        folder.edit(name, |bytes| bytes.truncate(place(bytes.len(), part, index)));
        prop_assert!(check_refusal(&folder, name).ends_with("cut short"));
    }
}

#[test]
fn each_kind_of_bad_file_is_told_apart_and_replaced_by_a_build() {
    const NAME: &str = "forced-03.values";
    let whole = Folder::up_to(3).files();
    let changed = |change: fn(&mut Vec<u8>)| {
        let mut bytes = whole[NAME].clone();
        change(&mut bytes);
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (b"<html>Not found</html>".to_vec(), "not an Alquerque table"),
        (changed(|bytes| bytes[8] = 4), "format version 4"),
        (changed(|bytes| bytes.push(0)), "past its end"),
        (changed(|bytes| *bytes.last_mut().unwrap() ^= 1), "checksum"),
        (whole["huffing-03.values"].clone(), "than its name says"),
        (whole["forced-02.values"].clone(), "than its name says"),
        (whole["forced-03.distances"].clone(), "than its name says"),
    ] {
        let folder = Folder::up_to(3);
        fs::write(folder.file(NAME), bytes).unwrap();
        let error = check_refusal(&folder, NAME);
        assert!(error.contains(cause), "{error}");
        folder.succeed(&BUILD);
        assert!(folder.files() == whole, "{cause}");
    }
}

#[test]
fn stats_and_probe_name_a_damaged_block() {
    let folder = Folder::up_to(2);
    folder.edit("forced-02.values", |bytes| *bytes.last_mut().unwrap() ^= 1);
    for command in [&["stats"][..], &["probe", "--variant", "forced", "--fen", "b4/5/5/5/4w w"]] {
        assert!(folder.fail(command).contains("forced-02.values: a checksum fails"));
    }
}

#[test]
fn verify_notices_a_file_missing_among_the_others() {
    let folder = Folder::up_to(4);
    fs::remove_file(folder.file("forced-03.values")).unwrap();
    assert!(folder.fail(&["verify"]).contains("forced-03.values"));
}
