use crate::{Sandbox, assert_has};

/// Under `forced` the reply to c2-c3 is c4xc2, whatever the level.
const FORCED: &[&str] = &["play", "--variant", "forced"];

#[test]
fn mistakes_in_typing_cost_nothing() {
    let sandbox = Sandbox::new();
    let flood = "x".repeat(100_000);
    let input = [b"hello\n\xff\xfe\nc2-d3\n", flood.as_bytes(), b"\n  C2 C3\r\nSAVE game.pgn\n"];
    let output = sandbox.run(FORCED, input.concat());
    assert_has(&output, "\"hello\" is not a turn");
    assert_has(&output, "c2 to d3 is not along a line");
    assert_has(&output, "too long");
    assert_has(&output, "Black plays c4xc2");
    assert_has(&sandbox.read("game.pgn"), "1. c2-c3 c4xc2 *");
}

#[test]
fn undo_takes_back_a_turn_of_each_side() {
    let output = Sandbox::new().run(FORCED, "undo\nc2c3\nundo\nmoves\nquit\nhelp\n");
    assert_has(&output, "no turn to take back");
    assert!(output.ends_with("b2-c3  c2-c3  d2-c3  d3-c3\nWhite> \n"), "{output}");
}

#[test]
fn the_engine_opens_when_the_player_is_black() {
    let output = Sandbox::new().run(&["play", "--side", "Black"], "hint\n");
    assert_has(&output, "White plays ");
    assert_has(&output, "Black> Try ");
}

#[test]
fn the_higher_throw_takes_white() {
    let output = Sandbox::new().run(&["play", "--side", "dice"], "");
    let last_throw = output.lines().rfind(|line| line.starts_with("You roll")).unwrap();
    let dice: Vec<char> = last_throw.chars().filter(char::is_ascii_digit).collect();
    assert_has(&output, if dice[0] > dice[1] { "You play White" } else { "You play Black" });
}

#[test]
fn saving_overwrites_only_its_own_file() {
    let sandbox = Sandbox::new();
    sandbox.write("alquerque-1.pgn", "precious");
    let output = sandbox.run(FORCED, "save alquerque-1.pgn\nsave no/such.pgn\nsave\nc2c3\nsave\n");
    assert_has(&output, "alquerque-1.pgn exists");
    assert_has(&output, "cannot save no/such.pgn");
    assert_eq!(sandbox.read("alquerque-1.pgn"), "precious");
    assert_has(&sandbox.read("alquerque-2.pgn"), "1. c2-c3");
}

#[test]
fn colour_is_for_those_who_want_it() {
    let is_coloured = |variables: &[&str]| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["play"]);
        command.envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_game_may_begin_anywhere() {
    let arguments = ["play", "--fen", "5/5/b4/5/w4 w", "--moves", "a1a2", "--side", "black"];
    assert_has(&Sandbox::new().run(&arguments, "a3a1\n"), "Black wins");
}

#[test]
fn a_side_of_a_hunt_is_chosen_and_addressed_by_its_name() {
    let (sandbox, hunt) = (Sandbox::new(), ["play", "--variant", "aadu-puli-attam", "--side"]);
    let output = sandbox.run(&[&hunt[..], &["Goats"]].concat(), "b1-b2\nb1\n");
    for part in
        ["You play goats", "must be placed first", "Tigers played", "w(b1)", "Goats: 14 in hand"]
    {
        assert_has(&output, part);
    }
    assert_has(
        &sandbox.refusal(&[&hunt[..], &["dogs"]].concat()),
        "white, black, goats, tigers or dice",
    );
}
