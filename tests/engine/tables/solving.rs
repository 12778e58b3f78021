//! `solve` and `check`, and play by a proof.

use std::fs;
use std::process::Stdio;

use alquerque_engine::{Game, Position, RuleSet, Score, Value, Variant};
use rand::prelude::*;

use super::client::{Engine, exit_status};
use super::folder::{Folder, VARIANTS, value};
use crate::hunts::{openings, small_hunts};
use crate::minimax::prove;
use crate::samples::{endings, play_at_random, set_up, with_counters};
use crate::searching::{depth, merit, nodes, search};

const FORCED: [&str; 3] = ["solve", "--variant", "forced"];

fn path(folder: &Folder, name: &str) -> String {
    folder.file(name).to_str().unwrap().to_owned()
}

/// Solves the games, and has the certificate checked. Returns each line's fields.
fn solve(folder: &Folder, games: &[Game], flags: &[&str]) -> Vec<Vec<String>> {
    let (file, certificate) = (path(folder, "positions"), path(folder, "all.proof"));
    let fens: Vec<_> = games.iter().map(|game| game.position().to_string()).collect();
    fs::write(&file, fens.join("\r\n")).unwrap();
    let (rule_set, rule_file) = (games[0].position().rule_set(), path(folder, "rules.toml"));
    fs::write(&rule_file, rule_set.to_toml()).unwrap();
    let variant = if rule_set.variant().is_some() { rule_set.name() } else { &rule_file };
    let command = ["solve", "--variant", variant, "--file", &file, "--certificate", &certificate];
    let lines = folder.succeed(&[&command, flags].concat());
    let report = folder.succeed(&["check", &certificate]);
    let lines: Vec<Vec<_>> =
        lines.lines().map(|line| line.split('\t').map(String::from).collect()).collect();
    assert_eq!(lines.iter().map(|fields| &fields[0]).collect::<Vec<_>>(), Vec::from_iter(&fens));
    assert!(lines.iter().all(|fields| report.contains(&fields[..2].join("\t"))), "{report}");
    lines
}

#[test]
fn a_hunt_is_proved_with_its_hands() {
    let mut values = std::collections::HashSet::new();
    for file in small_hunts() {
        let rule_set = RuleSet::from_toml(&file.replace("quiet_limit = 4", "")).unwrap();
        let games: Vec<_> =
            openings(rule_set).take(12).map(|game| Game::new(*game.position())).collect();
        for (game, fields) in games.iter().zip(solve(&Folder::empty(), &games, &["--men", "0"])) {
            // A search this deep sees every end on so small a board.
            let found = search(&mut crate::searching::engine(), game, &depth(24)).score;
            let value = found.value().unwrap_or(Value::Draw);
            assert_eq!(fields[1], value.to_string(), "{:?}", game.position());
            values.insert(value.to_string());
        }
    }
    assert_eq!(values.len(), 3);
}

#[test]
fn every_turn_gets_the_value_that_larger_tables_give() {
    let all = Folder::up_to(3);
    let oracle = all.engine();
    for variant in VARIANTS {
        // Without tables, every draw rests on cycles.
        let games: Vec<_> = endings(variant, 2..=3).take(16).collect();
        let lines =
            solve(&Folder::empty(), &games, &["--men", "0", "--all-turns", "--threads", "2"]);
        for (game, fields) in games.iter().zip(&lines) {
            let turns = oracle.turn_values(game).into_iter();
            let mut expected: Vec<_> =
                turns.map(|(turn, value)| format!("{turn}={}", value.unwrap())).collect();
            expected.sort();
            assert_eq!(
                [&fields[1], &fields[3]],
                [&value(&oracle, game).to_string(), &expected.join(" ")]
            );
            let probed = all.succeed(&["probe", "--variant", variant.name(), "--fen", &fields[0]]);
            assert_eq!(probed.trim_end(), fields[..3].join("\t"));
        }
        assert!(
            ["win", "draw", "loss"]
                .iter()
                .all(|value| lines.iter().any(|fields| fields[3].contains(value)))
        );
    }
}

#[test]
fn forward_is_solved_without_tables_as_a_plain_minimax_solves_it() {
    let games: Vec<_> = endings(Variant::Forward, 3..=7).take(60).collect();
    let mut compared = 0;
    for (game, fields) in games.iter().zip(solve(&Folder::empty(), &games, &[])) {
        assert!(matches!(&*fields[1], "win" | "loss"), "{fields:?}");
        if let Some(score) = prove(game, 5) {
            assert_eq!(fields[1] == "win", matches!(score, Score::WinIn(_)), "{fields:?}");
            compared += 1;
        }
    }
    assert!(compared > 5);
}

#[test]
fn finished_games_have_their_result() {
    let fens = ["5/5/5/5/w4 w", "5/5/5/5/w4 b", "bbbbb/bbbbb/bbwww/wwwww/wwwww w"];
    let lines = solve(&Folder::empty(), &fens.map(|fen| set_up(Variant::Forced, fen)), &[]);
    assert_eq!(lines.iter().map(|fields| &*fields[1]).collect::<Vec<_>>(), ["win", "loss", "draw"]);
}

