//! `puzzles`, its worksheet, and the built-in puzzles.

use std::collections::HashSet;
use std::fs;

use alquerque_engine::{Engine, Game, Position, RuleSet, Side, Turn, Value, Variant};

use super::client::without_tables;
use super::folder::Folder;
use super::suites::canonical;

fn in_text_order(position: &Position) -> Vec<Turn> {
    let mut turns = position.turns();
    turns.sort_by_key(Turn::to_string);
    turns
}

fn value_of(engine: &Engine, game: &Game, turn: Turn) -> Value {
    engine.turn_values(game).into_iter().find(|&(other, _)| other == turn).unwrap().1.unwrap()
}

fn start_of(rule_set: RuleSet, line: &str) -> Position {
    Position::from_fen(rule_set, line.split('\t').next().unwrap()).unwrap()
}

/// Holds all six fields of a line to the tables.
fn check(engine: &Engine, rule_set: RuleSet, line: &str) {
    let fields: Vec<_> = line.split('\t').collect();
    let mut game = Game::new(start_of(rule_set, line));
    let value = engine.exact_score(&game).unwrap().value().unwrap();
    assert!(value != Value::Loss && value.to_string() == fields[1], "{line}");
    let (solution, steps): (Vec<_>, Vec<_>) =
        (fields[4].split(' ').collect(), fields[5].split('/').collect());
    assert!(solution[0] == fields[2] && solution.len() == 2 * steps.len() - 1, "{line}");

    let taken = |turn: &Turn| turn.jumped().len();
    let (turns, first) = (game.position().turns(), game.position().parse_turn(fields[2]).unwrap());
    let is_greedy = taken(&first) > 0 && turns.iter().all(|turn| taken(turn) <= taken(&first));
    assert!(turns.len() >= 4 && !is_greedy, "{line}");

    for (index, words) in steps.iter().enumerate() {
        let right = game.position().parse_turn(solution[2 * index]).unwrap();
        assert_eq!(value_of(engine, &game, right), value, "{line}");
        let mut others = in_text_order(game.position());
        others.retain(|&turn| turn != right);
        assert_eq!(others.len(), words.split_whitespace().count(), "{line}");
        for (turn, word) in others.into_iter().zip(words.split_whitespace()) {
            let worth = value_of(engine, &game, turn);
            assert_eq!(worth.to_string()[..1], word[..1], "{turn} in {line}");
            assert!(worth < value || index > 0 && index == steps.len() - 1, "{turn} in {line}");
            let mut refuted = game.clone();
            refuted.push(turn);
            let needs_reply = worth < value && refuted.outcome().is_none();
            assert_eq!(word.len() > 1, needs_reply, "{turn} in {line}");
            for (ply, number) in word[1..].split_terminator('.').enumerate() {
                let next = in_text_order(refuted.position())[number.parse::<usize>().unwrap()];
                let due = if ply % 2 == 0 { -worth } else { worth };
                assert_eq!(value_of(engine, &refuted, next), due, "{turn} in {line}");
                refuted.push(next);
            }
        }
        game.push(right);
        if let Some(reply) = solution.get(2 * index + 1) {
            let reply = game.position().parse_turn(reply).unwrap();
            assert_eq!(value_of(engine, &game, reply), -value, "{line}");
            game.push(reply);
        }
    }
    let solver = game.start().side_to_move();
    let lead = |at: &Position| i64::from(at.men(solver)) - i64::from(at.men(solver.opponent()));
    let has_gained = game.outcome().is_some() || lead(game.position()) > lead(game.start());
    assert!(has_gained || value == Value::Draw, "{line}");
}

#[test]
fn puzzles_are_exact_distinct_and_in_the_form_of_a_probe() {
    let folder = Folder::up_to(5);
    let make = |flags: &[&str]| {
        folder.succeed(&[&["puzzles", "--variant", "forced", "--count", "12"], flags].concat())
    };
    let (short, full, file) = (make(&[]), make(&["--full"]), folder.file("puzzles.tsv"));
    fs::write(&file, &full).unwrap();
    let probe = ["probe", "--variant", "forced", "--file", file.to_str().unwrap()];
    assert_eq!(folder.succeed(&probe), short);
    let (engine, rule_set) = (folder.engine(), Variant::Forced.into());
    full.lines().for_each(|line| check(&engine, rule_set, line));
    let shapes: HashSet<_> =
        full.lines().map(|line| canonical(&start_of(rule_set, line))).collect();
    assert_eq!(shapes.len(), 12);

    let medium = make(&["--full", "--difficulty", "MEDIUM", "--seed", "2"]);
    assert_eq!(medium.matches("\tmedium\t").count(), 12);
}

const SMALL_HUNT: &str = "name = 'small-hunt'\nbase = 'optional'\nchain = 'none'
start = 'b3b/5/5/5/5[4w] w'
[white]\nname = '<sheep>'\ncaptures = false\nfewest = 3\n[black]\nname = 'wolves'";

