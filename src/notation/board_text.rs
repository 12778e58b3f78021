//! The board with its lines and coordinates, drawn in plain text.

use super::fen::letter;
use crate::board::Point;
use crate::rules::Position;

/// The column of the first file, and how far apart the files and the ranks are.
const MARGIN: usize = 3;
const FILE_WIDTH: usize = 4;
const RANK_HEIGHT: usize = 2;

/// A character, and the point that it stands for, if any.
pub(crate) type Cell = (char, Option<Point>);

/// The rows of text, none of which ends in a space.
pub(crate) fn board_cells(position: &Position) -> Vec<Vec<Cell>> {
    let (rule_set, [low, high]) = (position.rule_set(), position.rules().board.corners());
    let place = |point: Point| {
        let row = RANK_HEIGHT * usize::from(high.rank() - point.rank());
        (row, MARGIN + FILE_WIDTH * usize::from(point.file() - low.file()))
    };
    let (footer, width) = (place(low).0 + 1, place(high).1 + 1);
    let mut rows = vec![vec![(' ', None); width]; footer + 1];
    for ends in rule_set.lines().flat_map(|line| line.windows(2)) {
        draw_line(
            &mut rows,
            place(ends[0]).min(place(ends[1])),
            place(ends[0]).max(place(ends[1])),
        );
    }
    for point in rule_set.points() {
        let (row, column) = place(point);
        rows[row][column] = (position.man_at(point).map_or('.', letter), Some(point));
        rows[row][0].0 = char::from(b'1' + point.rank());
        rows[footer][column].0 = point.file_letter();
    }
    for row in &mut rows {
        row.truncate(row.iter().rposition(|cell| cell.0 != ' ').map_or(0, |last| last + 1));
    }
    rows
}

pub(crate) fn board_text(position: &Position) -> Vec<String> {
    board_cells(position).iter().map(|row| row.iter().map(|cell| cell.0).collect()).collect()
}

/// Each end is a row and a column, and the first comes first in reading order.
fn draw_line(rows: &mut [Vec<Cell>], (top, from): (usize, usize), (bottom, to): (usize, usize)) {
    if top == bottom {
        rows[top][from + 2..to - 1].fill(('-', None));
    }
    let stroke = ['/', '|', '\\'][(to.cmp(&from) as isize + 1) as usize];
    for (row, cells) in rows.iter_mut().enumerate().take(bottom).skip(top + 1) {
        let column = (from * (bottom - row) + to * (row - top)) / (bottom - top);
        let cell = &mut cells[column].0;
        *cell = if [' ', stroke].contains(cell) { stroke } else { 'X' };
    }
}
