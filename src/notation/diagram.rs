//! Boards as SVG. Lengths are millimetres, so that a printed board comes out at a known size.

use std::fmt::{self, Formatter};

use crate::board::{Bitboard, Point, neighbours};
use crate::rules::{Mark, Position, Side, Variant};

/// With the counters below it, this fits inside half-inch margins on both A4 and Letter.
const BOARD_WIDTH: f32 = 180.0;
const INK: &str = "#3b2713";
const MARK_INK: &str = "#c8281c";

/// `{}` writes an SVG document.
pub(crate) enum Diagram {
    /// The men and marks of a position.
    Of(Position),
    /// An empty board above counters to cut out.
    Blank(Variant),
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Diagram::Of(position) => write_position(f, &position)?,
            Diagram::Blank(variant) => write_blank(f, variant)?,
        }
        writeln!(f, "</svg>")
    }
}

fn write_position(f: &mut Formatter<'_>, position: &Position) -> fmt::Result {
    const CAPTION_HEIGHT: f32 = 12.0;
    let board = Board(position.variant());
    open_document(f, BOARD_WIDTH + CAPTION_HEIGHT, "#fff", format_args!("{position:?}"))?;
    writeln!(f, r##"<rect width="{BOARD_WIDTH}" height="{BOARD_WIDTH}" rx="4" fill="#e6bf85"/>"##)?;
    board.write_lines(f)?;
    for point in board.points() {
        if let Some(side) = position.man_at(point) {
            write_man(f, board.place(point), board.gap() * 0.33, side)?;
        }
    }
    position.setup().marks.into_iter().try_for_each(|mark| board.write_mark(f, mark))?;
    let caption = (BOARD_WIDTH / 2.0, BOARD_WIDTH + CAPTION_HEIGHT / 2.0);
    write_text(f, caption, format_args!("{} to move", position.side_to_move()))
}

fn write_blank(f: &mut Formatter<'_>, variant: Variant) -> fmt::Result {
    let start = Position::start(variant);
    let men = |side| start.state().men(side).into_iter().map(move |_| side);
    let counters: Vec<Side> = men(Side::White).chain(men(Side::Black)).collect();
    let per_row = 2 * usize::from(variant.board_size() - 1);
    let pitch = BOARD_WIDTH / per_row as f32;
    let height = BOARD_WIDTH + pitch * counters.len().div_ceil(per_row) as f32;
    open_document(f, height, "none", format_args!("a board and counters for {variant}"))?;
    Board(variant).write_lines(f)?;
    for (index, &side) in counters.iter().enumerate() {
        let [x, y] = [index % per_row, index / per_row].map(|cell| (cell as f32 + 0.5) * pitch);
        write_man(f, (x, BOARD_WIDTH + y), pitch * 0.45, side)?;
    }
    Ok(())
}

fn open_document(
    f: &mut Formatter<'_>,
    height: f32,
    paper: &str,
    title: fmt::Arguments<'_>,
) -> fmt::Result {
    writeln!(
        f,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{BOARD_WIDTH}mm" height="{height}mm" viewBox="0 0 {BOARD_WIDTH} {height}" role="img" stroke-linecap="round" font-family="serif" font-size="5.5" text-anchor="middle">
<title>Alquerque: {title}</title>
<rect width="{BOARD_WIDTH}" height="{height}" fill="{paper}"/>"#
    )
}

fn write_man(f: &mut Formatter<'_>, (x, y): (f32, f32), radius: f32, side: Side) -> fmt::Result {
    let (class, fill) = match side {
        Side::White => ("white", "#fff"),
        Side::Black => ("black", "#2c2624"),
    };
    writeln!(
        f,
        r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{INK}" stroke-width="0.6"/>"#
    )
}

fn write_text(f: &mut Formatter<'_>, (x, y): (f32, f32), text: impl fmt::Display) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" dy="0.35em" fill="{INK}">{text}</text>"#)
}

fn write_line(f: &mut Formatter<'_>, ends: [(f32, f32); 2], ink: &str, width: f32) -> fmt::Result {
    let [(x1, y1), (x2, y2)] = ends;
    writeln!(
        f,
        r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" stroke="{ink}" stroke-width="{width}"/>"#
    )
}

/// Where a rule set's points lie on the sheet.
struct Board(Variant);

impl Board {
    fn points(&self) -> Bitboard {
        self.0.rules().grid.points
    }

    /// The distance between neighbours on a rank.
    fn gap(&self) -> f32 {
        BOARD_WIDTH / (f32::from(self.0.board_size()) + 0.4)
    }

    fn place(&self, point: Point) -> (f32, f32) {
        let offset = |index: u8| self.gap() * (f32::from(index) + 0.7);
        (offset(point.file()), BOARD_WIDTH - offset(point.rank()))
    }

    fn write_lines(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let edge = self.gap() * 0.2;
        for point in self.points() {
            let joined = neighbours(Bitboard::of(point)) & self.points();
            for other in joined.into_iter().filter(|&other| other > point) {
                write_line(f, [self.place(point), self.place(other)], INK, 0.7)?;
            }
            let (x, y) = self.place(point);
            writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="1.6" fill="{INK}"/>"#)?;
            if point.file() == 0 {
                write_text(f, (edge, y), point.rank() + 1)?;
            }
            if point.rank() == 0 {
                write_text(f, (x, BOARD_WIDTH - edge), char::from(b'a' + point.file()))?;
            }
        }
        Ok(())
    }

    /// A ring round a man that may be huffed, or a stroke across a barred line.
    fn write_mark(&self, f: &mut Formatter<'_>, mark: Mark) -> fmt::Result {
        match mark {
            Mark::Huff(man) => {
                let ((x, y), radius) = (self.place(man), self.gap() * 0.4);
                writeln!(
                    f,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="none" stroke="{MARK_INK}" stroke-width="1.4"/>"#
                )
            }
            Mark::Bar(man, target) => {
                let ((x1, y1), (x2, y2)) = (self.place(man), self.place(target));
                let across = |reach: f32| {
                    (x1.midpoint(x2) + reach * (y2 - y1), y1.midpoint(y2) + reach * (x1 - x2))
                };
                write_line(f, [across(-0.1), across(0.1)], MARK_INK, 1.4)
            }
        }
    }
}
