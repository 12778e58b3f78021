use std::fs::File;

use crate::support::Folder;
use crate::{bytes, with_version_1};

/// The engine's answers to commands separated by `;`, without the timings.
fn answers(folder: &Folder, commands: &str) -> Vec<String> {
    folder.write("commands", commands.replace(';', "\n"));
    let input = File::open(folder.path("commands")).unwrap();
    let output =
        String::from_utf8(folder.command("").stdin(input).output().unwrap().stdout).unwrap();
    output.lines().map(|line| line.split(" nps ").next().unwrap().to_owned()).collect()
}

const LOAD: &str = "setoption name EvalFile value 1.weights";
const SEARCH: &str = "position fen 1bb1b/3b1/5/w4/1www1 w;go depth 4";

#[test]
fn a_file_replaces_the_weights_until_it_is_unset() {
    let folder = with_version_1();
    let built_in = answers(&folder, SEARCH);
    let loaded = answers(&folder, &format!("{LOAD};{SEARCH}"));
    assert!(loaded != built_in && loaded.len() == built_in.len(), "{loaded:?}");
    let unset = format!("{LOAD};setoption name EvalFile value <empty>;{SEARCH}");
    assert_eq!(answers(&folder, &unset), built_in);
}

#[test]
fn a_bad_file_is_refused_and_changes_nothing() {
    let folder = with_version_1();
    let loaded = answers(&folder, &format!("{LOAD};{SEARCH}"));
    folder.write("short", &bytes(&folder, "1.weights")[..5000]);
    for (file, cause) in [
        ("short", "cut short"),
        ("1.games", "not a file of weights"),
        (".", "not a file of weights"),
        ("missing", "No such file"),
    ] {
        let lines =
            answers(&folder, &format!("{LOAD};setoption name EvalFile value {file};{SEARCH}"));
        assert!(
            lines[0].starts_with("info string error: ") && lines[0].contains(cause),
            "{lines:?}"
        );
        assert_eq!(lines[1..], loaded);
    }
}

#[test]
fn another_rule_set_keeps_its_own_weights_and_says_so() {
    let folder = with_version_1();
    let search = format!("setoption name Variant value forced;{SEARCH}");
    let lines = answers(&folder, &format!("{LOAD};{search}"));
    assert!(lines[0].contains("EvalFile is for huffing"), "{lines:?}");
    assert_eq!(lines[1..], answers(&folder, &search));
}

#[test]
fn chances_follow_the_lead_and_are_certain_at_the_end() {
    let folder = Folder::new();
    let chances = |fen| {
        let lines = answers(
            &folder,
            &format!("setoption name UCI_ShowWDL value true;position fen {fen};go depth 2"),
        );
        let words = lines[lines.len() - 2].split(' ').skip_while(|&word| word != "wdl");
        words.skip(1).take(3).map(|word| word.parse().unwrap()).collect::<Vec<u32>>()
    };
    assert!(chances("1b1b1/5/5/ww1ww/wwwww w")[0] > 900);
    assert!(chances("1b1b1/5/5/ww1ww/wwwww b")[2] > 900);
    assert_eq!(chances("5/5/5/b4/w4 w"), [1000, 0, 0]);
    assert_eq!(chances("5/5/5/5/w4 b"), [0, 0, 1000]);
    assert!(!answers(&folder, SEARCH).concat().contains("wdl"));
}

#[test]
fn weights_of_version_2_serve_their_own_rules_and_no_others_of_that_name() {
    use alquerque_engine::{Engine, Position, RuleSet, Score, Variant};

    let file = RuleSet::from(Variant::Felli).to_toml().replace("felli", "own");
    let [own, namesake] = [&file, &file.replace("compulsory", "optional")]
        .map(|file| RuleSet::from_toml(file).unwrap());
    let mut engine = Engine::new();
    assert_eq!(
        engine.set_eval_bytes(include_bytes!("../data/training/format-2.weights")).unwrap(),
        own
    );
    // Only the output's bias is set, to 1: a gain of 400 / √2 points.
    assert_eq!(engine.evaluate(&Position::start(own)), Score::Centipoints(141));
    let limited = file.replace("own", "short").replace("quiet_limit = 100", "quiet_limit = 9");
    let limited = RuleSet::from_toml(&limited).unwrap();
    assert_eq!(engine.evaluate(&Position::start(limited)), Score::Centipoints(141));
    let other = Position::start(namesake);
    assert_eq!(engine.evaluate(&other), Engine::new().evaluate(&other));
}

#[test]
fn weights_of_version_3_hold_a_wide_network() {
    use alquerque_engine::{Engine, Position, RuleSet, Score, Variant};

    let (mut engine, forward) = (Engine::new(), RuleSet::from(Variant::Forward));
    let bytes = include_bytes!("../data/training/format-3.weights");
    assert_eq!(engine.set_eval_bytes(bytes).unwrap(), forward);
    // Only the last input is wired to the output. It is 1 if neither side has a safe step.
    assert_eq!(engine.evaluate(&Position::start(forward)), Score::Centipoints(141));
    let open = Position::from_fen(forward, "b4/5/5/5/4w w").unwrap();
    assert_eq!(engine.evaluate(&open), Score::Centipoints(0));
}

#[test]
fn weights_of_version_4_see_a_position_turned() {
    use alquerque_engine::{Engine, Position, Score, Variant};

    let mut engine = Engine::new();
    engine.set_eval_bytes(include_bytes!("../data/training/format-4.weights")).unwrap();
    // Only the mover's man on e5 is wired to the output. A lone man is turned there from any corner.
    let score = |men| engine.evaluate(&Position::from_fen(Variant::Forced, men).unwrap());
    for fen in ["4w/5/2b2/5/5 w", "w4/5/2b2/5/5 w", "5/5/2w2/5/b4 b"] {
        assert_eq!(score(fen), Score::Centipoints(117), "{fen}");
    }
    assert_eq!(score("4w/5/2b2/5/5 b"), Score::Centipoints(24));
}

/// The first four rule sets run code that is compiled for them, and their copies the general code.
#[test]
fn a_copy_with_another_name_and_limit_searches_node_for_node_alike() {
    use alquerque_engine::{Engine, Game, Limits, Position, RuleSet, Signals, Variant};

    let mut limits = Limits::default();
    limits.nodes = Some(20_000);
    let search = |rule_set: RuleSet| {
        let (game, mut reports) = (Game::new(Position::start(rule_set)), Vec::new());
        Engine::new().search(&game, &limits, &Signals::new(), |report| {
            reports.push((report.nodes, report.score, report.line.clone()));
        });
        reports
    };
    for &variant in Variant::ALL {
        let copy = format!("name = 'copy'\nbase = '{variant}'\nquiet_limit = 1000");
        assert_eq!(search(RuleSet::from_toml(&copy).unwrap()), search(variant.into()), "{variant}");
    }
}
