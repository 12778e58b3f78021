//! Both spellings of turns: `xb2,c2-c3` for people and `xb2c2c3` on the protocol. A placement is
//! `c3` in both.

use std::borrow::Cow;
use std::fmt;

use super::Excerpt;
use crate::board::Point;
use crate::rules::{IllegalTurn, Position, Route, Turn};

/// Text that names no legal turn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TurnError {
    /// The text is no turn in either spelling.
    #[error("{} is not a turn: write c2-c3, b4xd2xd4 or xb2,c2-c3, or c3 to place a man", Excerpt::of(.0))]
    Unreadable(String),
    /// The turn can be read, but the rules refuse it here.
    #[error("{} is illegal: {}", Excerpt::of(.0), .1)]
    Illegal(String, IllegalTurn),
    /// The text leaves out landings, and several captures fit. Here are two of them.
    #[error("{} could be {} or {}: name every point landed on", Excerpt::of(.0), .1[0], .1[1])]
    Ambiguous(String, Box<[Turn; 2]>),
}

impl Position {
    /// Reads a turn in either spelling and letter case, by any of its routes. A jump may also be
    /// written `c4:c2` or `c4*c2`. A capture may leave out landings, as in `a1xc3`, if that is no
    /// turn in itself and only one fits. A placement is `c3` or `@c3`.
    ///
    /// ```
    /// use alquerque_engine::{Position, Variant};
    ///
    /// let refusal = Position::start(Variant::Huffing).parse_turn("c2-d3").unwrap_err();
    /// assert_eq!(refusal.to_string(), r#""c2-d3" is illegal: c2 to d3 is not along a line"#);
    /// ```
    pub fn parse_turn(&self, text: &str) -> Result<Turn, TurnError> {
        let route = parse_route(text)?;
        if route == Route::default() {
            return Err(TurnError::Unreadable(text.to_owned()));
        }
        self.turn_along(&route).or_else(|refusal| {
            let is_placement = as_typed(text).trim().starts_with('@');
            if is_placement
                && refusal != IllegalTurn::GameOver
                && !self.state().is_placing(self.rules())
            {
                return Err(TurnError::Illegal(text.to_owned(), IllegalTurn::NothingInHand));
            }
            // A bare pair of points is the protocol's spelling, which leaves none out.
            let has_jump_sign = as_typed(text).trim()[1..].contains(['x', 'X', ':', '*']);
            let captures = if has_jump_sign { self.captures_through(&route) } else { Vec::new() };
            match captures[..] {
                [turn] => Ok(turn),
                [a, b] => Err(TurnError::Ambiguous(text.to_owned(), Box::new([a, b]))),
                _ => Err(TurnError::Illegal(text.to_owned(), refusal)),
            }
        })
    }

    /// Up to two of the longer captures that have the ends of `route`, and land on its other points.
    fn captures_through(&self, route: &Route) -> Vec<Turn> {
        let [from, ref named @ .., to] = route.path[..] else { return Vec::new() };
        let ends = [from, to].map(|point| self.rules().board.site(point));
        let lands_on_named =
            |path: Vec<Point>| named.iter().all(|point| path[1..path.len() - 1].contains(point));
        let fits = |turn: &Turn| {
            turn.mv.captured.len() as usize > named.len() + 1
                && [turn.mv.from, turn.mv.to].map(Some) == ends
                && turn.huff() == route.huff
                && lands_on_named(turn.path())
        };
        self.turns().into_iter().filter(fits).take(2).collect()
    }
}

/// Reads a turn or the beginning of one, without regard to any position.
pub(crate) fn parse_route(text: &str) -> Result<Route, TurnError> {
    read_route(as_typed(text).trim().as_bytes())
        .ok_or_else(|| TurnError::Unreadable(text.to_owned()))
}

/// Undoes what word processors and web pages do to spaces, quotes, hyphens and the letter x.
pub(super) fn as_typed(text: &str) -> Cow<'_, str> {
    let typed = |character| match character {
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}' => Some(' '),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '‘'..='‛' => Some('\''),
        '“'..='‟' | '«' | '»' => Some('"'),
        '×' => Some('x'),
        other => Some(other),
    };
    if text.is_ascii() { text.into() } else { text.chars().filter_map(typed).collect() }
}

fn read_route(mut text: &[u8]) -> Option<Route> {
    let mut route = Route::default();
    if let [b'@', file, rank] = *text {
        route.path.push(Point::from_ascii([file, rank])?);
        return Some(route);
    }
    if let [b'x' | b'X', rest @ ..] = text {
        text = rest;
        route.huff = Some(take_point(&mut text)?);
    }
    while !text.is_empty() {
        let separators: &[u8] = match (route.path.is_empty(), route.huff) {
            (true, None) => b"",
            (true, Some(_)) => b",",
            (false, _) => b"-xX:*",
        };
        if separators.contains(&text[0]) {
            text = &text[1..];
        }
        route.path.push(take_point(&mut text)?);
    }
    Some(route)
}

/// Reads a point's name off the front of `text`.
fn take_point(text: &mut &[u8]) -> Option<Point> {
    let (&name, rest) = text.split_first_chunk()?;
    *text = rest;
    Point::from_ascii(name)
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut separator, between_points) = match (f.alternate(), self.mv.captured.any()) {
            (true, _) => ("", ""),
            (false, true) => (",", "x"),
            (false, false) => (",", "-"),
        };
        match self.huff() {
            Some(man) => write!(f, "x{man}")?,
            None => separator = "",
        }
        for point in self.path() {
            write!(f, "{separator}{point}")?;
            separator = between_points;
        }
        Ok(())
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
