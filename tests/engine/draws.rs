use alquerque_engine::{Ending, Game, Position, Score, Turn, Variant};

use crate::samples::set_up;
use crate::searching::{depth, engine, merit, search};

const DRAWN: Score = Score::Centipoints(0);
const STAGNATING: [Variant; 2] = [Variant::Huffing, Variant::Forced];
const THREE_AGAINST_ONE: &str = "4b/5/5/5/www2";

/// A game that stands at `position`, in which the step `turn` brings a third repetition.
fn about_to_repeat(position: &Position, turn: Turn) -> Game {
    let back = |step: Turn| format!("{}-{}", step.path()[1], step.path()[0]);
    let repeated = position.play(turn).unwrap();
    let shuffle = |reply: Turn| {
        let cycle = [reply.to_string(), back(turn), back(reply), turn.to_string()];
        let mut game = Game::new(repeated);
        for text in cycle.iter().chain(&cycle) {
            game.play(game.position().parse_turn(text).ok()?).unwrap();
        }
        (game.outcome()?.ending == Ending::Repetition).then_some(game)
    };
    let mut game = repeated.turns().into_iter().find_map(shuffle).unwrap();
    game.undo();
    game
}

#[test]
fn the_loser_seeks_a_repetition() {
    for variant in STAGNATING {
        let fresh = set_up(variant, &format!("{THREE_AGAINST_ONE} b"));
        assert!(merit(search(&mut engine(), &fresh, &depth(8)).score) < 0);
        for turn in fresh.position().turns() {
            let found = search(&mut engine(), &about_to_repeat(fresh.position(), turn), &depth(8));
            assert_eq!((found.turn, found.score), (turn, DRAWN), "{variant}");
        }
    }
}

#[test]
fn the_winner_gives_up_its_favourite_turn_to_avoid_a_repetition() {
    for variant in STAGNATING {
        let (mut engine, fresh) = (engine(), set_up(variant, &format!("{THREE_AGAINST_ONE} w")));
        let favourite = search(&mut engine, &fresh, &depth(8)).turn;
        let found = search(&mut engine, &about_to_repeat(fresh.position(), favourite), &depth(8));
        assert!(found.turn != favourite && merit(found.score) > 0, "{variant}");
    }
}

#[test]
fn without_draw_rules_a_repetition_saves_nobody() {
    for variant in STAGNATING {
        let position = *set_up(variant, &format!("{THREE_AGAINST_ONE} b")).position();
        let mut game = about_to_repeat(&position, position.turns()[0]);
        game.set_draw_rules(false);
        let score = search(&mut engine(), &game, &depth(8)).score;
        assert!(merit(score) < 0, "{variant}: {score:?}");
    }
}

#[test]
fn the_hundredth_quiet_turn_draws_unless_the_rule_is_off() {
    for variant in STAGNATING {
        let mut engine = engine();
        let mut game = set_up(variant, &format!("{THREE_AGAINST_ONE} w - 99 80"));
        assert_eq!(search(&mut engine, &game, &depth(8)).score, DRAWN);
        game.set_draw_rules(false);
        assert!(merit(search(&mut engine, &game, &depth(8)).score) > 0);
    }
}

#[test]
fn codecup_is_won_on_whites_last_turn_but_not_on_blacks() {
    let score = |fen| search(&mut engine(), &set_up(Variant::CodeCup, fen), &depth(6)).score;
    assert_eq!(score("7/7/7/7/7/b6/w6 w - 0 100"), Score::WinIn(1));
    assert_eq!(score("7/7/7/7/7/w6/b6 b - 0 99"), Score::WinIn(1));
    assert_eq!(score("7/7/7/7/7/w6/b6 b - 0 100"), DRAWN);
}
