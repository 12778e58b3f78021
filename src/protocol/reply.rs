//! What the engine can say. `{}` writes a reply without its last line ending.

use std::fmt;

use super::command::Dialect;
use crate::engine::Notice;
use crate::eval::Wdl;
use crate::knowledge::Score;
use crate::notation::board_text;
use crate::rules::{Game, Turn};
use crate::search::{Decision, Report};

/// How the client wants `info` lines.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub dialect: Dialect,
    pub with_wdl: bool,
}

pub(super) enum Reply<'a> {
    /// The options are whole `option` lines.
    Greeting {
        dialect: Dialect,
        options: Vec<String>,
    },
    ReadyOk,
    Info(Style, &'a Report),
    BestMove(Decision),
    /// The count below each turn, and their sum.
    Perft(Vec<(Turn, u64)>, u64),
    PerftStopped,
    Response(Vec<String>),
    Board(&'a Game),
    Tables(&'a Notice),
    Error(&'a (dyn fmt::Display + Sync)),
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::Greeting { dialect, options } => {
                writeln!(f, "id name alquerque-engine {}", env!("CARGO_PKG_VERSION"))?;
                writeln!(f, "id author the alquerque-engine contributors")?;
                options.iter().try_for_each(|option| writeln!(f, "{option}"))?;
                f.write_str(if *dialect == Dialect::Ugi { "ugiok" } else { "uciok" })
            }
            Reply::ReadyOk => f.write_str("readyok"),
            Reply::Info(style, report) => write_info(f, *style, report),
            Reply::BestMove(Decision { turn: None, .. }) => f.write_str("bestmove (none)"),
            Reply::BestMove(Decision { turn: Some(turn), ponder }) => {
                write!(f, "bestmove {turn:#}")?;
                ponder.iter().try_for_each(|reply| write!(f, " ponder {reply:#}"))
            }
            Reply::Perft(counts, total) => {
                let mut counts: Vec<_> =
                    counts.iter().map(|(turn, count)| (format!("{turn:#}"), count)).collect();
                counts.sort_unstable();
                counts.iter().try_for_each(|(turn, count)| writeln!(f, "{turn}: {count}"))?;
                write!(f, "Nodes searched: {total}")
            }
            Reply::PerftStopped => f.write_str("info string perft stopped"),
            Reply::Response(words) => {
                f.write_str("response")?;
                words.iter().try_for_each(|word| write!(f, " {word}"))
            }
            Reply::Board(game) => {
                let position = game.position();
                board_text(position).iter().try_for_each(|line| writeln!(f, "{line}"))?;
                writeln!(f, "Variant: {}\nFEN: {position}", position.rule_set())?;
                match game.outcome() {
                    Some(outcome) => write!(f, "{outcome}"),
                    None => write!(
                        f,
                        "{} to move",
                        position.rule_set().side_title(position.side_to_move())
                    ),
                }
            }
            Reply::Tables(notice) => write!(f, "info string tables: {notice}"),
            Reply::Error(cause) => write!(f, "info string error: {cause}"),
        }
    }
}

fn write_info(f: &mut fmt::Formatter<'_>, style: Style, report: &Report) -> fmt::Result {
    let Report { depth, selective_depth, rank, nodes, hash_full, table_hits, .. } = report;
    write!(f, "info depth {depth} seldepth {selective_depth} multipv {rank} score ")?;
    let distance =
        |plies: u32| if style.dialect == Dialect::Ugi { plies } else { plies.div_ceil(2) };
    match report.score {
        // To every client `mate 0` is a loss, so a game that is already won counts as 1.
        Score::WinIn(plies) => write!(f, "mate {}", distance(plies).max(1))?,
        Score::LossIn(plies) => write!(f, "mate {}", -i64::from(distance(plies)))?,
        other => write!(f, "cp {}", other.to_cp().unwrap_or(0))?,
    }
    if style.with_wdl {
        let Wdl { win, draw, loss } = report.wdl;
        write!(f, " wdl {win} {draw} {loss}")?;
    }
    let (nps, time) = (report.nodes_per_second(), report.elapsed.as_millis());
    write!(f, " nodes {nodes} nps {nps} time {time} hashfull {hash_full}")?;
    if *table_hits > 0 {
        write!(f, " tbhits {table_hits}")?;
    }
    if !report.line.is_empty() {
        f.write_str(" pv")?;
    }
    report.line.iter().try_for_each(|turn| write!(f, " {turn:#}"))
}