#[test]
fn missing_tables_are_built() {
    let folder = Folder::empty();
    let line = folder.succeed(&[&FORCED[..], &["--fen", "4b/5/1b3/5/ww3 w"]].concat());
    assert_eq!(
        line,
        Folder::up_to(4).succeed(&["probe", "--variant", "forced", "--fen", "4b/5/1b3/5/ww3 w"])
    );
    assert!(folder.file("forced-04.values").exists() && !folder.file("forced-05.values").exists());
}

/// The expansions that the folder's saved work stands for.
fn saved_expansions(folder: &Folder) -> u64 {
    let (_, bytes) =
        folder.files().into_iter().find(|(name, _)| name.ends_with(".progress")).unwrap();
    u64::from_le_bytes(bytes[37..45].try_into().unwrap())
}

#[test]
fn unfinished_work_is_unknown_and_goes_on_from_where_it_stopped() {
    let folder = Folder::empty();
    let start = [&FORCED[..], &["--men", "0", "--memory", "8"]].concat();
    let output = folder.command(&start).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("\tunknown\t\tb2-c3="));
    assert!(String::from_utf8(output.stderr).unwrap().contains("Out of memory"));
    let before = saved_expansions(&folder);
    assert!(
        folder
            .succeed(&[&FORCED[..], &["--men", "0", "--time", "0"]].concat())
            .contains("\tunknown\t")
    );
    assert!(before > 100_000 && saved_expansions(&folder) == before);

    let name = folder.files().into_keys().find(|name| name.ends_with(".progress")).unwrap();
    folder.edit(&name, |bytes| bytes[1000] ^= 1);
    let error = folder.fail(&start);
    assert!(error.contains(&name) && error.contains("damaged"), "{error}");
}

/// Solves a won ending and then the start, which it has no time for.
fn ending_then_start(folder: &Folder, work_folder: &str) -> std::process::Output {
    let (file, certificate) = (path(folder, "positions"), path(folder, "all.proof"));
    fs::write(&file, "5/5/5/5/w4 w\nstartpos\n").unwrap();
    let flags = [
        "--men",
        "0",
        "--time",
        "0",
        "--file",
        &file,
        "--certificate",
        &certificate,
        "--dir",
        work_folder,
    ];
    let output = super::client::without_tables().args(FORCED).args(flags).output().unwrap();
    assert!(folder.succeed(&["check", &certificate]).starts_with("5/5/5/5/w4 w - 0 1\twin"));
    output
}

#[test]
fn work_that_cannot_be_saved_is_an_error_that_loses_no_answer() {
    let folder = Folder::empty();
    let output = ending_then_start(&folder, &path(&folder, "positions/not-a-folder"));
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 2);
    assert!(String::from_utf8(output.stderr).unwrap().contains("could not be saved"));
}

