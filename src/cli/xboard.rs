//! The `xboard` command, and the files that the engine writes while XBoard runs it.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use signal_hook::consts::SIGINT;

use super::arguments::VariantArg;
use super::console::until_reader_leaves;
use crate::game_folder::{GameFolder, create_private_folder, data_folder};
use crate::gui::MAX_PGN_BYTES;
use crate::notation::pgn::Record;
use crate::notation::{board_png, man_svg};
use crate::protocol::client::EngineCommand;
use crate::protocol::{self, XboardHost, XboardLayout};
use crate::rules::{RuleSet, Side};
use crate::system::write_whole;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine xboard
  alquerque-engine xboard --variant bagh-chal -- -firstOptions Level=3
  alquerque-engine xboard --variant forced -- -mg 10 -tc 0:10 -inc 0.1
  alquerque-engine xboard --print";

const PROGRAM: &str = if cfg!(windows) { "winboard" } else { "xboard" };

const NOT_INSTALLED: &str = if cfg!(windows) {
    "WinBoard is not on the PATH. Get it through https://www.gnu.org/software/xboard/, then run \
     in its folder the command that `alquerque-engine xboard --print` gives"
} else {
    "XBoard is not installed. Install it with `sudo apt install xboard` (Debian, Ubuntu), \
     `sudo dnf install xboard` (Fedora) or `brew install xboard` (macOS)"
};

/// XBoard fits a picture with this ending to a board of any size.
const BOARD_FILE: &str = "board-0x0.png";
const RULES_FILE: &str = "rules.toml";
const SETTINGS_FILE: &str = "xboard.ini";
/// XBoard cuts an engine's command off here.
const MAX_COMMAND_BYTES: usize = 511;

const MAX_SQUARE_PIXELS: u32 = 116;
const MAX_BOARD_PIXELS: u32 = 640;

/// What differs from chess, whatever the rule set.
const SETTINGS: &str = "\
; These must not become the settings for chess.
-saveSettingsOnExit false
; The engine knows the rules.
-testLegality false
-ruleMoves 0
-repeatsToDraw 0
-usePolyglotBook false
-popupMoveErrors false
-appendPV false
-showTargetSquares true
-highlightDragging true
; The picture of the board does not turn with the men.
-autoFlipView false
-flipView false
-useBoardTexture true
-overrideLineGap 0
-trueColors true
-showCoords true
-highlightLastMove true
-highlightMoveWithArrow true
-startupMessage {}
-matchPause 1000
";

/// Play, analyze and run matches in XBoard or WinBoard
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: VariantArg,
    /// Where to keep your games [default: alquerque-engine/games in your data folder]
    #[arg(long, value_name = "DIR")]
    games: Option<PathBuf>,
    /// Write the pictures and settings to your data folder, and print the command that starts XBoard
    #[arg(long)]
    print: bool,
    /// Be the engine of the XBoard whose pictures are in this folder
    #[arg(long, value_name = "DIR", hide = true, conflicts_with_all = ["print", "flags"])]
    engine_for: Option<PathBuf>,
    /// Flags for XBoard, which override the settings
    #[arg(last = true, value_name = "XBOARD'S FLAGS")]
    flags: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let rule_set = args.rules.variant;
    let layout = XboardLayout::fit(rule_set)?;
    if let Some(pictures) = &args.engine_for {
        return serve(Some(rule_set), args.games.clone(), Some(pictures.clone()));
    }
    let games = GameFolder::open(args.games.as_deref(), MAX_PGN_BYTES)?;
    let prepare = |folder: &Path| -> Result<Vec<OsString>> {
        let settings = write_files(&absolute(folder)?, rule_set, layout, games.path())?;
        Ok(["-opt".into(), settings.into()].into_iter().chain(args.flags.clone()).collect())
    };
    if args.print {
        let arguments = prepare(&data_folder()?.join("xboard").join(rule_set.name()))?;
        let words = arguments.iter().map(|word| for_shell(&word.to_string_lossy()));
        let command = words.collect::<Result<Vec<_>>>()?.join(" ");
        return until_reader_leaves(Ok(writeln!(io::stdout(), "{PROGRAM} {command}")?));
    }
    // A folder of its own, since the engine redraws the board when the user changes the rule set.
    let folder = tempfile::Builder::new().prefix("alquerque-").tempdir()?;
    // Ctrl-C reaches XBoard too, and the folder is removed once that has ended.
    signal_hook::flag::register(SIGINT, Arc::default())?;
    start_xboard(&prepare(folder.path())?)
}

