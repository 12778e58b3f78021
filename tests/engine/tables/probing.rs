use std::fs;

use alquerque_engine::{Game, Score, Value, Variant};

use super::folder::{Folder, MOST_MEN, VARIANTS, value};
use crate::samples::{endings, has_marks, set_up};
use crate::searching::{depth, engine, search};

const FENS: [&str; 2] = ["5/w4/1b3/w4/5 w", "5/1b1b1/2w2/5/w4 w b4,d4"];

fn probe_file(folder: &Folder, text: &str, run: fn(&Folder, &[&str]) -> String) -> String {
    let path = folder.file("positions.tsv");
    fs::write(&path, text).unwrap();
    run(folder, &["probe", "--file", path.to_str().unwrap()])
}

#[test]
fn probes_follow_from_the_successors() {
    let folder = Folder::up_to(MOST_MEN);
    let (engine, path) = (folder.engine(), folder.file("positions.tsv"));
    for variant in VARIANTS {
        let games: Vec<Game> = endings(variant, 2..=MOST_MEN).take(500).collect();
        assert_eq!(games.iter().any(|game| has_marks(game.position())), variant == VARIANTS[1]);
        let (mut fens, mut expected) = (String::new(), Vec::new());
        for game in &games {
            let (position, best, mut keeping) = (game.position(), value(&engine, game), Vec::new());
            for (turn, claimed) in engine.turn_values(game) {
                let reply = value(&engine, &Game::new(position.play(turn).unwrap()));
                assert_eq!(claimed, Some(-reply), "{variant} {position}: {turn}");
                keeping.extend((-reply == best).then(|| turn.to_string()));
            }
            keeping.sort();
            fens += &format!("{position}\n");
            expected.push(format!("{position}\t{best}\t{}", keeping.join(" ")));
        }
        fs::write(&path, fens).unwrap();
        let file = path.to_str().unwrap();
        let answers = folder.succeed(&["probe", "--variant", variant.name(), "--file", file]);
        assert_eq!(answers.lines().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn what_a_search_proves_without_tables_the_tables_confirm() {
    let folder = Folder::up_to(MOST_MEN);
    let (oracle, mut searcher, mut proofs) = (folder.engine(), engine(), 0);
    for game in VARIANTS.into_iter().flat_map(|variant| endings(variant, 3..=MOST_MEN).take(100)) {
        let found = search(&mut searcher, &game, &depth(10));
        let proved = match found.score {
            Score::WinIn(_) => Value::Win,
            Score::LossIn(_) => Value::Loss,
            _ => continue,
        };
        assert_eq!(value(&oracle, &game), proved, "{}", game.position());
        assert!(oracle.turn_values(&game).contains(&(found.turn, Some(proved))));
        proofs += 1;
    }
    assert!(proofs > 20);
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let (folder, [first, second]) = (Folder::up_to(4), FENS);
    let clean = FENS.map(|fen| folder.succeed(&["probe", "--fen", fen])).concat();
    for text in [
        format!("{first}\n{second}"),
        format!("\u{feff}{first}\r\n{second}\r\n"),
        format!("\u{feff}# fen\tvalue\n\n  {first} \twin\ta note\n \n# more\n\"{second}\"\t\n\n"),
    ] {
        assert_eq!(probe_file(&folder, &text, Folder::succeed), clean, "{text:?}");
    }
}

#[test]
fn a_bad_line_is_named_with_its_file_and_cause() {
    let folder = Folder::up_to(4);
    for (line, cause) in
        [("5/5/5 w".to_owned(), "rank"), ("w".repeat(2 << 20), "longer than 1 MiB")]
    {
        let error = probe_file(&folder, &format!("# fen\n{}\n{line}\n", FENS[0]), Folder::fail);
        assert!(error.contains("positions.tsv: line 3: ") && error.contains(cause), "{error}");
    }
    assert!(folder.fail(&["probe", "--file", "no-such.tsv"]).contains("no-such.tsv"));
}

#[test]
fn a_position_beyond_the_tables_is_reported_and_the_rest_are_probed() {
    let (folder, beyond) = (Folder::up_to(4), "bbb2/5/5/5/3ww w - 0 1");
    let path = folder.file("positions.tsv");
    fs::write(&path, format!("{beyond}\n{}\n", FENS[0])).unwrap();
    let output = folder
        .command(&["probe", "--file", "-"])
        .stdin(fs::File::open(path).unwrap())
        .output()
        .unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(
        out,
        format!("{beyond}\tunknown\t\n{}", folder.succeed(&["probe", "--fen", FENS[0]]))
    );
    assert!(
        errors.contains("line 1: the position has 5 men, and the tables go up to 4"),
        "{errors}"
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn all_turns_gives_each_turns_value_and_distance() {
    let position = ["--variant", "forced", "--fen", "5/5/5/b4/1w3 b", "--moves", "a2-a1"];
    let line = Folder::up_to(2).succeed(&[&["probe", "--all-turns"], &position[..]].concat());
    assert_eq!(line, "5/5/5/5/bw3 w - 1 2\tdraw\tb1-c1\tb1-b2=loss:2 b1-c1=draw\n");
}

#[test]
fn a_zugzwang_is_lost_for_either_side_to_move() {
    let folder = Folder::up_to(MOST_MEN);
    // There is none with fewer men.
    folder.succeed(&["build", "--men", "6", "--variant", "forced"]);
    let (engine, rows) = (folder.engine(), folder.succeed(&["zugzwangs", "--variant", "forced"]));
    let row: Vec<_> = rows.lines().last().unwrap().split(['\t', ' ']).collect();
    for side in ["w", "b"] {
        let game = set_up(Variant::Forced, &format!("{} {side}", row[4]));
        let turns = game.position().turns();
        assert!(turns.len() >= row[3].parse().unwrap() && value(&engine, &game) == Value::Loss);
        assert!(turns.iter().all(|turn| turn.captured().count() == 0));
    }
}
