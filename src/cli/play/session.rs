//! The conversation between a player and the engine.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use super::picture::picture;
use super::request::Request;
use super::save::Saver;
use crate::engine::Engine;
use crate::notation::TurnError;
use crate::notation::pgn::Record;
use crate::rules::{Game, Position, Side, Turn};
use crate::search::{Limits, Signals};
use crate::storage::default_folder;

const THINKING_TIME: Duration = Duration::from_secs(1);

const HELP_OPENING: &str = "\
Step along a line to an empty point, or jump over an enemy man to take it.";
const HELP_ON_TURNS: &str = "  c2-c3        a step (c2c3 will do, in either letter case)
  b4xd2xd4     a capture, naming every point landed on
";
const HELP_ON_HUFFS: &str = "  xb2,c2-c3    a huff of b2, then a step\n";
const HELP_ON_COMMANDS: &str = "  moves        list your legal turns
  hint         ask for a good turn
  undo         take back your last turn
  save [FILE]  write the game as PGN
  help         show this text
  quit         leave
An empty line draws the board again.";

pub struct Session<W> {
    game: Game,
    person: Side,
    level: usize,
    opponent: Engine,
    saver: Saver,
    out: W,
}

impl<W: Write> Session<W> {
    pub fn new(game: Game, person: Side, level: usize, out: W) -> anyhow::Result<Session<W>> {
        let mut opponent = engine_with_tables();
        opponent.set_level(level)?;
        Ok(Session { game, person, level, opponent, saver: Saver::default(), out })
    }

    pub fn play(mut self, mut input: impl BufRead) -> anyhow::Result<()> {
        let Session { person, level, .. } = self;
        let variant = self.game.position().rule_set();
        writeln!(self.out, "Alquerque ({variant}). You play {person} against level {level}.")?;
        writeln!(self.out, "{}", variant.summary())?;
        writeln!(self.out, "Type a turn such as c2-c3, or moves, hint, undo, save, help or quit.")?;
        self.reply()?;
        loop {
            write!(self.out, "{person}> ")?;
            self.out.flush()?;
            match Request::read(&mut input)? {
                Request::Quit => return Ok(writeln!(self.out)?),
                Request::Board => self.show(),
                Request::Help => self.help(),
                Request::TooLong => writeln!(self.out, "That line is too long."),
                Request::Undo => self.undo(),
                Request::Save(name) => self.save(name),
                _ if self.game.outcome().is_some() => self.announce_end(),
                Request::Moves => self.list_turns(),
                Request::Hint => self.hint(),
                Request::Turn(text) => self.enter(&text),
            }?;
        }
    }

    fn help(&mut self) -> io::Result<()> {
        let variant = self.game.position().rule_set();
        let huffs = if variant.rules().has_huffs() { HELP_ON_HUFFS } else { "" };
        writeln!(self.out, "{HELP_OPENING}\nYou win {}\n", variant.way_to_win())?;
        writeln!(self.out, "{HELP_ON_TURNS}{huffs}{HELP_ON_COMMANDS}\n{}", variant.summary())
    }

    fn enter(&mut self, text: &str) -> io::Result<()> {
        match self.game.position().parse_turn(text) {
            Ok(turn) => {
                self.game.push(turn);
                self.reply()
            }
            Err(error @ TurnError::Unreadable(_)) => writeln!(self.out, "{error}, or type help."),
            Err(error) => writeln!(self.out, "{error}."),
        }
    }

    /// Lets the engine move if it is its turn, and shows the board.
    fn reply(&mut self) -> io::Result<()> {
        let mover = self.game.position().side_to_move();
        if mover != self.person
            && let Some(turn) = best_turn(&mut self.opponent, &self.game)
        {
            self.game.push(turn);
            let huff = turn.huff().map(|man| format!(", huffing your man on {man}"));
            writeln!(self.out, "{mover} plays {turn}{}.", huff.unwrap_or_default())?;
        }
        self.show()
    }

    fn show(&mut self) -> io::Result<()> {
        writeln!(self.out, "\n{}", picture(&self.game))?;
        if self.game.outcome().is_some() {
            return self.announce_end();
        }
        let position = self.game.position();
        for man in position.rules().board.points(position.state().marked) {
            writeln!(self.out, "You may huff {man}: begin your turn with x{man},")?;
        }
        Ok(())
    }

    fn announce_end(&mut self) -> io::Result<()> {
        let Some(outcome) = self.game.outcome() else { return Ok(()) };
        writeln!(self.out, "{outcome}. You can still undo, save or quit.")
    }

    fn list_turns(&mut self) -> io::Result<()> {
        let mut turns: Vec<_> = self.game.position().turns().iter().map(Turn::to_string).collect();
        turns.sort_unstable();
        writeln!(self.out, "{}", turns.join("  "))
    }

    fn hint(&mut self) -> io::Result<()> {
        let Some(turn) = best_turn(&mut engine_with_tables(), &self.game) else { return Ok(()) };
        writeln!(self.out, "Try {turn}.")
    }

    fn undo(&mut self) -> io::Result<()> {
        let was_ours = |position: &Position| position.side_to_move() == self.person;
        let Some(ply) = self.game.earlier().iter().rposition(was_ours) else {
            return writeln!(self.out, "You have no turn to take back.");
        };
        while self.game.turns().len() > ply {
            self.game.undo();
        }
        self.show()
    }

    fn save(&mut self, name: Option<String>) -> io::Result<()> {
        let mut record = Record::new(&self.game);
        record.set_tag(&self.person.to_string(), "You");
        let engine = format!("Level {} (alquerque-engine)", self.level);
        record.set_tag(&self.person.opponent().to_string(), engine);
        match self.saver.save(&record, name) {
            Ok(path) => writeln!(self.out, "Saved in {}.", path.display()),
            Err(error) => writeln!(self.out, "{error:#}."),
        }
    }
}

fn engine_with_tables() -> Engine {
    let mut engine = Engine::new();
    engine.set_table_path(default_folder().as_deref());
    engine
}

fn best_turn(engine: &mut Engine, game: &Game) -> Option<Turn> {
    let limits = Limits { move_time: Some(THINKING_TIME), ..Limits::default() };
    engine.search(game, &limits, &Signals::new(), |_| {}).turn
}
