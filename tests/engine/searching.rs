//! Runs searches, and checks what must hold for every one of them.

use alquerque_engine::{Engine, Game, Limits, Report, Score, Signals, Turn};

pub struct Found {
    pub turn: Turn,
    pub score: Score,
    pub reports: Vec<Report>,
}

impl Found {
    /// The lines of the last iteration, best first.
    pub fn lines(&self) -> &[Report] {
        &self.reports[self.reports.iter().rposition(|report| report.rank == 1).unwrap()..]
    }
}

/// An engine with a small hash table, which is quick to clear.
pub fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.set_hash(1).unwrap();
    engine
}

pub fn limits(set: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    set(&mut limits);
    limits
}

pub fn depth(depth: u32) -> Limits {
    limits(|limits| limits.depth = Some(depth))
}

pub fn nodes(nodes: u64) -> Limits {
    limits(|limits| limits.nodes = Some(nodes))
}

/// Orders scores, worst first.
pub fn merit(score: Score) -> i64 {
    match score {
        Score::WinIn(turns) => 1_000_000 - i64::from(turns),
        Score::LossIn(turns) => i64::from(turns) - 1_000_000,
        other => other.to_cp().unwrap().into(),
    }
}

/// Searches an unfinished game.
pub fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Found {
    search_until(engine, game, limits, &Signals::new())
}

pub fn search_until(engine: &mut Engine, game: &Game, limits: &Limits, signals: &Signals) -> Found {
    let mut reports = Vec::new();
    let decision = engine.search(game, limits, signals, |report| reports.push(report.clone()));
    reports.iter().for_each(|report| check_line(game, &report.line));
    let best = reports.iter().rfind(|report| report.rank == 1).unwrap();
    assert_eq!((decision.turn, decision.ponder), (Some(best.line[0]), best.line.get(1).copied()));
    Found { turn: best.line[0], score: best.score, reports }
}

fn check_line(game: &Game, line: &[Turn]) {
    let (root, mut game) = (game.position(), game.clone());
    for &turn in line {
        assert_eq!(game.outcome(), None, "{root}: {line:?} goes past the end");
        assert!(game.position().turns().contains(&turn), "{root}: {turn} in {line:?} is illegal");
        game.play(turn).unwrap();
    }
    assert!(line.len() >= 2 || game.outcome().is_some(), "{root}: {line:?} has no reply");
}