#[test]
fn a_worksheet_of_a_users_hunt_has_six_to_a_page_and_then_the_answers() {
    let folder = Folder::empty();
    let [rules, sheet] = ["hunt.toml", "class.html"].map(|name| folder.file(name));
    fs::write(&rules, SMALL_HUNT).unwrap();
    let [rules, sheet] = [&rules, &sheet].map(|path| path.to_str().unwrap());
    folder.succeed(&["build", "--variant", rules, "--men", "6"]);
    let flags = ["puzzles", "--variant", rules, "--count", "7", "--full", "--sheet", sheet];
    let (lines, html) = (folder.succeed(&flags), fs::read_to_string(sheet).unwrap());
    let (engine, rule_set) = (folder.engine(), RuleSet::from_toml(SMALL_HUNT).unwrap());
    lines.lines().for_each(|line| check(&engine, rule_set, line));

    let pages: Vec<_> = html.split("<section>").skip(1).collect();
    assert_eq!(Vec::from_iter(pages.iter().map(|page| page.matches("<svg").count())), [6, 1, 0]);
    assert!(html.contains("&lt;sheep&gt;") && !html.contains("<sheep>"));
    assert_eq!(html.matches(" to play and ").count(), 7);
    assert!(html.contains("Win as wolves by taking 2 of the &lt;sheep&gt;"));
    for (line, answer) in lines.lines().zip(pages[2].split("<li>").skip(1)) {
        assert!(answer.starts_with(&format!("<b>{}</b>", line.split('\t').nth(2).unwrap())));
    }
}

#[test]
fn what_cannot_be_done_is_refused_and_leaves_no_sheet() {
    let folder = Folder::up_to(2);
    let [pdf, html] = ["a.pdf", "a.html"].map(|name| folder.file(name).display().to_string());
    for (flags, cause) in [
        (&["--sheet", &pdf][..], "a worksheet is an .html file"),
        (&["--sheet", &format!("{html}/b.html")], "cannot write"),
        (&["--sheet", &html, "--variant", "optional"], "has no optional tables"),
        (&["--variant", "forward"], "forward has no tables"),
        (&["--variant", "adugo"], "`tables build --men 11` or more"),
        (&["--variant", "bagh-chal", "--men", "7-10"], "has from 20 to 24 men"),
    ] {
        let error = folder.fail(&[&["puzzles"], flags].concat());
        assert!(error.contains(cause), "{error}");
    }
    assert!(folder.files().keys().all(|name| !name.starts_with("a.")));
}

fn built_in(variant: Variant) -> String {
    fs::read_to_string(format!("{}/puzzles/{variant}.tsv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn without_tables_the_built_in_puzzles_serve_and_are_distinct() {
    for variant in [Variant::Huffing, Variant::Forced, Variant::Optional, Variant::BaghChal] {
        let flags = ["puzzles", "--count", "200", "--full", "--variant", variant.name()];
        let output = String::from_utf8(without_tables().args(flags).output().unwrap().stdout);
        let (output, stock) = (output.unwrap(), built_in(variant));
        let shape = |line| {
            assert!(stock.contains(line), "{line}");
            let position = start_of(variant.into(), line);
            (canonical(&position), position.men_in_hand(Side::White))
        };
        assert_eq!(output.lines().map(shape).collect::<HashSet<_>>().len(), 200, "{variant}");
    }
}

#[test]
fn the_built_in_puzzles_of_few_men_agree_with_tables() {
    let folder = Folder::up_to(5);
    folder.succeed(&["build", "--variant", "optional", "--men", "5"]);
    let engine = folder.engine();
    for variant in [Variant::Huffing, Variant::Forced, Variant::Optional] {
        assert!(check_those_covered(&engine, variant) >= 10, "{variant}");
    }
}

/// Returns how many there are.
fn check_those_covered(engine: &Engine, variant: Variant) -> usize {
    let is_covered = |line: &&str| {
        let position = start_of(variant.into(), line);
        position.men(Side::White) + position.men(Side::Black) <= engine.table_men(variant)
    };
    let stock = built_in(variant);
    stock.lines().filter(is_covered).map(|line| check(engine, variant.into(), line)).count()
}

/// `PUZZLE_TABLES` names a folder, such as the one that `scripts/puzzles.sh` was given.
#[test]
#[ignore = "even the smallest tables of bagh-chal take too long to build"]
fn every_built_in_puzzle_agrees_with_large_tables() {
    let mut engine = Engine::new();
    engine.set_table_path(Some(std::env::var("PUZZLE_TABLES").unwrap().as_ref()));
    for variant in [Variant::Huffing, Variant::Forced, Variant::Optional, Variant::BaghChal] {
        assert_eq!(check_those_covered(&engine, variant), 200, "{variant}");
    }
}
