//! Reading and writing the files of rule sets.

use alquerque_engine::{Engine, Game, Position, RuleSet, Session, Variant};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::boards::random_rule_set;
use crate::strategies::{seeded, variants};

fn own(keys: &str) -> RuleSet {
    RuleSet::from_toml(&format!("name = 'own'\n{keys}")).unwrap()
}

/// Every rank, file and diagonal of 64 points.
fn dense_board() -> String {
    let name = |(file, rank): (i32, i32)| format!("{}{}", char::from(b'a' + file as u8), rank + 1);
    let mut lines = Vec::new();
    for (x, y) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        for offset in -7..15 {
            let points = (0..64).map(|n| (n / 8, n % 8));
            let line: Vec<_> = points
                .filter(|(file, rank)| rank * x - file * y == offset * (2 * x - 1))
                .map(name)
                .collect();
            lines.extend((line.len() > 1).then(|| line.join(" ")));
        }
    }
    format!("base = 'optional'\nlines = {lines:?}")
}

#[test]
fn each_bad_file_gets_its_line_and_cause() {
    let points =
        |rank| (b'a'..=b'w').map(|file| format!("{}{rank} ", char::from(file))).collect::<String>();
    let too_many = format!("lines = ['{}',\n'{}',\n'{}']", points(1), points(2), points(3));
    for (keys, expected) in [
        ("captures = 'optional'", "line 2: \"captures\" is not a key: choose one of name, base"),
        ("\ncapture = 'forced'", "line 3: capture takes optional, huffed or compulsory, not"),
        ("capture = optional", "line 2: this is not TOML"),
        ("chain = 'none'\nchain = 'none'", "line 3: this is not TOML: duplicate key"),
        ("[rules]\nchain = 'none'", "line 2: \"rules\" is not a key"),
        ("base = 'chess'", "line 2: base takes one of huffing, forced"),
        ("repetition = 'true'", "line 2: repetition takes true or false, not the string \"true\""),
        ("quiet_limit = -1", "line 2: quiet_limit takes a whole number up to 1000000"),
        ("move_limit = 4294967295", "line 2: move_limit takes a whole number"),
        ("start = 'bbb/3/www w'", "line 2: the start does not fit: bad FEN: own is played on 5"),
        ("start = '5/5/5/5/5 w'", "line 2: the start does not fit: bad FEN: the board is empty"),
        ("lines = ['a1 b1']", "line 2: a board of its own needs a start"),
        ("lines = []", "line 2: lines takes a list such as"),
        ("lines = [['a1', 'b1']]", "line 2: lines takes a list such as"),
        ("lines = [\n'a1 b1',\n'a1']", "line 4: in \"a1\": a line needs at least two points"),
        ("lines = ['a1 b1 a1 c1']", "line 2: in \"a1 b1 a1 c1\": the line has a1 twice"),
        ("lines = ['a1 b1 b2 a2 a1']", "a closed line needs at least 5 different points"),
        ("lines = ['a1 b1 c1 b2 a2 a1', 'b1 a2']", "a step or a jump from b1 to a2"),
        ("white = 'goats'", "line 2: white takes a table such as"),
        (
            "[black]\ncapture = false",
            "line 3: \"capture\" is not a key: choose one of name, captures",
        ),
        ("white.fewest = 0", "line 2: fewest takes a whole number from 1 to 255"),
        ("white.name = ' '", "line 2: name takes a line of text"),
        ("white.name = \"a\\nb\"", "line 2: name takes a line of text"),
        ("white.captures = false", "line 2: a rule set with captures = false needs a capture that"),
        (
            "black.fewest = 2\nsteps = 'forward'",
            "line 3: a rule set with a fewest above 1 needs steps",
        ),
        (
            "base = 'forward'\nstart = '5/5/5/5/5[2w2b] w'",
            "line 3: a rule set with men in hand needs",
        ),
        ("base = 'bagh-chal'\ncapture = 'huffed'", "line 3: a rule set with captures = false"),
        ("start = '5/5/5/5/w4[256b] w'", "men in hand are written as [20w] or [5w6b], up to 255"),
        ("base = 'bagh-chal'\nwhite.name = 'Tigers'", "line 3: \"Tigers\" could mean either side"),
        ("white.name = 'black'", "line 2: \"black\" could mean either side"),
        ("at.a1 = [0, 0]", "line 2: at needs all points or none, and lacks a2"),
        ("[at]\nf1 = [0, 0]", "line 3: at has f1, which is not on the board"),
        ("at.a1 = [0, nan]", "line 2: at takes [x, y] for a point"),
        ("at.a1 = [0, 1, 2]", "line 2: at takes [x, y] for a point"),
        ("at = { a1 = [0, 1], a2 = [0.0, 1] }", "at draws a1 and a2 in the same place"),
        ("at = { a1 = [0, 1], A1 = [0, 2] }", "at has a1 twice"),
        ("lines = ['a1 b1 c1', 'c1 b1']", "another line joins c1 and b1 already"),
        (
            "lines = ['a1 b1 c1', 'a1 b2 c1']",
            "a step or a jump from a1 to c1, and a turn could not",
        ),
        ("lines = ['a1 b1 c1', 'a1 c1']", "a step or a jump from a1 to c1, and a turn could not"),
        ("lines = ['a1, b1']", "line 2: \"a1,\" is no point"),
        ("lines = ['w1 x1']", "line 2: \"x1\" is no point"),
        ("lines = ['a9 a10']", "line 2: \"a10\" is no point"),
        ("lines = ['a1 b1 \u{441}1']", "(the line has 'с', U+0441, which is not ASCII)"),
        ("chain \u{ff1d} 'none'", "U+FF1D, which is not ASCII"),
        (&too_many, "line 4: in \"a3 b3"),
        (&too_many, "the board has more than 64 points"),
        ("steps = 'forward'\nlines = ['a1 b1 c1', 'b1 d1']\nstart = 'w2b w'", "and b1 has more"),
        (&"#".repeat(70_000), "may have 64 KiB at most"),
    ] {
        let error = RuleSet::from_toml(&format!("name = 'own'\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{keys}: {error}");
    }
}

#[test]
fn a_name_is_required_plain_and_the_users_own() {
    for (file, expected) in [
        ("", "the file needs a name"),
        ("name = 'My Game'", "line 1: name takes up to 32 lower-case letters"),
        ("name = ''", "line 1: name takes up to 32"),
        ("\nname = 'forced'", "line 2: forced is the name of a built-in rule set with other rules"),
        ("name = 'adugo'\nbase = 'bagh-chal'", "line 1: adugo is the name of a built-in rule set"),
    ] {
        let error = RuleSet::from_toml(file).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{file}: {error}");
    }
}

#[test]
fn a_rule_set_from_before_its_name_was_taken_stays_the_users() {
    let own = RuleSet::from_toml("name = 'pretwa'\nbase = 'felli'").unwrap();
    assert_eq!((own.variant(), own.points().count()), (None, 13));
    let (sender, replies) = std::sync::mpsc::channel();
    let mut session =
        Session::new(Engine::new(), move |line| sender.send(line.to_owned()).unwrap());
    session.add_rule_set(own);
    session.feed("setoption name Variant value pretwa\nquery fen");
    assert_eq!(replies.try_iter().last().unwrap(), "response bbb/bbb/1/www/www w - 0 1");
}

#[test]
fn a_file_is_the_same_however_it_is_typed() {
    let clean = own("chain = 'none'\nlines = ['a1 b1 c1', 'a1 a2']\nstart = 'b/w2 w'");
    let untidy = "\u{feff}# mine\r\n\r\nstart = \"B/W11 w - 0 1\"\r\n\"name\"\t= \"own\"\r\n\
        chain = 'None' # one\r\nlines = [\r\n ' A2  a1 ',\r\n \"c1\tb1 a1\",\r\n]";
    assert_eq!(RuleSet::from_toml(untidy), Ok(clean));
    let pasted = "name\u{a0}= “own”\u{200b} # é\n\u{2003}chain = ‘to–the–end’";
    assert_eq!(RuleSet::from_toml(pasted), Ok(own("chain = 'to-the-end'")));
}

#[test]
fn other_rules_of_the_same_name_are_another_rule_set() {
    assert_ne!(own("chain = 'none'"), own(""));
    assert_ne!(Position::start(own("chain = 'none'")), Position::start(own("")));
    assert_eq!(own("base = 'forced'").variant(), None);
}

#[test]
fn a_built_in_rule_set_is_written_whole_and_read_back() {
    for &variant in Variant::ALL {
        let rule_set = RuleSet::from(variant);
        assert_eq!((rule_set.name(), rule_set.variant()), (variant.name(), Some(variant)));
        assert_eq!(Position::start(variant).rule_set(), variant);
        assert_eq!(RuleSet::from_toml(&rule_set.to_toml()), Ok(rule_set));
    }
}

#[test]
fn the_limits_of_a_file_end_its_games() {
    let verdict = |keys, turns: &str| {
        let mut game = Game::new(Position::from_fen(own(keys), "4b/5/5/5/w4 w").unwrap());
        for text in turns.split_whitespace() {
            game.push(game.position().parse_turn(text).unwrap());
        }
        game.outcome().map(|outcome| outcome.to_string()).unwrap_or_default()
    };
    let twice = "a1b1 e5d5 b1a1 d5e5 ".repeat(2);
    assert_eq!(verdict("quiet_limit = 2", "a1b1"), "");
    assert_eq!(verdict("quiet_limit = 1", "a1b1"), "Draw: no man has left the board in 1 turn");
    assert_eq!(
        verdict("quiet_limit = 2", "a1b1 e5d5"),
        "Draw: no man has left the board in 2 turns"
    );
    assert_eq!(
        verdict("quiet_limit = 2\nmove_limit = 1", "a1b1 e5d5"),
        "Draw: the move limit is reached"
    );
    assert_eq!(verdict("quiet_limit = 0", &twice), "Draw: the same position for the third time");
    assert_eq!(verdict("repetition = false", &twice), "");
}

#[test]
fn a_position_with_too_many_captures_is_refused_or_reported() {
    let men = "8/1b1b1b2/bbbbbbb1/1b1b1b2/bbbbbbb1/1b1b1b2/bbbbbbb1";
    let dense = own(&format!("{}\nstart = '{men}/1b1b1b1w b'", dense_board()));
    let error = Position::from_fen(dense, &format!("{men}/1b1b1bw1 b")).unwrap_err().to_string();
    assert_eq!(error, "bad FEN: White has more than 250000 ways to capture");
    // White's man needs a step to get at them.
    assert!(Position::start(dense).perft(3) < 1_000_000);
    assert_eq!(Position::start(dense).perft(4), u64::MAX);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_rule_set_is_read_as_written(seed: u64) {
        let (_, rule_set) = random_rule_set(seed);
        prop_assert_eq!(RuleSet::from_toml(&rule_set.to_toml()), Ok(rule_set));
    }

    #[test]
    fn a_damaged_file_is_refused_in_one_line_or_sound(
        variant in variants(),
        at: Index,
        patch in "[a-h0-9 \"=\n]{0,2}|.",
    ) {
        let mut file = RuleSet::from(variant).to_toml().replacen(variant.name(), "own", 1);
        let at = at.index(file.len());
        file.replace_range(at..=at, &patch);
        match RuleSet::from_toml(&file) {
            Ok(read) => prop_assert_eq!(Position::start(read).perft(1), Position::start(read).turns().len() as u64),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
