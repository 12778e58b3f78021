//! Positions in and exact values out, as `tables probe` and `solve` share them.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::input;
use crate::notation::{decoded, parse_game_line};
use crate::rules::{Position, RuleSet, Turn};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Calls `visit` with the position at the start of each line, and a way to name the line. An error names the line.
pub fn for_each_in_file(
    path: &Path,
    variant: RuleSet,
    mut visit: impl FnMut(Position, &dyn Fn() -> String) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let name = input::name(path);
    let mut input = decoded(input::open(path)?);
    for number in 1.. {
        let place = || format!("{name}: line {number}");
        let Some(line) = read_line(&mut input).with_context(place)? else { break };
        // A spreadsheet puts quotes round a field with a comma in it.
        let fen = line.trim_start().split('\t').next().unwrap_or_default().trim().trim_matches('"');
        if !fen.is_empty() && !fen.starts_with('#') {
            let game = parse_game_line(variant, fen).with_context(place)?;
            visit(*game.position(), &place).with_context(place)?;
        }
    }
    Ok(())
}

fn read_line(input: &mut impl BufRead) -> anyhow::Result<Option<String>> {
    let mut line = String::new();
    let length = input.take(MAX_LINE_BYTES + 1).read_line(&mut line)?;
    ensure!(length as u64 <= MAX_LINE_BYTES, "the line is longer than 1 MiB");
    ensure!(!line.trim_end().contains('\r'), "the lines end in a bare carriage return");
    Ok((length > 0).then_some(line))
}

/// The position, its value and the turns that keep it, with tabs between.
pub fn value_line(
    position: &Position,
    value: &str,
    keeping: impl IntoIterator<Item = Turn>,
) -> String {
    let mut keeping: Vec<_> = keeping.into_iter().map(|turn| turn.to_string()).collect();
    keeping.sort_unstable();
    format!("{position}\t{value}\t{}", keeping.join(" "))
}
