//! A game against the engine in the terminal, written on the library alone.
//!
//! Run it with `cargo run --release --example game -- sholo-guti`.

use std::error::Error;
use std::io;
use std::time::Duration;

use alquerque_engine::pgn::Record;
use alquerque_engine::{Engine, Game, Limits, Point, Position, RuleSet, Side, Signals};

fn main() -> Result<(), Box<dyn Error>> {
    let rule_set = std::env::args().nth(1).map(|name| name.parse::<RuleSet>()).transpose()?;
    let mut game = Game::new(Position::start(rule_set.unwrap_or_default()));
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    limits.move_time = Some(Duration::from_millis(200));

    let mut lines = io::stdin().lines();
    while game.outcome().is_none() {
        let position = *game.position();
        if position.side_to_move() == Side::Black {
            let decision = engine.search(&game, &limits, &Signals::new(), |_| {});
            let turn = decision.turn.expect("the game goes on");
            println!("The engine plays {turn}.");
            game.push(turn);
            continue;
        }
        print_board(&position);
        println!("Your turn, such as {}:", position.turns()[0]);
        let Some(line) = lines.next() else { break };
        match position.parse_turn(&line?) {
            Ok(turn) => game.push(turn),
            Err(refusal) => println!("{refusal}"),
        }
    }
    if let Some(outcome) = game.outcome() {
        println!("{outcome}.");
    }
    print!("\n{}", Record::new(&game));
    Ok(())
}

fn print_board(position: &Position) {
    let points: Vec<Point> = position.rule_set().points().collect();
    let files = points.iter().map(|point| point.file() + 1).max().unwrap_or(0);
    let ranks = points.iter().map(|point| point.rank() + 1).max().unwrap_or(0);
    for rank in (0..ranks).rev() {
        let symbol = |file| {
            let point = Point::new(file, rank).filter(|point| points.contains(point));
            match point.map(|point| position.man_at(point)) {
                Some(Some(Side::White)) => " w",
                Some(Some(Side::Black)) => " b",
                Some(None) => " .",
                None => "  ",
            }
        };
        println!("{}{}", rank + 1, (0..files).map(symbol).collect::<String>());
    }
    println!(" {}", (b'a'..b'a' + files).flat_map(|file| [' ', file.into()]).collect::<String>());
}
