//! The board with its lines and coordinates, drawn in plain text.

use std::collections::BTreeMap;

use super::fen::letter;
use crate::board::Point;
use crate::rules::{Position, RuleSet, Side};

/// The column of the first file, and how far apart the files and the ranks are.
const MARGIN: usize = 3;
const FILE_WIDTH: usize = 4;
const RANK_HEIGHT: usize = 2;

/// A character, and the point that it stands for, if any.
pub(crate) type Cell = (char, Option<Point>);

/// In a layout of a rule set's own, a point is written as `w(c3)`, on a board of at most this size.
const LABEL_WIDTH: usize = 5;
const MAX_ROWS: usize = 40;
const MAX_COLUMNS: usize = 78;

/// A row and a column for each point.
type TextPlaces = BTreeMap<Point, (usize, usize)>;

/// The rows of text, none of which ends in a space. The last say what the board cannot show.
pub(crate) fn board_cells(position: &Position) -> Vec<Vec<Cell>> {
    let (rule_set, own) = (position.rule_set(), own_places(position.rule_set()));
    let (is_labelled, places) = (own.is_some(), own.unwrap_or_else(|| places_by_name(rule_set)));
    let (height, width) =
        places.values().fold((0, 0), |most, at| (at.0.max(most.0), at.1.max(most.1)));
    let mut rows = vec![vec![(' ', None); width + LABEL_WIDTH]; height + 1];
    for ends in rule_set.lines().flat_map(|line| line.windows(2)) {
        let (a, b) = (places[&ends[0]], places[&ends[1]]);
        draw_line(&mut rows, a.min(b), a.max(b));
    }
    let mut footer = vec![(' ', None); width + 1];
    for (&point, &(row, column)) in &places {
        rows[row][column] = (position.man_at(point).map_or('.', letter), Some(point));
        if is_labelled {
            let label = format!("({point})");
            rows[row][column + 1..].iter_mut().zip(label.chars()).for_each(|(cell, c)| cell.0 = c);
        } else {
            rows[row][0].0 = char::from(b'1' + point.rank());
            footer[column].0 = point.file_letter();
        }
    }
    rows.extend((!is_labelled).then_some(footer));
    let [white, black] =
        Side::BOTH.map(|side| format!("{} {}", letter(side), rule_set.side_name(side)));
    let legend = rule_set.has_side_names().then(|| format!("{white}, {black}"));
    let notes =
        legend.into_iter().chain(Side::BOTH.into_iter().filter_map(|side| position.tally(side)));
    rows.extend(notes.map(|note| note.chars().map(|symbol| (symbol, None)).collect()));
    for row in &mut rows {
        row.truncate(row.iter().rposition(|cell| cell.0 != ' ').map_or(0, |last| last + 1));
    }
    rows
}

fn places_by_name(rule_set: RuleSet) -> TextPlaces {
    let [low, high] = rule_set.rules().board.corners();
    let place = |point: Point| {
        let row = RANK_HEIGHT * usize::from(high.rank() - point.rank());
        (point, (row, MARGIN + FILE_WIDTH * usize::from(point.file() - low.file())))
    };
    rule_set.points().map(place).collect()
}

/// The rule set's own layout, at the least size that leaves room between the points, if any does.
fn own_places(rule_set: RuleSet) -> Option<TextPlaces> {
    let ([left, bottom], [width, height]) = rule_set.has_own_layout().then(|| rule_set.extent())?;
    let top = bottom + height;
    let at_size = |columns: usize| {
        // A character is about twice as tall as it is wide, and the names need more width still.
        let scale = columns as f64 / width.max(height);
        let place = |point| {
            let [x, y] = rule_set.drawn_at(point)?;
            Some((
                point,
                (((top - y) * scale / 3.0).round() as usize, ((x - left) * scale).round() as usize),
            ))
        };
        rule_set.points().filter_map(place).collect::<TextPlaces>()
    };
    let are_apart = |a: &(usize, usize), b: &(usize, usize)| {
        a.0.abs_diff(b.0) > 1 || a.1.abs_diff(b.1) > LABEL_WIDTH + 1
    };
    (1..=3 * MAX_ROWS).map(at_size).find(|places| {
        let places: Vec<_> = places.values().collect();
        (0..places.len()).all(|index| {
            places[index].1 + LABEL_WIDTH <= MAX_COLUMNS
                && places[..index].iter().all(|other| are_apart(places[index], other))
        })
    })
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