/// Speaks the protocol on the standard streams.
pub fn serve(
    rule_set: Option<RuleSet>,
    games: Option<PathBuf>,
    pictures: Option<PathBuf>,
) -> Result<()> {
    let host = Box::new(Files { games, pictures, drawn: None, game: None });
    let outcome = protocol::serve(io::stdin(), io::stdout(), rule_set, Some(host));
    until_reader_leaves(outcome.map_err(Into::into))
}

fn start_xboard(arguments: &[OsString]) -> Result<()> {
    let start = |program| Command::new(program).args(arguments).status();
    let is_missing = |error: &io::Error| error.kind() == ErrorKind::NotFound;
    // Debian keeps games in a folder that is not on every user's PATH.
    let is_debian = env::var_os("PATH")
        .is_some_and(|path| env::split_paths(&path).any(|folder| folder == Path::new("/usr/bin")));
    let status = match start(PROGRAM) {
        Err(error) if is_missing(&error) && is_debian => start("/usr/games/xboard"),
        status => status,
    };
    match status {
        Err(error) if is_missing(&error) => bail!(NOT_INSTALLED),
        Err(error) => Err(error).context(format!("cannot start {PROGRAM}")),
        Ok(status) if status.success() => Ok(()),
        Ok(status) => bail!("{PROGRAM} ended with {status}"),
    }
}

