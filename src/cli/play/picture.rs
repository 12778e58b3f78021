use anstyle::{AnsiColor, Style};

use crate::board::Point;
use crate::notation::board_text;
use crate::rules::{Game, Side};

const LINES: Style = Style::new().dimmed();
const WHITE_MAN: Style = AnsiColor::Yellow.on_default().bold();
const BLACK_MAN: Style = AnsiColor::Blue.on_default().bold();
const MARKED_MAN: Style = AnsiColor::Red.on_default().bold();

/// Where `board_text` puts the first file, and how far apart the files are.
const MARGIN: usize = 3;
const FILE_WIDTH: usize = 4;

/// The board in colour, with the points of the last turn in reverse video.
pub fn picture(game: &Game) -> String {
    let position = game.position();
    let size = position.variant().board_size();
    let last_path = game.turns().last().map(|turn| turn.path()).unwrap_or_default();
    let style_of = |point: Point| {
        let style = match position.man_at(point) {
            _ if position.state().marked.contains(point) => MARKED_MAN,
            Some(Side::White) => WHITE_MAN,
            Some(Side::Black) => BLACK_MAN,
            None => Style::new(),
        };
        if last_path.contains(&point) { style.invert() } else { style }
    };
    let point_at = |row: usize, column: usize| {
        let offset = column.checked_sub(MARGIN).filter(|offset| offset % FILE_WIDTH == 0)?;
        let rank = row.is_multiple_of(2).then(|| size - 1 - row as u8 / 2)?;
        Point::new((offset / FILE_WIDTH) as u8, rank)
    };
    let mut text = String::new();
    for (row, line) in board_text(position).iter().enumerate() {
        for (column, symbol) in line.chars().enumerate() {
            let plain = if "-|/\\".contains(symbol) { LINES } else { Style::new() };
            let style = point_at(row, column).map_or(plain, style_of);
            text += &format!("{style}{symbol}{style:#}");
        }
        text.push('\n');
    }
    text
}
