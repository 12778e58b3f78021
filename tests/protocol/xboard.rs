//! XBoard's protocol by transcript, and the `xboard` command. `.ci/xboard` tries XBoard itself.

use std::collections::BTreeMap;
use std::fs;

use alquerque_engine::pgn::{GameResult, NodeId, Reader, Record};
use alquerque_engine::{Position, RuleSet, Side, Variant};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::engine::{Engine, without_tables};

/// White's a1 can take a2, b3, d3 and e4 in a row, and leaves a5.
const LONG_CHAIN: &str = "setboard m4/4m/1m1m1/m4/M4 w - - 0 1";

struct Xboard {
    engine: Engine,
    folder: TempDir,
}

impl Xboard {
    fn start(variant: &str) -> Xboard {
        let folder = TempDir::new().unwrap();
        let mut xboard = Xboard { engine: Engine::for_xboard(folder.path(), variant), folder };
        let offered = xboard.ask("xboard;protover 2").remove(0);
        let replies =
            xboard.ask(&format!("new;variant {};sd 2", offered.rsplit([',', '"']).nth(1).unwrap()));
        assert!(replies.len() == 1 && replies[0].starts_with("setup "), "{replies:?}");
        xboard
    }

    fn with_rules(keys: &str) -> (Xboard, Vec<String>) {
        let mut xboard = Xboard::start("huffing");
        let (path, text) = (xboard.folder.path().join("own.toml"), keys.replace(';', "\n"));
        fs::write(&path, &text).unwrap();
        let name = RuleSet::from_toml(&text).unwrap().name();
        let replies = xboard.ask(&format!("option VariantPath={};variant {name}", path.display()));
        (xboard, replies)
    }

    /// All that follows from some lines, the engine's move included.
    fn ask(&mut self, script: &str) -> Vec<String> {
        self.engine.send(&format!("{script};ping 77"));
        let mut lines = self.engine.until("pong 77");
        lines.pop();
        lines
    }

    #[track_caller]
    fn expect(&mut self, script: &str, replies: &[&str]) {
        assert_eq!(self.ask(script), replies, "after {script}");
    }

    #[track_caller]
    fn refuses(&mut self, made: &str, reason: &str) {
        let refusal = format!("Illegal move ({reason}): {made}");
        let window = format!("tellusererror Illegal move: {reason}");
        self.expect(&format!("usermove {made}"), &[&refusal, &window]);
    }

    fn fen(&mut self) -> String {
        self.ask("query fen")[0].strip_prefix("response ").unwrap().to_owned()
    }

    fn finish(self) -> Vec<Record> {
        self.engine.finish();
        let files = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let games = files.filter(|path| path.extension().is_some_and(|ending| ending == "pgn"));
        let read = |path| Reader::new(fs::File::open(path).unwrap(), Variant::Felli).next();
        let mut records: Vec<_> = games.map(|path| read(path).unwrap().unwrap()).collect();
        records.sort_by_key(|record| record.game().turns().len());
        records
    }
}

