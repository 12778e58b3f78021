//! An empty board as PNG, for a program that lays its own squares and men over a picture.

use std::io;

use tiny_skia::{Color, FillRule, LineCap, Paint, PathBuilder, Pixmap, Transform};

use super::diagram::{Figure, INK, WOOD, shapes};
use crate::board::Point;
use crate::rules::RuleSet;

/// Lengths are pixels.
const SQUARE: f32 = 128.0;
const LINE_WIDTH: f32 = 3.0;
const DOT_RADIUS: f32 = 6.0;

/// Each point is at the centre of the square of its name. `margin` adds files on either side.
pub(crate) fn board_png(
    rule_set: RuleSet,
    [files, ranks]: [u8; 2],
    margin: u8,
) -> io::Result<Vec<u8>> {
    let [width, height] = [files + 2 * margin, ranks].map(|squares| SQUARE * f32::from(squares));
    let centre = |square: u8| SQUARE * (f32::from(square) + 0.5);
    let place = |point: Point| (centre(margin + point.file()), height - centre(point.rank()));
    let (mut lines, mut dots) = (PathBuilder::new(), PathBuilder::new());
    for shape in shapes(rule_set, place) {
        match shape {
            Figure::Line([(x1, y1), (x2, y2)]) => {
                lines.move_to(x1, y1);
                lines.line_to(x2, y2);
            }
            Figure::Ring((x, y), radius) => lines.push_circle(x, y, radius),
            Figure::Dot((x, y)) => dots.push_circle(x, y, DOT_RADIUS),
        }
    }
    let mut picture =
        Pixmap::new(width as u32, height as u32).ok_or(io::ErrorKind::InvalidInput)?;
    picture.fill(colour(WOOD));
    let mut ink = Paint::default();
    ink.set_color(colour(INK));
    let pen =
        tiny_skia::Stroke { width: LINE_WIDTH, line_cap: LineCap::Round, ..Default::default() };
    if let Some((lines, dots)) = lines.finish().zip(dots.finish()) {
        picture.stroke_path(&lines, &ink, &pen, Transform::identity(), None);
        picture.fill_path(&dots, &ink, FillRule::Winding, Transform::identity(), None);
    }
    picture.encode_png().map_err(io::Error::other)
}

fn colour(code: &str) -> Color {
    let number = u32::from_str_radix(&code[1..], 16).expect("a colour is written #rrggbb");
    let [_, red, green, blue] = number.to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}
