//! Properties of the command reader and of the server. Examples are in `tests/protocol`.

use std::io::{self, Cursor, Seek};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::command::{Command, Dialect};
use super::go::Go;
use super::serve;
use crate::rules::Side;

const VERBS: &[&str] = &[
    "ugi",
    "uci",
    "isready",
    "setoption name",
    "uginewgame",
    "position",
    "position startpos moves",
    "position fen 4b/5/1b3/b4/w4",
    "moves",
    "go",
    "go",
    "stop",
    "ponderhit",
    "query",
    "d",
];

const WORDS: &str = "name value moves startpos fen w b - e5 c2c3 c4c2 a1a3 xe5 depth nodes mate \
    wtime btime p1inc movestogo infinite ponder searchmoves next result RuleSet MultiPV forced \
    true 0 1 3 -1 \u{0} é";

/// Lines that are nearly commands.
fn lines() -> impl Strategy<Value = String> {
    let words = vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..5);
    (select(VERBS), words).prop_map(|(verb, words)| format!("{verb} {}", words.join(" ")))
}

fn output_of(script: String) -> io::Result<String> {
    let mut file = tempfile::tempfile()?;
    serve(Cursor::new(script), file.try_clone()?)?;
    file.rewind()?;
    io::read_to_string(file)
}

fn count(text: &str, first_word: &str) -> usize {
    text.lines().filter(|line| line.split(' ').next() == Some(first_word)).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1283),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_follows_go_or_position_it_stays_that_command(rest in vec(any::<u8>(), 0..100)) {
        let read = |verb: &[u8]| Command::read(&[verb, &rest].concat());
        prop_assert!(matches!(read(b"go "), Some(Command::Go(_))));
        prop_assert!(matches!(read(b"position "), Some(Command::Position(_))));
    }

    #[test]
    fn an_error_is_one_short_line(text in "(query |setoption )?(?s:.{0,300})") {
        if let Some(Command::Bad(error)) = Command::read(text.as_bytes()) {
            let message = error.to_string();
            prop_assert!(!message.contains(char::is_control) && message.len() < 1000);
        }
    }

    #[test]
    fn the_parameters_of_go_are_read_in_any_order_and_spacing(
        (time, increment, depth) in (any::<i32>(), 0..9999_u64, any::<u32>()),
        order in Just([0, 1, 2, 3, 4]).prop_shuffle(),
        space in "[ \t]{1,3}",
    ) {
        let text = format!("p2time {time},binc {increment},depth {depth},ponder,searchmoves c2c3");
        let parts: Vec<_> = text.split(',').collect();
        let go = Go::parse(&order.map(|index: usize| parts[index]).join(" ").replace(' ', &space));
        prop_assert_eq!((&go.faults[..], go.turns.trim()), (&[][..], "c2c3"));
        let limits = go.limits(Dialect::Ugi, Side::Black, Vec::new());
        prop_assert_eq!((limits.depth, limits.ponder), (Some(depth), true));
        let clock = limits.clock.unwrap();
        prop_assert_eq!(clock.remaining, Duration::from_millis(time.max(0) as u64));
        prop_assert_eq!(clock.increment, Duration::from_millis(increment));
    }

    #[test]
    fn any_script_ends_with_every_go_and_isready_answered(lines in vec(lines(), 0..25)) {
        let script = lines.join("\n");
        let output = output_of(script.clone())?;
        prop_assert_eq!(count(&output, "bestmove"), count(&script, "go"));
        prop_assert_eq!(count(&output, "readyok"), count(&script, "isready"));
        prop_assert!(output.lines().all(|line| !line.is_empty() && line == line.trim_end()));
    }
}