fn main_line(record: &Record) -> String {
    record.game().turns().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_rule_set_on_a_grid_is_offered_and_the_others_are_refused() {
    let mut xboard = Xboard::start("huffing");
    let features = xboard.ask("protover 2");
    assert_eq!(features.last().unwrap(), "feature done=1");
    let offered: Vec<_> = features[0].split(['"', ',']).collect();
    for variant in Variant::ALL {
        let reply = xboard.ask(&format!("new;variant alq-{variant}")).remove(0);
        let unfit = [Variant::Awithlaknannai, Variant::Pretwa, Variant::AaduPuliAttam];
        let fits = !unfit.contains(variant);
        assert_eq!(offered.contains(&&*format!("alq-{variant}")), fits, "{variant}");
        assert_eq!(reply.starts_with("setup "), fits, "{reply}");
    }
    let refusal = "tellusererror XBoard cannot show pretwa: its points do not lie on a grid of \
                   files and ranks";
    xboard.expect("new;variant pretwa;go", &[refusal, refusal]);
    xboard.expect("new;variant normal", &["tellusererror \"normal\" is not a rule set"]);
}

#[test]
fn a_users_rule_set_gets_a_name_that_xboard_does_not_take_for_chess() {
    let (mut xboard, replies) = Xboard::with_rules("name = 'row2'");
    assert!(replies[0].starts_with("feature variants=\"alq.r.o.w.2,alq-huffing,"), "{replies:?}");
    assert_eq!(xboard.ask("new;variant alq.r.o.w.2"), replies[1..]);
}

#[test]
fn a_users_board_is_refused_only_if_it_does_not_fit() {
    let line = |last: char| format!("name = 'row';start = 'w1b w';lines = ['a1 b1 {last}1']");
    assert_eq!(
        Xboard::with_rules(&line('q')).1[1],
        "tellusererror XBoard cannot show row: it has 17 files, and there is room for 16"
    );
    assert!(Xboard::with_rules(&line('p')).1[1].ends_with("16x2+0_fairy 16/M14m w - - 0 1"));
    let drawn = |x| format!("{};at = {{ a1 = [1, 7], b1 = [3, 7], c1 = [{x}, 7] }}", line('c'));
    assert!(Xboard::with_rules(&drawn(5)).1[1].starts_with("setup "));
    assert!(Xboard::with_rules(&drawn(6)).1[1].ends_with("a grid of files and ranks"));
}

#[test]
fn a_position_is_set_up_again_where_xboard_would_lose_it() {
    let mut xboard = Xboard::start("huffing");
    let replies = xboard.ask(&format!("new;variant alq-forced;force;{LONG_CHAIN}"));
    let setup =
        |parent| LONG_CHAIN.replace("setboard", &format!("setup (.M.....m....) 5x5+0_{parent}"));
    assert_eq!(replies[1..], [setup("normal"), setup("fairy")]);
}

#[test]
fn white_passes_where_black_begins() {
    let keys = "name = 'second';base = 'forced';start = '5/5/1b3/w4/w4 b'";
    let (mut xboard, _) = Xboard::with_rules(keys);
    xboard.expect("go", &["move @@@@"]);
    xboard.expect("force;usermove b3b4", &[]);
    // A second engine is given the start with White to move, and then the pass as a position.
    xboard.expect("new;force;setboard 5/5/1m3/M4/M4 w - - 0 1", &[]);
    xboard.refuses("a2a3", "it is Black's turn: click Black's clock to give it the move");
    xboard.expect("setboard 5/5/1m3/M4/M4 b - - 0 1;usermove b3b4", &[]);
    let replies = xboard.ask("new;sd 1;lift a1");
    assert!(replies[0] == "move @@@@" && replies[1].starts_with("move b3"), "{replies:?}");
}

#[test]
fn a_chain_is_entered_by_its_victims_and_may_stop() {
    let mut xboard = Xboard::start("optional");
    xboard.expect(&format!("force;{LONG_CHAIN}"), &[]);
    xboard.expect("lift a1", &["highlight TTTTT/TTTTT/TTTTT/CYTTT/TYTTT"]);
    xboard.expect("put a2;lift a2", &["highlight TTTTT/TTTTT/YCTTT/TTTTT/TTTTT"]);
    xboard.expect("put b3;lift b3", &["highlight TTTTT/TTTTT/TTYRT/TTTTT/TTTTT"]);
    xboard.expect("put c3;usermove a1a2,a2b3,b3c3", &[]);
    assert_eq!(xboard.fen(), "b4/4b/2wb1/5/5 b - 0 1");

    xboard.expect("undo;put d3;usermove a1a2,a2b3,b3d3", &["move @@@@"]);
    xboard.expect("lift d3", &["highlight TTTTT/TTTTC/TTTTY/TTTTT/TTTTT"]);
    xboard.expect("put e4;lift e4", &["highlight TTTTY/TTTTT/TTTTT/TTTTT/TTTTT"]);
    xboard.expect("put e5;usermove d3e4,e4e5", &[]);
    assert_eq!(xboard.fen(), "b3w/5/5/5/5 b - 0 1");
}

#[test]
fn the_go_that_follows_a_loaded_position_leaves_the_users_side_alone() {
    let mut xboard = Xboard::start("forced");
    let mut first = |made| xboard.ask(&format!("force;{LONG_CHAIN};put c3;usermove {made};go"));
    assert_eq!(first("a1a2,a2b3,b3d3"), ["move @@@@"]);
    assert!(first("a1c3").last().unwrap().starts_with("tellusererror Illegal move"));
}

#[test]
fn a_long_turn_can_be_stepped_through_and_retracted() {
    let mut xboard = Xboard::start("forced");
    let (half, rest) = ("move a1a2xb3xd3", ["move @@@@", "move d3e4,", "move e4e5"]);
    xboard.expect(&format!("force;{LONG_CHAIN};go"), &[&[half], &rest[..]].concat());
    let end = xboard.fen();
    xboard.expect("remove;lift a5", &rest);
    assert_eq!(xboard.fen(), end);

    // Backward, XBoard starts again where it meets a pass. Forward, it sends the board after one.
    let after_pass = "setboard m4/4m/3M1/5/5 w - - 0 2";
    xboard.expect(&format!("force;undo;{LONG_CHAIN};usermove a1a2,a2b3,b3d3;{after_pass}"), &[]);
    xboard
        .expect(&format!("usermove d3e4,e4e5;usermove a5a4;{after_pass};usermove d3e4,e4e5"), &[]);
    assert_eq!(xboard.fen(), end);
    assert_eq!(xboard.finish().len(), 1);
}

#[test]
fn a_huff_is_a_leg_through_the_marked_man() {
    let mut xboard = Xboard::start("huffing");
    xboard.expect("force;setboard 4m/5/5/m4/M3M b - - 0 1;usermove a2b2;usermove e1e2", &[]);
    xboard.expect("lift e5", &["highlight TTTYT/TTTYY/TTTTT/TTTTT/CTTTT"]);
    xboard.refuses("e5e2,e2e4", "the man on e2 is not marked");
    xboard.expect(
        "lift b2;put a1;lift a1",
        &["highlight TTTTT/TTTTT/YYYTT/YTYTT/CYYTT", "highlight TTTTT/TTTTT/YYYTT/YTYTT/YYYTT"],
    );
    // A second click on the huffed man steps onto its point.
    for made in ["b2a1", "b2a1,a1a1"] {
        xboard.expect(&format!("usermove {made}"), &[]);
        assert_eq!(xboard.fen(), "4b/5/5/4w/b4 w - 0 3");
        xboard.expect("undo", &[]);
    }
    let cause = "Black wins: White has no men left";
    xboard.expect("setboard 5/5/5/1m3/M4 w - - 0 1;usermove a1a2", &[]);
    xboard.expect(
        "go",
        &["move b2a2,", "move a2b2", &format!("0-1 {{{cause}}}"), &format!("telluser {cause}")],
    );
}

#[test]
fn men_in_hand_are_dropped() {
    let mut xboard = Xboard::start("bagh-chal");
    xboard.expect("force;lift g1", &["highlight TYYYT/YYYYY/YYYYY/YYYYY/TYYYT"]);
    xboard.refuses("M@a1", "a1 is occupied");
    xboard.expect("usermove M@b1", &[]);
    xboard.refuses("M@c3", "there is no man in hand to place");
    xboard.expect("usermove a1b1,b1c1", &[]);
    assert_eq!(xboard.fen(), "b3b/5/5/5/2b1b[19w] w - 0 2");
    xboard.expect("setboard m3m/5/5/5/m3m[MMMMMMMMMMMMMMMM] w - - 0 1", &[]);
    assert!(xboard.ask("go")[0].starts_with("move M@"));
}

#[test]
fn an_illegal_move_is_refused_with_its_reason_and_changes_nothing() {
    let mut xboard = Xboard::start("forced");
    xboard.refuses("c2d3", "c2 to d3 is not along a line");
    xboard.refuses("c4c3", "the man on c4 is the opponent's");
    xboard.refuses("@@@@", "a side may not pass");
    xboard.refuses("Nf3", "write c2c3, c1c2,c2c3 for a jump over c2, or M@c3");
    xboard.expect(LONG_CHAIN, &[]);
    xboard.refuses("a1b1", "a capture is compulsory: the man on a1 can jump");
    xboard.refuses("a1a3", "to jump, click the man on a2 first, and then a3");
    xboard.refuses("a1a2", "a2 is occupied");
    xboard.refuses("a1a2,a2a3", "the chain must go on from a3");
    xboard.refuses("a1a2,a2b2", "the jump over a2 lands on a3");
    xboard.refuses("a1e4,e4b2", "there is no man on e4 that can be taken next");
    // XBoard would not take back a move whose refusal speaks of a board.
    xboard.expect(
        "usermove a1f6",
        &["Illegal move: a1f6", "tellusererror Illegal move: f6 is not on the board"],
    );
    assert_eq!(xboard.fen(), "b4/4b/1b1b1/b4/w4 w - 0 1");
}

#[test]
fn a_bad_position_stops_play_until_the_next() {
    let mut xboard = Xboard::start("felli");
    for (fen, cause) in [
        ("5/5/5/5/5 w", "the board is empty"),
        ("m4/5/5/5/1M3 w", "b1 is not on the board"),
        ("m4/5/5/5/K4 w", "\"K\" is no man: White's are M and Black's are m"),
        ("m4/5/5/M4 w", "the board has 5 files and 5 ranks"),
        ("m4/5/5/5/M999 w", "the board has 5 files and 5 ranks"),
        ("m4/5/5/5/M4", "write the men, then w or b for the side to move"),
    ] {
        let error = format!("tellusererror Illegal position: {cause}");
        xboard.expect(&format!("setboard {fen};go"), &[&error, &error]);
        assert!(xboard.ask("usermove c2c3")[0].starts_with("Illegal move"));
    }
    xboard.expect("force;setboard m4/5/5/5/M4 b - - 7 3", &[]);
    assert_eq!(xboard.fen(), "b2/3/1/3/w2 b - 7 3");
}

#[test]
fn a_search_ends_with_a_move_only_if_one_is_still_wanted() {
    let mut xboard = Xboard::start("optional");
    for ending in ["force", "new", "result * {xboard exit}"] {
        xboard.expect(
            &format!("new;st 3600;go;time 9;lift a1;{ending}"),
            &["highlight TTTTT/TTTTT/TTTTT/TTTTT/TTTTT"],
        );
    }
    assert!(xboard.ask("new;go;?")[0].starts_with("move "));
    xboard.expect("?", &[]);
    assert!(xboard.ask("new;level 0 600 0;time 1;go")[0].starts_with("move "));
}

#[test]
fn it_ponders_and_analyzes_until_it_is_told_something() {
    let mut xboard = Xboard::start("forced");
    xboard.engine.send("hard;post;usermove c2c3");
    xboard.engine.until("move c3c2");
    let pondering = xboard.engine.line();
    assert!(pondering.starts_with("1 ") && pondering.contains(" c1xc3 "), "{pondering}");
    xboard.ask("nopost");
    assert!(xboard.ask("usermove c1c2,c2c3").last().unwrap().starts_with("move "));

    xboard.engine.send("force;setboard 5/5/1m3/m4/M4 w - - 0 1;analyze");
    let won = xboard.engine.line();
    assert!(won.starts_with("1 100001 ") && won.ends_with(" a1xa3xc3"), "{won}");
    xboard.engine.send(".;usermove a1a2,a2b3,b3c3");
    xboard.engine.until("0 -100000 ");
    xboard.engine.send("undo");
    xboard.engine.until("1 100001 ");
    xboard.ask("exit");
    xboard.expect("hint", &["telluser Hint: a1xa3xc3"]);
}

#[test]
fn a_draw_is_accepted_only_by_an_engine_that_is_not_ahead() {
    let mut xboard = Xboard::start("forced");
    for (men, answer) in [("m4/5/5/5/1MMMM", &[][..]), ("mmmm1/5/5/5/4M", &["offer draw"])] {
        xboard.ask(&format!("force;setboard {men} w;go"));
        xboard.expect("draw", answer);
    }
}

#[test]
fn options_are_set_as_they_are_declared() {
    let mut xboard = Xboard::start("optional");
    xboard.expect("memory 2;cores 1;option Level=3;option Clear Hash;option EvalFile=", &[]);
    xboard.expect(
        "option Level=11;option Variant=forced;cores many",
        &[
            "tellusererror Level takes a whole number from 1 to 10, not \"11\"",
            "tellusererror \"Variant\" is not an option",
            "tellusererror Threads takes a whole number from 1 to 1024, not \"many\"",
        ],
    );
    let last_quiet_turn = "force;setboard m4/5/5/5/4M w - - 99 1;usermove e1e2";
    xboard.expect(last_quiet_turn, &["1/2-1/2 {Draw: no man has left the board in 100 turns}"]);
    xboard.expect(&format!("option DrawRules=0;{last_quiet_turn}"), &[]);
}

#[test]
fn each_game_is_kept_with_what_was_taken_back() {
    let mut xboard = Xboard::start("forced");
    xboard.ask("name Ada;usermove b2c3;remove;usermove c2c3");
    xboard.ask("result 0-1 {White resigns};force;undo;undo;analyze;usermove d2c3;exit");
    xboard.ask("new;new;force;usermove d3c3");
    let [unfinished, resigned] = &xboard.finish()[..] else { panic!("two games were played") };
    assert_eq!((main_line(unfinished), unfinished.result), ("d3-c3".into(), GameResult::Unknown));
    assert_eq!(main_line(resigned), "c2-c3 c4xc2");
    assert_eq!(resigned.children(NodeId::ROOT).len(), 2);
    assert_eq!(resigned.result, GameResult::Win(Side::Black));
    assert_eq!([resigned.tag("White"), resigned.tag("Reason")], ["Ada", "White resigns"].map(Some));
}

#[test]
fn a_game_that_cannot_be_kept_is_reported_once_and_goes_on() {
    let mut xboard = Xboard::start("forced");
    let path = xboard.folder.path().to_owned();
    fs::create_dir(path.join(".lock")).unwrap();
    assert!(xboard.ask("usermove c2c3")[2].starts_with("tellusererror The game is not saved: "));
    assert!(xboard.ask("usermove c1c2,c2c3").iter().all(|line| line.starts_with("move ")));
}

/// XBoard's squares, which know nothing of the rules.
struct Squares(BTreeMap<String, Side>);

impl Squares {
    fn of(position: &Position) -> Squares {
        Squares(position.setup().men.iter().map(|(at, &side)| (at.to_string(), side)).collect())
    }

    /// Returns the move as XBoard passes it on.
    fn make(&mut self, made: &str, side: Side) -> String {
        if let Some(square) = made.strip_prefix("M@") {
            self.0.insert(square.to_owned(), side);
        } else if made != "@@@@" {
            let joined =
                made.split_once(',').map_or(made.to_owned(), |(a, b)| a.to_owned() + &b[2..]);
            let joined = joined.replace('x', "");
            let squares: Vec<_> =
                (0..joined.len()).step_by(2).map(|at| &joined[at..at + 2]).collect();
            assert_eq!(self.0.get(squares[0]), Some(&side), "{made}");
            squares.iter().for_each(|&square| _ = self.0.remove(square));
            self.0.insert(squares[squares.len() - 1].to_owned(), side);
            return squares.windows(2).map(<[_]>::concat).collect::<Vec<_>>().join(",");
        }
        made.to_owned()
    }
}

#[test]
fn two_engines_and_the_board_between_them_agree_to_the_end() {
    let mut passes = 0;
    for variant in [Variant::Huffing, Variant::Forced, Variant::Adugo, Variant::BaghChal] {
        let mut engines = [(); 2].map(|()| Xboard::start(variant.name()));
        let mut start = Position::start(variant);
        if variant == Variant::Forced {
            start = Position::from_fen(variant, "b4/4b/1b1b1/b4/w4 w").unwrap();
            engines.iter_mut().for_each(|engine| engine.expect(LONG_CHAIN, &[]));
        }
        let twin =
            format!("sd 1;force;computer;name alquerque-engine {}", env!("CARGO_PKG_VERSION"));
        engines[1].ask(&format!("{twin};playother"));
        let mut replies = engines[0].ask(&format!("{twin};go"));
        let (mut squares, mut side, mut speaker) = (Squares::of(&start), Side::White, 0);
        let mut is_over = false;
        while !is_over {
            let mut relayed = Vec::new();
            for line in replies.join("\n").replace(",\nmove ", ",").lines() {
                let Some(made) = line.strip_prefix("move ") else {
                    assert!(line.ends_with('}'), "{line}");
                    is_over = true;
                    continue;
                };
                relayed.push(format!("usermove {}", squares.make(made, side)));
                (side, passes) = (side.opponent(), passes + usize::from(made == "@@@@"));
            }
            assert!(!relayed.is_empty(), "neither engine moves");
            speaker = 1 - speaker;
            replies = engines[speaker].ask(&relayed.join(";"));
        }
        let fen = engines[0].fen();
        assert_eq!(engines[1].fen(), fen);
        let end = Position::from_fen(variant, &fen).unwrap();
        assert_eq!(squares.0, Squares::of(&end).0);
        let [white, black] = engines.map(Xboard::finish);
        assert_eq!((white[0].game().position(), white.len(), black.len()), (&end, 1, 0));
    }
    assert!(passes > 0, "no turn was long enough to be split");
}

/// Lines that are nearly commands.
fn lines() -> impl Strategy<Value = String> {
    const VERBS: &str = "xboard|protover|new|variant|variant bagh-chal|force|go|go|playother|analyze|\
        exit|usermove|usermove c2c3|usermove a1a2,a2b3,b3d3|usermove @@@@|undo|remove|lift|put|\
        level|st|time|sd|hard|easy|post|option|hint|bk|draw|result|computer|?|setboard|query turn|\
        setboard m4/4m/1m1m1/m4/M4 w|setboard m4/4m/3M1/5/5 w";
    const WORDS: &str =
        "a1 a2 d3 w9 M@c3 d3e3 a1a1 1-0 {x} 0 1 -1 1e99 0:30 Level=1 forced \u{0} é";
    let words = vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..2);
    (select(VERBS.split('|').collect::<Vec<_>>()), words)
        .prop_map(|(verb, words)| format!("{verb} {}", words.join(" ")))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn after_any_script_every_ping_is_answered_and_a_game_can_be_played(
        script in vec(lines(), 100),
    ) {
        let mut xboard = Xboard::start("optional");
        for line in script {
            let replies = xboard.ask(&format!("{line};?"));
            prop_assert!(!replies.iter().any(|reply| reply.contains("cannot show")));
        }
        xboard.ask("exit;new;variant forced;sd 1;nopost");
        xboard.expect("usermove c2c3", &["move c4c3,", "move c3c2"]);
        xboard.finish();
    }
}

