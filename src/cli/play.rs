//! A game against the engine in the terminal.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail, ensure};
use indexmap::IndexMap;

use super::arguments::PositionArgs;
use crate::board::Point;
use crate::engine::{Engine, LEVEL, NEWCOMER_LEVEL};
use crate::notation::pgn::Record;
use crate::notation::{TurnError, board_cells};
use crate::rules::{Game, Mark, Position, Side, Turn};
use crate::search::{Limits, Signals};
use crate::storage::default_folder;
use crate::system::write_whole;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine play
  alquerque-engine play --variant forced --level 6 --side dice
  alquerque-engine play --variant bagh-chal --side tigers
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
    /// Your side: white, black, dice, or its name in the rule set, such as tigers
    #[arg(long, default_value = "white")]
    side: String,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = args.position.game()?;
    // anstream drops the colours where they are not wanted, as in a pipe or under NO_COLOR.
    let mut out = anstream::stdout();
    let (rule_set, wanted) = (game.position().rule_set(), args.side.to_lowercase());
    let colours = Side::BOTH.map(|side| (side.to_string().to_lowercase(), side));
    let names = Side::BOTH.map(|side| (rule_set.side_name(side).to_lowercase(), side));
    let mut choices = IndexMap::from(colours);
    names.into_iter().for_each(|(name, side)| _ = choices.entry(name).or_insert(side));
    let person = match choices.get(&wanted) {
        Some(&side) => side,
        None if wanted == "dice" => roll_dice(&mut out)?,
        None => bail!(
            "--side takes {} or dice, not {:?}",
            Vec::from_iter(choices.into_keys()).join(", "),
            args.side
        ),
    };
    TerminalGame::new(game, person, args.level.into(), out)?.play(io::stdin().lock())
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

const THINKING_TIME: Duration = Duration::from_secs(1);

const HELP_ON_STEPS: &str = "  c2-c3        a step (c2c3 will do, in either letter case)\n";
const HELP_ON_JUMPS: &str = "  b4xd2        a capture\n";
const HELP_ON_CHAINS: &str = "  b4xd2xd4     a capture, naming every point landed on\n";
const HELP_ON_HANDS: &str =
    "  c3           place a man there, as you must while you have one in hand\n";
const HELP_ON_HUFFS: &str = "  xb2,c2-c3    a huff of b2, then a step\n";
const HELP_ON_COMMANDS: &str = "  moves        list your legal turns
  hint         ask for a good turn
  undo         take back your last turn
  save [FILE]  write the game as PGN
  help         show this text
  quit         leave
An empty line draws the board again.";

struct TerminalGame<W> {
    game: Game,
    person: Side,
    level: usize,
    opponent: Engine,
    saver: Saver,
    out: W,
}

impl<W: Write> TerminalGame<W> {
    fn new(game: Game, person: Side, level: usize, out: W) -> anyhow::Result<TerminalGame<W>> {
        let mut opponent = engine_with_tables();
        opponent.set_level(level)?;
        Ok(TerminalGame { game, person, level, opponent, saver: Saver::default(), out })
    }

    fn play(mut self, mut input: impl BufRead) -> anyhow::Result<()> {
        let TerminalGame { person, level, .. } = self;
        let variant = self.game.position().rule_set();
        let name = variant.side_name(person);
        writeln!(self.out, "Alquerque ({variant}). You play {name} against level {level}.")?;
        writeln!(self.out, "{}", variant.summary())?;
        if variant.rules().is_hunt() {
            writeln!(self.out, "You win {}", variant.way_to_win(person))?;
        }
        let is_placing = self.game.position().men_in_hand(person) > 0;
        let example = if is_placing { "c3 to place a man" } else { "c2-c3" };
        writeln!(
            self.out,
            "Type a turn such as {example}, or moves, hint, undo, save, help or quit."
        )?;
        self.reply()?;
        loop {
            write!(self.out, "{}> ", variant.side_title(person))?;
            self.out.flush()?;
            match PlayRequest::read(&mut input)? {
                PlayRequest::Quit => return Ok(writeln!(self.out)?),
                PlayRequest::Board => self.show(),
                PlayRequest::Help => self.help(),
                PlayRequest::TooLong => writeln!(self.out, "That line is too long."),
                PlayRequest::NotText => writeln!(self.out, "That line is not UTF-8 text."),
                PlayRequest::Undo => self.undo(),
                PlayRequest::Save(name) => self.save(name),
                _ if self.game.outcome().is_some() => self.announce_end(),
                PlayRequest::Moves => self.list_turns(),
                PlayRequest::Hint => self.hint(),
                PlayRequest::Turn(text) => self.enter(&text),
            }?;
        }
    }

