//! A game against the engine in the terminal.

mod picture;
mod request;
mod save;
mod session;

use std::io;

use super::arguments::PositionArgs;
use crate::engine::LEVEL;
use crate::engine::NEWCOMER_LEVEL;
use crate::rules::Side;
use session::Session;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine play
  alquerque-engine play --variant forced --level 6 --side dice
  alquerque-engine play --fen '3b1/3bb/1www1/ww2w/w3w w'";

/// Play against the engine in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The engine's strength, from 1 (a beginner's) to 10 (full)
    #[arg(long, value_name = "N", default_value_t = NEWCOMER_LEVEL)]
    #[arg(value_parser = clap::value_parser!(u8).range(LEVEL.min as i64..=LEVEL.max as i64))]
    level: u8,
    /// Your side
    #[arg(long, value_enum, default_value_t = SideChoice::White, ignore_case = true)]
    side: SideChoice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SideChoice {
    White,
    Black,
    Dice,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = args.position.game()?;
    // anstream drops the colours where they are not wanted, as in a pipe or under NO_COLOR.
    let mut out = anstream::stdout();
    let person = match args.side {
        SideChoice::White => Side::White,
        SideChoice::Black => Side::Black,
        SideChoice::Dice => roll_dice(&mut out)?,
    };
    Session::new(game, person, args.level.into(), out)?.play(io::stdin().lock())
}

/// The higher throw takes White.
fn roll_dice(out: &mut impl io::Write) -> io::Result<Side> {
    loop {
        let [yours, theirs] = [(); 2].map(|()| rand::random_range(1..=6));
        writeln!(out, "You roll {yours} and the engine rolls {theirs}.")?;
        if yours != theirs {
            return Ok(if yours > theirs { Side::White } else { Side::Black });
        }
    }
}
