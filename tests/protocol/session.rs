//! The session as a host with one thread uses it.

use std::sync::mpsc::{self, Receiver};

use alquerque_engine::{Engine, Platform, Session};

/// No clock, threads or chance: all that WebAssembly has by itself.
struct Bare;

impl Platform for Bare {}

fn session() -> (Session, Receiver<String>) {
    let (sender, replies) = mpsc::channel();
    (Session::new(Engine::on(Bare), move |line| sender.send(line.to_owned()).unwrap()), replies)
}

/// The replies so far, less those that report on a search.
fn answers(replies: &Receiver<String>) -> Vec<String> {
    replies.try_iter().filter(|line| !line.starts_with("info depth")).collect()
}

fn first_words(replies: &Receiver<String>) -> Vec<String> {
    answers(replies).iter().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

/// Delivers one of `lines` at every third poll.
fn arrivals(lines: &[&str]) -> impl FnMut() -> Option<String> + Send {
    let mut polls = lines.iter().flat_map(|&line| [None, None, Some(line.to_owned())]);
    move || polls.next().flatten()
}

#[test]
fn lines_that_arrive_during_a_search_are_answered_and_can_stop_it() {
    let (mut session, replies) = session();
    session.feed_polling("go infinite", arrivals(&["isready", "query p1turn", "stop"]));
    assert_eq!(first_words(&replies), ["readyok", "response", "bestmove"]);

    session.feed_polling("go ponder wtime 50", arrivals(&["ponderhit\ngo depth 1"]));
    assert_eq!(first_words(&replies), ["bestmove", "bestmove"]);

    session.feed_polling("go perft 60", arrivals(&["stop"]));
    assert_eq!(answers(&replies), ["info string perft stopped"]);
}

#[test]
fn a_count_that_polls_gives_the_same_numbers() {
    let (mut session, replies) = session();
    session.feed("go perft 8");
    let unpolled = answers(&replies);
    session.feed_polling("go perft 8", || None);
    assert_eq!(answers(&replies), unpolled);
}

#[test]
fn a_search_with_no_work_left_returns_and_answers_when_told_to() {
    for (go, leave) in [("go infinite depth 2", "stop"), ("go ponder depth 2", "ponderhit")] {
        let (mut session, replies) = session();
        session.feed(go);
        session.feed("isready");
        assert_eq!(answers(&replies), ["readyok"]);
        session.feed(leave);
        assert_eq!(first_words(&replies), ["bestmove"]);
    }
}

#[test]
fn without_a_clock_a_timed_search_ends_after_as_much_work() {
    let (mut session, replies) = session();
    for (go, least, most) in [("go movetime 20", 90_000, 110_000), ("go wtime 500", 1, 500_000)] {
        session.feed(go);
        let info = replies.try_iter().filter(|line| line.starts_with("info")).last().unwrap();
        let nodes = info.split(' ').skip_while(|&word| word != "nodes").nth(1).unwrap();
        assert!((least..most).contains(&nodes.parse::<u64>().unwrap()), "{info}");
    }
}

#[test]
fn what_the_platform_lacks_is_refused_and_nothing_follows_quit() {
    let (mut session, replies) = session();
    session.feed("setoption name Threads value 2\nquit\nisready");
    let refusal = "info string error: Threads 2 cannot be started: this platform has one thread";
    assert_eq!(answers(&replies), [refusal]);
    assert!(session.has_ended());
}
