use anstyle::{AnsiColor, Style};

use crate::board::Point;
use crate::notation::board_cells;
use crate::rules::{Game, Mark, Side};

const LINES: Style = Style::new().dimmed();
const WHITE_MAN: Style = AnsiColor::Yellow.on_default().bold();
const BLACK_MAN: Style = AnsiColor::Blue.on_default().bold();
const MARKED_MAN: Style = AnsiColor::Red.on_default().bold();

/// The board in colour, with the points of the last turn in reverse video.
pub fn picture(game: &Game) -> String {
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