/// Returns the path of the settings.
fn write_files(
    folder: &Path,
    rule_set: RuleSet,
    layout: XboardLayout,
    games: &Path,
) -> Result<PathBuf> {
    let settings = settings(folder, rule_set, layout, games)?;
    create_private_folder(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // The user may change to any other rule set.
    let layouts = RuleSet::built_in()
        .chain([rule_set])
        .filter_map(|set| Some((set, XboardLayout::fit(set).ok()?)));
    let pieces: BTreeMap<_, _> = layouts.map(|(set, layout)| (layout.piece(), set)).collect();
    for ((piece, rule_set), side) in
        pieces.into_iter().flat_map(|piece| Side::BOTH.map(|side| (piece, side)))
    {
        let name = format!("{side}{}.svg", XboardLayout::PIECES[piece]);
        write(&folder.join(name), man_svg(rule_set, side).as_bytes())?;
    }
    draw_board(folder, rule_set)?;
    if rule_set.variant().is_none() {
        write(&folder.join(RULES_FILE), rule_set.to_toml().as_bytes())?;
    }
    write(&folder.join(SETTINGS_FILE), settings.as_bytes())?;
    Ok(folder.join(SETTINGS_FILE))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_whole(path, |out| out.write_all(bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn draw_board(folder: &Path, rule_set: RuleSet) -> Result<()> {
    let XboardLayout { files, ranks, margin, .. } = XboardLayout::fit(rule_set)?;
    write(&folder.join(BOARD_FILE), &board_png(rule_set, [files, ranks], margin)?)
}

fn settings(
    folder: &Path,
    rule_set: RuleSet,
    layout: XboardLayout,
    games: &Path,
) -> Result<String> {
    let engine = engine_command(folder, rule_set, games)?;
    let (pieces, board) = (text_of(folder)?, folder.join(BOARD_FILE));
    let (board, XboardLayout { files, ranks, .. }) = (text_of(&board)?, layout);
    let (variant, letters) = (layout.variant_setting(), layout.piece_letters());
    let hands = u8::from(rule_set.has_hands());
    // XBoard makes every board as wide as eight squares of this size.
    let square = MAX_SQUARE_PIXELS.min(MAX_BOARD_PIXELS / u32::from(ranks));
    let size = (square * u32::from(files + 2 * layout.margin) / 8).clamp(33, 87);
    // The files, ranks and letters let XBoard read a file of positions before the engine has started.
    Ok(format!(
        "{SETTINGS}-liteBackTextureFile {{{board}}}\n-darkBackTextureFile {{{board}}}\n\
         -pid {{{pieces}}}\n-variant {variant}\n-boardWidth {files}\n-boardHeight {ranks}\n\
         -holdingsSize {hands}\n-pieceToCharTable {letters}\n-size {size}\n\
         -cp\n-fcp {{{engine}}}\n-scp {{{engine}}}\n"
    ))
}

fn engine_command(folder: &Path, rule_set: RuleSet, games: &Path) -> Result<String> {
    let quoted = |path: &Path| text_of(path).map(|text| format!("\"{text}\""));
    let EngineCommand { program, arguments } = EngineCommand::this_engine()?;
    let mut words = vec![quoted(&program)?];
    for argument in &arguments {
        words.push(quoted(argument.as_ref())?);
    }
    let variant = match rule_set.variant() {
        Some(variant) => variant.to_string(),
        None => quoted(&folder.join(RULES_FILE))?,
    };
    // After a last word in quotes XBoard would pass an empty one, which the `--` makes harmless.
    let (games, folder) = (quoted(games)?, quoted(folder)?);
    words.push(format!("xboard --variant {variant} --games {games} --engine-for {folder} --"));
    let command = words.join(" ");
    let fits = command.len() <= MAX_COMMAND_BYTES;
    ensure!(fits, "XBoard takes {MAX_COMMAND_BYTES} bytes at most for the command {command}");
    Ok(command)
}

/// XBoard's settings have no way to escape what ends a value.
fn text_of(path: &Path) -> Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(['"', '}', '\n']));
    text.with_context(|| {
        format!(
            "XBoard cannot be given a path with \" or }} in it, or one that is not UTF-8: {}",
            path.display()
        )
    })
}

fn for_shell(word: &str) -> Result<String> {
    Ok(match cfg!(windows) {
        true if word.contains(' ') => format!("\"{word}\""),
        true => word.to_owned(),
        false => shlex::try_quote(word)?.into_owned(),
    })
}

struct Files {
    /// `None` for the default, which is not made before there is a game to keep.
    games: Option<PathBuf>,
    pictures: Option<PathBuf>,
    drawn: Option<RuleSet>,
    game: Option<SavedGame>,
}

struct SavedGame {
    name: String,
    date: String,
    text: String,
}

impl SavedGame {
    /// Named as the board in the browser names its games.
    fn new() -> SavedGame {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let (date, time) = (
            &now[.."YYYY-MM-DD".len()],
            now["YYYY-MM-DDT".len()..][.."hh:mm".len()].replace(':', ""),
        );
        let name = format!("{date}-{time}-{:08x}.pgn", rand::random::<u32>());
        SavedGame { name, date: date.replace('-', "."), text: String::new() }
    }
}

impl Files {
    fn save(&mut self, mut record: Record) -> Result<()> {
        let folder = GameFolder::open(self.games.as_deref(), MAX_PGN_BYTES)?;
        record.set_tag("Site", "XBoard");
        loop {
            let game = self.game.get_or_insert_with(SavedGame::new);
            record.set_tag("Date", &game.date);
            let text = record.to_string();
            if folder.write(&game.name, &text, SystemTime::now(), |old| old == game.text)? {
                game.text = text;
                return Ok(());
            }
            // Another program has changed the file, and keeps it.
            self.game = None;
        }
    }
}

impl XboardHost for Files {
    fn draw(&mut self, rule_set: RuleSet) -> Result<(), String> {
        let is_drawn = self.drawn.replace(rule_set) == Some(rule_set);
        let folder = self.pictures.as_deref().filter(|_| !is_drawn);
        folder
            .map_or(Ok(()), |folder| draw_board(folder, rule_set))
            .map_err(|error| format!("{error:#}"))
    }

    fn keep(&mut self, record: &Record, is_new: bool) -> Result<(), String> {
        self.game.take_if(|_| is_new);
        self.save(record.clone()).map_err(|error| format!("The game is not saved: {error:#}"))
    }
}
