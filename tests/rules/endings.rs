//! Each way in which a game ends, and which comes first.

use alquerque_engine::Variant::{CodeCup, Forced, Forward, Huffing};
use alquerque_engine::{Game, Position, Variant};

const THERE_AND_BACK: &str = "a1b1 e5d5 b1a1 d5e5 ";

fn game(variant: Variant, fen: &str, turns: &str) -> Game {
    let mut game = Game::new(Position::from_fen(variant, fen).unwrap());
    for text in turns.split_whitespace() {
        game.play(game.position().parse_turn(text).unwrap()).unwrap();
    }
    game
}

fn verdict(game: &Game) -> String {
    game.outcome().map_or("none".to_owned(), |outcome| outcome.to_string())
}

#[test]
fn each_ending_has_its_sentence() {
    let twice = THERE_AND_BACK.repeat(2);
    for (variant, fen, turns, expected) in [
        (Forced, "5/5/5/b4/w4 w", "a1a3", "White wins: Black has no men left"),
        (Huffing, "4w/5/5/5/b4 b e5", "xe5", "Black wins: White has no men left"),
        (Forced, "5/5/5/5/b4 b", "", "Black wins: White has no men left"),
        (Forward, "w4/5/5/5/1b3 w", "", "Black wins: White cannot move"),
        (Forced, "bbbbb/bbbbb/bbwww/wwwww/wwwww w", "", "Draw: the board is full"),
        (Forced, "4b/5/5/5/w4 w", &twice, "Draw: the same position for the third time"),
        (Huffing, "4b/5/5/5/w4 w", &twice, "Draw: the same position for the third time"),
        (Forced, "4b/5/5/5/w4 w - 99", "a1a2", "Draw: no man has left the board in 100 turns"),
        (CodeCup, "6b/7/7/7/7/7/w6 b - 0 100", "g7g6", "Draw: the move limit is reached"),
    ] {
        assert_eq!(verdict(&game(variant, fen, turns)), expected, "{variant} {fen} {turns}");
    }
}

#[test]
fn a_game_goes_on_just_short_of_each_ending() {
    for (variant, fen, turns) in [
        (Forced, "4b/5/5/5/w4 w", THERE_AND_BACK),
        (Forced, "4b/5/5/5/w4 w - 98", "a1a2"),
        (CodeCup, "6b/7/7/7/7/7/w6 w - 0 100", "a1a2"),
        // These two have no draw by count.
        (Forward, "4b/5/5/5/w4 w - 99", "a1a2"),
        (CodeCup, "6b/7/7/7/7/7/w6 w - 99", "a1a2"),
        // White can move only after the huff.
        (Huffing, "4b/5/b1b2/bb3/wbb2 w a2", ""),
    ] {
        assert_eq!(verdict(&game(variant, fen, turns)), "none", "{variant} {fen} {turns}");
    }
}

#[test]
fn marks_make_a_position_another_one() {
    let fen = "4b/5/5/5/w4 w e5";
    assert_eq!(verdict(&game(Huffing, fen, &THERE_AND_BACK.repeat(2))), "none");
    assert_ne!(verdict(&game(Huffing, fen, &THERE_AND_BACK.repeat(3))), "none");
}

#[test]
fn a_position_that_is_taken_back_has_not_occurred() {
    let mut undone = game(Forced, "4b/5/5/5/w4 w", &THERE_AND_BACK.repeat(3));
    for _ in 0..8 {
        undone.undo();
    }
    assert_eq!(verdict(&undone), "none");
    assert_eq!(undone, game(Forced, "4b/5/5/5/w4 w", THERE_AND_BACK));
}

#[test]
fn draw_rules_can_be_turned_off_but_the_move_limit_cannot() {
    for (mut game, still_ends) in [
        (game(Forced, "4b/5/5/5/w4 w", &THERE_AND_BACK.repeat(2)), false),
        (game(Huffing, "4b/5/5/5/w4 w - 100", ""), false),
        (game(CodeCup, "6b/7/7/7/7/7/w6 w - 0 101", ""), true),
    ] {
        assert!(game.outcome().is_some());
        game.set_draw_rules(false);
        assert_eq!(game.outcome().is_some(), still_ends, "{game:?}");
    }
}

#[test]
fn the_largest_counters_do_not_overflow() {
    let counters = format!("- {0} {0}", u32::MAX);
    let game = game(CodeCup, &format!("6b/7/7/7/7/7/w6 b {counters}"), "g7g6 a1a2");
    assert_eq!(verdict(&game), "Draw: the move limit is reached");
}

#[test]
fn a_turn_from_another_position_is_refused_and_changes_nothing() {
    let turn = Position::start(Forced).parse_turn("c2c3").unwrap();
    let mut game = game(Forced, "4b/5/5/5/w4 w", "");
    let before = game.clone();
    assert_eq!(game.play(turn).unwrap_err().to_string(), "there is no man on c2");
    assert_eq!(game, before);
}
