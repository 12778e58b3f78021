//! The rules as docs/rules.md words them, with no thought of speed and no code from the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use alquerque_engine::RuleSet;

/// File and rank from 0, which sort in text order.
pub type Point = (i8, i8);

/// A rule set as its file gives it.
#[derive(Clone, PartialEq, Eq)]
pub struct Keys {
    pub lines: Vec<Vec<Point>>,
    pub capture: &'static str,
    pub chain: &'static str,
    pub steps: &'static str,
    /// White's, then Black's.
    pub captures: [bool; 2],
    pub fewest: [usize; 2],
    /// Whether the start has men in hand.
    pub hands: bool,
}

fn index(side: char) -> usize {
    usize::from(side == 'b')
}

impl Keys {
    pub fn points(&self) -> BTreeSet<Point> {
        self.lines.concat().into_iter().collect()
    }
}

pub fn name((file, rank): Point) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

#[derive(Clone, PartialEq, Eq)]
pub struct Plain {
    pub keys: Rc<Keys>,
    /// The same rules, for the library's side of a comparison.
    pub rule_set: RuleSet,
    /// `w` or `b`.
    pub men: BTreeMap<Point, char>,
    pub in_hand: [usize; 2],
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
    pub fn enemy(&self) -> char {
        if self.mover == 'w' { 'b' } else { 'w' }
    }

    pub fn men_of(&self, side: char) -> Vec<Point> {
        self.men.iter().filter(|&(_, &man)| man == side).map(|(&point, _)| point).collect()
    }

    fn has_too_few(&self, side: char) -> bool {
        self.men_of(side).len() + self.in_hand[index(side)] < self.keys.fewest[index(side)]
    }

    /// For each line through `from` and each way along it, the next `count` points, if it has so many.
    fn onward(&self, from: Point, count: usize) -> Vec<Vec<Point>> {
        let mut runs = Vec::new();
        for line in &self.keys.lines {
            let Some(at) = line.iter().position(|&point| point == from) else { continue };
            let (line, at) = match line.split_last() {
                Some((last, lap)) if *last == line[0] => (lap.repeat(3), at + lap.len()),
                _ => (line.clone(), at),
            };
            runs.push(line[at + 1..].iter().copied().take(count).collect::<Vec<_>>());
            runs.push(line[..at].iter().rev().copied().take(count).collect());
        }
        runs.retain(|run| run.len() == count);
        runs
    }

    pub fn neighbours(&self, from: Point) -> Vec<Point> {
        self.onward(from, 1).concat()
    }

    fn is_empty(&self, point: Point) -> bool {
        !self.men.contains_key(&point)
    }

    /// The man jumped and the landing point.
    fn jumps(&self, from: Point) -> Vec<(Point, Point)> {
        let runs = self.onward(from, 2).into_iter().map(|run| (run[0], run[1]));
        runs.filter(|&(over, to)| self.men.get(&over) == Some(&self.enemy()) && self.is_empty(to))
            .filter(|_| self.keys.captures[index(self.mover)])
            .collect()
    }

    fn may_step(&self, from: Point, to: Point) -> bool {
        let progress = |point: &Point| if self.mover == 'w' { point.1 } else { -point.1 };
        let far_rank = self.keys.lines.iter().flatten().map(progress).max();
        let restricted = progress(&to) < progress(&from) || Some(progress(&from)) == far_rank;
        self.is_empty(to)
            && self.bars.get(&from) != Some(&to)
            && !(self.keys.steps == "forward" && restricted)
    }

    pub fn turns(&self) -> Vec<PlainTurn> {
        if self.has_too_few('w') || self.has_too_few('b') {
            return Vec::new();
        }
        if self.in_hand[index(self.mover)] > 0 {
            let empty = self.keys.points().into_iter().filter(|&point| self.is_empty(point));
            return empty.map(|point| self.placement(point)).collect();
        }
        let mut turns = Turns::default();
        for huff in self.marked.iter().copied().map(Some).chain([None]) {
            let mut board = self.clone();
            board.marked.clear();
            board.men.retain(|&point, _| Some(point) != huff);
            board.bars.retain(|&man, _| Some(man) != huff);
            if board.has_too_few(self.enemy()) {
                board.end_own_bar();
                turns.add(self, huff, &[], board);
            } else {
                board.add_moves(self, huff, &mut turns);
            }
        }
        let mut turns: Vec<_> = turns.0.into_values().collect();
        turns.iter_mut().for_each(|turn| turn.routes.sort());
        turns
    }

    fn placement(&self, point: Point) -> PlainTurn {
        let mut after = Plain { mover: self.enemy(), quiet_turns: 0, ..self.clone() };
        after.men.insert(point, self.mover);
        after.in_hand[index(self.mover)] -= 1;
        after.move_number += u32::from(self.mover == 'b');
        PlainTurn { routes: vec![name(point)], after }
    }

    fn add_moves(&self, before: &Plain, huff: Option<Point>, turns: &mut Turns) {
        let men = self.men_of(self.mover);
        let jumpers: Vec<_> = men.iter().filter(|&&man| !self.jumps(man).is_empty()).collect();
        for &from in &men {
            self.add_captures(before, huff, &[from], turns);
            if self.keys.capture == "compulsory" && !jumpers.is_empty() {
                continue;
            }
            for to in self.neighbours(from).into_iter().filter(|&to| self.may_step(from, to)) {
                let mut after = self.moved(from, to);
                if self.keys.capture == "huffed" {
                    after.marked =
                        jumpers.iter().map(|&&man| if man == from { to } else { man }).collect();
                }
                let sideways = from.1 == to.1;
                if self.keys.steps == "no-return" || self.keys.steps == "forward" && sideways {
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
            if self.keys.chain == "none" || after.jumps(to).is_empty() {
                turns.add(before, huff, &path, after);
                continue;
            }
            after.add_captures(before, huff, &path, turns);
            if self.keys.chain == "may-stop" {
                after.marked.extend((self.keys.capture == "huffed").then_some(to));
                turns.add(before, huff, &path, after);
            }
        }
    }

    fn end_own_bar(&mut self) {
        if self.keys.steps == "no-return" {
            self.bars.retain(|man, _| self.men[man] != self.mover);
        }
    }

    fn moved(&self, from: Point, to: Point) -> Plain {
        let mut after = self.clone();
        after.end_own_bar();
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
        let points = self.keys.points();
        let row = |rank| -> String {
            points
                .iter()
                .filter(|point| point.1 == rank)
                .map(|point| self.men.get(point).unwrap_or(&'.'))
                .collect()
        };
        let mut men =
            (0..9).rev().map(row).filter(|row| !row.is_empty()).collect::<Vec<_>>().join("/");
        for run in (1..=9).rev() {
            men = men.replace(&".".repeat(run), &run.to_string());
        }
        match self.in_hand {
            [0, 0] => {}
            [white, 0] => men += &format!("[{white}w]"),
            [0, black] => men += &format!("[{black}b]"),
            [white, black] => men += &format!("[{white}w{black}b]"),
        }
        let bars = self.bars.iter().map(|(&man, &to)| format!("{}-{}", name(man), name(to)));
        let mut marks: Vec<_> = self.marked.iter().copied().map(name).chain(bars).collect();
        marks.sort();
        let marks = if marks.is_empty() { "-".to_owned() } else { marks.join(",") };
        write!(f, "{men} {} {marks} {} {}", self.mover, self.quiet_turns, self.move_number)
    }
}

impl fmt::Debug for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} under\n{}", self.rule_set.to_toml())
    }
}
