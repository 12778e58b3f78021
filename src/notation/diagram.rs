//! Boards as SVG. Lengths are millimetres, so that a printed board comes out at a known size.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use crate::board::{Circle, Point};
use crate::rules::{Mark, Position, RuleSet, Side};

/// With the counters below it, this fits inside half-inch margins on both A4 and Letter.
const BOARD_WIDTH: f32 = 180.0;
/// What such a page leaves for the counters.
const COUNTERS_HEIGHT: f32 = 72.0;
pub(super) const INK: &str = "#3b2713";
pub(super) const WOOD: &str = "#e6bf85";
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

/// One man alone, as a square SVG document.
pub(crate) fn man_svg(rule_set: RuleSet, side: Side) -> String {
    Diagram::Man(rule_set, side).to_string()
}

/// The same as [`Position::to_svg`], with no words under the board.
pub(crate) fn board_svg(position: Position) -> String {
    Diagram::Bare(position).to_string()
}

/// Text as it must stand between the tags of SVG or HTML.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

enum Diagram {
    Bare(Position),
    Man(RuleSet, Side),
    Of(Position),
    Blank(RuleSet),
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Diagram::Man(rule_set, side) => {
                writeln!(
                    f,
                    r#"<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24" stroke-linecap="round">"#
                )?;
                write_man(f, (12.0, 12.0), 10.0, rule_set, side)?;
            }
            Diagram::Bare(position) => write_position(f, &position, &[])?,
            Diagram::Of(position) => write_position(f, &position, &captions(&position))?,
            Diagram::Blank(rule_set) => write_blank(f, rule_set)?,
        }
        writeln!(f, "</svg>")
    }
}

fn captions(position: &Position) -> Vec<String> {
    let mover = position.rule_set().side_title(position.side_to_move());
    let tallies = Side::BOTH.into_iter().filter_map(|side| position.tally(side));
    [format!("{mover} to move")].into_iter().chain(tallies).collect()
}

