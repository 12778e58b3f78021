use super::fen::letter;
use crate::board::Point;
use crate::rules::Position;

/// The board with its lines and coordinates, as lines of plain text.
pub(crate) fn board_text(position: &Position) -> Vec<String> {
    let size = position.variant().board_size();
    let mut lines = Vec::new();
    for rank in (0..size).rev() {
        let symbol =
            |file| Point::new(file, rank).and_then(|p| position.man_at(p)).map_or('.', letter);
        let row: Vec<String> = (0..size).map(|file| symbol(file).to_string()).collect();
        lines.push(format!("{}  {}", rank + 1, row.join(" - ")));
        if rank > 0 {
            let square = |file: u8| if (file + rank).is_multiple_of(2) { " \\ |" } else { " / |" };
            lines.push(format!("   |{}", (0..size - 1).map(square).collect::<String>()));
        }
    }
    let files: Vec<String> = (0..size).map(|file| char::from(b'a' + file).to_string()).collect();
    lines.push(format!("   {}", files.join("   ")));
    lines
}
