//! Boards as SVG. Lengths are millimetres, so that a printed board comes out at a known size.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use crate::board::Point;
use crate::rules::{Mark, Position, RuleSet, Side};

/// With the counters below it, this fits inside half-inch margins on both A4 and Letter.
const BOARD_WIDTH: f32 = 180.0;
/// What such a page leaves for the counters.
const COUNTERS_HEIGHT: f32 = 72.0;
const INK: &str = "#3b2713";
const MARK_INK: &str = "#c8281c";

impl Position {
    /// The men and marks on their board, as an SVG document.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let svg = Position::start(Variant::Felli).to_svg();
    /// assert_eq!(svg.matches(r#"class="white""#).count(), 6);
    /// ```
    pub fn to_svg(&self) -> String {
        Diagram::Of(*self).to_string()
    }
}

impl RuleSet {
    /// An empty board above counters to cut out, as an SVG document for one A4 or Letter page.
    ///
    /// ```
    /// let svg = alquerque_engine::RuleSet::default().to_svg();
    /// assert_eq!(svg.matches(r#"class="black""#).count(), 12);
    /// ```
    pub fn to_svg(self) -> String {
        Diagram::Blank(self).to_string()
    }
}

enum Diagram {
    Of(Position),
    Blank(RuleSet),
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Diagram::Of(position) => write_position(f, &position)?,
            Diagram::Blank(rule_set) => write_blank(f, rule_set)?,
        }
        writeln!(f, "</svg>")
    }
}

fn write_position(f: &mut Formatter<'_>, position: &Position) -> fmt::Result {
    const CAPTION_HEIGHT: f32 = 12.0;
    let sheet = Sheet::of(position.rule_set());
    let height = sheet.height;
    open_document(f, height + CAPTION_HEIGHT, "#fff", format_args!("{position:?}"))?;
    writeln!(f, r##"<rect width="{BOARD_WIDTH}" height="{height}" rx="4" fill="#e6bf85"/>"##)?;
    sheet.write_lines(f)?;
    for (point, side) in position.setup().men {
        write_man(f, sheet.place(point), sheet.gap * 0.33, side)?;
    }
    position.marks().into_iter().try_for_each(|mark| sheet.write_mark(f, mark))?;
    let caption = (BOARD_WIDTH / 2.0, height + CAPTION_HEIGHT / 2.0);
    write_text(f, caption, format_args!("{} to move", position.side_to_move()))
}

fn write_blank(f: &mut Formatter<'_>, rule_set: RuleSet) -> fmt::Result {
    let sheet = Sheet::of(rule_set);
    let mut counters: Vec<Side> = Position::start(rule_set).setup().men.into_values().collect();
    counters.sort_by_key(|&side| side as u8);
    let pitch = |per_row: usize| BOARD_WIDTH / per_row as f32;
    let height = |per_row: usize| pitch(per_row) * counters.len().div_ceil(per_row) as f32;
    let fits =
        |&per_row: &usize| pitch(per_row) <= 0.7 * sheet.gap && height(per_row) <= COUNTERS_HEIGHT;
    let per_row = (1..).find(fits).expect("small enough counters fit");
    let title = format_args!("a board and counters for {rule_set}");
    open_document(f, sheet.height + height(per_row), "none", title)?;
    sheet.write_lines(f)?;
    for (index, &side) in counters.iter().enumerate() {
        let [x, y] =
            [index % per_row, index / per_row].map(|cell| (cell as f32 + 0.5) * pitch(per_row));
        write_man(f, (x, sheet.height + y), pitch(per_row) * 0.45, side)?;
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

/// Where a rule set's points lie on the paper.
struct Sheet {
    rule_set: RuleSet,
    /// The lowest file and rank.
    corner: Point,
    /// The distance between files, and between ranks.
    gap: f32,
    /// From the board's left and bottom edges to its corner.
    margins: (f32, f32),
    height: f32,
}

impl Sheet {
    fn of(rule_set: RuleSet) -> Sheet {
        let [corner, far] = rule_set.rules().board.corners();
        let files = f32::from(far.file() - corner.file());
        let ranks = f32::from(far.rank() - corner.rank());
        // The margin has room for half a man and a label.
        let gap = (BOARD_WIDTH / (files.max(ranks) + 1.4))
            .min((BOARD_WIDTH - 16.0) / (files.max(ranks) + 0.7));
        let margin = (BOARD_WIDTH - gap * files.max(ranks)) / 2.0;
        let margins = ((BOARD_WIDTH - gap * files) / 2.0, margin);
        Sheet { rule_set, corner, gap, margins, height: (gap * ranks + 2.0 * margin).round() }
    }

    fn place(&self, point: Point) -> (f32, f32) {
        let x = self.margins.0 + self.gap * f32::from(point.file() - self.corner.file());
        let y = self.margins.1 + self.gap * f32::from(point.rank() - self.corner.rank());
        (x, self.height - y)
    }

    fn write_lines(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for ends in self.rule_set.lines().flat_map(|line| line.windows(2)) {
            write_line(f, [self.place(ends[0]), self.place(ends[1])], INK, 0.7)?;
        }
        let (mut files, mut ranks) = (BTreeSet::new(), BTreeSet::new());
        let (corner, away) = (self.place(self.corner), self.margins.1 * 5.0 / 7.0);
        for point in self.rule_set.points() {
            let (x, y) = self.place(point);
            writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="1.6" fill="{INK}"/>"#)?;
            if ranks.insert(point.rank()) {
                write_text(f, (corner.0 - away, y), point.rank() + 1)?;
            }
            if files.insert(point.file()) {
                write_text(f, (x, corner.1 + away), point.file_letter())?;
            }
        }
        Ok(())
    }

    /// A ring round a man that may be huffed, or a stroke across a barred line.
    fn write_mark(&self, f: &mut Formatter<'_>, mark: Mark) -> fmt::Result {
        match mark {
            Mark::Huff(man) => {
                let ((x, y), radius) = (self.place(man), self.gap * 0.4);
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
