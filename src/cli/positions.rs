//! Positions in and exact values out, as `tables probe` and `solve` share them.

use std::path::Path;

use super::input;
use crate::rules::{Position, RuleSet, Turn};

/// Calls `visit` with the last position of each game in a list, and a way to name its line.
pub fn for_each_in_file(
    path: &Path,
    variant: RuleSet,
    mut visit: impl FnMut(Position, &dyn Fn() -> String) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    input::for_each_game(path, variant, |game, place| visit(*game.position(), place))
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
