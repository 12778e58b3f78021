//! A [`Session`] on a pair of streams and two threads.
//!
//! The reader runs each command as it arrives, so that most cost no change of thread. It hands a
//! `go` to the searcher, which afterwards runs the commands that had to wait for it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar};
use std::{panic, thread};

use super::command::MAX_LINE_BYTES;
use super::session::{GoJob, HostFiles, ReplySink, Session};
use super::xboard::XboardHost;
use crate::engine::Engine;
use crate::rules::RuleSet;
use crate::storage::default_folder;
use crate::system::locked;

struct Server {
    session: Session,
    /// Wakes a reader that found the queue full.
    queue_shrank: Condvar,
}

/// Speaks the protocol until `quit`, the end of the input or a failed write. `xboard_rule_set` is the
/// one that XBoard has been set up for, if it has.
pub(crate) fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write + Send + 'static,
    xboard_rule_set: Option<RuleSet>,
    xboard: Option<Box<dyn XboardHost>>,
) -> io::Result<()> {
    let output = ReplySink::new(move |reply| {
        reply.lines().for_each(|line| tracing::trace!("> {line}"));
        output.write_all(reply.as_bytes())?;
        output.flush()
    });
    let (mut engine, folder) = (Engine::new(), default_folder());
    engine.set_table_path(folder.as_deref());
    let files = HostFiles { default_folder: folder, read_rule_set: Some(read_rule_set), xboard };
    let session = Session::with_output(engine, output, files, xboard_rule_set);
    let server = Arc::new(Server { session, queue_shrank: Condvar::new() });
    let (sender, jobs) = mpsc::channel();
    // Not a scoped thread: after a failed write, nothing could wake it from its read.
    let reader = thread::Builder::new().name("reader".to_owned()).spawn({
        let server = Arc::clone(&server);
        move || {
            read_commands(input, &server, &sender)
                .inspect_err(|_| locked(&server.session.scheduler).quit())
        }
    })?;
    for job in jobs {
        let mut next = Some(job);
        while let Some(job) = next {
            next = server.session.run(job, None)?;
            server.queue_shrank.notify_one();
        }
    }
    reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn read_commands(input: impl Read, server: &Server, searcher: &Sender<GoJob>) -> io::Result<()> {
    let Server { session, queue_shrank } = server;
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    loop {
        let job = if read_line(&mut input, &mut line)? {
            session.receive(&line)?
        } else {
            locked(&session.scheduler).end_input()?
        };
        if job.is_some_and(|job| searcher.send(job).is_err()) || session.has_ended() {
            return Ok(());
        }
        drop(queue_shrank.wait_while(locked(&session.scheduler), |queue| queue.is_full()));
    }
}

/// Reads a line without its ending; `false` at the end of the input. Of a line that is too long,
/// only enough is kept to show that it is.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let limit = MAX_LINE_BYTES + "\r\n".len();
    line.clear();
    let length = input.take(limit as u64).read_until(b'\n', line)?;
    if line.pop_if(|last| *last == b'\n').is_some() {
        line.pop_if(|last| *last == b'\r');
    } else if length == limit {
        input.skip_until(b'\n')?;
    }
    if length > 0 {
        tracing::trace!("< {}", line.escape_ascii());
    }
    Ok(length > 0)
}

fn read_rule_set(path: &Path) -> io::Result<RuleSet> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    RuleSet::read(File::open(path)?)
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Seek};

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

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
        serve(Cursor::new(script), file.try_clone()?, None, None)?;
        file.rewind()?;
        io::read_to_string(file)
    }

    fn count(text: &str, first_word: &str) -> usize {
        text.lines().filter(|line| line.split(' ').next() == Some(first_word)).count()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_script_ends_with_every_go_and_isready_answered(lines in vec(lines(), 0..25)) {
            let script = lines.join("\n");
            let output = output_of(script.clone())?;
            prop_assert_eq!(count(&output, "bestmove"), count(&script, "go"));
            prop_assert_eq!(count(&output, "readyok"), count(&script, "isready"));
            prop_assert!(output.lines().all(|line| !line.is_empty() && line == line.trim_end()));
        }
    }
}