    fn help(&mut self) -> io::Result<()> {
        let variant = self.game.position().rule_set();
        let huffs = if variant.rules().has_huffs() { HELP_ON_HUFFS } else { "" };
        let (or_jump, jumps) = match variant.may_capture(self.person) {
            false => ("", ""),
            true => (
                ", or jump over an enemy man to take it",
                if variant.rules().has_chains() { HELP_ON_CHAINS } else { HELP_ON_JUMPS },
            ),
        };
        writeln!(self.out, "Step along a line to an empty point{or_jump}.")?;
        writeln!(self.out, "You win {}\n", variant.way_to_win(self.person))?;
        let hands = if variant.has_hands() { HELP_ON_HANDS } else { "" };
        writeln!(
            self.out,
            "{hands}{HELP_ON_STEPS}{jumps}{huffs}{HELP_ON_COMMANDS}\n{}",
            variant.summary()
        )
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
            // A name may be singular or plural, and the past tense suits both.
            let rule_set = self.game.position().rule_set();
            let verb = if rule_set.has_side_names() { "played" } else { "plays" };
            let (mover, huff) = (rule_set.side_title(mover), huff.unwrap_or_default());
            writeln!(self.out, "{mover} {verb} {turn}{huff}.")?;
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

/// The rest of a longer line is dropped unread.
const MAX_LINE_BYTES: u64 = 4096;

/// What the player types.
#[derive(Debug, PartialEq, Eq)]
enum PlayRequest {
    Board,
    Moves,
    Hint,
    Undo,
    Save(Option<String>),
    Help,
    Quit,
    TooLong,
    NotText,
    /// Anything else, without its spaces.
    Turn(String),
}

impl PlayRequest {
    /// The end of input is a request to quit.
    fn read(input: &mut impl BufRead) -> io::Result<PlayRequest> {
        let mut line = Vec::new();
        match input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => Ok(PlayRequest::Quit),
            MAX_LINE_BYTES if !line.ends_with(b"\n") => {
                input.skip_until(b'\n').map(|_| PlayRequest::TooLong)
            }
            _ => Ok(str::from_utf8(&line).map_or(PlayRequest::NotText, PlayRequest::parse)),
        }
    }

    fn parse(line: &str) -> PlayRequest {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim().trim_matches(['"', '\''])) {
            ("", _) => PlayRequest::Board,
            ("moves", "") => PlayRequest::Moves,
            ("hint", "") => PlayRequest::Hint,
            ("undo", "") => PlayRequest::Undo,
            ("save", file) => PlayRequest::Save((!file.is_empty()).then(|| file.to_owned())),
            ("help" | "?", _) => PlayRequest::Help,
            ("quit", "") => PlayRequest::Quit,
            _ => PlayRequest::Turn(line.split_whitespace().collect()),
        }
    }
}

const LINES: Style = Style::new().dimmed();
const WHITE_MAN: Style = AnsiColor::Yellow.on_default().bold();
const BLACK_MAN: Style = AnsiColor::Blue.on_default().bold();
const MARKED_MAN: Style = AnsiColor::Red.on_default().bold();

/// The board in colour, with the points of the last turn in reverse video.
fn picture(game: &Game) -> String {
    let position = game.position();
    let marks = position.marks();
    let last_path = game.turns().last().map(|turn| turn.path()).unwrap_or_default();
    let style_of = |point: Point| {
        let style = match position.man_at(point) {
            _ if marks.contains(&Mark::Huff(point)) => MARKED_MAN,
            Some(Side::White) => WHITE_MAN,
            Some(Side::Black) => BLACK_MAN,
            None => Style::new(),
        };
        if last_path.contains(&point) { style.invert() } else { style }
    };
    let mut text = String::new();
    for row in board_cells(position) {
        for (symbol, point) in row {
            let plain = if "-|/\\X".contains(symbol) { LINES } else { Style::new() };
            let style = point.map_or(plain, style_of);
            text += &format!("{style}{symbol}{style:#}");
        }
        text.push('\n');
    }
    text
}

/// Saves a game, and overwrites no file but the one that it saved last.
#[derive(Default)]
struct Saver {
    last: Option<PathBuf>,
}

impl Saver {
    /// With no name, saves where it did last, or else under a name that is free.
    fn save(&mut self, record: &Record, name: Option<String>) -> anyhow::Result<&Path> {
        let path = name.map(PathBuf::from).or(self.last.clone()).unwrap_or_else(free_name);
        let is_ours = self.last.as_ref() == Some(&path);
        ensure!(is_ours || !path.exists(), "{} exists: choose another name", path.display());
        write_whole(&path, |out| write!(out, "{record}"))
            .with_context(|| format!("cannot save {}", path.display()))?;
        Ok(self.last.insert(path))
    }
}

fn free_name() -> PathBuf {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("alquerque-{number}.pgn")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_line_spoils_the_next(junk in prop::collection::vec(11..=u8::MAX, 0..9000)) {
            let text = [&junk[..], b"\n Save \"My game.pgn\"\r\n"].concat();
            let mut input = &text[..];
            PlayRequest::read(&mut input)?;
            prop_assert_eq!(PlayRequest::read(&mut input)?, PlayRequest::Save(Some("My game.pgn".into())));
        }
    }
}
