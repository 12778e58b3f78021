//! The rules as docs/rules.md words them, with no thought of speed and no code from the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use alquerque_engine::Variant;

/// File and rank from 0, which sort in text order.
pub type Point = (i8, i8);

pub fn name((file, rank): Point) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

#[derive(Clone, PartialEq, Eq)]
pub struct Plain {
    pub variant: Variant,
    /// `w` or `b`.
    pub men: BTreeMap<Point, char>,
    pub mover: char,
    pub marked: BTreeSet<Point>,
    /// From a man to the point that it may not step to.
    pub bars: BTreeMap<Point, Point>,
    pub quiet_turns: u32,
    pub move_number: u32,
}

/// A turn with every route that plays it, spelled for people and in text order.
pub struct PlainTurn {
    pub routes: Vec<String>,
    pub after: Plain,
}

/// The huff, origin, destination and captured men, which make routes one turn.
type Identity = (Option<Point>, Option<(Point, Point)>, BTreeSet<Point>);

impl Plain {
    pub fn size(&self) -> i8 {
        if self.variant == Variant::CodeCup { 7 } else { 5 }
    }

    pub fn enemy(&self) -> char {
        if self.mover == 'w' { 'b' } else { 'w' }
    }

    pub fn men_of(&self, side: char) -> Vec<Point> {
        self.men.iter().filter(|&(_, &man)| man == side).map(|(&point, _)| point).collect()
    }

    pub fn neighbours(&self, (file, rank): Point) -> Vec<Point> {
        let straight = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        let diagonal = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
        let lines = straight.iter().chain(diagonal.iter().filter(|_| (file + rank) % 2 == 0));
        lines.map(|(x, y)| (file + x, rank + y)).filter(|&point| self.on_board(point)).collect()
    }

    fn on_board(&self, (file, rank): Point) -> bool {
        (0..self.size()).contains(&file) && (0..self.size()).contains(&rank)
    }

    fn is_empty(&self, point: Point) -> bool {
        self.on_board(point) && !self.men.contains_key(&point)
    }

    /// The man jumped and the landing point.
    fn jumps(&self, from: Point) -> Vec<(Point, Point)> {
        let lines = self.neighbours(from).into_iter();
        lines
            .map(|over| (over, (2 * over.0 - from.0, 2 * over.1 - from.1)))
            .filter(|&(over, to)| self.men.get(&over) == Some(&self.enemy()) && self.is_empty(to))
            .collect()
    }

    fn may_step(&self, from: Point, to: Point) -> bool {
        let (backward, far_rank) = if self.mover == 'w' { (-1, self.size() - 1) } else { (1, 0) };
        let restricted = to.1 - from.1 == backward || from.1 == far_rank;
        self.is_empty(to)
            && self.bars.get(&from) != Some(&to)
            && !(self.variant == Variant::Forward && restricted)
    }

    pub fn turns(&self) -> Vec<PlainTurn> {
        if self.men_of('w').is_empty() || self.men_of('b').is_empty() {
            return Vec::new();
        }
        let mut turns = Turns::default();
        for huff in self.marked.iter().copied().map(Some).chain([None]) {
            let mut board = self.clone();
            board.marked.clear();
            board.men.retain(|&point, _| Some(point) != huff);
            if board.men_of(self.enemy()).is_empty() {
                turns.add(self, huff, &[], board);
            } else {
                board.add_moves(self, huff, &mut turns);
            }
        }
        let mut turns: Vec<_> = turns.0.into_values().collect();
        turns.iter_mut().for_each(|turn| turn.routes.sort());
        turns
    }

    fn add_moves(&self, before: &Plain, huff: Option<Point>, turns: &mut Turns) {
        let men = self.men_of(self.mover);
        let jumpers: Vec<_> = men.iter().filter(|&&man| !self.jumps(man).is_empty()).collect();
        for &from in &men {
            self.add_captures(before, huff, &[from], turns);
            if self.variant != Variant::Huffing && !jumpers.is_empty() {
                continue;
            }
            for to in self.neighbours(from).into_iter().filter(|&to| self.may_step(from, to)) {
                let mut after = self.moved(from, to);
                after.marked =
                    jumpers.iter().map(|&&man| if man == from { to } else { man }).collect();
                let sideways = from.1 == to.1;
                if self.variant == Variant::CodeCup
                    || (self.variant == Variant::Forward && sideways)
                {
                    after.bars.insert(to, from);
                }
                turns.add(before, huff, &[from, to], after);
            }
        }
    }

    fn add_captures(&self, before: &Plain, huff: Option<Point>, path: &[Point], turns: &mut Turns) {
        let at = path[path.len() - 1];
        for (over, to) in self.jumps(at) {
            let mut after = self.moved(at, to);
            after.men.remove(&over);
            after.bars.remove(&over);
            let path = [path, &[to]].concat();
            after.add_captures(before, huff, &path, turns);
            if after.jumps(to).is_empty() {
                turns.add(before, huff, &path, after);
            } else if self.variant == Variant::Huffing {
                after.marked.insert(to);
                turns.add(before, huff, &path, after);
            }
        }
    }

    fn moved(&self, from: Point, to: Point) -> Plain {
        let mut after = self.clone();
        if self.variant == Variant::CodeCup {
            after.bars.retain(|man, _| self.men[man] != self.mover);
        }
        after.bars.remove(&from);
        after.men.remove(&from);
        after.men.insert(to, self.mover);
        after
    }
}

#[derive(Default)]
struct Turns(BTreeMap<Identity, PlainTurn>);

impl Turns {
    fn add(&mut self, before: &Plain, huff: Option<Point>, path: &[Point], mut after: Plain) {
        let mut captured: BTreeSet<_> = before.men_of(before.enemy()).into_iter().collect();
        captured.retain(|&man| after.men.get(&man) != Some(&before.enemy()) && Some(man) != huff);
        after.mover = before.enemy();
        after.quiet_turns =
            if after.men.len() < before.men.len() { 0 } else { before.quiet_turns + 1 };
        after.move_number += u32::from(before.mover == 'b');

        let points: Vec<_> = path.iter().copied().map(name).collect();
        let movement =
            (!path.is_empty()).then(|| points.join(if captured.is_empty() { "-" } else { "x" }));
        let parts: Vec<_> =
            huff.map(|man| format!("x{}", name(man))).into_iter().chain(movement).collect();
        let ends = path.first().copied().zip(path.last().copied());
        let turn = self.0.entry((huff, ends, captured));
        turn.or_insert(PlainTurn { routes: Vec::new(), after }).routes.push(parts.join(","));
    }
}

/// The FEN.
impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |rank| -> String {
            (0..self.size()).map(|file| self.men.get(&(file, rank)).unwrap_or(&'.')).collect()
        };
        let mut men = (0..self.size()).rev().map(row).collect::<Vec<_>>().join("/");
        for run in (1..=7).rev() {
            men = men.replace(&".".repeat(run), &run.to_string());
        }
        let bars = self.bars.iter().map(|(&man, &to)| format!("{}-{}", name(man), name(to)));
        let marks: Vec<_> = self.marked.iter().copied().map(name).chain(bars).collect();
        let marks = if marks.is_empty() { "-".to_owned() } else { marks.join(",") };
        write!(f, "{men} {} {marks} {} {}", self.mover, self.quiet_turns, self.move_number)
    }
}

impl fmt::Debug for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.variant)
    }
}