#[test]
fn an_error_midway_leaves_the_certificate_of_what_was_printed() {
    let folder = Folder::empty();
    fs::write(folder.file(".killed.alquerque-draft"), "half").unwrap();
    assert!(ending_then_start(&folder, &path(&folder, "")).status.success());
    assert!(!folder.file(".killed.alquerque-draft").exists());
    let name = folder.files().into_keys().find(|name| name.ends_with(".progress")).unwrap();
    folder.edit(&name, |bytes| bytes.truncate(20));
    fs::remove_file(folder.file("all.proof")).unwrap();
    assert_eq!(ending_then_start(&folder, &path(&folder, "")).status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_work() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::empty();
    let file = path(&folder, "positions");
    fs::write(&file, format!("5/5/5/b4/w4 w\n{}\n", Position::start(Variant::Forced))).unwrap();
    let mut command = folder.command(&[&FORCED[..], &["--men", "0", "--file", &file]].concat());
    let mut solver = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first line of progress shows that the second position is in hand.
    let mut errors = BufReader::new(solver.stderr.take().unwrap()).lines();
    assert!(errors.next().unwrap().unwrap().starts_with("Proving"));
    let kill = format!("kill -INT {}", solver.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(exit_status(&mut solver).code(), Some(1));
    assert!(saved_expansions(&folder) > 0);
}

#[test]
fn a_certificate_of_format_1_is_accepted_given_its_tables() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/proofs/format-1.proof");
    let report = Folder::up_to(2).succeed(&["check", file]);
    assert!(
        report.starts_with("5/5/5/ww3/b2w1 w - 0 1\twin\tfits within the 100-turn rule"),
        "{report}"
    );
    assert!(report.contains("4b/5/5/b4/w4 w - 0 1\tdraw\n"), "{report}");
    assert!(
        Folder::empty().fail(&["check", file]).contains("tables build --variant forced --men 2")
    );
}

#[test]
fn a_win_that_a_limit_cuts_short_is_not_called_one() {
    let lines = solve(
        &Folder::up_to(2),
        &[set_up(Variant::Forced, "5/5/5/ww3/b2w1 w - 99")],
        &["--men", "2"],
    );
    assert_eq!(lines[0][1], "cursed-win");
    for limit in ["move_limit = 3", "quiet_limit = 2"] {
        let folder = Folder::empty();
        let (rules, certificate) = (path(&folder, "own.toml"), path(&folder, "own.certificate"));
        fs::write(&rules, format!("name = 'own'\nbase = 'felli'\n{limit}")).unwrap();
        let solved = folder.succeed(&["solve", "--variant", &rules, "--certificate", &certificate]);
        for printed in [solved, folder.succeed(&["check", &certificate])] {
            assert_eq!(printed.split(['\t', '\n']).nth(1), Some("cursed-win"), "{limit}");
        }
    }
}

#[test]
fn the_proof_of_a_start_is_kept_however_quickly_it_is_found() {
    let (folder, text) =
        (Folder::empty(), "name = 'own'\nbase = 'forced'\nstart = '5/5/5/ww3/b2w1 w'");
    fs::write(folder.file("own.toml"), text).unwrap();
    folder.succeed(&["solve", "--variant", &path(&folder, "own.toml")]);
    assert!(!folder.file("own-01.values").exists());
    let start = Game::new(Position::start(RuleSet::from_toml(text).unwrap()));
    assert_eq!(folder.engine().exact_score(&start), Some(Score::TableWin(None)));
}

#[test]
fn a_certificate_replaces_no_other_file() {
    let folder = Folder::empty();
    let notes = path(&folder, "notes.txt");
    fs::write(&notes, "mine").unwrap();
    assert!(folder.fail(&["solve", "--certificate", &notes]).contains("is no certificate"));
    assert!(
        folder
            .fail(&["solve", "--certificate", &path(&folder, "no/such")])
            .contains("cannot write")
    );
    assert!(folder.fail(&["check", &notes]).contains("notes.txt: not an Alquerque certificate"));
    assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
}

/// No tables, and as the proof that an engine looks for, one of these games.
pub fn with_proof(games: &[Game]) -> Folder {
    let folder = Folder::empty();
    solve(&folder, games, &["--men", "0", "--threads", "1"]);
    let name = format!("{}.proof", games[0].position().rule_set());
    fs::rename(folder.file("all.proof"), folder.file(&name)).unwrap();
    folder
}

#[test]
fn an_engine_with_no_time_keeps_the_value_of_a_proof() {
    let (all, mut rng) = (Folder::up_to(3), StdRng::seed_from_u64(1283));
    let oracle = all.engine();
    for variant in VARIANTS {
        let games = endings(variant, 2..=3).filter(|game| value(&oracle, game) != Value::Loss);
        let games: Vec<_> = games.take(8).collect();
        let folder = with_proof(&games);
        let mut engine = folder.engine();
        for mut game in games.iter().cycle().take(40).cloned() {
            let (proved, side) = (value(&oracle, &game), game.position().side_to_move());
            while game.outcome().is_none() {
                let turn = search(&mut engine, &game, &nodes(1)).turn;
                let fresh = with_counters(&game, 0, 1);
                let kept = oracle.turn_values(&fresh).into_iter().find(|(other, _)| *other == turn);
                assert!(kept.unwrap().1 >= Some(proved), "{variant} {}: {turn}", game.position());
                game.play(turn).unwrap();
                play_at_random(&mut game, 1, &mut rng);
            }
            assert!(proved == Value::Draw || game.outcome().unwrap().winner == Some(side));
        }
    }
}

#[test]
fn a_proved_draw_is_left_for_a_win() {
    let all = Folder::up_to(3);
    let oracle = all.engine();
    let draws = endings(Variant::Forced, 2..=3).filter(|game| value(&oracle, game) == Value::Draw);
    let games: Vec<_> = draws.take(8).collect();
    let folder = with_proof(&games);
    let (mut engine, mut wins) = (folder.engine(), 0);
    for game in &games {
        let mut game = game.clone();
        game.play(search(&mut engine, &game, &nodes(1)).turn).unwrap();
        for reply in game.position().turns() {
            let next = Game::new(game.position().play(reply).unwrap());
            if next.outcome().is_none() && matches!(prove(&next, 5), Some(Score::WinIn(_))) {
                assert!(
                    merit(search(&mut engine, &next, &depth(9)).score) >= 19_000,
                    "{}",
                    next.position()
                );
                wins += 1;
            }
        }
    }
    assert!(wins > 0);
}

#[test]
fn a_proof_is_announced_and_a_damaged_one_done_without() {
    let fen = "5/5/1b3/b4/w4 w";
    let folder = with_proof(&[set_up(Variant::Huffing, fen)]);
    let talk = || {
        let mut engine = Engine::start();
        let path = folder.path().display();
        engine
            .send(&format!("setoption name TablePath value {path};position fen {fen};go depth 1"));
        engine.until("bestmove").join("\n")
    };
    assert!(talk().contains("info string tables: the proof of huffing in "));
    folder.edit("huffing.proof", |bytes| *bytes.last_mut().unwrap() ^= 1);
    assert!(talk().contains("huffing.proof: a checksum fails"));
}
