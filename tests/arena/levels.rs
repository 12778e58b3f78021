//! `ladder`, and `variants --check`.

use crate::support::Folder;

#[test]
fn the_ladder_plays_each_level_against_the_one_below() {
    let folder = Folder::new();
    let command = "ladder --variant felli --levels 2,10 --games 10 --nodes 300";
    let text = folder.run(command);
    assert_eq!(text, folder.run(command));
    assert_ne!(text, folder.run(&format!("{command} --seed 2")));
    assert_eq!(text.lines().count(), 2);
    for (line, step) in text.lines().zip(["level  2 against 1", "level 10 against 9"]) {
        let results = line.rsplit(' ').take(3).map(|word| word[1..].parse::<u32>().unwrap());
        let [losses, draws, wins] = results.collect::<Vec<_>>()[..] else { panic!("{line}") };
        let score = f64::from(10 * wins + 5 * draws);
        assert!(line.starts_with(&format!("felli: {step} scores {score:5.1}%")), "{line}");
        assert_eq!(wins + draws + losses, 10);
    }
}

#[test]
fn a_check_finds_the_unfairness_that_a_match_hides() {
    let folder = Folder::new();
    // The first turn must take all of the other side's men.
    folder.write("rout.toml", "name = 'rout'\nbase = 'forced'\nstart = '5/5/1w3/w4/b4 b'");
    let text = folder.run("variants rout.toml --check --games 10");
    for line in [
        "rout from its start, with Black to move\n",
        "Level 3 against itself: of 10, White won 0, Black won 10, 0 drawn\n",
        "Level 10 against itself: of 2, White won 0, Black won 2, 0 drawn\n",
        "  Turns: 1 on average, from 1 to 1. Endings: no men 10\n",
        "Exact value: a win for Black\n",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn a_match_calls_the_sides_by_their_names() {
    let text = Folder::new().run("match --variant adugo --games 2 --nodes 30");
    assert!(text.contains("By colour: jaguar won ") && text.contains(", as dogs +"), "{text}");
}

#[test]
fn a_check_says_why_it_has_no_value_or_no_games() {
    let folder = Folder::new();
    let small = "lines = ['a1 b1 c1 d1 e1', 'a1 a2', 'e1 e2']\nquiet_limit = 6";
    folder.write("a.toml", format!("name = 'a'\nsteps = 'no-return'\n{small}\nstart = 'wb/5 w'"));
    let text = folder.run("variants a.toml --check --games 2");
    assert!(text.contains("Exact value: not known, since "), "{text}");
    folder.write("b.toml", "name = 'b'\nstart = '5/5/5/5/w4 b'");
    let output = folder.command("variants b.toml --check").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("b is over at its start"));
}