#[cfg(target_os = "linux")]
mod command {
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::Command;

    use super::*;

    fn at_home(home: &Path) -> Command {
        let mut command = without_tables();
        command.env("XDG_DATA_HOME", home).env("PATH", home);
        command
    }

    fn error_of(command: &mut Command) -> String {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    #[test]
    fn the_greeting_alone_keeps_games_where_the_board_does() {
        let home = TempDir::new().unwrap();
        let mut engine = Engine::of(&mut at_home(home.path()));
        engine.send("xboard;force;c2c3;uci;isready");
        assert_eq!(engine.finish().last().unwrap(), "readyok");
        let folder = fs::read_dir(home.path().join("alquerque-engine/games")).unwrap();
        let texts: String =
            folder.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        assert!(texts.contains("1. c2-c3 *"), "{texts}");
    }

    #[test]
    fn print_leaves_the_files_that_the_settings_name() {
        let home = TempDir::new().unwrap();
        let arguments = ["xboard", "--variant", "bagh-chal", "--print", "--", "-title", "a b"];
        let output = at_home(home.path()).args(arguments).output().unwrap();
        let folder = home.path().join("alquerque-engine/xboard/bagh-chal");
        let command = format!("xboard -opt {}/xboard.ini -title 'a b'\n", folder.display());
        assert_eq!(String::from_utf8(output.stdout).unwrap(), command);
        let (settings, board) = (folder.join("xboard.ini"), folder.join("board-0x0.png"));
        assert!(fs::read_to_string(settings).unwrap().contains(board.to_str().unwrap()));
        // The width and height in the PNG's header: nine squares with the holdings, by five.
        let size = [9 * 128_u32, 5 * 128].map(u32::to_be_bytes).concat();
        assert_eq!(fs::read(board).unwrap()[16..24], size);
        assert!(folder.join("BlackBishop.svg").is_file());
    }

    #[test]
    fn it_says_what_keeps_xboard_from_starting() {
        let home = TempDir::new().unwrap();
        let xboard = |flags: &[&str]| error_of(at_home(home.path()).arg("xboard").args(flags));
        assert!(xboard(&[]).contains("apt install xboard"));
        assert!(xboard(&["--variant", "pretwa"]).contains("do not lie on a grid"));
        assert!(xboard(&["--games", home.path().join("a}b").to_str().unwrap()]).contains("a}b"));
        let program = home.path().join("xboard");
        fs::write(&program, "#!/bin/sh\n[ -f \"$2\" ] && exit \"$3\"").unwrap();
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(xboard(&["--", "7"]).ends_with("exit status: 7\n"));
    }
}
