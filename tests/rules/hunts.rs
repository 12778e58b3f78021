//! Men in hand, unlike sides, closed lines, and what a file says of a game's look.

use alquerque_engine::{Ending, Game, Position, RuleSet, Side, Variant};

fn own(keys: &str) -> RuleSet {
    RuleSet::from_toml(&format!("name = 'own'\n{keys}")).unwrap()
}

fn played(rule_set: impl Into<RuleSet>, fen: &str, turns: &str) -> Game {
    let mut game = Game::new(Position::from_fen(rule_set, fen).unwrap());
    for text in turns.split_whitespace() {
        game.play(game.position().parse_turn(text).unwrap()).unwrap();
    }
    game
}

#[test]
fn a_placement_is_its_point_and_restarts_the_count() {
    let game = played(Variant::BaghChal, "startpos", "@C3 a1-b1 b2");
    assert_eq!(game.position().to_string(), "b3b/5/2w2/1w3/1b2b[18w] b - 0 2");
    let first = game.turns()[0];
    assert_eq!((format!("{first} {first:#}"), first.placed()), ("c3 c3".into(), "c3".parse().ok()));
    assert_eq!(
        [game.position().men_in_hand(Side::White), game.position().men(Side::White)],
        [18, 20]
    );
}

#[test]
fn each_refused_turn_has_its_cause() {
    for (fen, turn, cause) in [
        ("b3b/5/5/5/bw2b[19w] w", "b1-c1", "a man in hand must be placed first"),
        ("b3b/5/5/5/bw2b[19w] w", "b1", "b1 is occupied"),
        ("b3b/5/5/5/bw2b[19w] b", "@c3", "there is no man in hand to place"),
        ("b3b/5/5/5/bw2b[19w] w", "@c3c4", "is not a turn"),
        ("b3b/wwwww/wwwww/wwwww/wb1b1 w", "a1xc1", "this side cannot capture"),
    ] {
        let position = Position::from_fen(Variant::BaghChal, fen).unwrap();
        let error = position.parse_turn(turn).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn hands_are_read_in_any_order_and_only_where_the_start_has_some() {
    let read = |variant, hands: &str| {
        let position = Position::from_fen(variant, &format!("5/5/5/5/b4{hands} w"));
        position.map_or_else(|error| error.to_string(), |position| position.to_string())
    };
    assert_eq!(read(Variant::BaghChal, "[6B17W]"), "5/5/5/5/b4[17w6b] w - 0 1");
    assert_eq!(read(Variant::Optional, "[0w]"), read(Variant::Optional, "[]"));
    assert_eq!(read(Variant::Optional, "[1w]"), "bad FEN: optional has no men in hand");
    for bad in ["[w]", "[2]", "[2w", "[2w3w]", "[2w]]", "[2é]", "[-2w]", "[99999999999w]"] {
        assert!(read(Variant::BaghChal, bad).contains("men in hand are written as"), "{bad}");
    }
}

#[test]
fn the_end_names_the_sides() {
    let end = |rule_set, fen, turns| played(rule_set, fen, turns).outcome().unwrap();
    let eaten = end(Variant::BaghChal.into(), "b3b/5/5/5/bw2b[15w] b", "a1xc1");
    assert_eq!((eaten.winner, eaten.ending), (Some(Side::Black), Ending::TooFewMen));
    assert_eq!(eaten.to_string(), "Tigers won: fewer than 16 goats left");
    let caught = end(Variant::CatchTheHare.into(), "wwww1/5/w1w2/ww3/bw1w1 w", "d1-c1");
    assert_eq!(caught.to_string(), "Hunters won: hare cannot move");
    let unnamed = end(own("base = 'forced'\nblack.fewest = 2"), "4b/5/5/5/wb3 w", "a1xc1");
    assert_eq!(unnamed.to_string(), "White wins: Black has fewer than 2 men");
    let row = own("base = 'optional'\nlines = ['a1 b1']\nstart = '2[2w1b] w'");
    assert_eq!(end(row, "startpos", "a1 b1").ending, Ending::FullBoard);
}

#[test]
fn a_sides_table_replaces_that_of_the_base() {
    let rule_set = own("base = 'bagh-chal'\nwhite = { fewest = 15 }");
    assert_eq!(
        [Side::White, Side::Black].map(|side| rule_set.side_name(side)),
        ["White", "tigers"]
    );
    assert!(rule_set.may_capture(Side::White) && rule_set.fewest(Side::White) == 15);
}

#[test]
fn a_closed_line_is_the_same_from_any_point_and_either_way() {
    let ring = |line| own(&format!("lines = ['{line}']\nstart = 'w1/b2 w'"));
    assert_eq!(ring("a1 b1 c1 b2 a2 a1"), ring("b2 c1 b1 a1 a2 b2"));
    assert_eq!(Position::start(ring("a1 b1 c1 b2 a2 a1")).turns()[0].to_string(), "a2xb1");
}

#[test]
fn only_a_line_that_goes_once_round_a_circle_is_one() {
    let circle = |line: &str| {
        let rule_set = own(&format!("lines = ['{line}']\nstart = 'wb/2/2/2 w'"));
        rule_set.circle(rule_set.lines().next().unwrap()).map(|circle| circle.centre)
    };
    assert_eq!(circle("b1 c1 d2 d3 c4 b4 a3 a2 b1"), Some([1.5, 1.5]));
    assert_eq!(circle("b1 c1 d2 d3 c4 b4 a3 a2"), None);
    assert_eq!(circle("b1 c1 e2 d3 c4 b4 a3 a2 b1"), None);
    assert_eq!(circle("b1 d3 a3 c1 c4 a2 d2 b4 b1"), None);
}

#[test]
fn the_look_is_no_part_of_the_rules_and_is_written_whole() {
    let name = "l'\"Once\"; [\\] बाघ\u{200d}";
    let file =
        RuleSet::from(Variant::Pretwa).to_toml().replace("a1 = [0.0, 0.0]", "a1 = [0, 1e-9]");
    let key = r#"white.name = "l'\"Once\"; [\\] बाघ\u200d""#;
    let restyled = RuleSet::from_toml(&format!("{key}\n{file}")).unwrap();
    assert_eq!(restyled, RuleSet::from(Variant::Pretwa));
    let read = RuleSet::from_toml(&restyled.to_toml()).unwrap();
    assert_eq!(read.side_name(Side::White), name);
    assert_eq!(read.drawn_at("a1".parse().unwrap()), Some([0.0, 1e-9]));
    assert_eq!(own("base = 'pretwa'").drawn_at("b4".parse().unwrap()), Some([0.0, -3.0]));
    let other_board = own("base = 'pretwa'\nlines = ['a1 b4']\nstart = 'b/w w'");
    assert_eq!(other_board.drawn_at("b4".parse().unwrap()), Some([1.0, 3.0]));
}
