//! Tables where the sides are not alike, or have men in hand.

use std::fs;

use alquerque_engine::dataset::Sampler;
use alquerque_engine::{Position, RuleSet, Side};

use super::folder::Folder;

const FOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tables-v3/fox.toml");

fn under_fox<'a>(arguments: &[&'a str]) -> Vec<&'a str> {
    [arguments, &["--variant", FOX]].concat()
}

#[test]
fn stats_match_the_recorded_counts() {
    let folder = Folder::empty();
    folder.succeed(&["build", "--variant", "catch-the-hare", "--men", "11"]);
    let recorded = include_str!("../../data/hunt_counts.tsv").lines();
    let counts = recorded.filter_map(|row| row.strip_prefix("catch-the-hare\t10\t0\t"));
    let rows = counts.map(|row| match row.split_once('\t').unwrap() {
        ("herd", counts) => format!("catch-the-hare\t10\t1\t{counts}\tw\t0\t0\n"),
        (_, counts) => format!("catch-the-hare\t1\t10\t{counts}\tb\t0\t0\n"),
    });
    assert_eq!(folder.succeed(&["stats"]), rows.collect::<String>());
}

#[test]
fn files_of_format_version_3_are_still_read_and_written() {
    let (stored, built) = (Folder::copy_of("tables-v3"), Folder::empty());
    assert_eq!(stored.succeed(&under_fox(&["verify"])).lines().count(), 2);
    fs::copy(FOX, built.file("fox.toml")).unwrap();
    // The second build goes on from the files of the first.
    for men in ["5", "24"] {
        built.succeed(&under_fox(&["build", "--men", men]));
    }
    assert!(built.files() == stored.files());
}

#[test]
fn what_no_game_reaches_is_refused_with_the_cause() {
    let folder = Folder::copy_of("tables-v3");
    assert!(folder.fail(&under_fox(&["build", "--men", "4"])).contains("fewer than 5 men"));
    for fen in ["1b1/3/1/3/3[5w] b", "bb1/3/1/3/3[4w] w"] {
        assert!(folder.fail(&under_fox(&["probe", "--fen", fen])).contains("no game of fox has"));
    }
}

#[test]
fn tables_outlast_a_change_of_the_limits_and_no_other() {
    let folder = Folder::copy_of("tables-v3");
    let path = folder.file("fox.toml");
    let stats = ["stats", "--variant", path.to_str().unwrap()];
    let (text, counts) = (fs::read_to_string(FOX).unwrap(), folder.succeed(&stats));
    fs::write(&path, format!("{text}quiet_limit = 7\n")).unwrap();
    assert_eq!(folder.succeed(&stats), counts);
    fs::write(&path, text.replace("may-stop", "none")).unwrap();
    assert!(folder.fail(&stats).contains("other rules of the same name"));
}

#[test]
fn zugzwangs_are_those_that_probes_find() {
    let folder = Folder::copy_of("tables-v3");
    let (fox, engine) =
        (RuleSet::from_toml(&fs::read_to_string(FOX).unwrap()).unwrap(), folder.engine());
    let is_calm_loss = |board: &str, side| {
        let position = Position::from_fen(fox, &format!("{board} {side}")).unwrap();
        let turns = position.turns();
        let game = alquerque_engine::Game::new(position);
        !turns.is_empty()
            && turns.iter().all(|turn| turn.jumped().is_empty())
            && super::folder::value(&engine, &game) == alquerque_engine::Value::Loss
    };
    let mut counts = [0; 2];
    for (geese, fox) in (0..1_u32 << 13).flat_map(|geese| (0..13).map(move |fox| (geese, fox))) {
        if (4..=5).contains(&geese.count_ones()) && geese >> fox & 1 == 0 {
            let man =
                |at: u32| ["1", "w", "b"][(geese >> at & 1) as usize + 2 * usize::from(at == fox)];
            let ranks =
                [0..3, 3..6, 6..7, 7..10, 10..13].map(|rank| rank.map(man).collect::<String>());
            let board = ranks.join("/").replace("111", "3").replace("11", "2");
            counts[geese.count_ones() as usize - 4] +=
                u32::from(is_calm_loss(&board, 'b') && is_calm_loss(&board, 'w'));
        }
    }
    let rows = folder.succeed(&under_fox(&["zugzwangs"]));
    let found = rows.lines().map(|row| row.split('\t').nth(2).unwrap().parse::<u32>().unwrap());
    assert_eq!(Vec::from_iter(found), counts);
    assert_ne!(counts, [0; 2]);
}

#[test]
fn samples_have_every_number_in_hand() {
    let fox = RuleSet::from_toml(&fs::read_to_string(FOX).unwrap()).unwrap();
    let sampler = Sampler::open("tests/data/tables-v3".as_ref(), fox, None).unwrap();
    let mut seen = [false; 6];
    for index in 0..200 {
        let position = sampler.sample(1, index).unwrap().position;
        assert!(position.men(Side::Black) == 1 && (4..=5).contains(&position.men(Side::White)));
        seen[position.men_in_hand(Side::White) as usize] = true;
    }
    assert_eq!(seen, [true; 6]);
}
