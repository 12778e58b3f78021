use crate::support::{Folder, PROGRAM};
use crate::{PLAY, bytes};

#[test]
fn the_seed_decides_the_games_and_the_threads_do_not() {
    let folder = Folder::new();
    for (file, flags) in [("a", "--threads 1"), ("b", "--threads 3"), ("c", "--seed 2")] {
        let report = folder.run(&format!("{PLAY} --games 70 --slips 10 {flags} --out {file}"));
        assert_eq!(report, format!("{file} has 70 games\n"));
    }
    assert!(bytes(&folder, "a") == bytes(&folder, "b"));
    assert!(bytes(&folder, "a")[100..] != bytes(&folder, "c")[100..]);
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_bytes() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --games 20 --out whole"));
    let whole = bytes(&folder, "whole");
    for length in [0, 3, 9, 12, 30, 49, 50, 51, 200, whole.len() / 2, whole.len() - 1, whole.len()]
    {
        // A power cut can leave zeros where the rest should be.
        for zeros in [0, if length > 0 { 5000 } else { 0 }] {
            folder.write("part", [&whole[..length], &vec![0; zeros]].concat());
            folder.run(&format!("{PLAY} --games 20 --out part --resume"));
            assert!(bytes(&folder, "part") == whole, "{length}, {zeros}");
        }
    }
}

#[test]
fn the_slurm_scripts_shards_hold_the_games_of_one_run() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --games 100 --out whole"));
    let arguments = PLAY.split(' ').filter(|&word| word != "play");
    for shard in ["1", "2", "3"] {
        let mut task = folder.program(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/match.sbatch"));
        task.arg(".").args(arguments.clone()).args(["--games", "100"]);
        task.envs([("ALQUERQUE_ENGINE", PROGRAM), ("SLURM_ARRAY_TASK_ID", shard), ("SHARDS", "3")]);
        assert!(task.output().unwrap().status.success());
    }
    // The counts of games and positions, and the error of the blank weights.
    let summary = |files| {
        let report = folder.run(&format!("train fit {files} --blank --epochs 1 --out weights"));
        report.lines().take(3).collect::<Vec<_>>().join("\n")
    };
    assert!(summary("whole").starts_with("100 games"));
    assert_eq!(summary("shard-3.games shard-1.games shard-2.games"), summary("whole"));
}

#[test]
fn no_file_is_spoiled() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --games 5 --out games"));
    folder.write("notes", "some notes");
    let games = bytes(&folder, "games");
    folder.refuses(&format!("{PLAY} --out games"), "add --resume");
    folder.refuses(&format!("{PLAY} --out games --resume --seed 2"), "--seed must be the same");
    let mut damaged = games.clone();
    damaged[50..54].fill(0);
    folder.write("damaged", &damaged);
    folder.refuses(&format!("{PLAY} --out damaged --resume"), "it is damaged");
    assert!(bytes(&folder, "damaged") == damaged);
    folder.refuses(&format!("{PLAY} --out notes --resume"), "not a file of self-play games");
    folder.refuses("train fit games --out games", "holds no weights");
    assert!(bytes(&folder, "games") == games && folder.read("notes") == "some notes");
}

#[test]
fn weights_bring_their_rule_set_to_play_and_stop_a_match_of_another() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --games 40 --out first"));
    folder.run("train fit first --epochs 1 --out weights");
    folder.run("train play --weights weights --nodes 30 --games 40 --out second");
    folder.run("train fit first second --epochs 1 --out weights");
    let game = "match --games 2 --nodes 50 --option EvalFile=weights";
    folder.run(&format!("{game} --variant forced"));
    folder.refuses(game, "EvalFile is for forced");
}

#[test]
fn games_carry_a_user_s_rules_and_serve_no_others_of_that_name() {
    let folder = Folder::new();
    let play = "train play --variant own.toml --nodes 30 --games 60 --out";
    folder.write("own.toml", "name = 'a-name-of-some-length'\nbase = 'felli'");
    folder.run(&format!("{play} games"));
    folder.write("own.toml", "name = 'a-name-of-some-length'\nbase = 'felli'\nchain = 'none'");
    folder.refuses(&format!("{play} games --resume"), "the rules of --variant must be the same");
    folder.run(&format!("{play} other"));
    folder.refuses("train fit games other --out weights", "other rules that are also named");
    folder.run("train fit games --epochs 1 --out weights");
    folder.refuses("train fit other --out weights", "other rules that are also named");
}

#[test]
fn self_play_ends_under_any_rules() {
    let folder = Folder::new();
    let play = "train play --variant own.toml --nodes 30 --games 3";
    // Each man has one step, for ever.
    let rules = "name = 'own'\nlines = ['a1 b1', 'a2 b2']\nrepetition = false\nquiet_limit = 0";
    folder.write("own.toml", format!("{rules}\nmove_limit = 9000\nstart = 'b1/w1 w'"));
    assert_eq!(folder.run(&format!("{play} --out games")), "games has 3 games\n");
    folder.write("own.toml", "name = 'own'\nlines = ['a1 b1']\nstart = 'wb w'");
    folder.refuses(&format!("{play} --out none"), "over at its start");
}

#[test]
fn tables_add_their_values_to_the_same_games() {
    let folder = Folder::new();
    folder.refuses(&format!("{PLAY} --dir . --out exact"), "has no tables for forced");
    folder.run("tables build --variant forced --men 5 --dir .");
    let report = |flags, file| {
        folder.run(&format!("{PLAY} --games 100 {flags} --out {file}"));
        folder.run(&format!("train fit {file} --blank --epochs 1 --out weights"))
    };
    let (plain, exact) = (report("", "plain"), report("--dir .", "exact"));
    assert_eq!(plain.lines().next(), exact.lines().next());
    assert_ne!(plain, exact);
}

#[test]
fn tables_teach_the_positions_that_they_cover() {
    use alquerque_engine::{Engine, Position, Score, Variant};

    let folder = Folder::new();
    folder.run("tables build --variant forced --men 5 --dir .");
    folder.run(&format!("{PLAY} --games 100 --out games"));
    folder.run("train fit games --blank --epochs 40 --dir . --out weights");
    let mut engine = Engine::new();
    engine.set_eval_file(Some(&folder.path("weights"))).unwrap();
    let score = engine.evaluate(&Position::from_fen(Variant::Forced, "b4/5/5/5/1www1 w").unwrap());
    // Two men ahead, as users are told it.
    assert!((Score::Centipoints(100)..Score::Centipoints(250)).contains(&score), "{score}");
}

#[test]
fn tables_teach_positions_that_were_not_played() {
    let folder = Folder::new();
    folder.run("tables build --variant felli --men 12 --dir .");
    // A longer game repeats positions, which tables label only once.
    folder.run("train play --variant felli --blank --nodes 30 --games 100 --turns 2 --out games");
    let [taught, played] = ["--dir .", ""].map(|flags| {
        let report = folder.run(&format!("train fit games --blank --epochs 1 {flags} --out new"));
        let count = report.split(" positions to fit").next().unwrap().rsplit(' ').next();
        count.unwrap().parse::<u32>().unwrap()
    });
    assert!(taught > played, "{taught} positions against {played}");
}

#[test]
fn a_hunt_is_played_and_fitted() {
    let folder = Folder::new();
    folder
        .run("train play --variant bagh-chal --blank --nodes 30 --turns 30 --games 40 --out games");
    assert!(folder.run("train fit games --blank --epochs 1 --out weights").starts_with("40 games"));
}