fn write_position(f: &mut Formatter<'_>, position: &Position, captions: &[String]) -> fmt::Result {
    const CAPTION_HEIGHT: f32 = 12.0;
    let sheet = Sheet::of(position.rule_set());
    let (height, rule_set) = (sheet.height, position.rule_set());
    open_document(
        f,
        height + CAPTION_HEIGHT * captions.len() as f32,
        "#fff",
        format_args!("{position:?}"),
    )?;
    writeln!(f, r#"<rect width="{BOARD_WIDTH}" height="{height}" rx="4" fill="{WOOD}"/>"#)?;
    sheet.write_lines(f)?;
    for (point, side) in position.setup().men {
        write_man(f, sheet.place(point), sheet.gap * 0.33, rule_set, side)?;
    }
    position.marks().into_iter().try_for_each(|mark| sheet.write_mark(f, mark))?;
    for (index, caption) in captions.iter().enumerate() {
        let place = (BOARD_WIDTH / 2.0, height + CAPTION_HEIGHT * (index as f32 + 0.5));
        write_text(f, place, escaped(caption))?;
    }
    Ok(())
}

fn write_blank(f: &mut Formatter<'_>, rule_set: RuleSet) -> fmt::Result {
    let sheet = Sheet::of(rule_set);
    let counters =
        Side::BOTH.map(|side| vec![side; Position::start(rule_set).men(side) as usize]).concat();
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
        write_man(f, (x, sheet.height + y), pitch(per_row) * 0.45, rule_set, side)?;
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

fn write_man(
    f: &mut Formatter<'_>,
    (x, y): (f32, f32),
    radius: f32,
    rule_set: RuleSet,
    side: Side,
) -> fmt::Result {
    let (class, fill, contrast) = match side {
        Side::White => ("white", "#fff", INK),
        Side::Black => ("black", "#2c2624", "#fff"),
    };
    writeln!(
        f,
        r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{INK}" stroke-width="0.6"/>"#
    )?;
    // A beast that hunts a herd bears the marks of its claws.
    if rule_set.may_capture(side) && !rule_set.may_capture(side.opponent()) {
        for claw in [-0.35, 0.0, 0.35] {
            let end = |way: f32| {
                (x + radius * (claw + 0.15 * way), y + radius * (claw / 3.0 - 0.45 * way))
            };
            write_line(f, [end(-1.0), end(1.0)], contrast, (radius * 1.2).round().max(1.0) / 10.0)?;
        }
    }
    Ok(())
}

fn write_text(f: &mut Formatter<'_>, (x, y): (f32, f32), text: impl fmt::Display) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" dy="0.35em" fill="{INK}">{text}</text>"#)
}

fn write_ring(
    f: &mut Formatter<'_>,
    (x, y): (f32, f32),
    radius: f32,
    ink: &str,
    width: f32,
) -> fmt::Result {
    writeln!(
        f,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="none" stroke="{ink}" stroke-width="{width}"/>"#
    )
}

fn write_line(f: &mut Formatter<'_>, ends: [(f32, f32); 2], ink: &str, width: f32) -> fmt::Result {
    let [(x1, y1), (x2, y2)] = ends;
    writeln!(
        f,
        r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" stroke="{ink}" stroke-width="{width}"/>"#
    )
}

/// A part of a board's drawing.
pub(super) enum Figure {
    Line([(f32, f32); 2]),
    /// A centre and a radius.
    Ring((f32, f32), f32),
    Dot((f32, f32)),
}

/// The lines and then the points, given where each point lies.
pub(super) fn shapes(rule_set: RuleSet, place: impl Fn(Point) -> (f32, f32)) -> Vec<Figure> {
    let mut shapes = Vec::new();
    for line in rule_set.lines() {
        match Circle::of(line, |point| Some(<[f32; 2]>::from(place(point)).map(f64::from))) {
            Some(Circle { centre: [x, y], radius }) => {
                shapes.push(Figure::Ring((x as f32, y as f32), radius as f32));
            }
            None => shapes
                .extend(line.windows(2).map(|ends| Figure::Line([place(ends[0]), place(ends[1])]))),
        }
    }
    shapes.extend(rule_set.points().map(|point| Figure::Dot(place(point))));
    shapes
}

/// Where a rule set's points lie on the paper.
struct Sheet {
    rule_set: RuleSet,
    /// The lower left corner of what is drawn, in the rule set's units, and the length of one.
    corner: [f64; 2],
    scale: f64,
    /// The distance between files and between ranks, or the least between the points of a layout.
    gap: f32,
    /// From the board's left and bottom edges to its corner.
    margins: (f32, f32),
    height: f32,
}

impl Sheet {
    fn of(rule_set: RuleSet) -> Sheet {
        let (corner, [width, height]) = rule_set.extent();
        let places: Vec<_> =
            rule_set.points().filter_map(|point| rule_set.drawn_at(point)).collect();
        let distances = places.iter().enumerate().flat_map(|(index, a)| {
            places[..index].iter().map(|b| (a[0] - b[0]).hypot(a[1] - b[1]))
        });
        let size = width.max(height);
        // Points that nearly coincide get men that overlap, and not men too small to see.
        let least = distances.fold(size, f64::min).max(size / 40.0);
        let unit = if rule_set.has_own_layout() { least } else { 1.0 };
        let [files, ranks] = [width, height].map(|length| (length / unit) as f32);
        // The margin has room for half a man and a label.
        let gap = (BOARD_WIDTH / (files.max(ranks) + 1.4))
            .min((BOARD_WIDTH - 16.0) / (files.max(ranks) + 0.7));
        let margin = (BOARD_WIDTH - gap * files.max(ranks)) / 2.0;
        let margins = ((BOARD_WIDTH - gap * files) / 2.0, margin);
        let (scale, height) = (f64::from(gap) / unit, (gap * ranks + 2.0 * margin).round());
        Sheet { rule_set, corner, scale, gap, margins, height }
    }

    fn on_paper(&self, at: [f64; 2]) -> (f32, f32) {
        let [x, y] = [0, 1].map(|axis| (self.scale * (at[axis] - self.corner[axis])) as f32);
        (self.margins.0 + x, self.height - (self.margins.1 + y))
    }

    fn place(&self, point: Point) -> (f32, f32) {
        self.on_paper(self.rule_set.drawn_at(point).expect("the point is on the board"))
    }

    fn write_lines(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for shape in shapes(self.rule_set, |point| self.place(point)) {
            match shape {
                Figure::Line(ends) => write_line(f, ends, INK, 0.7)?,
                Figure::Ring(centre, radius) => write_ring(f, centre, radius, INK, 0.7)?,
                Figure::Dot((x, y)) => {
                    writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="1.6" fill="{INK}"/>"#)?
                }
            }
        }
        let (mut files, mut ranks) = (BTreeSet::new(), BTreeSet::new());
        let (corner, away) = (self.on_paper(self.corner), self.margins.1 * 5.0 / 7.0);
        for point in self.rule_set.points() {
            let (x, y) = self.place(point);
            if self.rule_set.has_own_layout() {
                write_text(
                    f,
                    self.beside(point),
                    format_args!(r#"<tspan font-size="4">{point}</tspan>"#),
                )?;
                continue;
            }
            if ranks.insert(point.rank()) {
                write_text(f, (corner.0 - away, y), point.rank() + 1)?;
            }
            if files.insert(point.file()) {
                write_text(f, (x, corner.1 + away), point.file_letter())?;
            }
        }
        Ok(())
    }

    /// Where a point's name goes: clear of its man, and as far as may be from its lines.
    fn beside(&self, point: Point) -> (f32, f32) {
        let ((x, y), reach) = (self.place(point), 0.33 * self.gap + 3.2);
        let joins = self.rule_set.lines().flat_map(|line| line.windows(2));
        let others = joins
            .filter(|ends| ends.contains(&point))
            .map(|ends| self.place(ends[usize::from(ends[0] == point)]));
        let lines: Vec<f32> = others.map(|other| (other.1 - y).atan2(other.0 - x)).collect();
        let nearness =
            |angle: f32| lines.iter().fold(-1.0, |most, line| (angle - line).cos().max(most));
        let angles = (0..24).map(|step| (step as f32 * -15.0).to_radians());
        let angle =
            angles.min_by_key(|&angle| (100.0 * nearness(angle)).round() as i32).unwrap_or(0.0);
        (x + reach * angle.cos(), y + reach * angle.sin())
    }

    /// A ring round a man that may be huffed, or a stroke across a barred line.
    fn write_mark(&self, f: &mut Formatter<'_>, mark: Mark) -> fmt::Result {
        match mark {
            Mark::Huff(man) => write_ring(f, self.place(man), self.gap * 0.4, MARK_INK, 1.4),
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
